//! Selecting vertices, edges and faces.

use maquette_draw::Icon;
use maquette_nav as nav;
use maquette_nav::{Element, InMesh, MeshIndex};
use maquette_scene::Address;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    commands::modes::enter_mode,
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

use super::{KEY_RANK, has_elements, has_mesh, in_level, in_mode, indexed_tab};
use crate::{
    cache::WalkmeshCache,
    mode::WalkmeshMode,
    state::{SelectedElements, edited_mesh, edited_meshes, select_elements, select_in_meshes},
};

/// Chooses the kind of element that clicks select, and converts the selection to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectKind(pub Element);

impl NamedCommand for SelectKind {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("walkmesh.vertices", "Select Vertices", Self(Element::Vertex)).icon(Icon::CircleDot).keys("1"),
            Action::new("walkmesh.edges", "Select Edges", Self(Element::Edge)).icon(Icon::Slash).keys("2"),
            Action::new("walkmesh.faces", "Select Faces", Self(Element::Face)).icon(Icon::Triangle).keys("3"),
        ]
    }
}

impl Command for SelectKind {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_mode(bench)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(
            tab.tooling.mode.is::<WalkmeshMode>()
                && tab.state::<SelectedElements>().0.element() == self.0,
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = indexed_tab(bench)?;
        if edited_mesh(tab).is_some() {
            return reselect(bench, |index, elements| {
                elements.converted(index.mesh(), index.topology(), self.0)
            });
        }
        select_elements(tab, nav::Selection::none(self.0));
        Ok(())
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}

/// Selects elements of some meshes, in Walkmesh mode.
#[derive(Clone, Debug, PartialEq)]
pub struct SelectInMeshes(pub Vec<(Address, nav::Selection)>);
impl Command for SelectInMeshes {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        in_level(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        // Entering a mode ends any drag, even if it is the mode that was on.
        if in_mode(bench).is_err() {
            enter_mode(bench, &WalkmeshMode)?;
        }
        select_in_meshes(indexed_tab(bench)?, self.0.clone());
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SelectAllElements;

impl Command for SelectAllElements {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_mesh(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reselect(bench, |index, elements| {
            nav::Selection::all(index.mesh(), elements.element())
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct InvertElements;

impl Command for InvertElements {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_mesh(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reselect(bench, |index, elements| {
            let mut others = nav::Selection::all(index.mesh(), elements.element());
            others.remove(elements);
            others
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectLinked;

impl NamedCommand for SelectLinked {
    fn actions() -> Vec<Action> {
        vec![Action::new("walkmesh.select_linked", "Select Linked", Self).keys("L")]
    }
}

impl Command for SelectLinked {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_elements(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reselect(bench, |index, elements| {
            elements.linked(index.mesh(), index.topology())
        })
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectSameMaterial;

impl NamedCommand for SelectSameMaterial {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "walkmesh.select_same_material",
                "Select Same Material",
                Self,
            )
            .keys("Shift+L"),
        ]
    }
}

impl Command for SelectSameMaterial {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_elements(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reselect(bench, |index, elements| {
            elements.same_material(index.mesh(), index.topology())
        })
    }

    fn key_rank(&self) -> i8 {
        KEY_RANK
    }
}

/// Replaces the selected elements with those that `choose` works out from them.
fn reselect(
    bench: &mut Workbench,
    choose: impl Fn(&MeshIndex, &nav::Selection) -> nav::Selection,
) -> CommandResult {
    let tab = indexed_tab(bench)?;
    let chosen = edited_meshes(tab).into_iter().filter_map(|it| {
        Some((
            it.placed.address.clone(),
            choose(tab.state::<WalkmeshCache>().index(it.slot)?, it.elements),
        ))
    });
    let chosen = chosen.collect();
    select_in_meshes(tab, chosen);
    Ok(())
}
