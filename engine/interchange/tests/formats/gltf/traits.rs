//! Says what a glTF file means in a form that does not depend on how its records are numbered.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Map, Value, json};

/// The JSON of a `.gltf` or a `.glb` file.
pub fn json_of(path: &Path) -> Value {
    let bytes = fs::read(path).unwrap();
    let text = if bytes.starts_with(b"glTF") {
        &bytes[20..]
    } else {
        &bytes
    };
    serde_json::Deserializer::from_slice(text)
        .into_iter()
        .next()
        .unwrap()
        .unwrap()
}

/// For each scene, a line for each of its meshes, cameras and lights, with all that those refer to.
pub fn traits(file: &Value) -> Vec<Vec<String>> {
    let of_scene = |scene: &Value| {
        let (mut pending, mut lines) = (items(&scene["nodes"]).to_vec(), Vec::new());
        while let Some(index) = pending.pop() {
            let node = at(&file["nodes"], &index);
            pending.extend_from_slice(items(&node["children"]));
            let lights = &file["extensions"]["KHR_lights_punctual"]["lights"];
            let light = at(lights, &node["extensions"]["KHR_lights_punctual"]["light"]);
            let parts = [
                mesh(file, &index),
                at(&file["cameras"], &node["camera"]).clone(),
                light.clone(),
            ];
            lines.extend(
                parts
                    .iter()
                    .filter_map(|part| Some(plain(part)?.to_string())),
            );
        }
        lines.sort();
        lines
    };
    items(&file["scenes"]).iter().map(of_scene).collect()
}

fn mesh(file: &Value, index: &Value) -> Value {
    let node = at(&file["nodes"], index);
    let mut mesh = at(&file["meshes"], &node["mesh"]).clone();
    let Some(members) = mesh.as_object_mut() else {
        return Value::Null;
    };
    members.remove("name");
    if let Some(extras) = members.get_mut("extras").and_then(Value::as_object_mut) {
        extras.remove("targetNames");
    }
    let weights = [&node["weights"], &mesh["weights"]]
        .into_iter()
        .find(|it| it.is_array());
    let weights = weights.filter(|it| items(it).iter().any(|weight| weight.as_f64() != Some(0.0)));
    mesh["weights"] = weights.cloned().into();
    mesh["primitives"] = items(&mesh["primitives"])
        .iter()
        .map(|it| primitive(file, it))
        .collect();
    let curves = items(&file["animations"]).iter().flat_map(|animation| {
        let moves_it = |channel: &&Value| {
            channel["target"]["node"] == *index && channel["target"]["path"] == "weights"
        };
        let channels = items(&animation["channels"]).iter().filter(moves_it);
        channels.map(|channel| at(&animation["samplers"], &channel["sampler"]))
    });
    let keys = |curve: &Value| json!({"interpolation": curve["interpolation"], "keys": at(&file["accessors"], &curve["output"])["count"]});
    mesh["curves"] = curves.map(keys).collect();
    mesh
}

fn primitive(file: &Value, record: &Value) -> Value {
    let names =
        |attributes: &Value| Value::from_iter(attributes.as_object().unwrap().keys().cloned());
    let material = |index| with_textures(file, at(&file["materials"], index));
    let mut extensions = record["extensions"]
        .as_object()
        .cloned()
        .unwrap_or_default();
    extensions.remove("KHR_draco_mesh_compression");
    extensions.remove("KHR_materials_variants");
    let mut variants = BTreeMap::new();
    for mapping in items(&record["extensions"]["KHR_materials_variants"]["mappings"]) {
        for variant in items(&mapping["variants"]) {
            let variant = at(
                &file["extensions"]["KHR_materials_variants"]["variants"],
                variant,
            );
            variants.insert(variant.to_string(), material(&mapping["material"]));
        }
    }
    let kind = match record["mode"].as_u64() {
        Some(0) => "points",
        Some(1..=3) => "lines",
        _ => "triangles",
    };
    json!({
        "kind": kind,
        "attributes": names(&record["attributes"]),
        "targets": Value::from_iter(items(&record["targets"]).iter().map(names)),
        "material": material(&record["material"]),
        "variants": variants,
        "extensions": extensions,
        "extras": record["extras"],
    })
}

/// Part of a material, with each texture in the place of its index.
fn with_textures(file: &Value, json: &Value) -> Value {
    let Value::Object(members) = json else {
        return json.clone();
    };
    let resolved = |(key, member): (&String, &Value)| {
        if key != "index" {
            return (key.clone(), with_textures(file, member));
        }
        let mut texture = at(&file["textures"], member).clone();
        texture["sampler"] = at(&file["samplers"], &texture["sampler"]).clone();
        texture["source"] = at(&file["images"], &texture["source"]).is_object().into();
        (key.clone(), texture)
    };
    Value::Object(members.iter().map(resolved).collect())
}

/// JSON in single precision, without what is empty or only says what would be so anyway.
fn plain(json: &Value) -> Option<Value> {
    let usual = json!({
        "alphaMode": "OPAQUE", "doubleSided": false, "emissiveFactor": [0.0, 0.0, 0.0], "texCoord": 0.0,
        "interpolation": "LINEAR", "innerConeAngle": 0.0,
    });
    match json {
        Value::Null => None,
        Value::Number(number) => Some((number.as_f64()? as f32).into()),
        Value::Array(items) => {
            (!items.is_empty()).then(|| items.iter().filter_map(plain).collect())
        }
        Value::Object(members) => {
            let member = |(key, member): (&String, &Value)| {
                // This extension says all that it has to by being there.
                let said = plain(member).or(key.ends_with("_unlit").then_some(true.into()));
                Some((key.clone(), said.filter(|said| *said != usual[key])?))
            };
            let members = Map::from_iter(members.iter().filter_map(member));
            (!members.is_empty()).then(|| members.into())
        }
        other => Some(other.clone()),
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// Null if there is no index.
fn at<'a>(list: &'a Value, index: &Value) -> &'a Value {
    index
        .as_u64()
        .map_or(&Value::Null, |index| &list[index as usize])
}
