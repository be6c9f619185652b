//! Whole frames, compared with the pictures in `snapshots/`.
//!
//! A mismatch leaves the new picture and a diff in `target/tmp`. To accept changes, look at them,
//! then run `MAQUETTE_ACCEPT=1 ./run test`.

use std::path::Path;

use glam::{Vec2, vec2};
use maquette_render::Renderer;
use maquette_scene::{Outputs, load_image};
use maquette_shell::Config;
use maquette_ui::{Density, Theme};

use crate::{
    harness::{Harness, accepts_changes},
    picture::{difference, write_png},
};

const SIZE: Vec2 = vec2(1000.0, 600.0);

fn start(theme: &str, scale: f32) -> Harness {
    let theme = Theme::built_in(theme, Density::Compact).unwrap();
    Harness::with(
        Config {
            theme,
            ..Config::default()
        },
        (SIZE * scale).as_uvec2(),
        scale,
    )
}

#[track_caller]
fn assert_snapshot(app: &mut Harness, name: &str) {
    let mut renderer = Renderer::headless().unwrap();
    app.rest();
    renderer.render(&app.editor.frame()).unwrap();
    let actual = renderer.read_pixels().unwrap();

    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/snapshots/{name}.png"));
    let expected = load_image(&stored)
        .content
        .ok()
        .filter(|expected| expected.size() == actual.size());
    let diff = expected.map(|expected| difference(&actual, &expected));
    if diff.as_ref().is_some_and(|(differing, _)| *differing == 0) {
        return;
    }
    if accepts_changes() {
        return write_png(Outputs::without_inputs(&stored), &actual).unwrap();
    }
    let new = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png"));
    write_png(Outputs::without_inputs(&new), &actual).unwrap();
    diff.iter().for_each(|(_, marked)| {
        write_png(
            Outputs::without_inputs(&new.with_extension("diff.png")),
            marked,
        )
        .unwrap()
    });
    panic!(
        "the frame differs from {}: see {} and the diff beside it",
        stored.display(),
        new.display()
    );
}

#[test]
fn the_start_screen() {
    assert_snapshot(&mut start("dark", 1.0), "start");
}

#[test]
fn a_level_with_the_move_gizmo_at_scale_1() {
    let mut app = start("dark", 1.0);
    app.open(Path::new("sample:courtyard")).unwrap();
    app.select(&["Crate"]);
    app.hover("X handle").unwrap();
    assert_snapshot(&mut app, "level@1");
}

#[test]
fn a_prop_with_the_colour_picker_at_scale_1_5() {
    let mut app = start("dark", 1.5);
    app.open(Path::new("sample:rocket")).unwrap();
    app.select(&["Nose"]);
    app.fill("Filter properties", "fill");
    app.click("Fill colour");
    assert_snapshot(&mut app, "prop@1.5");
}

#[test]
fn menus_and_the_rotate_gizmo_in_the_light_theme_at_scale_2() {
    let mut app = start("light", 2.0);
    app.open(Path::new("sample:lighthouse")).unwrap();
    app.select(&["Boat"]);
    app.keys("E");
    app.click_all(&["Arrange", "Order"]);
    assert_snapshot(&mut app, "light@2");
}

#[test]
fn a_lantern_carried_by_the_walking_figure() {
    let mut app = start("dark", 1.0);
    app.click_all(&["Lantern", "Attach", "Preview Motion", "Walk Right"]);
    assert_snapshot(&mut app, "attach@1");
}

#[test]
fn the_points_of_a_shape_with_a_gradient() {
    let mut app = start("dark", 1.0);
    app.click("Sword");
    app.select(&["Guard"]);
    app.keys("F Tab");
    app.click("Point 2 handle");
    assert_snapshot(&mut app, "reshape@1");
}

#[test]
fn the_mannequin_with_the_limits_of_a_shoulder() {
    let mut app = start("dark", 1.0);
    app.open(Path::new("sample:mannequin")).unwrap();
    app.click("Take Guard");
    app.select(&["Shoulder.R"]);
    app.keys("Shift+A");
    assert_snapshot(&mut app, "character@1");
}

#[test]
fn a_puzzle_being_laid_out_and_being_played() {
    let mut app = start("dark", 1.0);
    app.open(Path::new("sample:puzzle")).unwrap();
    app.click("Place Duck");
    let empty_cell = app.pixel(app.position("Red Key") + glam::Vec3::X * 0.16);
    app.move_to(empty_cell);
    assert_snapshot(&mut app, "layout@1");

    app.keys("F5");
    app.run("puzzle.moves", r#""DRRRUURRRDDRRRRQGDDQQGDDLLGDLLLLLGELQ""#)
        .unwrap();
    assert_snapshot(&mut app, "play@1");
}

#[test]
fn a_script_with_an_error_and_its_completions() {
    let mut app = start("dark", 1.0);
    std::fs::write(
        app.path("nwscript.nss"),
        crate::kotor_command_line::fixture::ROUTINES,
    )
    .unwrap();
    app.command("kotor.new_module");
    app.command("kotor.add_resource");
    app.fill("File name", "nwscript.nss");
    app.click("Problems");
    app.command("kotor.new_script");
    app.fill("Resref", "greet");
    app.keys("Down Down Down End");
    app.type_text("AddJournalQuestEntry(\"main\", 10); // Met.");
    app.keys("Enter");
    app.type_text("SetLocked(GetO");
    assert_snapshot(&mut app, "script@1");
}
