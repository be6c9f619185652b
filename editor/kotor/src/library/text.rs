//! The text that a library's files name by number, and names for new resources.

use super::Library;
use crate::{
    Table,
    formats::{Datum, ResName, ResType, Struct, Tlk},
    patch::FIRST_APPENDED_STRREF,
};

impl Library {
    /// Some text of the game's talk table, or of what the document adds to that.
    pub fn text(&self, strref: i32) -> Option<String> {
        if strref < FIRST_APPENDED_STRREF {
            return self.installation.as_ref()?.text(strref);
        }
        let added = Tlk::read(self.held(&Table::talk_table_name())?.clone()).ok()?;
        added.text(strref - FIRST_APPENDED_STRREF)
    }

    /// What the game shows for a localised field. An entry that cannot be looked up is given by its number.
    pub fn words(&self, fields: &Struct, label: &str) -> String {
        match (fields.get(label), fields.text(label)) {
            (Some(Datum::Localised(string)), own) if string.strref >= 0 => {
                self.text(string.strref).unwrap_or_else(|| {
                    if own.is_empty() {
                        format!("(Talk table {})", string.strref)
                    } else {
                        own.to_owned()
                    }
                })
            }
            (_, own) => own.to_owned(),
        }
    }

    /// Why a new resource cannot have a name, if it cannot.
    pub fn objection_to_new(&self, name: &ResName) -> Option<String> {
        let (stem, compiled) = (name.stem(), ResType::NCS.named(name.stem()));
        match ResName::objection(stem) {
            _ if stem.is_empty() => Some("Type a name".to_owned()),
            Some(objection) => Some(format!("“{stem}” {objection}")),
            None => (self.has(name) || name.kind() == ResType::NSS && self.has(&compiled))
                .then(|| format!("The module or the game already has {name}")),
        }
    }

    /// A name that nothing has, which is another one with a number at its end.
    pub fn free_name(&self, like: &ResName) -> ResName {
        let stem = like
            .stem()
            .trim_end_matches(|letter: char| letter.is_ascii_digit());
        let numbered = |number: u32| {
            let digits = format!("{number:03}");
            like.kind().named(
                &(String::from_iter(stem.chars().take(ResName::LONGEST - digits.len())) + &digits),
            )
        };
        (1..)
            .map(numbered)
            .find(|name| !self.has(name))
            .expect("some number is free")
    }
}
