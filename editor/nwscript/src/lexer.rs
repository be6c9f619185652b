//! Splitting text into tokens. It never fails: what cannot be read is a token of its own kind.

use crate::source::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    /// Anything that starts like a number. The parser says whether it is one.
    Number,
    /// Text with both of its quotes.
    String,
    /// An operator, a bracket or a separator.
    Symbol,
    /// A word between two `#`, which an installer replaces with a number before it compiles.
    Placeholder,
    /// A `#` and the word after it.
    Directive,
    Comment,
    /// A string that its line ends in.
    OpenString,
    /// A character that means nothing in the language.
    Unknown,
    /// The end of the source, which only the parser adds.
    End,
}

/// The symbols of more than one character, longest first.
const LONG_SYMBOLS: [&str; 22] = [
    ">>>=", ">>>", "<<=", ">>=", "==", "!=", "<=", ">=", "&&", "||", "++", "--", "<<", ">>", "+=",
    "-=", "*=", "/=", "%=", "&=", "|=", "^=",
];

/// The tokens of a text, with its comments and without its white space.
pub fn tokens(text: &str) -> impl Iterator<Item = Token> {
    let mut end = 0;
    std::iter::from_fn(move || {
        // DOS editors end a file with the character 0x1A.
        let is_blank = |letter: char| letter.is_whitespace() || matches!(letter, '\0' | '\x1A');
        let rest = text[end..].trim_start_matches(is_blank);
        let (kind, length) = first_token(rest)?;
        let start = text.len() - rest.len();
        end = start + length;
        Some(Token {
            kind,
            span: Span {
                start: start as u32,
                end: end as u32,
            },
        })
    })
}

/// The kind and the length of the token that a text starts with.
fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let bytes = text.as_bytes();
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    let run = |goes_on: &dyn Fn(u8) -> bool| {
        1 + bytes[1..].iter().take_while(|&&byte| goes_on(byte)).count()
    };
    Some(match *bytes {
        [] => return None,
        [b'/', b'/', ..] => (TokenKind::Comment, text.find('\n').unwrap_or(text.len())),
        // As in the games' compiler, the end of the file ends a comment too.
        [b'/', b'*', ..] => (
            TokenKind::Comment,
            text[2..].find("*/").map_or(text.len(), |end| end + 4),
        ),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (
            TokenKind::Number,
            run(&|byte| is_in_word(byte) || byte == b'.'),
        ),
        [first, ..] if is_in_word(first) => (TokenKind::Word, run(&is_in_word)),
        [b'#', ..] => match run(&is_in_word) {
            length if length > 1 && bytes.get(length) == Some(&b'#') => {
                (TokenKind::Placeholder, length + 1)
            }
            length => (TokenKind::Directive, length),
        },
        [b'"', ..] => string_token(bytes),
        [
            b'(' | b')' | b'{' | b'}' | b'[' | b']' | b';' | b',' | b'.' | b'?' | b':' | b'~',
            ..,
        ] => (TokenKind::Symbol, 1),
        [
            b'=' | b'!' | b'<' | b'>' | b'&' | b'|' | b'+' | b'-' | b'*' | b'/' | b'%' | b'^',
            ..,
        ] => {
            let long = LONG_SYMBOLS.iter().find(|&symbol| text.starts_with(symbol));
            (TokenKind::Symbol, long.map_or(1, |symbol| symbol.len()))
        }
        _ => (TokenKind::Unknown, text.chars().next()?.len_utf8()),
    })
}

fn string_token(bytes: &[u8]) -> (TokenKind, usize) {
    let mut length = 1;
    loop {
        match bytes[length..] {
            [] | [b'\n', ..] => return (TokenKind::OpenString, length),
            [b'"', ..] => return (TokenKind::String, length + 1),
            [b'\\', b'"' | b'\\', ..] => length += 2,
            _ => length += 1,
        }
    }
}
