//! A seeded monkey at the pointer, the keys, a touch screen and the palette, in every workspace.

use std::{fs, path::Path, time::Duration};

use fastrand::Rng;
use glam::UVec2;
use maquette_scene::{Document, History, Progress, from_text, to_text};
use maquette_shell::{Config, command_reference};
use maquette_ui::{Event, Phase, Role};
use maquette_workbench::{kiosk::Kiosk, samples::sample_names};
use tempfile::TempDir;

use crate::{
    harness::{Harness, assert_within_limits, rounds},
    random_input::{act, gesture},
};

const SCREEN: UVec2 = UVec2::new(1100, 720);
const STEPS: u64 = 400;
const PATIENCE: Duration = Duration::from_secs(60);
const TOP_BAR: f32 = 40.0;
/// These leave the document, or the editor.
const FORBIDDEN: [&str; 9] = [
    "blender.",
    "file.",
    "session.",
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
    fn new(app: Harness, seed: u64, forbidden: &[&str]) -> Self {
        let commands = command_reference(crate::registry())
            .lines()
            .filter_map(|line| line.strip_suffix("` |")?.rsplit_once('`'))
            .map(|(_, name)| name.to_owned())
            .filter(|name| !forbidden.iter().any(|start| name.starts_with(start)))
            .collect();
        Self {
            app,
            random: Rng::with_seed(seed),
            commands,
            checked: None,
        }
    }

    fn step(&mut self) {
        let (app, random) = (&mut self.app, &mut self.random);
        match random.u8(..10) {
            0 => _ = app.run(&self.commands[random.usize(..self.commands.len())], ""),
            1 => gesture(app, random),
            _ => act(app, random),
        }
    }

    fn keep_to_the_document(&mut self) {
        let app = &mut self.app;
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
        // Tab reaches the button for the start screen.
        if app.editor.document().is_none() {
            app.command("file.next_tab");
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
        if let Some(document) = self.app.editor.document()
            && self.checked.as_ref() != Some(document)
        {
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

fn open_sample(config: Config, seed: u64) -> Harness {
    let mut app = Harness::with(config, SCREEN, 1.0);
    let sample = sample_names()
        .nth(seed as usize % sample_names().count())
        .unwrap();
    app.open(Path::new(&format!("sample:{sample}"))).unwrap();
    app
}

fn play(seed: u64) {
    let mut app = open_sample(Config::default(), seed);
    let before = app.document_text();
    let mut replica = History::new(app.editor.document().unwrap().clone());
    let mut replay = |app: &mut Harness| {
        for changes in app.editor.take_change_sets() {
            replica.apply_remote(&changes).unwrap();
        }
        assert_same(
            &to_text(replica.document(), None),
            &app.document_text(),
            "replaying",
        );
    };
    replay(&mut app);
    let mut monkey = Monkey::new(app, seed, &FORBIDDEN);
    for _ in 0..STEPS {
        monkey.step();
        monkey.keep_to_the_document();
        monkey.check();
    }

    let mut app = monkey.app;
    app.send(Event::FocusChanged(false));
    app.keys("Esc Esc Esc");
    app.command("mode.arrange");
    assert_within_limits(&app);
    replay(&mut app);
    let after = app.document_text();
    let steps = (0..)
        .take_while(|_| app.run("edit.undo", "").is_ok())
        .count();
    assert_same(&app.document_text(), &before, "undoing everything");
    replay(&mut app);
    (0..steps).for_each(|_| app.command("edit.redo"));
    assert_same(&app.document_text(), &after, "redoing everything");
    replay(&mut app);
}

/// With nothing held back: any command, any control, and paths that lead out of the folder.
fn visit(seed: u64) {
    let outside = TempDir::new().unwrap();
    let folder = outside.path().join("kiosk");
    let card = folder.join("exhibit.prop");
    let original = Harness::sample("hammer").document_text();
    fs::create_dir(&folder).unwrap();
    fs::write(&card, &original).unwrap();
    let mut config = Config {
        kiosk: Some(Kiosk::new(&folder, PATIENCE).unwrap()),
        ..Config::default()
    };
    // The monkey's keys have no such letters.
    config.settings.operator_key = "ключ".to_owned();
    let mut monkey = Monkey::new(open_sample(config, seed), seed, &[]);
    let escape = outside.path().join("out.level");
    let names = [
        "mine",
        "exhibit.prop",
        "../out",
        "..",
        "a/b",
        "1e39",
        "-0.5",
        escape.to_str().unwrap(),
    ];

    for _ in 0..STEPS {
        let (app, random) = (&mut monkey.app, &mut monkey.random);
        match random.u8(..200) {
            0 => app.wait(PATIENCE * 2),
            1 => app.send(Event::CloseRequested),
            2..8 => app.keys(random.choice(["Ctrl+S", "Ctrl+Shift+S", "Ctrl+O"]).unwrap()),
            8..20 => {
                app.type_text(random.choice(names).unwrap());
                app.keys("Enter");
            }
            20..90 => {
                let at = random.choice(app.editor.widgets()).unwrap().rect.centre();
                for phase in [Phase::Down, Phase::Up] {
                    app.send(Event::Touched {
                        finger: 0,
                        phase,
                        at,
                    });
                }
            }
            _ => monkey.step(),
        }
        monkey.check();
        let effects = monkey.app.effects();
        assert!(!effects.quit && effects.windows.is_empty());
    }

    monkey.app.send(Event::FocusChanged(false));
    monkey.app.keys("Esc");
    monkey.app.wait(PATIENCE * 2);
    assert!(monkey.app.editor.document().is_none() && monkey.app.shows("New Prop"));
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 1);
    assert_same(&fs::read_to_string(card).unwrap(), &original, "a visit");
}

fn for_each_seed(run: fn(u64)) {
    let first = rounds("MAQUETTE_FIRST_SEED", 0);
    let seeds = first..first + rounds("MAQUETTE_MONKEY_STEPS", 4_000) / STEPS;
    let failed = Vec::from_iter(seeds.filter(|&seed| {
        std::panic::catch_unwind(|| run(seed))
            .inspect_err(|_| eprintln!("that was seed {seed}"))
            .is_err()
    }));
    assert_eq!(failed, [0_u64; 0]);
}

#[test]
fn every_step_leaves_a_valid_document_and_undoing_everything_returns_to_the_start() {
    for_each_seed(play);
}

#[test]
fn no_visitor_leaves_a_kiosk_or_breaks_it_for_the_next() {
    for_each_seed(visit);
}
