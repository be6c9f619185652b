//! `play`, `solve`, and puzzles' files.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::program::{expect_status, maquette};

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

#[test]
fn a_bad_level_keeps_its_number_and_its_text_and_is_reported() {
    let folder = tempdir().unwrap();
    let (good, bad) = ("#####\n#@$.#\n#####\n", "#####\n#@$x#\n## ##\n");
    std::fs::write(folder.path().join("a.xsb"), [good, bad, good].join("\n")).unwrap();
    let run = |arguments: &str, status| {
        let (out, error) =
            expect_status(maquette(folder.path()).args(arguments.split(' ')), status);
        out + &error
    };
    let said = run("convert a.xsb a.level", 0);
    assert!(
        said.contains("“Level 2” is kept only as text (line 6, column 4: 'x'"),
        "{said}"
    );
    assert_eq!(
        json_of(folder.path(), "solve a.level --level 3", 0)["moves"],
        "R"
    );
    assert!(run("solve a.level --level 2", 2).contains("not a valid level"));
    assert!(run("check a.level", 1).contains("Level 2: its diagram was not a valid level"));
    assert!(run("convert a.level a.json", 0).contains("“Level 2” is not a valid level"));

    run("convert a.level b.xsb", 0);
    assert_eq!(
        std::fs::read_to_string(folder.path().join("b.xsb")).unwrap(),
        format!(
            "Title: a\n\n{good}Title: Level 1\n\n{bad}Title: Level 2\n\n{good}Title: Level 3\n"
        )
    );
}

#[test]
fn the_json_of_a_map_has_all_of_its_objects_and_its_tiles_in_reading_order() {
    let folder = tempdir().unwrap();
    let cells = vec!["1"; 40 * 40].join(",");
    let map = format!(
        r#"<map orientation="orthogonal" width="40" height="40" tilewidth="16" tileheight="16">
        <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="a.png"/>
        <tile id="3" type="Teleporter"><properties><property name="cost" type="int" value="2"/></properties></tile></tileset>
        <layer><data encoding="csv">{cells}</data></layer><objectgroup>
        <object id="1" name="P" type="player" x="16" y="16"><point/></object>
        <object id="2" name="A" gid="4" x="32" y="32" width="16" height="16"/>
        <object id="3" name="Gate" type="door" x="51" y="19" width="32" height="10"/>
        </objectgroup></map>"#
    );
    std::fs::write(folder.path().join("a.tmx"), map).unwrap();
    let sheet = maquette_assets::sample("puzzle-tiles.png").unwrap();
    std::fs::write(folder.path().join("a.png"), sheet).unwrap();
    expect_status(
        maquette(folder.path()).args(["convert", "a.tmx", "a.json"]),
        0,
    );
    let all: Value =
        serde_json::from_slice(&std::fs::read(folder.path().join("a.json")).unwrap()).unwrap();
    let level = &all["levels"][0];
    assert_eq!(
        level["entities"],
        json!([
            { "class": "player", "name": "P", "x": 1, "y": 1, "fields": { "tiled.id": 1 } },
            {
                "class": "Teleporter", "name": "A", "x": 2, "y": 1, "bounds": [32.0, 16.0, 16.0, 16.0],
                "set": 0, "tile": 3, "flip": 0, "fields": { "cost": 2, "tiled.id": 2 },
            },
        ])
    );
    assert_eq!(
        level["objects"],
        json!([{
            "class": "door", "name": "Gate", "x": 4, "y": 1, "bounds": [51.0, 19.0, 32.0, 10.0],
            "fields": { "tiled.id": 3 },
        }])
    );
    let tile = |at| json!({ "x": at % 40, "y": at / 40, "set": 0, "tile": 0, "flip": 0 });
    assert_eq!(
        level["layers"][0]["tiles"],
        Value::from_iter((0..1600).map(tile))
    );
}

#[test]
fn a_collection_that_would_not_open_is_not_written() {
    let folder = tempdir().unwrap();
    let map = r#"<map orientation="orthogonal" width="5000" height="1" tilewidth="16" tileheight="16">
        <objectgroup><object type="player"/><object type="box" x="79000"/></objectgroup></map>"#;
    std::fs::write(folder.path().join("a.tmx"), map).unwrap();
    let (_, error) = expect_status(
        maquette(folder.path()).args(["convert", "a.tmx", "a.xsb"]),
        2,
    );
    assert!(error.contains("it spans more than 4096 cells"), "{error}");
    assert!(!folder.path().join("a.xsb").exists());
}
