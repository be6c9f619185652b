//! What a map becomes.

use std::io::Write;

use base64::{Engine, engine::general_purpose::STANDARD};
use flate2::{
    Compression,
    write::{GzEncoder, ZlibEncoder},
};
use glam::{IVec2, UVec2, Vec2, vec2};
use maquette_geom::Color;
use maquette_scene::{
    Document, Graph, Kind, PIXELS_PER_METRE, PieceGrid, Resource, TileSource, Value, WangKind,
    Workspace,
};
use ruzstd::encoding::{CompressionLevel, compress_to_vec};

use super::{EVERYTHING, SHEET, assert_noted, cells, folder, layer, load, map, map_of_data};
use crate::folder::{named, outline};

/// The corners of what a node draws, in pixels of the page, without any outline.
#[track_caller]
fn assert_covers(document: &Document, name: &str, expected: [Vec2; 2]) {
    let graph = Graph::new(document);
    let (_, placed) = graph
        .iter()
        .find(|(_, placed)| placed.node.name == name)
        .unwrap();
    let bounds = placed
        .drawable
        .as_ref()
        .unwrap()
        .bounds_in(Default::default());
    let outline = if matches!(placed.node.kind, Kind::Shape(_)) {
        0.5
    } else {
        0.0
    };
    let min = vec2(bounds.min.x, -bounds.max.y) * PIXELS_PER_METRE + outline;
    let max = vec2(bounds.max.x, -bounds.min.y) * PIXELS_PER_METRE - outline;
    assert!(
        min.abs_diff_eq(expected[0], 1e-3) && max.abs_diff_eq(expected[1], 1e-3),
        "{min} to {max}"
    );
}

fn text(text: &str) -> Value {
    Value::Text(text.into())
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let bytes = [1_u32, 0, 0xA000_0003, 9].map(u32::to_le_bytes).concat();
    let mut zlib = ZlibEncoder::new(Vec::new(), Compression::default());
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    zlib.write_all(&bytes).unwrap();
    gzip.write_all(&bytes).unwrap();
    let packed = [
        ("zlib", zlib.finish().unwrap()),
        ("gzip", gzip.finish().unwrap()),
        (
            "zstd",
            compress_to_vec(&bytes[..], CompressionLevel::Fastest),
        ),
        ("", bytes),
    ];
    let base64 = packed.map(|(method, bytes)| {
        let text = STANDARD.encode(bytes);
        format!("<data encoding=\"base64\" compression=\"{method}\">\n  {text}\n</data>")
    });
    let plain = [
        r#"<data><tile gid="1"/><tile/><tile gid="2684354563"/><tile gid="9"/></data>"#,
        "<data encoding=\"csv\">\n1,0,\n2684354563, 9\n</data>",
    ];
    for data in base64.iter().map(String::as_str).chain(plain) {
        let loaded = load(&map_of_data(data));
        assert_eq!(
            cells(&loaded.document, "Floor"),
            "0,0=0 0,1=2hd 1,1=8",
            "{data}"
        );
        assert_noted(&loaded.notes, &[]);
    }
}

#[test]
fn layers_keep_their_tree_and_their_settings() {
    let loaded = load(EVERYTHING);
    assert_noted(&loaded.notes, &[]);
    let document = &loaded.document;
    assert_eq!(document.workspace(), Workspace::TileMap);
    assert_eq!(
        outline(document),
        "Back[Floor, -Empty], Sky, Things[Zone, Pond, Rock, -Road, Start, Tree, Object]"
    );
    assert_eq!(cells(document, "Floor"), "0,0=0 1,0=1h 0,1=2v 1,1=3d 2,1=5");
    assert_eq!(layer(document, "Floor").tint, Color::rgb(0x808040));
    assert!(named(document, "Floor").locked);
    assert_eq!(named(document, "Back").opacity, 0.5);
    assert_covers(document, "Floor", [vec2(3.0, 1.0), vec2(14.0, 11.0)]);
    assert_covers(document, "Sky", [vec2(-5.0, 6.0), vec2(7.0, 18.0)]);
}

#[test]
fn objects_stand_where_tiled_shows_them() {
    let document = &load(EVERYTHING).document;
    assert_covers(document, "Zone", [vec2(6.0, 20.0), vec2(10.0, 28.0)]);
    assert_covers(document, "Pond", [vec2(1.0, 2.0), vec2(7.0, 6.0)]);
    assert_covers(document, "Rock", [vec2(3.0, 3.0), vec2(7.0, 8.5)]);
    assert_covers(document, "Tree", [vec2(16.0, 7.0), vec2(24.0, 13.0)]);
}

#[test]
fn objects_are_stacked_from_the_top_down_unless_the_layer_says_otherwise() {
    let objects = r#"<objectgroup name="L"><object name="Low" y="9"/><object name="High" y="1"/></objectgroup>"#;
    assert_eq!(outline(&load(&map(objects)).document), "L[High, Low]");
}

