//! Shapes, sprites and entities, as objects.

use glam::{Affine2, Mat2, Vec2};
use maquette_geom::{Color, Contour, Flip, Knot, Path, Rect};
use maquette_scene::{Kind, Node, Outline, PIXELS_PER_METRE, PieceGrid, Placed, Shape, Tile};
use maquette_text::Flow;

use super::{Exporter, entities::body_of, layers::Member, page_from_node, pixels, rounded, sets};
use crate::{
    plan::{self, PIXELS_FROM_METRES},
    tiled,
    tiled::{
        DOT, OBJECT_COLOR, alignment,
        cells::Gid,
        element::Element,
        grid::page_from_objects,
        kept::{self, Fields},
        marking,
        original::Original,
        stand_in_name,
    },
};

/// How far a polygon may stray from the curve that it stands for, in pixels.
const TOLERANCE: f32 = 0.25;

/// A group is one only if it came from an object that has no area, such as a point.
pub fn is_object(node: &Node) -> bool {
    let kept_kind = kept::text(&node.fields, kept::KIND);
    match node.kind {
        Kind::Shape(_) | Kind::Entity(_) => true,
        Kind::Sprite(_) => kept_kind != Some("imagelayer"),
        Kind::Group => !matches!(kept_kind, None | Some("group" | "imagelayer")),
        _ => false,
    }
}

