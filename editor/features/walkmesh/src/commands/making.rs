//! Making whole walkmeshes, and linking those of neighbouring rooms.

use maquette_draw::Icon;
use maquette_feature_level::rooms::index::{room_of, room_plan};
use maquette_nav::{GenerateError, edit};
use maquette_scene::{Document, Drawable, Kind};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::{
        modes::{EnterMode, enter_mode},
        steps::Sequence,
    },
    error::{CommandError, CommandResult, Reason, require},
    formats::Embeds,
    ground::ground_now,
    jobs::JobId,
    menus::{Action, NamedCommand},
    mode::Mode,
    tab::Tab,
    units::counted,
};
use serde::{Deserialize, Serialize};

use super::{IN_MODE, KEY_RANK, in_level};
use crate::{
    edits::WalkmeshEdit,
    following::{self, field::followed_for},
    mode::WalkmeshMode,
    state::WalkmeshModeState,
};

const GENERATING: &str = "Generating a walkmesh";

/// The job that generates a walkmesh, which is kept so that only one runs at a time.
#[derive(Default)]
pub struct GenerateJob(pub Option<JobId>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GenerateWalkmesh;

impl NamedCommand for GenerateWalkmesh {
    fn actions() -> Vec<Action> {
        vec![Action::new("walkmesh.generate", "Generate Walkmesh", Self).icon(Icon::WandSparkles)]
    }
}

impl Command for GenerateWalkmesh {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench)?;
        require(
            !bench.jobs.is_running(bench.state::<GenerateJob>().0),
            "One is being generated",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let follows = followed_for(bench.require_tab()?.document()).is_some();
        generate(bench, follows)
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        Some((tab.document().clone(), Embeds::Scene(&[])))
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Generates the active tab's walkmeshes on a worker, and has them follow the level from then on or not.
pub fn generate(bench: &mut Workbench, follows: bool) -> CommandResult {
    let tab = bench.active_tab()?;
    following::forget_tiles(tab);
    let walker = tab.state::<WalkmeshModeState>().settings.agent;
    let (id, work) = (tab.id, following::work(tab, walker));
    let job = bench
        .jobs
        .aside(GENERATING.to_owned(), bench.now, move |progress| {
            let generated = work(progress);
            Box::new(move |bench| match generated {
                Err(GenerateError::Cancelled(_)) => {}
                Err(error) => bench.toast(Severity::Warning, error),
                Ok(_) if bench.active != Some(id) => bench.toast(
                    Severity::Warning,
                    "The walkmesh was dropped, since its tab is no longer shown",
                ),
                Ok(generation) => {
                    let note = generation
                        .note()
                        .map(|note| format!(" {note}."))
                        .unwrap_or_default();
                    let faces = generation
                        .meshes
                        .iter()
                        .map(|generated| generated.mesh.face_count() as usize)
                        .sum();
                    let mode = EnterMode(WalkmeshMode.info().name.to_owned()).into();
                    let edit =
                        WalkmeshEdit::Generated(generation.meshes, follows.then_some(walker));
                    bench.run(Sequence(vec![mode, edit.into()]));
                    bench.tab_mut().into_iter().for_each(following::note_right);
                    bench.toast(
                        Severity::Info,
                        format!("Generated {}.{note}", counted(faces, "face")),
                    );
                }
            })
        });
    *bench.state_mut() = GenerateJob(Some(job));
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WalkmeshFromMesh;

impl NamedCommand for WalkmeshFromMesh {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "walkmesh.from_mesh",
            "Make Walkmesh from Mesh",
            Self,
        )]
    }
}

impl Command for WalkmeshFromMesh {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = in_level(bench)?;
        require(
            tab.common().material.is_some() && tab.selection().len() == 1,
            "Select one mesh",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let placed = &tab.graph()[tab.only_selected().ok_or(IN_MODE)?];
        let (
            Kind::Mesh(_),
            Some(Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            }),
        ) = (&placed.node.kind, &placed.drawable)
        else {
            return Err("select one mesh".into());
        };
        let in_world = mesh
            .transformed(*world_from_local)
            .map_err(CommandError::refused)?;
        let welded = edit::weld(
            &in_world,
            tab.state::<WalkmeshModeState>().settings.material,
        )
        .map_err(CommandError::refused)?;
        let room = room_of(tab, &placed.address);
        bench.try_run(WalkmeshEdit::Add(room, welded))?;
        enter_mode(bench, &WalkmeshMode)?;
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Links the edges that the walkmeshes of two rooms share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FinalizeTransitions;

impl NamedCommand for FinalizeTransitions {
    fn actions() -> Vec<Action> {
        vec![Action::new("walkmesh.finalize", "Finalize Transitions", Self).icon(Icon::Link)]
    }
}

impl Command for FinalizeTransitions {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            room_plan(in_level(bench)?).rooms.len() > 1,
            "It takes two rooms",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let meshes = ground_now(tab).finalize();
        let message = match meshes.len() {
            0 => "Every edge that two rooms share is linked already.".to_owned(),
            count => format!(
                "Linked the edges that rooms share, in {}.",
                counted(count, "room")
            ),
        };
        bench.try_run(WalkmeshEdit::Replace("Finalize", meshes))?;
        bench.toast(Severity::Info, message);
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}
