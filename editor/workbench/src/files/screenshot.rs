//! A picture of the active pane, far larger than the screen's.

use std::path::PathBuf;

use glam::Vec2;
use maquette_draw::{Motion, SceneView, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_scene::{Graph, Outputs};
use maquette_ui::Severity;

use super::{file_name, or_alert};
use crate::{Workbench, scene_sync::render_scene_of, tooling::Overlay};

const LONGER_SIDE: f32 = 4096.0;

/// Draws a view and writes it as a PNG file. It is called on a worker.
pub type ScreenshotRenderer = fn(SceneView, Outputs) -> Result<(), String>;

pub(super) fn save_screenshot(bench: &mut Workbench, path: PathBuf) {
    let Some((view, render_screenshot)) = bench.view().zip(bench.files.screenshot_renderer) else {
        return;
    };
    let shape = view.viewpoint.rect().size();
    let size = (shape / shape.max_element() * LONGER_SIDE)
        .round()
        .max(Vec2::ONE);
    let viewpoint = Viewpoint::new(*view.viewpoint.camera(), Rect::new(Vec2::ZERO, size));
    let (document, background, name) = (
        view.tab.document().clone(),
        view.style.background,
        file_name(&path),
    );
    let (shading, edges) = (
        view.tab.panes.current().shading,
        view.tab.tooling.shows(Overlay::Edges),
    );
    bench
        .jobs
        .write(format!("Drawing {name}"), bench.now, move || {
            let render_scene = &render_scene_of(&Graph::new(&document));
            let scene = SceneView {
                id: ViewId(0),
                viewpoint,
                render_scene,
                background,
                grid: None,
                motion: Motion::Still,
                shading,
                edges,
            };
            or_alert(
                Outputs::new(&document, &path)
                    .map_err(|error| error.to_string())
                    .and_then(|outputs| render_screenshot(scene, outputs)),
                format!("{name} was not saved"),
                move |bench, ()| {
                    bench.toast(
                        Severity::Info,
                        format!("Saved {name}, {} by {} pixels", size.x, size.y),
                    );
                },
            )
        });
}
