//! Turns usvg's tree into shapes and groups.

use std::{io::Read, path::Path as FilePath};

use flate2::read::GzDecoder;
use glam::{Affine2, Mat2, Quat, Vec2, Vec3, vec2};
use maquette_geom::{Aabb, Cap, FillRule, Join, Path, PathBuilder, Pen, Rect, Transform};
use maquette_scene::{
    Address, Cancelled, Document, FileError, Ids, Kind, Loaded, Node, NodeId, Outline,
    PIXELS_PER_METRE, Progress, Shape, Value, Workspace,
};
use rustc_hash::FxHashMap;
use usvg::{roxmltree, tiny_skia_path::PathSegment};

use super::{
    ANCHOR_ATTRIBUTE, ORIGIN_ATTRIBUTE, PAGE_FIELDS, affine, columns, is_even, on_deep_stack,
    paint,
    restyle::NON_SCALING,
    source::{self, Source},
};
use crate::{
    anchor,
    notes::Notes,
    plan::PIXELS_FROM_METRES,
    tree::{self, Branch},
};

pub fn import(path: &FilePath, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    let mut bytes = maquette_scene::read_bytes(path)?;
    if bytes.starts_with(&[0x1F, 0x8B]) {
        bytes = unpack(&bytes).map_err(|cause| FileError::new(path, cause))?;
    }
    read(&maquette_scene::decode_text(bytes), path, ids, progress)
}

/// Reads the text of a file at `path`.
pub fn read(
    text: &str,
    path: &FilePath,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    on_deep_stack(|| convert(text, path, ids, progress))
        .map_err(|error| FileError::io(path, "start reading it", &error))?
        .unwrap_or_else(|| Err(FileError::new(path, "it is too malformed to read")))
}

fn unpack(packed: &[u8]) -> Result<Vec<u8>, String> {
    const MOST_MIB: u64 = 256;
    let mut plain = Vec::new();
    GzDecoder::new(packed)
        .take((MOST_MIB << 20) + 1)
        .read_to_end(&mut plain)
        .map_err(|_| "its gzip compression is damaged")?;
    (plain.len() as u64 <= MOST_MIB << 20)
        .then_some(plain)
        .ok_or(format!("it unpacks to over {MOST_MIB} MiB"))
}

fn convert(
    text: &str,
    path: &FilePath,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    let cancelled = |cause: Cancelled| FileError::new(path, cause);
    let mut notes = Notes::default();
    let mut source = Source::parse(text, path)?;
    progress.report(0.1).map_err(cancelled)?;
    let tree = source.resolve(&mut notes).map_err(|error| match error {
        usvg::Error::InvalidSize => {
            FileError::new(path, "its width and height must be numbers above zero")
        }
        usvg::Error::ParsingFailed(roxmltree::Error::NodesLimitReached) => FileError::new(
            path,
            "it has over a million elements, or <use> elements that repeat without end",
        ),
        other => FileError::new(path, other),
    })?;

    let page = vec2(tree.size().width(), tree.size().height());
    let given_origin = source.root().attribute(ORIGIN_ATTRIBUTE).and_then(|text| {
        let (x, y) = text.split_once(' ')?;
        Some(vec2(x.parse().ok()?, y.parse().ok()?)).filter(|origin| origin.is_finite())
    });
    let world_from_page = Affine2::from_scale(PIXELS_FROM_METRES.recip())
        * Affine2::from_translation(-given_origin.unwrap_or(page * 0.5));
    let mut converter = Converter {
        source: &source,
        notes: &mut notes,
        progress,
        unnamed: FxHashMap::default(),
    };
    let branches = (converter.page(tree.root(), world_from_page)).map_err(cancelled)?;

    let document = Document::build(Workspace::Prop, &tree::name_of(path), ids, |tx| {
        if given_origin.is_none() {
            let sides = page.to_array().map(|side| Value::Number(side.into()));
            let fields = PAGE_FIELDS.map(str::to_owned).into_iter().zip(sides);
            tx.edit(&Address::root(), |root| root.fields.extend(fields))?;
        }
        (branches.into_iter()).try_for_each(|branch| branch.insert(tx, NodeId::ROOT))
    });
    Ok(Loaded {
        document: document.map_err(|error| FileError::new(path, tree::cause_of(error)))?,
        notes: notes.into_sentences(),
    })
}

