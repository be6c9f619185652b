//! The rules for fields and their values.

use super::{
    lexicon::colour_named,
    meaning::{Instruction, Said, Setting, Things},
    parser::Parser,
    words::{Word, key_of},
};

/// Words that would make a value swallow the rest of its sentence. A value that has one must be in quotes.
const NOT_IN_VALUES: &str = "and|then|in|into|near|next|by|at|to|on|with|for|here|there|facing|around|along|away|from|behind|\
    between|beside|against|if|when|unless|not|but|or|named|called|tagged|every|all";

const SET_TO: &str = "set|change|make|update|adjust|put|switch|increase|raise|decrease|reduce|lower|boost|turn_up|turn_down|bump|drop|bring|turn|up \
    * up|down? to|=|as|at|equal_to|to_be *";
const MAKE_INTO: &str =
    "make|set|turn|change|switch|mark|paint|color|colour|tint * to|to_be|as|into|have? *";
const SHOULD_BE: &str = "* should_be|must_be|needs_to_be|need_to_be|should_have|must_have *";
const SCALE_BY: &str = "scale|resize|enlarge * up? by|by_a_factor_of? * x|times?";

impl Parser<'_> {
    /// Reads a clause that sets fields.
    pub fn setting_clause(&self, words: &[Word]) -> Option<Instruction> {
        let set = |things: Vec<Things>, setting| Some(Instruction::Set(things, vec![setting]));
        let assign = |[field, value]: [&[Word]; 2]| {
            let (things, field) = self.field_of(field)?;
            set(things, Setting::new(&field, self.value(value)?))
        };
        let describe = |[things, words]: [&[Word]; 2]| {
            let things = self.group(things)?;
            let settings = self.list(words, &|words| {
                self.adjective(words).or_else(|| self.amount(words))
            })?;
            Some(Instruction::Set(things, settings))
        };
        let change = |field: &[Word], value| {
            self.field_of(field)
                .and_then(|(things, field)| set(things, Setting::new(&field, value)))
        };
        let by = |[field, amount]: [&[Word]; 2], sign: f64| match self.value(amount)? {
            Said::Number(number) => change(field, Said::Plus(sign * number)),
            Said::Percent(share) => change(field, Said::Times(1.0 + sign * share / 100.0)),
            _ => None,
        };
        let switch = |field: &[Word], is_on: bool| {
            let lamps = || self.group(field).map(|lamps| (lamps, "lit".to_owned()));
            let (things, field) = self
                .field_of(field)
                .filter(|(_, field)| self.vocabulary.flags.contains(field))
                .or_else(lamps)?;
            set(things, Setting::flag(&field, is_on))
        };
        let text = |field, [things, value]: [&[Word]; 2]| {
            set(
                self.group(things)?,
                Setting::new(field, Said::Words(self.free_text(value)?)),
            )
        };
        #[rustfmt::skip]
        let verbs = [
            ("hide *", Setting::flag("visible", false)), ("unhide|reveal *", Setting::flag("visible", true)),
            ("lock *", Setting::flag("locked", true)), ("unlock *", Setting::flag("locked", false)),
            ("brighten *", Setting::new("strength", Said::Times(1.5))), ("dim *", Setting::new("strength", Said::Times(0.5))),
            ("enlarge *", Setting::new("size", Said::Times(1.5))), ("shrink *", Setting::new("size", Said::Times(0.5))),
            ("mute *", Setting::new("volume", Said::Number(0.0))),
        ];
        let assign_on = |[field, value, things]: [&[Word]; 3]| {
            set(
                self.group(things)?,
                Setting::new(&self.field(field)?, self.value(value)?),
            )
        };
        let scale = |[things, factor]: [&[Word]; 2]| {
            set(
                self.group(things)?,
                Setting::new("size", Said::Times(self.number(factor)?)),
            )
        };
        let by_verb = |(pattern, setting): (&str, Setting)| {
            self.read(words, pattern, |[things]| {
                set(self.group(things)?, setting.clone())
            })
        };
        let times = |pattern, factor| {
            self.read(words, pattern, |[field]| change(field, Said::Times(factor)))
        };
        let switched = |pattern, is_on| self.read(words, pattern, |[field]| switch(field, is_on));
        let labelled = |pattern, field| self.read(words, pattern, |said| text(field, said));
        let changed_by = |pattern, sign| self.read(words, pattern, |said| by(said, sign));
        (self.read(words, SET_TO, assign))
            .or_else(|| self.read(words, "set|change * to * on|for *", assign_on))
            .or_else(|| self.read(words, "* should_be|must_be|= *", assign))
            .or_else(|| self.read(words, MAKE_INTO, describe))
            .or_else(|| self.read(words, "set|make * *", assign))
            .or_else(|| self.read(words, "give * *", describe))
            .or_else(|| self.read(words, SHOULD_BE, describe))
            .or_else(|| changed_by("increase|raise|boost|up * by *", 1.0))
            .or_else(|| changed_by("decrease|reduce|lower|cut|drop * by *", -1.0))
            .or_else(|| times("double *", 2.0))
            .or_else(|| times("triple *", 3.0))
            .or_else(|| times("halve *", 0.5))
            .or_else(|| self.read(words, SCALE_BY, scale))
            .or_else(|| switched("turn_on|switch_on|enable *", true))
            .or_else(|| switched("turn_off|switch_off|disable *", false))
            .or_else(|| switched("turn|switch * on", true))
            .or_else(|| switched("turn|switch * off", false))
            .or_else(|| labelled("rename|name|call * to|as *", "name"))
            .or_else(|| labelled("rename|name|call * *", "name"))
            .or_else(|| labelled("tag|label * as|with|with_the_tag *", "tag"))
            .or_else(|| labelled("tag * *", "tag"))
            .or_else(|| verbs.into_iter().find_map(by_verb))
    }

    /// Reads what follows a noun to say what it is like, such as "named Boris" or "with 50 health".
    pub fn description(&self, words: &[Word]) -> Option<Vec<Setting>> {
        let text = |field, value| {
            Some(vec![Setting::new(
                field,
                Said::Words(self.free_text(value)?),
            )])
        };
        (self.read(words, "named|called *", |[name]| text("name", name)))
            .or_else(|| {
                self.read(words, "tagged|labelled|labeled as|with? *", |[tag]| {
                    text("tag", tag)
                })
            })
            .or_else(|| {
                self.read(
                    words,
                    "each? with|having|that_have|that_has|whose * each?",
                    |[all]| self.list(all, &|one| self.amount(one)),
                )
            })
            .or_else(|| {
                self.read(words, "that|which|who is|are *", |[all]| {
                    self.list(all, &|one| self.adjective(one))
                })
            })
    }

    /// Reads a word or two that imply both a field and its value, such as "hostile" or "not solid".
    pub fn adjective(&self, words: &[Word]) -> Option<Setting> {
        let times = |field, factor| Setting::new(field, Said::Times(factor));
        #[rustfmt::skip]
        let plain = [
            ("hidden|invisible", Setting::flag("visible", false)), ("unlocked", Setting::flag("locked", false)),
            ("unusable", Setting::flag("usable", false)),
            ("big|bigger|large|larger", times("size", 1.5)), ("huge|giant|twice_as_big|twice_as_large|twice_the_size", times("size", 2.0)),
            ("small|smaller|little", times("size", 0.7)), ("tiny|half_as_big|half_the_size", times("size", 0.5)),
            ("bright|brighter|stronger", times("strength", 1.5)), ("twice_as_bright", times("strength", 2.0)),
            ("dim|dimmer|darker|half_as_bright", times("strength", 0.5)), ("quiet|quieter", times("volume", 0.5)),
        ];
        let flag = |words: &[Word], is_on| {
            let key = key_of(words);
            self.vocabulary
                .flags
                .contains(&key)
                .then(|| Setting::flag(&key, is_on))
        };
        let said = |words: &[Word]| Said::Words(self.text(words).to_owned());
        let choice = |[words]: [&[Word]; 1]| {
            self.vocabulary
                .choices
                .contains(&key_of(words))
                .then(|| Setting {
                    field: None,
                    value: said(words),
                })
        };
        let setting = (self.choose(words, &plain))
            .or_else(|| colour_named(self.text(words)).map(|_| Setting::new("colour", said(words))))
            .or_else(|| self.read(words, "a|an? *", choice))
            .or_else(|| flag(words, true))
            .or_else(|| {
                self.read(words, "not|non|no|no_longer|stop *", |[name]| {
                    flag(name, false)
                })
            })?;
        self.recognise(words);
        Some(setting)
    }

    /// Reads a field and its value in either order, such as "50 health" or "a radius of 3 m".
    fn amount(&self, words: &[Word]) -> Option<Setting> {
        let measured = |[value, field]: [&[Word]; 2]| {
            let value = self
                .value(value)
                .filter(|value| !matches!(value, Said::Words(_)))?;
            Some(Setting::new(&self.field(field)?, value))
        };
        let more = |[value, field]: [&[Word]; 2], sign: f64| {
            Some(Setting::new(
                &self.field(field)?,
                Said::Plus(sign * self.number(value)?),
            ))
        };
        let named = |[field, value]: [&[Word]; 2]| {
            Some(Setting::new(&self.field(field)?, self.value(value)?))
        };
        (self.read(words, "a|an? * *", measured))
            .or_else(|| self.read(words, "* more|extra *", |said| more(said, 1.0)))
            .or_else(|| self.read(words, "* less|fewer *", |said| more(said, -1.0)))
            .or_else(|| self.read(words, "* of|is|=|set_to *", named))
            .or_else(|| self.read(words, "* *", named))
    }

    /// Reads a field and whose it is, such as "the guard's health". With no owner, it is the selection's.
    fn field_of(&self, words: &[Word]) -> Option<(Vec<Things>, String)> {
        (self
            .field(words)
            .map(|field| (vec![Things::default()], field)))
        .or_else(|| {
            self.read(words, "* of|on|for *", |[field, things]| {
                self.field(field)
                    .and_then(|field| Some((self.group(things)?, field)))
            })
        })
        .or_else(|| {
            self.read(words, "* *", |[things, field]| {
                self.field(field)
                    .and_then(|field| Some((self.group(things)?, field)))
            })
        })
    }

    fn field(&self, words: &[Word]) -> Option<String> {
        self.read(words, "$a? * field|value|property?", |[name]| {
            let key = Some(key_of(name)).filter(|key| self.vocabulary.fields.contains(key))?;
            self.recognise(name);
            Some(key)
        })
    }

    fn value(&self, words: &[Word]) -> Option<Said> {
        (self.length(words).or(self.number(words)).map(Said::Number))
            .or_else(|| {
                self.read(
                    words,
                    "* degrees|degree|seconds|second|points",
                    |[number]| self.number(number).map(Said::Number),
                )
            })
            .or_else(|| {
                self.read(words, "* percent|per_cent", |[number]| {
                    self.number(number).map(Said::Percent)
                })
            })
            .or_else(|| self.is(words, "on").then(|| Said::Words("on".to_owned())))
            .or_else(|| self.free_text(words).map(Said::Words))
    }

    /// Reads a name or the like, which is a quotation or a few words.
    fn free_text(&self, words: &[Word]) -> Option<String> {
        let is_plain = |word: &Word| {
            !word.is_quotation && !NOT_IN_VALUES.split('|').any(|other| other == word.text)
        };
        let is_whole = match words {
            [only] if only.is_quotation => true,
            [_, rest @ ..] => {
                rest.len() < 4
                    && words.iter().all(is_plain)
                    && !rest.iter().any(|word| word.follows_pause)
            }
            [] => false,
        };
        is_whole.then(|| {
            self.recognise(words);
            self.text(words).to_owned()
        })
    }
}
