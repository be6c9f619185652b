//! Nodes that show their mesh in many places.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::vec3;
use maquette_geom::Aabb;
use serde_json::json;

use super::file::{File, mesh_of};
use crate::folder::{assert_same_boxes, boxes, outline};

fn instanced(file: File, attributes: serde_json::Value) -> File {
    let extension = json!({"EXT_mesh_gpu_instancing": {"attributes": attributes}});
    file.with(json!({
        "extensionsUsed": ["EXT_mesh_gpu_instancing"],
        "extensionsRequired": ["EXT_mesh_gpu_instancing"],
        "nodes": [
            {"name": "a", "mesh": 0, "translation": [100, 0, 0], "children": [1], "extensions": extension},
            {"name": "child", "mesh": 0},
        ],
    }))
}

#[test]
fn each_instance_is_a_mesh_in_its_node_and_children_are_not_repeated() {
    let mut file = File::triangle();
    let quarter_turn = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
    let attributes = json!({
        "TRANSLATION": file.floats("VEC3", &[[3.0, 0.0, 0.0], [9.0, 0.0, 0.0]]),
        "ROTATION": file.floats("VEC4", &[[0.0, 0.0, 0.0, 1.0], quarter_turn]),
        "SCALE": file.floats("VEC3", &[[1.0, 1.0, 1.0], [5.0, 1.0, 2.0]]),
    });
    let loaded = instanced(file, attributes).load();
    assert_eq!(loaded.notes, [""; 0]);
    let document = &loaded.document;
    assert_eq!(outline(document), "a[a 1, a 2, child]");
    assert_eq!(mesh_of(document, "a 1"), mesh_of(document, "a 2"));
    let expected = [
        [vec3(103.0, -3.0, 0.0), vec3(104.0, 0.0, 2.0)],
        [vec3(107.0, -6.0, 0.0), vec3(109.0, 0.0, 5.0)],
        [vec3(100.0, -3.0, 0.0), vec3(101.0, 0.0, 2.0)],
    ];
    assert_same_boxes(&boxes(document), &expected.map(Aabb::from_points));
}

#[test]
fn attributes_of_unequal_length_are_refused() {
    let mut file = File::triangle();
    let attributes = json!({"SCALE": file.floats("VEC3", &[[1.0; 3]]), "TRANSLATION": 0});
    assert_eq!(
        instanced(file, attributes).refusal(),
        "a.gltf: accessors[0]: it has 3 elements, but TRANSLATION of nodes[0] needs 1"
    );
}
