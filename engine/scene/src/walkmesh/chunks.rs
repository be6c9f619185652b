//! An array in shared pieces, so that a changed copy costs what was changed.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

/// The elements in one piece.
pub(super) const CHUNK: usize = 1024;

/// Every piece but the last is full.
#[derive(Clone, Debug)]
pub(super) struct Chunks<T>(Arc<[Arc<[T]>]>);

/// The pieces that one array does not share with an earlier version, and how many it has in all.
#[derive(Clone, Debug)]
pub(super) struct ChunkChanges<T> {
    count: usize,
    pub pieces: BTreeMap<usize, Arc<[T]>>,
}

impl<T: Copy + PartialEq> Chunks<T> {
    pub fn new(items: &[T]) -> Self {
        Self(items.chunks(CHUNK).map(Arc::from).collect())
    }

    pub fn len(&self) -> usize {
        let last = self.0.last();
        last.map_or(0, |last| (self.0.len() - 1) * CHUNK + last.len())
    }

    pub fn at(&self, index: u32) -> &T {
        &self.0[index as usize / CHUNK][index as usize % CHUNK]
    }

    pub fn pieces(&self) -> &[Arc<[T]>] {
        &self.0
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.iter().flat_map(|chunk| chunk.iter())
    }

    /// Other contents, which share each piece that has stayed the same.
    pub fn refilled(&self, items: &[T]) -> Self {
        let piece = |(index, new): (usize, &[T])| match self.0.get(index) {
            Some(old) if **old == *new => old.clone(),
            _ => Arc::from(new),
        };
        Self(items.chunks(CHUNK).enumerate().map(piece).collect())
    }

    /// A copy with some elements replaced. They must exist.
    pub fn with(&self, changes: &[(u32, T)]) -> Self {
        let mut pieces = self.0.to_vec();
        for &(index, item) in changes {
            let (piece, place) = (&mut pieces[index as usize / CHUNK], index as usize % CHUNK);
            if piece[place] != item {
                Arc::make_mut(piece)[place] = item;
            }
        }
        Self(pieces.into())
    }

    /// A copy with more elements at its end.
    pub fn extended(&self, items: &[T]) -> Self {
        let (full, rest) = self.0.split_at(self.len() / CHUNK);
        let tail = Vec::from_iter(
            rest.iter()
                .flat_map(|piece| piece.iter())
                .chain(items)
                .copied(),
        );
        Self(
            full.iter()
                .cloned()
                .chain(tail.chunks(CHUNK).map(Arc::from))
                .collect(),
        )
    }

    /// The elements of each piece that `other` does not share.
    pub fn unshared(&self, other: &Self) -> impl Iterator<Item = Range<u32>> {
        let is_shared = |index: usize, piece| {
            (other.0.get(index)).is_some_and(|other| Arc::ptr_eq(piece, other))
        };
        (self.0.iter().enumerate())
            .filter(move |&(index, piece)| !is_shared(index, piece))
            .map(|(index, piece)| (index * CHUNK) as u32..(index * CHUNK + piece.len()) as u32)
    }

    pub fn changes_since(&self, old: &Self) -> ChunkChanges<T> {
        let indices = self.unshared(old).map(|run| run.start as usize / CHUNK);
        ChunkChanges {
            count: self.0.len(),
            pieces: indices
                .map(|index| (index, self.0[index].clone()))
                .collect(),
        }
    }

    /// Returns `None` if the changes were made to an array of quite another length.
    pub fn with_changes(&self, changes: &ChunkChanges<T>) -> Option<Self> {
        let piece = |index| changes.pieces.get(&index).or(self.0.get(index)).cloned();
        let pieces: Arc<[_]> = (0..changes.count).map(piece).collect::<Option<_>>()?;
        let mut all_but_last = pieces.iter().rev().skip(1);
        all_but_last
            .all(|piece| piece.len() == CHUNK)
            .then(|| Self(pieces.clone()))
    }

    /// The memory of the pieces that nothing else shares.
    pub fn bytes(&self) -> usize {
        let is_own =
            |piece: &&Arc<[T]>| Arc::strong_count(&self.0) == 1 && Arc::strong_count(piece) == 1;
        let own = self.0.iter().filter(is_own);
        own.map(|piece| size_of_val(&**piece)).sum()
    }
}

/// `Arc` skips comparing shared contents only for `Eq` types, which floats are not.
impl<T: PartialEq> PartialEq for Chunks<T> {
    fn eq(&self, other: &Self) -> bool {
        let mut pairs = self.0.iter().zip(other.0.iter());
        Arc::ptr_eq(&self.0, &other.0)
            || self.0.len() == other.0.len() && pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a == b)
    }
}
