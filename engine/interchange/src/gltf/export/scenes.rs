//! Writes what a file says of itself, and its scenes.

use maquette_scene::{Node, Slot, Value};
use serde_json::Value as Json;

use super::{layout::NodePlan, output::Output};
use crate::{
    gltf::{
        extras::{COPYRIGHT_FIELD, Own, json_of},
        kept::{Kept, KeptFile},
        schema::{Asset, Scene},
    },
    origin,
};

/// Writes the parts of the root that other records refer to.
pub fn begin(kept: &KeptFile, output: &mut Output) {
    output.adopt_into_root(kept.extensions.clone());
    for mut variant in kept.variants.iter().cloned() {
        output.adopt(&mut variant.extensions);
        output.root.extensions.variants.variants.push(variant);
    }
}

/// `tops` has the nodes at the top of each of the layout's scenes.
pub fn finish(layout: &NodePlan, kept: &KeptFile, tops: Vec<Vec<usize>>, output: &mut Output) {
    for (&(_, slot), nodes) in layout.scenes.iter().zip(tops) {
        let mut node = layout.with_all_fields(slot, &mut output.notes);
        let mut scene = Kept::of(&node).scene.unwrap_or_default();
        output.adopt(&mut scene.extensions);
        // A group is hidden only because it is another scene.
        node.visible |= slot != Slot::ROOT;
        let mut own = Own::of(&node);
        if slot == Slot::ROOT {
            describe_file(kept, &mut node, output);
            (own.name, own.id) = (Some(node.name.clone()), layout.id(slot));
            own.light_units = kept.units;
            output.root.scene = Some(output.root.scenes.len());
        }
        output.root.scenes.push(Scene {
            extras: own.write(&node, &mut output.notes),
            name: scene.name.or(Some(node.name)),
            extensions: scene.extensions,
            nodes,
        });
    }
    output.list_extensions(&kept.required);
}

/// Takes the root's fields that belong to the file and not to its scene.
fn describe_file(kept: &KeptFile, root: &mut Node, output: &mut Output) {
    let mut asset = Asset {
        version: "2.0".to_owned(),
        generator: Some("Maquette".to_owned()),
        extensions: kept.asset_extensions.clone(),
        ..Asset::default()
    };
    output.adopt(&mut asset.extensions);
    if let Some(Value::Text(holder)) = root.fields.get(COPYRIGHT_FIELD) {
        asset.copyright = Some(holder.clone());
        root.fields.remove(COPYRIGHT_FIELD);
    }
    if origin::recorded(root).is_some() {
        (root.fields).retain(|key, _| !origin::FIELDS.contains(&key.as_str()));
    }
    let mut take = |keys: &[String]| {
        let fields = keys.iter().filter_map(|key| root.fields.remove_entry(key));
        let extras = serde_json::Map::from_iter(fields.map(|(key, value)| (key, json_of(&value))));
        if extras.is_empty() {
            Json::Null
        } else {
            extras.into()
        }
    };
    (output.root.extras, asset.extras) = (take(&kept.fields), take(&kept.asset_fields));
    output.root.asset = asset;
}
