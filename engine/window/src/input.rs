//! Turns winit's input events into ours.

use glam::{Vec2, vec2};
use maquette_ui::{Button, Event, Modifiers, Phase, Scroll};
use winit::{
    dpi::PhysicalPosition,
    event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent},
    keyboard::ModifiersState,
};

use crate::keys;

#[derive(Default)]
pub struct Input {
    fingers: Vec<u64>,
    modifiers: ModifiersState,
}

impl Input {
    pub fn translate(&mut self, event: WindowEvent, out: &mut Vec<Event>) {
        match event {
            WindowEvent::Touch(touch) => self.touch(touch, out),
            // X11 reports the first finger as the pointer too.
            WindowEvent::CursorMoved { .. } if !self.fingers.is_empty() => {}
            // X11 repeats these between pointer moves, which would stop the moves being merged.
            WindowEvent::ModifiersChanged(new) if new.state() == self.modifiers => {}
            WindowEvent::ModifiersChanged(new) => {
                self.modifiers = new.state();
                out.push(Event::ModifiersChanged(modifiers(new.state())));
            }
            event => out.extend(translate(event)),
        }
    }

    fn touch(&mut self, touch: Touch, out: &mut Vec<Event>) {
        let phase = match touch.phase {
            TouchPhase::Started => Phase::Down,
            TouchPhase::Moved => Phase::Moved,
            TouchPhase::Ended => Phase::Up,
            TouchPhase::Cancelled => Phase::Cancelled,
        };
        self.fingers.retain(|&finger| finger != touch.id);
        self.fingers
            .extend(matches!(phase, Phase::Down | Phase::Moved).then_some(touch.id));
        out.extend(
            touch
                .force
                .map(|force| Event::PenPressure(force.normalized() as f32)),
        );
        out.push(Event::Touched {
            finger: touch.id,
            phase,
            at: pixels(touch.location),
        });
    }
}

fn translate(event: WindowEvent) -> Option<Event> {
    Some(match event {
        WindowEvent::CursorMoved { position, .. } => Event::PointerMoved(pixels(position)),
        WindowEvent::CursorLeft { .. } => Event::PointerLeft,
        WindowEvent::MouseInput { state, button, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                _ => return None,
            };
            if state.is_pressed() {
                Event::ButtonPressed(button)
            } else {
                Event::ButtonReleased(button)
            }
        }
        WindowEvent::MouseWheel { delta, .. } => Event::Scrolled(match delta {
            MouseScrollDelta::LineDelta(x, y) => Scroll::Notches(vec2(x, y)),
            MouseScrollDelta::PixelDelta(delta) => Scroll::Pixels(pixels(delta)),
        }),
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
            Event::Pinched(delta.exp() as f32)
        }
        WindowEvent::RotationGesture { delta, .. } => Event::Twisted(-delta.to_radians()),
        // Keys that are down as the focus arrives were meant for another window.
        WindowEvent::KeyboardInput {
            event,
            is_synthetic,
            ..
        } if !(is_synthetic && event.state.is_pressed()) => key_event(&event),
        WindowEvent::Ime(Ime::Preedit(text, cursor)) => Event::ImePreedit { text, cursor },
        WindowEvent::Ime(Ime::Commit(text)) => Event::ImeCommit(text),
        WindowEvent::Ime(Ime::Disabled) => Event::ImePreedit {
            text: String::new(),
            cursor: None,
        },
        WindowEvent::DroppedFile(path) => Event::FileDropped(path),
        WindowEvent::CloseRequested => Event::CloseRequested,
        _ => return None,
    })
}

fn modifiers(state: ModifiersState) -> Modifiers {
    Modifiers {
        ctrl: if cfg!(target_os = "macos") {
            state.super_key()
        } else {
            state.control_key()
        },
        shift: state.shift_key(),
        alt: state.alt_key(),
    }
}

fn key_event(event: &KeyEvent) -> Event {
    let physical = keys::physical(event.physical_key);
    if !event.state.is_pressed() {
        return Event::KeyReleased { physical };
    }
    let text = (event.text.as_deref()).filter(|text| !text.contains(char::is_control));
    Event::KeyPressed {
        key: keys::logical(&event.logical_key, physical),
        physical,
        text: text.map(str::to_owned),
        repeat: event.repeat,
    }
}

fn pixels(position: PhysicalPosition<f64>) -> Vec2 {
    vec2(position.x as f32, position.y as f32)
}
