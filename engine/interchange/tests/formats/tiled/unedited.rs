//! What the user has not edited comes back as it was.

use std::collections::BTreeMap;

use glam::Vec3;
use maquette_interchange::save;
use maquette_scene::{Document, Node, NodeId, PieceGrid, Position, Value};

use super::{assert_noted, export::edit, folder, map};
use crate::folder::{Folder, named};

const SET: &str = r#"<tileset name="Own" tilewidth="4" tileheight="4"><image source="../sheet.png"/>
    <tile id="1"><properties><property name="terrain" value="wall"/>
    <property name="step" type="file" value="stone.ogg"/></properties><objectgroup><object><properties>
    <property name="hit" type="file" value="thud.ogg"/></properties></object></objectgroup></tile>
    <tile id="2" type="key"><properties><property name="colour" value="Red"/></properties></tile></tileset>"#;

const TEMPLATE: &str = r#"<template><tileset firstgid="1" source="own.tsx"/>
    <object name="Tree" type="Plant" gid="4" width="8" height="8" rotation="45"><properties>
    <property name="age" type="int" value="3"/><property name="song" type="file" value="rustle.ogg"/>
    </properties></object></template>"#;

const OBJECTS: &str = r##"
    <object id="9" name="Teleporter" type="Teleporter" gid="8" x="32" y="32" width="16" height="16"><properties>
      <property name="colour" type="color" value="#ffff00ff"/><property name="target" type="object" value="2"/>
    </properties></object>
    <object id="2" name="P" type="player" x="17" y="16.5" width="15" height="14"/>
    <object id="3" name="BigDoor" type="door" x="51" y="19" width="32" height="10"/>
    <object id="4" name="Door" type="door" x="48" y="0" width="16" height="16"><properties>
      <property name="colour" value="red"/><property name="group" value="4"/><property name="lock" value="Key"/>
    </properties><ellipse/></object>
    <object id="5" name="Start" type="spawn" x="21" y="37"><point/></object>
    <object id="6" gid="2147483655" x="3" y="20" width="4" height="4"/>
    <object id="7" name="Road" x="1033.33333" y="0.123456" rotation="270"><polyline points="0,0 4.00001,-1.5"/></object>
    <object id="8" name="Box" type="box" x="16" y="48" width="16" height="16"/>
    <object id="10" type="pressure_plate" x="16" y="48" width="16" height="16"/>
    <object id="11" template="parts/tree.tx" x="1" y="9"/>
    <object id="12" template="parts/tree.tx" name="Oak" x="2" y="8" rotation="0"><properties>
      <property name="age" type="int" value="3"/>
    </properties></object>"##;

fn project() -> (Folder, Document) {
    let folder = folder();
    let map = format!(
        r#"<map orientation="orthogonal" width="6" height="4" tilewidth="16" tileheight="16">
        <tileset firstgid="5" source="parts/own.tsx"/>
        <objectgroup id="1" name="Things">{OBJECTS}</objectgroup></map>"#
    );
    (folder.write("parts/own.tsx", SET))
        .write("parts/tree.tx", TEMPLATE)
        .write("far/away/keep", "")
        .write("a.tmx", map);
    let document = folder.open("a.tmx").unwrap().document;
    (folder, document)
}

/// A map's tile sets and object layers and all that is in those, with attributes in order of name.
pub fn contents(text: &str) -> Vec<String> {
    let xml = roxmltree::Document::parse(text).unwrap();
    let elements = xml.root_element().descendants().skip(1);
    let describe = |element: roxmltree::Node| {
        let attributes =
            BTreeMap::from_iter(element.attributes().map(|it| (it.name(), it.value())));
        format!("{} {attributes:?}", element.tag_name().name())
    };
    elements
        .filter(|it| it.is_element())
        .map(describe)
        .collect()
}

/// The lines of [`contents`] that an export changes, as they then are.
fn changes(folder: &Folder, document: &Document) -> Vec<String> {
    save(document, &folder.path("b.tmx")).unwrap();
    let [before, mut after] = ["a.tmx", "b.tmx"].map(|name| contents(&folder.text(name)));
    after.retain(|line| !before.contains(line));
    after
}

