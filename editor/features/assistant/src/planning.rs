//! From a sentence to the changes that it asks for, worked out on a copy of the document.
//!
//! Invariant: nothing here touches a tab or a widget, so all of it can run on a worker. A sentence is
//! planned whole or not at all.

mod adding;
mod fields;
mod finding;
mod ground;
mod moving;
mod putting;
mod sites;
pub mod speech;
pub mod survey;

use std::{cell::OnceCell, path::PathBuf, sync::Arc};

use fastrand::Rng;
use glam::{Affine3A, Vec3};
use maquette_feature_level::rooms::{ENTRY, plan::Plan as RoomPlan};
use maquette_geom::{Aabb, Ray};
use maquette_nav::Level;
use maquette_scene::{
    Address, ChangeSet, Document, Drawable, EditError, Graph, History, Ids, NodeId, Progress,
    Selection, Slot, Transaction,
};
use maquette_workbench::{
    blueprints::Blueprint,
    edits::structure::delete,
    formats::Formats,
    units::{counted, sentence},
};

use self::survey::Survey;
use crate::language::{
    meaning::{Instruction, Selecting},
    parse,
};

/// A snapshot of all that the meaning of a sentence depends on.
#[derive(Clone)]
pub struct Situation {
    pub document: Document,
    pub selection: Selection,
    pub pointer: Option<Pointer>,
    /// The world axis that is nearest to the right of the screen.
    pub right: Vec3,
    /// The folder whose files can be placed.
    pub folder: PathBuf,
    pub blueprints: Vec<Blueprint>,
    pub formats: Formats,
    pub ids: Ids,
    /// The ground that an earlier plan had to generate for the same document.
    pub generated: Option<Arc<Level>>,
}

/// What the pointer is on.
#[derive(Clone)]
pub struct Pointer {
    pub ray: Ray,
    pub point: Vec3,
    pub object: Option<Address>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// No places are looked for, so the plan is good only for its summary.
    Sketch,
    /// Places are found, after this many shuffles.
    Full(u64),
}

/// What a sentence would do.
#[derive(Clone, Default)]
pub struct Plan {
    /// One line, which is also the title of the undo step.
    pub summary: String,
    pub warnings: Vec<String>,
    pub changes: Arc<ChangeSet>,
    /// The nodes that it moves or deletes.
    pub targets: Selection,
    /// The fields that it sets, by their keys.
    pub fields: Vec<(Address, String)>,
    pub selection: Option<Selection>,
    /// Points for the camera to frame.
    pub view: Vec<Vec3>,
    /// By how many steps it moves through the history.
    pub steps: isize,
    /// Whether chance had a say, so that shuffling gives another plan.
    pub is_arranged: bool,
    /// What it adds and moves, as that would look.
    pub ghosts: Vec<Drawable>,
    /// Where the things that it adds or changes would be.
    pub marks: Vec<Vec3>,
    /// Where the things that it deletes are.
    pub crosses: Vec<Vec3>,
    pub generated: Option<Arc<Level>>,
}

/// Why a sentence cannot be carried out, in whole sentences for whoever said it.
pub type Refusal = String;

pub fn plan(
    situation: &Situation,
    said: &str,
    effort: Effort,
    progress: &Progress,
) -> Result<Plan, Refusal> {
    let mut planner = Planner::new(situation, effort, progress);
    let instructions =
        parse(said, &planner.survey.vocabulary).map_err(|unclear| unclear.to_string())?;
    let mut clauses = Vec::new();
    for instruction in &instructions {
        if !clauses.is_empty() {
            planner.survey_again();
        }
        clauses.push(planner.carry_out(instruction)?);
    }
    Ok(planner.finish(sentence(&clauses.join(", and "))))
}

