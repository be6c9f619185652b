//! Files that another program changes.

use std::{
    fs,
    path::Path,
    sync::{Arc, mpsc},
    time::Duration,
};

use glam::UVec2;
use maquette_geom::Bitmap;
use maquette_scene::{Drawable, Outputs};
use maquette_shell::Config;
use maquette_ui::Event;

use crate::{harness::Harness, picture::write_png};

impl Harness {
    fn come_back(&mut self) {
        self.send(Event::FocusChanged(false));
        self.send(Event::FocusChanged(true));
    }

    /// A level with a cube, saved as `yard.level`.
    fn with_yard(mut self) -> Self {
        self.command("file.new_level");
        self.command("add.cube");
        self.keys("Ctrl+S");
        self.fill("File name", "yard");
        self
    }

    fn rewrite(&self, name: &str, from: &str, to: &str) {
        fs::write(
            self.path(name),
            fs::read_to_string(self.path(name))
                .unwrap()
                .replace(from, to),
        )
        .unwrap();
    }
}

/// A plain picture, whose file's length tells its size apart.
fn paint(path: &Path, side: u32, green: u8) -> Bitmap {
    let picture = Bitmap::new(
        UVec2::splat(side),
        [0, green, 0, 255].repeat((side * side) as usize),
    )
    .unwrap();
    write_png(Outputs::without_inputs(path), &picture).unwrap();
    picture
}

#[test]
fn a_model_reloads_in_place_and_stays_so_through_undo() {
    let mut app = Harness::new().with_yard();
    fs::write(app.path("sail.obj"), "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n").unwrap();
    app.command("add.instance");
    app.fill("File name", "sail.obj");
    app.keys("Right Ctrl+S");
    let height = |app: &Harness| app.graph().bounds().max.z;
    assert!(height(&app) < 3.0);

    app.rewrite("sail.obj", "v 0 1 0", "v 0 10 0");
    app.come_back();
    assert!(height(&app) >= 10.0 && app.shows("Reloaded sail.obj") && !app.editor.is_dirty());
    app.keys("Ctrl+Z Ctrl+Z Ctrl+Shift+Z");
    assert!(height(&app) >= 10.0);

    fs::remove_file(app.path("sail.obj")).unwrap();
    app.come_back();
    assert!(app.shows("has lost its file") && app.shows("Could not reload sail.obj"));
}

/// Writes a red triangle as `sail.obj`, and one that is 1 m high as `mast.gltf`.
fn write_models(app: &Harness) {
    let sail = "mtllib sail.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl cloth\nf 1 2 3\n";
    let mast = r#"{
        "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"uri": "mast.bin", "byteLength": 36}]
    }"#;
    fs::write(app.path("sail.obj"), sail).unwrap();
    fs::write(app.path("sail.mtl"), "newmtl cloth\nKd 1 0 0\n").unwrap();
    fs::write(app.path("mast.gltf"), mast).unwrap();
    raise_mast(app, 1);
}

/// The file's length tells its heights apart.
fn raise_mast(app: &Harness, height: u8) {
    let mut numbers = vec![0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, f32::from(height), 0.0];
    numbers.resize(9 + usize::from(height), 0.0);
    let bytes = Vec::from_iter(numbers.into_iter().flat_map(f32::to_le_bytes));
    fs::write(app.path("mast.bin"), bytes).unwrap();
}

#[test]
fn a_model_follows_its_other_files_whether_it_is_placed_or_open() {
    for is_placed in [true, false] {
        let mut app = Harness::new().with_yard();
        write_models(&app);
        let show = |app: &mut Harness, name| {
            app.command(if is_placed {
                "add.instance"
            } else {
                "file.open"
            });
            app.fill("File name", name);
        };
        show(&mut app, "sail.obj");
        app.rewrite("sail.mtl", "Kd 1 0 0", "Kd 0 0 1.0");
        app.come_back();
        let is_blue = |drawable: &Drawable| matches!(drawable, Drawable::Mesh { color, .. } if color.0 == [0, 0, 255, 255]);
        assert!(
            app.graph()
                .iter()
                .flat_map(|(_, it)| &it.drawable)
                .any(is_blue)
        );
        assert!(app.shows("Reloaded sail.obj"));

        show(&mut app, "mast.gltf");
        raise_mast(&app, 20);
        app.come_back();
        assert!(app.graph().bounds().max.z >= 20.0 && app.shows("Reloaded mast.gltf"));
    }
}

#[test]
fn a_document_whose_file_has_gone_is_not_closed_unasked() {
    let mut app = Harness::new().with_yard();
    fs::remove_file(app.path("yard.level")).unwrap();
    app.come_back();
    assert!(app.shows("has been moved or deleted"));
    app.keys("Ctrl+W");
    app.click("Save");
    assert!(app.path("yard.level").is_file());
}

