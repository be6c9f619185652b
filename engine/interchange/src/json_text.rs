//! Other programs' JSON: reading it with the place of any fault, and changing it in place.
//!
//! A change leaves every other byte as it was, so the file still looks as its own program wrote it.

use std::{
    collections::{BTreeMap, VecDeque},
    path::Path,
};

use maquette_scene::FileError;
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value as Json, value::RawValue};

/// The keys that tell an item of an array from the others. The first that an item has is used.
const IDENTITIES: [&[&str]; 9] = [
    &["iid"],
    &["id"],
    &["uid"],
    &["defUid"],
    &["d"],
    &["firstgid"],
    &["fileName"],
    &["name"],
    &["x", "y"],
];

/// A new object that is no longer than this goes on one line.
const LONGEST_LINE: usize = 160;
/// How many numbers go on each line of a new array.
const NUMBERS_TO_A_LINE: usize = 35;

/// Reads the text of a file that should be `what`, such as "an LDtk project".
pub fn parse<T: DeserializeOwned>(text: &str, path: &Path, what: &str) -> Result<T, FileError> {
    if text.trim().is_empty() {
        return Err(FileError::new(path, "it is empty"));
    }
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        let cause = message
            .rsplit_once(" at line ")
            .map_or(&*message, |(cause, _)| cause);
        let cause = String::from_iter(cause.chars().take(200));
        let cause = if error.is_eof() {
            "it ends before its JSON does; it may have been cut short".to_owned()
        } else if error.is_data() {
            format!("it is not {what}: {cause}")
        } else {
            format!("it is not well-formed JSON: {cause}")
        };
        FileError::new(path, cause).at(error.line(), Some(error.column().max(1)))
    })
}

/// A number as JavaScript would write it: a whole one has no fraction.
pub fn number(number: f64) -> Json {
    match number.fract() == 0.0 && number.abs() < 9e15 {
        true => (number as i64).into(),
        false => number.into(),
    }
}

/// The line ending that a text uses first.
pub fn line_ending(text: &str) -> &'static str {
    match text.find(['\r', '\n']).map(|at| &text[at..]) {
        Some(rest) if rest.starts_with("\r\n") => "\r\n",
        Some(rest) if rest.starts_with('\r') => "\r",
        _ => "\n",
    }
}

/// Makes the changes that turn `old` into `new` in a text that says what `old` does, and may say more.
/// The keys of new objects go in `key_order`, or else in that of the alphabet.
pub fn patched(source: &str, old: &Json, new: &Json, key_order: &[&str]) -> String {
    let body = source.trim();
    let start = source.len() - source.trim_start().len();
    let mut patcher = Patcher {
        source,
        key_order,
        line_ending: if body.contains(['\r', '\n']) {
            line_ending(body)
        } else {
            ""
        },
        step: if body.contains('\t') { "\t" } else { " " },
        out: source[..start].to_owned(),
    };
    patcher.value(body, old, new);
    patcher.out + &source[start + body.len()..]
}

/// A whole new text, with tabs.
pub fn spelled(json: &Json, key_order: &[&str]) -> String {
    let mut patcher = Patcher {
        source: "",
        key_order,
        line_ending: "\n",
        step: "\t",
        out: String::new(),
    };
    patcher.spell(json, "", true);
    patcher.out
}

struct Patcher<'a> {
    source: &'a str,
    key_order: &'a [&'a str],
    /// It is empty if the source is all on one line.
    line_ending: &'a str,
    /// One level of indentation.
    step: &'a str,
    out: String,
}

/// An item of an array, or a member of an object, as the source spells it.
struct Item<'a> {
    /// The bracket or the comma before it, with the blanks around that.
    lead: &'a str,
    /// A member's key and colon.
    label: &'a str,
    value: &'a str,
}

/// What goes in one place of a patched array or object.
enum Entry<'a> {
    /// The item of the source that has this place, with its old and its new value if it may differ.
    Kept(usize, Option<(&'a Json, &'a Json)>),
    New(Option<&'a str>, &'a Json),
}

impl<'a> Patcher<'a> {
    fn value(&mut self, text: &'a str, old: &Json, new: &Json) {
        let is_done = match (old, new) {
            _ if old == new => return self.out.push_str(text),
            (Json::Object(old), Json::Object(new)) => self.object(text, old, new),
            (Json::Array(old), Json::Array(new)) => self.array(text, old, new),
            _ => None,
        };
        match (is_done, new) {
            (Some(()), _) => {}
            // Tiled escapes the slashes of base64.
            (None, Json::String(_)) if text.contains("\\/") => {
                self.out.push_str(&new.to_string().replace('/', "\\/"))
            }
            (None, _) => self.spell(new, self.indentation_of(text), false),
        }
    }

