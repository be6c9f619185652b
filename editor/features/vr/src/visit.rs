//! Being in one tab: where the user is in it, and the pane that mirrors what they see.

use std::time::Duration;

use glam::{Affine3A, Mat3, Vec2, Vec3};
use maquette_geom::{Aabb, Camera, Lens, Projection, Ray};
use maquette_scene::Workspace;
use maquette_workbench::{
    Workbench, ground::ground_now, tab::Tab, tab_file::TabId, viewport::Viewport,
};

use crate::{posture::Posture, stage::Stage};

/// The window needs fewer frames than the eyes do, and shares their GPU.
const MIRROR_TICK: Duration = Duration::from_millis(33);
/// The distance in real metres that cameras focus on, which decides where shadows are finest.
const FOCUS: f32 = 4.0;
const NEAR: f32 = 0.05;

pub struct Visit {
    pub tab: TabId,
    pub stage: Stage,
    pub is_model: bool,
    pane: usize,
    camera_before: Camera,
    /// Where the user last stood at full size.
    floor: Vec3,
    mirrored_at: Option<Duration>,
}

impl Visit {
    /// Stands in a level, and puts anything else on a table.
    pub fn begin(bench: &mut Workbench, stage_from_head: Affine3A) -> Option<Self> {
        let shows_everything = bench.view()?.shows_everything();
        let tab = bench.tab_mut()?;
        let (camera, floor) = (tab.camera(), first_place(tab, shows_everything));
        let visit = Self {
            tab: tab.id,
            stage: Stage::standing(stage_from_head, floor, camera.yaw),
            is_model: false,
            pane: tab.panes.active(),
            camera_before: camera,
            floor,
            mirrored_at: None,
        };
        bench.state_mut::<Posture>().wants_model = tab.tooling.workspace != Workspace::Level;
        Some(visit)
    }

    /// Gives the pane its camera back.
    pub fn end(self, bench: &mut Workbench) {
        if let Some(tab) = bench.find_mut(self.tab) {
            tab.stop_preview();
            tab.panes.get_mut(self.pane).camera = self.camera_before;
        }
    }

    /// Changes to the size that the user has asked for.
    pub fn follow_posture(&mut self, bench: &Workbench, stage_from_head: Affine3A) {
        let wants_model = bench.state::<Posture>().wants_model;
        let Some(tab) = bench.tab().filter(|_| wants_model != self.is_model) else {
            return;
        };
        let yaw = self.stage.yaw_of(stage_from_head);
        self.is_model = wants_model;
        self.stage = match tab.graph().bounds() {
            _ if !wants_model => Stage::standing(stage_from_head, self.floor, yaw),
            bounds if bounds.is_empty() => {
                Stage::at_a_table(stage_from_head, Aabb::around(Vec3::Z, 1.0), yaw)
            }
            bounds => Stage::at_a_table(stage_from_head, bounds, yaw),
        };
    }

    /// Goes to a point of the floor at full size, facing the same way.
    pub fn teleport(&mut self, bench: &mut Workbench, stage_from_head: Affine3A, floor: Vec3) {
        self.stage = Stage::standing(stage_from_head, floor, self.stage.yaw_of(stage_from_head));
        (self.floor, self.is_model) = (floor, false);
        bench.state_mut::<Posture>().wants_model = false;
    }

    /// Like [`mirror`](Self::mirror), but no more often than the window needs.
    pub fn mirror_if_due(&mut self, bench: &mut Workbench, stage_from_head: Affine3A) {
        if self
            .mirrored_at
            .is_none_or(|then| bench.now >= then + MIRROR_TICK)
        {
            self.mirror(bench, stage_from_head);
        }
    }

    /// Has the pane look where the head does. It holds still under a drag, which measures from its pixels.
    pub fn mirror(&mut self, bench: &mut Workbench, stage_from_head: Affine3A) {
        let is_held = bench.state::<Viewport>().is_busy();
        let Some(tab) = bench
            .tab_mut()
            .filter(|tab| !is_held && !tab.is_camera_steered())
        else {
            return;
        };
        let mut camera = camera_at(self.stage.world_from_stage() * stage_from_head);
        camera.lens.roll = 0.0;
        tab.panes.activate(self.pane);
        if std::mem::replace(&mut tab.panes.get_mut(self.pane).camera, camera) != camera {
            bench.keep_moving();
        }
        self.mirrored_at = Some(bench.now);
    }
}

/// A 90° camera at a pose, which is scaled as the user is.
pub fn camera_at(world_from_local: Affine3A) -> Camera {
    let (scale, turn, at) = world_from_local.to_scale_rotation_translation();
    let mut camera = Camera {
        distance: FOCUS * scale.x,
        projection: Projection::Perspective,
        lens: Lens {
            half_height: 1.0,
            roll: 0.0,
            near: Some(NEAR * scale.x),
        },
        ..Camera::THREE_QUARTER
    };
    camera.place(at, Mat3::from_quat(turn));
    camera
}

/// A little way from the entry point, or else from what the camera looks at, so as not to be inside either.
fn first_place(tab: &mut Tab, shows_everything: bool) -> Vec3 {
    let (camera, ground) = (tab.camera(), ground_now(tab));
    let ahead = Vec2::from_angle(camera.yaw).perp();
    let step_back = -ahead * camera.distance.min(3.0);
    match (ground.entry_point(), ground.nearest(camera.target)) {
        (Some(entry), _) if shows_everything => ground.slide(entry, ahead * 0.8).point,
        (_, Some(nearest)) => ground.slide(nearest, step_back).point,
        (_, None) => floor_under(tab, camera.target + step_back.extend(0.0)),
    }
}

/// The scenery under a point, or else the top of what is over it, or else the ground plane.
fn floor_under(tab: &Tab, point: Vec3) -> Vec3 {
    let graph = tab.graph();
    let drop_from = |origin| {
        graph.cast(
            Ray {
                origin,
                direction: Vec3::NEG_Z,
            },
            &|slot| graph[slot].node.has_surface(),
        )
    };
    let hit = drop_from(point)
        .or_else(|| drop_from(point.with_z(graph.bounds().max.z.max(point.z) + 1.0)));
    hit.map_or(point.with_z(0.0), |hit| hit.point())
}