#[test]
fn a_texture_reloads_even_inside_an_instance() {
    let mut app = Harness::new().with_yard();
    paint(&app.path("moss.png"), 1, 100);
    app.click_all(&["Add a picture…", "Other File…", "moss.png", "Choose"]);
    app.keys("Ctrl+S Ctrl+Shift+N");
    app.command("add.instance");
    app.fill("File name", "yard.level");
    let fresh = paint(&app.path("moss.png"), 64, 200);
    app.come_back();
    for _ in 0..2 {
        assert!(
            matches!(&app.node("Cube").drawable, Some(Drawable::Mesh { texture: Some(shown), .. }) if *shown.bitmap == fresh)
        );
        app.keys("Ctrl+Tab");
    }
}

#[test]
fn a_sheet_of_tiles_reloads() {
    let mut app = Harness::new();
    app.click("New Puzzle");
    paint(&app.path("sheet.png"), 16, 100);
    app.command("add.tile_set");
    app.fill("File name", "sheet.png");
    let tiles = |app: &Harness| {
        let document = app.editor.document().unwrap();
        let (id, _) = document
            .tile_sets()
            .into_iter()
            .find(|(_, set)| set.name == "sheet")
            .unwrap();
        document
            .atlas(&maquette_scene::Address::root(), id)
            .unwrap()
            .indices()
            .count()
    };
    assert_eq!(tiles(&app), 1);
    paint(&app.path("sheet.png"), 64, 200);
    app.come_back();
    assert_eq!(tiles(&app), 16);
}

#[test]
fn a_clean_document_follows_its_file_and_keeps_the_view() {
    let mut app = Harness::new().with_yard();
    app.keys("Shift+F");
    app.come_back();
    assert!(!app.shows("Reloaded"));
    let view = app.editor.viewpoint();
    app.rewrite("yard.level", "\"Cube\"", "\"Big block\"");
    app.come_back();
    assert_eq!(
        (
            app.selected(),
            app.editor.viewpoint(),
            app.editor.is_dirty()
        ),
        (vec!["Big block".into()], view, false)
    );

    fs::write(app.path("yard.level"), "(version: 1, oops").unwrap();
    app.come_back();
    assert!(app.editor.failure().unwrap().contains("yard.level"));
    assert_eq!(app.tree(), "Big block");
}

#[test]
fn unsaved_edits_are_never_replaced_unasked() {
    let mut app = Harness::new().with_yard();
    app.command("add.cone");
    app.rewrite("yard.level", "\"Cube\"", "\"Theirs\"");
    app.come_back();
    app.click("Keep Mine");
    app.come_back();
    assert!(!app.shows("has changed on disk"));
    app.keys("Ctrl+S");
    assert!(app.shows("Replace It"));
    app.click("Cancel");
    assert_eq!(app.tree(), "Cube Cone");

    app.rewrite("yard.level", "Theirs", "Theirs again");
    app.come_back();
    app.click("Reload It");
    assert_eq!(
        (&*app.tree(), app.editor.is_dirty()),
        ("Theirs again", false)
    );
    app.keys("Ctrl+Z");
    assert_eq!((&*app.tree(), app.editor.is_dirty()), ("Cube Cone", true));
    app.keys("Ctrl+Z");
    assert_eq!(app.tree(), "Cube");
}

#[test]
fn a_file_that_becomes_another_kind_of_document_leaves_the_old_one_open() {
    let mut app = Harness::new().with_yard();
    app.command("add.cone");
    app.rewrite("yard.level", "workspace: Level", "workspace: Prop");
    app.come_back();
    app.click("Reload It");
    assert_eq!((&*app.tree(), app.editor.is_dirty()), ("Cube", false));
    app.keys("Ctrl+W");
    assert_eq!((&*app.tree(), app.editor.is_dirty()), ("Cube Cone", true));
}

#[test]
fn another_programs_file_that_is_written_again_unchanged_makes_no_step() {
    let mut app = Harness::new();
    let layout = "beginlayout\nroomcount 1\nhall 0 0 0\ndonelayout\n";
    fs::write(app.path("yard.lyt"), layout).unwrap();
    app.keys("Ctrl+O");
    app.fill("File name", "yard.lyt");
    app.rewrite("yard.lyt", "donelayout", "donelayout");
    app.come_back();
    assert!(app.shows("Reloaded yard.lyt"));
    assert_eq!(app.editor.tab().unwrap().history().position(), 0);
}

#[test]
fn the_system_wakes_an_editor_that_has_not_lost_the_focus() {
    let (data, (wake, woken)) = (tempfile::TempDir::new().unwrap(), mpsc::channel());
    let config = Config {
        data_folder: Some(data.path().to_owned()),
        wake: Arc::new(move || _ = wake.send(())),
        ..Config::default()
    };
    let mut app = Harness::with(config, UVec2::new(1280, 720), 1.0).with_yard();
    app.wait(Duration::from_secs(1));
    app.rewrite("yard.level", "\"Cube\"", "\"Theirs\"");
    while app.tree() != "Theirs" {
        woken
            .recv_timeout(Duration::from_secs(60))
            .expect("no notice came");
        app.wait(Duration::from_secs(1));
    }
}
