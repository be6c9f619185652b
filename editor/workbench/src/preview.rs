//! Views of a document in use. They read it and never change it.

use std::{any::Any, time::Duration};

use maquette_draw::RenderScene;
use maquette_geom::Camera;
use maquette_scene::Graph;
use maquette_ui::Ui;

use crate::{command::AnyCommand, tab::Tab, tool::Tool, workbench::Workbench};

/// What a viewport can show in place of its document. An edit ends it.
pub trait Preview: Any + Send {
    /// The graph of the copy that is shown.
    fn graph(&self) -> &Graph;

    fn render_scene(&self) -> &RenderScene;

    /// What the left button does, and what the status bar says of the keys.
    fn tool(&self) -> &'static dyn Tool;

    /// What a general command, such as Undo or the Select None of Escape, stands for in it.
    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand>;

    /// How it takes over the viewport, if the user plays it and not only watches it.
    fn game(&self) -> Option<Game> {
        None
    }

    /// Whether it changes with no input, so that it needs a frame at every tick.
    fn is_moving(&self) -> bool {
        false
    }

    /// When it next needs to be woken, if it is not moving all the time.
    fn due(&self) -> Option<Duration> {
        None
    }

    /// Declares what floats over a game's viewport.
    fn viewport_ui(&self, _ui: &mut Ui) {}

    /// Declares what a game has in place of the inspector.
    fn inspector_ui(
        &self,
        _ui: &mut Ui,
        _bench: &Workbench,
        _tab: &Tab,
        _out: &mut Vec<AnyCommand>,
    ) {
    }
}

/// How a preview that is played takes over the viewport. It has no grid and no tools.
#[derive(Clone, Copy)]
pub struct Game {
    /// What the status bar says.
    pub status: &'static str,
    /// The pane that it is played in, or `None` if that is whichever is active and no other is shown.
    pub pane: Option<usize>,
    /// The camera that the pane gets back when the game stops.
    pub camera_before: Camera,
    /// Whether the game moves the camera itself, so that nothing should offer to.
    pub steers_camera: bool,
}
