//! Joining two rims with a strip of faces.

use glam::Vec3;
use maquette_scene::Walkmesh;

use super::{
    Edited,
    draft::{Draft, chains},
    refuse,
};
use crate::{
    InMesh, Selection, Side, Topology,
    triangle::{cross, is_degenerate},
};

/// Of each island's open edges, only so many of the nearest are tried against the other's.
const CANDIDATES: usize = 128;

/// Joins two runs of selected open edges that face each other, and selects the new faces. Given any
/// other selection on two islands, it joins the nearest two selected edges that do.
pub fn bridge(mesh: &Walkmesh, selection: &Selection) -> Edited {
    let topology = Topology::new(mesh);
    let edges = selection.edges(mesh, &topology);
    let open = Vec::from_iter(
        topology
            .open_sides()
            .filter(|side| edges.contains(&side.edge(mesh))),
    );
    let runs = chains(open.iter().map(|side| side.ends(mesh)));
    if runs.len() < 2 {
        return refuse("cannot bridge: select open edges on both sides of the gap");
    }
    let mut draft = Draft::new(mesh);
    let whole = match &runs[..] {
        [near, far] => strip(&draft, near, far),
        _ => None,
    };
    let Some(triangles) = whole.or_else(|| nearest_span(mesh, &topology, &draft, &open)) else {
        return refuse("cannot bridge: select two runs of edges that face each other across a gap");
    };
    let material = mesh.face(open[0].face()).material;
    triangles
        .into_iter()
        .for_each(|corners| _ = draft.add(corners, material));
    let made = draft.faces_since(mesh.face_count());
    draft.finish(made)
}

/// Zips two runs together by the shorter diagonal, unless a face would turn over.
fn strip(draft: &Draft, near: &[u32], far: &[u32]) -> Option<Vec<[u32; 3]>> {
    let facing = |run: &[u32]| {
        let (_, apex) = draft.along(run[0], run[1]).next()?;
        cross(draft.triangle([run[0], run[1], apex])).try_normalize()
    };
    let up = facing(near)? + facing(far)?;
    let gap = |a: u32, b: u32| draft.at(a).distance_squared(draft.at(b));
    let mut far = Vec::from_iter(far.iter().rev().copied());
    match (near.first() == near.last(), far.first() == far.last()) {
        (true, true) => {
            far.pop();
            let start = (0..far.len())
                .min_by(|&a, &b| gap(near[0], far[a]).total_cmp(&gap(near[0], far[b])))?;
            far.rotate_left(start);
            far.push(far[0]);
        }
        (false, false) => {}
        _ => return None,
    }
    let is_sound = |corners: &[u32; 3]| {
        let triangle = draft.triangle(*corners);
        !is_degenerate(triangle)
            && cross(triangle).dot(up) >= 0.0
            && draft
                .along(corners[1], corners[2])
                .chain(draft.along(corners[2], corners[0]))
                .next()
                .is_none()
    };
    let (mut i, mut j, mut triangles) = (0, 0, Vec::new());
    while i + 1 < near.len() || j + 1 < far.len() {
        let by_near = near
            .get(i + 1)
            .map(|&next| [next, near[i], far[j]])
            .filter(is_sound);
        let by_far = far
            .get(j + 1)
            .map(|&next| [far[j], next, near[i]])
            .filter(is_sound);
        match (by_near, by_far) {
            (Some(a), b) if b.is_none_or(|b| gap(a[0], a[2]) <= gap(b[1], b[2])) => {
                triangles.push(a);
                i += 1;
            }
            (_, b) => {
                triangles.push(b?);
                j += 1;
            }
        }
    }
    Some(triangles)
}

fn nearest_span(
    mesh: &Walkmesh,
    topology: &Topology,
    draft: &Draft,
    open: &[Side],
) -> Option<Vec<[u32; 3]>> {
    let first = topology.spread([open[0].face()], |_, _| true);
    let (mut near, mut far): (Vec<Side>, Vec<Side>) =
        open.iter().partition(|side| first.contains(&side.face()));
    let middle = |side: &Side| side.points(mesh).iter().sum::<Vec3>() * 0.5;
    let keep_nearest = |sides: &mut Vec<Side>, to: Vec3| {
        sides.sort_by(|a, b| middle(a).distance(to).total_cmp(&middle(b).distance(to)));
        sides.truncate(CANDIDATES);
    };
    keep_nearest(
        &mut near,
        far.iter().map(middle).sum::<Vec3>() / far.len().max(1) as f32,
    );
    keep_nearest(&mut far, middle(near.first()?));
    let mut pairs = Vec::from_iter(near.iter().flat_map(|a| {
        far.iter()
            .map(move |b| (middle(a).distance(middle(b)), *a, *b))
    }));
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs
        .iter()
        .find_map(|(_, a, b)| strip(draft, &a.ends(mesh), &b.ends(mesh)))
}
