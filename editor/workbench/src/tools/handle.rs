//! The parts of a gizmo that can be grabbed. They keep their size on screen.

use glam::Vec2;
use maquette_geom::{Color, FillRule, Knot, Path, PathGeometry, Rect, distance_to_segment};
use maquette_scene::{Graph, Paint, Slot};
use maquette_ui::Cursor;

use crate::viewport::{painter::Painter, style::ViewportStyle};

/// How near a click must be to a joint, in logical pixels.
const JOINT_REACH: f32 = 14.0;

/// What dragging a handle means.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HandleId {
    /// An arrow, a ring or the patch between two axes.
    Along(Lock),
    /// A drag in any direction across the screen.
    Free,
    /// A corner or a side of the selection's box: -1, 0 or 1 along each of its two axes.
    Edge(Vec2),
    /// The knob above the selection's box, or beside an anchor.
    Turn,
    Point(Point),
    Arm(Point, Arm),
    /// The middle of the segment that starts at a point.
    Split(Point),
    /// The radius of an ellipse along one axis, or of a circle.
    Radius(Option<usize>),
    CornerRadius,
    GradientStart(Paint),
    GradientEnd(Paint),
    GradientFocus(Paint),
    /// The pen's first point.
    Close,
    Marker(Slot),
    Joint(Slot),
    /// The pin that holds a joint in place.
    Pin(Slot),
    /// Where wires meet a plate or a door.
    Port(Slot),
    /// The wire from a plate to a door.
    Wire(Slot, Slot),
    /// One end of a joint's range, by the key of its field.
    Limit(&'static str),
}

pub struct Handle {
    pub id: HandleId,
    pub shape: Shape,
    pub color: Color,
    pub cursor: Cursor,
    pub is_selected: bool,
    /// Of the handles within reach, only those with the highest priority can be grabbed.
    pub priority: i8,
}

/// What a handle looks like, in window pixels.
pub enum Shape {
    Arrow {
        from: Vec2,
        to: Vec2,
    },
    Plunger {
        from: Vec2,
        to: Vec2,
    },
    Patch([Vec2; 4]),
    Curve(Vec<Vec2>),
    Dot(Vec2),
    Square(Vec2),
    /// A round handle of about the size of a square one.
    Bead(Vec2),
    /// A small, faint dot.
    Pip(Vec2),
    Marker(Vec2),
    Joint(Vec2),
    /// A dot at `to`, on a stalk that cannot be grabbed.
    Knob {
        from: Vec2,
        to: Vec2,
    },
}

impl HandleId {
    pub fn lock(self) -> Option<Lock> {
        if let Self::Along(lock) = self {
            Some(lock)
        } else {
            None
        }
    }

    /// What scripts and tests call the handle: "X handle", "XY handle", "Top left handle".
    pub fn name(self, graph: &Graph) -> String {
        let numbered = |what, Point { contour, knot }| match contour {
            0 => format!("{what} {}", knot + 1),
            _ => format!("{what} {}.{}", contour + 1, knot + 1),
        };
        let gradient = |paint| {
            if paint == Paint::Fill {
                "Gradient"
            } else {
                "Stroke gradient"
            }
        };
        let name = match self {
            Self::Along(lock) => lock
                .axes()
                .into_iter()
                .map(|axis| ["X", "Y", "Z"][axis])
                .collect(),
            Self::Free => "Free".to_owned(),
            Self::Turn => "Turn".to_owned(),
            Self::Point(point) => numbered("Point", point),
            Self::Arm(point, Arm::Before) => numbered("Before", point),
            Self::Arm(point, Arm::After) => numbered("After", point),
            Self::Split(point) => numbered("Middle", point),
            Self::Radius(Some(1)) => "Second radius".to_owned(),
            Self::Radius(_) => "Radius".to_owned(),
            Self::CornerRadius => "Corner radius".to_owned(),
            Self::GradientStart(paint) => format!("{} start", gradient(paint)),
            Self::GradientEnd(paint) => format!("{} end", gradient(paint)),
            Self::GradientFocus(paint) => format!("{} focus", gradient(paint)),
            Self::Close => "Close".to_owned(),
            Self::Limit(key) => key.to_owned(),
            Self::Pin(slot) => format!("{} pin", graph[slot].node.name),
            Self::Wire(plate, door) => {
                format!("{} to {}", graph[plate].node.name, graph[door].node.name)
            }
            Self::Marker(slot) | Self::Joint(slot) | Self::Port(slot) => {
                graph[slot].node.name.clone()
            }
            Self::Edge(sides) => {
                let names = [
                    ["Bottom left", "Bottom", "Bottom right"],
                    ["Left", "", "Right"],
                    ["Top left", "Top", "Top right"],
                ];
                names[(sides.y + 1.0) as usize][(sides.x + 1.0) as usize].to_owned()
            }
        };
        name + " handle"
    }
}

impl Handle {
    pub fn new(id: HandleId, shape: Shape, color: Color) -> Self {
        Self {
            id,
            shape,
            color,
            cursor: Cursor::Hand,
            is_selected: false,
            priority: 0,
        }
    }

