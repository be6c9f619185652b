//! The select tool. In a 2D view it frames the selection with handles, as drawing programs do.

use glam::{Affine3A, Quat, Vec2, Vec3, vec2};
use maquette_geom::Rect;
use maquette_scene::Workspace;
use maquette_ui::Cursor;

use super::{gizmo::Gizmo, handle::Shape, rotate, scale};
use crate::{
    command::AnyCommand,
    commands::steps::revise,
    edits::transform::{Resize, Scale},
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        handle::{Handle, HandleId, Lock},
        translate::drag_or_box,
    },
    viewport::{overlay::selection_and_hover, painter::Painter},
};

/// The minimum gap between two handles of a frame, in logical pixels. It keeps a small object
/// draggable.
const ROOM: f32 = 28.0;

pub struct SelectTool;

impl Tool for SelectTool {
    fn title(&self) -> &'static str {
        "Select"
    }

    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let Some(frame) = Frame::of_selection(view) else {
            return;
        };
        let on_screen = |sides| frame.on_screen(view, sides);
        let room = view.style.px(ROOM);
        let spans = vec2(
            on_screen(Vec2::X).distance(on_screen(Vec2::NEG_X)),
            on_screen(Vec2::Y).distance(on_screen(Vec2::NEG_Y)),
        );
        let outwards = |sides: Vec2| {
            let direction = frame.world_from_box.transform_vector3(sides.extend(0.0));
            (view.viewpoint.camera().basis().transpose() * direction).truncate() * vec2(1.0, -1.0)
        };
        let place =
            |sides: Vec2| on_screen(sides) + outwards(sides * (room - spans).max(Vec2::ZERO) * 0.5);

        let top = place(Vec2::Y);
        let knob = Shape::Knob {
            from: on_screen(Vec2::Y),
            to: top + outwards(Vec2::Y) * room,
        };
        out.push(Handle::new(HandleId::Turn, knob, view.style.selection));
        for sides in (0..9).map(|cell| vec2((cell % 3 - 1) as f32, (cell / 3 - 1) as f32)) {
            let is_corner = sides.x * sides.y != 0.0;
            if is_corner || sides != Vec2::ZERO && spans.max_element() > 2.0 * room {
                let handle = Handle::new(
                    HandleId::Edge(sides),
                    Shape::Square(place(sides)),
                    view.style.selection,
                );
                out.push(Handle {
                    cursor: resize_cursor(outwards(sides)),
                    ..handle
                });
            }
        }
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let frame = Frame::of_selection(view)?;
        match handle_id {
            HandleId::Edge(sides) => Some(Box::new(Resizing {
                frame,
                sides,
                pressed_at: press.at,
                factors: Vec3::ONE,
            })),
            _ => rotate::begin(
                view,
                Gizmo {
                    pivot: frame.in_world(Vec2::ZERO),
                    axes: Quat::IDENTITY,
                },
                press,
                None,
                0.0,
            ),
        }
    }

    fn is_first_in(&self, workspace: Workspace) -> bool {
        matches!(workspace, Workspace::Prop | Workspace::TileMap)
    }

    fn drags_objects(&self) -> bool {
        true
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        Some(drag_or_box(view, press, out))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        selection_and_hover(view, pointer, painter);
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Select"),
            ("Click again", "Select behind"),
            ("Drag", "Move"),
        ]
    }
}

/// The selection's box, when it squarely faces a 2D view.
#[derive(Clone, Copy)]
struct Frame {
    world_from_box: Affine3A,
    rect: Rect,
    height: f32,
}

impl Frame {
    fn of_selection(view: &View) -> Option<Self> {
        let target = view.tab.transform_target()?;
        let rect = Rect {
            min: target.bounds.min.truncate(),
            max: target.bounds.max.truncate(),
        };
        let faces_view =
            view.viewpoint.camera().is_plan() && target.world_from_box.z_axis.z.abs() > 0.9999;
        // An entity fills its cell, and cannot be resized or turned.
        (faces_view
            && rect.size() != Vec2::ZERO
            && view
                .tab
                .common()
                .properties
                .iter()
                .any(|property| property.key == "scale.x"))
        .then_some(Self {
            world_from_box: target.world_from_box,
            rect,
            height: target.bounds.centre().z,
        })
    }

    /// A point of the box, in the world. `sides` runs from -1 to 1 across the box.
    fn in_world(&self, sides: Vec2) -> Vec3 {
        let point = self.rect.centre() + self.rect.size() * 0.5 * sides;
        self.world_from_box
            .transform_point3(point.extend(self.height))
    }

    fn on_screen(&self, view: &View, sides: Vec2) -> Vec2 {
        view.viewpoint
            .project(self.in_world(sides))
            .unwrap_or(Vec2::NAN)
    }
}

/// The gesture that drags one corner or side of the frame, while the opposite one stays.
struct Resizing {
    frame: Frame,
    sides: Vec2,
    pressed_at: Vec2,
    factors: Vec3,
}

impl Resizing {
    fn free_axes(&self, input: &DragInput) -> Vec<usize> {
        let pulled = |&axis: &usize| {
            axis < 2 && self.sides[axis] != 0.0 && self.frame.rect.size()[axis] > 0.0
        };
        input
            .lock
            .map_or_else(|| vec![0, 1], Lock::axes)
            .into_iter()
            .filter(pulled)
            .collect()
    }

    fn dragged_factors(&self, view: &View, input: &DragInput) -> Vec2 {
        let start = self.frame.in_world(self.sides);
        let under = |pixel| view.viewpoint.unproject(pixel, start);
        let mut end = start + under(input.pointer) - under(self.pressed_at);
        if input.snaps(view) {
            end = end.map(|metres| view.tab.tooling.grid.snap(metres));
        }
        let travel = self
            .frame
            .world_from_box
            .inverse()
            .transform_vector3(end - start)
            .truncate();
        1.0 + travel * self.sides / self.frame.rect.size()
    }
}

impl Gesture for Resizing {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let free = self.free_axes(input);
        let dragged = self.dragged_factors(view, input);
        let values = input
            .values()
            .unwrap_or_else(|| free.iter().map(|&axis| dragged[axis]).collect());
        self.factors = if input.modifiers.shift {
            scale::spread(&[values.into_iter().reduce(f32::max)?], &[0, 1])
        } else {
            scale::spread(&values, &free)
        };
        let axes = Quat::from_mat3a(&self.frame.world_from_box.matrix3);
        Some(revise(Resize(Scale {
            factors: self.factors,
            axes,
            pivot: self.frame.in_world(-self.sides),
        })))
    }

    fn paint(&self, view: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        let (units, size) = (
            view.tab.units(),
            self.frame.rect.size() * self.factors.truncate().abs(),
        );
        let factors = scale::describe(self.factors, &[0, 1]);
        Some(format!(
            "{} by {} {}   {factors}",
            units.number(size.x),
            units.number(size.y),
            units.symbol
        ))
    }

    fn hints(&self) -> &'static [Hint] {
        &[
            ("Shift", "Keep proportions"),
            ("0–9", "Exact factor"),
            ("Ctrl", "Invert snap"),
        ]
    }
}

fn resize_cursor(outwards: Vec2) -> Cursor {
    let eighths = (outwards.to_angle() / std::f32::consts::FRAC_PI_4).round() as i32;
    let cursors = [
        Cursor::ResizeHorizontal,
        Cursor::ResizeFalling,
        Cursor::ResizeVertical,
        Cursor::ResizeRising,
    ];
    cursors[eighths.rem_euclid(4) as usize]
}
