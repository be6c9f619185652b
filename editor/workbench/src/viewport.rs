//! The viewport's state machine: from pointer and key events to commands.
//!
//! A press goes to navigation first, then to the axis widget, then to the tool's handles, then to
//! the tool, and what is left of it is a click that selects.

pub mod axis_widget;
pub mod framing;
pub mod inspection;
pub mod navigation;
pub mod overlay;
pub mod painter;
pub mod picking;
pub(crate) mod sharpening;
pub mod snapping;
pub mod style;

use std::time::Duration;

use glam::Vec2;
use maquette_scene::{Address, Selection};
use maquette_ui::{Button, Cursor, Event, Key, Modifiers, Scroll};

use self::{navigation::Navigation, painter::Label};
use crate::{
    command::AnyCommand,
    commands::{
        camera::SteerCamera,
        panes::ToggleMaximised,
        select::Select,
        steps::{Commit, RollBack},
    },
    hooks::AppHook,
    panes::Arrangement,
    tool::{DragInput, Gesture, Hint, Press, View},
    tools::handle::{Handle, Lock},
    viewport::{
        navigation::{DRAG_THRESHOLD, zoom_factor},
        painter::Painter,
    },
    workbench::Workbench,
};

/// The longest time between the clicks of a double click.
pub const DOUBLE_CLICK: Duration = Duration::from_millis(400);

/// How long a press is held before a tool starts to repeat, and the time between its beats.
const REPEAT_DELAY: Duration = Duration::from_millis(300);
const REPEAT_BEAT: Duration = Duration::from_millis(100);
const VERTEX_KEY: Key = Key::Char('v');

#[derive(Default)]
pub struct Viewport {
    interaction: Interaction,
    /// Where the pointer is, or `None` while it is over something else.
    pointer: Option<Vec2>,
    modifiers: Modifiers,
    holds_vertex_key: bool,
    /// How hard a pen is pressing, while one is on the screen.
    pressure: Option<f32>,
    /// The place and time of the last click. A second one there goes through to what is behind.
    last_click: Option<(Vec2, Duration)>,
    repeat_at: Option<Duration>,
}

#[derive(Default)]
enum Interaction {
    #[default]
    Idle,
    Pressed(Press),
    Dragging(Box<dyn Gesture>, DragInput),
    Navigating(Navigation),
}

impl Viewport {
    /// Whether a press, a drag or a navigation is under way, so that the viewport has first claim
    /// on the keyboard.
    pub fn is_busy(&self) -> bool {
        !matches!(self.interaction, Interaction::Idle)
    }

    /// Where the pointer is, while it is over the viewport and doing nothing.
    pub fn free_pointer(&self) -> Option<Vec2> {
        self.pointer.filter(|_| {
            matches!(
                self.interaction,
                Interaction::Idle | Interaction::Pressed(_)
            )
        })
    }

    /// Whether the camera moves with no input, so that it needs to be woken.
    pub fn is_flying(&self) -> bool {
        matches!(&self.interaction, Interaction::Navigating(navigation) if navigation.is_flying())
    }

    /// When a tool that is held down next repeats, so that it needs to be woken.
    pub fn repeat_due(&self) -> Option<Duration> {
        self.repeat_at.filter(|_| self.is_busy())
    }

