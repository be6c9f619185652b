//! A picture of the active pane, far larger than the screen's.

use std::path::PathBuf;

use glam::Vec2;
use maquette_draw::{Icon, Motion, SceneView, ViewId};
use maquette_geom::{Rect, Viewpoint};
use maquette_scene::{FileError, Graph, Outputs};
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
    formats::has_extension,
    menus::{Action, NamedCommand, ScriptInfo},
    overlays::Overlay,
    scene_sync::render_scene_for,
    workbench::Workbench,
};

const LONGER_SIDE: f32 = 4096.0;

/// Draws a view, and returns the bytes of a PNG file. It is called on a worker.
pub type ScreenshotRenderer = fn(SceneView) -> Result<Vec<u8>, String>;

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

/// Prepares to draw the active tab from a viewpoint, as its active pane would. The function that it
/// returns does the drawing, and is for a worker.
pub fn screenshot_from(
    bench: &Workbench,
    viewpoint: Viewpoint,
) -> Option<impl FnOnce() -> Result<Vec<u8>, String> + Send + use<>> {
    let (tab, render) = bench.tab().zip(bench.state::<Screenshots>().0)?;
    let (registry, background) = (bench.registry, bench.style.background);
    let document = tab.shown_document().clone();
    let (shading, edges) = (tab.panes.current().shading, Overlay::EDGES.is_shown(tab));
    Some(move || {
        render(SceneView {
            id: ViewId(0),
            viewpoint,
            render_scene: &render_scene_for(registry, &Graph::new(&document), viewpoint),
            background,
            grid: None,
            motion: Motion::Still,
            shading,
            edges,
        })
    })
}

fn save_screenshot(bench: &mut Workbench, path: PathBuf) {
    let Some(view) = bench.view() else { return };
    let shape = view.viewpoint.rect().size();
    let size = (shape / shape.max_element() * LONGER_SIDE)
        .round()
        .max(Vec2::ONE);
    let viewpoint = Viewpoint::new(*view.viewpoint.camera(), Rect::new(Vec2::ZERO, size));
    let Some(draw) = screenshot_from(bench, viewpoint) else {
        return;
    };
    let (document, name) = (view.tab.shown_document().clone(), file_name(&path));
    let save = move || {
        let failure = |cause| FileError::new(&path, cause);
        if !has_extension(&path, "png") {
            return Err(failure(
                "pictures are written as PNG, so the name must end in .png".to_owned(),
            ));
        }
        Outputs::new(&document, &path)?.write(&draw().map_err(failure)?)
    };
    bench
        .jobs
        .write(format!("Drawing {name}"), bench.now, move || {
            or_alert(save(), format!("{name} was not saved"), move |bench, ()| {
                bench.toast(
                    Severity::Info,
                    format!("Saved {name}, {} by {} pixels", size.x, size.y),
                );
            })
        });
}
