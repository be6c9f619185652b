//! The checks that look at a whole level. They run on a worker, once editing has paused.

use std::{path::Path, time::Duration};

use maquette_kotor::{Library, is_kotor, is_module};
use maquette_nav::Level;
use maquette_scene::{Document, Graph, Version, Workspace};

use super::Problem;
use crate::{
    features::{
        kotor::{checks as kotor, commands::library_for},
        level::checks::{coplanar, references},
        walkmesh::checks as walkmesh,
    },
    workbench::{REST, Workbench, tab::TabId},
};

#[derive(Default)]
pub struct Review {
    /// The state that was last sent to a worker.
    begun: Option<(TabId, Version)>,
    /// A state that has yet to be, and when it will.
    waiting: Option<((TabId, Version), Duration)>,
    is_running: bool,
}

/// Also returns the ground, which it has had to work out. A document that needs a library is given one.
pub fn review(
    document: &Document,
    file: Option<&Path>,
    graph: &Graph,
    library: &mut Option<Library>,
) -> (Vec<Problem>, Level) {
    let ground = Level::new(graph, document.surfaces());
    let is_the_games = is_kotor(document);
    if is_the_games {
        *library = Some(library_for(document, library.take()));
    }
    let mut of_ground = walkmesh::check(&ground);
    // The floors of a Holocron kit stop short of their doorways, and only a build joins them.
    let is_gap = |problem: &Problem| problem.code == "crack" && problem.fix.is_none();
    if is_the_games && !is_module(document) && of_ground.iter().any(is_gap) {
        of_ground.retain(|problem| !is_gap(problem) && problem.code != "unreachable_island");
    }
    let found = [
        references::check(graph, file),
        coplanar::check(graph),
        of_ground,
        match library.as_ref().filter(|_| is_the_games) {
            Some(library) => kotor::check(document, library),
            None => kotor::check_references(document, graph),
        },
    ];
    (found.concat(), ground)
}

/// Starts a review of the active tab if one is due. Returns when one will be.
pub fn start_review(bench: &mut Workbench) -> Option<Duration> {
    let tab = bench
        .tab()
        .filter(|tab| tab.document().workspace() == Workspace::Level)?;
    let state = (tab.id, tab.history().version());
    if bench.review.begun == Some(state) || bench.review.is_running || bench.is_busy() {
        return None;
    }
    let is_same_tab = bench.review.begun.is_some_and(|(id, _)| id == tab.id);
    let due = match bench.review.waiting {
        Some((waiting, due)) if waiting == state => due,
        _ if is_same_tab => bench.now + REST,
        _ => bench.now,
    };
    if bench.now < due {
        bench.review.waiting = Some((state, due));
        return Some(due);
    }
    let (document, file, mut library) = (
        tab.document().clone(),
        tab.origin.path().map(Path::to_owned),
        tab.library.clone(),
    );
    bench.review = Review {
        begun: Some(state),
        waiting: None,
        is_running: true,
    };
    bench.jobs.background(move |_| {
        let (found, ground) = review(
            &document,
            file.as_deref(),
            &Graph::new(&document),
            &mut library,
        );
        Box::new(move |bench| {
            bench.review.is_running = false;
            let is_busy = bench.is_busy();
            match bench
                .find_mut(state.0)
                .filter(|tab| tab.history().version() == state.1 && !is_busy)
            {
                Some(tab) => {
                    tab.library = tab.library.take().or(library);
                    tab.take_review(found, ground);
                }
                None => bench.review.begun = None,
            }
        })
    });
    None
}
