//! Walkmeshes as models. What marks one is the names of its materials, such as `walkmesh_4_Stone`,
//! since those come through any program that reads and writes a model.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_geom::TriMesh;
use maquette_scene::{Document, Face, Kind, Material, NodeId, Placed, Surfaces, Walkmesh};
use rustc_hash::FxHashMap;

use crate::piece::{Piece, Surface};

const PREFIX: &str = "walkmesh_";

/// The two ends of a side, and the room across it.
pub type Transition = (Vec3, Vec3, NodeId);

/// The row of the surface table that a material's name stands for.
pub fn row_named(name: &str) -> Option<u32> {
    let rest = name.strip_prefix(PREFIX)?;
    rest.split(|letter: char| !letter.is_ascii_digit())
        .next()?
        .parse()
        .ok()
}

pub fn surface(surfaces: &Surfaces, row: u32) -> Surface<'static> {
    let known = surfaces.get(row);
    let label = known
        .map_or("", |surface| &surface.name)
        .replace(|letter: char| !letter.is_alphanumeric(), "_");
    Surface {
        name: format!("{PREFIX}{row}_{label}")
            .trim_end_matches('_')
            .to_owned(),
        ..Surface::coloured(known.map_or(Material::PLAIN, |surface| surface.color))
    }
}

/// A piece for each material, if the node is a walkmesh.
pub fn pieces(document: &Document, placed: &Placed) -> Vec<Piece<'static>> {
    let Kind::Walkmesh(mesh) = &placed.node.kind else {
        return Vec::new();
    };
    let mut by_row = BTreeMap::<u32, (Vec<Vec3>, Vec<[u32; 3]>)>::new();
    let mut numbers = FxHashMap::default();
    for face in mesh.faces() {
        let (positions, triangles) = by_row.entry(face.material).or_default();
        triangles.push(face.corners.map(|corner| {
            *numbers.entry((face.material, corner)).or_insert_with(|| {
                positions.push(mesh.vertex(corner));
                positions.len() as u32 - 1
            })
        }));
    }
    let surfaces = document.surfaces();
    let pieces = by_row
        .into_iter()
        .filter_map(|(row, (positions, triangles))| {
            Some(Piece {
                mesh: Arc::new(TriMesh::new(positions, Vec::new(), Vec::new(), triangles).ok()?),
                world_from_mesh: placed.world_from_node,
                node_from_mesh: Affine3A::IDENTITY,
                surface: surface(surfaces, row),
            })
        });
    pieces.collect()
}

pub fn transitions(mesh: &Walkmesh) -> impl Iterator<Item = Transition> {
    mesh.faces().flat_map(|face| {
        let corners = mesh.triangle(face);
        (0..3).filter_map(move |side| {
            Some((
                corners[side],
                corners[(side + 1) % 3],
                face.transitions[side]?,
            ))
        })
    })
}

/// Joins meshes, each of one row, wherever their vertices are in exactly the same place.
pub fn from_pieces(
    pieces: &[(&TriMesh, u32)],
    transitions: &[Transition],
) -> Result<Walkmesh, String> {
    // Adding zero makes the two zeros one.
    let key = |at: Vec3| (at + 0.0).to_array().map(f32::to_bits);
    let rooms = FxHashMap::from_iter(
        transitions
            .iter()
            .map(|&(from, to, room)| ([key(from), key(to)], room)),
    );
    let (mut vertices, mut faces, mut numbers) = (Vec::new(), Vec::new(), FxHashMap::default());
    for &(mesh, material) in pieces {
        for triangle in mesh.triangles() {
            let points = triangle.map(|corner| mesh.positions()[corner as usize]);
            let corners = points.map(|at| {
                *numbers.entry(key(at)).or_insert_with(|| {
                    vertices.push(at);
                    vertices.len() as u32 - 1
                })
            });
            let transitions = [0, 1, 2].map(|side| {
                rooms
                    .get(&[key(points[side]), key(points[(side + 1) % 3])])
                    .copied()
            });
            faces.push(Face {
                corners,
                material,
                transitions,
            });
        }
    }
    Walkmesh::new(&vertices, &faces)
}
