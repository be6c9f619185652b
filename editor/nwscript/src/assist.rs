//! What an editor needs to know of a script that is being typed, and so is seldom correct.
//!
//! Everything here works on tokens and not on the parser's tree, so a mistake hides nothing.

use std::{ops::Range, sync::Arc};

use crate::{
    Source,
    lexer::{TokenKind, tokens},
    types::Type,
};

/// The words of the language that are not the names of types.
const KEYWORDS: [&str; 13] = [
    "break", "case", "const", "continue", "default", "do", "else", "for", "if", "return", "struct",
    "switch", "while",
];

/// How far before the caret an open call or the start of a function is looked for, in bytes.
const LOOK_BACK: usize = 32 << 10;

/// The kinds of token that have colours of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// A comment of either kind.
    Comment,
    /// A word of the language, a type or `#include`.
    Keyword,
    /// Text in quotes.
    String,
    /// A number, or a name in capitals.
    Constant,
    /// A name before an opening bracket.
    Function,
}

/// A function, a variable or a constant that some source declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its name.
    pub name: String,
    /// Its type, or that of its result.
    pub of_type: String,
    /// Each of a function's parameters, as it is written.
    pub parameters: Option<Vec<String>>,
    /// The comment on the lines just above it, without its slashes.
    pub comment: String,
    /// The name of its source.
    pub file: Arc<str>,
    /// Where its name is in that source.
    pub bytes: Range<usize>,
}

type Word<'a> = (TokenKind, &'a str, Range<usize>);

/// The coloured tokens that touch some whole lines of a text, in order.
pub fn highlights(text: &str, lines: Range<usize>) -> Vec<(Range<usize>, Highlight)> {
    let in_view = words(text, token_start(text, lines.start))
        .take_while(|(.., bytes)| bytes.start < lines.end);
    let coloured = in_view.filter_map(|(kind, word, bytes)| {
        let highlight = match kind {
            TokenKind::Comment => Highlight::Comment,
            TokenKind::String | TokenKind::OpenString => Highlight::String,
            TokenKind::Number | TokenKind::Placeholder => Highlight::Constant,
            TokenKind::Directive => Highlight::Keyword,
            TokenKind::Word if is_keyword(word) => Highlight::Keyword,
            TokenKind::Word if text[bytes.end..].trim_start_matches(' ').starts_with('(') => {
                Highlight::Function
            }
            TokenKind::Word if word.len() > 1 && !word.contains(char::is_lowercase) => {
                Highlight::Constant
            }
            _ => return None,
        };
        Some((bytes, highlight))
    });
    coloured.collect()
}

/// Whether an offset is in a comment or a string, where no name is being typed.
pub fn is_in_prose(text: &str, offset: usize) -> bool {
    let before = words(&text[..offset], token_start(text, line_start(text, offset))).last();
    before.is_some_and(|(kind, word, bytes)| {
        bytes.end == offset
            && (kind == TokenKind::OpenString
                || kind == TokenKind::Comment && !word.ends_with("*/"))
    })
}

/// Where the text inside each string of a script is.
pub fn strings(text: &str) -> impl Iterator<Item = Range<usize>> {
    let strings = words(text, 0).filter(|(kind, ..)| *kind == TokenKind::String);
    strings.map(|(.., bytes)| bytes.start + 1..bytes.end - 1)
}

