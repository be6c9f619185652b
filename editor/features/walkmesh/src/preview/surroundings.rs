//! What a walk passes through: rooms, which decide what is drawn, and doors and triggers.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;
use maquette_feature_level::{
    rooms::{DOOR, ENTRY, index::room_plan, plan::PlannedRoom},
    scene_stats::stats_of,
};
use maquette_nav::Place;
use maquette_scene::{Drawable, Graph, NodeId, Slot, Value};
use maquette_workbench::{
    objects::{is_a, number},
    scene_sync::SceneSync,
    tab::Tab,
};

/// The distance within which a door is open, in metres.
const DOOR_REACH: f32 = 2.5;
/// How far under a trigger's outline still counts as in it, in metres.
const TRIGGER_DEPTH: f32 = 0.5;

pub struct Surroundings {
    pub log: Vec<String>,
    rooms: BTreeMap<NodeId, Room>,
    doors: Vec<Slot>,
    zones: Vec<Zone>,
    /// The entry points, where the mannequin would stand inside their markers.
    markers: Vec<Slot>,
    room: Option<NodeId>,
    open_doors: Option<Vec<Slot>>,
    undrawn: BTreeSet<Slot>,
}

struct Room {
    name: String,
    sees: BTreeSet<NodeId>,
    /// The room's nodes and the objects that stand in it, apart from its doors, which are seen from
    /// both sides.
    slots: Vec<Slot>,
}

/// A trigger or an encounter.
struct Zone {
    slot: Slot,
    is_entered: bool,
    has_fired: bool,
}

impl Surroundings {
    /// Lists a tab's rooms, doors and triggers. `graph` is that of the walk's copy of the document.
    pub fn of(tab: &Tab, graph: &Graph) -> Self {
        let of_class = |class| {
            Vec::from_iter(
                graph
                    .iter()
                    .filter(|(_, placed)| is_a(&placed.node, class))
                    .map(|(slot, _)| slot),
            )
        };
        let room = |room: &PlannedRoom| {
            (
                room.id,
                Room {
                    name: room.name.clone(),
                    sees: room.sees.clone(),
                    slots: Vec::new(),
                },
            )
        };
        let (mut rooms, doors) = (
            BTreeMap::from_iter(room_plan(tab).rooms.iter().map(room)),
            of_class(DOOR),
        );
        for object in &stats_of(tab).objects {
            if let Some((room, top)) = object
                .room
                .and_then(|id| rooms.get_mut(&id))
                .zip(graph.find(&object.address))
            {
                let is_door = |slot: Slot| {
                    [slot]
                        .into_iter()
                        .chain(graph.ancestors(slot))
                        .any(|slot| is_a(&graph[slot].node, DOOR))
                };
                room.slots
                    .extend(graph.subtree(top).filter(|&slot| !is_door(slot)));
            }
        }
        let zones = graph
            .iter()
            .filter(|&(slot, _)| graph.outline_of(slot).is_some());
        Self {
            log: Vec::new(),
            rooms,
            doors,
            zones: zones
                .map(|(slot, _)| Zone {
                    slot,
                    is_entered: false,
                    has_fired: false,
                })
                .collect(),
            markers: of_class(ENTRY),
            room: None,
            open_doors: None,
            undrawn: BTreeSet::new(),
        }
    }

    pub fn room_name(&self) -> Option<&str> {
        Some(&self.rooms.get(&self.room?)?.name)
    }

    pub fn is_drawn(&self, slot: Slot) -> bool {
        !self.undrawn.contains(&slot)
    }

    /// Follows the mannequin to a place, and returns whether the log has grown.
    pub fn follow(&mut self, place: Place, graph: &Graph, scene_sync: &mut SceneSync) -> bool {
        let (lines, has_changed_room) = (
            self.log.len(),
            std::mem::replace(&mut self.room, place.room) != place.room,
        );
        if has_changed_room {
            self.log
                .extend(self.room_name().map(|name| format!("Entered {name}")));
            scene_sync.take_atmosphere_from(graph, self.room.and_then(|id| graph.find(&id.into())));
        }
        let is_near = |door: &Slot| {
            Vec3::from(graph[*door].world_from_node.translation).distance(place.point) < DOOR_REACH
        };
        let open = Some(Vec::from_iter(self.doors.iter().copied().filter(is_near)));
        if has_changed_room || open != self.open_doors {
            self.open_doors = open;
            self.undrawn = self.unseen(graph);
            scene_sync.leave_undrawn(graph, self.undrawn.iter().copied().collect());
        }
        self.log.extend(
            self.zones
                .iter_mut()
                .filter_map(|zone| zone.follow(graph, place.point)),
        );
        self.log.len() > lines
    }

    fn unseen(&self, graph: &Graph) -> BTreeSet<Slot> {
        let here = self.room.and_then(|id| self.rooms.get(&id));
        let is_seen =
            |id: &NodeId| here.is_none_or(|here| self.room == Some(*id) || here.sees.contains(id));
        let rooms = self
            .rooms
            .iter()
            .filter(|(id, _)| !is_seen(id))
            .flat_map(|(_, room)| room.slots.iter().copied());
        // A door is drawn while it is at the edge of a room that is drawn.
        let drawn = Vec::from_iter(
            self.rooms
                .keys()
                .filter(|id| is_seen(id))
                .filter_map(|&id| graph.find(&id.into()))
                .map(|room| {
                    graph
                        .extent(room, glam::Affine3A::IDENTITY)
                        .expanded(Vec3::splat(0.5))
                }),
        );
        let is_lost = |door: &Slot| {
            let at = Vec3::from(graph[*door].world_from_node.translation);
            here.is_some()
                && drawn
                    .iter()
                    .all(|bounds| at.clamp(bounds.min, bounds.max) != at)
        };
        let objects = self.doors.iter().copied().filter(is_lost).chain(
            self.open_doors
                .iter()
                .flatten()
                .chain(&self.markers)
                .copied(),
        );
        rooms
            .chain(objects.flat_map(|top| graph.subtree(top)))
            .collect()
    }
}

impl Zone {
    /// Returns a line for the log if the point has crossed the zone's outline.
    fn follow(&mut self, graph: &Graph, point: Vec3) -> Option<String> {
        let node = &graph[self.slot].node;
        let Some(Drawable::Path {
            geometry,
            world_from_local,
            ..
        }) = &graph[graph.outline_of(self.slot)?].drawable
        else {
            return None;
        };
        let local = world_from_local.inverse().transform_point3(point);
        let is_level =
            (-TRIGGER_DEPTH..=number(node, "height").unwrap_or_default()).contains(&local.z);
        let is_inside = is_level && geometry.distance(local.truncate(), 0.02) <= 0.0;
        if std::mem::replace(&mut self.is_entered, is_inside) == is_inside || self.has_fired {
            return None;
        }
        self.has_fired = !is_inside && node.fields.get("fires_once") == Some(&Value::Bool(true));
        let (verb, key) = if is_inside {
            ("Entered", "on_enter")
        } else {
            ("Left", "on_exit")
        };
        let script = match node.fields.get(key) {
            Some(Value::Text(script)) if !script.is_empty() => format!(": {script}"),
            _ => String::new(),
        };
        Some(format!(
            "{verb} {} “{}”{script}",
            node.type_name().to_lowercase(),
            node.name
        ))
    }
}
