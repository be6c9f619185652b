//! What the XML says and usvg does not pass on: names, lines, and elements that are not drawn.

use std::path::Path;

use glam::DVec2;
use maquette_scene::FileError;
use rustc_hash::{FxHashMap, FxHashSet};
use usvg::roxmltree::{self, Document, Node, NodeId};

use super::{
    DEEPEST,
    restyle::{HIDDEN_ATTRIBUTE, Restyled, is_shape},
    xml::{INKSCAPE, SODIPODI, tag},
};
use crate::notes::Notes;

/// A drawing as it was written, beside its restyled copy.
pub struct Source<'a> {
    pub original: &'a Document<'a>,
    pub plain: &'a Document<'a>,
    restyled: &'a Restyled,
    /// The elements on the page, by the id that usvg reports.
    drawn: FxHashMap<&'a str, NodeId>,
    /// The elements of the restyled copy, by their ids.
    plain_by_id: FxHashMap<&'a str, Node<'a, 'a>>,
}

/// An element on the page.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    pub original: Node<'a, 'a>,
    /// Its restyled copy, or the group that has been put around that.
    pub plain: Node<'a, 'a>,
}

pub fn parse<'a>(text: &'a str, path: &Path) -> Result<Document<'a>, FileError> {
    if text.trim().is_empty() {
        return Err(FileError::new(path, "it is empty"));
    }
    let options = roxmltree::ParsingOptions {
        allow_dtd: true,
        ..Default::default()
    };
    let xml = Document::parse_with_options(text, options)
        .map_err(|error| syntax_error(text, path, &error))?;
    let error_at = |element: Node, cause: String| {
        let place = xml.text_pos_at(element.range().start);
        FileError::new(path, cause).at(place.row as usize, Some(place.col as usize))
    };
    let root = xml.root_element();
    if tag(root) != Some("svg") {
        let name = root.tag_name().name();
        let cause = format!("it is not an SVG drawing: it starts with <{name}>");
        return Err(error_at(root, cause));
    }
    let is_too_deep = |node: &Node| node.ancestors().nth(DEEPEST).is_some();
    if let Some(deep) = root.descendants().find(is_too_deep) {
        let cause = format!("elements are nested over {DEEPEST} deep");
        return Err(error_at(deep, cause));
    }
    Ok(xml)
}

impl<'a> Source<'a> {
    pub fn new(
        original: &'a Document<'a>,
        plain: &'a Document<'a>,
        restyled: &'a Restyled,
    ) -> Self {
        let mut plain_by_id = FxHashMap::default();
        for element in plain.descendants() {
            if let Some(id) = element.attribute("id") {
                plain_by_id.entry(id).or_insert(element);
            }
        }
        let drawn = restyled
            .drawn
            .iter()
            .map(|(id, node)| (id.as_str(), *node))
            .collect();
        Self {
            original,
            plain,
            restyled,
            drawn,
            plain_by_id,
        }
    }

