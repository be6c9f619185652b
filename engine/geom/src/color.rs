//! Colours as people write them.

use std::{fmt, str::FromStr, sync::LazyLock};

use glam::{Vec3, Vec4};
use serde::{Deserialize, Serialize};

/// Red, green and blue in sRGB, then an alpha that they are not multiplied by.
///
/// Its text form is `#RRGGBB` or `#RRGGBBAA`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

impl Color {
    /// No colour at all.
    pub const TRANSPARENT: Self = Self([0; 4]);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0x000000);
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(0xFFFFFF);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn rgb(hex: u32) -> Self {
        Self([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, u8::MAX])
    }

    /// From channels between 0 and 1, still in sRGB.
    pub fn from_unit(channels: Vec4) -> Self {
        Self(
            (channels * 255.0)
                .round()
                .to_array()
                .map(|channel| channel as u8),
        )
    }

    /// Channels between 0 and 1, still in sRGB.
    pub fn to_unit(self) -> Vec4 {
        Vec4::from_array(self.0.map(f32::from)) / 255.0
    }

    /// From channels in linear light, as glTF and MTL files hold them. Alpha is linear either way.
    pub fn from_linear(linear: Vec4) -> Self {
        Self::from_unit(Self::encoded(linear.truncate()).extend(linear.w))
    }

    /// The sRGB encoding of linear light, with no rounding.
    pub fn encoded(linear: Vec3) -> Vec3 {
        linear.map(|light| match light {
            ..=0.003_130_8 => light * 12.92,
            _ => 1.055 * light.powf(2.4_f32.recip()) - 0.055,
        })
    }

    /// The linear light of sRGB-encoded channels from 0 to 1.
    pub fn decoded(encoded: Vec3) -> Vec3 {
        encoded.map(|channel| match channel {
            ..=0.040_45 => channel / 12.92,
            _ => ((channel + 0.055) / 1.055).powf(2.4).min(1.0),
        })
    }

    /// Channels between 0 and 1, in linear light.
    pub fn to_linear(self) -> Vec4 {
        static DECODED: LazyLock<[f32; 256]> = LazyLock::new(|| {
            std::array::from_fn(|level| Color::decoded(Vec3::splat(level as f32 / 255.0)).x)
        });
        let [red, green, blue, _] = self.0.map(|level| DECODED[usize::from(level)]);
        Vec4::new(red, green, blue, f32::from(self.alpha()) / 255.0)
    }

    /// Its opacity, from 0 to 255.
    pub fn alpha(self) -> u8 {
        self.0[3]
    }

    /// Whether nothing shows through it.
    pub fn is_opaque(self) -> bool {
        self.alpha() == u8::MAX
    }

    /// This colour with its alpha multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Self {
        Self::from_unit(self.to_unit() * Vec4::ONE.with_w(opacity))
    }

    /// The product of two colours, channel by channel.
    pub fn tinted(self, tint: Self) -> Self {
        Self::from_unit(self.to_unit() * tint.to_unit())
    }

    /// Part of the way to another colour, from 0 to 1, without converting to linear light.
    pub fn mix(self, other: Self, amount: f32) -> Self {
        Self::from_unit(self.to_unit().lerp(other.to_unit(), amount))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let channels = if self.is_opaque() {
            &self.0[..3]
        } else {
            &self.0[..]
        };
        f.write_str("#")?;
        channels
            .iter()
            .try_for_each(|channel| write!(f, "{channel:02X}"))
    }
}

impl FromStr for Color {
    type Err = String;

    /// Also takes the three- and four-digit forms, and does without the `#`.
    fn from_str(text: &str) -> Result<Self, String> {
        let trimmed = text.trim();
        let digits: Option<Vec<u8>> = (trimmed.strip_prefix('#').unwrap_or(trimmed).chars())
            .map(|digit| digit.to_digit(16).map(|value| value as u8))
            .collect();
        let digits = digits.unwrap_or_default();
        let per_channel = match digits.len() {
            3 | 4 => 1,
            6 | 8 => 2,
            _ => {
                return Err(format!(
                    "`{text}` is not a colour: write #RRGGBB or #RRGGBBAA"
                ));
            }
        };
        let mut channels = [u8::MAX; 4];
        for (channel, digits) in channels.iter_mut().zip(digits.chunks(per_channel)) {
            *channel = digits[0] * 16 + digits[per_channel - 1];
        }
        Ok(Self(channels))
    }
}

impl TryFrom<String> for Color {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        color.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_written_form_reads_back() {
        for (text, canonical) in [
            ("#2f6fde", "#2F6FDE"),
            (" 2F6FDE80 ", "#2F6FDE80"),
            ("#f80", "#FF8800"),
        ] {
            assert_eq!(text.parse::<Color>().unwrap().to_string(), canonical);
        }
        for text in ["", "#12345", "#ggg", "#ééé"] {
            assert!(text.parse::<Color>().is_err(), "{text}");
        }
    }

    #[test]
    fn every_channel_survives_sixteen_linear_bits() {
        for color in (0..=255).map(|channel| Color([channel; 4])) {
            let stored = (color.to_linear() * 65535.0).round() / 65535.0;
            assert_eq!(Color::from_linear(stored), color);
        }
    }
}
