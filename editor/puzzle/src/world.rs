//! A level in play.

use std::sync::Arc;

use glam::IVec2;

use crate::{
    Direction, Event, EventKind, Finding, Input, PieceId, PieceKind, Plan, Terrain,
    board::{Board, MAX_SQUARES, Role},
    placement::Placement,
    rules::Step,
    state::{Place, State},
};

/// A level in play. A clone shares the map and copies a few bytes for each piece.
///
/// Queries about a piece answer `None` or `false` for an id that the plan did not have.
#[derive(Clone, Debug)]
pub struct World {
    pub(crate) board: Arc<Board>,
    pub(crate) state: State,
    stairs_entered: Option<PieceId>,
    has_taken_stairs: bool,
    fruit_eaten: u32,
    coins_collected: u32,
}

/// Why a plan cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    /// It has no player.
    #[error("the level cannot be played: it has no player")]
    NoPlayer,
    /// It has too many cells or pieces.
    #[error("the level cannot be played: it has {MAX_SQUARES} or more cells or pieces")]
    TooLarge,
}

impl World {
    /// Starts a level at the player's own cell. The findings are warnings about misplaced pieces.
    pub fn new(plan: &Plan) -> Result<(Self, Vec<Finding>), LoadError> {
        Self::load(plan, None)
    }

    /// Starts a level at a spawn point, or at the player's own cell if none has that name.
    pub fn at_spawn(plan: &Plan, name: &str) -> Result<(Self, Vec<Finding>), LoadError> {
        Self::load(plan, Some(name))
    }

    /// Plays one input and returns what happened, in order. A solved level can be played on.
    pub fn step(&mut self, input: Input) -> Vec<Event> {
        let mut events = Vec::new();
        let effect = Step::new(&self.board, &mut self.state, Some(&mut events)).run(input);
        self.stairs_entered = effect.stairs;
        self.has_taken_stairs |= effect.stairs.is_some();
        for event in &events {
            self.fruit_eaten += u32::from(event.kind == EventKind::Eaten);
            self.coins_collected += u32::from(event.kind == EventKind::CoinCollected);
        }
        events
    }

    /// Whether the goal group is active now, or, if the goal is stairs, any have been entered.
    pub fn is_solved(&self) -> bool {
        match self.board.goal_group {
            Some(group) => self.state.is_active(&self.board, group),
            None => self.has_taken_stairs,
        }
    }

    /// The stairs that the player entered in the last step.
    pub fn stairs_entered(&self) -> Option<PieceId> {
        self.stairs_entered
    }

    /// The piece that inputs move.
    pub fn player(&self) -> PieceId {
        self.board.player
    }

    /// Where the player is now.
    pub fn player_cell(&self) -> IVec2 {
        self.board.cell(self.state.player)
    }

    /// The way that the player faces.
    pub fn facing(&self) -> Direction {
        self.state.facing
    }

    /// The body that the player has hold of.
    pub fn held(&self) -> Option<PieceId> {
        self.state.held.map(|body| self.board.bodies[body].piece)
    }

    /// What a piece is.
    pub fn kind(&self, piece: PieceId) -> Option<&PieceKind> {
        self.board.pieces.get(piece.0).map(|piece| &piece.kind)
    }

    /// Where a piece is, unless it was eaten, used up, lost, sunk, or left out on loading.
    pub fn cell(&self, piece: PieceId) -> Option<IVec2> {
        match self.role(piece) {
            Role::LeftOut => None,
            Role::Player => Some(self.player_cell()),
            Role::Body(body) => Some(self.board.cell(self.state.places[body].square()?)),
            Role::Door(_) | Role::Plate(_) | Role::Inert => Some(self.board.pieces[piece.0].cell),
        }
    }

    /// The water that a heavy box has filled.
    pub fn sunk_cell(&self, piece: PieceId) -> Option<IVec2> {
        match self.role(piece) {
            Role::Body(body) => Some(self.board.cell(self.state.places[body].sunk_square()?)),
            _ => None,
        }
    }

    /// Whether a piece is a door that is open now.
    pub fn is_open(&self, door: PieceId) -> bool {
        matches!(self.role(door), Role::Door(door) if self.state.doors[door].open)
    }

    /// Whether a piece is a plate that is down now.
    pub fn is_pressed(&self, plate: PieceId) -> bool {
        matches!(self.role(plate), Role::Plate(plate) if self.state.plates[plate].pressed)
    }

    /// The terrain of a cell as it is now.
    pub fn terrain(&self, cell: IVec2) -> Terrain {
        self.state.terrain(&self.board, self.board.square(cell))
    }

    /// The cells that differ from the plan, in reading order: smashed walls and filled water.
    pub fn changed_terrain(&self) -> Vec<(IVec2, Terrain)> {
        let filled = self
            .state
            .places
            .iter()
            .copied()
            .filter_map(Place::sunk_square);
        let mut changes: Vec<_> = (filled.map(|square| (square, Terrain::FilledWater)))
            .chain(
                self.state
                    .smashed
                    .iter()
                    .map(|&square| (square, Terrain::Floor)),
            )
            .collect();
        changes.sort_by_key(|&(square, _)| square);
        (changes.iter())
            .map(|&(square, terrain)| (self.board.cell(square), terrain))
            .collect()
    }

    /// Apples, pears and cheese.
    pub fn fruit_eaten(&self) -> u32 {
        self.fruit_eaten
    }

    /// How many coins have been picked up.
    pub fn coins_collected(&self) -> u32 {
        self.coins_collected
    }

    fn load(plan: &Plan, spawn: Option<&str>) -> Result<(Self, Vec<Finding>), LoadError> {
        let placement = Placement::new(plan);
        let board = Board::new(plan, &placement)?;
        let start = (placement.kept.iter())
            .find(|(_, piece)| {
                matches!(&piece.kind, PieceKind::Spawn { name } if Some(name.as_str()) == spawn)
            })
            .map_or(board.player, |&(id, _)| id);

        let mut state = State::new(&board, board.square(plan.pieces[start.0].cell));
        Step::new(&board, &mut state, None).settle();
        let world = Self {
            board: Arc::new(board),
            state,
            stairs_entered: None,
            has_taken_stairs: false,
            fruit_eaten: 0,
            coins_collected: 0,
        };
        Ok((world, placement.findings))
    }

    fn role(&self, piece: PieceId) -> Role {
        self.board
            .roles
            .get(piece.0)
            .copied()
            .unwrap_or(Role::LeftOut)
    }
}
