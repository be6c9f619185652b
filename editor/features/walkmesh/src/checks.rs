//! What is wrong with the ground, and with what should be standing on it.

use maquette_nav::{Level, Stray};
use maquette_workbench::{
    checks::{Checked, Problem, Severity, review::SlowCheck},
    edits::Edit,
    sentence,
};

use super::edits::WalkmeshEdit;
use crate::commands::WalkmeshCommand;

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
        fix: fault.fix.map(|fix| {
            (
                fix.title,
                Edit::from(WalkmeshEdit::Fix(fault.mesh.clone(), fix)),
            )
        }),
        select: Some(WalkmeshCommand::Select(fault.mesh.clone(), fault.elements).into()),
        node: fault.mesh,
    });
    let strays = ground.strays().into_iter().map(|stray| Problem {
        severity: Severity::Warning,
        code: Stray::CODE,
        message: sentence(&stray.message),
        node: stray.entity,
        fix: Some((
            "Put It on the Mesh",
            Edit::Move(stray.nearest.point - stray.place),
        )),
        select: None,
    });
    faults.chain(strays).collect()
}
