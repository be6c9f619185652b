//! Splitting a sentence into words, and comparing names however they are written.

use std::ops::Range;

use super::numbers::join_numbers;

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    /// It is in lower case, and a number is in digits.
    pub text: String,
    /// Where it is in the sentence, in bytes. That of a quotation leaves out the marks.
    pub span: Range<usize>,
    pub is_quotation: bool,
    /// Whether a comma or a full stop comes before it.
    pub follows_pause: bool,
}

/// The word that makes a possessive of the one before.
pub const POSSESSIVE: &str = "'s";

const IRREGULAR_PLURALS: [(&str, &str); 12] = [
    ("people", "person"),
    ("men", "man"),
    ("women", "woman"),
    ("children", "child"),
    ("wolves", "wolf"),
    ("shelves", "shelf"),
    ("thieves", "thief"),
    ("elves", "elf"),
    ("dwarves", "dwarf"),
    ("knives", "knife"),
    ("mice", "mouse"),
    ("tori", "torus"),
];

impl Word {
    pub fn number(&self) -> Option<f64> {
        let is_numeric = self.text.ends_with(|last: char| last.is_ascii_digit());
        self.text
            .parse()
            .ok()
            .filter(|number: &f64| is_numeric && number.is_finite())
    }
}

pub fn words_of(sentence: &str) -> Vec<Word> {
    let (mut words, mut at, mut follows_pause) = (Vec::<Word>::new(), 0, false);
    while let Some(first) = sentence[at..].chars().next() {
        let rest = &sentence[at..];
        let last = words.last().filter(|last| last.span.end == at);
        let (text, length, is_quotation) = match token(rest, last.map(|last| last.text.as_str())) {
            Token::Word(text, length) => (text, length, false),
            Token::Quotation(length) => (String::new(), length, true),
            gap => {
                follows_pause |= matches!(gap, Token::Pause);
                at += first.len_utf8();
                continue;
            }
        };
        let span = match is_quotation {
            true => at + first.len_utf8()..at + rest.floor_char_boundary(length - 1),
            false => at..at + length,
        };
        let text = if is_quotation {
            key_of_name(&sentence[span.clone()])
        } else {
            text
        };
        words.push(Word {
            text,
            span,
            is_quotation,
            follows_pause: std::mem::take(&mut follows_pause),
        });
        at += length;
    }
    join_numbers(words)
}

/// A form of some words that is the same for the singular and the plural, and with spaces or without.
pub fn key_of(words: &[Word]) -> String {
    let part = |word: &Word| match word.text.as_str() {
        POSSESSIVE => String::new(),
        number if word.number().is_some() => format!("#{number}"),
        key if word.is_quotation => key.to_owned(),
        text => stem(text),
    };
    words.iter().map(part).collect()
}

/// The words of the name of a node, a file or a field, which may be in camel case.
pub fn words_of_name(name: &str) -> Vec<Word> {
    let mut spaced = String::new();
    for letter in name.chars().filter(|letter| !"\"“”".contains(*letter)) {
        let starts_word = letter.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_word.then_some(' '));
        spaced.push(letter);
    }
    words_of(&spaced)
}

pub fn key_of_name(name: &str) -> String {
    key_of(&words_of_name(name))
}

pub fn is_plural(word: &str) -> bool {
    let has_s =
        word.len() > 2 && word.ends_with('s') && !word.ends_with("ss") && !word.ends_with("us");
    has_s || IRREGULAR_PLURALS.iter().any(|&(plural, _)| plural == word)
}

/// What a noun's singular and plural have in common. It need not be a word.
fn stem(word: &str) -> String {
    let irregular = IRREGULAR_PLURALS
        .iter()
        .find(|&&(plural, _)| plural == word);
    let word = match irregular {
        Some(&(_, singular)) => singular,
        None if is_plural(word) => &word[..word.len() - 1],
        None => word,
    };
    match (word.strip_suffix("ie"), word.strip_suffix('e')) {
        (Some(start), _) => format!("{start}y"),
        (_, Some(start))
            if ["s", "x", "ch", "sh", "o"]
                .iter()
                .any(|end| start.ends_with(end)) =>
        {
            start.to_owned()
        }
        _ => word.to_owned(),
    }
}

/// What some text starts with. Lengths are in bytes.
enum Token {
    Word(String, usize),
    Quotation(usize),
    Pause,
    Space,
}

