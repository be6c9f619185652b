//! The values of fields, to and from LDtk's JSON.

use glam::{IVec2, Vec2};
use maquette_geom::Color;
use maquette_scene::{Address, Value};
use serde_json::{Value as Json, json};

use super::{
    in_metres, in_pixels,
    records::{Definitions, FieldDefinition},
};
use crate::json_text::number;

/// The value that stands for none in an enum that may be empty.
pub const NO_CHOICE: &str = "(none)";

/// Where the owner of some fields is on the grid that their points count in.
#[derive(Clone, Copy)]
pub struct Site {
    /// In pixels from the grid's corner.
    pub origin: Vec2,
    pub cell_side: f32,
}

/// A field's value as games read it, and as LDtk itself does.
pub struct Written {
    pub value: Json,
    pub editor_values: Vec<Json>,
}

/// The value that a definition gives a field, or each item of it, that has not been set.
pub fn default_of(field: &FieldDefinition) -> Value {
    match &field.default_override["params"][0] {
        Json::Number(rgb) if field.item_type() == "Color" => {
            Value::Color(Color::rgb(rgb.as_u64().unwrap_or(0) as u32 & 0xFF_FFFF))
        }
        Json::Null if field.item_type() == "Color" => Value::Color(Color::BLACK),
        plain => read_plain(plain),
    }
}

/// `node_of` finds an entity by its `iid`.
pub fn read(
    field: &FieldDefinition,
    json: &Json,
    site: Site,
    node_of: &dyn Fn(&str) -> Option<Address>,
) -> Value {
    let item = |json: &Json| match (field.item_type(), json) {
        ("EntityRef", _) => json["entityIid"]
            .as_str()
            .and_then(node_of)
            .map_or(Value::None, Value::Node),
        ("Color", Json::String(text)) => text.parse().map_or(Value::None, Value::Color),
        ("Point", Json::Object(_)) => {
            let [x, y] = ["cx", "cy"].map(|key| json[key].as_i64().unwrap_or(0) as i32);
            Value::Point(in_metres(
                (IVec2::new(x, y).as_vec2() + 0.5) * site.cell_side - site.origin,
            ))
        }
        ("Tile", Json::Object(_)) => Value::Text(
            ["x", "y", "w", "h"]
                .map(|key| json[key].to_string())
                .join(","),
        ),
        (name, Json::Null) if name.contains("Enum.") && field.can_be_null => {
            Value::Text(NO_CHOICE.into())
        }
        ("String" | "Multilines" | "FilePath" | "Tile", Json::Null) => Value::Text(String::new()),
        _ => read_plain(json),
    };
    match json {
        Json::Array(items) => Value::List(items.iter().map(item).collect()),
        single => item(single),
    }
}

/// Returns `None` if the field cannot hold the value. `reference_to` gives what LDtk knows a node by.
pub fn write(
    definitions: &Definitions,
    field: &FieldDefinition,
    value: &Value,
    site: Site,
    reference_to: &mut dyn FnMut(&Address) -> Option<Json>,
) -> Option<Written> {
    let (mut values, mut editor_values) = (Vec::new(), Vec::new());
    for item in value.items() {
        let both = |sort, json: Json| (json.clone(), sort, json);
        let (value, sort, parameter) = match (field.item_type(), item) {
            (_, Value::None) => both("", Json::Null),
            (_, Value::Text(text))
                if text.is_empty() && (field.can_be_null || field.item_type() == "Tile") =>
            {
                both("", Json::Null)
            }
            ("Int", &Value::Number(whole)) => both("V_Int", number(whole.round())),
            ("Float", &Value::Number(any)) => both("V_Float", number(any)),
            ("Bool", &Value::Bool(flag)) => both("V_Bool", flag.into()),
            ("String" | "Multilines" | "FilePath", Value::Text(text)) => {
                both("V_String", text.as_str().into())
            }
            ("Color", &Value::Color(color @ Color([red, green, blue, _]))) => (
                spell_color(color).into(),
                "V_Int",
                u32::from_be_bytes([0, red, green, blue]).into(),
            ),
            ("Point", &Value::Point(offset)) => {
                let IVec2 { x, y } = ((site.origin + in_pixels(offset)) / site.cell_side)
                    .floor()
                    .as_ivec2();
                (
                    json!({"cx": x, "cy": y}),
                    "V_String",
                    format!("{x},{y}").into(),
                )
            }
            ("EntityRef", Value::Node(target)) => match reference_to(target) {
                Some(reference) => (
                    reference.clone(),
                    "V_String",
                    reference["entityIid"].clone(),
                ),
                None if field.is_array => continue,
                None => both("", Json::Null),
            },
            ("Tile", Value::Text(text)) => {
                let numbers: Vec<u32> = text
                    .split(',')
                    .map(|it| it.trim().parse().ok())
                    .collect::<Option<_>>()?;
                let [x, y, w, h] = <[u32; 4]>::try_from(numbers).ok()?;
                (
                    json!({"tilesetUid": field.tileset_uid?, "x": x, "y": y, "w": w, "h": h}),
                    "V_String",
                    format!("{x},{y},{w},{h}").into(),
                )
            }
            (name, Value::Text(text)) if name.contains("Enum.") => {
                let plain = identifier(text);
                let has = |id: &str| {
                    definitions
                        .enum_of(field)
                        .is_some_and(|it| it.values.iter().any(|value| value.id == id))
                };
                match text.as_str() {
                    NO_CHOICE => both("", Json::Null),
                    _ => both(
                        "V_String",
                        if !has(text) && has(&plain) {
                            plain
                        } else {
                            text.clone()
                        }
                        .into(),
                    ),
                }
            }
            _ => return None,
        };
        editor_values.push(if value.is_null() {
            Json::Null
        } else {
            json!({"id": sort, "params": [parameter]})
        });
        values.push(value);
    }
    let value = match (field.is_array, value) {
        (true, Value::List(_)) => values.into(),
        (false, Value::List(_)) | (true, _) => return None,
        (false, _) => values.pop()?,
    };
    Some(Written {
        value,
        editor_values,
    })
}

/// LDtk's colours are opaque.
pub fn spell_color(Color([red, green, blue, _]): Color) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

/// A name with only the letters that LDtk allows in one.
pub fn identifier(name: &str) -> String {
    let plain = name
        .trim()
        .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
    match plain.starts_with(|letter: char| !letter.is_ascii_digit()) {
        true => plain,
        false => format!("_{plain}"),
    }
}

fn read_plain(json: &Json) -> Value {
    match json {
        &Json::Bool(flag) => Value::Bool(flag),
        Json::String(text) => Value::Text(text.clone()),
        _ => json.as_f64().map_or(Value::None, Value::Number),
    }
}
