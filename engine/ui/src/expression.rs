//! The arithmetic that number fields take.

use std::{error::Error, fmt};

/// The name of a unit, and what one of it is worth in the field's own unit.
pub type Unit<'a> = (&'a str, f64);

/// Why some text is not a number, in words for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ExpressionError(String);

struct Parser<'a> {
    rest: &'a str,
    units: &'a [Unit<'a>],
    depth: u32,
}

/// Works out text such as `1,5*2` or `(1 m − 20 cm) / 4`. The result is finite even as an `f32`.
pub fn evaluate(text: &str, units: &[Unit]) -> Result<f64, ExpressionError> {
    let mut parser = Parser {
        rest: text,
        units,
        depth: 0,
    };
    let value = parser.sum()?;
    match parser.rest.trim_start().chars().next() {
        Some(extra) => Err(ExpressionError(format!("`{extra}` does not belong here"))),
        None if (value as f32).is_finite() => Ok(value),
        None => Err(ExpressionError("that number is too large".to_owned())),
    }
}

impl Parser<'_> {
    /// Keeps a paste of many brackets from overflowing the stack.
    const DEEPEST: u32 = 64;
    const MINUS: [char; 2] = ['-', '\u{2212}'];

    fn sum(&mut self) -> Result<f64, ExpressionError> {
        let mut value = self.product()?;
        loop {
            if self.eat(&['+']) {
                value += self.product()?;
            } else if self.eat(&Self::MINUS) {
                value -= self.product()?;
            } else {
                return Ok(value);
            }
        }
    }

    fn product(&mut self) -> Result<f64, ExpressionError> {
        let mut value = self.factor()?;
        loop {
            if self.eat(&['*', '×']) {
                value *= self.factor()?;
            } else if self.eat(&['/', '÷']) {
                let divisor = self.factor()?;
                if divisor == 0.0 {
                    return Err(ExpressionError("cannot divide by zero".to_owned()));
                }
                value /= divisor;
            } else {
                return Ok(value);
            }
        }
    }

    fn factor(&mut self) -> Result<f64, ExpressionError> {
        self.depth += 1;
        if self.depth > Self::DEEPEST {
            return Err(ExpressionError(
                "too many brackets or signs in a row".to_owned(),
            ));
        }
        let value = if self.eat(&Self::MINUS) {
            -self.factor()?
        } else if self.eat(&['+']) {
            self.factor()?
        } else if self.eat(&['(']) {
            let inner = self.sum()?;
            if !self.eat(&[')']) {
                return Err(ExpressionError("a `)` is missing".to_owned()));
            }
            inner * self.unit()?
        } else {
            self.number()? * self.unit()?
        };
        self.depth -= 1;
        Ok(value)
    }

    fn number(&mut self) -> Result<f64, ExpressionError> {
        let mut digits = self
            .take(|c| c.is_ascii_digit() || c == '.' || c == ',')
            .replace(',', ".");
        if digits.is_empty() {
            return Err(ExpressionError(match self.rest.split_whitespace().next() {
                Some(word) => format!("`{word:.24}` is not a number"),
                None => "a number is missing".to_owned(),
            }));
        }
        if let Some(exponent) = self.rest.strip_prefix(['e', 'E']) {
            let unsigned = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
            let after = unsigned.trim_start_matches(|c: char| c.is_ascii_digit());
            if after.len() < unsigned.len() {
                digits.push_str(&self.rest[..self.rest.len() - after.len()]);
                self.rest = after;
            }
        }
        digits
            .parse()
            .map_err(|_| ExpressionError(format!("`{digits:.24}` is not a number")))
    }

    fn unit(&mut self) -> Result<f64, ExpressionError> {
        let units = self.units;
        let name = self.take(|c| c.is_alphabetic() || c == '°' || c == '%');
        match units
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
        {
            Some(&(_, factor)) => Ok(factor),
            None if name.is_empty() => Ok(1.0),
            None if units.is_empty() => {
                Err(ExpressionError(format!("`{name:.24}` is not a number")))
            }
            None => {
                let names: Vec<_> = units.iter().map(|(name, _)| *name).collect();
                Err(ExpressionError(format!(
                    "`{name:.24}` is not a unit here: use {}",
                    names.join(", ")
                )))
            }
        }
    }

    fn eat(&mut self, any_of: &[char]) -> bool {
        let rest = self.rest.trim_start().strip_prefix(any_of);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take(&mut self, belongs: fn(char) -> bool) -> &str {
        let text = self.rest.trim_start();
        self.rest = text.trim_start_matches(belongs);
        &text[..text.len() - self.rest.len()]
    }
}

impl fmt::Display for ExpressionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for ExpressionError {}
