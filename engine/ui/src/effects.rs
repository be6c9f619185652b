//! What a program asks of the platform.

use std::time::Duration;

use glam::IVec2;
use maquette_geom::Rect;

/// The answer to one event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Effects {
    /// The next frame would differ from the last.
    pub redraw: bool,
    /// The shape that the pointer should have.
    pub cursor: Cursor,
    /// Where the caret is, while text is being edited. Input methods are off otherwise.
    pub caret: Option<Rect>,
    /// Text for the clipboard.
    pub copy: Option<String>,
    /// Asks for the clipboard, which arrives as [`Event::Pasted`](crate::Event::Pasted).
    pub request_paste: bool,
    /// When to send [`Event::Woken`](crate::Event::Woken). It replaces any earlier request.
    pub wake_at: Option<Duration>,
    /// A new title for the window.
    pub title: Option<String>,
    /// Every window that should be open beside the main one.
    pub windows: Vec<SideWindow>,
    /// The side window that has the keyboard focus, if it is not the main one.
    pub focused_window: Option<u8>,
    /// Something is being dragged that could be dropped in another of the program's windows.
    pub is_carrying: bool,
    /// A dialog is open in the main window, which the side windows must not cover.
    pub has_dialog: bool,
    /// Whether the program should end.
    pub quit: bool,
}

/// The shapes of the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cursor {
    /// The usual one.
    #[default]
    Arrow,
    /// Over text that can be edited.
    Text,
    /// Over something to click or drag, such as a handle.
    Hand,
    /// Over something that can be moved.
    Move,
    /// While something is carried, or a view is dragged.
    Grabbing,
    /// For choosing an exact place.
    Crosshair,
    /// Over an edge or a number that is dragged left and right.
    ResizeHorizontal,
    /// Over an edge that moves up and down.
    ResizeVertical,
    /// Top left to bottom right.
    ResizeFalling,
    /// Bottom left to top right.
    ResizeRising,
    /// Where what is carried cannot go.
    Forbidden,
}

/// A window that the platform should have open.
#[derive(Clone, Debug, PartialEq)]
pub struct SideWindow {
    /// What events call it.
    pub number: u8,
    /// For its title bar.
    pub title: String,
    /// The part of each frame that it shows, and where its pointer positions belong.
    pub area: Rect,
    /// Where on the desktop it should open.
    pub place: Option<IVec2>,
}
