//! The shapes that stand loose in a map, as polygons and lines, and those of Tiled's objects.

use maquette_geom::{Cap, Join};
use maquette_scene::{Graph, Kind, Node, PIXELS_PER_METRE, Shape, Slot, Value};

use super::Builder;
use crate::{
    godot::{metadata::COLLISION_FIELD, syntax, tree::Index},
    json,
    plan::PIXELS_FROM_METRES,
    tiled,
};

/// How far a polygon may stray from its curves, in metres.
const TOLERANCE: f32 = 0.25 / PIXELS_PER_METRE;

/// What the shape of one of Tiled's objects stands for. Its paint is only for the editor.
#[derive(Clone, Copy, PartialEq)]
pub enum Marking {
    Point,
    Line,
    Region,
}

impl Marking {
    /// Returns `None` unless a node is such a shape.
    pub fn of(graph: &Graph, slot: Slot) -> Option<Self> {
        let node = &graph[slot].node;
        let Kind::Shape(shape) = &node.kind else {
            return None;
        };
        let is_of_entity = |entity| tiled::body_of(graph, entity) == Some(slot);
        if !tiled::is_from_map(node) && !graph[slot].parent.is_some_and(is_of_entity) {
            return None;
        }
        Some(if tiled::has_no_area(node) {
            Self::Point
        } else if shape.outline.path().contours.iter().all(|it| it.closed) {
            Self::Region
        } else {
            Self::Line
        })
    }
}

/// The shape that says what ground an entity covers. One from Tiled has that of its object, even if
/// its class has no outline.
pub fn outline_of(graph: &Graph, entity: Slot) -> Option<Slot> {
    graph.outline_of(entity).or_else(|| {
        tiled::body_of(graph, entity)
            .filter(|&body| Marking::of(graph, body) == Some(Marking::Region))
    })
}

/// Whether the field `collision` is true on a shape, or on anything above it.
pub fn is_solid(graph: &Graph, slot: Slot) -> bool {
    let mut lineage = [slot].into_iter().chain(graph.ancestors(slot));
    lineage.any(|it| graph[it].node.fields.get(COLLISION_FIELD) == Some(&Value::Bool(true)))
}

impl Builder<'_> {
    /// Gives a body or an area all that a shape covers.
    pub(super) fn add_shape_polygons(&mut self, slot: Slot, shape: &Shape, body: Index) {
        // A closed shape is solid up to its edge even if it is drawn only as a line.
        let mut geometry = json::geometry(shape);
        if geometry.path.contours.iter().all(|contour| contour.closed) {
            (geometry.fill, geometry.stroke) = (Some(shape.fill_rule), None);
        }
        self.add_silhouette(body, &[geometry], TOLERANCE, slot);
    }

    /// Keeps the points of a line for a game to follow, without drawing it.
    pub(super) fn add_hidden_lines(&mut self, shape: &Shape, index: Index) {
        let path = json::geometry(shape).path;
        let tolerance = TOLERANCE.max(path.bounds().size().max_element() * 1e-4);
        for contour in &path.contours {
            let line = self.tree.add_helper(index, "Line", "Line2D");
            let points = contour
                .flatten(tolerance)
                .into_iter()
                .map(|at| at * PIXELS_FROM_METRES);
            self.tree.set(line, "visible", "false");
            self.tree.set(line, "points", syntax::points2(points));
        }
    }

    pub(super) fn add_shape(&mut self, node: &Node, shape: &Shape, index: Index) {
        let geometry = json::geometry(shape);
        let tolerance = TOLERANCE.max(geometry.bounds().size().max_element() * 1e-4);
        if shape.outline.text().is_some() {
            self.context.notes.add_for("Text became polygons", node);
        }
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
        let Some((color, pen)) = shape.flat_stroke().zip(geometry.stroke) else {
            return;
        };
        if shape.stroke_gradient.is_some() {
            self.context
                .notes
                .add_for("Gradients became their average colour", node);
        }
        if shape.dash.is_some() || shape.stroke_behind {
            self.context
                .notes
                .add_for("Strokes became solid lines over their fills", node);
        }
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
