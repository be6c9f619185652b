//! Shares out the text between diagrams among the levels and the collection.
//!
//! Files put a level's title before it or after it, and nothing says which. The end of the file
//! gives it away: only in the second style does a title follow the last level.

use super::{Notes, lines::Text};

/// A title, which may be empty, and the notes that go with it.
pub(super) type Caption = (String, Notes);

/// Returns the captions of the collection and of each level. There must be two gaps or more.
pub(super) fn assign(gaps: Vec<Vec<Text>>) -> (Caption, Vec<Caption>) {
    let [header, between @ .., footer] = gaps.as_slice() else {
        return Default::default();
    };
    let touches_previous = |gap: &[Text]| gap.first().is_some_and(|&text| text != Text::Blank);
    let titles_follow = footer.iter().any(is_title)
        || (touches_previous(footer)
            && !between.is_empty()
            && between.iter().all(|gap| last_paragraph(gap) == 0));

    let start = if titles_follow {
        header.len()
    } else {
        first_caption_start(header)
    };
    let (collection, mut before) = header.split_at(start);
    let mut captions = Vec::new();
    for gap in between {
        let (after, next) = gap.split_at(next_caption_start(gap, titles_follow));
        captions.push(caption(before, after));
        before = next;
    }
    captions.push(caption(before, footer));
    (caption(collection, &[]), captions)
}

/// Where the header stops describing the collection and starts on the first level.
fn first_caption_start(header: &[Text]) -> usize {
    let start = last_paragraph(header);
    let paragraph = &header[start..];
    let last_line = paragraph
        .iter()
        .rposition(|text| !is_empty(text))
        .unwrap_or(0);
    let is_only_paragraph = header[..start].iter().all(is_empty);
    // A bare semicolon separates paragraphs within a run of comments.
    match paragraph[..last_line]
        .iter()
        .rposition(|&text| text == Text::Remark(""))
    {
        Some(separator) => start + separator + 1,
        None if is_only_paragraph && !paragraph.iter().any(is_title) => start + last_line,
        None => start,
    }
}

/// Where the text between two levels stops describing the first and starts on the second.
fn next_caption_start(gap: &[Text], titles_follow: bool) -> usize {
    let start = last_paragraph(gap);
    let touches_previous = start == 0;
    let touches_next = gap.last().is_some_and(|&text| text != Text::Blank);
    let is_heading = matches!(gap[start..], [Text::Remark(_), Text::Blank, ..]);
    let describes_next = match (titles_follow, touches_previous) {
        (true, true) => false,
        (true, false) => touches_next || is_heading,
        (false, true) => touches_next || is_heading,
        (false, false) => true,
    };
    if describes_next { start } else { gap.len() }
}

/// Where the last run of lines that are not blank starts, or 0 if there is none.
fn last_paragraph(gap: &[Text]) -> usize {
    let end = gap
        .iter()
        .rposition(|&text| text != Text::Blank)
        .unwrap_or(0);
    gap[..end]
        .iter()
        .rposition(|&text| text == Text::Blank)
        .map_or(0, |blank| blank + 1)
}

/// Takes the title from a `Title:` line, or failing that from the first remark.
fn caption(before: &[Text], after: &[Text]) -> Caption {
    let mut lines = [before, after].concat();
    let is_remark = |text: &Text| matches!(text, Text::Remark(remark) if !remark.is_empty());
    let place = lines
        .iter()
        .position(is_title)
        .or_else(|| lines.iter().position(is_remark));
    let title = match place.map(|place| lines.remove(place)) {
        Some(Text::Field(_, title) | Text::Remark(title)) => title,
        _ => "",
    };

    let mut notes = Notes::default();
    for text in lines {
        match text {
            Text::Blank => {}
            Text::Field(key, value) => notes.fields.push((key.to_owned(), value.to_owned())),
            Text::Remark("") | Text::Quoted("") if notes.comments.is_empty() => {}
            Text::Remark(comment) | Text::Quoted(comment) => {
                notes.comments.push(comment.to_owned())
            }
        }
    }
    while notes
        .comments
        .pop_if(|comment| comment.is_empty())
        .is_some()
    {}
    (title.to_owned(), notes)
}

fn is_title(text: &Text) -> bool {
    matches!(text, Text::Field(key, _) if key.eq_ignore_ascii_case("Title"))
}

fn is_empty(text: &Text) -> bool {
    matches!(text, Text::Blank | Text::Remark(""))
}
