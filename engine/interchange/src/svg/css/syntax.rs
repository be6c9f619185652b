//! Cuts CSS text into its parts, without looking inside strings or brackets.

/// Text whose brackets are nested deeper than this is not read, which bounds every recursion.
const DEEPEST: usize = 32;

/// The characters that are neither quoted nor escaped, each with its offset and the number of
/// brackets around it. A bracket is not around itself.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char, usize)> {
    let (mut letters, mut quote, mut depth) = (text.char_indices(), None, 0_usize);
    std::iter::from_fn(move || {
        loop {
            let (at, letter) = letters.next()?;
            match (quote, letter) {
                (_, '\\') => _ = letters.next(),
                (Some(open), _) if letter == open || letter == '\n' => quote = None,
                (Some(_), _) => {}
                (None, '"' | '\'') => quote = Some(letter),
                (None, '(' | '[' | '{') => {
                    depth += 1;
                    return Some((at, letter, depth - 1));
                }
                (None, _) => {
                    depth = depth.saturating_sub(matches!(letter, ')' | ']' | '}').into());
                    return Some((at, letter, depth));
                }
            }
        }
    })
}

/// The characters that are outside all strings and brackets, with their offsets.
pub fn outermost(text: &str) -> impl Iterator<Item = (usize, char)> {
    unquoted(text).filter_map(|(at, letter, depth)| (depth == 0).then_some((at, letter)))
}

pub fn is_shallow(text: &str) -> bool {
    unquoted(text).all(|(.., depth)| depth < DEEPEST)
}

pub fn without_comments(mut text: &str) -> String {
    let mut plain = String::new();
    while let Some((start, ..)) = unquoted(text).find(|&(at, ..)| text[at..].starts_with("/*")) {
        plain.push_str(&text[..start]);
        text = (text[start + 2..].split_once("*/")).map_or("", |(_, after)| after);
    }
    plain + text
}

/// The trimmed parts between one separator and the next.
pub fn split(text: &str, separator: char) -> Vec<&str> {
    let ends = outermost(text).filter_map(|(at, letter)| (letter == separator).then_some(at));
    let mut start = 0;
    let part = |end: usize| text[std::mem::replace(&mut start, end + 1)..end].trim();
    ends.chain([text.len()]).map(part).collect()
}

/// The parts that spaces or closing brackets set apart, as in `a b(c d)e`.
pub fn words(text: &str) -> Vec<&str> {
    let ends = outermost(text).filter_map(|(at, letter)| match letter {
        ')' => Some(at + 1),
        _ => letter.is_whitespace().then_some(at),
    });
    let mut start = 0;
    let word = |end: usize| text[std::mem::replace(&mut start, end)..end].trim();
    let words = ends.chain([text.len()]).map(word);
    words.filter(|word| !word.is_empty()).collect()
}

/// The name and the arguments of text that is all one function. Plain brackets have an empty name.
pub fn function(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_once('(')?;
    let (end, _) = outermost(text).find(|&(_, letter)| letter == ')')?;
    (end + 1 == text.len() && name.chars().all(is_name_letter))
        .then(|| (name, rest[..rest.len() - 1].trim()))
}

/// Replaces each call of some functions, however deep it is. `None` if `replace` gives that.
pub fn replace_calls(
    mut text: &str,
    names: &[&str],
    replace: &mut dyn FnMut(&str) -> Option<String>,
) -> Option<String> {
    let mut replaced = String::new();
    loop {
        let mut brackets = unquoted(text).filter(|&(_, letter, _)| letter == '(');
        let Some(start) = brackets.find_map(|(at, ..)| {
            let start = text[..at].trim_end_matches(is_name_letter).len();
            let is_called = |name: &&str| name.eq_ignore_ascii_case(&text[start..at]);
            names.iter().any(is_called).then_some(start)
        }) else {
            return Some(replaced + text);
        };
        let (length, _) = outermost(&text[start..]).find(|&(_, letter)| letter == ')')?;
        let (call, after) = text[start..].split_at(length + 1);
        replaced.extend([&text[..start], &replace(call)?]);
        text = after;
    }
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}
