//! Cells as spreadsheets put them on the clipboard.
//!
//! That is not quite CSV with tabs. A blank line is a row with one empty cell, and a cell is in quotes
//! only if it has a tab or a line break in it, so that other quotes belong to the text.

pub fn write(rows: impl Iterator<Item = impl Iterator<Item = String>>) -> String {
    let quoted = |text: String| match text.contains(['\t', '\n']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    };
    rows.map(|row| Vec::from_iter(row.map(quoted)).join("\t") + "\n")
        .collect()
}

pub fn parse(text: &str) -> Vec<Vec<String>> {
    let text = text.replace("\r\n", "\n");
    let (mut rest, mut rows) = (text.strip_suffix('\n').unwrap_or(&text), Vec::new());
    let mut row = Vec::new();
    loop {
        let (cell, length) = quoted_cell(rest).unwrap_or_else(|| {
            let length = rest.find(['\t', '\n']).unwrap_or(rest.len());
            (rest[..length].to_owned(), length)
        });
        row.push(cell);
        if !rest[length..].starts_with('\t') {
            rows.push(std::mem::take(&mut row));
        }
        match rest.get(length + 1..) {
            Some(after) => rest = after,
            None => return rows,
        }
    }
}

/// The cell in quotes that some text starts with, and its length with those quotes.
fn quoted_cell(text: &str) -> Option<(String, usize)> {
    let (inside, mut end) = (text.strip_prefix('"')?, 0);
    loop {
        end += inside[end..].find('"')?;
        match inside.as_bytes().get(end + 1) {
            Some(b'"') => end += 2,
            Some(b'\t' | b'\n') | None if inside[..end].contains(['\t', '\n']) => {
                return Some((inside[..end].replace("\"\"", "\""), end + 2));
            }
            _ => return None,
        }
    }
}