    /// The root, with the group that holds all of its children.
    pub fn page(&self) -> Element<'a> {
        self.element(&self.restyled.drawn[0].0)
            .expect("the page is the first to be labelled")
    }

    /// The element that usvg reports by this id.
    pub fn element(&self, id: &str) -> Option<Element<'a>> {
        Some(Element {
            original: self.original.get_node(*self.drawn.get(id)?)?,
            plain: self.named(id)?,
        })
    }

    /// The element of the restyled copy that has an id.
    pub fn named(&self, id: &str) -> Option<Node<'a, 'a>> {
        self.plain_by_id.get(id).copied()
    }

    /// Whether an id is one that only tells usvg's nodes apart.
    pub fn is_label(&self, id: &str) -> bool {
        id.starts_with(&self.restyled.free_prefix) && self.drawn.contains_key(id)
    }

    /// The size that an element's percentages refer to.
    pub fn viewport_of(&self, element: Element) -> DVec2 {
        self.restyled
            .viewports
            .get(&element.original.id())
            .copied()
            .unwrap_or(DVec2::ONE)
    }

    /// Notes what a conversion has left out, given the elements that it has made nodes of and
    /// those that it has kept whole.
    pub fn note_losses(
        &self,
        converted: &FxHashSet<NodeId>,
        kept: &FxHashSet<NodeId>,
        notes: &mut Notes,
    ) {
        let node = |id| {
            self.original
                .get_node(id)
                .expect("the id is of this document")
        };
        let is_kept = |element: Node| element.ancestors().any(|it| kept.contains(&it.id()));
        for element in self.restyled.drawn.iter().map(|&(_, id)| node(id)) {
            let is_in_use = element
                .parent_element()
                .is_some_and(|it| converted.contains(&it.id()));
            if is_in_use && !converted.contains(&element.id()) && !is_kept(element) {
                let what = "Elements that are empty, malformed or not displayed were left out";
                notes.add(what, || line_of(element));
            }
        }
        for &(what, id) in &self.restyled.losses {
            notes.add(what, || line_of(node(id)));
        }
        for element in self.original.descendants() {
            let loss = loss_of_any(element)
                .or_else(|| loss_of_converted(element).filter(|_| !is_kept(element)));
            if let Some(what) = loss {
                notes.add(what, || line_of(element));
            }
        }
    }

    /// Notes what looks the same in the document, but could not be written back as it was.
    pub fn note_changes(&self, converted: &FxHashSet<NodeId>, notes: &mut Notes) {
        for element in self.original.descendants() {
            unwritten(element, converted).for_each(|what| notes.add(what, || line_of(element)));
            let is_live = element.has_attribute((SODIPODI, "type"))
                || element.has_attribute((INKSCAPE, "path-effect"));
            let what = match tag(element) {
                Some("style") if element.text().is_some_and(|it| !it.trim().is_empty()) => {
                    "Style sheets were applied to each element"
                }
                _ if !converted.contains(&element.id()) => continue,
                Some("use") => "Clones became copies",
                Some(name) if is_shape(name) && is_live => {
                    "Inkscape's stars, arcs and path effects became plain paths"
                }
                Some(name) if is_shape(name) && self.has_markers(element) => {
                    "Markers became shapes"
                }
                _ => continue,
            };
            notes.add(what, || line_of(element));
        }
    }

    fn has_markers(&self, shape: Node) -> bool {
        let label = format!("{}{}", self.restyled.free_prefix, shape.id().get());
        self.named(&label).and_then(tag) == Some("g")
    }
}

impl Element<'_> {
    pub fn is_hidden(self) -> bool {
        self.plain.has_attribute(HIDDEN_ATTRIBUTE)
            || self.plain.attribute("display") == Some("none")
    }

    /// Whether what it shows depends on the reader's language.
    pub fn is_translated(self) -> bool {
        let has_language = |it: Node| it.has_attribute("systemLanguage");
        has_language(self.original)
            || !self.is_container() && self.original.children().any(has_language)
    }

    /// Whether its children are in the space of its own group in usvg's tree.
    pub fn is_container(self) -> bool {
        matches!(tag(self.original), Some("g" | "a")) || self.original.parent_element().is_none()
    }
}

pub fn line_of(element: Node) -> String {
    format!(
        "line {}",
        element.document().text_pos_at(element.range().start).row
    )
}

/// What the author called an element.
pub fn given_name<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    (element.attribute((INKSCAPE, "label")))
        .or(element.attribute("data-name"))
        .or(element.attribute("id"))
}

/// What kind of thing an element is, in the editor's words.
pub fn kind_name(element: Node) -> &'static str {
    match tag(element) {
        Some("rect") => "Rectangle",
        Some("circle") => "Circle",
        Some("ellipse") => "Ellipse",
        Some("line" | "polyline") => "Line",
        Some("polygon") => "Polygon",
        Some("path") => "Path",
        Some("text") => "Text",
        Some("image") => "Picture",
        _ => "Group",
    }
}

