//! Reshape mode's tool: the points and handles of one shape.

pub mod pulling;

use glam::{Vec2, vec2};
use maquette_geom::Rect;
use maquette_scene::{GradientKind, Outline, Paint, Workspace};
use maquette_workbench::{
    command::AnyCommand,
    commands::select::SelectNone,
    elements::SelectElements,
    tool::{Gesture, Hint, Press, Tool, View},
    tools::{
        faces,
        handle::{Arm, Handle, HandleId, Shape},
        marquee,
    },
    viewport::{overlay, painter::Painter},
};

use self::pulling::Pulling;
use crate::{
    commands::points::{InsertPoint, SharpenPoints, SmoothPoints},
    points::{Points, is_smooth, middle},
    reshaping::{Reshaping, baseline_of, shape_to_reshape},
    state::SelectedPoints,
};

/// A segment shorter than this, in logical pixels, has no room for a handle in its middle.
const SHORTEST_SPLIT: f32 = 30.0;
/// How far inside a sharp corner the corner radius handle stays, in logical pixels, to be clear of
/// the corner's point.
const CORNER_INSET: f32 = 14.0;

pub struct Reshape;

impl Tool for Reshape {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let Some(shape) = shape_to_reshape(view.tab) else {
            return;
        };
        let mut handles = Handles {
            view,
            shape: &shape,
            out,
        };
        handles.primitive();
        if shape.has_points() {
            handles.points();
        }
        handles.gradient(Paint::Fill);
        handles.gradient(Paint::Stroke);
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let mut shape = shape_to_reshape(view.tab)?;
        let (mut handle_id, mut points) = (handle_id, view.tab.state::<SelectedPoints>().0.clone());
        if let HandleId::Split(segment) = handle_id {
            let (split, point) = shape.editing.split(segment);
            (shape.editing, handle_id, points) = (split, HandleId::Point(point), [point].into());
        }
        if let HandleId::Point(point) = handle_id {
            if !points.contains(&point) && !press.modifiers.shift {
                points.clear();
            }
            points.insert(point);
            out.push(select(points.clone()));
        }
        Some(Box::new(Pulling::new(
            view, shape, handle_id, points, press.at,
        )?))
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        shape_to_reshape(view.tab)
            .filter(Reshaping::has_points)
            .map(|_| marquee::begin(press, boxed_points))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let chosen = &view.tab.state::<SelectedPoints>().0;
        Some(match press.handle_id {
            Some(HandleId::Point(point)) if press.is_double => {
                let is_corner = shape_to_reshape(view.tab)?.editing.knot(point)?.is_corner();
                vec![
                    select([point].into()),
                    if is_corner {
                        SmoothPoints.into()
                    } else {
                        SharpenPoints.into()
                    },
                ]
            }
            Some(HandleId::Point(point)) if press.modifiers.shift || press.modifiers.ctrl => {
                vec![select(chosen ^ &[point].into())]
            }
            Some(HandleId::Point(point)) => vec![select([point].into())],
            Some(HandleId::Split(segment)) => vec![InsertPoint(segment).into()],
            Some(_) => Vec::new(),
            // A near miss should deselect the points, but not the shape as well.
            None if !chosen.is_empty()
                && press
                    .under
                    .first()
                    .is_none_or(|front| Some(front) == view.tab.selection().active()) =>
            {
                vec![SelectNone.into()]
            }
            None => return faces::click(view, press),
        })
    }

    fn aim_menu(
        &self,
        view: &View,
        _: Vec2,
        handle_id: Option<HandleId>,
    ) -> Option<Vec<AnyCommand>> {
        let Some(HandleId::Point(point)) = handle_id else {
            return shape_to_reshape(view.tab).map(|_| Vec::new());
        };
        Some(Vec::from_iter(
            (!view.tab.state::<SelectedPoints>().0.contains(&point))
                .then(|| select([point].into())),
        ))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        pointer
            .into_iter()
            .for_each(|pointer| overlay::hover(view, pointer, painter));
        let Some(shape) = shape_to_reshape(view.tab) else {
            faces::paint(view, painter);
            return overlay::selection(view, painter);
        };
        overlay::outline(view, shape.address, painter);
        for contour in baseline_of(shape.shape)
            .iter()
            .flat_map(|path| &path.contours)
        {
            let tolerance = view.viewpoint.pixel_size(shape.in_world(Vec2::ZERO)) * 0.3;
            for edge in contour.flatten(tolerance).windows(2) {
                painter.world_line(
                    shape.in_world(edge[0]),
                    shape.in_world(edge[1]),
                    view.style.line_width,
                    view.style.selection,
                );
            }
        }
        if let Some([from, to]) = shape.editing.mirror_line() {
            painter.world_line(
                shape.in_world(from),
                shape.in_world(to),
                view.style.px(1.0),
                view.style.origin.faded(0.6),
            );
        }
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        if view.tab.common().material.is_some() && view.tab.tooling.workspace == Workspace::Level {
            return faces::HINTS;
        }
        &[
            ("Drag", "Move point"),
            ("Click a middle", "Add point"),
            ("Double click", "Corner or smooth"),
            ("Delete", "Remove"),
        ]
    }
}

struct Handles<'a> {
    view: &'a View<'a>,
    shape: &'a Reshaping<'a>,
    out: &'a mut Vec<Handle>,
}

