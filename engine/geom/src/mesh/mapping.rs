//! How pictures lie on a mesh, and the parts of a mesh that can be given pictures of their own.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use glam::{Affine2, Vec2, Vec3, vec2};

use super::{MeshError, Morph, TriMesh};
use crate::Aabb;

/// The cosine of the sharpest bend within one flat face.
const FLAT: f32 = 0.9995;

/// What a material asks of the mesh that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mapping {
    /// For each of [`MapKind::LAID`](crate::MapKind::LAID) that the material has, the set of texture
    /// coordinates that it reads, and the transform from those to places in its picture.
    pub maps: [Option<(u8, Affine2)>; 5],
    /// Whether the backs of the triangles are left undrawn.
    pub is_one_sided: bool,
}

impl TriMesh {
    /// Gives it the sets of texture coordinates that come after the first. Each has one pair to a
    /// position.
    pub fn with_further_uvs(self, sets: Vec<Vec<Vec2>>) -> Result<Self, MeshError> {
        for uvs in &sets {
            self.check_attribute("texture coordinates", uvs, |uv| uv.is_finite())?;
        }
        Ok(Self {
            further_uvs: sets.into(),
            ..self.clone()
        })
    }

    /// The sets of texture coordinates after the first.
    pub fn further_uvs(&self) -> &[Vec<Vec2>] {
        &self.further_uvs
    }

    /// In a [`mapped`](Self::mapped) mesh, each vertex's places in the four maps after the colour map.
    /// There are none if all maps lie alike.
    pub fn map_uvs(&self) -> &[[Vec2; 4]] {
        &self.map_uvs
    }

    /// `uvs` is either empty or one to a position.
    pub fn with_lightmap_uvs(self, uvs: Vec<Vec2>) -> Result<Self, MeshError> {
        self.check_attribute("lightmap coordinates", &uvs, |uv| uv.is_finite())?;
        Ok(Self {
            lightmap_uvs: uvs.into(),
            ..self
        })
    }

    /// The mesh cut apart along the seams of a lightmap. Each new vertex is a copy of the one that
    /// `sources` names, and has its place in `uvs`. The result has no lines or points.
    pub fn unwrapped(
        &self,
        sources: &[u32],
        uvs: Vec<Vec2>,
        triangles: Vec<[u32; 3]>,
    ) -> Option<Self> {
        let are_below =
            |indices: &[u32], count: usize| indices.iter().all(|&index| (index as usize) < count);
        let fits = are_below(sources, self.positions.len())
            && are_below(triangles.as_flattened(), sources.len());
        fits.then(|| {
            self.gathered(sources, triangles)
                .with_lightmap_uvs(uvs)
                .ok()
        })?
    }

    /// Places in a lightmap: one for each vertex, or none.
    pub fn lightmap_uvs(&self) -> &[Vec2] {
        &self.lightmap_uvs
    }

    /// The mesh as a material needs it, whose texture coordinates are places in the first of its maps.
    /// A map reads the first set if the mesh lacks the one that it names. A mesh that has none at
    /// all is given some, at one picture to a unit, from the side of a box that each triangle faces.
    pub fn mapped(self: &Arc<Self>, mapping: Mapping) -> Arc<Self> {
        let mut maps = mapping.maps.into_iter().flatten();
        let first = maps.next();
        let are_alike = maps.all(|map| Some(map) == first);
        let is_in_place = |map| are_alike && map == (0, Affine2::IDENTITY) && !self.uvs.is_empty();
        let has_its_uvs = first.is_none_or(is_in_place);
        if has_its_uvs && (self.is_one_sided || !mapping.is_one_sided) {
            return self.clone();
        }
        self.cache.mapped.get_or_make(mapping, |_| {
            let mut mesh = match first {
                Some(_) if self.uvs.is_empty() && !self.has_strokes() => self.boxed(),
                _ => Self::clone(self),
            };
            mesh.is_one_sided |= mapping.is_one_sided;
            if let Some(first) = first.filter(|_| !has_its_uvs) {
                let vertices = 0..mesh.positions.len();
                if !are_alike {
                    let maps = [1, 2, 3, 4].map(|kind| mapping.maps[kind].unwrap_or(first));
                    let places = |vertex| maps.map(|map| mesh.place_in(map, vertex));
                    mesh.map_uvs = vertices.clone().map(places).collect();
                }
                mesh.uvs = vertices
                    .map(|vertex| mesh.place_in(first, vertex))
                    .collect();
            }
            mesh
        })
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
            .zip(self.triangles.iter())
            .filter(|&(index, _)| keeps(index));
        let triangles = kept
            .map(|(_, corners)| corners.map(&mut renumber))
            .collect();
        self.gathered(&sources, triangles)
    }

