//! Showing more of a module: the models of its rooms, and its collision meshes.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_feature_level::rooms::index::room_plan;
use maquette_kotor::{is_collision, is_deferred, load_room};
use maquette_scene::{FileError, NodeId, Workspace};
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::{has_library, work_on_module};
use crate::{
    commands::{change_module, level_tab},
    edits::KotorChange,
    state::ModuleState,
};

/// Loads the models of the selected rooms or, if those have theirs, of all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LoadRooms;

impl NamedCommand for LoadRooms {
    fn actions() -> Vec<Action> {
        vec![Action::new("kotor.load_rooms", "Load Room Models", Self).icon(Icon::Download)]
    }
}

impl Command for LoadRooms {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            !deferred_rooms(level_tab(bench)?).is_empty(),
            "Every room has its model",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (rooms, file) = (deferred_rooms(tab), PathBuf::from(tab.title()));
        work_on_module(
            bench,
            "Loading rooms".to_owned(),
            move |document, library, progress| {
                let (mut loaded, mut fault) = (Vec::new(), None);
                for (index, &room) in rooms.iter().enumerate() {
                    progress
                        .report(index as f32 / rooms.len() as f32)
                        .map_err(|stop| FileError::new(&file, stop))?;
                    loaded.extend(
                        load_room(document, library, room).map_err(|cause| fault = Some(cause)),
                    );
                }
                // Fail only if no room loaded. The checks report each room that is left without its
                // model.
                fault
                    .filter(|_| loaded.is_empty())
                    .map_or(Ok(KotorChange::Rooms(loaded)), |cause| {
                        Err(FileError::new(&file, cause))
                    })
            },
        );
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleCollision;

impl NamedCommand for ToggleCollision {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "kotor.show_collision",
            "Show Collision Meshes",
            Self,
        )]
    }
}

impl Command for ToggleCollision {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_library(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(
            tab.state::<ModuleState>().library.is_some()
                && tab
                    .graph()
                    .iter()
                    .any(|(_, placed)| placed.visible && is_collision(&placed.node)),
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (is_on, tab) = (self.is_on(bench) == Some(true), bench.require_tab()?);
        let meshes = tab
            .graph()
            .iter()
            .filter(|(_, placed)| is_collision(&placed.node));
        let meshes = Vec::from_iter(meshes.map(|(_, placed)| placed.address.clone()));
        require(
            !meshes.is_empty(),
            "No door or placeable here has a collision mesh",
        )?;
        change_module(
            bench,
            tab.id,
            KotorChange::Show("collision meshes", meshes, !is_on),
        )?;
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

fn deferred_rooms(tab: &Tab) -> Vec<NodeId> {
    let is_deferred = |&id: &NodeId| {
        tab.document()
            .node(id)
            .is_some_and(|node| is_deferred(node))
    };
    let all = Vec::from_iter(
        room_plan(tab)
            .rooms
            .iter()
            .map(|room| room.id)
            .filter(is_deferred),
    );
    let selected = Vec::from_iter(
        all.iter()
            .copied()
            .filter(|&id| tab.selection().contains(&id.into())),
    );
    if selected.is_empty() { all } else { selected }
}
