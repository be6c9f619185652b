//! Packs a Sokoban position into a key that its mirror images share.

use super::{
    MAX_BOXES,
    maze::{Maze, Position, ROCK, Spot},
};
use crate::{
    Direction,
    solver::bits::{BitReader, BitWriter, width_for},
};

/// Symmetries are sought by trying every spot, which is only worth it in a small maze.
const MAX_SYMMETRIC_SPOTS: usize = 1024;

pub(super) struct Keys {
    spot_width: u32,
    pub words: usize,
    /// The turns and reflections, other than none, that map the maze and its targets to themselves.
    symmetries: Vec<Vec<Spot>>,
}

impl Keys {
    pub fn new(maze: &Maze) -> Self {
        let spot_width = width_for(maze.len() - 1);
        let mut symmetries = Vec::new();
        if maze.len() <= MAX_SYMMETRIC_SPOTS {
            for (turns, handedness) in (0..4).flat_map(|turns| [(turns, 1), (turns, 3)]).skip(1) {
                let directions =
                    [0, 1, 2, 3].map(|side| Direction::ALL[(side * handedness + turns) % 4]);
                symmetries.extend(
                    (1..maze.len() as Spot).find_map(|image| symmetry(maze, directions, image)),
                );
            }
        }
        let words = (spot_width as usize * (maze.targets.len() + 1)).div_ceil(32);
        Self {
            spot_width,
            words,
            symmetries,
        }
    }

    pub fn pack(&self, player: Spot, boxes: &[Spot], key: &mut [u32]) {
        let (mut best, mut image) = ([ROCK; MAX_BOXES], [ROCK; MAX_BOXES]);
        let (best, image) = (&mut best[..boxes.len()], &mut image[..boxes.len()]);
        let mut best_player = player;
        best.copy_from_slice(boxes);
        best.sort_unstable();
        for symmetry in &self.symmetries {
            let player = symmetry[player as usize];
            if player > best_player {
                continue;
            }
            for (image, &spot) in image.iter_mut().zip(boxes) {
                *image = symmetry[spot as usize];
            }
            image.sort_unstable();
            if (player, &*image) < (best_player, &*best) {
                best_player = player;
                best.copy_from_slice(image);
            }
        }

        let mut writer = BitWriter::new(key);
        writer.write(best_player, self.spot_width);
        best.iter()
            .for_each(|&spot| writer.write(spot, self.spot_width));
        writer.finish();
    }

    /// The boxes come out sorted.
    pub fn unpack(&self, key: &[u32], position: &mut Position) {
        let mut reader = BitReader::new(key);
        position.player = reader.read(self.spot_width);
        position.boxes.fill_with(|| reader.read(self.spot_width));
    }
}

/// The map of spots that takes the first to `image` and each direction to its entry in
/// `directions`, if that leaves the maze as it is.
fn symmetry(maze: &Maze, directions: [Direction; 4], image: Spot) -> Option<Vec<Spot>> {
    // Spots are numbered outwards from the first, so each is met as a neighbour before its turn.
    let mut images = vec![ROCK, image];
    for spot in 1..maze.len() {
        let image = images[spot];
        if image == ROCK || maze.is_target[spot] != maze.is_target[image as usize] {
            return None;
        }
        for (next, direction) in maze.neighbours[spot].into_iter().zip(directions) {
            let next_image = maze.next(image, direction);
            match images.get(next as usize) {
                None => images.push(next_image),
                Some(&known) if known == next_image => {}
                Some(_) => return None,
            }
        }
    }
    Some(images)
}
