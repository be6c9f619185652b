//! The commands that take a sentence, and carrying out its plan.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use maquette_scene::{Address, ChangeSet, Graph, Ids, Selection, Transaction, Version, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    assets::asset_folder,
    blueprints::BlueprintSource,
    command::Command,
    commands::history::{Redo, Undo},
    edit::{Applied, Edit},
    error::{CommandResult, NO_DOCUMENT, Reason, require},
    hooks::{AppHook, objection_to_field},
    menus::{NamedCommand, ScriptInfo},
    tab_file::TabId,
    viewport::Viewport,
};
use serde::{Deserialize, Serialize};

use crate::{
    planning::{Effort, Plan, Pointer, Situation, plan},
    proposal::{Proposal, propose, shown},
};

/// Does what a sentence says. Any placement is first shown as ghosts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Ask(pub String);

impl NamedCommand for Ask {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "sentence.propose",
        example: r#""scatter 6 crates in the hall""#,
        summary: "Takes a sentence as the palette does: a placement shows as ghosts until Enter.",
    });
}

impl Command for Ask {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        takes_sentences(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Question::new(bench, &self.0, Manner::Typed)?.start(bench);
        Ok(())
    }
}

/// Does what a sentence says at once, wherever the pointer is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tell(pub String);

impl NamedCommand for Tell {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "sentence.do",
        example: r#""place 5 enemies in this room""#,
        summary: "Does what a sentence says at once, and fails if any of it is unclear.",
    });
}

impl Command for Tell {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        takes_sentences(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Question::new(bench, &self.0, Manner::Scripted)?.start(bench);
        Ok(())
    }
}

/// The last sentence that was carried out in a tab.
#[derive(Default)]
pub struct Answer {
    pub sentence: String,
    pub summary: String,
    pub warnings: Vec<String>,
}

/// How a sentence came, which decides what is confirmed first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manner {
    /// The palette has shown what it means, so only its places are confirmed.
    Typed,
    /// It may have been misheard, so any edit is confirmed.
    Spoken,
    /// Nobody is there to confirm it.
    Scripted,
}

/// A sentence, with the moment that it was said in.
#[derive(Clone)]
pub struct Question {
    pub sentence: String,
    pub manner: Manner,
    pub situation: Situation,
    pub shuffles: u64,
    /// Whether the sentence is what a recogniser made of speech.
    pub was_heard: bool,
    /// The tab that it was said to, and the version of its document.
    pub moment: Option<(TabId, Version)>,
}

impl Question {
    pub fn new(bench: &mut Workbench, sentence: &str, manner: Manner) -> Result<Self, Reason> {
        bench.end_input();
        let ids = bench.ids.fork();
        let mut situation = situation(bench, ids).ok_or(NO_DOCUMENT)?;
        situation.pointer.take_if(|_| manner == Manner::Scripted);
        Ok(Self {
            sentence: sentence.to_owned(),
            manner,
            situation,
            shuffles: 0,
            was_heard: false,
            moment: moment(bench),
        })
    }

    /// Plans it on a worker, and then proposes the plan or carries it out.
    pub fn start(self, bench: &mut Workbench) {
        bench
            .jobs
            .aside("Finding places".to_owned(), bench.now, move |progress| {
                let plan = plan(
                    &self.situation,
                    &self.sentence,
                    Effort::Full(self.shuffles),
                    progress,
                );
                Box::new(move |bench| {
                    let plan = plan.and_then(|plan| match moment(bench) == self.moment {
                        true => Ok(plan),
                        false => Err("The level changed meanwhile. Say it again.".to_owned()),
                    });
                    self.conclude(bench, plan);
                })
            });
    }

    fn conclude(self, bench: &mut Workbench, plan: Result<Plan, String>) {
        // A shuffle that ends after its proposal was answered, or shuffled again, is no longer wanted.
        let latest = bench
            .tab()
            .and_then(shown)
            .map_or(0, |proposal| proposal.question.shuffles);
        if self.shuffles != 0 && self.shuffles != latest {
            return;
        }
        let (manner, sentence, was_heard) = (self.manner, self.sentence.clone(), self.was_heard);
        let done = plan.and_then(|plan| {
            match manner {
                Manner::Typed if plan.is_arranged => propose(
                    bench,
                    Proposal {
                        question: self,
                        plan,
                    },
                ),
                Manner::Spoken if !plan.changes.is_empty() => propose(
                    bench,
                    Proposal {
                        question: self,
                        plan,
                    },
                ),
                _ => carry_out(bench, &sentence, &plan),
            }
            .map_err(|error| error.to_string())
        });
        match done.map_err(|cause| {
            if was_heard {
                format!("Heard “{sentence}” {cause}")
            } else {
                cause
            }
        }) {
            Err(cause) if manner == Manner::Scripted => bench.alert("Nothing was changed", cause),
            Err(cause) => bench.toast(Severity::Warning, cause),
            Ok(()) => {}
        }
    }
}

