//! Gathers the pieces of primitives into few draw calls.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use maquette_geom::Rect;

use crate::{pixels, vertex_layouts};

/// `flat.wgsl` explains the fields.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    /// In pixels when it is added, and in clip space afterwards.
    pub position: Vec2,
    pub fill: [u8; 4],
    pub border: [u8; 4],
    pub centre: Vec2,
    pub x_axis: Vec2,
    pub half_size: Vec2,
    pub radius: f32,
    pub border_width: f32,
    pub softness: f32,
    pub fade: f32,
}

const _: () = assert!(size_of::<Vertex>() as u64 == vertex_layouts::FLAT.array_stride);

pub const QUAD: [u32; 6] = [0, 1, 2, 0, 2, 3];

/// Rather than test against more pieces than this, a piece starts a batch of its own.
const MOST_OVERLAP_TESTS: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Brush {
    Opaque,
    Tint,
    Shape,
    /// The bitmap at this address.
    Image(usize),
    Text,
}

/// One draw call.
pub struct Batch {
    pub brush: Brush,
    pub scissor: Option<Rect>,
    /// Indices into the vertices or, for text, into the display list.
    pub contents: Vec<u32>,
    pieces: Vec<Rect>,
}

/// A piece joins an earlier batch of its kind when it overlaps nothing that is drawn in between,
/// so a panel of a hundred buttons is three draw calls, and a popup still covers their text.
#[derive(Default)]
pub struct Batches {
    size: Vec2,
    vertices: Vec<Vertex>,
    list: Vec<Batch>,
}

impl Batches {
    pub fn start(&mut self, size: Vec2) {
        self.size = size;
        self.vertices.clear();
        self.list.clear();
    }

    pub fn list(&self) -> &[Batch] {
        &self.list
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Adds a rectangle of whole pixels.
    pub fn add_rect(&mut self, brush: Brush, rect: Rect, paint: Vertex) {
        if !rect.is_empty() {
            let corners = rect.corners().map(|position| Vertex { position, ..paint });
            self.add_triangles(brush, rect, rect, corners, QUAD);
        }
    }

    /// Adds triangles that paint nothing outside `bounds`, and keeps them within `area`.
    pub fn add_triangles(
        &mut self,
        brush: Brush,
        bounds: Rect,
        area: Rect,
        vertices: impl IntoIterator<Item = Vertex>,
        indices: impl IntoIterator<Item = u32>,
    ) {
        let (first, size) = (self.vertices.len() as u32, self.size);
        self.vertices
            .extend(vertices.into_iter().map(|vertex| Vertex {
                position: pixels::clip_position(size, vertex.position),
                ..vertex
            }));
        let contents = self.place(brush, bounds, area);
        contents.extend(indices.into_iter().map(|index| first + index));
    }

    /// Adds the text at an index of the display list, and keeps it within `area`.
    pub fn add_text(&mut self, index: usize, bounds: Rect, area: Rect) {
        self.place(Brush::Text, bounds, area).push(index as u32);
    }

    fn place(&mut self, brush: Brush, bounds: Rect, area: Rect) -> &mut Vec<u32> {
        let scissor = (!pixels::encloses(area, bounds)).then_some(area);
        let piece = bounds.intersection(area);
        let index = self.joinable(brush, scissor, piece).unwrap_or_else(|| {
            self.list.push(Batch {
                brush,
                scissor,
                contents: Vec::new(),
                pieces: Vec::new(),
            });
            self.list.len() - 1
        });
        let batch = &mut self.list[index];
        batch.pieces.push(piece);
        &mut batch.contents
    }

    fn joinable(&self, brush: Brush, scissor: Option<Rect>, piece: Rect) -> Option<usize> {
        let mut tests = 0;
        for (index, batch) in self.list.iter().enumerate().rev() {
            let is_unscathed = |rect| pixels::encloses(rect, piece);
            let suits = batch.scissor == scissor
                || scissor.is_none() && batch.scissor.is_some_and(is_unscathed);
            if batch.brush == brush && suits {
                return Some(index);
            }
            tests += batch.pieces.len();
            let overlaps = |other: &Rect| other.intersects(piece);
            if tests > MOST_OVERLAP_TESTS || batch.pieces.iter().rev().any(overlaps) {
                break;
            }
        }
        None
    }
}
