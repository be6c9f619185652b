//! Putting what a side file has back into its module's document.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_scene::{
    Address, Document, EditError, Kind, Node, NodeId, Position, Resource, Transaction,
};

use super::Item;
use crate::{
    Library, PRIVATE_PREFIX,
    fields::{BLUEPRINT, Fields, ITEM, PART, ROOM},
    is_deferred, load_room,
    module::{
        instances::{List, facing, yaw_of},
        objects::ENTRY_CLASS,
    },
};

/// An object this near to its placeholder, in metres, has not been moved.
const SAME_PLACE: f32 = 0.01;
/// A doorway's hook gives way to one of the side file's that is this near.
const SAME_DOORWAY: f32 = 1.0;

/// Returns the names of the rooms and objects that the module no longer has.
pub fn merge(
    tx: &mut Transaction,
    library: &Library,
    side: &Document,
) -> Result<Vec<String>, EditError> {
    let opened = Vec::from_iter(tx.subtree(NodeId::ROOT));
    let groups = Vec::from_iter(
        tx.children(NodeId::ROOT)
            .filter(|&id| is_plain_group(tx, id)),
    );
    merge_root(tx, side)?;
    let tops = tx.graft(
        side,
        &Vec::from_iter(side.children(NodeId::ROOT)),
        NodeId::ROOT,
    )?;
    let copies = tops.iter().flat_map(|&top| tx.subtree(top));
    let placeholders = Vec::from_iter(copies.filter_map(|id| Some((id, Item::of(tx.node(id)?)?))));

    let rooms = opened
        .iter()
        .filter_map(|&id| Some((tx.node(id)?.text(ROOM)?.to_owned(), id)));
    let rooms = Rooms(rooms.collect());
    let mut found = match_objects(tx, &placeholders, &opened);
    for (id, item) in &placeholders {
        if let Item::Room(model) = item
            && let Some(room) = rooms
                .get(tx, model)
                .filter(|room| !found.values().any(|known| known == room))
        {
            found.insert(*id, room);
        }
    }
    tx.retarget_clips(|track| Some((*found.get(&track.target.own()?)?).into()));

    let mut missing = Vec::new();
    for (id, item) in &placeholders {
        match (item, found.get(id)) {
            (_, Some(&node)) => take_place(tx, *id, node)?,
            (Item::Room(_) | Item::Object(_), None) => missing.push(*id),
            _ => {
                if let Some(part) = rooms.find_part(tx, library, item)? {
                    take_properties(tx, *id, &part)?;
                }
                clear(tx, *id)?;
            }
        }
    }
    let mut lost = Vec::new();
    for &id in missing.iter().rev() {
        // An area's entry point is in a `module.ifo`, which may be another area's.
        if tx.node(id).is_some_and(|node| node.is_a(ENTRY_CLASS)) {
            tx.edit(&id.into(), |node| _ = node.fields.remove(ITEM))?;
        } else {
            lost.extend(tx.node(id).map(|node| node.name.clone()));
            clear(tx, id)?;
        }
    }
    merge_groups(tx, &groups, &tops).map(|()| lost)
}

/// The module's rooms, by their models.
struct Rooms(BTreeMap<String, NodeId>);

impl Rooms {
    /// A walkmesh or a model that is opened by itself is its one room, whatever its file is called.
    fn get(&self, document: &Document, model: &str) -> Option<NodeId> {
        let is_lone = |&&id: &&NodeId| document.node(id).is_some_and(|node| node.room.is_none());
        let lone = || self.0.values().next().filter(is_lone);
        self.0.get(model).or_else(lone).copied()
    }

