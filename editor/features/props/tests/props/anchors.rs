//! Attach mode: adding, moving, renaming and joining anchors.

use std::{fs, time::Duration};

use glam::{Vec2, Vec3, vec2, vec3};
use maquette_scene::{Anchor, Hands, Role};
use maquette_shell::Config;
use maquette_ui as ui;
use maquette_ui::{Button, Event};

use super::{attaching, px};
use crate::harness::{Harness, WINDOW, assert_near};

fn rename(app: &mut Harness, name: &str) {
    app.click("Rename");
    app.type_text(name);
    app.keys("Enter");
}

#[test]
fn rename_opens_a_dialog_with_the_id_selected_in_a_focused_field() {
    let mut app = attaching();
    app.click("Rename");
    let field = app.widget("Anchor name");
    assert!(app.shows("Rename Anchor") && field.focused && field.value == "main_handle");
    app.type_text("x");
    assert_eq!(app.widget("Anchor name").value, "x");
}

#[test]
fn a_blank_name_disables_confirmation() {
    let mut app = attaching();
    app.click("Rename");
    for keys in ["Backspace", "Space Space"] {
        app.keys(keys);
        assert!(!app.widget("Rename").enabled);
        app.keys("Enter");
        assert!(app.shows("Rename Anchor") && !app.editor.is_dirty());
    }
}

#[test]
fn a_name_is_normalised_and_the_anchor_keeps_all_else() {
    let mut app = attaching();
    app.click_all(&["strike_face", "Role", "Grip", "Hands", "Left only"]);
    app.fill("Z offset", "-4");
    app.fill("Rotation Z", "33");
    let transform = app.node("strike_face").node.transform;

    rename(&mut app, "Off Hand");
    assert_eq!(
        app.anchor("off_hand"),
        Anchor {
            role: Role::Grip,
            hands: Hands::Left,
            z_offset: -4
        }
    );
    assert_eq!(app.node("off_hand").node.transform, transform);
}

#[test]
fn a_colliding_name_gets_a_suffix_and_replaces_nothing() {
    let mut app = attaching();
    app.click("strike_face");
    rename(&mut app, "Main Handle");
    assert_near(app.position("main_handle"), px(0.0, -75.0));
    assert_near(app.position("main_handle_2"), px(70.0, 76.0));
}

#[test]
fn a_name_that_normalises_to_the_present_id_changes_nothing() {
    let mut app = attaching();
    rename(&mut app, " MAIN handle! ");
    assert!(!app.editor.is_dirty() && !app.widget("Undo").enabled);

    app.click("strike_face");
    rename(&mut app, "main_handle");
    app.keys("Ctrl+S Enter");
    rename(&mut app, "main_handle");
    assert!(!app.editor.is_dirty());
    assert_eq!(app.selected(), ["main_handle_2"]);
}

#[test]
fn a_renamed_anchor_stays_selected_and_held_and_is_saved() {
    let mut app = attaching();
    rename(&mut app, "Haft");
    assert_eq!(app.selected(), ["haft"]);
    let rows = app
        .editor
        .widgets()
        .into_iter()
        .filter(|widget| widget.label == "haft" && widget.role != ui::Role::DisclosureTriangle);
    assert_eq!(rows.filter(|row| row.selected == Some(true)).count(), 2);
    assert!(app.has("Turn handle") && app.has("Hand target"));

    let text = app.document_text();
    app.keys("Ctrl+S Enter Ctrl+W");
    let path = app.path("Hammer.prop");
    app.open(&path).unwrap();
    assert_eq!(app.document_text(), text);
    assert!(text.contains("\"haft\""));
}

#[test]
fn cancel_or_another_document_ends_a_rename_with_no_change() {
    let endings: [fn(&mut Harness); 4] = [
        |app| app.click("Cancel"),
        |app| app.keys("Esc"),
        |app| app.command("file.new_prop"),
        |app| app.send(Event::FileDropped("sample:sword".into())),
    ];
    for end in endings {
        let mut app = attaching();
        app.click("Rename");
        app.type_text("stale");
        end(&mut app);
        app.keys("Enter");
        assert!(!app.shows("Rename Anchor") && !app.editor.is_dirty());
        app.click("Hammer");
        assert!(!app.editor.is_dirty());
    }
}

#[test]
fn rename_is_disabled_with_no_anchor_selected() {
    let mut app = attaching();
    app.keys("Esc");
    app.click("Rename");
    assert!(!app.widget("Rename").enabled && !app.shows("Rename Anchor"));
}

#[test]
fn a_rename_starts_the_wait_for_autosave_again() {
    let data = tempfile::tempdir().unwrap();
    let mut app = Harness::with(
        Config {
            data_folder: Some(data.path().to_owned()),
            ..Config::default()
        },
        WINDOW,
        1.0,
    );
    let saved = || {
        let files = fs::read_dir(data.path().join("recovery"))
            .into_iter()
            .flatten();
        String::from_iter(files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()))
    };
    app.click_all(&["Hammer", "Attach"]);
    app.keys("Right");
    app.wait(Duration::from_secs(1));
    rename(&mut app, "haft");
    app.wait(Duration::from_millis(1900));
    assert_eq!(saved(), "");
    app.wait(Duration::from_millis(200));
    assert!(saved().contains("\"haft\""));
}

