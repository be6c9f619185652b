//! The keys of a track, in chunks that versions of it share.

use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

/// How many keys a chunk starts with. One that grows to twice this is split.
const CHUNK: usize = 128;

/// A value at a time.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    /// In seconds.
    pub time: f32,
    /// In the form that the track's [`Channel`](crate::Channel) gives.
    pub value: Vec4,
    /// How the track goes on to the next key.
    pub easing: Easing,
    /// The change in a second as a curve comes in, and as it goes out. With `None`, the curve runs smoothly
    /// from the key before to the key after, and overshoots neither.
    pub slopes: Option<Arc<[Vec4; 2]>>,
}

/// How a track goes from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Easing {
    /// It holds the key until the next.
    Step,
    /// It goes at an even pace.
    #[default]
    Linear,
    /// It follows a Bézier curve whose handles reach a third of the way to the next key.
    Bezier,
    /// The same curve as glTF has it, on which a rotation goes the long way round if its signs say so.
    Cubic,
}

/// Keys in order of time. Two at one time make a jump. A clone shares them, and an edit copies only
/// the chunks that it touches.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    /// None is empty.
    chunks: Arc<Vec<Arc<Vec<Key>>>>,
}

impl Key {
    /// Times that are no further apart than this, in seconds, name the same key.
    pub const SAME_TIME: f32 = 2e-4;

    /// A key with automatic slopes.
    pub fn new(time: f32, value: Vec4, easing: Easing) -> Self {
        Self {
            time,
            value,
            easing,
            slopes: None,
        }
    }

    /// The key after an affine change to its value, which its slopes follow.
    pub fn mapped(&self, change: impl Fn(Vec4) -> Vec4) -> Self {
        let of_slope = |slope| change(slope) - change(Vec4::ZERO);
        Self {
            value: change(self.value),
            slopes: self
                .slopes
                .as_ref()
                .map(|slopes| Arc::new(slopes.map(of_slope))),
            ..self.clone()
        }
    }
}

impl Easing {
    /// Whether it follows the keys' slopes.
    pub fn is_curved(self) -> bool {
        matches!(self, Self::Bezier | Self::Cubic)
    }
}

impl Keys {
    /// How many keys there are.
    pub fn len(&self) -> usize {
        self.chunks.iter().map(|chunk| chunk.len()).sum()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.chunks.is_empty()
    }

