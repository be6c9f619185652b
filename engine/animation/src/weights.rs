//! The weights with which bones move the vertices of a skin: working them out, and painting them.

mod brush;
mod heat;
mod surface;

use maquette_geom::Influence;

pub use self::{
    brush::{Dab, Stroke},
    heat::{BoneShape, automatic},
};

/// A weight below this is dropped, since it would cost a place among the four and do nothing.
const FAINTEST: f32 = 0.004;

/// A bone's part in moving a vertex, from 0 to 1.
pub fn share(influence: &Influence, bone: u16) -> f32 {
    shares(influence)
        .filter(|&(other, _)| other == bone)
        .map(|(_, share)| share)
        .sum()
}

/// The bones that move a vertex, each with its part.
fn shares(influence: &Influence) -> impl Iterator<Item = (u16, f32)> + use<> {
    let total: f32 = influence.weights.iter().map(|weight| weight.max(0.0)).sum();
    let all = influence.bones.into_iter().zip(influence.weights);
    all.filter(|&(_, weight)| weight > 0.0)
        .map(move |(bone, weight)| (bone, weight / total))
}

/// The four strongest of some weights, scaled to add up to 1. A bone may be named more than once.
fn strongest(weights: impl IntoIterator<Item = (u16, f32)>) -> Influence {
    let mut all = Vec::<(u16, f32)>::new();
    for (bone, weight) in weights {
        match all.iter_mut().find(|(other, _)| *other == bone) {
            Some((_, known)) => *known += weight,
            None => all.push((bone, weight)),
        }
    }
    all.sort_by(|a, b| b.1.total_cmp(&a.1));
    all.truncate(4);
    let greatest = all.first().map_or(0.0, |&(_, weight)| weight);
    all.retain(|&(_, weight)| weight > FAINTEST * greatest);
    let total: f32 = all.iter().map(|&(_, weight)| weight).sum();
    Influence {
        bones: std::array::from_fn(|place| all.get(place).map_or(0, |&(bone, _)| bone)),
        weights: std::array::from_fn(|place| {
            all.get(place).map_or(0.0, |&(_, weight)| weight / total)
        }),
    }
}