/// What a source declares outside its functions. A function with a prototype is there twice.
pub fn symbols(source: &Source) -> Vec<Symbol> {
    let (code, file) = (code(&source.text, 0), Arc::from(source.name.as_str()));
    let mut depth = 0_usize;
    let outside = (0..code.len()).filter(|&index| {
        match code[index].1 {
            "(" | "{" => depth += 1,
            ")" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0
    });
    outside
        .filter_map(|index| declared_at(&source.text, &code, index, &file))
        .collect()
}

/// The function that an offset is in, with the parameters and variables that it has declared by then,
/// nearest first. It is taken to start after the last line that starts with a closing brace.
pub fn locals(text: &str, offset: usize, file: &str) -> Vec<Symbol> {
    let earliest = line_start(
        text,
        text.floor_char_boundary(offset.saturating_sub(LOOK_BACK)),
    );
    let start = text[earliest..offset]
        .rfind("\n}")
        .map_or(earliest, |end| earliest + end + 1);
    let (code, file) = (
        code(&text[..offset], token_start(text, start)),
        Arc::from(file),
    );
    (0..code.len())
        .rev()
        .filter_map(|index| declared_at(text, &code, index, &file))
        .take_while(|symbol| symbol.bytes.start >= start)
        .collect()
}

/// The function whose brackets an offset is in, and the number of the argument there, from 0.
pub fn call_at(text: &str, offset: usize) -> Option<(&str, usize)> {
    let earliest = line_start(
        text,
        text.floor_char_boundary(offset.saturating_sub(LOOK_BACK / 16)),
    );
    let (mut open, mut previous) = (Vec::new(), None);
    for (kind, word, _) in code(&text[..offset], token_start(text, earliest)) {
        match word {
            "(" => open.push((previous, 0)),
            "[" => open.push((None, 0)),
            ")" | "]" => _ = open.pop(),
            "," => open
                .last_mut()
                .into_iter()
                .for_each(|(_, argument)| *argument += 1),
            ";" | "{" | "}" => open.clear(),
            _ => {}
        }
        previous = Some(word).filter(|word| kind == TokenKind::Word && !is_keyword(word));
    }
    open.into_iter()
        .rev()
        .find_map(|(name, argument)| Some((name?, argument)))
}

/// Whether a word belongs to the language.
pub fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word) || Type::named(word).is_some()
}

/// The symbol whose name is a token, if the tokens before that are a type.
fn declared_at(text: &str, code: &[Word], index: usize, file: &Arc<str>) -> Option<Symbol> {
    let [
        before @ ..,
        (_, of_type, start),
        (TokenKind::Word, name, bytes),
    ] = &code[..=index]
    else {
        return None;
    };
    let is_struct = before.last().is_some_and(|(_, word, _)| *word == "struct");
    if !is_struct && Type::named(of_type).is_none() || is_keyword(name) {
        return None;
    }
    let above = text[..line_start(text, start.start)].lines().rev();
    let mut comment =
        Vec::from_iter(above.map_while(|line| Some(line.trim().strip_prefix("//")?.trim())));
    comment.reverse();
    let is_function = code.get(index + 1).is_some_and(|(_, word, _)| *word == "(");
    Some(Symbol {
        name: (*name).to_owned(),
        of_type: (*of_type).to_owned(),
        parameters: is_function.then(|| parameters(text, &code[index + 2..])),
        comment: comment.join("\n"),
        file: file.clone(),
        bytes: bytes.clone(),
    })
}

/// The parameters that some tokens start with, up to the closing bracket.
fn parameters(text: &str, code: &[Word]) -> Vec<String> {
    let end = code
        .iter()
        .position(|(_, word, _)| [")", ";", "{"].contains(word));
    // A default value can be a vector, which has commas of its own.
    let mut is_in_vector = false;
    let separates = |(_, word, _): &Word| {
        is_in_vector = *word == "[" || is_in_vector && *word != "]";
        *word == "," && !is_in_vector
    };
    let written = |tokens: &[Word]| {
        let bytes = tokens.first()?.2.start..tokens.last()?.2.end;
        Some(Vec::from_iter(text[bytes].split_whitespace()).join(" "))
    };
    code[..end.unwrap_or(code.len())]
        .split(separates)
        .filter_map(written)
        .collect()
}

fn words(text: &str, start: usize) -> impl Iterator<Item = Word<'_>> {
    tokens(&text[start..]).map(move |token| {
        let bytes = start + token.span.start as usize..start + token.span.end as usize;
        (token.kind, &text[bytes.clone()], bytes)
    })
}

fn code(text: &str, start: usize) -> Vec<Word<'_>> {
    words(text, start)
        .filter(|(kind, ..)| *kind != TokenKind::Comment)
        .collect()
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |end| end + 1)
}

/// The start of a line, or of an earlier one if that line may start inside a comment. Only such
/// comments can span lines, so reading from there gives the same tokens as reading from the top.
fn token_start(text: &str, mut line: usize) -> usize {
    while let Some(open) = text[..line]
        .rfind("/*")
        .filter(|open| !text[open + 2..line].contains("*/"))
    {
        line = line_start(text, open);
    }
    line
}
