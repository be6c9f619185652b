//! Custom properties as fields.
//!
//! Fields are flat, so the members of a class are `name.member` and the items of a list `name.0`.
//! A type that the value does not show is kept in `tiled.type.name`.

use std::collections::{BTreeMap, BTreeSet};

use maquette_geom::Color;
use maquette_scene::{FileError, Value};

use super::{
    element::{Element, color, excerpt, finite, flag, spell_color},
    kept::{self, Fields, PREFIX},
    typed,
};
use crate::notes::Notes;

/// Members are no deeper than this in an export, whatever their keys are.
const DEEPEST: usize = 12;

/// Each member's key repeats those around it, so long names would multiply.
const LONGEST_KEY: usize = 1024;

/// What the value of a reference starts with until the id of its object is known.
pub const UNKNOWN_ID: char = '\0';

pub fn read(owner: &Element, notes: &mut Notes) -> Result<Fields, FileError> {
    let mut fields = Fields::new();
    read_members(owner, "", notes, &mut fields)?;
    Ok(fields)
}

/// A `properties` element, unless it would be empty.
pub fn write(fields: &Fields, owner: &str, notes: &mut Notes) -> Option<Element> {
    let fields = &typed::flattened(fields, None, &mut |_| {
        notes.add("References from tile sets were left out", || {
            format!("“{owner}”")
        });
        Value::Number(0.0)
    });
    let type_prefix = format!("{PREFIX}type.");
    let declared = fields
        .keys()
        .filter_map(|key| key.strip_prefix(&type_prefix));
    let holders = BTreeSet::from_iter(
        declared.filter(|key| matches!(kept_type(fields, key), Some("class" | "list"))),
    );
    let mut members = BTreeMap::<Option<&str>, BTreeSet<&str>>::new();
    let values = fields
        .keys()
        .map(String::as_str)
        .filter(|key| !key.starts_with(PREFIX) && !key.starts_with(crate::SVG_PREFIX));
    for key in values.chain(holders.iter().copied()) {
        if fields.get(key) == Some(&Value::None) && kept_type(fields, key) != Some("color") {
            let place = || format!("`{key}` of “{owner}”");
            notes.add("Fields with no value were left out", place);
            continue;
        }
        let around = key
            .match_indices('.')
            .take(DEEPEST)
            .map(|(end, _)| &key[..end]);
        let holder = around.filter(|outer| holders.contains(outer)).last();
        members.entry(holder).or_default().insert(key);
    }
    Writer { fields, members }.properties(None)
}

