//! The player's actions. Each returns `None` when it fails, and checks before it changes anything.

use super::{Step, shove::Shove};
use crate::{
    Direction, EventKind, Input, Terrain,
    board::{BodyKind, Square},
    state::Place,
};

/// How a held body gets into a square.
#[derive(Clone, Copy)]
enum Entry {
    Shove(Shove),
    Smash(Square),
    Unlock(usize),
}

impl Step<'_> {
    #[inline]
    pub(super) fn act(&mut self, input: Input) -> Option<()> {
        match (input, self.state.held) {
            (Input::Move(direction), None) => self.walk(direction),
            (Input::Move(direction), Some(held)) => self.carry(held, direction),
            (Input::Grab, None) => self.grab(),
            (Input::Grab, Some(held)) => {
                self.release(held);
                Some(())
            }
            (Input::SwingLeft, _) => self.swing(self.state.facing.anticlockwise()),
            (Input::SwingRight, _) => self.swing(self.state.facing.clockwise()),
            (Input::Wait, _) => Some(()),
        }
    }

    fn walk(&mut self, direction: Direction) -> Option<()> {
        self.turn(direction);
        let to = self.faced();
        if !self.state.is_walkable(self.board, to) {
            return None;
        }
        match self.plan_shove(to, direction) {
            Some(shove) => self.apply_shove(shove),
            None => self.eat(to)?,
        }
        self.move_player(to);
        Some(())
    }

    fn eat(&mut self, square: Square) -> Option<()> {
        let body = self.state.body_at(square)?;
        if self.board.bodies[body].kind != BodyKind::Edible {
            return None;
        }
        self.state.places[body] = Place::GONE;
        self.disturb([square]);
        let kind = if self.board.is_coin(body) {
            EventKind::CoinCollected
        } else {
            EventKind::Eaten
        };
        self.emit_for_body(kind, body, square);
        Some(())
    }

    fn carry(&mut self, held: usize, direction: Direction) -> Option<()> {
        let player_to = self.board.next(self.state.player, direction);
        if !self.state.is_walkable(self.board, player_to) {
            return None;
        }
        let held_from = self.faced();
        let held_to = self.board.next(held_from, direction);
        let entry = match self.door_unlocked_by(held, held_to) {
            Some(door) => Entry::Unlock(door),
            None if self.state.is_solid(self.board, held_to) => return None,
            None => Entry::Shove(self.plan_shove(held_to, direction)?),
        };
        let shove = self.plan_shove(player_to, direction)?;

        self.enter(held, entry);
        self.apply_shove(shove);
        if self.state.held.is_some() {
            self.state.places[held] = Place::on(held_to);
        }
        self.disturb([held_from, held_to]);
        self.emit_for_body(
            EventKind::Moved {
                from: self.board.cell(held_from),
            },
            held,
            held_to,
        );
        self.move_player(player_to);
        Some(())
    }

    fn grab(&mut self) -> Option<()> {
        let square = self.faced();
        let body = self
            .state
            .body_at(square)
            .filter(|_| self.board.options.allow_grab)?;
        self.state.held = Some(body);
        self.disturb([square]);
        self.emit_for_body(EventKind::Grabbed, body, square);
        if self.board.bodies[body].kind == BodyKind::Duck {
            self.emit_for_body(EventKind::Quacked, body, square);
        }
        Some(())
    }

    fn release(&mut self, held: usize) {
        self.state.held = None;
        self.disturb([self.faced()]);
        self.emit_for_body(EventKind::Released, held, self.faced());
    }

    fn swing(&mut self, facing: Direction) -> Option<()> {
        if let Some(held) = self.state.held {
            let from = self.faced();
            let corner = self.board.next(from, facing);
            let side = self.board.next(self.state.player, facing);
            let corner_entry = self.plan_sweep(held, corner, facing)?;
            let side_entry = match self.door_unlocked_by(held, side) {
                Some(door) => Entry::Unlock(door),
                None => self.plan_sweep(held, side, self.state.facing.opposite())?,
            };

            self.enter(held, corner_entry);
            self.enter(held, side_entry);
            if self.state.held.is_some() {
                self.state.places[held] = Place::on(side);
            }
            self.disturb([from, side]);
            self.emit_for_body(
                EventKind::Swung {
                    from: self.board.cell(from),
                },
                held,
                side,
            );
        }
        self.turn(facing);
        Some(())
    }

    /// How a swung body, travelling in `direction`, gets through one square of its arc.
    fn plan_sweep(&self, held: usize, square: Square, direction: Direction) -> Option<Entry> {
        let is_heavy = self.board.bodies[held].kind == BodyKind::Heavy;
        if self.state.closed_door(self.board, square).is_some() {
            return None;
        }
        match self.state.terrain(self.board, square) {
            Terrain::StrongWall => None,
            Terrain::WeakWall => is_heavy.then_some(Entry::Smash(square)),
            _ => (self.plan_shove(square, direction))
                .filter(|shove| is_heavy || !shove.moves_heavy_box)
                .map(Entry::Shove),
        }
    }

    fn enter(&mut self, held: usize, entry: Entry) {
        match entry {
            Entry::Shove(shove) => self.apply_shove(shove),
            Entry::Unlock(door) => self.unlock(door, held),
            Entry::Smash(square) => {
                let place = self.state.smashed.partition_point(|&other| other < square);
                self.state.smashed.insert(place, square);
                self.emit(EventKind::WallSmashed, None, square);
            }
        }
    }

    fn turn(&mut self, facing: Direction) {
        if std::mem::replace(&mut self.state.facing, facing) != facing {
            self.emit(
                EventKind::Turned { facing },
                Some(self.board.player),
                self.state.player,
            );
        }
    }

    fn move_player(&mut self, to: Square) {
        let from = self
            .board
            .cell(std::mem::replace(&mut self.state.player, to));
        self.emit(EventKind::Moved { from }, Some(self.board.player), to);
    }

    fn faced(&self) -> Square {
        self.board.next(self.state.player, self.state.facing)
    }
}
