//! Triangle meshes.

mod mapping;
mod skin;

use std::{
    fmt,
    sync::{Arc, Mutex, OnceLock, Weak},
};

use glam::{Affine2, Affine3A, Vec2, Vec3};

pub use self::skin::Influence;
use crate::{Aabb, Bvh, Color, Frustum, Ray};

/// Indexed triangles, anticlockwise from the front. Every number is finite and every index valid.
pub struct TriMesh {
    positions: Vec<Vec3>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec2>,
    lightmap_uvs: Arc<[Vec2]>,
    colors: Arc<[Color]>,
    influences: Arc<[Influence]>,
    triangles: Vec<[u32; 3]>,
    bounds: Aabb,
    is_one_sided: bool,
    /// Built by the first pick, since most meshes are never picked.
    bvh: OnceLock<Bvh>,
    /// What [`mapped`](Self::mapped) has given, so that those who ask for the same share it.
    mappings: Mutex<Vec<(Affine2, Weak<Self>)>>,
}

/// Why arrays do not make a mesh.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MeshError {
    /// The vertex of this index has a number that is not finite.
    #[error("vertex {0} holds a number that is not finite")]
    NotFinite(usize),
    /// A triangle names a vertex that is not there.
    #[error("triangle {triangle} uses vertex {index}, but there are only {vertices}")]
    NoSuchVertex {
        /// The triangle's index.
        triangle: usize,
        /// The index that it gives.
        index: u32,
        /// How many vertices there are.
        vertices: usize,
    },
    /// A list does not have one entry for each vertex.
    #[error("there are {found} {what} for {vertices} vertices")]
    Uneven {
        /// What the list holds.
        what: &'static str,
        /// How long it is.
        found: usize,
        /// How many vertices there are.
        vertices: usize,
    },
}

impl TriMesh {
    /// `normals` and `uvs` are each either empty or one to a position. A mesh with no normals is
    /// shaded flat. The origin of `uvs` is the top left of the texture.
    pub fn new(
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
        uvs: Vec<Vec2>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, MeshError> {
        let vertices = positions.len();
        let not_finite = (positions.iter().position(|position| !position.is_finite()))
            .or_else(|| normals.iter().position(|normal| !normal.is_finite()))
            .or_else(|| uvs.iter().position(|uv| !uv.is_finite()));
        if let Some(vertex) = not_finite {
            return Err(MeshError::NotFinite(vertex));
        }
        for (triangle, corners) in triangles.iter().enumerate() {
            if let Some(&index) = corners.iter().find(|&&index| index as usize >= vertices) {
                return Err(MeshError::NoSuchVertex {
                    triangle,
                    index,
                    vertices,
                });
            }
        }
        let bounds = Aabb::from_points(positions.iter().copied());
        let mesh = Self {
            positions,
            normals,
            uvs,
            lightmap_uvs: Arc::default(),
            colors: Arc::default(),
            influences: Arc::default(),
            triangles,
            bounds,
            is_one_sided: false,
            bvh: OnceLock::new(),
            mappings: Mutex::default(),
        };
        mesh.check_count("normals", mesh.normals.len())?;
        mesh.check_count("texture coordinates", mesh.uvs.len())?;
        Ok(mesh)
    }

    /// `colors` is either empty or one to a position. They multiply whatever else colours the mesh.
    pub fn with_colors(self, colors: Vec<Color>) -> Result<Self, MeshError> {
        self.check_count("colours", colors.len())?;
        Ok(Self {
            colors: colors.into(),
            ..self
        })
    }

    /// Its triangles are then neither drawn nor hit from behind, so a room can be seen into from outside.
    pub fn one_sided(self) -> Self {
        Self {
            is_one_sided: true,
            ..self
        }
    }

    /// Whether the backs of its triangles are left undrawn and unpicked.
    pub fn is_one_sided(&self) -> bool {
        self.is_one_sided
    }

    /// One for each vertex, or none.
    pub fn colors(&self) -> &[Color] {
        &self.colors
    }

    /// Where the vertices are.
    pub fn positions(&self) -> &[Vec3] {
        &self.positions
    }

    /// One for each vertex.
    pub fn normals(&self) -> &[Vec3] {
        &self.normals
    }

    /// Texture coordinates: one for each vertex, or none.
    pub fn uvs(&self) -> &[Vec2] {
        &self.uvs
    }

    /// Indices of vertices.
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.triangles
    }

