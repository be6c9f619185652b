//! A picture of the active pane, far larger than the screen's.

use std::path::PathBuf;

use glam::Vec2;
use maquette_draw::{Icon, Motion, SceneView, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_scene::{Graph, Outputs};
use maquette_ui::Severity;
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    error::{CommandResult, Reason, require},
    files::{
        dialog::{FileDialog, NewFile},
        paths::file_name,
        work::or_alert,
    },
    menus::{Action, NamedCommand, ScriptInfo},
    overlays::Overlay,
    scene_sync::render_scene_for,
    workbench::Workbench,
};

const LONGER_SIDE: f32 = 4096.0;

/// Draws a view and writes it as a PNG file. It is called on a worker.
pub type ScreenshotRenderer = fn(SceneView, Outputs) -> Result<(), String>;

/// The function that renders screenshots, if the program has supplied one.
#[derive(Default)]
pub struct Screenshots(pub Option<ScreenshotRenderer>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SaveScreenshot(pub Option<PathBuf>);

impl NamedCommand for SaveScreenshot {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "view.screenshot_to",
        example: r#""view.png""#,
        summary: "Saves a screenshot of the active pane.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.screenshot", "Save Screenshot…", Self(None))
                .icon(Icon::Camera)
                .keys("F12"),
        ]
    }
}

impl Command for SaveScreenshot {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.state::<Screenshots>().0.is_some(),
            "This editor has nothing to draw with",
        )?;
        bench.require_tab().map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let new_file = NewFile::after(bench.tab(), "png");
        let dialog = FileDialog::writing("Save a Screenshot", "Save", &["png"], new_file);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            save_screenshot(bench, path);
        }
        Ok(())
    }
}

fn save_screenshot(bench: &mut Workbench, path: PathBuf) {
    let Some((view, render_screenshot)) = bench.view().zip(bench.state::<Screenshots>().0) else {
        return;
    };
    let registry = bench.registry;
    let shape = view.viewpoint.rect().size();
    let size = (shape / shape.max_element() * LONGER_SIDE)
        .round()
        .max(Vec2::ONE);
    let viewpoint = Viewpoint::new(*view.viewpoint.camera(), Rect::new(Vec2::ZERO, size));
    let (document, background, name) = (
        view.tab.shown_document().clone(),
        view.style.background,
        file_name(&path),
    );
    let (shading, edges) = (
        view.tab.panes.current().shading,
        Overlay::EDGES.is_shown(view.tab),
    );
    bench
        .jobs
        .write(format!("Drawing {name}"), bench.now, move || {
            let render_scene = &render_scene_for(registry, &Graph::new(&document), viewpoint);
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
