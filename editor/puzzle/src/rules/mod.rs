//! One step of the world: the player's action, then water, plates, signals and stairs.
//!
//! Play and the general solver both run this code, so they cannot disagree.

mod actions;
mod reactions;
mod shove;

use crate::{
    Event, EventKind, Input, PieceId, Terrain,
    board::{Board, Fixture, Square},
    state::State,
};

pub(crate) struct Step<'a> {
    board: &'a Board,
    state: &'a mut State,
    /// `None` runs the step silently.
    events: Option<&'a mut Vec<Event>>,
    /// Whether anything has changed but the player's square and facing.
    disturbed: bool,
    /// Whether that change came near water or a fixture.
    needs_reaction: bool,
}

/// What a step came to.
pub(crate) struct Effect {
    /// False if nothing changed but the player's square and facing.
    pub disturbed: bool,
    /// The stairs that the player entered.
    pub stairs: Option<PieceId>,
}

impl<'a> Step<'a> {
    pub fn new(board: &'a Board, state: &'a mut State, events: Option<&'a mut Vec<Event>>) -> Self {
        Self {
            board,
            state,
            events,
            disturbed: false,
            needs_reaction: false,
        }
    }

    pub fn run(mut self, input: Input) -> Effect {
        let board = self.board;
        let from = self.state.player;
        if self.act(input).is_none() {
            self.emit(EventKind::Blocked, Some(board.player), from);
        }

        let to = self.state.player;
        let fixture = |square| board.tile(square).fixture;
        if from != to && (fixture(from).is_some() || fixture(to).is_some()) {
            self.disturb([from, to]);
        }
        // Every step leaves the level at rest, so what happens on bare floor sets nothing off.
        if self.needs_reaction {
            self.react();
        }

        let stairs = match fixture(to) {
            Some(Fixture::Stairs(piece)) if from != to => Some(PieceId(piece as usize)),
            _ => None,
        };
        if stairs.is_some() {
            self.emit(EventKind::LevelTransition, stairs, to);
        }
        Effect {
            disturbed: self.disturbed,
            stairs,
        }
    }

    /// Notes that what is in these squares has changed.
    #[inline]
    fn disturb(&mut self, squares: impl IntoIterator<Item = Square>) {
        self.disturbed = true;
        for tile in squares.into_iter().map(|square| self.board.tile(square)) {
            self.needs_reaction |= tile.fixture.is_some() | (tile.terrain == Terrain::Water);
        }
    }

    #[inline]
    fn emit(&mut self, kind: EventKind, piece: Option<PieceId>, square: Square) {
        if let Some(events) = &mut self.events {
            events.push(Event {
                kind,
                piece,
                cell: self.board.cell(square),
            });
        }
    }

    #[inline]
    fn emit_for_body(&mut self, kind: EventKind, body: usize, square: Square) {
        self.emit(kind, Some(self.board.bodies[body].piece), square);
    }
}
