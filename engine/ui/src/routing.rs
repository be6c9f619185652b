//! Who gets an event: a drag in progress, an open menu, or the widget under the pointer.

mod hover;

use std::time::Duration;

use glam::Vec2;
use maquette_draw::ViewId;

use crate::{
    Button, Cursor, Event, Key, Scroll, Tree, WidgetId,
    node::{LayerKind, Sense},
    paint::scroll_bar,
    signal::{Click, Signal},
    style::snap,
    tree::Stale,
};

/// Where an event went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Routed {
    /// A widget took it, or a dialog or menu kept it from the rest.
    Used,
    /// It is for this canvas. The same event may have ended an edit in a field, so build for as
    /// long as [`Tree::wants_build`] before acting on it.
    Canvas(ViewId),
    /// No widget wants it: a key for the keymap, or news of the window.
    Unused,
}

#[derive(Default)]
pub(crate) struct Pointer {
    pub at: Option<Vec2>,
    /// The topmost node under the pointer that is not see-through.
    pub over: Option<WidgetId>,
    /// The control that a press would go to.
    pub hot: Option<WidgetId>,
    /// The node whose scroll bar is hovered or held.
    pub scroll_bar: Option<WidgetId>,
    /// A pixel that belongs to a canvas, whatever lies there.
    pub lent: Option<(Vec2, WidgetId)>,
    capture: Option<Capture>,
    last_press: Option<(Duration, Click)>,
}

/// Who has the pointer from a press to its release.
#[derive(Clone, Copy)]
enum Capture {
    Control {
        id: WidgetId,
        press: Click,
        is_dragging: bool,
    },
    /// `grip` is the distance from the top of the thumb to the pointer.
    Thumb { id: WidgetId, grip: f32 },
    /// `held` has a bit for each button.
    Canvas { view: ViewId, held: u8 },
}

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
/// How far a click may wander, in logical pixels.
const SLOP: f32 = 4.0;
const ROWS_PER_NOTCH: f32 = 3.0;

impl Pointer {
    pub fn pressed(&self) -> Option<WidgetId> {
        match self.capture {
            Some(Capture::Control { id, .. }) => Some(id),
            _ => None,
        }
    }

    pub fn is_captured(&self) -> bool {
        self.capture.is_some()
    }
}

impl Tree {
    /// Routes an event. What it does to a widget comes out of the builds that follow.
    pub fn handle(&mut self, now: Duration, event: &Event) -> Routed {
        match event {
            Event::PointerMoved(at) if at.is_finite() => return self.move_pointer(*at),
            Event::ButtonPressed(button) => return self.press(now, *button),
            Event::ButtonReleased(button) => return self.release(*button),
            Event::Scrolled(scroll) => return self.scroll(*scroll),
            Event::Pinched(_) | Event::Panned(_) | Event::Twisted(_) | Event::Swept(_) => {
                return self.route_pointer();
            }
            Event::KeyPressed { key, text, .. } => return self.press_key(*key, text.as_deref()),
            Event::KeyReleased { .. } => {
                let canvas = self.captured_canvas().or(self.focused_canvas());
                return canvas.map_or(Routed::Unused, Routed::Canvas);
            }
            Event::ImePreedit { text, cursor } => {
                return self.send_to_field(Signal::Preedit(text.clone(), *cursor));
            }
            Event::ImeCommit(text) | Event::Pasted(text) => {
                return self.send_to_field(Signal::Insert(text.clone()));
            }
            Event::Resized { size, scale } => {
                self.size = *size;
                self.scale = if scale.is_finite() {
                    scale.clamp(0.25, 8.0)
                } else {
                    1.0
                };
                self.stale = Stale::ALL;
                self.picture.damage.add(self.window());
            }
            // A drag goes on outside the window.
            Event::PointerLeft if !self.pointer.is_captured() => {
                self.pointer.at = None;
                self.update_hover();
            }
            Event::ModifiersChanged(modifiers) => self.modifiers = *modifiers,
            Event::FocusChanged(false) => {
                self.cancel_drag();
                self.close_menu();
                self.modifiers = Default::default();
            }
            Event::WindowEntered(number) => self.enter_window(*number),
            Event::Woken => self.stale.build = true,
            _ => {}
        }
        Routed::Unused
    }