impl Exporter<'_> {
    /// Fills an object layer, whose own origin is at `origin` on the page.
    pub(super) fn objects(
        &mut self,
        members: &[Member],
        origin: Vec2,
        fields: &Fields,
        layer: &mut Element,
    ) {
        let color = layer.color("color").ok().flatten().unwrap_or(OBJECT_COLOR);
        let listed = self.as_listed(members, fields);
        let is_top_down = listed.is_some();
        let mut members = listed.unwrap_or_else(|| members.to_vec());
        self.stack_pieces(&mut members);
        for member in members {
            layer.children.extend(self.object(member, origin, color));
        }
        let y = |object: &Element| object.number("y").ok().flatten();
        if !is_top_down && !layer.children.is_sorted_by_key(y) {
            layer.set("draworder", "index");
        }
    }

    /// A node's object, or several if it is a shape of several outlines.
    fn object(&mut self, member: Member, origin: Vec2, color: Color) -> Vec<Element> {
        let placed = &self.graph[member.slot];
        let node = &*placed.node;
        let body = body_of(self.graph, member.slot).map_or(placed, |body| &self.graph[body]);
        let layer_from_node = Affine2::from_translation(-origin) * page_from_node(body);
        let original = Original::read(&node.fields, &node.name, &mut self.notes);
        let mut fields = self.flat_fields(placed);
        let mut bodies = match &body.node.kind {
            Kind::Shape(shape) => self.shape(node, shape, color, layer_from_node),
            &Kind::Sprite(tile) => Vec::from_iter(self.sprite(body, tile, layer_from_node)),
            Kind::Entity(_) if node.own_class().is_some() => {
                let is_dot = kept::text(&node.fields, kept::KIND).is_some();
                let form = if is_dot {
                    drawable_of(node)
                } else {
                    Some(Element::new("point"))
                };
                vec![self.posed(layer_from_node, Vec2::ZERO).with_children(form)]
            }
            Kind::Entity(_) => {
                let middle = layer_from_node.translation;
                let body = original
                    .as_ref()
                    .and_then(|it| self.as_it_came(node, it, middle));
                let body = body.unwrap_or_else(|| {
                    // Defaults are spelled out, so that they can be seen and changed in Tiled.
                    for field in node.piece().iter().flat_map(|class| class.fields_of(node)) {
                        (fields.entry(field.key.clone())).or_insert_with(|| field.default.clone());
                    }
                    self.entity(node, middle)
                });
                vec![body]
            }
            _ => vec![
                self.posed(layer_from_node, Vec2::ZERO)
                    .with_children(drawable_of(node)),
            ],
        };
        if let Kind::Entity(id) = &node.kind {
            bodies.iter_mut().for_each(|body| body.set("class", id));
        }
        if !node.compositing.is_plain() {
            self.notes.add_for(
                "Blurs, shadows, blend modes and clipping were left out",
                node,
            );
        }
        if node.locked {
            self.notes
                .add_for("Locks on anything but layers were left out", node);
        }
        plan::note_losses(placed, &mut self.notes);
        let complete = |body: Element| {
            let id = self.object_ids.take(Some(node));
            self.references
                .ids
                .entry(placed.address.clone())
                .or_insert(id);
            let mut object = Element::new("object").with("id", id);
            if node.name != stand_in_name(node, kept::text(&fields, "class")) {
                object.set("name", &node.name);
            }
            object.attributes.extend(body.attributes);
            object.children = body.children;
            member.write_presence(&mut object);
            kept::restore(&fields, &node.name, &mut self.notes, &mut object);
            let mut object = sets::class_as_type(object);
            if let Some(original) = &original {
                original.restore_numbers(&mut object);
                self.leave_inherited(node, original, &mut object);
            }
            object
        };
        bodies.into_iter().map(complete).collect()
    }

    /// An entity as the point, the rectangle or the tile that it was in its map.
    fn as_it_came(&self, node: &Node, original: &Original, middle: Vec2) -> Option<Element> {
        let body = original.moved_to(middle.to_array().map(pixels))?;
        let Some(mark) = original.0.child("tile") else {
            return Some(body);
        };
        // The set of entities is not among the document's, and is numbered afresh.
        let gid = self.sets.find(mark).map(|(gid, _)| gid).or_else(|| {
            let flip = Gid(mark.required("id").ok()?).flip();
            Some(Gid::new(
                self.sets.number_of_entity(node.piece()?, node)?,
                flip,
            ))
        });
        Some(body.with("gid", gid?.0))
    }

    fn entity(&mut self, node: &Node, middle: Vec2) -> Element {
        let at = Affine2::from_translation(middle);
        let Some(number) = node
            .piece()
            .and_then(|class| self.sets.number_of_entity(class, node))
        else {
            self.notes
                .add_for("Entities of unknown classes became points", node);
            return self
                .posed(at, Vec2::ZERO)
                .with_children([Element::new("point")]);
        };
        let size = Vec2::splat(PieceGrid::of_piece(node).side as f32);
        sized(self.posed(at, size * Vec2::new(-0.5, 0.5)), size).with("gid", number)
    }

    fn sprite(
        &mut self,
        placed: &Placed,
        tile: Tile,
        mut layer_from_node: Affine2,
    ) -> Option<Element> {
        let Some(set) = self.document.tile_set(&placed.address, tile.set) else {
            self.notes
                .add_for("Sprites whose tile set is gone were left out", &placed.node);
            return None;
        };
        if !is_square(layer_from_node) {
            self.notes
                .add_for("The slant of sprites was left out", &placed.node);
        }
        let natural = sets::size_of(self.document, &placed.address, set, tile.index).as_vec2();
        let swapped = |size: Vec2| {
            if tile.flip.swap {
                Vec2::new(size.y, size.x)
            } else {
                size
            }
        };
        let mut flip = tile.flip;
        // An object cannot be mirrored, but its tile can be flipped where it stands.
        if layer_from_node.matrix2.determinant() < 0.0 {
            let far_side = swapped(natural).x + 2.0 * set.offset.x as f32;
            layer_from_node *= Affine2::from_cols(Vec2::NEG_X, Vec2::Y, Vec2::X * far_side);
            flip = flip.then(Flip::X);
        }
        let scale = scale_of(layer_from_node);
        let size = natural * swapped(scale);
        let gid = Gid::new(self.sets.first(set)? + tile.index, flip);
        let anchor = alignment(&set.fields, self.extent.grid.orientation) * size
            / scale.max(Vec2::splat(f32::MIN_POSITIVE));
        Some(sized(self.posed(layer_from_node, anchor), size).with("gid", gid.0))
    }

    /// An object for each contour. `node` is the shape's own, or the entity whose outline it is.
    fn shape(
        &mut self,
        node: &Node,
        shape: &Shape,
        color: Color,
        layer_from_node: Affine2,
    ) -> Vec<Element> {
        if let Some(text) = shape.outline.text() {
            let area = match text.flow {
                Flow::Box { size, .. } => Rect::centred(Vec2::ZERO, size),
                _ => text.layout().bounds,
            };
            let area = area.transformed(Affine2::from_scale(PIXELS_FROM_METRES));
            let scale = scale_of(layer_from_node);
            let element = tiled::text::write(node, shape, text, scale.y, &mut self.notes);
            return vec![
                sized(self.posed(layer_from_node, area.min), area.size() * scale)
                    .with_children([element]),
            ];
        }
        if matches!(node.kind, Kind::Shape(_)) && *shape != marking(shape.outline.clone(), color) {
            self.notes
                .add_for("The paint and thickness of shapes were left out", node);
        }
        let kind = kept::text(&node.fields, kept::KIND);
        if kind.is_some() && shape.outline == DOT {
            return vec![
                self.posed(layer_from_node, Vec2::ZERO)
                    .with_children(drawable_of(node)),
            ];
        }
        let is_capsule = kind == Some("capsule");
        let slant = page_from_objects(self.extent.grid);
        let is_upright = slant == Mat2::IDENTITY || kept::text(&node.fields, "text").is_some();
        let primitive = match shape.outline {
            Outline::Ellipse { size } => Some((size, Some(Element::new("ellipse")))),
            Outline::Rectangle {
                size,
                corner_radius,
            } if is_capsule || corner_radius == 0.0 => Some((size, drawable_of(node))),
            _ => None,
        };
        if let Some((size, form)) = primitive.filter(|_| is_upright && is_square(layer_from_node)) {
            let size = size * PIXELS_PER_METRE;
            let corner =
                size * Vec2::new(-0.5, -0.5 * layer_from_node.matrix2.determinant().signum());
            return vec![
                sized(
                    self.posed(layer_from_node, corner),
                    size * scale_of(layer_from_node),
                )
                .with_children(form),
            ];
        }

        let object_from_layer = Affine2::from_angle(-layer_from_node.x_axis.to_angle());
        let object_from_shape = Affine2::from_mat2(slant.inverse())
            * object_from_layer
            * Affine2::from_mat2(layer_from_node.matrix2)
            * Affine2::from_scale(PIXELS_FROM_METRES);
        let path = shape.outline.path().transformed(object_from_shape);
        if !path.is_finite() {
            self.notes
                .add_for("Objects too large to measure were left out", node);
            return Vec::new();
        }
        if kind.is_some_and(|kind| is_primitive(&path, kind)) {
            let corner = object_from_shape
                .inverse()
                .transform_point2(path.bounds().min)
                * PIXELS_FROM_METRES;
            let object = sized(self.posed(layer_from_node, corner), path.bounds().size());
            return vec![object.with_children(drawable_of(node))];
        }
        if !path.knots().all(Knot::is_corner) {
            self.notes.add_for("Curves became straight pieces", node);
        }
        if path.contours.len() > 1 {
            self.notes
                .add_for("Shapes of several outlines became an object for each", node);
        }
        let tolerance = TOLERANCE.max(path.bounds().size().max_element() * 1e-4);
        let object = |contour| {
            self.posed(layer_from_node, Vec2::ZERO)
                .with_children([polygon(contour, tolerance)])
        };
        path.contours.iter().map(object).collect()
    }

    /// An object that is turned as a node is, and placed at a point of that node's plane.
    fn posed(&self, layer_from_node: Affine2, point: Vec2) -> Element {
        let at =
            page_from_objects(self.extent.grid).inverse() * layer_from_node.transform_point2(point);
        let object = Element::new("object")
            .with("x", pixels(at.x))
            .with("y", pixels(at.y));
        match rounded(layer_from_node.x_axis.to_angle().to_degrees()) {
            0.0 => object,
            degrees => object.with("rotation", degrees),
        }
    }
}

