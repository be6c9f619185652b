//! Models at survey coordinates, which single precision cannot hold.

use glam::{DVec3, Vec3, dvec3, vec3};
use maquette_interchange::save;
use maquette_scene::{Document, Graph};
use serde_json::json;

use crate::{
    folder::{Folder, load},
    gltf::file::{File, played},
};

const PLACE: DVec3 = dvec3(512_345.11, 20.0, -5_412_345.1);

/// The vertices of a document's export as OBJ.
fn exported_vertices(document: &Document) -> Vec<DVec3> {
    let folder = Folder::new();
    save(document, &folder.path("b.obj")).unwrap();
    let vertex = |line: &str| {
        let numbers = line
            .strip_prefix("v ")?
            .split(' ')
            .map(|it| it.parse().unwrap());
        Some(DVec3::from_slice(&Vec::from_iter(numbers)))
    };
    folder.text("b.obj").lines().filter_map(vertex).collect()
}

/// Checks a document's vertices, as it is and as it comes back from each format that holds it.
#[track_caller]
fn check(document: &Document, expected: &[DVec3]) {
    let copies =
        ["c.level", "c.obj", "c.glb"].map(|name| Folder::new().round_trip(document, name).0);
    for document in [document].into_iter().chain(&copies) {
        assert!(Graph::new(document).bounds().centre().length() < 100.0);
        let vertices = exported_vertices(document);
        assert_eq!(vertices.len(), expected.len());
        for (vertex, expected) in vertices.iter().zip(expected) {
            assert!(
                vertex.distance(*expected) < 1e-4,
                "{vertex} is not {expected}"
            );
        }
    }
}

#[test]
fn an_obj_keeps_its_size_and_its_place() {
    let corners =
        [DVec3::ZERO, dvec3(1.21, 0.0, 0.0), dvec3(1.21, 0.4, -0.83)].map(|it| PLACE + it);
    let text = corners
        .map(|it| format!("v {} {} {}\n", it.x, it.y, it.z))
        .concat()
        + "f 1 2 3";
    let document = load("a.obj", text).unwrap().document;
    let size = Graph::new(&document).bounds().size();
    assert!(size.abs_diff_eq(vec3(1.21, 0.83, 0.4), 1e-5), "{size}");
    check(&document, &corners);
}

#[test]
fn a_small_part_of_a_vast_obj_keeps_its_size() {
    let text = "o near\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n\
                o far\nv 5000000.11 0 0\nv 5000001.32 0 0\nv 5000000.11 0.4 0\nf 4 5 6";
    let vertices = exported_vertices(&load("a.obj", text).unwrap().document);
    assert_eq!(
        vertices[3..5],
        [5_000_000.11, 5_000_001.32].map(|x| DVec3::X * x)
    );
}

#[test]
fn a_gltf_keeps_its_size_and_its_place_whichever_node_is_far() {
    let triangle = [DVec3::ZERO, DVec3::X, dvec3(0.0, 2.0, 3.0)];
    let matrix = glam::DMat4::from_translation(PLACE);
    let turned_back = dvec3(-PLACE.x, PLACE.y, -PLACE.z);
    for nodes in [
        json!([{"mesh": 0, "translation": PLACE}]),
        json!([{"mesh": 0, "matrix": matrix}]),
        json!([{"children": [1], "translation": PLACE}, {"mesh": 0}]),
        json!([
            {"children": [1], "rotation": [0, 1, 0, 0]},
            {"mesh": 0, "translation": turned_back, "rotation": [0, 1, 0, 0]},
        ]),
    ] {
        let document = File::triangle().set("/nodes", nodes).load().document;
        check(&document, &triangle.map(|it| PLACE + it));
    }
}

#[test]
fn far_vertices_of_a_gltf_come_near_the_origin() {
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|it| PLACE.as_vec3() + it);
    let mut file = File::triangle();
    file.attribute("POSITION", "VEC3", &corners.map(|it| it.to_array()));
    check(&file.load().document, &corners.map(Vec3::as_dvec3));
}

#[test]
fn the_keys_of_a_far_node_come_with_it() {
    let mut file = File::triangle().set("/nodes/0/translation", json!([5e6, 0, 0]));
    let times = file.floats("SCALAR", &[[0.0], [1.0]]);
    let places = file.floats("VEC3", &[[5e6, 0.0, 0.0], [5e6 + 3.0, 0.0, 0.0]]);
    let file = file.with(json!({"animations": [{
        "name": "slide",
        "samplers": [{"input": times, "output": places}],
        "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
    }]}));
    let halfway = played(&file.load().document, "slide", 0.25);
    assert_eq!(exported_vertices(&halfway)[0], DVec3::X * 5_000_000.75);
}

#[test]
fn linked_tiles_of_a_survey_keep_their_places() {
    let folder = Folder::new();
    let centre_of = |x: u32| {
        let text = format!("v {x} 0 0\nv {} 0 0\nv {x} 0 8\nf 1 2 3", x + 8);
        let file = folder.write("tile.obj", text).path("tile.obj");
        let tile = maquette_interchange::READER.prefab(&file, None).unwrap();
        Graph::new(&tile.content.unwrap()).bounds().centre().x
    };
    assert_eq!(
        [centre_of(500_000), centre_of(500_300)],
        [500_004.0, 500_304.0]
    );
}
