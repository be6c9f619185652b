//! How `changes.ini` spells the types and the values of fields.

use glam::Vec3;

use super::ini::after;
use crate::formats::{Datum, Localised, Struct};

/// The stem of a token that holds the number of a row or of a list's entry, or the path of a field.
pub const MEMORY: &str = "2DAMEMORY";
/// The stem of a token that holds the number of a string that has been added to the talk table.
pub const STRREF: &str = "StrRef";

/// A blank value of each type that a patch can add, with the name of that type.
fn types() -> [(&'static str, Datum); 16] {
    [
        ("Byte", Datum::U8(0)),
        ("Char", Datum::I8(0)),
        ("Word", Datum::U16(0)),
        ("Short", Datum::I16(0)),
        ("DWORD", Datum::U32(0)),
        ("Int", Datum::I32(0)),
        ("Int64", Datum::I64(0)),
        ("Float", Datum::F32(0.0)),
        ("Double", Datum::F64(0.0)),
        ("ExoString", Datum::Text(String::new())),
        ("ResRef", Datum::ResRef(String::new())),
        (
            "ExoLocString",
            Datum::Localised(Localised {
                strref: -1,
                texts: Vec::new(),
            }),
        ),
        ("Orientation", Datum::Orientation([0.0; 4])),
        ("Position", Datum::Vector(Vec3::ZERO)),
        ("Struct", Datum::Struct(Struct::default())),
        ("List", Datum::List(Vec::new())),
    ]
}

pub fn type_name(datum: &Datum) -> Option<&'static str> {
    let is_alike =
        |(_, blank): &(_, Datum)| std::mem::discriminant(blank) == std::mem::discriminant(datum);
    types().into_iter().find(is_alike).map(|(name, _)| name)
}

pub fn blank_of_type(name: &str) -> Option<Datum> {
    types()
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, blank)| blank)
}

/// The text of a value that is neither localised nor a holder of others, if an installer would read it back.
pub fn spell(datum: &Datum) -> Option<String> {
    let floats = |parts: &[f32]| {
        parts
            .iter()
            .all(|part| part.is_finite())
            .then(|| Vec::from_iter(parts.iter().map(f32::to_string)).join("|"))
    };
    match datum {
        Datum::Text(text) | Datum::ResRef(text) => spell_text(text),
        &Datum::F32(number) => floats(&[number]),
        Datum::Vector(vector) => floats(&vector.to_array()),
        Datum::Orientation(parts) => floats(parts),
        Datum::I64(number) => Some(number.to_string()),
        other => type_name(other)
            .and(other.number().filter(|number| number.is_finite()))
            .map(|number| number.to_string()),
    }
}

/// Text as a value, unless an installer would trim it, take off its quotes, or take it for a token.
pub fn spell_text(text: &str) -> Option<String> {
    let spelled = text.replace('\r', "<#CR#>").replace('\n', "<#LF#>");
    let is_quoted = |quote| text.len() > 1 && text.starts_with(quote) && text.ends_with(quote);
    let is_misread = spelled.trim() != spelled
        || is_quoted('"')
        || is_quoted('\'')
        || read_text(&spelled) != text
        || [MEMORY, STRREF]
            .iter()
            .any(|stem| after(text, stem).is_some())
        || spelled.contains(|letter: char| letter.is_control() && letter != '\t');
    (!is_misread).then_some(spelled)
}

pub fn read_text(spelled: &str) -> String {
    spelled.replace("<#CR#>", "\r").replace("<#LF#>", "\n")
}

/// The value that some text stands for in a field like `old`.
pub fn read(old: &Datum, text: &str) -> Option<Datum> {
    // A patch that was made in some countries has decimal commas.
    let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
    let floats = || {
        text.split('|')
            .map(|part| Some(number(part)? as f32))
            .collect::<Option<Vec<_>>>()
    };
    Some(match old {
        Datum::Text(_) | Datum::ResRef(_) => old.holding(&Datum::Text(read_text(text)))?,
        Datum::Vector(_) => Datum::Vector(Vec3::from_array(floats()?.try_into().ok()?)),
        Datum::Orientation(_) => Datum::Orientation(floats()?.try_into().ok()?),
        Datum::I64(_) => Datum::I64(text.parse().ok()?),
        // The game's "none" is all ones, which patches write in both ways.
        Datum::U32(_) if text == "-1" => Datum::U32(u32::MAX),
        _ if text.is_empty() => old.holding(&Datum::U8(0))?,
        _ => old.holding(&Datum::F64(number(text)?))?,
    })
}
