//! Tiles, sprites and entities, drawn without a GPU.
//!
//! As in the viewport, a pixel takes the one texel that its centre falls on, so pixel art is exact.

use glam::{Affine2, IVec2, Mat2, Vec2};
use maquette_geom::{Color, Rect, Sprite, Sprites};
use maquette_scene::{Drawable, Placed, TileSprites};
use resvg::tiny_skia::Pixmap;

use crate::plan::{self, PIXELS_FROM_METRES};

/// The largest texture that graphics cards commonly take.
pub const LONGEST_SIDE: f32 = 16_384.0;
pub const MOST_MEGAPIXELS: f32 = 64.0;

/// Settles which texel a pixel gets when its centre lies on the border of two, as the shader does.
const NUDGE: f32 = 0.004;

/// A node's sprites.
#[derive(Clone, Copy)]
pub struct Drawing<'a> {
    pub tile_sprites: &'a TileSprites,
    pub page_from_local: Affine2,
    pub color: Color,
}

/// A clear picture the size of a page, unless that is empty or too large.
pub fn blank(page: Rect) -> Option<Pixmap> {
    let size = page.size();
    let fits = size.max_element() <= LONGEST_SIDE && page.area() <= MOST_MEGAPIXELS * 1e6;
    fits.then(|| Pixmap::new(size.x as u32, size.y as u32))?
}

/// Entities are drawn over all else, and over those of a lower level.
pub fn level(placed: &Placed) -> u8 {
    placed.node.class().map_or(0, |class| class.level)
}

impl<'a> Drawing<'a> {
    pub fn of(placed: &'a Placed) -> Option<Self> {
        let Some(Drawable::Sprites {
            tile_sprites,
            world_from_local,
            color,
        }) = &placed.drawable
        else {
            return None;
        };
        let page_from_local =
            Affine2::from_scale(PIXELS_FROM_METRES) * plan::flatten(*world_from_local);
        let is_drawn = !tile_sprites.bounds().is_empty() && page_from_local.inverse().is_finite();
        is_drawn.then_some(Self {
            tile_sprites,
            page_from_local,
            color: *color,
        })
    }

    /// On the page.
    pub fn bounds(&self) -> Rect {
        transformed(self.tile_sprites.bounds(), self.page_from_local)
    }

    /// Draws over a picture whose top left corner is at `corner` on the page.
    pub fn draw(&self, corner: Vec2, picture: &mut Pixmap) {
        let picture_from_local = Affine2::from_translation(-corner) * self.page_from_local;
        let whole = Rect::new(
            Vec2::ZERO,
            Vec2::new(picture.width() as f32, picture.height() as f32),
        );
        let mut painter = Painter {
            width: picture.width() as usize,
            pixels: picture.data_mut().as_chunks_mut().0,
            local_from_picture: picture_from_local.inverse(),
            color: self.color,
        };
        let is_only_moved = picture_from_local.matrix2.abs_diff_eq(Mat2::IDENTITY, 1e-6);
        let shift = (0.5 + NUDGE - picture_from_local.translation).floor();
        let mut batches = Vec::from_iter(self.tile_sprites.batches());
        batches.sort_by_key(|batch| batch.order);
        for batch in batches {
            for sprite in batch.sprites() {
                let area = match is_only_moved {
                    true => sprite.rect().translated(-shift),
                    false => transformed(sprite.rect(), picture_from_local).rounded_out(),
                };
                let area = area.intersection(whole);
                let corners = [area.min, area.max].map(|corner| corner.as_ivec2());
                match is_only_moved {
                    _ if area.is_empty() => {}
                    true => painter.copy(batch, sprite, corners, shift.as_ivec2()),
                    false => painter.sample(batch, sprite, corners),
                }
            }
        }
    }
}

struct Painter<'a> {
    /// Multiplied by their alpha.
    pixels: &'a mut [[u8; 4]],
    width: usize,
    local_from_picture: Affine2,
    color: Color,
}

impl Painter<'_> {
    /// For a sprite at 1:1, which covers all of the area. `shift` takes a pixel to the sprite's plane.
    fn copy(&mut self, batch: &Sprites, sprite: &Sprite, [min, max]: [IVec2; 2], shift: IVec2) {
        let texels = batch.atlas.rgba().as_chunks().0;
        let place = |pixel: IVec2| {
            sprite
                .texel(pixel + shift)
                .dot(IVec2::new(1, batch.atlas.size().x as i32))
        };
        let first = place(min);
        let [across, down] = [IVec2::X, IVec2::Y].map(|step| place(min + step) - first);
        for y in min.y..max.y {
            let mut texel = first + (y - min.y) * down;
            let row = y as usize * self.width;
            for pixel in &mut self.pixels[row + min.x as usize..row + max.x as usize] {
                blend(texels[texel as usize], self.color, pixel);
                texel += across;
            }
        }
    }

    fn sample(&mut self, batch: &Sprites, sprite: &Sprite, [min, max]: [IVec2; 2]) {
        let (texels, rect) = (batch.atlas.rgba().as_chunks().0, sprite.rect());
        for (x, y) in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| (x, y))) {
            let point = self
                .local_from_picture
                .transform_point2(IVec2::new(x, y).as_vec2() + 0.5)
                + NUDGE;
            if rect.contains(point) {
                let last = sprite.at + sprite.flip.size(sprite.frame.size()) - 1;
                let texel = sprite.texel(point.floor().as_ivec2().clamp(sprite.at, last));
                let place = texel.y as usize * batch.atlas.size().x as usize + texel.x as usize;
                blend(
                    texels[place],
                    self.color,
                    &mut self.pixels[y as usize * self.width + x as usize],
                );
            }
        }
    }
}

fn blend(texel: [u8; 4], Color(tint): Color, pixel: &mut [u8; 4]) {
    match (texel, tint) {
        ([.., 0], _) => {}
        ([.., 255], [255, 255, 255, 255]) => *pixel = texel,
        _ => {
            let alpha = f32::from(texel[3]) * f32::from(tint[3]) / (255.0 * 255.0);
            for channel in 0..4 {
                let ink = match channel {
                    3 => 255.0,
                    _ => f32::from(texel[channel]) * f32::from(tint[channel]) / 255.0,
                };
                pixel[channel] =
                    (ink * alpha + f32::from(pixel[channel]) * (1.0 - alpha) + 0.5) as u8;
            }
        }
    }
}

fn transformed(rect: Rect, matrix: Affine2) -> Rect {
    Rect::from_points(rect.corners().map(|corner| matrix.transform_point2(corner)))
}
