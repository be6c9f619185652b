//! A 3D level as JSON. `tests/peers/godot/run` also checks it against its schema.

use maquette_interchange::save;
use maquette_scene::{Graph, Kind};
use serde_json::{Value, json};

use crate::{
    folder::Folder,
    game::{game, sample},
};

fn with_id<'a>(level: &'a Value, id: &str) -> &'a Value {
    let mut all = ["entities", "nodes"]
        .into_iter()
        .flat_map(|key| level[key].as_array().unwrap());
    all.find(|node| node["id"] == id).unwrap()
}

#[test]
fn entities_are_in_the_world_with_all_their_fields() {
    let folder = game();
    folder.convert("yard.level", "yard.json");
    let level: Value = folder.text("yard.json").parse().unwrap();
    assert_eq!(level["fields"]["boss"], "c1");
    let coin = with_id(&level, "c4");
    let fields = json!({
        "class": "gold", "glow": "#FFD24A", "note": "[1]", "prize": "teleporter.tscn", "worth": 5,
        "opens": ["c1", "b2/3", "d1/b08771dbadab"], "path": [[7, 0, 0], [7, 0, -1]],
    });
    assert_eq!(
        (&coin["class"], &coin["fields"]),
        (&json!("Pickup"), &fields)
    );
    assert_eq!(with_id(&level, "b2/3")["position"], json!([2.4, 1.8, -1]));
    assert_eq!(with_id(&level, "c5")["visible"], false);
    assert_eq!(with_id(&level, "c6")["area"]["height"], 1.25);
    assert_eq!(with_id(&level, "b4")["name"], "a/b: \"é\"\n%@.\\");
    assert_eq!(with_id(&level, "a1")["room"]["sees"], json!(["a2"]));
    let opens = json!({"type": "reference", "list": true});
    assert_eq!(level["classes"]["Pickup"]["fields"]["opens"], opens);
}

#[test]
fn the_walkmesh_is_one_piece_across_rooms_and_is_not_in_the_model() {
    let folder = Folder::new();
    save(&sample("outpost"), &folder.path("outpost.json")).unwrap();
    let level: Value = folder.text("outpost.json").parse().unwrap();
    let triangles = level["walkmesh"]["triangles"].as_array().unwrap();
    let (mut reached, mut pending) = (vec![false; triangles.len()], vec![0]);
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut reached[index], true) {
            let neighbours = triangles[index]["neighbours"].as_array().unwrap();
            pending.extend(
                neighbours
                    .iter()
                    .filter_map(|it| Some(it.as_u64()? as usize)),
            );
        }
    }
    assert!(!reached.contains(&false));

    let model = folder
        .open(level["model"].as_str().unwrap())
        .unwrap()
        .document;
    let graph = Graph::new(&model);
    assert!(
        !graph
            .iter()
            .any(|(_, it)| matches!(it.node.kind, Kind::Walkmesh(_)))
    );
}

#[test]
fn the_model_replaces_an_earlier_exports_but_not_the_users() {
    let folder = game();
    folder.convert("yard.level", "yard.json");
    folder.replace("yard.level", "(-2.0, 1.0, 0.0)", "(-2.5, 1.0, 0.0)");
    folder.convert("yard.level", "yard.json");
    assert!(!folder.path("yard-2.glb").exists());
    folder
        .write("yard.glb", "mine")
        .convert("yard.level", "yard.json");
    assert!(folder.text("yard.glb") == "mine" && folder.text("yard.json").contains("yard-2.glb"));
}
