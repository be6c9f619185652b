//! The four directions of the grid.

use glam::IVec2;
use serde::{Deserialize, Serialize};

/// A direction as seen on screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// Towards the first row.
    Up,
    /// Towards the last column.
    Right,
    /// Towards the last row.
    Down,
    /// Towards the first column.
    Left,
}

impl Direction {
    /// Clockwise from up. A direction's place here is its discriminant.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// One cell in this direction, with y growing down.
    pub fn offset(self) -> IVec2 {
        [IVec2::NEG_Y, IVec2::X, IVec2::Y, IVec2::NEG_X][self as usize]
    }

    /// A quarter turn to the right.
    pub fn clockwise(self) -> Self {
        self.turned(1)
    }

    /// A half turn.
    pub fn opposite(self) -> Self {
        self.turned(2)
    }

    /// A quarter turn to the left.
    pub fn anticlockwise(self) -> Self {
        self.turned(3)
    }

    /// `U`, `R`, `D` or `L`.
    pub fn letter(self) -> char {
        ['U', 'R', 'D', 'L'][self as usize]
    }

    fn turned(self, quarters: usize) -> Self {
        Self::ALL[(self as usize + quarters) % 4]
    }
}
