//! Options, events and queries, which the scenarios do not cover.

use glam::ivec2;
use maquette_puzzle::{Direction, EventKind, Goal, PieceId, Terrain};

use crate::*;

#[test]
fn inputs_read_in_either_case_and_name_a_bad_letter() {
    assert_eq!(Input::parse_all("udlr GQEW\n").unwrap(), Input::ALL);
    assert_eq!(Input::spell(&Input::ALL), "UDLRGQEW");
    let error = Input::parse_all("UUé").unwrap_err();
    assert!(
        error.to_string().starts_with("'é' at position 3"),
        "{error}"
    );
}

#[test]
fn a_chain_longer_than_the_limit_is_blocked() {
    let mut plan = plan("PB.B..");
    plan.options.max_push_chain = Some(1);
    assert_eq!(names(&play(&mut start(&plan), "RR")), ["Blocked"]);
}

#[test]
fn grabbing_can_be_forbidden() {
    let mut plan = plan("P B");
    plan.options.allow_grab = false;
    assert_eq!(names(&play(&mut start(&plan), "G")), ["Blocked"]);
}

#[test]
fn a_swing_that_fails_at_the_side_smashes_nothing() {
    let mut world = start(&plan("P# H%"));
    assert_eq!(names(&play(&mut world, "GQ")), ["Grabbed", "Blocked"]);
    assert_eq!(world.changed_terrain(), []);
}

#[test]
fn motion_events_say_who_went_where() {
    let mut world = start(&plan("PB. ..."));
    let (player, body) = (Some(PieceId(0)), Some(PieceId(1)));
    let event = |kind, piece, x, y| Event {
        kind,
        piece,
        cell: ivec2(x, y),
    };
    assert_eq!(
        play(&mut world, "RGE"),
        [
            event(
                EventKind::Turned {
                    facing: Direction::Right
                },
                player,
                0,
                0
            ),
            event(EventKind::Moved { from: ivec2(1, 0) }, body, 2, 0),
            event(EventKind::Moved { from: ivec2(0, 0) }, player, 1, 0),
            event(EventKind::Grabbed, body, 2, 0),
            event(EventKind::Swung { from: ivec2(2, 0) }, body, 1, 1),
            event(
                EventKind::Turned {
                    facing: Direction::Down
                },
                player,
                1,
                0
            ),
        ]
    );
    assert_eq!(world.held(), body);
}

#[test]
fn queries_follow_sunk_and_smashed_things() {
    let mut world = start(&plan("P~ H%"));
    let before = world.clone();
    play(&mut world, "GQG");
    let heavy = PieceId(1);
    assert_eq!(
        (world.cell(heavy), world.sunk_cell(heavy)),
        (None, Some(ivec2(1, 0)))
    );
    assert_eq!(
        world.changed_terrain(),
        [
            (ivec2(1, 0), Terrain::FilledWater),
            (ivec2(1, 1), Terrain::Floor)
        ]
    );
    assert_eq!(world.terrain(ivec2(-5, 0)), Terrain::StrongWall);
    assert_eq!(world.cell(PieceId(99)), None);
    assert_eq!(before.to_grid().unwrap(), "P~\nH%");
}

#[test]
fn fruit_and_coins_are_counted_apart() {
    let mut world = start(&plan("PA$A"));
    play(&mut world, "RRR");
    assert_eq!((world.fruit_eaten(), world.coins_collected()), (2, 1));
}

#[test]
fn stairs_solve_for_good_and_a_group_only_while_active() {
    let mut plan = plan("P>p.");
    let mut world = start(&plan);
    play(&mut world, "R");
    assert_eq!(world.stairs_entered(), Some(PieceId(1)));
    play(&mut world, "W");
    assert!(world.is_solved() && world.stairs_entered().is_none());

    plan.options.goal = Goal::Group(1);
    let mut world = start(&plan);
    let solved = ["R"; 3].map(|input| {
        play(&mut world, input);
        world.is_solved()
    });
    assert_eq!(solved, [false, true, false]);
}
