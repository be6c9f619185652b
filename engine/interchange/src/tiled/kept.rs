//! What Tiled needs back and a document has no use for, in fields whose keys start with `tiled.`.
//!
//! An attribute is kept under its own name, whether or not this program has heard of it. A few
//! children, such as a tile's animation, are kept whole, as a line of XML.

use std::{collections::BTreeMap, path::Path};

use glam::UVec2;
use maquette_geom::Bitmap;
use maquette_scene::{FileError, Linked, TileSet, TileSource, Value};

use super::{
    element::{Element, Sort, excerpt},
    properties, xml,
};
use crate::notes::Notes;

pub type Fields = BTreeMap<String, Value>;

pub const PREFIX: &str = "tiled.";

/// Says what a node was, where its kind does not: `point`, `imagelayer` and so on.
pub const KIND: &str = "kind";

/// The children that are kept whole: their parent's tag, and their own.
const FRAGMENTS: [(&str, &str); 5] = [
    ("map", "editorsettings"),
    ("tileset", "grid"),
    ("tileset", "transformations"),
    ("tile", "animation"),
    ("tile", "objectgroup"),
];

/// These are not attributes of the element that the fields are for.
const NOT_ATTRIBUTES: [&str; 10] = [
    KIND,
    "text",
    "imagewidth",
    "imageheight",
    "object",
    "source",
    "template",
    "checksum",
    "listed",
    "stacked",
];

/// JSON spells these out where XML does not, and neither is worth a field.
const DEFAULTS: [(&str, &str); 6] = [
    ("compressionlevel", "-1"),
    ("draworder", "topdown"),
    ("renderorder", "right-down"),
    ("parallaxx", "1"),
    ("parallaxy", "1"),
    ("objectalignment", "unspecified"),
];

/// An element's properties, and all else that is not among the attributes and children `used`.
pub fn fields_of(element: &Element, used: &[&str], notes: &mut Notes) -> Result<Fields, FileError> {
    let mut fields = properties::read(element, notes)?;
    keep_attributes(element, used, "", notes, &mut fields)?;
    for child in &element.children {
        let tag = child.tag.as_str();
        if FRAGMENTS.contains(&(&element.tag, tag)) {
            put_fragment(&mut fields, tag, child.clone());
        } else if tag != "properties" && !used.contains(&tag) {
            note_unknown(tag, child, notes);
        }
    }
    Ok(fields)
}

/// `group` goes before each key.
pub fn keep_attributes(
    element: &Element,
    used: &[&str],
    group: &str,
    notes: &mut Notes,
    out: &mut Fields,
) -> Result<(), FileError> {
    for (key, text) in &element.attributes {
        if used.contains(&key.as_str()) || text.is_empty() || DEFAULTS.contains(&(key, text)) {
            continue;
        }
        if !is_attribute(key) {
            note_unknown(key, element, notes);
            continue;
        }
        let value = match Sort::of(key) {
            Sort::Flag => Value::Bool(element.flag(key)?.unwrap_or_default()),
            Sort::Number => Value::Number(element.number(key)?.unwrap_or_default()),
            Sort::Text => Value::Text(text.clone()),
        };
        put(out, &format!("{group}{key}"), value);
    }
    Ok(())
}

/// Gives an element its properties, and whatever was kept that it does not have already.
pub fn restore(fields: &Fields, owner: &str, notes: &mut Notes, element: &mut Element) {
    restore_attributes(fields, "", element);
    let properties = properties::write(fields, owner, notes);
    element.children.splice(..0, properties);
    for (_, tag) in FRAGMENTS
        .iter()
        .filter(|(parent, _)| *parent == element.tag)
    {
        element.children.extend(fragment(fields, tag, owner, notes));
    }
}

pub fn restore_attributes(fields: &Fields, group: &str, element: &mut Element) {
    let prefix = format!("{PREFIX}{group}");
    for (key, value) in fields {
        let name = key.strip_prefix(&prefix).filter(|name| is_attribute(name));
        if let Some(name) = name.filter(|name| element.get(name).is_none()) {
            match value {
                Value::Bool(flag) => element.set(name, u8::from(*flag)),
                _ => element.set(name, properties::spell(value)),
            }
        }
    }
}

