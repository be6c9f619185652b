//! Edits to the tree. None of them moves anything in the world.

use glam::Affine3A;
use maquette_draw::Icon;
use maquette_geom::{Aabb, Transform};
use maquette_scene::{
    Address, Document, EditError, Graph, Kind, Node, NodeId, Position, Selection, Transaction,
};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::naming::Names,
    error::{Reason, require},
    menus::{Action, NamedCommand},
    modes::arrange::ArrangeMode,
    tab::Tab,
    transform_target::tops,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Duplicate;

impl NamedCommand for Duplicate {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.duplicate", "Duplicate", Self)
                .icon(Icon::CopyPlus)
                .keys("Ctrl+D"),
        ]
    }
}

impl Edit for Duplicate {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        duplicate(tx, graph, targets).map(Some)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Duplicate {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delete;

impl NamedCommand for Delete {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.delete", "Delete", Self)
                .icon(Icon::Trash2)
                .keys("Delete Backspace"),
        ]
    }
}

impl Edit for Delete {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        delete(tx, graph, targets)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Delete {}", describe(graph, targets))
    }

    fn title_in_menu(&self, tab: &Tab) -> Option<&'static str> {
        let is_shape = |slot| matches!(tab.graph()[slot].node.kind, Kind::Shape(_));
        (tab.tooling.mode.is::<ArrangeMode>() && tab.only_selected().is_some_and(is_shape))
            .then_some("Erase Shape")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Group;

impl NamedCommand for Group {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.group", "Group", Self)
                .icon(Icon::Group)
                .keys("Ctrl+G"),
        ]
    }
}

impl Edit for Group {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        group(tx, graph, targets).map(Some)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Group {}", describe(graph, targets))
    }
}

/// Dissolves groups. The children take on what they inherited, so that the picture stays the same.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ungroup;

impl NamedCommand for Ungroup {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.ungroup", "Ungroup", Self)
                .icon(Icon::Ungroup)
                .keys("Ctrl+Shift+G"),
        ]
    }
}

impl Edit for Ungroup {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        require(
            tab.selected().any(|placed| placed.node.kind == Kind::Group),
            "Select a group",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut freed = Vec::new();
        for id in own_tops(graph, targets)? {
            let group = tx.node(id).ok_or(EditError::Gone)?.clone();
            if group.kind != Kind::Group {
                freed.push(id);
                continue;
            }
            for child in Vec::from_iter(tx.children(id)) {
                tx.relocate(child, Position::Before(id))?;
                let was_merged = group.room.is_some()
                    && tx
                        .file_of(&child.into())
                        .is_some_and(Document::is_room_prefab);
                tx.edit(&child.into(), |node| {
                    node.opacity *= group.opacity;
                    node.visible &= group.visible;
                    node.locked |= group.locked;
                    if was_merged {
                        node.room.get_or_insert_default();
                    }
                })?;
                freed.push(child);
            }
            tx.remove(id)?;
        }
        Ok(Some(freed))
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Ungroup {}", describe(graph, targets))
    }
}

/// Moves nodes in front of their siblings or behind them. They keep their order among themselves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reorder(pub Order);

impl NamedCommand for Reorder {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.to_front", "Bring to Front", Self(Order::Front)).icon(Icon::BringToFront).keys("Ctrl+Shift+]"),
            Action::new("arrange.forward", "Bring Forward", Self(Order::Forward)).keys("Ctrl+]"),
            Action::new("arrange.backward", "Send Backward", Self(Order::Backward)).keys("Ctrl+["),
            Action::new("arrange.to_back", "Send to Back", Self(Order::Back)).icon(Icon::SendToBack).keys("Ctrl+Shift+["),
        ]
    }
}

impl Edit for Reorder {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut ids = own_tops(graph, targets)?;
        let moving = FxHashSet::from_iter(ids.iter().copied());
        if matches!(self.0, Order::Forward | Order::Back) {
            ids.reverse();
        }
        for id in ids {
            let still =
                |neighbour: Option<NodeId>| neighbour.filter(|other| !moving.contains(other));
            let position = match self.0 {
                Order::Front => Some(Position::LastIn(parent(tx, id)?)),
                Order::Back => Some(Position::FirstIn(parent(tx, id)?)),
                Order::Forward => still(tx.next_sibling(id)).map(Position::After),
                Order::Backward => still(tx.previous_sibling(id)).map(Position::Before),
            };
            position.map_or(Ok(()), |position| tx.relocate(id, position))?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Reorder {}", describe(graph, targets))
    }
}

