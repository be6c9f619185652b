//! PNG files, and the differences between two pictures.

use std::io::Cursor;

use maquette_geom::Bitmap;
use maquette_scene::{FileError, Outputs};

/// The most that a channel may differ by. Drivers round a little differently from one another, and
/// a change that can be seen is far larger.
const TOLERANCE: u8 = 3;
/// The colour of a pixel that differs, in a picture of differences.
pub const MARK: [u8; 4] = [255, 0, 0, 255];
/// The darkest grey of the pixels that do not differ, in a picture of differences.
pub const FAINT: u8 = 160;

pub fn write_png(outputs: Outputs, bitmap: &Bitmap) -> Result<(), FileError> {
    let path = outputs.path();
    if !path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
    {
        return Err(FileError::new(
            path,
            "pictures are written as PNG, so the name must end in .png",
        ));
    }
    let bytes = encode_png(bitmap).map_err(|error| FileError::new(path, error))?;
    outputs.write(&bytes)
}

pub fn encode_png(bitmap: &Bitmap) -> image::ImageResult<Vec<u8>> {
    let (size, mut bytes) = (bitmap.size(), Cursor::new(Vec::new()));
    let (color, format) = (image::ColorType::Rgba8, image::ImageFormat::Png);
    image::write_buffer_with_format(&mut bytes, bitmap.rgba(), size.x, size.y, color, format)?;
    Ok(bytes.into_inner())
}

/// How many pixels differ between two pictures of one size, and a picture with those in red over a
/// faint copy of the first.
pub fn difference(actual: &Bitmap, expected: &Bitmap) -> (usize, Bitmap) {
    let mut differing = 0;
    let pixels = actual
        .rgba()
        .chunks(4)
        .zip(expected.rgba().chunks(4))
        .flat_map(|(actual, expected)| {
            let differs = actual
                .iter()
                .zip(expected)
                .any(|(a, b)| a.abs_diff(*b) > TOLERANCE);
            differing += usize::from(differs);
            let grey = FAINT + actual[1] / 3;
            if differs {
                MARK
            } else {
                [grey, grey, grey, 255]
            }
        });
    let marked =
        Bitmap::new(actual.size(), pixels.collect()).expect("the pictures are of one size");
    (differing, marked)
}
