//! Copies XML from one drawing to another, with its namespaces and its references intact.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use usvg::roxmltree::{Attribute, Document, Node};

use super::{
    DEEPEST,
    syntax::{Content, Escaped},
};
use crate::tiled::tag_length;

pub const SVG: &str = "http://www.w3.org/2000/svg";
pub const XLINK: &str = "http://www.w3.org/1999/xlink";
pub const XML: &str = "http://www.w3.org/XML/1998/namespace";
pub const INKSCAPE: &str = "http://www.inkscape.org/namespaces/inkscape";
pub const SODIPODI: &str = "http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd";

/// Writes elements for one file, and remembers the namespaces that its root must declare.
#[derive(Default)]
pub struct Copier {
    /// The namespace of each prefix.
    prefixes: BTreeMap<String, String>,
    /// The ids that have another name in the new file.
    pub renamed: FxHashMap<String, String>,
}

impl Copier {
    /// The attributes that declare SVG's namespace and those that have been used.
    pub fn declarations(&self) -> String {
        let others = self.prefixes.iter();
        let others = others.map(|(prefix, uri)| format!(" xmlns:{prefix}=\"{}\"", Escaped(uri)));
        format!(" xmlns=\"{SVG}\"{}", String::from_iter(others))
    }

    /// A name with the prefix of its namespace, which is the `wanted` one if that is free.
    pub fn qualified(&mut self, uri: &str, wanted: &str, name: &str) -> String {
        if uri == XML {
            return format!("xml:{name}");
        }
        if let Some((prefix, _)) = self.prefixes.iter().find(|(_, known)| *known == uri) {
            return format!("{prefix}:{name}");
        }
        let mut prefix = wanted.to_owned();
        while self.prefixes.contains_key(&prefix) {
            prefix = format!("{prefix}{}", self.prefixes.len());
        }
        self.prefixes.insert(prefix.clone(), uri.to_owned());
        format!("{prefix}:{name}")
    }

    /// Writes a link by the name that every program knows.
    pub fn link(&mut self, target: &str, out: &mut String) {
        let name = self.qualified(XLINK, "xlink", "href");
        out.push_str(&format!(" {name}=\"{}\"", Escaped(target)));
    }

    /// Writes an element with all that is in it, or a piece of text.
    pub fn node(&mut self, node: Node, out: &mut String) {
        self.node_with(node, &|_, _| true, out);
    }

    /// The same, with only the attributes that pass a test.
    pub fn node_with(
        &mut self,
        node: Node,
        keeps: &dyn Fn(Node, Attribute) -> bool,
        out: &mut String,
    ) {
        if node.is_text() {
            out.push_str(&Content(node.text().unwrap_or_default()).to_string());
        }
        if !node.is_element() || tag(node) == Some("script") {
            return;
        }
        let name = self.name(node, node.tag_name().namespace(), node.tag_name().name());
        out.extend(["<", &name]);
        for attribute in node.attributes().filter(|&it| keeps(node, it)) {
            self.attribute(node, attribute, out);
        }
        if !node.has_children() {
            return out.push_str("/>");
        }
        out.push('>');
        node.children()
            .for_each(|child| self.node_with(child, keeps, out));
        out.extend(["</", &name, ">"]);
    }

    pub fn attribute(&mut self, element: Node, attribute: Attribute, out: &mut String) {
        let (name, value) = (attribute.name(), attribute.value());
        let renamed = |id: &str| self.renamed.get(id).map_or(id, String::as_str).to_owned();
        let value = match (attribute.namespace(), name) {
            // These are scripts too.
            (None, _) if name.starts_with("on") => return,
            (None, "id") => renamed(value),
            (None | Some(XLINK), "href") if tag(element).is_some() => {
                // The second of its two names would be a repeat.
                if attribute.namespace().is_some()
                    && element.attributes().any(|it| is_plain(it, "href"))
                {
                    return;
                }
                let local = value
                    .trim()
                    .strip_prefix('#')
                    .map(|id| format!("#{}", renamed(id)));
                return self.link(local.as_deref().unwrap_or(value), out);
            }
            (None, _) => {
                let (mut rewritten, mut end) = (String::new(), 0);
                for (start, id) in ids_in(value) {
                    rewritten.extend([&value[end..start], &renamed(id)]);
                    end = start + id.len();
                }
                rewritten + &value[end..]
            }
            _ => value.to_owned(),
        };
        let name = self.name(element, attribute.namespace(), name);
        out.push_str(&format!(" {name}=\"{}\"", Escaped(&value)));
    }

    fn name(&mut self, element: Node, namespace: Option<&str>, name: &str) -> String {
        match namespace.filter(|&uri| uri != SVG) {
            Some(uri) => self.qualified(uri, element.lookup_prefix(uri).unwrap_or("ns"), name),
            None => name.to_owned(),
        }
    }
}

/// Reads XML that a document has kept. Someone may have edited it since.
pub fn parse(text: &str) -> Option<Document<'_>> {
    // The parser recurses, so the depth must be known first. We write no comments and no CDATA.
    let (mut rest, mut depth) = (text, 0_usize);
    while let Some(start) = rest.find('<') {
        let (tag, after) = rest[start..].split_at(tag_length(&rest[start..])?);
        match tag.as_bytes().get(1)? {
            b'!' | b'?' => return None,
            b'/' => depth = depth.saturating_sub(1),
            _ => depth += usize::from(!tag.ends_with('/')),
        }
        if depth > 2 * DEEPEST {
            return None;
        }
        rest = after;
    }
    Document::parse(text).ok()
}

/// The name of an element of SVG's own.
pub fn tag<'a>(node: Node<'a, '_>) -> Option<&'a str> {
    let name = node.tag_name();
    (node.is_element() && matches!(name.namespace(), None | Some(SVG))).then(|| name.name())
}

/// Whether an attribute has a name, and no namespace.
pub fn is_plain(attribute: Attribute, name: &str) -> bool {
    attribute.namespace().is_none() && attribute.name() == name
}

/// What an element links to, by either of the two names for that.
pub fn link_of<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    let in_namespace = |namespace| {
        (element.attributes()).find(|it| it.name() == "href" && it.namespace() == namespace)
    };
    Some(in_namespace(None).or(in_namespace(Some(XLINK)))?.value())
}

/// The ids that an element and all that is in it refer to.
pub fn references<'a>(top: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    top.descendants().flat_map(own_references)
}

/// The ids that an element's own attributes refer to.
pub fn own_references<'a>(element: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    let values = element.attributes().filter(|it| it.name() != "href");
    let link = link_of(element).and_then(|link| link.trim().strip_prefix('#'));
    values
        .flat_map(|it| ids_in(it.value()))
        .map(|(_, id)| id)
        .chain(link)
}

/// The ids of an element and of all that is in it.
pub fn ids<'a>(top: Node<'a, '_>) -> impl Iterator<Item = &'a str> {
    top.descendants()
        .filter_map(|it| Some(it.attributes().find(|&it| is_plain(it, "id"))?.value()))
}

/// The id in each `url(#id)` of a value, with its offset.
fn ids_in(value: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    value.match_indices("url(").filter_map(move |(at, call)| {
        let rest = value[at + call.len()..]
            .trim_start_matches([' ', '"', '\''])
            .strip_prefix('#');
        let rest = rest.filter(|_| at >= end)?;
        let id = rest.split([')', '"', '\'', ' ']).next()?;
        let start = value.len() - rest.len();
        end = start + id.len();
        Some((start, id))
    })
}
