//! What a new user meets first: menus, the palette, Help, and a level as it opens.

use glam::{UVec2, Vec2, Vec3, vec2, vec3};
use maquette_shell::Config;
use maquette_ui::{Button, Event, Role, Scroll};

use crate::harness::{Harness, assert_near};

fn labels(app: &Harness, role: Role) -> Vec<String> {
    app.editor
        .widgets()
        .into_iter()
        .filter(|widget| widget.role == role)
        .map(|widget| widget.label)
        .collect()
}

#[test]
fn menus_show_what_applies() {
    assert_eq!(
        labels(&Harness::sample("hammer"), Role::MenuItem).join(" "),
        "File Edit Add Select Arrange Mode View Help"
    );
    assert_eq!(
        labels(&Harness::sample("puzzle"), Role::MenuItem).join(" "),
        "File Edit Add Select Arrange Puzzle Mode View Help"
    );
}

#[test]
fn the_palette_knows_synonyms_and_puts_whole_words_first() {
    let mut app = Harness::sample("outpost");
    for (query, first) in [
        ("dialog", "Conversation"),
        ("navmesh", "Walkmesh"),
        ("preferences", "Settings"),
        ("key", "Key "),
    ] {
        app.keys("Ctrl+K");
        app.type_text(query);
        let found = labels(&app, Role::ListBoxOption);
        assert!(
            format!("{} ", found[0]).contains(first),
            "{query}: {found:?}"
        );
        assert!(!app.shows("Distribute along X"));
        app.keys("Esc");
    }
}

#[test]
fn help_opens_the_page_about_what_is_in_front_of_the_user() {
    for (sample, mode, page) in [
        ("hammer", "arrange", "Props"),
        ("outpost", "layout", "Rooms"),
        ("mannequin", "animate", "Animation"),
    ] {
        let mut app = Harness::sample(sample);
        app.command(&format!("mode.{mode}"));
        app.keys("Shift+F1");
        assert_eq!(app.widget("Page").value, page);
    }
}

#[test]
fn a_toast_covers_no_control() {
    let mut app = Harness::sample("outpost");
    let file = format!("{:?}", app.path("a.level"));
    app.run("file.save_to", &file).unwrap();
    let (toast, widgets) = (app.widget("Saved a.level").rect, app.editor.widgets());
    let covered = widgets
        .iter()
        .filter(|widget| widget.role == Role::Button && widget.rect.intersects(toast));
    assert_eq!(
        Vec::from_iter(covered.map(|widget| &widget.label)),
        ["Dismiss"]
    );
    assert!(
        app.editor
            .viewpoint()
            .unwrap()
            .rect()
            .contains(toast.centre())
    );
}

#[test]
fn problems_of_one_kind_are_folded_and_fixed_in_one_step() {
    let mut app = Harness::sample("outpost");
    app.command("visibility.clear_all");
    let broken = app.document_text();
    assert_eq!(
        labels(&app, Role::ListBoxOption)
            .iter()
            .filter(|row| row.contains("neither sees"))
            .count(),
        1
    );
    app.click_all(&["Fix All…", "Add Link"]);
    assert!(!app.shows("neither sees") && !app.shows("cannot be seen"));
    app.keys("Ctrl+Z");
    assert!(app.document_text() == broken);
}

#[test]
fn fog_is_left_out_from_afar_but_not_in_lighting_mode() {
    let mut app = Harness::sample("outpost");
    let lighting = app
        .editor
        .widgets()
        .into_iter()
        .find(|widget| widget.role == Role::ComboBox && widget.label == "Lighting")
        .unwrap();
    app.move_to(lighting.rect.centre());
    (*app).click(Button::Left);
    app.click("Night");
    let has_fog = |app: &Harness| {
        app.editor
            .tab()
            .unwrap()
            .render_scene()
            .lighting()
            .unwrap()
            .fog
            .is_some()
    };
    assert!(!has_fog(&app));
    app.command("mode.lighting");
    assert!(has_fog(&app));
}

/// A level in Layout mode with a hall at the origin, and a corner joined to its east.
fn two_rooms() -> Harness {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["Layout", "Place Hall"]);
    app.click_at(Button::Left, Vec3::ZERO);
    app.click("Place Corner");
    app.click_at(Button::Left, vec3(9.0, 0.0, 0.0));
    app.keys("Esc");
    app
}

