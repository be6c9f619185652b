//! Lengths, angles and sums of them, as numbers of pixels or degrees.

use glam::DVec2;

use super::syntax::{function, outermost, split};

/// The functions that [`Units::evaluate`] knows.
pub const FUNCTIONS: [&str; 4] = ["calc", "min", "max", "clamp"];

/// The size of text, in pixels, where nothing sets it. It is a browser's.
pub const DEFAULT_FONT_SIZE: f64 = 16.0;

/// What the relative units stand for at an element, in pixels.
#[derive(Clone, Copy)]
pub struct Units {
    pub font_size: f64,
    pub page: DVec2,
}

impl Units {
    /// The value of a quantity or a calculation, in which 100% is `whole`.
    pub fn evaluate(self, text: &str, whole: f64) -> Option<f64> {
        let value = match function(text) {
            None => self.quantity(text, whole)?,
            Some((name, arguments)) => {
                let values = split(arguments, ',').into_iter();
                let values: Vec<_> = values
                    .map(|it| self.sum(it, whole))
                    .collect::<Option<_>>()?;
                match (&*name.to_ascii_lowercase(), &values[..]) {
                    ("calc" | "", &[value]) => value,
                    ("min", _) => values.into_iter().reduce(f64::min)?,
                    ("max", _) => values.into_iter().reduce(f64::max)?,
                    ("clamp", &[least, value, most]) => value.min(most).max(least),
                    _ => return None,
                }
            }
        };
        value.is_finite().then_some(value)
    }

    fn sum(self, text: &str, whole: f64) -> Option<f64> {
        // A sign is an operator only if a space follows it.
        let operators = outermost(text).filter(|&(at, letter)| match letter {
            '+' | '-' => text[at + 1..].starts_with(char::is_whitespace),
            _ => matches!(letter, '*' | '/'),
        });
        let (mut total, mut term, mut start, mut operator) = (0.0, 0.0, 0, '+');
        for (end, next) in operators.chain([(text.len(), '+')]) {
            let value = self.evaluate(text[start..end].trim(), whole)?;
            match operator {
                '*' => term *= value,
                '/' => term /= value,
                '+' => (total, term) = (total + term, value),
                _ => (total, term) = (total + term, -value),
            }
            (start, operator) = (end + 1, next);
        }
        Some(total + term)
    }

    fn quantity(self, text: &str, whole: f64) -> Option<f64> {
        let digits = text.trim_end_matches(|it: char| it.is_ascii_alphabetic() || it == '%');
        let unit = match &*text[digits.len()..].to_ascii_lowercase() {
            "pi" if digits.is_empty() => return Some(std::f64::consts::PI),
            "" | "px" | "deg" => 1.0,
            "%" => whole / 100.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 96.0 / 25.4,
            "q" => 96.0 / 101.6,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "em" => self.font_size,
            "ex" | "ch" => self.font_size / 2.0,
            "rem" => DEFAULT_FONT_SIZE,
            "vw" => self.page.x / 100.0,
            "vh" => self.page.y / 100.0,
            "vmin" => self.page.min_element() / 100.0,
            "vmax" => self.page.max_element() / 100.0,
            "rad" => 1.0_f64.to_degrees(),
            "grad" => 0.9,
            "turn" => 360.0,
            _ => return None,
        };
        Some(digits.parse::<f64>().ok()? * unit)
    }
}
