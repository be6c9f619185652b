//! Moving the active pane's camera. Only saving a bookmark changes the document.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Vec2, Vec3};
use maquette_draw::Icon;
use maquette_geom::{Camera, Lens, Projection, Viewpoint};
use maquette_scene::{Graph, Resource, Selection, Slot, Transaction};
use maquette_ui::Severity;
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    edit::{Applied, Edit},
    error::{CommandResult, NO_SELECTION, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    panes::home_camera,
    tab::Tab,
    viewport::framing::{focus, framing_all, framing_selection},
    workbench::Workbench,
};

/// Moves the camera as part of a pan, an orbit or a flight.
#[derive(Clone, Debug, PartialEq)]
pub struct SteerCamera(pub Camera);

impl Command for SteerCamera {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.keep_moving();
        let (now, mut to) = (bench.now, self.0);
        let pane = bench.active_tab()?.panes.current_mut();
        if to.forward() != pane.camera.forward()
            && std::mem::take(&mut pane.orbit_restores_perspective)
        {
            to.projection = Projection::Perspective;
        }
        pane.steer(to, now);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetCamera(pub Camera);

impl NamedCommand for SetCamera {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "view.set_camera",
        example: "(target: (0, 0, 0), yaw: 0.5, pitch: 0.6, distance: 12, projection: Perspective)",
        summary: "Places the active pane's camera. These two angles are in radians.",
    });
}

impl Command for SetCamera {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let camera = self.0;
        let is_sound = (camera.target + camera.yaw + camera.pitch).is_finite()
            && (1e-4..1e7).contains(&camera.distance)
            && camera.lens.is_valid();
        require(is_sound, "its numbers are out of range")?;
        SteerCamera(camera).run(bench)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Fits every pane to the selection.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameSelection;

impl NamedCommand for FrameSelection {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.frame_selection", "Frame Selection", Self)
                .icon(Icon::Focus)
                .keys("F"),
        ]
    }
}

impl Command for FrameSelection {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(!tab.selection().is_empty(), NO_SELECTION)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        frame_panes(bench, framing_selection)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Fits every pane to the document.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FrameAll;

impl NamedCommand for FrameAll {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.frame_all", "Frame All", Self)
                .icon(Icon::Maximize)
                .keys("A"),
        ]
    }
}

impl Command for FrameAll {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        frame_panes(bench, framing_all)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Zoom(pub f32);

impl NamedCommand for Zoom {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.zoom_in", "Zoom In", Self(1.5))
                .icon(Icon::ZoomIn)
                .keys("="),
            Action::new("view.zoom_out", "Zoom Out", Self(1.0 / 1.5))
                .icon(Icon::ZoomOut)
                .keys("-"),
        ]
    }
}

impl Command for Zoom {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let mut camera = bench.require_tab()?.camera();
        camera.zoom(camera.target, self.0);
        SteerCamera(camera).run(bench)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Restores the workspace's default view direction, with everything in view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResetView;

impl NamedCommand for ResetView {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.reset", "Reset View", Self).keys("Home")]
    }
}

impl Command for ResetView {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let size = bench.viewport_rect().size();
        let tab = bench.active_tab()?;
        go_to(tab, framing_all(tab, home_camera(tab.document()), size));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Moves the camera back or forwards through its history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RetraceView {
    pub backwards: bool,
}

impl NamedCommand for RetraceView {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.previous", "Previous View", Self { backwards: true })
                .keys("Alt+Left"),
            Action::new("view.next", "Next View", Self { backwards: false }).keys("Alt+Right"),
        ]
    }
}

impl Command for RetraceView {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let pane = bench.require_tab()?.panes.current();
        require(
            pane.can_retrace(self.backwards),
            "The view has been nowhere else",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        tab.panes.current_mut().retrace(self.backwards);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Moves the camera to the selection if that is out of view.
#[derive(Clone, Debug, PartialEq)]
pub struct Reveal;

impl Command for Reveal {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let rect = bench.viewport_rect();
        let tab = bench.active_tab()?;
        tab.stop_preview();
        let camera = tab.camera();
        let middle = || {
            Some(
                tab.graph()
                    .extent(tab.only_selected()?, Affine3A::IDENTITY)
                    .centre(),
            )
        };
        let element = tab.tooling.mode.selected_points(tab).first().copied();
        let is_hidden = |&target: &Vec3| {
            (Viewpoint::new(camera, rect).project(target)).is_none_or(|at| !rect.contains(at))
        };
        match element.or_else(middle).filter(is_hidden) {
            // When one level of a collection is being edited, frame that whole level.
            Some(_) if focus(tab) != Slot::ROOT => {
                go_to(tab, framing_all(tab, camera, rect.size()))
            }
            Some(target) => go_to(tab, Camera { target, ..camera }),
            None => {}
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetProjection(pub Projection);

impl NamedCommand for SetProjection {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "view.perspective",
                "Perspective",
                Self(Projection::Perspective),
            )
            .keys("Shift+P"),
            Action::new(
                "view.orthographic",
                "Orthographic",
                Self(Projection::Orthographic),
            )
            .keys("Shift+O"),
        ]
    }
}

impl Command for SetProjection {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.camera().projection == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let projection = self.0;
        go_to(
            tab,
            Camera {
                projection,
                ..tab.camera()
            },
        );
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Points the camera straight along an axis, from this end of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LookFrom(pub Vec3);

impl NamedCommand for LookFrom {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.top", "Top View (2D)", Self(Vec3::Z)).keys("Shift+T"),
            Action::new("view.front", "Front View", Self(Vec3::NEG_Y)).keys("Shift+F"),
            Action::new("view.right", "Right View", Self(Vec3::X)).keys("Shift+R"),
            Action::new("view.bottom", "Bottom View", Self(Vec3::NEG_Z)),
            Action::new("view.back", "Back View", Self(Vec3::Y)),
            Action::new("view.left", "Left View", Self(Vec3::NEG_X)),
        ]
    }
}

