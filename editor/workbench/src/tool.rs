//! What the left button does in a viewport.
//!
//! A [`Tool`] offers handles, and turns a press into a [`Gesture`]. A gesture turns the pointer
//! into one edit that holds the total from the press, so each move replaces the last, Escape can
//! take it all back, and a typed value is just another way to say the total.

use std::{any::Any, fmt};

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Viewpoint;
use maquette_scene::{Address, Feature, Workspace};
use maquette_ui::{Cursor, Key, Modifiers};

use crate::{
    command::AnyCommand,
    error::Reason,
    hooks::ViewportHook,
    tab::Tab,
    tools::handle::{Handle, HandleId, Lock},
    viewport::{painter::Painter, style::ViewportStyle},
};

/// What the left button does in a viewport. A tool has no state of its own.
pub trait Tool: Any + Sync {
    /// The tool's name in the status bar, if it is one that the user can choose.
    fn title(&self) -> &'static str {
        ""
    }

    /// Whether Arrange mode's toolbar offers the tool in a workspace. The menu always has every
    /// tool.
    fn is_offered_in(&self, _workspace: Workspace) -> bool {
        true
    }

    /// Whether it is the first tool of a document of this workspace.
    fn is_first_in(&self, _workspace: Workspace) -> bool {
        false
    }

    /// Whether a drag that starts on an object takes hold of that object.
    fn drags_objects(&self) -> bool {
        false
    }

    /// Whether the tool's gizmo has its own setting for axes, which defaults to the object's.
    fn has_own_axes(&self) -> bool {
        false
    }

    /// Whether the tool has unfinished input that is not in the document yet.
    fn has_draft(&self, _tab: &Tab) -> bool {
        false
    }

    /// Says why the tool cannot be chosen, if it cannot.
    fn available(&self, _tab: &Tab) -> Result<(), Reason> {
        Ok(())
    }

    /// Lists its handles, both for drawing and for hit testing. Where handles overlap, the later one wins.
    fn handles(&self, _view: &View, _out: &mut Vec<Handle>) {}

    /// Starts a drag of one of this tool's handles.
    fn grab(
        &self,
        _view: &View,
        _press: &Press,
        _handle: HandleId,
        _out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        None
    }

    /// Starts a drag that began on no handle.
    fn begin(
        &self,
        _view: &View,
        _press: &Press,
        _out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        None
    }

    /// Whether its gesture goes on while the button is held and the pointer is still.
    fn repeats(&self, _view: &View) -> bool {
        false
    }

    /// The commands for a click. With `None`, the click selects an object.
    fn click(&self, _view: &View, _press: &Press) -> Option<Vec<AnyCommand>> {
        None
    }

    /// The commands that select something before a context menu opens. With `None`, the right click
    /// selects an object.
    fn aim_menu(
        &self,
        _view: &View,
        _at: Vec2,
        _handle: Option<HandleId>,
    ) -> Option<Vec<AnyCommand>> {
        None
    }

    /// The command for a key that the tool handles at the moment. It takes priority over the
    /// keymap.
    fn key(&self, _view: &View, _key: Key) -> Option<AnyCommand> {
        None
    }

    /// What the wheel does, in place of zooming.
    fn wheel(&self, _view: &View, _notches: f32) -> Option<AnyCommand> {
        None
    }

    /// Draws what lies under the handles. `pointer` is `None` during a drag or over a handle.
    fn paint(&self, _view: &View, _pointer: Option<Vec2>, _painter: &mut Painter) {}

    fn cursor(&self, _view: &View) -> Option<Cursor> {
        None
    }

    fn hints(&self, view: &View) -> &'static [Hint];
}

