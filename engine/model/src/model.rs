//! The polygon mesh.

use std::collections::BTreeMap;

use glam::{Affine3A, Vec3};
use maquette_geom::Aabb;

use crate::{Face, ModelError};

/// The ends of an edge, the lower number first.
pub type Edge = [u32; 2];

/// Polygons on shared vertices. It need not be closed.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) positions: Vec<Vec3>,
    pub(crate) faces: Vec<Face>,
    pub(crate) channels: Channels,
    /// Whether a flat face that changes size shows more or less of its texture. If not, the
    /// texture stretches with it, as one that was painted for the model should.
    pub keeps_texture_scale: bool,
}

/// Which parts of its corners' paint a mesh has.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Channels {
    pub normals: bool,
    pub tangents: bool,
    pub colors: bool,
    pub uvs: bool,
    pub lightmap_uvs: bool,
    pub further_uvs: usize,
}

impl Model {
    /// The most triangles that a mesh may have to be modelled.
    pub const MOST_TRIANGLES: usize = 50_000;

    /// The most that it may have to be combined with another.
    pub const MOST_TRIANGLES_COMBINED: usize = 1_000_000;

    /// Where the vertices are.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// The polygons.
    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    /// Every edge, with the faces that it borders.
    pub fn edges(&self) -> BTreeMap<Edge, Vec<u32>> {
        let mut edges = BTreeMap::<_, Vec<_>>::new();
        for (index, face) in (0..).zip(&self.faces) {
            face.sides()
                .for_each(|ends| edges.entry(edge(ends)).or_default().push(index));
        }
        edges
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.positions.iter().copied())
    }

    /// The volume that it encloses, if it is closed.
    pub fn volume(&self) -> f64 {
        let centre = self.bounds().centre().as_dvec3();
        let triangles = self
            .faces
            .iter()
            .flat_map(|face| face.triangles(&self.positions));
        let cones = triangles.map(|corners| {
            let [a, b, c] = corners.map(|corner| self.position(corner.vertex).as_dvec3() - centre);
            a.dot(b.cross(c)) / 6.0
        });
        cones.sum()
    }

    /// Says why it is not a solid, if it is not.
    pub fn check_solid(&self) -> Result<(), ModelError> {
        let mut balance = BTreeMap::<Edge, i32>::new();
        for [from, to] in self.faces.iter().flat_map(Face::sides) {
            *balance.entry(edge([from, to])).or_default() += from.cmp(&to) as i32;
        }
        balance.retain(|_, balance| *balance != 0);
        match balance.keys().next() {
            Some(&[from, to]) => Err(ModelError::Open {
                edges: balance.len(),
                at: self.position(from).midpoint(self.position(to)),
            }),
            None if self.volume() > 0.0 => Ok(()),
            None => Err(ModelError::NoVolume),
        }
    }

    /// The same in another space. Its textures go with it, and a mirrored one still faces out.
    pub fn transformed(mut self, target_from_source: Affine3A) -> Self {
        if target_from_source == Affine3A::IDENTITY {
            return self;
        }
        let linear = target_from_source.matrix3;
        let (for_normals, side) = (linear.inverse().transpose(), linear.determinant().signum());
        for position in &mut self.positions {
            *position = target_from_source.transform_point3(*position);
        }
        for face in &mut self.faces {
            for paint in face.corners_mut().map(|corner| &mut corner.paint) {
                paint.normal = (for_normals * paint.normal).normalize_or_zero();
                paint.tangent = (linear * paint.tangent.truncate())
                    .normalize_or_zero()
                    .extend(paint.tangent.w * side);
            }
            if side < 0.0 {
                face.reverse();
            }
        }
        self
    }

    pub(crate) fn position(&self, vertex: u32) -> Vec3 {
        self.positions[vertex as usize]
    }

    pub(crate) fn add_vertex(&mut self, at: Vec3) -> u32 {
        self.positions.push(at);
        self.positions.len() as u32 - 1
    }

    /// The distance within which rounding may have left two places that are meant to be one.
    pub(crate) fn tolerance(&self) -> f32 {
        let bounds = self.bounds();
        (bounds.min.abs().max(bounds.max.abs()).max_element() * 2e-6).clamp(1e-12, 1.0)
    }
}

/// The edge between two vertices.
pub(crate) fn edge([from, to]: [u32; 2]) -> Edge {
    [from.min(to), from.max(to)]
}
