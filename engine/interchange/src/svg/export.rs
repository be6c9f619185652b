//! Writes a document's shapes as they are seen from above.

use std::fmt;

use glam::{Affine2, Affine3A, Mat2, Vec2, vec2};
use maquette_geom::{Cap, Color, FillRule, Join, Rect};
use maquette_scene::{
    Document, Drawable, FileError, Gradient, GradientKind, Graph, Ids, Kind, Node, Outline,
    Outputs, PIXELS_PER_METRE, Placed, Progress, Shape, Slot, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    ANCHOR_ATTRIBUTE, DEEPEST, MOST_ELEMENTS, ORIGIN_ATTRIBUTE, PAGE_FIELDS, columns, import,
    is_even, pictures,
    syntax::{Data, Escaped, Matrix, Number, Pair},
};
use crate::{
    anchor,
    notes::Notes,
    plan::{self, PIXELS_FROM_METRES},
    raster, tiled, tree,
};

/// Indenting further would make a very deep tree's file grow with the square of its size.
const DEEPEST_INDENT: usize = 32;

/// Groups go no deeper than this, which leaves room for the page, a gradient and its stops.
const DEEPEST_GROUP: usize = DEEPEST - 8;

pub fn export(document: &Document, outputs: Outputs) -> Result<Vec<String>, FileError> {
    let path = outputs.path();
    if (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("svgz")) {
        let cause = "cannot write compressed SVG: name the file .svg";
        return Err(FileError::new(path, cause));
    }
    let graph = Graph::new(document);
    let page =
        tiled::map_page(&graph).unwrap_or_else(|| page(document.root(), plan::all_ink(&graph)));
    let (text, mut notes) = draw(&graph, page);
    notes.add_clips(document, &graph);
    if is_near_a_limit(&graph, &text) {
        import::read(&text, path, &mut Ids::seeded(0), &Progress::default())
            .map_err(|error| tree::unreadable(path, &error))?;
    }
    outputs.write(text.as_bytes())?;
    Ok(notes.into_sentences())
}

/// Whether a drawing is so extreme that only reading it can tell if it opens.
fn is_near_a_limit(graph: &Graph, text: &str) -> bool {
    const LARGE: f32 = 1e6;
    let is_extreme = |placed: &Placed| {
        let matrix = plan::flatten(placed.world_from_node);
        let scales = columns(matrix.matrix2).map(Vec2::length);
        matrix.translation.length() > LARGE
            || !(scales.iter()).all(|scale| (1e-4..1e4).contains(scale))
    };
    // Each element has a line of its own.
    text.lines().count() > MOST_ELEMENTS / 2
        || graph.bounds().size().max_element() > LARGE
        || graph.iter().any(|(_, placed)| is_extreme(placed))
}

/// The text of a drawing of some shapes alone, on a page that is given in pixels.
pub fn draw_shapes(graph: &Graph, page: Rect, shapes: &[Slot]) -> String {
    let shapes = FxHashSet::from_iter(shapes.iter().copied());
    let mut groups = FxHashSet::default();
    for &shape in &shapes {
        // Above a group that is known, all are.
        _ = graph
            .ancestors(shape)
            .all(|above| above != Slot::ROOT && groups.insert(above));
    }
    let mut slots = Vec::from_iter(shapes.union(&groups).copied());
    slots.sort_by_key(|&slot| graph[slot].rank);
    let mut writer = Writer::default();
    writer.open_page(&graph[Slot::ROOT].node, page);
    for slot in slots {
        let is_group = writer.open(slot, &graph[slot], groups.contains(&slot));
        if shapes.contains(&slot) {
            writer.contents(&graph[slot], is_group);
        }
    }
    writer.finish().0
}

/// What no drawing keeps of a document.
pub fn losses(graph: &Graph) -> Notes {
    let mut notes = Notes::default();
    notes.add_root(&graph[Slot::ROOT].node, &PAGE_FIELDS);
    for (_, placed) in graph.iter() {
        let node = &*placed.node;
        match placed.drawable {
            Some(Drawable::Sprites { .. }) => notes.add_fields_and_lock(node),
            _ => notes.add_native_only(node),
        }
        plan::note_losses(placed, &mut notes);
        if matches!(&node.kind, Kind::Shape(shape) if shape.thickness > 0.0) {
            notes.add_for("Thickness was left out", node);
        }
    }
    notes
}

