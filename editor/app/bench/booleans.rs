//! The case that combines solids.

use std::path::Path;

use fastrand::Rng;
use glam::{Affine3A, Quat, Vec3};
use maquette_geom::{Boolean, Solid};
use maquette_model::{Model, ModelError, Shape};
use maquette_shell::{DriverError, HeadlessDriver};

use super::trial::Trial;

/// The most that a volume may be out, as a share of the pair's.
const TOLERANCE: f64 = 1e-4;

/// It fails unless every result is closed, and the three volumes of each pair add up to those of its solids.
pub fn combine_pairs(_: &mut HeadlessDriver, count: u32, _: &Path) -> Result<Trial, DriverError> {
    let pairs = (0..count.into())
        .map(pair)
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| error.to_string())?;
    Ok(Trial::Task(Box::new(move || {
        let mut numbered = pairs.iter().enumerate();
        numbered.try_for_each(|(seed, pair)| {
            check(pair).map_err(|cause| format!("pair {seed}: {cause}"))
        })
    })))
}

fn check([a, b]: &[Model; 2]) -> Result<(), String> {
    let volume = |boolean| match a.combined(boolean, b) {
        Err(ModelError::NothingLeft) => Ok(0.0),
        result => result
            .and_then(|model| model.check_solid().map(|()| model.volume()))
            .map_err(|error| error.to_string()),
    };
    let (both, shared) = (a.volume() + b.volume(), volume(Boolean::Intersect)?);
    let errors = [
        volume(Boolean::Union)? + shared - both,
        volume(Boolean::Subtract)? + shared - a.volume(),
    ];
    match errors.iter().all(|error| error.abs() <= TOLERANCE * both) {
        true => Ok(()),
        false => Err("the volumes do not add up".to_owned()),
    }
}

/// Sizes and places are on a grid, so most pairs have faces in one plane.
fn pair(seed: u64) -> Result<[Model; 2], ModelError> {
    let random = &mut Rng::with_seed(seed);
    let turn = Quat::from_rotation_z(if seed.is_multiple_of(4) {
        random.f32()
    } else {
        0.0
    });
    let place = Affine3A::from_rotation_translation(turn, on_grid(random, 0..3));
    Ok([solid(random)?, solid(random)?.transformed(place)])
}

fn solid(random: &mut Rng) -> Result<Model, ModelError> {
    let size = on_grid(random, 2..6);
    let filling = Affine3A::from_scale(size) * Affine3A::from_translation(Vec3::splat(0.5));
    match random.u8(..6) {
        0 => Shape::Stairs(random.u32(1..6)).model(size),
        1 => Shape::Arch(0.25).model(size),
        2 => Ok(Model::from_solid(Solid::Ramp).0.transformed(filling)),
        3 => Ok(Model::from_solid(Solid::Cylinder).0.transformed(filling)),
        _ => Shape::Box.model(size),
    }
}

fn on_grid(random: &mut Rng, steps: std::ops::Range<u8>) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| f32::from(random.u8(steps.clone())) / 2.0))
}
