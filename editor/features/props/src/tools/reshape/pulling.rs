//! Dragging one of a shape's handles. The pointer snaps in the world, and the result is stored in
//! the shape's own space.

use glam::{Affine2, Affine3A, Vec2, Vec3, Vec3Swizzles};
use maquette_scene::{Address, Gradient, Outline, Paint, Shape};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    tool::{DragInput, Gesture, Hint, View},
    tools::handle::{HandleId, Lock},
    viewport::painter::Painter,
};

use crate::{
    edits::shapes::{FURTHEST_FOCUS, SetGradient, SetOutline},
    points::{Editing, Points},
    reshaping::Reshaping,
};

/// The smallest size that a drag can give, in metres.
const SMALLEST: f32 = 1e-4;

pub struct Pulling {
    address: Address,
    /// The shape as it was at the press.
    shape: Shape,
    editing: Editing,
    world_from_shape: Affine3A,
    handle_id: HandleId,
    points: Points,
    /// Where the handle was at the press, in the shape's space.
    start: Vec2,
    /// Where the handle is now, in the shape's space.
    end: Vec2,
    /// Where the press met the shape's plane.
    pressed: Vec3,
}

impl Pulling {
    pub fn new(
        view: &View,
        shape: Reshaping,
        handle_id: HandleId,
        points: Points,
        pressed_at: Vec2,
    ) -> Option<Self> {
        let gradient = paint_of(handle_id).and_then(|paint| shape.shape.gradient_of(paint));
        let start = match (handle_id, &shape.shape.outline) {
            (HandleId::Point(point), _) => shape.editing.knot(point)?.at,
            (HandleId::Arm(point, arm), _) => arm.of(shape.editing.knot(point)?),
            (HandleId::Radius(axis), Outline::Ellipse { size }) => {
                *size * 0.5 * Vec2::AXES[axis.unwrap_or(0)]
            }
            (
                HandleId::CornerRadius,
                Outline::Rectangle {
                    size,
                    corner_radius,
                },
            ) => *size * 0.5 - corner_radius.min(size.min_element() * 0.5),
            (HandleId::GradientStart(_), _) => gradient?.shape_from_gradient.translation,
            (HandleId::GradientEnd(_), _) => {
                gradient?.shape_from_gradient.transform_point2(Vec2::X)
            }
            (HandleId::GradientFocus(_), _) => gradient?
                .shape_from_gradient
                .transform_point2(gradient?.focus),
            _ => return None,
        };
        Some(Self {
            pressed: on_plane(view, shape.world_from_shape, pressed_at)?,
            address: shape.address.clone(),
            shape: shape.shape.clone(),
            editing: shape.editing,
            world_from_shape: shape.world_from_shape,
            handle_id,
            points,
            start,
            end: start,
        })
    }

    /// Where the pointer or the typed values put the handle, in the world.
    fn destination(&self, view: &View, input: &DragInput) -> Option<Vec3> {
        let from = self
            .world_from_shape
            .transform_point3(self.start.extend(0.0));
        let free = input.lock.map_or_else(|| vec![0, 1, 2], Lock::axes);
        let mut to = from;
        if let Some(values) = input.values() {
            free.into_iter()
                .zip(values)
                .for_each(|(axis, value)| to[axis] += value / view.tab.units().per_metre);
            return Some(to);
        }
        let dragged = from + on_plane(view, self.world_from_shape, input.pointer)? - self.pressed;
        for axis in free {
            to[axis] = if input.snaps(view) {
                view.tab.tooling.grid.snap(dragged[axis])
            } else {
                dragged[axis]
            };
        }
        Some(to)
    }

