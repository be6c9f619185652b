//! Checks for problems that a module would have in the game.

use maquette_kotor::{Library, is_kotor, is_module};
use maquette_nav::Level;
use maquette_scene::{Document, Graph};
use maquette_workbench::{
    check::{Checked, Problem, Severity},
    checks::review::SlowCheck,
    formats::Formats,
    tab::Tab,
};

use super::edits::{KotorChange, KotorEdit};
use crate::{
    formats::{KotorFormat, library_for},
    state::ModuleState,
};

/// Checks a module, or else what a plain level would need in order to be one.
#[derive(Default)]
pub struct ModuleCheck {
    /// The tab's library or, if it has none and needs one, the one that the check has made for it.
    library: Option<Library>,
}

impl SlowCheck for ModuleCheck {
    fn prepare(&mut self, tab: &Tab) {
        self.library.clone_from(&tab.state::<ModuleState>().library);
    }

    fn run(&mut self, checked: Checked, _: &Level, found: &mut Vec<Problem>) {
        let Checked {
            document,
            graph,
            formats,
            ..
        } = checked;
        if !is_kotor(document) {
            return found.extend(check_references(formats, document, graph));
        }
        // The floors of a Holocron kit stop short of their doorways, and only a build joins them.
        let is_gap = |problem: &Problem| problem.code == "crack" && problem.fix.is_none();
        if !is_module(document) && found.iter().any(is_gap) {
            found.retain(|problem| !is_gap(problem) && problem.code != "unreachable_island");
        }
        let library = library_for(formats, document, self.library.take());
        found.extend(check(document, self.library.insert(library)));
    }

    fn finish(&mut self, tab: &mut Tab) {
        let library = &mut tab.state_mut::<ModuleState>().library;
        *library = library.take().or(self.library.take());
    }
}

fn check(document: &Document, library: &Library) -> Vec<Problem> {
    let mut found = maquette_kotor::check(document, library);
    // The rooms' own checks report a link that leads to no room.
    found.retain(|problem| {
        problem.code != "bad_room_link" || problem.severity != maquette_kotor::Severity::Error
    });
    convert(found, library)
}

/// Checks the references of a level that has nothing of the game's in it yet. Its scripts are
/// looked for only in a game that the user has chosen.
fn check_references(formats: &Formats, document: &Document, graph: &Graph) -> Vec<Problem> {
    let library = Library::new(document, KotorFormat::of(formats).sources().game);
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
                KotorEdit {
                    library: library.clone(),
                    change: KotorChange::Fix(fix),
                }
                .into(),
            )
        }),
        select: None,
    });
    found.collect()
}
