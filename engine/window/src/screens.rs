//! The main window and those beside it, which all show parts of one frame.

use std::time::Instant;

use glam::Vec2;
use maquette_draw::Frame;
use maquette_render::{Presented, RenderError};
use maquette_ui::Effects;
use winit::window::WindowId;

use crate::screen::Screen;

/// The main one is first.
#[derive(Default)]
pub struct Screens {
    pub open: Vec<Screen>,
    is_carrying: bool,
    /// Where on the desktop the pointer was, if it was carrying something when it last moved.
    pub carried_to: Option<Vec2>,
    /// The side window that last got the keyboard, or was last asked to take it.
    focused: Option<u8>,
    is_active: bool,
    has_dialog: bool,
}

impl Screens {
    pub fn find(&mut self, id: WindowId) -> Option<&mut Screen> {
        self.open.iter_mut().find(|screen| screen.id() == id)
    }

    /// Notes that the platform has given a window the keyboard. The program then follows it there,
    /// which must not be taken for a request: two such echoes would chase each other for ever.
    pub fn note_focus(&mut self, number: Option<u8>) {
        self.focused = number;
    }

    /// Whether the user is in one of the program's windows.
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    /// Notes whether the user is in one of the program's windows.
    pub fn set_active(&mut self, is_active: bool) {
        self.is_active = is_active;
        self.stack();
    }

    /// Side windows stay over the main one while the user is in the program, unless they could hide a dialog.
    fn stack(&self) {
        let is_on_top = self.is_active && !self.has_dialog;
        self.open.iter().for_each(|screen| screen.float(is_on_top));
    }

    /// Closes the side windows that are no longer wanted.
    pub fn apply(&mut self, effects: &Effects) {
        self.is_carrying = effects.is_carrying;
        if std::mem::replace(&mut self.has_dialog, effects.has_dialog) != effects.has_dialog {
            self.stack();
            if let [main, _, ..] = &self.open[..]
                && self.has_dialog
                && self.is_active
            {
                // That raises it too.
                main.take_keyboard();
            }
        }
        if std::mem::replace(&mut self.focused, effects.focused_window) != effects.focused_window {
            self.open
                .iter()
                .filter(|screen| screen.number() == self.focused)
                .for_each(Screen::take_keyboard);
        }
        self.open.retain(|screen| {
            screen
                .number()
                .is_none_or(|number| effects.windows.iter().any(|side| side.number == number))
        });
        self.open
            .iter_mut()
            .for_each(|screen| screen.apply(effects));
    }

    /// A position in a window, as one in the program's plane. A window keeps the pointer through a
    /// drag, so what is carried out of one has to be followed into another.
    pub fn locate(&mut self, id: WindowId, at: Vec2) -> Vec2 {
        let Some(own) = self.open.iter().find(|screen| screen.id() == id) else {
            return at;
        };
        let here = own.origin() + at;
        self.carried_to = self.is_carrying.then(|| Some(own.place()? + at)).flatten();
        if !self.is_carrying || own.area().contains(here) {
            return here;
        }
        let there = |other: &Screen| {
            Some(other.origin() + own.place()? + at - other.place()?)
                .filter(|&there| other.area().contains(there))
        };
        self.open.iter().rev().find_map(there).unwrap_or(here)
    }

    /// Every window is drawn, and the worst that happened is returned.
    pub fn show(&mut self, frame: &Frame, started: Instant) -> Result<Presented, RenderError> {
        let is_shared = self.open.len() > 1;
        let mut worst = Ok(Presented::Shown);
        for screen in &mut self.open {
            let shown = screen.show(frame, is_shared, started);
            if let Ok(Presented::Shown | Presented::Hidden) = worst {
                worst = shown;
            }
        }
        worst
    }
}
