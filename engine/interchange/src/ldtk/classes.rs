//! The entity definitions and the enums of a project, as classes.

use std::path::Path;

use maquette_scene::{
    Class, ClassField, Classes, Enum, FileError, Form, Look, Value, ValueType, resolve_link,
};

use super::{
    project::parse_record,
    records::{Definitions, EntityDefinition, FieldDefinition},
    values::{self, NO_CHOICE},
};
use crate::notes::Notes;

/// Reads the classes in the text of a project, with notes on what they could not keep.
pub fn read_classes(text: &str, path: &Path) -> Result<(Classes, Vec<String>), FileError> {
    let (definitions, mut notes) = (parse_record(text, path)?.defs, Notes::default());
    for entity in &definitions.entities {
        if look_of(&definitions, entity, path).is_none() && !entity.tile_rect.is_null() {
            notes.add(
                "LDtk's own icons are not available, so their classes look like markers",
                || format!("“{}”", entity.identifier),
            );
        }
        for field in &entity.field_defs {
            let place = || format!("`{}` of “{}”", field.identifier, entity.identifier);
            match field.item_type() {
                "Tile" => notes.add(
                    "Fields that hold a tile became text: its left, top, width and height",
                    place,
                ),
                "Int" | "Float" | "Point" if field.can_be_null && !field.is_array => notes.add(
                    "Numbers and points that could be empty always have a value",
                    place,
                ),
                _ => {}
            }
        }
    }
    Ok((classes_of(&definitions, path)?, notes.into_sentences()))
}

/// `path` is the file that the definitions' links start from.
pub fn classes_of(definitions: &Definitions, path: &Path) -> Result<Classes, FileError> {
    let filled = definitions.all_enums().filter(|it| !it.values.is_empty());
    let mut enums = Vec::from_iter(filled.map(|it| Enum {
        name: it.identifier.clone(),
        values: it.values.iter().map(|value| value.id.clone()).collect(),
        ..Enum::default()
    }));
    let mut classes = Vec::new();
    for entity in &definitions.entities {
        let mut class = Class::new(&entity.identifier);
        class.tint = entity.color.parse().ok();
        class.look = look_of(definitions, entity, path).unwrap_or_default();
        class.form = if entity.is_resizable() {
            Form::Box
        } else {
            Form::Point
        };
        class.fields = entity
            .field_defs
            .iter()
            .map(|field| class_field(definitions, field, path, &mut enums))
            .collect();
        classes.push(class);
    }
    Classes::new(enums, classes).map_err(|error| FileError::new(path, error))
}

fn look_of(definitions: &Definitions, entity: &EntityDefinition, path: &Path) -> Option<Look> {
    let set = definitions.tile_set(entity.tile_rect["tilesetUid"].as_i64()?)?;
    let area = ["x", "y", "w", "h"].map(|key| {
        entity.tile_rect[key]
            .as_u64()
            .map_or(0, |length| length as u32)
    });
    Some(Look::Tile {
        picture: resolve_link(path, set.rel_path.as_ref()?),
        area,
    })
}

/// An enum that may be empty gets a twin among `enums`, which has a value for that.
fn class_field(
    definitions: &Definitions,
    field: &FieldDefinition,
    path: &Path,
    enums: &mut Vec<Enum>,
) -> ClassField {
    let (min, max) = match (field.min, field.max) {
        (Some(min), Some(max))
            if min.ceil() > max.floor() && (min > max || field.item_type() == "Int") =>
        {
            (None, None)
        }
        range => range,
    };
    let chosen_from = definitions
        .enum_of(field)
        .filter(|it| !it.values.is_empty());
    let value_type = match (field.item_type(), chosen_from) {
        (_, Some(choices)) if field.can_be_null => {
            let name = format!("{} or none", choices.identifier);
            let values = [NO_CHOICE]
                .into_iter()
                .chain(choices.values.iter().map(|value| &*value.id));
            if enums.iter().all(|known| known.name != name) {
                enums.push(Enum {
                    name: name.clone(),
                    values: values.map(str::to_owned).collect(),
                    ..Enum::default()
                });
            }
            ValueType::Enum(name)
        }
        (_, Some(choices)) => ValueType::Enum(choices.identifier.clone()),
        ("Int", _) => ValueType::Whole { min, max },
        ("Float", _) => ValueType::Number { min, max },
        ("Bool", _) => ValueType::Flag,
        ("Color", _) => ValueType::Color,
        ("FilePath", _) => ValueType::File,
        ("Point", _) => ValueType::Point,
        ("EntityRef", _) => ValueType::Reference,
        _ => ValueType::Text,
    };
    let mut class_field = ClassField::new(&field.identifier, value_type);
    class_field.is_list = field.is_array;
    class_field.default = match values::default_of(field) {
        _ if field.is_array => Value::List(Vec::new()),
        Value::Text(link) if field.item_type() == "FilePath" && !link.is_empty() => {
            Value::Text(resolve_link(path, &link).to_string_lossy().into())
        }
        default => default,
    };
    class_field
}
