//! Turns winit's input events into ours.

use glam::{Vec2, vec2};
use maquette_ui::{Button, Event, Modifiers, Scroll};
use winit::{
    dpi::PhysicalPosition,
    event::{Ime, KeyEvent, MouseButton, MouseScrollDelta, Touch, TouchPhase, WindowEvent},
    keyboard::ModifiersState,
};

use crate::keys;

/// One finger is the left button. Two pinch and scroll.
#[derive(Default)]
pub struct Input {
    fingers: Vec<(u64, Vec2)>,
    /// The finger that is holding the left button.
    pressing: Option<u64>,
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
        let at = pixels(touch.location);
        match touch.phase {
            TouchPhase::Started => {
                self.fingers.push((touch.id, at));
                if self.fingers.len() == 1 {
                    self.pressing = Some(touch.id);
                    out.extend([Event::PointerMoved(at), Event::ButtonPressed(Button::Left)]);
                } else {
                    self.abandon_press(out);
                }
            }
            TouchPhase::Moved => {
                let before = self.pair();
                for (_, position) in self.fingers.iter_mut().filter(|(id, _)| *id == touch.id) {
                    *position = at;
                }
                if self.pressing == Some(touch.id) {
                    out.push(Event::PointerMoved(at));
                } else if let Some(((was_at, was_apart), (at, apart))) = before.zip(self.pair()) {
                    out.extend([
                        Event::PointerMoved(at),
                        Event::Scrolled(Scroll::Pixels(at - was_at)),
                        Event::Pinched(apart / was_apart),
                    ]);
                }
            }
            TouchPhase::Ended | TouchPhase::Cancelled => {
                self.fingers.retain(|(id, _)| *id != touch.id);
                if touch.phase == TouchPhase::Cancelled {
                    self.abandon_press(out);
                } else if self.pressing.take().is_some() {
                    out.extend([Event::PointerMoved(at), Event::ButtonReleased(Button::Left)]);
                }
                if self.fingers.is_empty() {
                    out.push(Event::PointerLeft);
                }
            }
        }
    }

    /// A release would commit the drag in progress. Losing the focus rolls it back.
    fn abandon_press(&mut self, out: &mut Vec<Event>) {
        if self.pressing.take().is_some() {
            out.extend([
                Event::FocusChanged(false),
                Event::ButtonReleased(Button::Left),
                Event::FocusChanged(true),
            ]);
        }
    }

    /// The middle of exactly two fingers, and how far apart they are.
    fn pair(&self) -> Option<(Vec2, f32)> {
        match self.fingers[..] {
            [(_, a), (_, b)] => Some((a.midpoint(b), a.distance(b).max(1.0))),
            _ => None,
        }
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
        WindowEvent::Focused(focused) => Event::FocusChanged(focused),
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

#[cfg(test)]
mod tests {
    use winit::event::DeviceId;

    use super::*;

    fn touch(input: &mut Input, id: u64, phase: TouchPhase, x: f64) -> Vec<Event> {
        let touch = Touch {
            device_id: DeviceId::dummy(),
            phase,
            location: PhysicalPosition::new(x, 0.0),
            force: None,
            id,
        };
        let mut events = Vec::new();
        input.translate(WindowEvent::Touch(touch), &mut events);
        events
    }

    #[test]
    fn one_finger_is_the_left_button() {
        let mut input = Input::default();
        let moved = Event::PointerMoved(vec2(5.0, 0.0));
        assert_eq!(
            touch(&mut input, 1, TouchPhase::Started, 5.0),
            [moved.clone(), Event::ButtonPressed(Button::Left)]
        );
        assert_eq!(
            touch(&mut input, 1, TouchPhase::Ended, 5.0),
            [
                moved,
                Event::ButtonReleased(Button::Left),
                Event::PointerLeft
            ]
        );
    }

    #[test]
    fn a_second_finger_cancels_the_drag_and_pinches() {
        let mut input = Input::default();
        touch(&mut input, 1, TouchPhase::Started, 0.0);
        let second = touch(&mut input, 2, TouchPhase::Started, 100.0);
        assert_eq!(second[0], Event::FocusChanged(false));
        assert!(touch(&mut input, 2, TouchPhase::Moved, 200.0).contains(&Event::Pinched(2.0)));
        assert_eq!(touch(&mut input, 1, TouchPhase::Ended, 0.0), []);
    }
}
