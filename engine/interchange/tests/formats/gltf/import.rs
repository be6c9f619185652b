//! Other programs' files.

use std::f32::consts::FRAC_PI_2;

use glam::{Mat4, Quat, Vec3, vec2, vec3};
use maquette_geom::{Alpha, Color, Sampling, Wrap};
use maquette_scene::{Address, JointKind, Value, Workspace};
use serde_json::json;

use super::file::*;
use crate::folder::{Folder, boxes, load, named, outline};

#[test]
fn a_plain_file_opens_upright_and_white_with_no_notes() {
    let loaded = File::triangle().load();
    let document = &loaded.document;
    assert_eq!(loaded.notes, [""; 0]);
    assert_eq!(
        (outline(document), document.workspace()),
        ("a".into(), Workspace::Level)
    );
    assert_eq!(
        triangles_of(document, "a").positions()[2],
        vec3(0.0, -3.0, 2.0)
    );
    assert_eq!(material_of(document, "a").color, Color::WHITE);
}

#[test]
fn packing_extension_and_encoding_make_no_difference() {
    let file = File::character();
    let (text, folder) = (file.text(), Folder::new());
    let marked = format!("\u{FEFF}{text}");
    folder.write("my data.bin", &file.binary);
    for (name, bytes) in [
        ("a.glb", file.glb()),
        ("a.gltf", file.glb()),
        ("a.GLB", text.into()),
        (
            "a.gltf",
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        ),
        ("a.gltf", marked.into()),
        ("a.gltf", file.text_with_buffer("my%20data.bin").into()),
    ] {
        let loaded = folder.write(name, bytes).open(name).unwrap();
        assert_eq!(
            (loaded.document, loaded.notes),
            (file.load().document, vec![])
        );
    }
}

#[test]
fn a_matrix_means_what_its_parts_do_even_when_it_is_flat() {
    let (at, turn) = (
        vec3(1.0, 2.0, 3.0),
        Quat::from_scaled_axis(vec3(0.3, 0.9, -0.5)),
    );
    for scale in [vec3(2.0, -3.0, 4.0), vec3(0.0, 3.0, 4.0), Vec3::ZERO] {
        let matrix = Mat4::from_scale_rotation_translation(scale, turn, at);
        let nodes = json!([
            {"mesh": 0, "matrix": matrix},
            {"mesh": 0, "translation": at, "rotation": turn, "scale": scale},
        ]);
        let loaded = File::triangle().set("/nodes", nodes).load();
        let [first, second] = boxes(&loaded.document)[..] else {
            panic!()
        };
        assert!(first.min.abs_diff_eq(second.min, 1e-4) && first.max.abs_diff_eq(second.max, 1e-4));
        assert_eq!(
            loaded.notes.len(),
            usize::from(scale.x == 0.0),
            "{:?}",
            loaded.notes
        );
    }
}

#[test]
fn several_primitives_make_a_group_and_geometry_stays_shared() {
    let primitive = |material| json!({"attributes": {"POSITION": 0}, "material": material});
    let file = File::triangle().with(json!({
        "nodes": [{"name": "a", "mesh": 0}, {"name": "b", "mesh": 1}],
        "meshes": [{"primitives": [primitive(0), primitive(1)]}, {"primitives": [primitive(0)]}],
        "materials": [{"name": "wood"}, {"name": "iron"}],
    }));
    let document = file.load().document;
    assert_eq!(outline(&document), "a[wood, iron], b");
    assert_eq!(
        mesh_of(&document, "iron").source,
        mesh_of(&document, "b").source
    );
}

#[test]
fn strips_and_fans_keep_their_winding_and_unused_vertices_go() {
    for (mode, expected) in [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])] {
        let mut file = File::triangle();
        file.attribute(
            "POSITION",
            "VEC3",
            &[0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0, 0.0]),
        );
        file.primitive()["indices"] = file.accessor("SCALAR", 5121, 5, &[0, 2, 3, 4, 4]).into();
        file.primitive()["mode"] = mode.into();
        let mesh = triangles_of(&file.load().document, "a");
        assert_eq!(mesh.triangles(), expected);
        assert_eq!(mesh.positions(), [0.0, 2.0, 3.0, 4.0].map(|x| Vec3::X * x));
    }
}

