//! Sentences in the palette, and their ghosts.

use glam::{Vec3, Vec3Swizzles, vec3};
use maquette_nav::{Level, generate};
use maquette_scene::Progress;
use maquette_shell::Config;

use crate::{harness::Harness, outpost, tell};

fn say(app: &mut Harness, sentence: &str) {
    app.keys("Ctrl+K");
    app.type_text(sentence);
    app.keys("Enter");
}

fn selected_places(app: &Harness) -> Vec<Vec3> {
    app.selected()
        .iter()
        .map(|name| app.position(name))
        .collect()
}

#[test]
fn a_placement_is_ghosts_until_enter_and_then_one_step() {
    let mut app = outpost(Config::default());
    let (before, drawn) = (app.document_text(), |app: &Harness| {
        let scene = app.editor.tab().unwrap().render_scene();
        (0..scene.slot_count())
            .filter(|&slot| scene.item(slot).is_some())
            .count()
    });
    let bare = drawn(&app);
    say(&mut app, "Place 5 enemies in this room");
    assert!(app.shows("Add 5 × Enemy (faction Hostile) in Great Hall"));
    assert_eq!(
        (drawn(&app), app.document_text()),
        (bare + 5, before.clone())
    );
    app.keys("Esc");
    assert_eq!((drawn(&app), app.document_text()), (bare, before.clone()));

    let mut accepted = |keys: &str| {
        say(&mut app, "Place 5 enemies in this room");
        app.keys(keys);
        let places = selected_places(&app);
        app.keys("Ctrl+Z");
        assert_eq!((places.len(), app.document_text()), (5, before.clone()));
        places
    };
    assert_ne!(accepted("Enter"), accepted("R Enter"));
}

#[test]
fn here_is_where_the_pointer_was_when_the_palette_opened() {
    let mut app = outpost(Config::default());
    let spot = vec3(2.0, -1.5, 0.0);
    app.command("view.top");
    let pixel = app.pixel(spot);
    app.move_to(pixel);
    say(&mut app, "add an item here");
    app.keys("Enter");
    assert!(
        app.position("Item").distance(spot) < 0.15,
        "{}",
        app.position("Item")
    );
}

#[test]
fn the_palette_says_what_is_unclear_and_still_finds_commands() {
    let mut app = outpost(Config::default());
    say(&mut app, "add 3 crates in the gardn");
    assert!(app.shows("“gardn” is unclear. Did you mean “garden”?") && !app.editor.is_dirty());
    app.keys("Esc");
    say(&mut app, "add cube");
    assert_eq!(app.selected(), ["Cube"]);
}

#[test]
fn another_edit_withdraws_the_ghosts() {
    let mut app = outpost(Config::default());
    say(&mut app, "add 3 crates");
    app.command("add.cube");
    assert!(!app.shows("Accept"));
}

#[test]
fn a_room_that_is_moved_takes_its_contents() {
    let mut app = outpost(Config::default());
    tell(&mut app, "move the tool shed 10 m east").unwrap();
    assert_eq!(app.position("Chest"), vec3(33.0, 0.0, 0.0));
}

#[test]
fn a_door_goes_in_a_doorway_that_has_none() {
    let mut app = outpost(Config::default());
    tell(&mut app, "delete the nearest door and add a door here").unwrap();
    assert_eq!(selected_places(&app), [vec3(0.0, -6.0, 0.0)]);
}

#[test]
fn a_level_with_no_rooms_and_no_walkmesh_is_one_room() {
    let mut app = Harness::sample("courtyard");
    let document = app.editor.document().unwrap().clone();
    let mesh = generate(&document, &Default::default(), &Progress::default())
        .unwrap()
        .meshes
        .remove(0)
        .mesh;
    let ground = Level::of_mesh(&mesh, document.surfaces());
    tell(&mut app, "place 5 enemies in this room").unwrap();
    let places = selected_places(&app);
    for at in &places {
        let floor = ground.locate(*at).unwrap();
        assert!(
            floor.island == 0 && floor.point.xy().distance(at.xy()) < 0.01,
            "{at}"
        );
        assert!(
            places
                .iter()
                .all(|other| other == at || other.distance(*at) > 1.5),
            "{places:?}"
        );
    }
    let mut empty = Harness::scene("level", &[]);
    tell(&mut empty, "add a crate here").unwrap();
    assert_eq!(empty.position("Crate"), Vec3::ZERO);
}