/// The text of a drawing on a page that is given in pixels, and what it could not keep.
fn draw(graph: &Graph, page: Rect) -> (String, Notes) {
    let mut writer = Writer {
        notes: losses(graph),
        ..Writer::default()
    };
    writer.open_page(&graph[Slot::ROOT].node, page);
    let mut entities = Vec::new();
    for (slot, placed) in graph.iter() {
        let is_group = writer.open(slot, placed, graph.children(slot).len() > 0);
        match raster::level(placed) {
            0 => writer.contents(placed, is_group),
            _ => entities.push(placed),
        }
    }
    writer.enter(Slot::ROOT);
    entities.sort_by_key(|placed| raster::level(placed));
    for placed in entities {
        let mut node = Node::clone(&placed.node);
        (node.visible, node.opacity) = (placed.visible, placed.opacity);
        writer.picture(placed, Some(&node));
    }
    writer.finish()
}

/// The page that the document was imported with, while the ink fits it, or else the ink's own.
fn page(root: &Node, ink: Rect) -> Rect {
    let imported = imported_page(root);
    // A drawing that touches the edge of its page often pokes out by a hair.
    let with_slack = imported.expanded(imported.size().max_element() * 0.01);
    let fits = !imported.is_empty() && with_slack.union(ink) == with_slack;
    match plan::crop(ink) {
        _ if fits => imported,
        crop if crop.is_empty() => Rect::centred(Vec2::ZERO, Vec2::splat(PIXELS_PER_METRE)),
        crop => crop,
    }
}

fn imported_page(root: &Node) -> Rect {
    match PAGE_FIELDS.map(|field| root.fields.get(field)) {
        [Some(&Value::Number(width)), Some(&Value::Number(height))] => {
            Rect::centred(Vec2::ZERO, vec2(width as f32, height as f32))
        }
        _ => Rect::EMPTY,
    }
}

#[derive(Clone, Copy)]
struct Presence {
    visible: bool,
    opacity: f32,
}

impl Presence {
    fn with(self, node: &Node) -> Self {
        Self {
            visible: self.visible && node.visible,
            opacity: self.opacity * node.opacity,
        }
    }
}

impl Default for Presence {
    fn default() -> Self {
        Self {
            visible: true,
            opacity: 1.0,
        }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
    notes: Notes,
    /// The groups that are open, each with the transform from its space to the page's.
    groups: Vec<(Slot, Affine2)>,
    /// The nodes that are too deep to be groups, with what each passes on to its children.
    dissolved: FxHashMap<Slot, Presence>,
    /// What the present node has from such nodes above it.
    carried: Presence,
    ids: FxHashSet<String>,
    uses_of_stem: FxHashMap<String, usize>,
}

impl Writer {
    fn open_page(&mut self, root: &Node, page: Rect) {
        self.text.push_str("<svg");
        self.attribute("xmlns", "http://www.w3.org/2000/svg");
        self.attribute("width", Number(page.size().x));
        self.attribute("height", Number(page.size().y));
        self.attribute(
            "viewBox",
            format!("{} {}", Pair(page.min), Pair(page.size())),
        );
        if page != imported_page(root) {
            self.attribute(ORIGIN_ATTRIBUTE, Pair(-page.min));
        }
        self.presence(root);
        self.text.push_str(">\n");
    }

    fn finish(mut self) -> (String, Notes) {
        self.enter(Slot::ROOT);
        (self.text + "</svg>\n", self.notes)
    }

    /// Comes to a node. Returns whether it has opened a group for it.
    fn open(&mut self, slot: Slot, placed: &Placed, has_children: bool) -> bool {
        self.enter(placed.parent.unwrap_or(Slot::ROOT));
        let node = &*placed.node;
        let holds_children = has_children && self.groups.len() < DEEPEST_GROUP;
        if has_children && !holds_children {
            self.dissolved.insert(slot, self.carried.with(node));
            (self.notes).add_for("What SVG cannot nest was put beside its parent", node);
        }
        let is_group =
            holds_children || matches!(node.kind, Kind::Group | Kind::Anchor(_) | Kind::Joint(_));
        let page_from_node = seen_from_above(placed.world_from_node);
        if is_group {
            // A group that is seen edge on has only its position to give to its children.
            let has_area = page_from_node.inverse().is_finite() && !plan::is_tilted(placed);
            let space = if has_area {
                page_from_node
            } else {
                Affine2::from_translation(page_from_node.translation)
            };
            self.start("g");
            self.identity(node);
            self.transform(space);
            if let Kind::Anchor(anchor) = node.kind {
                self.attribute(ANCHOR_ATTRIBUTE, anchor::to_text(anchor));
            }
            if self.dissolved.contains_key(&slot) {
                self.text.push_str("/>\n");
            } else {
                self.text.push_str(">\n");
                self.groups.push((slot, space));
            }
        }
        is_group
    }

