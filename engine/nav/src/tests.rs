//! Tests of the whole crate, and the meshes that they share.

mod checks;
mod edits;
mod generation;
mod passage;
mod paths;
mod random_edits;

use glam::{Vec3, vec3};
use maquette_geom::Transform;
use maquette_scene::{
    Document, EditError, Face, Graph, Ids, Kind, Node, NodeId, Position, Room, Surfaces, Walkmesh,
    Workspace,
};

use crate::{Level, area};

const STONE: u32 = 4;

fn mesh(vertices: &[[f32; 3]], faces: &[[u32; 3]]) -> Walkmesh {
    let face = |&corners| Face {
        corners,
        material: STONE,
        transitions: [None; 3],
    };
    let vertices = Vec::from_iter(vertices.iter().map(|&at| Vec3::from(at)));
    Walkmesh::new(&vertices, &Vec::from_iter(faces.iter().map(face))).unwrap()
}

/// Squares of 1 m, where `has` says so. Vertex `y * (width + 1) + x` is at (x, y).
fn grid_where(width: u32, depth: u32, mut has: impl FnMut(u32, u32) -> bool) -> Walkmesh {
    let row = width + 1;
    let vertices = Vec::from_iter(
        (0..row * (depth + 1)).map(|at| [(at % row) as f32, (at / row) as f32, 0.0]),
    );
    let squares = (0..width * depth)
        .map(|at| (at % width, at / width))
        .filter(|&(x, y)| has(x, y));
    let faces = squares
        .map(|(x, y)| y * row + x)
        .flat_map(|at| [[at, at + 1, at + row + 1], [at, at + row + 1, at + row]]);
    mesh(&vertices, &Vec::from_iter(faces))
}

fn grid(width: u32, depth: u32) -> Walkmesh {
    grid_where(width, depth, |_, _| true)
}

fn total_area(mesh: &Walkmesh) -> f32 {
    mesh.faces().map(|face| area(mesh.triangle(face))).sum()
}

fn alone(mesh: &Walkmesh) -> Level {
    Level::of_mesh(mesh, Surfaces::standard())
}

fn level_of(document: &Document) -> Level {
    Level::new(&Graph::new(document), document.surfaces())
}

fn codes(level: &Level) -> Vec<&'static str> {
    level.faults().iter().map(|fault| fault.code).collect()
}

/// A document in which each node is a room.
fn rooms(nodes: impl IntoIterator<Item = (Kind, Transform)>) -> Document {
    let built = Document::build(Workspace::Level, "Test", &mut Ids::seeded(1), |tx| {
        nodes.into_iter().try_for_each(|(kind, transform)| {
            let mut node = Node::new("Room", kind).with_transform(transform);
            node.room = Some(Room::default());
            tx.insert(Position::LastIn(NodeId::ROOT), node).map(drop)
        })
    });
    built.unwrap_or_else(|error: EditError| panic!("{error}"))
}

fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::at(vec3(x, y, z))
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}
