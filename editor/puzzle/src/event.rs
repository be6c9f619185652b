//! What a step reports.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use crate::{Direction, PieceId};

/// One thing that happened during a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Event {
    /// What happened.
    pub kind: EventKind,
    /// The piece it happened to. Only a smashed wall has none.
    pub piece: Option<PieceId>,
    /// Where it happened. For a movement, where the piece arrived.
    pub cell: IVec2,
}

/// The things that can happen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EventKind {
    /// The player's action failed.
    Blocked,
    /// The player took hold of a body.
    Grabbed,
    /// The player let go of a body.
    Released,
    /// A duck quacked.
    Quacked,
    /// A fruit was eaten.
    Eaten,
    /// A coin was picked up.
    CoinCollected,
    /// A door was unlocked, which used up `key`.
    Unlocked {
        /// The key that is gone.
        key: PieceId,
    },
    /// A weak wall became floor.
    WallSmashed,
    /// A heavy box sank, and its cell can be walked on.
    WaterFilled,
    /// A box sank without a trace.
    Lost,
    /// A plate went down.
    PlatePressed,
    /// A plate came up.
    PlateReleased,
    /// A door opened.
    DoorOpened,
    /// A door shut.
    DoorClosed,
    /// The player entered stairs.
    LevelTransition,
    /// The player or a body moved one cell.
    Moved {
        /// The cell that it left.
        from: IVec2,
    },
    /// The player turned.
    Turned {
        /// The way that the player now faces.
        facing: Direction,
    },
    /// The held body swept a quarter circle around the player.
    Swung {
        /// The cell that it left.
        from: IVec2,
    },
}

impl EventKind {
    /// The variant's name, for logs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Blocked => "Blocked",
            Self::Grabbed => "Grabbed",
            Self::Released => "Released",
            Self::Quacked => "Quacked",
            Self::Eaten => "Eaten",
            Self::CoinCollected => "CoinCollected",
            Self::Unlocked { .. } => "Unlocked",
            Self::WallSmashed => "WallSmashed",
            Self::WaterFilled => "WaterFilled",
            Self::Lost => "Lost",
            Self::PlatePressed => "PlatePressed",
            Self::PlateReleased => "PlateReleased",
            Self::DoorOpened => "DoorOpened",
            Self::DoorClosed => "DoorClosed",
            Self::LevelTransition => "LevelTransition",
            Self::Moved { .. } => "Moved",
            Self::Turned { .. } => "Turned",
            Self::Swung { .. } => "Swung",
        }
    }

    /// Whether this only serves animation, and would be noise in a log.
    pub fn is_motion(self) -> bool {
        matches!(
            self,
            Self::Moved { .. } | Self::Turned { .. } | Self::Swung { .. }
        )
    }
}
