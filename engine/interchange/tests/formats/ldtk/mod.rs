//! LDtk projects.

mod corpus;

use glam::{Vec2, Vec3, vec3};
use maquette_geom::{Rect, Transform};
use maquette_interchange::{AutoLayers, draft, read_classes, save};
use maquette_scene::{
    Address, Collider, Document, EditError, Form, Graph, Kind, Node, NodeId, Outline, Position,
    Resource, Tile, Transaction, Value,
};
use serde_json::{Value as Json, json};

use crate::{
    folder::{Folder, id_of, named, outline, refusal},
    tiled::{assert_noted, cells, folder},
};

const CAVE: &str = include_str!("cave.ldtk");

fn open(text: &str) -> (Folder, Document) {
    let folder = folder();
    let loaded = folder.write("a.ldtk", text).open("a.ldtk").unwrap();
    assert_noted(&loaded.notes, &[]);
    (folder, loaded.document)
}

fn json_of(folder: &Folder, name: &str) -> Json {
    serde_json::from_str(&folder.text(name)).unwrap()
}

/// Makes an edit as the editor does, with the rules applied.
fn edit<T>(
    document: &mut Document,
    change: impl FnOnce(&mut Transaction) -> Result<T, EditError>,
) -> T {
    match AutoLayers::of(document) {
        Some(rules) => document.alter(|tx| rules.follow(tx, change)).unwrap(),
        None => document.alter(change).unwrap(),
    }
}

/// Paints with the set that a layer has, or erases.
fn paint(document: &mut Document, layer: NodeId, cell: [i32; 2], index: Option<u32>) {
    let mut tiles = document.node(layer).unwrap().tiles().unwrap().clone();
    tiles
        .set(
            cell.into(),
            index.map(|index| Tile::new(tiles.sets()[0], index)),
        )
        .unwrap();
    edit(document, |tx| {
        tx.edit(&layer.into(), |node| node.kind = Kind::Tiles(tiles))
    });
}

/// Every tile that rules have made: its layer's name, its place in the world, its index and its flips.
fn generated(document: &Document) -> Vec<String> {
    let graph = Graph::new(document);
    let planes = graph.iter().filter(|(_, placed)| {
        placed
            .node
            .fields
            .contains_key(maquette_scene::Tiles::GENERATED)
    });
    let tiles = planes.flat_map(|(_, placed)| {
        let layer = placed.node.tiles().unwrap();
        layer.iter().map(move |(cell, tile)| {
            let at = (placed.world_from_node.transform_point3(layer.corner(cell)) * 200.0)
                .round()
                .as_ivec3();
            format!(
                "{} {},{}={}/{}",
                placed.node.name,
                at.x,
                -at.y,
                tile.index,
                tile.flip.bits()
            )
        })
    });
    tiles.collect()
}

#[test]
fn a_project_opens_as_levels_layers_and_entities_of_its_classes() {
    let (folder, document) = open(CAVE);
    assert_eq!(
        outline(&document),
        "Hall[Background, Walls, Walls tiles[Walls 2.1], Props[Props 2], Things[Bat, Nest[Outline]]]"
    );
    assert_eq!(
        [
            cells(&document, "Walls"),
            cells(&document, "Props"),
            cells(&document, "Props 2")
        ],
        ["0,1=1 1,1=1", "0,0=2 2,0=2", "0,0=5"]
    );
    assert_eq!(
        named(&document, "Hall").fields["music"],
        Value::Text("drips".into())
    );
    let bat = named(&document, "Bat");
    assert_eq!(bat.transform.translation, vec3(0.01, -0.01, 0.0));
    let fields = bat.fields_with_defaults();
    assert_eq!(
        ["life", "loot", "path", "nest"].map(|key| fields[key].clone()),
        [
            Value::Number(3.0),
            Value::Text("(none)".into()),
            Value::List(vec![Value::Point(Vec3::X * 0.04)]),
            Value::Node(id_of(&document, "Nest").into())
        ]
    );
    let (classes, _) = read_classes(&folder.path("a.ldtk")).unwrap();
    assert_eq!(
        Vec::from_iter(classes.iter().map(|class| class.form)),
        [Form::Point, Form::Box]
    );
}

