//! A statement such as `map_Kd`: options, and then a file's name, as in `-s 2 2 -clamp on old wood.png`.

use glam::{Vec2, vec2};
use maquette_geom::{Placement, Sampling, Wrap};

use super::statements::quoted;

/// What a texture statement says.
pub struct TextureMap {
    pub file_name: String,
    pub placement: Placement,
    pub sampling: Sampling,
    /// Multiplies the picture's colours.
    pub gain: f32,
    /// Multiplies the slopes of a bump map.
    pub bump: f32,
    /// The options that change how the picture looks in a way that a material cannot.
    pub unkept: Vec<String>,
}

/// Each option, and the most values that it takes.
const OPTIONS: [(&str, usize); 14] = [
    ("-blendu", 1),
    ("-blendv", 1),
    ("-bm", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-clamp", 1),
    ("-colorspace", 1),
    ("-imfchan", 1),
    ("-mm", 2),
    ("-o", 3),
    ("-s", 3),
    ("-t", 3),
    ("-texres", 1),
    ("-type", 1),
];

impl TextureMap {
    pub fn parse(keyword: &str, mut rest: &str) -> Self {
        let mut bump = 1.0;
        let (mut scale, mut offset, mut gain) = (Vec2::ONE, Vec2::ZERO, 1.0);
        let (mut sampling, mut unkept) = (Sampling::default(), Vec::new());
        while let Some((option, values)) = take_option(&mut rest) {
            let number = |place: usize, default: f32| {
                let given = values.get(place).and_then(|value| value.parse().ok());
                given.unwrap_or(default)
            };
            let pair = |default| vec2(number(0, default), number(1, default));
            let is = |word: &str| values.iter().any(|value| value.eq_ignore_ascii_case(word));
            match option {
                "-s" if pair(1.0).is_finite() && pair(1.0).recip().is_finite() => scale = pair(1.0),
                "-o" if pair(0.0).is_finite() => offset = pair(0.0),
                "-mm" if number(0, 0.0) == 0.0 && (0.0..=1.0).contains(&number(1, 1.0)) => {
                    gain = number(1, 1.0)
                }
                "-bm" if number(0, 1.0).abs() <= 1e9 => bump = number(0, 1.0),
                "-clamp" if is("on") => sampling.wrap = [Wrap::Clamp; 2],
                "-t" if pair(0.0) == Vec2::ZERO => {}
                "-colorspace" if is("srgb") || !keyword.eq_ignore_ascii_case("map_Kd") => {}
                "-s" | "-o" | "-mm" | "-t" | "-colorspace" => {
                    unkept.push(quoted(&format!("{keyword} {option}")))
                }
                // The others tune a renderer's filtering, or are for maps of other kinds.
                _ => {}
            }
        }
        // The file's V runs up from the bottom of the picture, and ours down from its top.
        let placement = Placement {
            scales_first: false,
            offset: vec2(0.0 - offset.x, scale.y + offset.y - 1.0),
            scale: scale.recip(),
            rotation: 0.0,
        };
        Self {
            file_name: rest.to_owned(),
            placement: Some(placement)
                .filter(|placement| placement.is_valid())
                .unwrap_or_default(),
            sampling,
            gain,
            bump,
            unkept,
        }
    }
}

/// Takes an option and its values from the start of some text. The last word is never taken, since
/// it belongs to the file's name.
fn take_option<'a>(rest: &mut &'a str) -> Option<(&'static str, Vec<&'a str>)> {
    let split = |text: &'a str| {
        let (word, after) = text.split_once(char::is_whitespace)?;
        Some((word, after.trim_start()))
    };
    let (word, after) = split(rest)?;
    let &(option, most) = (OPTIONS.iter()).find(|(known, _)| known.eq_ignore_ascii_case(word))?;
    *rest = after;
    let mut values = Vec::new();
    while let Some((value, after)) = split(rest)
        && values.len() < most
        && (most == 1 || value.parse::<f32>().is_ok())
    {
        values.push(value);
        *rest = after;
    }
    Some((option, values))
}
