//! Files that break glTF's rules in ways that other programs forgive.

use glam::{Vec2, Vec3};
use maquette_geom::Color;
use serde_json::json;

use super::file::{File, clip, played, triangles_of};
use crate::folder::{assert_same_boxes, boxes, load, named};

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

#[test]
fn attributes_that_are_not_finite_are_replaced() {
    for bad in NOT_FINITE {
        let mut file = File::triangle();
        file.attribute("NORMAL", "VEC3", &[[1.0, 0.0, 0.0], [bad; 3], [0.0; 3]]);
        file.attribute("TEXCOORD_0", "VEC2", &[[bad, 0.5]; 3]);
        file.attribute("COLOR_0", "VEC3", &[[bad, 0.0, 0.0]; 3]);
        let loaded = file.load();
        assert_eq!(loaded.notes.len(), 2, "{:?}", loaded.notes);
        let mesh = triangles_of(&loaded.document, "a");
        let of_face = Vec3::new(0.0, -2.0, -3.0).normalize();
        assert_eq!(mesh.normals(), [Vec3::X, of_face, of_face]);
        assert_eq!(mesh.uvs(), [Vec2::new(0.0, 0.5); 3]);
        assert_eq!(mesh.colors(), [Color::rgb(0xFF0000); 3]);
    }
}

#[test]
fn only_the_triangles_of_a_vertex_that_is_not_finite_are_left_out() {
    for bad in NOT_FINITE {
        let mut file = File::triangle();
        let corners = [[bad, 0.0, 0.0], [0.0; 3], [1.0, 0.0, 0.0], [0.0, 2.0, 3.0]];
        file.attribute("POSITION", "VEC3", &corners);
        file.attribute(
            "TEXCOORD_0",
            "VEC2",
            &[[0.0; 2], [1.0; 2], [2.0; 2], [3.0; 2]],
        );
        file.primitive()["indices"] = file.accessor("SCALAR", 5121, 6, &[0, 1, 2, 1, 2, 3]).into();
        let document = file.load().document;
        assert_eq!(boxes(&document), boxes(&File::triangle().load().document));
        assert_eq!(
            triangles_of(&document, "a").uvs(),
            [1.0, 2.0, 3.0].map(Vec2::splat)
        );
    }
}

#[test]
fn a_skin_that_is_not_finite_leaves_its_mesh_unbent() {
    let mut file = File::character();
    file.attribute(
        "WEIGHTS_0",
        "VEC4",
        &[[1.0, f32::NAN, f32::INFINITY, 0.0]; 3],
    );
    let binds = file.floats("MAT4", &[[f32::NAN; 16]; 2]);
    let document = file
        .set("/skins/0/inverseBindMatrices", binds.into())
        .load()
        .document;
    assert_same_boxes(
        &boxes(&document),
        &boxes(&File::character().load().document),
    );
}

#[test]
fn bounds_that_json_cannot_hold_do_not_matter() {
    let file = File::triangle().set("/accessors/0/min", json!([7, 7, 7]));
    let file = file.set("/nodes/0/name", json!("\" NaN"));
    let text = file.text().replace("[7,7,7]", "[NaN,-Infinity,null]");
    named(&load("a.gltf", text).unwrap().document, "\" NaN");
}

#[test]
fn an_animation_that_starts_before_zero_slides_there_whole() {
    let mut file = File::triangle();
    let early = file.floats("SCALAR", &[[-0.5], [0.0], [f32::NAN], [0.5], [1.0]]);
    let places = [-2.0, 1.0, 9.0, f32::NAN, 5.0].map(|x| [x, 0.0, 0.0]);
    let places = file.floats("VEC3", &places);
    let late = file.floats("SCALAR", &[[0.0], [1.0]]);
    let scales = file.floats("VEC3", &[[1.0; 3], [3.0; 3]]);
    let file = file.with(json!({"animations": [{
        "name": "slide",
        "samplers": [{"input": early, "output": places}, {"input": late, "output": scales}],
        "channels": [
            {"sampler": 0, "target": {"node": 0, "path": "translation"}},
            {"sampler": 1, "target": {"node": 0, "path": "scale"}},
        ],
    }]}));
    let document = file.load().document;
    assert_eq!(clip(&document, "slide").duration(), 1.5);
    for (time, expected) in [(0.0, (-2.0, 1.0)), (1.0, (3.0, 2.0)), (1.5, (5.0, 3.0))] {
        let transform = named(&played(&document, "slide", time), "a").transform;
        assert_eq!((transform.translation.x, transform.scale.x), expected);
    }
}
