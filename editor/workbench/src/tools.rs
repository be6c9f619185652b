//! What the left button does in a viewport.
//!
//! A [`Tool`] offers handles, and turns a press into a [`Gesture`]. A gesture turns the pointer
//! into one edit that holds the total from the press, so each move replaces the last, Escape can
//! take it all back, and a typed value is just another way to say the total.

pub mod faces;
pub mod gizmo;
pub mod handle;
pub mod marquee;
pub mod rotate;
pub mod ruler;
pub mod scale;
pub mod select;
pub mod translate;
pub mod watch;

use std::{any::Any, fmt};

use glam::Vec2;
use maquette_scene::{Address, Feature, Workspace};
use maquette_ui::{Cursor, Key, Modifiers};

pub use self::{
    handle::{Handle, HandleId},
    marquee::BoxSelect,
    rotate::Rotate,
    ruler::Ruler,
    scale::Scale,
    select::Select,
    translate::Move,
    watch::Watch,
};
use crate::{
    commands::{Command, Reason},
    tab::Tab,
    viewport::{Painter, View, overlay},
};

/// What the left button does. It has no state of its own.
pub trait Tool: Any + Sync {
    /// What the status bar calls it, if the user chooses it among others.
    fn title(&self) -> &'static str {
        ""
    }

    /// Whether Arrange mode's toolbar offers it. The menu has every tool.
    fn is_offered_in(&self, _workspace: Workspace) -> bool {
        true
    }

    /// Whether it has begun something that is not in the document yet.
    fn has_draft(&self, _tab: &Tab) -> bool {
        false
    }

    /// Says why it cannot be taken up, if it cannot.
    fn available(&self, _tab: &Tab) -> Result<(), Reason> {
        Ok(())
    }

    /// One list serves drawing and hit testing. Where handles overlap, the later one wins.
    fn handles(&self, _view: &View, _out: &mut Vec<Handle>) {}

    /// Starts a drag of one of this tool's handles.
    fn grab(
        &self,
        _view: &View,
        _press: &Press,
        _handle: HandleId,
        _out: &mut Vec<Command>,
    ) -> Option<Box<dyn Gesture>> {
        None
    }

    /// Starts a drag that began on no handle: it moves an object, or boxes some from empty space.
    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<Command>,
    ) -> Option<Box<dyn Gesture>> {
        translate::drag_object(view, press, out)
            .or_else(|| Some(marquee::begin(press, marquee::boxed_nodes)))
    }

    /// What a click does. `None` leaves it to select an object.
    fn click(&self, _view: &View, _press: &Press) -> Option<Vec<Command>> {
        None
    }

    /// What a right click selects before its menu opens. `None` leaves it to select an object.
    fn aim_menu(&self, _view: &View, _at: Vec2, _handle: Option<HandleId>) -> Option<Vec<Command>> {
        None
    }

    /// A key that means something to this tool just now, ahead of the keymap.
    fn key(&self, _view: &View, _key: Key) -> Option<Command> {
        None
    }

    /// What the wheel does, in place of zooming.
    fn wheel(&self, _view: &View, _notches: f32) -> Option<Command> {
        None
    }

    /// Draws what lies under the handles. There is a pointer only while it is free and on none.
    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        overlay::selection(view, painter);
        pointer
            .into_iter()
            .for_each(|pointer| overlay::hover(view, pointer, painter));
    }

    fn cursor(&self, _view: &View) -> Option<Cursor> {
        None
    }

    fn hints(&self, view: &View) -> &'static [Hint];
}

impl dyn Tool {
    pub fn is<T: Tool>(&self) -> bool {
        (self as &dyn Any).is::<T>()
    }

    /// Whether a drag that starts on an object takes hold of it.
    pub fn drags_objects(&self) -> bool {
        self.is::<Select>() || self.is::<Move>() || self.is::<Rotate>() || self.is::<Scale>()
    }
}

impl PartialEq for dyn Tool {
    fn eq(&self, other: &Self) -> bool {
        (self as &dyn Any).type_id() == (other as &dyn Any).type_id()
    }
}

impl fmt::Debug for dyn Tool {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.title())
    }
}

/// A drag that is under way.
pub trait Gesture {
    /// Follows the pointer and the keys.
    fn update(&mut self, view: &View, input: &DragInput) -> Option<Command>;

    /// What to do on release.
    fn finish(&self, _view: &View, _input: &DragInput) -> Command {
        Command::Commit
    }

    /// Draws guides, and returns the total so far in words.
    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String>;

    /// A gizmo would only be in the way of a drag, but points and markers are what is dragged.
    fn shows_handles(&self) -> bool {
        false
    }

    fn hints(&self) -> &'static [Hint];
}

/// The left button going down in a viewport.
#[derive(Clone, Debug)]
pub struct Press {
    pub at: Vec2,
    pub modifiers: Modifiers,
    pub is_double: bool,
    pub handle_id: Option<HandleId>,
    /// What a click here could select, from front to back.
    pub under: Vec<Address>,
    /// Where the first of those was met.
    pub surface: Option<glam::Vec3>,
}

/// The state of the pointer and the keys during a drag.
#[derive(Clone, Debug, Default)]
pub struct DragInput {
    pub pointer: Vec2,
    pub modifiers: Modifiers,
    pub lock: Option<Lock>,
    /// Numbers with spaces between them, one for each free axis.
    pub typed: String,
    /// Whether V is down.
    pub holds_vertex_key: bool,
    /// D switches it.
    pub copies: bool,
}

/// Set by X, Y or Z during a drag, in place of the handle's own axes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    Axis(usize),
    /// Every axis but this one.
    Plane(usize),
}

/// A key or a button, and what it does now.
pub type Hint = (&'static str, &'static str);

impl DragInput {
    /// Ctrl inverts the setting.
    pub fn snaps(&self, view: &View) -> bool {
        view.tab.tooling.snap != self.modifiers.ctrl
    }

    /// What is snapped to, unless that is the grid or nothing.
    fn feature(&self, view: &View) -> Option<Feature> {
        self.holds_vertex_key.then_some(Feature::Vertex).or(view
            .tab
            .tooling
            .snap_to
            .filter(|_| self.snaps(view)))
    }

    /// The typed numbers, or `None` while the pointer is in charge.
    pub fn values(&self) -> Option<Vec<f32>> {
        let number = |word: &str| {
            word.replace(',', ".")
                .parse()
                .ok()
                .filter(|n: &f32| n.is_finite())
        };
        let values = Vec::from_iter(self.typed.split(' ').map_while(number));
        (!values.is_empty()).then_some(values)
    }
}

impl Lock {
    pub fn axes(self) -> Vec<usize> {
        match self {
            Self::Axis(axis) => vec![axis],
            Self::Plane(normal) => (0..3).filter(|&axis| axis != normal).collect(),
        }
    }
}
