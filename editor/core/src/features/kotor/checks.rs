//! What the game would make of a module.

use maquette_kotor::{Library, Sources};
use maquette_scene::{Document, Graph};

use super::edits::{KotorChange, KotorEdit};
use crate::workbench::{
    checks::{Problem, Severity},
    edits::Edit,
};

pub fn check(document: &Document, library: &Library) -> Vec<Problem> {
    let mut found = maquette_kotor::check(document, library);
    // The rooms' own checks report a link that leads to no room.
    found.retain(|problem| {
        problem.code != "bad_room_link" || problem.severity != maquette_kotor::Severity::Error
    });
    convert(found, library)
}

/// For a level that has nothing of the game's in it yet. Its scripts are looked for only in a game
/// that the user has chosen.
pub fn check_references(document: &Document, graph: &Graph) -> Vec<Problem> {
    let library = Library::new(document, Sources::current().game);
    convert(
        maquette_kotor::check_references(document, graph, &library),
        &library,
    )
}

fn convert(found: Vec<maquette_kotor::Problem>, library: &Library) -> Vec<Problem> {
    let found = found.into_iter().map(|problem| Problem {
        severity: match problem.severity {
            maquette_kotor::Severity::Warning => Severity::Warning,
            maquette_kotor::Severity::Error => Severity::Error,
        },
        code: problem.code,
        message: problem.message,
        node: problem.node,
        fix: problem.fix.map(|fix| {
            (
                fix.title(),
                Edit::Kotor(Box::new(KotorEdit {
                    library: library.clone(),
                    change: KotorChange::Fix(fix),
                })),
            )
        }),
        elements: None,
    });
    found.collect()
}