    fn object(
        &mut self,
        text: &'a str,
        old: &Map<String, Json>,
        new: &Map<String, Json>,
    ) -> Option<()> {
        let members: BTreeMap<String, &RawValue> = serde_json::from_str(text).ok()?;
        let mut in_order = Vec::from_iter(members.iter().map(|(key, raw)| (key, raw.get())));
        in_order.sort_by_key(|(_, value)| value.as_ptr());
        let added = new
            .iter()
            .filter(|&(key, value)| !members.contains_key(key) && old.get(key) != Some(value));
        let mut added = added.map(|(key, value)| (key.as_str(), value)).peekable();
        let mut entries = Vec::new();
        for (place, &(key, _)) in in_order.iter().enumerate() {
            while let Some((key, value)) =
                added.next_if(|(other, _)| self.key_order.is_empty() && *other < key.as_str())
            {
                entries.push(Entry::New(Some(key), value));
            }
            entries.extend(match (old.get(key), new.get(key)) {
                (Some(_), None) => None,
                (old, new) => Some(Entry::Kept(
                    place,
                    new.map(|new| (old.unwrap_or(&Json::Null), new)),
                )),
            });
        }
        entries.extend(added.map(|(key, value)| Entry::New(Some(key), value)));
        self.container(text, in_order.into_iter().map(|(_, value)| value), entries)
    }

    fn array(&mut self, text: &'a str, old: &[Json], new: &[Json]) -> Option<()> {
        let values: Vec<&RawValue> = serde_json::from_str(text).ok()?;
        if values.len() != old.len() {
            return None;
        }
        let mut places = FxHashMap::<_, VecDeque<_>>::default();
        for (place, item) in old.iter().enumerate() {
            places.entry(identity(item)).or_default().push_back(place);
        }
        let entry = |item| match places
            .get_mut(&identity(item))
            .and_then(VecDeque::pop_front)
        {
            Some(place) => Entry::Kept(place, Some((&old[place], item))),
            None => Entry::New(None, item),
        };
        let entries = new.iter().map(entry).collect();
        self.container(text, values.into_iter().map(RawValue::get), entries)
    }

    /// Writes an array or an object whose source has these values. It does nothing, and returns
    /// `None`, if that is empty or is to be.
    fn container(
        &mut self,
        text: &'a str,
        values: impl Iterator<Item = &'a str>,
        entries: Vec<Entry>,
    ) -> Option<()> {
        let mut end = 0;
        let items = Vec::from_iter(values.map(|value| {
            let start = value.as_ptr().addr() - text.as_ptr().addr();
            let before = &text[std::mem::replace(&mut end, start + value.len())..start];
            let (lead, label) = before.split_at(before.find('"').unwrap_or(before.len()));
            Item { lead, label, value }
        }));
        let (first, last) = (
            items.first().filter(|_| !entries.is_empty())?,
            items.last()?,
        );
        let only_gap = match &first.lead[1..] {
            "" if !self.line_ending.is_empty() => ", ".to_owned(),
            blanks => format!(",{blanks}"),
        };
        // Numbers come several to a line, so new ones repeat the gaps of the first line.
        let breaks = |item: &Item| item.lead.contains(['\r', '\n']);
        let period = items[1..]
            .iter()
            .position(breaks)
            .map_or(1, |place| place + 1);
        let usual_gap = |place: usize| {
            items
                .get(1 + (place - 1) % period)
                .map_or(&*only_gap, |item| item.lead)
        };
        let colon = last.label.rsplit('"').next().unwrap_or(":");
        for (place, entry) in entries.into_iter().enumerate() {
            self.out.push_str(match entry {
                _ if place == 0 => first.lead,
                Entry::Kept(own @ 1.., _) => items[own].lead,
                _ => usual_gap(place),
            });
            match entry {
                Entry::Kept(own, change) => {
                    self.out.push_str(items[own].label);
                    match change {
                        Some((old, new)) => self.value(items[own].value, old, new),
                        None => self.out.push_str(items[own].value),
                    }
                }
                Entry::New(key, value) => {
                    self.out
                        .extend(key.map(|key| format!("{}{colon}", Json::from(key))));
                    let is_like_siblings = key.is_none() && last.value.contains(['\r', '\n']);
                    match value.is_array() || value.is_object() {
                        true => {
                            self.spell(value, self.indentation_of(last.value), is_like_siblings)
                        }
                        false => self.out.push_str(&value.to_string()),
                    }
                }
            }
        }
        self.out.push_str(&text[end..]);
        Some(())
    }

