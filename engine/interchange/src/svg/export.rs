//! Writes a document's shapes as they are seen from above.

use std::{fmt, path::Path as FilePath};

use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles, vec2};
use maquette_geom::{Cap, Color, FillRule, Join, Path, Rect};
use maquette_scene::{
    Document, FileError, Form, Graph, Kind, Node, Outline, PIXELS_PER_METRE, Placed, Shape, Slot,
    Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ORIGIN_ATTRIBUTE, PAGE_FIELDS, PIXELS_FROM_METRES, is_even};
use crate::notes::Notes;

/// Indenting further would make a very deep tree's file grow with the square of its size.
const DEEPEST_INDENT: usize = 32;

pub fn export(document: &Document, path: &FilePath) -> Result<Vec<String>, FileError> {
    if (path.extension()).is_some_and(|extension| extension.eq_ignore_ascii_case("svgz")) {
        let cause = "cannot write compressed SVG: name the file .svg";
        return Err(FileError::new(path, cause));
    }
    let graph = Graph::new(document);
    let mut writer = Writer::default();
    writer.open_page(document.root(), ink(&graph));
    for (slot, placed) in graph.iter() {
        writer.node(slot, placed, graph.children(slot).len() > 0);
    }
    writer.close_until(Slot::ROOT);
    writer.text.push_str("</svg>\n");
    maquette_scene::write_atomically(path, writer.text.as_bytes())?;
    Ok(writer.notes.into_sentences())
}

#[derive(Default)]
struct Writer {
    text: String,
    notes: Notes,
    /// The groups that are open, each with the transform from its space to the page's.
    groups: Vec<(Slot, Affine2)>,
    ids: FxHashSet<String>,
    uses_of_stem: FxHashMap<String, usize>,
}

impl Writer {
    fn open_page(&mut self, root: &Node, ink: Rect) {
        let mut root = root.clone();
        let imported = match PAGE_FIELDS.map(|field| root.fields.remove(field)) {
            [Some(Value::Number(width)), Some(Value::Number(height))] => {
                Rect::centred(Vec2::ZERO, vec2(width as f32, height as f32))
            }
            _ => Rect::EMPTY,
        };
        self.notes.add_native_only(&root);
        // A drawing that touches the edge of its page often pokes out by a hair.
        let with_slack = imported.expanded(imported.size().max_element() * 0.01);
        let fits = !imported.is_empty() && with_slack.union(ink) == with_slack;
        let page = match (fits, ink.is_empty()) {
            (true, _) => imported,
            (false, false) => ink.rounded_out(),
            (false, true) => Rect::centred(Vec2::ZERO, Vec2::splat(PIXELS_PER_METRE)),
        };
        self.text.push_str("<svg");
        self.attribute("xmlns", "http://www.w3.org/2000/svg");
        self.attribute("width", Number(page.size().x));
        self.attribute("height", Number(page.size().y));
        self.attribute(
            "viewBox",
            format!("{} {}", Pair(page.min), Pair(page.size())),
        );
        if !fits {
            self.attribute(ORIGIN_ATTRIBUTE, Pair(-page.min));
        }
        self.presence(&root);
        self.text.push_str(">\n");
    }

