//! The fields of a RON struct whose type is not known, each as the text of its value.

use std::fmt;

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, Serialize, de};

use crate::config_file;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Fields(Vec<(String, String)>);

impl Fields {
    pub fn of(value: &impl Serialize) -> ron::Result<Self> {
        Ok(ron::from_str(&config_file::to_text(value)?)?)
    }

    /// A copy without the fields whose names are in `others`.
    pub fn without(&self, others: &Self) -> Self {
        let is_kept =
            |(name, _): &&(String, String)| others.0.iter().all(|(other, _)| other != name);
        Self(self.0.iter().filter(is_kept).cloned().collect())
    }

    /// A copy with the fields of `others` added, replacing any that have the same names.
    pub fn with(&self, others: &Self) -> Self {
        Self([self.without(others).0, others.0.clone()].concat())
    }

    pub fn to_ron(&self) -> String {
        let lines = self
            .0
            .iter()
            .map(|(name, value)| format!("    {name}: {value},\n"));
        format!("(\n{})", String::from_iter(lines))
    }
}

impl<'de> Deserialize<'de> for Fields {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Settings", &[], Self::default())
    }
}

impl<'de> de::Visitor<'de> for Fields {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a struct")
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut fields: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = fields.next_entry::<String, Box<RawValue>>()? {
            self.0.push((name, value.trim().get_ron().to_owned()));
        }
        Ok(self)
    }
}
