//! The user's own classes: projects, migration, references and looks.

use std::{fs, path::PathBuf, sync::Arc};

use glam::vec3;
use tempfile::TempDir;

use crate::*;

const PROJECT: &str = r#"(
    enums: [(name: "Element", values: ["Fire", "Ice"], former_values: {"Flame": "Fire"})],
    classes: [
        (id: "Portal", former_ids: ["Gate"], fields: [
            (key: "target", type: Reference),
            (key: "delay", type: Number(min: 0, max: 10), default: Number(2), former_keys: ["wait"]),
            (key: "element", type: Enum("Element")),
            (key: "sound", type: File, default: Text("hum.ogg")),
        ]),
        (id: "Hammer", look: File("hammer.prop")),
    ],
)"#;

/// A project with a level in a folder of it, which has these nodes.
fn level_in(project: &str, nodes: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = real_path(folder.path());
    fs::create_dir(root.join("levels")).unwrap();
    fs::write(root.join(Project::FILE_NAME), project).unwrap();
    fs::write(
        root.join("hammer.prop"),
        maquette_assets::sample("hammer").unwrap(),
    )
    .unwrap();
    let file = root.join("levels/one.level");
    fs::write(
        &file,
        format!("(version: 2, workspace: Level, nodes: [{nodes}])"),
    )
    .unwrap();
    (folder, file)
}

fn open(file: &std::path::Path) -> Document {
    load(file, &Progress::default()).unwrap()
}

fn id(text: &str) -> NodeId {
    text.parse().unwrap()
}

fn text(text: &str) -> Value {
    Value::Text(text.to_owned())
}

