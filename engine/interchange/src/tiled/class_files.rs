//! The classes and enums of a Tiled project, or of a file that they were exported to.

use std::path::Path;

use maquette_scene::{Class, ClassField, Classes, Enum, FileError, Value, ValueType, resolve_link};
use serde::Deserialize;
use serde_json::Value as Json;

use super::{
    element::{self, Element},
    typed::POINT_CLASS,
};
use crate::{json_text, notes::Notes};

/// The most fields that classes inside classes may come to.
const MOST_FIELDS: usize = 100_000;
/// Classes are no deeper than this inside one another.
const DEEPEST: usize = 8;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProjectRecord {
    property_types: Vec<TypeRecord>,
    #[serde(default)]
    object_types_file: String,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct TypeRecord {
    name: String,
    #[serde(rename = "type")]
    sort: Option<String>,
    color: Option<String>,
    use_as: Option<Vec<String>>,
    #[serde(default, alias = "properties")]
    members: Vec<Member>,
    #[serde(default)]
    values: Vec<String>,
    storage_type: Option<String>,
    #[serde(default)]
    values_as_flags: bool,
}

#[derive(Deserialize)]
struct Member {
    name: String,
    #[serde(rename = "type")]
    of_type: Option<String>,
    #[serde(rename = "propertyType", alias = "propertytype")]
    custom_type: Option<String>,
    #[serde(default)]
    value: Json,
}

pub fn read(text: &str, path: &Path) -> Result<(Classes, Vec<String>), FileError> {
    let mut notes = Notes::default();
    let types: Vec<TypeRecord> = match text.trim_start().chars().next() {
        Some('<') => from_xml(&Element::parse(text, path, "objecttypes")?)?,
        Some('[') => json_text::parse(text, path, "a list of Tiled's types")?,
        _ => {
            let project: ProjectRecord =
                json_text::parse(text, path, "a Tiled project that has types")?;
            if !project.object_types_file.is_empty() {
                notes.add("The project's object types are in a file of their own, which can be imported too", || project.object_types_file);
            }
            project.property_types
        }
    };
    let enums = types.iter().filter(|it| it.is_plain_enum());
    let enums = Vec::from_iter(enums.map(|it| Enum {
        name: it.name.clone(),
        values: it.values.clone(),
        ..Enum::default()
    }));
    let mut reader = Reader {
        types: &types,
        path,
        notes,
        field_count: 0,
    };
    let mut classes = Vec::new();
    for record in types.iter().filter(|it| it.sort.as_deref() != Some("enum")) {
        if record
            .use_as
            .as_ref()
            .is_some_and(|uses| !uses.iter().any(|it| it == "object" || it == "tile"))
        {
            reader.notes.add(
                "Classes that are not for objects or tiles were left out",
                || format!("“{}”", record.name),
            );
            continue;
        }
        let mut class = Class::new(&record.name);
        class.tint = record.color.as_deref().and_then(element::color);
        reader.members(record, &Json::Null, "", &mut class)?;
        classes.push(class);
    }
    let classes = Classes::new(enums, classes).map_err(|error| FileError::new(path, error))?;
    Ok((classes, reader.notes.into_sentences()))
}

impl TypeRecord {
    /// Whether it is an enum of which a map holds one value, by its name.
    fn is_plain_enum(&self) -> bool {
        self.sort.as_deref() == Some("enum")
            && !self.values.is_empty()
            && !self.values_as_flags
            && self.storage_type.as_deref() != Some("int")
    }
}

struct Reader<'a> {
    types: &'a [TypeRecord],
    path: &'a Path,
    notes: Notes,
    field_count: usize,
}

