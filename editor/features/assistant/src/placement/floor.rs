//! The part of the ground that things may be put on, with its walls, doorways and what is there already.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Aabb;
use maquette_nav::{Level, area};
use maquette_scene::NodeId;
use rustc_hash::FxHashMap;

use super::request::{Body, Layer, Pose};

/// The side of the cells by which edges are found, and so the most clearance that is measured, in metres.
const CELL: f32 = 2.0;
/// About how many spots are tried, however large the area.
const MOST_SPOTS: f32 = 12_000.0;
const FINEST_STEP: f32 = 0.15;
/// A hole that is in one room, or of less than this many square metres, is a pillar or the like. Its sides are not walls.
const LARGEST_PILLAR: f32 = 12.0;
/// Edges and things that are further above or below than this belong to another storey.
const STOREY: f32 = 1.5;

/// Whether a point of the ground is in the area, given the room of its walkmesh and its island.
pub type Admits<'a> = &'a dyn Fn(Vec3, Option<NodeId>, usize) -> bool;

pub struct Floor<'a> {
    level: &'a Level,
    admits: Admits<'a>,
    /// A box that holds the whole area.
    window: Aabb,
    edges: Vec<Edge>,
    edges_by_cell: FxHashMap<IVec2, Vec<usize>>,
    pub doorways: Vec<Pose>,
    pub occupants: Vec<Occupant>,
}

/// Something that is in the way.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    /// Its middle, at the height of the floor under it.
    pub pose: Pose,
    pub body: Body,
}

/// A point of the floor, and the edge that is nearest to it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    pub at: Vec3,
    pub clearance: f32,
    /// The direction away from the edge, if there is one near.
    pub inward: Option<Vec2>,
    pub is_by_wall: bool,
}

/// How much free floor to leave, in metres.
#[derive(Clone, Copy)]
pub struct Leeway {
    pub between: f32,
    /// On each side of the middle of a doorway.
    pub doorway_width: f32,
    /// In front of a doorway and behind it, besides its width.
    pub doorway_depth: f32,
}

struct Edge {
    /// The ground is on its left.
    ends: [Vec3; 2],
    is_wall: bool,
}

impl<'a> Floor<'a> {
    pub fn new(level: &'a Level, window: Aabb, admits: Admits<'a>) -> Self {
        let near = window.expanded(Vec3::splat(CELL));
        let mut edges = edges_of(level);
        edges.retain(|edge| !near.intersection(Aabb::from_points(edge.ends)).is_empty());
        let mut edges_by_cell = FxHashMap::<_, Vec<_>>::default();
        for (index, edge) in edges.iter().enumerate() {
            let mut cells = Vec::from_iter(edge.points(CELL * 0.25).map(cell_of));
            cells.dedup();
            cells
                .into_iter()
                .for_each(|cell| edges_by_cell.entry(cell).or_default().push(index));
        }
        Self {
            level,
            admits,
            window,
            edges,
            edges_by_cell,
            doorways: Vec::new(),
            occupants: Vec::new(),
        }
    }

