//! The text of documents: finding its fonts, and setting it as outlines.
//!
//! Invariant: the fonts of the system are not looked at until some text needs more than the
//! built-in ones have.

mod baseline;
pub mod fonts;
mod layout;

use glam::Vec2;
pub use layout::{Caret, Layout, Line};
use maquette_geom::Path;
use serde::{Deserialize, Serialize};

/// Words, and how they are set. Lengths are in any one unit, with Y up.
#[derive(Clone, Debug, PartialEq)]
pub struct Text {
    /// Its paragraphs, with `\n` between them.
    pub content: String,
    /// The names of families, with commas between them. The first that is installed is used.
    pub font: String,
    /// The height of an em.
    pub size: f32,
    /// From 1 to 1,000, where 400 is regular and 700 is bold.
    pub weight: u16,
    /// Whether it slants.
    pub italic: bool,
    /// Which part of each line is at the origin, at the start on a path, or against the box.
    pub align: Alignment,
    /// What is added after each letter.
    pub letter_spacing: f32,
    /// From one baseline to the next, in ems.
    pub line_height: f32,
    /// Where its lines go.
    pub flow: Flow,
}

/// Where something lies within the room that it has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Alignment {
    /// At the left, or at the top.
    #[default]
    Start,
    /// Half way.
    Middle,
    /// At the right, or at the bottom.
    End,
}

/// Where the lines of a text go.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Flow {
    /// The first baseline runs through the origin.
    #[default]
    Free,
    /// In a box that is centred on the origin. What does not fit hangs out of it.
    Box {
        /// Its width and height.
        size: Vec2,
        /// Whether long lines are broken.
        wraps: bool,
        /// Where the lines lie between its top and its bottom.
        vertical: Alignment,
    },
    /// In one line along a path. Letters that are beyond its ends are left out, as in SVG.
    Path {
        /// The baseline.
        path: Path,
        /// How far along it the text is aligned, from 0 to 1.
        start: f32,
    },
}

impl Text {
    /// The most bytes of content that one text may have.
    pub const LONGEST: usize = 20_000;

    /// The height of a line, unless it is given.
    pub const LINE_HEIGHT: f32 = 1.25;

    /// Plain text in the built-in font.
    pub fn new(content: impl Into<String>, size: f32) -> Self {
        Self {
            content: content.into(),
            font: fonts::BUILT_IN.to_owned(),
            size,
            weight: 400,
            italic: false,
            align: Alignment::Start,
            letter_spacing: 0.0,
            line_height: Self::LINE_HEIGHT,
            flow: Flow::Free,
        }
    }

    /// Says why it cannot be set, if it cannot.
    pub fn check(&self) -> Result<(), &'static str> {
        let is_placed = match &self.flow {
            Flow::Free => true,
            Flow::Box { size, .. } => size.is_finite() && size.min_element() > 0.0,
            Flow::Path { path, start } => path.is_finite() && (0.0..=1.0).contains(start),
        };
        if self.content.len() > Self::LONGEST {
            Err("its text must be no longer than 20,000 bytes")
        } else if !(1e-6..=1e6).contains(&self.size) {
            Err("its font size must be a number above zero")
        } else if !(1..=1000).contains(&self.weight) {
            Err("its weight must be from 1 to 1,000")
        } else if !(0.0..=100.0).contains(&self.line_height) {
            Err("its line height must be from 0 to 100")
        } else if !(-1e6..=1e6).contains(&self.letter_spacing) {
            Err("its letter spacing must be a number")
        } else if !is_placed {
            Err("its box must have a size, and its start must be on its path")
        } else {
            Ok(())
        }
    }
}

impl Alignment {
    /// Every alignment, in order.
    pub const ALL: [Self; 3] = [Self::Start, Self::Middle, Self::End];

    /// From 0 at the start to 1 at the end.
    pub fn fraction(self) -> f32 {
        f32::from(self as u8) * 0.5
    }
}
