//! A selection of keys.

use std::{collections::BTreeMap, sync::Arc};

use maquette_scene::{Address, Channel, Clip, Key, Track};

/// Keys of a clip, named by their tracks and times. A name whose key has gone means nothing. A clone shares them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct KeySet {
    /// Each list is in order, and is not empty.
    times: Arc<BTreeMap<Address, BTreeMap<Channel, Vec<f32>>>>,
}

impl KeySet {
    /// The keys that some tracks have from one time to another.
    pub fn within<'a>(tracks: impl IntoIterator<Item = &'a Track>, from: f32, to: f32) -> Self {
        let of_track = |track: &'a Track| track.keys.within(from, to).map(move |key| (track, key));
        tracks.into_iter().flat_map(of_track).collect()
    }

    /// Every key of some tracks.
    pub fn all<'a>(tracks: impl IntoIterator<Item = &'a Track>) -> Self {
        Self::within(tracks, 0.0, Clip::LONGEST)
    }

    /// The times that it names in a track, in order.
    pub fn times_in(&self, track: &Track) -> &[f32] {
        let times = self
            .times
            .get(&track.target)
            .and_then(|channels| channels.get(&track.channel));
        times.map_or(&[], Vec::as_slice)
    }

    /// Whether it names a track's key at a time.
    pub fn contains(&self, track: &Track, time: f32) -> bool {
        let times = self.times_in(track);
        let next = times.get(times.partition_point(|&other| other < time - Key::SAME_TIME));
        next.is_some_and(|&other| other <= time + Key::SAME_TIME)
    }

    /// The keys of a clip that it names, track by track.
    pub fn keys_in<'a>(&self, clip: &'a Clip) -> impl Iterator<Item = (&'a Track, &'a Key)> {
        clip.tracks.iter().flat_map(|track| {
            let keys = self
                .times_in(track)
                .iter()
                .flat_map(|&time| track.keys.within(time, time));
            keys.map(move |key| (track, key))
        })
    }

    /// The first and the last time at which it names a key of a clip.
    pub fn span_in(&self, clip: &Clip) -> Option<[f32; 2]> {
        let of_track = |track: &Track| {
            let mut times = self
                .times_in(track)
                .iter()
                .copied()
                .filter(|&time| track.keys.at(time).is_some());
            let first = times.next()?;
            Some([first, times.next_back().unwrap_or(first)])
        };
        clip.tracks
            .iter()
            .filter_map(of_track)
            .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// The keys of a clip that are in either set.
    pub fn union_in(&self, other: &Self, clip: &Clip) -> Self {
        self.keys_in(clip).chain(other.keys_in(clip)).collect()
    }

    /// The keys of a clip that are in this set and not in the other.
    pub fn without_in(&self, other: &Self, clip: &Clip) -> Self {
        self.keys_in(clip)
            .filter(|(track, key)| !other.contains(track, key.time))
            .collect()
    }
}

impl<'a> FromIterator<(&'a Track, &'a Key)> for KeySet {
    fn from_iter<I: IntoIterator<Item = (&'a Track, &'a Key)>>(keys: I) -> Self {
        let mut all = BTreeMap::<Address, BTreeMap<Channel, Vec<f32>>>::new();
        for (track, key) in keys {
            let channels = all.entry(track.target.clone()).or_default();
            channels
                .entry(track.channel.clone())
                .or_default()
                .push(key.time);
        }
        for times in all.values_mut().flat_map(BTreeMap::values_mut) {
            times.sort_by(f32::total_cmp);
            times.dedup_by(|later, earlier| *later - *earlier <= Key::SAME_TIME);
        }
        Self {
            times: Arc::new(all),
        }
    }
}
