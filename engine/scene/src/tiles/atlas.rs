//! A tile set's pictures, packed into one so that they can be drawn without seams.

use std::{collections::BTreeMap, sync::Arc};

use glam::{IVec2, UVec2};
use maquette_geom::{Bitmap, Color, Frame, Sprite, Sprites};

use super::{Tile, TileSource};
use crate::ResourceId;

/// The largest texture that every graphics driver takes.
const LARGEST: u32 = 8192;
const MISSING: [Color; 2] = [Color::rgb(0xE85FC8), Color::rgb(0x3A3342)];

/// One picture of all a set's tiles, and where each is in it.
#[derive(Debug)]
pub struct Atlas {
    /// The packed picture.
    pub bitmap: Arc<Bitmap>,
    /// Where a tile is drawn, from its cell's bottom left corner.
    pub offset: IVec2,
    /// How many tiles a row of the set has.
    pub columns: u32,
    /// Whether some tiles found no room, and show as missing.
    pub is_overfull: bool,
    frames: BTreeMap<u32, Frame>,
    missing: Frame,
}

/// A part of a picture. With no picture, it is a chequerboard.
#[derive(Clone, Copy)]
struct Part<'a> {
    picture: Option<&'a Bitmap>,
    corner: UVec2,
    size: UVec2,
}

impl Atlas {
    pub(crate) fn new<'a>(
        source: &TileSource,
        offset: IVec2,
        picture: impl Fn(ResourceId) -> Option<&'a Bitmap>,
    ) -> Self {
        let (columns, mut parts) = cut(source, picture);
        let (usual_size, transparent) = match *source {
            TileSource::Sheet {
                size, transparent, ..
            } => (size, transparent),
            TileSource::Pictures(_) => (UVec2::splat(16), None),
        };
        parts.sort_by_key(|(_, part)| std::cmp::Reverse(part.size.y));
        parts.insert(
            0,
            (
                u32::MAX,
                Part {
                    picture: None,
                    corner: UVec2::ZERO,
                    size: usual_size,
                },
            ),
        );

        let slots = Vec::from_iter(parts.iter().map(|(_, part)| {
            part.size
                .map(|side| side.next_multiple_of(Sprites::ALIGNMENT))
        }));
        let (size, corners) = shelve(&slots);
        let mut texels = vec![[0; 4]; size.element_product() as usize];
        let mut frames = BTreeMap::new();
        for (((index, part), slot), corner) in parts.iter().zip(&slots).zip(&corners) {
            let Some(corner) = corner else { continue };
            for (x, y) in (0..slot.y).flat_map(|y| (0..slot.x).map(move |x| (x, y))) {
                let color = part.texel(UVec2::new(x, y).min(part.size - 1));
                let is_keyed_out = transparent.is_some_and(|key| key.0[..3] == color[..3]);
                texels[((corner.y + y) * size.x + corner.x + x) as usize] =
                    if is_keyed_out { [0; 4] } else { color };
            }
            frames.insert(
                *index,
                Frame {
                    corner: corner.to_array().map(|at| at as u16),
                    size: part.size.to_array().map(|side| side as u16),
                },
            );
        }
        Self {
            bitmap: Arc::new(
                Bitmap::new(size, texels.into_flattened())
                    .expect("there is always the missing tile"),
            ),
            offset,
            columns,
            is_overfull: corners.contains(&None),
            missing: frames
                .remove(&u32::MAX)
                .expect("the first part always fits"),
            frames,
        }
    }

    /// A chequerboard, for an index that the set does not have.
    pub fn frame(&self, index: u32) -> Frame {
        *self.frames.get(&index).unwrap_or(&self.missing)
    }

    /// A tile that stands on a pixel by its bottom left corner.
    pub fn sprite(&self, tile: Tile, foot: IVec2) -> Sprite {
        let frame = self.frame(tile.index);
        Sprite {
            at: foot + self.offset - IVec2::Y * tile.flip.size(frame.size()).y,
            frame,
            flip: tile.flip,
        }
    }

    /// In order.
    pub fn indices(&self) -> impl ExactSizeIterator<Item = u32> {
        self.frames.keys().copied()
    }

    /// The greatest width and the greatest height among its tiles.
    pub fn largest(&self) -> IVec2 {
        self.frames
            .values()
            .map(|frame| frame.size())
            .reduce(IVec2::max)
            .unwrap_or(self.missing.size())
    }

    /// One tile as a picture of its own, with each pixel made a square of this side.
    pub fn picture(&self, index: u32, magnification: u32) -> Bitmap {
        let frame = self.frame(index);
        let part = Part {
            picture: Some(&self.bitmap),
            corner: frame.corner.map(u32::from).into(),
            size: frame.size().as_uvec2(),
        };
        let size = part.size * magnification.max(1);
        let texel = |place: u32| {
            part.texel(UVec2::new(place % size.x, place / size.x) / magnification.max(1))
        };
        Bitmap::new(size, (0..size.element_product()).flat_map(texel).collect())
            .expect("a frame has a size")
    }
}