/// Keeps an element whole. Its `file` properties get fields of their own, to follow the document.
pub fn put_fragment(fields: &mut Fields, key: &str, mut element: Element) {
    for (number, property) in file_properties(&mut element).into_iter().enumerate() {
        let link = property.get("value").unwrap_or(&property.text).to_owned();
        put_link(fields, &format!("link.{key}.{number}"), link);
        property.attributes.retain(|(name, _)| name != "value");
        property.text.clear();
    }
    put(fields, key, Value::Text(xml::write_fragment(&element)));
}

/// An element that was kept whole. Someone may have edited it since.
pub fn fragment(fields: &Fields, key: &str, owner: &str, notes: &mut Notes) -> Option<Element> {
    let tag = key.split('.').next()?;
    let mut element = Element::parse(text(fields, key)?, Path::new(""), tag).ok();
    for (number, property) in element.iter_mut().flat_map(file_properties).enumerate() {
        if let Some(link) = text(fields, &format!("link.{key}.{number}")) {
            property.set("value", link);
        }
    }
    if element.is_none() {
        let place = || format!("`{PREFIX}{key}` of “{owner}”");
        notes.add(
            "Fields that no longer hold Tiled's XML were left out",
            place,
        );
    }
    element
}

/// Whether a field serves only to write its node back into a map.
pub fn is_bookkeeping(key: &str) -> bool {
    let name = key
        .strip_prefix(PREFIX)
        .and_then(|rest| rest.split('.').next());
    matches!(
        name,
        Some(
            "object"
                | "class"
                | "name"
                | "type"
                | "propertytype"
                | "link"
                | "listed"
                | "stacked"
                | "checksum"
                | "editorsettings"
        )
    )
}

pub fn put(fields: &mut Fields, key: &str, value: Value) {
    fields.insert(format!("{PREFIX}{key}"), value);
}

/// Keeps the path of a file as a `file` property is kept, so that it follows the document from
/// folder to folder.
pub fn put_link(fields: &mut Fields, key: &str, link: String) {
    put(fields, key, Value::Text(link));
    put(
        fields,
        &format!("type.{PREFIX}{key}"),
        Value::Text("file".into()),
    );
}

pub fn get<'a>(fields: &'a Fields, key: &str) -> Option<&'a Value> {
    fields.get(&format!("{PREFIX}{key}"))
}

pub fn text<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
    match get(fields, key)? {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

pub fn whole(fields: &Fields, key: &str) -> Option<u32> {
    match *get(fields, key)? {
        Value::Number(number) if number >= 0.0 => Some(number as u32),
        _ => None,
    }
}

pub fn is_set(fields: &Fields, key: &str) -> bool {
    get(fields, key) == Some(&Value::Bool(true))
}

/// The size of a picture or, if that could not be read, the size that its map gave it.
pub fn picture_size(picture: &Linked<Bitmap>, fields: Option<&Fields>) -> Option<UVec2> {
    match &picture.content {
        Ok(bitmap) => Some(bitmap.size()),
        Err(_) => Some(UVec2::new(
            whole(fields?, "imagewidth")?,
            whole(fields?, "imageheight")?,
        )),
    }
}

/// The size that a tile has, or will have once its picture is found. Never zero.
pub fn tile_size(set: &TileSet, index: u32, picture: Option<&Linked<Bitmap>>) -> UVec2 {
    let size = match &set.source {
        TileSource::Sheet { size, .. } => Some(*size),
        TileSource::Pictures(cutouts) => match cutouts.get(&index).and_then(|cutout| cutout.area) {
            Some([_, size]) => Some(size),
            None => picture.and_then(|picture| picture_size(picture, set.tile_fields.get(&index))),
        },
    };
    size.unwrap_or(UVec2::splat(16)).max(UVec2::ONE)
}

fn file_properties(element: &mut Element) -> Vec<&mut Element> {
    if matches!(&*element.tag, "property" | "item") && element.get("type") == Some("file") {
        return vec![element];
    }
    element
        .children
        .iter_mut()
        .flat_map(file_properties)
        .collect()
}

fn is_attribute(name: &str) -> bool {
    !name.is_empty()
        && name.bytes().all(|letter| letter.is_ascii_lowercase())
        && !NOT_ATTRIBUTES.contains(&name)
        && !FRAGMENTS.iter().any(|&(_, tag)| tag == name)
}

fn note_unknown(name: &str, element: &Element, notes: &mut Notes) {
    let what = format!("`{}` is not known, and was left out", excerpt(name));
    notes.add(&what, || element.whereabouts());
}
