//! Autosave, and getting work back after a crash. Dropping an editor stands in for the crash.

use std::{fs, path::Path, time::Duration};

use glam::Vec2;
use maquette_shell::Config;
use tempfile::TempDir;

use crate::harness::{Harness, WINDOW};

fn start(data: &TempDir) -> Harness {
    Harness::with(
        Config {
            data_folder: Some(data.path().to_owned()),
            ..Config::default()
        },
        WINDOW,
        1.0,
    )
}

fn editing(data: &TempDir) -> Harness {
    let mut app = start(data);
    app.click_all(&["New Level", "Add", "Cube"]);
    app
}

fn files(data: &TempDir, extension: &str) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(data.path().join("recovery"))
        .into_iter()
        .flatten();
    entries
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().unwrap() == extension)
        .collect()
}

fn seconds(app: &mut Harness, seconds: f32) {
    app.wait(Duration::from_secs_f32(seconds));
}

#[test]
fn autosave_comes_two_seconds_after_the_last_edit_and_goes_on_save() {
    let data = TempDir::new().unwrap();
    let mut app = editing(&data);
    seconds(&mut app, 1.9);
    assert!(files(&data, "recovery").is_empty());
    seconds(&mut app, 0.2);
    assert_eq!(files(&data, "recovery").len(), 1);
    assert!(app.editor.is_dirty());

    app.keys("Ctrl+S Enter");
    assert!(files(&data, "recovery").is_empty());
}

#[test]
fn constant_editing_is_saved_within_thirty_seconds_but_never_in_a_drag() {
    let data = TempDir::new().unwrap();
    let mut app = editing(&data);
    for _ in 0..29 {
        app.keys("Right");
        seconds(&mut app, 1.0);
    }
    app.pull("Z handle", Vec2::NEG_Y * 30.0);
    seconds(&mut app, 10.0);
    assert!(files(&data, "recovery").is_empty());
    app.release();
    assert_eq!(files(&data, "recovery").len(), 1);
}

#[test]
fn recovered_work_opens_dirty_on_its_own_path() {
    let data = TempDir::new().unwrap();
    let level = data.path().join("work.level");
    let mut app = editing(&data);
    app.run("file.save_to", &format!("{level:?}")).unwrap();
    app.keys("Ctrl+D");
    seconds(&mut app, 3.0);
    let unsaved = app.document_text();
    drop(app);
    assert_ne!(fs::read_to_string(&level).unwrap(), unsaved);

    let mut app = start(&data);
    app.click("Recover");
    assert!(app.editor.is_dirty());
    app.keys("Ctrl+S");
    assert_eq!(fs::read_to_string(&level).unwrap(), unsaved);
    assert!(files(&data, "recovery").is_empty());

    app.keys("Ctrl+W");
    assert!(start(&data).shows("work.level"));
}

#[test]
fn only_work_whose_editor_has_gone_is_offered_and_discard_deletes_it() {
    let data = TempDir::new().unwrap();
    let mut running = editing(&data);
    seconds(&mut running, 3.0);
    assert!(!start(&data).shows("Recover"));

    drop(running);
    start(&data).click("Later");
    start(&data).click("Discard");
    assert!(files(&data, "recovery").is_empty());
}

#[test]
fn an_unreadable_recovery_file_is_set_aside_and_junk_is_ignored() {
    let data = TempDir::new().unwrap();
    let folder: &Path = &data.path().join("recovery");
    fs::create_dir(folder).unwrap();
    fs::write(folder.join("1-1.recovery"), "(version: 1, nod").unwrap();
    fs::write(folder.join("notes.txt"), "junk").unwrap();

    assert!(start(&data).shows("set aside"));
    assert_eq!(files(&data, "unreadable").len(), 1);
    assert!(start(&data).editor.failure().is_none());
}

#[test]
fn a_panic_writes_what_was_not_yet_autosaved() {
    let data = TempDir::new().unwrap();
    let crashing = std::panic::catch_unwind(|| {
        let _app = editing(&data);
        std::panic::resume_unwind(Box::new("a fault"));
    });
    assert!(crashing.is_err());
    let mut app = start(&data);
    app.click("Recover");
    assert_eq!(app.tree(), "Cube");
}

#[test]
fn recovered_work_does_not_replace_what_another_editor_has_saved_since() {
    let data = TempDir::new().unwrap();
    let level = data.path().join("work.level");
    let mut app = editing(&data);
    app.run("file.save_to", &format!("{level:?}")).unwrap();
    app.keys("Ctrl+D");
    seconds(&mut app, 3.0);
    drop(app);
    let later = std::time::SystemTime::now() + Duration::from_secs(5);
    fs::File::options()
        .write(true)
        .open(&level)
        .unwrap()
        .set_modified(later)
        .unwrap();

    let mut app = start(&data);
    app.click("Recover");
    app.keys("Ctrl+S");
    assert!(app.shows("has changed on disk") && app.editor.is_dirty());
}

#[test]
fn a_bake_that_was_never_saved_is_recovered() {
    let data = TempDir::new().unwrap();
    let mut app = editing(&data);
    app.run("add.at", r#"("add.sun", (0, 0, 5))"#).unwrap();
    app.command("light.bake_draft");
    let bake = app.editor.document().unwrap().bake().unwrap().clone();
    seconds(&mut app, 2.1);
    drop(app);

    let mut app = start(&data);
    app.click("Recover");
    assert!(app.editor.document().unwrap().bake() == Some(&bake));
    assert_eq!(files(&data, "bake").len(), 1);
    app.keys("Ctrl+S Enter");
    assert!(files(&data, "bake").is_empty() && files(&data, "hdr").is_empty());
}
