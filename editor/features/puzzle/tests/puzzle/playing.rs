//! Playing and solving in the viewport.

use std::time::Duration;

use glam::IVec2;
use maquette_puzzle::Direction;
use maquette_ui::{Event, Key};

use crate::harness::Harness;

const TWO_LEVELS: &str = "; One\n#####\n#@$.#\n#####\n\n; Two\n######\n#.$ @#\n######\n";

fn player(app: &Harness) -> [i32; 2] {
    app.world().unwrap().player_cell().into()
}

fn press(app: &mut Harness, key: Key, repeat: bool) {
    app.send(Event::KeyPressed {
        key,
        physical: key,
        text: None,
        repeat,
    });
}

fn corridor() -> Harness {
    let mut app = Harness::puzzle();
    app.place("Stairs (Up)", &[[15, 1]]);
    app.place("Player", &[[0, 1]]);
    app
}

#[test]
fn a_held_key_repeats_every_180_ms_and_an_action_comes_first() {
    let mut app = corridor();
    app.keys("F5");
    press(&mut app, Key::Right, false);
    press(&mut app, Key::Right, true);
    app.wait(Duration::from_millis(179));
    assert_eq!(player(&app), [1, 1]);
    app.wait(Duration::from_millis(361));
    assert_eq!(player(&app), [4, 1]);

    app.wait(Duration::from_millis(179));
    app.keys("Q");
    app.wait(Duration::from_millis(100));
    assert_eq!(
        (player(&app), app.world().unwrap().facing()),
        ([4, 1], Direction::Up)
    );
    app.wait(Duration::from_millis(80));
    app.send(Event::KeyReleased {
        physical: Key::Right,
    });
    app.wait(Duration::from_secs(1));
    assert_eq!(player(&app), [5, 1]);
}

/// How far to the right the sprite that is drawn in front of all others is, in cells.
fn drawn_x(app: &Harness, start: f32) -> f32 {
    let scene = app.editor.tab().unwrap().render_scene();
    let sprites = (0..scene.slot_count()).filter_map(|slot| scene.item(slot));
    let front = sprites
        .max_by(|a, b| {
            a.world_from_local
                .translation
                .z
                .total_cmp(&b.world_from_local.translation.z)
        })
        .unwrap();
    let side =
        app.editor.document().unwrap().piece_grid().side as f32 / maquette_scene::PIXELS_PER_METRE;
    front.world_from_local.translation.x / side - start
}

#[test]
fn a_step_is_tweened_and_only_a_late_key_waits_for_its_end() {
    let mut app = corridor();
    app.keys("F5");
    let start = drawn_x(&app, 0.0);
    let at_after = |app: &mut Harness, milliseconds| {
        app.wait(Duration::from_millis(milliseconds));
        app.send(Event::Woken);
        (
            (drawn_x(app, start) * 100.0).round() / 100.0,
            player(app)[0],
        )
    };
    app.keys("Right");
    assert_eq!(at_after(&mut app, 45), (0.25, 1));
    app.keys("Right");
    assert_eq!(at_after(&mut app, 135), (1.75, 2));
    app.keys("Right");
    assert_eq!(at_after(&mut app, 0), (1.75, 2));
    assert_eq!(at_after(&mut app, 45 + 90), (2.5, 3));
    assert_eq!(at_after(&mut app, 1000), (3.0, 3));
    assert!(
        !app.editor
            .tab()
            .unwrap()
            .preview
            .as_ref()
            .unwrap()
            .is_moving()
    );
}

#[test]
fn buttons_step_undo_and_restart_and_no_key_edits() {
    let mut app = corridor();
    let before = app.document_text();
    app.click_all(&[
        "Play",
        "Walk right",
        "Walk right",
        "Walk right",
        "Undo Step",
    ]);
    app.keys("Delete H Z");
    assert_eq!(player(&app), [1, 1]);
    app.click("Grab or put down");
    assert!(app.shows("2  The way is blocked at"));
    app.keys("R");
    assert!(player(&app) == [0, 1] && !app.shows("Blocked"));

    app.keys(&["D"; 15].join(" "));
    assert!(app.shows("Finished in 15 steps"));
    app.click("Stop");
    assert_eq!(app.document_text(), before);
}

