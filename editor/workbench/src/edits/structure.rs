//! Edits to the tree. None of them moves anything in the world.

use glam::Affine3A;
use maquette_geom::{Aabb, Transform};
use maquette_scene::{
    Document, EditError, Graph, Kind, Node, NodeId, Position, Selection, Transaction, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::add::Names;
use crate::transform_target::tops;

#[derive(Clone, Copy, Debug, PartialEq)]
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
        // What is joined to an anchor is a thing of its own, and stays.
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
        // The document has already given an anchor an id of its own.
        let is_anchor = |node: &Node| matches!(node.kind, Kind::Anchor(_));
        tx.edit(&copy.into(), |node| {
            if !is_anchor(node) {
                node.name = names.claim(&node.name)
            }
        })?;
    }
    Ok(copies)
}

/// The group takes the place of the frontmost member, with its origin in the middle of them all.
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

/// The children take on what they inherited, so that the picture stays the same.
pub fn ungroup(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
) -> Result<Vec<NodeId>, EditError> {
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
    Ok(freed)
}

/// The nodes keep their order among themselves.
pub fn reorder(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    order: Order,
) -> Result<(), EditError> {
    let mut ids = own_tops(graph, targets)?;
    let moving = FxHashSet::from_iter(ids.iter().copied());
    if matches!(order, Order::Forward | Order::Back) {
        ids.reverse();
    }
    for id in ids {
        let still = |neighbour: Option<NodeId>| neighbour.filter(|other| !moving.contains(other));
        let position = match order {
            Order::Front => Some(Position::LastIn(parent(tx, id)?)),
            Order::Back => Some(Position::FirstIn(parent(tx, id)?)),
            Order::Forward => still(tx.next_sibling(id)).map(Position::After),
            Order::Backward => still(tx.previous_sibling(id)).map(Position::Before),
        };
        position.map_or(Ok(()), |position| tx.relocate(id, position))?;
    }
    Ok(())
}

pub fn reparent(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    mut position: Position,
) -> Result<(), EditError> {
    for id in own_tops(graph, targets)? {
        tx.relocate(id, position)?;
        position = Position::After(id);
    }
    Ok(())
}

fn parent(tx: &Transaction, id: NodeId) -> Result<NodeId, EditError> {
    tx.parent_of(&id.into())
        .map(|parent| parent.outermost())
        .ok_or(EditError::Root)
}

/// Sets a custom field of each node, or with no value takes it away.
pub fn set_custom(
    tx: &mut Transaction,
    targets: &Selection,
    key: &str,
    value: Option<&Value>,
) -> Result<(), EditError> {
    targets.iter().try_for_each(|address| {
        tx.edit(address, |node| {
            node.fields.remove(key);
            node.fields
                .extend(value.map(|value| (key.to_owned(), value.clone())));
        })
    })
}
