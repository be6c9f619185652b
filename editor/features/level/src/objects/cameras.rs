//! Looking through a level's cameras, and placing them by the view.

use glam::{Affine3A, FloatExt, Mat3, Quat};
use maquette_draw::Icon;
use maquette_geom::Camera;
use maquette_scene::{EditError, Graph, Selection, Slot, Transaction};
use maquette_workbench::{
    Workbench,
    command::Command,
    commands::camera::SteerCamera,
    edit::{Applied, Edit, describe},
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    objects::is_a,
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::objects::ObjectState;

const NO_CAMERA: Reason = "Select a camera";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LookThroughCamera;

impl NamedCommand for LookThroughCamera {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("camera.look_through", "Look Through Camera", Self)
                .icon(Icon::Video)
                .keys("0"),
        ]
    }
}

impl Command for LookThroughCamera {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        selected_camera(tab).map(drop).ok_or(NO_CAMERA)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let cameras = tab.objects_of("camera");
        let camera = selected_camera(tab).ok_or(NO_CAMERA)?;
        let place = cameras.iter().position(|&slot| slot == camera).unwrap_or(0);
        tab.state_mut::<ObjectState>().camera_place =
            place as f32 / (cameras.len().max(2) - 1) as f32;
        let seen = tab.graph()[camera].camera().ok_or(NO_CAMERA)?;
        tab.panes.current_mut().jump(seen);
        Ok(())
    }
}

/// Puts the view between the level's cameras, from 0 at the first to 1 at the last.
#[derive(Clone, Debug, PartialEq)]
pub struct ScrubCameras(pub f32);

impl Command for ScrubCameras {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(
            !tab.objects_of("camera").is_empty(),
            "The level has no camera",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (share, cameras) = (self.0, tab.objects_of("camera"));
        tab.state_mut::<ObjectState>().camera_place = share;
        let along = share * (cameras.len() - 1) as f32;
        let [Some(from), Some(to)] = [along.floor(), along.ceil()]
            .map(|index| tab.graph()[cameras[(index as usize).min(cameras.len() - 1)]].camera())
        else {
            return Err(NO_CAMERA.into());
        };
        bench.run(SteerCamera(between(from, to, along.fract())));
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MoveCameraToView;

impl NamedCommand for MoveCameraToView {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "camera.move_to_view",
            "Move Camera to View",
            Self,
        )]
    }
}

impl Command for MoveCameraToView {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        selected_camera(tab).map(drop).ok_or(NO_CAMERA)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (camera, basis) = (tab.camera(), tab.camera().basis());
        let frame = Affine3A::from_mat3_translation(
            Mat3::from_cols(basis.x_axis, -basis.z_axis, basis.y_axis),
            camera.eye(),
        );
        bench.try_run(PutAt(frame))?;
        Ok(())
    }
}

/// Sets the selected node's world transform.
#[derive(Clone, Debug, PartialEq)]
struct PutAt(Affine3A);

impl Edit for PutAt {
    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        tx.place(targets.active().ok_or(EditError::Gone)?, self.0)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Move {}", describe(graph, targets))
    }
}

pub fn selected_camera(tab: &Tab) -> Option<Slot> {
    tab.only_selected()
        .filter(|&slot| is_a(&tab.graph()[slot].node, "camera"))
}

/// The view part of the way from one camera to another.
fn between(from: Camera, to: Camera, share: f32) -> Camera {
    let mut camera = if share < 0.5 { from } else { to };
    if from.projection == to.projection {
        camera.lens.half_height = from.lens.half_height.lerp(to.lens.half_height, share);
    }
    let [from_turn, to_turn] = [from, to].map(|camera| Quat::from_mat3(&camera.basis()));
    camera.place(
        from.eye().lerp(to.eye(), share),
        Mat3::from_quat(from_turn.slerp(to_turn, share)),
    );
    camera
}
