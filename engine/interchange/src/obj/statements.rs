//! The syntax that OBJ and MTL share: a keyword and its arguments, a line at a time.

use std::borrow::Cow;

pub struct Statement<'a> {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// How many bytes of the file come before it.
    pub offset: usize,
    text: Cow<'a, str>,
}

/// Skips blank lines and comments, and joins a line that ends in a backslash to the next.
pub fn statements(text: &str) -> impl Iterator<Item = Statement<'_>> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    std::iter::from_fn(move || {
        let (line, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let mut joined = Cow::Borrowed(first);
        while joined.ends_with('\\') {
            let joined = joined.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |(_, next)| next)]);
        }
        Some(Statement {
            line,
            offset: first.as_ptr().addr() - text.as_ptr().addr(),
            text: joined,
        })
    })
}

impl Statement<'_> {
    pub fn keyword(&self) -> &str {
        self.text.split(char::is_whitespace).next().unwrap_or("")
    }

    /// All that follows the keyword. Names may hold spaces, and even `#`.
    pub fn rest(&self) -> &str {
        self.text[self.keyword().len()..].trim()
    }

    /// The words after the keyword, up to any comment.
    pub fn arguments(&self) -> impl Iterator<Item = &str> {
        let rest = self.rest();
        let mut signs = rest.match_indices('#').map(|(at, _)| at);
        let comment = signs.find(|&at| !is_windows_non_number(&rest[at..]));
        rest[..comment.unwrap_or(rest.len())].split_whitespace()
    }

    /// The first `N` arguments, with zeros for any that are missing, and how many there are. They
    /// need not be finite.
    pub fn numbers<const N: usize>(&self, least: usize) -> Result<([f64; N], usize), String> {
        let (mut numbers, mut count) = ([0.0; N], 0);
        for word in self.arguments() {
            let number = number(word)?;
            if let Some(place) = numbers.get_mut(count) {
                *place = number;
            }
            count += 1;
        }
        if count < least {
            let keyword = self.keyword();
            let wanted = if least == 1 {
                "a number".to_owned()
            } else {
                format!("{least} numbers")
            };
            return Err(format!("`{keyword}` needs {wanted}, but has {count}"));
        }
        Ok((numbers, count))
    }
}

/// Whether text starts with what follows the `1.` in `1.#QNAN`, `1.#IND` or `1.#INF`.
fn is_windows_non_number(text: &str) -> bool {
    ["#QNAN", "#SNAN", "#IND", "#INF"]
        .iter()
        .any(|start| text.starts_with(start))
}

fn number(word: &str) -> Result<f64, String> {
    match word.parse() {
        Ok(number) => Ok(number),
        // C libraries also print `1.#IND` and `-nan(ind)`.
        Err(_) if word.contains('#') || word.to_ascii_lowercase().contains("nan(") => Ok(f64::NAN),
        Err(_) if word.replace(',', ".").parse::<f32>().is_ok() => Err(format!(
            "{} is not a number: write decimals with a point, not a comma",
            quoted(word)
        )),
        Err(_) => Err(format!("{} is not a number", quoted(word))),
    }
}

/// A word from a file, made fit for a message.
pub fn quoted(word: &str) -> String {
    const LONGEST: usize = 32;
    let printable = |letter: char| if letter.is_control() { '�' } else { letter };
    let ellipsis = word.chars().nth(LONGEST).map(|_| '…');
    let shown = word.chars().take(LONGEST).map(printable).chain(ellipsis);
    format!("`{}`", String::from_iter(shown))
}
