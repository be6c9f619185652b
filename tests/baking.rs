//! `maquette bake`, and where its light goes.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;
use tempfile::TempDir;

use crate::program::maquette;

/// A folder that has a closed room with a lamp in it, as `room.level`.
fn folder() -> TempDir {
    let folder = TempDir::new().unwrap();
    let room = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/peers/light/room.level");
    fs::copy(room, folder.path().join("room.level")).unwrap();
    folder
}

/// Runs the program with the words of a line, and returns all that it prints.
#[track_caller]
fn run(folder: &TempDir, line: &str, status: i32) -> String {
    let output = maquette(folder.path())
        .args(line.split(' '))
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

fn bake(folder: &TempDir, output: &str) -> Value {
    let line = format!("bake room.level -o {output} --quality draft --density 4 --json");
    let printed = run(folder, &line, 0);
    serde_json::Deserializer::from_str(&printed)
        .into_iter()
        .next()
        .unwrap()
        .unwrap()
}

fn edit(folder: &TempDir, old: &str, new: &str) {
    let path = folder.path().join("room.level");
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(old));
    fs::write(path, text.replace(old, new)).unwrap();
}

#[test]
fn a_level_is_baked_in_place_and_only_once_until_it_changes() {
    let folder = folder();
    let first = bake(&folder, "room.level");
    assert_eq!(
        (&first["traced"], &first["lightmaps"]),
        (&first["texels"], &8.into())
    );
    assert_eq!(bake(&folder, "room.level")["traced"], 0);
    assert!(!run(&folder, "check room.level --json", 0).contains("_bake"));

    edit(&folder, "(0.3, -0.3, 2.1)", "(1.0, -1.0, 2.0)");
    assert!(run(&folder, "check room.level --json", 0).contains("stale_bake"));
    fs::remove_file(folder.path().join("room.bake.0.hdr")).unwrap();
    assert!(run(&folder, "check room.level --json", 0).contains("missing_bake"));
}

#[test]
fn a_copy_of_a_level_keeps_its_light_and_no_bake_is_left_that_nothing_uses() {
    let folder = folder();
    let path = |name: &str| folder.path().join(name);
    let light = |name: &str| {
        maquette_scene::load(&path(name), &Default::default())
            .unwrap()
            .bake()
            .unwrap()
            .clone()
    };
    let bakes = || {
        let names = fs::read_dir(folder.path())
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(BTreeSet::from_iter(
            names.filter(|name| name.contains(".bake")),
        ))
        .join(" ")
    };
    bake(&folder, "room.level");
    fs::copy(path("room.level"), path("copy.level")).unwrap();
    let copied = light("copy.level");

    for [from, to] in [
        ["(0.3, -0.3, 2.1)", "(1.0, -1.0, 2.0)"],
        ["(1.0, -1.0, 2.0)", "(-1.0, 1.0, 2.0)"],
    ] {
        edit(&folder, from, to);
        bake(&folder, "room.level");
        assert!(light("copy.level") == copied && light("room.level") != copied);
        assert_eq!(
            bakes(),
            "room.2.bake room.2.bake.0.hdr room.bake room.bake.0.hdr"
        );
    }
    run(&folder, "bake copy.level -o copy.level --quality draft", 0);
    assert_eq!(
        bakes(),
        "copy.bake copy.bake.0.hdr room.2.bake room.2.bake.0.hdr"
    );
    bake(&folder, "room.level");
    assert_eq!(
        bakes(),
        "copy.bake copy.bake.0.hdr room.bake room.bake.0.hdr"
    );
}

#[test]
fn a_solid_placeable_has_a_lightmap_and_a_solid_creature_has_none() {
    let folder = folder();
    let level = r##"(version: 2, workspace: Level, nodes: [
        (id: "2", name: "Floor", scale: (4.0, 4.0, 0.2), kind: Mesh(source: Solid(Cube))),
        (id: "3", name: "Sun", kind: Entity("sun")),
        (id: "4", name: "Chest", position: (0, 0, 1), kind: Entity("placeable")),
    ])"##;
    fs::write(folder.path().join("room.level"), level).unwrap();
    assert_eq!(bake(&folder, "a.level")["lightmaps"], 2);
    edit(
        &folder,
        r#"kind: Entity("placeable")"#,
        r#"fields: {"is_solid": Bool(true)}, kind: Entity("creature")"#,
    );
    assert_eq!(bake(&folder, "a.level")["lightmaps"], 1);
}

