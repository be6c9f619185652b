//! Tells the lines that draw levels from the text around them.

/// A file as diagrams, with a gap of text before, between and after them.
pub(super) struct Sections<'a> {
    pub diagrams: Vec<Vec<Line<'a>>>,
    /// One more than there are diagrams.
    pub gaps: Vec<Vec<Text<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
}

/// A line that is no part of a diagram.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Text<'a> {
    Blank,
    /// `Key: value`, with or without a semicolon before it.
    Field(&'a str, &'a str),
    /// Free text, which may be a title.
    Remark(&'a str),
    /// A line between `Comment:` and `Comment-End:`, which is never anything but a comment.
    Quoted(&'a str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Marker {
    CommentStart,
    CommentEnd,
}

pub(super) fn split(text: &str) -> Sections<'_> {
    let lines: Vec<Line> = (split_lines(text.trim_start_matches('\u{feff}')).zip(1..))
        .map(|(text, number)| Line {
            number,
            text: text.trim_end(),
        })
        .collect();

    let mut sections = Sections {
        diagrams: Vec::new(),
        gaps: Vec::new(),
    };
    let mut gap = Vec::new();
    let mut rest = lines.as_slice();
    while let Some(first) = rest.first() {
        if let Some(length) = comment_length(rest) {
            gap.extend(
                rest[1..length - 1]
                    .iter()
                    .map(|line| Text::Quoted(line.text)),
            );
            rest = &rest[length..];
            continue;
        }
        let length = rest.iter().take_while(|line| may_be_row(line.text)).count();
        let (run, after) = rest.split_at(length.max(1));
        if length == 0 {
            gap.extend(classify(first.text));
        } else if let Some(diagram) = diagram_in(run) {
            sections.diagrams.push(diagram.to_vec());
            sections.gaps.push(std::mem::take(&mut gap));
        } else {
            gap.extend(run.iter().filter_map(|line| classify(line.text)));
        }
        rest = after;
    }
    sections.gaps.push(gap);
    sections
}

/// Splits at LF, CRLF or a lone CR.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

pub(super) fn marker(line: &str) -> Option<Marker> {
    let line = line.trim();
    let is = |word: &str| line.eq_ignore_ascii_case(word);
    if is("Comment:") {
        Some(Marker::CommentStart)
    } else {
        (["Comment-End:", "Comment_End:", "Comment-End"]
            .into_iter()
            .any(is))
        .then_some(Marker::CommentEnd)
    }
}

/// `None` for a line that says nothing: a stray marker, or a title left empty.
pub(super) fn classify(line: &str) -> Option<Text<'_>> {
    if line.is_empty() {
        return Some(Text::Blank);
    }
    let line = line.trim_start_matches(|symbol: char| symbol == ';' || symbol.is_whitespace());
    if marker(line).is_some() {
        return None;
    }
    let Some((key, value)) = line.split_once(':') else {
        return Some(Text::Remark(line));
    };
    let is_key = key.starts_with(char::is_alphabetic)
        && key
            .chars()
            .all(|symbol| symbol.is_alphabetic() || " -_".contains(symbol))
        && key.split_whitespace().count() <= 3
        && !value.starts_with("//");
    if !is_key {
        return Some(Text::Remark(line));
    }
    let (key, value) = (key.trim(), value.trim());
    let is_empty = value.is_empty()
        && (key.eq_ignore_ascii_case("Title") || marker(&format!("{key}:")).is_some());
    (!is_empty).then_some(Text::Field(key, value))
}

/// The length, markers included, of the comment block that opens `lines`.
fn comment_length(lines: &[Line]) -> Option<usize> {
    let (first, rest) = lines.split_first()?;
    if marker(first.text)? != Marker::CommentStart {
        return None;
    }
    let (index, next) =
        (rest.iter().enumerate()).find_map(|(index, line)| Some((index, marker(line.text)?)))?;
    (next == Marker::CommentEnd).then_some(index + 2)
}

/// Anything between two walls counts, so that a mistyped row is reported instead of skipped.
fn may_be_row(line: &str) -> bool {
    let line = line.trim_start();
    is_walled_row(line)
        || (line.starts_with('#') && line.ends_with('#'))
        || (!line.is_empty() && line.chars().all(|symbol| " -_.$*".contains(symbol)))
}

fn is_walled_row(line: &str) -> bool {
    line.contains('#')
        && (line.chars())
            .all(|symbol| "#@+$*. -_pPbB|()".contains(symbol) || symbol.is_ascii_digit())
}

/// The diagram in a run of possible rows, unless they are only a rule or a banner in the text.
fn diagram_in<'a, 'b>(run: &'b [Line<'a>]) -> Option<&'b [Line<'a>]> {
    let is_drawn = |line: &Line| line.text.contains(|symbol| !" -_".contains(symbol));
    let rows = &run[run.iter().position(is_drawn)?..=run.iter().rposition(is_drawn)?];
    let has_rows = rows.len() > 1 || rows[0].text.contains(['|', '@', '+']);
    let has_pieces = rows.iter().any(|line| {
        line.text.contains(['@', '+', '$', '*'])
            || (is_walled_row(line.text) && line.text.contains(['.', 'p', 'P', 'b', 'B']))
    });
    (has_rows && has_pieces && rows.iter().any(|line| is_walled_row(line.text))).then_some(rows)
}
