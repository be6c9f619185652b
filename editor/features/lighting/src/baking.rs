//! Bakes on a worker, shown in the viewport as they go.
//!
//! A bake that the user asks for is a step of the history. One that follows an edit by itself joins
//! that edit's step, so that undo brings back the level and its light together.

use std::sync::Arc;

use maquette_draw::Icon;
use maquette_light::{BakeError, Baked, Cluster, Options, Quality, Scene};
use maquette_scene::{Bake, Graph, Selection, Transaction, Version};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    edit::{Applied, Edit},
    error::{CommandResult, Reason, require},
    hooks::AppHook,
    jobs::JobId,
    menus::{Action, NamedCommand},
    settings::Section,
    tab::Tab,
    tab_file::TabId,
};
use serde::{Deserialize, Serialize};

use crate::mode::{LightingMode, in_level};

/// The settings for baking. The names of the fields are in users' files: add to them, and never
/// change one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct BakeSettings {
    /// The address of a Dask scheduler, or nothing to bake on this machine.
    pub bake_cluster: String,
}

impl Section for BakeSettings {}

/// What a tab knows of its bake.
#[derive(Default)]
pub struct BakeState {
    /// The last version that was checked, if the bake did not fit it.
    pub stale_at: Option<Version>,
    /// The last version that a bake was started from, so that one which fails is not tried for ever.
    tried: Option<Version>,
    is_paused: bool,
}

/// The one bake that can be under way.
#[derive(Default)]
pub struct Baker {
    running: Option<(JobId, Run)>,
    started: u64,
}

#[derive(Clone, Copy, PartialEq)]
struct Run {
    number: u64,
    tab: TabId,
    /// The version that it was started from, if it is only keeping up with an edit.
    follows: Option<Version>,
}

impl Baker {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }
}

/// A few words on the state of a tab's bake.
pub fn status_of(tab: &Tab) -> &'static str {
    match tab.document().bake().map(|bake| Quality::of(bake)) {
        None => "Not baked",
        Some(_) if tab.state::<BakeState>().stale_at == Some(tab.history().version()) => {
            "Stale bake"
        }
        Some(Quality::Draft) => "Draft bake",
        Some(Quality::Final) => "Final bake",
    }
}

/// Bakes whatever the document's bake lacks, or has at a lower quality.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct BakeLight(pub Quality);

impl NamedCommand for BakeLight {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("light.bake_draft", "Bake Draft", Self(Quality::Draft)).icon(Icon::Flame),
            Action::new("light.bake_final", "Bake Final", Self(Quality::Final))
                .icon(Icon::Sparkles),
        ]
    }
}

