//! What is wrong with the ground, and with what should be standing on it.

use maquette_nav::{Level, Stray};

use super::edits::WalkmeshEdit;
use crate::workbench::{
    checks::{Problem, Severity},
    edits::Edit,
    sentence,
};

pub fn check(ground: &Level) -> Vec<Problem> {
    let faults = ground.faults().into_iter().map(|fault| Problem {
        severity: Severity::Warning,
        code: fault.code,
        message: fault.message,
        fix: fault.fix.map(|fix| {
            (
                fix.title,
                Edit::Walkmesh(WalkmeshEdit::Fix(fault.mesh.clone(), fix)),
            )
        }),
        node: fault.mesh,
        elements: Some(fault.elements),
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
        elements: None,
    });
    faults.chain(strays).collect()
}
