//! Writes back what was kept of a drawing: its page, its artwork and other editors' notes.

use glam::{Affine2, Vec2, vec2};
use maquette_geom::Rect;
use maquette_scene::{Artwork, Node, Slot, Value};
use rustc_hash::FxHashMap;
use usvg::roxmltree;

use super::{Owner, Writer};
use crate::svg::{
    KEPT_ATTRIBUTE, ORIGIN_ATTRIBUTE,
    kept::EXTRAS_FIELD,
    syntax::{Escaped, Number, Pair},
    xml::{self, INKSCAPE, SODIPODI, is_plain, tag},
};

const SIZE_ATTRIBUTES: [&str; 3] = ["width", "height", "viewBox"];

/// Whether a document came from Inkscape, which has a way to say that something is locked.
pub fn is_from_inkscape(root: &Node) -> bool {
    extras_of(root).is_some_and(|text| text.contains(SODIPODI) || text.contains(INKSCAPE))
}

fn extras_of(node: &Node) -> Option<&str> {
    match node.fields.get(EXTRAS_FIELD)? {
        Value::Text(text) => Some(text),
        _ => None,
    }
}

impl Writer<'_> {
    /// Writes the root's attributes and its metadata. An imported page keeps its own units.
    pub(super) fn open_page(&mut self, page: Rect, is_imported: bool) {
        let node = &self.graph[Slot::ROOT].node;
        let extras = extras_of(node).and_then(xml::parse);
        let root = extras.as_ref().map(|it| it.root_element());
        let own_view = root
            .filter(|_| is_imported)
            .and_then(|root| view_box(root, page.size()));
        let view = own_view.unwrap_or(if is_imported {
            Rect::new(Vec2::ZERO, page.size())
        } else {
            page
        });
        self.unit = view.size().x / page.size().x;
        self.view = Affine2::from_translation(page.min * self.unit - view.min);
        self.viewport = Some(view.size());
        if own_view.is_none() {
            self.attribute("width", Number(page.size().x));
            self.attribute("height", Number(page.size().y));
            self.attribute(
                "viewBox",
                format!("{} {}", Pair(view.min), Pair(view.size())),
            );
        }
        if !is_imported {
            self.attribute(ORIGIN_ATTRIBUTE, Pair(-page.min));
        }
        self.presence(node);
        self.head = std::mem::take(&mut self.text);
        let Some(root) = root else { return };
        self.copier.renamed = self.reserve_ids(root);
        for attribute in root.attributes() {
            let is_size = SIZE_ATTRIBUTES.iter().any(|name| is_plain(attribute, name));
            if if is_size {
                own_view.is_some()
            } else {
                is_note(attribute) || is_plain(attribute, "id")
            } {
                self.copier.attribute(root, attribute, &mut self.head);
            }
        }
        for child in root.children() {
            self.text.push_str("  ");
            self.copier.node(child, &mut self.text);
            self.text.push('\n');
        }
    }

    /// Writes the attributes by which an element stands for a node, and returns the children that
    /// describe it.
    pub(super) fn identify(&mut self, owner: Option<&Owner>) -> String {
        let mut description = String::new();
        let Some(Owner { node, effects }) = owner else {
            return description;
        };
        if self.is_file {
            let extras = extras_of(node).and_then(xml::parse);
            let extras = extras.as_ref().map(|it| it.root_element());
            self.name(node, extras);
            if let Some(extras) = extras {
                let is_label = |it: &roxmltree::Attribute| {
                    it.namespace() == Some(INKSCAPE) && it.name() == "label"
                };
                for attribute in extras
                    .attributes()
                    .filter(|it| is_note(*it) && !is_label(it))
                {
                    self.copier.attribute(extras, attribute, &mut self.text);
                }
                for child in extras.children() {
                    self.copier.renamed = self.reserve_ids(child);
                    self.copier.node(child, &mut description);
                }
            }
            if node.locked && is_from_inkscape(&self.graph[Slot::ROOT].node) {
                let name = self.copier.qualified(SODIPODI, "sodipodi", "insensitive");
                self.attribute(&name, "true");
            }
        }
        self.presence(node);
        self.text.push_str(effects);
        description
    }

    /// An id must be unique and is limited in its letters, so the name may need its own attribute.
    fn name(&mut self, node: &Node, extras: Option<roxmltree::Node>) {
        let is_labelled =
            extras.is_some_and(|it| it.attributes().any(|it| it.namespace() == Some(INKSCAPE)));
        let kept_id = extras
            .and_then(|it| it.attribute("id"))
            .filter(|_| is_labelled);
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let mut stem = node.name.replace(|letter| !is_allowed(letter), "_");
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
            stem.insert(0, '_');
        }
        let id = self.unique_id(kept_id.unwrap_or(&stem));
        self.attribute("id", Escaped(&id));
        if is_labelled
            && (id != node.name || extras.is_some_and(|it| it.has_attribute((INKSCAPE, "label"))))
        {
            let name = self.copier.qualified(INKSCAPE, "inkscape", "label");
            self.attribute(&name, Escaped(&node.name));
        } else if id != node.name {
            self.attribute("data-name", Escaped(&node.name));
        }
    }

    pub(super) fn artwork(
        &mut self,
        artwork: &Artwork,
        page_from_node: Affine2,
        owner: Option<&Owner>,
    ) {
        let Some(source) = xml::parse(&artwork.source) else {
            let what = "Artwork whose source is damaged was left out";
            return self.notes.add_for(
                what,
                owner.map_or(&self.graph[Slot::ROOT].node, |it| it.node),
            );
        };
        let root = source.root_element();
        let definitions = root.first_child().filter(|&it| tag(it) == Some("defs"));
        let content = || root.children().filter(|&it| Some(it) != definitions);
        let key = definitions.map_or("", |it| &artwork.source[it.range()]);
        let known = self.definitions.get(key).cloned();
        let is_new = known.is_none();
        let mut renamed = known.unwrap_or_else(|| {
            definitions
                .map(|it| self.reserve_ids(it))
                .unwrap_or_default()
        });
        if is_new {
            self.definitions.insert(key.to_owned(), renamed.clone());
        }
        content().for_each(|child| renamed.extend(self.reserve_ids(child)));
        if let Some(definitions) = definitions.filter(|_| is_new) {
            self.copier.renamed.clone_from(&renamed);
            self.text.push_str("  ");
            self.copier.node(definitions, &mut self.text);
            self.text.push('\n');
        }

        self.start("g");
        let mut body = self.identify(owner);
        self.attribute(KEPT_ATTRIBUTE, "");
        self.transform(
            page_from_node
                * Affine2::from_scale(self.units_from_metres())
                * artwork.node_from_source,
        );
        // Percentages, which are also the default size of a filter or a mask, need their viewport.
        let side = |name| {
            root.attribute(name)
                .and_then(|it| it.parse().ok())
                .unwrap_or(1.0)
        };
        let viewport = vec2(side("width"), side("height"));
        let needs_viewport = (artwork.source.contains('%')
            || artwork.source.contains("userSpaceOnUse")
            || content().any(has_viewport))
            && !self
                .viewport
                .is_some_and(|it| it.abs_diff_eq(viewport, viewport.x * 1e-4));
        if needs_viewport {
            body.push_str(&format!(
                "<svg width=\"{}\" height=\"{}\" overflow=\"visible\">",
                viewport.x, viewport.y
            ));
        }
        self.copier.renamed = renamed;
        content().for_each(|child| self.copier.node(child, &mut body));
        body.push_str(if needs_viewport { "</svg>" } else { "" });
        self.close_element("g", &body);
    }

    /// Gives each id within an element one that the file does not have yet.
    fn reserve_ids(&mut self, element: roxmltree::Node) -> FxHashMap<String, String> {
        xml::ids(element)
            .map(|id| (id.to_owned(), self.unique_id(id)))
            .collect()
    }
}