struct Planner<'a> {
    situation: &'a Situation,
    effort: Effort,
    progress: &'a Progress,
    history: History,
    graph: Graph,
    ids: Ids,
    rng: Rng,
    survey: Survey,
    rooms: RoomPlan,
    ground: OnceCell<Arc<Level>>,
    /// What "it" and "them" stand for.
    topic: Vec<Address>,
    /// What has been added, moved or changed.
    touched: Vec<Address>,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn new(situation: &'a Situation, effort: Effort, progress: &'a Progress) -> Self {
        let (document, graph) = (&situation.document, Graph::new(&situation.document));
        let shuffles = if let Effort::Full(shuffles) = effort {
            shuffles
        } else {
            0
        };
        let pointed = situation
            .pointer
            .iter()
            .filter_map(|pointer| pointer.object.clone());
        let selected = Vec::from_iter(
            situation
                .selection
                .iter()
                .filter(|&address| *address != Address::root())
                .cloned(),
        );
        Self {
            situation,
            effort,
            progress,
            history: History::new(document.clone()),
            ids: situation.ids.clone(),
            rng: Rng::with_seed((shuffles << 32) + document.node_count() as u64),
            survey: Survey::new(situation, document, &graph),
            rooms: RoomPlan::of_joins(document),
            graph,
            ground: OnceCell::new(),
            topic: if selected.is_empty() {
                pointed.collect()
            } else {
                selected
            },
            touched: Vec::new(),
            plan: Plan {
                generated: situation.generated.clone(),
                ..Plan::default()
            },
        }
    }

    /// Returns what it has done, as a clause.
    fn carry_out(&mut self, instruction: &Instruction) -> Result<String, Refusal> {
        match instruction {
            Instruction::Add(things) => self.add(things),
            Instruction::Copy(things, count, details) => self.copy(things, *count, details),
            Instruction::Select(things, how) => {
                self.find_all(things).map(|found| self.select(&found, *how))
            }
            Instruction::Move(things, details) => self.relocate(things, details),
            Instruction::Shift(things, offsets) => self.shift(&self.find_all(things)?, offsets),
            Instruction::Turn(things, degrees) => self.turn(&self.find_all(things)?, *degrees),
            Instruction::Face(things, facing) => self.face(&self.find_all(things)?, facing),
            Instruction::Delete(things) => self.delete(&self.find_all(things)?),
            Instruction::Set(things, settings) => self.set(&self.find_all(things)?, settings),
            Instruction::GoTo(things) => self.find_all(things).map(|found| self.go_to(&found)),
            Instruction::Show(things) => self.show(self.find_all(things)?),
            Instruction::Undo => Ok(self.step(-1, "undo")),
            Instruction::Redo => Ok(self.step(1, "redo")),
        }
    }

    fn select(&mut self, found: &[Slot], how: Selecting) -> String {
        let before = self
            .plan
            .selection
            .as_ref()
            .unwrap_or(&self.situation.selection)
            .iter()
            .cloned();
        let named = Selection::from_iter(self.addresses(found));
        self.plan.selection = Some(match how {
            Selecting::Only | Selecting::AndShow => named,
            Selecting::Also => before.chain(named.iter().cloned()).collect(),
            Selecting::Not => before.filter(|address| !named.contains(address)).collect(),
        });
        self.topic = self.addresses(found);
        if how == Selecting::AndShow {
            self.go_to(found);
        }
        format!(
            "{} {}",
            if how == Selecting::Not {
                "deselect"
            } else {
                "select"
            },
            self.list(found)
        )
    }

    fn go_to(&mut self, found: &[Slot]) -> String {
        /// How much of its surroundings is seen with a small thing, in metres.
        const CONTEXT: f32 = 1.0;
        let bounds: Aabb = found.iter().map(|&slot| self.bounds(slot)).collect();
        self.plan.view = bounds.expanded(Vec3::splat(CONTEXT)).corners().into();
        self.topic = self.addresses(found);
        format!("go to {}", self.list(found))
    }

    fn delete(&mut self, found: &[Slot]) -> Result<String, Refusal> {
        let (clause, doomed) = (
            format!("delete {}", self.list(found)),
            Selection::from_iter(self.addresses(found)),
        );
        let places = Vec::from_iter(found.iter().map(|&slot| self.position(slot)));
        self.plan.crosses.extend(places);
        self.note_targets(found);
        self.edit(|tx, graph| delete(tx, graph, &doomed))?;
        self.topic.clear();
        Ok(clause)
    }

    fn step(&mut self, steps: isize, verb: &str) -> String {
        self.plan.steps = steps;
        verb.to_owned()
    }

    fn finish(self, summary: String) -> Plan {
        let (graph, mut plan) = (&self.graph, self.plan);
        for slot in self
            .touched
            .iter()
            .filter_map(|address| graph.find(address))
        {
            plan.marks
                .push(graph[slot].world_from_node.translation.into());
            let shown = graph.subtree(slot).filter(|&part| graph[part].visible);
            plan.ghosts
                .extend(shown.flat_map(|part| graph[part].drawables()).cloned());
        }
        Plan {
            summary,
            changes: ChangeSet::between(&self.situation.document, self.history.document()).into(),
            ..plan
        }
    }

    /// Changes the copy of the document. Any slots from before are no longer good if it removes nodes.
    fn edit<T>(
        &mut self,
        edit: impl FnOnce(&mut Transaction, &Graph) -> Result<T, EditError>,
    ) -> Result<T, Refusal> {
        let result = self.history.edit(&mut self.ids, |tx| edit(tx, &self.graph));
        let changes = self.history.take_changes();
        self.graph.update(self.history.document(), &changes);
        result.map_err(|error| format!("{}.", sentence(&error.to_string())))
    }

    fn survey_again(&mut self) {
        self.survey = Survey::new(self.situation, self.history.document(), &self.graph);
        (self.rooms, self.ground) = (RoomPlan::of_joins(self.history.document()), OnceCell::new());
    }

    /// Notes that some nodes have changed, and are what the sentence is now about.
    fn note_touched(&mut self, addresses: Vec<Address>) {
        self.touched.extend(addresses.iter().cloned());
        self.topic = addresses;
    }

    /// Notes that some nodes are to be moved or deleted.
    fn note_targets(&mut self, slots: &[Slot]) {
        let existing = self
            .addresses(slots)
            .into_iter()
            .filter(|address| self.situation.document.resolve(address).is_some());
        self.plan.targets = self.plan.targets.iter().cloned().chain(existing).collect();
    }

    /// The document's own walkmeshes.
    fn ground(&self) -> &Arc<Level> {
        self.ground
            .get_or_init(|| Level::new(&self.graph, self.history.document().surfaces()).into())
    }

    /// Where "here" is: under the pointer, or else at the selection, the entry point or the middle of the floor.
    fn here(&self) -> Vec3 {
        /// How far the floor may be from what the pointer is on, as from the top of a wall, in metres.
        const REACH: f32 = 5.0;
        if let Some(Pointer { ray, point, .. }) = self.situation.pointer {
            let floor = self.ground().aimed_at(ray, point).map(|place| place.point);
            return floor
                .filter(|floor| floor.distance(point) <= REACH)
                .unwrap_or(point);
        }
        let selected = self
            .situation
            .selection
            .iter()
            .filter_map(|address| self.graph.find(address));
        let places = Vec::from_iter(
            selected
                .filter(|&slot| slot != Slot::ROOT)
                .map(|slot| self.position(slot)),
        );
        let centre = Aabb::from_points(places.iter().copied()).centre();
        let central = places
            .into_iter()
            .min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        central
            .or(self.entry().map(|entry| self.position(entry)))
            .unwrap_or_else(|| {
                let scenery = self.graph.bounds();
                let middle = if scenery.is_empty() {
                    Vec3::ZERO
                } else {
                    scenery.centre().with_z(scenery.min.z)
                };
                let floor = self
                    .plan
                    .generated
                    .as_ref()
                    .unwrap_or(self.ground())
                    .nearest(middle);
                floor.map_or(middle, |place| place.point)
            })
    }

    fn entry(&self) -> Option<Slot> {
        self.survey
            .entries
            .iter()
            .map(|entry| entry.slot)
            .find(|&slot| {
                self.graph
                    .get(slot)
                    .is_some_and(|placed| placed.node.is_a(ENTRY))
            })
    }

    /// The room that a point is in.
    fn room_at(&self, at: Vec3) -> Option<NodeId> {
        self.rooms.rooms.first()?;
        let floor = self.ground().under(at + Vec3::Z * 0.5);
        floor
            .and_then(|place| place.room)
            .or_else(|| Some(self.rooms.room_at(at)?.id))
    }

    /// The room that a slot is, if it is one.
    fn as_room(&self, slot: Slot) -> Option<NodeId> {
        Some(self.rooms.room(self.graph[slot].address.own()?)?.id)
    }

    /// Where a thing is: an entity's origin, or else the middle of its foot.
    fn position(&self, slot: Slot) -> Vec3 {
        if self.graph[slot].node.class().is_some() {
            return self.graph[slot].world_from_node.translation.into();
        }
        let floor = self
            .as_room(slot)
            .and_then(|room| self.rooms.room(room))
            .map(|room| room.footprint.bounds);
        let bounds = floor
            .filter(|floor| !floor.is_empty())
            .unwrap_or_else(|| self.bounds(slot));
        bounds.centre().with_z(bounds.min.z)
    }

    fn bounds(&self, slot: Slot) -> Aabb {
        self.graph.extent(slot, Affine3A::IDENTITY)
    }

    fn addresses(&self, slots: &[Slot]) -> Vec<Address> {
        slots
            .iter()
            .map(|&slot| self.graph[slot].address.clone())
            .collect()
    }

    /// The names of a few nodes, or the number of many.
    fn list(&self, slots: &[Slot]) -> String {
        let name = |slot: &Slot| self.graph[*slot].node.name.as_str();
        match slots {
            [] => "nothing".to_owned(),
            [only] => name(only).to_owned(),
            [others @ .., last] if slots.len() <= 4 => format!(
                "{} and {}",
                Vec::from_iter(others.iter().map(name)).join(", "),
                name(last)
            ),
            _ => counted(
                slots.len(),
                if slots.iter().all(|&slot| self.as_room(slot).is_some()) {
                    "room"
                } else {
                    "object"
                },
            ),
        }
    }
}
