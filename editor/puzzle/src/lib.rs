//! The rules of grid puzzles, their solver, and the Sokoban file formats.
//!
//! A [`Plan`] describes a level, a [`World`] plays it one [`Input`] at a time, and [`solve`] finds
//! the fewest inputs that finish it. Cells are `IVec2`, with x growing right and y down.
//!
//! Invariant: only [`documents`] knows about documents and files, and nothing about clocks or
//! randomness, so undo is a stack of worlds and a replay is a string of inputs.
//!
//! ```
//! use maquette_puzzle::{Input, Limits, Outcome, Plan, World, solve};
//! use std::ops::ControlFlow;
//!
//! let plan = Plan::from_grid("PH~>")?;
//! let (mut world, _warnings) = World::new(&plan)?;
//!
//! let search = solve(&world, Limits::default(), |_| ControlFlow::Continue(()));
//! assert_eq!(search.outcome, Outcome::Solved(Input::parse_all("RRR")?));
//!
//! for input in Input::parse_all("RRR")? {
//!     world.step(input);
//! }
//! assert!(world.is_solved());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod direction;
pub mod documents;
mod event;
mod finding;
mod grid;
mod input;
mod placement;
mod plan;
mod review;
mod rules;
pub mod sokoban;
mod solver;
mod state;
mod world;

pub use direction::Direction;
pub use event::{Event, EventKind};
pub use finding::{Finding, Problem, Severity};
pub use grid::GridError;
pub use input::{Input, InputError};
pub use plan::{
    Behaviour, Colour, Fruit, Goal, Lock, Options, Piece, PieceId, PieceKind, Plan, Terrain,
};
pub use solver::{Limits, Outcome, Progress, Reason, Search, solve};
pub use world::{LoadError, World};