#[test]
fn objects_sets_and_templates_come_back_by_any_route() {
    let (folder, original) = project();
    for name in ["P", "Door", "Start", "Key", "Box"] {
        assert!(named(&original, name).piece().is_some(), "{name}");
    }
    for route in [
        "c.tmx",
        "c.tmj",
        "far/c.level",
        "far/away/c.tmx",
        "parts/c.tmj",
    ] {
        let (copy, notes) = folder.round_trip(&original, route);
        assert_noted(&notes, &[]);
        assert_noted(&save(&copy, &folder.path("b.tmx")).unwrap(), &[]);
        let [before, after] = ["a.tmx", "b.tmx"].map(|name| contents(&folder.text(name)));
        assert_eq!(after, before, "{route}");
    }
    assert!(
        folder
            .text("far/away/c.tmx")
            .contains(r#"source="../../parts/own.tsx""#)
    );
    assert!(!folder.path("puzzle-pieces.png").exists());
}

#[test]
fn an_edit_changes_only_its_own_object() {
    let (folder, mut document) = project();
    edit(&mut document, "P", |node| {
        node.transform.translation = PieceGrid::USUAL.middle_of((2, 3).into())
    });
    edit(&mut document, "Key", |node| {
        node.fields
            .insert("colour".into(), Value::Text("Green".into()));
    });
    edit(&mut document, "Tree", |node| {
        node.transform.translation += Vec3::X * 0.5;
        node.fields.insert("age".into(), Value::Number(4.0));
    });
    assert_eq!(
        changes(&folder, &document),
        [
            r#"object {"height": "14", "id": "2", "name": "P", "type": "player", "width": "15", "x": "33", "y": "48.5"}"#,
            r#"property {"name": "colour", "value": "Green"}"#,
            r#"object {"id": "11", "template": "parts/tree.tx", "x": "101", "y": "9"}"#,
            r#"property {"name": "age", "type": "int", "value": "4"}"#,
        ]
    );
}

#[test]
fn objects_that_were_stacked_otherwise_are_drawn_in_that_order() {
    let (folder, mut document) = project();
    let layer = document.children(NodeId::ROOT).next().unwrap();
    let lowest = document.children(layer).next().unwrap();
    let node = Node::clone(document.node(lowest).unwrap());
    (document.alter(|tx| {
        tx.remove(lowest)?;
        tx.insert(Position::LastIn(layer), node)
    }))
    .unwrap();
    assert_eq!(
        changes(&folder, &document),
        [r#"objectgroup {"draworder": "index", "id": "1", "name": "Things"}"#]
    );
}

#[test]
fn an_edited_set_is_embedded_and_its_file_left_alone() {
    let (folder, mut document) = project();
    let (id, set) = document.tile_sets()[0];
    let mut set = set.clone();
    let water = [("terrain".to_owned(), Value::Text("water".into()))];
    set.tile_fields.insert(0, water.clone().into());
    (document.alter(|tx| {
        tx.set_resource(id, set.into());
        Ok::<_, maquette_scene::EditError>(())
    }))
    .unwrap();
    let (copy, notes) = folder.round_trip(&document, "far/b.tmx");
    assert_noted(&notes, &["Tile sets that were edited here were embedded"]);
    let mut sets = copy.tile_sets().into_iter();
    assert!(sets.any(|(_, set)| set.tile_fields.get(&0) == Some(&water.clone().into())));
    for link in ["../parts/stone.ogg", "../parts/thud.ogg"] {
        assert!(
            folder
                .text("far/b.tmx")
                .contains(&format!(r#"value="{link}""#)),
            "{link}"
        );
    }
    assert_eq!(folder.text("parts/own.tsx"), SET);
}

#[test]
fn a_set_that_has_changed_in_tiled_stays_external() {
    let (folder, document) = project();
    folder.write("parts/own.tsx", SET.replace("wall", "water"));
    assert_eq!(changes(&folder, &document), [""; 0]);
}

#[test]
fn the_copies_stand_in_for_files_that_are_gone() {
    let (folder, document) = project();
    std::fs::remove_dir_all(folder.path("parts")).unwrap();
    let (copy, notes) = folder.round_trip(&document, "b.tmx");
    assert_noted(
        &notes,
        &[
            "Tile sets whose files are gone",
            "Objects whose templates are gone",
        ],
    );
    let song = Value::Text("parts/rustle.ogg".into());
    assert_eq!(named(&copy, "Tree").fields["song"], song);
}

#[test]
fn a_set_that_only_a_template_names_is_not_added_to_the_map() {
    let (folder, _) = project();
    let layer = r#"<objectgroup id="1" name="Things"><object id="1" template="parts/tree.tx" x="1" y="9"/></objectgroup>"#;
    let document = folder
        .write("a.tmx", map(layer))
        .open("a.tmx")
        .unwrap()
        .document;
    assert_eq!(changes(&folder, &document), [""; 0]);
}
