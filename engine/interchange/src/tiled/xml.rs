//! Elements to and from XML.

use std::{path::Path, sync::Arc};

use maquette_scene::FileError;
use roxmltree::{Document, Error, Node, ParsingOptions};

use super::element::{Element, Place};

const DEEPEST: usize = 100;

pub fn read(text: &str, path: &Path) -> Result<Element, FileError> {
    let mut reader = Reader {
        file: path.into(),
        text,
        start: text.len() - text.trim_start().len(),
        offset: 0,
        line: 1,
        column: 1,
    };
    if let Some((offset, cause)) = first_hazard(text) {
        return Err(reader.error_at(offset, &cause));
    }
    match parse(&text[reader.start..]) {
        Ok(xml) => Ok(reader.element(xml.root_element())),
        Err(Error::NoRootNode | Error::UnclosedRootNode | Error::UnexpectedEndOfStream) => {
            let cause = "it ends before its elements do; it may have been cut short";
            Err(reader.error_at(text.trim_end().len(), cause))
        }
        Err(error) => {
            let place = error.pos();
            let cause = error.to_string().replace(&format!(" at {place}"), "");
            let skipped_lines = text[..reader.start].matches('\n').count();
            Err(
                FileError::new(path, format!("it is not well-formed XML: {cause}"))
                    .at(place.row as usize + skipped_lines, Some(place.col as usize)),
            )
        }
    }
}

pub fn parse(text: &str) -> Result<Document<'_>, Error> {
    // Old versions of Tiled name a DTD.
    let options = ParsingOptions {
        allow_dtd: true,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text, options)
}

/// A value as it stands between double quotes.
pub fn escaped_value(value: &str) -> String {
    escaped(value).replace('\n', "&#10;").replace('\t', "&#9;")
}

pub fn write(root: &Element) -> String {
    let mut text = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    write_element(root, Some(0), &mut text);
    text
}

/// An element on one line, for a field to hold.
pub fn write_fragment(element: &Element) -> String {
    let mut text = String::new();
    write_element(element, None, &mut text);
    text
}

/// Counts lines as it goes, since asking the parser for each element's would take quadratic time.
struct Reader<'a> {
    file: Arc<Path>,
    text: &'a str,
    /// The parser takes no blanks before the declaration, so its offsets count from here.
    start: usize,
    offset: usize,
    line: usize,
    column: usize,
}

impl Reader<'_> {
    fn element(&mut self, node: Node) -> Element {
        self.advance(self.start + node.range().start);
        let (line, column) = (self.line, self.column);
        let attributes = node.attributes().filter(|pair| pair.namespace().is_none());
        let mut element = Element {
            attributes: attributes
                .map(|pair| (pair.name().to_owned(), pair.value().to_owned()))
                .collect(),
            origin: Some((self.file.clone(), Place::Text { line, column })),
            ..Element::new(node.tag_name().name())
        };
        let holds_cells = matches!(element.tag.as_str(), "data" | "chunk");
        for child in node.children() {
            if child.is_text() {
                element.text.push_str(child.text().unwrap_or_default());
            } else if holds_cells && child.has_tag_name("tile") {
                // An element for each of a million cells would cost far more than they do as CSV.
                element.text.push_str(child.attribute("gid").unwrap_or("0"));
                element.text.push(',');
            } else if child.is_element() {
                element.children.push(self.element(child));
            }
        }
        if element.tag != "text" && element.text.trim().is_empty() {
            element.text = String::new();
        }
        element
    }

    fn advance(&mut self, offset: usize) {
        for letter in self.text.get(self.offset..offset).unwrap_or("").chars() {
            (self.line, self.column) = match letter {
                '\n' => (self.line + 1, 1),
                _ => (self.line, self.column + 1),
            };
        }
        self.offset = offset;
    }

    fn error_at(&mut self, offset: usize, cause: &str) -> FileError {
        self.advance(offset);
        FileError::new(&self.file, cause).at(self.line, Some(self.column))
    }
}

/// Finds what would exhaust the parser's stack or memory, which must be done before it runs.
fn first_hazard(text: &str) -> Option<(usize, String)> {
    let (mut offset, mut depth) = (0, 0_usize);
    loop {
        offset += text[offset..].find('<')?;
        let rest = &text[offset..];
        let passages = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];
        if let Some((open, close)) = passages.iter().find(|(open, _)| rest.starts_with(open)) {
            offset += open.len() + rest[open.len()..].find(close)?;
            continue;
        }
        let length = tag_length(rest)?;
        if rest.starts_with("<!ENTITY") {
            return Some((
                offset,
                "it defines XML entities, which Tiled never does".into(),
            ));
        } else if rest.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !rest.starts_with("<!") && !rest[..length].ends_with('/') {
            depth += 1;
        }
        if depth > DEEPEST {
            return Some((offset, format!("elements are nested over {DEEPEST} deep")));
        }
        offset += length;
    }
}

/// Up to the `>` that ends a tag, or the `[` that opens a DTD, passing over whatever is quoted.
pub fn tag_length(tag: &str) -> Option<usize> {
    let mut quote = None;
    tag.bytes().position(|byte| {
        match (quote, byte) {
            (None, b'>' | b'[') => return true,
            (None, b'"' | b'\'') => quote = Some(byte),
            (Some(open), _) if open == byte => quote = None,
            _ => {}
        }
        false
    })
}

/// With no depth, it writes no line breaks.
fn write_element(element: &Element, depth: Option<usize>, out: &mut String) {
    let (indent, line_break) = (" ".repeat(depth.unwrap_or(0)), depth.map_or("", |_| "\n"));
    out.push_str(&format!("{indent}<{}", element.tag));
    for (key, value) in &element.attributes {
        let value = escaped_value(value);
        out.push_str(&format!(" {key}=\"{value}\""));
    }
    if !element.children.is_empty() {
        out.push_str(&format!(">{line_break}"));
        for child in &element.children {
            write_element(child, depth.map(|depth| depth + 1), out);
        }
        out.push_str(&format!("{indent}</{}>", element.tag));
    } else if element.text.is_empty() {
        out.push_str("/>");
    } else {
        out.push_str(&format!(">{}</{}>", escaped(&element.text), element.tag));
    }
    out.push_str(line_break);
}

pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            '\r' => out.push_str("&#13;"),
            // XML has no way to write these.
            '\0'..'\t' | '\u{B}'..' ' | '\u{FFFE}' | '\u{FFFF}' => out.push(' '),
            _ => out.push(letter),
        }
    }
    out
}
