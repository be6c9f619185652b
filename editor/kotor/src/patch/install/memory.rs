//! What a patch's tokens have come to stand for.

use std::collections::BTreeMap;

use crate::{
    formats::Fault,
    patch::{
        ini::{Entry, number_after},
        values::{MEMORY, STRREF},
    },
};

#[derive(Default)]
pub struct Memory {
    /// The values of the tokens `2DAMEMORYn`.
    pub values: BTreeMap<usize, String>,
    /// The values of the tokens `StrRefn`.
    pub strings: BTreeMap<usize, usize>,
}

impl Memory {
    /// The value of an entry, or what that stands for if it is a token.
    pub fn expand(&self, entry: &Entry) -> Result<String, Fault> {
        let unset = || entry.fault(format!("{} has not been given a value yet", entry.value));
        self.value_of(&entry.value)
            .map_or(Ok(entry.value.clone()), |value| value.ok_or_else(unset))
    }

    /// A script's source with each `#TOKEN#` that has a value replaced by that.
    pub fn fill_in(&self, source: String) -> String {
        let (mut filled, mut rest) = (String::with_capacity(source.len()), source.as_str());
        while let Some((before, after)) = rest.split_once('#') {
            let token = after
                .split_once('#')
                .and_then(|(token, after)| Some((self.value_of(token)??, after)));
            let (text, after) = token.unwrap_or(("#".to_owned(), after));
            filled.extend([before, &text]);
            rest = after;
        }
        filled + rest
    }

    /// `None` if the text is not a token, and `Some(None)` if it is one that has no value.
    fn value_of(&self, text: &str) -> Option<Option<String>> {
        let value = |token| self.values.get(&token).cloned();
        let string = |token| self.strings.get(&token).map(usize::to_string);
        number_after(text, MEMORY)
            .map(value)
            .or_else(|| number_after(text, STRREF).map(string))
    }
}
