//! The lines and points of a mesh, which are called its strokes.

use glam::Vec3;

use super::{MeshError, TriMesh};
use crate::{Aabb, Bvh, Frustum};

impl TriMesh {
    /// Gives it lines between pairs of its vertices, and points at some of them.
    pub fn with_strokes(self, lines: Vec<[u32; 2]>, points: Vec<u32>) -> Result<Self, MeshError> {
        let mut vertices = lines.as_flattened().iter().chain(&points);
        match vertices.find(|&&vertex| vertex as usize >= self.positions.len()) {
            Some(&stray) => Err(MeshError::StrayStroke(stray)),
            None => Ok(Self {
                lines: lines.into(),
                points: points.into(),
                ..self.clone()
            }),
        }
    }

    /// The vertices at the ends of each line.
    pub fn lines(&self) -> &[[u32; 2]] {
        &self.lines
    }

    /// The vertices that are drawn as points.
    pub fn points(&self) -> &[u32] {
        &self.points
    }

    /// Whether it has any lines or points.
    pub fn has_strokes(&self) -> bool {
        !self.lines.is_empty() || !self.points.is_empty()
    }

    /// The ends of each stroke that reaches into a frustum. Those of a point are the same.
    pub fn strokes_in(&self, frustum: &Frustum) -> Vec<[Vec3; 2]> {
        let bvh = self.cache.strokes.get_or_init(|| {
            let strokes = 0..(self.lines.len() + self.points.len()) as u32;
            let boxes = strokes.map(|stroke| (stroke, Aabb::from_points(self.ends(stroke))));
            let mut bvh = Bvh::default();
            bvh.update(&Vec::from_iter(boxes));
            bvh
        });
        let mut found = Vec::new();
        bvh.query(
            |bounds| frustum.may_touch(bounds),
            |stroke| found.push(self.ends(stroke)),
        );
        found.retain(|ends| frustum.touches(ends));
        found
    }

    /// The points are numbered after the lines.
    fn ends(&self, stroke: u32) -> [Vec3; 2] {
        let ends = match (stroke as usize).checked_sub(self.lines.len()) {
            Some(point) => [self.points[point]; 2],
            None => self.lines[stroke as usize],
        };
        ends.map(|vertex| self.positions[vertex as usize])
    }
}
