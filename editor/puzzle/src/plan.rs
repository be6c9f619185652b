//! The description of a level, before anything has moved.

use glam::IVec2;
use serde::{Deserialize, Serialize};

/// A level as designed. Any plan may be built; [`Plan::review`] says what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// In any order. A cell listed twice takes its last entry, and one not listed is strong wall.
    pub terrain: Vec<(IVec2, Terrain)>,
    /// All that stands on the ground.
    pub pieces: Vec<Piece>,
    /// The rules.
    pub options: Options,
}

/// The ground of one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Terrain {
    /// Open ground.
    Floor,
    /// A wall that nothing breaks.
    StrongWall,
    /// Becomes floor when a heavy box is swung through it.
    WeakWall,
    /// It cannot be walked on, and boxes sink in it.
    Water,
    /// Water with a heavy box sunk in it. Acts as floor.
    FilledWater,
}

/// A piece's index in [`Plan::pieces`]. It stays the same throughout play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PieceId(pub usize);

/// Something that stands in a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Piece {
    /// Where it starts.
    pub cell: IVec2,
    /// What it is.
    pub kind: PieceKind,
}

/// The things that can stand in a cell.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PieceKind {
    /// The one whom inputs move.
    Player,
    /// A light box.
    Box,
    /// A box that fills water, smashes weak walls and presses heavy plates.
    HeavyBox,
    /// It unlocks one keyed door of its colour.
    Key(Colour),
    /// Something to eat or to collect.
    Fruit(Fruit),
    /// A duck.
    Duck,
    /// It blocks its cell while it is shut.
    Door {
        /// Its colour, which a key must match if it is keyed.
        colour: Colour,
        /// What opens it.
        lock: Lock,
    },
    /// Open while its group is active, and drawn as a wall while closed.
    SecretDoor {
        /// The group of plates that it follows.
        group: i32,
    },
    /// A heavy plate is pressed only by a heavy box; a light one by the player or any body.
    Plate {
        /// Whether it needs a heavy box.
        heavy: bool,
        /// The group that it counts towards.
        group: i32,
    },
    /// Leads to the spawn point named `spawn` in `level`.
    Stairs {
        /// The level that they lead to.
        level: String,
        /// The name of a spawn point there.
        spawn: String,
    },
    /// A cell where the player may arrive from another level.
    Spawn {
        /// What stairs call it.
        name: String,
    },
}

/// What pairs a key with a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Colour {
    /// Blue.
    Blue,
    /// Red.
    Red,
    /// Yellow.
    Yellow,
    /// Green.
    Green,
}

/// The kinds of thing to pick up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fruit {
    /// It is eaten.
    Apple,
    /// It is eaten.
    Pear,
    /// It is eaten.
    Cheese,
    /// It is collected and counted.
    Coin,
}

/// What opens a door.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Lock {
    /// A key of the door's colour, for good.
    Keyed,
    /// The plates of a group, which is active while it has plates and all are pressed.
    Signal {
        /// The group of plates.
        group: i32,
        /// How the door follows them.
        behaviour: Behaviour,
    },
}

/// How a signal door follows its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Behaviour {
    /// Opens while the group is active, and otherwise shuts once its cell is clear.
    OpenWhilePressed,
    /// Open, but while the group is active it shuts once its cell is clear.
    CloseWhilePressed,
    /// Open from the first activation on.
    OpenOnce,
    /// Flips on each activation.
    Toggle,
}

/// The rules that differ from level to level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Options {
    /// The most bodies that one shove moves, not counting a held one. `None` is no limit.
    pub max_push_chain: Option<u32>,
    /// Whether the player can take hold of a body, to pull and swing it.
    pub allow_grab: bool,
    /// What finishes the level.
    pub goal: Goal,
}

/// What finishes a level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Goal {
    /// Entering any stairs.
    Stairs,
    /// This group being active.
    Group(i32),
}

impl Plan {
    /// Adds a piece after the others.
    pub fn add(&mut self, cell: IVec2, kind: PieceKind) -> PieceId {
        self.pieces.push(Piece { cell, kind });
        PieceId(self.pieces.len() - 1)
    }

    pub(crate) fn pieces_with_ids(&self) -> impl Iterator<Item = (PieceId, &Piece)> {
        (0..).map(PieceId).zip(&self.pieces)
    }

    /// Each listed cell once, in reading order.
    pub(crate) fn sorted_terrain(&self) -> Vec<(IVec2, Terrain)> {
        let mut terrain = self.terrain.clone();
        terrain.sort_by_key(|&(cell, _)| reading_order(cell));
        terrain.dedup_by(|later, kept| {
            let same_cell = later.0 == kept.0;
            if same_cell {
                *kept = *later;
            }
            same_cell
        });
        terrain
    }
}

impl PieceKind {
    /// Whether this can be pushed and lifted.
    pub fn is_body(&self) -> bool {
        matches!(
            self,
            Self::Box | Self::HeavyBox | Self::Key(_) | Self::Fruit(_) | Self::Duck
        )
    }

    /// Whether this is built into its cell.
    pub fn is_fixture(&self) -> bool {
        matches!(
            self,
            Self::Door { .. } | Self::SecretDoor { .. } | Self::Plate { .. } | Self::Stairs { .. }
        )
    }

    /// What a sentence calls this, in lower case.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Box => "box",
            Self::HeavyBox => "heavy box",
            Self::Key(_) => "key",
            Self::Fruit(Fruit::Apple) => "apple",
            Self::Fruit(Fruit::Pear) => "pear",
            Self::Fruit(Fruit::Cheese) => "cheese",
            Self::Fruit(Fruit::Coin) => "coin",
            Self::Duck => "duck",
            Self::Door { .. } => "door",
            Self::SecretDoor { .. } => "secret door",
            Self::Plate { heavy: false, .. } => "plate",
            Self::Plate { heavy: true, .. } => "heavy plate",
            Self::Stairs { .. } => "staircase",
            Self::Spawn { .. } => "spawn point",
        }
    }

    /// The group that drives this door, and how.
    pub(crate) fn signal(&self) -> Option<(i32, Behaviour)> {
        match *self {
            Self::Door {
                lock: Lock::Signal { group, behaviour },
                ..
            } => Some((group, behaviour)),
            Self::SecretDoor { group } => Some((group, Behaviour::OpenWhilePressed)),
            _ => None,
        }
    }
}

impl Colour {
    /// In lower case.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blue => "blue",
            Self::Red => "red",
            Self::Yellow => "yellow",
            Self::Green => "green",
        }
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            max_push_chain: None,
            allow_grab: true,
            goal: Goal::Stairs,
        }
    }
}

/// A key that sorts cells by row, then by column.
pub(crate) fn reading_order(cell: IVec2) -> (i32, i32) {
    (cell.y, cell.x)
}
