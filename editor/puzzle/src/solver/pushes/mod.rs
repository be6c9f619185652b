//! The search for levels that play as Sokoban.
//!
//! A state is the position right after a push, and an edge costs the shortest walk to the next
//! push and the push itself. Shortcuts that keep only the number of pushes optimal, such as merging
//! the player's positions within a region, would lose the fewest inputs and are not taken.

mod floor;
mod keys;
mod matching;
mod maze;

use super::Reason;
use super::frontier::Frontier;
use super::store::{Node, Store};
use super::watch::Watch;
use crate::board::{BodyKind, Fixture};
use crate::{Direction, Input, Terrain, World};
use floor::Floor;
use keys::Keys;
use matching::Matching;
use maze::{FAR, Maze, Position, Spot};

const MAX_BOXES: usize = 64;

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
    let mut floor = Floor::new(maze);
    let mut store = Store::new(keys.words);
    let mut frontier = Frontier::default();
    let mut position = maze.start.clone();
    let mut key = vec![0; keys.words];
    let mut pushes = Vec::new();
    let work = 2 * maze.len() + position.boxes.len().pow(3);

    let Some(matching) = Matching::new(maze, &position.boxes) else {
        return Ok(None);
    };
    keys.pack(position.player, &position.boxes, &mut key);
    let root = store.add(watch, &key, 0, 0)?;
    frontier.push(watch, matching.pushes(maze, &position.boxes), root)?;

    while let Some((bound, node)) = frontier.pop(watch) {
        watch.tick(work)?;
        keys.unpack(store.key(node), &mut position);
        let cost = store.cost(node);
        let matching = Matching::new(maze, &position.boxes).expect("stored states have a matching");
        let remaining = matching.pushes(maze, &position.boxes);
        if cost + remaining != bound {
            // A shorter way here was found, and expanded, after this entry was made.
            continue;
        }
        if remaining == 0 {
            return Ok(Some(retrace(maze, &keys, &store, node)));
        }

        list_pushes(maze, &position, &mut floor, &mut pushes);
        for push in &pushes {
            let boxes = &mut position.boxes;
            let player = std::mem::replace(&mut boxes[push.moved], push.to);
            let next_cost = cost + push.inputs;
            keys.pack(player, boxes, &mut key);
            let known = store.find(&key);
            if known.is_none_or(|known| next_cost < store.cost(known))
                && let Some(matching) = matching.after_move(maze, boxes, push.moved)
            {
                let next = match known {
                    Some(known) => {
                        store.reroute(known, node, next_cost);
                        known
                    }
                    None => store.add(watch, &key, node, next_cost)?,
                };
                frontier.push(watch, next_cost + matching.pushes(maze, boxes), next)?;
            }
            boxes[push.moved] = player;
        }
    }
    Ok(None)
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
