//! The gradients and pictures of a render scene's paths, on the GPU.
//!
//! Every pattern is a record in one buffer, so any number of gradients share a draw call. The
//! shader searches the stops themselves, because a baked ramp would blur hard edges when zoomed.

use std::sync::Arc;

use maquette_draw::{Body, Item};
use maquette_geom::{Ink, Pattern};

use super::shared::Shared;
use crate::{gpu::Gpu, texture::Texture};

/// Eight bytes of a record. `scene.wgsl` gives the layout.
type Cell = [u32; 2];

const SPARE_CELLS: usize = 1 << 10;

pub struct Patterns {
    /// By slot, and only as long as the last slot that has had a pattern.
    held: Vec<Option<Held>>,
    /// Only ever appended to. When it is full it is replaced, which sheds what is no longer used.
    buffer: wgpu::Buffer,
    /// Counts the first cell, which is never used, so that zero can stand for no record.
    cell_count: usize,
}

struct Held {
    pattern: Arc<Pattern>,
    texture: Option<Arc<Texture>>,
    first_cell: u32,
}

/// What a draw call needs in order to fill a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Shading {
    Flat,
    /// It draws flat paths too, only more slowly.
    Gradient,
    Picture {
        slot: u32,
    },
    /// Not a path at all: sprites from the atlas of this slot's batch.
    Sprites {
        slot: u32,
    },
}

impl Patterns {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            held: Vec::new(),
            buffer: cell_buffer(gpu, 0),
            cell_count: 1,
        }
    }

    pub fn buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Where a slot's record starts, or zero if it has none.
    pub fn first_cell(&self, slot: u32) -> u32 {
        self.held(slot).map_or(0, |held| held.first_cell)
    }

    pub fn shading(&self, slot: u32) -> Shading {
        match self.held(slot).map(|held| &held.texture) {
            None => Shading::Flat,
            Some(None) => Shading::Gradient,
            Some(Some(_)) => Shading::Picture { slot },
        }
    }

    pub fn texture(&self, slot: u32) -> Option<&Texture> {
        self.held(slot)?.texture.as_deref()
    }

    /// Takes up the pattern of a slot's item, and lets go of its last one.
    pub fn follow(
        &mut self,
        gpu: &mut Gpu,
        pictures: &mut Shared<usize, Texture>,
        slot: u32,
        item: Option<&Item>,
    ) {
        let pattern = match item.map(|item| &item.body) {
            Some(Body::Path { pattern, .. }) => pattern.as_ref(),
            _ => None,
        };
        if pattern == self.held(slot).map(|held| &held.pattern) {
            return;
        }
        if self.held.len() <= slot as usize {
            self.held.resize_with(slot as usize + 1, || None);
        }
        self.held[slot as usize] = pattern.map(|pattern| Held::new(gpu, pictures, pattern));
    }

    /// Writes the records that these slots lack. Returns whether that took a new buffer, in which
    /// every record has moved.
    pub fn upload(&mut self, gpu: &mut Gpu, slots: &[u32]) -> bool {
        let mut cells = Vec::new();
        for &slot in slots {
            if let Some(Some(held)) = self.held.get_mut(slot as usize)
                && held.first_cell == 0
            {
                held.record(self.cell_count, &mut cells);
            }
        }
        let needed = (self.cell_count + cells.len()) * size_of::<Cell>();
        let is_full = needed as u64 > self.buffer.size();
        if is_full {
            cells.clear();
            self.cell_count = 1;
            for held in self.held.iter_mut().flatten() {
                held.record(self.cell_count, &mut cells);
            }
            self.buffer = cell_buffer(gpu, cells.len());
        }
        gpu.write(&self.buffer, self.cell_count, &cells);
        self.cell_count += cells.len();
        is_full
    }

    fn held(&self, slot: u32) -> Option<&Held> {
        self.held.get(slot as usize)?.as_ref()
    }
}

impl Held {
    fn new(gpu: &mut Gpu, pictures: &mut Shared<usize, Texture>, pattern: &Arc<Pattern>) -> Self {
        let texture = match &pattern.ink {
            Ink::Picture(bitmap) => {
                let make = || Texture::picture(gpu, bitmap);
                Some(pictures.get_or_insert(Arc::as_ptr(bitmap).addr(), make))
            }
            Ink::Linear(_) | Ink::Radial(_) => None,
        };
        Self {
            pattern: Arc::clone(pattern),
            texture,
            first_cell: 0,
        }
    }

    /// Adds the record to cells that will be written from `start`.
    fn record(&mut self, start: usize, cells: &mut Vec<Cell>) {
        self.first_cell = (start + cells.len()) as u32;
        let columns = self.pattern.pattern_from_local.to_cols_array_2d();
        cells.extend(columns.map(|column| column.map(f32::to_bits)));
        let (is_radial, stops) = match &self.pattern.ink {
            Ink::Linear(ramp) => (false, ramp.stops()),
            Ink::Radial(ramp) => (true, ramp.stops()),
            Ink::Picture(_) => return,
        };
        cells.push([is_radial.into(), stops.len() as u32]);
        let stops = stops.iter();
        cells.extend(stops.map(|stop| [stop.offset.to_bits(), u32::from_le_bytes(stop.color.0)]));
    }
}

fn cell_buffer(gpu: &Gpu, cells: usize) -> wgpu::Buffer {
    let size = (2 * cells + SPARE_CELLS) * size_of::<Cell>();
    gpu.buffer("patterns", wgpu::BufferUsages::STORAGE, size as u64)
}
