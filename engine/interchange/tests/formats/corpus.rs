//! Other people's files, from the folder that `MAQUETTE_CORPUS` names.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_interchange::{Format, open};
use maquette_scene::{Graph, Ids, Progress};

use crate::folder::{Folder, boxes};

#[test]
#[ignore = "needs a folder of SVG, OBJ, glTF and Tiled files in MAQUETTE_CORPUS"]
fn every_file_opens_and_keeps_its_size_through_an_export() {
    let corpus = std::env::var_os("MAQUETTE_CORPUS").expect("MAQUETTE_CORPUS is not set");
    let files = foreign_files(corpus.as_ref());
    assert!(!files.is_empty());
    for path in files {
        let loaded = open(&path, &mut Ids::seeded(1), &Progress::default());
        let name = path.file_name().unwrap().to_str().unwrap();
        let original = loaded.unwrap_or_else(|error| panic!("{error}")).document;
        let (copy, _) = Folder::new().round_trip(&original, name);
        assert_eq!(boxes(&copy).len(), boxes(&original).len(), "{name}");
        let [before, after] = [original, copy].map(|document| Graph::new(&document).bounds());
        if before.is_empty() && after.is_empty() {
            continue;
        }
        let tolerance = before.size().max_element() * 1e-4;
        assert!(after.min.abs_diff_eq(before.min, tolerance), "{name}");
        assert!(after.max.abs_diff_eq(before.max, tolerance), "{name}");
    }
}

pub fn foreign_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => (entries.flat_map(|entry| foreign_files(&entry.unwrap().path()))).collect(),
        Err(_) => Vec::from_iter(
            (Format::from_path(path)
                .filter(|format| ![Format::Native, Format::Png, Format::Json].contains(format)))
            .map(|_| path.into()),
        ),
    }
}
