//! Evenly spread random numbers, and the directions and points that are made of them.
//!
//! Each pair of dimensions is Sobol's first two, shuffled and Owen-scrambled by a hash. That keeps
//! any power of two of a texel's samples stratified in every pair, and the pairs independent.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3A, vec2};

use crate::hash::mix;

/// The numbers for one path.
pub struct Sampler {
    seed: u32,
    index: u32,
}

impl Sampler {
    /// For the path with some index, of those that start from the point with this seed.
    pub fn new(seed: u32, index: u32) -> Self {
        Self { seed, index }
    }

    /// The pair of numbers below 1 for one purpose. It is the same whatever else has been asked for,
    /// so an edit changes only the paths that meet it.
    pub fn pair(&self, purpose: u32) -> Vec2 {
        let seed = mix(self.seed ^ purpose.wrapping_mul(0x9E37_79B9));
        let index = scramble(self.index.reverse_bits(), seed).reverse_bits();
        let unit = |reversed, seed| {
            (scramble(reversed, seed).reverse_bits() >> 8) as f32 / (1 << 24) as f32
        };
        let across = mix(seed);
        vec2(
            unit(index, across),
            unit(second_dimension(index), mix(across)),
        )
    }

    /// A number below 1 for a choice that gains little from being stratified.
    pub fn number(&self, purpose: u32) -> f32 {
        let word = mix(mix(self.seed ^ purpose.wrapping_mul(0x9E37_79B9)).wrapping_add(self.index));
        (word >> 8) as f32 / (1 << 24) as f32
    }
}

/// A direction about a normal, with a density of its cosine over π.
pub fn cosine_direction(normal: Vec3A, pair: Vec2) -> Vec3A {
    let (across, along) = normal.any_orthonormal_pair();
    let flat = Vec2::from_angle(pair.y * TAU) * pair.x.sqrt();
    across * flat.x + along * flat.y + normal * (1.0 - pair.x).sqrt()
}

/// The shares of a triangle's second and third corners in an evenly chosen point.
pub fn in_triangle(pair: Vec2) -> Vec2 {
    vec2(1.0 - pair.y, pair.y) * pair.x.sqrt()
}

/// The share that a sample gets, given its own density and that of the other way to find it.
pub fn power_heuristic(own: f32, other: f32) -> f32 {
    1.0 / (1.0 + (other / own).powi(2))
}

/// Flips each bit by a hash of those below it. Multiplying by an even number carries only upwards.
fn scramble(word: u32, seed: u32) -> u32 {
    let mut word = word.wrapping_add(seed);
    for even in [0x9E37_79BA, 0x85EB_CA6C, 0xC2B2_AE36, 0x27D4_EB2E] {
        word ^= word.wrapping_mul(even);
    }
    word
}

/// Multiplies an index by Pascal's triangle modulo 2, which gives the second dimension in reverse.
fn second_dimension(mut index: u32) -> u32 {
    for (shift, mask) in [
        (1, 0x5555_5555),
        (2, 0x3333_3333),
        (4, 0x0F0F_0F0F),
        (8, 0x00FF_00FF),
        (16, 0xFFFF),
    ] {
        index ^= index >> shift & mask;
    }
    index
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn sixty_four_samples_fall_one_to_a_cell_of_any_grid_of_sixty_four() {
        for (seed, columns) in [(1, 1), (2, 4), (3, 8), (4, 32)] {
            let cells = (0..64).map(|index| {
                let pair = Sampler::new(seed, index).pair(seed + 5);
                (pair * vec2(columns as f32, 64.0 / columns as f32))
                    .as_uvec2()
                    .to_array()
            });
            assert_eq!(BTreeSet::from_iter(cells).len(), 64);
        }
    }
}
