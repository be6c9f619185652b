//! Textures as files that every program reads.

use std::borrow::Cow;

use glam::UVec2;
use image::{ExtendedColorType, ImageEncoder, ImageFormat, codecs::png::PngEncoder};
use maquette_geom::{Alpha, Bitmap, Color};
use maquette_scene::Linked;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Png,
    Jpeg,
}

impl Encoding {
    pub fn of(file: &[u8]) -> Option<Self> {
        match image::guess_format(file) {
            Ok(ImageFormat::Png) => Some(Self::Png),
            Ok(ImageFormat::Jpeg) => Some(Self::Jpeg),
            _ => None,
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Jpeg => "jpg",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Png => "image/png",
            Self::Jpeg => "image/jpeg",
        }
    }
}

/// A picture's own file if that is PNG or JPEG, or else its pixels as PNG. A picture that could
/// not be read has neither.
pub fn encode(image: &Linked<Bitmap>) -> Option<(Encoding, Cow<'_, [u8]>)> {
    let bitmap = image.content.as_ref().ok()?;
    let original = match &image.embedded {
        Some(bytes) => Some(Cow::Borrowed(&**bytes)),
        None => maquette_scene::read_bytes(&image.path).ok().map(Cow::Owned),
    };
    let usable = original.and_then(|bytes| Some((Encoding::of(&bytes)?, bytes)));
    usable.or_else(|| Some((Encoding::Png, to_png(bitmap, Alpha::Blend)?.into())))
}

/// A PNG file that looks, when blended, as the picture does with this meaning for its alpha.
pub fn to_png(bitmap: &Bitmap, alpha: Alpha) -> Option<Vec<u8>> {
    let mut pixels = bitmap.rgba().to_vec();
    for [.., opacity] in pixels.as_chunks_mut::<4>().0 {
        *opacity = alpha.apply(*opacity);
    }
    let (mut file, size) = (Vec::new(), bitmap.size());
    let encoder = PngEncoder::new(&mut file);
    encoder
        .write_image(&pixels, size.x, size.y, ExtendedColorType::Rgba8)
        .ok()?;
    Some(file)
}

pub fn is_opaque(bitmap: &Bitmap) -> bool {
    (bitmap.rgba().as_chunks::<4>().0.iter()).all(|&[.., opacity]| opacity == u8::MAX)
}

/// Whether a picture could be read, and has pixels that are not opaque.
pub fn has_holes(image: &Linked<Bitmap>) -> bool {
    image
        .content
        .as_ref()
        .is_ok_and(|bitmap| !is_opaque(bitmap))
}

/// The picture that has a colour at each pixel, unless it would be too large.
pub fn paint(size: UVec2, color: impl Fn(UVec2) -> Color) -> Option<Bitmap> {
    Bitmap::check_size(size).ok()?;
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    Bitmap::new(size, pixels.flat_map(|at| color(at).0).collect())
}

/// What a picture has at a pixel, if it is stretched to a size.
pub fn texel(bitmap: &Bitmap, at: UVec2, size: UVec2) -> Color {
    let own = bitmap.size().as_u64vec2();
    let at = at.as_u64vec2() * own / size.as_u64vec2();
    Color(bitmap.rgba().as_chunks().0[(at.y * own.x + at.x) as usize])
}

/// A picture that an import has made, for the document to carry.
pub fn embed(name: &str, bitmap: &Bitmap) -> Option<Linked<Bitmap>> {
    let file = to_png(bitmap, Alpha::Blend)?;
    Some(maquette_scene::embed_image(
        &format!("{name}.png"),
        file.into(),
    ))
}
