//! What the XML says and usvg does not pass on: names, lines, and elements that are not drawn.

use std::path::Path;

use maquette_scene::FileError;
use rustc_hash::{FxHashMap, FxHashSet};
use usvg::roxmltree::{self, Document, Node};

use super::{DEEPEST, css::DEFAULT_FONT_SIZE, restyle::restyle};
use crate::notes::Notes;

pub const SVG_NAMESPACE: &str = "http://www.w3.org/2000/svg";
const INKSCAPE_NAMESPACE: &str = "http://www.inkscape.org/namespaces/inkscape";

pub struct Source<'a> {
    xml: Document<'a>,
    /// The shapes and groups on the page, by the id that usvg reports.
    by_id: FxHashMap<String, roxmltree::NodeId>,
    hidden: FxHashSet<roxmltree::NodeId>,
}

impl<'a> Source<'a> {
    pub fn parse(text: &'a str, path: &Path) -> Result<Self, FileError> {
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
        Ok(Self {
            xml,
            by_id: FxHashMap::default(),
            hidden: FxHashSet::default(),
        })
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.xml.root_element()
    }

    /// Has usvg resolve the drawing, with its hidden parts, and notes what that leaves out.
    pub fn resolve(&mut self, notes: &mut Notes) -> Result<usvg::Tree, usvg::Error> {
        let restyled = restyle(self.root())?;
        let tree = resolve(&restyled.text)?;
        self.by_id = restyled.drawn.iter().cloned().collect();
        self.hidden = restyled.hidden;
        let converted = self.elements_in(&tree);
        for (_, id) in restyled.drawn {
            let parent = self.node(id).parent_element();
            if !converted.contains(&id)
                && parent.is_some_and(|it| it == self.root() || converted.contains(&it.id()))
            {
                let what = "Elements that are empty, malformed or not displayed were left out";
                notes.add(what, || self.line_of(self.node(id)));
            }
        }
        for (what, id) in restyled.losses {
            notes.add(what, || self.line_of(self.node(id)));
        }
        for element in self.root().descendants() {
            if let Some(what) = loss_unknown_to_usvg(element) {
                notes.add(what, || self.line_of(element));
            }
        }
        Ok(tree)
    }

    /// The element that usvg reports by this id.
    pub fn element(&self, id: &str) -> Option<Node<'_, 'a>> {
        self.by_id.get(id).map(|&element| self.node(element))
    }

    pub fn is_hidden(&self, element: Node) -> bool {
        self.hidden.contains(&element.id())
    }

    pub fn line_of(&self, element: Node) -> String {
        format!("line {}", self.xml.text_pos_at(element.range().start).row)
    }

    fn node(&self, id: roxmltree::NodeId) -> Node<'_, 'a> {
        self.xml.get_node(id).expect("the id is of this document")
    }

    fn elements_in(&self, tree: &usvg::Tree) -> FxHashSet<roxmltree::NodeId> {
        let mut found = FxHashSet::default();
        let mut pending = Vec::from_iter(tree.root().children());
        while let Some(node) = pending.pop() {
            if let Some(element) = self.element(node.id()) {
                // Some containers leave no node of their own.
                let is_new = |element: &Node| found.insert(element.id());
                element.ancestors().take_while(is_new).for_each(drop);
            }
            if let usvg::Node::Group(group) = node {
                pending.extend(group.children());
            }
        }
        found
    }
}

/// usvg's tree for some text.
pub fn resolve(text: &str) -> Result<usvg::Tree, usvg::Error> {
    let options = usvg::Options {
        font_size: DEFAULT_FONT_SIZE as f32,
        max_depth: 2 * DEEPEST as u32,
        ..Default::default()
    };
    // Images are not kept, so there is no reason to open the files that they name.
    let resolvers = usvg::Resolvers {
        image_href: usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, _, _, _| None),
            resolve_string: Box::new(|_, _, _| None),
        },
        ..Default::default()
    };
    usvg::Tree::from_str(text, &options, &resolvers)
}

/// What the author called an element.
pub fn given_name<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    (element.attribute((INKSCAPE_NAMESPACE, "label")))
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
        _ => "Group",
    }
}

/// The name of an element of SVG's own.
pub fn tag<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let name = node.tag_name();
    (node.is_element() && matches!(name.namespace(), None | Some(SVG_NAMESPACE)))
        .then(|| name.name())
}

/// Whether this is a shape or a group on the page, rather than a definition.
pub fn is_drawn(element: &Node) -> bool {
    let is_container = |node: Node| matches!(tag(node), Some("g" | "a" | "svg" | "switch"));
    let is_graphic = matches!(
        tag(*element),
        Some(
            "g" | "a"
                | "use"
                | "path"
                | "rect"
                | "circle"
                | "ellipse"
                | "line"
                | "polyline"
                | "polygon"
        )
    );
    is_graphic && (element.ancestors().skip(1).filter(Node::is_element)).all(is_container)
}

fn loss_unknown_to_usvg(element: Node) -> Option<&'static str> {
    let is_path_syntax = |letter: char| {
        letter.is_ascii_whitespace()
            || "0123456789+-.,emzlhvcsqta".contains(letter.to_ascii_lowercase())
    };
    let is_misspelt =
        |name| !(element.attribute(name).unwrap_or_default().chars()).all(is_path_syntax);
    Some(match tag(element)? {
        "text" | "flowRoot" => "Text was left out; convert it to paths to keep it",
        "image" => "Images were left out",
        "foreignObject" | "video" | "audio" | "iframe" => "Embedded content was left out",
        "animate" | "animateColor" | "animateMotion" | "animateTransform" | "set" => {
            "Animation was left out"
        }
        "style" if element.text().is_some_and(|css| css.contains("@keyframes")) => {
            "Animation was left out"
        }
        "script" => "Scripts were left out",
        "a" => "Hyperlinks were left out, and their contents kept",
        "title" | "desc" => "Titles and descriptions were left out",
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