#[test]
fn converting_notes_a_bake_that_is_stale_or_lost() {
    let folder = folder();
    let convert = |output: &str| run(&folder, &format!("convert room.level {output}"), 0);
    bake(&folder, "room.level");
    assert!(!convert("a.glb").contains("the baked light is"));

    edit(&folder, "(0.3, -0.3, 2.1)", "(1.0, -1.0, 2.0)");
    for output in ["b.glb", "b.tscn"] {
        assert!(convert(output).contains("the baked light is stale"));
    }
    fs::remove_file(folder.path().join("room.bake.0.hdr")).unwrap();
    for output in ["c.glb", "c.tscn"] {
        assert!(convert(output).contains("the baked light is left out"));
    }
}

#[test]
fn a_bake_that_fails_leaves_the_last_one() {
    let folder = folder();
    bake(&folder, "room.level");
    let files =
        || ["room.bake", "room.bake.0.hdr"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let before = files();

    assert!(run(&folder, "bake room.level -o room.obj", 2).contains("only as .level"));
    edit(
        &folder,
        "scale: (4.4, 5.4, 0.2)",
        "scale: (4400.0, 5400.0, 0.2)",
    );
    assert!(run(&folder, "bake room.level -o room.level", 2).contains("the atlas is too large"));
    edit(&folder, "point_light", "sound");
    assert!(
        run(&folder, "bake room.level -o room.level", 2)
            .contains("room.level: there is no light to bake")
    );
    assert!(files() == before);
}

#[test]
fn a_cube_with_a_lamp_in_it_is_lit_inside() {
    let folder = folder();
    let level = r##"(version: 2, workspace: Level, nodes: [
        (id: "1", name: "Box", fields: {"ambient": Color("#000000")}),
        (id: "2", name: "Cube", scale: (4.0, 4.0, 3.0), kind: Mesh(source: Solid(Cube))),
        (id: "3", name: "Lamp", kind: Entity("point_light")),
    ])"##;
    fs::write(folder.path().join("room.level"), level).unwrap();
    bake(&folder, "room.level");
    let page = maquette_scene::load_image(&folder.path().join("room.bake.0.hdr"))
        .content
        .unwrap();
    assert!(page.radiance(glam::UVec2::splat(8)).x > 0.5);
}

#[test]
fn gltf_has_the_light_of_each_copy() {
    let folder = folder();
    bake(&folder, "room.gltf");

    let gltf: Value =
        serde_json::from_slice(&fs::read(folder.path().join("room.gltf")).unwrap()).unwrap();
    let mut offsets = Vec::new();
    for mesh in gltf["meshes"].as_array().unwrap() {
        let primitive = &mesh["primitives"][0];
        let lightmap = &gltf["materials"][primitive["material"].as_u64().unwrap() as usize]["extensions"]
            ["MOZ_lightmap"];
        assert!(primitive["attributes"][format!("TEXCOORD_{}", lightmap["texCoord"])].is_u64());
        assert!(gltf["textures"][lightmap["index"].as_u64().unwrap() as usize].is_object());
        offsets.push(lightmap["extensions"]["KHR_texture_transform"]["offset"].to_string());
    }
    offsets.sort();
    offsets.dedup();
    assert_eq!(offsets.len(), 8);
}

#[test]
fn godot_has_a_lightmap_for_each_copy_and_the_lamp_only_in_that() {
    let folder = folder();
    bake(&folder, "room.tscn");
    let [scene, data] = ["room.tscn", "room_files/lightmaps.tres"]
        .map(|name| fs::read_to_string(folder.path().join(name)).unwrap());
    assert!(scene.contains(r#"type="LightmapGI""#) && scene.contains("light_bake_mode = 1"));
    assert_eq!(data.matches("Rect2(").count(), 8);
    assert!(data.contains(r#"NodePath("../Floor")"#));
    assert!(
        data.contains("probe_data")
            && data.contains(r#""tetrahedra": PackedInt32Array(0, 1, 2, 3, "#)
    );
}
