//! Git's marks in the asset browser.

use std::{fs, process::Command};

use crate::{harness::Harness, program::expect_status};

#[test]
fn changed_files_are_marked_and_a_repository_cannot_have_its_programs_run() {
    let mut app = Harness::sample("hammer");
    let folder = app.path("");
    let git = |arguments: &[&str]| {
        expect_status(
            Command::new("git")
                .current_dir(&folder)
                .args(["-c", "user.name=test", "-c", "user.email=test@example.org"])
                .args(arguments),
            0,
        )
    };
    let write = |name: &str, text: &str| fs::write(folder.join("props").join(name), text).unwrap();
    let prop = app.document_text();
    fs::create_dir(folder.join("props")).unwrap();
    ["same.prop", "changed.prop"]
        .iter()
        .for_each(|name| write(name, &prop));
    git(&["init"]);
    git(&["add", "."]);
    git(&["commit", "-m", "Add props"]);
    ["added.prop", "new.prop"]
        .iter()
        .for_each(|name| write(name, &prop));
    git(&["add", "props/added.prop"]);
    // Of the same length, so that Git has to read it through the filter.
    write("changed.prop", &prop.replace("Head", "Peen"));
    write(".gitattributes", "* filter=mine");
    for key in ["filter.mine.clean", "core.fsmonitor"] {
        git(&["config", key, "touch ran; cat"]);
    }

    app.open(&folder.join("props/same.prop")).unwrap();
    app.command("view.assets");
    app.fill("Search assets", ".prop");
    for mark in [
        "changed.prop: Modified",
        "added.prop: Added",
        "new.prop: Not tracked",
    ] {
        assert!(app.shows(mark), "{mark}");
    }
    assert!(!app.shows("same.prop: ") && !folder.join("ran").exists());
}
