//! From the editor's triangles to a mesh that is pleasant to model in Blender: its vertices are
//! welded, and pairs of triangles are quads where they can be.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use maquette_geom::{Mapping, TriMesh};
use rustc_hash::FxHashMap;

use crate::{
    protocol::{Attachments, MeshRecord},
    shape::Shape,
};

#[derive(Default)]
struct Polygons {
    positions: Vec<Vec3>,
    corners: Vec<u32>,
    sizes: Vec<u32>,
    slots: Vec<u32>,
    normals: Vec<Vec3>,
    uvs: Vec<Vec<Vec2>>,
    lightmap_uvs: Vec<Vec2>,
    colors: Vec<Vec4>,
}

pub fn record(shape: &Shape, attachments: &mut Attachments) -> MeshRecord {
    let polygons = match shape {
        Shape::Parts(parts) => Polygons::of(parts),
        Shape::Walkmesh(mesh) => {
            let faces = || mesh.faces().filter(|face| are_distinct(face.corners));
            Polygons {
                positions: mesh.vertices().collect(),
                corners: faces().flat_map(|face| face.corners).collect(),
                sizes: faces().map(|_| 3).collect(),
                slots: faces().map(|face| face.material).collect(),
                ..Polygons::default()
            }
        }
    };
    MeshRecord {
        positions: attachments.add(&polygons.positions),
        corners: attachments.add(&polygons.corners),
        sizes: attachments.add(&polygons.sizes),
        slots: attachments.add(&polygons.slots),
        normals: attachments.add(&polygons.normals),
        uvs: polygons
            .uvs
            .iter()
            .map(|uvs| attachments.add(uvs))
            .collect(),
        lightmap_uvs: attachments.add(&polygons.lightmap_uvs),
        colors: attachments.add(&polygons.colors),
        is_walkmesh: matches!(shape, Shape::Walkmesh(_)),
        ..MeshRecord::default()
    }
}

/// Turns texture coordinates upside down, as the two programs differ.
pub fn flipped(uv: Vec2) -> Vec2 {
    Vec2::new(uv.x, 1.0 - uv.y)
}

impl Polygons {
    fn of(parts: &[Arc<TriMesh>]) -> Self {
        let any_has = |count: fn(&TriMesh) -> usize| parts.iter().any(|part| count(part) > 0);
        let has_normals = any_has(|part| part.normals().len());
        let has_lightmap = any_has(|part| part.lightmap_uvs().len());
        let has_colors = any_has(|part| part.colors().len());
        let further_sets = parts
            .iter()
            .map(|part| part.further_uvs().len())
            .max()
            .unwrap_or(0);
        // A mesh with no texture coordinates gets those by which a picture would lie on it here.
        let mut mapping = Mapping::default();
        mapping.maps[0] = Some((0, Affine2::IDENTITY));

        let mut all = Self {
            uvs: vec![Vec::new(); 1 + further_sets],
            ..Self::default()
        };
        let mut numbers = FxHashMap::default();
        for (slot, part) in (0..).zip(parts) {
            let mapped = part.mapped(mapping);
            let welded = Vec::from_iter(mapped.positions().iter().map(|&at| {
                *numbers
                    .entry((at + 0.0).to_array().map(f32::to_bits))
                    .or_insert_with(|| {
                        all.positions.push(at);
                        all.positions.len() as u32 - 1
                    })
            }));
            for_each_face(part, |face| {
                // Mapping keeps the order of the triangles and of their corners, but not their vertices.
                let vertices = face
                    .iter()
                    .map(|&corner| mapped.triangles().as_flattened()[corner] as usize);
                let [a, b, c] = part.corners(face[0] as u32 / 3);
                if !are_distinct([a, b, c]) {
                    return;
                }
                let flat = (b - a).cross(c - a).normalize_or(Vec3::Z);
                all.sizes.push(face.len() as u32);
                all.slots.push(slot);
                for vertex in vertices {
                    let uv = |set: &[Vec2]| flipped(set.get(vertex).copied().unwrap_or_default());
                    all.corners.push(welded[vertex]);
                    all.uvs[0].push(uv(mapped.uvs()));
                    for (set, uvs) in all.uvs[1..].iter_mut().enumerate() {
                        uvs.push(uv(mapped.further_uvs().get(set).map_or(&[], Vec::as_slice)));
                    }
                    if has_normals {
                        all.normals.push(
                            mapped
                                .normals()
                                .get(vertex)
                                .map_or(flat, |it| it.normalize_or(flat)),
                        );
                    }
                    if has_lightmap {
                        all.lightmap_uvs.push(uv(mapped.lightmap_uvs()));
                    }
                    if has_colors {
                        all.colors.push(
                            mapped
                                .colors()
                                .get(vertex)
                                .map_or(Vec4::ONE, |it| it.to_linear()),
                        );
                    }
                }
            });
        }
        all
    }
}

/// Gives the corners of each face, as places in the flattened list of triangles.
fn for_each_face(mesh: &TriMesh, mut visit: impl FnMut(&[usize])) {
    let (mut first, end) = (0, 3 * mesh.triangles().len());
    while first < end {
        if let Some(quad) = (first + 3 < end).then(|| quad(mesh, first)).flatten() {
            visit(&quad);
            first += 6;
        } else {
            visit(&[first, first + 1, first + 2]);
            first += 3;
        }
    }
}

/// The convex quad that two triangles in a row make, if they do. It starts at an end of their diagonal,
/// which is where Blender cuts it.
///
/// It must be flat, unless the two are smooth and in the order in which programs cut a quad.
fn quad(mesh: &TriMesh, first: usize) -> Option<[usize; 4]> {
    let vertex = |corner: usize| mesh.triangles().as_flattened()[corner];
    let turns =
        |start: usize| (0..3).map(move |turn| [0, 1, 2].map(|step| start + (turn + step) % 3));
    let corners = turns(first).find_map(|[a, b, c]| {
        let [.., d] =
            turns(first + 3).find(|&[x, y, _]| (vertex(x), vertex(y)) == (vertex(a), vertex(c)))?;
        Some([a, b, c, d])
    })?;
    let at = corners.map(|corner| mesh.positions()[vertex(corner) as usize]);
    let bend = |index: usize| {
        (at[index] - at[(index + 3) % 4])
            .cross(at[(index + 1) % 4] - at[index])
            .normalize_or_zero()
    };
    let was_quad =
        corners == [first, first + 1, first + 2, first + 5] && !mesh.normals().is_empty();
    let least = if was_quad { 0.3 } else { 0.9999 };
    [0, 2, 3]
        .into_iter()
        .all(|index| bend(index).dot(bend(1)) > least)
        .then_some(corners)
}

/// Blender cannot have a face that uses a vertex twice.
fn are_distinct<T: PartialEq>([a, b, c]: [T; 3]) -> bool {
    a != b && b != c && c != a
}
