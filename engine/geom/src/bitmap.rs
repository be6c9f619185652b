//! Pictures in memory.

use glam::UVec2;

/// sRGB pixels with straight alpha, four bytes each, top row first. Never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    size: UVec2,
    rgba: Vec<u8>,
}

impl Bitmap {
    /// Returns `None` unless `rgba` holds exactly the pixels of a picture of this size.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Option<Self> {
        let pixels = u64::from(size.x) * u64::from(size.y);
        (pixels > 0 && pixels.checked_mul(4) == Some(rgba.len() as u64))
            .then_some(Self { size, rgba })
    }

    /// Says why a picture of this size is too large to decode, if it is.
    pub fn check_size(size: UVec2) -> Result<(), String> {
        const LARGEST: UVec2 = UVec2::new(16_384, 8_192);
        if size.as_u64vec2().element_product() <= LARGEST.element_product().into() {
            return Ok(());
        }
        Err(format!(
            "it is {}×{} pixels, and a picture can have as many as {}×{}",
            size.x, size.y, LARGEST.x, LARGEST.y
        ))
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Four bytes for each pixel, in rows from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bitmap({}x{})", self.size.x, self.size.y)
    }
}
