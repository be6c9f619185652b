//! Panes, shading, bookmarks, the view's history and screenshots.

use std::{fs, time::Duration};

use glam::{Vec3, vec2};
use maquette_draw::Shading;
use maquette_geom::Camera;
use maquette_scene::load_image;
use maquette_ui::Button;

use crate::{
    harness::{Harness, assert_near},
    program::{expect_status, maquette},
};

impl Harness {
    fn cameras(&mut self) -> Vec<Camera> {
        self.editor
            .frame()
            .views
            .iter()
            .map(|view| *view.viewpoint.camera())
            .collect()
    }
}

#[test]
fn four_panes_share_the_selection_and_the_focus_but_not_the_camera() {
    let mut app = Harness::sample("courtyard");
    app.click("Four Panes");
    let before = app.cameras();
    assert_eq!(
        Vec::from_iter(before[1..].iter().map(Camera::forward)),
        [Vec3::NEG_Z, Vec3::Y, Vec3::NEG_X]
    );
    assert_eq!(app.editor.layout_faults(), [""; 0]);

    app.hover("Scene 2").unwrap();
    app.keys("=");
    let zoomed = app.cameras();
    assert_eq!(
        Vec::from_iter((0..4).filter(|&pane| zoomed[pane] != before[pane])),
        [1]
    );

    let start = app.position("Crate");
    app.click_at(Button::Left, start);
    assert_eq!(app.selected(), ["Crate"]);
    app.keys("F");
    assert!(
        app.cameras()
            .iter()
            .all(|camera| camera.target.distance(start) < 0.5)
    );

    // From the front, up the screen is up.
    app.hover("Scene 3").unwrap();
    app.pull("Z handle", vec2(0.0, -20.0));
    app.keys("2 Enter");
    assert_near(app.position("Crate"), start + Vec3::Z * 2.0);
}

#[test]
fn a_double_click_on_nothing_maximises_a_pane_and_restores_it() {
    let mut app = Harness::scene("level", &[("cube", [0.0; 3])]);
    app.command("view.two_panes");
    let empty = app.widget("Scene 2").rect.max - 8.0;
    app.move_to(empty);
    app.double_click();
    assert!(matches!(app.cameras()[..], [only] if only.is_plan()));
    app.wait(Duration::from_secs(1));
    app.double_click();
    assert_eq!(app.cameras().len(), 2);
}

#[test]
fn each_pane_has_its_own_shading() {
    let mut app = Harness::sample("courtyard");
    app.command("view.two_panes");
    app.hover("Scene 2").unwrap();
    app.keys("Z");
    let shadings = Vec::from_iter(app.editor.frame().views.iter().map(|view| view.shading));
    assert_eq!(shadings, [Shading::Textured, Shading::Wireframe]);
}

#[test]
fn a_bookmark_is_saved_with_the_level_and_can_be_undone() {
    let mut app = Harness::sample("courtyard");
    app.keys("Shift+R =");
    let saved = app.cameras();
    app.keys("Ctrl+3 Ctrl+Z Home 3");
    assert_ne!(app.cameras(), saved);
    app.keys("Ctrl+Shift+Z Ctrl+S Enter Ctrl+W");
    let path = app.path("Courtyard.level");
    app.open(&path).unwrap();
    app.keys("3");
    assert_eq!(app.cameras(), saved);
}

#[test]
fn a_whole_orbit_is_one_step_of_the_views_history() {
    let mut app = Harness::sample("courtyard");
    let mut places = vec![app.cameras()];
    let middle = app.hover("Scene").unwrap();
    app.hold("Alt").unwrap();
    app.drag(Button::Left, middle, middle + vec2(90.0, 20.0));
    app.hold("").unwrap();
    places.push(app.cameras());
    app.keys("Shift+T");
    let last = app.cameras();
    for place in places.iter().rev() {
        app.keys("Alt+Left");
        assert_eq!(app.cameras(), *place);
    }
    app.keys("Alt+Right Alt+Right");
    assert_eq!(app.cameras(), last);
}

#[test]
fn a_screenshot_is_the_pane_at_4096_pixels_in_its_shading() {
    let folder = tempfile::TempDir::new().unwrap();
    let script = r#"[Resize(1600, 420, 1.0), Key("F12"), Type("faces"), Key("Enter"), Key("Z"), Key("F12"), Type("wires"), Key("Enter")]"#;
    fs::write(folder.path().join("script.ron"), script).unwrap();
    expect_status(
        maquette(folder.path()).args(["run", "script.ron", "sample:courtyard"]),
        0,
    );
    let [faces, wires] = ["faces.png", "wires.png"].map(|name| {
        let picture = load_image(&folder.path().join(name)).content.unwrap();
        assert_eq!(picture.size().x, 4096);
        picture
            .rgba()
            .chunks(4)
            .filter(|pixel| *pixel != &picture.rgba()[..4])
            .count()
    });
    assert!(wires > 1000 && wires < faces / 2, "{wires} and {faces}");
}
