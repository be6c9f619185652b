//! What a hand points at, and its trigger as the mirror's left button.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Ray, Viewpoint};
use maquette_scene::Address;
use maquette_ui::{Button, Event, Modifiers};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tool::View,
    tools::handle::HandleId,
    viewport::{Viewport, style::ViewportStyle},
};

use crate::visit::camera_at;

/// How far a laser that meets nothing goes, in real metres.
const REACH: f32 = 10.0;
/// How far a hand may shake in a click, as the angle that it seems to from the head.
const TREMOR: f32 = 0.03;
/// A drag slides over the level if the head looks down by this much, as it does with a mouse.
const LEAST_PITCH: f32 = 0.15;

/// What a laser meets.
pub struct Aim {
    /// Where it ends.
    pub point: Vec3,
    /// What it could select, from front to back.
    pub under: Vec<Address>,
    /// The tool's handle that it passes through, which comes before all else.
    pub handle: Option<HandleId>,
}

impl Aim {
    /// Picks as a click would, in a view from the hand.
    pub fn new(mirror: &View, world_from_hand: Affine3A) -> Self {
        let viewpoint = Viewpoint::new(camera_at(world_from_hand), mirror.viewpoint.rect());
        let pivot = mirror.tab.transform_target().map(|target| target.pivot);
        // Handles have a size on screen, so these are scaled to be as large in the world as the mirror's.
        let nearness = pivot.map_or(1.0, |pivot| {
            mirror.viewpoint.pixel_size(pivot) / viewpoint.pixel_size(pivot)
        });
        let style = ViewportStyle {
            gizmo_size: mirror.style.gizmo_size * nearness,
            ..*mirror.style
        };
        let (view, middle) = (
            View {
                viewpoint,
                style: &style,
                ..*mirror
            },
            viewpoint.rect().centre(),
        );
        let (handle, (under, surface)) = (view.handle_at(middle), view.selectable_at(middle));
        let on_handle = handle
            .and(pivot)
            .map(|pivot| viewpoint.unproject(middle, pivot));
        let point = on_handle.or(surface).or_else(|| view.surface_at(middle));
        Self {
            point: point.unwrap_or_else(|| open_ground(world_from_hand)),
            under,
            handle,
        }
    }

    /// The pixel of the mirror at which a mouse would mean the same.
    pub fn pixel(&self, mirror: &View) -> Option<Vec2> {
        let handle = self
            .handle
            .and_then(|id| mirror.handles().into_iter().find(|handle| handle.id == id));
        handle
            .map(|handle| handle.hold_point())
            .or_else(|| mirror.viewpoint.project(self.point))
    }
}

/// The trigger, held down in the scene.
pub struct Press {
    /// Where the laser has carried the point that was pressed.
    pub point: Vec3,
    pressed: Vec3,
    /// The same, as the hand sees it.
    in_hand: Vec3,
    /// From the pixel of `point` to that of the pointer, which differ on a handle.
    offset: Vec2,
    slides: bool,
    has_moved: bool,
    modifiers: Modifiers,
}

impl Press {
    /// There is none if the laser ends behind the head.
    pub fn begin(
        bench: &mut Workbench,
        aim: &Aim,
        world_from_hand: Affine3A,
        modifiers: Modifiers,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Self> {
        let mirror = bench.view()?;
        let pixel = aim.pixel(&mirror)?;
        let press = Self {
            point: aim.point,
            pressed: aim.point,
            in_hand: world_from_hand.inverse().transform_point3(aim.point),
            offset: pixel - mirror.viewpoint.project(aim.point)?,
            slides: aim.handle.is_none()
                && mirror.viewpoint.camera().pitch > LEAST_PITCH
                && world_from_hand.z_axis.normalize().z > LEAST_PITCH,
            has_moved: false,
            modifiers,
        };
        press.send(bench, Event::PointerMoved(pixel), out);
        press.send(bench, Event::ButtonPressed(Button::Left), out);
        Some(press)
    }

    pub fn follow(
        &mut self,
        bench: &mut Workbench,
        world_from_hand: Affine3A,
        out: &mut Vec<AnyCommand>,
    ) {
        let Some(mirror) = bench.view().map(|view| view.viewpoint) else {
            return;
        };
        let ray = ray_of(world_from_hand);
        let point = match self.slides {
            true => ray
                .hit_plane(self.pressed, Vec3::Z)
                .map(|distance| ray.at(distance)),
            false => Some(world_from_hand.transform_point3(self.in_hand)),
        };
        let Some((point, pixel)) = point.and_then(|point| Some((point, mirror.project(point)?)))
        else {
            return;
        };
        let eye = mirror.camera().eye();
        self.has_moved |= (point - eye).angle_between(self.pressed - eye) > TREMOR;
        if self.has_moved {
            self.point = point;
            self.send(bench, Event::PointerMoved(pixel + self.offset), out);
        }
    }

    pub fn release(&self, bench: &mut Workbench, out: &mut Vec<AnyCommand>) {
        self.send(bench, Event::ButtonReleased(Button::Left), out);
        self.send(bench, Event::PointerLeft, out);
    }

    /// Gives an event to the viewport, as the window does for the mouse.
    fn send(&self, bench: &mut Workbench, event: Event, out: &mut Vec<AnyCommand>) {
        let mut viewport = std::mem::take(bench.state_mut::<Viewport>());
        if let Some(view) = bench.view() {
            viewport.handle(&view, bench.now, self.modifiers, &event, out);
        }
        *bench.state_mut() = viewport;
    }
}

/// Its direction is as long as a real metre.
pub fn ray_of(pose: Affine3A) -> Ray {
    Ray {
        origin: pose.translation.into(),
        direction: (-pose.z_axis).into(),
    }
}

/// Where a laser ends that meets nothing: on the ground plane, or else in the air.
fn open_ground(world_from_hand: Affine3A) -> Vec3 {
    let ray = ray_of(world_from_hand);
    ray.at(ray
        .hit_plane(Vec3::ZERO, Vec3::Z)
        .map_or(REACH, |distance| distance.min(REACH)))
}
