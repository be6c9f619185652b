//! Sokoban collections, as `.xsb` and `.sok` text.
//!
//! A Sokoban level is a plan whose boxes are heavy boxes and whose targets are heavy plates of
//! [`GROUP`], played with [`OPTIONS`].

mod diagram;
mod lines;
mod notes;
mod write;

pub use write::{Written, write};

use crate::{Goal, Options, Plan};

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

/// A whole file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Collection {
    /// Empty if the text gives none.
    pub title: String,
    /// What is written of the collection as a whole.
    pub notes: Notes,
    /// In the file's order.
    pub levels: Vec<Level>,
}

/// One level of a collection.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Level {
    /// `Level 3` for a third level that the text gives no title.
    pub title: String,
    /// What is written of this level.
    pub notes: Notes,
    /// Has its top left corner at the origin, and lists no cell outside the walls.
    pub plan: Result<Plan, Unread>,
}

/// A diagram that is not a valid level. It is kept, so that it can be written back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unread {
    /// Its lines, as they were written.
    pub text: String,
    /// What is wrong with it. One that comes from a document no longer has a place in a file.
    pub error: Option<ParseError>,
}

/// What the text says about a level or a collection, besides its title.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Notes {
    /// `Key: value` lines such as the author, in order.
    pub fields: Vec<(String, String)>,
    /// All other text, a line to an entry.
    pub comments: Vec<String>,
}

/// Why some text is not a collection or a level, and where.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ParseError {
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong.
    pub cause: Cause,
}

/// The ways in which a collection can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// It has no level at all.
    #[error("there is no Sokoban level in this text")]
    NoLevels,
    /// A row has a character that stands for nothing.
    #[error("{0:?} is not a Sokoban symbol")]
    UnknownSymbol(char),
    /// A run length has nothing after it to repeat.
    #[error("this count has nothing after it to repeat")]
    DanglingCount,
    /// A bracket of a repeated group has no partner.
    #[error("this bracket has no partner")]
    UnmatchedBracket,
    /// A level has no player.
    #[error("this level has no player")]
    NoPlayer,
    /// A level has two players.
    #[error("this level has a second player")]
    SecondPlayer,
    /// The player can walk off the map.
    #[error("this player is not enclosed by walls")]
    NotEnclosed,
    /// A level has too many rows or columns, or the collection too many cells.
    #[error("a level may span {MAX_SIDE} cells each way, and a collection {MAX_CELLS} in all")]
    TooLarge,
}

/// Reads a collection that has at least one valid level. The others are kept as [`Unread`].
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
        let plan = diagram::read(rows, &mut cells_left).map_err(|error| Unread {
            text: Vec::from_iter(rows.iter().map(|row| row.text)).join("\n"),
            error: Some(error),
        });
        levels.push(Level { title, notes, plan });
    }
    if levels.iter().all(|level| level.plan.is_err())
        && let Some(error) = levels.iter().find_map(Level::error)
    {
        return Err(error);
    }
    Ok(Collection {
        title,
        notes,
        levels,
    })
}

impl Level {
    /// What is wrong with the text that the level was read from, if anything is.
    pub fn error(&self) -> Option<ParseError> {
        self.plan.as_ref().err()?.error
    }
}

fn default_title(index: usize) -> String {
    format!("Level {}", index + 1)
}
