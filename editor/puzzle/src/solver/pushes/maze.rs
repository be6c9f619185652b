//! The floor of a Sokoban level, renumbered and measured for the search over pushes.

use rustc_hash::FxHashMap;

use crate::{
    Direction, World,
    board::{Square, WALL},
    solver::{Reason, watch::Watch},
};

/// The number of a floor cell that the player could reach if there were no boxes.
pub(super) type Spot = u32;

/// The spot that stands for every wall.
pub(super) const ROCK: Spot = 0;

/// A distance that cannot be covered. Sums of it over every box still fit an `i32`.
pub(super) const FAR: u32 = 1 << 23;

/// An allowance for this module's lists and the search's scratch space.
const BYTES_PER_SPOT: usize = 160;

pub(super) struct Maze {
    /// By spot and direction.
    pub neighbours: Vec<[Spot; 4]>,
    pub targets: Vec<Spot>,
    /// By spot.
    pub is_target: Vec<bool>,
    /// By spot: whether a lone box there could reach a target.
    pub is_live: Vec<bool>,
    /// By spot, then target: the pushes that a lone box would need.
    push_distances: Vec<u32>,
    pub start: Position,
}

#[derive(Clone)]
pub(super) struct Position {
    pub player: Spot,
    pub boxes: Vec<Spot>,
}

impl Maze {
    /// `None` if a box or target that the player can never reach spoils the level.
    pub fn new(world: &World, watch: &mut Watch) -> Result<Option<Self>, Reason> {
        let (board, state) = (&*world.board, &world.state);
        let mut squares = vec![WALL, state.player];
        let mut spots: FxHashMap<Square, Spot> = squares.iter().copied().zip(0..).collect();
        let mut neighbours = Vec::new();
        while let Some(&square) = squares.get(neighbours.len()) {
            watch.claim(BYTES_PER_SPOT)?;
            watch.tick(16)?;
            neighbours.push(board.tile(square).neighbours.map(|next| {
                if state.is_wall(board, next) {
                    return ROCK;
                }
                *spots.entry(next).or_insert_with(|| {
                    squares.push(next);
                    squares.len() as Spot - 1
                })
            }));
        }

        let spot = |square| spots.get(&square).copied();
        let boxes: Vec<_> = state
            .places
            .iter()
            .filter_map(|place| spot(place.square()?))
            .collect();
        let targets: Vec<_> = board
            .plates
            .iter()
            .filter_map(|plate| spot(plate.square))
            .collect();
        let is_rest_done = (board.plates.iter().zip(&state.plates))
            .all(|(plate, state)| state.pressed || spot(plate.square).is_some());
        if !is_rest_done || boxes.len() != targets.len() {
            return Ok(None);
        }

        watch.claim(neighbours.len() * targets.len() * size_of::<u32>())?;
        let mut maze = Self {
            is_target: vec![false; neighbours.len()],
            is_live: vec![false; neighbours.len()],
            push_distances: vec![FAR; neighbours.len() * targets.len()],
            start: Position { player: 1, boxes },
            neighbours,
            targets,
        };
        for target in 0..maze.targets.len() {
            maze.pull_from(target);
            watch.tick(maze.len())?;
        }
        Ok(Some(maze))
    }

    /// The number of spots, with [`ROCK`].
    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    #[inline]
    pub fn next(&self, spot: Spot, direction: Direction) -> Spot {
        self.neighbours[spot as usize][direction as usize]
    }

    /// By target.
    #[inline]
    pub fn push_distances(&self, spot: Spot) -> &[u32] {
        &self.push_distances[spot as usize * self.targets.len()..][..self.targets.len()]
    }

    /// Measures the way to a target by pulling a box away from it.
    fn pull_from(&mut self, target: usize) {
        let count = self.targets.len();
        let mut reached = vec![(self.targets[target], 0)];
        self.is_target[self.targets[target] as usize] = true;
        self.push_distances[self.targets[target] as usize * count + target] = 0;
        let mut index = 0;
        while let Some(&(spot, distance)) = reached.get(index) {
            index += 1;
            self.is_live[spot as usize] = true;
            for direction in Direction::ALL {
                let from = self.next(spot, direction);
                let entry = from as usize * count + target;
                if self.next(from, direction) != ROCK && self.push_distances[entry] == FAR {
                    self.push_distances[entry] = distance + 1;
                    reached.push((from, distance + 1));
                }
            }
        }
    }
}