struct Converter<'a> {
    source: &'a Source<'a>,
    notes: &'a mut Notes,
    progress: &'a Progress,
    /// How many elements of each kind have had no name.
    unnamed: FxHashMap<&'static str, usize>,
}

/// What an element of usvg's tree inherits. "Outer" is the SVG space of the group that became its
/// parent node, and "inner" is its own. usvg's nameless groups lie between the two.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// The change of units, and any shear that the nodes above could not take.
    parent_from_outer: Affine2,
    outer_from_inner: Affine2,
    world_from_inner: Mat2,
    opacity: f32,
    /// The nearest element that is known in the source.
    element: roxmltree::Node<'a, 'a>,
}

impl<'a> Converter<'a> {
    fn page(
        &mut self,
        root: &usvg::Group,
        world_from_page: Affine2,
    ) -> Result<Vec<Branch>, Cancelled> {
        // The scale of a viewBox goes into the geometry, rather than onto every node.
        let view_box = match root.children() {
            [usvg::Node::Group(group)] if group.id().is_empty() => Some(affine(group.transform())),
            _ => None,
        };
        let is_zoom = |matrix: &Affine2| matrix.matrix2 == Mat2::IDENTITY * matrix.x_axis.x.abs();
        let page_from_outer = view_box.filter(is_zoom).unwrap_or_default();
        let context = Context {
            parent_from_outer: world_from_page * page_from_outer,
            outer_from_inner: page_from_outer.inverse(),
            world_from_inner: world_from_page.matrix2,
            opacity: 1.0,
            element: self.source.root(),
        };
        self.children(root, context)
    }

    fn children(
        &mut self,
        group: &usvg::Group,
        context: Context<'a>,
    ) -> Result<Vec<Branch>, Cancelled> {
        let mut branches = Vec::new();
        for child in group.children() {
            let own = self.source.element(child.id());
            if let Some(element) = own {
                let length = element.document().input_text().len();
                let fraction = element.range().start as f32 / length as f32;
                self.progress.report(0.6 + 0.3 * fraction)?;
            }
            let context = Context {
                element: own.unwrap_or(context.element),
                ..context
            };
            match child {
                usvg::Node::Group(group) => branches.extend(self.group(group, own, context)?),
                usvg::Node::Path(path) => branches.push(self.shape(path, own, context)),
                // The source has already listed these.
                usvg::Node::Image(_) | usvg::Node::Text(_) => {}
            }
        }
        Ok(branches)
    }

    /// A group of the source becomes one branch. One that usvg made up passes its contents on.
    fn group(
        &mut self,
        group: &usvg::Group,
        own: Option<roxmltree::Node<'a, 'a>>,
        context: Context<'a>,
    ) -> Result<Vec<Branch>, Cancelled> {
        let wrapped = (group.children().iter()).find_map(|child| self.source.element(child.id()));
        let element = own.or(wrapped).unwrap_or(context.element);
        for what in losses_of_group(group) {
            self.note(what, element);
        }
        let transform = affine(group.transform());
        let context = Context {
            outer_from_inner: context.outer_from_inner * transform,
            world_from_inner: context.world_from_inner * transform.matrix2,
            opacity: context.opacity * group.opacity().get(),
            ..context
        };
        if own.is_none() {
            return self.children(group, context);
        }
        let (transform, node_from_inner) = context.split();
        let inside = Context {
            parent_from_outer: node_from_inner,
            outer_from_inner: Affine2::IDENTITY,
            opacity: 1.0,
            ..context
        };
        let name = self.name(own);
        let children = self.children(group, inside)?;
        let mut branch = match element
            .attribute(ANCHOR_ATTRIBUTE)
            .and_then(anchor::from_text)
        {
            Some(anchor) => {
                let mut branch = Branch::group(&name, children, |_| Vec3::ZERO);
                branch.node.kind = Kind::Anchor(anchor);
                branch
            }
            None => Branch::group(&name, children, Aabb::centre),
        };
        branch.node.transform = with_origin_at(transform, branch.node.transform.translation);
        branch.node.opacity = context.opacity;
        branch.node.visible = !self.source.is_hidden(element);
        Ok(vec![branch])
    }

