//! Union, subtraction and intersection of solids, through the Manifold library.
//!
//! The library sees only positions, and says which face each of its triangles came from. The
//! triangles of a face are then joined again, and painted as that face was.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use manifold_rust::{
    cancel::CancelToken,
    manifold::Manifold,
    progress::ProgressReporter,
    types::{BooleanEngine, Error, MeshGL64, OpType},
};
use maquette_geom::{Aabb, Boolean, Bvh};
use rustc_hash::FxHashMap;

use crate::{
    Face, Model, ModelError,
    model::Channels,
    polygons::{Interior, join, loose},
    triangles::place_key,
};

/// Faces that are parallel and nearer than this, in units, are meant to be flush. It is wide enough
/// for the rounding of a level that is several hundred metres across.
const FLUSH: f32 = 1e-4;

impl Model {
    /// Combines it with another solid in the same space. Each face keeps its texture and colours.
    pub fn combined(&self, boolean: Boolean, other: &Self) -> Result<Self, ModelError> {
        self.combined_unless(boolean, other, || false)
    }

    /// Like [`combined`](Self::combined), and it stops soon after a test says so.
    pub fn combined_unless(
        &self,
        boolean: Boolean,
        other: &Self,
        is_cancelled: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Result<Self, ModelError> {
        self.check_solid()?;
        other.check_solid()?;
        let own_positions = Vec::from_iter(self.positions.iter().map(|at| at.as_dvec3()));
        let first = self.manifold(&own_positions, 0)?;
        let second = other.manifold(&self.made_flush(boolean, other), self.faces.len())?;
        let operation = match boolean {
            Boolean::Union => OpType::Add,
            Boolean::Subtract => OpType::Subtract,
            Boolean::Intersect => OpType::Intersect,
        };
        let token = CancelToken::new();
        let watch = ProgressReporter::new({
            let token = token.clone();
            move |_, _| {
                if is_cancelled() {
                    token.cancel();
                }
            }
        });
        // Solids that pass through themselves, as a reshaped one may, take the slower, exact way.
        let result = first.boolean_with_engine_and_progress(
            &second,
            operation,
            BooleanEngine::Auto,
            Some(&token),
            Some(&watch),
        );
        if token.is_cancelled() {
            return Err(ModelError::Cancelled);
        }
        let result = checked(result)?;
        let model = self.repainted(boolean, other, &result.get_mesh_gl64(-1))?;
        if model.faces.is_empty() {
            Err(ModelError::NothingLeft)
        } else {
            Ok(model)
        }
    }

    /// Gives every face a number, by which [`take_tagged`](Self::take_tagged) finds it after booleans. It starts as 0.
    pub fn tagged(mut self, tag: usize) -> Self {
        self.faces.iter_mut().for_each(|face| face.tag = tag);
        self
    }

    /// Takes out the faces that have a number, unless none or all of them have it.
    pub fn take_tagged(&mut self, tag: usize) -> Option<Self> {
        let count = self.faces.iter().filter(|face| face.tag == tag).count();
        (1..self.faces.len()).contains(&count).then(|| Self {
            positions: self.positions.clone(),
            faces: self.faces.extract_if(.., |face| face.tag == tag).collect(),
            ..*self
        })
    }

    fn manifold(&self, positions: &[DVec3], first_face: usize) -> Result<Manifold, ModelError> {
        let vert_properties = positions.iter().flat_map(|at| at.to_array()).collect();
        let mut mesh = MeshGL64 {
            num_prop: 3,
            vert_properties,
            ..MeshGL64::default()
        };
        for (id, face) in (first_face as u64..).zip(&self.faces) {
            for triangle in face.triangles(&self.positions) {
                mesh.tri_verts
                    .extend(triangle.map(|corner| u64::from(corner.vertex)));
                mesh.face_id.push(id);
            }
        }
        checked(Manifold::from_mesh_gl64_robust(&mesh))
    }

    /// The other solid's positions, with each face that is all but flush with one of this solid's
    /// put where no film or slit is left between them.
    fn made_flush(&self, boolean: Boolean, other: &Self) -> Vec<DVec3> {
        let reach = FLUSH
            .min(other.bounds().size().min_element() * 1e-2)
            .max(self.tolerance());
        let bounds = |model: &Self, face: &Face| {
            Aabb::from_points(face.vertices().map(|vertex| model.position(vertex)))
                .expanded(Vec3::splat(reach))
        };
        let mut bvh = Bvh::default();
        bvh.update(&Vec::from_iter(
            (0..).zip(self.faces.iter().map(|face| bounds(self, face))),
        ));
        let normals = Vec::from_iter(self.faces.iter().map(|face| face.normal(&self.positions)));
        let mut positions = Vec::from_iter(other.positions.iter().map(|at| at.as_dvec3()));
        let margin = f64::from(self.tolerance());
        for face in &other.faces {
            let (facing, around) = (face.normal(&other.positions), bounds(other, face));
            let settle = |index: u32| {
                let (normal, point) = (
                    normals[index as usize],
                    self.position(self.faces[index as usize].rings[0][0].vertex),
                );
                let is_near = |vertex| (other.position(vertex) - point).dot(normal).abs() <= reach;
                if normal.dot(facing).abs() < 0.9999 || !face.vertices().all(is_near) {
                    return;
                }
                // No number lies exactly on a slanted plane, so the face goes just to its safe side.
                let height = match boolean {
                    _ if normal.abs().max_element() == normal.abs().element_sum() => 0.0,
                    Boolean::Union => -margin,
                    Boolean::Subtract | Boolean::Intersect => margin,
                };
                let (normal, point) = (normal.as_dvec3(), point.as_dvec3());
                for vertex in face.vertices() {
                    let at = &mut positions[vertex as usize];
                    *at = *at - normal * at.dot(normal) + normal * (point.dot(normal) + height);
                }
            };
            bvh.query(|bounds| !bounds.intersection(around).is_empty(), settle);
        }
        positions
    }

    fn repainted(
        &self,
        boolean: Boolean,
        other: &Self,
        mesh: &MeshGL64,
    ) -> Result<Self, ModelError> {
        let (own, others) = (self.channels, other.channels);
        let mut model = Self {
            positions: Vec::new(),
            faces: Vec::new(),
            channels: Channels {
                normals: own.normals || others.normals,
                colors: own.colors || others.colors,
                uvs: own.uvs || others.uvs,
                ..own
            },
            keeps_texture_scale: self.keeps_texture_scale,
        };
        let mut by_place = FxHashMap::default();
        let welded = Vec::from_iter(
            mesh.vert_properties
                .chunks(mesh.num_prop.max(3) as usize)
                .map(|numbers| {
                    let at = DVec3::from_slice(numbers).as_vec3();
                    *by_place
                        .entry(place_key(at))
                        .or_insert_with(|| model.add_vertex(at))
                }),
        );
        let mut by_face = BTreeMap::<usize, Vec<[u32; 3]>>::new();
        for (indices, &id) in mesh.tri_verts.as_chunks::<3>().0.iter().zip(&mesh.face_id) {
            let [a, b, c] = indices.map(|index| welded[index as usize]);
            if a != b && b != c && c != a {
                by_face.entry(id as usize).or_default().push([a, b, c]);
            }
        }
        for (id, triangles) in by_face {
            let (source, index, side) = match id.checked_sub(self.faces.len()) {
                None => (self, id, 1.0),
                Some(index) => (
                    other,
                    index,
                    if boolean == Boolean::Subtract {
                        -1.0
                    } else {
                        1.0
                    },
                ),
            };
            let face = source
                .faces
                .get(index)
                .ok_or_else(|| ModelError::Library("a triangle has no face".into()))?;
            let basis = face.basis(&source.positions);
            let corner = |vertex| {
                let mut corner = basis.corner(&model.positions, vertex);
                corner.paint.normal *= side;
                corner.paint.tangent.w *= side;
                corner
            };
            let triangles =
                Vec::from_iter(triangles.into_iter().map(|vertices| vertices.map(corner)));
            let joined = join(&triangles, &model.positions, Interior::Dropped);
            let pieces = joined.unwrap_or_else(|| triangles.iter().map(loose).collect());
            model.faces.extend(pieces.into_iter().map(|piece| Face {
                tag: face.tag,
                ..piece
            }));
        }
        Ok(model)
    }
}

fn checked(manifold: Manifold) -> Result<Manifold, ModelError> {
    match manifold.status() {
        Error::NoError => Ok(manifold),
        error => Err(ModelError::Library(format!("{error:?}"))),
    }
}
