//! Looking through a level's cameras, and placing them by the view.

use glam::{Affine3A, Mat3, Vec3};
use maquette_draw::Icon;
use maquette_geom::{Camera, Projection};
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
    transform_target::rigid_frame,
};
use serde::{Deserialize, Serialize};

use crate::objects::ObjectState;

/// How far ahead of a camera object the view's own target is put, in metres.
const FOCUS: f32 = 5.0;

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
        let seen = seen_from(rigid_frame(tab.graph(), camera));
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
        let [(_, from_turn, from), (_, to_turn, to)] = [along.floor(), along.ceil()].map(|index| {
            rigid_frame(
                tab.graph(),
                cameras[(index as usize).min(cameras.len() - 1)],
            )
            .to_scale_rotation_translation()
        });
        let between = Affine3A::from_rotation_translation(
            from_turn.slerp(to_turn, along.fract()),
            from.lerp(to, along.fract()),
        );
        bench.run(SteerCamera(seen_from(between)));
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

/// The view from a camera object, which looks along its +Y. The view cannot roll with it.
fn seen_from(frame: Affine3A) -> Camera {
    let (forward, right) = (Vec3::from(frame.y_axis), frame.x_axis);
    let yaw = if forward.z.abs() < 0.999 {
        (-forward.x).atan2(forward.y)
    } else {
        right.y.atan2(right.x)
    };
    Camera {
        target: Vec3::from(frame.translation) + forward * FOCUS,
        yaw,
        pitch: (-forward.z).clamp(-1.0, 1.0).asin(),
        distance: FOCUS,
        projection: Projection::Perspective,
    }
}
