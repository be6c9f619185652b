//! The general search: one input at a time, under the rules themselves.

use std::{collections::VecDeque, ops::ControlFlow};

use super::{
    Reason,
    frontier::Frontier,
    packing::Packing,
    store::{Node, Store},
    watch::Watch,
};
use crate::{
    Input, World,
    board::{Board, Fixture, Square, WALL},
    rules::{Effect, Step},
    state::State,
};

const UNREACHABLE: u32 = u32::MAX;

/// Every input but waiting, which changes nothing because each step leaves the level at rest.
const INPUTS: &[Input] = Input::ALL.split_at(7).0;
const MOVES: &[Input] = Input::ALL.split_at(4).0;

/// The words of keys that are expanded before their successors are looked up, all together.
const BATCH_WORDS: usize = 128;

pub(super) fn search(world: &World, watch: &mut Watch) -> Result<Option<Vec<Input>>, Reason> {
    let board = &*world.board;
    // The distances, the queue that finds them, and the packing's list of weak walls.
    watch.claim(3 * size_of::<u32>() * board.tiles.len())?;
    let remaining = least_remaining(board);
    if remaining[world.state.player as usize] == UNREACHABLE {
        return Ok(None);
    }

    let mut successors = Successors {
        board,
        packing: Packing::new(board),
        state: world.state.clone(),
        next: world.state.clone(),
        keys: Vec::new(),
        origins: Vec::new(),
    };
    let key_words = successors.packing.key_words;
    let work = INPUTS.len() * (board.bodies.len() + board.doors.len() + board.plates.len() + 4)
        + 32 * key_words;
    let mut store = Store::new(key_words);
    let mut frontier = Frontier::default();
    let mut batch = Vec::new();

    let mut key = vec![0; key_words];
    successors.packing.pack(&world.state, &mut key);
    let root = store.add(watch, &key, 0, 0)?;
    frontier.push(watch, remaining[world.state.player as usize], root)?;

    while frontier.pop_batch(watch, BATCH_WORDS.div_ceil(key_words), &mut batch) {
        store.warm_nodes(&batch);
        for &node in &batch {
            if store.is_closed(node) {
                continue;
            }
            store.close(node);
            watch.tick(work)?;
            // The bound allowed at least one more input, so nothing that waits can beat a win.
            if successors.add_all(node, store.key(node)).is_break() {
                return Ok(Some(retrace(world, &mut successors.packing, &store, node)));
            }
        }

        store.warm(&successors.keys);
        for (key, (parent, player)) in successors
            .keys
            .chunks(key_words)
            .zip(successors.origins.drain(..))
        {
            let cost = store.cost(parent) + 1;
            let node = match store.find(key) {
                Some(known) if store.cost(known) <= cost => continue,
                Some(known) => {
                    store.reroute(known, parent, cost);
                    known
                }
                None => store.add(watch, key, parent, cost)?,
            };
            frontier.push(watch, cost + remaining[player as usize], node)?;
        }
        successors.keys.clear();
    }
    Ok(None)
}

/// Collects the states that are one input away from a batch of nodes.
struct Successors<'a> {
    board: &'a Board,
    packing: Packing<'a>,
    state: State,
    next: State,
    /// End to end.
    keys: Vec<u32>,
    /// By key: the node it came from, and the player's square in it.
    origins: Vec<(Node, Square)>,
}

impl Successors<'_> {
    /// Breaks if an input wins.
    fn add_all(&mut self, node: Node, key: &[u32]) -> ControlFlow<()> {
        let Self {
            board,
            packing,
            state,
            next,
            keys,
            origins,
        } = self;
        packing.unpack(key, state);
        next.restore(state);
        // With no body within reach, there is nothing to grab and no reason to turn.
        let can_grab = board.options.allow_grab && state.bodies_around_player(board) != 0;
        for &input in if can_grab { INPUTS } else { MOVES } {
            if !can_grab
                && let Input::Move(direction) = input
                && board.next(state.player, direction) == WALL
            {
                continue;
            }
            let effect = Step::new(board, next, None).run(input);
            if wins(board, next, &effect) {
                return ControlFlow::Break(());
            }

            let first_word = (!effect.disturbed).then(|| packing.repack_pose(next, key[0]));
            if effect.stairs.is_none() && first_word != Some(key[0]) {
                origins.push((node, next.player));
                let start = keys.len();
                keys.extend_from_slice(key);
                match first_word {
                    Some(word) => keys[start] = word,
                    None => packing.pack(next, &mut keys[start..]),
                }
            }

            if effect.disturbed {
                next.restore(state);
            } else {
                (next.player, next.facing) = (state.player, state.facing);
            }
        }
        ControlFlow::Continue(())
    }
}

fn wins(board: &Board, state: &State, effect: &Effect) -> bool {
    match board.goal_group {
        Some(group) => effect.disturbed && state.is_active(board, group),
        None => effect.stairs.is_some(),
    }
}

/// For each square of the player, a lower bound of at least 1 on the inputs still needed: the walk
/// to the nearest stairs if only strong walls were in the way.
fn least_remaining(board: &Board) -> Vec<u32> {
    if let Some(group) = board.goal_group {
        let bound = if board.groups[group].is_empty() {
            UNREACHABLE
        } else {
            1
        };
        return vec![bound; board.tiles.len()];
    }

    let is_stairs =
        |&square: &Square| matches!(board.tile(square).fixture, Some(Fixture::Stairs(_)));
    let mut distances = vec![UNREACHABLE; board.tiles.len()];
    let mut pending = VecDeque::with_capacity(board.tiles.len());
    for square in board.squares().filter(is_stairs) {
        distances[square as usize] = 0;
        pending.push_back(square);
    }
    while let Some(square) = pending.pop_front() {
        for next in board.tile(square).neighbours {
            if next != WALL && distances[next as usize] == UNREACHABLE {
                distances[next as usize] = distances[square as usize] + 1;
                pending.push_back(next);
            }
        }
    }
    distances
        .iter_mut()
        .for_each(|distance| *distance = (*distance).max(1));
    distances
}

/// The inputs that lead through `last` to the goal.
///
/// A key stands for several states, which may need different turns, so inputs are not stored but
/// found again by playing from the real start.
fn retrace(world: &World, packing: &mut Packing, store: &Store, last: Node) -> Vec<Input> {
    let board = &*world.board;
    let mut state = world.state.clone();
    let mut key = vec![0; packing.key_words];
    let mut inputs = Vec::new();
    for node in store.path_to(last).into_iter().map(Some).chain([None]) {
        // Backwards, so that the player turns by swinging rather than by walking into a wall.
        let found = INPUTS.iter().rev().find_map(|&input| {
            let mut next = state.clone();
            let effect = Step::new(board, &mut next, None).run(input);
            packing.pack(&next, &mut key);
            let arrives = match node {
                Some(node) => store.key(node) == key,
                None => wins(board, &next, &effect),
            };
            arrives.then_some((input, next))
        });
        let (input, next) = found.expect("each state on the path is one input from its parent");
        inputs.push(input);
        state = next;
    }
    inputs
}
