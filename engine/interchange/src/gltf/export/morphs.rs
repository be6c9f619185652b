//! Merges the tracks of a node's morph targets, since glTF moves them all with one.

use maquette_scene::{Easing, Keys, Slot, Track};
use rustc_hash::FxHashMap;

/// How many straight pieces stand for the curve between two keys of a cubic track that is resampled.
const PIECES: u8 = 16;

/// The nodes whose meshes have morph targets.
pub type Targets = FxHashMap<Slot, Morphed>;

pub struct Morphed {
    /// The index in the file of the node that has the mesh.
    pub node: usize,
    /// The name of each target, and its weight while no clip moves it.
    pub morphs: Vec<(String, f32)>,
}

impl Morphed {
    /// One track whose keys each have a weight for every target. `tracks` are by the targets' names,
    /// and there must be at least one.
    pub fn merge(&self, tracks: &FxHashMap<&str, &Track>) -> Track {
        let tracks = Vec::from_iter(
            self.morphs
                .iter()
                .map(|(name, rest)| (tracks.get(name.as_str()).copied(), *rest)),
        );
        let moving = || tracks.iter().filter_map(|&(track, _)| track);
        let first = moving().next().expect("some target has a track");
        let is_aligned =
            |track: &Track| (track.easing, &track.times) == (first.easing, &first.times);
        let (easing, times, weights) = if first.times.len() > 1 && moving().all(is_aligned) {
            let per_time = if first.easing == Easing::Cubic { 3 } else { 1 };
            let weight = |key: usize, &(track, rest): &(Option<&Track>, f32)| match track
                .map(|it| &it.keys)
            {
                Some(Keys::Morph { weights, .. }) => weights[key],
                // The keys on either side of a cubic track's value are slopes.
                _ if key % per_time == per_time / 2 => rest,
                _ => 0.0,
            };
            let keys = 0..per_time * first.times.len();
            let weights = keys.flat_map(|key| tracks.iter().map(move |track| weight(key, track)));
            (first.easing, first.times.clone(), weights.collect())
        } else {
            let is_stepped = moving().all(|track| track.easing == Easing::Step);
            let easing = if is_stepped {
                Easing::Step
            } else {
                Easing::Linear
            };
            let mut times = Vec::from_iter(moving().flat_map(|track| samples(track, easing)));
            times.sort_by(f32::total_cmp);
            times.dedup();
            let weight = |time, &(track, rest): &(Option<&Track>, f32)| {
                let moved = track.and_then(|track| track.morph_at(time));
                moved
                    .map(|(_, weight)| weight)
                    .filter(|it| it.is_finite())
                    .unwrap_or(rest)
            };
            let weights = times
                .iter()
                .flat_map(|&time| tracks.iter().map(move |track| weight(time, track)));
            let weights = weights.collect();
            (easing, times, weights)
        };
        Track {
            target: first.target.clone(),
            easing,
            times,
            keys: Keys::Morph {
                name: String::new(),
                weights,
            },
        }
    }
}

/// The times at which a track needs keys, to go the same way with another easing.
fn samples(track: &Track, easing: Easing) -> Vec<f32> {
    let mut times = track.times.clone();
    for (&from, &to) in track
        .times
        .iter()
        .zip(&track.times[1..])
        .filter(|_| easing != Easing::Step)
    {
        if track.easing == Easing::Step || from == to {
            times.push(to.next_down().max(0.0));
        } else if track.easing == Easing::Cubic {
            times.extend(
                (1..PIECES).map(|piece| from + (to - from) * f32::from(piece) / f32::from(PIECES)),
            );
        }
    }
    times
}