    fn place_in(&self, (set, picture_from_uv): (u8, Affine2), vertex: usize) -> Vec2 {
        let further = || {
            self.further_uvs
                .get(usize::from(set.checked_sub(1)?))?
                .get(vertex)
        };
        let uv = further()
            .or(self.uvs.get(vertex))
            .copied()
            .unwrap_or_default();
        Some(picture_from_uv.transform_point2(uv))
            .filter(|place| place.is_finite())
            .unwrap_or_default()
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

    /// A mesh whose vertices are copies of these. It has no lines or points.
    fn gathered(&self, vertices: &[u32], triangles: Vec<[u32; 3]>) -> Self {
        fn pick<T: Copy, C: FromIterator<T>>(all: &[T], vertices: &[u32]) -> C {
            vertices
                .iter()
                .filter_map(|&vertex| all.get(vertex as usize).copied())
                .collect()
        }
        let morph = |morph: &Morph| Morph {
            name: morph.name.clone(),
            positions: pick(&morph.positions, vertices),
            normals: pick(&morph.normals, vertices),
            tangents: pick(&morph.tangents, vertices),
        };
        let positions: Arc<[Vec3]> = pick(&self.positions, vertices);
        Self {
            bounds: Aabb::from_points(positions.iter().copied()),
            positions,
            normals: pick(&self.normals, vertices),
            tangents: pick(&self.tangents, vertices),
            uvs: pick(&self.uvs, vertices),
            further_uvs: self
                .further_uvs
                .iter()
                .map(|uvs| pick(uvs, vertices))
                .collect(),
            map_uvs: pick(&self.map_uvs, vertices),
            lightmap_uvs: pick(&self.lightmap_uvs, vertices),
            colors: pick(&self.colors, vertices),
            influences: pick(&self.influences, vertices),
            morphs: self.morphs.iter().map(morph).collect(),
            triangles: triangles.into(),
            lines: Arc::default(),
            points: Arc::default(),
            ..self.clone()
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
        let mut twice = Mapping::default();
        twice.maps[0] = Some((0, Affine2::from_scale(Vec2::splat(2.0))));
        let mapped = bare.mapped(twice);
        assert_eq!(mapped.uvs(), [Vec2::ZERO, vec2(4.0, 0.0), vec2(0.0, -2.0)]);
        assert!(Arc::ptr_eq(&mapped, &bare.mapped(twice)));
    }

    #[test]
    fn each_map_reads_its_own_set_through_its_own_transform() {
        let mesh = TriMesh::new(vec![Vec3::ZERO], Vec::new(), vec![Vec2::X], vec![[0; 3]]).unwrap();
        let mesh = Arc::new(mesh.with_further_uvs(vec![vec![Vec2::Y]]).unwrap());
        let [still, shifted] = [Affine2::IDENTITY, Affine2::from_translation(Vec2::ONE)];
        let maps = [
            Some((1, still)),
            Some((0, shifted)),
            None,
            Some((1, shifted)),
            Some((7, still)),
        ];

        let mapped = mesh.mapped(Mapping {
            maps,
            is_one_sided: true,
        });

        assert_eq!(mapped.uvs(), [Vec2::Y]);
        assert_eq!(
            mapped.map_uvs(),
            [[vec2(2.0, 1.0), Vec2::Y, vec2(1.0, 2.0), Vec2::X]]
        );
        assert!(mapped.is_one_sided());
    }
}
