//! Version history, and comparing and merging on the command line.

use std::{fs, path::Path, process::Command};

use maquette_shell::Config;
use tempfile::TempDir;

use crate::{
    harness::{Harness, WINDOW},
    program::{expect_status, maquette},
};

fn editor(data: &Path) -> Harness {
    Harness::with(
        Config {
            data_folder: Some(data.into()),
            ..Config::default()
        },
        WINDOW,
        1.0,
    )
}

#[test]
fn a_version_outlasts_the_editor_and_gives_back_some_nodes_or_all_as_one_step() {
    let folder = TempDir::new().unwrap();
    let (file, data) = (folder.path().join("a.level"), folder.path().join("data"));
    let mut app = editor(&data);
    ["file.new_level", "add.cube", "add.sphere"]
        .iter()
        .for_each(|name| app.command(name));
    app.run("file.save_to", &format!("{file:?}")).unwrap();
    app.command("versions.name");
    app.type_text("Both");
    app.keys("Enter");
    let named = app.document_text();
    app.select(&["Cube", "Sphere"]);
    ["edit.delete", "add.cone", "file.save"]
        .iter()
        .for_each(|name| app.command(name));
    drop(app);

    let mut app = editor(&data);
    app.open(&file).unwrap();
    app.command("versions.show");
    app.click("Both");
    assert!(app.shows("Cone: added") && app.shows("Cube: removed"));
    app.click_all(&["Restore Sphere", "Restore Ticked"]);
    assert_eq!(app.tree(), "Cone Sphere");
    app.click("Restore All");
    assert_eq!(app.document_text(), named);
    app.keys("Ctrl+Z Ctrl+Z");
    assert_eq!(app.tree(), "Cone");
}

#[test]
fn git_compares_and_merges_by_node() {
    let folder = TempDir::new().unwrap();
    let git = |arguments: &[&str], status| {
        let settings = ["-c", "user.name=Test", "-c", "user.email=test@example.org"];
        expect_status(
            Command::new("git")
                .current_dir(folder.path())
                .args(settings)
                .args(arguments),
            status,
        )
    };
    let file = folder.path().join("levels/a.level");
    let commit = |nodes: &str| {
        let links = r#"Prefab(id: "9", path: "../parts/door.level")"#;
        let door = r#"(id: "d", order: 9, name: "Door", kind: Instance(prefab: "9"))"#;
        fs::write(&file, format!(r#"(version: 2, workspace: Level, nodes: [(id: "1", name: "Level"), {door}, {nodes}], resources: [{links}])"#)).unwrap();
        git(&["add", "."], 0);
        git(&["commit", "-m", "Change"], 0);
    };
    let program = env!("CARGO_BIN_EXE_maquette");
    git(&["init", "-b", "ours"], 0);
    git(
        &[
            "config",
            "merge.maquette.driver",
            &format!("'{program}' merge %O %A %B -o %A"),
        ],
        0,
    );
    git(
        &[
            "config",
            "diff.maquette.command",
            &format!("'{program}' diff"),
        ],
        0,
    );
    fs::write(
        folder.path().join(".gitattributes"),
        "*.level merge=maquette diff=maquette",
    )
    .unwrap();
    fs::create_dir(folder.path().join("levels")).unwrap();
    commit(r#"(id: "a", name: "Crate")"#);
    git(&["checkout", "-b", "theirs"], 0);
    commit(r#"(id: "a", name: "Crate", position: (1, 0, 0)), (id: "b", name: "Lid", parent: "a")"#);
    git(&["checkout", "ours"], 0);
    commit(r#"(id: "a", name: "Chest")"#);

    git(&["merge", "theirs"], 0);
    assert_eq!(
        git(&["diff", "HEAD~2"], 0).0,
        "levels/a.level:\nchanged Chest (a): name, position\nadded   Lid (b)\n"
    );
    assert!(
        fs::read_to_string(&file)
            .unwrap()
            .contains(r#"path: "../parts/door.level""#)
    );

    git(&["checkout", "theirs"], 0);
    commit(r#"(id: "a", name: "Barrel", position: (1, 0, 0))"#);
    assert!(
        git(&["merge", "ours"], 1)
            .1
            .contains("“Barrel”: both sides changed its name")
    );
    let (differences, _) = expect_status(
        maquette(folder.path()).args(["diff", "--json", "levels/a.level", "levels/a.level"]),
        0,
    );
    assert_eq!(
        serde_json::from_str::<serde_json::Value>(&differences).unwrap(),
        serde_json::json!({ "differences": [] })
    );
}

#[test]
fn what_two_sentences_add_to_one_level_merges_whole() {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str]| expect_status(maquette(folder.path()).args(arguments), 0);
    run(&["convert", "sample:courtyard", "base.level"]);
    run(&["ask", "base.level", "add 3 guards", "-o", "a.level"]);
    run(&["ask", "base.level", "add 3 barrels", "-o", "b.level"]);
    run(&[
        "merge",
        "base.level",
        "a.level",
        "b.level",
        "-o",
        "both.level",
    ]);
    let both = fs::read_to_string(folder.path().join("both.level")).unwrap();
    assert!(both.contains("Guard 3") && both.contains("Barrel 3"));
}