fn moment(bench: &Workbench) -> Option<(TabId, Version)> {
    bench.tab().map(|tab| (tab.id, tab.history().version()))
}

/// Makes a plan's changes as one step, and takes its selection and its view.
pub fn carry_out(bench: &mut Workbench, sentence: &str, plan: &Plan) -> CommandResult {
    let tab = bench.require_tab()?;
    let objection = plan
        .fields
        .iter()
        .find_map(|(address, key)| objection_to_field(tab, address, key));
    objection.map_or(Ok(()), Err)?;
    if plan.steps != 0 {
        require(tab.author.is_none(), "Use the `undo` tool for that")?;
        if plan.steps < 0 {
            bench.try_run(Undo)
        } else {
            bench.try_run(Redo)
        }?;
    } else if !plan.changes.is_empty() {
        let edit = CarryOut {
            title: plan.summary.clone(),
            changes: plan.changes.clone(),
            selection: plan.selection.clone(),
        };
        bench.edit(&edit, Some(&plan.targets))?;
    }
    frame(bench, &plan.view);
    let tab = bench.active_tab()?;
    if let Some(selection) = &plan.selection {
        tab.select(
            selection
                .iter()
                .filter(|address| tab.graph().find(address).is_some())
                .cloned()
                .collect(),
        );
    }
    *tab.state_mut() = Answer {
        sentence: sentence.to_owned(),
        summary: plan.summary.clone(),
        warnings: plan.warnings.clone(),
    };
    bench.toast(Severity::Info, &plan.summary);
    plan.warnings
        .iter()
        .for_each(|warning| bench.toast(Severity::Warning, warning));
    Ok(())
}

/// Moves the camera to show some points, if there are any.
pub fn frame(bench: &mut Workbench, points: &[Vec3]) {
    let size = bench.viewport_rect().size();
    if let Some(tab) = bench.tab_mut().filter(|_| !points.is_empty()) {
        let mut camera = tab.camera();
        camera.frame(points.iter().copied(), size, 0.8);
        tab.panes.current_mut().jump(camera);
    }
}

pub fn takes_sentences(bench: &Workbench) -> Result<(), Reason> {
    require(
        bench.require_tab()?.tooling.workspace == Workspace::Level,
        "Sentences work in a 3D level",
    )?;
    require(bench.profile().is_none(), "This kiosk takes no sentences")
}

/// A snapshot of the active tab. New nodes get their ids from `ids`.
pub fn situation(bench: &Workbench, ids: Ids) -> Option<Situation> {
    let (view, tab) = (bench.view()?, bench.tab()?);
    let pointer = bench.state::<Aim>().0.and_then(|pixel| {
        let is_object = |address: &Address| {
            tab.document()
                .resolve(address)
                .is_some_and(|node| node.room.is_none() && !node.has_surface())
        };
        let object = view
            .selectable_at(pixel)
            .0
            .into_iter()
            .next()
            .filter(is_object);
        let point = view.surface_at(pixel).or(tab
            .graph()
            .bounds()
            .is_empty()
            .then(|| view.landing_at(pixel)))?;
        Some(Pointer {
            ray: view.viewpoint.ray(pixel),
            point,
            object,
        })
    });
    let right = tab.camera().basis().x_axis.with_z(0.0);
    let axis = right.abs().max_position();
    let project = tab
        .document()
        .project()
        .and_then(|project| project.file.parent());
    Some(Situation {
        document: tab.document().clone(),
        selection: tab.selection().clone(),
        pointer,
        right: Vec3::AXES[axis] * right[axis].signum(),
        folder: project.unwrap_or(asset_folder(bench)).to_owned(),
        blueprints: bench
            .registry
            .all::<BlueprintSource>()
            .iter()
            .flat_map(|source| source(tab))
            .collect(),
        formats: bench.formats.clone(),
        ids,
        generated: None,
    })
}

/// The pixel of the viewport that the pointer was on when no dialog last covered it.
#[derive(Default)]
pub struct Aim(pub Option<Vec2>);

pub struct AimHook;

impl AppHook for AimHook {
    fn handled(&self, bench: &mut Workbench) {
        if bench.modals.is_empty() {
            *bench.state_mut() = Aim(bench.state::<Viewport>().free_pointer());
        }
    }
}

/// Makes the changes that were worked out on a copy. Its targets are the nodes that those move or delete,
/// so that rooms take their contents and mend their joins as in any other edit.
#[derive(Debug)]
struct CarryOut {
    title: String,
    changes: Arc<ChangeSet>,
    selection: Option<Selection>,
}

impl Edit for CarryOut {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.apply(&self.changes)?;
        let kept = |selection: &Selection| {
            selection
                .iter()
                .filter_map(Address::own)
                .filter(|&id| tx.node(id).is_some())
                .collect()
        };
        Ok(self.selection.as_ref().map(kept))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        self.title.clone()
    }

    fn can_be_a_pose(&self) -> bool {
        false
    }
}

impl PartialEq for CarryOut {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.changes, &other.changes)
    }
}
