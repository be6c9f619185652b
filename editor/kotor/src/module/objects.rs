//! A GIT's entries and a module's entry point as entities, with their models.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;
use maquette_geom::{Color, Path, Pen, Transform};
use maquette_scene::{
    Class, EditError, Instance, Kind, Node, NodeId, Position, Progress, Shape, Transaction, Value,
};

use super::{
    Area, Stopped,
    instances::{LISTS, List, Pose, SPAWN_POINTS, blueprint_of},
};
use crate::{
    Library,
    fields::{Fields, IS_STAND_IN, text},
    floor::turned,
    formats::{ResType, Struct},
    look::ModelBuilder,
};

pub const ENTRY_CLASS: &str = "player_start";

pub(super) fn add(
    tx: &mut Transaction,
    library: &Library,
    area: &Area,
    progress: &Progress,
) -> Result<(), Stopped> {
    if let Some(ifo) = &area.ifo {
        let node = Node::new("Entry Point", Kind::Entity(ENTRY_CLASS.to_owned()));
        tx.insert(
            Position::LastIn(NodeId::ROOT),
            node.with_transform(entry_point(&ifo.root)),
        )?;
    }
    for (done, list) in LISTS.iter().enumerate() {
        let entries = area
            .git
            .as_ref()
            .map_or(&[][..], |git| git.root.list(list.label));
        if entries.is_empty() {
            continue;
        }
        let group = tx.insert(
            Position::LastIn(NodeId::ROOT),
            Node::new(list.title, Kind::Group),
        )?;
        for (index, entry) in entries.iter().enumerate() {
            progress.report(0.8 + 0.02 * (done as f32 + index as f32 / entries.len() as f32))?;
            let node = list.node(entry).with_entry(&area.name, index);
            let at = node.transform.translation;
            let id = tx.insert(Position::LastIn(group), node)?;
            add_outline(tx, id, list, list.corners(entry))?;
            for (index, spawn) in entry.list(SPAWN_POINTS.label).iter().enumerate() {
                let mut node = SPAWN_POINTS.node(spawn).with_entry(&area.name, index);
                node.transform.translation -= at;
                tx.insert(Position::LastIn(id), node)?;
            }
            refresh_model(tx, library, id)?;
        }
    }
    Ok(())
}

pub fn entry_point(ifo: &Struct) -> Transform {
    let at = ["Mod_Entry_X", "Mod_Entry_Y", "Mod_Entry_Z"].map(|label| ifo.float(label));
    turned(
        at.into(),
        f32::atan2(-ifo.float("Mod_Entry_Dir_X"), ifo.float("Mod_Entry_Dir_Y")),
    )
}

/// Gives an entity the model and the tag that its blueprint now has, or none, and a sound its blueprint's reach.
pub fn refresh_model(
    tx: &mut Transaction,
    library: &Library,
    entity: NodeId,
) -> Result<(), EditError> {
    let node = tx.node(entity).ok_or(EditError::Gone)?.clone();
    let blueprint = blueprint_of(&node);
    let look = blueprint
        .as_ref()
        .and_then(|name| ModelBuilder::of_blueprint(library, name));
    let model = look.and_then(|look| Some((look.prefab(tx, library).ok()?, look.model)));
    let wanted = model
        .as_ref()
        .map(|&(prefab, _)| Kind::Instance(Instance::new(prefab)));
    let old = tx.children(entity).find_map(|child| {
        Some((
            child,
            tx.node(child)
                .filter(|node| node.has(IS_STAND_IN))?
                .kind
                .clone(),
        ))
    });
    if old.as_ref().map(|(_, kind)| kind) != wanted.as_ref() {
        old.into_iter()
            .try_for_each(|(child, _)| tx.remove(child))?;
        if let Some(kind) = wanted {
            let yaw = if List::of(&node).is_some_and(|list| list.pose == Pose::Doorway) {
                -FRAC_PI_2
            } else {
                0.0
            };
            let child = Node::new("Model", kind).with_transform(turned(Vec3::ZERO, yaw));
            tx.insert(
                Position::FirstIn(entity),
                child.with(IS_STAND_IN, Value::Bool(true)),
            )?;
        }
    }
    let gff = blueprint.as_ref().and_then(|name| library.gff(name));
    let tag = gff
        .as_ref()
        .map(|gff| gff.root.text("Tag"))
        .filter(|tag| !tag.is_empty());
    let radius = gff
        .as_ref()
        .filter(|_| blueprint.is_some_and(|name| name.kind() == ResType::UTS));
    tx.edit(&entity.into(), |node| {
        node.fields.remove(Class::OWN_MODEL);
        node.fields.remove(Class::INHERITED_TAG);
        tag.into_iter()
            .for_each(|tag| node.set(Class::INHERITED_TAG, text(tag)));
        model
            .into_iter()
            .for_each(|(_, name)| node.set(Class::OWN_MODEL, text(name)));
        radius.into_iter().for_each(|sound| {
            node.set(
                "radius",
                Value::Number(sound.root.float("MaxDistance").into()),
            )
        });
    })
}

/// An outline is flat, so it is drawn at the mean height of its corners.
pub fn outline_height(corners: &[Vec3]) -> f32 {
    corners.iter().map(|corner| corner.z).sum::<f32>() / corners.len().max(1) as f32
}

pub fn add_outline(
    tx: &mut Transaction,
    entity: NodeId,
    list: &List,
    corners: Vec<Vec3>,
) -> Result<(), EditError> {
    if list.outline().is_none() || corners.is_empty() {
        return Ok(());
    }
    let color = maquette_scene::Class::named(list.class)
        .and_then(|class| class.tint)
        .unwrap_or(Color::WHITE);
    let path = Path::polygon(corners.iter().map(|corner| corner.truncate()));
    let shape = Shape {
        fill: Some(color.faded(0.22)),
        stroke: Some(color),
        pen: Pen::round(0.05),
        ..Shape::new(path.into())
    };
    let node = Node::new("Outline", Kind::Shape(shape))
        .with_transform(Transform::at(Vec3::Z * outline_height(&corners)));
    tx.insert(Position::LastIn(entity), node).map(drop)
}
