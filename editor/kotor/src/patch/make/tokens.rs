//! The tokens that stand for numbers which only the player's game can settle.

use std::collections::BTreeMap;

use crate::{
    formats::TlkEntry,
    patch::values::{MEMORY, STRREF},
};

#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// The token of each new row, by the resref of its table and its place in the edited one.
    rows: BTreeMap<(String, usize), String>,
    /// The token of each new string, by the number that it has in the edited version.
    strings: BTreeMap<i32, String>,
    /// The entries of the patch's own talk table.
    pub texts: Vec<TlkEntry>,
    count: usize,
}

impl Tokens {
    /// A token that nothing else has.
    pub fn fresh(&mut self) -> String {
        self.count += 1;
        format!("{MEMORY}{}", self.count)
    }

    /// Gives a new row a token, and returns that.
    pub fn note_row(&mut self, table: &str, row: usize) -> String {
        let token = self.fresh();
        self.rows.insert((table.to_owned(), row), token.clone());
        token
    }

    /// Adds a string to the patch's talk table, and returns its token. `strref` is the number that it has
    /// in the edited version, if it has one.
    pub fn add_string(&mut self, strref: Option<i32>, entry: TlkEntry) -> String {
        let token = format!("{STRREF}{}", self.texts.len());
        self.texts.push(entry);
        self.strings
            .extend(strref.map(|strref| (strref, token.clone())));
        token
    }

    pub fn of_row(&self, table: &str, row: usize) -> Option<&String> {
        self.rows.get(&(table.to_owned(), row))
    }

    pub fn of_string(&self, strref: i32) -> Option<&String> {
        self.strings.get(&strref)
    }
}
