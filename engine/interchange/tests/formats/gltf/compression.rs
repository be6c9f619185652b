//! One small model, as other programs have compressed it.

use std::fs;

use glam::{UVec2, Vec3};
use maquette_scene::{Document, Drawable, Graph};
use serde_json::json;

use super::file::*;
use crate::folder::{Folder, load};

const COMPRESSED: [&str; 6] = [
    "draco",
    "meshopt-ext",
    "meshopt-khr",
    "etc1s",
    "uastc",
    "webp",
];

fn bytes(name: &str) -> Vec<u8> {
    fs::read(fixture(&format!("{name}.glb"))).unwrap()
}

/// For each vertex at the end of the clip: its place, its normal, its colour and its texture's place and colour.
fn vertices(document: &Document) -> Vec<[Vec3; 5]> {
    let graph = Graph::new(&played(document, "Turn", 1.0));
    let Some(Drawable::Mesh {
        mesh,
        world_from_local,
        texture: Some(texture),
        ..
    }) = graph.iter().find_map(|(_, it)| it.drawable.as_ref())
    else {
        panic!("it shows no mesh with a texture");
    };
    assert_eq!(mesh.triangles().len(), 72);
    let vertex = |index: usize| {
        let uv = mesh.uvs()[index];
        [
            world_from_local.transform_point3(mesh.positions()[index]),
            world_from_local
                .transform_vector3(mesh.normals()[index])
                .normalize(),
            mesh.colors()[index].to_linear().truncate(),
            uv.extend(0.0),
            texture.bitmap.radiance(UVec2::new((uv.x * 7.0) as u32, 0)),
        ]
    };
    (0..mesh.positions().len()).map(vertex).collect()
}

#[test]
fn it_opens_as_it_does_uncompressed_and_needs_nothing_once_exported() {
    let expected = vertices(&load("a.glb", bytes("hill")).unwrap().document);
    // These are the steps to which the encoders round each kind of number.
    let tolerances = [2e-3, 2e-2, 1e-2, 1e-3, 6e-2];
    for name in COMPRESSED {
        let loaded = load("a.glb", bytes(&format!("hill-{name}"))).unwrap();
        assert_eq!(loaded.notes, [""; 0], "{name}");
        let (level, _) = Folder::new().round_trip(&loaded.document, "a.level");
        let found = vertices(&Folder::new().round_trip(&level, "b.glb").0);
        assert_eq!(found.len(), expected.len(), "{name}");
        for vertex in &expected {
            let is_it = |other: &[Vec3; 5]| {
                (0..5).all(|part| vertex[part].abs_diff_eq(other[part], tolerances[part]))
            };
            assert!(found.iter().any(is_it), "{name} lacks {vertex:?}");
        }
        let used = exported(&level).0["extensionsUsed"].clone();
        assert!(
            used.is_null() || used == json!(["KHR_texture_transform"]),
            "{name}: {used}"
        );
    }
}

#[test]
fn damaged_data_never_panics() {
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for name in COMPRESSED {
        let whole = bytes(&format!("hill-{name}"));
        let start = 28 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
        for _ in 0..150 {
            let mut damaged = whole.clone();
            for _ in 0..random.usize(1..4) {
                damaged[random.usize(start..whole.len())] = random.u8(..);
            }
            refused += usize::from(load("a.glb", damaged).is_err());
        }
    }
    assert!(refused > 0);
}

#[test]
fn a_few_bytes_cannot_ask_for_gigabytes() {
    let bomb = json!({"buffer": 0, "byteLength": 36, "byteStride": 256, "count": 1 << 30, "mode": "ATTRIBUTES"});
    let file = File::triangle().set(
        "/bufferViews/0/extensions",
        json!({"EXT_meshopt_compression": bomb}),
    );
    assert_eq!(
        file.refusal(),
        "a.gltf: bufferViews[0]: it asks for far more data than a file of this size can hold"
    );

    // These are a KTX2 picture's height, its number of layers, and its length once inflated.
    for (offset, cause) in [
        (27, "a picture can have as many as"),
        (35, "an array"),
        (101, "damaged"),
    ] {
        let mut model = bytes("hill-uastc");
        let start = model.windows(6).position(|it| it == b"KTX 20").unwrap() - 1;
        model[start + offset] = 0x7F;
        let document = load("a.glb", model).unwrap().document;
        assert!(
            image_of(&document, "Hill")
                .content
                .as_ref()
                .unwrap_err()
                .contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn a_radiance_picture_keeps_its_light_beyond_white() {
    let folder = Folder::new();
    let header = b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 1 +X 1\n";
    folder.write("sky.hdr", [&header[..], &[128, 64, 0, 132]].concat());
    let sky = maquette_scene::load_image(&folder.path("sky.hdr"))
        .content
        .unwrap();
    assert_eq!(sky.radiance(UVec2::ZERO), Vec3::new(8.0, 4.0, 0.0));
}
