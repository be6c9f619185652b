//! The path graph, along which the game's creatures find their way.

use maquette_draw::Icon;
use maquette_kotor::PathGraph;
use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason, require},
    ground::walkmeshes_of,
    menus::{Action, NamedCommand},
    objects::{PATH_POINT, is_a},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::work_on_module;
use crate::{
    commands::{change_module, level_tab},
    edits::KotorChange,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TogglePaths;

impl NamedCommand for TogglePaths {
    fn actions() -> Vec<Action> {
        vec![Action::new("kotor.show_paths", "Show Path Graph", Self)]
    }
}

impl Command for TogglePaths {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            path_points(level_tab(bench)?).next().is_some(),
            "There is no path graph",
        )
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(!bench.tab()?.objects_of(PATH_POINT).is_empty())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (is_on, tab) = (self.is_on(bench) == Some(true), bench.require_tab()?);
        // Showing the points also shows their ancestors. Hiding them changes only the points.
        let (document, points) = (tab.document(), path_points(tab));
        let mut nodes = Vec::from_iter(points.map(|placed| placed.address.clone()));
        let above = Vec::from_iter(
            nodes
                .iter()
                .filter(|_| !is_on)
                .flat_map(|point| document.ancestors(point)),
        );
        nodes.extend(above);
        change_module(
            bench,
            tab.id,
            KotorChange::Show("the path graph", nodes, !is_on),
        )?;
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GeneratePaths;

impl NamedCommand for GeneratePaths {
    fn actions() -> Vec<Action> {
        vec![Action::new("kotor.generate_paths", "Generate Path Graph", Self).icon(Icon::Route)]
    }
}

impl Command for GeneratePaths {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            walkmeshes_of(level_tab(bench)?).next().is_some(),
            "There is no walkmesh to go by",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        work_on_module(bench, "Finding paths".to_owned(), |document, library, _| {
            Ok(KotorChange::Paths(PathGraph::generate(document, library)))
        });
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

/// Links the two selected path points, or with `false` unlinks them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkPaths(pub bool);

impl NamedCommand for LinkPaths {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("kotor.link_paths", "Link Path Points", Self(true)).icon(Icon::Link),
            Action::new("kotor.unlink_paths", "Unlink Path Points", Self(false)).icon(Icon::Unlink),
        ]
    }
}

impl Command for LinkPaths {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = level_tab(bench)?;
        let are_points = tab.selected().all(|placed| is_a(&placed.node, PATH_POINT));
        require(
            tab.selection().len() == 2 && are_points,
            "Select two path points",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let ends = Vec::from_iter(tab.selection().iter().filter_map(|address| address.own()));
        let ends = ends
            .try_into()
            .map_err(|_| "A part of an instance is edited in its own file")?;
        change_module(bench, tab.id, KotorChange::Link(ends, self.0))?;
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }
}

/// Every point of the path graph, even those that are hidden.
fn path_points(tab: &Tab) -> impl Iterator<Item = &maquette_scene::Placed> {
    tab.node_index()
        .marked()
        .map(|slot| &tab.graph()[slot])
        .filter(|placed| is_a(&placed.node, PATH_POINT))
}
