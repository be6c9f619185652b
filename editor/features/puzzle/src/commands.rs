//! The commands of Layout mode on tiles.

pub mod cells;
pub mod levels;
pub mod paint;

use maquette_workbench::{
    Workbench,
    error::{Reason, require},
};

use crate::mode::TileMode;

fn in_layout_mode(bench: &Workbench) -> Result<(), Reason> {
    require(
        bench.require_tab()?.tooling.mode.is::<TileMode>(),
        "This is done in Layout mode",
    )
}