    /// The box around it.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// A copy with the transform baked in. A mirrored copy is rewound, so it still faces out.
    pub fn transformed(&self, target_from_source: Affine3A) -> Result<Self, MeshError> {
        let for_normals = target_from_source.matrix3.inverse().transpose();
        let mirrored = target_from_source.matrix3.determinant() < 0.0;
        let rewind = |&[a, b, c]: &[u32; 3]| if mirrored { [a, c, b] } else { [a, b, c] };
        self.with_vertices(
            self.positions
                .iter()
                .map(|&at| target_from_source.transform_point3(at))
                .collect(),
            self.normals
                .iter()
                .map(|&normal| (for_normals * normal).normalize_or_zero())
                .collect(),
            self.triangles.iter().map(rewind).collect(),
        )
    }

    /// The distance to the nearest triangle along a ray.
    pub fn hit(&self, ray: Ray) -> Option<f32> {
        self.hit_triangle(ray).map(|(_, distance)| distance)
    }

    /// The corners of the first triangle along a ray, and the distance to it.
    pub fn hit_triangle(&self, ray: Ray) -> Option<([Vec3; 3], f32)> {
        let (triangle, distance) = self.hit_index(ray)?;
        Some((self.corners(triangle), distance))
    }

    /// The index of the first triangle along a ray, and the distance to it.
    pub fn hit_index(&self, ray: Ray) -> Option<(u32, f32)> {
        ray.hit_aabb(self.bounds)?;
        self.bvh().nearest(ray, |triangle| {
            let corners @ [a, b, c] = self.corners(triangle);
            ray.hit_triangle(corners)
                .filter(|_| !self.is_one_sided || (b - a).cross(c - a).dot(ray.direction) < 0.0)
        })
    }

    /// The corners of each triangle whose box, and every box around it, passes a test.
    pub fn triangles_where(&self, test: impl FnMut(Aabb) -> bool) -> Vec<[Vec3; 3]> {
        let mut found = Vec::new();
        self.bvh()
            .query(test, |triangle| found.push(self.corners(triangle)));
        found
    }

    /// Whether any triangle reaches into a frustum.
    pub fn touches(&self, frustum: &Frustum) -> bool {
        let found = std::cell::Cell::new(false);
        self.bvh().query(
            |bounds| !found.get() && frustum.may_touch(bounds),
            |triangle| found.set(frustum.touches(&self.corners(triangle))),
        );
        found.get()
    }

    /// A copy with its vertices in other places.
    fn with_vertices(
        &self,
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, MeshError> {
        Ok(Self {
            lightmap_uvs: self.lightmap_uvs.clone(),
            colors: self.colors.clone(),
            influences: self.influences.clone(),
            is_one_sided: self.is_one_sided,
            ..Self::new(positions, normals, self.uvs.clone(), triangles)?
        })
    }

    fn check_count(&self, what: &'static str, found: usize) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        if found == 0 || found == vertices {
            Ok(())
        } else {
            Err(MeshError::Uneven {
                what,
                found,
                vertices,
            })
        }
    }

    /// Where a triangle's corners are. It panics if there is no such triangle.
    pub fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.triangles[triangle as usize].map(|index| self.positions[index as usize])
    }

    fn bvh(&self) -> &Bvh {
        self.bvh.get_or_init(|| {
            let boxes = (0..self.triangles.len() as u32)
                .map(|triangle| (triangle, Aabb::from_points(self.corners(triangle))));
            let mut bvh = Bvh::default();
            bvh.update(&Vec::from_iter(boxes));
            bvh
        })
    }
}

impl PartialEq for TriMesh {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (&self.positions, &self.normals, &self.uvs, &self.triangles)
                == (
                    &other.positions,
                    &other.normals,
                    &other.uvs,
                    &other.triangles,
                )
                && (&self.colors, &self.influences, &self.lightmap_uvs)
                    == (&other.colors, &other.influences, &other.lightmap_uvs)
    }
}

impl fmt::Debug for TriMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TriMesh({} triangles)", self.triangles.len())
    }
}
