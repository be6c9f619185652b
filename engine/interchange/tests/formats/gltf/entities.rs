//! Entities, lights and cameras, out to glTF and back.

use glam::vec3;
use maquette_scene::{Document, Graph, Kind, Value};
use serde_json::{Value as Json, json};

use crate::{
    folder::{Folder, load, named, outline},
    game::game,
};

fn target_name(document: &Document, reference: &Value) -> String {
    let target = reference.references().next().unwrap();
    document.resolve(target).unwrap().name.clone()
}

#[test]
fn a_game_finds_classes_defaults_references_and_points_in_extras() {
    let folder = game();
    folder.convert("yard.level", "yard.gltf");
    let file: Json = folder.text("yard.gltf").parse().unwrap();
    let nodes = file["nodes"].as_array().unwrap();
    let with_id = |id: &Json| {
        nodes
            .iter()
            .find(|it| it["extras"]["maquette"]["id"] == *id)
            .unwrap()
    };
    let gate = &with_id(&json!("c1"))["extras"];
    assert_eq!(
        (&gate["class"], &gate["delay"]),
        (&json!("Teleporter"), &json!(2))
    );
    assert_eq!(gate["exit"], json!([1.0, 0.5, -2.0]));
    assert_eq!(
        with_id(&gate["target"])["translation"],
        json!([9.0, 0.0, 1.0])
    );
    assert!(!nodes.iter().any(|node| node["name"] == "Outline"));

    let lights = &file["extensions"]["KHR_lights_punctual"]["lights"];
    assert_eq!(
        (&lights[0]["range"], &lights[1]["type"]),
        (&json!(8.0), &json!("directional"))
    );
    assert_eq!(with_id(&json!("e2"))["camera"], 0);
    gltf::Gltf::from_slice(folder.text("yard.gltf").as_bytes()).unwrap();
}

#[test]
fn entities_come_back_as_they_were() {
    let folder = game();
    let before = folder.open("yard.level").unwrap().document;
    let (after, _) = folder.round_trip(&before, "yard.glb");
    for name in ["Sun", "Eye", "Torch", "Alarm", "Entry Point"] {
        let [old, new] = [&before, &after].map(|document| named(document, name));
        assert_eq!((&old.kind, &old.fields), (&new.kind, &new.fields));
    }
    let (gate, coin) = (named(&after, "Gate"), named(&after, "Coin"));
    assert_eq!(coin.kind, Kind::Entity("Pickup".into()));
    for key in ["class", "note", "path"] {
        assert_eq!(coin.fields[key], named(&before, "Coin").fields[key]);
    }
    let opened = coin.fields["opens"]
        .items()
        .iter()
        .map(|it| target_name(&after, it));
    assert_eq!(Vec::from_iter(opened), ["Gate", "Lid", "Hand.R"]);
    assert_eq!(gate.fields["exit"], Value::Point(vec3(1.0, 2.0, 0.5)));
    assert_eq!(target_name(&after, &after.root().fields["boss"]), "Gate");
    assert!(outline(&after).contains("Gate[Outline], Gate, Coin, -Coin, Alarm[Outline]"));
    let graph = Graph::new(&after);
    assert_eq!(
        graph
            .iter()
            .filter_map(|(slot, _)| graph.outline_of(slot))
            .count(),
        1
    );
}

#[test]
fn outside_their_project_entities_keep_their_defaults_and_their_looks() {
    let before = game().open("yard.level").unwrap().document;
    let (after, _) = Folder::new().round_trip(&before, "yard.glb");
    assert_eq!(named(&after, "Coin").fields["worth"], Value::Number(5.0));
    assert!(outline(&after).contains("Coin[Box, Lid]"));
}

fn with_lights(nodes: Json, lights: Json) -> String {
    let cameras = json!([{"type": "perspective", "perspective": {"yfov": 1.0, "znear": 0.1}}]);
    let extensions = json!({"KHR_lights_punctual": {"lights": lights}});
    json!({"asset": {"version": "2.0"}, "nodes": nodes, "cameras": cameras, "extensions": extensions})
        .to_string()
}

#[test]
fn other_programs_lights_cameras_and_classes_become_entities() {
    let lit = |light| json!({"KHR_lights_punctual": {"light": light}});
    let nodes = json!([
        {"name": "Sun", "extensions": lit(0)},
        {"name": "Torch", "extensions": lit(1), "camera": 0},
        {"name": "Orc", "extras": {"class": "creature", "health": 3}},
        {"name": "Wall", "extras": {"class": "IfcWall"}},
    ]);
    let lights = json!([
        {"type": "directional", "intensity": 2146, "color": [1, 0, 0]},
        {"type": "spot", "intensity": 8583, "spot": {}},
    ]);
    let loaded = load("lit.gltf", with_lights(nodes, lights)).unwrap();
    let document = &loaded.document;
    assert_eq!(outline(document), "Sun, Torch[Camera], Orc, Wall");
    let [sun, torch] = ["Sun", "Torch"].map(|name| named(document, name).light().unwrap());
    assert!((sun.strength - 1.0).abs() < 1e-3 && sun.color.0 == [255, 0, 0, 255]);
    assert!(
        torch.radius == Some(0.0) && (torch.strength - 4.0).abs() < 1e-3 && torch.spot.is_some()
    );
    assert!((named(document, "Camera").field_of_view().unwrap() - 1.0).abs() < 1e-5);
    assert!(named(document, "Orc").is_a("creature") && named(document, "Wall").kind == Kind::Group);
    assert_eq!(loaded.notes, [""; 0]);
}
