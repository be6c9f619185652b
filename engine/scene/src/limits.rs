//! The ranges that the numbers of a document must keep to.

use glam::Vec2;
use maquette_geom::Transform;

/// No length or scale may exceed this, which keeps their products finite.
pub(crate) const LARGEST: f32 = 1e9;

pub(crate) fn check_transform(transform: Transform) -> Result<(), &'static str> {
    let Transform {
        translation, scale, ..
    } = transform;
    if !translation.is_finite() || translation.abs().max_element() > LARGEST {
        Err("its position must be a number within a million kilometres of the origin")
    } else if !scale
        .to_array()
        .iter()
        .all(|s| (LARGEST.recip()..=LARGEST).contains(&s.abs()))
    {
        Err("its scale must be a number that is neither zero nor over a billion")
    } else if !transform.is_valid() {
        Err("its rotation must be a quaternion of length 1")
    } else {
        Ok(())
    }
}

pub(crate) fn check_opacity(opacity: f32) -> Result<(), &'static str> {
    (0.0..=1.0)
        .contains(&opacity)
        .then_some(())
        .ok_or("its opacity must be between 0 and 1")
}

pub(crate) fn check_size(size: Vec2) -> Result<(), &'static str> {
    let is_size = size
        .to_array()
        .iter()
        .all(|&side| side > 0.0 && side <= LARGEST);
    is_size
        .then_some(())
        .ok_or("its width and height must be numbers above zero")
}
