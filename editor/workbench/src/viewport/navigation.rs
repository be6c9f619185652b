//! Moving the camera by hand. Each motion keeps the point that was grabbed under the pointer.

use std::time::Duration;

use glam::{Vec2, Vec3};
use maquette_geom::{Camera, Projection};
use maquette_scene::Workspace;
use maquette_ui::{Button, Event, Key, Modifiers, Scroll};

use super::axis_widget;
use crate::{
    command::AnyCommand,
    commands::{
        camera::{LookFrom, ScaleFlySpeed, SteerCamera},
        panes::OpenViewportMenu,
    },
    tool::{Hint, View},
    viewport::style::ViewportStyle,
};

/// The logical pixels that a press must travel to become a drag.
pub const DRAG_THRESHOLD: f32 = 3.0;
const ZOOM_PER_NOTCH: f32 = 1.2;
/// How far a drag orbits the camera for each logical pixel.
const ORBIT_RADIANS: f32 = 0.007;
const LOOK_RADIANS: f32 = 0.0035;

/// The direction that each key flies in, with X right, Y up and Z back. Keys go by place, so they
/// work in any layout.
const FLY_KEYS: [(char, Vec3); 6] = [
    ('d', Vec3::X),
    ('a', Vec3::NEG_X),
    ('e', Vec3::Y),
    ('q', Vec3::NEG_Y),
    ('s', Vec3::Z),
    ('w', Vec3::NEG_Z),
];

/// A button held down to move the camera.
pub struct Navigation {
    button: Button,
    motion: Motion,
    pressed_at: Vec2,
    pointer: Vec2,
    /// Whether the pointer has moved. Until it has, releasing the button is a click.
    has_moved: bool,
}

enum Motion {
    Pan { held: Vec3 },
    Orbit { pivot: Vec3 },
    Fly(Flight),
}

struct Flight {
    keys: Vec<char>,
    flown_until: Duration,
}

impl Navigation {
    /// Starts moving the camera, or returns `None` if the press is meant for the tool.
    pub fn begin(
        view: &View,
        now: Duration,
        button: Button,
        modifiers: Modifiers,
        at: Vec2,
    ) -> Option<Self> {
        let camera = view.viewpoint.camera();
        let orbit = || Motion::Orbit {
            pivot: view.surface_at(at).unwrap_or(camera.target),
        };
        let motion = match button {
            Button::Left if axis_widget::contains(view, at) => Motion::Orbit {
                pivot: camera.target,
            },
            Button::Left if modifiers.alt && modifiers.shift => Motion::Pan {
                held: view.point_at(at),
            },
            Button::Left if modifiers.alt => orbit(),
            // Some window managers keep Alt and a drag for themselves.
            Button::Middle if modifiers.ctrl => orbit(),
            Button::Left => return None,
            Button::Right if camera.projection == Projection::Perspective => Motion::Fly(Flight {
                keys: Vec::new(),

                flown_until: now,
            }),
            Button::Middle | Button::Right => Motion::Pan {
                held: view.point_at(at),
            },
        };
        Some(Self {
            button,
            motion,
            pressed_at: at,
            pointer: at,
            has_moved: button == Button::Middle,
        })
    }

    pub fn has_moved(&self) -> bool {
        self.has_moved
    }

    pub fn is_flying(&self) -> bool {
        matches!(&self.motion, Motion::Fly(flight) if !flight.keys.is_empty())
    }

    pub fn hints(&self) -> &'static [Hint] {
        match self.motion {
            Motion::Pan { .. } => &[("Drag", "Pan"), ("Wheel", "Zoom")],
            Motion::Orbit { .. } => &[("Drag", "Orbit"), ("Wheel", "Zoom")],
            Motion::Fly(_) => &[
                ("Drag", "Look"),
                ("W A S D", "Fly"),
                ("Q E", "Down, up"),
                ("Wheel", "Speed"),
                ("Shift", "Faster"),
            ],
        }
    }

    /// Follows an event, and returns whether the navigation goes on.
    pub fn handle(
        &mut self,
        view: &View,
        now: Duration,
        modifiers: Modifiers,
        event: &Event,
        out: &mut Vec<AnyCommand>,
    ) -> bool {
        let mut camera = *view.viewpoint.camera();
        match (event, &mut self.motion) {
            (Event::ButtonReleased(button), _) if *button == self.button => {
                out.extend(self.click(view));
                return false;
            }
            (Event::PointerMoved(to), _) => self.follow(view, *to, &mut camera),
            (Event::Scrolled(scroll), Motion::Fly(_)) => {
                out.push(ScaleFlySpeed(zoom_factor(view.style, *scroll)).into());
                self.has_moved = true;
            }
            (Event::Scrolled(scroll), _) => {
                camera = zoomed(view, self.pointer, zoom_factor(view.style, *scroll))
            }
            _ => {}
        }
        if let Motion::Fly(flight) = &mut self.motion {
            let speed = view.tab.tooling.fly_speed * if modifiers.shift { 3.0 } else { 1.0 };
            flight.advance(now, speed, event, &mut camera);
            self.has_moved |= !flight.keys.is_empty();
        }
        if camera != *view.viewpoint.camera() {
            out.push(SteerCamera(camera).into());
        }
        true
    }

    fn follow(&mut self, view: &View, to: Vec2, camera: &mut Camera) {
        self.has_moved |= to.distance(self.pressed_at) > view.style.px(DRAG_THRESHOLD);
        if !self.has_moved {
            return;
        }
        let from = std::mem::replace(&mut self.pointer, to);
        let travel = (to - from) / view.style.scale;
        match self.motion {
            Motion::Pan { held } => pan(view, held, to - from, camera),
            Motion::Orbit { pivot } => {
                camera.orbit(pivot, -travel.x * ORBIT_RADIANS, travel.y * ORBIT_RADIANS)
            }
            Motion::Fly(_) => camera.orbit(
                camera.eye(),
                -travel.x * LOOK_RADIANS,
                travel.y * LOOK_RADIANS,
            ),
        }
    }

    fn click(&self, view: &View) -> Option<AnyCommand> {
        match self.button {
            _ if self.has_moved => None,
            Button::Right => Some(OpenViewportMenu(self.pressed_at).into()),
            _ => axis_widget::direction_at(view, self.pressed_at).map(|side| LookFrom(side).into()),
        }
    }
}

