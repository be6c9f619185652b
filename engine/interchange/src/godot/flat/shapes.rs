//! The shapes that stand loose in a map, as polygons and lines.

use maquette_geom::{Cap, Join};
use maquette_scene::{Node, PIXELS_PER_METRE, Shape, Slot, Value};

use super::Builder;
use crate::{
    godot::{metadata::COLLISION_FIELD, syntax, tree::Index},
    json,
    plan::PIXELS_FROM_METRES,
};

/// How far a polygon may stray from its curves, in metres.
const TOLERANCE: f32 = 0.25 / PIXELS_PER_METRE;

impl Builder<'_> {
    /// Makes a shape solid if the field `collision` is true on it, or on anything above it.
    pub(super) fn add_shape_body(&mut self, slot: Slot, shape: &Shape, index: Index) {
        let field = |slot: Slot| self.graph[slot].node.fields.get(COLLISION_FIELD);
        let mut lineage = [slot].into_iter().chain(self.graph.ancestors(slot));
        if !lineage.any(|it| field(it) == Some(&Value::Bool(true))) {
            return;
        }
        // A closed shape is solid up to its edge even if it is drawn only as a line.
        let mut geometry = json::geometry(shape);
        if geometry.path.contours.iter().all(|contour| contour.closed) {
            (geometry.fill, geometry.stroke) = (Some(shape.fill_rule), None);
        }
        let body = self.tree.add_helper(index, "Body", "StaticBody2D");
        self.add_silhouette(body, &[geometry], TOLERANCE, slot);
    }

    pub(super) fn add_shape(&mut self, node: &Node, shape: &Shape, index: Index) {
        let geometry = json::geometry(shape);
        let tolerance = TOLERANCE.max(geometry.bounds().size().max_element() * 1e-4);
        let inside = geometry.tessellate_fill(tolerance);
        if let Some(color) = shape.flat_fill().filter(|_| !inside.indices.is_empty()) {
            if shape.gradient.is_some() {
                let what = "Gradients became their average colour";
                self.context.notes.add_for(what, node);
            }
            let fill = self.tree.add_helper(index, "Fill", "Polygon2D");
            let corners = inside.vertices.iter().map(|&at| at * PIXELS_FROM_METRES);
            let triangles = inside
                .indices
                .chunks(3)
                .map(|it| syntax::indices(it.to_vec()));
            self.tree.set(fill, "color", syntax::color(color));
            self.tree.set(fill, "polygon", syntax::points2(corners));
            self.tree.set(fill, "polygons", syntax::array(triangles));
        }
        let Some((color, pen)) = shape.stroke.zip(geometry.stroke) else {
            return;
        };
        let join = match pen.join {
            Join::Mitre => "0",
            Join::Bevel => "1",
            Join::Round => "2",
        };
        let cap = match pen.cap {
            Cap::Butt => "0",
            Cap::Square => "1",
            Cap::Round => "2",
        };
        for contour in &geometry.path.contours {
            let mut points = contour.flatten(tolerance);
            if contour.closed && points.len() > 1 && points.first() == points.last() {
                points.pop();
            }
            let line = self.tree.add_helper(index, "Stroke", "Line2D");
            let points = points.into_iter().map(|at| at * PIXELS_FROM_METRES);
            for (key, value) in [
                ("points", syntax::points2(points)),
                ("closed", contour.closed.to_string()),
                ("width", syntax::float(pen.width * PIXELS_PER_METRE)),
                ("default_color", syntax::color(color)),
                ("joint_mode", join.to_owned()),
                ("begin_cap_mode", cap.to_owned()),
                ("end_cap_mode", cap.to_owned()),
            ] {
                self.tree.set(line, key, value);
            }
        }
    }
}
