//! Previews, which show a document being played or animated. They never change it.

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

    /// The tool that handles the left button and gives the status bar its hints.
    fn tool(&self) -> &'static dyn Tool;

    /// The command that a general one, such as Undo or Escape's Select None, is redirected to
    /// during the preview.
    fn meaning(&self, command: &AnyCommand) -> Option<AnyCommand>;

    /// How the preview takes over the viewport, if it is interactive.
    fn game(&self) -> Option<Game> {
        None
    }

    /// Whether the preview is animated, so that it needs a frame at every tick.
    fn is_moving(&self) -> bool {
        false
    }

    /// When the preview next needs to be woken, if it is not animated continuously.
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

/// How an interactive preview takes over the viewport, which then has no grid and no tools.
#[derive(Clone, Copy)]
pub struct Game {
    /// What the status bar says.
    pub status: &'static str,
    /// The pane that the game is played in. `None` means the active pane, with the others hidden.
    pub pane: Option<usize>,
    /// The camera that the pane gets back when the game stops.
    pub camera_before: Camera,
    /// Whether the game moves the camera itself, so that the camera controls should not be offered.
    pub steers_camera: bool,
}
