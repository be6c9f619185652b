//! Other people's real files, from the folder named by `MAQUETTE_CORPUS`.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use glam::vec2;
use maquette_scene::load_image;
use maquette_ui::Button;

use crate::harness::{Harness, expect_status, maquette};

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

        app.keys("Ctrl+Y Ctrl+Y Ctrl+Y Ctrl+Y Ctrl+S");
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
