//! Blend modes, blurs, shadows and clips.

use glam::{Affine2, Vec2};
use maquette_geom::{FillRule, Join, Rect};
use maquette_scene::{Blend, Kind, PIXELS_PER_METRE, Slot};

use super::Writer;
use crate::{
    plan,
    svg::syntax::{Data, Escaped, Matrix, Number},
};

/// The attributes that give a node its effects.
#[derive(Default)]
pub struct Attributes {
    pub outer: String,
    /// Those of a second group inside the first, if one is needed.
    pub inner: String,
}

impl Writer<'_> {
    /// Works out the regions of the filters of some nodes, which are in order of rank.
    pub(super) fn prepare(&mut self, slots: &[Slot]) {
        if !slots
            .iter()
            .any(|&slot| self.graph[slot].node.compositing.has_filter())
        {
            return;
        }
        let own = |slot: Slot| {
            let page_from_metres =
                self.page_from_node(slot) * Affine2::from_scale(self.units_from_metres());
            let (bounds, margin) = match &self.graph[slot].node.kind {
                Kind::Shape(shape) => {
                    let corners = if shape.pen.join == Join::Mitre {
                        shape.pen.mitre_limit
                    } else {
                        0.0
                    };
                    let stroke = shape
                        .stroke
                        .map_or(0.0, |_| shape.pen.width * 0.5 * corners.clamp(1.5, 10.0));
                    (shape.outline.path().bounds(), stroke)
                }
                Kind::Picture(picture) => (Rect::centred(Vec2::ZERO, picture.size), 0.0),
                Kind::Artwork(artwork) => (artwork.reach, 0.0),
                _ => (Rect::EMPTY, 0.0),
            };
            let ink = bounds
                .transformed(page_from_metres)
                .expanded(margin * PIXELS_PER_METRE * self.unit);
            (ink, page_from_metres.matrix2)
        };
        self.painted = plan::painted(self.graph, slots, own);
    }

    /// Defines a node's filter and its clip, for the element that comes next in a space.
    pub(super) fn effects(&mut self, slot: Slot, space: Affine2) -> Attributes {
        let compositing = self.graph[slot].node.compositing;
        let mut attributes = Attributes::default();
        let filter = compositing
            .has_filter()
            .then(|| self.filter(slot, space))
            .flatten();
        attributes
            .outer
            .extend(filter.as_ref().map(|id| format!(" filter=\"url(#{id})\"")));
        if let Some(id) = self.clip(slot, space) {
            let clipped = if filter.is_some() {
                &mut attributes.inner
            } else {
                &mut attributes.outer
            };
            clipped.push_str(&format!(" clip-path=\"url(#{id})\""));
        }
        let blend = (compositing.blend != Blend::Normal)
            .then(|| format!("mix-blend-mode:{}", compositing.blend.keyword()));
        let style = Vec::from_iter(
            blend
                .into_iter()
                .chain(compositing.isolates.then(|| "isolation:isolate".to_owned())),
        );
        if !style.is_empty() {
            attributes
                .outer
                .push_str(&format!(" style=\"{}\"", style.join(";")));
        }
        attributes
    }

    fn filter(&mut self, slot: Slot, space: Affine2) -> Option<String> {
        let compositing = self.graph[slot].node.compositing;
        let region = self.painted.get(&slot)?.transformed(space.inverse());
        let region = Some(region.expanded(self.unit))
            .filter(|it| !it.is_empty() && it.size().is_finite())?;
        let id = self.unique_id("filter");
        self.start("filter");
        self.attribute("id", &id);
        self.attribute("filterUnits", "userSpaceOnUse");
        for (name, value) in [
            ("x", region.min.x),
            ("y", region.min.y),
            ("width", region.size().x),
            ("height", region.size().y),
        ] {
            self.attribute(name, Number(value));
        }
        self.attribute("color-interpolation-filters", "sRGB");
        self.text.push('>');
        let body = if compositing.blur > 0.0 {
            "body"
        } else {
            "SourceGraphic"
        };
        if compositing.blur > 0.0 {
            self.text.push_str(&format!(
                "<feGaussianBlur stdDeviation=\"{}\" result=\"body\"/>",
                self.length(compositing.blur)
            ));
        }
        // Programs that do not know `feDropShadow` draw nothing at all of an element that has one.
        if let Some(shadow) = compositing.shadow {
            self.text.push_str(&format!(
                "<feGaussianBlur in=\"{body}\" stdDeviation=\"{}\"/><feOffset",
                self.length(shadow.blur)
            ));
            self.lengths(["dx", "dy"], shadow.offset * Vec2::new(1.0, -1.0));
            self.text.push_str(r#" result="cast"/><feFlood"#);
            self.color(["flood-color", "flood-opacity"], shadow.color);
            self.text
                .push_str(r#"/><feComposite in2="cast" operator="in" result="shadow"/>"#);
            self.text.push_str(&format!(
                r#"<feMerge><feMergeNode in="shadow"/><feMergeNode in="{body}"/></feMerge>"#
            ));
        }
        self.text.push_str("</filter>\n");
        Some(id)
    }

    fn clip(&mut self, slot: Slot, space: Affine2) -> Option<String> {
        let graph = self.graph;
        let mut clips = graph
            .children(slot)
            .filter(|&it| graph[it].node.is_clip() && graph[it].node.visible)
            .peekable();
        clips.peek()?;
        let id = self.unique_id("clip");
        self.start(&format!("clipPath id=\"{id}\">"));
        for clip in clips {
            let (node, own_id) = (&graph[clip].node, self.unique_id("clip-shape"));
            let shape = node.as_shape()?;
            self.text.push_str(&format!("<path id=\"{own_id}\""));
            self.attribute("data-name", Escaped(&node.name));
            self.attribute(
                "transform",
                Matrix(space.inverse() * self.page_from_node(clip)),
            );
            if shape.fill_rule == FillRule::EvenOdd {
                self.attribute("clip-rule", "evenodd");
            }
            self.attribute(
                "d",
                Data(
                    &shape
                        .outline
                        .path()
                        .transformed(Affine2::from_scale(self.units_from_metres())),
                ),
            );
            self.text.push_str("/>");
        }
        self.text.push_str("</clipPath>\n");
        Some(id)
    }
}
