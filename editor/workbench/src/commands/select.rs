//! Changes to the selection. They are not undo steps.

use std::collections::HashMap;

use maquette_scene::{Address, Graph, Placed, Selection, Slot};
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    error::{CommandError, CommandResult, NO_SELECTION, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    workbench::Workbench,
};

/// Combines some nodes with the selection.
#[derive(Clone, Debug, PartialEq)]
pub enum Select {
    Only(Selection),
    Add(Selection),
    Remove(Selection),
    Toggle(Selection),
}

impl Command for Select {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let current = tab.selection();
        let selection = match self {
            Self::Only(nodes) => nodes.clone(),
            Self::Add(nodes) => current.iter().chain(nodes.iter()).cloned().collect(),
            Self::Remove(nodes) => without(current, nodes).collect(),
            Self::Toggle(nodes) => without(current, nodes)
                .chain(without(nodes, current))
                .collect(),
        };
        tab.select(selection);
        Ok(())
    }
}

/// Selects everything at the top level that is neither hidden nor locked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectAll;

impl NamedCommand for SelectAll {
    fn actions() -> Vec<Action> {
        vec![Action::new("select.all", "Select All", Self).keys("Ctrl+A")]
    }
}

impl Command for SelectAll {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.select(pickable_children(tab.graph(), Slot::ROOT).collect());
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectNone;

impl NamedCommand for SelectNone {
    fn actions() -> Vec<Action> {
        vec![Action::new("select.none", "Select None", Self).keys("Esc Ctrl+Shift+A")]
    }
}

impl Command for SelectNone {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.select(Selection::default());
        Ok(())
    }
}

/// Selects the siblings of the selection that are not in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InvertSelection;

impl NamedCommand for InvertSelection {
    fn actions() -> Vec<Action> {
        vec![Action::new("select.invert", "Invert Selection", Self).keys("Ctrl+Shift+I")]
    }
}

impl Command for InvertSelection {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (graph, current) = (tab.graph(), tab.selection());
        let mut parents = Vec::from_iter(tab.selected().filter_map(|placed| placed.parent));
        parents.extend(current.is_empty().then_some(Slot::ROOT));
        parents.sort_unstable();
        parents.dedup();
        let siblings = parents
            .into_iter()
            .flat_map(|parent| pickable_children(graph, parent));
        tab.select(
            siblings
                .filter(|sibling| !current.contains(sibling))
                .collect(),
        );
        Ok(())
    }
}

/// Selects the parent of each selected node. One at the top level stays selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectParents;

impl NamedCommand for SelectParents {
    fn actions() -> Vec<Action> {
        vec![Action::new("select.parent", "Select Parent", Self).keys("Shift+Enter")]
    }
}

impl Command for SelectParents {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let up = |placed: &Placed| {
            let parent = placed.parent.filter(|&parent| parent != Slot::ROOT);
            parent
                .map_or(placed, |parent| &tab.graph()[parent])
                .address
                .clone()
        };
        tab.select(tab.selected().map(up).collect());
        Ok(())
    }
}

/// Selects the children of each selected node. One that has none stays selected.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SelectChildren;

impl NamedCommand for SelectChildren {
    fn actions() -> Vec<Action> {
        vec![Action::new("select.children", "Select Children", Self).keys("Enter")]
    }
}

impl Command for SelectChildren {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let graph = tab.graph();
        let slots = tab
            .selection()
            .iter()
            .filter_map(|address| graph.find(address));
        let down = |slot| {
            graph
                .children(slot)
                .chain((graph.children(slot).len() == 0).then_some(slot))
        };
        tab.select(
            slots
                .flat_map(down)
                .map(|slot| graph[slot].address.clone())
                .collect(),
        );
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SelectNamed(pub Vec<String>);

impl NamedCommand for SelectNamed {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "select.named",
        example: r#"["Head", "Shaft"]"#,
        summary: "Selects every node that has one of these names.",
    });
}

impl Command for SelectNamed {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let graph = bench.require_tab()?.graph();
        let mut addresses = Vec::new();
        for name in &self.0 {
            let before = addresses.len();
            let matches = graph.iter().filter(|(_, placed)| placed.node.name == *name);
            addresses.extend(matches.map(|(_, placed)| placed.address.clone()));
            if addresses.len() == before {
                return Err(CommandError::Refused(format!("no node is named “{name}”")));
            }
        }
        bench.try_run(Select::Only(addresses.into_iter().collect()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SelectPaths(pub Vec<String>);

impl NamedCommand for SelectPaths {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "select.paths",
        example: r#"["Trees/Oak", "Trees/Oak[2]"]"#,
        summary: "Selects nodes by their paths. Siblings that share a name are numbered from the second.",
    });
}

impl Command for SelectPaths {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let nodes = find_by_paths(bench.require_tab()?.graph(), &self.0)?;
        bench.try_run(Select::Only(nodes.into_iter().collect()))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SelectUnlessAny(pub Vec<String>);

impl NamedCommand for SelectUnlessAny {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "select.unless_any",
        example: r#"["Crate"]"#,
        summary: "Selects nodes by their paths, unless something is selected already.",
    });
}

impl Command for SelectUnlessAny {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if bench.require_tab()?.selection().is_empty() {
            bench.try_run(SelectPaths(self.0.clone()))?;
        }
        Ok(())
    }
}

/// The paths of the selected nodes, as [`SelectPaths`] takes them.
pub fn selected_paths(tab: &Tab) -> Vec<String> {
    let (graph, mut paths) = (tab.graph(), node_paths(tab.graph()));
    let selected = tab.selection().iter();
    selected
        .filter_map(|address| paths.remove(&graph.find(address)?))
        .collect()
}

/// The path of every node, such as `Trees/Oak`. The second sibling with that name is `Trees/Oak[2]`.
pub fn node_paths(graph: &Graph) -> HashMap<Slot, String> {
    let (mut paths, mut pending) = (HashMap::new(), vec![(Slot::ROOT, String::new())]);
    while let Some((parent, above)) = pending.pop() {
        let mut seen = HashMap::new();
        for child in graph.children(parent) {
            let name = graph[child].node.name.as_str();
            let path = match *seen
                .entry(name)
                .and_modify(|count| *count += 1)
                .or_insert(1)
            {
                1 => format!("{above}{name}"),
                count => format!("{above}{name}[{count}]"),
            };
            pending.push((child, format!("{path}/")));
            paths.insert(child, path);
        }
    }
    paths
}

fn without(nodes: &Selection, unwanted: &Selection) -> impl Iterator<Item = Address> {
    nodes
        .iter()
        .filter(|address| !unwanted.contains(address))
        .cloned()
}

fn pickable_children(graph: &Graph, parent: Slot) -> impl Iterator<Item = Address> {
    let children = graph.children(parent).map(|slot| &graph[slot]);
    children
        .filter(|child| child.visible && !child.locked)
        .map(|child| child.address.clone())
}

/// The nodes at some paths, as scripts write them.
pub fn find_by_paths(graph: &Graph, paths: &[String]) -> Result<Vec<Address>, CommandError> {
    let slots: HashMap<_, _> = node_paths(graph)
        .into_iter()
        .map(|(slot, path)| (path, slot))
        .collect();
    let address = |path: &String| match slots.get(path) {
        Some(&slot) => Ok(graph[slot].address.clone()),
        None => Err(CommandError::Refused(format!("there is no node “{path}”"))),
    };
    paths.iter().map(address).collect()
}
