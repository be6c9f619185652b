//! Packs a state into a key of a few words, the same for all states that play alike.
//!
//! Bodies of one kind are sorted, a facing that cannot matter is replaced, and plates are left
//! out, since they follow from what stands on them.

use std::ops::Range;

use super::bits::{BitReader, BitWriter, width_for};
use crate::{
    Behaviour, Direction, Terrain,
    board::{Board, BodyKind, Opener, Square},
    state::{Place, State},
};

pub(super) struct Packing<'a> {
    board: &'a Board,
    square_width: u32,
    /// The runs of two or more interchangeable bodies.
    kinds: Vec<Range<usize>>,
    /// The weak walls, if anything can smash them.
    weak_walls: Vec<Square>,
    pub key_words: usize,
    sorted_places: Vec<Place>,
}

impl<'a> Packing<'a> {
    pub fn new(board: &'a Board) -> Self {
        let mut kinds = Vec::new();
        let mut start = 0;
        for run in board.bodies.chunk_by(|a, b| a.kind == b.kind) {
            if run.len() > 1 {
                kinds.push(start..start + run.len());
            }
            start += run.len();
        }
        let can_smash = board.options.allow_grab
            && board.bodies.iter().any(|body| body.kind == BodyKind::Heavy);
        let weak_walls: Vec<_> = (board.squares())
            .filter(|&square| can_smash && board.tile(square).terrain == Terrain::WeakWall)
            .collect();

        let square_width = width_for(board.tiles.len() - 1);
        let bits = (square_width as usize + 3)
            + board.bodies.len() * (square_width as usize + 1)
            + board
                .doors
                .iter()
                .map(|door| door_width(door.opener) as usize)
                .sum::<usize>()
            + weak_walls.len();
        let key_words = bits.div_ceil(32);
        Self {
            board,
            square_width,
            kinds,
            weak_walls,
            key_words,
            sorted_places: Vec::new(),
        }
    }

    pub fn pack(&mut self, state: &State, key: &mut [u32]) {
        self.sorted_places.clone_from(&state.places);
        for kind in &self.kinds {
            self.sorted_places[kind.clone()].sort_unstable();
        }

        let mut writer = BitWriter::new(key);
        writer.write(self.pose(state), self.square_width + 2);
        writer.write(state.held.is_some().into(), 1);
        for place in &self.sorted_places {
            writer.write(place.0, self.square_width + 1);
        }
        for (door, state) in self.board.doors.iter().zip(&state.doors) {
            let bits = u32::from(state.open) | u32::from(state.latched) << 1;
            writer.write(bits, door_width(door.opener));
        }
        for wall in &self.weak_walls {
            writer.write(state.smashed.binary_search(wall).is_ok().into(), 1);
        }
        writer.finish();
    }

    /// The first word of the key for `state`, given that of a state which differs only in the
    /// player's square and facing. The other words are the same for both.
    #[inline]
    pub fn repack_pose(&self, state: &State, first_word: u32) -> u32 {
        first_word & (u32::MAX << (self.square_width + 2)) | self.pose(state)
    }

    pub fn unpack(&self, key: &[u32], state: &mut State) {
        let mut reader = BitReader::new(key);
        state.facing = Direction::ALL[reader.read(2) as usize];
        state.player = reader.read(self.square_width);
        let is_holding = reader.read(1) == 1;
        for place in &mut state.places {
            *place = Place(reader.read(self.square_width + 1));
        }
        for (door, state) in self.board.doors.iter().zip(&mut state.doors) {
            let bits = reader.read(door_width(door.opener));
            (state.open, state.latched) = (bits & 1 != 0, bits & 2 != 0);
        }
        state.smashed.clear();
        state
            .smashed
            .extend(self.weak_walls.iter().filter(|_| reader.read(1) == 1));

        let faced = self.board.next(state.player, state.facing);
        state.held = if is_holding {
            state.body_at(faced)
        } else {
            None
        };
        state.weigh_plates(self.board);
    }

    /// The player's square and facing.
    ///
    /// Empty-handed, facing matters only for the turns it takes to face a neighbouring body. So it
    /// does not matter at all without one, and an axis without one is as good either way round.
    #[inline]
    fn pose(&self, state: &State) -> u32 {
        let around = state.bodies_around_player(self.board);
        let has_body_along = |axis: u32| around & (0b101 << (axis % 2)) != 0;
        let facing = match state.facing as u32 {
            _ if around == 0 || !self.board.options.allow_grab => 0,
            facing if has_body_along(facing) => facing,
            facing => facing % 2,
        };
        state.player << 2 | facing
    }
}

fn door_width(opener: Opener) -> u32 {
    match opener {
        Opener::Group(_, Behaviour::OpenOnce | Behaviour::Toggle) => 2,
        _ => 1,
    }
}
