//! `play`, `solve`, and puzzles' files.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::harness::{expect_status, maquette};

fn json_of(folder: &std::path::Path, arguments: &str, status: i32) -> Value {
    serde_json::from_str(
        &expect_status(
            maquette(folder).args(arguments.split(' ')).arg("--json"),
            status,
        )
        .0,
    )
    .unwrap()
}

#[test]
fn a_solution_is_found_and_replays_in_either_case() {
    let folder = tempdir().unwrap();
    let found = json_of(folder.path(), "solve sample:cellar", 0);
    assert_eq!(
        (&found["status"], &found["length"]),
        (&json!("solved"), &json!(18))
    );

    let moves = found["moves"].as_str().unwrap().to_lowercase();
    let played = json_of(
        folder.path(),
        &format!("play sample:cellar --moves {moves}"),
        0,
    );
    assert_eq!(
        (
            &played["solved"],
            played["events"].as_array().unwrap().last()
        ),
        (&json!(true), Some(&json!("LevelTransition")))
    );
    assert_eq!(
        json_of(folder.path(), "play sample:cellar --moves U", 0)["events"],
        json!(["Blocked"])
    );
}

#[test]
fn unsolvable_is_told_from_giving_up() {
    let folder = tempdir().unwrap();
    std::fs::write(
        folder.path().join("two.sok"),
        "#####\n#@$.#\n#####\n\n#####\n#$@.#\n#####\n",
    )
    .unwrap();
    assert_eq!(json_of(folder.path(), "solve two.sok", 0)["moves"], "R");
    assert_eq!(
        json_of(folder.path(), "solve two.sok --level 2", 1)["status"],
        "unsolvable"
    );
    assert_eq!(
        json_of(folder.path(), "solve sample:puzzle --memory 1", 1)["status"],
        "gave_up"
    );
}

#[test]
fn bad_input_is_named() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("open.xsb"), "#####\n#@$. \n#####\n").unwrap();
    let damaged = maquette_assets::sample("cellar")
        .map(|bytes| String::from_utf8_lossy(bytes).replacen("\"5 ", "\"5x ", 1))
        .unwrap();
    std::fs::write(folder.path().join("bad.level"), damaged).unwrap();
    for (arguments, message) in [
        (
            "solve open.xsb",
            "open.xsb, line 2, column 2: this player is not enclosed",
        ),
        ("solve sample:cellar --level 2", "there is no level 2"),
        ("solve sample:hammer", "it has no player"),
        ("play sample:cellar --moves RX", "--moves"),
        ("info bad.level", "`5x` in row 0"),
    ] {
        let (_, error) = expect_status(maquette(folder.path()).args(arguments.split(' ')), 2);
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_level_is_exported_as_the_manual_says() {
    let folder = tempdir().unwrap();
    expect_status(
        maquette(folder.path()).args(["convert", "sample:cellar", "cellar.json"]),
        0,
    );
    let all: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("cellar.json")).unwrap()).unwrap();
    let level = &all["levels"][0];
    assert_eq!(
        (&all["format"], &level["terrain"][1], &level["allow_grab"]),
        (
            &json!("maquette-puzzle"),
            &json!("#...~~...#"),
            &json!(true)
        )
    );
    let door = level["entities"]
        .as_array()
        .unwrap()
        .iter()
        .find(|entity| entity["class"] == "door");
    assert_eq!(
        door,
        Some(
            &json!({ "class": "door", "name": "Blue Door", "x": 8, "y": 4, "fields": { "colour": "Blue", "lock": "Key" } })
        )
    );
    assert_eq!(
        level["layers"][1]["tiles"][0],
        json!({ "x": 0, "y": 0, "set": 0, "tile": 5, "flip": 0 })
    );
    assert!(
        folder
            .path()
            .join(all["tile_sets"][0]["sheet"]["image"].as_str().unwrap())
            .is_file()
    );

    let info = json_of(folder.path(), "info sample:cellar", 0);
    assert_eq!((&info["entities"], &info["tiles"]), (&json!(8), &json!(80)));
}