    pub fn handle(
        &mut self,
        view: &View,
        now: Duration,
        modifiers: Modifiers,
        event: &Event,
        out: &mut Vec<AnyCommand>,
    ) {
        self.modifiers = modifiers;
        match *event {
            Event::PointerMoved(to) => self.pointer = Some(to),
            Event::PointerLeft if !self.is_busy() => (self.pointer, self.pressure) = (None, None),
            Event::PenPressure(pressure) if pressure.is_finite() => self.pressure = Some(pressure),
            Event::KeyPressed {
                physical: VERTEX_KEY,
                ..
            } => self.holds_vertex_key = !modifiers.ctrl || self.is_busy(),
            Event::KeyReleased {
                physical: VERTEX_KEY,
            }
            | Event::FocusChanged(false) => self.holds_vertex_key = false,
            _ => {}
        }
        let Some(pointer) = self.pointer else { return };
        if matches!(
            event,
            Event::FocusChanged(false)
                | Event::KeyPressed {
                    key: Key::Escape,
                    ..
                }
        ) && self.is_busy()
        {
            self.interaction = Interaction::Idle;
            return out.push(RollBack.into());
        }
        let commands_before = out.len();
        self.interaction = match std::mem::take(&mut self.interaction) {
            Interaction::Idle => self.when_idle(view, now, pointer, event, out),
            Interaction::Pressed(press) => self.when_pressed(view, now, press, pointer, event, out),
            Interaction::Dragging(gesture, input) => when_dragging(
                view,
                gesture,
                DragInput {
                    pointer,
                    modifiers: self.modifiers,
                    holds_vertex_key: self.holds_vertex_key,
                    pressure: self.pressure,
                    ..input
                },
                event,
                out,
            ),
            Interaction::Navigating(mut navigation) => {
                let goes_on = navigation.handle(view, now, self.modifiers, event, out);
                if goes_on {
                    Interaction::Navigating(navigation)
                } else {
                    Interaction::Idle
                }
            }
        };
        self.keep_repeating(view, now, out.len() > commands_before, out);
    }

    /// A gesture that has just acted waits a whole beat, so a stroke that moves gets nothing extra.
    fn keep_repeating(
        &mut self,
        view: &View,
        now: Duration,
        has_acted: bool,
        out: &mut Vec<AnyCommand>,
    ) {
        self.repeat_at = match (&mut self.interaction, self.repeat_at) {
            (Interaction::Idle | Interaction::Navigating(_), _) => None,
            _ if !view.tool().repeats(view) => None,
            (Interaction::Pressed(_), due) => due.or(Some(now + REPEAT_DELAY)),
            (Interaction::Dragging(..), Some(due)) if now < due && !has_acted => Some(due),
            (Interaction::Dragging(gesture, _), _) => {
                out.extend((!has_acted).then(|| gesture.repeat(view)).flatten());
                Some(now + REPEAT_BEAT)
            }
        };
    }

    pub fn hints(&self, view: &View) -> Vec<Hint> {
        match &self.interaction {
            Interaction::Dragging(gesture, _) => [gesture.hints(), &[("Esc", "Cancel")]].concat(),
            Interaction::Navigating(navigation) => navigation.hints().to_vec(),
            _ if view.tab.is_camera_steered() => view.tool().hints(view).to_vec(),
            _ => {
                let own = view.tool().hints(view);
                let is_free = |hint: &&Hint| own.iter().all(|taken| taken.0 != hint.0);
                own.iter()
                    .chain(navigation::idle_hints(view).iter().filter(is_free))
                    .copied()
                    .collect()
            }
        }
    }

    pub fn cursor(&self, view: &View) -> Option<Cursor> {
        match &self.interaction {
            Interaction::Navigating(navigation) => {
                navigation.has_moved().then_some(Cursor::Grabbing)
            }
            Interaction::Dragging(..) => None,
            _ if axis_widget::contains(view, self.pointer?) => Some(Cursor::Hand),
            _ => Handle::under(&view.handles(), view.style, self.pointer?)
                .map(|handle| handle.cursor)
                .or(view.tool().cursor(view)),
        }
    }