    /// From the first to the last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Key> + Clone {
        self.chunks.iter().flat_map(|chunk| chunk.iter())
    }

    /// The earliest key.
    pub fn first(&self) -> Option<&Key> {
        self.chunks.first()?.first()
    }

    /// The latest key.
    pub fn last(&self) -> Option<&Key> {
        self.chunks.last()?.last()
    }

    /// The keys that are later than a time, from the first on.
    pub fn after(&self, time: f32) -> impl Iterator<Item = &Key> {
        let (chunk, index) = self.place_after(time);
        let rest = self.chunks[chunk..].split_first();
        let (own, later) = rest.map_or((&[][..], &[][..]), |(own, later)| (&own[index..], later));
        own.iter()
            .chain(later.iter().flat_map(|chunk| chunk.iter()))
    }

    /// The keys that are at a time or earlier, from the last backwards.
    pub fn back_from(&self, time: f32) -> impl Iterator<Item = &Key> {
        let (chunk, index) = self.place_after(time);
        let own = self.chunks.get(chunk).map_or(&[][..], |own| &own[..index]);
        (self.chunks[..chunk].iter().flat_map(|chunk| chunk.iter()))
            .chain(own)
            .rev()
    }

    /// The keys from one time to another, both included.
    pub fn within(&self, from: f32, to: f32) -> impl Iterator<Item = &Key> {
        (self.after((from - Key::SAME_TIME).next_down()))
            .take_while(move |key| key.time <= to + Key::SAME_TIME)
    }

    /// The key at a time or, of a jump's two, the later.
    pub fn at(&self, time: f32) -> Option<&Key> {
        self.within(time, time).last()
    }

    /// Adds a key, after any that have its time.
    pub fn insert(&mut self, key: Key) {
        let (chunk, index) = self.place_after(key.time);
        let chunks = Arc::make_mut(&mut self.chunks);
        let (chunk, index) = match chunks.last() {
            None => return chunks.push(Arc::new(vec![key])),
            Some(last) if chunk == chunks.len() => (chunk - 1, last.len()),
            Some(_) => (chunk, index),
        };
        let keys = Arc::make_mut(&mut chunks[chunk]);
        keys.insert(index, key);
        if keys.len() >= 2 * CHUNK {
            let later = keys.split_off(CHUNK);
            chunks.insert(chunk + 1, Arc::new(later));
        }
    }

    /// Takes out the keys at a time.
    pub fn remove(&mut self, time: f32) -> Vec<Key> {
        let (chunk, index) = self.place_after((time - Key::SAME_TIME).next_down());
        let (mut chunk, mut index, mut removed) = (chunk, index, Vec::new());
        let is_due = |keys: &Arc<Vec<Key>>, index: usize| keys[index].time <= time + Key::SAME_TIME;
        while self
            .chunks
            .get(chunk)
            .is_some_and(|keys| is_due(keys, index))
        {
            let chunks = Arc::make_mut(&mut self.chunks);
            removed.push(Arc::make_mut(&mut chunks[chunk]).remove(index));
            if chunks[chunk].is_empty() {
                chunks.remove(chunk);
            } else if index == chunks[chunk].len() {
                (chunk, index) = (chunk + 1, 0);
            }
        }
        removed
    }

    /// The keys of the chunks that another version does not have.
    pub(super) fn not_shared_with(&self, other: Option<&Self>) -> Vec<&Key> {
        if other.is_some_and(|other| Arc::ptr_eq(&self.chunks, &other.chunks)) {
            return Vec::new();
        }
        let shared = FxHashSet::from_iter(
            other
                .iter()
                .flat_map(|other| other.chunks.iter().map(Arc::as_ptr)),
        );
        let own = self
            .chunks
            .iter()
            .filter(|chunk| !shared.contains(&Arc::as_ptr(chunk)));
        own.flat_map(|chunk| chunk.iter()).collect()
    }

    /// The size of the chunks that no other version has.
    pub(super) fn unshared_bytes(&self) -> usize {
        let is_own = |chunk: &&Arc<Vec<Key>>| {
            Arc::strong_count(&self.chunks) == 1 && Arc::strong_count(chunk) == 1
        };
        self.chunks
            .iter()
            .filter(is_own)
            .map(|chunk| size_of_val(&chunk[..]))
            .sum()
    }

    /// The chunk of the first key that is later than a time, and its index in that chunk.
    fn place_after(&self, time: f32) -> (usize, usize) {
        let chunk = self
            .chunks
            .partition_point(|keys| keys[keys.len() - 1].time <= time);
        let index = |keys: &Arc<Vec<Key>>| keys.partition_point(|key| key.time <= time);
        (chunk, self.chunks.get(chunk).map_or(0, index))
    }
}

/// The keys must come in order of time.
impl FromIterator<Key> for Keys {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Self {
        let keys = Vec::from_iter(keys);
        let chunks = keys.chunks(CHUNK).map(|chunk| Arc::new(chunk.to_vec()));
        Self {
            chunks: Arc::new(chunks.collect()),
        }
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.chunks, &other.chunks) || self.iter().eq(other.iter())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(time: u32) -> Key {
        Key::new(time as f32, Vec4::ZERO, Easing::Linear)
    }

    #[test]
    fn chunks_behave_as_one_sorted_list() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut keys, mut list) = (Keys::default(), Vec::<Key>::new());
        for round in 0..6000 {
            let time = random.u32(..500);
            if random.u32(..6000) > round {
                keys.insert(key(time));
                list.insert(list.partition_point(|it| it.time <= time as f32), key(time));
            } else {
                let removed = Vec::from_iter(list.extract_if(.., |it| it.time == time as f32));
                assert_eq!(keys.remove(time as f32), removed);
            }
            let split = list.partition_point(|it| it.time <= time as f32);
            assert!(keys.after(time as f32).eq(&list[split..]));
            assert!(keys.back_from(time as f32).eq(list[..split].iter().rev()));
        }
    }

    #[test]
    fn moving_one_key_of_many_copies_few() {
        let before = Keys::from_iter((0..100_000).map(|time| key(2 * time)));
        let mut after = before.clone();
        after.remove(10.0);
        after.insert(key(150_001));
        assert_eq!(before.unshared_bytes(), 2 * CHUNK * size_of::<Key>());
    }
}
