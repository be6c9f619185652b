//! Solves the levels of a Sokoban collection and prints what each took.
//!
//! `cargo run --release -p maquette-puzzle --example solve_collection -- FILE [LEVEL NUMBER]...`

use std::{error::Error, ops::ControlFlow, time::Instant};

use maquette_puzzle::{Limits, Outcome, World, sokoban, solve};

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("name a Sokoban collection")?;
    let chosen = arguments
        .map(|number| number.parse())
        .collect::<Result<Vec<usize>, _>>()?;
    let collection = sokoban::parse(&std::fs::read_to_string(path)?)?;

    println!("level\tinputs\tstates\tseconds\tshare of memory");
    for (level, number) in collection.levels.iter().zip(1..) {
        if !chosen.is_empty() && !chosen.contains(&number) {
            continue;
        }
        let Ok(plan) = &level.plan else {
            println!("{number}\tnot a valid level");
            continue;
        };
        let (world, _) = World::new(plan)?;
        let start = Instant::now();
        let search = solve(&world, Limits::default(), |_| ControlFlow::Continue(()));
        let seconds = start.elapsed().as_secs_f32();
        let progress = search.progress;
        let answer = match search.outcome {
            Outcome::Solved(inputs) => inputs.len().to_string(),
            Outcome::Unsolvable => "unsolvable".to_owned(),
            Outcome::GaveUp(_) => format!("{} or more", progress.depth),
        };
        println!(
            "{number}\t{answer}\t{}\t{seconds:.3}\t{:.3}",
            progress.states, progress.memory_share
        );
    }
    Ok(())
}