impl Reader<'_> {
    /// Gives a class the members of a record. `overrides` has the defaults that a class around it sets.
    fn members(
        &mut self,
        record: &TypeRecord,
        overrides: &Json,
        prefix: &str,
        class: &mut Class,
    ) -> Result<(), FileError> {
        for member in &record.members {
            self.field_count += 1;
            if self.field_count > MOST_FIELDS {
                return Err(FileError::new(
                    self.path,
                    format!("its classes come to over {MOST_FIELDS} fields"),
                ));
            }
            let key = format!("{prefix}{}", member.name);
            let place = || format!("`{key}` of “{}”", class.id);
            let value = overrides.get(&member.name).unwrap_or(&member.value);
            let custom = self
                .types
                .iter()
                .find(|it| Some(&it.name) == member.custom_type.as_ref());
            let mut field = ClassField::new(&key, ValueType::Text);
            match (member.of_type.as_deref().unwrap_or("string"), custom) {
                ("class", _) if member.custom_type.as_deref() == Some(POINT_CLASS) => {
                    field.value_type = ValueType::Point
                }
                ("class", Some(inner)) if key.matches('.').count() < DEEPEST => {
                    self.notes.add(
                        "Members that are classes became a field for each of their own members",
                        place,
                    );
                    self.members(inner, value, &format!("{key}."), class)?;
                    continue;
                }
                ("class", _) => {
                    self.notes.add(
                        "Members whose class is missing, or holds itself, were left out",
                        place,
                    );
                    continue;
                }
                ("list", _) => {
                    let items = value.as_array().map_or(&[][..], Vec::as_slice);
                    let of_type = items
                        .first()
                        .and_then(|item| item["type"].as_str())
                        .unwrap_or("string");
                    (field.value_type, field.is_list) = (value_type(of_type), true);
                    field.default = Value::List(
                        items
                            .iter()
                            .map(|item| self.value(of_type, &item["value"]))
                            .collect(),
                    );
                }
                (of_type, custom) => {
                    field.default = self.value(of_type, value);
                    field.value_type = match custom {
                        Some(custom) if custom.is_plain_enum() => {
                            ValueType::Enum(custom.name.clone())
                        }
                        Some(_) => {
                            self.notes.add(
                                "Enums that are flags or numbers became plain text or numbers",
                                place,
                            );
                            value_type(of_type)
                        }
                        None => value_type(of_type),
                    };
                }
            }
            class.fields.push(field);
        }
        Ok(())
    }

    /// A default. Text that stands for a number or a flag is converted once the class is in its set.
    fn value(&self, of_type: &str, json: &Json) -> Value {
        match (of_type, json) {
            ("object", _) => Value::None,
            ("color", Json::String(text)) => element::color(text).map_or(Value::None, Value::Color),
            ("file", Json::String(link)) if !link.is_empty() && !link.contains("://") => {
                Value::Text(resolve_link(self.path, link).to_string_lossy().into())
            }
            (_, Json::String(text)) => Value::Text(text.clone()),
            (_, &Json::Bool(flag)) => Value::Bool(flag),
            _ => json.as_f64().map_or(Value::None, Value::Number),
        }
    }
}

fn value_type(name: &str) -> ValueType {
    match name {
        "int" => ValueType::Whole {
            min: None,
            max: None,
        },
        "float" => ValueType::Number {
            min: None,
            max: None,
        },
        "bool" => ValueType::Flag,
        "color" => ValueType::Color,
        "file" => ValueType::File,
        "object" => ValueType::Reference,
        _ => ValueType::Text,
    }
}

/// The object types of Tiled before 1.9.
fn from_xml(root: &Element) -> Result<Vec<TypeRecord>, FileError> {
    let name = |element: &Element| {
        element
            .get("name")
            .map(str::to_owned)
            .ok_or_else(|| element.lacks("name"))
    };
    let member = |property: &Element| {
        Ok(Member {
            name: name(property)?,
            of_type: property.given("type").map(str::to_owned),
            custom_type: None,
            value: property.get("default").into(),
        })
    };
    let record = |element: &Element| {
        Ok(TypeRecord {
            name: name(element)?,
            color: element.given("color").map(str::to_owned),
            members: element
                .all("property")
                .map(member)
                .collect::<Result<_, FileError>>()?,
            ..TypeRecord::default()
        })
    };
    root.all("objecttype").map(record).collect()
}