    fn node(&mut self, slot: Slot, placed: &Placed, has_children: bool) {
        self.close_until(placed.parent.unwrap_or(Slot::ROOT));
        let node = &*placed.node;
        self.notes.add_native_only(node);
        if let Some(Form::Mesh { .. }) = placed.form {
            self.notes.add_for("Meshes were left out", node);
        }
        let is_group = has_children || node.kind == Kind::Group;
        let page_from_node = seen_from_above(placed.world_from_node);
        if is_group {
            // A group that is seen edge on has no space of its own to give to its children.
            let has_area = page_from_node.inverse().is_finite() && !is_tilted(placed);
            let space = if has_area {
                page_from_node
            } else {
                self.space()
            };
            self.start("g");
            self.identity(node);
            self.transform(space);
            self.text.push_str(">\n");
            self.groups.push((slot, space));
        }
        if let Kind::Shape(shape) = &node.kind {
            if is_tilted(placed) || placed.world_from_node.translation.z.abs() > 1e-6 {
                self.notes
                    .add_for("Shapes outside the XY plane were flattened onto it", node);
            }
            self.shape(shape, page_from_node, (!is_group).then_some(node));
        }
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
        self.paint(shape, space.x_axis.length());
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
            _ => {
                let in_pixels = stretch * Mat2::from_diagonal(PIXELS_FROM_METRES);
                let path = shape.outline.path();
                self.attribute("d", Data(&path.transformed(Affine2::from_mat2(in_pixels))));
            }
        }
        self.text.push_str("/>\n");
    }

    /// `scale` is how much the shape's transform will magnify its stroke.
    fn paint(&mut self, shape: &Shape, scale: f32) {
        match shape.fill {
            Some(fill) => self.color("fill", fill),
            None => self.attribute("fill", "none"),
        }
        if shape.fill_rule == FillRule::EvenOdd {
            self.attribute("fill-rule", "evenodd");
        }
        let Some(stroke) = shape.stroke else { return };
        self.color("stroke", stroke);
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

    fn color(&mut self, name: &str, color: Color) {
        let [red, green, blue, _] = color.0;
        self.attribute(name, Color([red, green, blue, u8::MAX]));
        if !color.is_opaque() {
            self.attribute(&format!("{name}-opacity"), Number(color.to_unit().w));
        }
    }

    /// An id must be unique and is limited in its letters, so the name may need its own attribute.
    fn identity(&mut self, node: &Node) {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        let mut stem = node.name.replace(|letter| !is_allowed(letter), "_");
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
            stem.insert(0, '_');
        }
        let mut id = stem.clone();
        let uses = self.uses_of_stem.entry(stem.clone()).or_insert(1);
        while !self.ids.insert(id.clone()) {
            *uses += 1;
            id = format!("{stem}-{uses}");
        }
        self.attribute("id", &id);
        if id != node.name {
            self.attribute("data-name", Escaped(&node.name));
        }
        self.presence(node);
    }

    fn presence(&mut self, node: &Node) {
        if !node.visible {
            self.attribute("display", "none");
        }
        if node.opacity < 1.0 {
            self.attribute("opacity", Number(node.opacity));
        }
    }

    fn transform(&mut self, page_from_element: Affine2) {
        let Affine2 {
            matrix2,
            translation,
        } = self.space().inverse() * page_from_element;
        let [x, y, at] = [matrix2.x_axis, matrix2.y_axis, translation].map(Pair);
        if !matrix2.abs_diff_eq(Mat2::IDENTITY, 1e-6) {
            self.attribute("transform", format!("matrix({x} {y} {at})"));
        } else if translation != Vec2::ZERO {
            self.attribute("transform", format!("translate({at})"));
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

    fn close_until(&mut self, parent: Slot) {
        while self.groups.pop_if(|(slot, _)| *slot != parent).is_some() {
            self.start("/g");
            self.text.push_str(">\n");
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
    Affine2::from_mat2_translation(
        flip * Mat2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy()) * flip,
        matrix.translation.xy() * PIXELS_FROM_METRES,
    )
}

fn is_tilted(placed: &Placed) -> bool {
    let axes = [placed.world_from_node.x_axis, placed.world_from_node.y_axis];
    axes.iter().any(|axis| axis.z.abs() > axis.length() * 1e-5)
}

/// The part of the page that the visible shapes cover, mitres and all.
fn ink(graph: &Graph) -> Rect {
    let corners = graph.iter().flat_map(|(_, placed)| match &placed.form {
        Some(Form::Figure {
            figure,
            world_from_local,
            ..
        }) if placed.visible => {
            let tolerance = figure.bounds().size().max_element() * 1e-3;
            let mut corners = figure.tessellate_stroke(tolerance).vertices;
            let contours = figure.path.contours.iter();
            corners.extend(contours.flat_map(|contour| contour.flatten(tolerance)));
            for corner in &mut corners {
                let in_world = world_from_local.transform_point3(corner.extend(0.0));
                *corner = in_world.xy() * PIXELS_FROM_METRES;
            }
            corners
        }
        _ => Vec::new(),
    });
    // Shrinking it by a hair stops rounding noise from adding a whole pixel to the page.
    Rect::from_points(corners).expanded(-1e-3)
}

/// A number to six significant digits, which hides the noise of changing units.
#[derive(Clone, Copy)]
struct Number(f32);

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = f64::from(self.0);
        let decimals = (5.0 - value.abs().log10().floor()).clamp(2.0, 12.0);
        let grain = 10.0_f64.powi(decimals as i32);
        write!(f, "{}", (value * grain).round() / grain + 0.0)
    }
}

struct Pair(Vec2);

impl fmt::Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", Number(self.0.x), Number(self.0.y))
    }
}

struct Data<'a>(&'a Path);

impl fmt::Display for Data<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for contour in &self.0.contours {
            let Some(first) = contour.knots.first() else {
                continue;
            };
            write!(f, "M{}", Pair(first.at))?;
            for (index, segment) in contour.segments().enumerate() {
                let [_, first, second, to] = segment.0.map(Pair);
                if !segment.is_straight() {
                    write!(f, "C{first} {second} {to}")?;
                } else if index + 1 < contour.knots.len() {
                    write!(f, "L{to}")?;
                }
            }
            if contour.closed {
                f.write_str("Z")?;
            }
        }
        Ok(())
    }
}

struct Escaped<'a>(&'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            // XML has no way to write most of these.
            '\0'..' ' | '\u{FFFE}' | '\u{FFFF}' => f.write_str(" "),
            _ => write!(f, "{letter}"),
        })
    }
}
