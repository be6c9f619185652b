//! Documents as maps, and back again.

use std::path::Path;

use glam::{IVec2, Quat, UVec2, Vec3};
use maquette_geom::{Solid, Transform};
use maquette_interchange::save;
use maquette_scene::{
    Class, Document, Kind, Mesh, MeshSource, Node, NodeId, Outline, PieceGrid, Position, Progress,
    Shape, Tile, Tiles, Value, from_text, load_image,
};

use super::{EVERYTHING, assert_noted, cells, folder, layer, load, map, map_of_data};
use crate::folder::{Folder, assert_same_boxes, boxes, named, outline};

const PUZZLE: &str = r#"(version: 1, workspace: Puzzle,
    nodes: [
        (id: "a", name: "Floor", kind: Tiles((cell: (16, 16), sets: ["d"], rows: [(0, 0, "0 1h 3")]))),
        (id: "b", order: 1.0, name: "Entities"),
    ],
    resources: [
        Image(id: "c", path: "sample:puzzle-tiles.png"),
        TileSet((id: "d", name: "Dungeon", source: Sheet(image: "c", size: (16, 16), margin: 0, spacing: 0),
            tiles: {3: {"terrain": Text("wall")}})),
    ])"#;

pub fn puzzle(entities: impl IntoIterator<Item = Node>) -> Document {
    let mut document = from_text(PUZZLE, Path::new("a.level"), &Progress::default()).unwrap();
    add(&mut document, "b".parse().unwrap(), entities);
    document
}

pub fn entity(class: &str, x: i32, y: i32) -> Node {
    Class::named(class)
        .unwrap()
        .node()
        .with_transform(PieceGrid::USUAL.stand_in(IVec2::new(x, y)))
}

pub fn add(document: &mut Document, parent: NodeId, nodes: impl IntoIterator<Item = Node>) {
    for node in nodes {
        document
            .alter(|tx| tx.insert(Position::LastIn(parent), node))
            .unwrap();
    }
}

pub fn edit(document: &mut Document, name: &str, change: impl FnOnce(&mut Node)) {
    let id = (document.subtree(NodeId::ROOT)).find(|&id| document.node(id).unwrap().name == name);
    document
        .alter(|tx| tx.edit(&id.unwrap().into(), change))
        .unwrap();
}

#[test]
fn a_map_comes_back_the_same_through_either_syntax_and_the_native_format() {
    let folder = folder();
    let original = folder
        .write("a.tmx", EVERYTHING)
        .open("a.tmx")
        .unwrap()
        .document;
    for name in ["a.tmx", "a.tmj", "a.level"] {
        let (copy, notes) = folder.round_trip(&original, name);
        assert_noted(&notes, &[]);
        let [copy, original] =
            [&copy, &original].map(|document| maquette_scene::to_text(document, None));
        assert_eq!(copy, original, "{name}");
    }
    let text = folder.text("a.tmx");
    for line in EVERYTHING
        .lines()
        .filter(|line| line.contains("<property ") && !line.contains("story"))
    {
        assert!(text.contains(line), "{line}");
    }
}

#[test]
fn text_capsules_and_collision_shapes_come_back() {
    let folder = folder();
    let pieces = [
        r#"<text bold="1" halign="center">a &lt; b</text>"#,
        "<capsule/>",
        r#"<polygon points="0,0 1,0 1,2"/>"#,
    ];
    let [text, capsule, collision] = pieces;
    folder.write("a.tmx", map(&format!(
        r#"<tileset firstgid="1" tilewidth="4" tileheight="4"><image source="sheet.png"/>
        <tile id="0"><objectgroup><object id="1" x="1" y="1">{collision}</object></objectgroup></tile></tileset>
        <objectgroup><object width="9" height="4">{text}</object><object width="9" height="4">{capsule}</object></objectgroup>"#
    )));
    let (copy, _) = folder.round_trip(&folder.open("a.tmx").unwrap().document, "a.tmj");
    save(&copy, &folder.path("b.tmx")).unwrap();
    for piece in pieces {
        assert!(folder.text("b.tmx").contains(piece), "{piece}");
    }
}

