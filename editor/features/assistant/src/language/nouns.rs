//! The rules for noun phrases.

use super::{
    lexicon::{EPITHETS, Model, sense_of},
    meaning::{Details, Noun, Pick, Place, Quantity, Said, Setting, Subject, Things},
    parser::Parser,
    words::{POSSESSIVE, Word, is_plural, key_of},
};

#[rustfmt::skip]
const QUANTITIES: [(&str, Quantity); 8] = [
    ("", Quantity::Unstated),
    ("the|this|that|these|those|my|our", Quantity::Definite),
    ("all|both|any of? the|these|those|my|our?", Quantity::All),
    ("each|every|every_single|each_of_the|every_1_of_the", Quantity::Each),
    ("a|an|another|a_single", Quantity::Count(1)),
    ("some|a_few|few|several|a_handful_of", Quantity::About(4)),
    ("a_bunch_of|a_number_of", Quantity::About(6)),
    ("many|lots_of|a_lot_of|plenty_of|loads_of|a_load_of", Quantity::About(12)),
];

#[rustfmt::skip]
const PICKS: [(&str, Option<Pick>); 10] = [
    ("more|new|extra|additional|random?", None),
    ("selected|currently_selected|current", Some(Pick::Selected)),
    ("nearest|closest", Some(Pick::Nearest)),
    ("farthest|furthest", Some(Pick::Farthest)),
    ("biggest|largest", Some(Pick::Largest)),
    ("smallest", Some(Pick::Smallest)),
    ("first", Some(Pick::Nth(0))),
    ("second", Some(Pick::Nth(1))),
    ("third", Some(Pick::Nth(2))),
    ("last|newest|latest", Some(Pick::Last)),
];