impl Flight {
    /// Advances the flight to `now` with the keys that were held, and then applies any change to
    /// them.
    fn advance(&mut self, now: Duration, speed: f32, event: &Event, camera: &mut Camera) {
        let seconds = now
            .saturating_sub(std::mem::replace(&mut self.flown_until, now))
            .as_secs_f32();
        let input: Vec3 = FLY_KEYS
            .iter()
            .filter(|(key, _)| self.keys.contains(key))
            .map(|(_, way)| way)
            .sum();
        let heading = camera.basis() * input.with_y(0.0) + Vec3::Z * input.y;

        camera.target += heading.normalize_or_zero() * speed * camera.distance * seconds.min(0.25);

        match *event {
            Event::KeyPressed {
                physical: Key::Char(key),
                ..
            } if FLY_KEYS.iter().any(|&(flies, _)| flies == key) && !self.keys.contains(&key) => {
                self.keys.push(key);
            }
            Event::KeyReleased {
                physical: Key::Char(key),
            } => self.keys.retain(|&held| held != key),
            _ => {}
        }
    }
}

pub fn idle_hints(view: &View) -> &'static [Hint] {
    match view.viewpoint.camera().projection {
        Projection::Orthographic if !view.has_menu() => {
            &[("Wheel", "Zoom"), ("Middle drag", "Pan")]
        }
        Projection::Orthographic => &[
            ("Wheel", "Zoom"),
            ("Middle drag", "Pan"),
            ("Right click", "Menu"),
        ],
        Projection::Perspective => &[
            ("Wheel", "Zoom"),
            ("Middle drag", "Pan"),
            ("Alt drag", "Orbit"),
            ("Right drag", "Fly"),
        ],
    }
}

/// The camera after a gesture of several fingers around a pixel. A flat view is only ever panned.
pub fn by_fingers(view: &View, pixel: Vec2, gesture: &Event) -> Option<Camera> {
    let (mut camera, held) = (*view.viewpoint.camera(), view.point_at(pixel));
    let is_spatial = matches!(
        view.tab.tooling.workspace,
        Workspace::Level | Workspace::Character
    );
    match *gesture {
        Event::Panned(travel) => pan(view, held, travel, &mut camera),
        Event::Twisted(angle) if !camera.is_plan() && angle.is_finite() => {
            camera.orbit(held, angle, 0.0)
        }
        Event::Swept(travel) if is_spatial => {
            let turn = travel / view.style.scale * ORBIT_RADIANS;
            camera.orbit(camera.target, -turn.x, turn.y);
        }
        _ => return None,
    }
    Some(camera)
}

/// Pans the camera so that the point `held` stays under a pointer that has moved by `travel`
/// pixels.
fn pan(view: &View, held: Vec3, travel: Vec2, camera: &mut Camera) {
    let metres = travel * view.viewpoint.pixel_size(held);
    camera.target += camera.basis() * Vec3::new(-metres.x, metres.y, 0.0);
}

pub fn zoom_factor(style: &ViewportStyle, scroll: Scroll) -> f32 {
    let notches = match scroll {
        Scroll::Notches(notches) => notches.y,
        Scroll::Pixels(pixels) => pixels.y / style.px(50.0),
    };
    ZOOM_PER_NOTCH.powf(notches.clamp(-20.0, 20.0))
}

/// The camera once it has zoomed on what is under a pixel.
pub fn zoomed(view: &View, pixel: Vec2, factor: f32) -> Camera {
    let (mut camera, anchor) = (*view.viewpoint.camera(), view.point_at(pixel));
    if camera.projection == Projection::Perspective {
        // Sliding the target to the anchor's depth changes no pixel, and makes later orbits and
        // flights suit the scale of what is being looked at.
        let (eye, forward) = (camera.eye(), camera.forward());
        camera.distance = (anchor - eye).dot(forward).max(camera.distance * 0.01);
        camera.target = eye + forward * camera.distance;
    }
    camera.zoom(anchor, factor.clamp(0.01, 100.0));
    camera
}