    pub fn paint(&self, view: &View, painter: &mut Painter) {
        let drag = if let Interaction::Dragging(gesture, input) = &self.interaction {
            Some((gesture, input))
        } else {
            None
        };
        let pointer = self.free_pointer();
        let handles = if drag.is_none_or(|(gesture, _)| gesture.shows_handles()) {
            view.handles()
        } else {
            Vec::new()
        };
        let handle_id = pointer
            .and_then(|at| Handle::under(&handles, view.style, at))
            .map(|handle| handle.id);

        overlay::origin(view, painter);
        if !view.tab.is_camera_steered() {
            view.hooks()
                .for_each(|hook| hook.paint_under(view, painter));
            inspection::paint(view, painter);
        }
        view.tool().paint(
            view,
            pointer.filter(|&at| handle_id.is_none() && !axis_widget::contains(view, at)),
            painter,
        );
        view.hooks().for_each(|hook| hook.paint_over(view, painter));
        handles
            .iter()
            .for_each(|handle| handle.paint(view.style, Some(handle.id) == handle_id, painter));
        if let Some((gesture, input)) = drag
            && let Some(total) = gesture.paint(view, input, painter)
        {
            let text = if input.typed.is_empty() {
                total
            } else {
                format!("{total}   [{}]", input.typed)
            };
            painter.label(Label::Readout {
                near: input.pointer,
                text,
            });
        }
        if axis_widget::is_shown(view) {
            axis_widget::paint(view, pointer, painter);
        }
    }

    /// Draws only the guides of the drag that is under way, and returns its total so far as text.
    pub fn paint_guides(&self, view: &View, painter: &mut Painter) -> Option<String> {
        match &self.interaction {
            Interaction::Dragging(gesture, input) => gesture.paint(view, input, painter),
            _ => None,
        }
    }

    fn when_idle(
        &self,
        view: &View,
        now: Duration,
        at: Vec2,
        event: &Event,
        out: &mut Vec<AnyCommand>,
    ) -> Interaction {
        if let Event::Scrolled(Scroll::Notches(notches)) = *event
            && !self.modifiers.ctrl
            && let Some(command) = view.tool().wheel(view, notches.y)
        {
            out.push(command);
            return Interaction::Idle;
        }
        let mut zoom = |factor| out.push(SteerCamera(navigation::zoomed(view, at, factor)).into());
        match *event {
            Event::Scrolled(scroll) => zoom(zoom_factor(view.style, scroll)),
            Event::Pinched(factor) => zoom(factor),
            Event::Panned(_) | Event::Twisted(_) | Event::Swept(_) => out.extend(
                navigation::by_fingers(view, at, event).map(|camera| SteerCamera(camera).into()),
            ),
            Event::ButtonPressed(button) => {
                if let Some(navigation) = Navigation::begin(view, now, button, self.modifiers, at) {
                    return Interaction::Navigating(navigation);
                }
                let handle_id = view.handle_at(at);
                let is_double = self
                    .last_click_near(view, at)
                    .is_some_and(|then| now.saturating_sub(then) <= DOUBLE_CLICK);
                let (under, surface) = view.selectable_at(at);
                return Interaction::Pressed(Press {
                    at,
                    modifiers: self.modifiers,
                    is_double,
                    handle_id,
                    under,
                    surface,
                });
            }
            _ => {}
        }
        Interaction::Idle
    }

    fn when_pressed(
        &mut self,
        view: &View,
        now: Duration,
        press: Press,
        pointer: Vec2,
        event: &Event,
        out: &mut Vec<AnyCommand>,
    ) -> Interaction {
        let starts_drag = match event {
            Event::ButtonReleased(Button::Left) => {
                let is_on_nothing = press.under.is_empty() && press.handle_id.is_none();
                let selects = || match press.is_double
                    && is_on_nothing
                    && view.tab.panes.arrangement != Arrangement::One
                {
                    true => vec![ToggleMaximised.into()],
                    false => vec![self.selection_after(view, &press).into()],
                };
                out.extend(view.tool().click(view, &press).unwrap_or_else(selects));
                self.last_click = Some((press.at, now));
                return Interaction::Idle;
            }
            // Typing a value while holding a handle needs no movement first.
            Event::KeyPressed { .. } => press.handle_id.is_some() || !press.under.is_empty(),
            _ if self.repeat_at.is_some_and(|due| due <= now) => true,
            _ => pointer.distance(press.at) > view.style.px(DRAG_THRESHOLD),
        };
        if !starts_drag {
            return Interaction::Pressed(press);
        }
        self.last_click = None;
        let gesture = match press.handle_id {
            Some(handle_id) => (view.hooks().find_map(|hook| hook.grab(view, handle_id)))
                .or_else(|| view.tool().grab(view, &press, handle_id, out)),
            None => view.tool().begin(view, &press, out),
        };
        let input = DragInput {
            pointer,
            modifiers: self.modifiers,
            holds_vertex_key: self.holds_vertex_key,
            pressure: self.pressure,
            ..DragInput::default()
        };
        gesture.map_or(Interaction::Idle, |gesture| {
            when_dragging(view, gesture, input, event, out)
        })
    }

