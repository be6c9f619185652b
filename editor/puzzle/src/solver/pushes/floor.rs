//! One arrangement of boxes laid out on the maze: where the player can walk, and what is stuck.

use super::maze::{FAR, Maze, ROCK, Spot};
use crate::Direction;

pub(super) struct Floor<'a> {
    maze: &'a Maze,
    /// By spot.
    contents: Vec<Content>,
    /// By spot, as of the last walk.
    distances: Vec<u32>,
    reached: Vec<Spot>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Nothing,
    Box,
    Wall,
}

impl<'a> Floor<'a> {
    pub fn new(maze: &'a Maze) -> Self {
        let mut contents = vec![Content::Nothing; maze.len()];
        contents[ROCK as usize] = Content::Wall;
        Self {
            maze,
            contents,
            distances: vec![FAR; maze.len()],
            reached: Vec::new(),
        }
    }

    pub fn place(&mut self, boxes: &[Spot]) {
        boxes
            .iter()
            .for_each(|&spot| self.contents[spot as usize] = Content::Box);
    }

    pub fn remove(&mut self, boxes: &[Spot]) {
        boxes
            .iter()
            .for_each(|&spot| self.contents[spot as usize] = Content::Nothing);
    }

    #[inline]
    pub fn is_free(&self, spot: Spot) -> bool {
        self.contents[spot as usize] == Content::Nothing
    }

    /// Measures the walk from `player` to every spot.
    pub fn walk_from(&mut self, player: Spot) {
        self.distances.fill(FAR);
        self.distances[player as usize] = 0;
        self.reached.clear();
        self.reached.push(player);
        let mut index = 0;
        while let Some(&spot) = self.reached.get(index) {
            index += 1;
            let distance = self.distances[spot as usize] + 1;
            for next in self.maze.neighbours[spot as usize] {
                if self.is_free(next) && self.distances[next as usize] == FAR {
                    self.distances[next as usize] = distance;
                    self.reached.push(next);
                }
            }
        }
    }

    /// The length of the last measured walk to `spot`, if there is one.
    #[inline]
    pub fn distance(&self, spot: Spot) -> Option<u32> {
        Some(self.distances[spot as usize]).filter(|&distance| distance != FAR)
    }

    /// The steps of the last measured walk to `spot`.
    pub fn route_to(&self, mut spot: Spot) -> Vec<Direction> {
        let mut route = Vec::new();
        while let Some(back) = (Direction::ALL.into_iter()).find(|&back| {
            self.distances[self.maze.next(spot, back) as usize] < self.distances[spot as usize]
        }) {
            route.push(back.opposite());
            spot = self.maze.next(spot, back);
        }
        route.reverse();
        route
    }

    /// Whether pushing a box from `from` to `to` leaves some box off target and stuck for good.
    pub fn push_jams(&mut self, from: Spot, to: Spot) -> bool {
        self.contents.swap(from as usize, to as usize);
        let jams = self.frozen(to, MAX_FREEZE_DEPTH) == Some(Frozen::OffTarget);
        self.contents.swap(from as usize, to as usize);
        jams
    }

    /// Whether the box in `spot` can never move. While its neighbours are asked the same it counts
    /// as a wall, since none of a group that hold each other can be the first to go.
    fn frozen(&mut self, spot: Spot, depth: u32) -> Option<Frozen> {
        let depth = depth.checked_sub(1)?;
        let own = if self.maze.is_target[spot as usize] {
            Frozen::OnTarget
        } else {
            Frozen::OffTarget
        };
        self.contents[spot as usize] = Content::Wall;
        let frozen = (self.frozen_along(spot, Direction::Up, depth)).and_then(|vertical| {
            Some(vertical.max(self.frozen_along(spot, Direction::Left, depth)?))
        });
        self.contents[spot as usize] = Content::Box;
        Some(frozen?.max(own))
    }

    fn frozen_along(&mut self, spot: Spot, axis: Direction, depth: u32) -> Option<Frozen> {
        let sides = [axis, axis.opposite()].map(|side| self.maze.next(spot, side));
        if sides
            .iter()
            .any(|&side| self.contents[side as usize] == Content::Wall)
            || sides.iter().all(|&side| !self.maze.is_live[side as usize])
        {
            return Some(Frozen::OnTarget);
        }
        sides.into_iter().find_map(|side| {
            if self.contents[side as usize] == Content::Box {
                self.frozen(side, depth)
            } else {
                None
            }
        })
    }
}

/// Bounds the time spent on a dense block of boxes. Giving up only means pruning less.
const MAX_FREEZE_DEPTH: u32 = 8;

/// How a group of boxes that can never move stands. `OffTarget` if any one of them is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Frozen {
    OnTarget,
    OffTarget,
}