    fn shape(
        &mut self,
        path: &usvg::Path,
        own: Option<roxmltree::Node>,
        context: Context,
    ) -> Branch {
        for what in losses_of_shape(path, context) {
            self.note(what, context.element);
        }
        let (transform, node_from_inner) = context.split();
        let outline = outline(path.data()).transformed(node_from_inner);
        let bounds = Some(outline.bounds()).filter(|bounds| bounds.centre().is_finite());
        let bounds = bounds.unwrap_or_default();
        let shape_from_node = Affine2::from_translation(-bounds.centre());
        let outline = outline.transformed(shape_from_node);

        let [x_axis, y_axis] = columns(node_from_inner.matrix2);
        let is_upright = x_axis.y.abs() + y_axis.x.abs() <= x_axis.x.abs() * 1e-5;
        let tag = own.and_then(source::tag).filter(|_| is_upright);
        let scale = match path.rendering_mode() {
            NON_SCALING => PIXELS_PER_METRE.recip(),
            _ => context.world_from_inner.determinant().abs().sqrt(),
        };
        let (fill, stroke) = (path.fill(), path.stroke());
        let (color, gradient) = fill
            .map(|fill| paint::fill(fill, shape_from_node * node_from_inner))
            .unzip();
        let shape = Shape {
            outline: primitive(tag, &outline, bounds.size()).unwrap_or_else(|| outline.into()),
            fill: color,
            gradient: gradient.flatten(),
            fill_rule: match fill.map(usvg::Fill::rule) {
                Some(usvg::FillRule::EvenOdd) => FillRule::EvenOdd,
                _ => FillRule::NonZero,
            },
            stroke: stroke.map(|stroke| paint::color(stroke.paint(), stroke.opacity())),
            pen: stroke.map_or(Shape::DEFAULT_PEN, |stroke| pen(stroke, scale)),
            thickness: 0.0,
            stroke_gradient: None,
            dash: None,
            stroke_behind: false,
        };

        let mut node = Node::new(self.name(own), Kind::Shape(shape));
        node.transform = with_origin_at(transform, bounds.centre().extend(0.0));
        node.opacity = context.opacity;
        // usvg also calls a path invisible when it merely has no paint.
        node.visible = (path.is_visible() || fill.is_none() && stroke.is_none())
            && !own.is_some_and(|element| self.source.is_hidden(element));
        let half = bounds.size().extend(0.0) * 0.5;
        let bounds = Aabb::from_points([-half, half]);
        let children = match path.paint_order() {
            usvg::PaintOrder::StrokeAndFill => put_stroke_under_fill(&mut node, bounds),
            usvg::PaintOrder::FillAndStroke => Vec::new(),
        };
        Branch {
            node,
            bounds,
            children,
        }
    }

    /// Elements that have no name are numbered, each kind on its own.
    fn name(&mut self, own: Option<roxmltree::Node>) -> String {
        if let Some(given) = own.and_then(source::given_name) {
            return given.to_owned();
        }
        let kind = own.map_or("Path", source::kind_name);
        let count = self.unnamed.entry(kind).or_default();
        *count += 1;
        format!("{kind} {count}")
    }

