//! Makes JSON of elements.

use std::collections::BTreeMap;

use super::{IMAGE_KEYS, LAYERS, LISTS, PLAIN_SHAPES, WRAPPED_LISTS};
use crate::tiled::element::{Element, Sort, finite, flag};

/// Unlike serde's values, it can hold a layer's cells as they are already spelled, a row to a line.
enum Json {
    Spelled(String),
    Array(Vec<Self>),
    Object(Record),
}

type Record = BTreeMap<String, Json>;

pub fn write(map: &Element) -> String {
    let mut text = String::new();
    spell(&record(map), 0, &mut text);
    text + "\n"
}

fn record(element: &Element) -> Json {
    let tag = element.tag.as_str();
    let mut record = Record::new();
    // What a link leaves out is in the file that it names.
    for (key, value) in required(tag).filter(|_| !is_link(element)) {
        record.insert((*key).into(), Json::Spelled((*value).into()));
    }
    for (key, value) in &element.attributes {
        record.insert(key.clone(), attribute(key, value));
    }
    if let Some((name, _)) = LAYERS.iter().find(|&&(_, layer)| layer == tag) {
        record.insert("type".into(), string(name));
    }
    match tag {
        "text" => _ = record.insert("text".into(), string(&element.text)),
        "chunk" => _ = record.insert("data".into(), cells(&element.text)),
        _ => {}
    }
    for child in &element.children {
        add_child(tag, child, &mut record);
    }
    Json::Object(record)
}

fn is_link(element: &Element) -> bool {
    element.get("template").or(element.get("source")).is_some()
}

/// What XML leaves out when it has these values, and JSON must have.
fn required(tag: &str) -> impl Iterator<Item = &(&str, &str)> {
    let own: &[_] = match tag {
        "map" => &[("type", "\"map\""), ("layers", "[]"), ("tilesets", "[]")],
        "group" => &[("layers", "[]")],
        "objectgroup" => &[("objects", "[]"), ("draworder", "\"topdown\"")],
        "imagelayer" => &[("image", "\"\"")],
        "tileset" => &[("margin", "0"), ("spacing", "0")],
        "object" => &[
            ("name", "\"\""),
            ("type", "\"\""),
            ("width", "0"),
            ("height", "0"),
            ("rotation", "0"),
            ("visible", "true"),
        ],
        _ => &[],
    };
    let of_layers: &[_] = match LAYERS.iter().any(|&(_, layer)| layer == tag) {
        true => &[
            ("x", "0"),
            ("y", "0"),
            ("opacity", "1"),
            ("visible", "true"),
        ],
        false => &[],
    };
    own.iter().chain(of_layers)
}

fn add_child(parent: &str, child: &Element, out: &mut Record) {
    let tag = child.tag.as_str();
    let is_layer = parent != "tile" && LAYERS.iter().any(|&(_, layer)| layer == tag);
    let list = (LISTS.iter().find(|&&(_, item)| item == tag)).map(|&(key, _)| key);
    if let Some(key) = list.or(is_layer.then_some("layers")) {
        match out.get_mut(key) {
            Some(Json::Array(items)) => items.push(record(child)),
            _ => _ = out.insert(key.into(), Json::Array(vec![record(child)])),
        }
        return;
    }
    let each =
        |convert: fn(&Element) -> Json| Json::Array(child.children.iter().map(convert).collect());
    if tag == "data" && child.get("encoding") == Some("base64") {
        out.extend(
            child
                .attributes
                .iter()
                .map(|(key, value)| (key.clone(), string(value))),
        );
    }
    let (key, value) = match tag {
        "image" => {
            for (key, name) in IMAGE_KEYS {
                // Only in XML does this colour go without its sign.
                let sign = if name == "trans" { "#" } else { "" };
                let value = child
                    .get(name)
                    .map(|value| attribute(key, &format!("{sign}{value}")));
                out.extend(value.map(|value| (key.to_owned(), value)));
            }
            return;
        }
        "data" if child.text.is_empty() => ("chunks", each(record)),
        "data" => ("data", cells(&child.text)),
        "properties" => (tag, each(property)),
        "polygon" | "polyline" => {
            let points = child.points().unwrap_or_default().into_iter();
            let point = |[x, y]: [f64; 2]| Json::Spelled(format!("{{\"x\": {x}, \"y\": {y}}}"));
            (tag, Json::Array(points.map(point).collect()))
        }
        _ if PLAIN_SHAPES.contains(&tag) => (tag, Json::Spelled("true".into())),
        _ => match WRAPPED_LISTS.iter().find(|&&(_, outer, _)| outer == tag) {
            Some(&(key, ..)) => (key, each(record)),
            None => (tag, record(child)),
        },
    };
    out.insert(key.into(), value);
}

fn property(element: &Element) -> Json {
    let mut record = Record::from([("type".into(), string("string"))]);
    record.extend((element.attributes.iter()).map(|(key, value)| (key.clone(), string(value))));
    record.insert("value".into(), value(element));
    Json::Object(record)
}

fn value(element: &Element) -> Json {
    let text = element.get("value").unwrap_or(&element.text);
    match element.get("type").unwrap_or_default() {
        "bool" => typed(Sort::Flag, text),
        "int" | "float" | "object" => typed(Sort::Number, text),
        "list" => Json::Array(element.all("item").map(property).collect()),
        "class" => {
            let members = element.all("properties").flat_map(|list| &list.children);
            let named = |member: &Element| (member.get("name").unwrap_or("").into(), value(member));
            Json::Object(members.map(named).collect())
        }
        _ => string(text),
    }
}

fn attribute(key: &str, text: &str) -> Json {
    match key {
        "wangid" => csv(text),
        _ => typed(Sort::of(key), text),
    }
}

fn typed(sort: Sort, text: &str) -> Json {
    let spelled = match sort {
        Sort::Flag => flag(text).map(|flag| flag.to_string()),
        Sort::Number => finite(text).map(|number| number.to_string()),
        Sort::Text => None,
    };
    spelled.map_or_else(|| string(text), Json::Spelled)
}

fn string(text: &str) -> Json {
    Json::Spelled(serde_json::Value::from(text).to_string())
}

/// Cells are numbers with commas between, or else base64, which has no commas and is never one number.
fn cells(text: &str) -> Json {
    match text.contains(',') || text.trim().parse::<i64>().is_ok() {
        true => csv(text),
        false => string(text.trim()),
    }
}

fn csv(text: &str) -> Json {
    Json::Spelled(format!("[{text}]"))
}

fn spell(json: &Json, depth: usize, out: &mut String) {
    let (brackets, items): (_, Vec<_>) = match json {
        Json::Spelled(text) => return out.push_str(text),
        Json::Array(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
        Json::Object(record) => (
            ['{', '}'],
            record.iter().map(|(key, item)| (Some(key), item)).collect(),
        ),
    };
    out.push(brackets[0]);
    for (index, (key, item)) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "\n" } else { ",\n" });
        out.push_str(&" ".repeat(depth + 1));
        if let Some(key) = key {
            spell(&string(key), 0, out);
            out.push_str(": ");
        }
        spell(item, depth + 1, out);
    }
    out.push_str(&format!("\n{}{}", " ".repeat(depth), brackets[1]));
}
