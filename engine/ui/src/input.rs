//! What the platform tells a program. Positions are physical pixels from the window's top left.

use std::path::PathBuf;

use glam::{IVec2, UVec2, Vec2};
use serde::{Deserialize, Serialize};

/// One thing that has happened.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    /// Sent first, and whenever the size or the physical pixels to a logical one change.
    Resized {
        /// Of the window's inside.
        size: UVec2,
        /// Physical pixels to a logical one.
        scale: f32,
    },
    /// The pointer is now here.
    PointerMoved(Vec2),
    /// The pointer has left the window.
    PointerLeft,
    /// A button has gone down, where the pointer is.
    ButtonPressed(Button),
    /// A button has come up.
    ButtonReleased(Button),
    /// A wheel or a trackpad has scrolled.
    Scrolled(Scroll),
    /// A trackpad pinch, as a factor of magnification.
    Pinched(f32),
    /// A finger on the screen. [`Tree::touch`](crate::Tree::touch) turns these into other events.
    Touched {
        /// It stays the same until the finger lifts.
        finger: u64,
        /// What the finger has done.
        phase: Phase,
        /// Where it is.
        at: Vec2,
    },
    /// How hard the pen of the next [`Touched`](Self::Touched) presses, from 0 to 1.
    PenPressure(f32),
    /// Two fingers have moved together over a canvas.
    Panned(Vec2),
    /// Two fingers have turned clockwise over a canvas, by an angle.
    Twisted(f32),
    /// Three fingers have moved together over a canvas.
    Swept(Vec2),
    /// This many fingers, more than one, have touched and let go without moving.
    Tapped(usize),
    /// These are now held.
    ModifiersChanged(Modifiers),
    /// A key has gone down.
    KeyPressed {
        /// What the key means in the user's layout. Where that is not a Latin letter, a digit or
        /// ASCII punctuation, it is `physical`, so that shortcuts work in any layout.
        key: Key,
        /// What the key in this place means on a US keyboard.
        physical: Key,
        /// What it types, if anything.
        text: Option<String>,
        /// Whether it comes of the key being held.
        repeat: bool,
    },
    /// A key has come up.
    KeyReleased {
        /// What the key in this place means on a US keyboard.
        physical: Key,
    },
    /// Text that an input method is composing, with the byte range of its cursor. Empty text ends
    /// the composition.
    ImePreedit {
        /// What has been composed so far.
        text: String,
        /// The start and end of the cursor in it.
        cursor: Option<(usize, usize)>,
    },
    /// Text that an input method has finished.
    ImeCommit(String),
    /// The answer to [`Effects::request_paste`](crate::Effects::request_paste).
    Pasted(String),
    /// A file has been dropped on the window.
    FileDropped(PathBuf),
    /// The window has gained or lost the keyboard.
    FocusChanged(bool),
    /// The user has turned to a [side window](crate::SideWindow), or with `None` to the main one.
    WindowEntered(Option<u8>),
    /// Something has happened to the side window of this number.
    Side(u8, SideEvent),
    /// What a screen reader asks for. [`Tree::touch`](crate::Tree::touch) turns it into other events.
    Assisted(accesskit::ActionRequest),
    /// The window has been minimised or wholly covered, or can be seen again.
    Occluded(bool),
    /// The user wants the main window closed. It stays until [`Effects::quit`](crate::Effects::quit).
    CloseRequested,
    /// A time asked for has come, or a worker has something to say.
    Woken,
}

/// The buttons of a pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Button {
    /// The primary one.
    Left,
    /// The wheel.
    Middle,
    /// The one for context menus.
    Right,
}

/// The render scenes of a touch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// The finger has landed.
    Down,
    /// It has moved.
    Moved,
    /// It has lifted.
    Up,
    /// The platform has taken the touch for itself.
    Cancelled,
}

/// Positive Y is the wheel turning away from the user, which moves content down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scroll {
    /// From a wheel.
    Notches(Vec2),
    /// From a trackpad.
    Pixels(Vec2),
}

/// The keys that change what others do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Modifiers {
    /// Command on macOS.
    pub ctrl: bool,
    /// Either Shift.
    pub shift: bool,
    /// Alt, or Option.
    pub alt: bool,
}

/// A key of the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Letters are in lower case.
    Char(char),
    /// F1 and the like, by number.
    Function(u8),
    /// Esc.
    Escape,
    /// Enter or Return.
    Enter,
    /// Tab.
    Tab,
    /// The space bar.
    Space,
    /// The key that deletes backwards.
    Backspace,
    /// The key that deletes forwards.
    Delete,
    /// The left arrow.
    Left,
    /// The right arrow.
    Right,
    /// The up arrow.
    Up,
    /// The down arrow.
    Down,
    /// Home.
    Home,
    /// End.
    End,
    /// Page Up.
    PageUp,
    /// Page Down.
    PageDown,
    /// The context menu key.
    Menu,
    /// Any key that has no name here.
    Other,
}

/// What has become of a side window.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SideEvent {
    /// In physical pixels.
    Resized(UVec2),
    /// To a place on the desktop.
    Moved(IVec2),
    /// The user wants it closed, or it could not be opened.
    Closed,
}
