//! Writes the tree of nodes.
//!
//! glTF places a skinned mesh by its bones alone, and its validator warns of one that has a parent
//! or a transform. So such a mesh goes to the top of the scene, with a note of where it belongs.

use std::{collections::BTreeSet, rc::Rc};

use glam::{DVec3, Quat, Vec2, Vec3};
use maquette_scene::{Kind, Node, Slot};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{
    clips,
    layout::{NodePlan, Purpose},
    meshes::Meshes,
    morphs::{Morphed, Targets},
    output::Output,
    skins::Skins,
};
use crate::{
    gltf::{
        extras::{Home, Own},
        kept::Kept,
        optics,
        schema::{self, LIGHTS, append},
        space::{Axes, unit_rotation, widened},
        units::Units,
    },
    objects::{self, Area},
    origin,
    y_up::precise_y_up,
};

/// Returns the nodes at the top of each of the layout's scenes, and the morph targets of the nodes.
pub fn write(layout: &NodePlan, units: Units, output: &mut Output) -> (Vec<Vec<usize>>, Targets) {
    let (mut meshes, mut skins, mut targets) =
        (Meshes::default(), Skins::default(), Targets::default());
    for (index, &slot) in layout.slots.iter().enumerate() {
        let placed = &layout.graph[slot];
        let kept = Kept::of(&placed.node);
        let mut record = schema::Node {
            extensions: kept.extensions.clone(),
            ..bare_record(&placed.node)
        };
        if let Kind::Tiles(_) | Kind::Sprite(_) = placed.node.kind {
            output.notes.add_tiles_and_entities(&placed.node);
        }
        if layout.is_drawn(slot) {
            if matches!(placed.node.kind, Kind::Instance(_)) && placed.drawable.is_none() {
                output.notes.add_copy(&placed.node);
            }
            let morphs = meshes.write(layout, slot, &kept, &mut skins, &mut record, output);
            if !morphs.is_empty() {
                targets.insert(
                    slot,
                    Morphed {
                        node: index,
                        morphs,
                    },
                );
            }
            write_optics(&placed.node, kept, units, &mut record, output);
        }
        output.adopt(&mut record.extensions);
        output.root.nodes.push(record);
    }
    skins.add_rigid_skeletons(layout, output);
    (arrange(layout, &mut targets, output), targets)
}

/// Gives the record of an entity its light or its camera.
fn write_optics(
    node: &Node,
    kept: Kept,
    units: Units,
    record: &mut schema::Node,
    output: &mut Output,
) {
    if let Some(mut light) = optics::light(node, kept.light, units) {
        output.adopt(&mut light.extensions);
        let index = output.share(|root| &mut root.extensions.lights.lights, light);
        (record.extensions).insert(LIGHTS.to_owned(), json!({ "light": index }));
    }
    if let Some(mut camera) = optics::camera(node, kept.camera) {
        output.adopt(&mut camera.extensions);
        camera
            .perspective
            .iter_mut()
            .for_each(|lens| output.adopt(&mut lens.extensions));
        camera
            .orthographic
            .iter_mut()
            .for_each(|lens| output.adopt(&mut lens.extensions));
        record.camera = Some(output.share(|root| &mut root.cameras, camera));
    }
}

fn bare_record(node: &Node) -> schema::Node {
    let transform = Axes::Gltf.transform(node.transform);
    schema::Node {
        name: Some(node.name.clone()),
        translation: Some(transform.translation.to_array().map(widened).into())
            .filter(|&at| at != DVec3::ZERO),
        rotation: Some(unit_rotation(transform.rotation)).filter(|&turn| turn != Quat::IDENTITY),
        scale: Some(transform.scale).filter(|&scale| scale != Vec3::ONE),
        ..schema::Node::default()
    }
}