    /// Where the pointer is, unless it has left the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer.at
    }

    /// The canvas that has the pointer, by capture or by lying under it.
    pub fn hovered_canvas(&self) -> Option<ViewId> {
        self.captured_canvas()
            .or_else(|| self.canvas_of(self.pointer.hot?))
    }

    /// Whether a widget other than a canvas is being dragged.
    pub fn is_dragging(&self) -> bool {
        matches!(
            self.pointer.capture,
            Some(Capture::Control {
                is_dragging: true,
                ..
            })
        )
    }

    /// Whether a button is down, or a menu or a popup is open.
    pub fn is_engaged(&self) -> bool {
        self.pointer.is_captured()
            || self.menu.is_some()
            || self.focus_scope().kind == LayerKind::Popup
    }

    /// Whether a card or a tab is being dragged.
    pub fn is_carrying(&self) -> bool {
        self.is_dragging()
            && self
                .pointer
                .pressed()
                .and_then(|id| self.nodes.get(id))
                .is_some_and(|node| node.behaviour.is_carried)
    }

    pub(crate) fn cursor(&self) -> Cursor {
        let control = self.pointer.pressed().or(self.pointer.hot);
        let node = control
            .and_then(|id| self.nodes.get(id))
            .filter(|node| !node.disabled);
        node.map_or(Cursor::Arrow, |node| node.behaviour.cursor)
    }

    pub(crate) fn canvas_of(&self, id: WidgetId) -> Option<ViewId> {
        match self.nodes.get(id)?.behaviour.sense {
            Sense::Canvas(view) => Some(view),
            _ => None,
        }
    }

    fn captured_canvas(&self) -> Option<ViewId> {
        match self.pointer.capture {
            Some(Capture::Canvas { view, .. }) => Some(view),
            _ => None,
        }
    }

    fn route_pointer(&self) -> Routed {
        self.hovered_canvas().map_or(Routed::Used, Routed::Canvas)
    }

    fn move_pointer(&mut self, to: Vec2) -> Routed {
        let travel = to - self.pointer.at.replace(to).unwrap_or(to);
        match &mut self.pointer.capture {
            Some(Capture::Control {
                id,
                press,
                is_dragging,
            }) => {
                let (id, from) = (*id, press.at);
                let drags = self
                    .nodes
                    .get(id)
                    .is_some_and(|node| node.behaviour.sense == Sense::Drag);
                *is_dragging |=
                    drags && press.button == Button::Left && from.distance(to) > SLOP * self.scale;
                if *is_dragging {
                    self.send(id, Signal::Drag { from, to });
                }
            }
            &mut Some(Capture::Thumb { id, grip }) => self.drag_thumb(id, to.y - grip),
            _ => {}
        }
        self.update_hover();
        self.point_in_menu(travel);
        let routed = self.route_pointer();
        // Rows and tooltips follow the pointer within a single node.
        self.stale.build |= routed == Routed::Used;
        routed
    }

    fn drag_thumb(&mut self, id: WidgetId, top: f32) {
        if let Some(node) = self.nodes.get(id)
            && let Some((track, thumb)) = scroll_bar(node, &self.theme, self.scale)
        {
            let share = (top - track.min.y) / (track.size().y - thumb.size().y).max(1.0);
            self.scroll_to(id, f64::from(share) * node.overflow());
        }
    }

    fn press(&mut self, now: Duration, button: Button) -> Routed {
        match &mut self.pointer.capture {
            Some(Capture::Canvas { view, held }) => {
                *held |= 1 << button as u8;
                return Routed::Canvas(*view);
            }
            // The same button again means that its release was lost.
            Some(Capture::Control { press, .. }) if press.button != button => return Routed::Used,
            Some(_) => self.cancel_drag(),
            None => {}
        }
        let Some(at) = self.pointer.at else {
            return Routed::Used;
        };
        self.stale.build = true;
        self.tooltips.dismiss();
        self.show_focus(false);
        let press = self.count_press(now, button, at);
        if self.dismiss_overlays(button) {
            return Routed::Used;
        }
        if let Some(id) = self.pointer.scroll_bar {
            if button == Button::Left {
                self.grab_thumb(id, at);
            }
            return Routed::Used;
        }
        self.point_in_menu(Vec2::ZERO);
        let control = self.pointer.hot.filter(|&id| !self.nodes[id].disabled);
        if self.pointer.over.and_then(|over| self.layer_of(over)) != Some(LayerKind::Keyboard) {
            self.keyboard
                .dismissed
                .take_if(|field| control.is_some_and(|id| self.nodes.is_within(id, *field)));
            self.focus.window = self.side_window_at(at).map(|window| window.number);
            self.focus_on_press(control);
        }
        let Some(id) = control else {
            return Routed::Used;
        };
        let sense = self.nodes[id].behaviour.sense;
        if let Sense::Canvas(view) = sense {
            self.pointer.capture = Some(Capture::Canvas {
                view,
                held: 1 << button as u8,
            });
            return Routed::Canvas(view);
        }
        let is_dragging = sense == Sense::Slide && button == Button::Left;
        self.pointer.capture = Some(Capture::Control {
            id,
            press,
            is_dragging,
        });
        if button == Button::Left {
            self.send(id, Signal::Press(press));
        }
        Routed::Used
    }

    fn count_press(&mut self, now: Duration, button: Button, at: Vec2) -> Click {
        let previous = self.pointer.last_press.filter(|(then, last)| {
            last.button == button
                && now.saturating_sub(*then) <= DOUBLE_CLICK
                && last.at.distance(at) <= SLOP * self.scale
        });
        let count = previous.map_or(1, |(_, last)| last.count.saturating_add(1));
        let press = Click {
            button,
            at,
            count,
            modifiers: self.modifiers,
        };
        self.pointer.last_press = Some((now, press));
        press
    }

    /// Closes a menu or popup that a press has missed. Returns whether that used the press up.
    fn dismiss_overlays(&mut self, button: Button) -> bool {
        let pressed_layer = self.pointer.over.and_then(|id| self.layer_of(id));
        if self.menu.is_some() && pressed_layer < Some(LayerKind::Menu) {
            self.close_menu();
            self.update_hover();
            // A right click goes on to open a menu somewhere else.
            return button != Button::Right;
        }
        let scope = self.focus_scope();
        if scope.kind == LayerKind::Popup && pressed_layer < Some(LayerKind::Popup) {
            self.commit_edit();
            self.send(scope.root, Signal::Dismiss);
            return true;
        }
        false
    }

    fn grab_thumb(&mut self, id: WidgetId, at: Vec2) {
        if let Some((_, thumb)) = scroll_bar(&self.nodes[id], &self.theme, self.scale) {
            let grip = if thumb.contains(at) {
                at.y - thumb.min.y
            } else {
                thumb.size().y * 0.5
            };
            self.pointer.capture = Some(Capture::Thumb { id, grip });
            if !thumb.contains(at) {
                self.drag_thumb(id, at.y - grip);
            }
        }
    }

    fn release(&mut self, button: Button) -> Routed {
        let mut routed = Routed::Used;
        match self.pointer.capture {
            Some(Capture::Canvas { view, held }) => {
                let held = held & !(1 << button as u8);
                self.pointer.capture = (held != 0).then_some(Capture::Canvas { view, held });
                routed = Routed::Canvas(view);
            }
            Some(Capture::Control {
                id,
                press,
                is_dragging,
            }) if press.button == button => {
                self.pointer.capture = None;
                self.stale.build = true;
                if is_dragging {
                    self.send(id, Signal::DragEnd);
                } else if let Some(hot) = self.pointer.hot
                    && (hot == id || self.layer_of(hot) == Some(LayerKind::Menu))
                {
                    self.send(hot, Signal::Click(press));
                }
            }
            Some(Capture::Thumb { .. }) if button == Button::Left => self.pointer.capture = None,
            _ => {}
        }
        self.update_hover();
        routed
    }

    fn cancel_drag(&mut self) {
        if let Some(Capture::Control {
            id,
            is_dragging: true,
            ..
        }) = self.pointer.capture.take()
        {
            self.send(id, Signal::DragCancel);
        }
        self.stale.build = true;
        self.update_hover();
    }

    fn scroll(&mut self, scroll: Scroll) -> Routed {
        let routed = self.route_pointer();
        let Some(over) = self.pointer.over.filter(|_| routed == Routed::Used) else {
            return routed;
        };
        let mut pixels = match scroll {
            Scroll::Notches(notches) => {
                notches * ROWS_PER_NOTCH * snap(self.theme.row_height(), self.scale)
            }
            Scroll::Pixels(pixels) => pixels,
        };
        let panning = self
            .nodes
            .lineage(over)
            .find(|(_, node)| node.behaviour.pans);
        if let Some(id) = panning.map(|(id, _)| id) {
            if self.modifiers.shift {
                pixels = Vec2::new(pixels.x + pixels.y, 0.0);
            }
            if pixels.x != 0.0 && pixels.x.is_finite() {
                self.send(id, Signal::Pan(pixels.x));
            }
        }
        if let Some((id, node)) = self.nodes.scroller(over) {
            self.scroll_to(id, node.scroll.offset - f64::from(pixels.y));
            self.tooltips.dismiss();
        }
        routed
    }

    fn press_key(&mut self, key: Key, text: Option<&str>) -> Routed {
        self.stale.build |= self.tooltips.dismiss();
        if let Some(view) = self.captured_canvas() {
            return Routed::Canvas(view);
        }
        if self.is_dragging() {
            if key == Key::Escape {
                self.cancel_drag();
            }
            return Routed::Used;
        }
        if self.menu_key(key) {
            return Routed::Used;
        }
        self.route_key(key, text)
    }
}
