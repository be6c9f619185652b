//! Changes the text of an XML file where its elements have changed, and nowhere else.

use roxmltree::Node;

use crate::{
    json_text::line_ending,
    tiled::{element::Element, xml},
};

/// `old` is what was read from `source`. Those children of `new` that are from `old` have their origins.
pub fn patched(source: &str, old: &Element, new: &Element) -> Option<String> {
    let text = source.trim_start();
    let document = xml::parse(text).ok()?;
    let root = document.root_element();
    let first_gap = root.first_element_child().map_or("\n ", |child| {
        let before = &text[..child.range().start];
        &before[before.trim_end().len()..]
    });
    let mut patcher = Patcher {
        text,
        line_ending: line_ending(text),
        step: first_gap.rfind(['\r', '\n']).map(|at| &first_gap[at + 1..]),
        out: source[..source.len() - text.len() + root.range().start].to_owned(),
    };
    patcher.element(root, old, new, 0, false)?;
    Some(patcher.out + &text[root.range().end..])
}

struct Patcher<'a> {
    text: &'a str,
    line_ending: &'a str,
    /// One level of indentation, unless the elements are all on one line.
    step: Option<&'a str>,
    out: String,
}

impl Patcher<'_> {
    /// `in_tiles` says that the parent is `data` whose cells are each an element.
    fn element(
        &mut self,
        node: Node,
        old: &Element,
        new: &Element,
        depth: usize,
        in_tiles: bool,
    ) -> Option<()> {
        let whole = &self.text[node.range()];
        if old == new {
            self.out.push_str(whole);
            return Some(());
        }
        let head = xml::tag_length(whole)?;
        let was_empty = whole[..head].ends_with('/');
        let is_empty = new.children.is_empty() && new.text.is_empty();
        self.start_tag(node, whole[..head].trim_end_matches('/'), new)?;
        if is_empty && (was_empty || !whole.contains("<!--")) {
            self.out.push_str("/>");
            return Some(());
        }
        self.out.push('>');
        let content = match was_empty {
            true => node.range().end..node.range().end,
            false => node.range().start + head + 1..node.range().start + whole.rfind('<')?,
        };
        let has_tiles = in_tiles || new.tag == "data" && new.get("encoding").is_none();
        if (&old.text, &old.children) == (&new.text, &new.children) {
            self.out.push_str(&self.text[content]);
        } else if has_tiles && !new.text.is_empty() {
            self.tiles(node, content, &new.text, depth);
        } else if !new.text.is_empty() && new.children.is_empty() {
            self.push_text(&new.text);
        } else {
            self.children(node, content, [old, new], depth, has_tiles)?;
        }
        self.out.extend(["</", &new.tag, ">"]);
        Some(())
    }

    /// Writes all of a start tag but its closing bracket.
    fn start_tag(&mut self, node: Node, tag: &str, new: &Element) -> Option<()> {
        let mut end = tag.find(char::is_whitespace).unwrap_or(tag.len());
        self.out.push_str(&tag[..end]);
        for attribute in node.attributes() {
            let start = std::mem::replace(&mut end, attribute.range().end - node.range().start);
            let spelled = tag.get(start..end)?;
            match new.get(attribute.name()) {
                _ if attribute.namespace().is_some() => self.out.push_str(spelled),
                Some(value) if value == attribute.value() => self.out.push_str(spelled),
                Some(value) => {
                    let (label, rest) = spelled.split_at(spelled.find(['"', '\''])?);
                    let value = match &rest[..1] {
                        "'" => xml::escaped_value(value).replace('\'', "&apos;"),
                        _ => xml::escaped_value(value),
                    };
                    self.out.extend([label, &rest[..1], &value, &rest[..1]]);
                }
                None => {}
            }
        }
        self.push_attributes(new, |key| !node.has_attribute(key));
        self.out.push_str(&tag[end..]);
        Some(())
    }

    fn children(
        &mut self,
        node: Node,
        content: std::ops::Range<usize>,
        [old, new]: [&Element; 2],
        depth: usize,
        has_tiles: bool,
    ) -> Option<()> {
        // Each child is written with the blanks and the comments before it.
        let mut end = content.start;
        let nodes = Vec::from_iter(node.children().filter(Node::is_element).map(|child| {
            (
                &self.text[std::mem::replace(&mut end, child.range().end)..child.range().start],
                child,
            )
        }));
        let place_of = |child: &Element| {
            let (_, place) = child.origin.as_ref()?;
            old.children
                .binary_search_by_key(&Some(place), |it| {
                    it.origin.as_ref().map(|(_, place)| place)
                })
                .ok()
        };
        let mut is_left = vec![true; old.children.len()];
        for child in &new.children {
            match place_of(child) {
                Some(place) => {
                    let &(lead, node) = nodes.get(place)?;
                    is_left[place] = false;
                    self.out.push_str(lead);
                    self.element(node, &old.children[place], child, depth + 1, has_tiles)?;
                }
                None => self.fresh(child, depth + 1, has_tiles),
            }
        }
        for ((lead, _), _) in nodes.iter().zip(is_left).filter(|&(_, is_left)| is_left) {
            self.out.push_str(lead.trim_end());
        }
        match &self.text[end..content.end] {
            tail if tail.is_empty() && nodes.is_empty() || !old.text.is_empty() => {
                self.new_line(depth)
            }
            tail => self.out.push_str(tail),
        }
        Some(())
    }

    /// Writes cells as an element for each. Those that have not changed stay as they are.
    fn tiles(&mut self, node: Node, content: std::ops::Range<usize>, cells: &str, depth: usize) {
        let (mut end, mut old) = (
            content.start,
            node.children().filter(|child| child.has_tag_name("tile")),
        );
        for gid in numbers(cells) {
            match old.next() {
                Some(tile) => {
                    self.out.push_str(&self.text[end..tile.range().start]);
                    end = tile.range().end;
                    match tile.attribute("gid").unwrap_or("0") == gid {
                        true => self.out.push_str(&self.text[tile.range()]),
                        false => self.push_tile(gid),
                    }
                }
                None => {
                    self.new_line(depth + 1);
                    self.push_tile(gid);
                }
            }
        }
        self.new_line(depth);
    }

    /// Writes an element that the file did not have, on a new line.
    fn fresh(&mut self, element: &Element, depth: usize, has_tiles: bool) {
        self.new_line(depth);
        self.out.extend(["<", &element.tag]);
        self.push_attributes(element, |_| true);
        if element.children.is_empty() && element.text.is_empty() {
            return self.out.push_str("/>");
        }
        self.out.push('>');
        for child in &element.children {
            self.fresh(child, depth + 1, has_tiles);
        }
        for gid in numbers(&element.text).filter(|_| has_tiles) {
            self.new_line(depth + 1);
            self.push_tile(gid);
        }
        match has_tiles || element.text.is_empty() {
            true => self.new_line(depth),
            false => self.push_text(&element.text),
        }
        self.out.extend(["</", &element.tag, ">"]);
    }

    fn push_attributes(&mut self, element: &Element, is_wanted: impl Fn(&str) -> bool) {
        for (key, value) in element.attributes.iter().filter(|(key, _)| is_wanted(key)) {
            self.out
                .extend([" ", key, "=\"", &xml::escaped_value(value), "\""]);
        }
    }

    fn push_tile(&mut self, gid: &str) {
        match gid {
            "0" => self.out.push_str("<tile/>"),
            _ => self.out.extend(["<tile gid=\"", gid, "\"/>"]),
        }
    }

    fn push_text(&mut self, text: &str) {
        self.out
            .push_str(&xml::escaped(text).replace('\n', self.line_ending));
    }

    fn new_line(&mut self, depth: usize) {
        if let Some(step) = self.step {
            self.out.extend([self.line_ending, &step.repeat(depth)]);
        }
    }
}

fn numbers(cells: &str) -> impl Iterator<Item = &str> {
    cells
        .split([',', '\n'])
        .map(str::trim)
        .filter(|number| !number.is_empty())
}
