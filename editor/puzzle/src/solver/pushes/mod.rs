//! The search for levels that play as Sokoban.
//!
//! A state is the position right after a push, and an edge costs the shortest walk to the next
//! push and the push itself. Shortcuts that keep only the number of pushes optimal, such as merging
//! the player's positions within a region, would lose the fewest inputs and are not taken.

mod floor;
mod keys;
mod matching;
mod maze;
mod subsets;

use floor::Floor;
use keys::Keys;
use matching::Matching;
use maze::{FAR, Maze, Position, ROCK, Spot};
use subsets::Subsets;

use super::{
    Reason,
    frontier::Frontier,
    store::{Node, Store},
    watch::Watch,
};
use crate::{
    Direction, Input, Terrain, World,
    board::{BodyKind, Fixture},
};

const MAX_BOXES: usize = 64;

/// A table of subsets is built once the search has met one state for this many of its entries,
/// which is about when the two have cost the same. Easy levels then never pay for one.
const ENTRIES_PER_STATE: u64 = 128;

/// A push that the player can walk up to and that is not plainly fatal.
#[derive(Clone, Copy)]
struct Push {
    /// An index into the position's boxes.
    moved: usize,
    direction: Direction,
    to: Spot,
    /// With the walk before it.
    inputs: u32,
}

/// Whether the level is nothing but heavy boxes, pushed singly, and as many heavy goal plates.
pub(super) fn applies(world: &World) -> bool {
    let board = &*world.board;
    let Some(goal) = board.goal_group else {
        return false;
    };
    let is_plain = |square| {
        let tile = board.tile(square);
        tile.terrain != Terrain::Water && !matches!(tile.fixture, Some(Fixture::Stairs(_)))
    };
    !board.options.allow_grab
        && board.options.max_push_chain == Some(1)
        && board.tiles.len() < FAR as usize
        && (1..=MAX_BOXES).contains(&board.bodies.len())
        && board.bodies.len() == board.plates.len()
        && board.groups[goal].len() == board.plates.len()
        && board.bodies.iter().all(|body| body.kind == BodyKind::Heavy)
        && board.plates.iter().all(|plate| plate.heavy)
        && board.doors.is_empty()
        && board.squares().all(is_plain)
        && !world.state.is_wall(board, world.state.player)
}

pub(super) fn search(world: &World, watch: &mut Watch) -> Result<Option<Vec<Input>>, Reason> {
    let Some(maze) = &Maze::new(world, watch)? else {
        return Ok(None);
    };
    let keys = Keys::new(maze);
    let mut search = PushSearch {
        maze,
        floor: Floor::new(maze),
        store: Store::new(keys.words),
        frontier: Frontier::default(),
        subsets: None,
        next_subsets: Subsets::entries(maze, 2, watch.free_bytes() / 2).map(|entries| (2, entries)),
        position: maze.start.clone(),
        key: vec![0; keys.words],
        pushes: Vec::new(),
        keys,
    };
    let goal = search.run(watch)?;
    Ok(goal.map(|goal| retrace(maze, &search.keys, &search.store, goal)))
}

struct PushSearch<'a> {
    maze: &'a Maze,
    keys: Keys,
    floor: Floor<'a>,
    store: Store,
    frontier: Frontier,
    subsets: Option<Subsets>,
    /// The size and the entries of the table to build next.
    next_subsets: Option<(usize, usize)>,
    /// The position being expanded.
    position: Position,
    key: Vec<u32>,
    pushes: Vec<Push>,
}

