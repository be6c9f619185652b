//! A model's meshes.

use glam::{Vec2, Vec3};
use maquette_geom::Aabb;
use rustc_hash::FxHashMap;

use super::{keys::stretch, named};
use crate::formats::bytes::{Fault, Output, Record};

pub(super) const STRIDE: usize = 252;
/// The offsets of a vertex's attributes start here, in this order.
const POSITION: usize = 260;
const NORMAL: usize = 264;
const UV: usize = 272;
pub(super) const LIGHTMAP_UV: usize = 276;
const TANGENTS: usize = 288;
pub(super) const VERTEX_COUNT: usize = 304;
pub(super) const IS_LIGHTMAPPED: usize = 308;
const IS_DRAWN: usize = 313;

/// The triangles of one part, with their texture and lightmap.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelMesh {
    /// In KotOR 1's layout.
    pub(super) header: Vec<u8>,
    /// The fields that KotOR 2 adds.
    pub(super) sequel: [u8; 8],
    /// Records of 32 bytes, whose corners all exist.
    pub(super) faces: Vec<u8>,
    pub(super) counter: Option<u32>,
    /// The MDL's copy of the positions.
    pub(super) positions: Vec<u8>,
    /// The MDX's interleaved vertices.
    pub(super) vertices: Vec<u8>,
}

/// Each list but the first is empty, or has one entry for each position. V runs upwards.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vertices {
    /// In the part's own space.
    pub positions: Vec<Vec3>,
    /// Directions for lighting.
    pub normals: Vec<Vec3>,
    /// Places in the texture.
    pub uvs: Vec<Vec2>,
    /// Places in the lightmap.
    pub lightmap_uvs: Vec<Vec2>,
}

impl ModelMesh {
    /// The format counts vertices in 16 bits.
    pub const MOST_VERTICES: usize = u16::MAX as usize;

    /// A white mesh with no texture, from triangles and their materials.
    pub fn new(vertices: &Vertices, faces: &[([u32; 3], u32)]) -> Result<Self, Fault> {
        let mut header = vec![0; 332];
        header.set_floats(60, &[1.0; 6]);
        header.set_text(88, 32, "NULL");
        header[212..220].fill(0xFF);
        (header[224], header[IS_DRAWN]) = (3, 1);
        let mut mesh = Self {
            header,
            sequel: [0; 8],
            faces: Vec::new(),
            counter: Some(0),
            positions: Vec::new(),
            vertices: Vec::new(),
        };
        mesh.set_geometry(vertices, faces)?;
        Ok(mesh)
    }

    /// The resref of its texture.
    pub fn texture(&self) -> Option<String> {
        named(&self.header[88..120])
    }

    /// The resref of its lightmap.
    pub fn lightmap(&self) -> Option<String> {
        named(&self.header[120..152])
    }

    /// Names its texture by resref.
    pub fn set_texture(&mut self, name: &str) {
        self.header.set_text(88, 32, name);
    }

    /// Names its lightmap by resref.
    pub fn set_lightmap(&mut self, name: &str) {
        self.header.set_text(120, 32, name);
    }

    /// The colour that multiplies its texture.
    pub fn diffuse(&self) -> Vec3 {
        self.header.vec3_at(60)
    }

    /// Whether it is to be drawn after the opaque meshes.
    pub fn is_transparent(&self) -> bool {
        self.header.u32_at(84) != 0
    }

    /// Sets the hint by which the game draws it after solid meshes.
    pub fn set_transparent(&mut self, is_transparent: bool) {
        self.header.set_u32(84, is_transparent.into());
    }

    /// Whether the game shows it.
    pub fn is_drawn(&self) -> bool {
        self.header[IS_DRAWN] != 0
    }

    /// Shows or hides it in the game.
    pub fn set_drawn(&mut self, is_drawn: bool) {
        self.header[IS_DRAWN] = is_drawn.into();
    }

