//! How pictures lie on a mesh, and the parts of a mesh that can be given pictures of their own.

use std::{
    collections::{BTreeSet, HashMap},
    sync::{Arc, PoisonError},
};

use glam::{Affine2, Vec2, Vec3, vec2};

use super::{MeshError, TriMesh};

/// The cosine of the sharpest bend within one flat face.
const FLAT: f32 = 0.9995;

impl TriMesh {
    /// `uvs` is either empty or one to a position.
    pub fn with_lightmap_uvs(self, uvs: Vec<Vec2>) -> Result<Self, MeshError> {
        self.check_count("lightmap coordinates", uvs.len())?;
        match uvs.iter().position(|uv| !uv.is_finite()) {
            Some(vertex) => Err(MeshError::NotFinite(vertex)),
            None => Ok(Self {
                lightmap_uvs: uvs.into(),
                ..self
            }),
        }
    }

    /// Places in a lightmap: one for each vertex, or none.
    pub fn lightmap_uvs(&self) -> &[Vec2] {
        &self.lightmap_uvs
    }

    /// The mesh with its texture coordinates moved. One that has none is given them first, at one
    /// picture to a unit, from the side of a box that each triangle faces.
    pub fn mapped(self: &Arc<Self>, picture_from_uv: Affine2) -> Arc<Self> {
        if picture_from_uv == Affine2::IDENTITY && !self.uvs.is_empty() {
            return self.clone();
        }
        let mut known = self.mappings.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|(_, mesh)| mesh.strong_count() > 0);
        let same = known
            .iter()
            .find(|(mapping, _)| *mapping == picture_from_uv);
        if let Some(mesh) = same.and_then(|(_, mesh)| mesh.upgrade()) {
            return mesh;
        }
        let mut mesh = if self.uvs.is_empty() {
            self.boxed()
        } else {
            self.gathered(
                &Vec::from_iter(0..self.positions.len() as u32),
                self.triangles.clone(),
            )
        };
        for uv in &mut mesh.uvs {
            *uv = Some(picture_from_uv.transform_point2(*uv))
                .filter(|uv| uv.is_finite())
                .unwrap_or_default();
        }
        let mesh = Arc::new(mesh);
        known.push((picture_from_uv, Arc::downgrade(&mesh)));
        mesh
    }

    /// A triangle, with all that it reaches over shared corners without leaving its plane.
    pub fn flat_face(&self, triangle: u32) -> BTreeSet<u32> {
        let normal = self.normal_of(triangle);
        let places = |triangle| {
            self.corners(triangle)
                .map(|at| (at + 0.0).to_array().map(f32::to_bits))
        };
        let mut around = HashMap::<_, Vec<u32>>::new();
        for other in (0..self.triangles.len() as u32)
            .filter(|&other| self.normal_of(other).dot(normal) > FLAT)
        {
            places(other)
                .into_iter()
                .for_each(|place| around.entry(place).or_default().push(other));
        }
        let (mut face, mut pending) = (BTreeSet::from([triangle]), vec![triangle]);
        while let Some(next) = pending.pop() {
            let touching = places(next)
                .into_iter()
                .filter_map(|place| around.remove(&place))
                .flatten();
            pending.extend(touching.filter(|&other| face.insert(other)));
        }
        face
    }

    /// A mesh of only the triangles whose indices pass a test.
    pub fn part(&self, keeps: impl Fn(u32) -> bool) -> Self {
        let (mut sources, mut numbers) = (Vec::new(), vec![None; self.positions.len()]);
        let mut renumber = |vertex: u32| {
            *numbers[vertex as usize].get_or_insert_with(|| {
                sources.push(vertex);
                sources.len() as u32 - 1
            })
        };
        let kept = (0..)
            .zip(&self.triangles)
            .filter(|&(index, _)| keeps(index));
        let triangles = kept
            .map(|(_, corners)| corners.map(&mut renumber))
            .collect();
        self.gathered(&sources, triangles)
    }

    fn normal_of(&self, triangle: u32) -> Vec3 {
        let [a, b, c] = self.corners(triangle);
        (b - a).cross(c - a).normalize_or_zero()
    }

    fn boxed(&self) -> Self {
        let count = self.triangles.len() as u32;
        let apart = (0..count).map(|triangle| [0, 1, 2].map(|corner| 3 * triangle + corner));
        let mut mesh = self.gathered(self.triangles.as_flattened(), apart.collect());
        let project = |triangle| {
            let normal = self.normal_of(triangle);
            self.corners(triangle)
                .map(|at| match normal.abs().max_position() {
                    0 => vec2(at.y * normal.x.signum(), -at.z),
                    1 => vec2(-at.x * normal.y.signum(), -at.z),
                    _ => vec2(at.x, -at.y * normal.z.signum()),
                })
        };
        mesh.uvs = (0..count).flat_map(project).collect();
        mesh
    }

    /// A mesh whose vertices are copies of these.
    fn gathered(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Copy, C: FromIterator<T>>(all: &[T], vertices: &[u32]) -> C {
            vertices
                .iter()
                .filter_map(|&vertex| all.get(vertex as usize).copied())
                .collect()
        }
        let (positions, normals) = (
            pick(&self.positions, vertices),
            pick(&self.normals, vertices),
        );
        Self {
            lightmap_uvs: pick(&self.lightmap_uvs, vertices),
            colors: pick(&self.colors, vertices),
            influences: pick(&self.influences, vertices),
            is_one_sided: self.is_one_sided,
            ..Self::new(positions, normals, pick(&self.uvs, vertices), triangles)
                .expect("a part of a valid mesh is valid")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Solid;

    #[test]
    fn a_side_of_a_cube_is_one_face_and_can_be_taken_off() {
        let cube = Solid::Cube.mesh();
        let face = cube.flat_face(0);
        assert_eq!(face.len(), 2);
        let side = cube.part(|triangle| face.contains(&triangle));
        assert_eq!(side.bounds().size().min_element(), 0.0);
        assert_eq!(
            cube.part(|triangle| !face.contains(&triangle))
                .triangles()
                .len(),
            10
        );
    }

    #[test]
    fn equal_mappings_share_a_mesh_and_a_bare_mesh_is_given_coordinates() {
        let corners = vec![Vec3::ZERO, Vec3::X * 2.0, Vec3::Y];
        let bare =
            Arc::new(TriMesh::new(corners, Vec::new(), Vec::new(), vec![[0, 1, 2]]).unwrap());
        let twice = Affine2::from_scale(Vec2::splat(2.0));
        let mapped = bare.mapped(twice);
        assert_eq!(mapped.uvs(), [Vec2::ZERO, vec2(4.0, 0.0), vec2(0.0, -2.0)]);
        assert!(Arc::ptr_eq(&mapped, &bare.mapped(twice)));
    }
}
