//! The crate as its users see it.

mod corpus;
mod loading;
mod playing;
mod scenarios;
mod sokoban;
mod solving;

use std::ops::ControlFlow;

use maquette_puzzle::{Event, Input, Limits, Outcome, Plan, World, solve};

fn plan(grid: &str) -> Plan {
    Plan::from_grid(grid).unwrap()
}

fn start(plan: &Plan) -> World {
    World::new(plan).unwrap().0
}

fn play(world: &mut World, inputs: &str) -> Vec<Event> {
    Input::parse_all(inputs)
        .unwrap()
        .into_iter()
        .flat_map(|input| world.step(input))
        .collect()
}

/// The names of the events that are not mere motion.
fn names(events: &[Event]) -> Vec<&'static str> {
    events
        .iter()
        .filter(|event| !event.kind.is_motion())
        .map(|event| event.kind.name())
        .collect()
}

/// The length of the solver's solution, which is checked to win.
fn fewest_inputs(world: &World) -> Option<usize> {
    match solve(world, Limits::default(), |_| ControlFlow::Continue(())).outcome {
        Outcome::Solved(inputs) => {
            let mut world = world.clone();
            play(&mut world, &Input::spell(&inputs));
            assert!(world.is_solved());
            Some(inputs.len())
        }
        Outcome::Unsolvable => None,
        Outcome::GaveUp(reason) => panic!("{reason}"),
    }
}
