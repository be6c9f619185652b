//! Levels as text, one character to a cell, for tests and sketches.

use glam::IVec2;

use crate::{Behaviour, Colour, Fruit, Lock, PieceId, PieceKind, Plan, Terrain, World};

/// The group of every plate and signal door in a grid.
const GROUP: i32 = 1;

/// The most cells that a world is printed with.
const MAX_PRINTED_CELLS: i64 = 1 << 24;

/// A character that stands for nothing a level can start with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("row {row}, column {column}: {symbol:?} is not a terrain or a piece")]
pub struct GridError {
    /// From 1.
    pub row: usize,
    /// From 1.
    pub column: usize,
    /// The character.
    pub symbol: char,
}

impl Plan {
    /// Reads rows separated by white space, with the top left cell at the origin.
    ///
    /// | Symbols | Meaning |
    /// | --- | --- |
    /// | `.` `#` `%` `~` `=` | floor, strong wall, weak wall, water, filled water |
    /// | `P` `B` `H` `A` `$` `u` | player, box, heavy box, apple, coin, duck |
    /// | `r` `b` `y` `g` | red, blue, yellow and green key |
    /// | `R` `L` `Y` `G` | red, blue, yellow and green locked door |
    /// | `p` `h` | light and heavy plate |
    /// | `D` `C` `O` `T` | door: open while pressed, close while pressed, open once, toggle |
    /// | `S` `>` | secret door, stairs |
    ///
    /// Pieces stand on floor and are numbered in reading order. Plates and signal doors are in
    /// group 1, and stairs name no level.
    pub fn from_grid(text: &str) -> Result<Self, GridError> {
        let mut plan = Self::default();
        for (y, row) in text.split_whitespace().enumerate() {
            for (x, symbol) in row.chars().enumerate() {
                let cell = IVec2::new(x as i32, y as i32);
                let terrain = TERRAINS
                    .into_iter()
                    .find(|&kind| terrain_symbol(kind) == symbol);
                plan.terrain.push((cell, terrain.unwrap_or(Terrain::Floor)));
                if terrain.is_none() {
                    let error = GridError {
                        row: y + 1,
                        column: x + 1,
                        symbol,
                    };
                    plan.add(cell, piece_kind(symbol).ok_or(error)?);
                }
            }
        }
        Ok(plan)
    }
}

impl World {
    /// The topmost thing in each cell, in the notation of [`Plan::from_grid`], a row to a line.
    ///
    /// Any open door is `/`, any fruit is `A`, and spawn points do not show. Returns `None` if the
    /// map spans more than 2²⁴ cells.
    pub fn to_grid(&self) -> Option<String> {
        let (min, max) = self.board.bounds;
        let size = max.as_i64vec2() - min.as_i64vec2() + 1;
        if size.x.saturating_mul(size.y) > MAX_PRINTED_CELLS {
            return None;
        }

        let mut rows = vec![vec!['#'; size.x as usize]; size.y as usize];
        let mut draw = |cell: IVec2, symbol| {
            rows[(cell.y - min.y) as usize][(cell.x - min.x) as usize] = symbol;
        };
        for square in self.board.squares() {
            draw(
                self.board.cell(square),
                terrain_symbol(self.state.terrain(&self.board, square)),
            );
        }
        for fixtures in [true, false] {
            for (id, piece) in (0..).map(PieceId).zip(&self.board.pieces) {
                if piece.kind.is_fixture() == fixtures
                    && let Some(cell) = self.cell(id)
                    && let Some(symbol) = piece_symbol(&piece.kind)
                {
                    draw(cell, if self.is_open(id) { '/' } else { symbol });
                }
            }
        }
        let lines: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        Some(lines.join("\n"))
    }
}

const TERRAINS: [Terrain; 5] = [
    Terrain::Floor,
    Terrain::StrongWall,
    Terrain::WeakWall,
    Terrain::Water,
    Terrain::FilledWater,
];

fn terrain_symbol(terrain: Terrain) -> char {
    match terrain {
        Terrain::Floor => '.',
        Terrain::StrongWall => '#',
        Terrain::WeakWall => '%',
        Terrain::Water => '~',
        Terrain::FilledWater => '=',
    }
}

fn piece_kind(symbol: char) -> Option<PieceKind> {
    let locked = |colour| PieceKind::Door {
        colour,
        lock: Lock::Keyed,
    };
    let driven = |behaviour| PieceKind::Door {
        colour: Colour::Blue,
        lock: Lock::Signal {
            group: GROUP,
            behaviour,
        },
    };
    Some(match symbol {
        'P' => PieceKind::Player,
        'B' => PieceKind::Box,
        'H' => PieceKind::HeavyBox,
        'A' => PieceKind::Fruit(Fruit::Apple),
        '$' => PieceKind::Fruit(Fruit::Coin),
        'u' => PieceKind::Duck,
        'r' => PieceKind::Key(Colour::Red),
        'b' => PieceKind::Key(Colour::Blue),
        'y' => PieceKind::Key(Colour::Yellow),
        'g' => PieceKind::Key(Colour::Green),
        'R' => locked(Colour::Red),
        'L' => locked(Colour::Blue),
        'Y' => locked(Colour::Yellow),
        'G' => locked(Colour::Green),
        'p' => PieceKind::Plate {
            heavy: false,
            group: GROUP,
        },
        'h' => PieceKind::Plate {
            heavy: true,
            group: GROUP,
        },
        'D' => driven(Behaviour::OpenWhilePressed),
        'C' => driven(Behaviour::CloseWhilePressed),
        'O' => driven(Behaviour::OpenOnce),
        'T' => driven(Behaviour::Toggle),
        'S' => PieceKind::SecretDoor { group: GROUP },
        '>' => PieceKind::Stairs {
            level: String::new(),
            spawn: String::new(),
        },
        _ => return None,
    })
}

fn piece_symbol(kind: &PieceKind) -> Option<char> {
    Some(match *kind {
        PieceKind::Player => 'P',
        PieceKind::Box => 'B',
        PieceKind::HeavyBox => 'H',
        PieceKind::Fruit(Fruit::Coin) => '$',
        PieceKind::Fruit(_) => 'A',
        PieceKind::Duck => 'u',
        PieceKind::Key(Colour::Red) => 'r',
        PieceKind::Key(Colour::Blue) => 'b',
        PieceKind::Key(Colour::Yellow) => 'y',
        PieceKind::Key(Colour::Green) => 'g',
        PieceKind::Door {
            colour,
            lock: Lock::Keyed,
        } => match colour {
            Colour::Red => 'R',
            Colour::Blue => 'L',
            Colour::Yellow => 'Y',
            Colour::Green => 'G',
        },
        PieceKind::Door {
            lock: Lock::Signal { behaviour, .. },
            ..
        } => match behaviour {
            Behaviour::OpenWhilePressed => 'D',
            Behaviour::CloseWhilePressed => 'C',
            Behaviour::OpenOnce => 'O',
            Behaviour::Toggle => 'T',
        },
        PieceKind::SecretDoor { .. } => 'S',
        PieceKind::Plate { heavy: false, .. } => 'p',
        PieceKind::Plate { heavy: true, .. } => 'h',
        PieceKind::Stairs { .. } => '>',
        PieceKind::Spawn { .. } => return None,
    })
}