/// Whether anything in an element fills its viewport, unless it is told otherwise.
fn has_viewport(element: roxmltree::Node) -> bool {
    element
        .descendants()
        .any(|it| matches!(tag(it), Some("svg" | "use")))
}

/// Whether a kept attribute cannot be one that the writer gives an element itself.
fn is_note(attribute: roxmltree::Attribute) -> bool {
    let name = attribute.name();
    match attribute.namespace() {
        None => {
            matches!(name, "role" | "shape-rendering")
                || name.starts_with("aria-")
                || name.starts_with("data-")
                    && name != "data-name"
                    && !name.starts_with("data-maquette")
        }
        Some(namespace) => {
            ![xml::SVG, xml::XLINK, xml::XML].contains(&namespace) && name != "insensitive"
        }
    }
}

/// A root's view box, if that has the shape of a page of this size.
fn view_box(root: roxmltree::Node, page: Vec2) -> Option<Rect> {
    let view: svgtypes::ViewBox = root.attribute("viewBox")?.parse().ok()?;
    let view = Rect::new(
        vec2(view.x as f32, view.y as f32),
        vec2(view.w as f32, view.h as f32),
    );
    let scale = view.size() / page;
    (scale.x.is_normal() && (scale.x - scale.y).abs() <= scale.x * 1e-4).then_some(view)
}