impl Handles<'_> {
    fn project(&self, place: Vec2) -> Option<Vec2> {
        self.view.viewpoint.project(self.shape.in_world(place))
    }

    fn points(&mut self) {
        let (style, editing, chosen) = (
            self.view.style,
            &self.shape.editing,
            &self.view.tab.state::<SelectedPoints>().0,
        );
        let visible = |at: &Vec2| self.view.viewpoint.rect().contains(*at);
        let mut handles = Vec::new();
        for (start, segment) in editing.segments() {
            let ends = self.project(segment.0[0]).zip(self.project(segment.0[3]));
            let has_room = |at: &Vec2| {
                ends.is_some_and(|(from, to)| {
                    at.distance(from) + at.distance(to) > style.px(SHORTEST_SPLIT)
                })
            };
            let at = self
                .project(middle(segment).at)
                .filter(visible)
                .filter(has_room);
            handles.extend(
                at.map(|at| Handle::new(HandleId::Split(start), Shape::Pip(at), style.selection)),
            );
        }
        for (point, knot) in editing.points().filter(|(point, _)| chosen.contains(point)) {
            for arm in [Arm::Before, Arm::After]
                .into_iter()
                .filter(|arm| arm.of(knot) != knot.at)
            {
                let stalk = self.project(knot.at).zip(self.project(arm.of(knot)));
                handles.extend(stalk.map(|(from, to)| {
                    Handle::new(
                        HandleId::Arm(point, arm),
                        Shape::Knob { from, to },
                        style.hover,
                    )
                }));
            }
        }
        for (point, knot) in editing.points() {
            let Some(at) = self.project(knot.at).filter(visible) else {
                continue;
            };
            let shape = if is_smooth(knot) {
                Shape::Bead(at)
            } else {
                Shape::Square(at)
            };
            handles.push(Handle {
                is_selected: chosen.contains(&point),
                ..Handle::new(HandleId::Point(point), shape, style.selection)
            });
        }
        self.out.append(&mut handles);
    }

    fn primitive(&mut self) {
        let mut knob = |handle_id, at: Option<Vec2>| {
            self.out.extend(
                at.map(|at| Handle::new(handle_id, Shape::Bead(at), self.view.style.anchor)),
            );
        };
        let project = |place| self.view.viewpoint.project(self.shape.in_world(place));
        match self.shape.shape.outline {
            Outline::Ellipse { size } if size.x == size.y => {
                knob(HandleId::Radius(None), project(size * vec2(0.5, 0.0)))
            }
            Outline::Ellipse { size } => (0..2).for_each(|axis| {
                knob(
                    HandleId::Radius(Some(axis)),
                    project(size * 0.5 * Vec2::AXES[axis]),
                )
            }),
            Outline::Rectangle {
                size,
                corner_radius,
            } => {
                let (corner, radius) = (size * 0.5, corner_radius.min(size.min_element() * 0.5));
                let inwards = project(corner - size.min_element())
                    .zip(project(corner))
                    .map(|(inner, outer)| inner - outer);
                let inset = inwards.unwrap_or_default().normalize_or_zero()
                    * self.view.style.px(CORNER_INSET);
                knob(
                    HandleId::CornerRadius,
                    project(corner - radius).map(|at| at + inset),
                );
            }
            Outline::Path(_) | Outline::Text(_) => {}
        }
    }

    fn gradient(&mut self, paint: Paint) {
        let Some(gradient) = self.shape.shape.gradient_of(paint) else {
            return;
        };
        let [start, end] = [Vec2::ZERO, Vec2::X]
            .map(|place| self.project(gradient.shape_from_gradient.transform_point2(place)));
        let (Some(from), Some(to)) = (start, end) else {
            return;
        };
        // These handles often lie on a point or a midpoint. Offsetting them keeps both within
        // reach.
        let style = self.view.style;
        let aside = (to - from).normalize_or(Vec2::X).perp() * style.hit_radius * 2.0;
        let is_crowded = [from, to]
            .iter()
            .any(|&at| Handle::under(self.out, style, at).is_some());
        let [from, to] = [from, to].map(|at| if is_crowded { at + aside } else { at });
        self.out.push(Handle::new(
            HandleId::GradientEnd(paint),
            Shape::Knob { from, to },
            style.hand_target,
        ));
        self.out.push(Handle::new(
            HandleId::GradientStart(paint),
            Shape::Bead(from),
            style.hand_target,
        ));
        let focus = self.project(
            gradient
                .shape_from_gradient
                .transform_point2(gradient.focus),
        );
        let focus =
            focus.filter(|_| gradient.kind == GradientKind::Radial && gradient.focus != Vec2::ZERO);
        self.out.extend(focus.map(|at| {
            Handle::new(
                HandleId::GradientFocus(paint),
                Shape::Square(at),
                style.hand_target,
            )
        }));
    }
}

fn select(points: Points) -> AnyCommand {
    SelectElements(SelectedPoints(points)).into()
}

fn boxed_points(view: &View, area: Rect, combine: marquee::Combine) -> AnyCommand {
    let mut boxed = Points::new();
    if let Some(shape) = shape_to_reshape(view.tab) {
        let is_inside = |place| {
            view.viewpoint
                .project(shape.in_world(place))
                .is_some_and(|at| area.contains(at))
        };
        boxed.extend(
            shape
                .editing
                .points()
                .filter(|(_, knot)| is_inside(knot.at))
                .map(|(point, _)| point),
        );
    }
    let SelectedPoints(selected) = view.tab.state();
    select(match combine {
        marquee::Combine::Replace => boxed,
        marquee::Combine::Add => selected | &boxed,
        marquee::Combine::Remove => selected - &boxed,
    })
}
