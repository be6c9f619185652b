//! Finding the lightmaps that a change to the lamps cannot matter to, without looking at their texels.
//!
//! A lamp's own light has sharp edges, so every part within its reach is looked at closely. Beyond that only its
//! bounced light comes, which is smooth, so a few points of a part tell whether that has changed.

use glam::Vec3;
use maquette_geom::{Lamp, Source};
use maquette_scene::{Cancelled, Glimpse, Progress};

use crate::{
    Part, Scene,
    hash::{hash_of, mix},
    parallel,
    sampler::{Sampler, in_triangle},
    tracer::{Effort, Point, Tracer, blend, clearance, facing},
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
                scene.lamps.iter().filter(|lamp| reaches(lamp, part)),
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

fn reaches(lamp: &Lamp, part: &Part) -> bool {
    match lamp.source {
        Source::Sun { .. } => true,
        Source::Point { at, radius, .. } => part.bounds().distance_to(at) < radius,
    }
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
