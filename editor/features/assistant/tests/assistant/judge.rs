//! Judges what a sentence did by looking at the level before and after, and knows nothing of the grammar.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use maquette_feature_level::rooms::plan::{Plan, PlannedRoom};
use maquette_geom::{Aabb, Ray};
use maquette_nav::Level;
use maquette_scene::{ChangeSet, Document, Graph, Kind, NodeId, Slot, Value};
use maquette_workbench::check::Severity;

use crate::harness::Harness;

pub struct Judge<'a> {
    app: &'a Harness,
    before: &'a Document,
    after: &'a Document,
    rooms: Plan,
}

type Verdict = Result<(), String>;

fn ensure(condition: bool, fault: impl ToString) -> Verdict {
    condition.then_some(()).ok_or_else(|| fault.to_string())
}

impl<'a> Judge<'a> {
    pub fn new(app: &'a Harness, before: &'a Document) -> Self {
        let after = app.editor.document().unwrap();
        Self {
            app,
            before,
            after,
            rooms: Plan::of_joins(after),
        }
    }

    /// Whether the level is as an expectation of `sentences.txt` says, and nothing else has changed.
    pub fn verdict(&self, expected: &str) -> Verdict {
        let mut changed = BTreeSet::from_iter(
            ChangeSet::between(self.before, self.after)
                .nodes
                .into_keys(),
        );
        for clause in expected.split(" + ") {
            let mut parts = clause.split("; ");
            let head = parts.next().unwrap();
            let (verb, object) = head.split_once(' ').unwrap_or((head, ""));
            let nodes = if verb == "add" {
                self.added(object)?
            } else {
                self.named(object)
            };
            match verb {
                "select" => ensure(
                    BTreeSet::from_iter(self.app.selected())
                        == nodes.iter().map(|&id| self.name(id)).collect(),
                    format!("selected {:?}", self.app.selected()),
                )?,
                "view" => self.is_viewed(nodes[0])?,
                "delete" => ensure(
                    nodes.iter().all(|&id| self.after.node(id).is_none()),
                    "not deleted",
                )?,
                "add" => self.stand_well(&nodes)?,
                _ => nodes
                    .iter()
                    .try_for_each(|&id| self.changed_only_as(verb, id))?,
            }
            if !["select", "view"].contains(&verb) {
                for document in [self.before, self.after] {
                    nodes
                        .iter()
                        .filter(|&&id| document.node(id).is_some())
                        .flat_map(|&id| document.subtree(id))
                        .for_each(|id| _ = changed.remove(&id));
                }
            }
            parts.try_for_each(|claim| {
                self.holds(claim, &nodes)
                    .then_some(())
                    .ok_or(format!("not `{claim}`: {:.1?}", self.places(&nodes)))
            })?;
        }
        ensure(
            changed.is_empty(),
            format!(
                "also changed {:?}",
                Vec::from_iter(changed.into_iter().map(|id| self.name(id)))
            ),
        )
    }

    /// The new nodes of a class or a prefab, if there are as many as `object` says.
    fn added(&self, object: &str) -> Result<Vec<NodeId>, String> {
        let (count, what) = object.split_once(' ').unwrap();
        let (least, most) = count.split_once('-').unwrap_or((count, count));
        let is_one = |&id: &NodeId| match &self.after.node(id).unwrap().kind {
            Kind::Entity(class) => class == what,
            Kind::Instance(instance) => self.after.prefabs().any(|(id, file)| {
                id == instance.prefab() && file.path.file_stem().unwrap() == what
            }),
            _ => false,
        };
        let added = Vec::from_iter(
            self.after
                .subtree(NodeId::ROOT)
                .filter(|&id| self.before.node(id).is_none())
                .filter(is_one),
        );
        ensure(
            (least.parse().unwrap()..=most.parse().unwrap()).contains(&added.len()),
            format!("added {} of {what}", added.len()),
        )?;
        Ok(added)
    }

    /// The nodes that had any of some names before.
    fn named(&self, names: &str) -> Vec<NodeId> {
        let all = self.before.subtree(NodeId::ROOT);
        all.filter(|&id| {
            names
                .split(", ")
                .any(|name| self.before.node(id).unwrap().name == name)
        })
        .collect()
    }

    fn name(&self, id: NodeId) -> String {
        self.before
            .node(id)
            .or(self.after.node(id))
            .unwrap()
            .name
            .clone()
    }