impl Part<'_> {
    fn texel(&self, within: UVec2) -> [u8; 4] {
        let at = self.corner + within;
        match self.picture {
            Some(picture) => {
                picture.rgba().as_chunks().0
                    [at.y as usize * picture.size().x as usize + at.x as usize]
            }
            None => MISSING[(within * 2 / self.size).element_sum() as usize % 2].0,
        }
    }
}

/// The number of columns, and each tile that has a picture.
fn cut<'a>(
    source: &TileSource,
    picture: impl Fn(ResourceId) -> Option<&'a Bitmap>,
) -> (u32, Vec<(u32, Part<'a>)>) {
    match source {
        &TileSource::Sheet {
            image,
            size,
            margin,
            spacing,
            ..
        } => {
            let Some(picture) = picture(image) else {
                return (1, Vec::new());
            };
            let count =
                (picture.size() + spacing).saturating_sub(UVec2::splat(margin)) / (size + spacing);
            let part = |index| {
                let corner =
                    UVec2::new(index % count.x, index / count.x) * (size + spacing) + margin;
                (
                    index,
                    Part {
                        picture: Some(picture),
                        corner,
                        size,
                    },
                )
            };
            let most = (LARGEST / Sprites::ALIGNMENT).pow(2);
            (
                count.x.max(1),
                (0..count.x.saturating_mul(count.y).min(most))
                    .map(part)
                    .collect(),
            )
        }
        TileSource::Pictures(cutouts) => {
            let parts = cutouts.iter().filter_map(|(&index, cutout)| {
                let picture = picture(cutout.image)?;
                let [corner, size] = cutout.area.unwrap_or([UVec2::ZERO, picture.size()]);
                let size = size.min(picture.size().saturating_sub(corner));
                (size.min_element() > 0).then_some((
                    index,
                    Part {
                        picture: Some(picture),
                        corner,
                        size,
                    },
                ))
            });
            (
                (cutouts.len() as f32).sqrt().ceil().max(1.0) as u32,
                parts.collect(),
            )
        }
    }
}

/// Lays boxes in rows. Returns the size of the whole, and the corner of each box that fits.
fn shelve(boxes: &[UVec2]) -> (UVec2, Vec<Option<UVec2>>) {
    let area: f32 = boxes
        .iter()
        .map(|size| size.as_vec2().element_product())
        .sum();
    let widest = boxes.iter().map(|size| size.x).max().unwrap_or(0);
    let width = (area.sqrt() as u32)
        .max(widest)
        .min(LARGEST)
        .next_power_of_two();
    let (mut next, mut bottom) = (UVec2::ZERO, 0);
    let corners = Vec::from_iter(boxes.iter().map(|size| {
        if next.x + size.x > width {
            next = UVec2::new(0, bottom);
        }
        let corner = Some(next).filter(|corner| (corner + size).max_element() <= LARGEST)?;
        (next.x, bottom) = (next.x + size.x, bottom.max(next.y + size.y));
        Some(corner)
    }));
    (UVec2::new(width, bottom), corners)
}