/// Reads the start of some text. `joined_to` is the word that it follows with no space between.
fn token(text: &str, joined_to: Option<&str>) -> Token {
    let first = text.chars().next().unwrap_or(' ');
    let after = &text[first.len_utf8()..];
    let letters = |text: &str| {
        text.find(|letter: char| !letter.is_alphabetic())
            .unwrap_or(text.len())
    };
    let word = |text: &str| Token::Word(text.to_owned(), first.len_utf8());
    let starts_number =
        after.starts_with(|next: char| next.is_ascii_digit()) && joined_to.is_none();
    match first {
        '0'..='9' => number(text),
        '-' | '.' if starts_number => number(text),
        '-' if joined_to.is_none() && after.starts_with(char::is_alphabetic) => word("minus"),
        '\'' | '’' if let Some(before) = joined_to => {
            let ending = after[..letters(after)].to_lowercase();
            let text = match (before, ending.as_str()) {
                ("let", "s") => "us",
                ("it" | "that" | "there" | "where" | "here", "s") => "is",
                (_, "s" | "") => POSSESSIVE,
                (_, "d") => "would",
                (_, "ll") => "will",
                (_, "t") => "not",
                (_, other) => other,
            };
            Token::Word(text.to_owned(), first.len_utf8() + letters(after))
        }
        '"' | '“' | '\'' | '‘' => {
            let closers: &[char] = if "\"“".contains(first) {
                &['"', '”']
            } else {
                &['\'', '’']
            };
            let end = after.match_indices(closers).next();
            end.map_or(Token::Space, |(at, mark)| {
                Token::Quotation(first.len_utf8() + at + mark.len())
            })
        }
        '#' => {
            let length = 1 + after
                .find(|digit: char| !digit.is_ascii_hexdigit())
                .unwrap_or(after.len());
            if length == 7 {
                Token::Word(text[..length].to_lowercase(), length)
            } else {
                Token::Space
            }
        }
        '%' => word("percent"),
        '°' => word("degrees"),
        '&' => word("and"),
        '+' => word("plus"),
        ',' | '.' | ';' | '!' | '?' | '…' => Token::Pause,
        '-' | '_' | ':' | '(' | ')' | '”' | '’' => Token::Space,
        _ if first.is_whitespace() => Token::Space,
        _ if first.is_alphabetic() => {
            Token::Word(text[..letters(text)].to_lowercase(), letters(text))
        }
        _ => word(&first.to_string()),
    }
}

/// Reads a number, which may have a sign and a decimal point.
fn number(text: &str) -> Token {
    let digits_from =
        |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(usize::from(text.starts_with('-')));
    // A comma before exactly three digits marks the thousands.
    while text[end..].starts_with(',') && digits_from(end + 1) == end + 4 {
        end += 4;
    }
    if text[end..].starts_with('.') && digits_from(end + 1) > end + 1 {
        end = digits_from(end + 1);
    }
    let digits = text[..end].replace(',', "");
    Token::Word(
        digits
            .parse()
            .map_or(digits, |number: f64| number.to_string()),
        end,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sentence_is_split_into_plain_words() {
        for (sentence, expected) in [
            (
                "Let's move the guard's lamp -2.50m!",
                "let us move the guard 's lamp -2.5 m",
            ),
            ("Twenty-five crates, 180°", "25 crates 180 degrees"),
            ("half a dozen, two dozen, a couple of dozen", "6 24 24"),
            ("a hundred and eighty or one point five", "180 or 1.5"),
            ("two and a half, half a metre, 1,000", "2.5 0.5 metre 1000"),
            ("patrol one two metres", "patrol 1 2 metres"),
            ("call it “Old Bob” é #FF0000", "call it oldbob é #ff0000"),
        ] {
            let words = Vec::from_iter(words_of(sentence).into_iter().map(|word| word.text));
            assert_eq!(words.join(" "), expected);
        }
    }

    #[test]
    fn a_name_has_one_key_however_it_is_written() {
        for names in [
            ["HealthPack", "health packs", "health_pack"],
            ["Spot Light", "spotlights", "spot-light"],
            ["Zombie", "zombies", "ZOMBIE"],
            ["Bench", "benches", "bench"],
            ["Patrol 03", "patrol three", "patrol_3"],
        ] {
            assert_eq!(names.map(key_of_name), [names[0]; 3].map(key_of_name));
        }
        assert_ne!(key_of_name("Patrol 1 2"), key_of_name("Patrol 12"));
    }
}
