//! From Markdown to blocks of plain text.

use std::mem;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

/// A heading, a paragraph, an item of a list, a listing, or a row of a table.
pub struct Block {
    pub shape: Shape,
    /// Its text, which only a table's row has more than one of.
    pub cells: Vec<String>,
    /// The names of the pages that it links to.
    pub links: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Heading,
    Paragraph,
    Item,
    Code,
    TableHead,
    TableRow,
}

/// The blocks of a page. Pictures are left out.
pub fn blocks_of(markdown: &str) -> Vec<Block> {
    let (mut blocks, mut text, mut cells, mut links) =
        (Vec::new(), String::new(), Vec::new(), Vec::new());
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        let mut ended = None;
        match event {
            Event::Text(words) | Event::Code(words) => text.push_str(&words),
            Event::SoftBreak => text.push(' '),
            Event::Start(Tag::Link { dest_url, .. }) => links.extend(
                dest_url
                    .split_once(".md")
                    .map(|(page, _)| page.trim_start_matches("docs/").to_owned()),
            ),
            Event::End(TagEnd::Image) => text.clear(),
            Event::End(TagEnd::TableCell) => cells.push(mem::take(&mut text)),
            Event::End(TagEnd::Heading(_)) => ended = Some(Shape::Heading),
            Event::End(TagEnd::Paragraph) => ended = Some(Shape::Paragraph),
            Event::End(TagEnd::Item) | Event::Start(Tag::List(_)) => ended = Some(Shape::Item),
            Event::End(TagEnd::CodeBlock) => ended = Some(Shape::Code),
            Event::End(TagEnd::TableHead) => ended = Some(Shape::TableHead),
            Event::End(TagEnd::TableRow) => ended = Some(Shape::TableRow),
            _ => {}
        }
        if let Some(shape) = ended {
            cells.extend(Some(mem::take(&mut text)).filter(|text| !text.trim().is_empty()));
            let block = Block {
                shape,
                cells: mem::take(&mut cells),
                links: mem::take(&mut links),
            };
            blocks.extend(Some(block).filter(|block| !block.cells.is_empty()));
        }
    }
    blocks
}
