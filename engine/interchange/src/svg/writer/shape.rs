//! Shapes with their paint, and pictures.

use glam::{Affine2, Mat2, Vec2};
use maquette_geom::{Cap, Color, FillRule, Join};
use maquette_scene::{
    Gradient, GradientKind, Outline, Paint, Picture, Placed, Shape, Spread, Value,
};

use super::{Owner, Writer};
use crate::{
    picture,
    svg::{
        is_even,
        kept::GRADIENT_FIELDS,
        links::data_uri,
        syntax::{Data, Matrix, Number},
    },
};

impl Writer<'_> {
    /// `owner` is left out if the group around the shape already stands for its node.
    pub(super) fn shape(&mut self, shape: &Shape, page_from_node: Affine2, owner: Option<&Owner>) {
        let is_even = is_even(page_from_node.matrix2, 1e-4);
        // SVG stretches a stroke with its shape and we do not, so such a stretch is baked in.
        let is_baked = !is_even && shape.stroke.is_some() || !page_from_node.inverse().is_finite();
        let (space, stretch) = match is_baked {
            true => (
                Affine2::from_translation(page_from_node.translation),
                page_from_node.matrix2,
            ),
            false => (page_from_node, Mat2::IDENTITY),
        };
        let element_from_shape =
            Affine2::from_mat2(stretch * Mat2::from_diagonal(self.units_from_metres()));
        let gradients = [
            (Paint::Fill, GRADIENT_FIELDS[0]),
            (Paint::Stroke, GRADIENT_FIELDS[1]),
        ]
        .map(|(paint, field)| {
            let is_plain = |letter: char| letter.is_alphanumeric() || "-_.:".contains(letter);
            let name = match owner
                .filter(|_| self.is_file)
                .and_then(|it| it.node.fields.get(field))
            {
                Some(Value::Text(name)) if !name.is_empty() && name.chars().all(is_plain) => name,
                _ => "gradient",
            };
            Some(self.gradient(name, shape.gradient_of(paint)?, element_from_shape))
        });
        let primitive = Some(&shape.outline).filter(|_| !is_baked);
        let text = shape.outline.text().filter(|_| self.is_file);
        if let Some(owner) = owner.filter(|_| text.is_some() && is_baked) {
            self.notes.add_for(
                "Text that is both stretched and stroked became paths",
                owner.node,
            );
        }
        let text = text
            .filter(|_| !is_baked)
            .map(|text| (text, self.baseline(text)));

        let tag = match primitive {
            Some(Outline::Rectangle { .. }) => "rect",
            Some(Outline::Ellipse { .. }) => "ellipse",
            _ if text.is_some() => "text",
            _ => "path",
        };
        self.start(tag);
        let mut content = self.identify(owner);
        self.transform(space);
        self.paint(shape, gradients, space.x_axis.length());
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
            _ if let Some((text, baseline)) = text => content += &self.words(text, baseline),
            _ => self.attribute(
                "d",
                Data(&shape.outline.path().transformed(element_from_shape)),
            ),
        }
        self.close_element(tag, &content);
    }

    pub(super) fn picture(
        &mut self,
        placed: &Placed,
        picture: &Picture,
        space: Affine2,
        owner: Option<&Owner>,
    ) {
        let Some((encoding, file)) = placed.image.as_deref().and_then(picture::encode) else {
            return self.notes.add_for(
                "Pictures that could not be read were left out",
                &placed.node,
            );
        };
        self.start("image");
        let description = self.identify(owner);
        self.transform(space);
        self.lengths(["x", "y"], picture.size * -0.5);
        self.lengths(["width", "height"], picture.size);
        self.attribute("preserveAspectRatio", "none");
        if picture.crisp {
            self.attribute("image-rendering", "optimizeSpeed");
        }
        self.copier
            .link(&data_uri(encoding.media_type(), &file), &mut self.text);
        self.close_element("image", &description);
    }

    /// Defines a gradient for the element that comes next, and returns its id.
    fn gradient(&mut self, name: &str, gradient: &Gradient, element_from_shape: Affine2) -> String {
        let (tag, geometry) = match gradient.kind {
            GradientKind::Linear => ("linearGradient", r#" x1="0" y1="0" x2="1" y2="0""#),
            GradientKind::Radial => ("radialGradient", r#" cx="0" cy="0" r="1""#),
        };
        let id = self.unique_id(name);
        self.start(tag);
        self.attribute("id", &id);
        self.text.push_str(geometry);
        if gradient.kind == GradientKind::Radial && gradient.focus != Vec2::ZERO {
            self.attribute("fx", Number(gradient.focus.x));
            self.attribute("fy", Number(gradient.focus.y));
        }
        if gradient.kind == GradientKind::Radial && gradient.focus_radius > 0.0 {
            self.attribute("fr", Number(gradient.focus_radius));
        }
        match gradient.spread {
            Spread::Pad => {}
            Spread::Repeat => self.attribute("spreadMethod", "repeat"),
            Spread::Reflect => self.attribute("spreadMethod", "reflect"),
        }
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

    /// `gradients` are the ids of the fill's and the stroke's. `scale` is how much the shape's
    /// transform will magnify its stroke.
    fn paint(&mut self, shape: &Shape, gradients: [Option<String>; 2], scale: f32) {
        let [of_fill, of_stroke] = gradients;
        match (of_fill, shape.fill) {
            (Some(id), _) => self.attribute("fill", format!("url(#{id})")),
            (None, Some(fill)) => self.color(["fill", "fill-opacity"], fill),
            (None, None) => self.attribute("fill", "none"),
        }
        if shape.fill_rule == FillRule::EvenOdd {
            self.attribute("fill-rule", "evenodd");
        }
        match (of_stroke, shape.stroke) {
            (Some(id), _) => self.attribute("stroke", format!("url(#{id})")),
            (None, Some(stroke)) => self.color(["stroke", "stroke-opacity"], stroke),
            (None, None) => return,
        }
        self.attribute("stroke-width", self.length(shape.pen.width / scale));
        if let Some(dash) = &shape.dash {
            let lengths = dash
                .lengths
                .iter()
                .map(|it| self.length(it / scale).to_string());
            self.attribute("stroke-dasharray", Vec::from_iter(lengths).join(" "));
            if dash.offset != 0.0 {
                self.attribute("stroke-dashoffset", self.length(dash.offset / scale));
            }
        }
        if shape.stroke_behind {
            self.attribute("paint-order", "stroke");
        }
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

    pub(super) fn color(&mut self, [name, opacity_name]: [&str; 2], color: Color) {
        let [red, green, blue, _] = color.0;
        self.attribute(name, Color([red, green, blue, u8::MAX]));
        if !color.is_opaque() {
            self.attribute(opacity_name, Number(color.to_unit().w));
        }
    }
}
