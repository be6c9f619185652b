//! Makes elements of JSON.

use std::{path::Path, sync::Arc};

use maquette_scene::FileError;
use serde_json::{Map, Value as Json};

use super::{IMAGE_KEYS, LAYERS, LISTS, PLAIN_SHAPES, WRAPPED_LISTS};
use crate::{
    json_text,
    tiled::element::{Element, Place, excerpt},
};

/// `tag` is what the file is taken for if it does not say, as old ones do not.
pub fn read(text: &str, path: &Path, tag: &str) -> Result<Element, FileError> {
    let root: Json = json_text::parse(text, path, "JSON")?;
    Reader(path.into()).element(root["type"].as_str().unwrap_or(tag), &root, "")
}

struct Reader(Arc<Path>);

impl Reader {
    fn element(&self, tag: &str, json: &Json, path: &str) -> Result<Element, FileError> {
        let mut element = self.blank(tag, path);
        let Json::Object(record) = json else {
            return Err(element.error("it must be a JSON object"));
        };
        let (mut image, mut data) = (self.blank("image", path), self.blank("data", path));
        let type_is_tag = path.is_empty() || LAYERS.iter().any(|&(_, layer)| layer == tag);
        for (key, value) in record.iter().filter(|(_, value)| !value.is_null()) {
            let inner = || match path {
                "" => excerpt(key),
                _ => format!("{path}.{}", excerpt(key)),
            };
            if let Some((_, attribute)) = IMAGE_KEYS.iter().find(|(known, _)| known == key) {
                image.set(attribute, plain(value));
                continue;
            }
            match (tag, key.as_str(), value) {
                (_, "type", _) if type_is_tag => {}
                (_, "propertytypes", _) | ("layer", "startx" | "starty", _) => {}
                ("layer", "encoding" | "compression", _) => data.set(key, plain(value)),
                ("layer", "data", _) => data.text = plain(value),
                ("layer", "chunks", _) => data.children = self.list("chunk", value, &inner())?,
                ("chunk", "data", _) | ("text", "text", _) => element.text = plain(value),
                (_, "wangid" | "terrain", _) => element.set(key, plain(value)),
                (_, "layers", _) => element.children.extend(self.layers(value, &inner())?),
                (_, "properties", _) => {
                    let types = record.get("propertytypes").unwrap_or(&Json::Null);
                    element
                        .children
                        .push(self.properties(value, types, &inner())?);
                }
                ("object", "polygon" | "polyline", _) => {
                    let path = inner();
                    let points = self
                        .items(value, &path)?
                        .map(|(point, _)| format!("{},{}", plain(&point["x"]), plain(&point["y"])));
                    let points = Vec::from_iter(points).join(" ");
                    element
                        .children
                        .push(self.blank(key, &path).with("points", points));
                }
                ("object", shape, Json::Bool(is_set)) if PLAIN_SHAPES.contains(&shape) => {
                    element
                        .children
                        .extend(is_set.then(|| self.blank(key, path)));
                }
                (_, _, Json::Array(_) | Json::Object(_)) => {
                    element.children.extend(self.nested(key, value, &inner())?);
                }
                _ if LISTS.iter().any(|(known, _)| known == key) => {
                    return Err(element.error(format!("`{key}` must be an array")));
                }
                _ => element.attributes.push((key.clone(), plain(value))),
            }
        }
        element
            .children
            .extend(image.given("source").is_some().then_some(image));
        element.children.extend((tag == "layer").then_some(data));
        Ok(element)
    }

    /// The children that an array or an object stands for.
    fn nested(&self, key: &str, json: &Json, path: &str) -> Result<Vec<Element>, FileError> {
        if let (Json::Object(by_id), "tiles") = (json, key) {
            return self.tiles_by_id(by_id, path);
        }
        if let Some((_, tag)) = LISTS.iter().find(|&&(known, _)| known == key) {
            return self.list(tag, json, path);
        }
        let child = match WRAPPED_LISTS.iter().find(|&&(known, ..)| known == key) {
            Some((_, outer, tag)) => {
                (self.blank(outer, path)).with_children(self.list(tag, json, path)?)
            }
            None if json.is_object() => self.element(key, json, path)?,
            None => self.blank(key, path),
        };
        Ok(vec![child])
    }