impl PushSearch<'_> {
    /// Returns the node with every box on a target.
    fn run(&mut self, watch: &mut Watch) -> Result<Option<Node>, Reason> {
        self.keys
            .pack(self.position.player, &self.position.boxes, &mut self.key);
        let root = self.store.add(watch, &self.key, 0, 0)?;
        self.frontier.push(watch, 0, root)?;

        while let Some((bound, node)) = self.frontier.pop(watch) {
            if self.store.is_closed(node) {
                continue;
            }
            self.grow_subsets(watch)?;
            self.keys.unpack(self.store.key(node), &mut self.position);
            let Position { player, boxes } = &self.position;
            if boxes.iter().all(|&spot| self.maze.is_target[spot as usize]) {
                return Ok(Some(node));
            }

            // The node was queued on the evidence of some subsets, perhaps from a smaller table.
            if let Some(subsets) = &self.subsets {
                watch.tick(4 * subsets.lookups(boxes.len()))?;
                let Some(remaining) = subsets.bound(*player, boxes, None) else {
                    self.store.close(node);
                    continue;
                };
                let better_bound = self.store.cost(node) + remaining;
                if better_bound > bound {
                    self.frontier.push(watch, better_bound, node)?;
                    continue;
                }
            }
            watch.tick(4 * self.maze.len() + boxes.len().pow(3))?;
            self.store.close(node);
            self.expand(watch, node, bound)?;
        }
        Ok(None)
    }

    fn expand(&mut self, watch: &mut Watch, node: Node, bound: u32) -> Result<(), Reason> {
        let maze = self.maze;
        let Some(matching) = Matching::new(maze, &self.position.boxes) else {
            return Ok(());
        };
        list_pushes(maze, &self.position, &mut self.floor, &mut self.pushes);
        let (mut boxes, mut sorted) = ([ROCK; MAX_BOXES], [ROCK; MAX_BOXES]);
        let count = self.position.boxes.len();
        let (boxes, sorted) = (&mut boxes[..count], &mut sorted[..count]);

        for push in &self.pushes {
            boxes.copy_from_slice(&self.position.boxes);
            let player = std::mem::replace(&mut boxes[push.moved], push.to);
            sorted.copy_from_slice(boxes);
            sorted.sort_unstable();
            let cost = self.store.cost(node) + push.inputs;
            self.keys.pack(player, sorted, &mut self.key);
            let known = self.store.find(&self.key);
            if known.is_some_and(|known| self.store.cost(known) <= cost) {
                continue;
            }

            // Only the subsets with the moved box can have died.
            let moved = sorted.partition_point(|&spot| spot < push.to);
            let Some(by_subsets) = (self.subsets.as_ref()).map_or(Some(0), |subsets| {
                subsets.bound(player, sorted, Some(moved))
            }) else {
                continue;
            };
            let Some(matching) = matching.after_move(maze, boxes, push.moved) else {
                continue;
            };
            let remaining = by_subsets.max(matching.pushes(maze, boxes));

            let next = match known {
                Some(known) => {
                    self.store.reroute(known, node, cost);
                    known
                }
                None => self.store.add(watch, &self.key, node, cost)?,
            };
            self.frontier
                .push(watch, bound.max(cost + remaining), next)?;
        }
        Ok(())
    }

    /// Moves on to subsets of one more box, once the search has grown enough to repay that.
    fn grow_subsets(&mut self, watch: &mut Watch) -> Result<(), Reason> {
        let is_due = |&mut (_, entries): &mut _| entries as u64 <= watch.states * ENTRIES_PER_STATE;
        let Some((size, _)) = self.next_subsets.take_if(is_due) else {
            return Ok(());
        };
        let entries =
            |size, watch: &Watch| Subsets::entries(self.maze, size, watch.free_bytes() / 2);
        if entries(size, watch).is_some() {
            if let Some(smaller) = self.subsets.take() {
                smaller.discard(watch);
            }
            self.subsets = Some(Subsets::new(self.maze, size, watch)?);
            self.next_subsets = entries(size + 1, watch).map(|entries| (size + 1, entries));
        }
        Ok(())
    }
}

/// Leaves `floor` empty, with the walks from `position` measured.
fn list_pushes(maze: &Maze, position: &Position, floor: &mut Floor, out: &mut Vec<Push>) {
    out.clear();
    floor.place(&position.boxes);
    floor.walk_from(position.player);
    for (moved, &from) in position.boxes.iter().enumerate() {
        for direction in Direction::ALL {
            let to = maze.next(from, direction);
            if let Some(walk) = floor.distance(maze.next(from, direction.opposite()))
                && maze.is_live[to as usize]
                && floor.is_free(to)
                && !floor.push_jams(from, to)
            {
                out.push(Push {
                    moved,
                    direction,
                    to,
                    inputs: walk + 1,
                });
            }
        }
    }
    floor.remove(&position.boxes);
}

/// The inputs that lead to `last`, found by playing from the real start, since a key may stand
/// for a mirror image.
fn retrace(maze: &Maze, keys: &Keys, store: &Store, last: Node) -> Vec<Input> {
    let mut floor = Floor::new(maze);
    let mut position = maze.start.clone();
    let mut key = vec![0; keys.words];
    let mut pushes = Vec::new();
    let mut inputs = Vec::new();
    for node in store.path_to(last) {
        list_pushes(maze, &position, &mut floor, &mut pushes);
        let arrives = |push: &&Push| {
            let mut boxes = position.boxes.clone();
            let player = std::mem::replace(&mut boxes[push.moved], push.to);
            keys.pack(player, &boxes, &mut key);
            store.key(node) == key
        };
        let push = (pushes.iter().filter(arrives).min_by_key(|push| push.inputs))
            .expect("each state on the path is one push from its parent");
        position.player = std::mem::replace(&mut position.boxes[push.moved], push.to);
        let route = floor.route_to(maze.next(position.player, push.direction.opposite()));
        inputs.extend(route.into_iter().chain([push.direction]).map(Input::Move));
    }
    inputs
}