impl Command for LookFrom {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (side, camera) = (self.0, tab.camera());
        let pane = tab.panes.current_mut();
        pane.orbit_restores_perspective |= camera.projection == Projection::Perspective;
        let yaw = if side.z == 0.0 {
            side.x.atan2(-side.y)
        } else {
            0.0
        };
        pane.jump(Camera {
            yaw,
            pitch: side.z * FRAC_PI_2,
            projection: Projection::Orthographic,
            lens: Lens::USUAL,
            ..camera
        });
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScaleFlySpeed(pub f32);

impl NamedCommand for ScaleFlySpeed {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("view.fly_faster", "Fly Faster", Self(2.0)),
            Action::new("view.fly_slower", "Fly Slower", Self(0.5)),
        ]
    }
}

impl Command for ScaleFlySpeed {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let speed = &mut bench.active_tab()?.tooling.fly_speed;
        *speed = (*speed * self.0).clamp(0.01, 50.0);
        Ok(())
    }
}

/// Makes an action for each bookmark. Names and titles must be static, so the numbers go into them
/// as the program is compiled. In the keys, `#` stands for the number.
macro_rules! bookmark_actions {
    ($name:literal, $title:literal, $keys:literal) => {
        bookmark_actions!($name, $title, $keys, 1 2 3 4 5 6 7 8 9)
    };
    ($name:literal, $title:literal, $keys:literal, $($n:literal)*) => {
        vec![$(
            Action::new(concat!($name, $n), concat!($title, $n), Self($n))
                .keys(&$keys.replace('#', concat!($n)))
        ),*]
    };
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GoToBookmark(pub u8);

impl NamedCommand for GoToBookmark {
    fn actions() -> Vec<Action> {
        bookmark_actions!("bookmark.go_", "Go to View ", "# Alt+#")
    }
}

impl Command for GoToBookmark {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(
            tab.document().bookmark(self.0).is_some(),
            "No view is saved under this number",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        if let Some((_, camera)) = tab.document().bookmark(self.0) {
            go_to(tab, camera);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SaveBookmark(pub u8);

impl NamedCommand for SaveBookmark {
    fn actions() -> Vec<Action> {
        bookmark_actions!("bookmark.save_", "Save as View ", "Ctrl+#")
    }
}

impl Command for SaveBookmark {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (number, camera) = (self.0, bench.require_tab()?.camera());
        bench.edit(&SetBookmark(number, camera), None)?;
        bench.toast(
            Severity::Info,
            format!("Saved view {number}. Press {number} to come back."),
        );
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq)]
struct SetBookmark(u8, Camera);

impl Edit for SetBookmark {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let bookmark = Resource::Bookmark(self.0, self.1);
        match tx.bookmark(self.0) {
            Some((id, _)) => tx.set_resource(id, bookmark),
            None => tx.add_singleton(&bookmark.title(), bookmark),
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Save view {}", self.0)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn frame_panes(bench: &mut Workbench, framing: fn(&Tab, Camera, Vec2) -> Camera) -> CommandResult {
    let rects = bench.screen.pane_rects;
    let tab = bench.active_tab()?;
    for pane in tab.shown_panes() {
        let framed = framing(tab, tab.panes.get(pane).camera, rects[pane].size());
        tab.panes.get_mut(pane).jump(framed);
    }
    Ok(())
}

fn go_to(tab: &mut Tab, camera: Camera) {
    let pane = tab.panes.current_mut();
    pane.orbit_restores_perspective = false;
    pane.jump(camera);
}

/// What Enter or a double click does to a row of the hierarchy. It frames the selection, unless a feature gives it
/// another meaning.
#[derive(Clone, Debug, PartialEq)]
pub struct OpenSelection;

impl Command for OpenSelection {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        FrameSelection.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        FrameSelection.run(bench)
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
