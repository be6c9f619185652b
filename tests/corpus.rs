//! Other people's real files, from the folder named by `MAQUETTE_CORPUS`.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use glam::vec2;
use maquette_scene::load_image;
use maquette_ui::Button;

use crate::{
    harness::{Harness, formats},
    program::{expect_status, maquette},
};

fn corpus(name: &str) -> PathBuf {
    Path::new(&std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is set")).join(name)
}

#[test]
#[ignore = "needs the corpus"]
fn real_files_are_arranged_saved_and_come_back_the_same() {
    let mut app = Harness::new();
    for file in ["svg/Ghostscript_Tiger.svg", "obj/dungeon.obj"] {
        app.open(&corpus(file)).unwrap();
        let imported = app.document_text();
        let middle = app.hover("Scene").unwrap();
        app.keys("B");
        app.drag(Button::Left, middle - 60.0, middle + 60.0);
        for (tool, handle) in [("W", "X handle"), ("E", "Z handle"), ("R", "Y handle")] {
            let before = app.document_text();
            app.keys(tool);
            app.pull(handle, vec2(30.0, -20.0));
            app.release();
            assert_ne!(app.document_text(), before, "{file}, {handle}");
        }
        app.fill("Opacity", "50");
        let edited = app.document_text();
        app.keys("Ctrl+Z Ctrl+Z Ctrl+Z Ctrl+Z");
        assert!(app.document_text() == imported);

        app.keys("Ctrl+Y Ctrl+Y Ctrl+Y Ctrl+Y Ctrl+Shift+S");
        let path = app.path("saved.level");
        _ = std::fs::remove_file(&path);
        app.fill("File name", path.to_str().unwrap());
        app.keys("Ctrl+W");
        app.open(&path).unwrap();
        assert!(app.document_text() == edited);
        app.keys("Ctrl+W");
    }
}

#[test]
#[ignore = "needs the corpus"]
fn the_exported_tiger_looks_like_the_original_to_librsvg() {
    let folder = tempfile::tempdir().unwrap();
    let original = corpus("svg/Ghostscript_Tiger.svg");
    expect_status(
        maquette(folder.path())
            .arg("convert")
            .arg(&original)
            .arg("export.svg"),
        0,
    );
    let [expected, actual] = [original, folder.path().join("export.svg")].map(|svg| {
        let png = folder.path().join("picture.png");
        expect_status(
            Command::new("rsvg-convert")
                .args(["-w", "800", "-b", "white", "-o"])
                .arg(&png)
                .arg(svg),
            0,
        );
        load_image(&png).content.unwrap()
    });

    assert_eq!(actual.size(), expected.size());
    let errors = actual
        .rgba()
        .iter()
        .zip(expected.rgba())
        .map(|(a, b)| f64::from(a.abs_diff(*b)));
    let mean = errors.sum::<f64>() / actual.rgba().len() as f64;
    assert!(
        mean < 0.1,
        "the channels differ by {mean} in 255 on average"
    );
}

fn opened(name: &str) -> Harness {
    let mut app = Harness::new();
    app.open(&corpus(name)).unwrap();
    app
}

#[test]
#[ignore = "needs MAQUETTE_CORPUS"]
fn the_foxs_skin_follows_its_pose_but_not_its_rest_and_its_legs_are_twins() {
    let mut app = opened("gltf/Fox/Fox.gltf");
    let (standing, nodes) = (app.graph().bounds(), app.graph().iter().count());
    app.select(&["b_Neck_04"]);
    app.fill("Rest position X", "40");
    assert!(
        app.graph()
            .bounds()
            .size()
            .abs_diff_eq(standing.size(), 0.01)
    );

    let paws = |app: &Harness| ["b_RightHand_08", "b_LeftHand_011"].map(|name| app.position(name));
    let before = paws(&app);
    app.select(&["b_RightUpperArm_06"]);
    app.run("arrange.rotate", "(-80, 0, 0)").unwrap();
    app.keys("Shift+M");
    let [right, left] = [0, 1].map(|side| paws(&app)[side] - before[side]);
    assert_eq!(app.graph().iter().count(), nodes);
    assert!(
        right.length() > 30.0 && right.distance(left) < 0.15 * right.length(),
        "{right} {left}"
    );
    assert_ne!(app.graph().bounds(), standing);
}

#[test]
#[ignore = "needs MAQUETTE_CORPUS"]
fn a_joint_given_to_an_animated_part_takes_over_its_clips() {
    let mut app = opened("gltf/kenney/character.glb");
    let striding = |app: &mut Harness| {
        app.run("clip.choose", "\"walk\"").unwrap();
        app.run("clip.seek", "0.2").unwrap();
        app.bounds("leg-left").centre()
    };
    let before = striding(&mut app);
    app.select(&["leg-left"]);
    app.command("add.joint");
    crate::harness::assert_near(striding(&mut app), before);
}

#[test]
#[ignore = "needs MAQUETTE_CORPUS"]
fn microban_is_played_and_solved_as_a_document_and_written_back_whole() {
    use maquette_puzzle::{
        Input,
        documents::{Level, levels},
        sokoban,
    };
    let folder = tempfile::tempdir().unwrap();
    let (path, copy) = (
        corpus("sokoban/Microban.xsb"),
        folder.path().join("copy.sok"),
    );
    let document = formats()
        .open(
            &path,
            &mut maquette_scene::Ids::seeded(0),
            &Default::default(),
        )
        .unwrap()
        .document;
    let graph = maquette_scene::Graph::new(&document);
    let table = std::fs::read_to_string(corpus("sokoban/Microban.solutions.tsv")).unwrap();
    let rows = table.lines().map(|line| Vec::from_iter(line.split('\t')));
    let rows = Vec::from_iter(rows.filter(|row| row[1].parse::<u32>().is_ok()));
    assert_eq!(rows.len(), 144);
    for row in rows {
        let top = levels(&graph)[row[0].parse::<usize>().unwrap() - 1];
        let (start, _) = Level::new(&document, &graph, top).load(None).unwrap();
        for moves in &row[5..7] {
            let mut world = start.clone();
            Input::parse_all(moves)
                .unwrap()
                .into_iter()
                .for_each(|input| _ = world.step(input));
            assert!(world.is_solved(), "level {}", row[0]);
        }
        let found = maquette_puzzle::solve(&start, Default::default(), |_| {
            std::ops::ControlFlow::Continue(())
        })
        .outcome;
        assert!(
            matches!(found, maquette_puzzle::Outcome::Solved(inputs) if inputs.len().to_string() == row[1]),
            "level {}",
            row[0]
        );
    }

    assert_eq!(formats().save(&document, &copy).unwrap(), [""; 0]);
    let [original, written] = [path, copy].map(|path| {
        sokoban::parse(&std::fs::read_to_string(path).unwrap())
            .unwrap()
            .levels
    });
    assert_eq!(original, written);
}
