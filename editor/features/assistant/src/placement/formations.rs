//! Choosing among a floor's spots: spread out, gathered, in a line or in a ring.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Aabb;

use super::{
    floor::{Floor, Leeway, Occupant, Spot},
    request::{Focus, Heading, Limit, Pose, Request},
};
use crate::language::meaning::Formation;

/// The leeways that are tried in turn. The first lets a walker pass between any two things.
#[rustfmt::skip]
const LEEWAYS: [Leeway; 3] = [
    Leeway { between: 0.7, doorway_width: 1.0, doorway_depth: 1.2 },
    Leeway { between: 0.3, doorway_width: 1.0, doorway_depth: 0.3 },
    Leeway { between: 0.05, doorway_width: 0.6, doorway_depth: 0.0 },
];
/// The gap between a wall and the back of what stands against it, in metres.
const WALL_GAP: f32 = 0.05;
/// How many free spots are compared for each thing that is spread out.
const RIVALS: usize = 10;
/// How many spots are tried as the middle of a line.
const LINE_TRIES: usize = 400;

/// Finds a pose for each thing, or else says how many there was room for.
pub fn arrange(floor: &mut Floor, request: &Request, rng: &mut Rng) -> Result<Vec<Pose>, usize> {
    let whole = floor.spots();
    let bounds = Aabb::from_points(whole.iter().map(|spot| spot.at));
    let nearest = |point: Vec3| {
        whole
            .iter()
            .map(|spot| spot.at)
            .min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    };
    let middle = bounds
        .centre()
        .with_z(nearest(bounds.centre()).ok_or(0_usize)?.z);
    let foci = match &request.focus {
        Focus::None => Vec::new(),
        Focus::Points(points) => points.clone(),
        Focus::Middle => vec![middle],
        Focus::Corners(side) => {
            let mut corners = corners_of(&whole, floor.grain(), middle, *side);
            rng.shuffle(&mut corners);
            corners
        }
    };
    let mut arranger = Arranger {
        floor,
        request,
        rng,
        bounds,
        middle,
        foci,
        leeway: LEEWAYS[0],
        least_distance: 0.0,
        poses: Vec::new(),
    };
    if matches!(request.focus, Focus::Corners(_)) {
        let mut corners = std::mem::take(&mut arranger.foci);
        corners.sort_by(|&a, &b| arranger.farness(b).total_cmp(&arranger.farness(a)));
        arranger.foci = corners;
    }
    let by_walls = arranger
        .is_by_walls()
        .then(|| arranger.floor.spots_by_walls(arranger.wall_distance()));
    let candidates = by_walls.unwrap_or(whole);
    let mut most = 0;
    for (leeway, far_share) in LEEWAYS.into_iter().zip([0.25, 0.35, 0.5]) {
        arranger.leeway = leeway;
        let spots = arranger.narrow(&candidates, far_share);
        match request.formation {
            Some(Formation::Line) => arranger.line(spots),
            Some(Formation::Ring) => arranger.ring(),
            Some(Formation::Huddle) => arranger.gather(spots),
            _ if arranger.foci.is_empty() => arranger.spread(spots),
            _ => arranger.gather(spots),
        }
        if arranger.poses.len() == request.count {
            return Ok(arranger.poses);
        }
        most = most.max(arranger.poses.len());
        arranger.start_again();
    }
    Err(most)
}

struct Arranger<'a, 'f> {
    floor: &'a mut Floor<'f>,
    request: &'a Request,
    rng: &'a mut Rng,
    bounds: Aabb,
    middle: Vec3,
    foci: Vec<Vec3>,
    leeway: Leeway,
    /// How far counts as far, for [`Limit::FarFrom`].
    least_distance: f32,
    poses: Vec<Pose>,
}