pub fn spell(value: &Value) -> String {
    match value {
        Value::None => String::new(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => text.clone(),
        Value::Color(color) => spell_color(*color),
        // These are flattened before they are written, and cannot be attributes.
        Value::Point(_) | Value::Node(_) | Value::List(_) => String::new(),
    }
}

fn read_members(
    owner: &Element,
    prefix: &str,
    notes: &mut Notes,
    out: &mut Fields,
) -> Result<(), FileError> {
    for property in owner
        .all("properties")
        .flat_map(|list| list.all("property"))
    {
        let name = property.get("name").ok_or_else(|| property.lacks("name"))?;
        read_one(property, &format!("{prefix}{name}"), notes, out)?;
    }
    Ok(())
}

fn read_one(
    property: &Element,
    key: &str,
    notes: &mut Notes,
    out: &mut Fields,
) -> Result<(), FileError> {
    if key.starts_with(PREFIX) || key.len() > LONGEST_KEY {
        let what =
            "Properties whose names start with `tiled.` or are over 1,024 bytes long were left out";
        notes.add(what, || property.whereabouts());
        return Ok(());
    }
    let of_type = property.given("type").unwrap_or("string");
    let text = property.get("value").unwrap_or(&property.text);
    let value = match of_type {
        "class" | "list" => Some(Value::None),
        "bool" => flag(text.trim()).map(Value::Bool),
        "int" | "float" | "object" if text.is_empty() => Some(Value::Number(0.0)),
        "int" | "float" | "object" => finite(text).map(Value::Number),
        "color" if text.is_empty() => Some(Value::None),
        "color" => color(text).map(Value::Color),
        _ => Some(Value::Text(text.to_owned())),
    };
    let value = value.ok_or_else(|| {
        let text = excerpt(text);
        property.error(format!(
            "the property `{key}` is `{text}`, which is no {of_type}"
        ))
    })?;
    if of_type != evident_type(&value) {
        kept::put(out, &format!("type.{key}"), Value::Text(of_type.into()));
    }
    if let Some(name) = property.given("propertytype") {
        kept::put(
            out,
            &format!("propertytype.{key}"),
            Value::Text(name.into()),
        );
    }
    match of_type {
        "class" => read_members(property, &format!("{key}."), notes, out)?,
        "list" => {
            for (index, item) in property.all("item").enumerate() {
                read_one(item, &format!("{key}.{index}"), notes, out)?;
            }
        }
        _ => {
            if out.insert(key.to_owned(), value).is_some() {
                let what = "Of properties with one name, only the last was kept";
                notes.add(what, || property.whereabouts());
            }
        }
    }
    Ok(())
}

pub fn evident_type(value: &Value) -> &'static str {
    match *value {
        Value::Bool(_) => "bool",
        Value::Number(number) if f64::from(number as i32) == number => "int",
        Value::Number(_) => "float",
        Value::Color(_) => "color",
        Value::None | Value::Text(_) | Value::Point(_) | Value::Node(_) | Value::List(_) => {
            "string"
        }
    }
}

fn kept_type<'a>(fields: &'a Fields, key: &str) -> Option<&'a str> {
    kept::text(fields, &format!("type.{key}"))
}

struct Writer<'a> {
    fields: &'a Fields,
    /// The keys in each class or list, and those that are in none.
    members: BTreeMap<Option<&'a str>, BTreeSet<&'a str>>,
}

impl Writer<'_> {
    fn properties(&self, holder: Option<&str>) -> Option<Element> {
        let start = holder.map_or(0, |holder| holder.len() + 1);
        let property =
            |key: &&str| self.fill(Element::new("property").with("name", &key[start..]), key);
        Some(
            Element::new("properties")
                .with_children(self.members.get(&holder)?.iter().map(property)),
        )
    }

    fn fill(&self, mut element: Element, key: &str) -> Element {
        let value = self.fields.get(key);
        // The value may have been edited into one that its old type cannot hold.
        let of_type = match (kept_type(self.fields, key), value.map(evident_type)) {
            (Some(kept), None)
            | (Some(kept @ ("float" | "object")), Some("int"))
            | (Some(kept @ "file"), Some("string"))
            | (Some(kept @ "string"), Some("int" | "float")) => kept,
            (Some(kept @ "object"), _) if matches!(value, Some(Value::Text(text)) if text.starts_with(UNKNOWN_ID)) => {
                kept
            }
            (Some(kept @ "color"), _) if value == Some(&Value::None) => kept,
            (_, evident) => evident.unwrap_or("string"),
        };
        if of_type != "string" {
            element.set("type", of_type);
        }
        if let Some(name) = kept::text(self.fields, &format!("propertytype.{key}")) {
            element.set("propertytype", name);
        }
        match value {
            // Tiled always gives a property's colour its alpha, and games count on that.
            Some(&Value::Color(Color([red, green, blue, alpha]))) => element.with(
                "value",
                format!("#{alpha:02x}{red:02x}{green:02x}{blue:02x}"),
            ),
            Some(value) => element.with("value", spell(value)),
            None if of_type == "class" => element.with_children(self.properties(Some(key))),
            None => {
                let mut items = Vec::from_iter(self.members.get(&Some(key)).into_iter().flatten());
                items.sort_by_key(|item| item.len());
                element.with_children(
                    items
                        .iter()
                        .map(|item| self.fill(Element::new("item"), item)),
                )
            }
        }
    }
}
