//! The rules, case by case, from `scenarios.json`.

use serde::Deserialize;

use crate::*;

#[derive(Deserialize)]
struct Scenario {
    name: String,
    start: Vec<String>,
    inputs: String,
    end: Vec<String>,
    facing: char,
    holding: bool,
    events: Vec<String>,
}

#[test]
fn every_scenario_ends_as_written() {
    let scenarios: Vec<Scenario> = serde_json::from_str(include_str!("scenarios.json")).unwrap();
    assert_eq!(scenarios.len(), 51);
    for scenario in scenarios {
        let name = scenario.name;
        let mut world = start(&plan(&scenario.start.join("\n")));
        let events = play(&mut world, &scenario.inputs);
        assert_eq!(world.to_grid().unwrap(), scenario.end.join("\n"), "{name}");
        assert_eq!(world.facing().letter(), scenario.facing, "{name}");
        assert_eq!(world.held().is_some(), scenario.holding, "{name}");
        assert_eq!(names(&events), scenario.events, "{name}");
    }
}
