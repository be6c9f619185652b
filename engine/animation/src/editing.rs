//! Edits to the keys of a clip. Each costs what it touches, however many other keys there are.
//!
//! Keys that have been taken out of a clip are plain tracks, so most edits are [`copy`], a change to the
//! copies, [`delete`] and [`put`].

use std::sync::Arc;

use glam::Vec4;
use maquette_scene::{Address, Channel, Clip, Easing, Key, Track};

use crate::KeySet;

/// Gives a channel a value at a time. A new key eases as the one before it does.
pub fn set_key(clip: &mut Clip, target: &Address, channel: &Channel, time: f32, value: Vec4) {
    let keys = clip.track(target, channel).map(|track| &track.keys);
    let key = match keys.and_then(|keys| keys.at(time)) {
        Some(old) => Key {
            value: value * channel.sign_towards(value, old.value),
            ..old.clone()
        },
        None => {
            let nearest = keys.and_then(|keys| keys.back_from(time).next().or(keys.first()));
            Key::new(
                time,
                value,
                nearest.map_or(Easing::Bezier, |key| key.easing),
            )
        }
    };
    put(clip, &[Track::new(target.clone(), channel.clone(), [key])]);
}

/// Copies of some of a clip's keys, as tracks.
pub fn copy(clip: &Clip, keys: &KeySet) -> Vec<Track> {
    let keys = Vec::from_iter(keys.keys_in(clip));
    let track = |keys: &[(&Track, &Key)]| Track {
        keys: keys.iter().map(|&(_, key)| key.clone()).collect(),
        ..keys[0].0.clone()
    };
    keys.chunk_by(|a, b| std::ptr::eq(a.0, b.0))
        .map(track)
        .collect()
}

/// Removes keys, and any track that is left with none.
pub fn delete(clip: &mut Clip, keys: &KeySet) {
    for track in &mut clip.tracks {
        keys.times_in(track)
            .iter()
            .for_each(|&time| _ = track.keys.remove(time));
    }
    clip.tracks.retain(|track| !track.keys.is_empty());
}

/// Adds the keys of some tracks to a clip, in place of any at their times. Returns the new keys.
pub fn put(clip: &mut Clip, tracks: &[Track]) -> KeySet {
    for new in tracks {
        let known = clip
            .tracks
            .iter()
            .rposition(|track| track.moves(&new.target, &new.channel));
        let index = known.unwrap_or_else(|| {
            add_track(
                clip,
                Track::new(new.target.clone(), new.channel.clone(), []),
            )
        });
        let keys = &mut clip.tracks[index].keys;
        new.times().for_each(|time| _ = keys.remove(time));
        // The sign of a cubic key is right only among the neighbours that it came with.
        let easing = |key: &Key| {
            if key.easing.is_curved() {
                Easing::Bezier
            } else {
                key.easing
            }
        };
        new.keys.iter().for_each(|key| {
            keys.insert(Key {
                easing: easing(key),
                ..key.clone()
            })
        });
    }
    KeySet::all(tracks)
}

/// Replaces some keys with what `change` makes of each track of them. Returns the new keys.
pub fn replace(clip: &mut Clip, keys: &KeySet, change: impl FnMut(&Track) -> Track) -> KeySet {
    let changed = Vec::from_iter(copy(clip, keys).iter().map(change));
    delete(clip, keys);
    put(clip, &changed)
}

/// Gives a clip a track in place of those that it has for the same channel.
pub fn set_track(clip: &mut Clip, new: Track) {
    clip.tracks
        .retain(|track| !track.moves(&new.target, &new.channel));
    add_track(clip, new);
}

/// A track with one span of time stretched onto another. It runs backwards if `to` does, and is only
/// shifted if `from` is a single moment.
pub fn retimed(track: &Track, from: [f32; 2], to: [f32; 2]) -> Track {
    let factor = if from[0] == from[1] {
        1.0
    } else {
        (to[1] - to[0]) / (from[1] - from[0])
    };
    let mut keys = Vec::from_iter(track.keys.iter().map(|key| Key {
        time: (to[0] + (key.time - from[0]) * factor).clamp(0.0, Clip::LONGEST),
        slopes: key.slopes.as_ref().map(|slopes| {
            let [slope_in, slope_out] = slopes.map(|slope| slope / factor);
            Arc::new(if factor < 0.0 {
                [slope_out, slope_in]
            } else {
                [slope_in, slope_out]
            })
        }),
        ..key.clone()
    }));
    if factor < 0.0 {
        // An easing belongs to the stretch after its key, which now lies before it.
        let mut easings = Vec::from_iter(keys.iter().map(|key| key.easing));
        easings.rotate_right(1);
        keys.iter_mut()
            .zip(easings)
            .for_each(|(key, easing)| key.easing = easing);
        keys.reverse();
    }
    Track {
        keys: keys.into_iter().collect(),
        ..track.clone()
    }
}

