//! Prefabs, their instances, and the asset browser.

use std::{fs, path::Path};

use glam::{Vec2, Vec3};
use maquette_scene::{Kind, NodeId};
use maquette_shell::Config;
use maquette_ui::Button;

use crate::harness::{Harness, WINDOW, assert_near};

fn with_path(app: &mut Harness, command: &str, name: &str) {
    let path = app.path(name);
    app.run(command, &format!("{path:?}")).unwrap();
}

/// Carries a card to a point, and keeps the button down.
fn carry(app: &mut Harness, card: &str, to: Vec3) {
    let from = app.hover(card).unwrap();
    app.pull(card, app.pixel(to) - from);
}

fn top_names(app: &Harness) -> Vec<String> {
    let document = app.editor.document().unwrap();
    document
        .children(NodeId::ROOT)
        .map(|id| document.node(id).unwrap().name.clone())
        .collect()
}

fn all(app: &Harness, name: &str) -> Vec<Vec3> {
    let named = app
        .graph()
        .iter()
        .filter(|(_, placed)| placed.node.name == name);
    named
        .map(|(_, placed)| placed.world_from_node.translation.into())
        .collect()
}

/// A level whose cube and cone have become an instance of `tower.prop`.
fn level_with_tower() -> Harness {
    let mut app = Harness::scene(
        "level",
        &[("cube", [4.0, 2.0, 0.5]), ("cone", [4.0, 2.0, 1.5])],
    );
    app.select(&["Cube", "Cone"]);
    app.click_all(&["Arrange", "Prefab", "Save Selection as Prefab…"]);
    app.fill("File name", "tower");
    app
}

#[test]
fn a_selection_becomes_an_instance_of_its_own_file_in_one_step() {
    let mut app = level_with_tower();
    assert_eq!(app.tree(), "tower(Cube Cone)");
    assert_near(app.position("tower"), [4.0, 2.0, 0.0]);
    assert_near(app.position("Cone"), [4.0, 2.0, 1.5]);

    app.keys("Ctrl+Z");
    assert_eq!(app.tree(), "Cube Cone");
    with_path(&mut app, "file.open_path", "tower.prop");
    assert_near(app.position("Cone"), [0.0, 0.0, 1.5]);
}

#[test]
fn instances_follow_their_file_except_where_they_are_overridden() {
    let mut app = level_with_tower();
    app.select(&["Cone"]);
    app.fill("Position Z", "5");
    app.select(&["tower"]);
    app.keys("Ctrl+D");
    app.click("Revert");
    assert_eq!(
        all(&app, "Cone").iter().map(|at| at.z).collect::<Vec<_>>(),
        [5.0, 1.5]
    );

    app.click("Open Linked File");
    app.select(&["Cone"]);
    app.fill("Position Z", "2");
    app.keys("Ctrl+S Ctrl+W");
    assert_eq!(
        all(&app, "Cone").iter().map(|at| at.z).collect::<Vec<_>>(),
        [5.0, 2.0]
    );

    app.select(&["tower"]);
    app.click("Unpack");
    assert_eq!(app.node("tower").node.kind, Kind::Group);
    assert_near(app.position("Cone"), [4.0, 2.0, 5.0]);
    app.keys("Ctrl+Z");
    assert!(matches!(app.node("tower").node.kind, Kind::Instance(_)));
}

#[test]
fn a_cycle_of_instances_is_refused_however_it_would_come_about() {
    let mut app = level_with_tower();
    let tower = fs::read(app.path("tower.prop")).unwrap();
    for (command, cause) in [
        ("file.save_to", "cannot be inside itself"),
        ("prefab.save_to", "the document uses this file"),
    ] {
        with_path(&mut app, command, "tower.prop");
        assert!(app.editor.failure().unwrap().contains(cause));
        app.keys("Enter");
    }
    assert_eq!(fs::read(app.path("tower.prop")).unwrap(), tower);

    with_path(&mut app, "file.save_to", "town.level");
    app.click("Open Linked File");
    app.keys("Shift+A");
    carry(&mut app, "Picture of town.level", Vec3::Z);
    app.release();
    assert!(
        app.editor
            .failure()
            .unwrap()
            .contains("it already contains")
    );
    assert!(!app.editor.is_dirty());
}