impl Parser<'_> {
    /// Reads one or more phrases that name what is in the level. No words at all mean "it".
    pub fn group(&self, words: &[Word]) -> Option<Vec<Things>> {
        if words.is_empty() {
            return Some(vec![Things::default()]);
        }
        let excepting = self.read(
            words,
            "* except|except_for|but|but_not|apart_from|other_than|excluding *",
            |[all, some]| {
                let (all, except) = (self.group(all)?, self.group(some)?);
                Some(Vec::from_iter(all.into_iter().map(|things| Things {
                    except: except.clone(),
                    ..things
                })))
            },
        );
        excepting.or_else(|| {
            let mut group = self.list(words, &|item| self.existing(item))?;
            // In "the crates and barrels in the garden", the crates are those of the garden too.
            let (last, others) = group.split_last_mut()?;
            for things in others
                .iter_mut()
                .filter(|it| it.is_plural() && it.details.places.is_empty())
            {
                things.details.places.clone_from(&last.details.places);
            }
            Some(group)
        })
    }

    /// Reads a phrase that names what is in the level, with whatever tells it from the rest.
    pub fn existing(&self, words: &[Word]) -> Option<Things> {
        self.read(words, "* *?", |[head, rest]| {
            let things = self.head(head)?;
            let said = self.read(rest, "that|which|who? is|are? *?", |[rest]| {
                self.details(rest)
            })?;
            let tells_apart = |place: &Place| {
                use Place::*;
                matches!(
                    place,
                    Here | ThisRoom
                        | TheRoom
                        | Everywhere
                        | In(_)
                        | From(_)
                        | On(_)
                        | Around(_)
                        | Near(_)
                        | Within(..)
                )
            };
            let is_descriptive = said.places.iter().all(tells_apart)
                && (said.formation, said.spacing, &said.facing) == (None, None, &None);
            Some(Things {
                details: things
                    .details
                    .clone()
                    .and(said)
                    .filter(|_| is_descriptive)?,
                ..things
            })
        })
    }

    /// Reads a phrase that names something to go by, such as "the door" or "the garden's door".
    pub fn landmark(&self, words: &[Word]) -> Option<Things> {
        let of_room = |things: &[Word], room: &[Word]| {
            let mut things = self.head(things)?;
            things.details.places.push(Place::In(self.room(room)?));
            Some(things)
        };
        (self.head(words))
            .or_else(|| self.read(words, "* of *", |[things, room]| of_room(things, room)))
            .or_else(|| self.read(words, "* 's *", |[room, things]| of_room(things, room)))
    }

    /// Reads a phrase that can name a room.
    pub fn room(&self, words: &[Word]) -> Option<Things> {
        self.head(words).filter(|things| matches!(&things.subject, Subject::Named(noun) if self.vocabulary.rooms.contains(&noun.key)))
    }

    /// Reads a noun with all that comes before it, or a pronoun.
    pub fn head(&self, words: &[Word]) -> Option<Things> {
        const IT: &str = "it|this|that|them|these|those|him|her|they|he|she|its|his|their|this_1|that_1|them_all|all_of_them|both_of_them|them_both|\
            selection|the_selection|my_selection|the_current_selection|selected|what_is_selected|everything_selected";
        if self.is(words, IT) {
            return Some(Things::default());
        }
        if self.is(words, "everything|anything|all|it_all") {
            return Some(Things::everything());
        }
        if self.is(words, "everyone|everybody") {
            let noun = Noun {
                key: "creature".to_owned(),
                text: "creatures".to_owned(),
                epithets: Vec::new(),
                is_plural: true,
            };
            return Some(Things {
                subject: Subject::Named(noun),
                ..Things::everything()
            });
        }
        // The shortest determiner is tried first, so that "First Aid" or "Room 2" can be a name.
        (0..words.len().min(6)).find_map(|length| {
            let (quantity, pick) = self.read(&words[..length], "*? *?", |[quantity, pick]| {
                Some((self.quantity(quantity)?, self.choose(pick, &PICKS)?))
            })?;
            let (subject, details) = self.described(&words[length..])?;
            // "The two guards" are there already.
            let is_counted = matches!(quantity, Quantity::Count(_))
                && ["the", "all"].contains(&words[0].text.as_str());
            let pick = pick.or(is_counted.then_some(Pick::Nearest));
            let is_one = !words.last().is_some_and(|last| is_plural(&last.text))
                && quantity == Quantity::Definite;
            // "This object" is one of them, where "the objects" are all.
            let subject = if subject == Subject::Everything && is_one && pick.is_none() {
                Subject::It
            } else {
                subject
            };
            let is_shown = length == 1 && ["these", "those"].contains(&words[0].text.as_str());
            Some(Things {
                subject,
                quantity,
                pick: pick.or(is_shown.then_some(Pick::Selected)),
                details,
                except: Vec::new(),
            })
        })
    }

    pub fn count(&self, words: &[Word]) -> Option<usize> {
        let number = self
            .number(words)
            .filter(|number| number.fract() == 0.0 && *number >= 0.0)?;
        Some(number as usize)
    }

    fn quantity(&self, words: &[Word]) -> Option<Quantity> {
        self.choose(words, &QUANTITIES).or_else(|| {
            let pattern = "about|around|roughly|exactly|another|the|all|all_the? * x|of_the|of?";
            self.read(words, pattern, |[count]| {
                self.count(count).map(Quantity::Count)
            })
        })
    }

    /// Reads a noun and its adjectives. The longest noun is tried first.
    fn described(&self, words: &[Word]) -> Option<(Subject, Details)> {
        let words = match words {
            [owner @ .., last] if last.text == POSSESSIVE => owner,
            _ => words,
        };
        (0..words.len()).find_map(|start| {
            let (adjectives, noun) = words.split_at(start);
            let key = key_of(noun);
            let is_anything = self.is(noun, "object|objects|thing|things|entity|entities|stuff");
            let is_noun = self.vocabulary.nouns.contains(&key) && noun[0].text != POSSESSIVE;
            if !is_anything && !is_noun {
                return None;
            }
            self.recognise(noun);
            let (mut details, mut epithets) = (Details::default(), Vec::new());
            let is_creature = key == "creature"
                || sense_of(&key)
                    .is_some_and(|(_, sense)| sense.model == Model::Class(&["creature"]));
            self.adjectives(adjectives, is_creature, &mut details, &mut epithets)?;
            if is_anything {
                return epithets
                    .is_empty()
                    .then_some((Subject::Everything, details));
            }
            let is_plural = noun
                .iter()
                .any(|word| is_plural(&word.text) && word.text != POSSESSIVE);
            Some((
                Subject::Named(Noun {
                    key,
                    text: self.text(noun).to_owned(),
                    epithets,
                    is_plural,
                }),
                details,
            ))
        })
    }

    fn adjectives(
        &self,
        words: &[Word],
        is_creature: bool,
        details: &mut Details,
        epithets: &mut Vec<String>,
    ) -> Option<()> {
        let Some(first) = words.first() else {
            return Some(());
        };
        let room = (1..=words.len()).rev().find_map(|length| {
            let is_room = self.vocabulary.rooms.contains(&key_of(&words[..length]));
            Some((length, is_room.then(|| self.room(&words[..length]))??))
        });
        let mut length = 1;
        let is_epithet =
            !is_creature && sense_of(&first.text).is_some_and(|(noun, _)| noun == "enemy");
        if let Some(setting) = self.adjective(&words[..1]).filter(|_| !is_epithet) {
            details.settings.push(setting);
        } else if EPITHETS
            .split_whitespace()
            .any(|epithet| epithet == first.text)
        {
            self.recognise(&words[..1]);
            epithets.push(first.text.clone());
        } else if let Some((words, room)) = room {
            details.places.push(Place::In(room));
            length = words;
        } else {
            // As in "goblin archers" or "enemy spawn point".
            let (_, sense) = sense_of(&first.text).filter(|(noun, _)| *noun == first.text)?;
            let faction = sense
                .mark
                .filter(|&(field, _)| is_creature && field == "faction");
            details.settings.extend(
                faction.map(|(field, value)| Setting::new(field, Said::Words(value.to_owned()))),
            );
            epithets.extend((!sense.is_general || faction.is_none()).then(|| first.text.clone()));
        }
        self.adjectives(&words[length..], is_creature, details, epithets)
    }
}