    /// The time of the last click, if it was near this position.
    fn last_click_near(&self, view: &View, at: Vec2) -> Option<Duration> {
        self.last_click
            .filter(|(last, _)| last.distance(at) <= view.style.px(DRAG_THRESHOLD))
            .map(|(_, then)| then)
    }

    fn selection_after(&self, view: &View, press: &Press) -> Select {
        let (selection, is_repeat) = (
            view.tab.selection(),
            self.last_click_near(view, press.at).is_some(),
        );
        let one = |address: Option<&Address>| Selection::from_iter(address.cloned());
        if press.modifiers.shift || press.modifiers.ctrl {
            return Select::Toggle(one(press.under.first()));
        }
        if press.handle_id.is_some() && !is_repeat {
            return Select::Only(selection.clone());
        }
        let current = press
            .under
            .iter()
            .position(|address| Some(address) == selection.active());
        let next = current
            .filter(|_| is_repeat)
            .and_then(|index| press.under.get(index + 1));
        Select::Only(one(next.or(press.under.first())))
    }
}

/// Lets the workbench ask whether the viewport is in a drag, and end that.
pub(crate) struct ViewportInput;

impl AppHook for ViewportInput {
    fn is_busy(&self, bench: &Workbench) -> bool {
        bench.state::<Viewport>().is_busy()
    }

    fn interrupt(&self, bench: &mut Workbench) {
        bench.state_mut::<Viewport>().interaction = Interaction::Idle;
    }
}

fn when_dragging(
    view: &View,
    mut gesture: Box<dyn Gesture>,
    mut input: DragInput,
    event: &Event,
    out: &mut Vec<AnyCommand>,
) -> Interaction {
    match event {
        Event::ButtonReleased(Button::Left)
        | Event::KeyPressed {
            key: Key::Enter, ..
        } => {
            out.push(
                gesture
                    .finish(view, &input)
                    .unwrap_or_else(|| Commit.into()),
            );
            return Interaction::Idle;
        }
        Event::ButtonPressed(Button::Right) => {
            out.push(RollBack.into());
            return Interaction::Idle;
        }
        Event::KeyPressed {
            key, text, repeat, ..
        } => match key {
            Key::Char(letter @ 'x'..='z') if !repeat => {
                let axis = *letter as usize - 'x' as usize;
                let lock = if input.modifiers.shift {
                    Lock::Plane(axis)
                } else {
                    Lock::Axis(axis)
                };
                input.lock = (input.lock != Some(lock)).then_some(lock);
            }
            Key::Char('d') if !repeat => input.copies ^= true,
            Key::Backspace => _ = input.typed.pop(),
            Key::Tab | Key::Space if !input.typed.is_empty() => input.typed.push(' '),
            _ => input.typed.extend(
                text.iter()
                    .flat_map(|text| text.chars())
                    .filter(|c| "0123456789.,-".contains(*c)),
            ),
        },
        Event::PointerMoved(_) | Event::ModifiersChanged(_) => {}
        &Event::Scrolled(Scroll::Notches(notches)) if gesture.wheel(notches.y) => {}
        // Releasing V changes nothing until the pointer moves, because it is usually released at
        // about the same time as the button.
        _ => return Interaction::Dragging(gesture, input),
    }
    out.extend(gesture.update(view, &input));
    Interaction::Dragging(gesture, input)
}
