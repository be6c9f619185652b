//! Writes a drawing again for usvg, with its CSS worked out and an id on every shape and group.

use glam::{DVec2, dvec2};
use rustc_hash::{FxHashMap, FxHashSet};
use usvg::roxmltree::{self, Node, NodeId};

use super::{
    DEEPEST, MOST_ELEMENTS,
    css::{self, Attributes, Cascade, Inherited, ReferenceBox},
    links::Links,
    resolving::resolve,
    source::is_drawn,
    syntax::{Content, Escaped},
    xml::{self, Copier, link_of, tag},
};

/// usvg drops `vector-effect`, so a stroke that does not scale travels as this way of rendering,
/// for which a document has no other use.
pub const NON_SCALING: usvg::ShapeRendering = usvg::ShapeRendering::OptimizeSpeed;

/// Stands for `display: none`, which would have usvg drop an element.
pub const HIDDEN_ATTRIBUTE: &str = "data-maquette-hidden";

/// The box of an element depends on the transforms within it, which may depend on boxes in turn.
/// This many levels of that are followed.
const MOST_ROUNDS: usize = 8;

/// The most text that the copies of elements may add.
const MOST_COPIED_BYTES: usize = 256 << 20;

/// A drawing that needs no CSS.
#[derive(Default)]
pub struct Restyled {
    pub text: String,
    /// The elements on the page, in order, each with the id that usvg will report. The root stands
    /// for a group around all of them, which is in the space of its view box.
    pub drawn: Vec<(String, NodeId)>,
    /// The size of the viewport that each of them is in.
    pub viewports: FxHashMap<NodeId, DVec2>,
    /// No id of the drawing's own starts with this.
    pub free_prefix: String,
    /// What could not be applied, and where.
    pub losses: Vec<(&'static str, NodeId)>,
}

/// The files that pictures link to are put in the text.
pub fn restyle(root: Node, links: &mut Links) -> Result<Restyled, usvg::Error> {
    let (cascade, names) = (Cascade::new(root), Names::new(root));
    let (mut boxes, mut round) = (FxHashMap::default(), 1);
    loop {
        let mut writer = Writer {
            cascade: &cascade,
            names: &names,
            boxes: &boxes,
            links,
            copier: Copier::default(),
            restyled: Restyled::default(),
            appendix: String::new(),
            probes: Vec::new(),
            unmeasured: 0,
            copies: Vec::new(),
            elements_written: 0,
            bytes_copied: 0,
        };
        let mut text = String::new();
        writer.element(root, Role::Original, Context::new(&cascade), &mut text)?;
        let Writer {
            mut restyled,
            probes,
            copier,
            ..
        } = writer;
        text.insert_str("<svg".len(), &copier.declarations());
        if probes.is_empty() || round > MOST_ROUNDS {
            restyled.losses.extend(&cascade.losses);
            return Ok(Restyled {
                text,
                free_prefix: names.free_prefix,
                ..restyled
            });
        }
        let tree = resolve(&text)?;
        let groups = groups_by_id(&tree);
        for probe in (probes.iter()).filter(|probe| probe.is_ready || round == MOST_ROUNDS) {
            boxes.insert(probe.element, probe.bounds(&groups));
        }
        round += 1;
    }
}

/// The ids of a drawing.
struct Names<'a, 'input> {
    /// Of several elements with one id, only the first has it.
    elements: FxHashMap<&'a str, Node<'a, 'input>>,
    /// Those that a link names.
    linked: FxHashSet<&'a str>,
    /// No id of the drawing starts with this.
    free_prefix: String,
    /// Whether an element's values can depend on the `use` that shows it.
    has_variables: bool,
}

/// What an element is written as.
#[derive(Clone, Copy, PartialEq)]
enum Role<'a> {
    Original,
    /// A copy with this id, for a `use` that has variables of its own.
    Copy(&'a str),
    /// A copy without its transform, to be measured.
    Probe,
    /// A part of either kind of copy.
    PartOfCopy,
}

/// What an element takes from those around it.
#[derive(Clone)]
struct Context {
    inherited: Inherited,
    /// Whether a `use` shows it too, or one that is around it.
    is_linked: bool,
    has_markers: bool,
    stroke: String,
    stroke_width: String,
}

/// A group that holds a copy of an element whose box is needed.
struct Probe {
    id: String,
    element: NodeId,
    reference: ReferenceBox,
    /// Whether all that is inside the element has its transform.
    is_ready: bool,
}

struct Writer<'a, 'input> {
    links: &'a mut Links,
    copier: Copier,
    cascade: &'a Cascade,
    names: &'a Names<'a, 'input>,
    /// The corner and the size of each box that has been measured.
    boxes: &'a FxHashMap<NodeId, [DVec2; 2]>,
    restyled: Restyled,
    /// The copies and the probes, which go at the end of the drawing.
    appendix: String,
    probes: Vec<Probe>,
    /// How many elements have been written without their transform, for want of a box.
    unmeasured: usize,
    /// The elements that are being copied, outermost first.
    copies: Vec<NodeId>,
    elements_written: usize,
    bytes_copied: usize,
}

impl<'a, 'input> Writer<'a, 'input> {
    fn element(
        &mut self,
        element: Node<'a, 'input>,
        role: Role,
        outer: Context,
        out: &mut String,
    ) -> Result<(), usvg::Error> {
        let Some(name) = tag(element).filter(|&name| is_styled(name)) else {
            if tag(element) != Some("style") && role == Role::Original {
                self.copier.node(element, out);
            }
            return Ok(());
        };
        self.elements_written += 1;
        if self.elements_written > MOST_ELEMENTS || self.bytes_copied > MOST_COPIED_BYTES {
            return Err(roxmltree::Error::NodesLimitReached.into());
        }
        let (mut attributes, mut context) = (attributes_of(element), outer.clone());
        let unread = (self.cascade).apply(element, &mut attributes, &mut context.inherited);
        let lost_effect = mark_vector_effect(name, &mut attributes);
        let lost_link = self.embed_link(name, &mut attributes);
        context.follow(&attributes);
        context.is_linked |=
            (element.attribute("id")).is_some_and(|id| self.names.linked.contains(id));
        let mut group = None;
        match role {
            Role::Original => {
                let losses = unread.into_iter().chain(lost_effect).chain(lost_link);
                (self.restyled.losses).extend(losses.map(|loss| (loss, element.id())));
                group = self.label(element, &context, &mut attributes);
            }
            Role::Copy(id) => _ = attributes.insert("id", id.to_owned().into()),
            Role::Probe => _ = attributes.remove("display"),
            Role::PartOfCopy => {}
        }
        // These have a transform of another name, to which usvg applies their origin.
        if !matches!(name, "linearGradient" | "radialGradient" | "pattern") {
            self.transform(element, role, [&outer, &context], &mut attributes)?;
        }
        // These elements have attributes of their own that are named as two of CSS's transforms are.
        let namesake = match name {
            "feDisplacementMap" => "scale",
            "text" | "tspan" | "tref" | "textPath" => "rotate",
            _ => "",
        };
        attributes.extend(
            element
                .attribute(namesake)
                .map(|value| (namesake, value.into())),
        );
        if name == "use" && self.names.has_variables {
            self.copy_target(&context, &mut attributes)?;
        }

        if let Some(group) = &group {
            write_start_tag("g", group, "", out);
        }
        let is_root = role == Role::Original && element.parent_element().is_none();
        let (start, mut foreign) = (out.len(), String::new());
        for attribute in element.attributes() {
            if !matches!(attribute.namespace(), None | Some(xml::SVG)) && attribute.name() != "href"
            {
                self.copier.attribute(element, attribute, &mut foreign);
            }
        }
        // The root cannot be kept as artwork, so a group around its children takes its effects.
        let effects = ["clip-path", "filter", "mask"]
            .into_iter()
            .filter(|_| is_root);
        let mut effects =
            Attributes::from_iter(effects.filter_map(|it| attributes.remove_entry(it)));
        write_start_tag(name, &attributes, &foreign, out);
        if is_root {
            let id = format!("{}0", self.names.free_prefix);
            out.push_str(&format!("<g id=\"{id}\">"));
            self.restyled.drawn.push((id, element.id()));
        }
        if !effects.is_empty() {
            let id = format!("{}effects", self.names.free_prefix);
            effects.insert("id", id.clone().into());
            write_start_tag("g", &effects, "", out);
            self.restyled.drawn.push((id, element.id()));
        }
        let inner_role = match role {
            Role::Original => Role::Original,
            _ => {
                self.bytes_copied += out.len() - start;
                Role::PartOfCopy
            }
        };
        context.inherited.enter(element);
        if is_root {
            self.restyled
                .viewports
                .insert(element.id(), context.inherited.viewport);
        }
        let has_words = matches!(name, "text" | "tspan" | "textPath" | "a");
        for child in element.children() {
            match child.text().filter(|_| child.is_text()) {
                Some(words) if has_words || !words.trim().is_empty() => {
                    self.bytes_copied += words.len() * usize::from(role != Role::Original);
                    out.push_str(&Content(words).to_string());
                }
                None if child.is_element() => {
                    self.element(child, inner_role, context.clone(), out)?
                }
                _ => {}
            }
        }
        if is_root {
            out.extend([
                if effects.is_empty() {
                    "</g>"
                } else {
                    "</g></g>"
                },
                &self.appendix,
            ]);
        }
        out.extend(["</", name, ">", group.map_or("", |_| "</g>")]);
        Ok(())
    }

