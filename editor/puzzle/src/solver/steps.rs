//! The general search: one input at a time, under the rules themselves.

use std::collections::VecDeque;

use super::Reason;
use super::frontier::Frontier;
use super::packing::Packing;
use super::store::{Node, Store};
use super::watch::Watch;
use crate::board::{Board, Fixture, Square, WALL};
use crate::rules::{Effect, Step};
use crate::state::State;
use crate::{Input, World};

const UNREACHABLE: u32 = u32::MAX;

/// Every input but waiting, which changes nothing because each step leaves the level at rest.
const INPUTS: &[Input] = Input::ALL.split_at(7).0;

pub(super) fn search(world: &World, watch: &mut Watch) -> Result<Option<Vec<Input>>, Reason> {
    let board = &*world.board;
    // The distances, the queue that finds them, and the packing's list of weak walls.
    watch.claim(3 * size_of::<u32>() * board.tiles.len())?;
    let remaining = least_remaining(board);
    let mut packing = Packing::new(board);
    let mut store = Store::new(packing.key_words);
    let mut frontier = Frontier::default();

    let (mut state, mut next) = (world.state.clone(), world.state.clone());
    let mut key = vec![0; packing.key_words];
    let mut next_keys = vec![0; packing.key_words * INPUTS.len()];
    let mut next_players = Vec::new();
    let work = INPUTS.len() * (board.bodies.len() + board.doors.len() + board.plates.len() + 4)
        + 32 * packing.key_words;

    if remaining[state.player as usize] == UNREACHABLE {
        return Ok(None);
    }
    packing.pack(&state, &mut key);
    let root = store.add(watch, &key, 0, 0)?;
    frontier.push(watch, remaining[state.player as usize], root)?;

    while let Some((_, node)) = frontier.pop(watch) {
        if store.is_closed(node) {
            continue;
        }
        store.close(node);
        watch.tick(work)?;
        key.copy_from_slice(store.key(node));
        packing.unpack(&key, &mut state);
        let cost = store.cost(node);

        next.restore(&state);
        next_players.clear();
        for &input in INPUTS {
            let effect = Step::new(board, &mut next, None).run(input);
            // The bound allowed at least one more input, so nothing that waits can beat this.
            if wins(board, &next, &effect) {
                return Ok(Some(retrace(world, &mut packing, &store, node)));
            }
            let next_key = &mut next_keys[next_players.len() * key.len()..][..key.len()];
            let player = next.player;
            let is_new = if effect.disturbed {
                packing.pack(&next, next_key);
                next.restore(&state);
                effect.stairs.is_none()
            } else {
                next_key.copy_from_slice(&key);
                packing.repack_pose(&next, next_key);
                (next.player, next.facing) = (state.player, state.facing);
                next_key[0] != key[0]
            };
            if is_new {
                next_players.push(player);
            }
        }

        for (next_key, &player) in next_keys.chunks(key.len()).zip(&next_players) {
            let next_node = match store.find(next_key) {
                Some(known) if store.cost(known) <= cost + 1 => continue,
                Some(known) => {
                    store.reroute(known, node, cost + 1);
                    known
                }
                None => store.add(watch, next_key, node, cost + 1)?,
            };
            frontier.push(watch, cost + 1 + remaining[player as usize], next_node)?;
        }
    }
    Ok(None)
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
        let found = INPUTS.iter().find_map(|&input| {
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
