//! Making faces where there are none.

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_scene::Walkmesh;
use rustc_hash::FxHashMap;

use super::{Edited, draft::Draft, refuse};
use crate::{
    InMesh, Selection, Side, Topology,
    polygon::{area_vector, triangulate},
    triangle::cross,
};

/// A corner of a face that is being drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Corner {
    /// A vertex that the mesh has.
    Vertex(u32),
    /// A new vertex at this place.
    Point(Vec3),
}

/// Adds a polygon, as triangles, and selects it. The corners may go round either way: it faces as
/// its neighbours do, or else up.
pub fn draw_face(mesh: &Walkmesh, corners: &[Corner], material: u32) -> Edited {
    let (mut draft, mut ring) = (Draft::new(mesh), Vec::new());
    for &corner in corners {
        ring.push(match corner {
            Corner::Vertex(vertex) if vertex < mesh.vertex_count() => vertex,
            Corner::Vertex(_) => {
                return refuse("cannot draw this face: one of its vertices has gone");
            }
            Corner::Point(at) => draft.add_vertex(at),
        });
    }
    if ring.len() < 3 || BTreeSet::from_iter(&ring).len() < ring.len() {
        return refuse("cannot draw this face: it needs three or more different corners");
    }
    let clashes = |ring: &[u32]| {
        (0..ring.len()).any(|at| {
            draft
                .along(ring[at], ring[(at + 1) % ring.len()])
                .next()
                .is_some()
        })
    };
    let is_down = |ring: &[u32]| area_vector(&draft.vertices, ring).normalize_or_zero().z < -1e-3;
    if is_down(&ring) {
        ring.reverse();
    }
    if clashes(&ring) {
        ring.reverse();
        if clashes(&ring) || is_down(&ring) {
            return refuse("cannot draw this face: it would lie over a face that is there");
        }
    }
    let up = area_vector(&draft.vertices, &ring);
    let Some(triangles) = triangulate(&draft.vertices, &ring, up, &|a, b| draft.has_edge(a, b))
    else {
        return refuse("cannot draw this face: its corners are in a line, or its edges cross");
    };
    triangles
        .into_iter()
        .for_each(|corners| _ = draft.add(corners, material));
    let made = draft.faces_since(mesh.face_count());
    draft.finish(made)
}

/// Draws a face through the selected vertices, taken in order round their middle.
pub fn face_from_vertices(mesh: &Walkmesh, selection: &Selection, material: u32) -> Edited {
    let mut vertices = Vec::from_iter(selection.vertices(mesh));
    let (Some(centre), 3..) = (selection.centre(mesh), vertices.len()) else {
        return refuse("cannot make a face: select three or more vertices");
    };
    let spoke = |vertex: u32| mesh.vertex(vertex) - centre;
    let longer = |a: Vec3, b: Vec3| {
        if b.length_squared() > a.length_squared() {
            b
        } else {
            a
        }
    };
    let first = vertices
        .iter()
        .map(|&at| spoke(at))
        .fold(Vec3::ZERO, longer);
    let up = vertices
        .iter()
        .map(|&at| first.cross(spoke(at)))
        .fold(Vec3::ZERO, longer)
        .normalize_or_zero();
    let angle = |vertex: u32| {
        first
            .cross(spoke(vertex))
            .dot(up)
            .atan2(first.dot(spoke(vertex)))
    };
    vertices.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
    draw_face(
        mesh,
        &Vec::from_iter(vertices.into_iter().map(Corner::Vertex)),
        material,
    )
}

/// Closes each hole whose rim the selection touches, in the material beside it, and selects the
/// new faces.
pub fn fill_holes(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let (vertices, mut draft) = (selection.vertices(mesh), Draft::new(mesh));
    let mut reason = "cannot fill: select a vertex or an edge on the rim of a hole";
    let outlines = Topology::new(mesh).boundary_loops();
    for sides in outlines.iter().flat_map(|sides| simple_loops(mesh, sides)) {
        let ring = Vec::from_iter(sides.iter().rev().map(|side| side.ends(mesh)[0]));
        if ring.len() < 3 || !ring.iter().any(|vertex| vertices.contains(vertex)) {
            continue;
        }
        let up = area_vector(&draft.vertices, &ring);
        let around: Vec3 = sides
            .iter()
            .map(|side| cross(mesh.triangle(mesh.face(side.face()))))
            .sum();
        if up.normalize_or_zero().dot(around.normalize_or_zero()) < -0.1 {
            reason = "cannot fill: this is the outline of an island, not a hole";
        } else if let Some(triangles) =
            triangulate(&draft.vertices, &ring, up, &|a, b| draft.has_edge(a, b))
        {
            let material = mesh.face(sides[0].face()).material;
            triangles
                .into_iter()
                .for_each(|corners| _ = draft.add(corners, material));
        } else {
            reason = "cannot fill this hole: it has no width, or its rim crosses itself";
        }
    }
    if draft.next_face() == mesh.face_count() {
        return refuse(reason);
    }
    let made = draft.faces_since(mesh.face_count());
    draft.finish(made)
}

/// A hole that touches the outline or another hole at a vertex shares a loop with it. This parts them.
fn simple_loops(mesh: &Walkmesh, sides: &[Side]) -> Vec<Vec<Side>> {
    let (mut loops, mut open) = (Vec::new(), Vec::new());
    let mut places = FxHashMap::default();
    for &side in sides {
        let [from, to] = side.ends(mesh);
        places.insert(from, open.len());
        open.push(side);
        if let Some(&place) = places.get(&to) {
            let closed = open.split_off(place);
            closed
                .iter()
                .for_each(|side| _ = places.remove(&side.ends(mesh)[0]));
            loops.push(closed);
        }
    }
    loops
}
