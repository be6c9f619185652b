//! `maquette play` and `maquette solve`.

use std::{
    ops::ControlFlow,
    path::Path,
    time::{Duration, Instant},
};

use maquette_puzzle::{
    Input, Limits, Outcome as Found, World,
    documents::{Level, levels},
};
use maquette_scene::{FileError, Graph};
use maquette_workbench::formats::Formats;
use serde_json::json;

use crate::{
    convert::read_and_warn,
    outcome::{Answer, Outcome, print, say},
};

const BETWEEN_REPORTS: Duration = Duration::from_secs(2);

/// Plays moves, and prints what happens. The answer is yes whether or not they finish the level.
pub fn play(formats: &Formats, path: &Path, level: usize, moves: &str, as_json: bool) -> Outcome {
    let inputs = Input::parse_all(moves).map_err(|error| format!("--moves: {error}"))?;
    let (mut world, names) = load(formats, path, level)?;
    let mut events = Vec::new();
    for (step, input) in (1..).zip(inputs) {
        events.extend(
            world
                .step(input)
                .into_iter()
                .filter(|event| !event.kind.is_motion())
                .map(|event| (step, event)),
        );
    }
    let entity = |event: &maquette_puzzle::Event| event.piece.map(|piece| names[piece.0].as_str());
    if as_json {
        let log = events.iter().map(|(step, event)| json!({ "step": step, "event": event.kind.name(), "entity": entity(event), "cell": event.cell }));
        print(format!(
            "{:#}",
            json!({
                "solved": world.is_solved(),
                "events": Vec::from_iter(events.iter().map(|(_, event)| event.kind.name())),
                "log": Vec::from_iter(log),
                "player": world.player_cell(),
                "facing": world.facing().letter(),
                "holding": world.held().is_some(),
            })
        ));
    } else {
        for (step, event) in &events {
            print(
                format!(
                    "{step:>4}  {:<16} {}, {}  {}",
                    event.kind.name(),
                    event.cell.x,
                    event.cell.y,
                    entity(event).unwrap_or_default()
                )
                .trim_end(),
            );
        }
        world
            .to_grid()
            .into_iter()
            .for_each(|grid| print(grid.trim_end()));
        print(if world.is_solved() {
            "solved"
        } else {
            "not solved"
        });
    }
    Ok(Answer::Yes)
}

pub fn solve(
    formats: &Formats,
    path: &Path,
    level: usize,
    mebibytes: usize,
    as_json: bool,
) -> Outcome {
    let (world, _) = load(formats, path, level)?;
    let mut reported = Instant::now();
    let search = maquette_puzzle::solve(
        &world,
        Limits {
            memory_bytes: mebibytes.saturating_mul(1 << 20),
        },
        |progress| {
            if reported.elapsed() >= BETWEEN_REPORTS {
                reported = Instant::now();
                say!(
                    "{} states, {} inputs deep, {:.0}% of {mebibytes} MiB",
                    progress.states,
                    progress.depth,
                    progress.memory_share * 100.0
                );
            }
            ControlFlow::Continue(())
        },
    );
    let states = search.progress.states;
    let (status, moves, summary) = match &search.outcome {
        Found::Solved(inputs) => (
            "solved",
            Some(Input::spell(inputs)),
            format!("solved in {} input{}", inputs.len(), plural(inputs.len())),
        ),
        Found::Unsolvable => ("unsolvable", None, "unsolvable".to_owned()),
        Found::GaveUp(reason) => ("gave_up", None, format!("gave up: {reason}")),
    };
    if as_json {
        print(format!(
            "{:#}",
            json!({ "status": status, "moves": moves, "length": moves.as_ref().map(String::len), "states": states })
        ));
    } else {
        print(format!(
            "{summary} ({states} state{} searched)",
            plural(states as usize)
        ));
        moves.iter().for_each(print);
    }
    Ok(if moves.is_some() {
        Answer::Yes
    } else {
        Answer::No
    })
}

fn plural(count: usize) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// Loads a level by its number, with the names of its pieces.
fn load(formats: &Formats, path: &Path, number: usize) -> Result<(World, Vec<String>), FileError> {
    let document = read_and_warn(formats, path)?;
    let graph = Graph::new(&document);
    let levels = levels(&graph);
    let top = number.checked_sub(1).and_then(|index| levels.get(index));
    let top = top.ok_or_else(|| {
        FileError::new(
            path,
            format!(
                "there is no level {number}: they are numbered from 1 to {}",
                levels.len()
            ),
        )
    })?;
    let level = Level::new(&document, &graph, *top);
    let (world, warnings) = level
        .load(None)
        .map_err(|fault| FileError::new(path, fault.message))?;
    warnings
        .iter()
        .for_each(|fault| say!("warning: {}: {}", path.display(), fault.message));
    Ok((
        world,
        level
            .entities()
            .iter()
            .map(|&slot| graph[slot].node.name.clone())
            .collect(),
    ))
}
