//! Drawing order as one number for each node.
//!
//! Ranks are spaced far apart, so that new nodes fit between their neighbours and nothing else
//! has to change. Only when a gap is used up is the whole tree numbered again.

use std::ops::Bound;

use super::{Graph, Slot};

const SPACING: u64 = 1 << 36;

/// New nodes go close behind the last one, which leaves most of the gap for those that follow.
const STEP_IN_A_GAP: u64 = 1 << 16;

impl Graph {
    /// Numbers a subtree that has just been attached. `added` is in drawing order.
    pub(super) fn rank(&mut self, added: &[Slot]) {
        let Some(&top) = added.first() else { return };
        let behind = self.rank_behind(top);
        let step = match self.rank_ahead(top) {
            Some(ahead) => ((ahead - behind) / (added.len() as u64 + 1)).min(STEP_IN_A_GAP),
            None => SPACING,
        };
        if step > 0 && behind < u64::MAX / 2 {
            self.number(added, behind, step);
        } else {
            self.number(&Vec::from_iter(self.subtree(Slot::ROOT)), 0, SPACING);
        }
    }

    fn number(&mut self, slots: &[Slot], mut rank: u64, step: u64) {
        for &slot in slots {
            rank += step;
            self.placed_mut(slot).rank = rank;
        }
        self.touched.extend(slots);
    }

    /// The rank of whatever is drawn just before a subtree.
    fn rank_behind(&self, top: Slot) -> u64 {
        let Some(parent) = self[top].parent else {
            return 0;
        };
        let sibling = self[parent]
            .children
            .range(..self[top].key)
            .next_back()
            .map(|(_, &slot)| slot);
        let frontmost =
            std::iter::successors(sibling, |&slot| self.children(slot).next_back()).last();
        self[frontmost.unwrap_or(parent)].rank
    }

    /// The rank of whatever is drawn just after a subtree.
    fn rank_ahead(&self, top: Slot) -> Option<u64> {
        [top]
            .into_iter()
            .chain(self.ancestors(top))
            .find_map(|slot| {
                let later = (Bound::Excluded(self[slot].key), Bound::Unbounded);
                let (_, &sibling) = self[self[slot].parent?].children.range(later).next()?;
                Some(self[sibling].rank)
            })
    }
}