    /// Each triangle and its material, which in a walkmesh is a row of the surface table.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = ([u32; 3], u32)> {
        self.faces.chunks_exact(32).map(|face| {
            (
                [26, 28, 30].map(|at| face.u16_at(at).into()),
                face.u32_at(16),
            )
        })
    }

    /// Unpacks its vertices.
    pub fn vertices(&self) -> Vertices {
        let vectors = |field| {
            self.attribute(self.header.size_at(field), 12)
                .map(|each| each.map(|at| at.vec3_at(0)).collect())
        };
        let pairs = |field| {
            let each = self
                .attribute(self.header.size_at(field), 8)
                .into_iter()
                .flatten();
            each.map(|at| Vec2::new(at.f32_at(0), at.f32_at(4)))
                .collect()
        };
        Vertices {
            positions: vectors(POSITION).unwrap_or_else(|| {
                self.positions
                    .chunks_exact(12)
                    .map(|at| at.vec3_at(0))
                    .collect()
            }),
            normals: vectors(NORMAL).unwrap_or_default(),
            uvs: pairs(UV),
            lightmap_uvs: pairs(LIGHTMAP_UV),
        }
    }

    /// The `size` bytes at an offset in each vertex, if the vertices have them.
    pub(super) fn attribute(
        &self,
        offset: usize,
        size: usize,
    ) -> Option<impl Iterator<Item = &[u8]>> {
        let stride = self.header.size_at(STRIDE);
        let fits = !self.vertices.is_empty() && offset.saturating_add(size) <= stride;
        fits.then(|| {
            self.vertices
                .chunks_exact(stride)
                .map(move |vertex| &vertex[offset..offset + size])
        })
    }

    pub(super) fn set_geometry(
        &mut self,
        vertices: &Vertices,
        faces: &[([u32; 3], u32)],
    ) -> Result<(), Fault> {
        let Vertices {
            positions,
            normals,
            uvs,
            lightmap_uvs,
        } = vertices;
        let count = positions.len();
        if count > Self::MOST_VERTICES || faces.len() >= Self::MOST_VERTICES {
            return Err(Fault::new(format!(
                "a mesh of {count} vertices and {} faces is too large: a model's can have 65,535 of each",
                faces.len()
            )));
        }
        if faces
            .iter()
            .flat_map(|(corners, _)| corners)
            .any(|&corner| corner as usize >= count)
        {
            return Err(Fault::new(
                "a face has a corner that is not one of the vertices",
            ));
        }
        self.header[POSITION..VERTEX_COUNT].fill(0xFF);
        let (mut stride, mut bits) = (0, 0);
        let attributes = [
            (POSITION, count, 12, 1),
            (NORMAL, normals.len(), 12, 0x20),
            (UV, uvs.len(), 8, 2),
            (LIGHTMAP_UV, lightmap_uvs.len(), 8, 4),
        ];
        for (field, _, size, bit) in attributes.into_iter().filter(|attribute| attribute.1 > 0) {
            self.header.set_size(field, stride);
            (stride, bits) = (stride + size, bits | bit);
        }
        let textures = usize::from(!uvs.is_empty()) + usize::from(!lightmap_uvs.is_empty());
        self.header.set_size(STRIDE, stride);
        self.header.set_u32(STRIDE + 4, bits);
        self.header.set_size(VERTEX_COUNT, count | textures << 16);
        self.header[IS_LIGHTMAPPED] = (!lightmap_uvs.is_empty()).into();
        (self.positions, self.vertices) = (Vec::new(), Vec::new());
        for (index, position) in positions.iter().enumerate() {
            self.positions.put_floats(&position.to_array());
            self.vertices.put_floats(&position.to_array());
            normals
                .get(index)
                .into_iter()
                .for_each(|normal| self.vertices.put_floats(&normal.to_array()));
            for pair in [uvs, lightmap_uvs]
                .into_iter()
                .filter_map(|pairs| pairs.get(index))
            {
                self.vertices.put_floats(&pair.to_array());
            }
        }
        self.set_faces(positions, faces);
        let bounds = if count == 0 {
            Aabb::from_points([Vec3::ZERO])
        } else {
            Aabb::from_points(positions.iter().copied())
        };
        let average = positions.iter().sum::<Vec3>() / count.max(1) as f32;
        self.header.set_floats(20, &bounds.min.to_array());
        self.header.set_floats(32, &bounds.max.to_array());
        self.header.set_floats(
            44,
            &[positions
                .iter()
                .fold(0.0, |radius, at| at.distance(average).max(radius))],
        );
        self.header.set_floats(48, &average.to_array());
        Ok(())
    }

    /// Multiplies every length by `scale`, and mirrors the mesh across X if `sign` is -1.
    pub(super) fn stretch(&mut self, sign: f32, scale: f32) {
        let turn = Vec3::new(sign, 1.0, 1.0);
        let stride = self.header.size_at(STRIDE);
        for (field, size, factors) in [
            (POSITION, 12, turn * scale),
            (NORMAL, 12, turn),
            (TANGENTS, 36, turn),
        ] {
            let offset = self.header.size_at(field);
            if offset.saturating_add(size) <= stride {
                self.vertices
                    .chunks_exact_mut(stride)
                    .for_each(|vertex| stretch(&mut vertex[offset..offset + size], factors));
            }
        }
        stretch(&mut self.positions, turn * scale);
        for face in self.faces.chunks_exact_mut(32) {
            stretch(&mut face[..12], turn);
            face.set_floats(12, &[face.f32_at(12) * scale]);
            if sign < 0.0 {
                // Corners 0 and 2 change places, and so the neighbours across edges 0 and 1 do.
                [(20, 22), (21, 23), (26, 30), (27, 31)]
                    .into_iter()
                    .for_each(|(a, b)| face.swap(a, b));
            }
        }
        let [a, b] = [20, 32].map(|at| self.header.vec3_at(at) * turn * scale);
        let (radius, area) = (self.header.f32_at(44), self.header.f32_at(316));
        self.header.set_floats(20, &a.min(b).to_array());
        self.header.set_floats(32, &a.max(b).to_array());
        self.header.set_floats(44, &[radius * scale]);
        self.header.set_floats(316, &[area * scale * scale]);
        stretch(&mut self.header[48..60], turn * scale);
    }

    pub(super) fn set_faces(&mut self, positions: &[Vec3], faces: &[([u32; 3], u32)]) {
        let edges = |[a, b, c]: [u32; 3]| [(a, b), (b, c), (c, a)];
        let owners = faces
            .iter()
            .zip(0..)
            .flat_map(|(&(corners, _), index)| edges(corners).map(|edge| (edge, index)));
        let owners = FxHashMap::<_, u16>::from_iter(owners);
        let mut area = 0.0;
        self.faces.clear();
        for &(corners, material) in faces {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            let across = (b - a).cross(c - a);
            let normal = across.normalize_or(Vec3::Z);
            area += across.length() * 0.5;
            self.faces
                .put_floats(&normal.extend(-normal.dot(a)).to_array());
            self.faces.put_u32(material);
            let neighbours = edges(corners)
                .map(|(from, to)| owners.get(&(to, from)).copied().unwrap_or(u16::MAX));
            for word in neighbours
                .into_iter()
                .chain(corners.map(|corner| corner as u16))
            {
                self.faces.extend_from_slice(&word.to_le_bytes());
            }
        }
        self.header.set_floats(316, &[area]);
    }
}
