//! The editor's Terrain mode. It owns the tools and the panels. The land itself is in `maquette-terrain`.
//!
//! Invariant: it knows the workbench and the level feature, but neither the shell nor any game.

mod edits;
mod files;
mod ground;
mod layers;
mod making;
mod mode;
mod panels;
mod scatter;
mod state;
mod tools;

use maquette_workbench::{
    menus::{Entry, Place},
    panels::Region,
    registry::Registry,
};

pub use self::making::Start;
use self::{
    edits::{Ramp, Resize, SetSpline, SetWater, Stroke},
    files::{ExportHeights, ImportHeights},
    layers::{AddLayer, ChangeLayer, RemoveLayer},
    making::{Generate, NewTerrain, Resample},
    mode::{TerrainMode, UseTerrainTool},
    scatter::Scatter,
    state::TerrainState,
};

/// Registers everything that terrain adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<TerrainState>();
    registry.mode(&TerrainMode);
    registry.section(Region::InspectorHead, 50, panels::terrain_ui);
    registry.command::<NewTerrain>(Place::Before("add.group"));
    let menu = [
        Entry::of::<UseTerrainTool>(),
        Entry::Separator,
        Entry::of::<Generate>(),
        Entry::of::<ImportHeights>(),
        Entry::of::<ExportHeights>(),
    ];
    registry.insert(
        Place::EndOf("Level"),
        [Entry::submenu("Terrain Tools", menu)],
    );
    registry.script_command::<Stroke>();
    registry.script_command::<Ramp>();
    registry.script_command::<SetSpline>();
    registry.script_command::<SetWater>();
    registry.script_command::<Resize>();
    registry.script_command::<Resample>();
    registry.script_command::<AddLayer>();
    registry.script_command::<ChangeLayer>();
    registry.script_command::<RemoveLayer>();
    registry.script_command::<Scatter>();
    registry.tour(include_str!("../tours/terrain.ron"));
}
