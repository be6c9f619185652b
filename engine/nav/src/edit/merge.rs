//! Making several vertices one.

use std::collections::{BTreeMap, BTreeSet};

use glam::{I64Vec3, Vec3};
use maquette_geom::TriMesh;
use maquette_scene::{Face, Walkmesh};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Edited, Refusal,
    draft::{Draft, distinct, sides},
    refuse,
};
use crate::{InMesh, Selection, triangle::THINNEST};

/// How vertices are to become one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Merge {
    /// All of them, in their middle.
    AtCentre,
    /// All of them, at this place.
    At(Vec3),
    /// Each vertex goes to an earlier one that is within this distance, and that stays put.
    ByDistance(f32),
}

/// Faces that collapse, or that come to lie on another, are removed.
pub fn merge(mesh: &Walkmesh, selection: &Selection, how: Merge) -> Edited {
    let vertices = selection.vertices(mesh);
    let (Some(&first), Some(centre), 2..) =
        (vertices.first(), selection.centre(mesh), vertices.len())
    else {
        return refuse("cannot merge: select at least two vertices");
    };
    let mut draft = Draft::new(mesh);
    let mut gather = |point: Vec3| {
        draft.vertices[first as usize] = point;
        vertices.iter().skip(1).map(|&at| (at, first)).collect()
    };
    let moves = match how {
        Merge::AtCentre => gather(centre),
        Merge::At(point) => gather(point),
        Merge::ByDistance(distance) if distance >= 0.0 => {
            near_pairs(&draft.vertices, vertices.iter().copied(), distance)
        }
        Merge::ByDistance(_) => return refuse("cannot merge: the distance must not be negative"),
    };
    if moves.is_empty() {
        return refuse("nothing to merge: no two selected vertices are that close");
    }
    redirect(&mut draft, &moves);
    draft.finish(Selection::Vertices(vertices))
}

/// Turns an ordinary mesh into a walkmesh of one material. Vertices within 0.1 mm become one.
pub fn weld(mesh: &TriMesh, material: u32) -> Result<Walkmesh, Refusal> {
    let face = |&corners| Face {
        corners,
        material,
        transitions: [None; 3],
    };
    let faces = Vec::from_iter(
        mesh.triangles()
            .iter()
            .filter(|&&corners| distinct(corners).count() == 3)
            .map(face),
    );
    let loose = Walkmesh::new(mesh.positions(), &faces).map_err(Refusal)?;
    let mut draft = Draft::new(&loose);
    let moves = near_pairs(mesh.positions(), 0..loose.vertex_count(), THINNEST);
    redirect(&mut draft, &moves);
    Ok(draft.finish(Selection::Faces(BTreeSet::new()))?.0)
}

/// The vertices that are near an earlier one, and the nearest such that stays.
pub(crate) fn near_pairs(
    points: &[Vec3],
    vertices: impl Iterator<Item = u32>,
    distance: f32,
) -> BTreeMap<u32, u32> {
    // Cells twice the distance wide put every near point in one of eight.
    let size = 2.0 * f64::from(distance.clamp(1e-6, 1e12));
    let (mut kept, mut moves) = (FxHashMap::<I64Vec3, Vec<u32>>::default(), BTreeMap::new());
    for vertex in vertices {
        let point = points[vertex as usize];
        let scaled = point.as_dvec3() / size;
        let low = (scaled - 0.5).floor().as_i64vec3();
        let cells = (0..8)
            .filter_map(|bits| kept.get(&(low + I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2))));
        let near = cells
            .flatten()
            .map(|&other| (points[other as usize].distance(point), other));
        match near
            .filter(|&(gap, _)| gap <= distance)
            .min_by(|a, b| a.0.total_cmp(&b.0))
        {
            Some((_, other)) => _ = moves.insert(vertex, other),
            None => kept
                .entry(scaled.floor().as_i64vec3())
                .or_default()
                .push(vertex),
        }
    }
    moves
}

/// Has faces use one vertex in place of another. No vertex that is moved to may itself move.
pub(crate) fn redirect(draft: &mut Draft, moves: &BTreeMap<u32, u32>) {
    let moved = |vertex: u32| moves.get(&vertex).copied().unwrap_or(vertex);
    let ends = BTreeSet::from_iter(moves.iter().flat_map(|(&from, &to)| [from, to]));
    let touched = BTreeSet::from_iter(
        ends.iter()
            .flat_map(|&at| draft.round(at))
            .map(|(face, _)| face),
    );
    let touched = Vec::from_iter(
        touched
            .iter()
            .filter_map(|&index| Some((index, draft.face(index)?.corners))),
    );
    for side in touched.iter().flat_map(|&(_, corners)| sides(corners)) {
        draft.pass_on(side, side.map(moved));
    }
    let mut seen = FxHashSet::default();
    for (index, corners) in touched {
        let corners = corners.map(moved);
        let mut key = corners;
        key.sort_unstable();
        if distinct(corners).count() == 3 && seen.insert(key) {
            draft.replace(index, corners);
        } else {
            draft.remove(index);
        }
    }
}
