//! Inserts a file's nodes, with their transforms and meshes.

use glam::{Affine3A, Quat, Vec3, Vec3A};
use maquette_geom::Transform;
use maquette_scene::{Joint, JointKind, Kind, Node, NodeId, Position, Resource, Transaction};

use super::{
    LIGHTS,
    data::Data,
    given_name,
    hierarchy::Hierarchy,
    meshes::{Meshes, Part},
    walkmeshes,
};
use crate::{
    gltf::{
        schema,
        space::{Axes, unit_rotation},
    },
    notes::Notes,
    tree::{self, Failure},
};

/// Stands in for a scale of zero, which a transform cannot have.
const FLAT: f32 = 1e-6;

/// What a node takes of the [allowance](Data::spend), where a vertex's position takes 1.
const NODE_COST: usize = 16;

pub struct Inserted {
    /// For each node of the file.
    pub ids: Vec<Option<NodeId>>,
    /// The meshes that await a skin, each with that skin's index.
    pub skinned: Vec<(NodeId, usize)>,
}

pub fn insert(
    tx: &mut Transaction,
    data: &Data,
    hierarchy: &Hierarchy,
    notes: &mut Notes,
) -> Result<Inserted, Failure> {
    let mut meshes = Meshes::default();
    let mut inserted = Inserted {
        ids: vec![None; data.root.nodes.len()],
        skinned: Vec::new(),
    };
    for (done, &index) in hierarchy.order.iter().enumerate() {
        data.report(0.1 + 0.8 * done as f32 / hierarchy.order.len() as f32)?;
        let record = &data.root.nodes[index];
        let place = || format!("nodes[{index}]");
        let mut parts = (record.mesh)
            .map(|mesh| meshes.parts(tx, data, mesh, place, notes))
            .transpose()?
            .unwrap_or_default();
        let mut node = bare_node(data.root, hierarchy, index, notes);
        let parent = hierarchy.parents[index];
        let is_plain = node.kind == Kind::Group && node.transform == Transform::IDENTITY;
        if hierarchy.own[index].wrapper && is_plain && parent.is_none() && parts.is_empty() {
            continue;
        }

        if node.kind == Kind::Group
            && let Some(mesh) = walkmeshes::of_parts(tx, &parts, &hierarchy.own[index])
        {
            let mesh = mesh.map_err(|cause| Failure(format!("{}: {cause}", place())))?;
            // Each node has a copy of its own.
            data.spend(mesh.face_count() as usize, place)?;
            (node.kind, parts) = (Kind::Walkmesh(mesh), Default::default());
        }
        let is_its_mesh = parts.len() == 1 && node.kind == Kind::Group;
        if is_its_mesh {
            node.kind = Kind::Mesh(parts[0].mesh);
        }
        let name = node.name.clone();
        let parent = parent.and_then(|parent| inserted.ids[parent]);
        let id = (tx.insert(Position::LastIn(parent.unwrap_or(NodeId::ROOT)), node))
            .map_err(|error| Failure(format!("{}: {}", place(), tree::cause_of(error))))?;
        inserted.ids[index] = Some(id);
        if tx.node(id).is_some_and(|node| node.name != name) {
            notes.add(
                "Anchors were renamed, since each needs an id of its own",
                || format!("“{name}”"),
            );
        }

        for part in parts.iter() {
            data.spend(NODE_COST, place)?;
            let part_id = if is_its_mesh {
                id
            } else {
                let name = part_name(tx, &name, part, parts.len());
                tx.insert(Position::LastIn(id), Node::new(name, Kind::Mesh(part.mesh)))?
            };
            if let Some((skin, last_bone)) = record.skin.zip(part.geometry.last_bone) {
                check_bone(data.root, skin, last_bone, place)?;
                // Each skinned node has a bent copy of its own.
                data.spend(part.geometry.vertices, place)?;
                inserted.skinned.push((part_id, skin));
            }
        }
    }
    Ok(inserted)
}

/// A group, a joint or an anchor: all of a node but its mesh.
fn bare_node(root: &schema::Root, hierarchy: &Hierarchy, index: usize, notes: &mut Notes) -> Node {
    let (record, own) = (&root.nodes[index], &hierarchy.own[index]);
    let mesh_name = (record.mesh).and_then(|mesh| given_name(&root.meshes.get(mesh)?.name));
    let noun = if hierarchy.is_bone[index] {
        "Joint"
    } else {
        "Node"
    };
    let name = given_name(&record.name).or(mesh_name);
    let name = name.map_or_else(|| format!("{noun} {index}"), str::to_owned);

    let mut node = Node::new(name, Kind::Group);
    node.transform = transform(record, &node, notes);
    own.restore(&record.extras, &mut node);
    node.room = own.room();
    let kind = own.kind().unwrap_or_else(|cause| {
        notes.add_for(
            &format!("Settings in `extras.maquette` were left out: {cause}"),
            &node,
        );
        None
    });
    if let Some(kind) = kind {
        node.kind = kind;
    } else if hierarchy.is_bone[index] {
        node.kind = Kind::Joint(Box::new(Joint::resting_at(JointKind::Free, node.transform)));
    }
    if record.camera.is_some() {
        notes.add_for("Cameras became empty groups", &node);
    }
    if record.extensions.contains_key(LIGHTS) {
        notes.add_for("Lights became empty groups", &node);
    }
    node
}

fn transform(record: &schema::Node, node: &Node, notes: &mut Notes) -> Transform {
    let (mut transform, shear) = match record.matrix {
        Some(matrix) => {
            let matrix = thickened(Axes::Ours.matrix(Affine3A::from_mat4(matrix)));
            Transform::decompose(matrix, Transform::IDENTITY)
        }
        None => {
            let transform = Transform {
                translation: record.translation.unwrap_or_default(),
                rotation: unit_rotation(record.rotation.unwrap_or(Quat::IDENTITY)),
                scale: record.scale.unwrap_or(Vec3::ONE),
            };
            (Axes::Ours.transform(transform), None)
        }
    };
    let is_flat = transform.scale.abs().cmplt(Vec3::splat(1e-9));
    if is_flat.any() {
        transform.scale = Vec3::select(is_flat, Vec3::splat(FLAT), transform.scale);
        notes.add_for("Scales of zero became one millionth", node);
    } else if shear.is_some() {
        notes.add_for("Shear was left out of transforms", node);
    }
    transform
}

/// Gives a direction to an axis of no length, without which the others would be split wrongly.
fn thickened(mut matrix: Affine3A) -> Affine3A {
    for axis in 0..3 {
        if matrix.matrix3.col(axis) == Vec3A::ZERO {
            let [next, last] = [1, 2].map(|step| matrix.matrix3.col((axis + step) % 3));
            *matrix.matrix3.col_mut(axis) = next.cross(last).normalize_or_zero() * 1e-12;
        }
    }
    matrix
}

/// One of several parts goes by its material.
fn part_name(tx: &Transaction, node_name: &str, part: &Part, parts: usize) -> String {
    match part.mesh.material.and_then(|id| tx.resource(id)) {
        Some(Resource::Material(material)) if parts > 1 => material.name.clone(),
        _ => format!("{node_name} mesh"),
    }
}

fn check_bone(
    root: &schema::Root,
    skin: usize,
    bone: u16,
    place: impl FnOnce() -> String,
) -> Result<(), Failure> {
    let bones = root.skins[skin].joints.len();
    if usize::from(bone) < bones {
        return Ok(());
    }
    Err(Failure(format!(
        "{}: its mesh uses joint {bone}, but skins[{skin}] has only {bones}",
        place()
    )))
}
