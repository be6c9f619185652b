//! A level that is seen from outside is shown without the fog and the gloom that would hide it.

use maquette_geom::Projection;
use maquette_scene::{Slot, Workspace};
use maquette_workbench::{objects::lighting::atmosphere, overlays::Overlay, tab::Tab};

pub const CLEAR_OVERVIEW: Overlay =
    Overlay::on("overlay.clear_overview", "Clear Fog and Gloom from Afar");

/// Whether the camera is outside a level that sets its own atmosphere, and nobody is working on that.
pub fn is_overview(tab: &Tab) -> bool {
    let (camera, mode) = (tab.camera(), tab.tooling.mode);
    let is_outside = || {
        camera.projection == Projection::Orthographic
            || tab.graph().bounds().distance_to(camera.eye()) > 0.0
    };
    tab.tooling.workspace == Workspace::Level
        && CLEAR_OVERVIEW.is_shown(tab)
        && !mode.shows_true_light()
        && atmosphere(&tab.graph()[Slot::ROOT].node) != (None, None)
        && is_outside()
}