    /// Gives an element its id, and keeps it if it is hidden. Returns the attributes of a group to
    /// put around it, if usvg would otherwise leave no one node for it.
    fn label(
        &mut self,
        element: Node<'a, 'input>,
        context: &Context,
        attributes: &mut Attributes,
    ) -> Option<Attributes<'static>> {
        let own = element.attribute("id");
        let own = own.filter(|id| self.names.elements.get(id) == Some(&element));
        attributes.extend(own.map(|id| ("id", id.to_owned().into())));
        if !is_drawn(&element) {
            return None;
        }
        let name = tag(element)?;
        let needs_group = (matches!(name, "svg" | "switch")
            || is_shape(name) && context.has_markers)
            && element.parent_element().and_then(tag) != Some("switch");
        let made_up = || format!("{}{}", self.names.free_prefix, element.id().get());
        let id = own
            .filter(|_| !needs_group)
            .map_or_else(made_up, str::to_owned);
        self.restyled.drawn.push((id.clone(), element.id()));
        self.restyled
            .viewports
            .insert(element.id(), context.inherited.viewport);

        let mut marks = Attributes::from([("id", id.into())]);
        // A copy made by `use` has no id, so a hidden one could not be told from the rest.
        if !context.is_linked && attributes.get("display").is_some_and(|it| it == "none") {
            attributes.remove("display");
            marks.insert(HIDDEN_ATTRIBUTE, "".into());
        }
        if needs_group {
            return Some(marks);
        }
        for (key, value) in marks {
            attributes.insert(key, value);
        }
        None
    }