    /// As Tiled wrote them before 1.2.
    fn tiles_by_id(
        &self,
        by_id: &Map<String, Json>,
        path: &str,
    ) -> Result<Vec<Element>, FileError> {
        (by_id.iter())
            .map(|(id, tile)| {
                Ok(self
                    .element("tile", tile, &format!("{path}.{}", excerpt(id)))?
                    .with("id", id))
            })
            .collect()
    }

    fn list(&self, tag: &str, json: &Json, path: &str) -> Result<Vec<Element>, FileError> {
        (self.items(json, path)?)
            .map(|(item, path)| self.element(tag, item, &path))
            .collect()
    }

    fn layers(&self, json: &Json, path: &str) -> Result<Vec<Element>, FileError> {
        let layer = |(item, path): (&Json, String)| {
            let name = plain(&item["type"]);
            let Some((_, tag)) = LAYERS.iter().find(|&&(known, _)| known == name) else {
                return Err(self.blank("", &path).error(format!(
                    "`type` is `{}`, and must be tilelayer, objectgroup, imagelayer or group",
                    excerpt(&name)
                )));
            };
            self.element(tag, item, &path)
        };
        self.items(json, path)?.map(layer).collect()
    }

    /// An array of records, or else values by name, as in a class or a file from before Tiled 1.2.
    fn properties(&self, json: &Json, types: &Json, path: &str) -> Result<Element, FileError> {
        let children: Result<Vec<_>, _> = match json {
            Json::Object(members) => (members.iter())
                .map(|(name, value)| {
                    let path = format!("{path}.{}", excerpt(name));
                    Ok(self
                        .value("property", &types[name], value, &path)?
                        .with("name", name))
                })
                .collect(),
            _ => (self.items(json, path)?)
                .map(|(record, path)| self.property("property", record, &path))
                .collect(),
        };
        Ok(self.blank("properties", path).with_children(children?))
    }

    fn property(&self, tag: &str, record: &Json, path: &str) -> Result<Element, FileError> {
        let mut element = self.value(tag, &record["type"], &record["value"], path)?;
        for key in ["name", "propertytype"] {
            if !record[key].is_null() {
                element.set(key, plain(&record[key]));
            }
        }
        Ok(element)
    }

    fn value(
        &self,
        tag: &str,
        of_type: &Json,
        json: &Json,
        path: &str,
    ) -> Result<Element, FileError> {
        let evident = match json {
            Json::Null | Json::String(_) => "string",
            Json::Bool(_) => "bool",
            Json::Number(number) if number.is_f64() => "float",
            Json::Number(_) => "int",
            Json::Array(_) => "list",
            Json::Object(_) => "class",
        };
        let mut element = (self.blank(tag, path)).with("type", of_type.as_str().unwrap_or(evident));
        match json {
            Json::Object(_) => element
                .children
                .push(self.properties(json, &Json::Null, path)?),
            Json::Array(_) => {
                for (item, path) in self.items(json, path)? {
                    element.children.push(match item.get("value") {
                        Some(_) => self.property("item", item, &path)?,
                        None => self.value("item", &Json::Null, item, &path)?,
                    });
                }
            }
            _ => element.set("value", plain(json)),
        }
        Ok(element)
    }

    /// Each with its path.
    fn items<'a>(
        &self,
        json: &'a Json,
        path: &'a str,
    ) -> Result<impl Iterator<Item = (&'a Json, String)> + use<'a>, FileError> {
        let items =
            (json.as_array()).ok_or_else(|| self.blank("", path).error("it must be an array"))?;
        Ok((items.iter().enumerate()).map(move |(index, item)| (item, format!("{path}[{index}]"))))
    }

    fn blank(&self, tag: &str, path: &str) -> Element {
        Element {
            origin: Some((self.0.clone(), Place::JsonPath(path.to_owned()))),
            ..Element::new(tag)
        }
    }
}

/// A value as XML would spell it. An array becomes CSV.
fn plain(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(_) => json.to_string().trim_matches(['[', ']']).to_owned(),
        _ => json.to_string(),
    }
}
