//! Colours. svgtypes and the `color` crate read those that are given outright, and this works out
//! the ones that depend on other colours or on sums.

use color::{AlphaColor, ColorSpaceTag, DynamicColor, HueDirection, Srgb, parse_color};

use super::{
    number::{FUNCTIONS, Units},
    syntax::{function, is_name_letter, replace_calls, split, words},
};

/// The colours of a browser's own interface, in a light theme and in a dark one.
const SYSTEM_COLORS: [(&str, [&str; 2]); 14] = [
    ("accentcolor", ["#0075ff", "#99c8ff"]),
    ("accentcolortext", ["#fff", "#000"]),
    ("activetext", ["#f00", "#ff9e9e"]),
    ("buttonborder", ["#767676", "#6b6b6b"]),
    ("buttonface", ["#efefef", "#6b6b6b"]),
    ("buttontext", ["#000", "#fff"]),
    ("canvas", ["#fff", "#121212"]),
    ("canvastext", ["#000", "#fff"]),
    ("field", ["#fff", "#3b3b3b"]),
    ("fieldtext", ["#000", "#fff"]),
    ("graytext", ["#808080", "#808080"]),
    ("linktext", ["#00e", "#9e9eff"]),
    ("mark", ["#ff0", "#ff0"]),
    ("visitedtext", ["#551a8b", "#d0adf0"]),
];

/// What the colours of an element may depend on.
#[derive(Clone, Copy)]
pub struct Colors {
    /// What `currentColor` is.
    pub current: DynamicColor,
    /// Whether the element allows only a dark theme.
    pub is_dark: bool,
    pub units: Units,
}

impl Colors {
    /// Reads a colour that is in lower case.
    pub fn read(self, text: &str) -> Option<DynamicColor> {
        match function(text) {
            None if text == "currentcolor" => Some(self.current),
            None => {
                let system = SYSTEM_COLORS.iter().find(|(name, _)| *name == text);
                let text = system.map_or(text, |(_, pair)| pair[usize::from(self.is_dark)]);
                legacy(text).or_else(|| parse_color(text).ok())
            }
            Some(("light-dark", arguments)) => match split(arguments, ',')[..] {
                [light, dark] => self.read(if self.is_dark { dark } else { light }),
                _ => None,
            },
            Some(("color-mix", arguments)) => self.mix(&split(arguments, ',')),
            Some((name, arguments)) if arguments.starts_with("from ") => {
                self.relative(name, &words(arguments)[1..])
            }
            Some(_) if text.contains(',') => legacy(text).or_else(|| self.absolute(text)),
            Some(_) => self.absolute(text),
        }
    }

    fn absolute(self, text: &str) -> Option<DynamicColor> {
        let plain = replace_calls(text, &FUNCTIONS, &mut |sum| {
            let unit = if sum.contains('%') { "%" } else { "" };
            Some(format!("{}{unit}", self.units.evaluate(sum, 100.0)?))
        });
        parse_color(&plain?).ok()
    }

    /// As in `color-mix(in oklch longer hue, red 30%, blue)`.
    fn mix(self, arguments: &[&str]) -> Option<DynamicColor> {
        let (method, first, second) = match *arguments {
            [method, first, second] => (method, first, second),
            [first, second] => ("in oklab", first, second),
            _ => return None,
        };
        let (space, direction) = match words(method)[..] {
            ["in", space] | ["in", space, "shorter", "hue"] => (space, HueDirection::Shorter),
            ["in", space, "longer", "hue"] => (space, HueDirection::Longer),
            ["in", space, "increasing", "hue"] => (space, HueDirection::Increasing),
            ["in", space, "decreasing", "hue"] => (space, HueDirection::Decreasing),
            _ => return None,
        };
        let ((first, a), (second, b)) = (self.ingredient(first)?, self.ingredient(second)?);
        let a = a.or(b.map(|b| 1.0 - b)).unwrap_or(0.5);
        let b = b.unwrap_or(1.0 - a);
        let total = Some(a + b).filter(|&total| total > 0.0)?;
        let mixer = first.interpolate(second, space_named(space)?, direction);
        Some(mixer.eval(b / total).multiply_alpha(total.min(1.0)))
    }

    /// A colour, and its share of a mixture if that is given.
    fn ingredient(self, text: &str) -> Option<(DynamicColor, Option<f32>)> {
        let with_share = |color, share| {
            let share = self.units.evaluate(share, 1.0)? as f32;
            Some((self.read(color)?, Some(share.clamp(0.0, 1.0))))
        };
        match words(text)[..] {
            [color] => Some((self.read(color)?, None)),
            [first, second] => with_share(first, second).or_else(|| with_share(second, first)),
            _ => None,
        }
    }

    /// As in `hsl(from red h s calc(l / 2))`, given the words after `from`.
    fn relative(self, name: &str, words: &[&str]) -> Option<DynamicColor> {
        let (origin, rest) = words.split_first()?;
        let (space, letters, scale) = match name {
            "rgb" | "rgba" => ("srgb", "rgb", 255.0),
            "hsl" | "hsla" => ("hsl", "hsl", 1.0),
            "color" if rest.first()?.starts_with("xyz") => (rest[0], "xyz", 1.0),
            "color" => (rest[0], "rgb", 1.0),
            _ => (name, name.trim_start_matches("ok"), 1.0),
        };
        let [channels @ .., alpha] = self.read(origin)?.convert(space_named(space)?).components;
        let mut arguments = String::new();
        for piece in rest.join(" ").split_inclusive(|it| !is_name_letter(it)) {
            let word = piece.trim_end_matches(|it| !is_name_letter(it));
            let value = match letters.find(word) {
                Some(place) if word.len() == 1 => (channels.get(place)? * scale).to_string(),
                _ if word == "alpha" => alpha.to_string(),
                _ => word.to_owned(),
            };
            arguments.extend([&value, &piece[word.len()..]]);
        }
        if split(&arguments, '/').len() == 1 {
            arguments.push_str(&format!(" / {alpha}"));
        }
        self.absolute(&format!("{name}({arguments})"))
    }
}

/// A colour as `#rrggbb`, which every program reads, or with its alpha if it needs that. One that
/// sRGB does not reach is clipped, as browsers do.
pub fn hex(color: DynamicColor) -> String {
    let [red, green, blue, alpha] = color.to_alpha_color::<Srgb>().to_rgba8().to_u8_array();
    let opaque = format!("#{red:02x}{green:02x}{blue:02x}");
    if alpha == u8::MAX {
        opaque
    } else {
        format!("{opaque}{alpha:02x}")
    }
}

/// A name, a hexadecimal colour, or a function with commas. The `color` crate lacks the spelling
/// `grey`, and does not clamp the arguments of these as browsers do.
fn legacy(text: &str) -> Option<DynamicColor> {
    let color: svgtypes::Color = text.parse().ok()?;
    let color = AlphaColor::from_rgba8(color.red, color.green, color.blue, color.alpha);
    Some(DynamicColor::from_alpha_color(color))
}

fn space_named(name: &str) -> Option<ColorSpaceTag> {
    match name {
        "hsl" => Some(ColorSpaceTag::Hsl),
        "hwb" => Some(ColorSpaceTag::Hwb),
        "rec2020" => Some(ColorSpaceTag::Rec2020),
        _ => name.parse().ok(),
    }
}