impl Command for BakeLight {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench.require_tab()?)?;
        let running = bench.state::<Baker>().running;
        require(
            running.is_none_or(|(_, run)| run.follows.is_some()),
            "A bake is under way",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Ok(start(bench, self.0.samples(), None)?)
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct StopBake;

impl NamedCommand for StopBake {
    fn actions() -> Vec<Action> {
        vec![Action::new("light.stop", "Stop Baking", Self).icon(Icon::Square)]
    }
}

impl Command for StopBake {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.state::<Baker>().is_running(), "No bake is under way")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        stop(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleRebaking;

impl NamedCommand for ToggleRebaking {
    fn actions() -> Vec<Action> {
        vec![Action::new("light.rebake", "Bake After Each Edit", Self)]
    }
}

impl Command for ToggleRebaking {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(!bench.tab()?.state::<BakeState>().is_paused)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<BakeState>().is_paused ^= true;
        Ok(())
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoveBake;

impl NamedCommand for RemoveBake {
    fn actions() -> Vec<Action> {
        vec![Action::new("light.remove_bake", "Remove Bake", Self).icon(Icon::Trash2)]
    }
}

impl Edit for RemoveBake {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.set_bake(None);
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Remove the baked light".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }

    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            tab.document().bake().is_some() || tab.document().bake_error().is_some(),
            "The light is not baked",
        )
    }
}

#[derive(Debug, PartialEq)]
struct SetBake(Arc<Bake>);

impl Edit for SetBake {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.set_bake(Some(self.0.clone()));
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Bake the light".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Ends a bake that is no longer wanted, and starts one when an edit has made the last stale.
pub struct BakeHook;

impl AppHook for BakeHook {
    fn before_panels(&self, bench: &mut Workbench) {
        if let Some((job, run)) = bench.state::<Baker>().running {
            let is_current = |tab: &Tab| {
                run.follows
                    .is_none_or(|version| version == tab.history().version())
            };
            if bench.jobs.is_running(Some(job)) && bench.find(run.tab).is_some_and(is_current) {
                return;
            }
            stop(bench);
        }
        if let Some((samples, version)) = bench
            .tab()
            .filter(|_| !bench.is_busy())
            .and_then(rebake_due)
        {
            _ = start(bench, samples, Some(version));
        }
    }
}

/// The samples and the version to bake again. After an undo there is no step to join, and a new one
/// would do away with redo.
fn rebake_due(tab: &Tab) -> Option<(u32, Version)> {
    let (state, history) = (tab.state::<BakeState>(), tab.history());
    let follows_edit = history.position() > 0 && history.position() == history.titles().len();
    let is_wanted =
        tab.tooling.mode.is::<LightingMode>() && !state.is_paused && tab.preview.is_none();
    let is_due = state.stale_at == Some(history.version()) && state.tried != state.stale_at;
    let bake = tab
        .document()
        .bake()
        .filter(|_| follows_edit && is_wanted && is_due)?;
    Some((bake.samples, history.version()))
}

fn start(bench: &mut Workbench, samples: u32, follows: Option<Version>) -> Result<(), Reason> {
    stop(bench);
    let BakeSettings { bake_cluster } = bench.settings.section();
    let cluster = Some(bake_cluster.trim())
        .filter(|address| !address.is_empty())
        .map(Cluster::at);
    let number = bench.state::<Baker>().started + 1;
    let tab = bench.active_tab()?;
    tab.state_mut::<BakeState>().tried = Some(tab.history().version());
    let (document, run) = (
        tab.document().clone(),
        Run {
            number,
            tab: tab.id,
            follows,
        },
    );

    let send = bench.jobs.interim_sender();
    let job = bench
        .jobs
        .aside("Baking light".to_owned(), bench.now, move |progress| {
            let show = |bake| send(Box::new(move |bench| show(bench, run, bake)));
            let (scene, earlier) = (
                Scene::of(&Graph::new(&document)),
                document.bake().map(Arc::as_ref),
            );
            // A bake that is up to date never loses quality.
            let better = earlier
                .filter(|bake| bake.samples > samples && bake.fingerprint == scene.fingerprint());
            let options = Options {
                samples: better.map_or(samples, |bake| bake.samples),
                earlier,
                cluster: cluster.as_ref(),
                show: Some(&show),
                ..Options::new(Quality::Final)
            };
            let result = maquette_light::bake(&scene, options, progress);
            Box::new(move |bench| finish(bench, run, result))
        });
    *bench.state_mut() = Baker {
        running: Some((job, run)),
        started: number,
    };
    Ok(())
}

fn stop(bench: &mut Workbench) {
    if let Some((job, run)) = bench.state_mut::<Baker>().running.take() {
        bench.jobs.cancel(job);
        bench
            .find_mut(run.tab)
            .into_iter()
            .for_each(|tab| tab.show_unfinished_bake(None));
    }
}

fn show(bench: &mut Workbench, run: Run, bake: Bake) {
    if bench
        .state::<Baker>()
        .running
        .is_some_and(|(_, running)| running == run)
        && let Some(tab) = bench.find_mut(run.tab)
    {
        tab.show_unfinished_bake(Some(Arc::new(bake)));
    }
}

fn finish(bench: &mut Workbench, run: Run, result: Result<Baked, BakeError>) {
    let mut ids = bench.ids.fork();
    match (result, bench.find_mut(run.tab)) {
        (_, None) | (Err(BakeError::Cancelled(_)), _) => {}
        (_, Some(tab))
            if run
                .follows
                .is_some_and(|version| version != tab.history().version()) => {}
        (Err(error), _) if run.follows.is_some() => bench.toast(Severity::Warning, error),
        (Err(error), _) => bench.alert("The light was not baked", error),
        (Ok(Baked { bake, notes, .. }), Some(tab)) => {
            tab.revise(
                &mut ids,
                &SetBake(Arc::new(bake)),
                Some(&Selection::default()),
            )
            .expect("any document can hold a bake");
            if run.follows.is_some() {
                tab.commit_into_last();
            } else {
                tab.commit();
                notes
                    .into_iter()
                    .take(3)
                    .for_each(|note| bench.toast(Severity::Warning, note));
            }
        }
    }
    stop(bench);
}
