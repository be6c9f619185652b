//! Values as SVG's attributes spell them.

use std::fmt;

use glam::{Affine2, Vec2};
use maquette_geom::Path;

/// A number to six significant digits, which hides the noise of changing units.
#[derive(Clone, Copy)]
pub struct Number(pub f32);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = f64::from(self.0);
        let decimals = (5.0 - value.abs().log10().floor()).clamp(2.0, 12.0);
        let grain = 10.0_f64.powi(decimals as i32);
        write!(f, "{}", (value * grain).round() / grain + 0.0)
    }
}

pub struct Pair(pub Vec2);

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Number(self.0.x), Number(self.0.y))
    }
}

pub struct Matrix(pub Affine2);

impl fmt::Display for Matrix {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, at] = [self.0.x_axis, self.0.y_axis, self.0.translation].map(Pair);
        write!(f, "matrix({x} {y} {at})")
    }
}

/// The value of a path's `d`.
pub struct Data<'a>(pub &'a Path);

impl fmt::Display for Data<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for contour in &self.0.contours {
            let Some(first) = contour.knots.first() else {
                continue;
            };
            write!(f, "M{}", Pair(first.at))?;
            for (index, segment) in contour.segments().enumerate() {
                let [_, first, second, to] = segment.0.map(Pair);
                if !segment.is_straight() {
                    write!(f, "C{first} {second} {to}")?;
                } else if index + 1 < contour.knots.len() {
                    write!(f, "L{to}")?;
                }
            }
            if contour.closed {
                f.write_str("Z")?;
            }
        }
        Ok(())
    }
}

pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: u8| (b' '..=b'~').contains(&byte) && !b"&<>\"".contains(&byte);
        if self.0.bytes().all(is_plain) {
            return f.write_str(self.0);
        }
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write most of these.
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => f.write_str(" "),
            _ => write!(f, "{letter}"),
        })
    }
}

/// The text of an element, with its line breaks and tabs.
pub struct Content<'a>(pub &'a str);

impl fmt::Display for Content<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for piece in self.0.split_inclusive(['\n', '\t']) {
            let words = piece.trim_end_matches(['\n', '\t']);
            write!(f, "{}{}", Escaped(words), &piece[words.len()..])?;
        }
        Ok(())
    }
}
