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