#[test]
fn a_puzzle_survives_with_its_pictures_beside_it() {
    let mut door = entity("door", 2, -1);
    door.name = "Gate".into();
    door.fields
        .insert("lock".into(), Value::Text("Signal".into()));
    door.fields.insert("group".into(), Value::Number(7.0));
    let original = puzzle([
        entity("player", 0, 0),
        door,
        entity("box", 1, 0),
        entity("pressure_plate", 1, 0),
    ]);
    for name in ["a.tmx", "a.tmj"] {
        let folder = Folder::new();
        let (copy, notes) = folder.round_trip(&original, name);
        assert_noted(&notes, &[]);
        assert_noted(&folder.open(name).unwrap().notes, &[]);
        assert_eq!(
            outline(&copy),
            "Floor, Entities[Gate, Pressure Plate, Box, Player]"
        );
        assert_eq!(cells(&copy, "Floor"), cells(&original, "Floor"));
        for name in ["Gate", "Pressure Plate", "Box", "Player"] {
            let (mut after, before) = (named(&copy, name).clone(), named(&original, name));
            after.fields.remove("tiled.id");
            assert_eq!(
                (&after.kind, after.transform, &after.fields),
                (&before.kind, before.transform, &before.fields)
            );
        }
        let [(_, set)] = copy.tile_sets()[..] else {
            panic!("the entities' set came too")
        };
        assert_eq!(set.field(3, "terrain"), Some(&Value::Text("wall".into())));
        for picture in ["puzzle-tiles.png", "puzzle-pieces.png"] {
            assert!(load_image(&folder.path(picture)).content.is_ok());
        }
    }
}

