//! KotOR's modules in the editor, with an installation that the tests make.

mod editors;
#[path = "../../../../kotor/tests/kotor/fixture/mod.rs"]
mod fixture;
#[path = "../../../../../tests/harness.rs"]
mod harness;
mod quest;

use std::{fs, sync::LazyLock};

use glam::{Vec3, vec3};
use maquette_kotor::{
    formats::{Archive, Game, Gff, ResName, ResType},
    new_gff,
};
use maquette_shell::Config;
use maquette_ui::Event;
use maquette_workbench::{registry::Registry, settings::Settings};

use crate::{
    fixture::Fixture,
    harness::{Harness, WINDOW},
};

/// An editor with only the features that these tests need.
fn registry() -> &'static Registry {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        maquette_shell::register(&mut registry);
        maquette_feature_level::register(&mut registry);
        maquette_feature_walkmesh::register(&mut registry);
        maquette_feature_kotor::register(&mut registry);
        registry
    });
    &REGISTRY
}

fn started(fixture: &Fixture, settings: &str) -> Harness {
    fixture.write("settings.ron", format!("({settings})").as_bytes());
    let settings = Settings::load(crate::registry(), &fixture.path("settings.ron"));
    Harness::with(
        Config {
            settings,
            ..Config::default()
        },
        WINDOW,
        1.0,
    )
}

/// An editor on its start screen, in which the fixture's game has been chosen.
fn with_game(fixture: &Fixture) -> Harness {
    // A real game has the scripts that a new creature starts with.
    let creature = new_gff(&ResType::UTC.named("any"), Game::K1, None).root;
    for script in creature
        .fields
        .iter()
        .filter_map(|(_, value)| value.text())
        .filter(|text| text.starts_with("k_def_"))
    {
        fixture.write(&format!("game/Override/{script}.ncs"), b"NCS V1.0");
    }
    let mut app = started(fixture, "");
    app.click("KotOR Settings…");
    app.fill("Game folder", fixture.path("game").to_str().unwrap());
    app.keys("Esc");
    app
}

fn opened(fixture: &Fixture, file: &str, settings: &str) -> Harness {
    let mut app = started(fixture, settings);
    app.open(&fixture.path(file)).unwrap();
    app.click("Got It");
    app
}

fn resource(fixture: &Fixture, module: &str, name: &str) -> Vec<u8> {
    let archive = Archive::read(&fs::read(fixture.path(module)).unwrap().into()).unwrap();
    archive
        .get(&ResName::parse(name).unwrap())
        .unwrap()
        .to_vec()
}

fn gff(fixture: &Fixture, module: &str, name: &str) -> Gff {
    Gff::read(&resource(fixture, module, name)).unwrap()
}

#[test]
fn a_creature_is_moved_its_blueprint_edited_and_the_games_rim_saved_as_a_mod() {
    let fixture = Fixture::new();
    let mut app = opened(&fixture, "game/Modules/Tiny.rim", "");
    let (before, rim) = (
        app.document_text(),
        fs::read(fixture.path("game/Modules/Tiny.rim")).unwrap(),
    );
    app.select(&["guard"]);
    assert!(!app.widget("Scale X").enabled && !app.shows("kotor_"));
    assert!(!app.widget("Name").enabled);
    app.fill("Position X", "9.75");
    app.fill("Filter properties", "appearance");
    assert!(app.shows("3 instances share this blueprint"));
    app.click_all(&["Choose Looks like", "1  Beast"]);
    app.keys("Ctrl+S Enter");

    let module = "game/Modules/tiny.mod";
    assert_eq!(
        gff(&fixture, module, "tinyarea.git")
            .root
            .list("Creature List")[0]
            .float("XPosition"),
        9.75
    );
    assert_eq!(
        gff(&fixture, module, "guard.utc")
            .root
            .number("Appearance_Type"),
        Some(1.0)
    );
    assert!(
        !app.editor.is_dirty() && fs::read(fixture.path("game/Modules/Tiny.rim")).unwrap() == rim
    );

    app.keys("Ctrl+Z Ctrl+Z");
    assert!(app.document_text() == before);
    app.keys("Ctrl+S");
    assert_eq!(
        gff(&fixture, module, "guard.utc")
            .root
            .number("Appearance_Type"),
        Some(0.0)
    );
    assert!(fixture.path("game/Modules/tiny.mod.bak").exists());
}

#[test]
fn a_blueprint_of_the_game_is_dragged_in_and_a_path_graph_is_generated() {
    let fixture = Fixture::new();
    let mut app = opened(&fixture, "game/Modules/Tiny.rim", "");
    app.click_all(&["Assets", "KotOR", "Kind of resource", "Placeables"]);
    let (card, floor) = (
        app.widget("shared").rect.centre(),
        app.pixel(vec3(11.0, 19.0, 0.4)),
    );
    app.pull_from(card, floor - card);
    app.release();
    let placed = app.editor.selection().unwrap().active().unwrap().clone();
    let at = Vec3::from(
        app.editor
            .document()
            .unwrap()
            .world_from_node(&placed)
            .translation,
    );
    assert!(
        app.selected() == ["shared"] && at.truncate().distance([11.0, 19.0].into()) < 0.6,
        "{at}"
    );

    app.command("kotor.generate_paths");
    app.command("kotor.show_collision");
    app.keys("Ctrl+S Enter");
    let module = "game/Modules/tiny.mod";
    assert_eq!(
        gff(&fixture, module, "tinyarea.git")
            .root
            .list("Placeable List")
            .len(),
        2
    );
    assert!(
        gff(&fixture, module, "tinyarea.pth")
            .root
            .list("Path_Points")
            .len()
            > 1
    );
}

