//! The nouns and the fields that sentences about one level can use.

use std::collections::BTreeSet;

use maquette_scene::{Class, ClassField, ValueType};
use rustc_hash::FxHashSet;

use super::{
    lexicon::{self, CHOICE_SYNONYMS, COLOURS, COMMON_FIELDS, FIELD_SYNONYMS},
    words::{Word, key_of, key_of_name, words_of_name},
};

/// The key of the noun for any room.
pub const ROOM: &str = "room";

/// All but `spellings` are sets of [keys](key_of).
#[derive(Default)]
pub struct Vocabulary {
    pub nouns: FxHashSet<String>,
    /// The nouns that can name a room.
    pub rooms: FxHashSet<String>,
    pub fields: FxHashSet<String>,
    /// The fields that hold yes or no.
    pub flags: FxHashSet<String>,
    /// The values of enums.
    pub choices: FxHashSet<String>,
    /// Every word of all those, in lower case.
    pub spellings: BTreeSet<String>,
}

/// The keys by which a node can be asked for.
pub struct NameKeys {
    pub whole: String,
    /// The keys of the name without its number, and of its last words: "hall" for "Great Hall 2".
    pub partial: Vec<String>,
}

impl Vocabulary {
    /// The everyday words, and those of some classes.
    pub fn new<'a>(classes: impl Iterator<Item = &'a Class>) -> Self {
        let mut known = Self::default();
        for noun in lexicon::nouns().map(|(noun, _)| noun).chain([ROOM]) {
            known.add_noun(noun);
        }
        known.rooms.insert(ROOM.to_owned());
        let synonyms = FIELD_SYNONYMS.iter().flat_map(|(_, others)| *others);
        COMMON_FIELDS
            .iter()
            .chain(synonyms)
            .for_each(|name| known.add_field(name));
        known
            .flags
            .extend(["visible", "locked", "looping"].map(key_of_name));
        let choices = CHOICE_SYNONYMS.iter().flat_map(|(_, others)| *others);
        known
            .choices
            .extend(choices.map(|choice| key_of_name(choice)));
        known
            .spellings
            .extend(COLOURS.map(|(name, _)| name.to_owned()));
        for class in classes {
            known.add_noun(&class.id);
            known.add_noun(class.title());
            for field in sayable_fields(class) {
                // A link has a field `to`, which as a word would fit almost anywhere.
                for name in names_of(field).into_iter().filter(|&name| name != "to") {
                    known.add_field(name);
                    known
                        .flags
                        .extend((field.value_type == ValueType::Flag).then(|| key_of_name(name)));
                }
                for choice in field.choices() {
                    let key = known.spell(choice);
                    known.choices.insert(key);
                }
            }
        }
        known
    }

    pub fn add_noun(&mut self, noun: &str) {
        let key = self.spell(noun);
        self.nouns.insert(key);
    }

    pub fn add_field(&mut self, name: &str) {
        let key = self.spell(name);
        self.fields.insert(key);
    }

    /// Adds the name of a node, and returns the keys that it goes by.
    pub fn add_name(&mut self, name: &str, is_room: bool) -> NameKeys {
        let whole = self.spell(name);
        // "North wall, left" is a wall.
        let words = words_of_name(name.split([',', '(']).next().unwrap_or(name));
        let is_lettered = |word: &Word| word.number().is_none();
        let stem = &words[..words
            .iter()
            .rposition(is_lettered)
            .map_or(0, |last| last + 1)];
        let starts = (0..stem.len()).filter(|&start| is_lettered(&stem[start]));
        let mut partial = Vec::from_iter(starts.map(|start| key_of(&stem[start..])));
        if is_room {
            let with_room = Vec::from_iter(partial.iter().map(|key| format!("{key}{ROOM}")));
            partial.extend(with_room);
            partial.extend(
                partial
                    .iter()
                    .any(|key| key == "corridor")
                    .then(|| "hallway".to_owned()),
            );
            partial.extend(key_of(stem).strip_suffix(ROOM).map(str::to_owned));
            self.rooms.extend(partial.iter().chain([&whole]).cloned());
        }
        self.nouns.extend(partial.iter().chain([&whole]).cloned());
        NameKeys { whole, partial }
    }

    /// Notes the words of a name, and returns its key.
    fn spell(&mut self, name: &str) -> String {
        let words = words_of_name(name);
        let key = key_of(&words);
        self.spellings.extend(
            words
                .into_iter()
                .filter(|word| word.number().is_none())
                .map(|word| word.text),
        );
        key
    }
}

/// The fields that sentences can name. Those of one game are left to that game's own panels.
pub fn sayable_fields(class: &Class) -> impl Iterator<Item = &ClassField> {
    class.fields.iter().filter(|field| field.game.is_none())
}

/// What a field can be called: `is_solid` is also "solid".
pub fn names_of(field: &ClassField) -> [&str; 3] {
    let bare = ["is_", "has_"]
        .iter()
        .find_map(|prefix| field.key.strip_prefix(prefix));
    [&field.key, field.label(), bare.unwrap_or(&field.key)]
}
