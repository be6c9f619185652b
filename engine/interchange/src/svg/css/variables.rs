//! Custom properties, and the `var()` that reads them.

use std::{collections::BTreeMap, rc::Rc};

use super::syntax::{function, is_shallow, replace_calls};

/// Variables that each name the last one twice would otherwise fill any memory.
const LONGEST_VALUE: usize = 1 << 16;

/// The most variables of one element that may stand for each other in a row.
const LONGEST_CHAIN: usize = 256;

/// The variables that an element sets, with no `var()` left in them, and those that it inherits.
#[derive(Default)]
pub struct Variables {
    /// One that refers to itself or to nothing has no value.
    own: BTreeMap<String, Option<String>>,
    inherited: Option<Rc<Self>>,
}

impl Variables {
    /// Those of a child that declares some of its own, given by name.
    pub fn with(self: &Rc<Self>, mut declared: BTreeMap<&str, &str>) -> Rc<Self> {
        declared.retain(|_, value| !matches!(*value, "inherit" | "unset"));
        if declared.is_empty() {
            return self.clone();
        }
        let mut child = Self {
            own: BTreeMap::new(),
            inherited: Some(self.clone()),
        };
        while let Some((&name, _)) = declared.first_key_value() {
            child.define(name, &mut declared, 0);
        }
        Rc::new(child)
    }

    /// A value with each `var()` replaced. `None` if one has neither a value nor a fallback.
    pub fn substitute(&self, value: &str) -> Option<String> {
        substitute(value, &mut |name| self.get(name))
    }

    fn get(&self, name: &str) -> Option<String> {
        match self.own.get(name) {
            Some(value) => value.clone(),
            None => self.inherited.as_ref()?.get(name),
        }
    }

    /// Works out a variable that is still among the `declared`, after those that it refers to.
    fn define(&mut self, name: &str, declared: &mut BTreeMap<&str, &str>, chain: usize) {
        let Some(text) = declared.remove(name) else {
            return;
        };
        self.own.insert(name.to_owned(), None);
        if text != "initial" && chain < LONGEST_CHAIN {
            let value = substitute(text, &mut |other| {
                self.define(other, declared, chain + 1);
                self.get(other)
            });
            self.own.insert(name.to_owned(), value);
        }
    }
}

fn substitute(value: &str, look_up: &mut dyn FnMut(&str) -> Option<String>) -> Option<String> {
    if !is_shallow(value) {
        return None;
    }
    let mut length = 0;
    let whole = replace_calls(value, &["var"], &mut |call| {
        let (_, arguments) = function(call)?;
        let part = match arguments.split_once(',') {
            Some((name, fallback)) => {
                look_up(name.trim()).or_else(|| substitute(fallback.trim(), look_up))
            }
            None => look_up(arguments),
        }?;
        length += part.len();
        (length <= LONGEST_VALUE).then_some(part)
    });
    whole.filter(|whole| is_shallow(whole))
}
