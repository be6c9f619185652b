//! The documents of the cases that have lights.

use glam::Vec3;
use maquette_geom::{Factors, Solid, Transform};
use maquette_scene::{
    Address, Document, EditError, Kind, Material, Mesh, MeshSource, Node, NodeId, Resource,
    Transaction, Value,
};
use maquette_shell::DriverError;

use super::{bulk, scenes};

/// Copies of the outpost. They have its sky, its lamps and one sun, or else no light and matte paint.
pub fn outposts(count: u32, is_lit: bool) -> Result<Document, DriverError> {
    let mut level = bulk::outposts(count)?;
    let sample = level
        .prefabs()
        .find_map(|(_, file)| file.content.clone().ok())
        .ok_or("the outpost cannot be read")?;
    let altered = level.alter(|tx| {
        // First the outposts, and then the rooms in them.
        for _ in 0..2 {
            tx.unpack(&nodes_where(tx, |node| {
                matches!(node.kind, Kind::Instance(_))
            }))?;
        }
        if is_lit {
            nodes_where(tx, |node| node.is_a("sun"))
                .into_iter()
                .skip(1)
                .try_for_each(|sun| tx.remove(sun))?;
            tx.edit(&Address::root(), |root| {
                root.fields.clone_from(&sample.root().fields)
            })
        } else {
            put_out_lights(tx)
        }
    });
    altered.map_err(|error| error.to_string())?;
    Ok(level)
}

/// A floor with lamps over it, 4 m apart, and four solids to a lamp.
pub fn field(lamps: u32) -> Document {
    let mut level = scenes::solids(4 * lamps);
    level.alter(|tx| {
        let size = scenes::cell(0, 4 * lamps, 2.0).translation.abs() * 2.0 + 4.0;
        let floor = Node::new(
            "Floor",
            Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Plane))),
        );
        scenes::append(
            tx,
            floor.with_transform(Transform {
                scale: size,
                ..Transform::at(Vec3::NEG_Z * 0.5)
            }),
        );
        for index in 0..lamps {
            let at = scenes::cell(index, lamps, 4.0).translation + Vec3::new(1.0, 1.0, 1.5);
            let mut lamp = Node::new(
                format!("Lamp {index}"),
                Kind::Entity("point_light".to_owned()),
            );
            lamp.fields.insert("radius".to_owned(), Value::Number(4.0));
            scenes::append(tx, lamp.with_transform(Transform::at(at)));
        }
    });
    level
}

fn put_out_lights(tx: &mut Transaction) -> Result<(), EditError> {
    let matte = tx.resources().filter_map(|(id, resource)| match resource {
        Resource::Material(material) => Some((
            id,
            Material {
                factors: Factors::MATTE,
                further_maps: Default::default(),
                ..material.clone()
            },
        )),
        _ => None,
    });
    for (id, material) in Vec::from_iter(matte) {
        tx.set_resource(id, Resource::Material(material));
    }
    nodes_where(tx, Node::is_light)
        .into_iter()
        .try_for_each(|light| tx.remove(light))
}

fn nodes_where(document: &Document, test: impl Fn(&Node) -> bool) -> Vec<NodeId> {
    document
        .subtree(NodeId::ROOT)
        .filter(|&id| document.node(id).is_some_and(|node| test(node)))
        .collect()
}