/// Moves nodes to another place in the tree.
#[derive(Clone, Debug, PartialEq)]
pub struct Reparent(pub Position);

impl Edit for Reparent {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mut position = self.0;
        for id in own_tops(graph, targets)? {
            tx.relocate(id, position)?;
            position = Position::After(id);
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Reparent {}", describe(graph, targets))
    }

    fn reparents(&self) -> bool {
        true
    }
}

/// Moves nodes under any other, even a part of an instance.
#[derive(Clone, Debug, PartialEq)]
pub struct Hang(pub Address);

impl Edit for Hang {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for id in own_tops(graph, targets)? {
            tx.hang(id, &self.0)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Reparent {}", describe(graph, targets))
    }

    fn reparents(&self) -> bool {
        true
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order {
    Front,
    Forward,
    Backward,
    Back,
}

/// The top nodes of a selection from back to front, provided that none is part of a linked file.
pub fn own_tops(graph: &Graph, targets: &Selection) -> Result<Vec<NodeId>, EditError> {
    let mut slots = tops(graph, targets);
    slots.sort_by_key(|&slot| graph[slot].rank);
    let own = |slot| {
        graph[slot]
            .address
            .own()
            .ok_or_else(|| EditError::Linked(graph[slot].node.name.clone()))
    };
    slots.into_iter().map(own).collect()
}

pub fn delete(tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Result<(), EditError> {
    if let Some(locked) = tops(graph, targets)
        .into_iter()
        .find(|&slot| graph[slot].locked)
    {
        let name = graph[locked].node.name.clone();
        return Err(EditError::Invalid {
            name,
            reason: "it is locked".to_owned(),
        });
    }
    for id in own_tops(graph, targets)? {
        // Nodes that are attached to an anchor are separate objects, so they are not deleted with
        // it.
        if tx
            .node(id)
            .is_some_and(|node| matches!(node.kind, Kind::Anchor(_)))
        {
            let joined = Vec::from_iter(
                tx.children(id)
                    .filter(|&child| !targets.contains(&child.into())),
            );
            joined
                .into_iter()
                .try_for_each(|child| tx.relocate(child, Position::LastIn(NodeId::ROOT)))?;
        }
        tx.remove(id)?;
    }
    Ok(())
}

pub fn duplicate(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
) -> Result<Vec<NodeId>, EditError> {
    let copies = tx.duplicate(&own_tops(graph, targets)?)?;
    let mut names = FxHashMap::default();
    for &copy in &copies {
        let parent = parent(tx, copy)?;
        let names = names
            .entry(parent)
            .or_insert_with(|| Names::under(tx, parent));
        // The document has already given the copy of an anchor a unique id.
        let is_anchor = |node: &Node| matches!(node.kind, Kind::Anchor(_));
        tx.edit(&copy.into(), |node| {
            if !is_anchor(node) {
                node.name = names.claim(&node.name)
            }
        })?;
    }
    Ok(copies)
}

/// Groups nodes. The group takes the place of the frontmost member, with its origin in the middle of them all.
pub fn group(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
) -> Result<Vec<NodeId>, EditError> {
    let members = own_tops(graph, targets)?;
    let &frontmost = members.last().ok_or(EditError::Gone)?;
    let extents = tops(graph, targets)
        .into_iter()
        .map(|slot| graph.extent(slot, Affine3A::IDENTITY));
    let parent_from_world = tx.world_from_parent(&frontmost.into()).inverse();
    let origin = parent_from_world.transform_point3(extents.collect::<Aabb>().centre());
    let name = Names::under(tx, parent(tx, frontmost)?).claim("Group");
    let node = Node::new(name, Kind::Group).with_transform(Transform::at(origin));
    let group = tx.insert(Position::After(frontmost), node)?;
    members
        .into_iter()
        .try_for_each(|id| tx.relocate(id, Position::LastIn(group)))?;
    Ok(vec![group])
}

fn parent(tx: &Transaction, id: NodeId) -> Result<NodeId, EditError> {
    tx.parent_of(&id.into())
        .map(|parent| parent.outermost())
        .ok_or(EditError::Root)
}
