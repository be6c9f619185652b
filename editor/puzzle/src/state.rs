//! The part of a level that changes in play. Its size follows the pieces, not the map.

use crate::{
    Direction, Terrain,
    board::{Board, BodyKind, Fixture, Square, WALL},
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub player: Square,
    pub facing: Direction,
    /// The lifted body, which is always in the faced square.
    pub held: Option<usize>,
    /// By body.
    pub places: Vec<Place>,
    /// By door.
    pub doors: Vec<DoorState>,
    /// By plate.
    pub plates: Vec<PlateState>,
    /// The weak walls that have become floor, in reading order.
    pub smashed: Vec<Square>,
}

/// Where a body is: on a square, sunk in one, or gone. One small number, for the solver's sake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place(pub u32);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct DoorState {
    pub open: bool,
    /// Whether a door with a memory, `OpenOnce` or `Toggle`, wants to be open. It differs from
    /// `open` while something is in the way.
    pub latched: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct PlateState {
    pub pressed: bool,
    /// `pressed` before the plates were last weighed.
    pub was_pressed: bool,
}

impl State {
    /// The pieces as placed, before water, plates and doors have had their effect.
    pub fn new(board: &Board, player: Square) -> Self {
        Self {
            player,
            facing: Direction::Down,
            held: None,
            places: board
                .bodies
                .iter()
                .map(|body| Place::on(body.start))
                .collect(),
            doors: vec![DoorState::default(); board.doors.len()],
            plates: vec![PlateState::default(); board.plates.len()],
            smashed: Vec::new(),
        }
    }

    /// Becomes a copy of another state of the same board, without allocating.
    pub fn restore(&mut self, other: &Self) {
        (self.player, self.facing, self.held) = (other.player, other.facing, other.held);
        self.places.copy_from_slice(&other.places);
        self.doors.copy_from_slice(&other.doors);
        self.plates.copy_from_slice(&other.plates);
        self.smashed.clone_from(&other.smashed);
    }

    #[inline]
    pub fn body_at(&self, square: Square) -> Option<usize> {
        self.places
            .iter()
            .position(|&place| place == Place::on(square))
    }

    /// A bit for each direction in which a body is next to the player.
    #[inline]
    pub fn bodies_around_player(&self, board: &Board) -> u32 {
        let around = board.tile(self.player).neighbours.map(Place::on);
        let bits = |place| (0..4).map(move |side| u32::from(around[side] == place) << side);
        self.places
            .iter()
            .map(|&place| bits(place).sum::<u32>())
            .sum()
    }

    pub fn is_occupied(&self, square: Square) -> bool {
        self.player == square || self.body_at(square).is_some()
    }

    #[inline]
    pub fn terrain(&self, board: &Board, square: Square) -> Terrain {
        match board.tile(square).terrain {
            Terrain::WeakWall if self.smashed.binary_search(&square).is_ok() => Terrain::Floor,
            Terrain::Water if self.places.contains(&Place::sunk_in(square)) => Terrain::FilledWater,
            terrain => terrain,
        }
    }

    #[inline]
    pub fn closed_door(&self, board: &Board, square: Square) -> Option<usize> {
        match board.tile(square).fixture {
            Some(Fixture::Door(door)) if !self.doors[door as usize].open => Some(door as usize),
            _ => None,
        }
    }

    #[inline]
    pub fn is_wall(&self, board: &Board, square: Square) -> bool {
        matches!(
            self.terrain(board, square),
            Terrain::StrongWall | Terrain::WeakWall
        )
    }

    #[inline]
    pub fn is_solid(&self, board: &Board, square: Square) -> bool {
        self.is_wall(board, square) || self.closed_door(board, square).is_some()
    }

    #[inline]
    pub fn is_walkable(&self, board: &Board, square: Square) -> bool {
        matches!(
            self.terrain(board, square),
            Terrain::Floor | Terrain::FilledWater
        ) && self.closed_door(board, square).is_none()
    }

    pub fn is_active(&self, board: &Board, group: usize) -> bool {
        let plates = &board.groups[group];
        !plates.is_empty() && plates.iter().all(|&plate| self.plates[plate].pressed)
    }

    /// Works out which plates are pressed from what stands on them.
    pub fn weigh_plates(&mut self, board: &Board) {
        for plate in &mut self.plates {
            plate.was_pressed = std::mem::take(&mut plate.pressed);
        }
        let mut press = |square, is_heavy: bool| {
            if let Some(Fixture::Plate(plate)) = board.tile(square).fixture {
                self.plates[plate as usize].pressed |=
                    is_heavy || !board.plates[plate as usize].heavy;
            }
        };
        press(self.player, false);
        for (body, place) in self.places.iter().enumerate() {
            if let Some(square) = place.square()
                && self.held != Some(body)
            {
                press(square, board.bodies[body].kind == BodyKind::Heavy);
            }
        }
    }
}

impl Place {
    /// Nothing can sink in a wall, which leaves that value free.
    pub const GONE: Self = Self::sunk_in(WALL);

    pub const fn on(square: Square) -> Self {
        Self(square << 1)
    }

    pub const fn sunk_in(square: Square) -> Self {
        Self(square << 1 | 1)
    }

    /// The square of a body that is still in play.
    pub fn square(self) -> Option<Square> {
        (self.0 & 1 == 0).then_some(self.0 >> 1)
    }

    pub fn sunk_square(self) -> Option<Square> {
        (self.0 & 1 == 1 && self != Self::GONE).then_some(self.0 >> 1)
    }
}
