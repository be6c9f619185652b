//! The other files of a map: external tile sets, and templates.
//!
//! Both are copied into the document, which also keeps their paths. An export links to them again
//! for as long as that says the same as the copy does.

use std::path::{Path, PathBuf};

use flate2::Crc;
use maquette_geom::Bitmap;
use maquette_scene::{Linked, ResourceId, TileSet, TileSource, Value, resolve_link, spell_link};
use rustc_hash::FxHashSet;
use serde_json::json;

use super::{
    element::Element,
    kept::{self, Fields, PREFIX},
};

/// Notes in a set's fields that it is the file `source`, and what it is like while unedited.
pub fn keep_source<'a>(
    set: &mut TileSet,
    map: &Path,
    source: String,
    picture: impl Fn(ResourceId) -> Option<&'a Linked<Bitmap>>,
) {
    let checksum = checksum(set, map, &resolve_link(map, &source), picture);
    kept::put_link(&mut set.fields, "source", source);
    kept::put(&mut set.fields, "checksum", Value::Text(checksum));
}

/// The link from `map` to the file that a set came from, if it did. The error is a note that says
/// why that file can no longer stand for the set.
pub fn source_of<'a, 'set>(
    set: &'set TileSet,
    map: &Path,
    picture: impl Fn(ResourceId) -> Option<&'a Linked<Bitmap>>,
) -> Option<Result<&'set str, &'static str>> {
    let link = kept::text(&set.fields, "source")?;
    let file = resolve_link(map, link);
    Some(if !file.is_file() {
        Err("Tile sets whose files are gone were embedded")
    } else if kept::text(&set.fields, "checksum") != Some(&checksum(set, map, &file, picture)) {
        Err("Tile sets that were edited here were embedded, and their own files left as they were")
    } else {
        Ok(link)
    })
}

/// How `map` spells a link that an element makes, perhaps from another file.
pub fn respell(map: &Path, element: &Element, link: &str) -> String {
    // A colon marks a URL, or a drive of another computer.
    match Path::new(link).is_absolute() || link.contains(':') {
        true => link.to_owned(),
        false => spell_link(Some(map), &target_of(element, link)),
    }
}

/// The path that an element's link stands for.
pub fn target_of(element: &Element, link: &str) -> PathBuf {
    resolve_link(element.file(), link)
}

/// Makes the `file` properties in and under an element relative to the map.
pub fn rebase_files(map: &Path, element: &mut Element) {
    let link = element.get("value").unwrap_or(&element.text);
    if element.get("type") == Some("file") && !link.is_empty() {
        element.set("value", respell(map, element, link));
    }
    for child in &mut element.children {
        rebase_files(map, child);
    }
}

/// An object with all that it has from its template.
pub fn merged(object: &Element, template: &Element) -> Element {
    let mut whole = object.clone();
    // As in Tiled, an empty name or class is none.
    whole.attributes.retain(|(_, value)| !value.is_empty());
    let is_own = |key: &str| {
        object.given(key).is_some()
            || key == "id"
            || matches!(key, "type" | "class") && object.class().is_some()
    };
    whole.attributes.extend(
        template
            .attributes
            .iter()
            .filter(|(key, _)| !is_own(key))
            .cloned(),
    );

    let own = object.all("properties").flat_map(|list| &list.children);
    let own_names = FxHashSet::from_iter(own.map(|property| property.get("name")));
    let has_shape = object
        .children
        .iter()
        .any(|child| child.tag != "properties");
    for mut child in template.children.iter().cloned() {
        if child.tag == "properties" {
            child
                .children
                .retain(|property| !own_names.contains(&property.get("name")));
        } else if has_shape {
            continue;
        }
        whole.children.push(child);
    }
    whole
}

/// Sums up all that a set's own file says. Paths count from that file, so the result is the same
/// wherever the map is.
fn checksum<'a>(
    set: &TileSet,
    map: &Path,
    file: &Path,
    picture: impl Fn(ResourceId) -> Option<&'a Linked<Bitmap>>,
) -> String {
    let settled = |fields: &Fields| {
        let mut settled = fields.clone();
        for key in ["firstgid", "source", "checksum", "type.tiled.source"] {
            settled.remove(&format!("{PREFIX}{key}"));
        }
        for (key, value) in &mut settled {
            if let (Some("file"), Value::Text(link)) =
                (kept::text(fields, &format!("type.{key}")), value)
                && !link.is_empty()
                && !link.contains(':')
            {
                *link = spell_link(Some(file), &resolve_link(map, link));
            }
        }
        settled
    };
    let link = |image| Some(spell_link(Some(file), &picture(image)?.path));
    let source = match &set.source {
        TileSource::Sheet {
            image,
            size,
            margin,
            spacing,
            transparent,
        } => json!([link(*image), size, margin, spacing, transparent]),
        TileSource::Pictures(cutouts) => (cutouts.iter())
            .map(|(index, cutout)| json!([index, link(cutout.image), cutout.area]))
            .collect(),
    };
    let tiles = Vec::from_iter((set.tile_fields.iter()).map(|(index, it)| (index, settled(it))));
    let all = json!([
        set.name,
        source,
        set.offset,
        settled(&set.fields),
        tiles,
        set.terrains
    ]);
    let mut checksum = Crc::new();
    checksum.update(all.to_string().as_bytes());
    // A set from format version 1 has these only in its fields, and its checksum must stay the same.
    if !set.animations.is_empty() || !set.colliders.is_empty() {
        checksum.update(
            json!([set.animations, set.colliders])
                .to_string()
                .as_bytes(),
        );
    }
    format!("{:08x}", checksum.sum())
}