impl Arranger<'_, '_> {
    /// Spreads things out, each as far from the others as the best of a few spots allows.
    fn spread(&mut self, mut spots: Vec<Spot>) {
        self.rng.shuffle(&mut spots);
        // With no limit to the distance that is sought, everything would end up against the walls.
        let enough =
            0.8 * (self.bounds.size().xy().element_product() / self.request.count as f32).sqrt();
        while self.poses.len() < self.request.count {
            let mut rivals = Vec::new();
            while rivals.len() < RIVALS
                && let Some(spot) = spots.pop()
            {
                rivals.extend(self.pose_at(spot, None).map(|pose| (spot, pose)));
            }
            let merit = |spot: &Spot| {
                let nearest = self
                    .poses
                    .iter()
                    .map(|pose| pose.at.distance(spot.at))
                    .fold(enough, f32::min);
                nearest + spot.clearance.min(1.0)
            };
            rivals.sort_by(|a, b| merit(&a.0).total_cmp(&merit(&b.0)));
            let Some((_, best)) = rivals.pop() else {
                return;
            };
            self.put(best);
            for (spot, _) in rivals {
                let last = spots.len();
                spots.push(spot);
                spots.swap(last, self.rng.usize(..=last));
            }
        }
    }

    /// Puts each thing as near to its focus as there is room.
    fn gather(&mut self, spots: Vec<Spot>) {
        let anywhere = self.rng.choice(&spots).map(|spot| spot.at);
        let foci = if self.foci.is_empty() {
            Vec::from_iter(anywhere)
        } else {
            self.foci.clone()
        };
        let is_scattered = self.request.formation == Some(Formation::Scattered);
        let breadth = self.pitch() * (self.request.count as f32).sqrt();
        let chance = match (is_scattered, self.request.is_exact) {
            (true, _) => 4.0 * breadth,
            (false, true) => 0.0,
            (false, false) => 3.0,
        };
        let mut queues = Vec::new();
        for &focus in foci.iter().take(self.request.count) {
            let near = spots
                .iter()
                .filter(|spot| spot.at.distance(focus) <= 5.0 + 1.5 * breadth);
            let mut queue = self.by_distance(near.copied(), focus, chance);
            queue.extend(
                self.floor
                    .spot_at(focus)
                    .filter(|spot| chance == 0.0 && !self.is_by_walls() && self.allows(spot)),
            );
            queues.push(queue);
        }
        while self.poses.len() < self.request.count && !queues.is_empty() {
            let turn = self.poses.len() % queues.len();
            match std::iter::from_fn(|| queues[turn].pop())
                .find_map(|spot| self.pose_at(spot, None))
            {
                Some(pose) => self.put(pose),
                None => _ = queues.remove(turn),
            }
        }
    }

    /// Makes a straight line, which has a gap only where no unbroken one fits.
    fn line(&mut self, spots: Vec<Spot>) {
        let focus = self.foci.first().copied().unwrap_or(self.middle);
        let chance = if self.request.is_exact { 0.0 } else { 6.0 };
        let spots = self.by_distance(spots.into_iter(), focus, chance);
        let stride = spots.len().div_ceil(LINE_TRIES).max(1);
        let mut ways = [self.floor.grain(), self.floor.grain().perp()];
        let length = |way: &Vec2| way.abs().dot(self.bounds.size().xy());
        ways.sort_by(|a, b| length(b).total_cmp(&length(a)));
        if let Heading::Towards(targets) = &self.request.heading
            && let Some(target) = targets.first()
        {
            let sight = (target - focus).xy();
            ways.sort_by(|a, b| a.dot(sight).abs().total_cmp(&b.dot(sight).abs()));
        }
        for (gaps, way) in [0, self.request.count + 4]
            .into_iter()
            .flat_map(|gaps| ways.map(|way| (gaps, way)))
        {
            for spot in spots.iter().rev().step_by(stride) {
                let way = spot
                    .inward
                    .filter(|_| self.is_by_walls())
                    .map_or(way, Vec2::perp);
                if self.try_line(spot.at, way, gaps) {
                    return;
                }
            }
        }
    }

    fn try_line(&mut self, middle: Vec3, way: Vec2, most_gaps: usize) -> bool {
        let (count, step) = (self.request.count, way.extend(0.0) * self.pitch());
        let across = way.perp() * way.perp().dot((self.middle - middle).xy()).signum();
        let mut at = middle - step * (count - 1) as f32 * 0.5;
        for tried in 0.. {
            if self.poses.len() == count || tried - self.poses.len() > most_gaps {
                break;
            }
            if let Some(pose) = self.try_at(at, across) {
                self.put(pose);
                at.z = pose.at.z;
            }
            at += step;
        }
        self.keep_if_whole()
    }

