//! Recording what the user does, and playing it in the editor and from the command line.

use std::{fs, time::Duration};

use glam::{Vec2, Vec3};
use maquette_ui::Button;

use crate::{
    harness::{Harness, assert_near},
    program::{expect_status, maquette},
};

/// Returns the script. `maquette run` has another size of window, and must still come to the same.
fn record_and_compare(sample: &str, work: impl FnOnce(&mut Harness)) -> String {
    let mut app = Harness::sample(sample);
    let before = app.document_text();
    app.keys("F9");
    assert_eq!(app.widget("Stop").selected, Some(true));
    work(&mut app);
    assert_ne!(app.document_text(), before);
    let recorded = format!("{:?}", app.path("recorded.level"));
    app.run("file.save_to", &recorded).unwrap();
    app.click("Stop");
    app.fill("File name", "script");

    let script = fs::read_to_string(app.path("script.ron")).unwrap();
    let saving = script.replace("\n]", "\nCommandWith(\"file.save_to\", \"played.level\")]");
    fs::write(app.path("saving.ron"), saving).unwrap();
    expect_status(
        maquette(&app.path("")).args(["run", "saving.ron", &format!("sample:{sample}")]),
        0,
    );
    let [recorded, played] = ["recorded.level", "played.level"].map(|name| {
        app.keys("Ctrl+W");
        let path = app.path(name);
        app.open(&path).unwrap();
        let describe = |(_, placed): (_, &maquette_scene::Placed)| {
            // Each script has ids of its own, and an instance's parts say what it links to.
            let kind = Some(&placed.node.kind).filter(|_| placed.node.linked_file().is_none());
            format!(
                "{} {:.3} {kind:?}",
                placed.node.name,
                placed.world_from_node.translation + 1e-4
            )
        };
        Vec::from_iter(app.graph().iter().map(describe))
    });
    assert!(recorded == played, "{script}");
    script
}

#[test]
fn edits_are_recorded_as_commands() {
    let script = record_and_compare("courtyard", |app| {
        app.click_at(Button::Left, app.position("Crate"));
        app.pull("X handle", Vec2::X * 40.0);
        app.release();
        app.keys("Ctrl+D");
        app.fill("Position Z", "3");
        app.click_all(&["Add", "Torus"]);
    });
    for step in [
        "select.paths",
        "arrange.move",
        "edit.duplicate",
        "position.z",
        "add.torus",
    ] {
        assert!(script.contains(step), "{script}");
    }
    assert!(!script.contains("Press"), "{script}");
}

#[test]
fn a_stroke_of_paint_is_recorded_as_points_of_the_world() {
    let script = record_and_compare("puzzle", |app| {
        app.click_all(&["Layout", "Palette tile 4"]);
        app.keys("Right Down");
        let middle = app.widget("Scene").rect.centre() + 9.0;
        app.drag(Button::Left, middle, middle + Vec2::X * 150.0);
    });
    assert!(
        script.contains("Aim(") && !script.contains("MoveTo"),
        "{script}"
    );
}

#[test]
fn a_recording_plays_in_the_editor_on_what_is_selected_now() {
    let mut app = Harness::scene("level", &[("cone", [0.0, 4.0, 0.0]), ("cube", [0.0; 3])]);
    app.keys("F9");
    app.pull("X handle", Vec2::X * 20.0);
    app.keys("2 Enter");
    app.release();
    app.keys("F9 Esc");
    app.select(&["Cone"]);
    app.keys("Shift+F9");
    app.wait(Duration::from_secs(1));
    assert_near(app.position("Cone"), Vec3::new(2.0, 4.0, 0.0));
}

#[test]
fn a_script_stops_at_the_line_that_fails_or_at_escape() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    let step = "CommandWith(\"arrange.move\", (1, 0, 0)),\n";
    fs::write(
        app.path("bad.ron"),
        format!("[\n{step}Click(\"Nothing\"),\n{step}]"),
    )
    .unwrap();
    fs::write(app.path("long.ron"), format!("[{}]", step.repeat(2000))).unwrap();
    app.command("script.play");
    app.fill("File name", "bad.ron");
    assert!(app.editor.failure().unwrap().contains("bad.ron, line 3"));
    assert_eq!(app.position("Cube").x, 1.0);
    app.click("OK");

    app.command("script.play");
    app.fill("File name", "long.ron");
    assert!(app.shows("Playing a script"));
    app.keys("Esc");
    app.wait(Duration::from_secs(1));
    assert!((2.0..1000.0).contains(&app.position("Cube").x) && !app.shows("Playing a script"));
}

#[test]
fn a_script_brings_forward_the_panel_and_the_kind_of_element_that_it_needs() {
    record_and_compare("outpost", |app| {
        app.command("view.assets");
        let (from, to) = (
            app.hover("Hammer").unwrap(),
            app.widget("Scene").rect.centre(),
        );
        app.drag(Button::Left, from, to);
    });
    let mut app = Harness::sample("outpost");
    app.click("Walkmesh");
    app.keys("1 F9 G F9");
    app.fill("File name", "script");
    assert!(
        fs::read_to_string(app.path("script.ron"))
            .unwrap()
            .contains("walkmesh.vertices")
    );
}
