//! What the player can do in one step, and the letters that spell a replay.

use serde::{Deserialize, Serialize};

use crate::Direction;

/// One input, which is one step of the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Input {
    /// A step, or a push, in a direction.
    Move(Direction),
    /// Lifts the faced body, or puts down the held one.
    Grab,
    /// Turns anticlockwise, with whatever is held.
    SwingLeft,
    /// Turns clockwise, with whatever is held.
    SwingRight,
    /// A step in which the player does nothing.
    Wait,
}

/// A character in a replay that stands for no input.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{letter:?} at position {position} is not an input: use U, D, L, R, G, Q, E or W")]
pub struct InputError {
    /// The character.
    pub letter: char,
    /// Counted in characters, from 1.
    pub position: usize,
}

impl Input {
    /// Every input.
    pub const ALL: [Self; 8] = [
        Self::Move(Direction::Up),
        Self::Move(Direction::Down),
        Self::Move(Direction::Left),
        Self::Move(Direction::Right),
        Self::Grab,
        Self::SwingLeft,
        Self::SwingRight,
        Self::Wait,
    ];

    /// One of `UDLRGQEW`.
    pub fn letter(self) -> char {
        match self {
            Self::Move(direction) => direction.letter(),
            Self::Grab => 'G',
            Self::SwingLeft => 'Q',
            Self::SwingRight => 'E',
            Self::Wait => 'W',
        }
    }

    /// Accepts either case, so Sokoban's `lurdLURD` solutions read as they are.
    pub fn from_letter(letter: char) -> Option<Self> {
        let letter = letter.to_ascii_uppercase();
        Self::ALL.into_iter().find(|input| input.letter() == letter)
    }

    /// Reads a replay, skipping white space.
    pub fn parse_all(text: &str) -> Result<Vec<Self>, InputError> {
        text.chars()
            .zip(1..)
            .filter(|(letter, _)| !letter.is_whitespace())
            .map(|(letter, position)| {
                Self::from_letter(letter).ok_or(InputError { letter, position })
            })
            .collect()
    }

    /// Writes a replay in capitals.
    pub fn spell(inputs: &[Self]) -> String {
        inputs.iter().map(|input| input.letter()).collect()
    }
}
