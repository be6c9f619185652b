//! Compares each search with a slower one on random levels.

use std::collections::VecDeque;

use fastrand::Rng;
use glam::IVec2;
use rustc_hash::FxHashSet;

use super::*;
use crate::{Goal, PieceKind, Plan, Terrain, sokoban};

/// Tries every input on whole worlds, with no packing, bound or pruning.
fn fewest_by_brute_force(start: &World) -> Option<usize> {
    let mut seen = FxHashSet::default();
    let mut pending = VecDeque::from([(start.clone(), 0)]);
    while let Some((world, depth)) = pending.pop_front() {
        if world.is_solved() {
            return Some(depth);
        }
        for input in Input::ALL {
            let mut next = world.clone();
            next.step(input);
            if next.is_solved()
                || (next.stairs_entered().is_none() && seen.insert(next.state.clone()))
            {
                pending.push_back((next, depth + 1));
            }
        }
    }
    None
}

type Method = fn(&World, &mut Watch) -> Result<Option<Vec<Input>>, Reason>;

/// Also checks that the solution wins.
fn fewest_by(method: Method, world: &World) -> Option<usize> {
    let mut report = |_| ControlFlow::Continue(());
    let inputs = method(world, &mut Watch::new(Limits::default(), &mut report)).unwrap()?;
    let mut world = world.clone();
    for &input in &inputs {
        world.step(input);
    }
    assert!(world.is_solved(), "{} does not win", Input::spell(&inputs));
    Some(inputs.len())
}

fn random_level(rng: &mut Rng) -> World {
    let mut symbols = vec![b'P', b'>'];
    for (choices, count) in [("BHHrA$u", 2), ("ph", 2), ("DCOTSR", 2), ("#%~~", 2)] {
        symbols.extend((0..rng.usize(1..=count)).filter_map(|_| rng.choice(choices.bytes())));
    }
    symbols.resize(12, b'.');
    rng.shuffle(&mut symbols);
    let rows: Vec<_> = symbols.chunks(4).map(String::from_utf8_lossy).collect();

    let mut plan = Plan::from_grid(&rows.join(" ")).unwrap();
    plan.options.allow_grab = rng.u8(..4) != 0;
    plan.options.max_push_chain = rng.choice([None, None, Some(0), Some(1)]).flatten();
    plan.options.goal = if rng.bool() {
        Goal::Stairs
    } else {
        Goal::Group(1)
    };
    let mut world = World::new(&plan).unwrap().0;
    for _ in 0..rng.usize(..4) {
        world.step(rng.choice(Input::ALL).unwrap());
    }
    world
}

/// Half of these are mirrored, to exercise the merging of mirror images.
fn random_sokoban(rng: &mut Rng) -> World {
    let mut cells: Vec<_> = (0..25)
        .map(|index| IVec2::new(index % 5, index / 5))
        .collect();
    let is_mirrored = rng.bool();
    let pick = |rng: &mut Rng, cells: &[IVec2], count| {
        let mut picked = rng.choose_multiple(cells.iter().copied(), count);
        if is_mirrored {
            picked.truncate(count.div_ceil(2));
            picked.extend(
                picked
                    .clone()
                    .iter()
                    .map(|cell| IVec2::new(4 - cell.x, cell.y)),
            );
        }
        cells
            .iter()
            .copied()
            .filter(|cell| picked.contains(cell))
            .collect::<Vec<_>>()
    };
    let walls = pick(rng, &cells, 4);
    cells.retain(|cell| !walls.contains(cell));
    let count = rng.usize(1..=4);
    let targets = pick(rng, &cells, count);

    let mut plan = Plan {
        options: sokoban::OPTIONS,
        ..Plan::default()
    };
    plan.terrain
        .extend(cells.iter().map(|&cell| (cell, Terrain::Floor)));
    // Boxes at the edge are mostly stuck from the start, so those cells are used last.
    rng.shuffle(&mut cells);
    cells.sort_by_key(|cell| (cell.x % 4 == 0 || cell.y % 4 == 0) && !targets.contains(cell));
    plan.add(cells[targets.len()], PieceKind::Player);
    for (&target, &cell) in targets.iter().zip(&cells) {
        plan.add(
            target,
            PieceKind::Plate {
                heavy: true,
                group: sokoban::GROUP,
            },
        );
        plan.add(cell, PieceKind::HeavyBox);
    }
    World::new(&plan).unwrap().0
}

#[track_caller]
fn compare(
    levels: usize,
    generate: fn(&mut Rng) -> World,
    fast: Method,
    slow: fn(&World) -> Option<usize>,
) {
    let mut rng = Rng::with_seed(7);
    let mut solved = 0;
    for world in std::iter::repeat_with(|| generate(&mut rng))
        .filter(|world| !world.is_solved())
        .take(levels)
    {
        let fewest = fewest_by(fast, &world);
        assert_eq!(fewest, slow(&world), "\n{}", world.to_grid().unwrap());
        solved += usize::from(fewest.is_some());
    }
    assert!(
        (levels / 5..levels * 4 / 5).contains(&solved),
        "{solved} of {levels} is a poor mix"
    );
}

#[test]
fn the_general_search_agrees_with_brute_force() {
    compare(1500, random_level, steps::search, fewest_by_brute_force);
}

#[test]
fn the_push_search_agrees_with_the_general_one() {
    let pushes: Method = |world, watch| {
        assert!(pushes::applies(world));
        pushes::search(world, watch)
    };
    compare(600, random_sokoban, pushes, |world| {
        fewest_by(steps::search, world)
    });
}

/// The general search skips waiting, and a step skips the reactions after a plain walk.
#[test]
fn every_step_leaves_the_level_at_rest() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..500 {
        let mut world = random_level(&mut rng);
        for _ in 0..40 {
            world.step(rng.choice(Input::ALL).unwrap());
            let mut events = Vec::new();
            crate::rules::Step::new(&world.board, &mut world.state, Some(&mut events)).react();
            assert_eq!(events, []);
        }
    }
}
