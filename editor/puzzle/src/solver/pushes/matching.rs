//! The fewest pushes that could put a different box on each target, if boxes ignored each other.
//!
//! This is the Hungarian method, by shortest augmenting paths. After one box moves, a single
//! augmentation repairs the matching, which is what makes the bound affordable for every push.

use super::{
    MAX_BOXES,
    maze::{FAR, Maze, Spot},
};

const NOBODY: u8 = u8::MAX;

#[derive(Clone)]
pub(super) struct Matching {
    /// By target: the index of its box.
    owners: [u8; MAX_BOXES],
    /// By target: the dual variable. A box's own is its distance to its target less this.
    prices: [i32; MAX_BOXES],
}

impl Matching {
    /// `None` if the boxes cannot all have a target.
    pub fn new(maze: &Maze, boxes: &[Spot]) -> Option<Self> {
        let mut matching = Self {
            owners: [NOBODY; MAX_BOXES],
            prices: [0; MAX_BOXES],
        };
        for index in 0..boxes.len() {
            matching.assign(maze, boxes, index)?;
        }
        Some(matching)
    }

    /// The matching once the box at index `moved`, and no other, has changed its spot.
    pub fn after_move(&self, maze: &Maze, boxes: &[Spot], moved: usize) -> Option<Self> {
        let mut matching = self.clone();
        *matching
            .owners
            .iter_mut()
            .find(|owner| usize::from(**owner) == moved)? = NOBODY;
        matching.assign(maze, boxes, moved)?;
        Some(matching)
    }

    pub fn pushes(&self, maze: &Maze, boxes: &[Spot]) -> u32 {
        (self.owners[..boxes.len()].iter().enumerate())
            .map(|(target, &owner)| maze.push_distances(boxes[usize::from(owner)])[target])
            .sum()
    }

    /// Gives a target to a box that has none, moving others along the cheapest chain.
    fn assign(&mut self, maze: &Maze, boxes: &[Spot], newcomer: usize) -> Option<()> {
        let count = boxes.len();
        let mut costs = [i32::MAX; MAX_BOXES];
        let mut previous = [NOBODY; MAX_BOXES];
        let mut is_settled = [false; MAX_BOXES];

        let (mut seeker, mut given_up, mut base) = (newcomer, NOBODY, 0);
        let free = loop {
            let mut nearest = (i32::MAX, 0);
            for (target, &distance) in maze.push_distances(boxes[seeker]).iter().enumerate() {
                if is_settled[target] {
                    continue;
                }
                let cost = base + distance as i32 - self.prices[target];
                if distance != FAR && cost < costs[target] {
                    (costs[target], previous[target]) = (cost, given_up);
                }
                if costs[target] < nearest.0 {
                    nearest = (costs[target], target);
                }
            }
            let (cost, target) = nearest;
            if cost == i32::MAX {
                return None;
            }
            if self.owners[target] == NOBODY {
                break target;
            }
            is_settled[target] = true;
            (seeker, given_up) = (self.owners[target].into(), target as u8);
            base = cost - maze.push_distances(boxes[seeker])[target] as i32 + self.prices[target];
        };

        for target in (0..count).filter(|&target| is_settled[target]) {
            self.prices[target] += costs[target] - costs[free];
        }
        let mut target = free;
        while previous[target] != NOBODY {
            self.owners[target] = self.owners[usize::from(previous[target])];
            target = previous[target].into();
        }
        self.owners[target] = newcomer as u8;
        Some(())
    }
}