    fn contents(&mut self, placed: &Placed, is_group: bool) {
        let node = (!is_group).then_some(&*placed.node);
        match &placed.node.kind {
            Kind::Shape(shape) => self.shape(shape, seen_from_above(placed.world_from_node), node),
            _ => self.picture(placed, node),
        }
    }

    /// Writes a node's sprites, if it has any. `node` is as for a shape.
    fn picture(&mut self, placed: &Placed, node: Option<&Node>) {
        let Some((page_from_picture, attributes)) = pictures::embed(placed, &mut self.notes) else {
            return;
        };
        self.start("image");
        if let Some(node) = node {
            self.identity(node);
        }
        self.transform(page_from_picture);
        self.text.push_str(&format!(" {attributes}/>\n"));
    }

    /// `node` is left out if the group around the shape already stands for it.
    fn shape(&mut self, shape: &Shape, page_from_node: Affine2, node: Option<&Node>) {
        let is_even = is_even(page_from_node.matrix2, 1e-4);
        // SVG stretches a stroke with its shape and we do not, so such a stretch is baked in.
        let is_baked = !is_even && shape.stroke.is_some() || !page_from_node.inverse().is_finite();
        let (space, stretch) = if is_baked {
            let space = Affine2::from_translation(page_from_node.translation);
            (space, page_from_node.matrix2)
        } else {
            (page_from_node, Mat2::IDENTITY)
        };
        let element_from_shape =
            Affine2::from_mat2(stretch * Mat2::from_diagonal(PIXELS_FROM_METRES));
        let gradient = shape.fill.and(shape.gradient.as_ref());
        let gradient_id = gradient.map(|gradient| self.gradient(gradient, element_from_shape));
        let primitive = Some(&shape.outline).filter(|_| !is_baked);
        self.start(match primitive {
            Some(Outline::Rectangle { .. }) => "rect",
            Some(Outline::Ellipse { .. }) => "ellipse",
            _ => "path",
        });
        if let Some(node) = node {
            self.identity(node);
        }
        self.transform(space);
        self.paint(shape, gradient_id, space.x_axis.length());
        match primitive {
            Some(&Outline::Rectangle {
                size,
                corner_radius,
            }) => {
                let radius = corner_radius.min(size.min_element() * 0.5);
                self.lengths(["x", "y"], size * -0.5);
                self.lengths(["width", "height"], size);
                if radius > 0.0 {
                    self.lengths(["rx", "ry"], Vec2::splat(radius));
                }
            }
            Some(&Outline::Ellipse { size }) => self.lengths(["rx", "ry"], size * 0.5),
            _ => self.attribute(
                "d",
                Data(&shape.outline.path().transformed(element_from_shape)),
            ),
        }
        self.text.push_str("/>\n");
    }

