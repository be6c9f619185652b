//! Something wrong with a plan, in words for its designer.

use crate::PieceId;

/// One result of [`Plan::review`](crate::Plan::review).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What kind of fault it is.
    pub problem: Problem,
    /// The piece to select, unless the fault lies with the level as a whole.
    pub culprit: Option<PieceId>,
    /// One sentence, in lower case and without a full stop.
    pub message: String,
}

/// The ways in which a plan can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// There is no player.
    NoPlayer,
    /// There is more than one player.
    ExtraPlayer,
    /// Two pieces that move are in one cell.
    SharedCell,
    /// Two pieces that stay put are in one cell.
    SharedFixtureCell,
    /// A piece is inside a wall.
    PieceInWall,
    /// A piece is off the map.
    PieceOutsideMap,
    /// The player starts in water.
    PlayerOnWater,
    /// A player could not arrive at a spawn point.
    BlockedSpawn,
    /// Two spawn points have one name.
    DuplicateSpawn,
    /// No key has the colour of a keyed door.
    DoorWithoutKey,
    /// A door's group has no plate.
    DoorWithoutPlate,
    /// A plate's group works nothing.
    PlateWithoutDoor,
    /// The goal is stairs, and there are none.
    NoStairs,
    /// The goal is a group that has no plate.
    GoalWithoutPlates,
}

/// How much a finding matters.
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

    /// Whether the level still loads.
    pub fn severity(&self) -> Severity {
        match self.problem {
            Problem::NoPlayer => Severity::Error,
            _ => Severity::Warning,
        }
    }
}
