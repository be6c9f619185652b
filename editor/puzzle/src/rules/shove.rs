//! Pushing a run of bodies, which every action that displaces one has in common.
//!
//! A shove is planned first and applied later, so that an action made of two can fail as a whole.

use super::Step;
use crate::{
    Direction, EventKind,
    board::{BodyKind, Opener, Square},
    state::Place,
};

/// A shove that is known to succeed.
#[derive(Clone, Copy)]
pub(super) struct Shove {
    direction: Direction,
    /// How many bodies move.
    length: u32,
    /// The square after the run.
    beyond: Square,
    /// The door there that the leading body unlocks.
    unlocks: Option<usize>,
    pub moves_heavy_box: bool,
}

impl Step<'_> {
    /// The held body is no part of any run.
    #[inline]
    pub(super) fn plan_shove(&self, start: Square, direction: Direction) -> Option<Shove> {
        let mut shove = Shove {
            direction,
            length: 0,
            beyond: start,
            unlocks: None,
            moves_heavy_box: false,
        };
        let mut leader = None;
        while let Some(body) = self.state.body_at(shove.beyond)
            && self.state.held != Some(body)
        {
            shove.length += 1;
            if self
                .board
                .options
                .max_push_chain
                .is_some_and(|limit| shove.length > limit)
            {
                return None;
            }
            shove.moves_heavy_box |= self.board.bodies[body].kind == BodyKind::Heavy;
            shove.beyond = self.board.next(shove.beyond, direction);
            leader = Some(body);
        }
        if let Some(leader) = leader
            && self.state.is_solid(self.board, shove.beyond)
        {
            shove.unlocks = Some(self.door_unlocked_by(leader, shove.beyond)?);
        }
        Some(shove)
    }

    pub(super) fn apply_shove(&mut self, shove: Shove) {
        let (mut to, mut unlocks) = (shove.beyond, shove.unlocks);
        for _ in 0..shove.length {
            let from = self.board.next(to, shove.direction.opposite());
            let body = self.state.body_at(from).expect("a planned run is unbroken");
            self.state.places[body] = Place::on(to);
            self.disturb([from, to]);
            self.emit_for_body(
                EventKind::Moved {
                    from: self.board.cell(from),
                },
                body,
                to,
            );
            if self.board.bodies[body].kind == BodyKind::Duck {
                self.emit_for_body(EventKind::Quacked, body, to);
            }
            if let Some(door) = unlocks.take() {
                self.unlock(door, body);
            }
            to = from;
        }
    }

    /// The locked door in `square`, if `body` is its key.
    pub(super) fn door_unlocked_by(&self, body: usize, square: Square) -> Option<usize> {
        let BodyKind::Key(colour) = self.board.bodies[body].kind else {
            return None;
        };
        let door = self.state.closed_door(self.board, square)?;
        let fits = self.board.doors[door].opener == Opener::Key(colour);
        (fits && !self.state.is_wall(self.board, square)).then_some(door)
    }

    pub(super) fn unlock(&mut self, door: usize, key: usize) {
        self.state.doors[door].open = true;
        self.state.places[key] = Place::GONE;
        self.state.held.take_if(|held| *held == key);
        let (door, key) = (self.board.doors[door], self.board.bodies[key].piece);
        self.emit(EventKind::Unlocked { key }, Some(door.piece), door.square);
    }
}
