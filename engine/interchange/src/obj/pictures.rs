//! Makes a material's maps of the separate pictures that MTL has, and the other way round.

use glam::{IVec2, UVec2, Vec3};
use maquette_geom::{Alpha, Bitmap, Color};

use crate::picture::{self, texel};

/// How far white stands above black in a height map, as a share of the picture's width.
const RELIEF: f32 = 0.01;

/// A colour map whose alpha is a mask's, or the mask's brightness if that is opaque.
pub fn masked(color: Option<&Bitmap>, mask: &Bitmap) -> Option<Bitmap> {
    let size = color.map_or(mask.size(), |color| color.size().max(mask.size()));
    let channel = if picture::is_opaque(mask) { 1 } else { 3 };
    picture::paint(size, |at| {
        let mut pixel = color.map_or(Color::WHITE, |color| texel(color, at, size));
        pixel.0[3] = texel(mask, at, size).0[channel];
        pixel
    })
}

/// A mask that is mostly on or off, as that of a leaf is, cuts holes. Any other blends.
pub fn meaning_of_alpha(bitmap: &Bitmap) -> Alpha {
    let pixels = bitmap.rgba().as_chunks::<4>().0;
    let between = pixels
        .iter()
        .filter(|pixel| (16..240).contains(&pixel[3]))
        .count();
    if between * 4 > pixels.len() {
        Alpha::Blend
    } else {
        Alpha::default()
    }
}

/// A map of metal and roughness. Whichever has no picture is 1 all over.
pub fn packed(roughness: Option<&Bitmap>, metallic: Option<&Bitmap>) -> Option<Bitmap> {
    let size = roughness
        .into_iter()
        .chain(metallic)
        .map(Bitmap::size)
        .reduce(UVec2::max)?;
    picture::paint(size, |at| {
        let level = |map: Option<&Bitmap>, channel| {
            map.map_or(u8::MAX, |map| texel(map, at, size).0[channel])
        };
        Color([u8::MAX, level(roughness, 1), level(metallic, 2), u8::MAX])
    })
}

/// One channel of a picture times a factor, in grey.
pub fn unpacked(bitmap: &Bitmap, channel: usize, factor: f32) -> Option<Bitmap> {
    picture::paint(bitmap.size(), |at| {
        let level = f32::from(texel(bitmap, at, bitmap.size()).0[channel]) / 255.0;
        Color::from_unit(Vec3::splat(level * factor).extend(1.0))
    })
}

/// Whether a bump map is grey, and so holds heights. One of normals is mostly blue.
pub fn holds_heights(bitmap: &Bitmap) -> bool {
    let pixels = bitmap.rgba().as_chunks::<4>().0;
    let is_blue = |&&[red, green, blue, _]: &&[u8; 4]| blue > red.min(green).saturating_add(32);
    pixels.iter().filter(is_blue).count() * 2 < pixels.len()
}

/// The normal map of a height map that repeats.
pub fn normals(heights: &Bitmap) -> Option<Bitmap> {
    let size = heights.size();
    picture::paint(size, |at| {
        let height = |step: IVec2| {
            let beside = (at.as_ivec2() + step)
                .rem_euclid(size.as_ivec2())
                .as_uvec2();
            f32::from(texel(heights, beside, size).0[1]) / 255.0 * RELIEF * size.x as f32
        };
        let slope = |step: IVec2| (height(step) - height(-step)) / 2.0;
        // Rows run down the picture, and green points up it.
        let normal = Vec3::new(-slope(IVec2::X), slope(IVec2::Y), 1.0).normalize();
        Color::from_unit((normal * 0.5 + 0.5).extend(1.0))
    })
}
