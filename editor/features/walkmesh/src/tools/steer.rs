//! The tool of a viewport that shows a walk.

use glam::{Vec2, Vec3};
use maquette_workbench::{
    command::AnyCommand,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::handle::HandleId,
    viewport::painter::Painter,
};

use crate::preview::commands::{LookAround, WalkTo, ZoomWalk, current_walk};

/// How far a drag turns the camera for each logical pixel, in radians.
const LOOK_RADIANS: f32 = 0.005;

pub struct Steer;

impl Tool for Steer {
    fn begin(&self, _: &View, press: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Looking { last: press.at }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let (walk, ray) = (current_walk(view.tab)?, view.viewpoint.ray(press.at));
        let point = walk
            .scenery_along(ray)
            .or_else(|| Some(ray.at(ray.hit_plane(walk.position(), Vec3::Z)?)));
        Some(Vec::from_iter(point.map(|point| WalkTo(point).into())))
    }

    fn aim_menu(&self, _: &View, _: Vec2, _: Option<HandleId>) -> Option<Vec<AnyCommand>> {
        Some(Vec::new())
    }

    fn wheel(&self, _: &View, notches: f32) -> Option<AnyCommand> {
        Some(ZoomWalk(1.2_f32.powf(notches)).into())
    }

    fn paint(&self, view: &View, _: Option<Vec2>, painter: &mut Painter) {
        let goal =
            current_walk(view.tab).and_then(|walk| view.viewpoint.project(walk.route().last()?));
        goal.into_iter().for_each(|at| {
            painter.ring(
                at,
                view.style.handle_radius * 2.0,
                view.style.px(2.0),
                view.style.hand_target,
            )
        });
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("WASD", "Walk"),
            ("Click", "Walk there"),
            ("Drag", "Look"),
            ("Q E", "Turn"),
            ("Shift", "Run"),
            ("V", "First or third person"),
            ("Esc", "Stop"),
        ]
    }
}

struct Looking {
    last: Vec2,
}

impl Gesture for Looking {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let travel =
            (input.pointer - std::mem::replace(&mut self.last, input.pointer)) / view.style.scale;
        Some(LookAround(travel * Vec2::new(-LOOK_RADIANS, LOOK_RADIANS)).into())
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Look"), ("WASD", "Walk")]
    }
}
