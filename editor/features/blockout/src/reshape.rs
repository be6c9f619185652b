//! Reshape mode on a mesh: its vertices, edges and faces.

pub mod commands;
pub mod mode;
pub mod operation;
mod painting;
mod picking;
pub mod state;
pub mod tools;

use maquette_workbench::{
    menus::{Entry, Place},
    registry::Registry,
};

use self::{
    commands::{ChooseElement, ChooseMeshTool, OperateAsSet, SelectAt, SelectParts, SetDistance},
    operation::Operation,
    state::{Reshaping, SelectedParts, StateHook},
};

pub fn register(registry: &mut Registry) {
    registry.tab_state::<Reshaping>();
    registry.elements::<SelectedParts>();
    registry.tab_hook(&StateHook);
    registry.mode(&mode::MeshMode);
    registry.script_command::<Operation>();
    registry.script_command::<SelectParts>();
    registry.script_command::<SelectAt>();
    registry.script_command::<SetDistance>();
    let entries = [
        Entry::of::<ChooseElement>(),
        Entry::Separator,
        Entry::of::<ChooseMeshTool>(),
        Entry::Separator,
        Entry::of::<OperateAsSet>(),
    ];
    registry.insert(Place::EndOf("Mode"), [Entry::submenu("Mesh", entries)]);
}
