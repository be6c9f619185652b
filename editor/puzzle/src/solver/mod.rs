//! Finds the fewest inputs that finish a level.
//!
//! Both searches are A* with a bound that never overestimates, so the first solution is a shortest one.
//! `steps` runs the rules themselves and suits any level. `pushes` takes levels that play as
//! Sokoban, where it can skip the walking and see dead ends early.

mod bits;
mod frontier;
mod packing;
mod pushes;
mod steps;
mod store;
#[cfg(test)]
mod tests;
mod watch;

use std::{fmt, ops::ControlFlow};

use watch::Watch;

use crate::{Input, World};

/// What a search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most memory that the search's states and tables may take.
    pub memory_bytes: usize,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Progress {
    /// The distinct states met. For a Sokoban level, only those right after a push count.
    pub states: u64,
    /// No solution has fewer inputs than this.
    pub depth: u32,
    /// The share of the memory limit in use, from 0 to 1.
    pub memory_share: f32,
}

/// A finished search.
#[derive(Clone, Debug, PartialEq)]
pub struct Search {
    /// What it found.
    pub outcome: Outcome,
    /// As it stood at the end.
    pub progress: Progress,
}

/// The ways in which a search can end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// No shorter list of inputs finishes the level. Empty if it is finished already.
    Solved(Vec<Input>),
    /// Every state that could lead to the goal was tried.
    Unsolvable,
    /// It stopped before it knew.
    GaveUp(Reason),
}

/// Why a search stopped without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// It would have needed more than its [`Limits`] allow.
    MemoryLimit,
    /// The caller stopped it.
    Cancelled,
}

/// Searches from the present state of `world`.
///
/// `report` is called every few milliseconds' worth of work, and cancels the search by returning
/// `Break`. Stairs leave the level, so where the goal is a group no solution passes over them.
pub fn solve(
    world: &World,
    limits: Limits,
    mut report: impl FnMut(Progress) -> ControlFlow<()>,
) -> Search {
    // The searches take the callback by reference, so they are compiled once, with this crate.
    run(world, Watch::new(limits, &mut report))
}

fn run(world: &World, mut watch: Watch) -> Search {
    let result = if world.is_solved() {
        Ok(Some(Vec::new()))
    } else if pushes::applies(world) {
        pushes::search(world, &mut watch)
    } else {
        steps::search(world, &mut watch)
    };
    let outcome = match result {
        Ok(Some(inputs)) => Outcome::Solved(inputs),
        Ok(None) => Outcome::Unsolvable,
        Err(reason) => Outcome::GaveUp(reason),
    };
    Search {
        outcome,
        progress: watch.progress(),
    }
}

impl Default for Limits {
    /// One gibibyte.
    fn default() -> Self {
        Self {
            memory_bytes: 1 << 30,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::MemoryLimit => "the search reached its memory limit",
            Self::Cancelled => "the search was cancelled",
        })
    }
}
