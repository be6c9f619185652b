//! Between OpenXR's poses, which have Y up, and those on the stage.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3, vec2, vec3};
use maquette_geom::Rect;
use openxr::{self as xr, ReferenceSpaceType};

use super::{STEREO, Session};
use crate::Eye;

/// How far the floor is taken to be under the head, where the runtime does not know. In metres.
const USUAL_EYE_HEIGHT: f32 = 1.6;

/// The space of the runtime's that stands for the stage.
pub struct Stage {
    pub space: xr::Space,
    stage_from_space: Affine3A,
}

impl Stage {
    pub fn new(session: &Session) -> xr::Result<Self> {
        let (kind, height) = match session
            .enumerate_reference_spaces()?
            .contains(&ReferenceSpaceType::STAGE)
        {
            true => (ReferenceSpaceType::STAGE, 0.0),
            false => (ReferenceSpaceType::LOCAL, USUAL_EYE_HEIGHT),
        };
        Ok(Self {
            space: session.create_reference_space(kind, xr::Posef::IDENTITY)?,
            stage_from_space: Affine3A::from_rotation_translation(
                Quat::from_rotation_x(FRAC_PI_2),
                Vec3::Z * height,
            ),
        })
    }

    /// There are none while the head is not tracked.
    pub fn eyes(&self, session: &Session, time: xr::Time) -> xr::Result<Option<[Eye; 2]>> {
        let (flags, views) = session.locate_views(STEREO, time, &self.space)?;
        let is_tracked = flags
            .contains(xr::ViewStateFlags::ORIENTATION_VALID | xr::ViewStateFlags::POSITION_VALID);
        let eye = |view: &xr::View| {
            let slopes = slopes_of(view.fov);
            let stage_from_eye = self.on_stage(view.pose)?;
            (is_tracked && slopes.size().min_element() > 0.0).then_some(Eye {
                stage_from_eye,
                slopes,
            })
        };
        Ok(Vec::from_iter(views.iter().filter_map(eye)).try_into().ok())
    }

    /// Where another space is, if that is known.
    pub fn locate(&self, space: &xr::Space, time: xr::Time) -> xr::Result<Option<Affine3A>> {
        let location = space.locate(&self.space, time)?;
        let needed =
            xr::SpaceLocationFlags::ORIENTATION_VALID | xr::SpaceLocationFlags::POSITION_VALID;
        Ok(self
            .on_stage(location.pose)
            .filter(|_| location.location_flags.contains(needed)))
    }

    pub fn pose_of(&self, stage_from_local: Affine3A) -> xr::Posef {
        let (_, turn, at) =
            (self.stage_from_space.inverse() * stage_from_local).to_scale_rotation_translation();
        let [x, y, z, w] = turn.normalize().to_array();
        xr::Posef {
            orientation: xr::Quaternionf { x, y, z, w },
            position: xr::Vector3f {
                x: at.x,
                y: at.y,
                z: at.z,
            },
        }
    }

    fn on_stage(
        &self,
        xr::Posef {
            orientation: turn,
            position: at,
        }: xr::Posef,
    ) -> Option<Affine3A> {
        let turn = Quat::from_xyzw(turn.x, turn.y, turn.z, turn.w).normalize();
        Some(
            self.stage_from_space
                * Affine3A::from_rotation_translation(turn, vec3(at.x, at.y, at.z)),
        )
        .filter(Affine3A::is_finite)
    }
}

pub fn fov_of(Rect { min, max }: Rect) -> xr::Fovf {
    xr::Fovf {
        angle_left: min.x.atan(),
        angle_right: max.x.atan(),
        angle_up: max.y.atan(),
        angle_down: min.y.atan(),
    }
}

fn slopes_of(fov: xr::Fovf) -> Rect {
    Rect {
        min: vec2(fov.angle_left, fov.angle_down).map(f32::tan),
        max: vec2(fov.angle_right, fov.angle_up).map(f32::tan),
    }
}