    /// A room's walkmesh or a part of its model. A model that has yet to be loaded is loaded for it.
    fn find_part(
        &self,
        tx: &mut Transaction,
        library: &Library,
        item: &Item,
    ) -> Result<Option<Address>, EditError> {
        let (Item::Walkmesh(model) | Item::Part { model, .. }) = item else {
            return Ok(None);
        };
        let Some(room) = self.get(tx, model) else {
            return Ok(None);
        };
        let Item::Part { index, name, .. } = item else {
            let is_it = |&id: &NodeId| {
                tx.node(id)
                    .is_some_and(|node| matches!(node.kind, Kind::Walkmesh(_)))
            };
            return Ok(tx.children(room).find(is_it).map(Address::from));
        };
        if tx.node(room).is_some_and(|node| is_deferred(node))
            && let Ok(loaded) = load_room(tx, library, room)
        {
            loaded.apply(tx)?;
        }
        let room = Address::from(room);
        Ok(tx.file_of(&room).and_then(|file| {
            let is_it = |node: &Node| {
                node.number(PART) == Some(*index as f64) && node.name.trim() == name.trim()
            };
            let mut parts = file.subtree(NodeId::ROOT);
            let part = parts.find(|&id| file.node(id).is_some_and(|node| is_it(node)))?;
            Some(room.join(&part.into()))
        }))
    }
}

fn merge_root(tx: &mut Transaction, side: &Document) -> Result<(), EditError> {
    tx.edit(&Address::root(), |root| {
        if !side.root().name.is_empty() {
            root.name.clone_from(&side.root().name);
        }
        add_fields(root, side.root());
    })?;
    for (_, resource) in side.resources() {
        if matches!(resource, Resource::Layers(_) | Resource::Bookmark(..)) {
            tx.add_resource(resource.clone());
        }
    }
    Ok(())
}

/// Pairs each object's placeholder with an entity of its class: first those that are where they
/// were, and then those that another tool has moved, by their blueprints and the nearest first.
fn match_objects(
    document: &Document,
    placeholders: &[(NodeId, Item)],
    opened: &[NodeId],
) -> BTreeMap<NodeId, NodeId> {
    let place = |id: NodeId| document.world_from_node(&id.into()).translation.truncate();
    let entities = Vec::from_iter(opened.iter().filter_map(|&id| {
        let node = document.node(id)?;
        matches!(node.kind, Kind::Entity(_)).then(|| (id, node, place(id)))
    }));
    let (mut found, mut taken) = (BTreeMap::new(), BTreeSet::new());
    for (reach, needs_blueprint) in [
        (SAME_PLACE, true),
        (SAME_PLACE, false),
        (f32::INFINITY, true),
    ] {
        let mut pairs = Vec::new();
        for (id, item) in placeholders
            .iter()
            .filter(|(id, _)| !found.contains_key(id))
        {
            let (Item::Object(blueprint), Some(placeholder)) = (item, document.node(*id)) else {
                continue;
            };
            let at = place(*id);
            let has_blueprint = |node: &Node| {
                node.text(BLUEPRINT)
                    .unwrap_or_default()
                    .eq_ignore_ascii_case(blueprint)
            };
            let candidates = entities.iter().filter(|(other, node, there)| {
                there.distance(at) <= reach
                    && !taken.contains(other)
                    && node.kind == placeholder.kind
                    && (!needs_blueprint || has_blueprint(node))
            });
            pairs.extend(candidates.map(|&(other, _, there)| (there.distance(at), *id, other)));
        }
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, id, other) in pairs {
            if !found.contains_key(&id) && taken.insert(other) {
                found.insert(id, other);
            }
        }
    }
    found
}

