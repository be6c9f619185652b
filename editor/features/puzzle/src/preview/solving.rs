//! Finding out, on a worker, whether a level can be finished.

use std::ops::ControlFlow;

use maquette_puzzle::{Input, Limits, Outcome, Search, documents::Level, solve};
use maquette_scene::{Address, Graph, Version};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    error::CommandResult,
    jobs::JobId,
    tab::Tab,
    units::{counted, grouped},
};

use crate::{
    preview::{commands::ShowSolution, playing::current_play},
    state::active_level,
};

/// The title of the job. Its progress bar shows how much of the memory limit is in use.
const TITLE: &str = "Solving, in at most 1 GiB";
const MEMORY: usize = 1 << 30;

/// What the solver found, for one level in one state of its document.
pub struct Verdict {
    version: Version,
    level: Address,
    search: Search,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Solved,
    Unsolvable,
    Unknown,
}

/// The solver's job, which is kept so that only one runs at a time.
#[derive(Default)]
pub struct SolveJob(pub Option<JobId>);

/// What the solver found last in a tab.
#[derive(Default)]
pub struct LastVerdict(Option<Verdict>);

impl Verdict {
    pub fn solution(&self) -> Option<&[Input]> {
        if let Outcome::Solved(inputs) = &self.search.outcome {
            Some(inputs)
        } else {
            None
        }
    }

    pub fn finding(&self) -> Finding {
        match self.search.outcome {
            Outcome::Solved(_) => Finding::Solved,
            Outcome::Unsolvable => Finding::Unsolvable,
            Outcome::GaveUp(_) => Finding::Unknown,
        }
    }

    pub fn summary(&self) -> String {
        let states = grouped(self.search.progress.states as usize);
        match &self.search.outcome {
            Outcome::Solved(inputs) => format!(
                "Solvable in {}, and no fewer.",
                counted(inputs.len(), "input")
            ),
            Outcome::Unsolvable if self.search.progress.states == 0 => {
                "Unsolvable: the goal is out of reach from the start.".to_owned()
            }
            Outcome::Unsolvable => format!(
                "Unsolvable: none of the {states} states that could help leads to the goal."
            ),
            Outcome::GaveUp(reason) => {
                format!("Gave up after {states} states: {reason}. It may still be solvable.")
            }
        }
    }
}

/// The solver's verdict on the active level, if the document has not changed since.
pub fn current_verdict(tab: &Tab) -> Option<&Verdict> {
    tab.state::<LastVerdict>().0.as_ref().filter(|verdict| {
        verdict.version == tab.history().version()
            && verdict.level == tab.graph()[active_level(tab)].address
    })
}

pub(super) fn start_solving(bench: &mut Workbench) -> CommandResult {
    let tab = bench.active_tab()?;
    let (id, version, document, level) = (
        tab.id,
        tab.history().version(),
        tab.document().clone(),
        tab.graph()[active_level(tab)].address.clone(),
    );
    let job = bench
        .jobs
        .aside(TITLE.to_owned(), bench.now, move |progress| {
            let graph = Graph::new(&document);
            let top = graph
                .find(&level)
                .expect("the level is one of this document's");
            let search = Level::new(&document, &graph, top)
                .load(None)
                .map(|(world, _)| {
                    solve(
                        &world,
                        Limits {
                            memory_bytes: MEMORY,
                        },
                        |searched| match progress.report(searched.memory_share) {
                            Ok(()) => ControlFlow::Continue(()),
                            Err(_) => ControlFlow::Break(()),
                        },
                    )
                });
            Box::new(move |bench| match search {
                Err(fault) => bench.toast(Severity::Warning, fault.message),
                Ok(search) => {
                    let verdict = Verdict {
                        version,
                        level,
                        search,
                    };
                    bench.toast(
                        if verdict.finding() == Finding::Solved {
                            Severity::Info
                        } else {
                            Severity::Warning
                        },
                        verdict.summary(),
                    );
                    if let Some(tab) = bench.find_mut(id) {
                        tab.state_mut::<LastVerdict>().0 = Some(verdict);
                    }
                    // Do not interrupt a game that the user has started in the meantime.
                    if bench.tab().is_some_and(|tab| {
                        tab.id == id && current_play(tab).is_none_or(|play| play.steps() == 0)
                    }) {
                        _ = bench.try_run(ShowSolution);
                    }
                }
            })
        });
    *bench.state_mut() = SolveJob(Some(job));
    Ok(())
}
