//! The XML that a document keeps of a drawing, in order to write it back.
//!
//! A piece that shapes cannot stand for is kept as an `svg` element of its own, with all that it
//! refers to and inherits. What other editors have noted on an element is kept in a field.

use std::collections::BTreeMap;

use glam::{Affine2, DVec2};
use maquette_scene::{Artwork, Blend, Node as SceneNode, Paint, Value};
use rustc_hash::FxHashSet;
use usvg::roxmltree::{Attribute, Node};

use super::{
    KEPT_ATTRIBUTE,
    restyle::{HIDDEN_ATTRIBUTE, is_shape},
    source::{self, Element, Source},
    xml::{self, Copier, INKSCAPE, SODIPODI, XML, is_plain, tag},
};

/// What the keys of the fields start with.
pub const PREFIX: &str = "svg.";

/// The field that holds an element's own notes, as an element with those attributes and children.
pub const EXTRAS_FIELD: &str = "svg.extras";

/// The fields that hold the ids of the gradients on a shape's fill and on its stroke.
pub const GRADIENT_FIELDS: [&str; 2] = ["svg.fill_gradient", "svg.stroke_gradient"];

/// The field of the root that lists what writing the drawing back would change, a line each.
pub const CHANGES_FIELD: &str = "svg.changes";

/// The field of the root that says that the drawing reached beyond its page when it was read.
pub const OVERHANG_FIELD: &str = "svg.overhangs";

/// The attributes that mean nothing to the elements inside the one that has them.
#[rustfmt::skip]
const NOT_INHERITED: &[&str] = &[
    "baseProfile", "class", "clip-path", "display", "filter", "height", "href", "id", "mask",
    "opacity", "overflow", "preserveAspectRatio", "requiredExtensions", "requiredFeatures",
    "systemLanguage", "transform", "version", "viewBox", "width", "x", "y", "background-color",
];

/// An element as a drawing of its own.
pub struct Fragment {
    pub source: String,
    /// From the space of the source to that of the element's parent.
    pub transform: Affine2,
}

/// An element without its id, its opacity and its blend mode, which a node has in their place.
pub fn fragment(source: &Source, element: Element) -> Fragment {
    let (top, mut copier, mut body) = (element.plain, Copier::default(), String::new());
    copy_definitions(source, &[top], &[], &mut copier, &mut body);
    let is_referred_to = |id: &str| xml::references(top).any(|it| it == id);
    let is_lifted = |it: Attribute| match it.name() {
        _ if it.namespace().is_some() => is_extra(top, it),
        "id" => !is_referred_to(it.value()),
        "display" => it.value() == "none",
        "opacity" | "style" | HIDDEN_ATTRIBUTE => true,
        name => name.starts_with("data-"),
    };
    let is_ours =
        blend_of(top).is_some_and(|mode| Blend::ALL.iter().any(|it| it.keyword() == mode));
    let style = style_without(top, if is_ours { &["mix-blend-mode"] } else { &[] });

    // The group that we ourselves have put around a piece is not kept, or each save would add one.
    let is_wrapper = top.has_attribute(KEPT_ATTRIBUTE)
        && style.is_empty()
        && top
            .attributes()
            .all(|it| is_lifted(it) || it.name() == "transform");
    let matrix = top
        .attribute("transform")
        .filter(|_| is_wrapper)
        .and_then(|it| it.parse().ok());
    let svgtypes::Transform { a, b, c, d, e, f } = matrix.unwrap_or_default();

    let depth = open_context(top, &mut copier, &mut body);
    let name = top.tag_name().name();
    if !is_wrapper {
        body.extend(["<", name]);
        for attribute in top
            .attributes()
            .filter(|&it| !is_lifted(it) && is_content(source, top, it))
        {
            copier.attribute(top, attribute, &mut body);
        }
        body.extend([&style, ">"]);
    }
    for child in top.children().filter(|&it| !is_description(it)) {
        copy(source, child, &mut copier, &mut body);
    }
    if !is_wrapper {
        body.extend(["</", name, ">"]);
    }
    body.push_str(&"</g>".repeat(depth));
    let DVec2 {
        x: width,
        y: height,
    } = source.viewport_of(element);
    let (width, height, declarations) = (width as f32, height as f32, copier.declarations());
    Fragment {
        source: format!("<svg{declarations} width=\"{width}\" height=\"{height}\">{body}</svg>"),
        transform: Affine2::from_cols_array(&[a, b, c, d, e, f].map(|it| it as f32)),
    }
}

/// The lists of font families that the text of a piece of artwork asks for.
pub fn artwork_fonts(artwork: &Artwork) -> Vec<String> {
    let source = Some(&artwork.source)
        .filter(|it| it.contains("<text"))
        .and_then(|it| xml::parse(it));
    let font_of = |element: Node| {
        let mut declarations = element.attribute("style").unwrap_or_default().rsplit(';');
        let declared = declarations.find_map(|it| it.strip_prefix("font-family:"));
        declared
            .or(element.attribute("font-family"))
            .filter(|&it| it != "inherit")
            .map(str::to_owned)
    };
    let elements = source.iter().flat_map(|it| it.descendants());
    let spans = elements.filter(|&it| matches!(tag(it), Some("text" | "tspan" | "textPath")));
    spans
        .filter_map(|span| span.ancestors().find_map(font_of))
        .collect()
}

