//! Something wrong with a plan, in words for its designer.

use crate::PieceId;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub problem: Problem,
    /// The piece to select, unless the fault lies with the level as a whole.
    pub culprit: Option<PieceId>,
    /// One sentence, in lower case and without a full stop.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    NoPlayer,
    ExtraPlayer,
    SharedCell,
    SharedFixtureCell,
    PieceInWall,
    PieceOutsideMap,
    PlayerOnWater,
    BlockedSpawn,
    DuplicateSpawn,
    DoorWithoutKey,
    DoorWithoutPlate,
    PlateWithoutDoor,
    NoStairs,
    GoalWithoutPlates,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The level plays, though perhaps not as meant.
    Warning,
    /// The level does not load.
    Error,
}

impl Finding {
    /// A name for the problem that scripts can rely on.
    pub fn code(&self) -> &'static str {
        match self.problem {
            Problem::NoPlayer => "no-player",
            Problem::ExtraPlayer => "extra-player",
            Problem::SharedCell => "shared-cell",
            Problem::SharedFixtureCell => "shared-fixture-cell",
            Problem::PieceInWall => "piece-in-wall",
            Problem::PieceOutsideMap => "piece-outside-map",
            Problem::PlayerOnWater => "player-on-water",
            Problem::BlockedSpawn => "blocked-spawn",
            Problem::DuplicateSpawn => "duplicate-spawn",
            Problem::DoorWithoutKey => "door-without-key",
            Problem::DoorWithoutPlate => "door-without-plate",
            Problem::PlateWithoutDoor => "plate-without-door",
            Problem::NoStairs => "no-stairs",
            Problem::GoalWithoutPlates => "goal-without-plates",
        }
    }

    pub fn severity(&self) -> Severity {
        match self.problem {
            Problem::NoPlayer => Severity::Error,
            _ => Severity::Warning,
        }
    }
}
