//! Godot scenes, as text. `tests/peers/godot/run` has Godot itself load them and play in them.

use std::fs;

use maquette_interchange::save;
use maquette_scene::{Address, Kind, Node, NodeId, Position, Value};

use crate::{
    folder::Folder,
    game::{game, sample},
    gltf::file::showcase,
};

/// The lines of the node that has a path.
#[track_caller]
fn node<'a>(scene: &'a str, path: &str) -> &'a str {
    let (parent, name) = path.rsplit_once('/').unwrap_or((".", path));
    let (name, parent) = (
        format!("[node name=\"{name}\""),
        format!("parent=\"{parent}\""),
    );
    let is_it = |block: &&str| block.starts_with(&name) && block.contains(&parent);
    (scene.split("\n\n").find(is_it)).unwrap_or_else(|| panic!("there is no {path}"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "there is no {part} in\n{text}");
    }
}

fn files(folder: &Folder, name: &str) -> Vec<String> {
    let entries = fs::read_dir(folder.path(name)).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

fn exported(level: &str) -> (Folder, String) {
    let folder = game();
    folder.convert(&format!("{level}.level"), &format!("{level}.tscn"));
    let scene = folder.text(&format!("{level}.tscn"));
    (folder, scene)
}

#[test]
fn entities_have_their_class_and_every_field() {
    let (_folder, scene) = exported("yard");
    let coin = [
        r#"type="Marker3D""#,
        r#"groups=["Pickup"]"#,
        r#"metadata/class = "Pickup""#,
        r#"metadata/class_2 = "gold""#,
        "metadata/worth = 5",
        r#"metadata/note = "[1]""#,
        r#"metadata/prize = "res://teleporter.tscn""#,
        "metadata/path = [Vector3(2, 0, 0), Vector3(2, 0, -2)]",
        r#"metadata/opens = [NodePath("../Gate"), NodePath("../Crate_b2/Lid"), NodePath("../Guard/Skeleton3D/Hand_R")]"#,
    ];
    assert_has(node(&scene, "Coin"), &coin);
    assert_has(
        node(&scene, "Coin_c5"),
        &["visible = false", "metadata/opens = []"],
    );
    assert_has(
        node(&scene, "Sun"),
        &["DirectionalLight3D", "light_energy = 0.9"],
    );
    assert_has(node(&scene, "Eye"), &["Camera3D", "fov = 60.0", "0, 2, 6)"]);
    assert_has(
        node(&scene, "Guard/Skeleton3D/Hand_R/Torch"),
        &["OmniLight3D", "omni_range = 8.0"],
    );
    assert_has(
        node(&scene, "East"),
        &[r#"metadata/sees = [NodePath("../West")]"#],
    );
}

#[test]
fn a_trigger_is_an_area_whose_scale_is_in_its_volume() {
    let (_folder, scene) = exported("yard");
    assert_has(
        node(&scene, "Alarm"),
        &["Area3D", "Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, 10,"],
    );
    assert_has(node(&scene, "Alarm/Volume"), &["depth = 1.25", "1, 0.9"]);
    assert!(!scene.contains("Outline"));
}

#[test]
fn a_class_that_names_a_scene_is_an_instance_of_it_unless_that_is_missing() {
    let (folder, scene) = exported("yard");
    assert_has(
        &scene,
        &[r#"type="PackedScene" path="res://teleporter.tscn""#],
    );
    let gate = [
        "instance=",
        "metadata/delay = 2.0",
        r#"target = NodePath("../Gate_c3")"#,
    ];
    assert_has(node(&scene, "Gate"), &gate);

    fs::remove_file(folder.path("teleporter.tscn")).unwrap();
    assert_has(
        &folder.convert("yard.level", "yard.tscn"),
        &["has no res://teleporter.tscn"],
    );
    assert_has(
        node(&folder.text("yard.tscn"), "Gate"),
        &[r#"type="Area3D""#],
    );
}

#[test]
fn prefabs_stay_instances_and_list_only_what_differs() {
    let (folder, scene) = exported("yard");
    for instance in ["West", "East", "Crate", "Crate_b2", "Guard", "Coin/Look"] {
        assert_has(node(&scene, instance), &["instance="]);
    }
    let lid = node(&scene, "Crate_b2/Lid");
    assert!(lid.contains("metadata/loose = true") && !lid.contains("mesh"));
    assert_has(&scene, &[r#"[editable path="Crate_b2"]"#]);
    assert!(!scene.contains(r#"parent="West"#) && !scene.contains(r#"parent="Crate""#));

    // Godot would light a mirrored mesh from behind if it drew both sides.
    assert_has(node(&scene, "East/Floor"), &["surface_material_override/0"]);

    // Godot cannot rename a part of an instance, so that one is a copy which shares its meshes.
    assert_has(node(&scene, "Crate_b3/Ball"), &["mesh = ExtResource"]);
    assert_has(
        &folder.text("yard_files/box_shape.tres"),
        &["BoxShape3D", "Vector3(0.8, 0.5, 0.5)"],
    );
    assert!(
        !folder
            .text("yard_files/crate_look.tscn")
            .contains("StaticBody3D")
    );
}

#[test]
fn names_and_text_are_escaped() {
    let folder = game();
    let notes = folder.convert("yard.level", "yard.tscn");
    let scene = folder.text("yard.tscn");
    let name = r"a_b_ _é_____\\";
    let lines = [
        r#"metadata/say = "\"Hi\"\n\\ 日本 [x]\u0009;""#,
        "metadata/h_he_m = 1.5",
    ];
    assert_has(node(&scene, name), &lines);
    assert_has(&notes, &["Fields were renamed"]);
    assert!(
        !scene.contains(&format!("parent=\"{name}\"")),
        "its collision is off"
    );
}

#[test]
fn a_character_has_one_skeleton_and_its_clips_and_no_collision() {
    let folder = Folder::new();
    save(&sample("mannequin"), &folder.path("hero.tscn")).unwrap();
    let scene = folder.text("hero.tscn");
    assert_has(
        node(&scene, "Skeleton3D"),
        &[r#"bones/0/name = "Pelvis""#, "bones/1/parent = 0"],
    );
    assert_has(
        &scene,
        &[
            r#"&"Walk": SubResource"#,
            r#"&"RESET": SubResource"#,
            r#"NodePath("Skeleton3D:Shin_L")"#,
        ],
    );
    assert!(!scene.contains("StaticBody3D") && !scene.contains("WorldEnvironment"));
}

#[test]
fn a_map_has_layers_with_collision_and_animation_and_props_as_bodies() {
    let (folder, scene) = exported("map");
    let tiles = [
        "3:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)",
        "/animation_frame_1/duration = 0.5",
        r#"custom_data_layer_1/name = "terrain""#,
        "tile_shape = 3\ntile_layout = 1\ntile_offset_axis = 0\ntile_size = Vector2i(16, 16)",
    ];
    assert_has(&scene, &tiles);
    assert_has(node(&scene, "Ground"), &["TileMapLayer", "tile_map_data"]);
    assert_has(
        node(&scene, "Hammer"),
        &["instance=", "freeze = true", "rotation = -1.5708"],
    );
    assert_has(
        node(&scene, "Alarm"),
        &["Area2D", "Vector2(20, 40)", "to = Vector2(20, -20)"],
    );
    assert_has(node(&scene, "Wave/Sprite/AnimationPlayer"), &["autoplay"]);
    assert_has(node(&scene, "Ledge/Body/Shape"), &["40, 10"]);
    assert_has(node(&scene, "Key/Sprite"), &["region_rect"]);
    let hammer = [
        "RigidBody2D",
        "Sprite2D",
        "CollisionPolygon2D",
        "Marker2D",
        r#"role = "grip""#,
    ];
    assert_has(&folder.text("map_files/hammer.tscn"), &hammer);
}

#[test]
fn exporting_again_changes_only_what_has_changed() {
    let (folder, scene) = exported("yard");
    let before = files(&folder, "yard_files");
    folder.replace("yard.level", "(-2.0, 1.0, 0.0)", "(-2.5, 1.0, 0.0)");
    folder.replace(
        "yard.level",
        r#"(id: "b2", order: 4.0"#,
        r#"(id: "b2", order: 5.5"#,
    );
    folder.convert("yard.level", "yard.tscn");
    let again = folder.text("yard.tscn");
    assert_eq!(
        again.lines().filter(|line| !scene.contains(line)).count(),
        1
    );
    assert_eq!(files(&folder, "yard_files"), before);
}

#[test]
fn stale_side_files_go_and_the_users_own_stay() {
    let (folder, _) = exported("yard");
    folder.write("yard_files/mine.gd", "mine");
    folder.replace("yard_files/corridor.tscn", "Floor", "My Floor");
    folder.replace("yard.level", "sample:mannequin", "parts/crate.level");
    let notes = folder.convert("yard.level", "yard.tscn");
    assert_has(
        &notes,
        &["yard_files/corridor.tscn was changed by another program"],
    );
    assert_has(&folder.text("yard_files/corridor.tscn"), &["My Floor"]);
    assert_has(&folder.text("yard.tscn"), &["yard_files/corridor-2.tscn"]);
    let names = files(&folder, "yard_files");
    assert!(names.contains(&"mine.gd".into()) && !names.contains(&"mannequin.tscn".into()));

    assert!(
        !folder
            .convert("yard.level", "yard.tscn")
            .contains("another program")
    );
    assert_eq!(files(&folder, "yard_files"), names);
}

#[test]
fn a_scene_that_godot_has_saved_is_kept_and_so_is_its_uid() {
    let (folder, _) = exported("yard");
    folder.replace("yard.tscn", "format=4]", r#"format=4 uid="uid://abc"]"#);
    let theirs = folder.text("yard.tscn");
    folder.replace("yard.level", "(-2.0, 1.0, 0.0)", "(-2.5, 1.0, 0.0)");
    assert_has(
        &folder.convert("yard.level", "yard.tscn"),
        &["kept as yard_files/yard.tscn.bak"],
    );
    assert!(
        folder
            .text("yard.tscn")
            .starts_with(r#"[gd_scene format=4 uid="uid://abc"]"#)
    );
    folder.convert("yard.level", "yard.tscn");
    assert_eq!(folder.text("yard_files/yard.tscn.bak"), theirs);
}

#[test]
fn a_list_of_side_files_cannot_name_a_file_outside_its_folder() {
    let (folder, _) = exported("yard");
    folder.write("crate.tscn", folder.text("yard_files/crate.tscn"));
    folder.replace(
        "yard_files/.maquette-export",
        " crate.tscn",
        " ../crate.tscn",
    );
    folder.convert("yard.level", "yard.tscn");
    assert!(folder.path("crate.tscn").exists());
}

#[test]
fn a_refused_export_leaves_nothing_behind() {
    let folder = Folder::new();
    let mut deep = sample("courtyard");
    deep.alter(|tx| {
        (0..300).fold(NodeId::ROOT, |parent, _| {
            let group = Node::new("Group", Kind::Group);
            tx.insert(Position::LastIn(parent), group).unwrap()
        })
    });
    let error = save(&deep, &folder.path("deep.tscn")).unwrap_err();
    assert_has(&error.to_string(), &["deep.tscn", "nested over 256 deep"]);
    folder.write("taken_files", "mine");
    assert!(save(&sample("outpost"), &folder.path("taken.tscn")).is_err());
    fs::create_dir(folder.path("folder.tscn")).unwrap();
    assert!(save(&sample("outpost"), &folder.path("folder.tscn")).is_err());
    assert_eq!(files(&folder, ""), ["folder.tscn", "taken_files"]);
}

#[test]
fn odd_documents_export_with_notes_and_no_panic() {
    let folder = game();
    let text = r#"(version: 2, workspace: Level, nodes: [
        (id: "a", name: "", kind: Entity("trigger"), fields: {"": Node("dead"), "1": List([None])}),
        (id: "b", parent: "a", name: "..", kind: Shape(outline: Path([]))),
        (id: "c", name: "Line", kind: Entity("trigger")),
        (id: "d", parent: "c", name: "Dot", kind: Shape(outline: Path([Open([[1.0, 1.0], [1.0, 1.0]])]))),
        (id: "e", name: "Bent", kind: Mesh(source: Geometry("e1"), skin: "e2")),
        (id: "f", name: "Lost", kind: Instance(prefab: "f1")),
        (id: "10", name: "Unknown", kind: Entity("no such \"class\"")),
    ], resources: [
        Geometry(id: "e1", positions: [(0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 1.0, 0.0)], triangles: [(0, 1, 2)],
            influences: [((0, 9, 0, 0), (1.0, 1.0, 0.0, 0.0)), ((0, 0, 0, 0), (0.0, 0.0, 0.0, 0.0)), ((0, 0, 0, 0), (1.0, 0.0, 0.0, 0.0))]),
        Skin(id: "e2", bones: [("1", (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0))]),
        Prefab(id: "f1", path: "missing.level"),
    ])"#;
    folder.write("odd.level", text);
    for name in ["odd.tscn", "odd.json", "odd.glb"] {
        let losses = [
            "enclose nothing",
            "nodes that have gone",
            "could not be read",
        ];
        assert_has(&folder.convert("odd.level", name), &losses);
    }
}

#[test]
fn tileds_objects_are_unseen_areas_and_markers_with_their_classes() {
    let map = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="4" tileheight="4">
<tileset firstgid="1" name="Sheet" tilewidth="4" tileheight="4"><image source="sheet.png"/><tile id="0" type="Foe"/></tileset>
<objectgroup name="Things"><object name="Pit" type="Foe" x="1.5" y="3" width="4" height="2"/>
<object name="Start" type="Foe" x="1" y="1"><point/></object><object name="Bat" gid="1" x="0" y="4"/>
<object name="Way" x="1" y="1"><polyline points="0,0 4,2"/></object>
<object name="Wall" x="0" y="0" width="4" height="2"><properties><property name="collision" type="bool" value="true"/></properties></object>
</objectgroup></map>"#;
    for has_project in [false, true] {
        let folder = crate::tiled::folder();
        if has_project {
            folder.write("maquette.ron", r#"(version: 1, classes: [(id: "Foe")])"#);
        }
        let document = folder.write("a.tmx", map).open("a.tmx").unwrap().document;
        assert_eq!(
            crate::folder::named(&document, "Pit").own_class().is_some(),
            has_project
        );
        save(&document, &folder.path("a.tscn")).unwrap();
        let scene = folder.text("a.tscn");
        for name in ["Pit", "Start", "Bat"] {
            let class = [r#"groups=["Foe"]"#, r#"metadata/class = "Foe""#];
            assert_has(node(&scene, &format!("Things/{name}")), &class);
        }
        assert_has(node(&scene, "Things/Pit"), &["Area2D", "Vector2(3.5, 4)"]);
        assert_has(
            node(&scene, "Things/Pit/Shape"),
            &["CollisionPolygon2D", "-2, -1", "2, 1"],
        );
        assert_has(node(&scene, "Things/Start"), &["Marker2D"]);
        assert_has(
            node(&scene, "Things/Way/Line"),
            &["visible = false", "4, 2)"],
        );
        assert_has(node(&scene, "Things/Wall/Body"), &["StaticBody2D"]);
        for unwanted in ["\"Polygon2D", "Stroke", "own_model", "tiled_object"] {
            assert!(!scene.contains(unwanted), "{unwanted} in {scene}");
        }
    }
}

#[test]
fn materials_lights_lenses_morphs_and_the_sky_are_godots_own() {
    let (mut document, folder) = (showcase(), Folder::new());
    let fields = [
        ("sky", Value::Text("Day".into())),
        ("exposure", Value::Number(1.0)),
    ];
    let fields = fields.map(|(key, value)| (key.to_owned(), value));
    document
        .alter(|tx| tx.edit(&Address::root(), |root| root.fields.extend(fields)))
        .unwrap();
    let notes = save(&document, &folder.path("a.tscn")).unwrap().join("\n");
    let scene = folder.text("a.tscn");
    assert_has(
        node(&scene, "Spot"),
        &[
            "SpotLight3D",
            "spot_range = 9.5",
            "spot_attenuation = 2.0",
            "shadow_enabled = true",
        ],
    );
    assert_has(node(&scene, "Plan"), &["projection = 1", "size = 8.0"]);
    assert_has(
        node(&scene, "Smile/Red"),
        &[r#""blend_shapes/Wide" = 0.75"#],
    );
    assert_has(
        &scene,
        &[
            "metallic = 0.35",
            "roughness = 0.45",
            "emission_energy_multiplier = 6.5",
            "ao_on_uv2 = true",
            "shading_mode = 0",
            r#"NodePath("Face/Red:Tall")"#,
            r#""primitive": 0"#,
            r#""primitive": 1"#,
            "PanoramaSkyMaterial",
            "sky.hdr",
            "tonemap_exposure = 2.0",
        ],
    );
    assert_has(&notes, &["Maps that lie otherwise", "Clearcoat, variants"]);
}
