//! Moving vertices, with the textures and the shading of their faces.

use std::collections::BTreeSet;

use glam::{Affine3A, Quat, Vec3};
use rustc_hash::FxHashMap;

use crate::{Face, Model, triangles::place_key};

impl Model {
    /// Moves some vertices.
    pub fn move_vertices(&mut self, vertices: &BTreeSet<u32>, change: Affine3A) {
        let before = self.positions.clone();
        for &vertex in vertices {
            self.positions[vertex as usize] = change.transform_point3(before[vertex as usize]);
        }
        self.repaint(&before);
    }

    /// Brings the paint up to date with vertices that have moved from these places.
    pub(crate) fn repaint(&mut self, before: &[Vec3]) {
        let after = &self.positions;
        let has_moved = |face: &Face| {
            face.vertices()
                .any(|vertex| before[vertex as usize] != after[vertex as usize])
        };
        // Corners that share a normal must go on sharing it, so they turn by their faces' mean.
        let mut means = FxHashMap::<_, [Vec3; 2]>::default();
        for face in self.faces.iter().filter(|face| !face.is_shaded_flat()) {
            let (old, new) = (face.normal(before), face.normal(after));
            for corner in face.corners() {
                let mean = means
                    .entry((corner.vertex, place_key(corner.paint.normal)))
                    .or_default();
                *mean = [mean[0] + old, mean[1] + new];
            }
        }
        for face in &mut self.faces {
            if !face.is_shaded_flat() {
                for corner in face.corners_mut() {
                    let [old, new] = means[&(corner.vertex, place_key(corner.paint.normal))];
                    corner.paint.normal = turn(old, new) * corner.paint.normal;
                }
            } else if self.keeps_texture_scale && has_moved(face) {
                keep_texture_scale(face, before, after);
            }
        }
    }
}

/// Pins the texture to the vertex that has moved least, and turns it with the face. A face that has
/// kept its shape takes its texture along.
fn keep_texture_scale(face: &mut Face, before: &[Vec3], after: &[Vec3]) {
    let places = |vertex: u32| [before[vertex as usize], after[vertex as usize]];
    let travel = |[old, new]: &[Vec3; 2]| old.distance_squared(*new);
    let Some([old_pin, new_pin]) = face
        .vertices()
        .map(places)
        .min_by(|a, b| travel(a).total_cmp(&travel(b)))
    else {
        return;
    };
    let is_as_long =
        |old: Vec3, new: Vec3| (old.length() - new.length()).abs() <= 1e-5 * old.length();
    let is_rigid = face.sides().all(|ends| {
        let [[old_from, new_from], [old_to, new_to]] = ends.map(places);
        is_as_long(old_to - old_from, new_to - new_from)
            && is_as_long(old_to - old_pin, new_to - new_pin)
    });
    if is_rigid {
        return;
    }
    let (basis, back) = (
        face.basis(before),
        turn(face.normal(after), face.normal(before)),
    );
    for corner in face.corners_mut() {
        corner.paint.uvs[0] = basis
            .paint_at(old_pin + back * (after[corner.vertex as usize] - new_pin))
            .uvs[0];
    }
}

fn turn(from: Vec3, to: Vec3) -> Quat {
    match from.try_normalize().zip(to.try_normalize()) {
        Some((from, to)) if from != to => Quat::from_rotation_arc(from, to),
        _ => Quat::IDENTITY,
    }
}