#[test]
fn the_origin_is_never_listed_picked_or_taken_as_a_name() {
    let mut app = attaching();
    app.click_at(Button::Left, Vec3::ZERO);
    assert!(app.selected().is_empty() && !app.has("origin"));
    app.click("main_handle");
    rename(&mut app, "Origin");
    assert_eq!(app.selected(), ["origin_2"]);
}

#[test]
fn hiding_other_markers_leaves_only_the_selected_one_to_draw_and_to_grab() {
    let mut app = attaching();
    app.click("Show Other Markers");
    assert!(!app.marks_origin() && !app.has("strike_face handle"));
    app.drag_between(px(70.0, 76.0), px(90.0, 90.0));
    assert!(!app.editor.is_dirty());

    app.drag_between(px(0.0, -75.0), px(0.0, -50.0));
    assert_near(app.position("main_handle"), px(0.0, -50.0));
    app.pull("Turn handle", vec2(-36.0, -36.0));
    app.release();
    assert_eq!(app.widget("Rotation Z").value, "90°");

    app.click("Show Other Markers");
    assert!(app.marks_origin() && app.has("strike_face handle"));
}

#[test]
fn hiding_other_markers_with_no_selection_hides_all_in_every_mode_and_document() {
    let mut app = attaching();
    app.click("Show Other Markers");
    app.keys("Esc");
    assert!(
        !app.has("main_handle handle") && !app.has("strike_face handle") && !app.marks_origin()
    );
    app.click("Arrange");
    app.keys("Space Space Ctrl+N");
    assert!(!app.marks_origin());
}

#[test]
fn the_one_snap_control_snaps_an_anchor_to_the_grid() {
    let mut app = attaching();
    let snaps = app
        .editor
        .widgets()
        .into_iter()
        .filter(|widget| widget.role == ui::Role::CheckBox && widget.label.contains("Snap"));
    assert_eq!(snaps.count(), 1);
    app.fill("Grid", "25");
    app.click("Snap");
    app.drag_between(px(0.0, -75.0), px(21.0, -42.0));
    assert_near(app.position("main_handle"), px(25.0, -50.0));
}

#[test]
fn anchors_are_added_at_the_centre_and_shapes_are_locked() {
    let mut app = Harness::scene("prop", &[("rectangle", [0.1, 0.2, 0.0])]);
    app.click_all(&["Attach", "Add Anchor", "Add Anchor"]);
    assert_eq!(app.tree(), "Rectangle grip grip_2");
    assert_near(app.position("grip_2"), [0.1, 0.2, 0.0]);

    app.click("Delete");
    app.drag_between(vec3(0.3, 0.4, 0.0), Vec3::ONE.with_z(0.0));
    app.click("Rectangle");
    app.keys("Delete Shift+X");
    assert_eq!(app.tree(), "Rectangle grip");
    assert_near(app.position("Rectangle"), [0.1, 0.2, 0.0]);
}

#[test]
fn dropping_an_anchor_on_another_joins_their_objects_in_2d_and_3d() {
    for (workspace, first, second) in [("prop", "Rectangle", "Star"), ("level", "Cube", "Cone")] {
        let mut app = Harness::scene(
            workspace,
            &[
                (&first.to_lowercase(), [-1.0, 0.0, 0.0]),
                (&second.to_lowercase(), [1.0, 0.5, 0.0]),
            ],
        );
        for (object, id) in [(first, "socket"), (second, "plug")] {
            app.select(&[object]);
            app.click_all(&["Mode", "Anchors", "Add Anchor to Selection"]);
            rename(&mut app, id);
            app.fill("Rotation Z", if id == "plug" { "90" } else { "0" });
            app.run("arrange.move", "(0.1, 0, 0)").unwrap();
        }
        app.keys("A");
        let apart = app.document_text();
        let (from, to) = (
            app.hover("plug handle").unwrap(),
            app.hover("socket handle").unwrap(),
        );
        app.drag(Button::Left, from, to + Vec2::ONE);
        assert_eq!(app.tree(), format!("{first}(socket({second}(plug)))"));
        assert!(
            app.node("plug")
                .world_from_node
                .abs_diff_eq(app.node("socket").world_from_node, 1e-5)
        );

        app.command("mode.arrange");
        app.select(&[first]);
        app.run("arrange.rotate", "(20, 0, 45)").unwrap();
        assert_near(app.position("plug"), app.position("socket"));

        app.select(&["socket"]);
        app.keys("Delete");
        assert_eq!(app.tree(), format!("{first} {second}(plug)"));
        app.keys("Ctrl+Z");
        app.select(&["plug"]);
        app.command("attach.detach");
        assert_eq!(app.tree(), format!("{first}(socket) {second}(plug)"));
        app.keys("Ctrl+Z Ctrl+Z Ctrl+Z");
        assert_eq!(app.document_text(), apart);
    }
}

#[test]
fn ids_are_unique_across_the_whole_prop() {
    let mut app = Harness::scene("prop", &[("circle", [0.0; 3])]);
    app.command("attach.add_to_selected");
    app.keys("Ctrl+D Q");
    app.select(&["Circle"]);
    app.keys("Ctrl+D");
    assert_eq!(app.tree(), "Circle(grip grip_2) Circle 2(grip_3 grip_2_2)");
}
