//! Where the real floor lies in the world, and how large it is there.

use glam::{Affine3A, Quat, Vec3};
use maquette_geom::Aabb;

/// The longest side of a model on the table, in real metres.
const MODEL_SIZE: f32 = 1.2;
/// From the head to the middle of the table: to the right, ahead and up.
const TO_THE_TABLE: Vec3 = Vec3::new(0.0, 0.75, -0.65);

/// The stage stays level, whatever is done to it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stage {
    origin: Vec3,
    yaw: f32,
    /// Metres of the world to a real one.
    scale: f32,
}

impl Stage {
    /// At full size, with the head over a point of the floor and turned to a yaw.
    pub fn standing(stage_from_head: Affine3A, floor: Vec3, yaw: f32) -> Self {
        Self::pinned(
            feet(stage_from_head),
            floor,
            yaw - yaw_of(stage_from_head),
            1.0,
        )
    }

    /// With a box of the world on a table before the head, which sees it from a yaw.
    pub fn at_a_table(stage_from_head: Affine3A, model: Aabb, yaw: f32) -> Self {
        let heading = yaw_of(stage_from_head);
        let table =
            Vec3::from(stage_from_head.translation) + Quat::from_rotation_z(heading) * TO_THE_TABLE;
        let scale = model.size().max_element() / MODEL_SIZE;
        Self::pinned(
            table,
            model.centre().with_z(model.min.z),
            yaw - heading,
            scale,
        )
    }

    pub fn world_from_stage(self) -> Affine3A {
        Affine3A::from_scale_rotation_translation(
            Vec3::splat(self.scale),
            Quat::from_rotation_z(self.yaw),
            self.origin,
        )
    }

    /// The yaw that a pose on the stage has in the world.
    pub fn yaw_of(self, stage_from_local: Affine3A) -> f32 {
        self.yaw + yaw_of(stage_from_local)
    }

    /// Turns the user anticlockwise where they stand.
    pub fn turned(self, stage_from_head: Affine3A, angle: f32) -> Self {
        let feet = feet(stage_from_head);
        self.dragged(feet, feet, -angle, 1.0)
    }

    /// Takes the world that is at one point of the stage to another, and turns and enlarges it there.
    pub fn dragged(self, from: Vec3, to: Vec3, turn: f32, factor: f32) -> Self {
        Self::pinned(
            to,
            self.world_from_stage().transform_point3(from),
            self.yaw - turn,
            self.scale / factor,
        )
    }

    fn pinned(on_stage: Vec3, in_world: Vec3, yaw: f32, scale: f32) -> Self {
        let scale = scale.clamp(0.01, 1e5);
        Self {
            origin: in_world - Quat::from_rotation_z(yaw) * on_stage * scale,
            yaw,
            scale,
        }
    }
}

fn feet(stage_from_head: Affine3A) -> Vec3 {
    Vec3::from(stage_from_head.translation).with_z(0.0)
}

/// It goes by the right-hand side, which stays level when the head looks straight down.
fn yaw_of(pose: Affine3A) -> f32 {
    pose.x_axis.y.atan2(pose.x_axis.x)
}