    /// The handle nearest to the pointer, if any is within reach.
    pub fn under<'a>(
        handles: &'a [Self],
        style: &ViewportStyle,
        pointer: Vec2,
    ) -> Option<&'a Self> {
        (handles.iter().rev())
            .map(|handle| (handle, handle.distance(style, pointer)))
            .filter(|&(_, distance)| distance <= style.hit_radius)
            .min_by(|a, b| b.0.priority.cmp(&a.0.priority).then(a.1.total_cmp(&b.1)))
            .map(|(handle, _)| handle)
    }

    /// A point at which a press grabs this handle.
    pub fn hold_point(&self) -> Vec2 {
        match &self.shape {
            Shape::Arrow { to, .. } | Shape::Plunger { to, .. } | Shape::Knob { to, .. } => *to,
            Shape::Patch(corners) => corners[0].midpoint(corners[2]),
            Shape::Curve(points) => points[points.len() / 3],
            Shape::Dot(at)
            | Shape::Square(at)
            | Shape::Bead(at)
            | Shape::Pip(at)
            | Shape::Joint(at)
            | Shape::Marker(at) => *at,
        }
    }

    pub fn paint(&self, style: &ViewportStyle, hovered: bool, painter: &mut Painter) {
        let color = if hovered { style.selection } else { self.color };
        let fill = if hovered || self.is_selected {
            color
        } else {
            style.handle_fill
        };
        let (width, radius) = (
            style.px(if hovered { 3.0 } else { 2.25 }),
            style.handle_radius,
        );
        match self.shape {
            Shape::Arrow { from, to } => {
                let along = (to - from).normalize_or_zero() * radius;
                let neck = to - along * 2.6;
                painter.line(from, neck, width, color);
                painter.polygon(&[to, neck + along.perp(), neck - along.perp()], color);
            }
            Shape::Plunger { from, to } => {
                painter.line(from, to, width, color);
                painter.marker(to, radius, style.px(2.0), color, color);
            }
            Shape::Patch(corners) => {
                painter.polygon(&corners, color.faded(if hovered { 0.7 } else { 0.35 }));
                painter.outline(&corners, style.px(1.0), color);
            }
            Shape::Curve(ref points) => painter.polyline(points, width, color),
            Shape::Dot(at) => painter.marker(at, radius, radius, fill, color),
            Shape::Square(at) => painter.marker(at, radius * 0.8, style.px(1.5), fill, color),
            Shape::Bead(at) => painter.marker(at, radius * 0.9, radius, fill, color),
            Shape::Pip(at) if hovered => painter.marker(at, radius * 0.8, radius, color, color),
            Shape::Pip(at) => painter.marker(
                at,
                radius * 0.6,
                radius,
                style.handle_fill,
                color.faded(0.8),
            ),
            Shape::Marker(at) => {
                let rim = if hovered || self.is_selected {
                    style.selection
                } else {
                    style.handle_fill
                };
                painter.marker(
                    at,
                    radius * if self.is_selected { 1.7 } else { 1.35 },
                    f32::MAX,
                    self.color,
                    rim,
                );
            }
            Shape::Joint(at) => painter.marker(at, radius * 0.8, radius, fill, color),
            Shape::Knob { from, to } => {
                painter.line(from, to, style.px(1.0), self.color);
                painter.marker(to, radius * 0.9, radius, fill, color);
            }
        }
    }

    fn distance(&self, style: &ViewportStyle, pointer: Vec2) -> f32 {
        match self.shape {
            Shape::Arrow { from, to } | Shape::Plunger { from, to } => {
                distance_to_segment(pointer, from, to)
            }
            Shape::Patch(corners) => {
                if !Rect::from_points(corners).contains(pointer) {
                    return f32::INFINITY;
                }
                let patch = PathGeometry {
                    path: Path::polygon(corners),
                    fill: Some(FillRule::NonZero),
                    stroke: None,
                };
                patch.distance(pointer, 1.0)
            }
            Shape::Curve(ref points) => {
                let edges = points
                    .windows(2)
                    .map(|edge| distance_to_segment(pointer, edge[0], edge[1]));
                edges.fold(f32::INFINITY, f32::min)
            }
            Shape::Joint(at) => {
                pointer.distance(at) - (style.px(JOINT_REACH) - style.hit_radius).max(0.0)
            }
            // Measuring from the rim lets a dot win over the lines that meet under it.
            Shape::Dot(at) => pointer.distance(at) - style.handle_radius,
            Shape::Square(at)
            | Shape::Bead(at)
            | Shape::Pip(at)
            | Shape::Marker(at)
            | Shape::Knob { to: at, .. } => pointer.distance(at),
        }
    }
}

/// The index of a knot in a path. It also identifies the segment that starts there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub contour: usize,
    pub knot: usize,
}

/// One of a knot's two Bézier handles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arm {
    Before,
    After,
}

impl Arm {
    pub fn of(self, knot: Knot) -> Vec2 {
        if self == Self::Before {
            knot.before
        } else {
            knot.after
        }
    }
}

/// The axes that a drag is constrained to, by its handle or by the keys X, Y and Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Axis(usize),
    /// Every axis but this one.
    Plane(usize),
}

impl Lock {
    pub fn axes(self) -> Vec<usize> {
        match self {
            Self::Axis(axis) => vec![axis],
            Self::Plane(normal) => (0..3).filter(|&axis| axis != normal).collect(),
        }
    }
}
