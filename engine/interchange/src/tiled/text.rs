//! Tiled's text objects, which are text in a box.

use glam::Vec2;
use maquette_geom::Color;
use maquette_scene::{FileError, Node, PIXELS_PER_METRE, Shape};
use maquette_text::{Alignment, Flow, Text, fonts};

use super::{
    element::{Element, spell_color},
    kept,
};
use crate::notes::Notes;

const HORIZONTAL: [&str; 3] = ["left", "center", "right"];
const VERTICAL: [&str; 3] = ["top", "center", "bottom"];

/// Tiled has one bold, which any weight from this one up is written as.
const BOLD: u16 = 600;

/// The text of an object of this size in metres, with its colour.
pub fn read(element: &Element, size: Vec2) -> Result<(Text, Color), FileError> {
    let alignment = |key, names: [&str; 3]| {
        let index = names
            .iter()
            .position(|&name| element.get(key) == Some(name));
        Alignment::ALL[index.unwrap_or(0)]
    };
    let is_set = |key| element.flag(key).map(Option::unwrap_or_default);
    let pixels = element.number("pixelsize")?.unwrap_or(16.0) as f32;
    let mut text = Text {
        font: element
            .given("fontfamily")
            .unwrap_or("sans-serif")
            .to_owned(),
        weight: if is_set("bold")? { 700 } else { 400 },
        italic: is_set("italic")?,
        align: alignment("halign", HORIZONTAL),
        flow: Flow::Box {
            size,
            wraps: is_set("wrap")?,
            vertical: alignment("valign", VERTICAL),
        },
        ..Text::new(element.text.clone(), pixels / PIXELS_PER_METRE)
    };
    if text.check().is_ok() {
        text.line_height = text.natural_line_height();
    }
    Ok((text, element.color("color")?.unwrap_or(Color::BLACK)))
}

/// Whether an element has anything that a text node does not show.
pub fn has_undrawn_style(element: &Element) -> bool {
    let is_set = |key| element.flag(key).ok().flatten() == Some(true);
    is_set("underline") || is_set("strikeout") || element.get("halign") == Some("justify")
}

/// The element of a text whose node is scaled by so much. What has not changed since it was read is
/// spelled as it was.
pub fn write(node: &Node, shape: &Shape, text: &Text, scale: f32, notes: &mut Notes) -> Element {
    let mut element = Element::new("text");
    element.text.clone_from(&text.content);
    kept::restore_attributes(&node.fields, "text.", &mut element);
    let old = read(&element, Vec2::ONE).ok();
    let old = old.map(|(text, color)| attributes(&text, color, 1.0));
    let color = shape
        .flat_fill()
        .or(shape.stroke)
        .unwrap_or(Color::TRANSPARENT);
    for (index, (key, value)) in attributes(text, color, scale).into_iter().enumerate() {
        if old.as_ref().is_none_or(|old| old[index].1 != value) {
            element.set(key, value);
        }
    }
    let has_more = text.letter_spacing != 0.0
        || shape.stroke.is_some()
        || shape.gradient.is_some()
        || text.content.contains('\n')
            && (text.line_height - text.natural_line_height()).abs() > 0.2
        || matches!(text.flow, Flow::Path { .. });
    if has_more {
        notes.add_for(
            "The spacing, strokes, gradients and paths of text were left out",
            node,
        );
    }
    element
}

fn attributes(text: &Text, color: Color, scale: f32) -> [(&'static str, String); 8] {
    let (wraps, vertical) = match text.flow {
        Flow::Box {
            wraps, vertical, ..
        } => (wraps, vertical),
        Flow::Free | Flow::Path { .. } => (false, Alignment::Start),
    };
    let flag = |is_set: bool| u8::from(is_set).to_string();
    [
        (
            "fontfamily",
            fonts::names(&text.font)
                .next()
                .unwrap_or("sans-serif")
                .to_owned(),
        ),
        (
            "pixelsize",
            (text.size * scale * PIXELS_PER_METRE)
                .round()
                .max(1.0)
                .to_string(),
        ),
        ("wrap", flag(wraps)),
        ("color", spell_color(color)),
        ("bold", flag(text.weight >= BOLD)),
        ("italic", flag(text.italic)),
        ("halign", HORIZONTAL[text.align as usize].to_owned()),
        ("valign", VERTICAL[vertical as usize].to_owned()),
    ]
}
