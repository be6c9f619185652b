//! What users have saved and scripted goes on working. Add fixtures, and never change one.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::FORMAT_VERSION;
use maquette_shell::command_reference;
use tempfile::TempDir;

use crate::{
    program::{expect_status, maquette},
    settings::started,
};

/// Speech, assistants, Blender and versions need a window, VR a headset, a script waits for each bake to end
/// and has no host to join, and the rest need an installation of the game.
const UNSCRIPTABLE: [&str; 21] = [
    "sentence.speak",
    "assistant.allow",
    "versions.name",
    "versions.show",
    "session.voice",
    "session.mute",
    "blender.edit",
    "blender.wait",
    "blender.stop",
    "blender.install",
    "light.stop",
    "kotor.launch",
    "kotor.install_patch",
    "kotor.uninstall_patch",
    "kotor.load_rooms",
    "kotor.show_collision",
    "vr.toggle",
    "vr.toggle_model",
    "view.versions",
    "kotor.install_patch_from",
    "session.join_with",
];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

#[test]
fn files_of_format_version_1_open_whole() {
    let folder = TempDir::new().unwrap();
    for name in [
        "lantern.prop",
        "mannequin.character",
        "puzzle.level",
        "outpost.level",
    ] {
        let file = fixture("version-1").join(name);
        expect_status(maquette(folder.path()).arg("check").arg(&file), 0);
        expect_status(
            maquette(folder.path()).arg("convert").arg(&file).arg(name),
            0,
        );
        let [kept, saved] =
            [file, folder.path().join(name)].map(|path| fs::read_to_string(path).unwrap());
        let raised = kept.replacen("version: 1,", &format!("version: {FORMAT_VERSION},"), 1);
        assert!(raised == saved, "{name} has lost or gained something");
    }
}

#[test]
fn a_newer_version_is_refused_by_its_number() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("new.level"), "(version: 7, scenes: {})").unwrap();
    let (_, error) = expect_status(maquette(folder.path()).args(["info", "new.level"]), 2);
    assert!(
        error.contains("new.level: it is in format version 7"),
        "{error}"
    );
}

#[test]
fn saved_settings_and_layouts_are_still_used() {
    let folder = TempDir::new().unwrap();
    for name in ["settings.ron", "layouts.ron"] {
        fs::copy(fixture("version-1").join(name), folder.path().join(name)).unwrap();
    }
    let mut app = started(&folder.path().join("settings.ron"));
    app.keys("Ctrl+Shift+N Alt+C");
    assert!(app.tree() == "Cube" && !app.shows("defaults"));
    assert_eq!(app.effects().windows.len(), 1);
    app.run("panels.use", r#""Wide""#).unwrap();
    assert!(app.effects().windows.is_empty());
}

#[test]
fn scripts_that_use_every_command_between_them_still_run() {
    let scripts = fs::read_dir(fixture("scripts")).unwrap();
    let scripts = Vec::from_iter(scripts.map(|entry| entry.unwrap().path()));
    let text = String::from_iter(
        scripts
            .iter()
            .map(|script| fs::read_to_string(script).unwrap()),
    );
    let reference = command_reference(crate::registry());
    let is_name = |word: &&str| {
        word.split_once('.').is_some_and(|(group, _)| {
            !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_lowercase())
        })
    };
    let names = reference.split('`').skip(1).step_by(2).filter(is_name);
    assert_eq!(
        BTreeSet::from_iter(names.filter(|name| !text.contains(&format!("\"{name}\"")))),
        UNSCRIPTABLE.into()
    );
    scripts
        .iter()
        .for_each(|script| run_beside_some_files(script));
}

fn run_beside_some_files(script: &Path) {
    let folder = TempDir::new().unwrap();
    fs::write(
        folder.path().join("sheet.png"),
        maquette_assets::sample("puzzle-tiles.png").unwrap(),
    )
    .unwrap();
    fs::write(
        folder.path().join("two.xsb"),
        "#####\n#@$.#\n#####\n\n".repeat(2),
    )
    .unwrap();
    for name in ["floors.level", "masked.svg", "game.tiled-project"] {
        fs::copy(fixture(name), folder.path().join(name)).unwrap();
    }
    expect_status(maquette(folder.path()).arg("run").arg(script), 0);
}
