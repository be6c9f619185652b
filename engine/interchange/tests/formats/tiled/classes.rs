//! The classes of a project in maps, Tiled's own classes, and puzzles of other sizes.

use glam::{Vec3, vec3};
use maquette_geom::{Color, Transform};
use maquette_interchange::{READER, read_classes};
use maquette_scene::{Document, Kind, NodeId, PieceGrid, Position, Value, ValueType};

use super::{SHEET, assert_noted, export::edit, folder, map, unedited::contents};
use crate::folder::{Folder, id_of, named, outline};

const PROJECT: &str = r#"(version: 1, enums: [(name: "Element", values: ["Fire", "Ice"])], classes: [
    (id: "Gate", look: File("sample:lantern"), fields: [
        (key: "to", type: Reference), (key: "speed", type: Number(), default: Number(2.0)), (key: "kind", type: Enum("Element")),
        (key: "path", type: Point, list: true), (key: "sound", type: File)]),
    (id: "Zone", form: Box)])"#;

const OBJECTS: &str = r#"<objectgroup id="1" name="Things">
<object id="1" name="West" type="Gate" x="1" y="2"><properties>
<property name="speed" type="int" value="3"/><property name="to" type="object" value="3"/></properties><point/></object>
<object id="2" name="Pit" type="Zone" x="1" y="3" width="4" height="2" rotation="90"/>
<object id="3" name="East" type="Gate" gid="2" x="4" y="8" width="8" height="8"/>
<object id="4" name="Tree" type="Plant" x="4" y="9" width="8" height="8"/></objectgroup>"#;

fn project() -> (Folder, Document) {
    let folder = folder();
    folder
        .write("maquette.ron", PROJECT)
        .write("a.tmx", map(&format!("{SHEET}\n{OBJECTS}")));
    let mut document = folder.open("a.tmx").unwrap().document;
    READER.join_project(&mut document, &folder.path("a.tmx"));
    (folder, document)
}

