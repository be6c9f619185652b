//! Decides which of a file's extensions can be kept.
//!
//! One that we do not understand is kept as it is, unless it seems to hold the index of a node, an
//! accessor or the like: an export numbers all of those afresh.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::{
    gltf::{
        kept, material,
        schema::{
            BASIS, DRACO, Extensions, INSTANCING, LIGHTS, MESHOPT, POINTER, Root, TRANSFORM,
            VARIANTS, WEBP,
        },
        texture,
    },
    notes::Notes,
    tree::Failure,
};

/// The extensions whose meaning a document holds.
const READ: [&str; 11] = [
    POINTER,
    BASIS,
    DRACO,
    INSTANCING,
    LIGHTS,
    MESHOPT[0],
    MESHOPT[1],
    "KHR_mesh_quantization",
    TRANSFORM,
    VARIANTS,
    WEBP,
];

/// A model is whole without the extensions whose names start so, even if it says that it needs them.
const DISPENSABLE: [&str; 2] = ["KHR_materials_", "KHR_xmp"];

/// How the key of an index into one of the file's own lists ends, in lower case and in the singular.
const INDEX_KEYS: [&str; 20] = [
    "accessor",
    "animation",
    "attribute",
    "buffer",
    "bufferview",
    "camera",
    "children",
    "image",
    "index",
    "indice",
    "joint",
    "material",
    "mesh",
    "meshe",
    "node",
    "sampler",
    "scene",
    "skin",
    "source",
    "texture",
];

/// Refuses a file that cannot do without an extension that is not understood. Otherwise it removes
/// those that cannot be kept, and [ties](kept::tied_key) the others to their parts in the root.
pub fn sift(root: &mut Root, notes: &mut Notes) -> Result<(), Failure> {
    let is_missed = |name: &&str| {
        !READ.contains(name) && !DISPENSABLE.iter().any(|start| name.starts_with(start))
    };
    let required = root.extensions_required.iter().map(String::as_str);
    let missing = Vec::from_iter(required.filter(is_missed)).join(" and ");
    if !missing.is_empty() {
        return Err(Failure(format!(
            "it requires {missing}, which Maquette cannot read: export it again without that"
        )));
    }

    let (mut found, mut lost) = (BTreeSet::new(), BTreeSet::new());
    let mut judge = |extensions: &mut Extensions, holder: Holder| {
        for (name, part) in extensions
            .iter()
            .filter(|(name, _)| !READ.contains(&name.as_str()))
        {
            found.insert(name.clone());
            if holds_indices(part, holder) && !name.starts_with("KHR_xmp") {
                lost.insert(name.clone());
            }
        }
    };
    judge(&mut root.extensions.others, Holder::Other);
    visit(root, &mut judge);
    let is_unplaced = |name: &&String| !found.contains(*name) && !READ.contains(&name.as_str());
    lost.extend(root.extensions_used.iter().filter(is_unplaced).cloned());
    for name in &lost {
        notes.add(&format!("What {name} adds was left out"), || {
            "extensionsUsed".to_owned()
        });
    }

    root.extensions
        .others
        .retain(|name, _| !lost.contains(name));
    let in_root = root.extensions.others.iter();
    let keys = FxHashMap::from_iter(
        in_root.map(|(name, part)| (name.clone(), kept::tied_key(name, part))),
    );
    visit(root, &mut |extensions, _| {
        let parts = std::mem::take(extensions)
            .into_iter()
            .filter(|(name, _)| !lost.contains(name));
        extensions
            .extend(parts.map(|(name, part)| (keys.get(&name).cloned().unwrap_or(name), part)));
    });
    Ok(())
}

/// What kind of record an extension is on.
#[derive(Clone, Copy, PartialEq)]
enum Holder {
    /// Its textures are followed, so their indices stay true.
    Material,
    Other,
}

/// Visits the extensions of every record below the root of which they are kept.
fn visit(root: &mut Root, visit: &mut dyn FnMut(&mut Extensions, Holder)) {
    let mut others = vec![&mut root.asset.extensions];
    for record in &mut root.materials {
        visit(&mut record.extensions, Holder::Material);
        visit(&mut record.pbr_metallic_roughness.extensions, Holder::Other);
        let maps = material::maps(record).into_iter();
        others.extend(maps.filter_map(|(_, map)| Some(&mut map.as_mut()?.extensions)));
    }
    for mesh in &mut root.meshes {
        others.push(&mut mesh.extensions);
        others.extend(mesh.primitives.iter_mut().map(|it| &mut it.extensions));
    }
    for camera in &mut root.cameras {
        others.push(&mut camera.extensions);
        others.extend(camera.perspective.iter_mut().map(|it| &mut it.extensions));
        others.extend(camera.orthographic.iter_mut().map(|it| &mut it.extensions));
    }
    others.extend(root.scenes.iter_mut().map(|it| &mut it.extensions));
    others.extend(root.nodes.iter_mut().map(|it| &mut it.extensions));
    others.extend(root.animations.iter_mut().map(|it| &mut it.extensions));
    others.extend(root.textures.iter_mut().map(|it| &mut it.extensions));
    others.extend(root.samplers.iter_mut().map(|it| &mut it.extensions));
    others.extend(root.images.iter_mut().map(|it| &mut it.extensions));
    others.extend(
        root.extensions
            .lights
            .lights
            .iter_mut()
            .map(|it| &mut it.extensions),
    );
    others.extend(
        root.extensions
            .variants
            .variants
            .iter_mut()
            .map(|it| &mut it.extensions),
    );
    others
        .into_iter()
        .for_each(|extensions| visit(extensions, Holder::Other));
}

fn holds_indices(json: &Value, holder: Holder) -> bool {
    match json {
        Value::Array(items) => items.iter().any(|item| holds_indices(item, holder)),
        Value::Object(members) => members.iter().any(|(key, member)| {
            if key == "extras" || holder == Holder::Material && texture::is_use(key, member) {
                return false;
            }
            let key = key.to_ascii_lowercase();
            let singular = key.strip_suffix('s').unwrap_or(&key);
            let names_a_list = key == "ids" || INDEX_KEYS.iter().any(|end| singular.ends_with(end));
            names_a_list && are_indices(member) || holds_indices(member, holder)
        }),
        _ => false,
    }
}

/// Whether it is a whole number, or a list or a table of nothing else.
fn are_indices(json: &Value) -> bool {
    match json {
        Value::Array(items) => !items.is_empty() && items.iter().all(are_indices),
        Value::Object(members) => !members.is_empty() && members.values().all(are_indices),
        other => other.is_u64(),
    }
}