    /// The blanks at the start of the line that a part of the source starts on.
    fn indentation_of(&self, text: &str) -> &'a str {
        let before = &self.source[..text.as_ptr().addr() - self.source.as_ptr().addr()];
        // A line of cells can be megabytes long, and is not searched to its start for each of them.
        let nearest = before
            .bytes()
            .rev()
            .take(4096)
            .position(|byte| matches!(byte, b'\r' | b'\n'));
        let line = nearest.map_or("", |length| &before[before.len() - length..]);
        &line[..line.len() - line.trim_start().len()]
    }

    /// `is_open` puts each member of an object on a line of its own, however short it is.
    fn spell(&mut self, json: &Json, indentation: &str, is_open: bool) {
        let is_plain = |json: &Json| !json.is_array() && !json.is_object();
        let (brackets, mut items): (_, Vec<_>) = match json {
            Json::Array(items) => (["[", "]"], items.iter().map(|item| (None, item)).collect()),
            Json::Object(members) => (
                ["{", "}"],
                members
                    .iter()
                    .map(|(key, item)| (Some(key), item))
                    .collect(),
            ),
            _ => return self.out.push_str(&json.to_string()),
        };
        let rank = |key: &String| {
            self.key_order
                .iter()
                .position(|known| known == key)
                .unwrap_or(usize::MAX)
        };
        items.sort_by_key(|(key, _)| key.map(rank));
        let space = if self.line_ending.is_empty() { "" } else { " " };
        let is_numbers = json.is_array() && items.iter().all(|(_, item)| is_plain(item));
        let is_one_line = match json {
            _ if items.is_empty() || self.line_ending.is_empty() => true,
            Json::Array(_) => is_numbers && items.len() <= NUMBERS_TO_A_LINE,
            _ => {
                let is_flat = |item: &Json| {
                    item.as_array()
                        .map_or(is_plain(item), |list| list.iter().all(is_plain))
                };
                !is_open
                    && items.iter().all(|(_, item)| is_flat(item))
                    && json.to_string().len() <= LONGEST_LINE
            }
        };
        let inner = format!("{indentation}{}", self.step);
        let padding = if json.is_object() && !items.is_empty() {
            space
        } else {
            ""
        };
        self.out.push_str(brackets[0]);
        for (place, (key, item)) in items.into_iter().enumerate() {
            self.out.extend((place > 0).then_some(','));
            match is_one_line || is_numbers && place % NUMBERS_TO_A_LINE > 0 {
                true => self.out.push_str(padding),
                false => self.out.extend([self.line_ending, &inner]),
            }
            self.out
                .extend(key.map(|key| format!("{}:{space}", Json::from(key.as_str()))));
            self.spell(item, &inner, false);
        }
        match is_one_line {
            true => self.out.push_str(padding),
            false => self.out.extend([self.line_ending, indentation]),
        }
        self.out.push_str(brackets[1]);
    }
}

/// What an item of an array is known by. Items that have nothing of the kind go by their order.
fn identity(item: &Json) -> Option<String> {
    let members = item.as_object()?;
    let keys = IDENTITIES
        .iter()
        .find(|keys| members.contains_key(keys[0]))?;
    Some(keys.iter().map(|&key| format!("{} ", item[key])).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(source: &str, new: &str, expected: &str) {
        let [old, new] = [source, new].map(|text| serde_json::from_str(text).unwrap());
        assert_eq!(patched(source, &old, &new, &[]), expected);
    }

    #[test]
    fn only_what_differs_is_spelled_again() {
        check(
            "{ \"b\":1.50,\r\n \"a\":[1, 2,\r\n 3]}\r\n",
            r#"{"a":[1,7,3],"b":1.5}"#,
            "{ \"b\":1.50,\r\n \"a\":[1, 7,\r\n 3]}\r\n",
        );
        check(
            r#"{"a":1,"c":[]}"#,
            r#"{"b":2,"c":[{"x":1}]}"#,
            r#"{"b":2,"c":[{"x":1}]}"#,
        );
    }

    #[test]
    fn items_are_followed_as_they_are_added_removed_and_moved() {
        check(
            "[\n\t{\"id\":1},\n\t{\"id\" : 2},\n\t{\"id\":  3}\n]",
            r#"[{"id":3},{"id":4,"p":[1,2]},{"id":2}]"#,
            "[\n\t{\"id\":  3},\n\t{ \"id\": 4, \"p\": [1,2] },\n\t{\"id\" : 2}\n]",
        );
        check("[\n1,2,\n3,4\n]", "[1,2,3,4,5,6]", "[\n1,2,\n3,4,\n5,6\n]");
    }
}