/// Puts a room or an object in its placeholder's stead. It stays where the module has it, and what
/// was under the placeholder follows it there.
fn take_place(tx: &mut Transaction, placeholder: NodeId, id: NodeId) -> Result<(), EditError> {
    let [saved, now] = [placeholder, id].map(|id| tx.world_from_node(&id.into()));
    let moved = Affine3A {
        translation: now.translation,
        ..saved
    };
    tx.place(&placeholder.into(), moved)?;
    take_properties(tx, placeholder, &id.into())?;
    tx.relocate(id, Position::Before(placeholder))?;
    let node = tx.node(id).ok_or(EditError::Gone)?;
    // An outline has its entity's turn and scale baked in already.
    let can_pose = matches!(node.kind, Kind::Entity(_))
        && List::of(node).is_none_or(|list| list.outline().is_none());
    let has_no_direction = node.is_a("sound") || node.is_a(crate::module::path::CLASS);
    let is_unturned =
        has_no_direction || facing(yaw_of(saved)).abs_diff_eq(facing(yaw_of(now)), 1e-3);
    let is_repitched = node.is_a("camera")
        && !saved
            .y_axis
            .normalize_or_zero()
            .abs_diff_eq(now.y_axis, 1e-3);
    if can_pose && is_unturned && !is_repitched && !saved.matrix3.abs_diff_eq(now.matrix3, 1e-4) {
        tx.place(&id.into(), moved)?;
    }

    let hooks = |tx: &Transaction, top: NodeId| {
        let hooks = tx
            .subtree(top)
            .filter(|&id| tx.node(id).is_some_and(|node| node.is_hook()));
        Vec::from_iter(hooks.map(|id| (id, Vec3::from(tx.world_from_node(&id.into()).translation))))
    };
    let kept = hooks(tx, placeholder);
    for (hook, at) in hooks(tx, id) {
        if kept
            .iter()
            .any(|(_, other)| other.distance(at) < SAME_DOORWAY)
        {
            tx.remove(hook)?;
        }
    }
    for child in Vec::from_iter(tx.children(placeholder)) {
        tx.relocate(child, Position::LastIn(id))?;
    }
    tx.remove(placeholder)
}

fn take_properties(
    tx: &mut Transaction,
    placeholder: NodeId,
    address: &Address,
) -> Result<(), EditError> {
    let saved = tx.node(placeholder).ok_or(EditError::Gone)?.clone();
    tx.edit(address, |node| {
        node.name.clone_from(&saved.name);
        (node.visible, node.locked, node.opacity) = (saved.visible, saved.locked, saved.opacity);
        add_fields(node, &saved);
    })
}

/// What the module says comes first, and no side file can set its bookkeeping.
fn add_fields(node: &mut Node, saved: &Node) {
    for (key, value) in saved
        .fields
        .iter()
        .filter(|(key, _)| !key.starts_with(PRIVATE_PREFIX))
    {
        node.fields
            .entry(key.clone())
            .or_insert_with(|| value.clone());
    }
}

/// Removes a placeholder that stands for nothing, or makes it a group for what it still holds.
fn clear(tx: &mut Transaction, placeholder: NodeId) -> Result<(), EditError> {
    let is_worthless = |id: NodeId| tx.node(id).is_none_or(|node| node.is_hook());
    if tx.children(placeholder).all(is_worthless) {
        return tx.remove(placeholder);
    }
    tx.edit(&placeholder.into(), |node| {
        node.kind = Kind::Group;
        node.fields.remove(ITEM);
    })
}

/// Opening made a group for each list. What is still in one goes to the side file's of that name.
fn merge_groups(
    tx: &mut Transaction,
    opened: &[NodeId],
    saved: &[NodeId],
) -> Result<(), EditError> {
    for &group in opened {
        let name = |id: NodeId| tx.node(id).map(|node| node.name.clone());
        let namesake = saved
            .iter()
            .copied()
            .find(|&id| is_plain_group(tx, id) && name(id) == name(group));
        if let Some(namesake) = namesake {
            for child in Vec::from_iter(tx.children(group)) {
                tx.relocate(child, Position::LastIn(namesake))?;
            }
        }
        if tx.children(group).next().is_none() {
            tx.remove(group)?;
        }
    }
    Ok(())
}

fn is_plain_group(document: &Document, id: NodeId) -> bool {
    document
        .node(id)
        .is_some_and(|node| node.kind == Kind::Group && !node.has(ROOM))
}
