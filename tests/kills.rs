//! The real program, killed at seeded moments while it edits, autosaves, saves and builds.

use std::{
    fs,
    path::Path,
    process::Stdio,
    time::{Duration, Instant},
};

use maquette_kotor::formats::Archive;
use maquette_scene::{Document, Progress, load};
use maquette_shell::Config;
use tempfile::TempDir;

use crate::{
    harness::{Harness, WINDOW, rounds},
    program::{expect_status, maquette},
    window::{Desktop, Running},
};

/// Writes are made in order, so once `mark.level` is there, so is the autosave from before it.
const EDIT: &str =
    r#"Command("add.cube"), Wait(2.5), CommandWith("file.export_to", "mark.level"),"#;
const SAVE: &str = r#"Command("file.save"),"#;
const BUILD: &str = r#"CommandWith("kotor.build_to", "work.mod"),"#;

fn await_file(path: &Path) {
    let started = Instant::now();
    while !path.exists() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "{} was never written",
            path.display()
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_kill_leaves_whole_files_and_recovery_has_all_that_was_autosaved() {
    let desktop = Desktop::start();
    let (mut recovered, mut built) = (0, 0);
    for seed in 0..rounds("MAQUETTE_KILLS", 4) {
        let (folder, mut random) = (TempDir::new().unwrap(), fastrand::Rng::with_seed(seed));
        let path = |name: &str| folder.path().join(name);
        expect_status(
            maquette(folder.path()).args(["convert", "sample:level/one-room", "work.level"]),
            0,
        );
        let steps = String::from_iter(
            (0..400).map(|_| [EDIT, EDIT, EDIT, EDIT, SAVE, BUILD][random.usize(..6)]),
        );
        fs::write(path("work.ron"), format!("[{EDIT}{steps}]")).unwrap();

        let mut editor = maquette(folder.path());
        editor
            .args(["work.level", "--play", "work.ron"])
            .env("DISPLAY", &desktop.display)
            .stderr(Stdio::null());
        let editor = Running(editor.spawn().unwrap());
        await_file(&path("mark.level"));
        std::thread::sleep(Duration::from_micros(random.u64(..1_000_000)));
        drop(editor);

        let [saved, marked] = ["work.level", "mark.level"].map(|name| {
            load(&path(name), &Progress::default())
                .unwrap()
                .node_count()
        });
        if let Ok(module) = fs::read(path("work.mod")) {
            assert!(
                Archive::read(&module.into())
                    .unwrap()
                    .entries
                    .iter()
                    .all(|entry| !entry.is_cut_short),
                "seed {seed}"
            );
            built += 1;
        }
        let mut next = Harness::with(
            Config {
                data_folder: Some(path("data")),
                ..Config::default()
            },
            WINDOW,
            1.0,
        );
        assert_eq!(next.editor.failure(), None, "seed {seed}");
        if next.shows("Recover") {
            next.click("Recover");
            recovered += 1;
        }
        let kept = next.editor.document().map_or(saved, Document::node_count);
        assert!(
            kept >= marked.max(saved),
            "seed {seed}: {kept} nodes are left of {marked}"
        );
    }
    println!("{recovered} had work to recover, and {built} had built a module");
}