#[test]
fn the_sample_is_solved_shown_and_followed_down_its_stairs_and_back() {
    let mut app = Harness::sample("puzzle");
    let walls = app.sketch("Walls");
    app.click("Solve");
    assert!(app.shows("Solvable in 49 inputs") && app.shows("Showing the solution"));
    app.wait(Duration::from_secs(10));
    assert!(app.shows("Finished in 49 steps"));
    assert_ne!(
        app.sketch("Walls"),
        walls,
        "a smashed wall leaves the picture"
    );

    app.keys("Z Left");
    assert!(app.shows("Cellar") && player(&app) == [2, 1]);
    assert!(
        app.shows("Took Stairs"),
        "the stairs' event can still be read below them"
    );
    app.keys("Z");
    assert_eq!(player(&app), [3, 5]);
    app.keys("Esc");
    assert!(app.sketch("Walls") == walls && app.shows("Show Solution") && !app.editor.is_dirty());

    app.click("Allow grabbing");
    assert!(!app.shows("Show Solution"));
    app.click("Solve");
    assert!(app.shows("Unsolvable") && app.world().is_none());
}

#[test]
fn a_search_can_be_cancelled_and_holds_nothing_up() {
    let mut app = Harness::puzzle();
    app.place("Stairs (Up)", &[[0, 0]]);
    app.place("Player", &[[12, 9]]);
    app.place(
        "Box",
        &[[3, 3], [5, 3], [7, 3], [9, 3], [3, 6], [5, 6], [7, 6]],
    );
    app.place("Secret Door", &[[1, 0], [0, 1]]);
    app.place("Pressure Plate (Heavy)", &[[8, 8]]);
    app.wire("Pressure Plate handle", [1, 0]);
    app.editor.run("puzzle.solve", "").unwrap();

    let later = Duration::from_secs(1000);
    app.editor.handle(later, Event::Woken);
    assert!(app.shows("Solving, in at most 1 GiB"));
    assert!(app.editor.run("puzzle.solve", "").is_err());
    let cancel = app.editor.locate("Cancel").unwrap();
    for event in [
        Event::PointerMoved(cancel),
        Event::ButtonPressed(maquette_ui::Button::Left),
        Event::ButtonReleased(maquette_ui::Button::Left),
    ] {
        app.editor.handle(later, event);
    }
    app.editor.finish_work();
    assert!(!app.shows("Solving") && !app.shows("Unsolvable"));
}

#[test]
fn a_collection_has_a_list_of_levels_that_are_each_played_and_painted() {
    let mut app = Harness::new();
    let path = app.path("pair.xsb");
    std::fs::write(&path, TWO_LEVELS).unwrap();
    app.open(&path).unwrap();
    app.keys("F5 D");
    app.click("Play Next Level");
    assert_eq!(player(&app), [4, 1]);
    app.keys("Esc");

    app.click("1. One");
    app.keys("PageDown");
    let second = app.position("Two");
    app.click_at(maquette_ui::Button::Left, second + super::at([3, 1]));
    app.click("Solve");
    assert!(app.shows("Unsolvable"));
    let copy = app.path("copy.sok");
    app.run("file.export_to", &format!("{copy:?}")).unwrap();
    let written = std::fs::read_to_string(copy).unwrap();
    assert!(
        written.contains("#@$.#") && written.contains("#.$#@#"),
        "{written}"
    );
    assert_eq!(
        maquette_scene::PieceGrid::USUAL.cell_at(second + super::at([0, 0])),
        IVec2::new(11, 0)
    );
}

#[test]
fn a_puzzle_keeps_its_pieces_in_their_cells_and_plays_at_another_cell_size() {
    let mut app = Harness::sample("puzzle");
    let grid = maquette_scene::PieceGrid { side: 24 };
    let cell = maquette_scene::PieceGrid::USUAL.cell_at(app.position("Player"));
    app.run("puzzle.set_cell_size", "24").unwrap();
    assert_eq!(app.position("Player"), grid.middle_of(cell));
    assert!((app.bounds("Player").size().x - grid.metres()).abs() < 1e-5);
    assert!(app.shows("tiles, and this puzzle's are 24×24"));

    let larger = app
        .document_text()
        .replace("size: (16, 16)", "size: (24, 24)");
    std::fs::write(app.path("large.level"), larger).unwrap();
    let path = format!("{:?}", app.path("large.level"));
    app.run("file.open_path", &path).unwrap();
    assert!(app.shows("No problems"));
    app.command("puzzle.solve");
    assert!(app.shows("Solvable in"));
}

#[test]
fn stairs_to_a_level_that_is_missing_name_it() {
    let mut app = Harness::puzzle();
    app.place("Player", &[[0, 1]]);
    app.place("Stairs (Up)", &[[1, 1]]);
    app.run("edit.set_field", r#"("level", Text("attic"))"#)
        .unwrap();
    app.keys("F5 Right");
    assert!(app.shows("stairs lead nowhere: “attic” is neither a level here nor a file"));
}
