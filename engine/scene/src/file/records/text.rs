//! Text, as a file holds it.

use glam::Vec2;
use maquette_text::{Alignment, Flow, Text};
use serde::{Deserialize, Serialize};

use super::{
    shape::{ContourRecord, contours_of, path_of},
    unless,
};
use crate::{Lettering, value::is_default};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Text", deny_unknown_fields)]
pub struct TextRecord {
    content: String,
    font: String,
    size: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    weight: Option<u16>,
    #[serde(default, skip_serializing_if = "is_default")]
    italic: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    align: Alignment,
    #[serde(default, skip_serializing_if = "is_default")]
    letter_spacing: f32,
    #[serde(default, skip_serializing_if = "is_default")]
    line_height: Option<f32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    flow: Option<FlowRecord>,
    /// Text that another program has written has none, and is set when it is read.
    #[serde(default)]
    glyphs: Option<Vec<ContourRecord>>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Flow", deny_unknown_fields)]
enum FlowRecord {
    Box {
        size: Vec2,
        #[serde(default, skip_serializing_if = "is_default")]
        wraps: bool,
        #[serde(default, skip_serializing_if = "is_default")]
        vertical: Alignment,
    },
    Path {
        #[serde(default, skip_serializing_if = "is_default")]
        start: f32,
        path: Vec<ContourRecord>,
    },
}

impl From<&Lettering> for TextRecord {
    fn from(Lettering { text, glyphs }: &Lettering) -> Self {
        Self {
            content: text.content.clone(),
            font: text.font.clone(),
            size: text.size,
            weight: unless(text.weight, 400),
            italic: text.italic,
            align: text.align,
            letter_spacing: text.letter_spacing,
            line_height: unless(text.line_height, Text::LINE_HEIGHT),
            flow: match text.flow {
                Flow::Free => None,
                Flow::Box {
                    size,
                    wraps,
                    vertical,
                } => Some(FlowRecord::Box {
                    size,
                    wraps,
                    vertical,
                }),
                Flow::Path { ref path, start } => Some(FlowRecord::Path {
                    start,
                    path: contours_of(path),
                }),
            },
            glyphs: Some(contours_of(glyphs)),
        }
    }
}

impl From<TextRecord> for Lettering {
    fn from(record: TextRecord) -> Self {
        let text = Text {
            content: record.content,
            font: record.font,
            size: record.size,
            weight: record.weight.unwrap_or(400),
            italic: record.italic,
            align: record.align,
            letter_spacing: record.letter_spacing,
            line_height: record.line_height.unwrap_or(Text::LINE_HEIGHT),
            flow: match record.flow {
                None => Flow::Free,
                Some(FlowRecord::Box {
                    size,
                    wraps,
                    vertical,
                }) => Flow::Box {
                    size,
                    wraps,
                    vertical,
                },
                Some(FlowRecord::Path { start, path }) => Flow::Path {
                    path: path_of(path),
                    start,
                },
            },
        };
        match record.glyphs {
            Some(glyphs) => Self {
                text,
                glyphs: path_of(glyphs),
            },
            None => Self::new(text),
        }
    }
}
