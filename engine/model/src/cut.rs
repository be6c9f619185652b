//! Cutting faces in two along a plane.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use rustc_hash::FxHashSet;

use crate::{
    Edge, Face, Model, ModelError, corner::Corner, face::with_neighbours, model::edge,
    polygons::faces_within,
};

impl Model {
    /// Splits faces where a plane crosses them, and returns the new edges. The shape stays as it
    /// is, and a neighbouring face gains a corner so that no crack opens.
    pub fn cut(
        &mut self,
        faces: &BTreeSet<u32>,
        point: Vec3,
        normal: Vec3,
    ) -> Result<BTreeSet<Edge>, ModelError> {
        let (normal, tolerance) = (normal.normalize_or_zero(), 4.0 * self.tolerance());
        let height = |at: &Vec3| {
            Some((*at - point).dot(normal))
                .filter(|height| height.abs() > tolerance)
                .unwrap_or(0.0)
        };
        let mut heights = Vec::from_iter(self.positions.iter().map(height));
        let mut crossings = BTreeMap::new();
        let sides = faces
            .iter()
            .flat_map(|&index| self.faces[index as usize].sides());
        for [from, to] in BTreeSet::from_iter(sides.map(edge)) {
            let [start, end] = [from, to].map(|vertex| heights[vertex as usize]);
            if start * end < 0.0 {
                let (from_at, way) = (self.position(from), self.position(to) - self.position(from));
                crossings.insert(
                    [from, to],
                    self.add_vertex(from_at + way * (start / (start - end))),
                );
                heights.push(0.0);
            }
        }
        for ring in self.faces.iter_mut().flat_map(|face| &mut face.rings) {
            let corners = with_neighbours(ring).flat_map(|[_, from, to]| {
                let between = crossings
                    .get(&edge([from.vertex, to.vertex]))
                    .map(|&vertex| {
                        let [start, end] = [from, to].map(|corner| heights[corner.vertex as usize]);
                        Corner {
                            vertex,
                            paint: from.paint.plus(from.paint, to.paint, start / (start - end)),
                        }
                    });
                [from].into_iter().chain(between)
            });
            *ring = corners.collect();
        }
        let mut edges = BTreeSet::new();
        for &index in faces {
            if let Some((chords, mut pieces)) =
                self.split(&self.faces[index as usize], &heights, normal)
                && let Some(piece) = pieces.pop()
            {
                edges.extend(chords);
                self.faces[index as usize] = piece;
                self.faces.append(&mut pieces);
            }
        }
        match edges.is_empty() {
            true => Err(ModelError::Unsuitable("the cut crosses no face")),
            false => Ok(edges),
        }
    }

    /// The new edges across a face whose sides are already split, and the pieces that they make.
    fn split(&self, face: &Face, heights: &[f32], up: Vec3) -> Option<(Vec<Edge>, Vec<Face>)> {
        let normal = face.normal(&self.positions);
        let height = |corner: &Corner| heights[corner.vertex as usize];
        let at = |corner: &Corner| self.position(corner.vertex);
        // What is above the plane lies on the left of this direction.
        let along = up.cross(normal);
        face.corners().find(|corner| height(corner) > 0.0)?;
        face.corners().find(|corner| height(corner) < 0.0)?;
        let mut on_plane = Vec::from_iter(
            face.corners()
                .copied()
                .filter(|corner| height(corner) == 0.0),
        );
        on_plane.sort_by(|a, b| at(a).dot(along).total_cmp(&at(b).dot(along)));
        let known = FxHashSet::from_iter(face.sides().map(edge));
        let (mut above, mut below): (Vec<_>, Vec<_>) =
            face.side_corners().partition(|[from, to]| {
                let sum = height(from) + height(to);
                sum > 0.0 || sum == 0.0 && (at(to) - at(from)).dot(along) > 0.0
            });
        let mut chords = Vec::new();
        for ends in on_plane.windows(2) {
            let chord = edge([ends[0].vertex, ends[1].vertex]);
            if !known.contains(&chord)
                && face.contains(&self.positions, at(&ends[0]).midpoint(at(&ends[1])))
            {
                above.push([ends[0], ends[1]]);
                below.push([ends[1], ends[0]]);
                chords.push(chord);
            }
        }
        let [above, below] =
            [above, below].map(|sides| faces_within(&sides, &self.positions, normal));
        Some((chords, [above?, below?].concat()))
    }
}
