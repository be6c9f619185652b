//! Telling the triangles that bound something solid, whose backs nobody can see, from the rest.

use glam::{I64Vec3, Vec3};
use maquette_geom::{Aabb, Ray};
use rustc_hash::FxHashMap;

use crate::{floor::weld_key, survey::Ground};

/// Something stands on a floor that is this near to its bottom in height, in metres, and within
/// the second distance in plan.
const STANDING_GAP: f32 = 0.1;
const STANDING_REACH: f32 = 1.0;
/// The least height that a person needs.
const HEADROOM: f32 = 1.5;
/// How many of a shell's tops, and of the floor's faces, are tried for someone being inside.
const MOST_TRIED: usize = 64;

type Edge = [I64Vec3; 2];

/// For each triangle, whether it is part of a shell that is closed, or stands on the ground by its
/// only opening, and has nobody inside. The triangles are in the world's space.
pub fn hidden_backs(ground: &Ground, triangles: &[[Vec3; 3]]) -> Vec<bool> {
    let mut is_hidden = vec![false; triangles.len()];
    for members in shells(triangles) {
        let shell = Vec::from_iter(members.iter().map(|&triangle| triangles[triangle]));
        let bounds = Aabb::from_points(shell.iter().flatten().copied());
        if is_closed(ground, &shell, bounds) && !has_floor_inside(ground, &shell, bounds) {
            members
                .into_iter()
                .for_each(|triangle| is_hidden[triangle] = true);
        }
    }
    is_hidden
}

/// The triangles, grouped by whether they are joined through edges.
fn shells(triangles: &[[Vec3; 3]]) -> Vec<Vec<usize>> {
    let undirected = |[from, to]: Edge| {
        if from.to_array() < to.to_array() {
            [from, to]
        } else {
            [to, from]
        }
    };
    let mut users = FxHashMap::<Edge, Vec<usize>>::default();
    for (index, &triangle) in triangles.iter().enumerate() {
        for edge in edges(triangle) {
            users.entry(undirected(edge)).or_default().push(index);
        }
    }
    let (mut shells, mut is_taken) = (Vec::new(), vec![false; triangles.len()]);
    for first in 0..triangles.len() {
        let (mut shell, mut pending) = (Vec::new(), vec![first]);
        while let Some(triangle) = pending.pop() {
            if !std::mem::replace(&mut is_taken[triangle], true) {
                shell.push(triangle);
                let edges = edges(triangles[triangle]).into_iter();
                pending.extend(
                    edges
                        .filter_map(|edge| users.remove(&undirected(edge)))
                        .flatten(),
                );
            }
        }
        shells.extend((!shell.is_empty()).then_some(shell));
    }
    shells
}

/// Whether a shell faces outwards, and has no opening but one that the ground closes.
fn is_closed(ground: &Ground, shell: &[[Vec3; 3]], bounds: Aabb) -> bool {
    let (mut balances, mut volume) = (FxHashMap::<Edge, i32>::default(), 0.0);
    for &triangle in shell {
        // Measured from the bottom, an opening there takes nothing from the volume.
        let [a, b, c] = triangle.map(|corner| (corner - bounds.min).as_dvec3());
        volume += a.dot(b.cross(c));
        for [from, to] in edges(triangle) {
            *balances.entry([from, to]).or_default() += 1;
            *balances.entry([to, from]).or_default() -= 1;
        }
    }
    let mut open = balances
        .iter()
        .filter(|(_, balance)| **balance != 0)
        .peekable();
    let is_standing = || {
        let foot = Aabb {
            min: bounds.min,
            max: bounds.max.with_z(bounds.min.z),
        };
        let around = foot.expanded(Vec3::new(STANDING_REACH, STANDING_REACH, STANDING_GAP));
        !ground.faces_in(around).is_empty()
    };
    let bottom = weld_key(bounds.min).z;
    volume > 1e-9
        && (open.peek().is_none()
            || open.all(|(edge, _)| edge.iter().all(|end| end.z == bottom)) && is_standing())
}

/// Whether someone on a floor under the top of a shell would look up at the back of a face.
fn has_floor_inside(ground: &Ground, shell: &[[Vec3; 3]], bounds: Aabb) -> bool {
    let rise = |&[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a).z;
    let feet = Aabb {
        min: bounds.min - Vec3::Z * STANDING_GAP,
        max: bounds.max - Vec3::Z * HEADROOM,
    };
    if feet.is_empty() {
        return false;
    }
    let mut tops = Vec::from_iter(shell.iter().filter(|triangle| rise(triangle) > 0.0));
    tops.sort_by(|a, b| rise(b).total_cmp(&rise(a)));
    let under_tops = tops.into_iter().take(MOST_TRIED).flat_map(|&[a, b, c]| {
        let middle = ((a + b + c) / 3.0).truncate();
        ground
            .heights_at(middle)
            .map(move |(_, height)| middle.extend(height))
    });
    let faces = ground.faces_in(feet);
    let on_faces = faces
        .iter()
        .step_by(faces.len() / MOST_TRIED + 1)
        .map(|&face| ground.middle(face));
    let mut places = under_tops
        .chain(on_faces)
        .filter(|place| (feet.min.z..=feet.max.z).contains(&place.z));
    places.any(|place| {
        let ray = Ray {
            origin: place + Vec3::Z * HEADROOM,
            direction: Vec3::Z,
        };
        let hits = shell
            .iter()
            .filter_map(|triangle| Some((ray.hit_triangle(*triangle)?, rise(triangle))));
        hits.min_by(|a, b| a.0.total_cmp(&b.0))
            .is_some_and(|(_, rise)| rise > 0.0)
    })
}

fn edges(triangle: [Vec3; 3]) -> [Edge; 3] {
    let [a, b, c] = triangle.map(weld_key);
    [[a, b], [b, c], [c, a]]
}
