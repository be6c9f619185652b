//! Numbers that are written in words.

use super::words::Word;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] = [
    "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety",
];

/// Replaces each run of words that spells a number with one word, in digits.
pub fn join_numbers(words: Vec<Word>) -> Vec<Word> {
    let texts = Vec::from_iter(words.iter().map(|word| {
        if word.is_quotation {
            ""
        } else {
            word.text.as_str()
        }
    }));
    let (mut joined, mut at) = (Vec::new(), 0);
    while let Some(first) = words.get(at) {
        let run = 1 + words[at + 1..]
            .iter()
            .take(8)
            .take_while(|word| !word.follows_pause)
            .count();
        let said = &texts[at..at + run];
        let (text, length) = match number(said) {
            Some((number, rest)) => (number.to_string(), run - rest.len()),
            None => (first.text.clone(), 1),
        };
        at += length;
        joined.push(Word {
            text,
            span: first.span.start..words[at - 1].span.end,
            ..first.clone()
        });
    }
    joined
}

/// The number that some words start with, and the words after it.
type Read<'a> = Option<(f64, &'a [&'a str])>;

fn number<'a>(words: &'a [&'a str]) -> Read<'a> {
    let (mut number, mut rest) = match words {
        ["minus" | "negative", rest @ ..] => {
            return number(rest).map(|(number, rest)| (-number, rest));
        }
        ["half", "a" | "an", rest @ ..] | ["a", "half", rest @ ..] => (0.5, rest),
        ["a", "quarter", "of", "a", rest @ ..] | ["a", "quarter", rest @ ..] => (0.25, rest),
        ["a", "couple" | "pair", "of", rest @ ..]
        | ["a", "couple" | "pair", rest @ ..]
        | ["couple" | "pair", "of", rest @ ..] => (2.0, rest),
        ["a", "dozen" | "hundred" | "thousand", ..] => (1.0, &words[1..]),
        ["dozen", ..] => (1.0, words),
        _ => under_a_hundred(words)?,
    };
    for (name, factor) in [("hundred", 100.0), ("thousand", 1000.0), ("dozen", 12.0)] {
        if let Some(after) = rest.strip_prefix(&[name]) {
            let more = under_a_hundred(after.strip_prefix(&["and"]).unwrap_or(after));
            let (more, after) = more.filter(|_| name != "dozen").unwrap_or((0.0, after));
            (number, rest) = (number * factor + more, after);
        }
    }
    match rest {
        ["and", "a", "half", rest @ ..] => Some((number + 0.5, rest)),
        ["point", decimals @ ..] => {
            let digit = |word: &&str| UNITS[..10].iter().position(|unit| unit == word);
            let digits = String::from_iter(
                decimals
                    .iter()
                    .map_while(digit)
                    .map(|digit| digit.to_string()),
            );
            let exact = format!("{number}.{digits}")
                .parse()
                .ok()
                .filter(|_| !digits.is_empty());
            Some(exact.map_or((number, rest), |exact| (exact, &decimals[digits.len()..])))
        }
        _ => Some((number, rest)),
    }
}

fn under_a_hundred<'a>(words: &'a [&'a str]) -> Read<'a> {
    let (first, rest) = words.split_first()?;
    let unit = |word: &str| UNITS.iter().position(|&unit| unit == word);
    let Some(tens) = TENS.iter().position(|tens| tens == first) else {
        let digits = || {
            first
                .parse()
                .ok()
                .filter(|_| first.ends_with(|last: char| last.is_ascii_digit()))
        };
        return Some((unit(first).map(|unit| unit as f64).or_else(digits)?, rest));
    };
    let units = rest
        .first()
        .and_then(|word| unit(word))
        .filter(|units| (1..10).contains(units));
    Some((
        (20 + 10 * tens + units.unwrap_or(0)) as f64,
        &rest[usize::from(units.is_some())..],
    ))
}