    fn note(&mut self, what: &str, element: roxmltree::Node) {
        self.notes.add(what, || self.source.line_of(element));
    }
}

impl Context<'_> {
    /// Parts the element's transform into a node's, and what is left to bake into its contents.
    fn split(&self) -> (Transform, Affine2) {
        let parent_from_inner = self.parent_from_outer * self.outer_from_inner;
        let [x_axis, y_axis] =
            columns(parent_from_inner.matrix2 * self.parent_from_outer.matrix2.inverse());
        // A mirror goes on whichever axis leaves the smaller turn.
        let is_mirrored = x_axis.perp_dot(y_axis) < 0.0;
        let sign = if is_mirrored && x_axis.x < 0.0 {
            -1.0
        } else {
            1.0
        };
        let along = x_axis.normalize_or(Vec2::X) * sign;
        let tidy = |value: f32, usual: f32| {
            if (value - usual).abs() < 1e-5 {
                usual
            } else {
                value
            }
        };
        let scale = vec2(
            tidy(along.dot(x_axis), sign),
            tidy(along.perp_dot(y_axis), 1.0),
        );
        let angle = tidy(along.to_angle(), 0.0);
        let transform = Transform {
            translation: parent_from_inner.translation.extend(0.0),
            rotation: Quat::from_rotation_z(angle),
            scale: scale.extend(1.0),
        };
        let parent_from_node = Mat2::from_scale_angle(scale, angle);
        let node_from_inner = parent_from_node.inverse() * parent_from_inner.matrix2;
        (transform, Affine2::from_mat2(node_from_inner))
    }
}

/// A shape's stroke is always over its fill. So one that has both becomes a group, and this returns
/// a child for each.
fn put_stroke_under_fill(node: &mut Node, bounds: Aabb) -> Vec<Branch> {
    let (stroke, fill) = match &node.kind {
        Kind::Shape(shape) if shape.fill.is_some() && shape.stroke.is_some() => (
            Shape {
                fill: None,
                gradient: None,
                ..shape.clone()
            },
            Shape {
                stroke: None,
                ..shape.clone()
            },
        ),
        _ => return Vec::new(),
    };
    node.kind = Kind::Group;
    let child = |(part, shape)| Branch {
        node: Node::new(format!("{} {part}", node.name), Kind::Shape(shape)),
        bounds,
        children: Vec::new(),
    };
    [("stroke", stroke), ("fill", fill)].map(child).into()
}

fn with_origin_at(transform: Transform, origin: Vec3) -> Transform {
    Transform {
        translation: transform.to_affine().transform_point3(origin),
        ..transform
    }
}

fn outline(data: &usvg::tiny_skia_path::Path) -> Path {
    let point = |point: usvg::tiny_skia_path::Point| vec2(point.x, point.y);
    let mut builder = PathBuilder::default();
    for segment in data.segments() {
        match segment {
            PathSegment::MoveTo(to) => builder.move_to(point(to)),
            PathSegment::LineTo(to) => builder.line_to(point(to)),
            PathSegment::QuadTo(control, to) => builder.quadratic_to(point(control), point(to)),
            PathSegment::CubicTo(first, second, to) => {
                builder.cubic_to(point(first), point(second), point(to));
            }
            PathSegment::Close => builder.close(),
        }
    }
    builder.finish()
}

/// The rectangle or ellipse that usvg made this centred path from, if it was one.
fn primitive(tag: Option<&str>, path: &Path, size: Vec2) -> Option<Outline> {
    match tag.filter(|_| size.min_element() > 0.0)? {
        "circle" | "ellipse" => Some(Outline::Ellipse { size }),
        "rect" => {
            // Each corner's arc starts and ends this far in from the two sides.
            let noise = size.max_element() * 1e-5;
            let insets = path.knots().map(|knot| size * 0.5 - knot.at.abs());
            let radii = insets.fold(Vec2::ZERO, Vec2::max);
            let corner_radius = if radii.x > noise { radii.x } else { 0.0 };
            ((radii.x - radii.y).abs() <= noise).then_some(Outline::Rectangle {
                size,
                corner_radius,
            })
        }
        _ => None,
    }
}

