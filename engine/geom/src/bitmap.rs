//! Pictures in memory.

use glam::{UVec2, Vec3};

use crate::Color;

/// sRGB pixels with straight alpha, four bytes each, top row first. Never empty.
#[derive(Clone, PartialEq, Eq)]
pub struct Bitmap {
    size: UVec2,
    rgba: Vec<u8>,
    /// The light of each pixel, if that can be brighter than white. Three mantissas share the
    /// exponent that follows them, as in a Radiance file.
    rgbe: Vec<[u8; 4]>,
}

impl Bitmap {
    /// Returns `None` unless `rgba` holds exactly the pixels of a picture of this size.
    pub fn new(size: UVec2, rgba: Vec<u8>) -> Option<Self> {
        let pixels = u64::from(size.x) * u64::from(size.y);
        (pixels > 0 && pixels.checked_mul(4) == Some(rgba.len() as u64)).then_some(Self {
            size,
            rgba,
            rgbe: Vec::new(),
        })
    }

    /// A picture in high dynamic range, given the linear light of each pixel. Its sRGB pixels are
    /// that light, cut off at white.
    pub fn of_radiance(size: UVec2, radiance: impl IntoIterator<Item = Vec3>) -> Option<Self> {
        let rgbe = Vec::from_iter(radiance.into_iter().map(to_rgbe));
        let shown = |&pixel| Color::from_linear(from_rgbe(pixel).extend(1.0)).0;
        let plain = Self::new(size, rgbe.iter().flat_map(shown).collect())?;
        Some(Self { rgbe, ..plain })
    }

    /// A copy in high range, with other light in some pixels. It panics if there is no such pixel.
    pub fn with_radiance(&self, changes: impl IntoIterator<Item = (UVec2, Vec3)>) -> Self {
        let (mut rgba, mut rgbe) = (self.rgba.clone(), self.rgbe.clone());
        if rgbe.is_empty() {
            rgbe.extend(
                rgba.as_chunks()
                    .0
                    .iter()
                    .map(|&pixel| to_rgbe(Color(pixel).to_linear().truncate())),
            );
        }
        for (pixel, light) in changes {
            let index = pixel.y as usize * self.size.x as usize + pixel.x as usize;
            rgbe[index] = to_rgbe(light);
            rgba.as_chunks_mut().0[index] =
                Color::from_linear(from_rgbe(rgbe[index]).extend(1.0)).0;
        }
        Self {
            size: self.size,
            rgba,
            rgbe,
        }
    }

    /// Whether its pixels can be brighter than white.
    pub fn has_high_range(&self) -> bool {
        !self.rgbe.is_empty()
    }

    /// The linear light of a pixel. It panics if there is no such pixel.
    pub fn radiance(&self, pixel: UVec2) -> Vec3 {
        let index = pixel.y as usize * self.size.x as usize + pixel.x as usize;
        match self.rgbe.get(index) {
            Some(&rgbe) => from_rgbe(rgbe),
            None => Color(self.rgba.as_chunks().0[index]).to_linear().truncate(),
        }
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

/// What is added to the exponent of a pixel, whose mantissas are whole numbers below 256.
const EXPONENT_BIAS: i32 = 136;

fn to_rgbe(light: Vec3) -> [u8; 4] {
    let light = light.max(Vec3::ZERO).min(Vec3::splat(1e30));
    if light.max_element() < 1e-30 {
        return [0; 4];
    }
    let exponent = (light.max_element().to_bits() >> 23) as i32 - 127 - 7;
    let [red, green, blue] = (light / power_of_two(exponent)).round().to_array();
    [
        red as u8,
        green as u8,
        blue as u8,
        (exponent + EXPONENT_BIAS) as u8,
    ]
}

fn from_rgbe([red, green, blue, exponent]: [u8; 4]) -> Vec3 {
    let mantissas = Vec3::from_array([red, green, blue].map(f32::from));
    mantissas * power_of_two(i32::from(exponent) - EXPONENT_BIAS)
}

/// Zero where the result is too small for an `f32`.
fn power_of_two(exponent: i32) -> f32 {
    f32::from_bits(((exponent + 127).max(0) as u32) << 23)
}

impl std::fmt::Debug for Bitmap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Bitmap({}x{})", self.size.x, self.size.y)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn light_beyond_white_is_kept_and_shown_as_white() {
        let lights = [Vec3::new(5000.0, 2500.0, 0.0), Vec3::splat(0.2), Vec3::NAN];
        let bitmap = Bitmap::of_radiance(UVec2::new(3, 1), lights).unwrap();
        for (x, light) in [(0, lights[0]), (1, lights[1]), (2, Vec3::ZERO)] {
            let kept = bitmap.radiance(UVec2::new(x, 0));
            assert!(kept.abs_diff_eq(light, light.x / 200.0), "{kept}");
        }
        assert_eq!(bitmap.rgba()[..8], [255, 255, 0, 255, 124, 124, 124, 255]);
    }
}
