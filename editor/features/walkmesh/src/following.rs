//! Keeping a generated walkmesh right as the level changes.
//!
//! After each step, a worker makes the tiles that the step touched. The result joins that step, so one undo
//! takes back both. A step that the worker did not keep up with gets its walkmesh when undo or redo comes back to it.

pub mod field;

use std::sync::{Arc, Mutex, PoisonError};

use maquette_nav::{self as nav, GenerateError, Generated, Generation, Generator};
use maquette_scene::{Document, Graph, Progress, Selection, Transaction, Version};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit},
    error::{CommandResult, Reason},
    formats::Embeds,
    jobs::JobId,
    menus::{Action, NamedCommand},
    tab::Tab,
    tab_file::TabId,
};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use self::field::followed_for;
use crate::{
    commands::making::{GenerateWalkmesh, generate},
    edits::{WalkmeshEdit, replace_all},
    state::{OtherElements, SelectedElements, WalkmeshModeState},
};

/// What a tab needs in order to generate again.
#[derive(Default)]
pub struct Following {
    generator: Arc<Mutex<Generator>>,
    /// The document as it was when its walkmesh was last right, while that follows.
    last_right: Option<Snapshot>,
    /// The versions whose walkmeshes are out of date, each with the document that its walkmesh is for.
    behind: FxHashMap<Version, Snapshot>,
    job: Option<JobId>,
    /// The version that could not be generated, which is not tried again.
    failed: Option<Version>,
}

type Snapshot = (Version, Arc<Document>);

/// Notes that a tab's walkmesh suits the document as it is now.
pub fn note_right(tab: &mut Tab) {
    let version = tab.history().version();
    let now = followed_for(tab.document()).map(|_| (version, Arc::new(tab.document().clone())));
    let following = tab.state_mut::<Following>();
    following.behind.remove(&version);
    following.last_right = now;
}

/// Notes that a step has left the walkmesh as it was, until the worker has caught up.
pub fn note_step(tab: &mut Tab) {
    let version = tab.history().version();
    let Following {
        last_right, behind, ..
    } = tab.state_mut();
    behind.extend(
        last_right
            .clone()
            .filter(|&(right, _)| right != version)
            .map(|right| (version, right)),
    );
}

/// Takes up the walkmesh of the step that undo or redo has come to.
pub fn history_moved(tab: &mut Tab) {
    match tab
        .state::<Following>()
        .behind
        .get(&tab.history().version())
        .cloned()
    {
        Some(right) => tab.state_mut::<Following>().last_right = Some(right),
        None => note_right(tab),
    }
}

/// Has the next generation make every tile.
pub fn forget_tiles(tab: &mut Tab) {
    tab.state_mut::<Following>().generator = Arc::default();
}

/// The work of generating a tab's walkmeshes, for a worker. It shares the tiles of earlier ones.
pub fn work(
    tab: &Tab,
    walker: nav::Settings,
) -> impl FnOnce(&Progress) -> Result<Generation, GenerateError> + use<> {
    let Following {
        generator,
        last_right,
        ..
    } = tab.state();
    let (generator, before, document) = (
        generator.clone(),
        last_right.clone(),
        tab.document().clone(),
    );
    move |progress| {
        let settings = nav::Settings {
            by_room: !document.rooms().is_empty(),
            ..walker
        };
        let mut generator = generator.lock().unwrap_or_else(PoisonError::into_inner);
        generator.generate(
            &document,
            before.as_ref().map(|(_, before)| &**before),
            &settings,
            progress,
        )
    }
}

/// Starts the worker if the active tab's walkmesh follows, and is out of date.
pub fn follow(bench: &mut Workbench) {
    let Some(tab) = bench.tab_mut().filter(|tab| !tab.is_revising()) else {
        return;
    };
    if tab.state::<Following>().last_right.is_some() && followed_for(tab.document()).is_none() {
        note_right(tab);
        return bench.toast(
            Severity::Info,
            "The walkmesh no longer follows the level, so it stays as you shape it.",
        );
    }
    let Some(tab) = bench.tab() else { return };
    let (
        Following {
            last_right,
            job,
            failed,
            ..
        },
        version,
    ) = (tab.state(), tab.history().version());
    let is_stale = last_right
        .as_ref()
        .is_some_and(|&(right, _)| right != version)
        && *failed != Some(version);
    let Some(walker) =
        followed_for(tab.document()).filter(|_| is_stale && !bench.jobs.is_running(*job))
    else {
        return;
    };
    let (id, work) = (tab.id, work(tab, walker));
    let job = bench.jobs.background(move |progress| {
        let generated = work(progress);
        Box::new(move |bench| finish(bench, id, version, generated))
    });
    bench
        .find_mut(id)
        .into_iter()
        .for_each(|tab| tab.state_mut::<Following>().job = Some(job));
}

fn finish(
    bench: &mut Workbench,
    id: TabId,
    version: Version,
    generated: Result<Generation, GenerateError>,
) {
    let mut ids = bench.ids.fork();
    // If the level has changed again, the tiles that were made still serve the next run.
    let Some(tab) = bench
        .find_mut(id)
        .filter(|tab| tab.history().version() == version && !tab.is_revising())
    else {
        return follow(bench);
    };
    let updated =
        generated
            .map_err(|error| error.to_string())
            .and_then(|Generation { meshes, .. }| {
                let edit = Update(meshes);
                tab.revise(&mut ids, &edit, Some(&Selection::default()))
                    .map_err(|error| error.to_string())
            });
    tab.commit_into_last();
    if tab.history().version() != version {
        // Only a version that was saved stays in the history as it was.
        if tab.file.saved != Some(version) {
            tab.state_mut::<Following>().behind.remove(&version);
        }
        tab.select_elements(SelectedElements(Arc::new(nav::Selection::none(
            tab.state::<SelectedElements>().0.element(),
        ))));
        tab.select_elements(OtherElements::default());
    }
    match updated {
        Ok(()) => note_right(tab),
        Err(cause) => {
            tab.state_mut::<Following>().failed = Some(version);
            bench.toast(
                Severity::Warning,
                format!("The walkmesh stays as it was, because {cause}"),
            );
        }
    }
}

/// Puts generated meshes in the place of the walkmeshes, and leaves the selection alone.
#[derive(Debug, PartialEq)]
struct Update(Vec<Generated>);

impl Edit for Update {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        replace_all(tx, graph, &self.0).map(|()| None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Update the walkmesh".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Generates a walkmesh that follows the level from then on, or stops one following.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleFollowing;

impl NamedCommand for ToggleFollowing {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "walkmesh.follow",
            "Walkmesh Follows the Level",
            Self,
        )]
    }
}

impl Command for ToggleFollowing {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        GenerateWalkmesh.available(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(followed_for(bench.tab()?.document()).is_some())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        match followed_for(bench.require_tab()?.document()) {
            Some(_) => bench.try_run(WalkmeshEdit::StopFollowing),
            None => generate(bench, true),
        }
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        GenerateWalkmesh
            .copied(tab)
            .filter(|_| followed_for(tab.document()).is_none())
    }
}

/// Takes up the walker of a document that has just been opened.
pub fn opened(tab: &mut Tab) {
    if let Some(walker) = followed_for(tab.document()) {
        tab.state_mut::<WalkmeshModeState>().settings.agent = walker;
    }
    note_right(tab);
}
