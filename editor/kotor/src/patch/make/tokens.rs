//! The tokens that stand for numbers which only the player's game can settle.

use std::collections::BTreeMap;

use crate::patch::values::{MEMORY, STRREF};

#[derive(Clone, Debug, Default)]
pub struct Tokens {
    /// The token of each new row, by the resref of its table and its place in the edited one.
    rows: BTreeMap<(String, usize), String>,
    /// The token of each new string, by the number that it has in the edited version.
    strings: BTreeMap<i32, String>,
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

    /// Notes which entry of the patch's own table a new string is.
    pub fn note_string(&mut self, strref: i32, index: usize) {
        self.strings.insert(strref, format!("{STRREF}{index}"));
    }

    pub fn of_row(&self, table: &str, row: usize) -> Option<&String> {
        self.rows.get(&(table.to_owned(), row))
    }

    pub fn of_string(&self, strref: i32) -> Option<&String> {
        self.strings.get(&strref)
    }
}