#[test]
#[cfg(unix)]
fn a_script_that_another_program_saves_is_read_back() {
    let fixture = Fixture::new();
    fixture.write("mine.nss", b"void main() {}");
    let told = fixture.path("told");
    let mut app = opened(
        &fixture,
        "game/Modules/Tiny.rim",
        &format!(
            r#"editor_command: "sh -c 'echo $0 >{0}.new; mv {0}.new {0}'""#,
            told.display()
        ),
    );
    app.command("kotor.add_resource");
    app.fill("File name", fixture.path("mine.nss").to_str().unwrap());
    app.fill("Search resources", "mine");
    app.click("Open mine.nss in your editor");
    let waits = (0..3000).inspect(|_| std::thread::sleep(std::time::Duration::from_millis(10)));
    let lent = waits
        .into_iter()
        .find_map(|_| fs::read_to_string(&told).ok())
        .unwrap();
    assert_eq!(fs::read(lent.trim()).unwrap(), b"void main() {}");
    fs::write(lent.trim(), "void main() { Wave(); }").unwrap();
    app.send(Event::FocusChanged(true));
    app.click_all(&["Open mine.nss in your editor", "Export mine.nss"]);
    app.fill("File name", fixture.path("out.nss").to_str().unwrap());
    assert_eq!(
        fs::read(fixture.path("out.nss")).unwrap(),
        b"void main() { Wave(); }"
    );
    app.keys("Ctrl+Z Ctrl+Z");
    assert!(!app.editor.is_dirty(), "lending it again made no step");
}

#[test]
#[cfg(unix)]
fn rooms_of_a_holocron_kit_are_laid_out_built_and_launched() {
    let fixture = Fixture::new();
    fs::rename(fixture.path("kits"), fixture.path("game/kits")).unwrap();
    fs::rename(
        fixture.path("plan.indoor"),
        fixture.path("game/plan.indoor"),
    )
    .unwrap();
    let mut app = opened(&fixture, "game/plan.indoor", r#"launch_command: "true""#);
    app.click_all(&["Layout", "Got It"]);
    assert!(app.shows("Place Narrow Cell"), "the kit that the plan uses");
    app.click("Choose a Kit…");
    app.fill(
        "File name",
        fixture.path("game/kits/gaol.json").to_str().unwrap(),
    );
    app.click("Place Narrow Cell");
    app.click_at(maquette_ui::Button::Left, vec3(-3.5, 0.0, 0.0));
    app.keys("Ctrl+Shift+B");
    app.fill("File name", "a name that is far too long");
    assert!(app.shows("The name is the warp code"));
    app.fill("File name", fixture.path("cells.mod").to_str().unwrap());
    assert!(
        app.shows("warp cells") && app.shows("Build Log"),
        "{:?}",
        app.editor.failure()
    );
    assert!(
        String::from_utf8(resource(&fixture, "game/Modules/cells.mod", "cells.lyt"))
            .unwrap()
            .contains("cells_room3"),
        "{}",
        app.tree()
    );
}

#[test]
fn rooms_load_on_demand_and_a_click_on_a_model_selects_its_object() {
    let fixture = Fixture::new();
    let mut app = opened(&fixture, "game/Modules/Tiny.rim", "defers_rooms: true");
    let floors = |app: &Harness| app.tree().matches("Stand-in").count();
    app.select(&["Tiny_A"]);
    app.click("Load Room Models");
    assert_eq!(floors(&app), 1);
    app.command("kotor.load_rooms");
    assert!(floors(&app) == 0 && !app.editor.is_dirty());

    app.select(&["shared"]);
    app.fill("Position Z", "5");
    app.command("select.none");
    app.command("view.frame_all");
    app.click_at(
        maquette_ui::Button::Left,
        app.position("shared") + Vec3::Z * 0.1,
    );
    assert_eq!(app.selected(), ["shared"]);
}

#[test]
fn a_layer_and_a_bookmark_come_back_with_a_loose_area() {
    let fixture = Fixture::new();
    for (name, bytes) in fixture::game_data() {
        fixture.write(&format!("loose/{name}"), &bytes);
    }
    let mut app = opened(&fixture, "loose/tinyarea.lyt", "");
    app.select(&["Tiny_B"]);
    app.fill("Position Z", "1");
    app.command("layer.add");
    app.command("bookmark.save_2");
    app.keys("Ctrl+S");
    assert!(!app.editor.is_dirty());

    let again = opened(&fixture, "loose/tinyarea.lyt", "");
    let [saved, document] = [&app, &again].map(|app| app.editor.document().unwrap());
    assert_eq!(
        (document.layers(), document.layers().len()),
        (saved.layers(), 1)
    );
    assert_eq!(
        document.bookmark(2).unwrap().1,
        saved.bookmark(2).unwrap().1
    );
    assert!(!again.editor.is_dirty());
}