#[test]
fn objects_of_a_projects_classes_are_entities_and_go_back_as_they_were() {
    let (folder, mut document) = project();
    assert_eq!(
        outline(&document),
        "Things[West, Pit[Outline], East[Tile], Tree]"
    );
    assert_eq!(
        named(&document, "West").fields["to"],
        Value::Node(id_of(&document, "East").into())
    );
    assert!(
        named(&document, "Pit").own_class().is_some() && named(&document, "Tree").class().is_none()
    );
    let (copy, notes) = folder.round_trip(&document, "b.tmj");
    assert_noted(&notes, &[]);
    folder.round_trip(&copy, "b.tmx");
    assert_eq!(
        contents(&folder.text("b.tmx"))[2..],
        contents(&folder.text("a.tmx"))[2..]
    );

    let pit = id_of(&document, "Pit");
    edit(&mut document, "West", |node| {
        _ = node.fields.insert("to".into(), Value::Node(pit.into()))
    });
    let lines = folder.changed_lines(&document, "a.tmx");
    assert!(
        lines.len() == 2 && lines[1].contains(r#"name="to" type="object" value="2""#),
        "{lines:#?}"
    );
}

#[test]
fn entities_that_were_placed_here_have_their_class_and_typed_properties() {
    let (folder, mut document) = project();
    let mut gate = document
        .class("Gate")
        .unwrap()
        .node()
        .with_transform(Transform::at(vec3(0.02, -0.1, 0.0)));
    let path = Value::List(vec![
        Value::Point(vec3(0.1, -0.05, 0.0)),
        Value::Point(Vec3::ZERO),
    ]);
    gate.fields = [
        ("to".into(), Value::Node(id_of(&document, "Pit").into())),
        ("path".into(), path),
    ]
    .into();
    let things = id_of(&document, "Things");
    document
        .alter(|tx| tx.insert(Position::LastIn(things), gate.clone()))
        .unwrap();
    let added = folder.changed_lines(&document, "a.tmx").concat();
    for part in [
        r#"<object id="5" x="4" y="20" type="Gate">"#,
        r#"name="to" type="object" value="2""#,
        r#"name="speed" type="float" value="2""#,
        r#"name="kind" propertytype="Element" value="Fire""#,
        r#"name="sound" type="file" value="""#,
        r#"<item type="class" propertytype="Point">"#,
    ] {
        assert!(added.contains(part), "{part} in {added}");
    }
    for copy in [
        folder.open("a.tmx").unwrap().document,
        folder.round_trip(&document, "b.tmj").0,
    ] {
        assert_eq!(named(&copy, "Gate").fields["path"], gate.fields["path"]);
        assert_eq!(
            named(&copy, "Gate").fields["to"],
            Value::Node(id_of(&copy, "Pit").into())
        );
    }
    assert_eq!(folder.changed_lines(&document, "a.tmx"), [""; 0]);
}

#[test]
fn classes_are_read_from_each_of_tileds_files() {
    let types = r##"[{"type": "enum", "name": "Side", "values": ["Left", "Right"], "storageType": "string"},
        {"type": "enum", "name": "Mask", "values": ["A"], "storageType": "int", "valuesAsFlags": true},
        {"type": "class", "name": "Stats", "useAs": ["property"], "members": [{"name": "life", "type": "int", "value": 1}]},
        {"type": "class", "name": "Foe", "color": "#ffff0000", "useAs": ["object"], "members": [
            {"name": "speed", "type": "float", "value": 1.5}, {"name": "side", "type": "string", "propertyType": "Side", "value": "Right"},
            {"name": "mask", "type": "int", "propertyType": "Mask", "value": 1}, {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"life": 9}}]}]"##;
    let old = r##"<objecttypes><objecttype name="Foe" color="#ff0000"><property name="speed" type="float" default="1.5"/></objecttype></objecttypes>"##;
    let folder = Folder::new();
    for (name, text) in [
        (
            "a.tiled-project",
            &*format!("{{\"propertyTypes\": {types}}}"),
        ),
        ("propertytypes.json", types),
        ("objecttypes.xml", old),
    ] {
        let (classes, notes) = read_classes(&folder.write(name, text).path(name)).unwrap();
        let foe = classes.find("Foe").unwrap();
        assert_eq!(
            (foe.tint, &foe.fields[0].default),
            (Some(Color::rgb(0xFF0000)), &Value::Number(1.5))
        );
        if text != old {
            assert_noted(
                &notes,
                &[
                    "Classes that are not for objects",
                    "Enums that are flags",
                    "Members that are classes",
                ],
            );
            assert_eq!(
                foe.field("side").unwrap().value_type,
                ValueType::Enum("Side".into())
            );
            assert_eq!(foe.field("stats.life").unwrap().default, Value::Number(9.0));
        }
    }
    let error = read_classes(
        &folder
            .write("b.json", "[\n{\"type\": \"class\"}]")
            .path("b.json"),
    )
    .unwrap_err();
    assert!(
        error.to_string().contains("line 2") && error.cause.contains("`name`"),
        "{error}"
    );
}