    /// A grid of spots over the whole area.
    pub fn spots(&self) -> Vec<Spot> {
        let mut faces = Vec::new();
        for (number, island) in self.level.islands().iter().enumerate() {
            for face in &island.faces {
                let part = &self.level.parts()[face.part];
                let corners = part.triangle(face.face);
                let bounds = Aabb::from_points(corners).intersection(self.window);
                faces.extend((!bounds.is_empty()).then_some((corners, bounds, part.room, number)));
            }
        }
        let size = self.window.size();
        let covered: f32 = faces.iter().map(|&(corners, ..)| area(corners)).sum();
        let step = (covered.min(size.x * size.y) / MOST_SPOTS)
            .sqrt()
            .max(FINEST_STEP);
        let mut spots = Vec::new();
        for (corners, bounds, room, island) in faces {
            let (low, high) = (
                (bounds.min.xy() / step).ceil().as_ivec2(),
                (bounds.max.xy() / step).floor().as_ivec2(),
            );
            let grid = (low.y..=high.y)
                .flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y).as_vec2() * step));
            let points = grid.filter_map(|point| lift_onto(corners, point));
            spots.extend(
                points
                    .filter(|&at| (self.admits)(at, room, island))
                    .map(|at| self.measure(at)),
            );
        }
        spots
    }

    /// Spots along every wall, at a distance from it.
    pub fn spots_by_walls(&self, distance: f32) -> Vec<Spot> {
        let walls = || self.edges.iter().filter(|edge| edge.is_wall);
        let step = (walls().map(Edge::length).sum::<f32>() / MOST_SPOTS).max(FINEST_STEP);
        let along = walls().flat_map(|edge| {
            let inward = edge.inward();
            let spots = edge
                .points(step)
                .filter_map(move |at| self.spot_at(at + inward.extend(0.0) * distance));
            spots.map(move |spot| Spot {
                inward: Some(inward),
                ..spot
            })
        });
        along.collect()
    }

    /// The spot at a point, or a little over or under it, if that is in the area.
    pub fn spot_at(&self, point: Vec3) -> Option<Spot> {
        let place = self.level.under(point + Vec3::Z * STOREY)?;
        let is_inside =
            point.z - place.point.z < STOREY && self.window.distance_to(place.point) == 0.0;
        (is_inside && (self.admits)(place.point, place.room, place.island))
            .then(|| self.measure(place.point))
    }

    /// The direction of the longest wall.
    pub fn grain(&self) -> Vec2 {
        let is_near = |edge: &&Edge| {
            edge.is_wall && self.window.distance_to(edge.ends[0].midpoint(edge.ends[1])) == 0.0
        };
        let longest = self
            .edges
            .iter()
            .filter(is_near)
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        longest.map_or(Vec2::X, |edge| edge.inward().perp())
    }

    /// Whether a body has room at a spot, facing some way.
    pub fn has_room(&self, spot: Spot, facing: Vec2, body: Body, leeway: Leeway) -> bool {
        let is_level_with = |other: Vec3| (other.z - spot.at.z).abs() < STOREY;
        let blocks = |doorway: &Pose| {
            let offset = (spot.at - doorway.at).xy();
            let along = offset
                .dot(doorway.facing)
                .clamp(-leeway.doorway_depth, leeway.doorway_depth);
            is_level_with(doorway.at)
                && offset.distance(doorway.facing * along) < leeway.doorway_width + body.radius()
        };
        let crowds = |other: &Occupant| {
            other.body.layer == body.layer
                && is_level_with(other.pose.at)
                && other.distance_to(spot.at) < body.radius() + leeway.between
        };
        let is_on_floor = |corner: Vec2| {
            let offset =
                facing * corner.y * body.half_size.y + facing.perp() * corner.x * body.half_size.x;
            let under = self.level.under(spot.at + offset.extend(STOREY));
            under.is_some_and(|place| is_level_with(place.point))
        };
        let corners = [
            Vec2::ONE,
            Vec2::NEG_ONE,
            Vec2::ONE.perp(),
            Vec2::NEG_ONE.perp(),
        ];
        let is_tangible = body.layer != Layer::Intangible;
        spot.clearance
            >= body
                .half_size
                .min_element()
                .min(if is_tangible { CELL } else { 0.5 })
            && !(body.layer == Layer::Ground && self.doorways.iter().any(blocks))
            && !self.occupants.iter().any(crowds)
            && (!is_tangible
                || spot.clearance >= body.radius()
                || corners.into_iter().all(is_on_floor))
    }

    fn measure(&self, at: Vec3) -> Spot {
        let mut spot = Spot {
            at,
            clearance: CELL,
            inward: None,
            is_by_wall: false,
        };
        let around = (0..9).map(|index| cell_of(at) + IVec2::new(index % 3 - 1, index / 3 - 1));
        for &index in around
            .filter_map(|cell| self.edges_by_cell.get(&cell))
            .flatten()
        {
            let edge @ Edge {
                ends: [from, to], ..
            } = &self.edges[index];
            let run = (to - from).xy();
            let nearest = from.lerp(
                *to,
                ((at - from).xy().dot(run) / run.length_squared()).clamp(0.0, 1.0),
            );
            let clearance = nearest.xy().distance(at.xy());
            if clearance < spot.clearance && (nearest.z - at.z).abs() < STOREY {
                spot = Spot {
                    at,
                    clearance,
                    inward: Some(edge.inward()),
                    is_by_wall: edge.is_wall,
                };
            }
        }
        spot
    }
}

impl Occupant {
    /// The distance in plan from its box to a point.
    pub fn distance_to(&self, point: Vec3) -> f32 {
        let (offset, facing) = ((point - self.pose.at).xy(), self.pose.facing);
        let local = Vec2::new(offset.dot(facing.perp()), offset.dot(facing));
        (local.abs() - self.body.half_size).max(Vec2::ZERO).length()
    }
}

impl Edge {
    fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }

    fn inward(&self) -> Vec2 {
        (self.ends[1] - self.ends[0])
            .xy()
            .perp()
            .normalize_or(Vec2::Y)
    }

    /// Points from one end to the other, no further apart than `step`.
    fn points(&self, step: f32) -> impl Iterator<Item = Vec3> {
        let steps = (self.length() / step).ceil().clamp(1.0, MOST_SPOTS);
        (0..=steps as u32).map(move |index| self.ends[0].lerp(self.ends[1], index as f32 / steps))
    }
}

/// The open edges of the ground. Each loop of them goes round either some ground or a hole.
fn edges_of(level: &Level) -> Vec<Edge> {
    let (vertices, triangles) = level.ground();
    let mut next = vec![None; vertices.len()];
    for triangle in &triangles {
        for side in (0..3).filter(|&side| triangle.neighbours[side].is_none()) {
            next[triangle.corners[side] as usize] = Some((
                triangle.corners[(side + 1) % 3] as usize,
                level.parts()[triangle.source.part].room,
            ));
        }
    }
    let mut edges = Vec::new();
    for first in 0..vertices.len() {
        let (mut from, mut sides, mut rooms) = (first, Vec::new(), Vec::new());
        while let Some((to, room)) = next[from].take() {
            rooms.push(room);
            sides.push([vertices[from], vertices[to]]);
            from = to;
        }
        let from_first = |point: &Vec3| (point - vertices[first]).xy();
        let enclosed: f32 = sides
            .iter()
            .map(|[a, b]| from_first(a).perp_dot(from_first(b)) * 0.5)
            .sum();
        let is_in_one_room = rooms.iter().all(|room| room.is_some() && *room == rooms[0]);
        let is_wall = enclosed >= 0.0 || enclosed < -LARGEST_PILLAR && !is_in_one_room;
        edges.extend(sides.into_iter().map(|ends| Edge { ends, is_wall }));
    }
    edges
}

fn cell_of(point: Vec3) -> IVec2 {
    (point.xy() / CELL).floor().as_ivec2()
}

/// The point of a triangle that is over or under a point of the plan.
fn lift_onto(corners: [Vec3; 3], point: Vec2) -> Option<Vec3> {
    let [a, b, c] = corners.map(|corner| corner.xy() - point);
    let weights = Vec3::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    let heights = Vec3::from(corners.map(|corner| corner.z));
    (weights.min_element() >= 0.0 && weights.element_sum() > 1e-9)
        .then(|| point.extend(weights.dot(heights) / weights.element_sum()))
}