#[test]
fn a_document_takes_up_the_new_names_of_its_project() {
    let gate = r#"(id: "a", name: "A", kind: Entity("Gate"), fields: {"wait": Text("5"), "element": Text("Flame")})"#;
    let (_folder, file) = level_in(PROJECT, gate);
    let node = open(&file).node(id("a")).unwrap().clone();
    assert_eq!(node.kind, Kind::Entity("Portal".into()));
    let expected = [
        ("delay".into(), Value::Number(5.0)),
        ("element".into(), text("Fire")),
    ];
    assert_eq!(node.fields, Fields::from(expected));

    assert_eq!(Reader::NATIVE.migrate(&file), Ok(true));
    assert!(
        read_text(&file)
            .unwrap()
            .contains(r#""delay": Number(5.0)"#)
    );
    assert_eq!(Reader::NATIVE.migrate(&file), Ok(false));
}

#[test]
fn a_value_is_converted_only_if_nothing_of_it_is_lost() {
    let whole = ValueType::Whole {
        min: None,
        max: Some(9.0),
    };
    let list = |items: &[Value]| Value::List(items.to_vec());
    let cases = [
        (whole.clone(), false, text("7"), Some(Value::Number(7.0))),
        (whole.clone(), false, text("007"), None),
        (whole.clone(), false, text("seven"), None),
        (whole.clone(), false, Value::Number(2.5), None),
        (whole.clone(), false, Value::Number(10.0), None),
        (
            ValueType::Flag,
            false,
            Value::Number(1.0),
            Some(Value::Bool(true)),
        ),
        (ValueType::Flag, false, Value::Number(2.0), None),
        (
            ValueType::Text,
            false,
            Value::Number(2.5),
            Some(text("2.5")),
        ),
        (ValueType::Text, true, text("a"), Some(list(&[text("a")]))),
        (ValueType::Text, false, list(&[text("a")]), Some(text("a"))),
        (ValueType::Text, false, list(&[text("a"), text("b")]), None),
        (
            ValueType::Reference,
            false,
            Value::Point(vec3(1.0, 0.0, 0.0)),
            None,
        ),
    ];
    for (value_type, is_list, old, expected) in cases {
        let mut field = ClassField::new("field", value_type);
        field.is_list = is_list;
        assert_eq!(field.convert(&old), expected, "{old:?} as {field:?}");
    }
}

#[test]
fn a_project_that_cannot_be_read_names_its_line_and_costs_no_field() {
    let portal = r#"(id: "a", name: "A", kind: Entity("Portal"), fields: {"target": Node("a")})"#;
    for (damage, line, cause) in [
        (PROJECT.replace("Reference", "Refrence"), 5, "Refrence"),
        (
            PROJECT.replace(r#"Enum("Element")"#, r#"Enum("Colour")"#),
            7,
            "needs the enum `Colour`",
        ),
        (
            PROJECT.replace(r#"key: "sound""#, r#"key: "delay""#),
            8,
            "`delay` is taken in `Portal`",
        ),
    ] {
        let (_folder, file) = level_in(&damage, portal);
        let document = open(&file);
        let error = document.project().unwrap().classes.clone().unwrap_err();
        assert!(
            error.place.unwrap().line == line && error.cause.contains(cause),
            "{error}"
        );
        assert!(to_text(&document, None).contains(r#""target": Node("a")"#));
    }
}

#[test]
fn a_written_project_reads_back_the_same_and_has_no_absolute_path() {
    let (folder, file) = level_in(PROJECT, "");
    let project = open(&file).project().unwrap().clone();
    Project::write(&project.file, project.classes.as_ref().unwrap()).unwrap();
    assert_eq!(Project::read(&project.file), *project);
    assert!(
        !read_text(&project.file)
            .unwrap()
            .contains(folder.path().to_str().unwrap())
    );
}

#[test]
fn an_export_gets_a_default_file_by_its_path_from_there() {
    let (_folder, file) = level_in(PROJECT, r#"(id: "a", name: "A", kind: Entity("Portal"))"#);
    let exported = open(&file).rebased_with_prefabs(&file.with_extension("glb"));
    let fields = exported.node(id("a")).unwrap().fields_with_defaults();
    assert_eq!(
        (&fields["sound"], &fields["delay"]),
        (&text("../hum.ogg"), &Value::Number(2.0))
    );
}

#[test]
fn references_follow_copies_of_their_targets_and_otherwise_stay() {
    let pair = r#"(id: "a", name: "A", kind: Entity("Portal"), fields: {"target": Node("b")}),
        (id: "b", order: 1, name: "B", kind: Entity("Portal"))"#;
    let mut document = open(&level_in(PROJECT, pair).1.clone());
    let both = document
        .alter(|tx| tx.duplicate(&[id("a"), id("b")]))
        .unwrap();
    let alone = document.alter(|tx| tx.duplicate(&[id("a")])).unwrap();
    let target = |id| document.node(id).unwrap().fields["target"].clone();
    assert_eq!(target(both[0]), Value::Node(both[1].into()));
    assert_eq!(target(alone[0]), Value::Node(id("b").into()));
}

#[test]
fn an_entity_shows_the_file_that_its_class_looks_like_until_that_is_undone() {
    let (_folder, file) = level_in(PROJECT, r#"(id: "a", name: "A", kind: Entity("Hammer"))"#);
    let mut history = History::new(open(&file));
    let mut graph = Graph::new(history.document());
    let with_parts = graph.iter().count();
    assert!(with_parts > 2 && !to_text(history.document(), None).contains("hammer.prop"));
    let part = graph.iter().last().unwrap().1.address.clone();
    let moved = history.edit(&mut Ids::seeded(0), |tx| {
        tx.set_field(&part, "position.x", &Value::Number(9.0))
    });
    assert!(matches!(moved, Err(EditError::Linked(_))));

    let plain = Classes::new(Vec::new(), vec![Class::new("Hammer")]).unwrap();
    let project = Project {
        file: PathBuf::new(),
        classes: Ok(plain),
    };
    let set = |tx: &mut Transaction| -> Result<(), EditError> {
        tx.set_project(Some(Arc::new(project)));
        Ok(())
    };
    history.edit(&mut Ids::seeded(0), set).unwrap();
    history.commit("Change", Selection::default(), Selection::default());
    for (position, count) in [(1, 1), (0, with_parts)] {
        history.go_to(position);
        let changes = history.take_changes();
        graph.update(history.document(), &changes);
        assert_eq!(graph.iter().count(), count);
    }
}

#[test]
fn a_class_may_look_like_the_document_that_has_its_entities() {
    let project = r#"(classes: [(id: "Nest", look: File("levels/one.level"))])"#;
    let (_folder, file) = level_in(project, r#"(id: "a", name: "A", kind: Entity("Nest"))"#);
    let document = open(&file);
    assert_eq!(Graph::new(&document).iter().count(), 2);
    assert_eq!(save(&document, &file), Ok(()));
}

#[test]
fn names_that_were_taken_back_still_lead_to_their_field() {
    let with = |key: &str, former: &[&str]| {
        let (mut class, mut field) = (Class::new("Portal"), ClassField::new(key, ValueType::Text));
        field.former_keys = former.iter().map(|&key| key.to_owned()).collect();
        class.fields.push(field);
        Classes::new(Vec::new(), vec![class]).unwrap()
    };
    assert_eq!(
        with("wait", &[]).succeeding(&with("delay", &["wait"])),
        with("wait", &["delay"])
    );
}
