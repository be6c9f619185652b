//! Reading pictures, within a limit on the memory that all of them take together.

mod ktx2;

use std::{
    collections::BTreeMap,
    io::Cursor,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use glam::UVec2;
use image::{DynamicImage, ImageFormat};
use maquette_geom::Bitmap;

use super::{FileError, links::normalise, read_bytes};
use crate::{Linked, sample_name};

/// The most pixels that all the pictures in memory may have, which is 2 GiB. A small file can
/// hold a very large picture, so a few links could otherwise fill any memory.
const MOST_PIXELS: u64 = 1 << 29;

/// The pictures that are in memory, for all documents.
static DECODED: Mutex<Decoded> = Mutex::new(Decoded {
    linked: BTreeMap::new(),
    others: Vec::new(),
});

struct Decoded {
    /// The latest picture of each file. Documents that link one file then hold it once, in memory
    /// and on the GPU.
    linked: BTreeMap<PathBuf, Weak<Bitmap>>,
    /// Embedded pictures, and those whose files have changed since.
    others: Vec<Weak<Bitmap>>,
}

/// Reads a PNG, JPEG, TGA, BMP, WebP, KTX2 or Radiance file. A failure is kept in the link, to be
/// shown as a problem.
pub fn load_image(path: &Path) -> Linked<Bitmap> {
    let path = normalise(path);
    let content = read_bytes(&path).and_then(|bytes| decode(&path, &bytes));
    let mut image = Linked::new(path, content);
    image.content = (image.content).map(|bitmap| decoded().share(&image.path, bitmap));
    image
}

/// A picture that a document carries, given the bytes of its file and a name to show for it.
pub fn embed_image(name: &str, bytes: Arc<[u8]>) -> Linked<Bitmap> {
    let path = PathBuf::from(name.replace(['/', '\\'], "_"));
    let content = decode(&path, &bytes);
    let image = Linked::new(path, content);
    decoded()
        .others
        .extend(image.content.iter().map(Arc::downgrade));
    Linked {
        embedded: Some(bytes),
        ..image
    }
}

/// The width and height of a picture, for which only its header is read.
pub fn image_size(path: &Path) -> Option<UVec2> {
    let is_ktx2 = path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case("ktx2"));
    match sample_name(path) {
        Some(_) => Some(load_image(path).content.ok()?.size()),
        None if is_ktx2 => ktx2::size(&read_bytes(path).ok()?),
        None => image::image_dimensions(path).ok().map(UVec2::from),
    }
}

impl Decoded {
    /// Returns the copy of a file's picture that is already in use, if it is the same.
    fn share(&mut self, path: &Path, bitmap: Arc<Bitmap>) -> Arc<Bitmap> {
        let known = self.linked.get(path).and_then(Weak::upgrade);
        if let Some(known) = known.filter(|known| *known == bitmap) {
            return known;
        }
        let outdated = self.linked.insert(path.to_owned(), Arc::downgrade(&bitmap));
        self.others.extend(outdated);
        bitmap
    }

    /// The pixels in memory, apart from those of a file that is being read again.
    fn pixels_besides(&mut self, path: &Path) -> u64 {
        self.linked.retain(|_, bitmap| bitmap.strong_count() > 0);
        self.others.retain(|bitmap| bitmap.strong_count() > 0);
        let linked = self.linked.iter().filter(|(file, _)| *file != path);
        let bitmaps = linked.map(|(_, bitmap)| bitmap).chain(&self.others);
        (bitmaps
            .filter_map(Weak::upgrade)
            .map(|bitmap| pixels(bitmap.size())))
        .sum()
    }
}

fn decoded() -> MutexGuard<'static, Decoded> {
    DECODED.lock().unwrap_or_else(PoisonError::into_inner)
}

fn pixels(size: UVec2) -> u64 {
    size.as_u64vec2().element_product()
}

fn decode(path: &Path, bytes: &[u8]) -> Result<Bitmap, FileError> {
    let fail = |cause: String| FileError::new(path, cause);
    if let Some(size) = ktx2::size(bytes) {
        return check_room(path, size)
            .and_then(|()| ktx2::decode(bytes, size))
            .map_err(fail);
    }
    // TGA has no signature, so the extension is the fallback.
    let format = image::guess_format(bytes)
        .or_else(|unknown| ImageFormat::from_path(path).map_err(|_| unknown))
        .map_err(|error| FileError::new(path, error))?;
    let reader = || image::ImageReader::with_format(Cursor::new(bytes), format);
    if let Ok(size) = reader().into_dimensions() {
        check_room(path, size.into()).map_err(fail)?;
    }
    let picture = reader()
        .decode()
        .map_err(|error| FileError::new(path, error))?;
    let size = UVec2::new(picture.width(), picture.height());
    let bitmap = match picture {
        DynamicImage::ImageRgb32F(light) => {
            Bitmap::of_radiance(size, light.pixels().map(|pixel| pixel.0.into()))
        }
        other => Bitmap::new(size, other.into_rgba8().into_raw()),
    };
    bitmap.ok_or_else(|| FileError::new(path, "the picture has no pixels"))
}

/// Says why a picture of this size cannot be held, if it cannot.
fn check_room(path: &Path, size: UVec2) -> Result<(), String> {
    Bitmap::check_size(size)?;
    // The editor's own small pictures must still be shown when the memory is full.
    match sample_name(path) {
        Some(_) => Ok(()),
        None => check_total(decoded().pixels_besides(path) + pixels(size)),
    }
}

fn check_total(pixels: u64) -> Result<(), String> {
    if pixels <= MOST_PIXELS {
        return Ok(());
    }
    Err(format!(
        "it is not shown, since the pictures of all open documents can have {} megapixels together",
        MOST_PIXELS / 1_000_000
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_past_the_total_is_a_placeholder_until_there_is_room() {
        let file: Arc<[u8]> = read_bytes(Path::new("sample:station/crate.png"))
            .unwrap()
            .into();
        // Zeroed memory that is never touched costs nothing.
        let size = UVec2::new(16_384, 8_192);
        let largest = || Bitmap::new(size, vec![0; 4 * pixels(size) as usize]).unwrap();
        let mut held = Vec::from_iter((0..4).map(|_| Arc::new(largest())));
        decoded().others.extend(held.iter().map(Arc::downgrade));

        let refused = embed_image("crate.png", file.clone());
        assert!(refused.content.unwrap_err().contains("536 megapixels"));
        assert_eq!(refused.embedded, Some(file.clone()));
        held.pop();
        assert!(embed_image("crate.png", file).content.is_ok());
    }
}
