//! Files as they really arrive: in other encodings, damaged, or not what they claim to be.

use maquette_interchange::{Format, open, save};
use maquette_scene::{Ids, Progress};

use crate::folder::{Folder, load, refusal};

const SAMPLES: [(&str, &str); 2] = [
    (
        "a.svg",
        "<?xml version=\"1.0\"?>\n<svg viewBox=\"0 0 9 9\">\n<g id=\"Café\" transform=\"rotate(9)\">\n\
         <path id=\"p\" d=\"M1 1 L5 2\nq1 2 3 4z\" stroke=\"red\"/>\n</g>\n\
         <use href=\"#p\" x=\"2\"/>\n<rect width=\"3\" height=\"2\" display=\"none\"/>\n</svg>\n",
    ),
    (
        "a.obj",
        "o Café\nv 0 0 0\nv 1.5 0 0\nv 1 1 0\nv 0.9 0.2 0\nvt 0 1\nvn 0 0 1\ns 1\n\
         f 1/1/1 2/1/1 \\\n3/1/1 4/1/1\nusemtl m\nf -1 -2 -3\n",
    ),
];

#[test]
fn encodings_and_blanks_make_no_difference() {
    for (name, text) in SAMPLES {
        let marked = format!("\u{FEFF}{text}");
        let variants: [Vec<u8>; 8] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            text.chars().map(|letter| letter as u8).collect(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', " \t\n").into(),
            text.replace(' ', "\t").replacen('\t', " ", 1).into(),
            text.trim_end().into(),
        ];
        let expected = load(name, text).unwrap();
        for (index, bytes) in variants.into_iter().enumerate() {
            let loaded = load(name, bytes).unwrap();
            assert_eq!(
                loaded.document, expected.document,
                "{name}, variant {index}"
            );
            assert_eq!(loaded.notes, expected.notes, "{name}, variant {index}");
        }
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_document_that_can_be_exported() {
    let splinters = [
        "-", "9", "e38", "e-44", "/", "\n", "\"", "<", "\\", "é", " 0 ",
    ];
    let (mut random, folder) = (fastrand::Rng::with_seed(1), Folder::new());
    let (mut refused, mut opened) = (0, 0);
    for (name, text) in SAMPLES.into_iter().cycle().take(600) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.usize(1..3) {
            let start = random.usize(..bytes.len() - 2);
            let splinter = splinters[random.usize(..splinters.len())];
            bytes.splice(start..start + random.usize(..3), splinter.bytes());
        }
        match folder.write(name, &bytes).open(name) {
            Ok(loaded) => {
                opened += 1;
                save(&loaded.document, &folder.path(name)).unwrap();
            }
            Err(error) => {
                refused += 1;
                assert!(!error.cause.contains("too malformed"), "{bytes:?}");
            }
        }
    }
    assert!(
        refused > 50 && opened > 50,
        "{refused} refused, {opened} opened"
    );
}

#[test]
fn deep_nesting_is_an_error() {
    let nested = |depth| format!("<svg>{}{}</svg>", "<g>".repeat(depth), "</g>".repeat(depth));
    assert_eq!(
        load("a.svg", nested(250)).unwrap().document.node_count(),
        250
    );
    assert!(refusal("a.svg", nested(100_000)).contains("nested over 256 deep"));

    let link = |id| format!(r##"<use id="u{id}" href="#u{}"/>"##, id + 1);
    let chain = String::from_iter((0..2000).map(link));
    assert!(refusal("a.svg", format!("<svg>{chain}</svg>")).contains("<use>"));
}

#[test]
fn formats_go_by_extension_in_any_case() {
    assert_eq!(Format::from_path("A.Level".as_ref()), Some(Format::Native));
    assert_eq!(
        load("A.OBJ", SAMPLES[1].1).unwrap().document.node_count(),
        3
    );
    assert_eq!(
        refusal("a.fbx", ""),
        "a.fbx: cannot read .fbx files: the formats are .prop, .level, .character, .svg, .svgz, .obj, .gltf, .glb, .tmx, .tmj, .world, .ldtk, .json"
    );
}

#[test]
fn an_import_survives_the_native_format() {
    for (name, text) in SAMPLES {
        let document = load(name, text).unwrap().document;
        assert_eq!(
            Folder::new().round_trip(&document, "a.prop"),
            (document, vec![])
        );
    }
}

#[test]
fn a_cancelled_import_stops() {
    let (folder, progress) = (Folder::new(), Progress::default());
    progress.cancel();
    for (name, text) in SAMPLES {
        let path = folder.write(name, text).path(name);
        let error = open(&path, &mut Ids::seeded(1), &progress).unwrap_err();
        assert_eq!(error.cause, "cancelled");
    }
}
