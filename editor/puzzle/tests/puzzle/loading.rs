//! Turning plans into worlds, and what is said about faulty ones.

use glam::{IVec2, ivec2};
use maquette_puzzle::{Goal, LoadError, PieceId, PieceKind, Severity, Terrain};

use crate::*;

/// A grid with more pieces in its first row.
fn plan_with(grid: &str, pieces: &[(i32, PieceKind)]) -> Plan {
    let mut plan = plan(grid);
    for (x, kind) in pieces {
        plan.add(ivec2(*x, 0), kind.clone());
    }
    plan
}

fn spawn(name: &str) -> PieceKind {
    PieceKind::Spawn {
        name: name.to_owned(),
    }
}

#[track_caller]
fn check(plan: &Plan, expected: &[(&str, Option<usize>)]) {
    let findings = plan.review();
    let found: Vec<_> = findings
        .iter()
        .map(|finding| (finding.code(), finding.culprit.map(|id| id.0)))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn a_level_needs_a_player() {
    assert_eq!(World::new(&plan(".>")).unwrap_err(), LoadError::NoPlayer);
    check(
        &Plan::default(),
        &[("no_player", None), ("no_stairs", None)],
    );
    assert_eq!(plan(".>").review()[0].severity(), Severity::Error);
}

#[test]
fn the_first_of_two_is_kept_with_a_warning() {
    let plan = plan_with(
        "PBP>",
        &[
            (1, PieceKind::Duck),
            (3, PieceKind::SecretDoor { group: 1 }),
        ],
    );
    check(
        &plan,
        &[
            ("extra_player", Some(2)),
            ("shared_cell", Some(4)),
            ("shared_fixture_cell", Some(5)),
        ],
    );
    let (world, warnings) = World::new(&plan).unwrap();
    assert_eq!(warnings, plan.review());
    assert_eq!(
        warnings[1].message,
        "the duck at (1, 0) is left out: the box is in the same cell"
    );
    assert_eq!(world.to_grid().unwrap(), "PB.>");
    assert_eq!(world.cell(PieceId(4)), None);
}

#[test]
fn the_player_outranks_an_earlier_body() {
    check(
        &plan_with("B>", &[(0, PieceKind::Player)]),
        &[("shared_cell", Some(0))],
    );
}

#[test]
fn misplaced_pieces_are_found() {
    let boxes = [2, 3, 9].map(|x| (x, PieceKind::Box));
    check(
        &plan_with("P>#%", &boxes),
        &[
            ("piece_in_wall", Some(2)),
            ("piece_in_wall", Some(3)),
            ("piece_outside_map", Some(4)),
        ],
    );
    check(
        &plan_with("~>", &[(0, PieceKind::Player)]),
        &[("player_on_water", Some(1))],
    );
}

#[test]
fn a_player_in_a_wall_can_walk_out() {
    let plan = plan_with("#>", &[(0, PieceKind::Player)]);
    check(&plan, &[("piece_in_wall", Some(1))]);
    assert_eq!(fewest_inputs(&start(&plan)), Some(1));
}

#[test]
fn loose_wiring_is_found() {
    check(&plan("PrRpDS>"), &[]);
    check(&plan("PbR>"), &[("door_without_key", Some(2))]);
    check(
        &plan("PDS>"),
        &[
            ("door_without_plate", Some(1)),
            ("door_without_plate", Some(2)),
        ],
    );

    let mut plan = plan("Pp");
    check(
        &plan,
        &[("no_stairs", None), ("plate_without_door", Some(1))],
    );
    plan.options.goal = Goal::Group(1);
    check(&plan, &[]);
    plan.options.goal = Goal::Group(2);
    check(
        &plan,
        &[
            ("goal_without_plates", None),
            ("plate_without_door", Some(1)),
        ],
    );
}

#[test]
fn an_unknown_or_blocked_spawn_falls_back_to_the_players_cell() {
    let plan = plan_with(
        "P..B>",
        &[(1, spawn("gate")), (2, spawn("gate")), (3, spawn("loft"))],
    );
    check(
        &plan,
        &[("duplicate_spawn", Some(4)), ("blocked_spawn", Some(5))],
    );
    let arrival = |name| World::at_spawn(&plan, name).unwrap().0.player_cell().x;
    assert_eq!(["gate", "loft", "cellar"].map(arrival), [1, 0, 0]);
}

#[test]
fn loading_settles_the_level_without_flipping_toggles() {
    let plan = plan_with(
        "Pp~~DOT",
        &[
            (1, PieceKind::Duck),
            (2, PieceKind::HeavyBox),
            (3, PieceKind::Box),
        ],
    );
    let mut world = start(&plan);
    assert_eq!(world.to_grid().unwrap(), "Pu=~//T");
    assert!(world.is_pressed(PieceId(1)) && world.is_open(PieceId(2)));
    assert_eq!(play(&mut world, "W"), []);
}

#[test]
fn a_cell_listed_twice_takes_its_last_terrain() {
    let mut plan = plan("P#.");
    plan.terrain.extend([
        (ivec2(1, 0), Terrain::Water),
        (ivec2(2, 0), Terrain::StrongWall),
    ]);
    assert_eq!(start(&plan).to_grid().unwrap(), "P~#");
}

#[test]
fn cells_may_lie_at_the_ends_of_the_number_line() {
    let mut plan = Plan::default();
    let cells = [IVec2::MAX, IVec2::MAX - IVec2::X, IVec2::MIN];
    plan.terrain
        .extend(cells.map(|cell| (cell, Terrain::Floor)));
    plan.add(cells[0], PieceKind::Player);
    plan.add(cells[2], PieceKind::Duck);
    let mut world = start(&plan);
    assert_eq!(names(&play(&mut world, "RDL")), ["Blocked", "Blocked"]);
    assert_eq!(world.player_cell(), cells[1]);
    assert_eq!(world.to_grid(), None);
}

#[test]
fn a_grid_names_its_bad_symbol() {
    let error = Plan::from_grid("P. .?").unwrap_err();
    assert_eq!(
        error.to_string(),
        "row 2, column 2: '?' is not a terrain or a piece"
    );
}
