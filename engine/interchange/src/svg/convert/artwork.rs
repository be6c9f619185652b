//! Pictures, and the elements that are kept whole.

use std::sync::Arc;

use glam::{Affine2, Vec2, vec2};
use maquette_geom::{Aabb, Rect};
use maquette_scene::{Artwork, Kind, Node, PIXELS_PER_METRE, Picture, Resource};
use usvg::{ImageKind, ImageRendering};

use super::{Context, Converter, Stop, effects::blend_named, with_origin_at};
use crate::{
    svg::{
        columns, kept,
        measure::{self, LONGEST_FILTER, Load, MOST_WORK},
        rect, resolving,
        restyle::is_shape,
        source::{self, Element},
        xml,
    },
    tree::Branch,
};

/// Each piece has its own copy of what it refers to, so a small drawing could fill any memory.
const MOST_KEPT_MIB: usize = 256;

impl<'a> Converter<'a, '_> {
    pub(super) fn picture(
        &mut self,
        image: &usvg::Image,
        own: Option<Element>,
        context: Context<'a>,
    ) -> Result<Vec<Branch>, Stop> {
        let (mut transform, node_from_inner) = context.split();
        let [x_axis, y_axis] = columns(node_from_inner.matrix2);
        if x_axis.y.abs() + y_axis.x.abs() > x_axis.x.abs() * 1e-4 {
            self.unfit("The slant of pictures was left out", context)?;
        }
        let (bytes, extension) = match image.kind() {
            ImageKind::PNG(bytes) => (bytes, "png"),
            ImageKind::JPEG(bytes) => (bytes, "jpg"),
            ImageKind::WEBP(bytes) => (bytes, "webp"),
            ImageKind::GIF(_) => {
                return self
                    .unfit("GIF pictures were left out", context)
                    .map(|()| Vec::new());
            }
            ImageKind::SVG(tree) => {
                self.unfit(
                    "Drawings that were placed as pictures became shapes",
                    context,
                )?;
                return self.children(tree.root(), context);
            }
        };
        let name = self.name_or(
            own.and_then(|own| source::given_name(own.original)),
            "Picture",
        );
        if !self.pictures.contains_key(bytes) {
            let file =
                maquette_scene::embed_image(&format!("{name}.{extension}"), bytes[..].into());
            if file.content.is_err() {
                return self
                    .unfit("Pictures that could not be read were left out", context)
                    .map(|()| Vec::new());
            }
            self.pictures
                .insert(bytes.clone(), self.tx.add_resource(Resource::Image(file)));
        }

        // The scale that fits its pixels to its box goes into its size.
        let pixels = vec2(image.size().width(), image.size().height());
        let middle = node_from_inner.transform_point2(pixels * 0.5);
        transform = with_origin_at(transform, middle.extend(0.0));
        let size = (pixels * vec2(x_axis.x, y_axis.y) * transform.scale.truncate()).abs();
        transform.scale = transform.scale.signum();
        let crisp = matches!(
            image.rendering_mode(),
            ImageRendering::OptimizeSpeed | ImageRendering::CrispEdges | ImageRendering::Pixelated
        );
        let mut node = Node::new(
            name,
            Kind::Picture(Picture {
                image: self.pictures[bytes],
                size,
                crisp,
            }),
        );
        (node.transform, node.opacity, node.visible) =
            (transform, context.opacity, image.is_visible());
        own.into_iter()
            .for_each(|own| kept::keep_extras(own, &mut node));
        let bounds = Aabb::flat(Rect::centred(Vec2::ZERO, size));
        Ok(vec![Branch {
            node,
            bounds,
            children: Vec::new(),
        }])
    }

    /// Whether an element that usvg draws nothing of may still mean something to another program.
    pub(super) fn is_worth_keeping(&self, element: Element) -> bool {
        let plain = element.plain;
        let has = |name| plain.attribute(name).is_some_and(|value| value != "none");
        let has_effect = [
            "filter",
            "mask",
            "clip-path",
            "systemLanguage",
            "requiredExtensions",
        ]
        .into_iter()
        .any(has);
        match xml::tag(plain) {
            _ if has_effect || element.is_hidden() => true,
            Some("use") => xml::link_of(plain).is_some_and(|link| {
                link.trim()
                    .strip_prefix('#')
                    .is_none_or(|id| self.source.named(id).is_some())
            }),
            Some("text") => plain.descendants().any(|it| {
                xml::tag(it) == Some("tref")
                    || it.is_text() && it.text().is_some_and(|it| !it.trim().is_empty())
            }),
            name => !name.is_some_and(is_shape),
        }
    }

    /// Keeps an element whole. The context is that of its parent's children.
    pub(super) fn artwork(&mut self, element: Element, context: Context) -> Result<Branch, Stop> {
        let refuse = |cause: String| Stop::Refused(cause, element.original.range().start);
        let fragment = kept::fragment(self.source, element);
        self.bytes_kept += fragment.source.len();
        if self.bytes_kept > MOST_KEPT_MIB << 20 {
            return Err(refuse(format!(
                "its filters, masks and patterns come to over {MOST_KEPT_MIB} MiB, with a copy for each use"
            )));
        }
        let context = context.within(fragment.transform);
        let (mut bounds, mut reach) = (Rect::EMPTY, Rect::EMPTY);
        if let Ok(tree) = resolving::resolve(&fragment.source) {
            reach = measure::reach(tree.root());
            bounds = tree
                .root()
                .stroke_bounding_box()
                .map_or(reach, rect)
                .intersection(reach);
            let scale = context.world_from_inner.determinant().abs().sqrt() * PIXELS_PER_METRE;
            check_load(&Load::of(tree.root()), scale).map_err(refuse)?;
        }

        let (transform, node_from_inner) = context.split();
        let or = |rect: Rect, other| if rect.is_empty() { other } else { rect };
        let reach = or(reach, Rect::default()).transformed(node_from_inner);
        let bounds = or(or(bounds, Rect::EMPTY).transformed(node_from_inner), reach);
        let origin = bounds.centre();
        let artwork = Artwork {
            source: fragment.source.into(),
            node_from_source: Affine2::from_translation(-origin) * node_from_inner,
            bounds: bounds.translated(-origin),
            reach: reach.translated(-origin),
        };
        let bounds = Aabb::flat(artwork.bounds);
        let kind = Some(source::kind_name(element.original)).filter(|&kind| kind != "Group");
        let name = self.name_or(
            source::given_name(element.original),
            kind.unwrap_or("Artwork"),
        );
        let mut node = Node::new(name, Kind::Artwork(Arc::new(artwork)));
        node.transform = with_origin_at(transform, origin.extend(0.0));

        let opacity = element
            .plain
            .attribute("opacity")
            .and_then(|it| it.parse::<f32>().ok());
        node.opacity = context.opacity * opacity.unwrap_or(1.0).clamp(0.0, 1.0);
        node.compositing.blend = kept::blend_of(element.plain)
            .and_then(blend_named)
            .unwrap_or_default();
        kept::keep_extras(element, &mut node);
        self.kept.insert(element.original.id());
        Ok(Branch {
            node,
            bounds,
            children: Vec::new(),
        })
    }
}

/// Says why a piece with so many pixels to its unit is too much to draw, if it is.
fn check_load(load: &Load, scale: f32) -> Result<(), String> {
    /// The work is judged for a picture of this many pixels, which is about a screenful.
    const CANVAS: f32 = 2e6;
    let side = load.longest_filter * scale;
    if side > LONGEST_FILTER {
        Err(format!(
            "this filter's region is {side:.0} px across, and the most is {LONGEST_FILTER} px"
        ))
    } else if load.work(scale * scale, CANVAS) > MOST_WORK {
        Err(
            "this filter, pattern or picture would take too long or too much memory to draw"
                .to_owned(),
        )
    } else {
        Ok(())
    }
}