    /// Defines a gradient for the element that comes next, and returns its id.
    fn gradient(&mut self, gradient: &Gradient, element_from_shape: Affine2) -> String {
        let (tag, geometry) = match gradient.kind {
            GradientKind::Linear => ("linearGradient", r#" x1="0" y1="0" x2="1" y2="0""#),
            GradientKind::Radial => ("radialGradient", r#" cx="0" cy="0" r="1""#),
        };
        let id = self.unique_id("gradient");
        self.start(tag);
        self.attribute("id", &id);
        self.text.push_str(geometry);
        self.attribute("gradientUnits", "userSpaceOnUse");
        self.attribute(
            "gradientTransform",
            Matrix(element_from_shape * gradient.shape_from_gradient),
        );
        self.text.push_str(">\n");
        for stop in gradient.ramp.stops() {
            self.text.push_str("  ");
            self.start("stop");
            self.attribute("offset", Number(stop.offset));
            self.color(["stop-color", "stop-opacity"], stop.color);
            self.text.push_str("/>\n");
        }
        self.end(tag);
        id
    }

    /// `scale` is how much the shape's transform will magnify its stroke.
    fn paint(&mut self, shape: &Shape, gradient_id: Option<String>, scale: f32) {
        match (gradient_id, shape.fill) {
            (Some(id), _) => self.attribute("fill", format!("url(#{id})")),
            (None, Some(fill)) => self.color(["fill", "fill-opacity"], fill),
            (None, None) => self.attribute("fill", "none"),
        }
        if shape.fill_rule == FillRule::EvenOdd {
            self.attribute("fill-rule", "evenodd");
        }
        let Some(stroke) = shape.stroke else { return };
        self.color(["stroke", "stroke-opacity"], stroke);
        let width = shape.pen.width * PIXELS_PER_METRE / scale;
        self.attribute("stroke-width", Number(width));
        match shape.pen.cap {
            Cap::Butt => {}
            Cap::Round => self.attribute("stroke-linecap", "round"),
            Cap::Square => self.attribute("stroke-linecap", "square"),
        }
        match shape.pen.join {
            Join::Mitre => {
                let limit = shape.pen.mitre_limit.max(1.0);
                self.attribute("stroke-miterlimit", Number(limit));
            }
            Join::Round => self.attribute("stroke-linejoin", "round"),
            Join::Bevel => self.attribute("stroke-linejoin", "bevel"),
        }
    }

    fn color(&mut self, [name, opacity_name]: [&str; 2], color: Color) {
        let [red, green, blue, _] = color.0;
        self.attribute(name, Color([red, green, blue, u8::MAX]));
        if !color.is_opaque() {
            self.attribute(opacity_name, Number(color.to_unit().w));
        }
    }

    /// An id must be unique and is limited in its letters, so the name may need its own attribute.
    fn identity(&mut self, node: &Node) {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let mut stem = node.name.replace(|letter| !is_allowed(letter), "_");
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
            stem.insert(0, '_');
        }
        let id = self.unique_id(&stem);
        self.attribute("id", &id);
        if id != node.name {
            self.attribute("data-name", Escaped(&node.name));
        }
        self.presence(node);
    }

    fn unique_id(&mut self, stem: &str) -> String {
        let mut id = stem.to_owned();
        let uses = self.uses_of_stem.entry(id.clone()).or_insert(1);
        while !self.ids.insert(id.clone()) {
            *uses += 1;
            id = format!("{stem}-{uses}");
        }
        id
    }

    fn presence(&mut self, node: &Node) {
        let Presence { visible, opacity } = self.carried.with(node);
        if !visible {
            self.attribute("display", "none");
        }
        if opacity < 1.0 {
            self.attribute("opacity", Number(opacity));
        }
    }

    fn transform(&mut self, page_from_element: Affine2) {
        let matrix = self.space().inverse() * page_from_element;
        if !matrix.matrix2.abs_diff_eq(Mat2::IDENTITY, 1e-6) {
            self.attribute("transform", Matrix(matrix));
        } else if matrix.translation != Vec2::ZERO {
            self.attribute(
                "transform",
                format!("translate({})", Pair(matrix.translation)),
            );
        }
    }

    fn lengths(&mut self, names: [&str; 2], metres: Vec2) {
        for (name, metres) in names.into_iter().zip(metres.to_array()) {
            self.attribute(name, Number(metres * PIXELS_PER_METRE));
        }
    }

    fn attribute(&mut self, name: &str, value: impl fmt::Display) {
        self.text.push_str(&format!(" {name}=\"{value}\""));
    }

    fn start(&mut self, tag: &str) {
        let indent = "  ".repeat(1 + self.groups.len().min(DEEPEST_INDENT));
        self.text.push_str(&format!("{indent}<{tag}"));
    }

    fn end(&mut self, tag: &str) {
        self.start(&format!("/{tag}>\n"));
    }

    /// Makes ready to write a child of a node, by closing the groups of any others.
    fn enter(&mut self, parent: Slot) {
        let carried = self.dissolved.get(&parent).copied();
        let depth = carried.map_or(0, |_| DEEPEST_GROUP);
        self.carried = carried.unwrap_or_default();
        while self.groups.len() > depth && self.groups.pop_if(|(slot, _)| *slot != parent).is_some()
        {
            self.end("g");
        }
    }

    fn space(&self) -> Affine2 {
        self.groups
            .last()
            .map_or(Affine2::IDENTITY, |group| group.1)
    }
}

/// What a transform does to the XY plane, in SVG's units and with its Y.
fn seen_from_above(matrix: Affine3A) -> Affine2 {
    let flip = Mat2::from_diagonal(PIXELS_FROM_METRES.signum());
    let flat = plan::flatten(matrix);
    Affine2::from_mat2_translation(
        flip * flat.matrix2 * flip,
        flat.translation * PIXELS_FROM_METRES,
    )
}