    /// Puts a picture's file in place of the link to it. Returns a note on what became of the link.
    fn embed_link(&mut self, name: &str, attributes: &mut Attributes) -> Option<&'static str> {
        let link = attributes.get_mut("href")?;
        if link.trim_start().starts_with('#') || link.trim_start().starts_with("data:") {
            return None;
        }
        match name {
            "image" | "feImage" => Some(match self.links.data_uri(link) {
                Ok(uri) => {
                    self.bytes_copied += uri.len();
                    *link = uri.to_owned().into();
                    "Linked pictures were copied into the drawing"
                }
                Err(cause) => cause,
            }),
            "use" | "tref" | "textPath" => {
                Some("Links into other files are kept, but not followed")
            }
            _ => None,
        }
    }

    /// Works out an element's transform, or asks for the box that this needs.
    fn transform(
        &mut self,
        element: Node<'a, 'input>,
        role: Role,
        [outer, own]: [&Context; 2],
        attributes: &mut Attributes,
    ) -> Result<(), usvg::Error> {
        let mut wanted = None;
        css::apply_transform(attributes, &own.inherited, |reference| {
            let known = self.boxes.get(&element.id()).copied();
            wanted = known.is_none().then_some(reference);
            known
        });
        let Some(reference) = wanted.filter(|_| role != Role::Probe) else {
            return Ok(());
        };
        if role == Role::Original {
            let id = format!("{}box-{}", self.names.free_prefix, element.id().get());
            let group = Attributes::from([
                ("id", id.as_str().into()),
                ("stroke", outer.stroke.as_str().into()),
                ("stroke-width", outer.stroke_width.as_str().into()),
            ]);
            let (mut text, before) = (String::new(), self.unmeasured);
            write_start_tag("g", &group, "", &mut text);
            self.element(element, Role::Probe, outer.clone(), &mut text)?;
            self.appendix.extend([&text, "</g>"]);
            self.probes.push(Probe {
                id,
                element: element.id(),
                reference,
                is_ready: self.unmeasured == before,
            });
        }
        self.unmeasured += 1;
        Ok(())
    }

    /// Points a `use` at a copy of its target, which is styled with what that `use` inherits.
    fn copy_target(
        &mut self,
        context: &Context,
        attributes: &mut Attributes,
    ) -> Result<(), usvg::Error> {
        let link = (attributes.get("href")).and_then(|link| link.trim().strip_prefix('#'));
        let Some(&target) = link.and_then(|id| self.names.elements.get(id)) else {
            return Ok(());
        };
        if self.copies.contains(&target.id()) || self.copies.len() >= DEEPEST {
            attributes.remove("href");
            return Ok(());
        }
        let id = format!("{}copy-{}", self.names.free_prefix, self.elements_written);
        let mut text = String::new();
        self.copies.push(target.id());
        self.element(target, Role::Copy(&id), context.clone(), &mut text)?;
        self.copies.pop();
        self.appendix.extend(["<defs>", &text, "</defs>"]);
        attributes.insert("href", format!("#{id}").into());
        Ok(())
    }
}

