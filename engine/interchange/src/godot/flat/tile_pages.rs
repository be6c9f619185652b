//! Lays a tile set's pictures out as Godot wants them.
//!
//! Godot's tiles are the cells of a regular grid on a picture, and the frames of an animation follow one
//! another there. So each size of tile gets a page, and each animation gets rows of its own at the bottom.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};
use maquette_geom::Bitmap;
use maquette_scene::{AnimationFrame, Atlas, TileSet, TileSource};

use crate::notes::Notes;

/// The largest texture that graphics cards commonly take.
const LONGEST_SIDE: u32 = 16_384;

/// The tiles of one size.
pub struct Page {
    /// The size of each tile, in pixels.
    pub size: IVec2,
    pub columns: u32,
    /// By index, the cell of each tile and the frames that start there. A still tile has none.
    pub tiles: BTreeMap<u32, (UVec2, Vec<AnimationFrame>)>,
    /// The index whose picture is in each cell, in reading order.
    pictures: Vec<Option<u32>>,
}

pub fn pages(set: &TileSet, atlas: &Atlas, notes: &mut Notes) -> Vec<Page> {
    let mut by_size = BTreeMap::<_, Vec<u32>>::new();
    for index in atlas.indices() {
        by_size
            .entry(atlas.frame(index).size)
            .or_default()
            .push(index);
    }
    let pages = by_size
        .into_values()
        .map(|indices| Page::new(set, atlas, &indices, notes));
    pages.collect()
}

impl Page {
    fn new(set: &TileSet, atlas: &Atlas, indices: &[u32], notes: &mut Notes) -> Self {
        let size = atlas.frame(indices[0]).size();
        // The tiles of a sheet stay where they are, so that it looks as the user knows it.
        let columns = match set.source {
            TileSource::Sheet { .. } => atlas.columns,
            TileSource::Pictures(_) => (indices.len() as u32).isqrt(),
        };
        let mut page = Self {
            size,
            columns,
            tiles: BTreeMap::new(),
            pictures: indices.iter().copied().map(Some).collect(),
        };
        for (place, &index) in (0..).zip(indices) {
            let cell = UVec2::new(place % columns, place / columns);
            page.tiles.insert(index, (cell, Vec::new()));
        }
        for (&index, frames) in &set.animations {
            if page.tiles.contains_key(&index) && !frames.is_empty() && !page.animate(index, frames)
            {
                let what =
                    "Animations were left out where their frames differ in size or find no room";
                notes.add(what, || format!("tile {index} of “{}”", set.name));
            }
        }
        page
    }

    /// Moves a tile to the start of new rows that have its frames, unless those cannot be on this page.
    fn animate(&mut self, index: u32, frames: &[AnimationFrame]) -> bool {
        let row = (self.pictures.len() as u32).div_ceil(self.columns);
        let rows = (frames.len() as u64).div_ceil(self.columns.into()) + u64::from(row);
        let fits = rows * self.size.y as u64 <= LONGEST_SIDE.into();
        if !fits
            || !frames
                .iter()
                .all(|frame| self.tiles.contains_key(&frame.tile))
        {
            return false;
        }
        self.pictures.resize((row * self.columns) as usize, None);
        self.pictures
            .extend(frames.iter().map(|frame| Some(frame.tile)));
        self.tiles
            .insert(index, (UVec2::new(0, row), frames.to_vec()));
        true
    }

    pub fn picture(&self, atlas: &Atlas) -> Option<Bitmap> {
        let (tile, rows) = (
            self.size.as_uvec2(),
            (self.pictures.len() as u32).div_ceil(self.columns),
        );
        let size = UVec2::new(self.columns, rows) * tile;
        Bitmap::check_size(size).ok()?;
        let mut pixels = vec![0; size.x as usize * size.y as usize * 4];
        for (place, index) in (0..).zip(&self.pictures) {
            let Some(index) = *index else { continue };
            let corner = UVec2::new(place % self.columns, place / self.columns) * tile;
            let picture = atlas.picture(index, 1);
            for (y, row) in (corner.y..).zip(picture.rgba().chunks(tile.x as usize * 4)) {
                let start = (y as usize * size.x as usize + corner.x as usize) * 4;
                pixels[start..][..row.len()].copy_from_slice(row);
            }
        }
        Bitmap::new(size, pixels)
    }
}