#[test]
fn a_tile_of_the_entities_set_placed_in_tiled_is_that_entity() {
    let folder = Folder::new();
    let mut key = entity("key", 0, 0);
    key.fields
        .insert("colour".into(), Value::Text("Green".into()));
    save(&puzzle([key]), &folder.path("a.tmx")).unwrap();
    let text = folder.text("a.tmx");
    let (before, objects) = text.split_once("<object ").unwrap();
    let gid = objects
        .split(' ')
        .find(|pair| pair.starts_with("gid="))
        .unwrap();
    folder.write(
        "a.tmx",
        format!(r#"{before}<object {gid} x="0" y="16"/></objectgroup></map>"#),
    );
    let document = folder.open("a.tmx").unwrap().document;
    assert_eq!(
        named(&document, "Key").fields["colour"],
        Value::Text("Green".into())
    );
}

#[test]
fn another_picture_of_the_same_name_is_not_replaced() {
    let folder = Folder::new();
    folder.write("puzzle-tiles.png", "painted over");
    for name in ["a.tmx", "b.tmx"] {
        save(&puzzle([]), &folder.path(name)).unwrap();
        assert!(folder.text(name).contains(r#"source="puzzle-tiles-2.png""#));
    }
    assert_eq!(folder.text("puzzle-tiles.png"), "painted over");
}

#[test]
fn a_map_grows_for_its_tiles_and_is_infinite_only_if_it_must_be() {
    for (cell, expected) in [
        (
            (1, 1),
            r#"width="2" height="2" tilewidth="4" tileheight="4" infinite="0""#,
        ),
        (
            (5, 0),
            r#"width="6" height="2" tilewidth="4" tileheight="4" infinite="0""#,
        ),
        ((-1, 40), r#"infinite="1""#),
        ((60_000, 60_000), r#"infinite="1""#),
    ] {
        let folder = folder();
        folder.write("a.tmx", map_of_data("<data>1,0,0,0</data>"));
        let mut document = folder.open("a.tmx").unwrap().document;
        // With its own file gone, a map is written afresh.
        std::fs::remove_file(folder.path("a.tmx")).unwrap();
        let mut tiles = layer(&document, "Floor").clone();
        tiles.set(cell.into(), tiles.get(IVec2::ZERO)).unwrap();
        edit(&mut document, "Floor", |node| {
            node.kind = Kind::Tiles(tiles)
        });
        for name in ["b.tmx", "b.tmj"] {
            assert_eq!(
                cells(&folder.round_trip(&document, name).0, "Floor"),
                cells(&document, "Floor")
            );
        }
        assert!(folder.text("b.tmx").contains(expected), "{cell:?}");
    }
}

#[test]
fn objects_stay_where_they_are_under_turned_and_mirrored_groups() {
    for scale in [Vec3::new(-2.0, 2.0, 1.0), Vec3::new(3.0, -3.0, 1.0)] {
        let folder = folder();
        let mut document = folder
            .write("a.tmx", EVERYTHING)
            .open("a.tmx")
            .unwrap()
            .document;
        let offset_tile = Tile::new(document.tile_sets()[1].0, 1);
        let things = document.children(NodeId::ROOT).next_back().unwrap();
        add(
            &mut document,
            things,
            [Node::new("Offset", Kind::Sprite(offset_tile))],
        );
        edit(&mut document, "Things", |node| {
            node.transform = Transform {
                translation: Vec3::X,
                rotation: Quat::from_rotation_z(0.5),
                scale,
            };
        });
        // A point has no size to scale, so the dot that shows it is kept at its own.
        for id in Vec::from_iter(document.children(things)) {
            let unscale = |node: &mut Node| {
                if matches!(&node.kind, Kind::Shape(shape) if matches!(shape.outline, maquette_scene::Outline::Ellipse { .. }))
                    && node.fields.contains_key("tiled.kind")
                {
                    node.transform.scale = Vec3::splat(scale.x.abs().recip());
                }
            };
            document.alter(|tx| tx.edit(&id.into(), unscale)).unwrap();
        }
        let (copy, notes) = folder.round_trip(&document, "b.tmx");
        assert_noted(&notes, &[]);
        assert_same_boxes(&boxes(&copy), &boxes(&document));
    }
}

#[test]
fn a_copy_of_an_object_gets_an_id_of_its_own() {
    let mut document = load(EVERYTHING).document;
    let mut twin = named(&document, "Zone").clone();
    twin.name = "Twin".into();
    add(&mut document, NodeId::ROOT, [twin]);
    let (copy, _) = Folder::new().round_trip(&document, "a.tmx");
    let ids = ["Zone", "Twin"].map(|name| named(&copy, name).fields["tiled.id"].clone());
    assert_eq!(ids, [7.0, 20.0].map(Value::Number));
}

#[test]
fn a_missing_picture_costs_a_tile_object_neither_its_link_nor_its_size() {
    let folder = Folder::new();
    let document = folder
        .write("a.tmx", EVERYTHING.replace("2147483663", "10"))
        .open("a.tmx")
        .unwrap()
        .document;
    std::fs::remove_file(folder.path("a.tmx")).unwrap();
    save(&document, &folder.path("b.tmx")).unwrap();
    let text = folder.text("b.tmx");
    assert!(text.contains(r#"x="20" y="10" width="8" height="6""#));
    assert_eq!(
        text.matches(r#"source="sheet.png" width="12" height="12""#)
            .count(),
        4
    );
}

#[test]
fn what_tiled_cannot_hold_is_noted() {
    let mut document = puzzle([Node::new("Ghost", Kind::Entity("ghost".into()))]);
    edit(&mut document, "Floor", |node| {
        node.transform.scale = Vec3::splat(2.0)
    });
    let rounded = Outline::Rectangle {
        size: glam::Vec2::ONE,
        corner_radius: 0.1,
    };
    add(
        &mut document,
        NodeId::ROOT,
        [
            Node::new("Fine", Kind::Tiles(Tiles::new(UVec2::splat(8)))),
            Node::new(
                "Crate",
                Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube))),
            ),
            Node::new("Card", Kind::Shape(Shape::new(rounded))),
        ],
    );
    assert_noted(
        &Folder::new().round_trip(&document, "a.tmx").1,
        &[
            "Meshes were left out",
            "Layers that are turned or scaled",
            "Layers with another cell size",
            "Entities of unknown classes",
            "The paint and thickness",
            "Curves became",
        ],
    );
}