#[test]
fn a_map_with_a_player_on_terrain_is_a_puzzle_of_its_own_cell_size() {
    let folder = folder();
    let player = r#"<layer name="Floor" width="2" height="2"><data>1,1,1,1</data></layer>
        <objectgroup><object name="P" type="player" x="5" y="1"><point/></object></objectgroup>"#;
    let terrain = r#"<tile id="0"><properties><property name="terrain" value="floor"/></properties></tile></tileset>"#;
    let plain = folder
        .write("a.tmx", map(&format!("{SHEET}{player}")))
        .open("a.tmx")
        .unwrap()
        .document;
    assert!(named(&plain, "P").piece().is_none() && plain.piece_grid() == PieceGrid::USUAL);

    let mut puzzle = folder
        .write(
            "a.tmx",
            map(&(SHEET.replace("</tileset>", terrain) + player)),
        )
        .open("a.tmx")
        .unwrap()
        .document;
    let grid = PieceGrid { side: 4 };
    let crate_node = maquette_scene::Node::new("Box", Kind::Entity("box".into()))
        .with_transform(grid.stand_in((1, 1).into()));
    puzzle
        .alter(|tx| tx.insert(Position::LastIn(NodeId::ROOT), crate_node))
        .unwrap();
    for name in ["b.tmj", "a.tmx"] {
        let (copy, notes) = folder.round_trip(&puzzle, name);
        assert_noted(&notes, &[]);
        assert_eq!(copy.piece_grid(), grid);
        assert_eq!(
            [named(&copy, "P").transform, named(&copy, "Box").transform],
            [(1, 0), (1, 1)].map(|cell| grid.stand_in(cell.into()))
        );
    }
    assert!(
        folder
            .text("a.tmx")
            .contains(r#"x="4" y="8" width="4" height="4""#)
            && !folder.text("a.tmx").contains("cell_size")
    );
}

/// Opens a map of some objects, in a project that has one class.
fn with_class(class: &str, objects: &str, name: &str) -> (Folder, Document) {
    let folder = folder();
    let text = map(&format!(
        "<objectgroup id=\"1\">\n{objects}\n</objectgroup>"
    ));
    let plain = folder.write("a.tmx", text).open("a.tmx").unwrap().document;
    folder.round_trip(&plain, name);
    let enums = r#"[(name: "Element", values: ["Fire"], former_values: {"Flame": "Fire"})]"#;
    folder.write(
        "maquette.ron",
        format!("(version: 1, enums: {enums}, classes: [{class}])"),
    );
    let mut document = folder.open(name).unwrap().document;
    READER.join_project(&mut document, &folder.path(name));
    (folder, document)
}

#[test]
fn a_member_of_a_nested_class_is_written_inside_it() {
    let class = r#"(id: "Foe", fields: [(key: "stats.life", type: Whole()), (key: "light.reach", type: Whole())])"#;
    let objects = r#"<object id="1" name="Bare" type="Foe" x="1" y="1"><point/></object>
<object id="2" name="Full" type="Foe" x="1" y="2"><properties><property name="light.reach" type="int" value="1"/>
<property name="stats" type="class" propertytype="Stats"><properties><property name="life" type="int" value="2"/></properties></property>
</properties><point/></object>"#;
    for name in ["a.tmx", "a.tmj"] {
        let (folder, mut document) = with_class(class, objects, name);
        edit(&mut document, "Bare", |node| {
            node.fields.insert("stats.life".into(), Value::Number(7.0));
            node.fields.insert("light.reach".into(), Value::Number(3.0));
        });
        folder.changed_lines(&document, name);
        let text = folder.text(name);
        assert!(!text.contains("stats.life"), "{text}");
        assert_eq!(text.matches("light.reach").count(), 2, "{text}");
        let copy = folder.open(name).unwrap().document;
        assert_eq!(
            ["stats.life", "tiled.type.stats", "tiled.propertytype.stats"].map(|key| named(
                &copy, "Bare"
            )
            .fields[key]
                .clone()),
            [
                Value::Number(7.0),
                Value::Text("class".into()),
                Value::Text("Stats".into())
            ]
        );
    }
}

#[test]
fn a_save_writes_the_present_names_of_classes_fields_and_choices() {
    let class = r#"(id: "Foe", former_ids: ["enemy"], fields: [
        (key: "pace", type: Number(), former_keys: ["speed"]), (key: "kind", type: Enum("Element"))])"#;
    let objects = r#"<object id="1" name="Bat" type="enemy" x="1" y="1"><properties>
<property name="kind" propertytype="Element" value="Flame"/><property name="speed" type="int" value="3"/></properties><point/></object>"#;
    for name in ["a.tmx", "a.tmj"] {
        let (folder, document) = with_class(class, objects, name);
        let expected = (folder.text(name).replace("enemy", "Foe"))
            .replace("speed", "pace")
            .replace("Flame", "Fire");
        folder.changed_lines(&document, name);
        assert_eq!(folder.text(name), expected);
        assert_eq!(folder.changed_lines(&document, name), [""; 0]);
    }
}
