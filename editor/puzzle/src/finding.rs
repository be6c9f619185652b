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
            Problem::NoPlayer => "no_player",
            Problem::ExtraPlayer => "extra_player",
            Problem::SharedCell => "shared_cell",
            Problem::SharedFixtureCell => "shared_fixture_cell",
            Problem::PieceInWall => "piece_in_wall",
            Problem::PieceOutsideMap => "piece_outside_map",
            Problem::PlayerOnWater => "player_on_water",
            Problem::BlockedSpawn => "blocked_spawn",
            Problem::DuplicateSpawn => "duplicate_spawn",
            Problem::DoorWithoutKey => "door_without_key",
            Problem::DoorWithoutPlate => "door_without_plate",
            Problem::PlateWithoutDoor => "plate_without_door",
            Problem::NoStairs => "no_stairs",
            Problem::GoalWithoutPlates => "goal_without_plates",
        }
    }

    pub fn severity(&self) -> Severity {
        match self.problem {
            Problem::NoPlayer => Severity::Error,
            _ => Severity::Warning,
        }
    }
}