/// Whether a path, in pixels, is still the upright rectangle, ellipse or capsule that `kind` names.
fn is_primitive(path: &Path, kind: &str) -> bool {
    let (bounds, size) = (path.bounds(), path.bounds().size());
    let primitive = match kind {
        "rectangle" => Outline::Rectangle {
            size,
            corner_radius: 0.0,
        },
        "capsule" => Outline::Rectangle {
            size,
            corner_radius: size.min_element() * 0.5,
        },
        "ellipse" => Outline::Ellipse { size },
        _ => return false,
    };
    let primitive = primitive
        .path()
        .transformed(Affine2::from_translation(bounds.centre()));
    let slack = 0.01 + size.max_element() * 1e-4;
    // The two may start at different corners, and run opposite ways.
    let lies_on = |one: &Path, other: &Path| {
        one.knots().flat_map(Knot::points).all(|point| {
            other
                .knots()
                .flat_map(Knot::points)
                .any(|it| it.abs_diff_eq(point, slack))
        })
    };
    lies_on(path, &primitive) && lies_on(&primitive, path)
}

fn sized(object: Element, size: Vec2) -> Element {
    object
        .with("width", pixels(size.x))
        .with("height", pixels(size.y))
}

/// The child that makes an object the text, the point or whatever else it came as.
fn drawable_of(node: &Node) -> Option<Element> {
    if let Some(text) = kept::text(&node.fields, "text") {
        let mut element = Element::new("text");
        element.text = text.to_owned();
        kept::restore_attributes(&node.fields, "text.", &mut element);
        return Some(element);
    }
    match kept::text(&node.fields, kept::KIND)? {
        tag @ ("point" | "ellipse" | "capsule") => Some(Element::new(tag)),
        tag @ ("polygon" | "polyline") => Some(Element::new(tag).with("points", "0,0")),
        _ => None,
    }
}

fn polygon(contour: &Contour, tolerance: f32) -> Element {
    let mut corners = contour.flatten(tolerance);
    if contour.closed && corners.len() > 1 && corners.first() == corners.last() {
        corners.pop();
    }
    let points = corners
        .iter()
        .map(|corner| format!("{},{}", pixels(corner.x), pixels(corner.y)));
    Element::new(if contour.closed {
        "polygon"
    } else {
        "polyline"
    })
    .with("points", Vec::from_iter(points).join(" "))
}

fn scale_of(matrix: Affine2) -> Vec2 {
    Vec2::new(matrix.x_axis.length(), matrix.y_axis.length())
}

/// Whether it keeps a rectangle's corners square.
fn is_square(matrix: Affine2) -> bool {
    matrix.x_axis.dot(matrix.y_axis).abs() <= scale_of(matrix).element_product() * 1e-4
}
