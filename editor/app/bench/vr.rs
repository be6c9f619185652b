//! A headset's whole frame, and one plain view of the same size to compare it with.

use std::{cell::RefCell, error::Error, path::Path};

use glam::{Affine3A, UVec2, Vec2, Vec3};
use maquette_draw::{Clipped, Damage, Frame, Primitive, SceneView};
use maquette_feature_vr::EnterSyntheticVr;
use maquette_geom::{Rect, Viewpoint};
use maquette_render::Renderer;
use maquette_shell::{Config, DriverError, HeadlessDriver};
use maquette_ui::Event;
use maquette_workbench::formats::Formats;
use maquette_xr::{Controller, Status, SyntheticHeadset, Tracking, looking_at};

use super::trial::{Trial, WINDOW};
use crate::features::registry;

/// The window's mirror is not drawn. It is one more view, at most 30 times a second.
pub fn two_eyes(side: u32, folder: &Path) -> Result<Trial, DriverError> {
    let renderer = Renderer::headless().map_err(|error| error.to_string())?;
    let headset = SyntheticHeadset::new(UVec2::splat(side), Some(renderer));
    let mut driver = enter(&headset, folder)?;
    Ok(repeated(move |frame| {
        headset.report(Ok(Status::Due(Box::new(tracking(frame)))));
        driver.send(Event::Woken);
        driver
            .editor
            .failure()
            .map_or(Ok(()), |cause| Err(cause.into()))
    }))
}

/// It looks from between the eyes, with a lens as wide as theirs, and moves as they do.
pub fn one_view(side: u32, folder: &Path) -> Result<Trial, DriverError> {
    let mut renderer = Renderer::headless().map_err(|error| error.to_string())?;
    let headset = SyntheticHeadset::new(UVec2::splat(side), None);
    let mut driver = enter(&headset, folder)?;
    headset.report(Ok(Status::Due(Box::new(tracking(0)))));
    driver.send(Event::Woken);
    let rect = Rect::new(Vec2::ZERO, Vec2::splat(side as f32));
    let slopes = Rect::centred(
        Vec2::Y * tracking(0).eyes[0].slopes.centre().y,
        Vec2::splat(2.0),
    );
    Ok(repeated(move |frame| {
        let window = driver.editor.frame();
        let mirror = *window.views.first().ok_or("there is no mirror")?;
        let mut camera = *mirror.viewpoint.camera();
        camera.yaw += sway(frame);
        let view = SceneView {
            viewpoint: Viewpoint::of_eye(camera, rect, slopes),
            ..mirror
        };
        renderer.render(&Frame {
            size: UVec2::splat(side),
            list: &[Clipped {
                clip: rect,
                primitive: Primitive::View { rect, id: view.id },
            }],
            damage: &Damage::default(),
            views: vec![view],
            fonts: window.fonts,
        })?;
        Ok(renderer.wait()?)
    }))
}

fn enter(headset: &SyntheticHeadset, folder: &Path) -> Result<HeadlessDriver, DriverError> {
    let config = Config {
        folder: folder.to_owned(),
        ..Config::default()
    };
    let mut driver = HeadlessDriver::new(Formats::new(registry()), config, WINDOW, 1.0);
    driver.open(Path::new("sample:outpost"))?;
    driver
        .editor
        .perform(EnterSyntheticVr(headset.clone()))
        .map_err(|error| error.to_string())?;
    Ok(driver)
}

/// Someone who looks ahead and points at the floor, with the panel in sight.
fn tracking(frame: usize) -> Tracking {
    let turn = Affine3A::from_rotation_z(sway(frame));
    let hand = |from, to| {
        Some(Controller {
            stage_from_aim: turn * looking_at(from, to),
            ..Controller::default()
        })
    };
    Tracking {
        eyes: SyntheticHeadset::eyes(turn * looking_at(Vec3::Z * 1.6, Vec3::new(0.0, 4.0, 1.0))),
        hands: [
            hand(Vec3::new(-0.25, 0.35, 1.15), Vec3::new(-0.5, 1.0, 1.15)),
            hand(Vec3::new(0.2, 0.3, 1.2), Vec3::new(0.5, 3.0, 0.0)),
        ],
    }
}

/// A head is never still, so no frame is the same as the last.
fn sway(frame: usize) -> f32 {
    (frame % 2) as f32 * 0.01
}

fn repeated(frame: impl FnMut(usize) -> Result<(), Box<dyn Error>> + 'static) -> Trial {
    let state = RefCell::new((0, frame));
    Trial::Task(Box::new(move || {
        let (number, frame) = &mut *state.borrow_mut();
        *number += 1;
        frame(*number).map_err(|error| error.to_string())
    }))
}
