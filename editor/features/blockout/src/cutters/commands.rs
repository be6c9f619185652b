//! Making, changing, applying and releasing cutters.

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_geom::Boolean;
use maquette_scene::{
    Address, Document, EditError, Graph, NodeId, Position, Selection, Transaction,
};
use maquette_workbench::{
    command::AnyCommand,
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::structure::own_tops,
    error::{IN_ARRANGE, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    modes::arrange::ArrangeMode,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::{Role, attach, host_of, large::is_waiting, linings, parts};
use crate::geometry::{mesh_of, refusal};

/// The most selected nodes that are looked at to say whether a command is available.
const MOST_LOOKED_AT: usize = 1000;

/// Makes the selected meshes cutters of the backmost of them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct CombineSolids(pub Boolean);

impl NamedCommand for CombineSolids {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "block.combine",
        example: "Subtract",
        summary: "Makes the selected meshes cutters of the backmost: `Union`, `Subtract` or `Intersect`.",
    });
}

impl Edit for CombineSolids {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        require(tab.tooling.mode.is::<ArrangeMode>(), IN_ARRANGE)?;
        let are_free = tab
            .selected()
            .take(MOST_LOOKED_AT)
            .all(|placed| mesh_of(&placed.node).is_some() && !placed.locked);
        require(
            are_free && tab.selection().len() >= 2,
            "Select two or more meshes that are not locked",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut meshes = targets
            .iter()
            .map(|address| tx.own_id(address))
            .collect::<Result<Vec<_>, _>>()?;
        meshes.sort_by_key(|&id| graph.find(&id.into()).map(|slot| graph[slot].rank));
        if let Some(&other) = meshes
            .iter()
            .find(|&&id| tx.node(id).and_then(|node| mesh_of(node)).is_none())
        {
            return Err(refusal(tx, &other.into(), "it is not a mesh"));
        }
        let (&host, cutters) = meshes.split_first().ok_or(EditError::Gone)?;
        attach(tx, host, cutters, self.0)?;
        Ok(Some(cutters.to_vec()))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        let verb = ["Unite", "Subtract", "Intersect"][self.0 as usize];
        format!("{verb} {}", describe(graph, targets))
    }
}

/// With a mesh selected, Union, Subtract and Intersect act on solids.
pub fn meaning(command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
    let boolean = match tab.registry.find_running(command)?.name {
        "arrange.union" => Boolean::Union,
        "arrange.subtract" => Boolean::Subtract,
        "arrange.intersect" => Boolean::Intersect,
        _ => return None,
    };
    let active = tab.graph().find(tab.selection().active()?)?;
    mesh_of(&tab.graph()[active].node).map(|_| CombineSolids(boolean).into())
}

/// Changes what the selected cutters do.
#[derive(Clone, Debug, PartialEq)]
pub struct SetBoolean(pub Boolean);

impl Edit for SetBoolean {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for id in targets.iter().filter_map(Address::own) {
            if matches!(
                tx.node(id).and_then(|node| Role::of(node)),
                Some(Role::Cutter(_))
            ) {
                Role::assign(tx, id, Some(Role::Cutter(self.0)))?;
            }
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Change the cut of {}", describe(graph, targets))
    }
}

/// Makes the cuts of the selected meshes, or of the selected cutters' hosts, permanent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApplyCutters;

impl NamedCommand for ApplyCutters {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("block.apply", "Apply Cutters", Self)
                .icon(Icon::Check)
                .keys("Ctrl+Enter"),
        ]
    }
}

impl Edit for ApplyCutters {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_cutters(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        let hosts = BTreeSet::from_iter(targets.iter().filter_map(|address| host_at(tx, address)));
        for &host in &hosts {
            if tx.node(host).is_some_and(|node| is_waiting(node)) {
                return Err(refusal(tx, &host.into(), "it has not yet been cut"));
            }
            remove_parts(tx, host, host)?;
            linings::make_permanent(tx, host)?;
        }
        Ok(Some(
            hosts
                .into_iter()
                .filter(|&host| tx.node(host).is_some())
                .collect(),
        ))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Apply {}", describe(graph, targets))
    }
}

/// Makes the selected cutters, or those of the selected meshes, objects of their own again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReleaseCutters;

impl NamedCommand for ReleaseCutters {
    fn actions() -> Vec<Action> {
        vec![Action::new("block.release", "Release Cutters", Self).icon(Icon::Ungroup)]
    }
}

impl Edit for ReleaseCutters {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_cutters(tab, self)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut freed = Vec::new();
        for id in own_tops(graph, targets)? {
            let Some(host) = host_at(tx, &id.into()) else {
                continue;
            };
            let cutters = parts(tx, host)
                .filter(|&(part, role)| role != Role::Uncut && (id == host || id == part));
            for (cutter, _) in Vec::from_iter(cutters) {
                Role::assign(tx, cutter, None)?;
                tx.relocate(cutter, Position::After(host))?;
                freed.push(cutter);
            }
        }
        Ok(Some(freed))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Release {}", describe(graph, targets))
    }
}

/// The host that a node is a part of, or else the node itself if it is a host.
pub fn host_at(document: &Document, address: &Address) -> Option<NodeId> {
    let id = address.own()?;
    mesh_of(document.node(id)?)?;
    host_of(document, id).or_else(|| parts(document, id).next().map(|_| id))
}

fn has_cutters(tab: &Tab, edit: &dyn Edit) -> Result<(), Reason> {
    can_edit_selection(tab, edit)?;
    let mut selected = tab.selection().iter().take(MOST_LOOKED_AT);
    require(
        selected.any(|address| host_at(tab.document(), address).is_some()),
        "Select a cutter, or a mesh that has one",
    )
}

/// Removes a node's parts. Whatever else is under those goes to `heir`.
fn remove_parts(tx: &mut Transaction, node: NodeId, heir: NodeId) -> Result<(), EditError> {
    for (part, _) in Vec::from_iter(parts(tx, node)) {
        remove_parts(tx, part, heir)?;
        for child in Vec::from_iter(tx.children(part)) {
            tx.relocate(child, Position::LastIn(heir))?;
        }
        tx.remove(part)?;
    }
    Ok(())
}