/// Gives each node its parent and its `extras`, and returns those at the top of each scene.
fn arrange(layout: &NodePlan, targets: &mut Targets, output: &mut Output) -> Vec<Vec<usize>> {
    let parents = Vec::from_iter(
        layout
            .slots
            .iter()
            .map(|&slot| layout.index(layout.graph[slot].parent.unwrap_or(Slot::ROOT))),
    );
    // Others depend on these, so they stay where they are even if their meshes go.
    let mut is_needed = FxHashSet::from_iter(parents.iter().flatten().copied());
    is_needed.extend(output.root.skins.iter().flat_map(|skin| &skin.joints));
    is_needed.extend(clips::targets(layout));

    let mut tops = vec![Vec::new(); layout.scenes.len()];
    let origin =
        origin::recorded(layout.document.root()).filter(|_| layout.purpose == Purpose::Whole);
    let mut wrappers = vec![None; tops.len()];
    if origin.is_some() || has_scattered_skin(&output.root.skins, &parents) {
        for (tops, wrapper) in tops.iter_mut().zip(&mut wrappers) {
            tops.push(*wrapper.insert(add_wrapper(layout, origin, output)));
        }
    }
    let mut scenes_of: Vec<Rc<[usize]>> = Vec::new();
    let mut children_so_far = vec![0; output.root.nodes.len()];
    for (index, &slot) in layout.slots.iter().enumerate() {
        let node = &layout.with_all_fields(slot, &mut output.notes);
        let mut own = Own::of(node);
        describe_object(layout, slot, &mut own, output);
        // The rooms of a level that is placed in another do not count as that one's.
        match layout.graph[slot].address.own() {
            Some(id) => own.set_room(id, node),
            None => output.notes.add_room(node),
        }
        let scenes = parents[index].map_or_else(
            || scenes_showing(layout, slot),
            |above| scenes_of[above].clone(),
        );
        scenes_of.push(scenes.clone());
        let mut add_top = |top| scenes.iter().for_each(|&scene| tops[scene].push(top));
        let mut parent = parents[index].or(wrappers[scenes[0]]);
        if parent != parents[index] && scenes.len() > 1 {
            output.notes.add_for(
                "Objects that several scenes share are in only the first",
                node,
            );
        }
        let home = parent.map(|parent| {
            children_so_far[parent] += 1;
            Home {
                parent,
                place: children_so_far[parent] - 1,
            }
        });
        let record = &mut output.root.nodes[index];
        let is_skinned = record.skin.is_some();
        if is_skinned && !is_needed.contains(&index) {
            (record.translation, record.rotation, record.scale) = (None, None, None);
            (own.home, parent) = (home, None);
        }
        record.extras = own.write(node, &mut output.notes);
        match parent {
            Some(parent) => output.root.nodes[parent].children.push(index),
            None => add_top(index),
        }
        if is_skinned && is_needed.contains(&index) {
            let split = split_off_mesh(index, &node.name, output);
            add_top(split);
            targets
                .entry(slot)
                .and_modify(|morphed| morphed.node = split);
            children_so_far[index] += 1;
        }
    }
    tops
}

/// The places among the layout's scenes of those that show a node at the top, starting with its own.
fn scenes_showing(layout: &NodePlan, slot: Slot) -> Rc<[usize]> {
    let placed = &layout.graph[slot];
    let own = layout
        .scenes
        .iter()
        .position(|&(_, group)| Some(group) == placed.parent)
        .unwrap_or(0);
    let further = Kept::of(&placed.node).also_in.into_iter();
    let further =
        further.filter_map(|index| layout.scenes.binary_search_by_key(&index, |it| it.0).ok());
    let further = BTreeSet::from_iter(further.filter(|&scene| scene != own));
    [own].into_iter().chain(further).collect()
}

/// Notes a node's id, an entity's outline, and whether the node is only the look of an entity.
fn describe_object(layout: &NodePlan, slot: Slot, own: &mut Own, output: &mut Output) {
    let (graph, placed) = (layout.graph, &layout.graph[slot]);
    own.id = layout.id(slot);
    own.look = placed.parent.is_some_and(|above| {
        objects::class_id(&graph[above]).is_some()
            && placed.address.holder() == graph[above].address
    });
    if let Some(area) = Area::of(graph, slot, &mut output.notes) {
        let corner = |at: &Vec2| Axes::Gltf.vector(at.extend(area.floor));
        let polygons = area.polygons.iter();
        own.outline = polygons.map(|it| it.iter().map(corner).collect()).collect();
    }
}

/// Moves a node's skinned mesh to a new node, which will come back as its first child.
fn split_off_mesh(index: usize, name: &str, output: &mut Output) -> usize {
    let node = Node::new(format!("{name} mesh"), Kind::Group);
    let mut own = Own::default();
    own.home = Some(Home {
        parent: index,
        place: 0,
    });
    let record = schema::Node {
        mesh: output.root.nodes[index].mesh.take(),
        skin: output.root.nodes[index].skin.take(),
        weights: std::mem::take(&mut output.root.nodes[index].weights),
        extras: own.write(&node, &mut output.notes),
        ..bare_record(&node)
    };
    append(&mut output.root.nodes, record)
}

/// Whether the bones of some skin have no common root, which glTF demands.
fn has_scattered_skin(skins: &[schema::Skin], parents: &[Option<usize>]) -> bool {
    let mut top_of = Vec::with_capacity(parents.len());
    for (index, parent) in parents.iter().enumerate() {
        top_of.push(parent.map_or(index, |parent| top_of[parent]));
    }
    let mut pairs = skins.iter().flat_map(|skin| skin.joints.windows(2));
    pairs.any(|pair| top_of[pair[0]] != top_of[pair[1]])
}

/// Adds a node to hold all the others, which stands at the document's origin.
fn add_wrapper(layout: &NodePlan, origin: Option<DVec3>, output: &mut Output) -> usize {
    let node = Node::new(&layout.document.root().name, Kind::Group);
    let mut own = Own::default();
    own.wrapper = true;
    let record = schema::Node {
        translation: origin.map(precise_y_up),
        extras: own.write(&node, &mut output.notes),
        ..bare_record(&node)
    };
    append(&mut output.root.nodes, record)
}