    fn ring(&mut self) {
        let (centre, count) = (
            self.foci.first().copied().unwrap_or(self.middle),
            self.request.count as f32,
        );
        let least = (0.5 * self.pitch() / (TAU * 0.5 / count.max(2.0)).sin()).max(1.2);
        let first_phase = if self.request.is_exact {
            0.0
        } else {
            self.rng.f32()
        };
        for attempt in 0..16 * 6_u8 {
            let (radius, phase) = (
                least + f32::from(attempt / 6) * 0.25,
                first_phase + f32::from(attempt % 6) / 6.0,
            );
            for index in 0..self.request.count {
                let outward = Vec2::from_angle((index as f32 + phase) * TAU / count);
                let Some(pose) = self.try_at(centre + outward.extend(0.0) * radius, -outward)
                else {
                    break;
                };
                self.put(pose);
            }
            if self.keep_if_whole() {
                return;
            }
        }
    }

    /// The spots that the limits allow, if far means in the furthest `far_share` of them.
    fn narrow(&mut self, spots: &[Spot], far_share: f32) -> Vec<Spot> {
        self.least_distance = 0.0;
        let mut distances = Vec::from_iter(
            spots
                .iter()
                .filter(|spot| self.allows(spot))
                .map(|spot| self.farness(spot.at)),
        );
        distances.sort_by(|a, b| b.total_cmp(a));
        self.least_distance = distances
            .get((distances.len() as f32 * far_share) as usize)
            .copied()
            .unwrap_or(0.0);
        spots
            .iter()
            .filter(|spot| self.allows(spot))
            .copied()
            .collect()
    }

    fn allows(&self, spot: &Spot) -> bool {
        let share_along = |way: Vec2| {
            (spot.at - self.bounds.centre()).xy().dot(way)
                / way.abs().dot(self.bounds.size().xy()).max(0.01)
        };
        self.request.limits.iter().all(|limit| match *limit {
            Limit::Walls(side) => {
                let is_on = |side: Vec2| {
                    share_along(side) > 0.0
                        && spot.inward.is_some_and(|inward| inward.dot(side) < -0.7)
                };
                // The jambs of a doorway are edges of the floor too.
                let is_jamb = self
                    .floor
                    .doorways
                    .iter()
                    .any(|doorway| doorway.at.distance(spot.at) < 1.2);
                spot.is_by_wall
                    && !is_jamb
                    && spot.clearance <= self.wall_distance() + 0.1
                    && side.is_none_or(is_on)
            }
            Limit::Side(way) => share_along(way) >= 1.0 / 6.0,
            Limit::Beyond(origin, way) => {
                (spot.at - origin).xy().normalize_or_zero().dot(way) > 0.7
            }
            Limit::Within(origin, metres) => spot.at.xy().distance(origin.xy()) <= metres,
            Limit::FarFrom(_) => self.farness(spot.at) >= self.least_distance,
        })
    }

    /// The distance to the nearest of the points that things should be far from.
    fn farness(&self, at: Vec3) -> f32 {
        let shunned = self.request.limits.iter().flat_map(|limit| match limit {
            Limit::FarFrom(points) => &points[..],
            _ => &[],
        });
        shunned
            .map(|point| point.xy().distance(at.xy()))
            .fold(f32::MAX, f32::min)
    }

    /// Some spots with the nearest last. Each distance has up to `chance` metres added to it.
    fn by_distance(
        &mut self,
        spots: impl Iterator<Item = Spot>,
        focus: Vec3,
        chance: f32,
    ) -> Vec<Spot> {
        // Chance goes by the square metre. With a throw for every spot, the nearest would nearly always win.
        let seed = self.rng.u64(..);
        let luck = |at: Vec3| {
            Rng::with_seed(
                seed ^ (at.x.floor() as i64 * 7919 + at.y.floor() as i64).cast_unsigned(),
            )
            .f32()
        };
        let mut costed = Vec::from_iter(
            spots.map(|spot| (spot.at.distance(focus) + chance * luck(spot.at), spot)),
        );
        costed.sort_by(|a, b| b.0.total_cmp(&a.0));
        costed.into_iter().map(|(_, spot)| spot).collect()
    }