    fn outline(&self, input: &DragInput) -> Option<(&'static str, Outline)> {
        Some(match (self.handle_id, &self.shape.outline) {
            (HandleId::Point(leader), _) => (
                "Move points of",
                self.editing
                    .moved(&self.points, leader, self.end - self.start)
                    .into(),
            ),
            (HandleId::Arm(point, arm), _) => (
                "Bend",
                self.editing
                    .with_arm(point, arm, self.end, !input.modifiers.shift)
                    .into(),
            ),
            (HandleId::Radius(axis), &Outline::Ellipse { mut size }) => {
                match axis {
                    Some(axis) => size[axis] = 2.0 * self.end[axis].abs(),
                    None => size = Vec2::splat(2.0 * self.end.length()),
                }
                (
                    "Resize",
                    Outline::Ellipse {
                        size: size.max(Vec2::splat(SMALLEST)),
                    },
                )
            }
            (HandleId::CornerRadius, &Outline::Rectangle { size, .. }) => {
                let corner_radius = ((size * 0.5 - self.end).element_sum() * 0.5)
                    .clamp(0.0, size.min_element() * 0.5);
                (
                    "Round the corners of",
                    Outline::Rectangle {
                        size,
                        corner_radius,
                    },
                )
            }
            _ => return None,
        })
    }

    /// The gradient turned and scaled to run between its two handles, or with its focus moved.
    fn gradient(&self) -> Option<Gradient> {
        let gradient = self.shape.gradient_of(paint_of(self.handle_id)?)?;
        let old = gradient.shape_from_gradient;
        let (start, end) = match self.handle_id {
            HandleId::GradientFocus(_) => {
                let focus = old
                    .inverse()
                    .transform_point2(self.end)
                    .clamp_length_max(FURTHEST_FOCUS);
                return Some(Gradient {
                    focus,
                    ..gradient.clone()
                });
            }
            HandleId::GradientStart(_) => (self.end, old.transform_point2(Vec2::X)),
            _ => (old.translation, self.end),
        };
        let along = Some(end - start).filter(|along| along.length() > SMALLEST)?;
        let across =
            along * old.y_axis.dot(old.x_axis) + along.perp() * old.y_axis.dot(old.x_axis.perp());
        let shape_from_gradient =
            Affine2::from_cols(along, across / old.x_axis.length_squared(), start);
        Some(Gradient {
            shape_from_gradient,
            ..gradient.clone()
        })
    }
}

impl Gesture for Pulling {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        self.end = self
            .world_from_shape
            .inverse()
            .transform_point3(self.destination(view, input)?)
            .xy();
        let shape = self.address.clone();
        Some(match self.outline(input) {
            Some((verb, outline)) => revise(SetOutline {
                verb,
                shape,
                outline,
            }),
            None => revise(SetGradient(
                shape,
                paint_of(self.handle_id)?,
                self.gradient()?,
            )),
        })
    }

    fn paint(&self, view: &View, input: &DragInput, _: &mut Painter) -> Option<String> {
        let (units, at) = (
            view.tab.units(),
            self.world_from_shape.transform_point3(self.end.extend(0.0)),
        );
        let text = match self.outline(input) {
            Some((_, Outline::Ellipse { size })) => {
                let axis = if let HandleId::Radius(Some(axis)) = self.handle_id {
                    axis
                } else {
                    0
                };
                format!("Radius {}", units.number(size[axis] * 0.5))
            }
            Some((_, Outline::Rectangle { corner_radius, .. })) => {
                format!("Corners {}", units.number(corner_radius))
            }
            _ => format!("X {}   Y {}", units.number(at.x), units.number(at.y)),
        };
        Some(format!("{text} {}", units.symbol))
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        match self.handle_id {
            HandleId::Arm(..) => &[("Shift", "Move this handle alone"), ("Ctrl", "Invert snap")],
            _ => &[
                ("X Y", "Lock axis"),
                ("0–9", "Exact distance"),
                ("Ctrl", "Invert snap"),
            ],
        }
    }
}

fn on_plane(view: &View, world_from_shape: Affine3A, pixel: Vec2) -> Option<Vec3> {
    let (ray, normal) = (
        view.viewpoint.ray(pixel),
        world_from_shape.x_axis.cross(world_from_shape.y_axis),
    );
    Some(ray.at(ray.hit_plane(world_from_shape.translation.into(), normal.into())?))
}

/// The paint whose gradient a handle is of.
fn paint_of(handle_id: HandleId) -> Option<Paint> {
    match handle_id {
        HandleId::GradientStart(paint)
        | HandleId::GradientEnd(paint)
        | HandleId::GradientFocus(paint) => Some(paint),
        _ => None,
    }
}
