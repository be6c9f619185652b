//! Inserts a file's nodes, with their transforms and meshes.

use glam::{Affine3A, DVec3, Quat, Vec3, Vec3A};
use maquette_geom::Transform;
use maquette_scene::{
    Joint, JointKind, Kind, Node, NodeId, Position, Resource, Transaction, Value,
};
use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::{
    data::Data,
    entities::Entities,
    frames::Frames,
    hierarchy::Hierarchy,
    instances,
    meshes::{Meshes, Model, Part},
    morphs,
    records::given_name,
    scenes::Scenes,
    walkmeshes,
};
use crate::{
    gltf::{
        kept::{Kept, Leftovers},
        schema,
        schema::{INSTANCING, LIGHTS},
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
    scenes: &Scenes,
    hierarchy: &Hierarchy,
    frames: &Frames,
    entities: &Entities,
    notes: &mut Notes,
) -> Result<Inserted, Failure> {
    let mut meshes = Meshes::new(data.root);
    // What stands for each scene so far. A scene's group comes after the nodes of those before it.
    let (mut groups, mut named_meshes) = (vec![NodeId::ROOT], FxHashSet::default());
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
        let model = (record.mesh)
            .map(|mesh| meshes.model(tx, data, mesh, mesh_shift, place, notes))
            .transpose()?
            .unwrap_or_default();
        let mut parts = model.parts.as_slice();
        let mut node = bare_node(data.root, hierarchy, frames, index, notes);
        let (&scene, further) = hierarchy.scenes[index].split_first().unwrap_or((&0, &[]));
        while groups.len() <= scene {
            groups.push(scenes.insert_group(tx, groups.len(), notes)?);
        }
        Kept::edit(&mut node, |kept| {
            kept.extensions =
                Leftovers::new(&record.extensions, &Json::Null, &[INSTANCING, LIGHTS]).extensions;
            if hierarchy.parents[index].is_none() {
                kept.also_in = further.iter().map(|&scene| scenes.all[scene].0).collect();
            }
        });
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
            && let Some(mesh) = walkmeshes::of_parts(tx, parts, &hierarchy.own[index])
        {
            let mesh = mesh.map_err(|cause| Failure(format!("{}: {cause}", place())))?;
            // Each node has a copy of its own.
            data.spend(mesh.face_count() as usize, place)?;
            (node.kind, parts) = (Kind::Walkmesh(mesh), Default::default());
        }
        let is_its_mesh = parts.len() == 1 && can_be_its_mesh;
        if is_its_mesh {
            wear(&mut node, &parts[0]);
        }
        if let Some(mesh) = record.mesh.filter(|_| !parts.is_empty()) {
            describe_mesh(
                &data.root.meshes[mesh],
                record,
                &model,
                named_meshes.insert(mesh),
                &mut node,
            );
        }
        data.spend(weight_of(&node), place)?;
        let name = node.name.clone();
        let holder = match parent {
            // A wrapper is not inserted, and what it holds is at the top of its scene.
            Some(parent) => inserted.ids[parent]
                .unwrap_or_else(|| groups[hierarchy.scenes[parent].first().copied().unwrap_or(0)]),
            None => groups[scene],
        };
        let id = (tx.insert(Position::LastIn(holder), node))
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
                // The parts of a copy are too far below the node to take their weights from it.
                if parts.len() > 1 {
                    morphs::set_weights(
                        &model.targets,
                        weights(&data.root.meshes[record.mesh.unwrap_or(0)], record),
                        &mut node,
                    );
                }
                insert_copy(tx, data, id, node, parts)
                    .map_err(|Failure(cause)| Failure(format!("{}: {cause}", place())))?;
            }
            continue;
        }
        for part in parts.iter() {
            data.spend(NODE_COST, place)?;
            let part_id = if is_its_mesh {
                id
            } else {
                insert_part(tx, data, id, &name, part, parts.len())?
            };
            if let Some((skin, last_bone)) = record.skin.zip(part.geometry.last_bone) {
                check_bone(data.root, skin, last_bone, place)?;
                // Each skinned node has a bent copy of its own.
                data.spend(part.geometry.vertices, place)?;
                inserted.skinned.push((part_id, skin));
            }
        }
    }
    for scene in groups.len()..scenes.all.len() {
        scenes.insert_group(tx, scene, notes)?;
    }
    Ok(inserted)
}

/// Gives a node the weights of its mesh, and what else is kept of that. Only the first node that
/// shows a mesh needs its name.
fn describe_mesh(
    mesh: &schema::Mesh,
    record: &schema::Node,
    model: &Model,
    is_first: bool,
    node: &mut Node,
) {
    morphs::set_weights(&model.targets, weights(mesh, record), node);
    let mut leftovers = Leftovers::new(&mesh.extensions, &mesh.extras, &[]);
    if let Some(extras) = leftovers.extras.as_object_mut() {
        extras.retain(|key, _| key != schema::TARGET_NAMES || model.targets.is_empty());
        if extras.is_empty() {
            leftovers.extras = Json::Null;
        }
    }
    let name = mesh
        .name
        .clone()
        .filter(|name| is_first && *name != node.name);
    Kept::edit(node, |kept| {
        (kept.mesh, kept.mesh_name) = (leftovers, name);
        kept.mesh_weights = (!record.weights.is_empty()).then(|| mesh.weights.clone());
    });
}

fn weights<'a>(mesh: &'a schema::Mesh, record: &'a schema::Node) -> &'a [f32] {
    if record.weights.is_empty() {
        &mesh.weights
    } else {
        &record.weights
    }
}

/// What a node's fields take of the allowance. Many nodes may each get a copy of the same text.
fn weight_of(node: &Node) -> usize {
    let text = |value: &Value| {
        if let Value::Text(text) = value {
            text.len()
        } else {
            0
        }
    };
    node.fields
        .iter()
        .map(|(key, value)| 4 + (key.len() + text(value)) / 8)
        .sum()
}

/// Makes a node one of a mesh's primitives.
fn wear(node: &mut Node, part: &Part) {
    node.kind = Kind::Mesh(part.mesh);
    Kept::edit(node, |kept| kept.primitive = part.leftovers.clone());
}

/// Inserts one of a mesh's `parts` primitives under the node that shows it.
fn insert_part(
    tx: &mut Transaction,
    data: &Data,
    parent: NodeId,
    parent_name: &str,
    part: &Part,
    parts: usize,
) -> Result<NodeId, Failure> {
    let name = part_name(tx, parent_name, part, parts);
    let mut node = Node::new(&name, Kind::Group);
    wear(&mut node, part);
    Kept::edit(&mut node, |kept| kept.part = Some(name));
    data.spend(weight_of(&node), || format!("“{parent_name}”"))?;
    Ok(tx.insert(Position::LastIn(parent), node)?)
}

/// Inserts a node that shows a mesh, as that mesh itself or as a group of its parts.
fn insert_copy(
    tx: &mut Transaction,
    data: &Data,
    parent: NodeId,
    mut node: Node,
    parts: &[Part],
) -> Result<(), Failure> {
    if let [only] = parts {
        wear(&mut node, only);
        data.spend(weight_of(&node), || format!("“{}”", node.name))?;
        tx.insert(Position::LastIn(parent), node)?;
        return Ok(());
    }
    let name = node.name.clone();
    data.spend(weight_of(&node), || format!("“{name}”"))?;
    let group = tx.insert(Position::LastIn(parent), node)?;
    for part in parts {
        insert_part(tx, data, group, &name, part, parts.len())?;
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