    fn try_at(&mut self, point: Vec3, suggested: Vec2) -> Option<Pose> {
        let spot = self.floor.spot_at(point).filter(|spot| self.allows(spot))?;
        self.pose_at(spot, Some(suggested))
    }

    /// The pose for a thing at a spot, if it has room there. The formation may suggest a way to face.
    fn pose_at(&mut self, spot: Spot, suggested: Option<Vec2>) -> Option<Pose> {
        let towards = |point: Vec3| (point - spot.at).xy().normalize_or(Vec2::Y);
        let nearest = |points: &[Vec3]| {
            points
                .iter()
                .copied()
                .min_by(|a, b| a.distance(spot.at).total_cmp(&b.distance(spot.at)))
        };
        let natural = spot.inward.filter(|_| self.is_by_walls()).or(suggested);
        let inwards = if self.request.formation == Some(Formation::Ring) {
            suggested
        } else {
            None
        }
        .unwrap_or(towards(self.middle));
        let facing = match &self.request.heading {
            Heading::Towards(points) => nearest(points).map_or(inwards, towards),
            Heading::AwayFrom(point) => -towards(*point),
            Heading::Along(way) => *way,
            Heading::Inwards => inwards,
            Heading::Outwards => -inwards,
            Heading::Watchful(ways_in) => {
                natural.or(nearest(ways_in).map(towards)).unwrap_or(inwards)
            }
            Heading::Square => natural.or(spot.inward).unwrap_or(Vec2::NEG_Y),
            Heading::Random => natural.unwrap_or(Vec2::from_angle(self.rng.f32() * TAU)),
        };
        let least = self.request.spacing.unwrap_or(0.0) - 1e-3;
        let is_apart = least <= 0.0
            || self
                .poses
                .iter()
                .all(|pose| pose.at.distance(spot.at) >= least);
        (is_apart
            && self
                .floor
                .has_room(spot, facing, self.request.body, self.leeway))
        .then_some(Pose {
            at: spot.at,
            facing,
        })
    }

    /// The distance from each thing of a formation to the next.
    fn pitch(&self) -> f32 {
        self.request
            .spacing
            .unwrap_or(2.0 * self.request.body.radius() + self.leeway.between + 0.01)
    }

    fn is_by_walls(&self) -> bool {
        self.request
            .limits
            .iter()
            .any(|limit| matches!(limit, Limit::Walls(_)))
    }

    fn wall_distance(&self) -> f32 {
        let body = self.request.body;
        let has_its_back_to_it = matches!(
            self.request.heading,
            Heading::Watchful(_) | Heading::Square | Heading::Random
        );
        WALL_GAP
            + if has_its_back_to_it {
                body.half_size.y
            } else {
                body.radius()
            }
    }

    fn put(&mut self, pose: Pose) {
        self.floor.occupants.push(Occupant {
            pose,
            body: self.request.body,
        });
        self.poses.push(pose);
    }

    fn keep_if_whole(&mut self) -> bool {
        let is_whole = self.poses.len() == self.request.count;
        if !is_whole {
            self.start_again();
        }
        is_whole
    }

    fn start_again(&mut self) {
        let kept = self.floor.occupants.len() - self.poses.len();
        self.floor.occupants.truncate(kept);
        self.poses.clear();
    }
}

/// The spots that lie furthest along each diagonal of a room whose walls run along `grain`.
fn corners_of(spots: &[Spot], grain: Vec2, middle: Vec3, side: Option<Vec2>) -> Vec<Vec3> {
    let diagonals = [
        grain + grain.perp(),
        grain - grain.perp(),
        grain.perp() - grain,
        -grain - grain.perp(),
    ];
    let wanted = diagonals
        .into_iter()
        .filter(|diagonal| side.is_none_or(|side| side.dot(*diagonal) > 0.5));
    let furthest = |diagonal: Vec2| {
        let reach = |at: &Vec3| (at - middle).xy().dot(diagonal);
        spots
            .iter()
            .map(|spot| spot.at)
            .max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    wanted.filter_map(furthest).collect()
}