impl<'a, 'input> Names<'a, 'input> {
    fn new(root: Node<'a, 'input>) -> Self {
        let (mut elements, mut linked) = (FxHashMap::default(), FxHashSet::default());
        for element in root.descendants() {
            if let Some(id) = element.attribute("id").filter(|id| !id.is_empty()) {
                elements.entry(id).or_insert(element);
            }
            linked.extend(link_of(element).and_then(|link| link.trim().strip_prefix('#')));
        }
        let underscores =
            (elements.keys()).map(|id| id.bytes().take_while(|&it| it == b'_').count());
        let text = root.document().input_text();
        Self {
            free_prefix: "_".repeat(underscores.max().unwrap_or(0) + 1),
            has_variables: ["var(", "color-scheme", "color-mix(", "(from "]
                .iter()
                .any(|sign| text.contains(sign)),
            elements,
            linked,
        }
    }
}

impl Context {
    fn new(cascade: &Cascade) -> Self {
        Self {
            inherited: cascade.initial.clone(),
            is_linked: false,
            has_markers: false,

            stroke: "none".to_owned(),
            stroke_width: "1".to_owned(),
        }
    }

    fn follow(&mut self, attributes: &Attributes) {
        for (&name, value) in attributes.iter().filter(|(_, value)| *value != "inherit") {
            match name {
                "marker-start" | "marker-mid" | "marker-end" => self.has_markers |= value != "none",
                "stroke" => self.stroke = value.to_string(),
                "stroke-width" => self.stroke_width = value.to_string(),
                _ => {}
            }
        }
    }
}

