//! The documents that the benchmarks open. They are the same on every run.

use std::{
    f32::consts::{PI, TAU},
    sync::Arc,
};

use glam::{IVec2, UVec2, Vec2, Vec3};
use maquette_geom::{Color, Path, Pen, Solid, Transform, TriMesh};
use maquette_puzzle::documents::template;
use maquette_scene::{
    Class, Document, Face, Ids, Kind, Mesh, MeshSource, Node, NodeId, Outline, PieceGrid, Position,
    Resource, Shape, Tile, Tiles, Transaction, Value, Walkmesh, Workspace,
};

/// Groups that draw nothing. The first has enough custom numbers to show 40 fields in all.
pub fn rows(count: u32) -> Document {
    document(Workspace::Prop, count, |index| {
        let mut node = Node::new(format!("Row {index}"), Kind::Group);
        if index == 0 {
            node.fields.extend(
                (10..39).map(|field| (format!("field {field}"), Value::Number(field.into()))),
            );
        }
        node
    })
}

/// Filled and stroked hexagons in a grid.
pub fn hexagons(count: u32) -> Document {
    let corners = (0..6).map(|corner| Vec2::from_angle(TAU * corner as f32 / 6.0) * 0.04);
    let outline = Outline::from(Path::polygon(corners));
    document(Workspace::Prop, count, |index| {
        let shape = Shape {
            fill: Some(color(index)),
            pen: Pen::round(0.015),
            ..Shape::new(outline.clone())
        };
        Node::new(format!("Hexagon {index}"), Kind::Shape(shape))
            .with_transform(cell(index, count, 0.1))
    })
}

/// Cubes, cones and cylinders in a grid.
pub fn solids(count: u32) -> Document {
    document(Workspace::Level, count, |index| {
        let solid = [Solid::Cube, Solid::Cone, Solid::Cylinder][index as usize % 3];
        let mesh = Mesh {
            tint: color(index),
            ..Mesh::new(MeshSource::Solid(solid))
        };
        Node::new(format!("Solid {index}"), Kind::Mesh(mesh))
            .with_transform(cell(index, count, 2.0))
    })
}

/// Copies of ten rough, smoothly lit rocks of 200 triangles each, in a grid.
pub fn boulders(count: u32) -> Document {
    let built = Document::build(Workspace::Level, "Benchmark", &mut Ids::seeded(0), |tx| {
        let rocks = Vec::from_iter(
            (0..10).map(|seed| tx.add_resource(Resource::Geometry(Arc::new(rock(seed))))),
        );
        (0..count).try_for_each(|index| {
            let mesh = Mesh {
                tint: color(index),
                ..Mesh::new(MeshSource::Geometry(rocks[index as usize % rocks.len()]))
            };
            let node = Node::new(format!("Boulder {index}"), Kind::Mesh(mesh))
                .with_transform(cell(index, count, 2.0));
            tx.insert(Position::LastIn(NodeId::ROOT), node).map(drop)
        })
    });
    built.expect("the benchmark's nodes are valid")
}

/// A rough sphere: ten rings of ten vertices, between two poles.
fn rock(seed: u64) -> TriMesh {
    const SIDES: u32 = 10;
    let mut random = fastrand::Rng::with_seed(seed);
    let rings = (0..SIDES * SIDES).map(|index| {
        let down = Vec2::from_angle(PI * (index / SIDES + 1) as f32 / (SIDES + 1) as f32);
        (Vec2::from_angle(TAU * (index % SIDES) as f32 / SIDES as f32) * down.y).extend(down.x)
    });
    let normals = Vec::from_iter(rings.chain([Vec3::Z, Vec3::NEG_Z]));
    let positions = Vec::from_iter(
        normals
            .iter()
            .map(|normal| normal * (0.75 + 0.15 * random.f32())),
    );
    let at = |ring: u32, side: u32| match ring {
        0 => SIDES * SIDES,
        _ if ring > SIDES => SIDES * SIDES + 1,
        _ => (ring - 1) * SIDES + side % SIDES,
    };
    let quads = (0..=SIDES).flat_map(|ring| {
        (0..SIDES).map(move |side| {
            [
                at(ring, side),
                at(ring + 1, side),
                at(ring + 1, side + 1),
                at(ring, side + 1),
            ]
        })
    });
    let triangles = quads
        .flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]])
        .filter(|[a, b, c]| a != c && b != c);
    TriMesh::new(positions, normals, Vec::new(), triangles.collect())
        .expect("the benchmark's mesh is valid")
}

