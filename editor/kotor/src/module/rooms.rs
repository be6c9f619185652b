//! A layout's rooms as nodes.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_geom::{Color, Transform};
use maquette_scene::{
    Document, EditError, Instance, Kind, Linked, Node, NodeId, Position, Progress, Resource, Room,
    Transaction, Value,
};

use super::{Area, Stopped};
use crate::{
    Library, Rooms,
    fields::{Fields, IS_DEFERRED, IS_STAND_IN, ROOM, text},
    floor,
    formats::{Bwm, Lyt, ResType},
    look::{ModelBuilder, mesh_of},
};

/// How far under its walkmesh the stand-in for a model lies, so that it hides nothing drawn on that.
const STAND_IN_DEPTH: f32 = 0.02;

/// A room's model, read on any thread and ready to go into its document.
#[derive(Clone, Debug, PartialEq)]
pub struct LoadedRoom {
    room: NodeId,
    model: Linked<Document>,
}

/// Whether a room is without its model, which was not asked for or not found.
pub fn is_deferred(node: &Node) -> bool {
    node.has(IS_DEFERRED)
}

/// The error says why the model is not to be had.
pub fn load_room(
    document: &Document,
    library: &Library,
    room: NodeId,
) -> Result<LoadedRoom, String> {
    let look = ModelBuilder::plain(
        document
            .node(room)
            .and_then(|node| node.text(ROOM))
            .ok_or("it is not one of a module's rooms")?,
    );
    Ok(LoadedRoom {
        room,
        model: Linked::new(look.link(library), Ok::<_, String>(look.document(library)?)),
    })
}

impl LoadedRoom {
    /// It changes nothing that saving writes.
    pub fn apply(&self, tx: &mut Transaction) -> Result<(), EditError> {
        let stand_ins = tx
            .children(self.room)
            .filter(|&child| tx.node(child).is_some_and(|node| node.has(IS_STAND_IN)));
        Vec::from_iter(stand_ins)
            .into_iter()
            .try_for_each(|child| tx.remove(child))?;
        let prefab = tx.add_resource(Resource::Prefab(self.model.clone()));
        tx.edit(&self.room.into(), |node| {
            node.kind = Kind::Instance(Instance::new(prefab));
            node.fields.remove(IS_DEFERRED);
        })
    }
}

/// Returns the walkmeshes.
pub fn add(
    tx: &mut Transaction,
    library: &Library,
    area: &Area,
    models: Rooms,
    progress: &Progress,
) -> Result<Vec<Bwm>, Stopped> {
    let mut ids = Vec::new();
    for (index, entry) in area.layout.rooms.iter().enumerate() {
        let mut node = Node::new(&entry.model, Kind::Group)
            .with_transform(Transform::at(entry.position))
            .with(ROOM, text(entry.model.to_ascii_lowercase()))
            .with(IS_DEFERRED, Value::Bool(true))
            .with_entry(&area.name, index);
        node.room = area.lone.is_none().then(Room::default);
        ids.push(
            (entry.model != Lyt::GAP)
                .then(|| tx.insert(Position::LastIn(NodeId::ROOT), node))
                .transpose()?,
        );
    }
    let mut floors = Vec::new();
    let rooms = Vec::from_iter(
        area.layout
            .rooms
            .iter()
            .zip(&ids)
            .filter_map(|(entry, &id)| Some((entry, id?))),
    );
    for (done, &(entry, id)) in rooms.iter().enumerate() {
        progress.report(0.8 * done as f32 / rooms.len() as f32)?;
        let is_wanted = match area.lone {
            Some(_) => library.own.contains_key(&ResType::MDL.named(&entry.model)),
            None => models == Rooms::Loaded,
        };
        let loaded = is_wanted.then(|| load_room(tx, library, id).ok()).flatten();
        loaded.iter().try_for_each(|loaded| loaded.apply(tx))?;
        if let Some(mesh) = area.walkmesh(library, &entry.model) {
            let known = |index: u32| {
                ids.get(index as usize)
                    .copied()
                    .flatten()
                    .filter(|_| area.lone.is_none())
            };
            let walkmesh = floor::node(&mesh, entry.position, |index| {
                Some(known(index).unwrap_or_else(|| floor::absent_room(index)))
            });
            tx.insert(Position::LastIn(id), walkmesh)?;
            for hook in floor::doorways(&mesh)
                .iter()
                .filter(|_| area.lone.is_none())
                .filter_map(|doorway| doorway.hook(entry.position))
            {
                tx.insert(Position::LastIn(id), hook)?;
            }
            if loaded.is_none() {
                add_stand_in(tx, id, &mesh, entry.position)?;
            }
            floors.push(mesh);
        }
        let seen = area.visibility.as_ref().map(|vis| {
            BTreeSet::from_iter(vis.seen_from(&entry.model).map(str::to_ascii_lowercase))
        });
        let is_seen = |name: &str| {
            seen.as_ref()
                .is_none_or(|seen| seen.contains(&name.to_ascii_lowercase()))
        };
        let sees = rooms
            .iter()
            .filter(|&&(other, other_id)| other_id != id && is_seen(&other.model))
            .map(|&(_, id)| id);
        tx.edit(&id.into(), |node| {
            node.room
                .iter_mut()
                .for_each(|room| room.sees = sees.clone().collect())
        })?;
    }
    Ok(floors)
}

/// A room with no model is shown by its floor.
pub(crate) fn add_stand_in(
    tx: &mut Transaction,
    room: NodeId,
    mesh: &Bwm,
    position: Vec3,
) -> Result<(), EditError> {
    let faces = mesh
        .faces
        .iter()
        .filter(|face| face.is_walkable || !mesh.is_room)
        .map(|face| face.corners);
    if let Some(kind) = mesh_of(tx, mesh.vertices.clone(), faces.collect(), Color::WHITE) {
        let node = Node::new("Stand-in", kind)
            .with_transform(Transform::at(Vec3::NEG_Z * STAND_IN_DEPTH - position));
        tx.insert(
            Position::LastIn(room),
            node.with(IS_STAND_IN, Value::Bool(true)),
        )?;
    }
    Ok(())
}
