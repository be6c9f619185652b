//! Inserts a file's nodes, with their transforms and meshes.

use glam::{Affine3A, DVec3, Quat, Vec3, Vec3A};
use maquette_geom::Transform;
use maquette_scene::{Joint, JointKind, Kind, Node, NodeId, Position, Resource, Transaction};

use super::{
    data::Data,
    entities::Entities,
    frames::Frames,
    given_name,
    hierarchy::Hierarchy,
    instances,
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
    frames: &Frames,
    entities: &Entities,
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
        let copies = instances::read(data, record, &place(), notes)?;
        let shift = frames.shifts[index];
        let mesh_shift = if copies.is_some() { DVec3::ZERO } else { shift };
        let mut parts = (record.mesh)
            .map(|mesh| meshes.parts(tx, data, mesh, mesh_shift, place, notes))
            .transpose()?
            .unwrap_or_default();
        let mut node = bare_node(data.root, hierarchy, frames, index, notes);
        let own = &hierarchy.own[index];
        let is_bare = parts.is_empty() && copies.is_none();
        let attached = entities.describe(index, own, is_bare, &mut node, notes);
        let parent = hierarchy.parents[index];
        let is_plain = node.kind == Kind::Group && node.transform == Transform::IDENTITY;
        if hierarchy.own[index].wrapper && is_plain && parent.is_none() && parts.is_empty() {
            continue;
        }

        let can_be_its_mesh = node.kind == Kind::Group && copies.is_none();
        if can_be_its_mesh
            && let Some(mesh) = walkmeshes::of_parts(tx, &parts, &hierarchy.own[index])
        {
            let mesh = mesh.map_err(|cause| Failure(format!("{}: {cause}", place())))?;
            // Each node has a copy of its own.
            data.spend(mesh.face_count() as usize, place)?;
            (node.kind, parts) = (Kind::Walkmesh(mesh), Default::default());
        }
        let is_its_mesh = parts.len() == 1 && can_be_its_mesh;
        if is_its_mesh {
            node.kind = Kind::Mesh(parts[0].mesh);
        }
        let name = node.name.clone();
        let parent = parent.and_then(|parent| inserted.ids[parent]);
        let id = (tx.insert(Position::LastIn(parent.unwrap_or(NodeId::ROOT)), node))
            .map_err(|error| Failure(format!("{}: {}", place(), tree::cause_of(error))))?;
        inserted.ids[index] = Some(id);
        for child in attached {
            data.spend(NODE_COST, place)?;
            (tx.insert(Position::LastIn(id), child))
                .map_err(|error| Failure(format!("{}: {}", place(), tree::cause_of(error))))?;
        }
        if tx.node(id).is_some_and(|node| node.name != name) {
            notes.add(
                "Anchors were renamed, since each needs an id of its own",
                || format!("“{name}”"),
            );
        }

        if let Some(copies) = copies.filter(|_| !parts.is_empty()) {
            data.spend(NODE_COST * copies.len().saturating_mul(parts.len()), place)?;
            for (number, mut copy) in (1..).zip(copies) {
                copy.translation = (copy.translation.as_dvec3() - shift).as_vec3();
                let mut node = Node::new(format!("{name} {number}"), Kind::Group);
                node.transform = unflattened(Axes::Ours.transform(copy), &node, notes);
                insert_copy(tx, id, node, &parts)
                    .map_err(|Failure(cause)| Failure(format!("{}: {cause}", place())))?;
            }
            continue;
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

/// Inserts a node that shows a mesh, as that mesh itself or as a group of its parts.
fn insert_copy(
    tx: &mut Transaction,
    parent: NodeId,
    mut node: Node,
    parts: &[Part],
) -> Result<(), Failure> {
    if let [only] = parts {
        node.kind = Kind::Mesh(only.mesh);
        tx.insert(Position::LastIn(parent), node)?;
        return Ok(());
    }
    let name = node.name.clone();
    let group = tx.insert(Position::LastIn(parent), node)?;
    for part in parts {
        let name = part_name(tx, &name, part, parts.len());
        tx.insert(
            Position::LastIn(group),
            Node::new(name, Kind::Mesh(part.mesh)),
        )?;
    }
    Ok(())
}

/// A group, a joint or an anchor: all of a node but its mesh.
fn bare_node(
    root: &schema::Root,
    hierarchy: &Hierarchy,
    frames: &Frames,
    index: usize,
    notes: &mut Notes,
) -> Node {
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
    node.transform = transform(record, frames.translation(index, record), &node, notes);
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
    node
}

/// `translation` takes the place of the record's own.
fn transform(
    record: &schema::Node,
    translation: Vec3,
    node: &Node,
    notes: &mut Notes,
) -> Transform {
    let (transform, shear) = match record.matrix {
        Some(matrix) => {
            let matrix = Affine3A {
                translation: translation.into(),
                ..Affine3A::from_mat4(matrix.as_mat4())
            };
            Transform::decompose(thickened(Axes::Ours.matrix(matrix)), Transform::IDENTITY)
        }
        None => {
            let transform = Transform {
                translation,
                rotation: unit_rotation(record.rotation.unwrap_or(Quat::IDENTITY)),
                scale: record.scale.unwrap_or(Vec3::ONE),
            };
            (Axes::Ours.transform(transform), None)
        }
    };
    let usable = unflattened(transform, node, notes);
    if shear.is_some() && usable == transform {
        notes.add_for("Shear was left out of transforms", node);
    }
    usable
}

fn unflattened(mut transform: Transform, node: &Node, notes: &mut Notes) -> Transform {
    let is_flat = transform.scale.abs().cmplt(Vec3::splat(1e-9));
    if is_flat.any() {
        transform.scale = Vec3::select(is_flat, Vec3::splat(FLAT), transform.scale);
        notes.add_for("Scales of zero became one millionth", node);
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
