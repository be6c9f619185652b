//! Sokoban collections, as `.xsb` and `.sok` text.
//!
//! A Sokoban level is a plan whose boxes are heavy boxes and whose targets are heavy plates of
//! [`GROUP`], played with [`OPTIONS`].

mod diagram;
mod lines;
mod notes;
mod write;

use crate::{Goal, Options, Plan};

pub use write::{Written, write};

/// The group of the targets.
pub const GROUP: i32 = 1;

/// The options that make the rules Sokoban's. With longer chains most levels get easier.
pub const OPTIONS: Options = Options {
    max_push_chain: Some(1),
    allow_grab: false,
    goal: Goal::Group(GROUP),
};

/// The most rows or columns of a level. Run lengths let a few bytes ask for any size.
const MAX_SIDE: usize = 4096;

/// The most cells in the bounding boxes of a collection's levels together.
const MAX_CELLS: usize = 1 << 24;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// Empty if the text gives none.
    pub title: String,
    pub notes: Notes,
    pub levels: Vec<Level>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Level {
    /// `Level 3` for a third level that the text gives no title.
    pub title: String,
    pub notes: Notes,
    /// Has its top left corner at the origin, and lists no cell outside the walls.
    pub plan: Plan,
}

/// What the text says about a level or a collection, besides its title.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// `Key: value` lines such as the author, in order.
    pub fields: Vec<(String, String)>,
    /// All other text, a line to an entry.
    pub comments: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    #[error("there is no Sokoban level in this text")]
    NoLevels,
    #[error("{0:?} is not a Sokoban symbol")]
    UnknownSymbol(char),
    #[error("this count has nothing after it to repeat")]
    DanglingCount,
    #[error("this bracket has no partner")]
    UnmatchedBracket,
    #[error("this level has no player")]
    NoPlayer,
    #[error("this level has a second player")]
    SecondPlayer,
    #[error("this player is not enclosed by walls")]
    NotEnclosed,
    #[error("a level may span {MAX_SIDE} cells each way, and a collection {MAX_CELLS} in all")]
    TooLarge,
}

/// Reads a collection of one level or more.
pub fn parse(text: &str) -> Result<Collection, ParseError> {
    let sections = lines::split(text);
    if sections.diagrams.is_empty() {
        return Err(ParseError {
            line: 1,
            column: 1,
            cause: Cause::NoLevels,
        });
    }

    let ((title, notes), captions) = notes::assign(sections.gaps);
    let mut cells_left = MAX_CELLS;
    let mut levels = Vec::new();
    for (rows, (mut title, notes)) in sections.diagrams.iter().zip(captions) {
        if title.is_empty() {
            title = default_title(levels.len());
        }
        levels.push(Level {
            title,
            notes,
            plan: diagram::read(rows, &mut cells_left)?,
        });
    }
    Ok(Collection {
        title,
        notes,
        levels,
    })
}

fn default_title(index: usize) -> String {
    format!("Level {}", index + 1)
}