#[test]
fn a_joined_room_stays_joined_when_it_is_turned() {
    let mut app = two_rooms();
    app.select(&["Corner"]);
    let before = app.node("Corner").world_from_node;
    app.command("rooms.turn");
    assert!(
        app.node("Corner").world_from_node.matrix3 != before.matrix3 && app.tree().contains("Door")
    );
    assert!(
        app.shows("Joined to")
            && app
                .editor
                .widgets()
                .iter()
                .any(|widget| widget.role == Role::Button && widget.label == "Hall")
    );
}

#[test]
fn the_wheel_turns_a_dragged_room_and_a_flip_ends_with_its_piece() {
    let mut app = two_rooms();
    app.pull_from(app.pixel(vec3(1.0, 1.0, 0.0)), vec2(-160.0, 120.0));
    app.send(Event::Scrolled(Scroll::Notches(Vec2::NEG_Y)));
    app.release();
    assert_near(app.node("Hall").world_from_node.x_axis.into(), Vec3::NEG_Y);

    app.click("Place Alcove");
    app.hover("Scene").unwrap();
    app.keys("X");
    app.click("Place Garden");
    app.click_at(Button::Left, vec3(0.0, 14.0, 0.0));
    assert!(app.node("Garden").world_from_node.matrix3.determinant() > 0.0);
}

#[test]
fn a_box_from_a_floor_selects_what_stands_on_it_and_tab_goes_to_its_walkmesh() {
    let mut app = two_rooms();
    app.command("mode.arrange");
    app.run("add.at", r#"("add.cube", (0, 0, 0))"#).unwrap();
    app.keys("Esc");
    let (before, cube) = (app.document_text(), app.pixel(Vec3::Z * 0.5));
    app.drag(
        Button::Left,
        cube + vec2(-30.0, 22.0),
        cube + vec2(30.0, -30.0),
    );
    assert!(
        app.selected() == ["Cube"] && app.document_text() == before,
        "{:?}",
        app.selected()
    );
    app.select(&["Hall"]);
    app.keys("Tab");
    assert_eq!(app.widget("Walkmesh").selected, Some(true));
}

#[test]
fn panes_are_resized_and_are_remembered_with_the_snapping() {
    let folder = tempfile::TempDir::new().unwrap();
    let start = || {
        let settings = maquette_workbench::settings::Settings::load(
            crate::registry(),
            &folder.path().join("settings.ron"),
        );
        let mut app = Harness::with(
            Config {
                settings,
                ..Config::default()
            },
            UVec2::new(1440, 900),
            1.0,
        );
        app.command("file.new_level");
        app
    };
    let mut app = start();
    assert!(
        app.shows("Got It") && !app.shows("Choose Layout"),
        "one hint shows at a time"
    );
    ["view.four_panes", "snap.toggle", "snap.turn_45"]
        .into_iter()
        .for_each(|name| app.command(name));
    let width = app.widget("Scene 3").rect.size().x;
    app.pull("Pane width", Vec2::X * 100.0);
    app.release();
    assert_eq!(app.widget("Scene 3").rect.size().x, width + 100.0);
    let again = start();
    let tooling = &again.editor.tab().unwrap().tooling;
    assert!(again.shows("Scene 4") && tooling.snap && tooling.rotation_step == 45);
}

#[test]
fn a_new_solid_goes_on_the_selected_joint() {
    let mut app = Harness::sample("mannequin");
    app.select(&["Hand.L"]);
    app.command("add.sphere");
    assert_eq!(
        app.graph()[app.node("Sphere").parent.unwrap()].node.name,
        "Hand.L"
    );
    assert_near(app.position("Sphere"), app.position("Hand.L"));
}

#[test]
fn a_second_plate_has_its_own_group_and_the_usual_fields_need_no_scrolling() {
    let mut app = Harness::with(Config::default(), UVec2::new(1280, 900), 1.0);
    app.command("file.new_puzzle");
    let cell = |x: i32| maquette_scene::PieceGrid::USUAL.middle_of([x, 2].into());
    for (piece, x) in [
        ("Pressure Plate (Blue)", 1),
        ("Door (Blue)", 3),
        ("Pressure Plate (Blue)", 5),
    ] {
        app.click(&format!("Place {piece}"));
        app.click_at(Button::Left, cell(x));
        if x == 3 {
            app.run("edit.set_field", r#"("lock", Text("Signal"))"#)
                .unwrap();
            assert!(app.shows("Behaviour"));
        }
    }
    assert_eq!(app.widget("Group").value, "2");
    app.open("sample:hammer".as_ref()).unwrap();
    app.command("select.all");
    assert!(app.shows("Preset"));
}
