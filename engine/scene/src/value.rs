//! What a field can hold.

use maquette_geom::Color;
use serde::{Deserialize, Serialize};

/// The content of a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value {
    /// Nothing, as for a shape with no fill.
    None,
    /// Yes or no.
    Bool(bool),
    /// A number.
    Number(f64),
    /// Text, or the name of a choice.
    Text(String),
    /// A colour.
    Color(Color),
}

impl Value {
    pub(crate) fn check(&self) -> Result<(), &'static str> {
        match self {
            Self::Number(number) if !number.is_finite() => Err("its fields must be finite numbers"),
            _ => Ok(()),
        }
    }
}
