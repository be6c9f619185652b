//! A grid of values in shared chunks.

use std::sync::Arc;

use glam::{IVec2, ivec2};

/// The samples along each side of a chunk.
pub const CHUNK: i32 = 64;

/// A square of samples, in rows from the south. Those beyond the raster's edge mean nothing.
pub type Chunk<T> = [T; (CHUNK * CHUNK) as usize];

/// A clone shares everything. A change copies the chunks that it touches, and the lists that lead to them.
#[derive(Clone)]
pub struct Raster<T> {
    size: IVec2,
    rows: Arc<[Row<T>]>,
}

type Row<T> = Arc<[Arc<Chunk<T>>]>;

/// A rectangle of samples, or of chunks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Area {
    /// The first place in it.
    pub min: IVec2,
    /// One step beyond the last place in it.
    pub end: IVec2,
}

impl Area {
    /// It is the start of any union.
    pub const EMPTY: Self = Self {
        min: IVec2::MAX,
        end: IVec2::MIN,
    };

    /// The area of a size that starts at a place.
    pub fn new(min: IVec2, size: IVec2) -> Self {
        Self {
            min,
            end: min + size,
        }
    }

    /// The samples of the chunk at a place.
    pub fn of_chunk(place: IVec2) -> Self {
        Self::new(place * CHUNK, IVec2::splat(CHUNK))
    }

    /// Whether it has no places.
    pub fn is_empty(self) -> bool {
        self.end.cmple(self.min).any()
    }

    /// What lies in both.
    pub fn intersection(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            end: self.end.min(other.end),
        }
    }

    /// Whether any place lies in both.
    pub fn meets(self, other: Self) -> bool {
        !self.intersection(other).is_empty()
    }

    /// The least area that holds both.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            end: self.end.max(other.end),
        }
    }

    /// It grows by a margin on every side, unless it is empty.
    pub fn expanded(self, margin: i32) -> Self {
        if self.is_empty() {
            self
        } else {
            Self {
                min: self.min - margin,
                end: self.end + margin,
            }
        }
    }

    /// Every place in it, in rows from the south.
    pub fn places(self) -> impl Iterator<Item = IVec2> {
        (self.min.y..self.end.y)
            .flat_map(move |y| (self.min.x..self.end.x).map(move |x| ivec2(x, y)))
    }

    /// The chunks that its samples lie in. None of those may be negative.
    pub fn chunks(self) -> Self {
        if self.is_empty() {
            Self::EMPTY
        } else {
            Self {
                min: self.min / CHUNK,
                end: (self.end - 1) / CHUNK + 1,
            }
        }
    }
}

impl<T: Copy + Eq> Raster<T> {
    /// A raster of one value, which takes the memory of one chunk.
    pub fn filled(size: IVec2, value: T) -> Self {
        let (chunk, count) = (
            Arc::new([value; _]),
            Area::new(IVec2::ZERO, size).chunks().end,
        );
        let row = Row::from_iter((0..count.x).map(|_| chunk.clone()));
        Self {
            size,
            rows: (0..count.y).map(|_| row.clone()).collect(),
        }
    }

    /// All of its samples.
    pub fn area(&self) -> Area {
        Area::new(IVec2::ZERO, self.size)
    }

    /// The value at a place or, beyond the edge, the nearest one.
    pub fn get(&self, at: IVec2) -> T {
        let at = at.clamp(IVec2::ZERO, self.size - 1);
        self.chunk(at / CHUNK)[index_in_chunk(at)]
    }

    /// Replaces each value in an area. A chunk whose values all stay the same stays shared.
    pub fn update(&mut self, area: Area, mut change: impl FnMut(IVec2, T) -> T) {
        let area = area.intersection(self.area());
        for place in area.chunks().places() {
            let mut chunk = **self.chunk(place);
            for at in area.intersection(Area::of_chunk(place)).places() {
                let value = &mut chunk[index_in_chunk(at)];
                *value = change(at, *value);
            }
            if chunk != **self.chunk(place) {
                self.set_chunk(place, Arc::new(chunk));
            }
        }
    }

    /// The chunk at a place. It panics if there is none.
    pub fn chunk(&self, place: IVec2) -> &Arc<Chunk<T>> {
        &self.rows[place.y as usize][place.x as usize]
    }

    /// Replaces the chunk at a place. It panics if there is none.
    pub fn set_chunk(&mut self, place: IVec2, chunk: Arc<Chunk<T>>) {
        if !Arc::ptr_eq(self.chunk(place), &chunk) {
            let row = &mut Arc::make_mut(&mut self.rows)[place.y as usize];
            Arc::make_mut(row)[place.x as usize] = chunk;
        }
    }

    /// The places of the chunks whose values differ from those of another raster of the same size.
    pub fn differing(&self, other: &Self) -> impl Iterator<Item = IVec2> {
        let rows = (0..).zip(self.rows.iter().zip(other.rows.iter()));
        rows.filter(|(_, (own, its))| !Arc::ptr_eq(own, its))
            .flat_map(|(y, (own, its))| {
                let pairs = (0..).zip(own.iter().zip(its.iter()));
                pairs
                    .filter(|(_, (own, its))| own != its)
                    .map(move |(x, _)| ivec2(x, y))
            })
    }

    /// The least area that holds every sample that differs from another raster's.
    pub fn difference(&self, other: &Self) -> Area {
        let samples = self.differing(other).flat_map(|place| {
            let (own, its) = (self.chunk(place), other.chunk(place));
            Area::of_chunk(place)
                .places()
                .filter(|&at| own[index_in_chunk(at)] != its[index_in_chunk(at)])
        });
        samples.fold(Area::EMPTY, |area, at| {
            area.union(Area::new(at, IVec2::ONE))
        })
    }

    /// The memory of its chunks that differ from another raster's, or of all if it has no counterpart.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let count = match other.filter(|other| other.size == self.size) {
            Some(other) => self.differing(other).count(),
            None => self.area().chunks().places().count(),
        };
        count * size_of::<Chunk<T>>()
    }
}

impl<T: Copy + Eq> PartialEq for Raster<T> {
    fn eq(&self, other: &Self) -> bool {
        self.size == other.size && self.differing(other).next().is_none()
    }
}

/// Where a sample is within its chunk.
pub fn index_in_chunk(at: IVec2) -> usize {
    ((at.y & (CHUNK - 1)) * CHUNK + (at.x & (CHUNK - 1))) as usize
}