#[test]
fn an_untouched_project_keeps_its_bytes_by_any_route() {
    for text in [
        CAVE.to_owned(),
        CAVE.replace('\n', "\r\n"),
        CAVE.replace(['\n', '\t'], ""),
    ] {
        let (folder, document) = open(&text);
        let (native, _) = folder
            .write("far/keep", "")
            .round_trip(&document, "far/a.level");
        for document in [&document, &native] {
            assert_noted(&save(document, &folder.path("b.ldtk")).unwrap(), &[]);
            assert_eq!(folder.text("b.ldtk"), text);
        }
        save(&native, &folder.path("far/b.ldtk")).unwrap();
        assert_eq!(
            folder.text("far/b.ldtk"),
            text.replace("sheet.png", "../sheet.png")
        );
    }
}

#[test]
fn a_painted_tile_is_one_line_and_a_painted_value_runs_the_rules() {
    let (folder, mut document) = open(CAVE);
    let (props, walls, stored) = (
        id_of(&document, "Props"),
        id_of(&document, "Walls"),
        generated(&document),
    );
    paint(&mut document, props, [1, 0], Some(8));
    assert_eq!(
        folder.changed_lines(&document, "a.ldtk"),
        [r#"+{ "px": [4,0], "src": [8,8], "f": 0, "t": 8, "d": [1], "a": 1 },"#]
    );
    paint(&mut document, props, [1, 0], None);

    paint(&mut document, walls, [0, 0], Some(1));
    paint(&mut document, walls, [2, 0], Some(2));
    assert_eq!(
        generated(&document),
        [
            "Walls 1.1 6,0=6/0",
            "Walls 1.1 10,0=7/0",
            "Walls 2.1 0,0=1/0",
            "Walls 2.1 0,4=4/0",
            "Walls 2.1 4,4=1/0"
        ]
    );
    assert_eq!(
        generated(&folder.round_trip(&document, "a.ldtk").0),
        generated(&document)
    );

    [[0, 0], [2, 0]]
        .into_iter()
        .for_each(|cell| paint(&mut document, walls, cell, None));
    assert_eq!(generated(&document), stored);
    folder.changed_lines(&document, "a.ldtk");
    assert_eq!(folder.text("a.ldtk"), CAVE);
}

#[test]
fn entities_are_written_as_they_are_moved_edited_added_copied_and_deleted() {
    let (folder, mut document) = open(CAVE);
    let [bat, nest, hall] = ["Bat", "Nest", "Hall"].map(|name| id_of(&document, name));
    let added = document
        .class("Bat")
        .unwrap()
        .node()
        .with_transform(Transform::at(vec3(0.05, -0.03, 0.0)));
    edit(&mut document, |tx| {
        tx.edit(&bat.into(), |node| node.transform.translation.y -= 0.02)?;
        tx.set_field(&bat.into(), "loot", &Value::Text("Key".into()))?;
        let copy = tx.duplicate(&[nest])?[0];
        let outline = tx.children(copy).next().unwrap();
        tx.edit(&outline.into(), |node| node.transform.scale.y = 2.0)?;
        tx.insert(Position::LastIn(hall), added)
    });
    folder.changed_lines(&document, "a.ldtk");
    assert_eq!(folder.changed_lines(&document, "a.ldtk"), [""; 0]);
    let entities =
        json_of(&folder, "a.ldtk")["levels"][0]["layerInstances"][0]["entityInstances"].take();
    let of = |place: usize, keys: &[&str]| {
        Json::from_iter(keys.iter().map(|&key| entities[place][key].clone()))
    };
    let values = |place: usize| {
        Json::from_iter(
            (0..3).map(|field| entities[place]["fieldInstances"][field]["__value"].clone()),
        )
    };
    assert_eq!(
        of(0, &["iid", "px", "__grid", "__worldY"]),
        json!(["bat", [2, 8], [0, 1], 8])
    );
    assert_eq!(values(0), json!([3, "Key", [{"cx": 2, "cy": 1}]]));
    assert_eq!(of(2, &["px", "width", "height"]), json!([[4, -2], 8, 8]));
    assert_eq!(
        (of(3, &["__identifier", "px"]), values(3)),
        (json!(["Bat", [10, 8]]), json!([3, null, []]))
    );
    assert!(entities[1]["iid"] == "nest" && entities[2]["iid"] != "nest");

    edit(&mut document, |tx| tx.remove(nest));
    let (copy, _) = folder.round_trip(&document, "a.ldtk");
    assert_eq!(
        named(&copy, "Bat").fields_with_defaults()["nest"],
        Value::None
    );
}

#[test]
fn levels_are_copied_moved_and_resized() {
    let (folder, mut document) = open(CAVE);
    let [hall, background, walls] =
        ["Hall", "Background", "Walls"].map(|name| id_of(&document, name));
    edit(&mut document, |tx| {
        let copy = tx.duplicate(&[hall])?[0];
        tx.edit(&copy.into(), |node| node.transform.translation.x = -0.06)
    });
    paint(&mut document, walls, [3, 1], Some(1));
    assert_noted(
        &draft(&document, &folder.path("a.ldtk")).unwrap().notes,
        &["Tiles outside their level"],
    );
    let widen = |node: &mut Node| {
        let Kind::Shape(shape) = &mut node.kind else {
            unreachable!()
        };
        shape.outline = Outline::Rectangle {
            size: Vec2::new(0.08, 0.04),
            corner_radius: 0.0,
        };
        node.transform.translation.x = 0.04;
    };
    edit(&mut document, |tx| tx.edit(&background.into(), widen));
    let (copy, notes) = folder.round_trip(&document, "a.ldtk");
    assert_noted(&notes, &[]);
    assert_eq!(
        (cells(&copy, "Walls"), generated(&copy)),
        ("0,1=1 1,1=1 3,1=1".into(), generated(&document))
    );
    let project = json_of(&folder, "a.ldtk");
    let [first, second] = [0, 1].map(|place| &project["levels"][place]);
    assert_eq!(
        json!([
            first["pxWid"],
            second["worldX"],
            second["uid"],
            project["nextUid"]
        ]),
        json!([16, -12, 40, 41])
    );
    assert_eq!(
        first["__neighbours"],
        json!([{"levelIid": second["iid"], "dir": "w"}])
    );
    let entities = &second["layerInstances"][0]["entityInstances"];
    assert_eq!(
        entities[0]["fieldInstances"][3]["__value"]["entityIid"],
        entities[1]["iid"]
    );
}

#[test]
fn separate_level_files_and_several_worlds_come_back() {
    let (folder, mut project) = (folder(), serde_json::from_str::<Json>(CAVE).unwrap());
    let worlds = ["Over", "Under"].map(|name| {
        let text = project["levels"][0].to_string().replace("\"hall", &format!("\"{name}")).replace("\"bat\"", &format!("\"{name} bat\""));
        let mut level: Json = serde_json::from_str(&text.replace("\"iid\":\"nest\"", &format!("\"iid\":\"{name} nest\""))).unwrap();
        folder.write(&format!("a/{name}.ldtkl"), level.to_string());
        (level["layerInstances"], level["externalRelPath"]) = (Json::Null, format!("a/{name}.ldtkl").into());
        json!({"iid": name, "identifier": name, "worldLayout": "LinearHorizontal", "levels": [level]})
    });
    (
        project["worlds"],
        project["levels"],
        project["externalLevels"],
    ) = (json!(worlds), json!([]), true.into());
    let mut document = folder
        .write("a.ldtk", project.to_string())
        .open("a.ldtk")
        .unwrap()
        .document;
    assert_eq!(
        named(&document, "Under/Hall").transform.translation.y,
        -264.0 / 200.0
    );

    let [over, under] = ["a/Over.ldtkl", "a/Under.ldtkl"].map(|name| folder.text(name));
    let props = id_of(&document, "Props");
    paint(&mut document, props, [1, 0], Some(8));
    assert_eq!(folder.changed_lines(&document, "a.ldtk"), [""; 0]);
    assert!(folder.text("a/Over.ldtkl") != over && folder.text("a/Under.ldtkl") == under);
    let (copy, _) = folder.round_trip(&document, "b.ldtk");
    assert_eq!(
        (cells(&copy, "Props"), folder.text("b/Under.ldtkl")),
        (cells(&document, "Props"), under)
    );
}

#[test]
fn a_project_cannot_have_a_level_written_outside_its_folder() {
    let (folder, mut project) = (folder(), serde_json::from_str::<Json>(CAVE).unwrap());
    let level = project["levels"][0].to_string();
    (
        project["levels"][0]["layerInstances"],
        project["levels"][0]["externalRelPath"],
    ) = (Json::Null, "../other.json".into());
    let mut document = folder
        .write("other.json", &level)
        .write("in/a.ldtk", project.to_string())
        .open("in/a.ldtk")
        .unwrap()
        .document;
    let props = id_of(&document, "Props");
    paint(&mut document, props, [1, 0], Some(8));
    folder.round_trip(&document, "in/a.ldtk");
    assert!(folder.text("other.json") == level && folder.path("in/a/Hall.ldtkl").exists());
}

#[test]
fn a_puzzle_becomes_a_new_project() {
    let folder = Folder::new();
    let puzzle = maquette_scene::load("sample:puzzle".as_ref(), &Default::default()).unwrap();
    let (copy, _) = folder.round_trip(&puzzle, "a.ldtk");
    assert_eq!(cells(&copy, "Walls"), cells(&puzzle, "Walls"));
    let places = |document: &Document| {
        let graph = Graph::new(document);
        let entities = graph.iter().filter_map(|(_, it)| {
            Some((
                it.node.class()?.id.clone(),
                (it.world_from_node.translation * 200.0).round(),
            ))
        });
        Vec::from_iter(entities)
    };
    assert_eq!(places(&copy), places(&puzzle));
    assert_eq!(folder.changed_lines(&copy, "a.ldtk"), [""; 0]);
}

#[test]
fn a_broken_project_is_refused_with_its_place_and_cause() {
    for (old, new, cause) in [
        (
            "\"defaultGridSize\": 4",
            "\"defaultGridSize\": 0",
            "a grid's size must be from 1 to 4,096 pixels",
        ),
        (
            "\"pxWid\": 12, \"pxHei\": 8",
            "\"pxWid\": \"wide\"",
            "line 33, column",
        ),
        (
            "1,1,0",
            "1,1",
            "the level “Hall”: its layer “Walls” has 5 cells, and 3 × 2 needs 6",
        ),
        (
            "\"layerDefUid\": 2",
            "\"layerDefUid\": 7",
            "no layer has the `uid` 7",
        ),
        (
            "\"size\": 3",
            "\"size\": 5",
            "rule 11 of the layer “Walls”: its pattern must be a square",
        ),
        (
            "\"1.5.3\", \"iid\": \"cave\"",
            "\"0.9.3\", \"iid\": 1",
            "it is from LDtk 0.9.3",
        ),
        (
            "\"layerInstances\"",
            "\"externalRelPath\": \"a/b.ldtkl\", \"other\"",
            "it needs the level a/b.ldtkl",
        ),
    ] {
        let error = refusal("a.ldtk", CAVE.replace(old, new));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn no_number_in_a_project_causes_a_panic() {
    let (folder, mut random) = (folder(), fastrand::Rng::with_seed(1));
    let digits = Vec::from_iter(
        CAVE.match_indices(|letter: char| letter.is_ascii_digit())
            .map(|(at, _)| at),
    );
    for _ in 0..400 {
        let (at, mut text) = (digits[random.usize(..digits.len())], CAVE.to_owned());
        text.replace_range(
            at..=at,
            random
                .choice([
                    "0",
                    "-1",
                    "999",
                    "65535",
                    "2147483647",
                    "-2147483648",
                    "1e30",
                    "null",
                ])
                .unwrap(),
        );
        let Ok(loaded) = folder.write("a.ldtk", text).open("a.ldtk") else {
            continue;
        };
        let mut document = loaded.document;
        let walls = id_of(&document, "Walls");
        if let Some(rules) = AutoLayers::of(&document) {
            _ = document.alter(|tx| rules.follow(tx, |tx| tx.remove(walls)));
        }
        _ = draft(&document, &folder.path("a.ldtk"));
    }
}

/// Ticks Collides on some of the IntGrid's swatches, and clears it on the rest.
fn make_solid(document: &mut Document, values: &[u32]) {
    let id = named(document, "Walls").tiles().unwrap().sets()[0];
    let mut set = document.tile_set(&Address::root(), id).unwrap().clone();
    let whole = Collider::Polygon(Rect::new(Vec2::ZERO, Vec2::splat(4.0)).corners().into());
    for value in [1, 2] {
        let shapes = values.contains(&value).then(|| whole.clone());
        set.colliders.insert(value, Vec::from_iter(shapes));
    }
    document.alter(|tx| tx.set_resource(id, Resource::TileSet(set.into())));
}

fn solid_values(document: &Document) -> Vec<u32> {
    let id = named(document, "Walls").tiles().unwrap().sets()[0];
    let set = document.tile_set(&Address::root(), id).unwrap();
    set.colliders.keys().copied().collect()
}

#[test]
fn walls_collide_in_godot_and_a_level_with_nothing_solid_is_noted() {
    let (folder, mut document) = open(CAVE);
    assert_noted(&save(&document, &folder.path("a.tscn")).unwrap(), &[]);
    let side_files = std::fs::read_dir(folder.path("a_files")).unwrap();
    let texts = side_files.filter_map(|it| std::fs::read_to_string(it.unwrap().path()).ok());
    let all = folder.text("a.tscn") + &String::from_iter(texts);
    assert_eq!(all.matches("physics_layer_0/polygon_0/points").count(), 2);
    assert!(!all.contains("ldtk_plane") && !all.contains("link_origin"));

    make_solid(&mut document, &[2]);
    let notes = save(&document, &folder.path("a.tscn")).unwrap();
    assert_noted(&notes, &["Levels have IntGrid cells but nothing solid"]);
}

#[test]
fn which_values_are_solid_is_saved_in_their_layers_doc() {
    let text = CAVE
        .replace(r#""uid": 3,"#, r#""uid": 3, "doc": "Mine.","#)
        .replace("rock", "water");
    let (folder, mut document) = open(&text);
    assert_eq!(solid_values(&document), [2]);
    make_solid(&mut document, &[1]);
    let (mut copy, notes) = folder.round_trip(&document, "a.ldtk");
    assert_noted(&notes, &[]);
    assert_eq!(
        json_of(&folder, "a.ldtk")["defs"]["layers"][2]["doc"],
        "Mine.\nSolid values: 1\nPassable values: 2"
    );
    assert_eq!(solid_values(&copy), [1]);

    make_solid(&mut copy, &[2]);
    folder.round_trip(&copy, "a.ldtk");
    assert_eq!(folder.text("a.ldtk"), text);
}
