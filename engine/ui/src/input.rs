//! What the platform tells a program. Positions are physical pixels from the window's top left.

use std::path::PathBuf;

use glam::{UVec2, Vec2};
use serde::{Deserialize, Serialize};

use crate::SideEvent;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Sent first, and whenever the size or the physical pixels to a logical one change.
    Resized {
        size: UVec2,
        scale: f32,
    },
    PointerMoved(Vec2),
    PointerLeft,
    ButtonPressed(Button),
    ButtonReleased(Button),
    Scrolled(Scroll),
    /// A trackpad pinch, as a factor of magnification.
    Pinched(f32),
    /// A finger on the screen. [`Tree::touch`](crate::Tree::touch) turns these into other events.
    Touched {
        finger: u64,
        phase: Phase,
        at: Vec2,
    },
    /// Two fingers have moved together over a canvas.
    Panned(Vec2),
    /// Two fingers have turned clockwise over a canvas, by an angle.
    Twisted(f32),
    /// Three fingers have moved together over a canvas.
    Swept(Vec2),
    /// This many fingers, more than one, have touched and let go without moving.
    Tapped(usize),
    ModifiersChanged(Modifiers),
    KeyPressed {
        /// What the key means in the user's layout. Where that is not a Latin letter, a digit or
        /// ASCII punctuation, it is `physical`, so that shortcuts work in any layout.
        key: Key,
        /// What the key in this place means on a US keyboard.
        physical: Key,
        /// What it types, if anything.
        text: Option<String>,
        repeat: bool,
    },
    KeyReleased {
        physical: Key,
    },
    /// Text that an input method is composing, with the byte range of its cursor. Empty text ends
    /// the composition.
    ImePreedit {
        text: String,
        cursor: Option<(usize, usize)>,
    },
    ImeCommit(String),
    /// The answer to [`Effects::request_paste`](crate::Effects::request_paste).
    Pasted(String),
    FileDropped(PathBuf),
    FocusChanged(bool),
    /// The user has turned to a [side window](crate::SideWindow), or with `None` to the main one.
    WindowEntered(Option<u8>),
    Side(u8, SideEvent),
    /// What a screen reader asks for. [`Tree::touch`](crate::Tree::touch) turns it into other events.
    Assisted(accesskit::ActionRequest),
    /// The window has been minimised or wholly covered, or can be seen again.
    Occluded(bool),
    CloseRequested,
    /// A time asked for has come, or a worker has something to say.
    Woken,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Down,
    Moved,
    Up,
    /// The platform has taken the touch for itself.
    Cancelled,
}

/// Positive Y is the wheel turning away from the user, which moves content down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scroll {
    Notches(Vec2),
    Pixels(Vec2),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Command on macOS.
    pub ctrl: bool,
    pub shift: bool,
    pub alt: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Letters are in lower case.
    Char(char),
    Function(u8),
    Escape,
    Enter,
    Tab,
    Space,
    Backspace,
    Delete,
    Left,
    Right,
    Up,
    Down,
    Home,
    End,
    PageUp,
    PageDown,
    Menu,
    Other,
}
