//! Matching words against patterns, and saying what was unclear when none fits.
//!
//! A pattern is a list of elements with spaces between them:
//!
//! - `put|set_down` is any one of those, where `_` joins words. With `?` at its end it may be absent.
//! - `$add` is any of the words of that name in [`WORD_SETS`].
//! - `*` captures one or more words, and `*?` any number. The longest capture is tried first.
//!
//! A rule reads what was captured with other rules, and the next split is tried if that fails. So the
//! level's own names decide where one phrase ends and the next begins.

use std::{cell::Cell, fmt, ops::Range};

use super::{
    hearing::sounding_like,
    meaning::Instruction,
    vocabulary::Vocabulary,
    words::{Word, key_of, words_of},
};

/// The most bytes in a sentence.
const LONGEST: usize = 400;
/// The most attempts to match an element. Sentences of twenty words take a few hundredths of it.
const MOST_STEPS: u32 = 4_000_000;

#[rustfmt::skip]
const WORD_SETS: [(&str, &str); 14] = [
    ("add", "add_in|add|create|spawn_in|spawn|insert|make|generate|build|give_me|give_us|get_me|get|have|summon|install|plant|hang|mount|\
        set_up|include|instantiate|i_need|we_need|need|i_want|we_want|want|i_would_like|we_would_like|there_should_be|there_must_be|\
        there_needs_to_be|there_be|how_about|bring_in|throw_in|post|station|deploy|draw|let_there_be|conjure|conjure_up"),
    ("put", "put_down|put_in|put|place|drop_in|drop|set_down|set|stick|throw|toss|position|lay_down|lay_out|lay|pop|plop|chuck|stand|arrange|leave|dump|park|slap|bung|tuck|throw_down"),
    ("scatter", "scatter|spread_out|spread|sprinkle|distribute|strew|dot|litter|disperse|randomly_place|randomly_add|randomly_put|randomly_scatter|randomly_spawn"),
    ("move", "move|shift|nudge|bring|send|take|drag|push|pull|slide|relocate|reposition|teleport|carry|translate|transfer|bump|scoot|shove|haul|transport"),
    ("turn", "turn|rotate|spin|twist|swivel|yaw"),
    ("face", "face|look_at|look_towards|look_toward|look|point_at|point_towards|point_toward|point_to|point|aim_at|face_towards|face_toward|watch"),
    ("delete", "delete|remove|erase|destroy|kill|get_rid_of|take_out|take_away|clear_out|clear_away|clear|eliminate|discard|despawn|wipe_out|wipe|trash|scrap|ditch|throw_away|throw_out"),
    ("select", "select|pick|choose|highlight|grab|mark"),
    ("go", "go_to|go_into|go_over_to|go_back_to|goto|take_me_to|bring_me_to|jump_to|fly_to|fly_over_to|head_to|navigate_to|teleport_to|teleport_me_to|\
        travel_to|focus_on|focus|frame|zoom_in_on|zoom_in_to|zoom_into|zoom_to|zoom_on|look_at|view|visit|show_me|let_me_see|center_on|centre_on|\
        center_the_camera_on|centre_the_camera_on|center_the_view_on|centre_the_view_on|move_the_view_to|where_is|where_are"),
    ("in", "in|inside|inside_of|within|at|across|throughout|all_over|all_across|over|through|about"),
    ("near", "near|near_to|nearby|next_to|beside|besides|by|close_to|close_by|closer_to|nearer_to|adjacent_to|alongside|right_next_to|right_by|just_by|outside|just_outside"),
    ("towards", "towards|toward|to|at"),
    ("a", "a|an|the|1"),
    ("bit", "a_bit|a_little|a_little_bit|slightly|a_touch|a_tad"),
];

/// Why a sentence was not understood.
#[derive(Clone, Debug, PartialEq)]
pub struct Unclear {
    /// Where the first word is that no rule had a use for, in bytes.
    pub span: Option<Range<usize>>,
    message: String,
}

pub(super) struct Parser<'a> {
    sentence: &'a str,
    pub vocabulary: &'a Vocabulary,
    /// For each byte of the sentence, whether some rule has recognised the word that starts there.
    recognised: Vec<Cell<bool>>,
    steps_left: Cell<u32>,
}

pub fn parse(sentence: &str, vocabulary: &Vocabulary) -> Result<Vec<Instruction>, Unclear> {
    if sentence.len() > LONGEST {
        let message = format!("That is too long: a sentence has at most {LONGEST} letters.");
        return Err(Unclear {
            span: None,
            message,
        });
    }
    let mut words = words_of(sentence);
    words.retain(|word| {
        word.is_quotation || !["please", "kindly", "um", "uh"].contains(&word.text.as_str())
    });
    let parser = Parser {
        sentence,
        vocabulary,
        recognised: vec![Cell::new(false); sentence.len() + 1],
        steps_left: Cell::new(MOST_STEPS),
    };
    // A parse that was cut short may have missed the better reading.
    let instructions = parser
        .sentence(&words)
        .filter(|_| parser.steps_left.get() > 0);
    instructions.ok_or_else(|| parser.unclear(&words))
}

