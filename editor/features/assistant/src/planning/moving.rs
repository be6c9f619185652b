//! Moving and turning things by the amounts that were said.

use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};
use maquette_feature_level::rooms::{DOOR, ENTRY};
use maquette_scene::{Placed, Slot};
use maquette_workbench::{
    transform_target::{is_movable, tops},
    units::decimal,
};

use super::{Planner, Refusal, sites::describe};
use crate::{
    language::{
        lexicon::{Model, sense_of},
        meaning::{Details, Direction, Facing, Place, Subject, Things},
        words::key_of_name,
    },
    placement::request::Heading,
};

/// The classes whose objects tilt to look at something. Any other stays upright.
pub const AIMED: [&str; 3] = ["camera", "spot_light", "sun"];

impl Planner<'_> {
    /// Finds new places for things.
    pub(super) fn relocate(
        &mut self,
        group: &[Things],
        details: &Details,
    ) -> Result<String, Refusal> {
        if let [things] = group
            && self.entry().is_none()
            && names_the_entry(things)
        {
            return self.add(&Things {
                details: details.clone(),
                ..things.clone()
            });
        }
        let mut slots = self.movable(&self.find_all(group)?)?;
        if let Some(&room) = slots.iter().find(|&&slot| self.as_room(slot).is_some()) {
            return Err(format!(
                "{} is a room. Say how far to move it, or drag it in Layout mode.",
                self.list(&[room])
            ));
        }
        let sites = self.sites(details, self.position(slots[0]), false)?;
        let [site] = &sites[..] else {
            return Err("The same things cannot go to each of several places.".to_owned());
        };
        // "Line up the crates in the garden" is about those that are there, if any are.
        let is_there = |&slot: &Slot| site.rooms.iter().any(|&room| self.is_in(slot, Some(room)));
        if details.formation.is_some()
            && details
                .places
                .iter()
                .any(|place| matches!(place, Place::In(_) | Place::ThisRoom))
            && slots.iter().any(is_there)
        {
            slots.retain(is_there);
        }
        let (clause, addresses) = (
            format!("put {}{}", self.list(&slots), describe(&sites)),
            self.addresses(&slots),
        );
        self.note_targets(&slots);
        self.put_at(site, &addresses, &[], false)?;
        self.note_touched(addresses);
        Ok(clause)
    }

    pub(super) fn shift(
        &mut self,
        slots: &[Slot],
        offsets: &[(Direction, f32)],
    ) -> Result<String, Refusal> {
        let offset_of = |slot| {
            offsets
                .iter()
                .map(|&(direction, metres)| self.vector(direction, Some(slot)) * metres)
                .sum::<Vec3>()
        };
        let moves = Vec::from_iter(
            self.movable(slots)?
                .into_iter()
                .map(|slot| (slot, Affine3A::from_translation(offset_of(slot)))),
        );
        let ways = [["west", "east"], ["south", "north"], ["down", "up"]]
            .into_iter()
            .zip(offset_of(slots[0]).to_array());
        let ways = ways
            .filter(|(_, metres)| metres.abs() > 1e-4)
            .map(|(names, metres)| {
                format!(
                    " {} m {}",
                    decimal(metres.abs(), 3),
                    names[usize::from(metres > 0.0)]
                )
            });
        let clause = format!(
            "move {}{}",
            self.list(slots),
            Vec::from_iter(ways).join(" and")
        );
        self.transform(&moves).map(|()| clause)
    }

    pub(super) fn turn(&mut self, slots: &[Slot], degrees: f32) -> Result<String, Refusal> {
        let turn = Quat::from_rotation_z(degrees.to_radians());
        let turns = Vec::from_iter(
            self.movable(slots)?
                .into_iter()
                .map(|slot| (slot, self.about(slot, turn))),
        );
        let clause = format!(
            "turn {} {}° {}",
            self.list(slots),
            decimal(degrees.abs(), 2),
            if degrees < 0.0 {
                "clockwise"
            } else {
                "anticlockwise"
            }
        );
        self.transform(&turns).map(|()| clause)
    }

    pub(super) fn face(&mut self, slots: &[Slot], facing: &Facing) -> Result<String, Refusal> {
        let among =
            slots.iter().map(|&slot| self.position(slot)).sum::<Vec3>() / slots.len() as f32;
        let mut turns = Vec::new();
        for slot in self.movable(slots)? {
            let (placed, at) = (&self.graph[slot], self.position(slot));
            let room = self.room_at(at);
            let middle = room
                .and_then(|room| self.graph.find(&room.into()))
                .filter(|_| slots.len() == 1)
                .map_or(among, |room| self.position(room));
            let sight = match self.heading(facing, room)? {
                Heading::Towards(points) => {
                    let others = points
                        .into_iter()
                        .map(|point| point - at)
                        .filter(|sight| sight.length() > 1e-3);
                    others
                        .min_by(|a, b| a.length().total_cmp(&b.length()))
                        .unwrap_or_default()
                }
                Heading::AwayFrom(point) => (at - point).with_z(0.0),
                Heading::Along(way) => way.extend(0.0),
                Heading::Outwards => (at - middle).with_z(0.0),
                _ => (middle - at).with_z(0.0),
            };
            let way = sight.xy().try_normalize().ok_or_else(|| {
                format!(
                    "{} is at that very place, so it cannot face it.",
                    placed.node.name
                )
            })?;
            let mut turn = Quat::from_rotation_z(forward_of(placed).angle_to(way));
            if AIMED.iter().any(|class| placed.node.is_a(class))
                && matches!(facing, Facing::Towards(_) | Facing::Here)
            {
                /// How far above a thing's foot a lens is aimed, in metres.
                const CHEST_HEIGHT: f32 = 1.0;
                let now = (turn * Vec3::from(placed.world_from_node.y_axis)).normalize_or(Vec3::Y);
                turn = Quat::from_rotation_arc(
                    now,
                    (sight + Vec3::Z * CHEST_HEIGHT).normalize_or(now),
                ) * turn;
            }
            turns.push((slot, self.about(slot, turn)));
        }
        let what = match facing {
            Facing::Towards(things) if let Subject::Named(noun) = &things.subject => {
                format!("the {}", noun.text)
            }
            _ => "that way".to_owned(),
        };
        let clause = format!("turn {} to face {what}", self.list(slots));
        self.transform(&turns).map(|()| clause)
    }

    /// The outermost of some nodes, provided that each can be moved.
    fn movable(&self, slots: &[Slot]) -> Result<Vec<Slot>, Refusal> {
        match slots.iter().find(|&&slot| !is_movable(&self.graph[slot])) {
            Some(&slot) => Err(format!("{} is locked.", self.graph[slot].node.name)),
            None => Ok(tops(
                &self.graph,
                &self.addresses(slots).into_iter().collect(),
            )),
        }
    }

    /// A turn about a node's own origin.
    fn about(&self, slot: Slot, turn: Quat) -> Affine3A {
        let (pivot, turn) = (
            Vec3::from(self.graph[slot].world_from_node.translation),
            Mat3::from_quat(turn),
        );
        Affine3A::from_mat3_translation(turn, pivot - turn * pivot)
    }

    /// Applies a change in world space to each of some nodes.
    fn transform(&mut self, changes: &[(Slot, Affine3A)]) -> Result<(), Refusal> {
        let slots = Vec::from_iter(changes.iter().map(|&(slot, _)| slot));
        self.note_targets(&slots);
        self.note_touched(self.addresses(&slots));
        self.edit(|tx, graph| {
            changes.iter().try_for_each(|&(slot, change)| {
                tx.place(
                    &graph[slot].address,
                    tidied(change * graph[slot].world_from_node),
                )
            })
        })
    }
}

/// The way that a node faces in plan: along its Y, or for a door along its X.
pub fn forward_of(placed: &Placed) -> Vec2 {
    let world_from_node = placed.world_from_node;
    let across = world_from_node.x_axis.xy().normalize_or(Vec2::X);
    if placed.node.is_a(DOOR) {
        across
    } else {
        world_from_node
            .y_axis
            .xy()
            .try_normalize()
            .unwrap_or(across.perp())
    }
}

/// A transform without the rounding errors in its position that would clutter the inspector.
pub fn tidied(mut world_from_node: Affine3A) -> Affine3A {
    world_from_node.translation = (world_from_node.translation * 1e4).round() / 1e4;
    world_from_node
}

fn names_the_entry(things: &Things) -> bool {
    let Subject::Named(noun) = &things.subject else {
        return false;
    };
    ["entry point", ENTRY].map(key_of_name).contains(&noun.key)
        || sense_of(&noun.key).is_some_and(|(_, sense)| sense.model == Model::Class(&[ENTRY]))
}