#[test]
fn properties_become_fields() {
    let document = load(EVERYTHING).document;
    for (key, value) in [
        ("title", text("Café & \"bar\"")),
        ("story", text("one\ntwo")),
        ("lives", Value::Number(3.0)),
        ("fog", Value::Color(Color([0x11, 0x22, 0x33, 0x80]))),
        ("a.b", Value::Bool(true)),
        ("stats.speed", Value::Number(1.5)),
        ("loot.1", text("gem")),
        ("tiled.type.boss", text("object")),
    ] {
        assert_eq!(document.root().fields.get(key), Some(&value), "{key}");
    }
}

#[test]
fn a_sheet_keeps_its_layout_its_tiles_fields_and_its_terrains() {
    let document = load(EVERYTHING).document;
    let (_, set) = document.tile_sets()[1];
    let TileSource::Sheet {
        size,
        margin,
        spacing,
        transparent,
        ..
    } = set.source
    else {
        panic!()
    };
    assert_eq!(
        (size, margin, spacing, transparent),
        (UVec2::splat(4), 1, 2, Some(Color::rgb(0xFF00FF)))
    );
    assert_eq!(set.field(1, "terrain"), Some(&text("wall")));
    assert_eq!(set.field(1, "tiled.class"), Some(&text("Wall")));
    assert_eq!(set.terrains[0].colours, ["Grass"]);
    assert_eq!(set.terrains[0].tiles[&0], [0, 1, 0, 1, 0, 0, 0, 1]);
}

#[test]
fn the_terrains_of_older_versions_are_read() {
    let types = r#"<terraintypes><terrain name="A"/><terrain name="B"/></terraintypes><tile id="2" terrain="0,1,,1"/>"#;
    let wang = r#"<wangsets><wangset><wangcornercolor name="A"/><wangcornercolor name="B"/>
        <wangtile tileid="2" wangid="0x10002020"/></wangset></wangsets>"#;
    for old in [types, wang] {
        let document = load(&map(
            &SHEET.replace("</tileset>", &format!("{old}</tileset>"))
        ))
        .document;
        let terrain = &document.tile_sets()[0].1.terrains[0];
        assert_eq!(
            (terrain.kind, terrain.tiles[&2]),
            (WangKind::Corner, [0, 2, 0, 2, 0, 0, 0, 1])
        );
    }
}