impl dyn Tool {
    pub fn is<T: Tool>(&self) -> bool {
        (self as &dyn Any).is::<T>()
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
pub trait Gesture: Send {
    /// Follows the pointer and the keys.
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand>;

    /// What to do at each beat while the pointer is still, if its tool [repeats](Tool::repeats).
    fn repeat(&mut self, _view: &View) -> Option<AnyCommand> {
        None
    }

    /// Notes a turn of the wheel, and returns whether the gesture has a use for it.
    fn wheel(&mut self, _notches: f32) -> bool {
        false
    }

    /// What to do on release, in place of committing the open step.
    fn finish(&self, _view: &View, _input: &DragInput) -> Option<AnyCommand> {
        None
    }

    /// Draws guides, and returns the drag's total so far as text.
    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String>;

    /// Whether the tool's handles stay on screen. A gizmo would only be in the way, but points and
    /// markers are what is dragged.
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
    /// Where the pointer's ray meets the frontmost thing under it.
    pub surface: Option<glam::Vec3>,
}

/// The state of the pointer and the keys during a drag.
#[derive(Clone, Debug, Default)]
pub struct DragInput {
    pub pointer: Vec2,
    pub modifiers: Modifiers,
    pub lock: Option<Lock>,
    /// The numbers typed so far, one for each free axis, with spaces between them.
    pub typed: String,
    /// Whether V is down.
    pub holds_vertex_key: bool,
    /// Whether the drag moves copies. D switches this on and off.
    pub copies: bool,
    /// How hard a pen is pressing, from 0 to 1. A mouse has no pressure.
    pub pressure: Option<f32>,
}

/// A key or a button, and what it does now.
pub type Hint = (&'static str, &'static str);

impl DragInput {
    /// The share of a brush's strength to use. A pen gives all of it from half of its greatest
    /// pressure, which is what some screens report for a finger.
    pub fn strength(&self) -> f32 {
        self.pressure
            .map_or(1.0, |pressure| (2.0 * pressure).clamp(0.05, 1.0))
    }

    /// Whether the drag snaps. Ctrl inverts the setting.
    pub fn snaps(&self, view: &View) -> bool {
        view.tab.tooling.snap != self.modifiers.ctrl
    }

    /// The kind of feature that the drag snaps to, or `None` if it snaps to the grid or not at all.
    pub(crate) fn feature(&self, view: &View) -> Option<Feature> {
        self.holds_vertex_key.then_some(Feature::Vertex).or(view
            .tab
            .tooling
            .snap_to
            .filter(|_| self.snaps(view)))
    }

    /// The typed numbers, or `None` while the pointer controls the drag.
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

/// A tool that Arrange mode offers, with its item in the Tools menu.
#[derive(Clone, Copy)]
pub struct ToolInfo {
    /// The name of the command that chooses the tool.
    pub name: &'static str,
    pub title: &'static str,
    pub icon: Icon,
    /// The usual keys, with spaces between them.
    pub keys: &'static str,
    pub tool: &'static dyn Tool,
}

/// A tab as one of its panes shows it. This is all that a tool may look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tab: &'a Tab,
    pub viewpoint: Viewpoint,
    pub style: &'a ViewportStyle,
    pub shows_other_markers: bool,
}

impl View<'_> {
    pub fn tool(&self) -> &'static dyn Tool {
        let tab = self.tab;
        (tab.preview.as_ref().map(|preview| preview.tool()))
            .or_else(|| self.hooks().find_map(|hook| hook.tool(tab)))
            .unwrap_or_else(|| tab.tooling.mode.tool(&tab.tooling))
    }

    pub(crate) fn hooks(&self) -> impl Iterator<Item = &'static dyn ViewportHook> + use<> {
        self.tab.registry.all().iter().copied()
    }

    /// Whether a right click opens a menu.
    pub fn has_menu(&self) -> bool {
        self.tab.preview.is_none() && !self.tab.tooling.mode.is_flat()
    }

    pub fn handles(&self) -> Vec<Handle> {
        let mut handles = Vec::new();
        self.hooks()
            .for_each(|hook| hook.handles(self, &mut handles));
        self.tool().handles(self, &mut handles);
        handles
    }

    pub fn handle_at(&self, pixel: Vec2) -> Option<HandleId> {
        Handle::under(&self.handles(), self.style, pixel).map(|handle| handle.id)
    }
}