/// The blend mode of an element of the restyled drawing.
pub fn blend_of<'a>(element: Node<'a, '_>) -> Option<&'a str> {
    element
        .attribute("style")?
        .split(';')
        .find_map(|it| it.strip_prefix("mix-blend-mode:"))
}

/// Gives a node the lock and the notes of its element, and hides it if that is hidden.
pub fn keep_extras(element: Element, node: &mut SceneNode) {
    let original = element.original;
    if original.parent_element().is_none() {
        return;
    }
    keep_gradient_ids(element, node);
    node.visible &= !element.is_hidden();
    node.locked = original
        .attribute((SODIPODI, "insensitive"))
        .is_some_and(|it| it != "false");
    let (mut copier, mut attributes, mut children) =
        (Copier::default(), String::new(), String::new());
    for attribute in original.attributes().filter(|&it| is_extra(original, it)) {
        copier.attribute(original, attribute, &mut attributes);
    }
    let rendering = element
        .plain
        .attributes()
        .find(|&it| is_plain(it, "shape-rendering"));
    if let Some(rendering) = rendering.filter(|it| it.value() == "crispEdges") {
        copier.attribute(original, rendering, &mut attributes);
    }
    for child in original.children().filter(|&it| is_description(it)) {
        copier.node(child, &mut children);
    }
    if !(attributes.is_empty() && children.is_empty()) {
        let id = original.attributes().find(|&it| is_plain(it, "id"));
        id.into_iter()
            .for_each(|id| copier.attribute(original, id, &mut attributes));
        let text = format!("<g{}{attributes}>{children}</g>", copier.declarations());
        node.fields
            .insert(EXTRAS_FIELD.to_owned(), Value::Text(text));
    }
}

/// Has a shape remember what its gradients were called, unless the writer would make up such a name itself.
fn keep_gradient_ids(element: Element, node: &mut SceneNode) {
    for (paint, (property, field)) in [Paint::Fill, Paint::Stroke]
        .into_iter()
        .zip(["fill", "stroke"].into_iter().zip(GRADIENT_FIELDS))
    {
        let value = element
            .plain
            .ancestors()
            .find_map(|it| it.attribute(property).filter(|&it| it != "inherit"));
        let link = value.and_then(|it| it.split_once('#')?.1.split([')', '"', '\'']).next());
        let is_made_up = |id: &str| {
            id.split_once('-')
                .map_or(id == "gradient", |(stem, number)| {
                    stem == "gradient" && number.parse::<u32>().is_ok()
                })
        };
        if let Some(id) = link.filter(|id| !is_made_up(id))
            && node
                .as_shape()
                .is_some_and(|it| it.gradient_of(paint).is_some())
        {
            node.fields
                .insert(field.to_owned(), Value::Text(id.to_owned()));
        }
    }
}

/// The root with its size, its notes, its metadata and the definitions that nothing uses.
pub fn extras_of_root(source: &Source) -> String {
    let (root, page) = (source.original.root_element(), source.page().plain);
    let (mut copier, mut attributes, mut children) =
        (Copier::default(), String::new(), String::new());
    let is_own = |it| {
        ["id", "width", "height", "viewBox", "shape-rendering"]
            .iter()
            .any(|name| is_plain(it, name))
    };
    for attribute in root
        .attributes()
        .filter(|&it| is_own(it) || is_extra(root, it))
    {
        copier.attribute(root, attribute, &mut attributes);
    }
    for child in root
        .children()
        .filter(|&it| is_description(it) || tag(it) == Some("view"))
    {
        copier.node(child, &mut children);
    }
    // With its namespace declared, the writer marks the lines of each text again.
    if root
        .descendants()
        .any(|it| it.has_attribute((SODIPODI, "role")))
    {
        copier.qualified(SODIPODI, "sodipodi", "role");
    }
    let used = FxHashSet::from_iter(xml::references(source.plain.root()));
    let in_definitions = page
        .descendants()
        .filter(|it| it.parent_element().and_then(tag) == Some("defs"));
    let loose = page.children().filter(|&it| {
        tag(it).is_some_and(|name| name != "defs" && name != "view")
            && !source::is_drawn(&it)
            && !is_description(it)
    });
    let is_unused =
        |it: &Node| it.has_attribute("id") && !xml::ids(*it).any(|id| used.contains(id));
    let unused = Vec::from_iter(in_definitions.chain(loose).filter(is_unused));
    copy_definitions(source, &[], &unused, &mut copier, &mut children);
    format!("<svg{}{attributes}>{children}</svg>", copier.declarations())
}

