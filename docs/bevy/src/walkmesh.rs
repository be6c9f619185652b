//! Keeps a walker on the level's walkmesh, by going from each triangle to its neighbours.

use bevy::prelude::*;
use serde::Deserialize;

/// The most edges that one step can cross or slide along.
const MOST_EDGES: usize = 32;

#[derive(Deserialize)]
pub struct Walkmesh {
    vertices: Vec<[f32; 3]>,
    triangles: Vec<Triangle>,
}

#[derive(Deserialize)]
struct Triangle {
    corners: [usize; 3],
    /// The triangle across each edge, or -1 at a wall. Edge N runs from corner N to the next.
    neighbours: [isize; 3],
}

/// A point on the walkmesh, and the triangle that it is in.
#[derive(Component, Clone, Copy)]
pub struct Footing {
    triangle: usize,
    pub point: Vec3,
}

impl Walkmesh {
    /// The nearest place to a point, unless the level has no walkmesh.
    pub fn nearest(&self, point: Vec3) -> Option<Footing> {
        let places = (0..self.triangles.len()).map(|triangle| self.within(triangle, point.xz()));
        places.min_by(|a, b| a.point.distance(point).total_cmp(&b.point.distance(point)))
    }

    /// Takes a step across the ground. At a wall, what is left of the step slides along it.
    pub fn walk(&self, from: Footing, step: Vec2) -> Footing {
        let (mut triangle, mut at) = (from.triangle, from.point.xz());
        let mut goal = at + step;
        for _ in 0..MOST_EDGES {
            let Some((edge, share)) = self.first_edge_crossed(triangle, at, goal) else {
                break;
            };
            at = at.lerp(goal, share);
            match usize::try_from(self.triangles[triangle].neighbours[edge]) {
                Ok(next) => triangle = next,
                Err(_) => {
                    let [start, end] = self.edge(triangle, edge);
                    goal = at + (goal - at).project_onto(end - start);
                }
            }
        }
        self.within(triangle, goal)
    }

    /// The edge by which a line leaves a triangle, and the share of the line that comes before that.
    fn first_edge_crossed(&self, triangle: usize, from: Vec2, to: Vec2) -> Option<(usize, f32)> {
        let crossings = (0..3).filter_map(|edge| {
            let [before, after] = [from, to].map(|point| self.depth(triangle, edge, point));
            let before = before.max(0.0);
            (after < -1e-5).then(|| (edge, before / (before - after)))
        });
        crossings.min_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The place in a triangle that is over or under a point, or near that if the point is outside.
    fn within(&self, triangle: usize, point: Vec2) -> Footing {
        let corners = (self.triangles[triangle].corners).map(|it| Vec3::from(self.vertices[it]));
        // A corner's weight is the area between the point and the edge across from that corner.
        let weights = Vec3::from([1, 2, 0].map(|edge| {
            let [start, end] = self.edge(triangle, edge);
            self.depth(triangle, edge, point).max(0.0) * start.distance(end) + 1e-12
        }));
        let point = Mat3::from_cols(corners[0], corners[1], corners[2]) * weights;
        Footing {
            triangle,
            point: point / weights.element_sum(),
        }
    }

    /// How far a point is on the inner side of an edge, in metres.
    fn depth(&self, triangle: usize, edge: usize, point: Vec2) -> f32 {
        let [start, end] = self.edge(triangle, edge);
        (point - start).perp_dot((end - start).normalize_or_zero())
    }

    fn edge(&self, triangle: usize, edge: usize) -> [Vec2; 2] {
        let corners = self.triangles[triangle].corners;
        [edge, (edge + 1) % 3].map(|corner| Vec3::from(self.vertices[corners[corner]]).xz())
    }
}
