//! One piece of a kit, as a document.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3};
use maquette_geom::{Aabb, Transform};
use maquette_scene::{
    Address, Document, EditError, Ids, Node, NodeId, Position, Slot, Transaction, Value, Workspace,
};

use super::{Component, Hook};
use crate::{
    Library,
    fields::{DOOR, EDGE, Fields, text},
    floor::{self, LINK_REACH},
    formats::{Bwm, ResType},
    look::ModelParts,
    survey,
};

/// What a link to a piece ends in. No file has it.
pub const EXTENSION: &str = "room";

pub struct Piece {
    title: String,
    model: String,
    /// Where the model's origin is.
    model_at: Vec3,
    /// A piece cannot be used without one.
    walkmesh: Result<Node, String>,
    hooks: Vec<Node>,
    fields: Vec<(&'static str, String)>,
}

impl Piece {
    /// It is centred on its walkmesh, which is how `.indoor` files place a module's rooms.
    pub fn of_room(
        model: &str,
        mut walkmesh: Bwm,
        position: Vec3,
        fields: Vec<(&'static str, String)>,
    ) -> Self {
        let centre = if walkmesh.vertices.is_empty() {
            position
        } else {
            Aabb::from_points(walkmesh.vertices.iter().copied()).centre()
        };
        walkmesh
            .vertices
            .iter_mut()
            .for_each(|vertex| *vertex -= centre);
        Self {
            title: model.to_owned(),
            model: model.to_owned(),
            model_at: position - centre,
            hooks: floor::doorways(&walkmesh)
                .iter()
                .filter_map(|doorway| {
                    Some(
                        doorway
                            .hook(Vec3::ZERO)?
                            .with(EDGE, Value::Number(doorway.room.into())),
                    )
                })
                .collect(),
            walkmesh: Ok(floor::node(&walkmesh, Vec3::ZERO, |_| None)),
            fields,
        }
    }

    pub(super) fn of_component(
        library: &Library,
        component: &Component,
        fields: Vec<(&'static str, String)>,
        hook_fields: &[(&str, String)],
    ) -> Self {
        let name = ResType::WOK.named(&component.id);
        let bytes = library
            .get(&name)
            .ok_or_else(|| format!("there is no {name}"));
        let mut walkmesh = bytes.and_then(|bytes| {
            Bwm::read(&bytes).map_err(|fault| format!("{name} is damaged: {fault}"))
        });
        let mut hooks = Vec::<Node>::new();
        for hook in &component.doorhooks {
            if hooks
                .iter()
                .all(|known| known.transform.translation.distance(hook.position()) > LINK_REACH)
            {
                let node = floor::hook(
                    "door",
                    hook.position(),
                    outward_yaw(hook, walkmesh.as_ref().ok()),
                )
                .with(DOOR, Value::Number(hook.door as f64))
                .with(EDGE, Value::Number(hook.edge as f64));
                hooks.push(
                    hook_fields
                        .iter()
                        .fold(node, |node, (key, value)| node.with(key, text(value))),
                );
            }
        }
        if let Ok(mesh) = &mut walkmesh {
            hooks.iter().for_each(|hook| extend_to(hook, mesh));
        }
        Self {
            title: component.name.clone(),
            model: component.id.to_ascii_lowercase(),
            model_at: Vec3::ZERO,
            walkmesh: walkmesh.map(|mesh| floor::node(&mesh, Vec3::ZERO, |_| None)),
            hooks,
            fields,
        }
    }

    pub fn document(self, library: &Library) -> Result<Document, String> {
        let ((model, files), walkmesh) = (library.model(&self.model)?, self.walkmesh?);
        let mut sources = Vec::from_iter(
            library
                .nearby
                .get(&ResType::WOK.named(&self.model))
                .cloned(),
        );
        let fill = |tx: &mut Transaction| -> Result<(), EditError> {
            let mut scenery = ModelParts::new(library);
            let nodes = scenery.add_model(tx, NodeId::ROOT, &model, None)?;
            crate::look::add_clips(tx, library, &model, &nodes);
            // A file is a room prefab if it has a room, whether or not it has hooks.
            tx.edit(&nodes[0].into(), |node| {
                (node.transform, node.room) = (
                    Transform::at(self.model_at),
                    self.hooks.is_empty().then(Default::default),
                )
            })?;
            for node in [walkmesh].into_iter().chain(self.hooks) {
                tx.insert(Position::LastIn(NodeId::ROOT), node)?;
            }
            tx.edit(&Address::root(), |root| {
                self.fields
                    .iter()
                    .for_each(|(key, value)| root.set(key, text(value)))
            })?;
            scenery
                .finish(tx, &self.model, &files)
                .map(|read| sources.extend(read))
        };
        Document::build(Workspace::Level, &self.title, &mut Ids::by_name(), fill)
            .map(|document| document.with_sources(sources))
            .map_err(|error| error.to_string())
    }
}

/// Brings a doorway's edges onto its hook's line. A kit's floors often stop a little short of that,
/// and so of each other.
fn extend_to(hook: &Node, mesh: &mut Bwm) {
    let hook = survey::Hook::at(Slot::ROOT, hook.transform.to_affine());
    let ends = hook
        .edges(mesh)
        .into_iter()
        .flat_map(|edge| mesh.ends(edge));
    let ends = Vec::from_iter(ends);
    for vertex in mesh
        .vertices
        .iter_mut()
        .filter(|vertex| ends.contains(vertex))
    {
        *vertex -= hook.outward * (*vertex - hook.at).dot(hook.outward);
        if (vertex.z - hook.at.z).abs() < LINK_REACH {
            vertex.z = hook.at.z;
        }
    }
}

/// Some hooks are a quarter turn from their doorways, and the edges that a hook marks include walls.
/// So it is the marked edge that is in line with the hook that says which quarter turn is meant.
fn outward_yaw(hook: &Hook, walkmesh: Option<&Bwm>) -> f32 {
    let stated = hook.rotation.to_radians() + FRAC_PI_2;
    let marked = walkmesh.into_iter().flat_map(|mesh| {
        mesh.links()
            .filter(|&(_, room)| i64::from(room) == hook.edge)
            .map(|(edge, _)| mesh.ends(edge))
    });
    let mut in_line = marked.filter_map(|[from, to]| {
        let outward = -(to - from).truncate().try_normalize()?.perp();
        (outward.dot((hook.position() - from).truncate()).abs() < LINK_REACH).then_some(outward)
    });
    in_line.next().map_or(stated, |outward| {
        stated + (Vec2::from_angle(stated).angle_to(outward) / FRAC_PI_2).round() * FRAC_PI_2
    })
}