    fn at(&self, id: NodeId) -> Vec3 {
        self.after.world_from_node(&id.into()).translation.into()
    }

    fn places(&self, nodes: &[NodeId]) -> Vec<Vec2> {
        nodes.iter().map(|&id| self.at(id).xy()).collect()
    }

    fn room(&self, id: NodeId) -> Option<&PlannedRoom> {
        self.rooms.room_at(self.at(id))
    }

    fn bounds(&self, id: NodeId) -> Aabb {
        let graph: &Graph = self.app.graph();
        graph.extent(graph.find(&id.into()).unwrap(), Affine3A::IDENTITY)
    }

    /// Whether new things are on floor that can be reached, out of the doorways, and apart.
    fn stand_well(&self, nodes: &[NodeId]) -> Verdict {
        let level = Level::new(self.app.graph(), self.after.surfaces());
        let hooks = Vec::from_iter(
            self.rooms
                .rooms
                .iter()
                .flat_map(|room| &room.footprint.hooks),
        );
        for &id in nodes
            .iter()
            .filter(|&&id| !self.after.node(id).unwrap().is_a("room_door"))
        {
            let (at, class) = (self.at(id), self.after.node(id).unwrap().class());
            let floor = level
                .under(at + Vec3::Z * 0.1)
                .ok_or(format!("{at} is off the floor"))?;
            let lift = class.map_or(0.0, |class| class.lift);
            ensure(
                (at.z - lift - floor.point.z).abs() < 0.1,
                format!("{at} is not at the floor's height"),
            )?;
            ensure(
                floor.island == level.entry_point().unwrap().island,
                format!("{at} cannot be reached"),
            )?;
            let is_tangible = lift == 0.0
                && class.is_none_or(|class| !class.has_outline() && class.id != "sound");
            ensure(
                !is_tangible || hooks.iter().all(|hook| hook.at.distance(at) > 0.8),
                format!("{at} is in a doorway"),
            )?;
            ensure(
                nodes
                    .iter()
                    .all(|&other| other == id || self.at(other).distance(at) > 0.5),
                format!("{at} is crowded"),
            )?;
        }
        let problems = maquette_workbench::checks::review::check_document(
            &crate::harness::formats(),
            self.after,
            None,
        );
        problems
            .iter()
            .find(|problem| problem.severity == Severity::Error)
            .map_or(Ok(()), |problem| Err(problem.message.clone()))
    }

    fn changed_only_as(&self, verb: &str, id: NodeId) -> Verdict {
        let (old, new) = (
            self.before.node(id).unwrap(),
            self.after.node(id).ok_or("deleted")?,
        );
        let is_same_place = old
            .transform
            .translation
            .abs_diff_eq(new.transform.translation, 1e-3);
        let has_same_fields =
            (&old.fields, &old.name, old.visible) == (&new.fields, &new.name, new.visible);
        let is_right = match verb {
            "move" => !is_same_place && has_same_fields,
            "turn" => is_same_place && has_same_fields,
            _ => old.transform == new.transform,
        };
        ensure(is_right, format!("{} is now {new:?}", old.name))
    }

    fn is_viewed(&self, id: NodeId) -> Verdict {
        let (camera, bounds) = (self.app.editor.tab().unwrap().camera(), self.bounds(id));
        let size = bounds.size().length();
        ensure(
            bounds.distance_to(camera.target) < 1.5 && camera.distance < 10.0 + 3.0 * size,
            format!("the camera is {camera:?}"),
        )
    }