#[test]
fn accessors_may_be_interleaved_normalised_and_sparse() {
    let mut file = File::triangle();
    let dense = file.view(&[9, 127, 0, 0, 9, 0, 128, 0, 9, 0, 0, 0]);
    let (indices, values) = (file.view(&[2]), file.view(&[0, 0, 127]));
    file.json["bufferViews"][dense]["byteStride"] = 4.into();
    let file = file
        .set("/extensionsRequired", json!(["KHR_mesh_quantization"]))
        .set(
            "/accessors/0",
            json!({
                "bufferView": dense, "byteOffset": 1, "componentType": 5120, "normalized": true,
                "count": 3, "type": "VEC3",
                "sparse": {
                    "count": 1,
                    "indices": {"bufferView": indices, "componentType": 5121},
                    "values": {"bufferView": values},
                },
            }),
        );
    let positions = |file: File| {
        triangles_of(&file.load().document, "a")
            .positions()
            .to_vec()
    };
    assert_eq!(positions(file.clone()), [Vec3::X, Vec3::NEG_Z, Vec3::NEG_Y]);
    let over_zeros = file.set("/accessors/0/bufferView", json!(null));
    assert_eq!(positions(over_zeros), [Vec3::ZERO, Vec3::ZERO, Vec3::NEG_Y]);
}

#[test]
fn alpha_counts_only_as_its_mode_says() {
    for (mode, cutoff, opacity, alpha) in [
        ("OPAQUE", 0.5, 255, Alpha::Ignore),
        ("MASK", 0.25, 255, Alpha::Cut(128)),
        ("MASK", 0.75, 0, Alpha::Ignore),
        ("BLEND", 0.5, 128, Alpha::Blend),
    ] {
        let mut file = File::character()
            .set("/materials/0/alphaMode", json!(mode))
            .set("/materials/0/alphaCutoff", json!(cutoff))
            .set(
                "/materials/0/pbrMetallicRoughness/baseColorFactor",
                json!([0.5, 0, 1, 0.5]),
            );
        file.attribute("COLOR_0", "VEC4", &[[1.0, 0.5, 0.0, 0.25]; 3]);
        let document = file.load().document;
        let material = material_of(&document, "a");
        assert_eq!(
            (material.color, material.sampling.alpha),
            (Color([188, 0, 255, opacity]), alpha)
        );
        assert_eq!(
            triangles_of(&document, "a").colors()[0],
            Color([255, 188, 0, 64])
        );
    }
}

#[test]
fn a_texture_brings_its_coordinates_transform_and_sampler() {
    let transform = json!({"offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.25]});
    let texture =
        json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
    let mut file = File::character().with(json!({
        "materials": [{"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": texture}}}],
        "textures": [{"source": 0, "sampler": 0}],
        "samplers": [{"magFilter": 9728, "wrapS": 33071, "wrapT": 33648}],
    }));
    file.attribute("TEXCOORD_1", "VEC2", &[[1.0, 1.0]; 3]);
    let document = file.load().document;
    let mesh = triangles_of(&document, "a");
    assert_eq!(mesh.further_uvs()[0][0], vec2(1.0, 1.0));
    assert!(
        mesh.mapped(material_of(&document, "a").mapping()).uvs()[0]
            .abs_diff_eq(vec2(0.25, 0.5), 1e-6)
    );
    let sampling = Sampling {
        minify: Default::default(),
        crisp: true,
        wrap: [Wrap::Clamp, Wrap::Mirror],
        alpha: Alpha::Ignore,
    };
    assert_eq!(material_of(&document, "a").sampling, sampling);
    assert!(image_of(&document, "a").embedded.is_some());
}

#[test]
fn a_picture_in_a_file_is_a_link_which_may_fail() {
    let text = File::character()
        .set("/images/0", json!({"uri": "art/caf%C3%A9.png"}))
        .text();
    let folder = Folder::new();
    let missing = folder
        .write("a.gltf", text)
        .open("a.gltf")
        .unwrap()
        .document;
    assert!(image_of(&missing, "a").content.is_err());

    folder.write("art/café.png", picture(image::ImageFormat::Png));
    let found = folder.open("a.gltf").unwrap().document;
    let image = image_of(&found, "a");
    assert!(image.content.is_ok() && image.embedded.is_none());
    assert_eq!(image.path, folder.path("art/café.png"));
}

#[test]
fn bones_become_free_joints_that_a_clip_moves() {
    let document = File::character()
        .set("/nodes/1/mesh", json!(0))
        .load()
        .document;
    assert_eq!(outline(&document), "a, hip[hip mesh, knee]");
    assert_eq!(document.workspace(), Workspace::Character);
    let knee = named(&document, "knee");
    assert_eq!(
        (knee.joint().unwrap().kind, knee.joint().unwrap().rest()),
        (JointKind::Free, knee.transform)
    );
    assert_eq!(boxes(&document)[0].max, vec3(1.0, 0.0, 2.0));
    assert_eq!(
        boxes(&played(&document, "Animation 1", 1.0))[0].max,
        vec3(2.0, 0.0, 2.0)
    );
}

