//! How the level answers an action: bodies sink, plates are weighed, and doors follow them.

use super::Step;
use crate::{
    Behaviour, EventKind, Terrain,
    board::{BodyKind, Opener},
    state::Place,
};

impl Step<'_> {
    /// Brings a freshly loaded level to rest, without flipping toggles.
    pub fn settle(mut self) {
        // A signal door never closes on anything, so one that starts occupied starts open.
        for (index, door) in self.board.doors.iter().enumerate() {
            self.state.doors[index].open =
                matches!(door.opener, Opener::Group(..)) && self.state.is_occupied(door.square);
        }
        self.sink_bodies();
        // Weighing twice leaves no change for a toggle to see.
        self.state.weigh_plates(self.board);
        self.state.weigh_plates(self.board);
        self.drive_doors();
    }

    pub fn react(&mut self) {
        self.sink_bodies();
        self.press_plates();
        self.drive_doors();
    }

    fn sink_bodies(&mut self) {
        let mut sinking = Vec::new();
        for (body, place) in self.state.places.iter().enumerate() {
            if let Some(square) = place.square()
                && self.state.terrain(self.board, square) == Terrain::Water
                && matches!(
                    self.board.bodies[body].kind,
                    BodyKind::Box | BodyKind::Heavy
                )
                && self.state.held != Some(body)
            {
                sinking.push((square, body));
            }
        }
        sinking.sort_unstable();
        for (square, body) in sinking {
            let (place, kind) = match self.board.bodies[body].kind {
                BodyKind::Heavy => (Place::sunk_in(square), EventKind::WaterFilled),
                _ => (Place::GONE, EventKind::Lost),
            };
            self.state.places[body] = place;
            self.emit_for_body(kind, body, square);
        }
    }

    fn press_plates(&mut self) {
        self.state.weigh_plates(self.board);
        if self.events.is_none() {
            return;
        }
        for (index, plate) in self.board.plates.iter().enumerate() {
            let state = self.state.plates[index];
            let kind = match (state.was_pressed, state.pressed) {
                (false, true) => EventKind::PlatePressed,
                (true, false) => EventKind::PlateReleased,
                _ => continue,
            };
            self.emit(kind, Some(plate.piece), plate.square);
        }
    }

    fn drive_doors(&mut self) {
        for (index, door) in self.board.doors.iter().enumerate() {
            let Opener::Group(group, behaviour) = door.opener else {
                continue;
            };
            let is_active = self.state.is_active(self.board, group);
            let is_open = self.state.doors[index].open;
            let wants_open = match behaviour {
                Behaviour::OpenWhilePressed => is_active,
                Behaviour::CloseWhilePressed => !is_active,
                Behaviour::OpenOnce => {
                    self.state.doors[index].latched |= is_active;
                    self.state.doors[index].latched
                }
                Behaviour::Toggle => {
                    self.state.doors[index].latched ^= is_active && !self.was_active(group);
                    self.state.doors[index].latched
                }
            };
            let kind = match (is_open, wants_open) {
                (false, true) => EventKind::DoorOpened,
                (true, false) if !self.state.is_occupied(door.square) => EventKind::DoorClosed,
                _ => continue,
            };
            self.state.doors[index].open = wants_open;
            self.emit(kind, Some(door.piece), door.square);
        }
    }

    fn was_active(&self, group: usize) -> bool {
        self.board.groups[group]
            .iter()
            .all(|&plate| self.state.plates[plate].was_pressed)
    }
}
