//! Triangle meshes.

mod cache;
mod mapping;
mod morph;
mod skin;
mod strokes;

use std::{fmt, sync::Arc};

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec4};

use self::cache::Cache;
pub use self::{
    mapping::Mapping,
    morph::Morph,
    skin::{Deformation, Influence},
};
use crate::{Aabb, Bvh, Color, Frustum, Ray};

/// Indexed triangles, anticlockwise from the front, and any lines and points on the same vertices.
/// Every number is finite and every index valid. A clone shares all its arrays.
#[derive(Clone, Default)]
pub struct TriMesh {
    positions: Arc<[Vec3]>,
    normals: Arc<[Vec3]>,
    tangents: Arc<[Vec4]>,
    uvs: Arc<[Vec2]>,
    further_uvs: Arc<[Vec<Vec2>]>,
    map_uvs: Arc<[[Vec2; 4]]>,
    lightmap_uvs: Arc<[Vec2]>,
    colors: Arc<[Color]>,
    influences: Arc<[Influence]>,
    morphs: Arc<[Morph]>,
    triangles: Arc<[[u32; 3]]>,
    lines: Arc<[[u32; 2]]>,
    points: Arc<[u32]>,
    bounds: Aabb,
    is_one_sided: bool,
    is_shadowless: bool,
    cache: Cache,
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
    /// A line or a point names a vertex that is not there.
    #[error("a line or a point uses vertex {0}, which is not there")]
    StrayStroke(u32),
    /// Two morph targets have this name, or one has none.
    #[error("each morph target needs a name of its own, and “{0}” is not one")]
    MorphName(String),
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
        let mesh = Self {
            bounds: Aabb::from_points(positions.iter().copied()),
            positions: positions.into(),
            normals: normals.into(),
            uvs: uvs.into(),
            triangles: triangles.into(),
            ..Self::default()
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

    /// `tangents` is either empty or one to a position. Each points along U, and its W is 1 or -1: the
    /// sign by which the normal times the tangent points up the picture.
    pub fn with_tangents(self, tangents: Vec<Vec4>) -> Result<Self, MeshError> {
        self.check_attribute("tangents", &tangents, |tangent| tangent.is_finite())?;
        Ok(Self {
            tangents: tangents.into(),
            ..self
        })
    }

    /// One for each vertex, or none.
    pub fn tangents(&self) -> &[Vec4] {
        &self.tangents
    }

    /// It then blocks no light, as befits the marker of something that is not really there.
    pub fn shadowless(self) -> Self {
        Self {
            is_shadowless: true,
            ..self
        }
    }

    /// Whether it blocks light.
    pub fn casts_shadows(&self) -> bool {
        !self.is_shadowless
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
        let mut copy = self.moved(|_| target_from_source)?;
        copy.morphs = self
            .morphs
            .iter()
            .map(|morph| morph.transformed(target_from_source.matrix3))
            .collect();
        if target_from_source.matrix3.determinant() < 0.0 {
            copy.triangles = self.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
            copy.normals = copy
                .normals
                .iter()
                .map(|&normal| Vec3::ZERO - normal)
                .collect();
            copy.tangents = copy
                .tangents
                .iter()
                .map(|tangent| tangent.with_w(-tangent.w))
                .collect();
        }
        Ok(copy)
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

    /// Whether any triangle, line or point reaches into a frustum.
    pub fn touches(&self, frustum: &Frustum) -> bool {
        let found = std::cell::Cell::new(false);
        self.bvh().query(
            |bounds| !found.get() && frustum.may_touch(bounds),
            |triangle| found.set(frustum.touches(&self.corners(triangle))),
        );
        found.get() || !self.strokes_in(frustum).is_empty()
    }

    /// A copy in which a matrix has moved each vertex. Normals turn over under a mirror, as the
    /// winding does.
    fn moved(&self, matrix_of: impl Fn(usize) -> Affine3A) -> Result<Self, MeshError> {
        let (mut positions, mut normals) = (self.positions.to_vec(), self.normals.to_vec());
        let mut tangents = self.tangents.to_vec();
        for (vertex, position) in positions.iter_mut().enumerate() {
            let matrix = matrix_of(vertex);
            *position = matrix.transform_point3(*position);
            if let Some(normal) = normals.get_mut(vertex) {
                let [x, y, z] = [0, 1, 2].map(|axis| matrix.matrix3.col(axis));
                let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
                *normal = (cofactors * *normal).normalize_or_zero();
            }
            if let Some(tangent) = tangents.get_mut(vertex) {
                *tangent = (matrix.matrix3 * tangent.truncate())
                    .normalize_or_zero()
                    .extend(tangent.w);
            }
        }
        self.with_vertices(positions, normals, tangents)
    }

    /// A copy with its vertices in other places. The normals and tangents must be finite.
    fn with_vertices(
        &self,
        positions: Vec<Vec3>,
        normals: Vec<Vec3>,
        tangents: Vec<Vec4>,
    ) -> Result<Self, MeshError> {
        self.check_attribute("positions", &positions, |position| position.is_finite())?;
        Ok(Self {
            bounds: Aabb::from_points(positions.iter().copied()),
            positions: positions.into(),
            normals: normals.into(),
            tangents: tangents.into(),
            ..self.clone()
        })
    }

    fn check_attribute<T>(
        &self,
        what: &'static str,
        values: &[T],
        is_finite: impl Fn(&T) -> bool,
    ) -> Result<(), MeshError> {
        self.check_count(what, values.len())?;
        let broken = values.iter().position(|value| !is_finite(value));
        broken.map_or(Ok(()), |vertex| Err(MeshError::NotFinite(vertex)))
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
        self.cache.triangles.get_or_init(|| {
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
                && (&self.tangents, &self.further_uvs, &self.morphs)
                    == (&other.tangents, &other.further_uvs, &other.morphs)
                && (&self.lines, &self.points) == (&other.lines, &other.points)
    }
}

impl fmt::Debug for TriMesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "TriMesh({} triangles)", self.triangles.len())
    }
}
