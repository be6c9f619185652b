//! Extruding and insetting faces.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Mat3, Vec3};
use rustc_hash::FxHashSet;

use crate::{
    Face, Model, ModelError,
    corner::Corner,
    face::{area, mitre, with_neighbours},
};

impl Model {
    /// Moves faces out along their normals, and joins their rim to where it was with new faces.
    /// Faces that touch stay joined. A negative distance makes a recess.
    pub fn extrude(&mut self, faces: &BTreeSet<u32>, distance: f32) {
        if distance.abs() <= self.tolerance() {
            return;
        }
        let chosen = || {
            faces
                .iter()
                .map(|&index| (index, &self.faces[index as usize]))
        };
        let sides = FxHashSet::from_iter(chosen().flat_map(|(_, face)| face.sides()));
        let (mut rim, mut normals) = (Vec::new(), BTreeMap::<u32, Vec<Vec3>>::new());
        for (index, face) in chosen() {
            let (normal, alignment) = (face.normal(&self.positions), self.alignment(index));
            face.vertices()
                .for_each(|vertex| normals.entry(vertex).or_default().push(normal));
            let outer = face
                .side_corners()
                .filter(|[from, to]| !sides.contains(&[to.vertex, from.vertex]));
            rim.extend(outer.map(|side| (side, alignment)));
        }
        let raised = BTreeMap::from_iter(normals.into_iter().map(|(vertex, normals)| {
            (
                vertex,
                self.add_vertex(self.position(vertex) + way_out(&normals) * distance),
            )
        }));
        let raise = |corner: Corner| corner.at(raised[&corner.vertex]);
        for &index in faces {
            self.faces[index as usize]
                .corners_mut()
                .for_each(|corner| *corner = raise(*corner));
        }
        for ([from, to], alignment) in rim {
            self.add_face_like(vec![from, to, raise(to), raise(from)], alignment);
        }
    }

    /// Shrinks each face by a distance on all sides, and fills the border with new faces.
    pub fn inset(&mut self, faces: &BTreeSet<u32>, distance: f32) -> Result<(), ModelError> {
        if distance <= self.tolerance() {
            return Ok(());
        }
        for &index in faces {
            let outer = self.faces[index as usize].clone();
            let (basis, normal) = (outer.basis(&self.positions), outer.normal(&self.positions));
            let mut inset_ring = |ring: &Vec<Corner>| {
                Vec::from_iter(with_neighbours(ring).map(|corners| {
                    let places = corners.map(|corner| self.position(corner.vertex));
                    let vertex = self.add_vertex(places[1] + mitre(places, normal) * distance);
                    basis.corner(&self.positions, vertex)
                }))
            };
            let inner = Face {
                rings: outer.rings.iter().map(&mut inset_ring).collect(),
                is_loose: false,
                tag: 0,
            };
            for ([a, b], [c, d]) in outer.side_corners().zip(inner.side_corners()) {
                self.check_not_reversed([a, b], [c, d])?;
                self.faces.push(Face::new(vec![a, b, d, c]));
            }
            self.check_not_folded(&inner, normal)?;
            self.faces[index as usize] = inner;
        }
        Ok(())
    }

    /// Refuses a side that has shrunk to nothing, or through that.
    pub(crate) fn check_not_reversed(
        &self,
        old: [Corner; 2],
        new: [Corner; 2],
    ) -> Result<(), ModelError> {
        let [old, new] =
            [old, new].map(|[from, to]| self.position(to.vertex) - self.position(from.vertex));
        (old.dot(new) > 1e-4 * old.length_squared())
            .then_some(())
            .ok_or(ModelError::TooFar)
    }

    /// Refuses a face whose outline crosses itself or a hole, which leaves a triangle overturned.
    pub(crate) fn check_not_folded(&self, face: &Face, normal: Vec3) -> Result<(), ModelError> {
        let size = |ring: &[Corner]| area(ring, &self.positions).dot(normal.as_dvec3());
        let whole: f64 = face.rings.iter().map(|ring| size(ring)).sum();
        let covered: f64 = face
            .triangles(&self.positions)
            .iter()
            .map(|triangle| size(triangle).abs())
            .sum();
        (covered <= whole * 1.0001)
            .then_some(())
            .ok_or(ModelError::TooFar)
    }
}

/// The shortest offset that moves a vertex one unit out from each of its faces, as nearly as can be.
fn way_out(normals: &[Vec3]) -> Vec3 {
    let mean = normals.iter().sum::<Vec3>().normalize_or_zero();
    if normals.iter().all(|normal| normal.dot(mean) > 0.9999) {
        return mean;
    }
    // The small diagonal keeps the least squares solvable where only two planes meet.
    let mut system = Mat3::IDENTITY.as_dmat3() * 1e-6;
    let mut target = mean.as_dvec3() * 1e-6;
    for normal in normals.iter().map(|normal| normal.as_dvec3()) {
        system += glam::DMat3::from_cols(normal * normal.x, normal * normal.y, normal * normal.z);
        target += normal;
    }
    (system.inverse() * target).as_vec3().clamp_length_max(4.0)
}
