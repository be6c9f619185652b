//! Writes the tree of nodes.
//!
//! glTF places a skinned mesh by its bones alone, and its validator warns of one that has a parent
//! or a transform. So such a mesh goes to the top of the scene, with a note of where it belongs.

use glam::{DVec3, Quat, Vec2, Vec3};
use maquette_scene::{Kind, Node, Slot};
use rustc_hash::FxHashSet;

use super::{
    clips,
    layout::{NodePlan, Purpose},
    meshes::Meshes,
    output::Output,
    skins::Skins,
};
use crate::{
    gltf::{
        extras::{Home, Own},
        optics,
        schema::{self, append},
        space::{Axes, unit_rotation, widened},
    },
    objects::{self, Area},
    origin,
    y_up::precise_y_up,
};

/// Returns the nodes at the top of the scene.
pub fn write(layout: &NodePlan, output: &mut Output) -> Vec<usize> {
    let (mut meshes, mut skins) = (Meshes::default(), Skins::default());
    for &slot in &layout.slots {
        let placed = &layout.graph[slot];
        let mut record = bare_record(&placed.node);
        if let Kind::Tiles(_) | Kind::Sprite(_) = placed.node.kind {
            output.notes.add_tiles_and_entities(&placed.node);
        }
        if layout.is_drawn(slot) {
            optics::write(&placed.node, &mut record, &mut output.root);
            if matches!(placed.node.kind, Kind::Instance(_)) && placed.drawable.is_none() {
                output.notes.add_copy(&placed.node);
            }
            let binding = skins.bind(layout, slot, output);
            record.mesh = meshes.write(layout.document, placed, binding.as_ref(), output);
            record.skin = record.mesh.and(binding).map(|binding| binding.skin);
        }
        output.root.nodes.push(record);
    }
    skins.add_rigid_skeletons(layout, output);
    arrange(layout, output)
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

/// Gives each node its parent and its `extras`, and returns those that have no parent.
fn arrange(layout: &NodePlan, output: &mut Output) -> Vec<usize> {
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

    let mut tops = Vec::new();
    let origin =
        origin::recorded(layout.document.root()).filter(|_| layout.purpose == Purpose::Whole);
    let wrapper = (origin.is_some() || has_scattered_skin(&output.root.skins, &parents))
        .then(|| add_wrapper(layout, origin, output));
    tops.extend(wrapper);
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
        let mut parent = parents[index].or(wrapper);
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
            None => tops.push(index),
        }
        if is_skinned && is_needed.contains(&index) {
            tops.push(split_off_mesh(index, &node.name, output));
            children_so_far[index] += 1;
        }
    }
    tops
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
