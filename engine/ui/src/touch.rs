//! From fingers to the events that widgets and canvases know.
//!
//! One finger presses nothing until it is plain what it means: a tap, a long press, a scroll or a
//! drag. So a second finger that comes a moment later has nothing to take back.

use std::time::Duration;

use glam::Vec2;

use crate::{Button, Event, Phase, Scroll, Tree};

/// How far a finger may wander and still be holding still, in logical pixels.
const SLOP: f32 = 10.0;
const LONG_PRESS: Duration = Duration::from_millis(500);
const DOUBLE_TAP: Duration = Duration::from_millis(400);
const COAST_TICK: Duration = Duration::from_millis(16);
/// The seconds in which a flick loses all but 1/e of its speed.
const COASTING: f32 = 0.35;
/// In logical pixels a second.
const SLOWEST_COAST: f32 = 40.0;
/// A finger that has rested this long before it lifts does not flick.
const RESTED: Duration = Duration::from_millis(80);

#[derive(Default)]
pub(crate) struct Touches {
    fingers: Vec<Finger>,
    state: State,
    last_tap: Option<(Duration, Vec2)>,
}

#[derive(Clone, Copy)]
struct Finger {
    id: u64,
    down_at: Vec2,
    at: Vec2,
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Idle,
    Undecided {
        since: Duration,
    },
    Dragging,
    /// `speed` is in pixels a second, down the screen.
    Scrolling {
        speed: f32,
        moved: Duration,
    },
    Coasting {
        speed: f32,
        moved: Duration,
    },
    Several {
        since: Duration,
        most: usize,
        has_moved: bool,
    },
    /// Nothing more happens until every finger has lifted.
    Spent,
}

impl Tree {
    /// What an event means once fingers have been followed. Give it every event, and
    /// [`handle`](Self::handle) those that it returns, in order.
    pub fn touch(&mut self, now: Duration, event: Event) -> Vec<Event> {
        let mut out = Vec::new();
        match event {
            Event::Touched { at, .. } if !at.is_finite() => {}
            Event::Touched {
                finger,
                phase: Phase::Down,
                at,
            } => self.put_down(now, finger, at, &mut out),
            Event::Touched {
                finger,
                phase: Phase::Moved,
                at,
            } => self.move_finger(now, finger, at, &mut out),
            Event::Touched { finger, phase, .. } => self.lift(now, finger, phase, &mut out),
            Event::Woken => {
                self.let_time_pass(now, &mut out);
                out.push(Event::Woken);
            }
            Event::Assisted(request) => self.assist(&request, &mut out),
            other => out.push(other),
        }
        out
    }

    pub(crate) fn touch_due(&self) -> Option<Duration> {
        match self.touches.state {
            State::Undecided { since } => Some(since + LONG_PRESS),
            State::Coasting { moved, .. } => Some(moved + COAST_TICK),
            _ => None,
        }
    }

    fn put_down(&mut self, now: Duration, id: u64, mut at: Vec2, out: &mut Vec<Event>) {
        let touches = &mut self.touches;
        touches.fingers.retain(|finger| finger.id != id);
        // A second tap is never quite where the first was.
        let is_again = |&(then, there): &(Duration, Vec2)| {
            now <= then + DOUBLE_TAP && there.distance(at) <= 2.0 * SLOP * self.scale
        };
        let down_at = at;
        at = touches
            .last_tap
            .take()
            .filter(is_again)
            .map_or(at, |(_, there)| there);
        touches.fingers.push(Finger { id, down_at, at });
        let count = touches.fingers.len();
        touches.state = match touches.state {
            // A touch that stops a flick does nothing else, unless it goes on to scroll.
            State::Coasting { .. } => State::Scrolling {
                speed: 0.0,
                moved: now,
            },
            _ if count == 1 => State::Undecided { since: now },
            State::Undecided { since } => State::Several {
                since,
                most: count,
                has_moved: false,
            },
            State::Several {
                since, has_moved, ..
            } => State::Several {
                since,
                most: count,
                has_moved,
            },
            state => {
                out.extend(
                    matches!(state, State::Dragging)
                        .then_some(ABANDON)
                        .into_iter()
                        .flatten(),
                );
                State::Several {
                    since: now,
                    most: count,
                    has_moved: true,
                }
            }
        };
        out.push(Event::PointerMoved(middle(&touches.fingers)));
    }

