//! Files that cannot be used.

use maquette_interchange::{open, save};
use maquette_scene::{Ids, Progress};
use serde_json::{Value, json};

use super::file::File;
use crate::folder::{Folder, refusal};

#[test]
fn an_error_names_the_place_and_the_cause() {
    let zeros = json!({"componentType": 5126, "count": 4_000_000_000_u32, "type": "VEC3"});
    let unindexed = json!({"attributes": {"POSITION": 0}});
    let check = |file: File, expected: &str| {
        let message = file.refusal();
        assert!(
            message.starts_with(&format!("a.gltf: {expected}")),
            "{message}"
        );
    };
    for (pointer, value, expected) in [
        ("/asset/version", json!("1.0"), "it is glTF 1.0, and only"),
        ("/asset", json!({}), "it is not glTF 2"),
        (
            "/extensionsRequired",
            json!(["EXT_fur"]),
            "it requires EXT_fur",
        ),
        ("/scene", json!(4), "scene: there is no scenes[4]"),
        (
            "/nodes/2/children",
            json!([1]),
            "nodes[2]: it is inside itself",
        ),
        (
            "/nodes/0/children",
            json!([2]),
            "nodes[2]: it has two parents, nodes[0] and nodes[1]",
        ),
        (
            "/nodes/0/children",
            json!([7]),
            "nodes[0]: there is no nodes[7]",
        ),
        ("/nodes/0/mesh", json!(1), "nodes[0]: there is no meshes[1]"),
        (
            "/nodes/2/translation",
            json!([1e30, 0, 0]),
            "nodes[2]: “knee” cannot be used",
        ),
        (
            "/skins/0/joints",
            json!([1]),
            "nodes[0]: its mesh uses joint 1, but skins[0] has only 1",
        ),
        (
            "/skins/0/joints",
            json!([0, 1, 2]),
            "skins[0]: it has 2 inverse bind matrices for 3",
        ),
        (
            "/accessors/0/count",
            json!(u64::MAX),
            "accessors[0]: its 18446744073709551615 elements run past",
        ),
        (
            "/accessors/0/count",
            json!(2),
            "meshes[0].primitives[0]: it uses vertex 2, but there are only 2",
        ),
        (
            "/accessors/1/count",
            json!(2),
            "accessors[1]: it has 2 elements, but TEXCOORD_0",
        ),
        (
            "/accessors/0/type",
            json!("VEC2"),
            "accessors[0]: it holds VEC2, but POSITION",
        ),
        (
            "/accessors/0/componentType",
            json!(1),
            "accessors[0]: 1 is not",
        ),
        (
            "/bufferViews/0/byteOffset",
            json!(9999),
            "bufferViews[0]: it runs past the end of buffers[0]",
        ),
        (
            "/bufferViews/0/byteStride",
            json!(4),
            "accessors[0]: its elements are longer than the stride",
        ),
        (
            "/images/0/uri",
            json!("https://example.invalid/a.png"),
            "images[0]: “https://example.invalid/a.png” is a remote",
        ),
        (
            "/images/0/uri",
            json!("data:;base64,!"),
            "images[0]: its data URI is not valid base64",
        ),
    ] {
        check(File::character().set(pointer, value), expected);
    }
    check(
        File::triangle()
            .set("/accessors/0", zeros)
            .set("/meshes/0/primitives/0", unindexed),
        "meshes[0].primitives[0]: it asks for far more data",
    );
}

#[test]
fn broken_json_is_refused_at_its_line() {
    let text = "{\"asset\": {\"version\": \"2.0\"},\n \"nodes\": [{\"mesh\": true}]}";
    assert!(refusal("a.gltf", text).starts_with("a.gltf, line 2, column 24: invalid type"));
    let old = r#"{"asset": {"version": "1.0"}, "nodes": {"a": {}}}"#;
    assert!(refusal("a.gltf", old).contains("glTF 1.0"));
    assert!(refusal("a.glb", b"glTF\x01\0\0\0\x0C\0\0\0").contains("glTF 1,"));
    assert!(
        refusal("a.gltf", format!("{{\"asset\": {}", "[".repeat(100_000))).contains("recursion")
    );
}

#[test]
fn a_missing_short_or_remote_buffer_is_named() {
    let (file, folder) = (File::triangle(), Folder::new());
    let cause = |uri| {
        folder
            .write("a.gltf", file.text_with_buffer(uri))
            .open("a.gltf")
            .unwrap_err()
            .cause
    };
    assert_eq!(cause("a.bin"), "buffers[0]: “a.bin” was not found");
    folder.write("a.bin", &file.binary[..10]);
    assert_eq!(
        cause("a.bin"),
        "buffers[0]: “a.bin” is cut short: it has 10 of its 36 bytes"
    );
    assert!(cause("http://example.invalid/a.bin").contains("is a remote address"));
}

#[test]
fn a_file_that_ends_anywhere_too_soon_is_cut_short() {
    let (file, folder) = (File::character(), Folder::new());
    for (name, bytes) in [("a.glb", file.glb()), ("a.gltf", file.text().into())] {
        for length in 0..bytes.len() {
            let error = folder.write(name, &bytes[..length]).open(name).unwrap_err();
            assert!(error.cause.contains("cut short"), "{length}: {error}");
        }
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_a_document_that_can_be_exported() {
    let (mut random, folder) = (fastrand::Rng::with_seed(1), Folder::new());
    let original = File::character();
    let mut places = Vec::new();
    list_values(&original.json, "", &mut places);
    let oddities = json!([
        0,
        1,
        2,
        3,
        4,
        6,
        5121,
        5125,
        -1,
        1e39,
        u64::MAX,
        null,
        [],
        {},
        "VEC4"
    ]);
    let mut opened = 0;
    for round in 0..3000 {
        let mut file = original.clone();
        let mut bytes = file.glb();
        if round % 2 == 0 {
            let place = &places[random.usize(..places.len())];
            *file.json.pointer_mut(place).unwrap() = oddities[random.usize(..15)].clone();
            bytes = file.glb();
        } else {
            for _ in 0..random.usize(1..4) {
                let span = if round % 4 == 1 {
                    file.binary.len()
                } else {
                    bytes.len()
                };
                let at = bytes.len() - 1 - random.usize(..span);
                bytes[at] = random.u8(..);
            }
        }
        if let Ok(loaded) = folder.write("a.glb", bytes).open("a.glb") {
            opened += 1;
            save(&loaded.document, &folder.path("b.glb")).unwrap();
            folder.open("b.glb").unwrap();
        }
    }
    assert!((300..2700).contains(&opened), "{opened} opened");
}

#[test]
fn an_import_reports_progress_and_can_be_cancelled() {
    let (folder, progress) = (Folder::new(), Progress::default());
    let path = folder.write("a.glb", File::character().glb()).path("a.glb");
    open(&path, &mut Ids::seeded(1), &progress).unwrap();
    assert_eq!(progress.fraction(), 1.0);
    progress.cancel();
    assert_eq!(
        open(&path, &mut Ids::seeded(1), &progress)
            .unwrap_err()
            .cause,
        "cancelled"
    );
}

/// Lists the pointer to every value under `value`.
fn list_values(value: &Value, pointer: &str, places: &mut Vec<String>) {
    let inside: Vec<(String, &Value)> = match value {
        Value::Array(items) => (0..)
            .map(|index: usize| index.to_string())
            .zip(items)
            .collect(),
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| (key.clone(), value))
            .collect(),
        _ => Vec::new(),
    };
    for (key, value) in inside {
        let pointer = format!("{pointer}/{key}");
        list_values(value, &pointer, places);
        places.push(pointer);
    }
}