    fn holds(&self, claim: &str, nodes: &[NodeId]) -> bool {
        let each = |test: &dyn Fn(NodeId) -> bool| nodes.iter().all(|&id| test(id));
        if let Some((key, value)) = claim.split_once('=') {
            return each(&|id| self.has(id, key, value));
        }
        let (word, rest) = claim.split_once(' ').unwrap_or((claim, ""));
        let (places, others) = (self.places(nodes), self.places(&self.named(rest)));
        let gap = |id| {
            others
                .iter()
                .map(|other| other.distance(self.at(id).xy()))
                .fold(f32::MAX, f32::min)
        };
        let margins = |id| {
            let Aabb { min, max } = self.room(id).unwrap().footprint.bounds;
            (self.at(id) - min).min(max - self.at(id)).xy()
        };
        let forward = |document: &Document, id: NodeId| {
            document.world_from_node(&id.into()).y_axis.xy().normalize()
        };
        let compass = || {
            Vec2::from_angle(
                std::f32::consts::FRAC_PI_2
                    * ["east", "north", "west", "south"]
                        .iter()
                        .position(|&it| it == rest)
                        .unwrap() as f32,
            )
        };
        let numbers =
            || Vec::from_iter(rest.split(' ').map(|number| number.parse::<f32>().unwrap()));
        match word {
            "in" => each(&|id| self.room(id).is_some_and(|room| room.name == rest)),
            "rooms" => {
                BTreeSet::from_iter(nodes.iter().map(|&id| self.room(id).map(|room| room.id))).len()
                    as f32
                    >= numbers()[0]
            }
            "near" => each(&|id| gap(id) <= 3.0 + 0.25 * nodes.len() as f32),
            "far" => each(&|id| gap(id) >= 5.0),
            "walls" => each(&|id| margins(id).min_element() < 1.2 || self.is_by_inner_wall(id)),
            "corners" => {
                each(&|id| margins(id).max_element() < 2.2)
                    && places
                        .iter()
                        .all(|a| places.iter().all(|b| a == b || a.distance(*b) > 4.0))
            }
            "middle" => each(&|id| {
                self.room(id)
                    .unwrap()
                    .footprint
                    .bounds
                    .centre()
                    .xy()
                    .distance(self.at(id).xy())
                    < 3.0
            }),
            "side" => each(&|id| {
                (self.at(id) - self.room(id).unwrap().footprint.bounds.centre())
                    .xy()
                    .dot(compass())
                    > 3.5
            }),
            "half" => each(&|id| {
                (self.at(id) - self.room(id).unwrap().footprint.bounds.centre())
                    .xy()
                    .dot(compass())
                    > 0.0
            }),
            "between" => each(&|id| others[0].midpoint(others[1]).distance(self.at(id).xy()) < 1.5),
            "line" => places.iter().all(|at| {
                (places[1] - places[0])
                    .normalize()
                    .perp_dot(at - places[0])
                    .abs()
                    < 0.02
            }),
            "ring" => {
                let centre = places.iter().sum::<Vec2>() / places.len() as f32;
                places
                    .iter()
                    .all(|at| (at.distance(centre) - places[0].distance(centre)).abs() < 0.02)
            }
            "facing" => each(&|id| {
                forward(self.after, id).dot((others[0] - self.at(id).xy()).normalize()) > 0.999
            }),
            "heading" => each(&|id| forward(self.after, id).dot(compass()) > 0.999),
            "by" if numbers().len() == 3 => each(&|id| {
                let before = Vec3::from(self.before.world_from_node(&id.into()).translation);
                self.at(id)
                    .abs_diff_eq(before + Vec3::from_slice(&numbers()), 1e-3)
            }),
            "by" => each(&|id| {
                Vec2::from_angle(numbers()[0].to_radians())
                    .rotate(forward(self.before, id))
                    .dot(forward(self.after, id))
                    > 0.9999
            }),
            _ => panic!("`{claim}` is no claim"),
        }
    }

    /// The reactor is a cross with a console at the end of each arm, so its bounds do not say where its walls are.
    fn is_by_inner_wall(&self, id: NodeId) -> bool {
        let (graph, origin) = (self.app.graph(), self.at(id) + Vec3::Z * 0.5);
        let is_wall = |slot: Slot| ["Walls", "Console"].contains(&&*graph[slot].node.name);
        [Vec3::X, Vec3::Y, Vec3::NEG_X, Vec3::NEG_Y]
            .into_iter()
            .filter_map(|direction| graph.cast(Ray { origin, direction }, &is_wall))
            .any(|hit| hit.point().distance(origin) < 1.2)
    }

    fn has(&self, id: NodeId, key: &str, expected: &str) -> bool {
        let node = self.after.node(id).unwrap();
        match (key, node.class_value(key)) {
            ("name", _) => node.name == expected,
            ("visible", _) => node.visible.to_string() == expected,
            (_, Some(Value::Text(text))) => text == expected,
            (_, Some(Value::Bool(is_on))) => is_on.to_string() == expected,
            (_, Some(Value::Number(number))) => number.to_string() == expected,
            (_, Some(Value::Color(colour))) => {
                let channel = ["red", "green", "blue"]
                    .iter()
                    .position(|&name| name == expected)
                    .unwrap();
                (0..3).all(|other| (colour.0[other] > 150) == (other == channel))
            }
            _ => false,
        }
    }
}
