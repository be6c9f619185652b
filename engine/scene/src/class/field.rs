//! One field of a class.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::value_type::ValueType;
use crate::{Value, value::is_default};

/// A field of a class. An entity has its value among its own fields, unless that is the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ClassField {
    /// What files, scripts and games call it.
    pub key: String,
    /// What people call it, if that is not its key.
    #[serde(skip_serializing_if = "is_default")]
    label: String,
    /// What it holds or, if it is a list, what each item is.
    #[serde(rename = "type")]
    pub value_type: ValueType,
    /// Whether it holds any number of values.
    #[serde(rename = "list", skip_serializing_if = "is_default")]
    pub is_list: bool,
    /// The value of an entity that has none of its own. The path of a file is absolute in memory.
    #[serde(skip_serializing_if = "is_default")]
    pub default: Value,
    /// The keys that it had before, oldest first, under which older documents still hold its value.
    #[serde(skip_serializing_if = "is_default")]
    pub former_keys: Vec<String>,
    /// It matters only while another field has this text.
    #[serde(skip_serializing_if = "is_default")]
    pub when: Option<(String, String)>,
    /// The one game that it means anything to, if there is only one.
    #[serde(skip_serializing_if = "is_default")]
    pub game: Option<String>,
    /// The values of its enum.
    #[serde(skip)]
    pub(super) choices: Vec<String>,
    /// The names that those values had before, each with its present one.
    #[serde(skip)]
    pub(super) former_choices: BTreeMap<String, String>,
}

impl ClassField {
    /// A field whose default becomes the plainest value of its type once it is among [`Classes`](crate::Classes).
    pub fn new(key: impl Into<String>, value_type: ValueType) -> Self {
        Self {
            key: key.into(),
            value_type,
            ..Self::default()
        }
    }

    /// What people call it.
    pub fn label(&self) -> &str {
        if self.label.is_empty() {
            &self.key
        } else {
            &self.label
        }
    }

    /// The values of its enum. A field of any other type has none.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// The value that a new item of its list starts with.
    pub fn blank_item(&self) -> Value {
        self.value_type.blank(&self.choices)
    }

    /// A value as this field holds it, if it can. A fraction is rounded for a whole number.
    pub fn accept(&self, value: &Value) -> Option<Value> {
        let accept = |item| self.value_type.accept(item, &self.choices);
        match value {
            Value::List(items) if self.is_list => items
                .iter()
                .map(accept)
                .collect::<Option<_>>()
                .map(Value::List),
            single => accept(single).filter(|_| !self.is_list),
        }
    }

    /// As much of a value as this field can hold. A list loses only the items that do not suit it.
    pub fn usable_part(&self, value: &Value) -> Option<Value> {
        match value {
            Value::List(items) if self.is_list => {
                let accepted = items
                    .iter()
                    .filter_map(|item| self.value_type.accept(item, &self.choices));
                Some(Value::List(accepted.collect()))
            }
            other => self.accept(other),
        }
    }

    /// Whether the field can hold a value exactly as it is.
    pub fn fits(&self, value: &Value) -> bool {
        self.accept(value).as_ref() == Some(value)
    }

    /// A value that was written for another type or an older enum, if this field can hold all of it.
    pub fn convert(&self, value: &Value) -> Option<Value> {
        let convert = |item| {
            let mut item = self.value_type.translate(item)?;
            if let Value::Text(text) = &mut item
                && let Some(present) = self.former_choices.get(text)
            {
                text.clone_from(present);
            }
            let accepted = self.value_type.accept(&item, &self.choices)?;
            (!matches!(item, Value::Number(_)) || accepted == item).then_some(accepted)
        };
        match (self.is_list, value.items()) {
            (true, [Value::None]) => Some(Value::List(Vec::new())),
            (true, items) => items
                .iter()
                .map(convert)
                .collect::<Option<_>>()
                .map(Value::List),
            (false, []) => Some(self.blank_item()),
            (false, [only]) => convert(only),
            (false, _) => None,
        }
    }

    /// Makes the default a value of the field's type, keeping as much of it as fits.
    pub(super) fn settle_default(&mut self) {
        let clamped = match (&self.default, self.value_type.range()) {
            (&Value::Number(number), Some(range)) => {
                self.accept(&Value::Number(number.max(*range.start()).min(*range.end())))
            }
            _ => None,
        };
        self.default = match self.convert(&self.default).or(clamped) {
            Some(default) => default,
            None if self.is_list => Value::List(Vec::new()),
            None => self.blank_item(),
        };
    }
}
