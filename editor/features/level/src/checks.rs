//! The checks of a level's rooms, faces and references.

use maquette_nav::Level;
use maquette_workbench::{
    check::{Checked, Problem},
    checks::review::SlowCheck,
};

pub mod coplanar;
pub mod materials;
pub mod references;
pub mod rooms;

/// Looks for broken references, and for coplanar faces that cause z-fighting.
#[derive(Default)]
pub struct LevelCheck;

impl SlowCheck for LevelCheck {
    fn run(&mut self, checked: Checked, _: &Level, found: &mut Vec<Problem>) {
        found.extend(references::check(checked.graph, checked.file));
        found.extend(coplanar::check(checked.graph));
    }
}