/// Whether an element is on the page, rather than a definition.
pub fn is_drawn(element: &Node) -> bool {
    let is_container = |node: Node| matches!(tag(node), Some("g" | "a" | "svg" | "switch"));
    let is_graphic = tag(*element).is_some_and(|name| {
        is_shape(name)
            || matches!(
                name,
                "use" | "text" | "image" | "flowRoot" | "foreignObject"
            )
    });
    (is_graphic || is_container(*element))
        && element.parent_element().is_some()
        && (element.ancestors().skip(1).filter(Node::is_element)).all(is_container)
}

fn loss_of_any(element: Node) -> Option<&'static str> {
    Some(match tag(element)? {
        "foreignObject" | "flowRoot" => "Embedded content and SVG 1.2's flowed text are not drawn",
        "video" | "audio" | "iframe" => "Embedded content was left out",
        "style" if element.text().is_some_and(|css| css.contains("@keyframes")) => {
            "Animation was left out"
        }
        "style" if element.text().is_some_and(|css| css.contains("@font-face")) => {
            "Fonts in the drawing were left out, so installed ones are used"
        }
        "script" => "Scripts were left out",
        _ => return None,
    })
}

/// What a node of the file says that changes no pixel here, and so is not in the document.
fn unwritten(node: Node, converted: &FxHashSet<NodeId>) -> impl Iterator<Item = &'static str> {
    let is_signature = |text: &str| {
        ["Created with", "Generator:"]
            .iter()
            .any(|start| text.trim_start().starts_with(start))
    };
    let is_root = node.is_element() && node.parent_element().is_none();
    let is_converted = is_root || converted.contains(&node.id());
    let mentions = |word: &str| {
        is_converted
            && node
                .attributes()
                .any(|attribute| attribute.value().to_ascii_lowercase().contains(word))
    };
    let findings = [
        (
            node.is_comment() && !node.text().is_some_and(is_signature),
            "Comments were left out",
        ),
        (
            mentions("currentcolor") || mentions("var("),
            "currentColor and CSS variables became fixed values",
        ),
        (
            is_converted && node.has_attribute("class"),
            "Class names were left out",
        ),
        (
            is_root
                && node
                    .attribute("preserveAspectRatio")
                    .is_some_and(|fit| !matches!(fit, "xMidYMid" | "xMidYMid meet")),
            "The page's preserveAspectRatio was left out",
        ),
    ];
    findings
        .into_iter()
        .filter_map(|(is_found, what)| is_found.then_some(what))
}

/// What an element loses unless it is kept whole.
fn loss_of_converted(element: Node) -> Option<&'static str> {
    let is_path_syntax = |letter: char| {
        letter.is_ascii_whitespace()
            || "0123456789+-.,emzlhvcsqta".contains(letter.to_ascii_lowercase())
    };
    let is_misspelt =
        |name| !(element.attribute(name).unwrap_or_default().chars()).all(is_path_syntax);
    Some(match tag(element)? {
        "animate" | "animateColor" | "animateMotion" | "animateTransform" | "set" => {
            "Animation was left out"
        }
        "a" => "Hyperlinks were left out, and their contents kept",
        _ if is_misspelt("d") || is_misspelt("points") => {
            "Outlines with a mistake in them were cut short there"
        }
        _ => return None,
    })
}

fn syntax_error(text: &str, path: &Path, error: &roxmltree::Error) -> FileError {
    use roxmltree::Error::{NoRootNode, UnclosedRootNode, UnexpectedEndOfStream};
    if let NoRootNode | UnclosedRootNode | UnexpectedEndOfStream = error {
        let last = text.trim_end().lines().enumerate().last();
        let (index, line) = last.unwrap_or_default();
        let cause = "it ends before its <svg> element does; it may have been cut short";
        return FileError::new(path, cause).at(index + 1, Some(line.chars().count() + 1));
    }
    let place = error.pos();
    let cause = error.to_string().replace(&format!(" at {place}"), "");
    FileError::new(path, format!("it is not well-formed XML: {cause}"))
        .at(place.row as usize, Some(place.col as usize))
}