fn pen(stroke: &usvg::Stroke, scale: f32) -> Pen {
    Pen {
        width: stroke.width().get() * scale,
        cap: match stroke.linecap() {
            usvg::LineCap::Butt => Cap::Butt,
            usvg::LineCap::Round => Cap::Round,
            usvg::LineCap::Square => Cap::Square,
        },
        join: match stroke.linejoin() {
            usvg::LineJoin::Miter | usvg::LineJoin::MiterClip => Join::Mitre,
            usvg::LineJoin::Round => Join::Round,
            usvg::LineJoin::Bevel => Join::Bevel,
        },
        mitre_limit: stroke.miterlimit().get(),
    }
}

fn losses_of_shape(path: &usvg::Path, context: Context) -> impl Iterator<Item = &'static str> {
    let (fill, stroke) = (path.fill(), path.stroke());
    let is_scaled = stroke.is_some() && path.rendering_mode() != NON_SCALING;
    let is_dashed = stroke.is_some_and(|stroke| stroke.dasharray().is_some());
    let of_fill = fill
        .into_iter()
        .flat_map(|fill| paint::losses_of_fill(fill.paint()));
    let others = [
        stroke.and_then(|stroke| paint::loss_of_stroke(stroke.paint())),
        is_dashed.then_some("Dashed strokes became solid"),
        (is_scaled && !is_even(context.world_from_inner, 0.01))
            .then_some("Stretched strokes became even in width"),
    ];
    of_fill.chain(others.into_iter().flatten())
}

fn losses_of_group(group: &usvg::Group) -> impl Iterator<Item = &'static str> {
    let is_clipped = group.clip_path().is_some_and(|clip| cuts(clip, group));
    [
        is_clipped.then_some("Clipping was left out, so more may show"),
        (group.mask()).map(|_| "Masks were left out, so more may show"),
        (group.filters().first()).map(|_| "Filters, such as blurs and shadows, were left out"),
        (group.blend_mode() != usvg::BlendMode::Normal).then_some("Blend modes were left out"),
        (group.opacity().get() < 1.0 && may_overlap(group))
            .then_some("Opacity now fades each part alone, so overlapping parts show through"),
    ]
    .into_iter()
    .flatten()
}

fn rect(rect: usvg::Rect) -> Rect {
    Rect::new(vec2(rect.x(), rect.y()), vec2(rect.width(), rect.height()))
}

/// Many programs clip to a rectangle that holds everything, which is no loss.
fn cuts(clip: &usvg::ClipPath, group: &usvg::Group) -> bool {
    let ([usvg::Node::Path(path)], None) = (clip.root().children(), clip.clip_path()) else {
        return true;
    };
    let path = outline(path.data()).transformed(affine(clip.transform()));
    let window = path.bounds();
    let is_corner = |at: &Vec2| window.corners().contains(at);
    let is_rectangle =
        path.knots().count() == 4 && path.knots().all(|knot| knot.points().iter().all(is_corner));
    let contents = group.stroke_bounding_box().map_or(Rect::EMPTY, rect);
    !is_rectangle || window.union(contents) != window
}

fn may_overlap(group: &usvg::Group) -> bool {
    let mut behind = Rect::EMPTY;
    group.children().iter().any(|child| {
        let bounds = child.abs_stroke_bounding_box().map_or(Rect::EMPTY, rect);
        let overlaps_itself = match child {
            usvg::Node::Group(group) => may_overlap(group),
            usvg::Node::Path(path) => path.fill().is_some() && path.stroke().is_some(),
            _ => false,
        };
        let overlaps = overlaps_itself || behind.intersects(bounds);
        behind = behind.union(bounds);
        overlaps
    })
}
