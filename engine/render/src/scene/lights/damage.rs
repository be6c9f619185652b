//! Boxes around the parts of the world whose light a change can alter.

use glam::Vec3;
use maquette_draw::Lighting;
use maquette_geom::{Aabb, Lamp, Source};

use super::{
    atlas::Layout,
    cascades::Cascades,
    lamps::{GUARD_TEXELS, Point},
};

/// How far from a shadow's edge a lookup can notice it, with the filter and the step off the surface.
const BLUR_TEXELS: f32 = 7.0;

/// Where two lightings differ. `None` if that may be anywhere.
pub fn between(old: Option<&Lighting>, new: Option<&Lighting>) -> Option<Vec<Aabb>> {
    let (old, new) = old.zip(new)?;
    let rest = |it: &Lighting| (it.ambient, it.fog, it.sky.clone(), it.tone, it.lamps.len());
    // Each lamp must keep its place in the atlas, and the shader must stay the same.
    let maps = |lamp: &Lamp| match lamp.source {
        Source::Point { cone, .. } => Some((lamp.casts_shadows, cone.map(|cone| cone.outer))),
        Source::Sun { .. } => None,
    };
    if rest(old) != rest(new) {
        return None;
    }
    let mut boxes = Vec::new();
    for (old, new) in old
        .lamps
        .iter()
        .zip(&new.lamps)
        .filter(|(old, new)| old != new)
    {
        boxes.extend([
            old.bounds()?,
            new.bounds().filter(|_| maps(old) == maps(new))?,
        ]);
    }
    Some(boxes)
}

/// Where a sun's shadow of something in a box can fall.
pub fn of_sun(sun: &Cascades, caster: Aabb) -> Aabb {
    let coarsest = sun.squares.last().map_or(0.0, |square| square.half_side);
    let blur = Vec3::splat(BLUR_TEXELS * 2.0 * coarsest / sun.side as f32);
    let (caster, scene) = (caster.expanded(blur), sun.bounds);
    let way = -sun.beam_from_world.row(2);
    let room = Vec3::select(
        way.cmpgt(Vec3::ZERO),
        scene.max - caster.min,
        caster.max - scene.min,
    );
    let run = way
        * (room / way.abs().max(Vec3::splat(1e-6)))
            .min_element()
            .max(0.0);
    caster
        .union(Aabb {
            min: caster.min + run,
            max: caster.max + run,
        })
        .intersection(scene)
}

/// Where a lamp's shadow of something in a box can fall. `None` if the box is out of its reach.
pub fn of_lamp(lamp: &Point, layout: Layout, caster: Aabb) -> Option<Aabb> {
    let texel = 2.0 * lamp.spread() / (layout.side as f32 - 2.0 * GUARD_TEXELS);
    let reach = lamp.radius * (1.0 + BLUR_TEXELS * texel);
    let lit = lamp
        .lamp
        .bounds()
        .filter(|_| caster.distance_to(lamp.at) < reach)?;
    let (offset, radius) = (caster.centre() - lamp.at, caster.size().length() / 2.0);
    let sine = radius / offset.length() + BLUR_TEXELS * texel;
    if sine.is_nan() || sine > 0.7 {
        return Some(lit);
    }
    // The shadow lies in a cone, between these two spheres that touch its sides.
    let sphere =
        |distance: f32| Aabb::around(lamp.at + offset.normalize() * distance, distance * sine);
    Some(
        sphere(offset.length())
            .union(sphere(reach / (1.0 - sine * sine).sqrt()))
            .intersection(lit),
    )
}
