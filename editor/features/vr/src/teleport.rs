//! The arc that is thrown from a hand, and the floor that it lands on.

use glam::{Affine3A, Vec3};
use maquette_geom::Ray;
use maquette_nav::Level;
use maquette_scene::{Graph, Snap};

/// In real metres a second. It reaches about ten metres on the level.
const SPEED: f32 = 9.5;
const GRAVITY: Vec3 = Vec3::new(0.0, 0.0, -9.8);
const STEP_SECONDS: f32 = 0.05;
const MOST_STEPS: u8 = 60;
/// How far a walkmesh may be over or under the floor that is seen, in metres.
const SLACK: f32 = 0.5;
/// The least upward part of the normal of scenery that can be stood on.
const LEVEL_ENOUGH: f32 = 0.7;

#[derive(Default)]
pub struct Throw {
    pub points: Vec<Vec3>,
    /// There is none if it ends on a wall, off the walkmesh, or nowhere.
    pub landing: Option<Vec3>,
}

impl Throw {
    /// Where there is no walkmesh at all, any level scenery will do, and so will the ground plane.
    pub fn new(graph: &Graph, ground: &Level, world_from_hand: Affine3A) -> Self {
        let (start, scale) = (
            Vec3::from(world_from_hand.translation),
            world_from_hand.z_axis.length(),
        );
        let velocity = Vec3::from(world_from_hand.z_axis) * -SPEED;
        let has_walkmesh = !ground.islands().is_empty();
        let mut points = vec![start];
        for step in 1..=MOST_STEPS {
            let seconds = f32::from(step) * STEP_SECONDS;
            let (from, to) = (
                points[points.len() - 1],
                start + velocity * seconds + GRAVITY * (0.5 * scale * seconds * seconds),
            );
            let (end, landing) = match scenery_between(graph, from, to) {
                Some((point, normal)) if normal.z < LEVEL_ENOUGH => (point, None),
                Some((point, _)) if has_walkmesh => (point, walkmesh_at(ground, point)),
                Some((point, _)) => (point, Some(point)),
                None if has_walkmesh
                    && let Some(point) =
                        walkmesh_at(ground, to).filter(|point| point.z >= to.z) =>
                {
                    (point, Some(point))
                }
                None if !has_walkmesh && from.z >= 0.0 && to.z < graph.bounds().min.z.min(0.0) => {
                    let point = from.lerp(to, from.z / (from.z - to.z));
                    (point, Some(point))
                }
                None => {
                    points.push(to);
                    continue;
                }
            };
            points.push(end);
            return Self { points, landing };
        }
        Self {
            points,
            landing: None,
        }
    }
}

/// The first point of scenery along a segment, and the normal there.
fn scenery_between(graph: &Graph, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3)> {
    let ray = Ray {
        origin: from,
        direction: (to - from).try_normalize()?,
    };
    match graph.cast(ray, &|slot| {
        graph[slot].visible && graph[slot].node.has_surface()
    })? {
        Snap::Surface { point, normal } if point.distance(from) <= to.distance(from) => {
            Some((point, normal))
        }
        _ => None,
    }
}

fn walkmesh_at(ground: &Level, point: Vec3) -> Option<Vec3> {
    let place = ground.under(point + Vec3::Z * SLACK)?;
    (point.z - place.point.z <= SLACK).then_some(place.point)
}
