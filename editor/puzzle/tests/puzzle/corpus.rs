//! David W. Skinner's Microban, from the folder that `MAQUETTE_CORPUS` names.

use std::path::Path;

use maquette_puzzle::sokoban::{Collection, parse};

use crate::*;

fn read(name: &str) -> String {
    let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is not set");
    std::fs::read_to_string(Path::new(&corpus).join("sokoban").join(name)).unwrap()
}

fn microban() -> Collection {
    parse(&read("Microban.xsb")).unwrap()
}

/// Calls `check` with each level and the entry for it in a column, where there is one.
fn for_each_entry(column: &str, mut check: impl FnMut(&str, World, &str)) -> usize {
    let (collection, table) = (microban(), read("Microban.solutions.tsv"));
    let mut rows = table
        .lines()
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let column = rows
        .next()
        .unwrap()
        .iter()
        .position(|&name| name == column)
        .unwrap();
    let mut count = 0;
    for row in rows.filter(|row| row.get(column).is_some_and(|entry| !entry.is_empty())) {
        let level = &collection.levels[row[0].parse::<usize>().unwrap() - 1];
        check(
            &level.title,
            start(level.plan.as_ref().unwrap()),
            row[column],
        );
        count += 1;
    }
    count
}

#[test]
#[ignore = "needs Microban in MAQUETTE_CORPUS"]
fn microban_reads_cleanly_and_survives_being_written() {
    let collection = microban();
    assert_eq!(
        (collection.title.as_str(), collection.levels.len()),
        ("Microban", 155)
    );
    for (level, number) in collection.levels.iter().zip(1..) {
        assert_eq!(
            level.title.split(' ').next(),
            Some(number.to_string().as_str())
        );
        assert_eq!(level.plan.as_ref().unwrap().review(), []);
    }
    crate::sokoban::check_round_trip(&collection);
}

#[test]
#[ignore = "needs Microban in MAQUETTE_CORPUS"]
fn every_listed_solution_wins() {
    for column in ["move_optimal_lurd", "push_optimal_lurd"] {
        let count = for_each_entry(column, |title, mut world, solution| {
            assert!(
                !names(&play(&mut world, solution)).contains(&"Blocked"),
                "{title}"
            );
            assert!(world.is_solved(), "{title}");
        });
        assert!(count >= 144);
    }
}

#[test]
#[ignore = "needs Microban in MAQUETTE_CORPUS"]
fn the_solver_finds_every_listed_optimum() {
    let count = for_each_entry("optimal_moves", |title, world, optimum| {
        assert_eq!(fewest_inputs(&world), optimum.parse().ok(), "{title}");
    });
    assert_eq!(count, 144);
}
