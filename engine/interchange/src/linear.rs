//! Colours in linear light, as glTF and MTL files hold them.

use glam::Vec4;
use maquette_geom::Color;

pub fn color_from_linear(linear: Vec4) -> Color {
    let encode = |light: f32| match light {
        ..=0.003_130_8 => light * 12.92,
        _ => 1.055 * light.powf(2.4_f32.recip()) - 0.055,
    };
    Color::from_unit(linear.truncate().map(encode).extend(linear.w))
}

pub fn linear_from_color(color: Color) -> Vec4 {
    let decode = |channel: f32| match channel {
        ..=0.040_45 => channel / 12.92,
        _ => ((channel + 0.055) / 1.055).powf(2.4).min(1.0),
    };
    let channels = color.to_unit();
    channels.truncate().map(decode).extend(channels.w)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_channel_survives_sixteen_linear_bits() {
        for color in (0..=255).map(|channel| Color([channel; 4])) {
            let stored = (linear_from_color(color) * 65535.0).round() / 65535.0;
            assert_eq!(color_from_linear(stored), color);
        }
    }
}
