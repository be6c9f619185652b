//! Finding the lightmaps that a change to the lamps cannot matter to, without looking at their texels.
//!
//! A lamp's own light has sharp edges, so every part that it shines on is looked at closely. Elsewhere only its
//! bounced light comes, which is smooth, so a few points of a part tell whether that has changed.

use std::iter::once;

use glam::{Vec2, Vec3, vec2};
use maquette_geom::{Aabb, Lamp, Source};
use maquette_scene::{Cancelled, Glimpse, Progress};

use crate::{
    Part, Scene,
    hash::{hash_of, mix},
    parallel,
    sampler::{Sampler, in_triangle},
    tracer::{Effort, Point, Tracer, blend, clearance, facing},
    world::texels_of,
};

/// A part has one point for so many of its texels.
const TEXELS_PER_POINT: f32 = 32.0;

/// How many points are averaged.
const GROUP: u32 = 32;

/// A part is left alone while no group has changed by this share. It is half of what a tile may change by, since a
/// group is wider.
const TOLERANCE: f32 = 0.005;

/// A glimpse of each part, for a bake of so many samples. It does not count their texels.
pub fn glimpses(
    scene: &Scene,
    tracer: &Tracer,
    samples: u32,
    threads: usize,
    progress: &Progress,
) -> Result<Vec<Glimpse>, Cancelled> {
    let effort = Effort {
        paths: samples.isqrt() / 2,
        shadow_rays: 0,
        tries_every_lamp: true,
    };
    let glimpses = parallel::map(threads, &scene.parts, |part| {
        progress.report(0.0)?;
        let mean = |group: &[Point]| {
            let estimates = group.iter().map(|point| tracer.estimate(point, effort));
            estimates.map(|it| it.direct + it.indirect).sum::<Vec3>() / group.len() as f32
        };
        Ok(Glimpse {
            lamps: hash_of(&Vec::from_iter(
                (0..)
                    .zip(&scene.lamps)
                    .filter(|&lamp| shines_on(tracer, lamp, part, scene.density * part.scale))
                    .map(|(_, lamp)| lamp),
            )),
            light: points_on(part, scene.density * part.scale)
                .chunks(GROUP as usize)
                .map(mean)
                .collect(),
            texels: 0,
        })
    });
    glimpses.into_iter().collect()
}

/// Whether a part's light may have changed. Light below `floor` is too dim for its changes to matter as much.
pub fn differs(before: &Glimpse, now: &Glimpse, floor: f32) -> bool {
    let is_alike = |(before, &now): (&Vec3, &Vec3)| {
        before.abs_diff_eq(now, TOLERANCE * (before.element_sum() / 3.0).max(floor))
    };
    before.lamps != now.lamps || !before.light.iter().zip(&now.light).all(is_alike)
}

/// Whether a lamp, which comes with its index, lights any of a part's texels. A sun is taken to.
fn shines_on(tracer: &Tracer, (index, lamp): (u32, &Lamp), part: &Part, density: f32) -> bool {
    let Source::Point { at, radius, .. } = lamp.source else {
        return true;
    };
    let is_near = |bounds: Aabb| bounds.transformed(part.world_from_local).distance_to(at) < radius;
    let is_lit = |corners: [Vec3; 3]| {
        let corners = corners.map(|corner| part.world_from_local.transform_point3(corner));
        facing(corners, part.winding()).is_some_and(|(normal, _)| {
            (at - corners[0]).dot(normal) > 0.0
                && lattice_near(corners, at, radius, density).any(|place| {
                    tracer.is_lit_by(index, place + normal * clearance(place.into()), normal)
                })
        })
    };
    density > 0.0
        && is_near(part.mesh.bounds())
        && part.mesh.triangles_where(is_near).into_iter().any(is_lit)
}

/// The middle of a triangle, and `density` points to the metre each way on as much of it as may be within a sphere.
fn lattice_near(
    corners: [Vec3; 3],
    centre: Vec3,
    radius: f32,
    density: f32,
) -> impl Iterator<Item = Vec3> {
    let [a, b, c] = corners;
    let across = (b - a).normalize();
    let along = (c - a).reject_from_normalized(across).normalize();
    let flat = |point: Vec3| vec2(across.dot(point - a), along.dot(point - a)) * density;
    let (second, third, middle) = (flat(b), flat(c), flat(centre));
    let low = third.min(Vec2::ZERO).max(middle - radius * density).floor();
    let high = third.max(second).min(middle + radius * density).ceil();
    let places = texels_of((high - low).as_uvec2()).map(move |step| low + step.as_vec2() + 0.5);
    let inside = places.filter(move |&place| {
        third.perp_dot(place) < 0.0 && (third - second).perp_dot(place - second) > 0.0
    });
    once((a + b + c) / 3.0)
        .chain(inside.map(move |place| a + (across * place.x + along * place.y) / density))
}

/// Points that are spread evenly over a part, in the order of its triangles.
fn points_on(part: &Part, density: f32) -> Vec<Point> {
    let faces = (0..part.mesh.triangles().len() as u32).filter_map(|triangle| {
        let corners = part
            .mesh
            .corners(triangle)
            .map(|at| part.world_from_local.transform_point3(at));
        Some((corners, facing(corners, part.winding())?))
    });
    let area: f32 = faces.clone().map(|(_, (_, area))| area).sum();
    let count = match density {
        0.0 => 0,
        _ => ((area * density * density / TEXELS_PER_POINT) as u32).max(GROUP / 4),
    };
    let (seed, mut points, mut covered) = (hash_of(&part.address) as u32, Vec::new(), 0.0);
    for (corners, (normal, own)) in faces {
        covered += own;
        let own = ((covered / area * count as f32).round() as usize).saturating_sub(points.len());
        for step in 0..own {
            let seed = mix(seed ^ mix(points.len() as u32));
            let pair = Sampler::new(seed, 0).pair(0);
            let on_face = blend(
                corners,
                in_triangle(pair.with_x((step as f32 + pair.x) / own as f32)),
            );
            let position = on_face + normal * clearance(on_face.into());
            points.push(Point {
                position,
                normal,
                sides: [Vec3::ZERO; 2],
                seed,
                is_open: false,
                is_probe: false,
            });
        }
    }
    points
}