    fn move_finger(&mut self, now: Duration, id: u64, to: Vec2, out: &mut Vec<Event>) {
        let can_scroll = self.hovered_canvas().is_none()
            && self.pointer.scroll_bar.is_none()
            && self
                .pointer
                .over
                .is_some_and(|over| self.nodes.scroller(over).is_some());
        let (is_on_canvas, touches) = (self.hovered_canvas().is_some(), &mut self.touches);
        let before = touches.fingers.clone();
        let Some(finger) = touches.fingers.iter_mut().find(|finger| finger.id == id) else {
            return;
        };
        let (whole, step) = (to - finger.down_at, to - finger.at);
        let is_still = matches!(
            touches.state,
            State::Undecided { .. }
                | State::Several {
                    has_moved: false,
                    ..
                }
        );
        if is_still && whole.length() <= SLOP * self.scale {
            return;
        }
        finger.at = to;
        match &mut touches.state {
            State::Undecided { since } if can_scroll && whole.y.abs() > whole.x.abs() => {
                touches.state = State::Scrolling {
                    speed: speed_of(step.y, now - *since),
                    moved: now,
                };
                out.push(Event::Scrolled(Scroll::Pixels(step)));
            }
            State::Undecided { .. } => {
                touches.state = State::Dragging;
                out.extend([Event::ButtonPressed(Button::Left), Event::PointerMoved(to)]);
            }
            State::Dragging => out.push(Event::PointerMoved(to)),
            State::Scrolling { speed, moved } => {
                if now > *moved {
                    *speed =
                        0.3 * *speed + 0.7 * speed_of(step.y, now - std::mem::replace(moved, now));
                }
                out.extend((!is_on_canvas).then_some(Event::Scrolled(Scroll::Pixels(step))));
            }
            State::Several { has_moved, .. } => {
                *has_moved = true;
                let travel = middle(&touches.fingers) - middle(&before);
                match (&before[..], &touches.fingers[..]) {
                    _ if !is_on_canvas => out.push(Event::Scrolled(Scroll::Pixels(travel))),
                    ([a, b], [c, d]) => {
                        let (was, is) = (b.at - a.at, d.at - c.at);
                        out.extend([
                            Event::Panned(travel),
                            Event::PointerMoved(middle(&touches.fingers)),
                        ]);
                        if was.length().min(is.length()) > SLOP * self.scale {
                            out.extend([
                                Event::Pinched(is.length() / was.length()),
                                Event::Twisted(was.angle_to(is)),
                            ]);
                        }
                    }
                    _ => out.push(Event::Swept(travel)),
                }
            }
            State::Idle | State::Coasting { .. } | State::Spent => {}
        }
    }

    fn lift(&mut self, now: Duration, id: u64, phase: Phase, out: &mut Vec<Event>) {
        let touches = &mut self.touches;
        let Some(index) = touches.fingers.iter().position(|finger| finger.id == id) else {
            return;
        };
        let finger = touches.fingers.remove(index);
        match std::mem::replace(&mut touches.state, State::Spent) {
            State::Dragging if phase == Phase::Cancelled => out.extend(ABANDON),
            _ if phase == Phase::Cancelled => {}
            State::Dragging => out.push(Event::ButtonReleased(Button::Left)),
            State::Undecided { .. } => {
                touches.last_tap = Some((now, finger.at));
                out.extend([
                    Event::ButtonPressed(Button::Left),
                    Event::ButtonReleased(Button::Left),
                ]);
            }
            State::Scrolling { speed, moved }
                if now <= moved + RESTED && speed.abs() > SLOWEST_COAST * self.scale =>
            {
                return touches.state = State::Coasting { speed, moved: now };
            }
            State::Several {
                since,
                most,
                has_moved: false,
            } if now <= since + LONG_PRESS => out.push(Event::Tapped(most)),
            _ => {}
        }
        if touches.fingers.is_empty() {
            touches.state = State::Idle;
            out.push(Event::PointerLeft);
        }
    }

    fn let_time_pass(&mut self, now: Duration, out: &mut Vec<Event>) {
        if self.touch_due().is_none_or(|due| now < due) {
            return;
        }
        let state = &mut self.touches.state;
        *state = match *state {
            State::Coasting { speed, moved } => {
                let left = (-(now - moved).as_secs_f32() / COASTING).exp();
                out.push(Event::Scrolled(Scroll::Pixels(
                    Vec2::Y * speed * COASTING * (1.0 - left),
                )));
                if (speed * left).abs() > SLOWEST_COAST * self.scale {
                    State::Coasting {
                        speed: speed * left,
                        moved: now,
                    }
                } else {
                    out.push(Event::PointerLeft);
                    State::Idle
                }
            }
            _ => {
                out.extend([
                    Event::ButtonPressed(Button::Right),
                    Event::ButtonReleased(Button::Right),
                ]);
                State::Spent
            }
        };
    }
}

/// A release alone would commit the drag. Losing the focus rolls it back.
const ABANDON: [Event; 2] = [
    Event::FocusChanged(false),
    Event::ButtonReleased(Button::Left),
];

fn middle(fingers: &[Finger]) -> Vec2 {
    fingers.iter().map(|finger| finger.at).sum::<Vec2>() / fingers.len() as f32
}

fn speed_of(pixels: f32, time: Duration) -> f32 {
    pixels / time.as_secs_f32().max(0.004)
}
