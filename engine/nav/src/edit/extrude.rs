//! Drawing new faces out of edges, and raising faces on walls.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_scene::{Surfaces, Walkmesh};

use super::{
    Edited,
    draft::{Draft, sides},
    refuse,
};
use crate::{
    Edge, InMesh, Selection, Side, Topology,
    triangle::{cross, normal},
};

/// Selected faces move by `offset`, and walls join them to where they were. Otherwise a strip
/// grows from the selected open edges, whose transitions move out to its far side.
/// What has moved is selected, so the offset may be zero if a drag is to follow.
pub fn extrude(
    mesh: &Walkmesh,
    selection: &Selection,
    offset: Vec3,
    surfaces: &Surfaces,
) -> Edited {
    let topology = Topology::new(mesh);
    let faces = selection.faces(mesh, &topology);
    let rim = rim(mesh, &topology, selection, &faces);
    if rim.is_empty() && faces.is_empty() {
        return refuse("cannot extrude: select faces, or edges that border only one face");
    }
    let mut draft = Draft::new(mesh);
    let ends = BTreeSet::from_iter(rim.iter().flat_map(|side| side.ends(mesh)));
    let copies = BTreeMap::from_iter(
        ends.iter()
            .map(|&end| (end, draft.add_vertex(mesh.vertex(end) + offset))),
    );
    let copy = |vertex: u32| copies.get(&vertex).copied().unwrap_or(vertex);
    if faces.is_empty() {
        let mut far_edges = BTreeSet::new();
        for side in rim {
            let (face, [a, b]) = (mesh.face(side.face()), side.ends(mesh));
            draft.pass_on([a, b], [copy(a), copy(b)]);
            draft.transitions.remove(&[a, b]);
            draft.replace(side.face(), face.corners);
            draft.add([b, a, copy(a)], face.material);
            draft.add([b, copy(a), copy(b)], face.material);
            far_edges.insert(Edge::new(copy(a), copy(b)));
        }
        return draft.finish(Selection::Edges(far_edges));
    }
    let raised = Selection::Faces(faces.clone());
    for &inner in raised.vertices(mesh).difference(&ends) {
        draft.vertices[inner as usize] += offset;
    }
    // A transition on the rim stays at the foot of the wall, where the other room still is.
    let feet = BTreeSet::from_iter(rim.iter().map(|side| side.ends(mesh)));
    for face in faces {
        let corners = mesh.face(face).corners;
        for side in sides(corners)
            .into_iter()
            .filter(|side| !feet.contains(side))
        {
            draft.pass_on(side, side.map(copy));
        }
        draft.replace(face, corners.map(copy));
    }
    for side in rim {
        let (mut material, [a, b]) = (mesh.face(side.face()).material, side.ends(mesh));
        if surfaces.is_walkable(material) {
            material = surfaces.wall();
        }
        draft.add([a, b, copy(b)], material);
        draft.add([a, copy(b), copy(a)], material);
    }
    draft.finish(raised)
}

/// The way that [`extrude`] would most likely be wanted to go: along the normal of faces, or
/// outwards from edges. It has unit length.
pub fn extrusion_direction(mesh: &Walkmesh, topology: &Topology, selection: &Selection) -> Vec3 {
    let faces = selection.faces(mesh, topology);
    let triangle = |face: u32| mesh.triangle(mesh.face(face));
    let outwards = |side: Side| {
        let [from, to] = side.points(mesh);
        (to - from).cross(normal(triangle(side.face())))
    };
    let sum: Vec3 = if faces.is_empty() {
        rim(mesh, topology, selection, &faces)
            .into_iter()
            .map(outwards)
            .sum()
    } else {
        faces.iter().map(|&face| cross(triangle(face))).sum()
    };
    sum.normalize_or(Vec3::Z)
}

/// The sides round some faces or, with none, the selected open sides.
fn rim(
    mesh: &Walkmesh,
    topology: &Topology,
    selection: &Selection,
    faces: &BTreeSet<u32>,
) -> Vec<Side> {
    let is_rim = |side: &Side| {
        topology
            .across(*side)
            .is_none_or(|other| !faces.is_empty() && !faces.contains(&other.face()))
    };
    if faces.is_empty() {
        let edges = selection.edges(mesh, topology).into_iter();
        edges
            .flat_map(|edge| topology.sides_along(edge))
            .filter(is_rim)
            .collect()
    } else {
        faces
            .iter()
            .flat_map(|&face| Side::of_face(face))
            .filter(is_rim)
            .collect()
    }
}