/// Keeps what a clip does from one time to another, and makes the first of those its start.
pub fn trim(clip: &mut Clip, [from, to]: [f32; 2]) {
    for track in &mut clip.tracks {
        let inner = track
            .keys
            .after(from + Key::SAME_TIME)
            .take_while(|key| key.time < to - Key::SAME_TIME);
        let mut keys = vec![cut_at(track, from)];
        keys.extend(inner.cloned());
        keys.extend((to > from).then(|| cut_at(track, to)));
        // The keys next to a cut have a new neighbour, which must not change their slopes.
        for index in [1, keys.len().saturating_sub(2)] {
            if let Some(key) = keys.get_mut(index).filter(|key| key.easing.is_curved()) {
                key.slopes = Some(Arc::new(track.slopes_of(key)));
            }
        }
        track.keys = keys
            .into_iter()
            .map(|key| Key {
                time: key.time - from,
                ..key
            })
            .collect();
    }
    clip.events
        .retain(|event| (from - Key::SAME_TIME..=to + Key::SAME_TIME).contains(&event.time));
    clip.events
        .iter_mut()
        .for_each(|event| event.time = (event.time - from).max(0.0));
}

/// A key that lies on a track, with the slopes that the track has there.
fn cut_at(track: &Track, time: f32) -> Key {
    let (last, next) = (
        track.keys.back_from(time).next(),
        track.keys.after(time).next(),
    );
    let easing = last.or(next).map_or(Easing::Bezier, |key| key.easing);
    let (mut key, slopes) = match (track.keys.at(time), last.zip(next)) {
        (Some(key), _) => (
            Key {
                time,
                ..key.clone()
            },
            track.slopes_of(key),
        ),
        (None, Some((last, next))) => {
            let step = (next.time - last.time) / 256.0;
            let [early, late] = [(time - step).max(last.time), (time + step).min(next.time)];
            let slope = (track.value_at(late) - track.value_at(early)) / (late - early);
            (Key::new(time, track.value_at(time), easing), [slope; 2])
        }
        (None, None) => (
            Key::new(time, track.value_at(time), easing),
            [Vec4::ZERO; 2],
        ),
    };
    key.slopes = track
        .keys
        .iter()
        .any(|key| key.easing.is_curved())
        .then(|| Arc::new(slopes));
    key
}

/// Adds a track beside the others of its node, so that playing writes the node once. Returns its index.
fn add_track(clip: &mut Clip, new: Track) -> usize {
    let last = clip
        .tracks
        .iter()
        .rposition(|track| track.target == new.target);
    let index = last.map_or(clip.tracks.len(), |last| last + 1);
    clip.tracks.insert(index, new);
    index
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bounce() -> Clip {
        let mut clip = Clip::new("Bounce", Vec::new());
        for (time, height) in [(0.0, 0.0), (1.0, 2.0), (1.5, 3.0), (3.0, 7.0), (4.0, 1.0)] {
            set_key(
                &mut clip,
                &Address::root(),
                &Channel::Position,
                time,
                Vec4::Z * height,
            );
        }
        clip
    }

    #[track_caller]
    fn check(changed: &Clip, original_time: impl Fn(f32) -> f32) {
        for time in (0..=40).map(|step| changed.duration() * step as f32 / 40.0) {
            let expected = bounce().tracks[0].value_at(original_time(time));
            assert!(
                changed.tracks[0].value_at(time).abs_diff_eq(expected, 1e-3),
                "at {time}"
            );
        }
    }

    #[test]
    fn trimming_between_keys_keeps_the_curve() {
        let mut clip = bounce();
        trim(&mut clip, [0.5, 3.25]);
        assert_eq!(clip.duration(), 2.75);
        check(&clip, |time| time + 0.5);
    }

    #[test]
    fn reversing_and_stretching_keep_the_curve() {
        let mut clip = bounce();
        let all = KeySet::all(&clip.tracks);
        replace(&mut clip, &all, |track| {
            retimed(track, [0.0, 4.0], [8.0, 0.0])
        });
        check(&clip, |time| 4.0 - time / 2.0);
    }

    #[test]
    fn a_key_that_lands_on_another_replaces_it() {
        let mut clip = bounce();
        let second = KeySet::within(&clip.tracks, 1.0, 1.0);
        let moved = replace(&mut clip, &second, |track| {
            retimed(track, [0.0; 2], [2.0; 2])
        });
        assert_eq!(Vec::from_iter(clip.tracks[0].times()), [0.0, 1.5, 3.0, 4.0]);
        assert_eq!(
            Vec::from_iter(moved.keys_in(&clip).map(|(_, key)| key.value.z)),
            [2.0]
        );
    }
}