/// Writes a `defs` with some elements, and with all that those and the `users` refer to.
fn copy_definitions<'a>(
    source: &Source<'a>,
    users: &[Node<'a, 'a>],
    given: &[Node<'a, 'a>],
    copier: &mut Copier,
    out: &mut String,
) {
    let mut found = BTreeMap::from_iter(given.iter().map(|it| (it.id().get(), *it)));
    let mut pending = [users, given].concat();
    while let Some(user) = pending.pop() {
        // Paints and markers are inherited. The filters, masks and clips around an element are not.
        let is_inherited = |it: &Node| !matches!(tag(*it), Some("filter" | "mask" | "clipPath"));
        let around = user.ancestors().skip(1).flat_map(xml::own_references);
        let around = around
            .filter_map(|id| source.named(id))
            .filter(is_inherited);
        for target in xml::references(user)
            .filter_map(|id| source.named(id))
            .chain(around)
        {
            let is_there = target
                .ancestors()
                .any(|it| users.contains(&it) || found.contains_key(&it.id().get()));
            if !is_there && target.parent_element().is_some() {
                found.insert(target.id().get(), target);
                pending.push(target);
            }
        }
    }
    if found.is_empty() {
        return;
    }
    out.push_str("<defs>");
    for &element in found.values() {
        if !element
            .ancestors()
            .skip(1)
            .any(|it| found.contains_key(&it.id().get()))
        {
            // A shape that is used elsewhere inherits from its user, and not from where it stands.
            let is_graphic =
                tag(element).is_some_and(|it| is_shape(it) || matches!(it, "g" | "use" | "symbol"));
            let depth = if is_graphic {
                0
            } else {
                open_context(element, copier, out)
            };
            copy(source, element, copier, out);
            out.push_str(&"</g>".repeat(depth));
        }
    }
    out.push_str("</defs>");
}

/// Opens a group for each ancestor that an element inherits anything from, and counts those.
fn open_context(element: Node, copier: &mut Copier, out: &mut String) -> usize {
    let mut depth = 0;
    for above in Vec::from_iter(element.ancestors().skip(1))
        .into_iter()
        .rev()
    {
        let is_inherited = |it: &Attribute| match it.namespace() {
            None => {
                !NOT_INHERITED.contains(&it.name())
                    && !it.name().starts_with("data-")
                    && it.name() != "style"
            }
            namespace => namespace == Some(XML),
        };
        let mut attributes = style_without(above, &["mix-blend-mode", "isolation"]);
        for attribute in above.attributes().filter(is_inherited) {
            copier.attribute(above, attribute, &mut attributes);
        }
        if !attributes.is_empty() {
            out.extend(["<g", &attributes, ">"]);
            depth += 1;
        }
    }
    depth
}

/// Copies a part of the restyled drawing, without the marks that restyling has put on it.
fn copy(source: &Source, node: Node, copier: &mut Copier, out: &mut String) {
    let mut text = String::new();
    copier.node_with(
        node,
        &|element, it| is_content(source, element, it),
        &mut text,
    );
    // Quotes are escaped in values and in text, so only the attribute itself can match.
    out.push_str(&text.replace(&format!(" {HIDDEN_ATTRIBUTE}=\"\""), " display=\"none\""));
}

fn is_content(source: &Source, element: Node, attribute: Attribute) -> bool {
    let is_label = is_plain(attribute, "id") && source.is_label(attribute.value());
    let is_mark = is_plain(attribute, "shape-rendering")
        && element.attribute("vector-effect") == Some("non-scaling-stroke");
    !is_label && !is_mark
}

/// An element's `style` attribute without some properties, or nothing if none are left.
fn style_without(element: Node, names: &[&str]) -> String {
    let declarations = element
        .attribute("style")
        .unwrap_or_default()
        .split_inclusive(';');
    let style =
        String::from_iter(declarations.filter(|it| !names.iter().any(|name| it.starts_with(name))));
    match style.is_empty() {
        true => style,
        false => format!(" style=\"{}\"", super::syntax::Escaped(&style)),
    }
}

/// Whether an attribute is another program's note, and stays true however the node is edited.
fn is_extra(element: Node, attribute: Attribute) -> bool {
    let name = attribute.name();
    let describes_outline = tag(element).is_some_and(is_shape) || tag(element) == Some("image");
    match attribute.namespace() {
        None => {
            (name.starts_with("data-") || name.starts_with("aria-") || name == "role")
                && name != "data-name"
                && !name.starts_with("data-maquette")
        }
        Some(xml::SVG | xml::XLINK | XML) => false,
        Some(SODIPODI) => !describes_outline && name != "role" && name != "insensitive",
        Some(INKSCAPE) if describes_outline => name == "label" || name.starts_with("export-"),
        Some(INKSCAPE) => !name.starts_with("path-effect") && !name.starts_with("transform-center"),
        Some(_) => true,
    }
}

/// Whether an element says something about its parent, and draws nothing.
fn is_description(node: Node) -> bool {
    node.is_element() && matches!(tag(node), None | Some("title" | "desc" | "metadata"))
}
