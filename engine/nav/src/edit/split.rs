//! Cutting the same ground into other triangles.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{Face, Walkmesh};

use super::{
    Edited, Refusal,
    draft::{Draft, sides},
    refuse,
};
use crate::{
    Edge, InMesh, Selection, Topology,
    triangle::{centre, cross, is_degenerate},
};

/// Cuts each face in three at its middle, and selects the new vertices. Nothing is renumbered, so
/// with a selection of faces it costs only what it touches.
pub fn split_faces(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let faces = match selection {
        Selection::Faces(faces) => faces.range(..mesh.face_count()).copied().collect(),
        _ => selection.faces(mesh, &Topology::new(mesh)),
    };
    if faces.is_empty() {
        return refuse("cannot split: select a face");
    }
    let (mut middles, mut replaced, mut added) = (Vec::new(), Vec::new(), Vec::new());
    for (middle, index) in (mesh.vertex_count()..).zip(faces) {
        let face = mesh.face(index);
        let [first, second, third] = [0, 1, 2].map(|side| Face {
            corners: [face.corners[side], face.corners[(side + 1) % 3], middle],
            transitions: [face.transitions[side], None, None],
            ..*face
        });
        middles.push(centre(mesh.triangle(face)));
        replaced.push((index, first));
        added.extend([second, third]);
    }
    let split = mesh
        .extended(&middles, &added)
        .and_then(|more| more.with_faces(replaced))
        .map_err(Refusal)?;
    let middles = (mesh.vertex_count()..split.vertex_count()).collect();
    Ok((split, Selection::Vertices(middles)))
}

/// Halves each edge, and selects the new vertices. A face with all its edges cut becomes four.
pub fn split_edges(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let topology = Topology::new(mesh);
    let edges = selection.edges(mesh, &topology);
    if edges.is_empty() {
        return refuse("cannot split: select an edge");
    }
    let mut draft = Draft::new(mesh);
    let middles = BTreeMap::from_iter(edges.iter().map(|&edge| {
        let [a, b] = edge.points(mesh);
        (edge, draft.add_vertex(a.midpoint(b)))
    }));
    for index in Selection::Edges(edges).faces(mesh, &topology) {
        let face = mesh.face(index);
        let inner = Edge::of_face(face).map(|edge| middles[&edge]);
        for ([from, to], middle) in sides(face.corners).into_iter().zip(inner) {
            draft.pass_on([from, to], [from, middle]);
            draft.pass_on([from, to], [middle, to]);
        }
        draft.replace(index, inner);
        for at in 0..3 {
            draft.add(
                [face.corners[at], inner[at], inner[(at + 2) % 3]],
                face.material,
            );
        }
    }
    for (edge, &middle) in &middles {
        draft.split_edge(edge.ends(), middle);
    }
    draft.finish(Selection::Vertices(middles.into_values().collect()))
}

/// Turns each edge to join the other two corners of its faces. Of selected faces, it turns the
/// edges between them. Edges that cannot turn stay, unless that is all of them.
pub fn flip_edges(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let topology = Topology::new(mesh);
    let mut edges = selection.edges(mesh, &topology);
    if let Selection::Faces(faces) = selection {
        edges.retain(|&edge| {
            topology
                .sides_along(edge)
                .filter(|side| faces.contains(&side.face()))
                .count()
                > 1
        });
    }
    let (mut draft, mut turned) = (Draft::new(mesh), BTreeSet::new());
    let mut reason = "cannot flip: select an edge, or the two faces beside it";
    for edge in edges {
        match flip(&mut draft, edge.ends()) {
            Ok(new) => _ = turned.insert(new),
            Err(why) => reason = why,
        }
    }
    if turned.is_empty() {
        return refuse(reason);
    }
    draft.finish(match selection {
        Selection::Faces(_) => selection.clone(),
        _ => Selection::Edges(turned),
    })
}

pub(crate) fn flip(draft: &mut Draft, [a, b]: [u32; 2]) -> Result<Edge, &'static str> {
    let (going, coming) = (
        Vec::from_iter(draft.along(a, b)),
        Vec::from_iter(draft.along(b, a)),
    );
    let (&[(left, c)], &[(right, d)]) = (&going[..], &coming[..]) else {
        return Err(match going.len() + coming.len() {
            ..2 => "cannot flip this edge: it borders only one face",
            2 => "cannot flip this edge: its faces point opposite ways",
            _ => "cannot flip this edge: it borders more than two faces",
        });
    };
    if c == d || left == right || draft.has_edge(c, d) {
        return Err("cannot flip this edge: the other two corners are already joined");
    }
    let up = cross(draft.triangle([a, b, c])) + cross(draft.triangle([b, a, d]));
    let new = [[d, c, a], [c, d, b]];
    let folds = |triangle| is_degenerate(triangle) || cross(triangle).dot(up) <= 0.0;
    if new.iter().any(|&corners| folds(draft.triangle(corners))) {
        return Err("cannot flip this edge: its two faces do not make a convex shape");
    }
    for (old, new) in [([a, b], [d, c]), ([b, a], [c, d])] {
        let room = draft.transitions.remove(&old);
        draft.transitions.extend(room.map(|room| (new, room)));
    }
    draft.replace(left, new[0]);
    draft.replace(right, new[1]);
    Ok(Edge::new(c, d))
}
