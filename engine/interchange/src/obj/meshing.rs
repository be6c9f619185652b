//! Turns a part's polygons into a triangle mesh.

use glam::{DVec3, Vec3};
use maquette_geom::{Aabb, Color, MeshError, TriMesh};
use rustc_hash::FxHashMap;

use super::parse::{Corner, Face, Model, Part};

pub struct Mesher<'a> {
    model: &'a Model,
    /// The sum of the normals of the faces around a position, by position and smoothing group.
    /// It covers the whole model, so a surface stays smooth where its material changes.
    smooth_normals: FxHashMap<(u32, u32), Vec3>,
    earcut: earcut::Earcut<f64>,
}

impl<'a> Mesher<'a> {
    pub fn new(model: &'a Model) -> Self {
        let mut smooth_normals = FxHashMap::default();
        let faces = model.parts.iter().flat_map(|part| &part.faces);
        for face in faces.filter(|face| face.smoothing_group != 0) {
            let normal = area_normal(model, face);
            for corner in corners(model, face) {
                let key = (corner.position, face.smoothing_group);
                *smooth_normals.entry(key).or_default() += normal;
            }
        }
        Self {
            model,
            smooth_normals,
            earcut: earcut::Earcut::new(),
        }
    }

    /// The mesh, around the point of its bounds that `pivot` picks, and that point.
    pub fn mesh(
        &mut self,
        part: &Part,
        pivot: fn(Aabb) -> Vec3,
    ) -> Result<(TriMesh, Vec3), MeshError> {
        let model = self.model;
        let all_corners = || part.faces.iter().flat_map(|face| corners(model, face));
        let origin = pivot(Aabb::from_points(
            all_corners().map(|corner| position(model, corner).as_vec3()),
        ));
        let has_uvs = all_corners().any(|corner| corner.uv.is_some());
        let has_normals = all_corners().any(|corner| corner.normal.is_some())
            || part.faces.iter().any(|face| face.smoothing_group != 0);

        let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
        let color = |corner: &Corner| *model.colors.get(corner.position as usize)?;
        let (has_colors, mut colors) = (
            all_corners().any(|corner| color(corner).is_some()),
            Vec::new(),
        );
        let mut vertex_of = FxHashMap::default();
        let (mut polygon, mut order, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
        for face in &part.faces {
            polygon.clear();
            for corner in corners(model, face) {
                let normal = has_normals.then(|| self.normal(face, corner));
                let bits = normal.unwrap_or_default().to_array().map(f32::to_bits);
                let vertex = vertex_of.entry((corner.position, corner.uv, bits));
                polygon.push(*vertex.or_insert_with(|| {
                    let uv = corner.uv.map(|index| model.uvs[index as usize]);
                    positions.push((position(model, corner) - origin.as_dvec3()).as_vec3());
                    normals.extend(normal);
                    colors.extend(has_colors.then(|| color(corner).unwrap_or(Color::WHITE)));
                    uvs.extend(has_uvs.then(|| uv.unwrap_or_default()));
                    positions.len() as u32 - 1
                }));
            }
            self.triangulate(face, &mut order);
            let triangle = |corners: &[u32; 3]| corners.map(|corner| polygon[corner as usize]);
            triangles.extend(order.as_chunks().0.iter().map(triangle));
        }
        Ok((
            TriMesh::new(positions, normals, uvs, triangles)?.with_colors(colors)?,
            origin,
        ))
    }

    fn normal(&self, face: &Face, corner: &Corner) -> Vec3 {
        let given = (corner
            .normal
            .map(|index| self.model.normals[index as usize]))
        .filter(|&normal| normal != Vec3::ZERO);
        let smooth = || {
            let key = (corner.position, face.smoothing_group);
            self.smooth_normals.get(&key)?.try_normalize()
        };
        (given.or_else(smooth))
            .unwrap_or_else(|| area_normal(self.model, face).normalize_or(Vec3::Z))
    }

    /// Lists the face's triangles by their corners' places in it, wound as it is.
    pub fn triangulate(&mut self, face: &Face, out: &mut Vec<u32>) {
        let model = self.model;
        let count = face.corners.len() as u32;
        let at = |index: u32| spoke(model, face, &corners(model, face)[index as usize]);
        let normal = area_normal(model, face).normalize_or(Vec3::Z);
        let facing = |[a, b, c]: [u32; 3]| (at(b) - at(a)).cross(at(c) - at(a)).dot(normal);
        let fan = (2..count).map(|corner| [0, corner - 1, corner]);

        out.clear();
        if count > 3 && fan.clone().any(|triangle| facing(triangle) <= 0.0) {
            let (u, v) = normal.any_orthonormal_pair();
            let flat = |index| [u, v].map(|axis| f64::from(axis.dot(at(index))));
            self.earcut.earcut((0..count).map(flat), &[], out);
            for triangle in out.as_chunks_mut().0 {
                if facing(*triangle) < 0.0 {
                    triangle.swap(1, 2);
                }
            }
        }
        if out.is_empty() {
            out.extend(fan.flatten());
        }
    }
}

fn corners<'a>(model: &'a Model, face: &Face) -> &'a [Corner] {
    &model.corners[face.corners.clone()]
}

fn position(model: &Model, corner: &Corner) -> DVec3 {
    model.positions[corner.position as usize]
}

/// The way from a face's first corner to another of its corners.
fn spoke(model: &Model, face: &Face, corner: &Corner) -> Vec3 {
    (position(model, corner) - position(model, &corners(model, face)[0])).as_vec3()
}

/// The face's normal, as long as twice its area. It is right for concave faces too.
fn area_normal(model: &Model, face: &Face) -> Vec3 {
    let spoke = |corner| spoke(model, face, corner);
    (corners(model, face).windows(2))
        .map(|edge| spoke(&edge[0]).cross(spoke(&edge[1])))
        .sum()
}
