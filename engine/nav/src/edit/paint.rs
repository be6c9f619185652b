//! Changing what faces say, and not where they are. These copy only the chunks that they touch.

use std::collections::{BTreeMap, BTreeSet};

use maquette_scene::{Face, NodeId, Walkmesh};

use super::{Edited, Refusal, refuse};
use crate::{InMesh, Selection, Side, Topology};

/// Gives the selected faces a material. With a selection of faces it costs only what they do.
pub fn paint(mesh: &Walkmesh, selection: &Selection, material: u32) -> Edited {
    change_faces(mesh, selection, "cannot paint: select a face", &|face| {
        Face { material, ..face }
    })
}

/// Paints a face, and all of its material that are joined to it, and selects them.
pub fn flood_fill(mesh: &Walkmesh, topology: &Topology, face: u32, material: u32) -> Edited {
    let faces = topology.spread([face], |a, b| {
        mesh.face(a).material == mesh.face(b).material
    });
    paint(mesh, &Selection::Faces(faces), material)
}

/// Turns the selected faces over.
pub fn flip_normals(mesh: &Walkmesh, selection: &Selection) -> Edited {
    change_faces(
        mesh,
        selection,
        "cannot flip normals: select a face",
        &|mut face| {
            face.corners.reverse();
            face.transitions.swap(0, 1);
            face
        },
    )
}

/// Leads the selected edges to a room, or with `None` clears them. Only an edge of the mesh or of a
/// material can lead anywhere; of selected faces, only their own sides are changed.
pub fn set_transition(mesh: &Walkmesh, selection: &Selection, room: Option<NodeId>) -> Edited {
    let topology = Topology::new(mesh);
    let edges = selection.edges(mesh, &topology);
    let material = |side: Side| mesh.face(side.face()).material;
    let mut sides = Vec::from_iter(edges.iter().flat_map(|&edge| topology.sides_along(edge)));
    if let Selection::Faces(faces) = selection {
        sides.retain(|side| faces.contains(&side.face()));
    }
    let is_open = |side: &Side| topology.across(*side).is_none();
    if room.is_none() {
        sides.retain(|side| side.transition(mesh).is_some());
    } else if sides.iter().any(is_open) {
        sides.retain(is_open);
    } else {
        sides.retain(|&side| topology.across(side).map(material) != Some(material(side)));
    }
    if sides.is_empty() {
        return refuse(match room {
            Some(_) => "cannot mark a transition: select an edge on the rim of the walkmesh",
            None => "nothing to clear: no selected edge has a transition",
        });
    }
    let changed = with_transitions(mesh, sides.into_iter().map(|side| (side, room)))?;
    Ok((
        changed,
        selection.converted(mesh, &topology, selection.element()),
    ))
}

pub(crate) fn with_transitions(
    mesh: &Walkmesh,
    changes: impl IntoIterator<Item = (Side, Option<NodeId>)>,
) -> Result<Walkmesh, Refusal> {
    let mut faces = BTreeMap::new();
    for (side, room) in changes {
        if side.face() >= mesh.face_count() {
            return refuse("cannot set a transition: its edge has gone");
        }
        faces
            .entry(side.face())
            .or_insert(*mesh.face(side.face()))
            .transitions[side.index()] = room;
    }
    mesh.with_faces(faces).map_err(Refusal)
}

fn change_faces(
    mesh: &Walkmesh,
    selection: &Selection,
    if_none: &str,
    change: &dyn Fn(Face) -> Face,
) -> Edited {
    let faces: BTreeSet<u32> = match selection {
        Selection::Faces(faces) => faces.range(..mesh.face_count()).copied().collect(),
        _ => selection.faces(mesh, &Topology::new(mesh)),
    };
    if faces.is_empty() {
        return refuse(if_none);
    }
    let changed = mesh.with_faces(faces.iter().map(|&face| (face, change(*mesh.face(face)))));
    Ok((changed.map_err(Refusal)?, Selection::Faces(faces)))
}
