//! Saves and exports destroy no file, pass on none unasked, and keep every path pointing true.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{Value, read_bytes};
use maquette_shell::Config;
use tempfile::TempDir;

use crate::{
    harness::{Harness, WINDOW},
    program::{expect_status, maquette},
};

const QUAD: &str = "v 0 0 0\nv 8 0 0\nv 8 0 -8\nv 0 0 -8\nvt 0 0\nf 1/1 2/1 3/1 4/1\n";

const MAP: &str = r#"<map orientation="orthogonal" width="1" height="1" tilewidth="16" tileheight="16">
 <properties><property name="music" type="file" value="audio/theme.ogg"/></properties>
 <tileset firstgid="1" name="set" tilewidth="16" tileheight="16"><image source="dungeon.png"/>
  <tile id="0"><properties><property name="step" type="file" value="step.wav"/></properties></tile>
 </tileset>
 <layer name="Ground" width="1" height="1"><data encoding="csv">1</data></layer>
</map>"#;

/// A home folder, in which the program is run.
struct Home(TempDir);

impl Home {
    fn with(files: &[(&str, &str)]) -> Self {
        let home = Self(TempDir::new().unwrap());
        for (name, text) in files {
            match name.ends_with(".png") {
                true => home.write(name, picture()),
                false => home.write(name, text),
            }
        }
        home
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn run(&self, arguments: &str, status: i32) -> String {
        let mut command = maquette(self.0.path());
        command
            .env("HOME", self.0.path())
            .args(arguments.split(' '));
        expect_status(&mut command, status).1
    }

    /// Runs a command that must be refused, with no file changed, added or removed.
    #[track_caller]
    fn refuses(&self, arguments: &str, cause: &str) {
        let before = files_in(self.0.path());
        let message = self.run(arguments, 2);
        assert!(message.contains(cause), "{arguments}: {message}");
        assert!(files_in(self.0.path()) == before, "{arguments}");
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut files = BTreeMap::new();
    for path in folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        match path.is_dir() {
            true if path.ends_with(".cache") => {}
            true => files.extend(files_in(&path)),
            false => _ = files.insert(path.clone(), fs::read(path).unwrap()),
        }
    }
    files
}

fn picture() -> Vec<u8> {
    read_bytes(Path::new("sample:puzzle-tiles.png")).unwrap()
}

fn level(nodes: &str, resources: &str) -> String {
    format!("(version: 1, workspace: Level, nodes: [{nodes}], resources: [{resources}])")
}

fn placing(file: &str) -> String {
    level(
        r#"(id: "a", name: "Placed", kind: Instance(prefab: "b"))"#,
        &format!(r#"Prefab(id: "b", path: "{file}")"#),
    )
}

fn cube_with(texture: &str) -> String {
    level(
        r#"(id: "a", name: "Box", kind: Mesh(source: Solid(Cube), material: "b"))"#,
        &format!(
            r##"Material(id: "b", name: "M", color: "#FFFFFF", texture: "c"), Image(id: "c", path: "{texture}")"##
        ),
    )
}

fn coloured_cube(color: &str) -> String {
    level(
        r#"(id: "a", name: "Box", kind: Mesh(source: Solid(Cube), material: "b"))"#,
        &format!(r#"Material(id: "b", name: "M", color: "{color}")"#),
    )
}

fn sound(file: &str) -> String {
    let fields = format!(r#"{{"file": Text("{file}")}}"#);
    level(
        &format!(r#"(id: "a", name: "Hum", kind: Entity("sound"), fields: {fields})"#),
        "",
    )
}

#[test]
fn no_output_replaces_a_file_that_its_document_uses() {
    let home = Home::with(&[
        ("p/dungeon.tmx", MAP),
        ("p/dungeon.png", ""),
        ("p/house.obj", QUAD),
        ("p/house.level", &placing("house.obj")),
        ("p/town.level", &placing("house.level")),
        ("p/box.level", &cube_with("dungeon.png")),
        ("shot.ron", r#"[Screenshot("p/dungeon.png")]"#),
        (
            "p/map.json",
            r#"{"type": "map", "orientation": "orthogonal", "width": 1, "height": 1, "tilewidth": 16, "tileheight": 16, "layers": [], "tilesets": []}"#,
        ),
        (
            "export.ron",
            r#"[CommandWith("file.export_to", "p/map.json")]"#,
        ),
        (
            "prefab.ron",
            r#"[Command("add.cube"), CommandWith("prefab.save_to", "p/house.level")]"#,
        ),
    ]);
    for arguments in [
        "convert p/dungeon.tmx p/dungeon.png",
        "convert p/dungeon.tmx p/../p/dungeon.png",
        "render p/dungeon.tmx -o p/dungeon.png",
        "render p/box.level -o p/dungeon.png",
        "convert p/house.level p/house.obj",
        "convert p/town.level p/house.obj",
        "walkmesh generate p/house.level -o p/house.obj",
        "run shot.ron p/box.level",
        "run export.ron p/map.json",
        "run prefab.ron p/town.level",
    ] {
        home.refuses(arguments, "the document uses this file");
    }
    home.refuses("convert p/house.obj p/house.obj", "also the input");
}

#[test]
fn a_side_file_takes_another_name_unless_it_is_the_exports_own() {
    let theirs = "newmtl Brick\nKd 1 0 0\n";
    let home = Home::with(&[
        (
            "house_v2.obj",
            &format!("mtllib house.mtl\nusemtl Brick\n{QUAD}"),
        ),
        ("house.mtl", theirs),
        ("red.level", &coloured_cube("#FF0000")),
        ("blue.level", &coloured_cube("#0000FF")),
    ]);
    for input in ["house_v2.obj", "red.level", "blue.level", "blue.level"] {
        home.run(&format!("convert {input} house.obj"), 0);
        assert!(home.text("house.obj").starts_with("mtllib house-2.mtl\n"));
        assert_eq!(home.text("house.mtl"), theirs);
    }
    assert!(
        home.text("house-2.mtl")
            .contains("Kd 0.000000 0.000000 1.000000")
    );

    // Once somebody has edited it, it is theirs.
    home.write("house-2.mtl", "edited");
    home.run("convert red.level house.obj", 0);
    assert_eq!(home.text("house-2.mtl"), "edited");
    assert!(home.text("house.obj").starts_with("mtllib house-3.mtl\n"));
}

#[test]
fn extracted_pictures_leave_a_neighbours_alone() {
    let home = Home::with(&[("box.level", &cube_with("sample:station/crate.png"))]);
    for (input, output, picture) in [
        ("sample:puzzle", "p.json", "p.tiles1"),
        ("box.level", "box.obj", "box.texture1"),
    ] {
        home.write(&format!("{picture}.png"), "theirs");
        for _ in 0..2 {
            home.run(&format!("convert {input} {output}"), 0);
        }
        assert_eq!(home.text(&format!("{picture}.png")), "theirs");
        assert!(home.path(&format!("{picture}-2.png")).is_file());
        assert!(!home.path(&format!("{picture}-3.png")).exists());
    }
    assert!(home.text("p.json").contains("p.tiles1-2.png"));
    assert!(home.text("box.mtl").contains("map_Kd box.texture1-2.png"));
}

#[test]
fn a_failed_export_writes_nothing() {
    let home = Home::with(&[
        ("red.level", &coloured_cube("#FF0000")),
        ("blue.level", &coloured_cube("#0000FF")),
        ("folder.obj/file", ""),
    ]);
    home.refuses("convert red.level folder.obj", "it is a folder");
    home.run("convert red.level box.obj", 0);
    let mut permissions = home.path("box.obj").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(home.path("box.obj"), permissions).unwrap();
    home.refuses("convert blue.level box.obj", "read-only");
}

#[test]
fn a_3d_scene_as_json_is_a_level_and_a_prop_is_not() {
    let home = Home::with(&[]);
    for sample in ["courtyard", "outpost", "mannequin"] {
        home.run(&format!("convert sample:{sample} out.json"), 0);
        assert!(home.text("out.json").contains(r#""model": "out.glb""#));
    }
    home.run("convert sample:sword out.json", 0);
    assert!(home.text("out.json").contains("maquette-prop"));
}

#[test]
fn embedding_a_far_file_needs_consent() {
    let buffer = r#"{"asset": {"version": "2.0"}, "buffers": [{"uri": "../Private/model.obj", "byteLength": 4}]}"#;
    let home = Home::with(&[
        ("Private/photo.png", ""),
        ("Private/model.obj", QUAD),
        ("Downloads/photo.level", &cube_with("../Private/photo.png")),
        ("Downloads/nested.level", &placing("photo.level")),
        ("Downloads/model.level", &placing("../Private/model.obj")),
        (
            "Downloads/map.tmx",
            &MAP.replace("dungeon", "../Private/photo"),
        ),
        ("Downloads/buffer.gltf", buffer),
        (
            "export.ron",
            r#"[CommandWith("file.export_to", "out.glb")]"#,
        ),
        (
            "unpack.ron",
            r#"[Command("select.all"), Command("prefab.unpack")]"#,
        ),
        ("generate.ron", r#"[Command("walkmesh.generate")]"#),
        (
            "weld.ron",
            r#"[CommandWith("select.paths", ["Placed/model"]), Command("walkmesh.from_mesh")]"#,
        ),
        (
            "material.ron",
            r#"[CommandWith("select.paths", ["Placed/model"]), Click("New material")]"#,
        ),
        ("copy.ron", r#"[Command("add.cube"), Command("edit.copy")]"#),
        (
            "prefab.ron",
            r#"[Command("add.cube"), CommandWith("prefab.save_to", "part.level")]"#,
        ),
    ]);
    for arguments in [
        "convert Downloads/photo.level out.glb",
        "convert Downloads/nested.level out.gltf",
        "convert Downloads/photo.level out.json",
        "convert Downloads/photo.level out.tscn",
        "convert Downloads/map.tmx out.tscn",
        "convert Downloads/model.level out.obj",
        "convert Downloads/map.tmx out.svg",
        "convert Downloads/buffer.gltf out.level",
        "render Downloads/photo.level -o out.png --size 64x64",
        "build Downloads/photo.level -o out.mod",
        "walkmesh generate Downloads/model.level -o out.obj",
        "run export.ron Downloads/photo.level",
        "run unpack.ron Downloads/model.level",
        "run generate.ron Downloads/model.level",
        "run weld.ron Downloads/model.level",
        "run material.ron Downloads/model.level",
        "run copy.ron Downloads/buffer.gltf",
        "run prefab.ron Downloads/buffer.gltf",
    ] {
        home.refuses(arguments, "Private");
        home.run(&format!("{arguments} --allow-outside"), 0);
    }
    // These only link to the picture.
    home.run("convert Downloads/photo.level linked.level", 0);
    home.run("convert Downloads/photo.level linked.obj", 0);

    home.write("data/folders.txt", home.path("Private").to_str().unwrap());
    home.run("convert Downloads/photo.level picked.glb", 0);
}

#[test]
fn a_projects_own_files_need_no_consent() {
    let home = Home::with(&[
        ("game/textures/wood.png", ""),
        ("game/levels/a.level", &cube_with("../textures/wood.png")),
        ("wood.png", ""),
        ("beside.level", &cube_with("wood.png")),
        ("below.level", &cube_with("game/textures/wood.png")),
    ]);
    home.run("convert game/levels/a.level a.glb", 0);
    home.run("convert beside.level b.glb", 0);
    // The home folder holds everything, so being in it says nothing.
    home.refuses("convert below.level c.glb", "--allow-outside");
}

#[cfg(unix)]
#[test]
fn a_symbolic_link_does_not_make_a_far_file_near() {
    let home = Home::with(&[
        ("Private/photo.png", ""),
        ("Downloads/a.level", &cube_with("textures/photo.png")),
    ]);
    std::os::unix::fs::symlink("../Private", home.path("Downloads/textures")).unwrap();
    home.refuses("convert Downloads/a.level a.glb", "Private/photo.png");
}

#[test]
fn the_window_asks_before_embedding_a_far_file_that_was_not_picked() {
    // The only folder that holds both the project and a temporary folder is the root.
    let far = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/station");
    let home = Home::with(&[(
        "a.level",
        &cube_with(far.join("crate.png").to_str().unwrap()),
    )]);
    let start = || {
        let config = Config {
            data_folder: Some(home.path("data")),
            ..Config::default()
        };
        let mut app = Harness::with(config, WINDOW, 1.0);
        app.open(&home.path("a.level")).unwrap();
        app
    };
    let export = |app: &mut Harness, name| {
        app.keys("Ctrl+E");
        app.fill("File name", name);
    };
    let mut app = start();
    if far
        .ancestors()
        .nth(far.iter().count() - 2)
        .is_some_and(|top| home.path("").starts_with(top))
    {
        // The project is itself in the temporary folder, and so is near.
        export(&mut app, "near.glb");
        return assert!(home.path("near.glb").exists());
    }
    export(&mut app, "a.glb");
    assert!(app.shows("crate.png"));
    app.keys("Enter");
    assert!(!home.path("a.glb").exists());
    export(&mut app, "a.glb");
    app.click("Include Them");
    assert!(home.path("a.glb").exists());

    start().open(&far.join("door.level")).unwrap();
    export(&mut start(), "b.glb");
    assert!(home.path("b.glb").exists());
}

#[test]
fn replacing_the_opened_file_asks_if_that_loses_something() {
    let original = format!("{QUAD}l 1 2\n");
    let home = Home::with(&[("a.obj", &original)]);
    let mut app = Harness::new();
    app.open(&home.path("a.obj")).unwrap();
    _ = app.run("file.export_to", &format!("{:?}", home.path("a.obj")));
    assert_eq!(home.text("a.obj"), original);
    app.click("Replace It");
    assert!(!home.text("a.obj").contains("l 1 2"));
}

#[test]
fn paths_in_fields_follow_a_conversion_into_another_folder() {
    let home = Home::with(&[
        ("a/dungeon.tmx", MAP),
        ("a/dungeon.png", ""),
        ("a/hum.level", &sound("audio/hum.wav")),
        ("a/named.level", &sound("ambient_hum")),
        ("a/deep/town.level", &placing("../hum.level")),
        ("b/file", ""),
    ]);
    for (input, output, expected) in [
        ("hum.level", "hum.level", "\"../a/audio/hum.wav\""),
        ("named.level", "named.level", "\"ambient_hum\""),
        ("deep/town.level", "town.gltf", "\"../a/audio/hum.wav\""),
        ("dungeon.tmx", "map.tmx", "\"../a/audio/theme.ogg\""),
        ("dungeon.tmx", "map.tmj", "\"../a/step.wav\""),
        ("dungeon.tmx", "map.level", "\"../a/step.wav\""),
    ] {
        home.run(&format!("convert a/{input} b/{output}"), 0);
        let text = home.text(&format!("b/{output}"));
        assert!(text.contains(expected), "{output}: {text}");
    }
}

#[test]
fn paths_in_fields_follow_save_as_undo_pasting_and_unpacking() {
    let home = Home::with(&[
        ("a/hum.level", &sound("hum.wav")),
        ("town.level", &placing("a/hum.level")),
        ("b/file", ""),
    ]);
    let file = |app: &Harness, name| app.node(name).node.fields["file"].clone();
    let text = |text: &str| Value::Text(text.into());
    let mut app = Harness::new();
    app.open(&home.path("a/hum.level")).unwrap();
    app.select(&["Hum"]);
    app.run("edit.set_field", r#"("volume", Number(0.5))"#)
        .unwrap();
    app.run("file.save_to", &format!("{:?}", home.path("b/hum.level")))
        .unwrap();
    assert!(home.text("b/hum.level").contains("\"../a/hum.wav\""));
    assert!(!app.editor.is_dirty());
    app.keys("Ctrl+Z");
    assert_eq!(file(&app, "Hum"), text("../a/hum.wav"));

    app.keys("Ctrl+C");
    app.open(&home.path("town.level")).unwrap();
    app.select(&["Placed"]);
    app.command("prefab.unpack");
    assert_eq!(file(&app, "Hum"), text("a/hum.wav"));
    app.keys("Delete Ctrl+V");
    assert_eq!(file(&app, "Hum"), text("a/hum.wav"));
}
