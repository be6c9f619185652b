//! A seeded monkey at the pointer, the keys, a touch screen and the palette, in every workspace.

use std::{path::Path, time::Duration};

use fastrand::Rng;
use glam::{UVec2, Vec2, vec2};
use maquette_core::{Config, command_reference, sample_names};
use maquette_scene::{Document, Progress, from_text, to_text};
use maquette_ui::{Event, Phase, Role};

use crate::{
    characters::assert_within_limits,
    harness::{Harness, rounds},
    random_input::act,
};

const SCREEN: UVec2 = UVec2::new(1100, 720);
const STEPS: u64 = 400;
const TOP_BAR: f32 = 40.0;
/// These leave the document, or the editor.
const FORBIDDEN: [&str; 7] = [
    "file.",
    "kotor.",
    "script.",
    "prefab.open",
    "edit.settings",
    "view.character_editor",
    "panels.",
];

struct Monkey {
    app: Harness,
    random: Rng,
    commands: Vec<String>,
    /// The document as it was last found valid.
    checked: Option<Document>,
}

impl Monkey {
    fn step(&mut self) {
        let (app, random) = (&mut self.app, &mut self.random);
        match random.u8(..10) {
            0 => _ = app.run(&self.commands[random.usize(..self.commands.len())], ""),
            1 => {
                let area = app.editor.viewpoint().unwrap().rect();
                let at = area.min + area.size() * vec2(random.f32(), random.f32());
                let fingers = random.u64(1..4);
                let travel =
                    vec2(random.f32() - 0.5, random.f32() - 0.5) * [0.0, 200.0][random.usize(..2)];
                let last = [Phase::Up, Phase::Up, Phase::Cancelled][random.usize(..3)];
                for (phase, share) in [
                    (Phase::Down, 0.0),
                    (Phase::Moved, 0.5),
                    (Phase::Moved, 1.0),
                    (last, 1.0),
                ] {
                    for finger in 0..fingers {
                        let spread =
                            Vec2::from_angle(finger as f32 * 2.0 + share * travel.x / 100.0)
                                * finger as f32
                                * 40.0;
                        app.send(Event::Touched {
                            finger,
                            phase,
                            at: at + spread + travel * share,
                        });
                    }
                    app.wait(Duration::from_millis([0, 10, 10, 600][random.usize(..4)]));
                }
            }
            _ => act(app, random),
        }
        // A file dialog would let it write anywhere.
        for _ in 0..3 {
            if app
                .editor
                .widgets()
                .iter()
                .any(|widget| widget.role == Role::Dialog)
            {
                app.keys("Esc");
            } else {
                break;
            }
        }
        // A double click on an instance opens its prefab.
        let widgets = app.editor.widgets();
        let documents = widgets
            .iter()
            .filter(|widget| widget.role == Role::Tab && widget.rect.min.y < TOP_BAR);
        if documents.count() > 1 {
            app.command("file.close");
        }
    }

    fn check(&mut self) {
        let document = self.app.editor.document().unwrap();
        if self.checked.as_ref() != Some(document) {
            let text = to_text(document, None);
            let reloaded =
                from_text(&text, Path::new("monkey.level"), &Progress::default()).unwrap();
            assert_same(&to_text(&reloaded, None), &text, "opening what was saved");
            self.checked = Some(document.clone());
        }
    }
}

/// Documents are long, so a failure shows only the first lines that differ.
#[track_caller]
fn assert_same(found: &str, expected: &str, after: &str) {
    let difference = found.lines().zip(expected.lines()).find(|(a, b)| a != b);
    assert!(found == expected, "after {after}: {difference:?}");
}

fn play(seed: u64) {
    let mut app = Harness::with(Config::default(), SCREEN, 1.0);
    let sample = sample_names()
        .nth(seed as usize % sample_names().count())
        .unwrap();
    app.open(Path::new(&format!("sample:{sample}"))).unwrap();
    let reference = command_reference();
    let names = reference
        .lines()
        .filter_map(|line| line.strip_suffix("` |")?.rsplit_once('`'))
        .map(|(_, name)| name.to_owned());
    let commands = names
        .filter(|name| !FORBIDDEN.iter().any(|start| name.starts_with(start)))
        .collect();
    let before = app.document_text();
    let mut monkey = Monkey {
        app,
        random: Rng::with_seed(seed),
        commands,
        checked: None,
    };
    for _ in 0..STEPS {
        monkey.step();
        monkey.check();
    }

    let mut app = monkey.app;
    app.send(Event::FocusChanged(false));
    app.keys("Esc Esc Esc");
    app.command("mode.arrange");
    assert_within_limits(&app);
    let after = app.document_text();
    let steps = (0..)
        .take_while(|_| app.run("edit.undo", "").is_ok())
        .count();
    assert_same(&app.document_text(), &before, "undoing everything");
    (0..steps).for_each(|_| app.command("edit.redo"));
    assert_same(&app.document_text(), &after, "redoing everything");
}

#[test]
fn every_step_leaves_a_valid_document_and_undoing_everything_returns_to_the_start() {
    let first = rounds("MAQUETTE_FIRST_SEED", 0);
    let seeds = first..first + rounds("MAQUETTE_MONKEY_STEPS", 4_000) / STEPS;
    let failed = Vec::from_iter(seeds.filter(|&seed| {
        std::panic::catch_unwind(|| play(seed))
            .inspect_err(|_| eprintln!("that was seed {seed}"))
            .is_err()
    }));
    assert_eq!(failed, [0_u64; 0]);
}