#[test]
fn dragging_an_asset_shows_a_ghost_and_places_it() {
    let mut app = Harness::scene("level", &[]);
    app.click_all(&["Assets", "Characters"]);
    carry(&mut app, "Mannequin", Vec3::X);
    assert!(app.node("Pelvis").opacity < 1.0);
    app.keys("Esc");
    app.release();
    assert_eq!(app.tree(), "");

    carry(&mut app, "Mannequin", Vec3::X);
    app.move_to(Vec2::new(20.0, 300.0));
    app.release();
    assert!(app.tree().is_empty() && !app.editor.is_dirty());

    app.click("Picture of Mannequin");
    for at in [Vec3::X * 2.0, Vec3::NEG_X * 2.0] {
        carry(&mut app, "Picture of Mannequin", at);
        app.release();
    }
    assert_eq!(top_names(&app), ["Mannequin", "Mannequin 2"]);
    assert_near(app.position("Mannequin 2"), [-2.0, 0.0, 0.0]);
    assert_eq!(app.node("Pelvis").opacity, 1.0);
    let mut addresses =
        Vec::from_iter(app.graph().iter().map(|(_, placed)| placed.address.clone()));
    addresses.sort();
    assert!(
        addresses.windows(2).all(|pair| pair[0] != pair[1]),
        "two placements share no address"
    );

    // A pose is the instance's own, and Reset Pose leaves it where it was placed.
    app.click("Wave");
    let hands = all(&app, "Hand.R");
    assert!(hands[1].z > hands[0].z + 0.2);
    app.click("Reset Pose");
    assert_near(all(&app, "Pelvis")[1], [-2.0, 0.0, 0.95]);
}

#[test]
fn a_prop_dropped_on_a_socket_is_held_through_saving_and_walking() {
    let mut app = Harness::scene("level", &[]);
    app.run("add.instance_of", "\"sample:mannequin\"").unwrap();
    app.keys("A Shift+A");
    let hand = app.position("hand_l");
    carry(&mut app, "Hammer", hand);
    app.release();
    with_path(&mut app, "file.save_to", "smith.level");
    app.keys("Ctrl+W");
    with_path(&mut app, "file.open_path", "smith.level");

    app.run("clip.seek", "0.3").unwrap();
    assert!(app.position("hand_l").distance(hand) > 0.5);
    assert_near(app.position("main_handle"), app.position("hand_l"));
}

#[test]
fn another_programs_file_can_be_an_instance() {
    let mut app = Harness::scene("level", &[]);
    fs::write(
        app.path("sail.obj"),
        "o Cloth\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    )
    .unwrap();
    with_path(&mut app, "add.instance_of", "sail.obj");
    app.select(&["Cloth"]);
    app.keys("H");
    with_path(&mut app, "file.save_to", "sea.level");
    app.keys("Ctrl+W");
    with_path(&mut app, "file.open_path", "sea.level");
    assert!(app.node("sail").visible && !app.node("Cloth").visible);
}

#[test]
fn the_browser_searches_filters_and_remembers() {
    let data = tempfile::tempdir().unwrap();
    let start = || {
        let mut app = Harness::with(
            Config {
                data_folder: Some(data.path().into()),
                ..Config::default()
            },
            WINDOW,
            1.0,
        );
        app.command("file.new_level");
        app
    };
    let mut app = start();
    fs::create_dir(app.path("ships")).unwrap();
    fs::write(
        app.path("ships/sail.obj"),
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
    )
    .unwrap();
    fs::write(app.path("broken.prop"), "(").unwrap();
    app.click("Assets");
    assert!(
        app.shows("Picture of sail.obj")
            && app.shows("broken.prop")
            && !app.shows("Picture of broken.prop")
    );

    app.click("Models");
    assert!(app.shows("sail.obj") && !app.shows("Hammer"));
    app.click("All");
    app.fill("Search assets", "SHIPS sa");
    assert!(app.shows("sail.obj") && !app.shows("broken.prop"));

    app.hover("sail.obj").unwrap();
    app.double_click();
    assert_eq!(app.editor.document().unwrap().root().name, "sail");
    app.keys("Ctrl+W");
    assert_eq!(app.tree(), "", "opening places nothing");
    app.fill("Search assets", "lan");
    app.hover("Lantern").unwrap();
    maquette_shell::HeadlessDriver::click(&mut app, Button::Right);
    app.click("Add to Favourites");

    let mut later = start();
    later.click_all(&["Assets", "Favourites"]);
    assert!(later.shows("Unstar Lantern") && !later.shows("Hammer"));
    later.click("Recent");
    assert!(later.shows("sail.obj") && !later.shows("Lantern"));
    later.open(Path::new("sample:mannequin")).unwrap();
    assert_eq!(later.editor.layout_faults(), [""; 0]);
}