/// One walkmesh of about so many faces: a grid of 1.15 m squares, of about the viewport's shape.
pub fn walkmesh(faces: u32) -> Document {
    let columns = (faces as f32 * 0.8).sqrt().round() as u32;
    let rows = faces / 2 / columns;
    let at = |x: u32, y: u32| {
        Vec3::new(
            x as f32 - (columns / 2) as f32,
            y as f32 - (rows / 2) as f32,
            0.0,
        ) * 1.15
    };
    let vertices = Vec::from_iter((0..=rows).flat_map(|y| (0..=columns).map(move |x| at(x, y))));
    let lows = (0..rows).flat_map(|y| (0..columns).map(move |x| y * (columns + 1) + x));
    let corners = lows.flat_map(|low| {
        [
            [low, low + 1, low + columns + 2],
            [low, low + columns + 2, low + columns + 1],
        ]
    });
    let faces = Vec::from_iter(corners.map(|corners| Face {
        corners,
        material: 3 + corners[0] / 7 % 3,
        transitions: [None; 3],
    }));
    let mesh = Walkmesh::new(&vertices, &faces).expect("the benchmark's mesh is valid");
    document(Workspace::Level, 1, |_| {
        Node::new("Walkmesh", Kind::Walkmesh(mesh.clone()))
    })
}

/// A puzzle with a player, whose Floor and Walls have a tile in every cell of a square.
pub fn map(side: i32) -> Document {
    let mut document = template("Benchmark");
    let (set, _) = document.tile_sets()[0];
    let layers = Vec::from_iter(document.children(NodeId::ROOT));
    let filled = document.alter(|tx| {
        for &layer in &layers[..2] {
            let mut tiles = Tiles::new(UVec2::splat(PieceGrid::USUAL.side));
            for place in 0..side * side {
                let floor = Tile::new(set, color(place as u32).0[0] as u32 % 3);
                tiles
                    .set(IVec2::new(place % side, place / side), Some(floor))
                    .expect("the map is not too large");
            }
            tx.edit(&layer.into(), |node| node.kind = Kind::Tiles(tiles))?;
        }
        tx.insert(Position::LastIn(layers[3]), Class::pieces()[0].node())
    });
    filled.expect("the benchmark's nodes are valid");
    document
}

pub fn document(workspace: Workspace, count: u32, node: impl Fn(u32) -> Node) -> Document {
    let built = Document::build(workspace, "Benchmark", &mut Ids::seeded(0), |tx| {
        (0..count).try_for_each(|index| {
            tx.insert(Position::LastIn(NodeId::ROOT), node(index))
                .map(drop)
        })
    });
    built.expect("the benchmark's nodes are valid")
}

/// A position in a grid that has about the viewport's shape, and a cell at the origin.
pub fn cell(index: u32, count: u32, spacing: f32) -> Transform {
    let columns = (count as f32 * 1.6).sqrt().ceil() as u32;
    let (column, row) = (index % columns, index / columns);
    let offset = |place: u32, places: u32| place as f32 - (places / 2) as f32;
    Transform::at(Vec3::new(offset(column, columns), offset(row, count / columns), 0.0) * spacing)
}

pub fn append(tx: &mut Transaction, node: Node) {
    (tx.insert(Position::LastIn(NodeId::ROOT), node)).expect("the benchmark's nodes are valid");
}

fn color(index: u32) -> Color {
    Color::rgb(index.wrapping_mul(0x9E37_79B9) >> 8 | 0x40_4040)
}
