//! The types of a class's fields, and how a value of one type becomes a value of another.

use std::{ops::RangeInclusive, str::FromStr};

use glam::Vec3;
use maquette_geom::Color;
use serde::{Deserialize, Serialize};

use crate::{Unit, Value};

/// Up to here, a double holds every whole number.
const LARGEST: f64 = 9e15;

/// What a field of a class holds, or each item of it if it is a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum ValueType {
    /// Any number within a range.
    Number {
        /// The least that it can be.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        min: Option<f64>,
        /// The most that it can be.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max: Option<f64>,
    },
    /// A whole number within a range.
    Whole {
        /// The least that it can be.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        min: Option<f64>,
        /// The most that it can be.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        max: Option<f64>,
    },
    /// A number that is shown in a unit, and keeps to that unit's range.
    Measure(Unit),
    /// Yes or no.
    Flag,
    /// Any text.
    #[default]
    Text,
    /// A colour.
    Color,
    /// A value of the enum that has this name, as text.
    Enum(String),
    /// The path of a file from the document's folder, as text. It is empty for no file.
    File,
    /// A [place](Value::Point).
    Point,
    /// Another node, or [`Value::None`].
    Reference,
}

impl ValueType {
    /// The numbers that it takes, if it takes any.
    pub fn range(&self) -> Option<RangeInclusive<f64>> {
        match *self {
            Self::Number { min, max } => Some(min.unwrap_or(-LARGEST)..=max.unwrap_or(LARGEST)),
            Self::Whole { min, max } => {
                Some(min.unwrap_or(-LARGEST).ceil()..=max.unwrap_or(LARGEST).floor())
            }
            Self::Measure(unit) => Some(unit.range()),
            _ => None,
        }
    }

    /// Whether it takes only whole numbers.
    pub fn is_whole(&self) -> bool {
        matches!(self, Self::Whole { .. } | Self::Measure(Unit::Whole))
    }

    /// The plainest value that it takes. `choices` are the values of its enum.
    pub(super) fn blank(&self, choices: &[String]) -> Value {
        if let Some(range) = self.range() {
            return Value::Number(0.0_f64.max(*range.start()).min(*range.end()));
        }
        match self {
            Self::Flag => Value::Bool(false),
            Self::Color => Value::Color(Color::WHITE),
            Self::Point => Value::Point(Vec3::ZERO),
            Self::Reference => Value::None,
            _ => Value::Text(choices.first().cloned().unwrap_or_default()),
        }
    }

    /// A value as this type holds it, if it can. A fraction is rounded for a whole number.
    pub(super) fn accept(&self, value: &Value, choices: &[String]) -> Option<Value> {
        match (self, value) {
            (_, &Value::Number(number)) => {
                let number = if self.is_whole() {
                    number.round()
                } else {
                    number
                };
                (self.range()?.contains(&number)).then_some(Value::Number(number))
            }
            (Self::Enum(_), Value::Text(text)) => {
                let exact = choices.iter().find(|&choice| choice == text);
                let alike = || {
                    choices
                        .iter()
                        .find(|choice| choice.eq_ignore_ascii_case(text))
                };
                exact.or_else(alike).cloned().map(Value::Text)
            }
            (Self::Text | Self::File, Value::Text(_))
            | (Self::Flag, Value::Bool(_))
            | (Self::Color, Value::Color(_))
            | (Self::Point, Value::Point(_))
            | (Self::Reference, Value::Node(_) | Value::None) => Some(value.clone()),
            _ => None,
        }
    }

    /// A value of another type as one of this type, if that says the same. It may be out of range.
    pub(super) fn translate(&self, value: &Value) -> Option<Value> {
        let is_number = self.range().is_some();
        Some(match (self, value) {
            (_, Value::Text(text)) if is_number => Value::Number(exactly(text)?),
            (_, &Value::Bool(is_on)) if is_number => Value::Number(u8::from(is_on).into()),
            (Self::Flag, &Value::Number(number @ (0.0 | 1.0))) => Value::Bool(number == 1.0),
            (Self::Flag, Value::Text(text)) => Value::Bool(exactly(text)?),
            (Self::Color, Value::Text(text)) => Value::Color(exactly(text)?),
            (Self::Text | Self::Enum(_), Value::Number(number)) => Value::Text(number.to_string()),
            (Self::Text | Self::Enum(_), Value::Bool(is_on)) => Value::Text(is_on.to_string()),
            (Self::Text, Value::Color(color)) => Value::Text(color.to_string()),
            _ => value.clone(),
        })
    }
}

/// The value that some text spells, if the same text can be had back from it, as `007` cannot.
fn exactly<T: FromStr + ToString>(text: &str) -> Option<T> {
    text.parse()
        .ok()
        .filter(|value: &T| value.to_string().eq_ignore_ascii_case(text))
}