impl Probe {
    /// The corner and the size of the box. An element that draws nothing has an empty one.
    fn bounds(&self, groups: &FxHashMap<&str, &usvg::Group>) -> [DVec2; 2] {
        let group = groups.get(self.id.as_str());
        let bounds = group.and_then(|group| match self.reference {
            ReferenceBox::Fill => group.bounding_box(),
            ReferenceBox::Stroke => group.stroke_bounding_box(),
        });
        bounds.map_or([DVec2::ZERO; 2], |it| {
            [(it.x(), it.y()), (it.width(), it.height())].map(|(x, y)| dvec2(x.into(), y.into()))
        })
    }
}

fn groups_by_id(tree: &usvg::Tree) -> FxHashMap<&str, &usvg::Group> {
    let (mut groups, mut pending) = (FxHashMap::default(), vec![tree.root()]);
    while let Some(group) = pending.pop() {
        groups.insert(group.id(), group);
        pending.extend(group.children().iter().filter_map(|child| match child {
            usvg::Node::Group(group) => Some(&**group),
            _ => None,
        }));
    }
    groups
}

/// Whether an element's attributes can be properties. An animation's `fill` is not.
fn is_styled(name: &str) -> bool {
    !matches!(name, "style" | "script" | "set") && !name.starts_with("animate")
}

pub fn is_shape(name: &str) -> bool {
    matches!(
        name,
        "path" | "rect" | "circle" | "ellipse" | "line" | "polyline" | "polygon"
    )
}

/// The attributes that usvg is to see, but for the id.
fn attributes_of<'a>(element: Node<'a, '_>) -> Attributes<'a> {
    /// These are properties in CSS, but mean nothing or something else as attributes.
    const ONLY_CSS: [&str; 5] = [
        "isolation",
        "mix-blend-mode",
        "rotate",
        "scale",
        "translate",
    ];
    const REPLACED: [&str; 2] = ["id", "style"];
    let own = element.attributes().filter(|it| {
        matches!(it.namespace(), None | Some(xml::SVG))
            && !ONLY_CSS.contains(&it.name())
            && !REPLACED.contains(&it.name())
    });
    let link = link_of(element).map(|link| ("href", link.into()));
    (own.map(|it| (it.name(), it.value().into())).chain(link)).collect()
}

/// Marks a stroke that does not scale. Returns a note for any other effect.
fn mark_vector_effect(name: &str, attributes: &mut Attributes) -> Option<&'static str> {
    if attributes
        .get("shape-rendering")
        .is_some_and(|it| it == "optimizeSpeed")
    {
        attributes.insert("shape-rendering", "crispEdges".into());
    }
    match &**attributes.get("vector-effect").filter(|_| is_shape(name))? {
        "none" => None,
        "non-scaling-stroke" => {
            attributes.insert("shape-rendering", "optimizeSpeed".into());
            None
        }
        _ => Some("Vector effects were left out"),
    }
}

/// `foreign` is more attributes, which are spelled already.
fn write_start_tag(name: &str, attributes: &Attributes, foreign: &str, out: &mut String) {
    let mut style = String::new();
    out.extend(["<", name]);
    for (&key, value) in attributes {
        match key {
            "style" => style.push_str(value),
            // usvg reads these two only as CSS.
            "mix-blend-mode" | "isolation" => style.push_str(&format!("{key}:{value};")),
            _ => out.push_str(&format!(" {key}=\"{}\"", Escaped(value))),
        }
    }
    if !style.is_empty() {
        out.push_str(&format!(" style=\"{}\"", Escaped(&style)));
    }
    out.extend([foreign, ">"]);
}
