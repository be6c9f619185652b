//! What is wrong with the ground, and with what should be standing on it.

use maquette_nav::{Level, Stray};
use maquette_workbench::{
    check::{Checked, Problem, Severity},
    checks::review::SlowCheck,
    edits::transform::Move,
    units::sentence,
};

use super::edits::WalkmeshEdit;
use crate::commands::selecting::SelectInMeshes;

#[derive(Default)]
pub struct GroundCheck;

impl SlowCheck for GroundCheck {
    fn run(&mut self, _: Checked, ground: &Level, found: &mut Vec<Problem>) {
        found.extend(check(ground));
    }
}

fn check(ground: &Level) -> Vec<Problem> {
    let faults = ground.faults().into_iter().map(|fault| Problem {
        severity: Severity::Warning,
        code: fault.code,
        message: fault.message,
        fix: fault
            .fix
            .map(|fix| (fix.title, WalkmeshEdit::Fix(fault.mesh.clone(), fix).into())),
        select: Some(SelectInMeshes(vec![(fault.mesh.clone(), fault.elements)]).into()),
        node: fault.mesh,
    });
    let strays = ground.strays().into_iter().map(|stray| Problem {
        severity: Severity::Warning,
        code: Stray::CODE,
        message: sentence(&stray.message),
        node: stray.entity,
        fix: Some((
            "Put It on the Mesh",
            Move(stray.nearest.point - stray.place).into(),
        )),
        select: None,
    });
    faults.chain(strays).collect()
}
