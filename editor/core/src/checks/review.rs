//! The checks that look at a whole level. They run on a worker, once editing has paused.

use std::{path::Path, time::Duration};

use maquette_nav::Level;
use maquette_scene::{Address, Document, Graph, Version, Workspace};

use super::{Problem, coplanar, references, walkmesh};
use crate::{
    tab::TabId,
    workbench::{REST, Workbench},
};

#[derive(Default)]
pub struct Review {
    /// The state that was last sent to a worker.
    begun: Option<(TabId, Version)>,
    /// A state that has yet to be, and when it will.
    waiting: Option<((TabId, Version), Duration)>,
    is_running: bool,
}

/// Also returns the ground, which it has had to work out.
pub fn review(document: &Document, file: Option<&Path>, graph: &Graph) -> (Vec<Problem>, Level) {
    let ground = Level::new(graph, document.surfaces());
    // Most walkmeshes have the same name, so they go by that of what holds them.
    let name_of = |mesh: &Address| {
        let holder = document
            .parent_of(mesh)
            .filter(|parent| *parent != Address::root());
        let name = document
            .resolve(holder.as_ref().unwrap_or(mesh))
            .map(|node| node.name.clone());
        format!("“{}”", name.unwrap_or_default())
    };
    let found = [
        references::check(graph, file),
        coplanar::check(graph),
        walkmesh::check(&ground, name_of),
    ];
    (found.concat(), ground)
}

impl Workbench {
    /// Starts a review of the active tab if one is due. Returns when one will be.
    pub fn review(&mut self) -> Option<Duration> {
        let tab = self
            .tab()
            .filter(|tab| tab.document().workspace() == Workspace::Level)?;
        let state = (tab.id, tab.history().version());
        if self.review.begun == Some(state) || self.review.is_running || self.is_busy() {
            return None;
        }
        let is_same_tab = self.review.begun.is_some_and(|(id, _)| id == tab.id);
        let due = match self.review.waiting {
            Some((waiting, due)) if waiting == state => due,
            _ if is_same_tab => self.now + REST,
            _ => self.now,
        };
        if self.now < due {
            self.review.waiting = Some((state, due));
            return Some(due);
        }
        let (document, file) = (
            tab.document().clone(),
            tab.origin.path().map(Path::to_owned),
        );
        self.review = Review {
            begun: Some(state),
            waiting: None,
            is_running: true,
        };
        self.jobs.background(move |_| {
            let (found, ground) = review(&document, file.as_deref(), &Graph::new(&document));
            Box::new(move |bench| {
                bench.review.is_running = false;
                let is_busy = bench.is_busy();
                match bench
                    .find_mut(state.0)
                    .filter(|tab| tab.history().version() == state.1 && !is_busy)
                {
                    Some(tab) => tab.take_review(found, ground),
                    None => bench.review.begun = None,
                }
            })
        });
        None
    }
}