#[test]
fn either_kind_of_map_takes_either_kind_of_tile_set() {
    let folder = folder();
    folder.write(
        "sets/s.tsx",
        r#"<tileset name="S" tilewidth="4" tileheight="4"><image source="../sheet.png"/>
        <properties><property name="sound" type="file" value="step.ogg"/></properties></tileset>"#,
    );
    folder.write("sets/s.tsj", r#"{"type": "tileset", "name": "S", "tilewidth": 4, "tileheight": 4, "image": "../sheet.png",
        "properties": [{"name": "sound", "type": "file", "value": "step.ogg"}]}"#);
    let mut documents = Vec::new();
    for set in ["sets/s.tsx", "sets/s.tsj"] {
        folder.write("a.tmx", map(&format!(r#"<tileset firstgid="1" source="{set}"/>
            <layer name="Floor"><data encoding="csv"><chunk x="-2" y="16" width="2" height="1">0,2</chunk></data></layer>"#)));
        folder.write("a.tmj", format!(r#"{{"orientation": "orthogonal", "width": 2, "height": 2, "tilewidth": 4, "tileheight": 4,
            "tilesets": [{{"firstgid": 1, "source": "{set}"}}],
            "layers": [{{"type": "tilelayer", "name": "Floor", "chunks": [{{"x": -2, "y": 16, "width": 2, "height": 1, "data": [0, 2]}}]}}]}}"#));
        documents.extend(["a.tmx", "a.tmj"].map(|name| folder.open(name).unwrap().document));
    }
    let text_of = |document| maquette_scene::to_text(document, None).replace("s.tsj", "s.tsx");
    assert!(
        documents
            .iter()
            .all(|it| text_of(it) == text_of(&documents[0]))
    );
    assert_eq!(cells(&documents[0], "Floor"), "-1,16=1");
    assert_eq!(
        documents[0].tile_sets()[0].1.fields["sound"],
        text("sets/step.ogg")
    );
}

#[test]
fn an_object_has_from_its_template_whatever_it_does_not_say() {
    let folder = folder();
    let sheet = SHEET.replace("sheet.png", "../sheet.png");
    folder.write("t/tree.tx", format!(r#"<template>{sheet}<object name="Tree" gid="3" width="8" height="8">
        <properties><property name="a" value="old"/><property name="b" value="old"/></properties></object></template>"#));
    folder.write(
        "a.tmx",
        map(
            r#"<objectgroup><object template="t/tree.tx" x="1" y="9" width="2">
        <properties><property name="a" value="new"/></properties></object></objectgroup>"#,
        ),
    );
    let loaded = folder.open("a.tmx").unwrap();
    assert_noted(&loaded.notes, &[]);
    assert_covers(&loaded.document, "Tree", [vec2(1.0, 1.0), vec2(3.0, 9.0)]);
    let tree = named(&loaded.document, "Tree");
    assert_eq!(
        [&tree.fields["a"], &tree.fields["b"]],
        [&text("new"), &text("old")]
    );
}

#[test]
fn a_collision_shape_is_filled_in_from_a_template_even_one_that_uses_its_set() {
    let folder = folder();
    let link = r#"<tileset firstgid="1" source="s.tsx"/>"#;
    let tile = r#"<tile id="0"><objectgroup><object template="t.tx" x="1"/></objectgroup></tile>"#;
    folder.write(
        "s.tsx",
        SHEET.replace("</tileset>", &format!("{tile}</tileset>")),
    );
    folder.write(
        "t.tx",
        format!(r#"<template>{link}<object width="2"/></template>"#),
    );
    let document = folder
        .write("a.tmx", map(link))
        .open("a.tmx")
        .unwrap()
        .document;
    assert_eq!(
        document.tile_sets()[0].1.field(0, "tiled.objectgroup"),
        Some(&text(
            r#"<objectgroup><object x="1" width="2"/></objectgroup>"#
        ))
    );
}

#[test]
fn an_object_of_one_of_our_classes_is_that_entity_only_if_it_fits_a_puzzle() {
    let door = r#"<object name="Door" class="door" x="32" y="16" width="16" height="16"><properties>
        <property name="colour" value="red"/><property name="group" value="4"/>
        </properties></object><object name="Gate" class="door" width="32" height="10"/>"#;
    let with_cells = |side: &str, player: &str| {
        let text = map(&format!("<objectgroup>{door}{player}</objectgroup>"));
        load(&text.replace(
            r#"h="4" tileheight="4""#,
            &format!(r#"h="{side}" tileheight="{side}""#),
        ))
    };
    let player = r#"<object type="player"><point/></object>"#;
    let loaded = with_cells("16", player);
    assert_noted(&loaded.notes, &[]);
    let door = named(&loaded.document, "Door");
    assert_eq!(
        PieceGrid::USUAL.cell_at(door.transform.translation),
        IVec2::new(2, 1)
    );
    assert_eq!(
        ["colour", "group"].map(|key| door.class().unwrap().value(door, key).unwrap()),
        [text("Red"), Value::Number(4.0)]
    );
    assert!(named(&loaded.document, "Gate").class().is_none());
    for no_puzzle in [with_cells("32", player), with_cells("16", "")] {
        assert!(named(&no_puzzle.document, "Door").class().is_none());
    }
}

#[test]
fn a_map_that_is_named_json_opens_and_is_not_replaced_by_an_export() {
    let folder = folder();
    folder.write("a.tmx", map_of_data("<data>1,2,3,4</data>"));
    folder.round_trip(&folder.open("a.tmx").unwrap().document, "b.tmj");
    folder.write("b.json", folder.text("b.tmj"));
    let document = folder.open("b.json").unwrap().document;
    assert_eq!(layer(&document, "Floor").count(), 4);
    let linked = maquette_interchange::READER.prefab(&folder.path("b.json"), None);
    assert!(linked.unwrap().content.is_ok());
    assert!(maquette_interchange::save(&document, &folder.path("b.json")).is_err());
}

#[test]
fn a_missing_picture_is_a_failed_link() {
    let loaded = load(&map_of_data("<data>1,2,3,4</data>").replace("sheet.png", "gone.png"));
    let is_failed =
        |resource: &Resource| matches!(resource, Resource::Image(link) if link.content.is_err());
    assert!(
        loaded
            .document
            .resources()
            .any(|(_, resource)| is_failed(resource))
    );
    assert_eq!(layer(&loaded.document, "Floor").count(), 4);
}

#[test]
fn what_is_not_kept_or_not_shown_is_noted() {
    let loaded = load(&map(&format!(
        r#"{SHEET}<novelty/>
        <layer mode="add"><data>1,2,3,10</data></layer>
        <imagelayer repeatx="1"/>
        <objectgroup><object width="9" height="9"><text underline="1">Hi</text></object>
        <object type="player"/>
        <object type="key"><properties><property name="colour" value="Pink"/></properties></object></objectgroup>"#
    )).replacen(r#"h="4" tileheight="4""#, r#"h="16" tileheight="16""#, 1));
    assert_noted(
        &loaded.notes,
        &[
            "`novelty` is not known, and was left out (line 2 of a.tmx).",
            "Blend modes",
            "Tiles that their set does not have",
            "Pictures that repeat",
            "The underlining",
            "A `colour` that a Key cannot have",
        ],
    );
}