#[test]
fn the_strongest_four_bones_are_kept() {
    let mut file = File::character();
    file.attribute("WEIGHTS_0", "VEC4", &[[0.3, 0.05, 0.2, 0.1]; 3]);
    file.attribute("WEIGHTS_1", "VEC4", &[[0.35, 0.0, 0.0, 0.0]; 3]);
    file.primitive()["attributes"]["JOINTS_1"] = file.primitive()["attributes"]["JOINTS_0"].clone();
    let loaded = file.load();
    assert_eq!(
        triangles_of(&loaded.document, "a").influences()[0].weights,
        [0.35, 0.3, 0.2, 0.1]
    );
    assert!(loaded.notes[0].contains("strongest four"));
}

#[test]
fn tracks_of_one_node_come_together_and_one_key_is_a_pose() {
    let mut file = File::triangle().set("/nodes", json!([{"name": "a", "mesh": 0}, {}]));
    let (times, keys) = (
        file.floats("SCALAR", &[[0.0]]),
        file.floats("VEC3", &[[1.0, 2.0, 3.0]]),
    );
    let channel = |node, path| json!({"sampler": 0, "target": {"node": node, "path": path}});
    let animation = json!({
        "name": "sit",
        "samplers": [{"input": times, "output": keys, "interpolation": "STEP"}],
        "channels": [channel(0, "scale"), channel(1, "scale"), channel(0, "translation")],
    });
    let document = file.set("/animations", json!([animation])).load().document;
    let sit = clip(&document, "sit");
    assert!(sit.is_pose() && sit.tracks[0].target == sit.tracks[1].target);
    let transform = named(&played(&document, "sit", 0.0), "a").transform;
    assert_eq!(
        (transform.translation, transform.scale),
        (vec3(1.0, -3.0, 2.0), vec3(1.0, 3.0, 2.0))
    );
    assert_eq!(document.workspace(), Workspace::Level);
}

#[test]
fn extras_become_fields_and_go_back_as_they_were() {
    let extras = json!({"hp": 3, "mass": 0.1, "boss": true, "tag": "7", "none": null, "loot": {"gold": [1, 2]}});
    let file = File::triangle().set("/nodes/0/extras", extras.clone());
    let document = file
        .set("/asset/copyright", json!("Someone"))
        .load()
        .document;
    assert_eq!(named(&document, "a").fields["hp"], Value::Number(3.0));

    let folder = Folder::new();
    folder.round_trip(&document, "b.gltf");
    let written: serde_json::Value = folder.text("b.gltf").parse().unwrap();
    assert_eq!(written["nodes"][0]["extras"], extras);
    assert_eq!(written["asset"]["copyright"], "Someone");
}

#[test]
fn whatever_is_left_out_is_noted() {
    let shear = [1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
    let anchor = json!({"role": "grip", "hands": "both", "zOffset": 99});
    for (pointer, value, expected) in [
        (
            "/meshes/0/primitives/0/targets",
            json!([{"TEXCOORD_0": 1}]),
            "TEXCOORD_0",
        ),
        ("/meshes/0/primitives/0/attributes/_HEAT", json!(0), "_HEAT"),
        (
            "/nodes/2/extensions",
            json!({"MSFT_lod": {"ids": [1]}}),
            "MSFT_lod",
        ),
        ("/nodes/2/camera", json!(0), "Cameras"),
        (
            "/nodes/2/extensions",
            json!({"KHR_lights_punctual": {}}),
            "Lights",
        ),
        ("/nodes/2/matrix", json!(shear), "Shear"),
        (
            "/nodes/2/extras",
            json!({"maquette": {"joint": 3}}),
            "extras.maquette",
        ),
        (
            "/nodes/2/extras",
            json!({"maquette": {"anchor": anchor}}),
            "Z offset",
        ),
        ("/textures/0", json!({}), "no PNG, JPEG, WebP or KTX2"),
        (
            "/meshes/0/primitives/0/material",
            json!(null),
            "nothing uses",
        ),
        ("/scenes/0/nodes", json!([1]), "outside the scene"),
        ("/extensionsUsed", json!(["EXT_fur"]), "EXT_fur"),
        (
            "/animations/0/channels/0/target/path",
            json!("pointer"),
            "Animation of",
        ),
        (
            "/animations/0/samplers/0/output",
            json!(0),
            "one key for each time",
        ),
    ] {
        let notes = File::character().set(pointer, value).load().notes;
        assert!(
            notes.len() == 1 && notes[0].contains(expected),
            "{pointer}: {notes:?}"
        );
    }
}

#[test]
fn a_very_deep_hierarchy_goes_in_and_out() {
    let depth = 20_000;
    let links = (1..depth).map(|child| json!({"children": [child]}));
    let nodes = Vec::from_iter(links.chain([json!({"mesh": 0})]));
    let document = load("a.glb", File::triangle().set("/nodes", nodes.into()).glb())
        .unwrap()
        .document;
    let (copy, _) = Folder::new().round_trip(&document, "b.glb");
    assert_eq!(copy.node_count(), depth);
    assert_eq!(copy.children_of(&Address::root()).len(), 1);
}
