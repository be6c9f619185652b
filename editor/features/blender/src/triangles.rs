//! From Blender's triangles to the editor's meshes and walkmeshes.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Vec2, Vec3, Vec4};
use maquette_geom::{Color, TriMesh};
use maquette_scene::{Face, NodeId, Walkmesh};
use rustc_hash::FxHashMap;

use crate::{
    polygons::flipped,
    protocol::{Attachments, MeshRecord},
    shape::Shape,
};

const MOST_UV_SETS: usize = 4;

/// How far a vertex may be from an edge, in metres, and still lie on it.
const ON_EDGE: f32 = 1e-3;

/// What is painted on each corner of each face. Any list may be empty.
struct Corners {
    vertices: Vec<u32>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec<Vec2>>,
    lightmap_uvs: Vec<Vec2>,
    colors: Vec<Color>,
}

pub fn shape(record: &MeshRecord, attachments: &mut Attachments) -> Result<Shape, String> {
    let positions: Vec<Vec3> = attachments.take(record.positions)?;
    let triangles: Vec<[u32; 3]> = attachments.take(record.triangles)?;
    let slots: Vec<u32> = attachments.take(record.slots)?;
    let corners = Corners::read(record, attachments)?;
    let are_below =
        |indices: &[u32], count: usize| indices.iter().all(|&index| (index as usize) < count);
    if !are_below(triangles.as_flattened(), corners.vertices.len())
        || !are_below(&corners.vertices, positions.len())
    {
        return Err("a triangle has a corner that is not there".to_owned());
    } else if slots.len() != triangles.len() {
        return Err(format!(
            "it has {} materials for {} triangles",
            slots.len(),
            triangles.len()
        ));
    }

    if record.is_walkmesh {
        let face = |(triangle, material): (&[u32; 3], u32)| Face {
            corners: triangle.map(|corner| corners.vertices[corner as usize]),
            material,
            transitions: [None; 3],
        };
        let faces = Vec::from_iter(triangles.iter().zip(slots).map(face));
        return Walkmesh::new(&positions, &faces).map(Shape::Walkmesh);
    }
    let mut parts = BTreeMap::from([(0, Vec::new())]);
    for (triangle, slot) in triangles.into_iter().zip(slots) {
        parts.entry(slot).or_default().push(triangle);
    }
    let parts = parts
        .into_values()
        .map(|triangles| corners.mesh(&positions, &triangles).map(Arc::new));
    parts.collect::<Result<_, _>>().map(Shape::Parts)
}

impl Corners {
    fn read(record: &MeshRecord, attachments: &mut Attachments) -> Result<Self, String> {
        let colors = attachments.take::<Vec4>(record.colors)?;
        let uvs = record
            .uvs
            .iter()
            .take(MOST_UV_SETS)
            .map(|&span| attachments.take(span));
        let corners = Self {
            uvs: uvs.collect::<Result<_, _>>()?,
            vertices: attachments.take(record.corners)?,
            normals: attachments.take(record.normals)?,
            lightmap_uvs: attachments.take(record.lightmap_uvs)?,
            colors: colors.into_iter().map(Color::from_linear).collect(),
        };
        let counts = [
            corners.normals.len(),
            corners.lightmap_uvs.len(),
            corners.colors.len(),
        ];
        let is_even = (counts.into_iter().chain(corners.uvs.iter().map(Vec::len)))
            .all(|count| count == 0 || count == corners.vertices.len());
        is_even
            .then_some(corners)
            .ok_or_else(|| "its lists of corners are not of one length".to_owned())
    }

    /// A mesh that has one vertex for all the corners that are alike.
    fn mesh(&self, positions: &[Vec3], triangles: &[[u32; 3]]) -> Result<TriMesh, String> {
        fn pick<T: Copy>(all: &[T], corners: &[usize]) -> Vec<T> {
            corners
                .iter()
                .filter_map(|&corner| all.get(corner).copied())
                .collect()
        }

        let mut numbers = FxHashMap::with_capacity_and_hasher(triangles.len(), Default::default());
        let mut kept = Vec::new();
        let mut number = |corner: u32| {
            *numbers.entry(self.key(corner as usize)).or_insert_with(|| {
                kept.push(corner as usize);
                kept.len() as u32 - 1
            })
        };
        let triangles = triangles
            .iter()
            .map(|triangle| triangle.map(&mut number))
            .collect();

        let places = kept
            .iter()
            .map(|&corner| positions[self.vertices[corner] as usize])
            .collect();
        let uvs = |all: &Vec<Vec2>| Vec::from_iter(pick(all, &kept).into_iter().map(flipped));
        let mut sets = self.uvs.iter().filter(|set| !set.is_empty()).map(uvs);
        TriMesh::new(
            places,
            pick(&self.normals, &kept),
            sets.next().unwrap_or_default(),
            triangles,
        )
        .and_then(|mesh| mesh.with_further_uvs(sets.collect()))
        .and_then(|mesh| mesh.with_lightmap_uvs(uvs(&self.lightmap_uvs)))
        .and_then(|mesh| mesh.with_colors(pick(&self.colors, &kept)))
        .map_err(|error| error.to_string())
    }

    fn key(&self, corner: usize) -> ([u32; 5], [u64; MOST_UV_SETS + 1]) {
        let [x, y, z] = self
            .normals
            .get(corner)
            .map_or([0; 3], |&normal| bytemuck::cast(normal));
        let color = self
            .colors
            .get(corner)
            .map_or(0, |color| u32::from_le_bytes(color.0));
        let mut uvs = [0; _];
        for (bits, set) in uvs
            .iter_mut()
            .zip(self.uvs.iter().chain([&self.lightmap_uvs]))
        {
            *bits = set.get(corner).map_or(0, |&uv| bytemuck::cast(uv));
        }
        ([self.vertices[corner], x, y, z, color], uvs)
    }
}

/// A walkmesh from Blender, with the transitions of the one that it replaces.
///
/// An edge leads to a room if it lies along one that did. Failing that, an edge that has only been
/// moved is known by the numbers of its vertices.
pub fn with_transitions(new: &Walkmesh, old: &Walkmesh) -> Result<Walkmesh, String> {
    let sides =
        |face: &Face| [0, 1, 2].map(|side| [face.corners[side], face.corners[(side + 1) % 3]]);
    let leading = old
        .faces()
        .flat_map(|face| sides(face).into_iter().zip(face.transitions));
    let leading: BTreeMap<[u32; 2], NodeId> = leading
        .filter_map(|(ends, room)| Some((ends, room?)))
        .collect();
    let has_same_vertices = new.vertex_count() == old.vertex_count();
    let lies_along = |ends: [u32; 2], known: &[u32; 2]| {
        let ([from, to], [a, b]) = (
            known.map(|end| old.vertex(end)),
            ends.map(|end| new.vertex(end)),
        );
        let is_on = |at: Vec3| {
            let along = ((at - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
            at.distance(from.lerp(to, along)) < ON_EDGE
        };
        is_on(a) && is_on(b) && (b - a).dot(to - from) > 0.0
    };
    let room = |ends: [u32; 2]| {
        let along = leading
            .iter()
            .find(|(known, _)| lies_along(ends, known))
            .map(|(_, room)| room);
        along
            .or_else(|| leading.get(&ends).filter(|_| has_same_vertices))
            .copied()
    };
    let faces = Vec::from_iter(new.faces().map(|face| Face {
        transitions: sides(face).map(room),
        ..*face
    }));
    old.with_contents(&Vec::from_iter(new.vertices()), &faces)
}
