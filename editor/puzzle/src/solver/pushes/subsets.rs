//! The exact inputs needed by every few boxes, were they alone in the maze.
//!
//! Taking boxes away never makes a level harder, so the worst subset of a position bounds it from
//! below, and a subset with no solution proves it dead. Unlike the matching, this counts walking
//! and sees boxes that get in each other's way.

use super::maze::{Maze, ROCK, Spot};
use crate::{
    Direction,
    solver::{Reason, watch::Watch},
};

const MAX_SIZE: usize = 6;
const UNSOLVABLE: u8 = u8::MAX;

/// The most subsets that are worth looking up for one position.
const MAX_LOOKUPS: usize = 2000;

/// A byte of cost, and an allowance for the queue while the table is built.
const BYTES_PER_ENTRY: usize = 2;

/// Sorted spots, of which the table's size are in use.
type Subset = [Spot; MAX_SIZE];

pub(super) struct Subsets {
    size: usize,
    /// The number of subsets of the live spots.
    count: usize,
    /// By spot, then place in a subset. A subset's rank is the sum of its terms.
    terms: Vec<[u32; MAX_SIZE]>,
    /// By the player's spot, then rank. Larger costs are stored as the largest that fits.
    costs: Vec<u8>,
}

impl Subsets {
    /// The entries in a table for `size` boxes, if it is worth building and fits in `bytes`.
    pub fn entries(maze: &Maze, size: usize, bytes: usize) -> Option<usize> {
        let boxes = maze.targets.len();
        if size > MAX_SIZE || size >= boxes || binomial(boxes, size) > MAX_LOOKUPS {
            return None;
        }
        let count = binomial(live_spots(maze).count(), size);
        let entries = count.checked_mul(maze.len())?;
        let needed = entries.checked_mul(BYTES_PER_ENTRY)?;
        let needed = needed.checked_add(count.checked_mul(size_of::<Subset>())?)?;
        (entries < u32::MAX as usize && needed <= bytes).then_some(entries)
    }

    /// Searches backwards from every way of putting `size` boxes on targets.
    pub fn new(maze: &Maze, size: usize, watch: &mut Watch) -> Result<Self, Reason> {
        let live: Vec<_> = live_spots(maze).collect();
        let count = binomial(live.len(), size);
        let scratch_bytes = count * size_of::<Subset>();
        watch.claim(count * maze.len() + scratch_bytes)?;
        let mut terms = vec![[0; MAX_SIZE]; maze.len()];
        for (index, &spot) in live.iter().enumerate() {
            for (place, term) in terms[spot as usize][..size].iter_mut().enumerate() {
                *term = binomial(index, place + 1) as u32;
            }
        }
        let mut table = Self {
            size,
            count,
            terms,
            costs: vec![UNSOLVABLE; count * maze.len()],
        };
        let mut subsets = Vec::with_capacity(count);
        list_subsets(&live, size, [ROCK; MAX_SIZE], &mut subsets);

        let (mut layer, mut next_layer) = (Vec::new(), Vec::new());
        for (rank, subset) in subsets.iter().enumerate() {
            let boxes = &subset[..size];
            if boxes.iter().all(|&spot| maze.is_target[spot as usize]) {
                for player in (1..maze.len() as Spot).filter(|spot| !boxes.contains(spot)) {
                    table.reach(watch, player, rank as u32, 0, &mut layer)?;
                }
            }
        }
        let mut cost = 0;
        while !layer.is_empty() {
            cost = (cost + 1).min(UNSOLVABLE - 1);
            for (player, rank) in layer.drain(..) {
                watch.tick(16)?;
                let subset = subsets[rank as usize];
                for direction in Direction::ALL {
                    let back = maze.next(player, direction.opposite());
                    if back == ROCK || subset.contains(&back) {
                        continue;
                    }
                    table.reach(watch, back, rank, cost, &mut next_layer)?;
                    let ahead = maze.next(player, direction);
                    if let Some(pulled) = subset[..size].iter().position(|&spot| spot == ahead) {
                        let mut subset = subset;
                        subset[pulled] = player;
                        table.reach(watch, back, table.rank(subset), cost, &mut next_layer)?;
                    }
                }
            }
            std::mem::swap(&mut layer, &mut next_layer);
        }
        let queued = layer.capacity() + next_layer.capacity();
        watch.release(scratch_bytes + queued * size_of::<(Spot, u32)>());
        Ok(table)
    }

    pub fn discard(self, watch: &mut Watch) {
        watch.release(self.costs.len());
    }

    /// The lookups that one call to [`Self::bound`] may make.
    pub fn lookups(&self, boxes: usize) -> usize {
        binomial(boxes, self.size)
    }

    /// The cost of the worst subset of the sorted `boxes`, or `None` if one has no solution.
    /// With `including`, only the subsets that have the box at that index are tried.
    pub fn bound(&self, player: Spot, boxes: &[Spot], including: Option<usize>) -> Option<u32> {
        let costs = &self.costs[player as usize * self.count..][..self.count];
        let worst = self.worst(costs, boxes, self.size - 1, including);
        (worst != UNSOLVABLE).then_some(worst.into())
    }

    /// Fills the places of a subset from `place` down. `costs` starts at the rank so far.
    fn worst(&self, costs: &[u8], boxes: &[Spot], place: usize, including: Option<usize>) -> u8 {
        let term = |spot: Spot| self.terms[spot as usize][place] as usize;
        if place == 0 {
            let choices = including.map_or(boxes, |index| &boxes[index..=index]);
            return choices
                .iter()
                .fold(0, |worst, &spot| worst.max(costs[term(spot)]));
        }
        let mut worst = 0;
        for index in including.unwrap_or(0).max(place)..boxes.len() {
            let including = including.filter(|&included| included != index);
            let costs = &costs[term(boxes[index])..];
            worst = worst.max(self.worst(costs, &boxes[..index], place - 1, including));
            if worst == UNSOLVABLE {
                break;
            }
        }
        worst
    }

    fn rank(&self, mut subset: Subset) -> u32 {
        let boxes = &mut subset[..self.size];
        boxes.sort_unstable();
        boxes
            .iter()
            .enumerate()
            .map(|(place, &spot)| self.terms[spot as usize][place])
            .sum()
    }

    #[inline]
    fn reach(
        &mut self,
        watch: &mut Watch,
        player: Spot,
        rank: u32,
        cost: u8,
        layer: &mut Vec<(Spot, u32)>,
    ) -> Result<(), Reason> {
        let entry = &mut self.costs[player as usize * self.count + rank as usize];
        if *entry == UNSOLVABLE {
            *entry = cost;
            watch.push(layer, (player, rank))?;
        }
        Ok(())
    }
}

fn live_spots(maze: &Maze) -> impl Iterator<Item = Spot> {
    (0..maze.len() as Spot).filter(|&spot| maze.is_live[spot as usize])
}

/// Lists, in order of rank, the ways to fill the first `size` places of `subset` from `spots`.
fn list_subsets(spots: &[Spot], size: usize, mut subset: Subset, out: &mut Vec<Subset>) {
    let Some(place) = size.checked_sub(1) else {
        return out.push(subset);
    };
    for index in place..spots.len() {
        subset[place] = spots[index];
        list_subsets(&spots[..index], place, subset, out);
    }
}

/// `usize::MAX` if it is too large to work out.
fn binomial(n: usize, k: usize) -> usize {
    (0..k)
        .try_fold(1_usize, |ways, taken| {
            Some(ways.checked_mul(n.saturating_sub(taken))? / (taken + 1))
        })
        .unwrap_or(usize::MAX)
}
