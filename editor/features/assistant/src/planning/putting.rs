//! Putting nodes at a site: measuring them and the floor, and standing each at its pose.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use maquette_feature_level::rooms::DOOR;
use maquette_geom::{Aabb, Ray};
use maquette_scene::{Address, Kind, NodeId, Placed, Slot};
use rustc_hash::FxHashSet;

use super::{
    Effort, Planner, Refusal,
    finding::LARGEST_FURNITURE,
    moving::{AIMED, forward_of, tidied},
    sites::{Site, describe},
    survey::Tier,
};
use crate::placement::{
    arrange,
    floor::{Floor, Occupant},
    request::{Body, Focus, Heading, Layer, Limit, Pose, Request},
};

/// An object whose class lifts it this high, in metres, hangs over the floor and takes up none of it.
const OVERHEAD: f32 = 1.0;
/// How near to where a door is asked for a doorway or a wall must be to get it, in metres.
const DOOR_REACH: f32 = 3.0;

impl Planner<'_> {
    /// Puts some nodes at a site. Those that are `waiting` for a site of their own are not in the way.
    pub(super) fn put_at(
        &mut self,
        site: &Site,
        nodes: &[Address],
        waiting: &[Address],
        are_new: bool,
    ) -> Result<(), Refusal> {
        let Effort::Full(shuffles) = self.effort else {
            return Ok(());
        };
        let slots = Vec::from_iter(nodes.iter().filter_map(|address| self.graph.find(address)));
        let unplaced = FxHashSet::from_iter(
            nodes
                .iter()
                .chain(waiting)
                .filter_map(|address| self.graph.find(address)),
        );
        let bodies = Vec::from_iter(slots.iter().map(|&slot| self.occupant(slot).body));
        let body = Body {
            half_size: bodies
                .iter()
                .fold(Vec2::ZERO, |most, body| most.max(body.half_size)),
            layer: bodies[0].layer,
        };
        let mut request = Request {
            count: slots.len(),
            body,
            focus: site.focus.clone(),
            limits: site.limits.clone(),
            formation: site.formation,
            spacing: site.spacing,
            heading: site
                .heading
                .clone()
                .unwrap_or_else(|| self.habit(slots[0], site)),
            is_exact: shuffles == 0,
        };
        let is_door = self.graph[slots[0]].node.is_a(DOOR);
        let mut poses = match (site.support, site.point) {
            (Some(support), _) => {
                on_top(support, &request).ok_or("They do not all fit on top of that.")?
            }
            (_, Some(point)) if slots.len() == 1 => vec![self.exactly_at(point, &request)],
            _ if is_door => self
                .free_doorways(site, &unplaced)
                .into_iter()
                .take(slots.len())
                .collect(),
            _ => Vec::new(),
        };
        request.count -= poses.len();
        if request.count > 0 {
            self.plan.is_arranged = true;
            poses.extend(self.on_floor(site, request, slots[0], &unplaced)?);
        }
        let turns = are_new || site.heading.is_some() || site.formation.is_some() || is_door;
        let places = Vec::from_iter(slots.iter().zip(poses).map(|(&slot, pose)| {
            let (placed, foot) = (&self.graph[slot], self.foot(slot, are_new));
            let turn = if turns {
                forward_of(placed).angle_to(pose.facing)
            } else {
                0.0
            };
            let change = Affine3A::from_translation(pose.at)
                * Affine3A::from_rotation_z(turn)
                * Affine3A::from_translation(-foot);
            (
                placed.address.clone(),
                tidied(change * placed.world_from_node),
            )
        }));
        self.edit(|tx, _| {
            places
                .iter()
                .try_for_each(|(address, place)| tx.place(address, *place))
        })
    }

    /// Arranges things like the one in a slot on the floor.
    fn on_floor(
        &mut self,
        site: &Site,
        request: Request,
        like: Slot,
        unplaced: &FxHashSet<Slot>,
    ) -> Result<Vec<Pose>, Refusal> {
        let level = self.level_for(site, unplaced)?;
        let window = self.window(site, &request, &level);
        let is_in_rooms = |at: Vec3, room: Option<NodeId>| {
            site.rooms.is_empty()
                || room
                    .or_else(|| Some(self.rooms.room_at(at)?.id))
                    .is_some_and(|room| site.rooms.contains(&room))
        };
        let (islands, is_reachable) = self.islands(&level, site, window, &is_in_rooms);
        let admits = |at, room, island| islands.contains(&island) && is_in_rooms(at, room);
        let mut floor = Floor::new(&level, window, &admits);
        let is_near = |at: Vec3| window.distance_to(at) <= LARGEST_FURNITURE;
        floor.doorways = self
            .doorways(unplaced)
            .filter(|doorway| is_near(doorway.at))
            .collect();
        floor.occupants = self
            .obstacles(unplaced)
            .map(|slot| self.occupant(slot))
            .filter(|other| is_near(other.pose.at))
            .collect();

        let (mut rng, mut most) = (self.rng.clone(), 0);
        let found = self
            .variants(site, request.clone(), like)
            .into_iter()
            .find_map(|variant| {
                arrange(&mut floor, &variant, &mut rng)
                    .inspect_err(|&count| most = most.max(count))
                    .ok()
            });
        let is_door = self.graph[like].node.is_a(DOOR);
        let poses = found.map(|poses| {
            Vec::from_iter(
                poses
                    .into_iter()
                    .map(|pose| self.against_scenery(pose, is_door, unplaced)),
            )
        });
        self.rng = rng;
        let place = describe(std::slice::from_ref(site));
        self.plan.warnings.extend(
            (!is_reachable)
                .then(|| "That floor cannot be reached from the entry point.".to_owned()),
        );
        poses.ok_or_else(|| match most {
            0 => format!(
                "There is no free floor for {}{place}.",
                if request.count == 1 { "that" } else { "them" }
            ),
            _ => format!("Only {most} of the {} fit{place}.", request.count),
        })
    }

    /// The requests to try in turn: what suits such things best, and then no more than was said.
    fn variants(&self, site: &Site, said: Request, like: Slot) -> Vec<Request> {
        let node = &self.graph[like].node;
        let is_free = said.focus == Focus::None
            && said.limits.is_empty()
            && said.formation.is_none()
            && site.rooms.len() == 1;
        let limited = |more: &[Limit]| Request {
            limits: [&said.limits, more].concat(),
            ..said.clone()
        };
        let best = match &said.focus {
            Focus::Points(points) if node.is_a(DOOR) => Some(limited(&[
                Limit::Walls(None),
                Limit::Within(points[0], DOOR_REACH),
            ])),
            Focus::None if node.is_a(DOOR) => Some(limited(&[Limit::Walls(None)])),
            _ if is_free && AIMED.iter().any(|class| node.is_a(class)) => Some(Request {
                focus: Focus::Corners(None),
                ..said.clone()
            }),
            _ if is_free && said.count == 1 && said.body.layer != Layer::Ground => Some(Request {
                focus: Focus::Middle,
                ..said.clone()
            }),
            _ => None,
        };
        let unformed = site.is_formation_optional.then(|| Request {
            formation: None,
            ..said.clone()
        });
        [best, Some(said), unformed].into_iter().flatten().collect()
    }

    /// How a thing faces when the sentence does not say.
    fn habit(&self, slot: Slot, site: &Site) -> Heading {
        let node = &self.graph[slot].node;
        let is_inside = |at: &Vec3| {
            site.rooms.is_empty()
                || self
                    .rooms
                    .bounds_of(|room| site.rooms.contains(&room))
                    .distance_to(*at)
                    < 0.5
        };
        if node.is_a("creature") || node.is_a("spawn_point") {
            let entry = self
                .entry()
                .map(|entry| self.position(entry))
                .filter(is_inside);
            let doorways = self
                .rooms
                .rooms
                .iter()
                .flat_map(|room| &room.footprint.hooks)
                .map(|hook| hook.at);
            Heading::Watchful(
                entry.map_or_else(|| doorways.filter(is_inside).collect(), |entry| vec![entry]),
            )
        } else if AIMED
            .iter()
            .chain(&["player_start"])
            .any(|class| node.is_a(class))
        {
            Heading::Inwards
        } else if node.is_a("item") || node.class().is_none() && site.rooms.is_empty() {
            Heading::Random
        } else {
            Heading::Square
        }
    }

    /// The doorways of rooms, and any other doors.
    fn doorways<'s>(&'s self, unplaced: &'s FxHashSet<Slot>) -> impl Iterator<Item = Pose> + 's {
        let hooks = self
            .rooms
            .rooms
            .iter()
            .flat_map(|room| &room.footprint.hooks);
        let doors = self.doors(unplaced).map(|door| Pose {
            at: door.world_from_node.translation.into(),
            facing: forward_of(door),
        });
        hooks
            .map(|hook| Pose {
                at: hook.at,
                facing: hook.outward.xy(),
            })
            .chain(doors)
    }

    fn doors<'s>(&'s self, unplaced: &'s FxHashSet<Slot>) -> impl Iterator<Item = &'s Placed> {
        self.graph
            .iter()
            .filter(|(slot, placed)| placed.node.is_a(DOOR) && !unplaced.contains(slot))
            .map(|(_, placed)| placed)
    }

    /// The doorways of a site that have no door, nearest first.
    fn free_doorways(&self, site: &Site, unplaced: &FxHashSet<Slot>) -> Vec<Pose> {
        let rooms = self
            .rooms
            .rooms
            .iter()
            .filter(|room| site.rooms.is_empty() || site.rooms.contains(&room.id));
        let mut taken = Vec::from_iter(
            self.doors(unplaced)
                .map(|door| Vec3::from(door.world_from_node.translation)),
        );
        let distance = |at: Vec3| match &site.focus {
            Focus::Points(points) => Some(at.distance(points[0]))
                .filter(|&distance| distance <= DOOR_REACH || !site.is_pointed_at),
            Focus::None => Some(0.0),
            _ => None,
        };
        let mut free = Vec::new();
        for hook in rooms
            .flat_map(|room| &room.footprint.hooks)
            .filter(|_| site.limits.is_empty())
        {
            if let Some(distance) =
                distance(hook.at).filter(|_| taken.iter().all(|door| door.distance(hook.at) > 0.5))
            {
                taken.push(hook.at);
                free.push((
                    distance,
                    Pose {
                        at: hook.at,
                        facing: hook.outward.xy(),
                    },
                ));
            }
        }
        free.sort_by(|a, b| a.0.total_cmp(&b.0));
        free.into_iter().map(|(_, pose)| pose).collect()
    }

    /// The objects and the furniture that new things must keep clear of. Walkmeshes account for the building.
    fn obstacles<'s>(&'s self, unplaced: &'s FxHashSet<Slot>) -> impl Iterator<Item = Slot> + 's {
        let own = self.graph.iter().filter(move |&(slot, placed)| {
            let is_furniture = || {
                let (bounds, room) = (
                    self.bounds(slot),
                    self.graph
                        .ancestors(slot)
                        .find_map(|above| self.rooms.room(self.as_room(above)?)),
                );
                let encloses = room.is_some_and(|room| {
                    bounds.size().xy().element_product()
                        > 0.5 * room.footprint.bounds.size().xy().element_product()
                });
                bounds.size().z > 0.25
                    && bounds.size().xy().max_element() <= LARGEST_FURNITURE
                    && !encloses
            };
            let is_in_the_way = match placed.node.kind {
                Kind::Entity(_) => !placed.node.is_a(DOOR) && !placed.node.is_a("path_point"),
                Kind::Mesh(_) | Kind::Instance(_) => {
                    super::survey::tier_of(&self.graph, slot) == Tier::Object
                        && placed.visible
                        && is_furniture()
                }
                _ => false,
            };
            is_in_the_way && !self.is_under(slot, unplaced)
        });
        own.map(|(slot, _)| slot)
    }

    /// The floor that a node takes up, as a box about its foot that is turned as it is.
    fn occupant(&self, slot: Slot) -> Occupant {
        let placed = &self.graph[slot];
        let pose = Pose {
            at: self.foot(slot, true),
            facing: forward_of(placed),
        };
        let world_from_box = Affine3A::from_translation(pose.at)
            * Affine3A::from_rotation_z(Vec2::Y.angle_to(pose.facing));
        let extent = self.graph.extent(slot, world_from_box.inverse());
        let layer = match placed.node.class() {
            Some(class) if class.lift >= OVERHEAD => Layer::Overhead,
            Some(class)
                if class.has_outline() && placed.node.own_class().is_none()
                    || class.id == "sound" =>
            {
                Layer::Intangible
            }
            _ => Layer::Ground,
        };
        let least = if placed.node.is_a(DOOR) { 0.0 } else { 0.2 };
        Occupant {
            pose,
            body: Body {
                half_size: extent
                    .min
                    .abs()
                    .max(extent.max.abs())
                    .xy()
                    .max(Vec2::splat(least)),
                layer,
            },
        }
    }

    /// The point of a node that goes on the floor. A lamp that is moved keeps its height.
    fn foot(&self, slot: Slot, is_new: bool) -> Vec3 {
        let placed = &self.graph[slot];
        let origin = Vec3::from(placed.world_from_node.translation);
        match (placed.node.class(), &placed.node.kind) {
            (Some(class), _) => {
                let floor = (!is_new && class.lift >= OVERHEAD)
                    .then(|| self.ground().under(origin))
                    .flatten();
                floor.map_or(origin - Vec3::Z * class.lift, |floor| floor.point)
            }
            // A boulder is meant to be sunk in the ground, but a model whose origin is its centre is not.
            (None, Kind::Instance(_))
                if origin.z - self.bounds(slot).min.z < 0.45 * self.bounds(slot).size().z =>
            {
                origin
            }
            _ => self.position(slot),
        }
    }

    /// Whether a node is one of some others, or a part of one.
    pub(super) fn is_under(&self, slot: Slot, tops: &FxHashSet<Slot>) -> bool {
        tops.contains(&slot)
            || self
                .graph
                .ancestors(slot)
                .any(|above| tops.contains(&above))
    }

    fn exactly_at(&self, point: Vec3, request: &Request) -> Pose {
        let floor = || {
            self.ground()
                .locate(point.with_z(self.here().z))
                .map_or(0.0, |place| place.point.z)
        };
        let at = if point.z.is_nan() {
            point.with_z(floor())
        } else {
            point
        };
        Pose {
            at,
            facing: stated_facing(request, at),
        }
    }

    /// Moves a pose onto the floor that is seen, which a walkmesh only approximates. A door also backs up to its wall.
    fn against_scenery(&self, pose: Pose, is_door: bool, unplaced: &FxHashSet<Slot>) -> Pose {
        let is_scenery =
            |slot: Slot| self.graph[slot].node.has_surface() && !self.is_under(slot, unplaced);
        let cast = |origin: Vec3, direction, reach: f32| {
            let hit = self
                .graph
                .cast(Ray { origin, direction }, &is_scenery)?
                .point();
            (hit.distance(origin) <= reach).then_some(hit)
        };
        let at = cast(pose.at + Vec3::Z * 0.3, Vec3::NEG_Z, 0.6)
            .map_or(pose.at, |floor| pose.at.with_z(floor.z));
        let wall = is_door
            .then(|| cast(at + Vec3::Z, -pose.facing.extend(0.0), 0.8))
            .flatten();
        Pose {
            at: wall.map_or(at, |wall| wall.with_z(at.z)),
            ..pose
        }
    }
}

/// Poses in a row along the top of a box, if they fit.
fn on_top(support: Aabb, request: &Request) -> Option<Vec<Pose>> {
    let size = support.size();
    let step = if size.x >= size.y {
        Vec3::X * size.x
    } else {
        Vec3::Y * size.y
    } / request.count as f32;
    let height = if request.body.layer == Layer::Overhead {
        support.min.z
    } else {
        support.max.z
    };
    let poses = (0..request.count).map(|index| {
        let at = support.centre().with_z(height)
            + step * (index as f32 - (request.count - 1) as f32 * 0.5);
        Pose {
            at,
            facing: stated_facing(request, at),
        }
    });
    (request.count == 1 || step.length() >= 2.0 * request.body.half_size.min_element())
        .then(|| poses.collect())
}

/// The way to face at a point that was not chosen from a floor.
fn stated_facing(request: &Request, at: Vec3) -> Vec2 {
    match &request.heading {
        Heading::Towards(points) => (points[0] - at).xy().normalize_or(Vec2::Y),
        Heading::AwayFrom(point) => (at - point).xy().normalize_or(Vec2::Y),
        Heading::Along(way) => *way,
        _ => Vec2::Y,
    }
}