impl fmt::Display for Unclear {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl Parser<'_> {
    /// The first thing that `rule` makes of the captures, over all the ways that a pattern fits.
    pub fn read<'w, const N: usize, T>(
        &self,
        words: &'w [Word],
        pattern: &str,
        mut rule: impl FnMut([&'w [Word]; N]) -> Option<T>,
    ) -> Option<T> {
        let mut found = None;
        self.walk(words, pattern, &mut Vec::new(), &mut |captures| {
            found = rule(
                captures
                    .try_into()
                    .expect("a rule takes as many captures as its pattern has"),
            );
            found.is_some()
        });
        found
    }

    /// Whether all the words fit a pattern that captures nothing.
    pub fn is(&self, words: &[Word], pattern: &str) -> bool {
        self.read(words, pattern, |[]| Some(())).is_some()
    }

    /// The value beside the first pattern that all the words fit.
    pub fn choose<T: Clone>(&self, words: &[Word], choices: &[(&str, T)]) -> Option<T> {
        let (_, value) = choices
            .iter()
            .find(|(pattern, _)| self.is(words, pattern))?;
        Some(value.clone())
    }

    /// Reads a list whose items have "and" or a comma between them.
    pub fn list<T>(&self, words: &[Word], item: &dyn Fn(&[Word]) -> Option<T>) -> Option<Vec<T>> {
        item(words).map(|only| vec![only]).or_else(|| {
            self.joints(words, "and|plus|and_also|as_well_as")
                .find_map(|(first, rest)| {
                    let first = item(first)?;
                    Some([first].into_iter().chain(self.list(rest, item)?).collect())
                })
        })
    }

    /// The ways to part some words in two, at a conjunction or at a pause.
    pub fn joints<'w>(
        &self,
        words: &'w [Word],
        conjunctions: &str,
    ) -> impl Iterator<Item = (&'w [Word], &'w [Word])> {
        (1..words.len()).filter_map(move |at| {
            let length = self.starts(&words[at..], conjunctions).max();
            let length = length.or(words[at].follows_pause.then_some(0))?;
            Some((&words[..at], &words[at + length..]))
        })
    }

    /// Some words as they were written.
    pub fn text(&self, words: &[Word]) -> &str {
        let ends = words.first().zip(words.last());
        ends.and_then(|(first, last)| self.sentence.get(first.span.start..last.span.end))
            .unwrap_or_default()
    }

    pub fn recognise(&self, words: &[Word]) {
        words
            .iter()
            .for_each(|word| self.recognised[word.span.start].set(true));
    }

    /// Returns true as soon as `accept` does, for the captures of a way that the pattern fits.
    fn walk<'w>(
        &self,
        words: &'w [Word],
        pattern: &str,
        captures: &mut Vec<&'w [Word]>,
        accept: &mut dyn FnMut(&[&'w [Word]]) -> bool,
    ) -> bool {
        if self
            .steps_left
            .replace(self.steps_left.get().saturating_sub(1))
            == 0
        {
            return false;
        }
        if pattern.is_empty() {
            return words.is_empty() && accept(captures);
        }
        let (element, rest) = pattern.split_once(' ').unwrap_or((pattern, ""));
        let (element, is_optional) = element
            .strip_suffix('?')
            .map_or((element, false), |bare| (bare, true));
        if element != "*" {
            let mut lengths = self.starts(words, element).chain(is_optional.then_some(0));
            return lengths.any(|length| self.walk(&words[length..], rest, captures, accept));
        }
        let shortest = usize::from(!is_optional).max(if rest.is_empty() { words.len() } else { 0 });
        (shortest..=words.len()).rev().any(|length| {
            captures.push(&words[..length]);
            let fits = self.walk(&words[length..], rest, captures, accept);
            captures.pop();
            fits
        })
    }

    /// The length of each of an element's alternatives that some words start with.
    fn starts(&self, words: &[Word], element: &str) -> impl Iterator<Item = usize> {
        let set = element.strip_prefix('$').map(|name| {
            let set = WORD_SETS.iter().find(|(known, _)| *known == name);
            set.expect("patterns name only the sets that exist").1
        });
        let first = words.first().map_or("", |word| &word.text);
        let alternatives = set.unwrap_or(element).split('|');
        alternatives
            .filter(move |alternative| alternative.starts_with(first))
            .filter_map(|alternative| {
                let said = words.get(..alternative.split('_').count())?;
                let is_same = |(part, word): (&str, &Word)| part == word.text && !word.is_quotation;
                alternative.split('_').zip(said).all(is_same).then(|| {
                    self.recognise(said);
                    said.len()
                })
            })
    }

    fn unclear(&self, words: &[Word]) -> Unclear {
        let Vocabulary {
            nouns, spellings, ..
        } = self.vocabulary;
        let is_known = |word: &&Word| {
            self.recognised[word.span.start].get()
                || word.number().is_some()
                || WORD_SETS
                    .iter()
                    .flat_map(|(_, set)| set.split('|'))
                    .chain(["and", "of", "on", "with", "from"])
                    .any(|known| known == word.text)
                || spellings.contains(&word.text)
                || nouns.contains(&key_of(std::slice::from_ref(word)))
        };
        let unknown = words.iter().find(|word| !is_known(word));
        let message = match unknown {
            _ if self.steps_left.get() == 0 => "That is too involved: say it in shorter sentences.".to_owned(),
            Some(word) => {
                let said = &self.sentence[word.span.clone()];
                // A short word sounds like too many others.
                match sounding_like(&word.text, self.vocabulary).first().filter(|_| said.len() > 4) {
                    Some(other) => format!("“{said}” is unclear. Did you mean “{other}”?"),
                    None if Some(word) == words.first() => format!("“{said}” is unclear. Start with add, scatter, line up, select, move, turn, delete, set or go to."),
                    None => format!("“{said}” is unclear: nothing here has that name, and it is no word that fits there."),
                }
            }
            None => "The words are known, but not what they ask for together. Try “add 3 crates in this room” or “move the guard 2 m north”.".to_owned(),
        };
        Unclear {
            span: unknown.map(|word| word.span.clone()),
            message,
        }
    }
}
