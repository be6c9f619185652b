//! Blunting corners and creases.
//!
//! Every face draws back from the bevelled vertices along its own edges. That opens a gap along
//! each bevelled edge and another at each vertex, and both are then filled.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_scene::Walkmesh;

use super::{
    Edited,
    draft::{Draft, chains, distinct},
    refuse,
};
use crate::{Edge, InMesh, Selection, Side, Topology, triangle::THINNEST};

/// No cut goes further along an edge than this, so that cuts from its two ends never meet.
const DEEPEST: f32 = 0.3;

/// Cuts off selected vertices, or turns selected edges, or those round selected faces, into strips.
/// `width` is measured along the edges that lead away. An open edge has no crease to blunt, so if
/// all are open their ends are cut off instead. The new faces are selected, or else the new vertices.
pub fn bevel(mesh: &Walkmesh, selection: &Selection, width: f32) -> Edited {
    if !(width > THINNEST && width.is_finite()) {
        return refuse("cannot bevel: the width must be above zero");
    }
    let topology = Topology::new(mesh);
    let (creases, tips) = targets(mesh, &topology, selection);
    let faces = Selection::Vertices(tips.clone()).touched_faces(mesh, &topology);
    if faces.is_empty() {
        return refuse("cannot bevel: select vertices, edges or faces");
    }
    let is_tangled = |&face: &u32| {
        let face = mesh.face(face);
        distinct(face.corners).count() < 3
            || Edge::of_face(face)
                .iter()
                .any(|&edge| topology.sides_along(edge).count() > 2)
    };
    if faces.iter().any(is_tangled) {
        return refuse(
            "cannot bevel here: a face is degenerate, or an edge has more than two faces",
        );
    }
    let step = |from: u32, to: u32| -> Vec3 {
        let along = mesh.vertex(to) - mesh.vertex(from);
        along * (width / along.length()).min(DEEPEST)
    };
    let mut draft = Draft::new(mesh);
    let mut cuts = BTreeMap::new();
    // What each side's two ends become, and the rim of the gap at each vertex.
    let mut drawn_back = BTreeMap::<Side, [u32; 2]>::new();
    let mut gaps = BTreeMap::<u32, Vec<[u32; 2]>>::new();
    for &index in &faces {
        let corners = Side::of_face(index).map(|side| {
            let ([tip, next], [last, _]) = (side.ends(mesh), side.previous().ends(mesh));
            if !tips.contains(&tip) {
                return [tip; 2];
            }
            let at = mesh.vertex(tip);
            let mut cut = |to: u32| {
                *cuts
                    .entry([tip, to])
                    .or_insert_with(|| draft.add_vertex(at + step(tip, to)))
            };
            match [last, next].map(|other| creases.contains(&Edge::new(tip, other))) {
                [false, false] => {
                    let (first, second) = (cut(last), cut(next));
                    gaps.entry(tip).or_default().push([second, first]);
                    [first, second]
                }
                [true, false] => [cut(next); 2],
                [false, true] => [cut(last); 2],
                [true, true] => [draft.add_vertex(at + step(tip, last) + step(tip, next)); 2],
            }
        });
        for side in Side::of_face(index) {
            let ends = [corners[side.index()][1], corners[side.next().index()][0]];
            draft.pass_on(side.ends(mesh), ends);
            drawn_back.insert(side, ends);
        }
        let mut ring = corners.concat();
        ring.dedup();
        draft.remove(index);
        draft.add_polygon(&ring, mesh.face(index).material);
    }
    let first_new = draft.next_face();
    for &edge in &creases {
        let side = topology.sides_along(edge).next();
        let Some((side, other)) = side.and_then(|side| Some((side, topology.across(side)?))) else {
            continue;
        };
        let ([a, b], [c, d], [from, to]) = (drawn_back[&side], drawn_back[&other], side.ends(mesh));
        draft.add_polygon(&[b, a, d, c], mesh.face(side.face()).material);
        gaps.entry(from).or_default().push([d, a]);
        gaps.entry(to).or_default().push([b, c]);
    }
    for (tip, rim) in gaps {
        let material = topology
            .faces_round(tip)
            .min()
            .map_or(0, |face| mesh.face(face).material);
        for mut ring in chains(rim) {
            if ring.first() == ring.last() {
                ring.pop();
            } else {
                bridge_transition(&mut draft, ring[ring.len() - 1], ring[0]);
            }
            draft.add_polygon(&ring, material);
        }
    }
    let made = if draft.next_face() > first_new {
        draft.faces_since(first_new)
    } else {
        Selection::Vertices(cuts.into_values().collect())
    };
    draft.finish(made)
}

/// The edges to widen, and the vertices to cut off.
fn targets(
    mesh: &Walkmesh,
    topology: &Topology,
    selection: &Selection,
) -> (BTreeSet<Edge>, BTreeSet<u32>) {
    let mut edges = selection.edges(mesh, topology);
    match selection {
        Selection::Vertices(_) => return (BTreeSet::new(), selection.vertices(mesh)),
        Selection::Edges(_) => {}
        Selection::Faces(faces) => edges.retain(|&edge| {
            topology
                .sides_along(edge)
                .filter(|side| faces.contains(&side.face()))
                .count()
                == 1
        }),
    }
    let is_crease = |edge: &Edge| {
        topology
            .sides_along(*edge)
            .all(|side| topology.across(side).is_some())
    };
    let creases = BTreeSet::from_iter(edges.iter().copied().filter(is_crease));
    let blunted = if creases.is_empty() { &edges } else { &creases };
    let tips = blunted.iter().flat_map(|edge| edge.ends()).collect();
    (creases, tips)
}

/// A corner cut from the middle of a doorway leaves an edge that is part of the doorway.
fn bridge_transition(draft: &mut Draft, from: u32, to: u32) {
    let room = |side: [u32; 2]| draft.transitions.get(&side).copied();
    let before = draft
        .round(from)
        .find_map(|(_, [_, _, last])| room([last, from]));
    let after = draft
        .round(to)
        .find_map(|(_, [_, next, _])| room([to, next]));
    if let Some(room) = before.filter(|_| before == after) {
        draft.transitions.insert([from, to], room);
        for (face, apex) in Vec::from_iter(draft.along(from, to)) {
            draft.replace(face, [from, to, apex]);
        }
    }
}
