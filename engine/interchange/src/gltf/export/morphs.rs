//! Merges the tracks of a node's morph targets, since glTF moves them all with one.

use maquette_scene::{Easing, Slot, Track};
use rustc_hash::FxHashMap;

use super::{
    clips::{curve_of, written_easing},
    output::{Output, Usage},
};
use crate::gltf::schema::Curve;

/// The nodes whose meshes have morph targets.
pub type Targets = FxHashMap<Slot, Morphed>;

pub struct Morphed {
    /// The index in the file of the node that has the mesh.
    pub node: usize,
    /// The name of each target, and its weight while no clip moves it.
    pub morphs: Vec<(String, f32)>,
}

impl Morphed {
    /// Writes one curve whose keys each have a weight for every target. `tracks` are by the targets' names.
    /// There must be at least one, and each must have one easing.
    pub fn curve(&self, tracks: &FxHashMap<&str, Track>, output: &mut Output) -> Curve {
        let columns = Vec::from_iter(
            self.morphs
                .iter()
                .map(|(name, rest)| (tracks.get(name.as_str()), *rest)),
        );
        let moving = || columns.iter().filter_map(|&(track, _)| track);
        let first = moving().next().expect("some target has a track");
        let is_aligned =
            |track: &Track| track.easing() == first.easing() && track.times().eq(first.times());
        let (easing, times) = if moving().all(is_aligned) {
            (written_easing(first), Vec::from_iter(first.times()))
        } else {
            let is_stepped = moving().all(|track| track.easing() == Some(Easing::Step));
            let easing = if is_stepped {
                Easing::Step
            } else {
                Easing::Linear
            };
            let mut times = Vec::from_iter(moving().flat_map(|track| samples(track, easing)));
            times.sort_by(f32::total_cmp);
            times.dedup();
            (easing, times)
        };
        let column = |&(track, rest): &(Option<&Track>, f32)| match track {
            Some(track) if moving().all(is_aligned) => track
                .listed_values(easing)
                .iter()
                .map(|value| value.x)
                .collect(),
            Some(track) => {
                let weights = times.iter().map(|&time| track.value_at(time).x);
                weights
                    .map(|weight| if weight.is_finite() { weight } else { rest })
                    .collect()
            }
            // A cubic has a slope on each side of a value.
            None if easing == Easing::Cubic => [0.0, rest, 0.0].repeat(times.len()),
            None => vec![rest; times.len()],
        };
        let columns: Vec<Vec<f32>> = columns.iter().map(column).collect();
        let weights =
            (0..columns[0].len()).flat_map(|row| columns.iter().map(move |column| [column[row]]));
        let values = output.accessor(Usage::Other, weights);
        curve_of(easing, times.into_iter(), values, output)
    }
}

/// The times at which a track needs keys, to go the same way with another easing.
fn samples(track: &Track, easing: Easing) -> Vec<f32> {
    if easing == Easing::Step {
        return track.times().collect();
    }
    Track::traced(
        track.target.clone(),
        track.channel.clone(),
        track.times(),
        |time| track.value_at(time),
    )
    .times()
    .collect()
}
