//! Every guided tour can be finished, by its user and by Show Me.

use std::time::Duration;

use glam::UVec2;
use maquette_shell::Config;
use maquette_ui::{Density, Theme};
use maquette_workbench::tour::Tour;

use crate::harness::Harness;

/// Takes each tour. `press` does what the tour is pointing at.
fn take_every_tour(density: Density, size: UVec2, press: fn(&mut Harness)) {
    let mut unfinished = Vec::new();
    for tour in crate::registry().all::<Tour>() {
        let theme = Theme::built_in("dark", density).unwrap();
        let mut app = Harness::with(
            Config {
                theme,
                ..Config::default()
            },
            size,
            1.0,
        );
        app.click(&tour.title);
        for _ in 0..tour.steps.len() * 5 {
            if app.shows("Press here") {
                press(&mut app);
            }
        }
        let last = format!("{0} of {0}", tour.steps.len());
        if app.shows(&last) {
            app.click("Finish");
            assert!(!app.shows(&last));
        } else {
            let widgets = app.editor.widgets();
            unfinished.extend(
                widgets
                    .into_iter()
                    .map(|widget| widget.label)
                    .filter(|label| label.starts_with(&tour.title))
                    .take(1),
            );
            unfinished.push(format!("{} is stuck", tour.title));
        }
    }
    assert_eq!(unfinished, [""; 0]);
}

#[test]
fn show_me_finishes_every_tour() {
    take_every_tour(Density::Compact, UVec2::new(1366, 768), |app| {
        app.click("Show Me");
        app.wait(Duration::from_secs(4));
    });
}

#[test]
fn fingers_finish_every_tour_on_a_tablet() {
    take_every_tour(Density::Touch, UVec2::new(1024, 768), |app| {
        let from = app.place_of("Press here");
        let to = app.editor.locate("Let go here").unwrap_or(from);
        app.stroke(&[from], &[to]);
    });
}

#[test]
fn the_puzzle_is_won_when_its_tour_says_so() {
    let mut app = Harness::new();
    app.click("Make a puzzle");
    for _ in 0..6 {
        app.click("Show Me");
        app.wait(Duration::from_secs(1));
    }
    assert!(
        app.shows("That won it")
            && app.shows("Finished in 3 steps")
            && app.shows("No problems found")
    );
}

#[test]
fn the_puzzle_tour_takes_steps_from_the_keyboard() {
    let mut app = Harness::new();
    app.click("Make a puzzle");
    for _ in 0..3 {
        app.click("Show Me");
        app.wait(Duration::from_secs(1));
    }
    for (key, step) in [("W", 4), ("S", 4), ("D", 5), ("Right", 6), ("D", 7)] {
        app.keys(key);
        app.wait(Duration::from_secs(1));
        assert!(app.shows(&format!("{step} of 8")), "after {key}");
    }
    assert!(app.shows("Finished in 5 steps"));
}
