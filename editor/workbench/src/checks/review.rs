//! The checks that look at a whole level. They run on a worker, once editing has paused.

use std::{path::Path, time::Duration};

use maquette_nav::Level;
use maquette_scene::{Document, Graph, Slot, Version, Workspace};

use crate::{
    check::{Analysis, Checked, Problem},
    formats::Formats,
    ground::take_ground,
    jobs::JobId,
    registry::Registry,
    tab::Tab,
    tab_file::TabId,
    workbench::{REST, Workbench},
};

/// A check of a whole level, on a snapshot. Each run has a new value.
pub trait SlowCheck: Send + 'static {
    /// Copies what the check needs from the tab. It is not called when the command line checks a
    /// file.
    fn prepare(&mut self, _tab: &Tab) {}

    /// Adds to the problems that earlier checks have found, and may drop some of those.
    fn run(&mut self, checked: Checked, ground: &Level, found: &mut Vec<Problem>);

    /// Stores the check's results in the tab. It is called only if the document has not changed
    /// since.
    fn finish(&mut self, _tab: &mut Tab) {}
}

/// Makes a registered slow check for one run.
pub(crate) type NewSlowCheck = fn() -> Box<dyn SlowCheck>;

/// One run of every slow check.
pub(crate) struct SlowChecks(Vec<Box<dyn SlowCheck>>);

impl SlowChecks {
    pub fn new(registry: &Registry) -> Self {
        Self(
            registry
                .all::<NewSlowCheck>()
                .iter()
                .map(|new| new())
                .collect(),
        )
    }

    /// Runs every check. Returns the problems, and the ground that had to be worked out to find
    /// them.
    pub fn run(&mut self, checked: Checked) -> (Vec<Problem>, Level) {
        let (mut found, ground) = (
            Vec::new(),
            Level::new(checked.graph, checked.document.surfaces()),
        );
        (self.0.iter_mut()).for_each(|check| check.run(checked, &ground, &mut found));
        (found, ground)
    }
}

/// The schedule of the slow checks.
#[derive(Default)]
pub struct Review {
    /// The document version that was last sent to a worker.
    begun: Option<(TabId, Version)>,
    /// A document version that has yet to be sent to a worker, and the time at which it will be.
    waiting: Option<((TabId, Version), Duration)>,
    job: Option<JobId>,
}

impl Review {
    /// Makes the checks due again, after a change that gave the document no new version.
    pub(crate) fn repeat(&mut self) {
        self.begun = None;
    }
}

/// Starts the slow checks on the active tab if they are due. Returns when they will next be due.
pub fn start_review(bench: &mut Workbench) -> Option<Duration> {
    let tab = (bench.tab()).filter(|tab| tab.document().workspace() == Workspace::Level)?;
    let (state, review) = ((tab.id, tab.history().version()), bench.state::<Review>());
    if review.begun == Some(state) || bench.jobs.is_running(review.job) || bench.is_busy() {
        return None;
    }
    let is_same_tab = review.begun.is_some_and(|(id, _)| id == tab.id);
    let due = match review.waiting {
        Some((waiting, due)) if waiting == state => due,
        _ if is_same_tab => bench.now + REST,
        _ => bench.now,
    };
    if bench.now < due {
        bench.state_mut::<Review>().waiting = Some((state, due));
        return Some(due);
    }
    let (document, file) = (
        tab.document().clone(),
        tab.file.origin.path().map(Path::to_owned),
    );
    let formats = bench.formats.clone();
    let mut checks = SlowChecks::new(bench.registry);
    checks.0.iter_mut().for_each(|check| check.prepare(tab));
    let job = bench.jobs.background(move |_| {
        let (found, ground) = checks.run(Checked {
            formats: &formats,
            document: &document,
            graph: &Graph::new(&document),
            file: file.as_deref(),
        });
        Box::new(move |bench| {
            let is_busy = bench.is_busy();
            let tab = bench.find_mut(state.0);
            match tab.filter(|tab| tab.history().version() == state.1 && !is_busy) {
                Some(tab) => {
                    checks.0.iter_mut().for_each(|check| check.finish(tab));
                    take_ground(tab, ground);
                    tab.take_review(found);
                }
                None => bench.state_mut::<Review>().begun = None,
            }
        })
    });
    *bench.state_mut() = Review {
        begun: Some(state),
        waiting: None,
        job: Some(job),
    };
    None
}

/// Every problem of a document. `file` is where it is saved.
pub fn check_document(formats: &Formats, document: &Document, file: Option<&Path>) -> Vec<Problem> {
    let graph = &Graph::new(document);
    let checked = Checked {
        formats,
        document,
        graph,
        file,
    };
    let mut analysis = Analysis::new(formats.registry);
    analysis.update(checked, &Vec::from_iter(graph.subtree(Slot::ROOT)));
    if document.workspace() == Workspace::Level {
        analysis.reviewed = SlowChecks::new(formats.registry).run(checked).0;
    }
    analysis.problems().cloned().collect()
}
