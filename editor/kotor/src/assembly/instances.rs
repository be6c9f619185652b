//! From entities to the GIT's lists.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec3};
use maquette_scene::{Kind, Node, Outline, Placed};

use super::{Job, Packer, fittings::Fittings, templates};
use crate::{
    fields::{BLUEPRINT, Fields, text},
    formats::{Datum, DoorHook, Gff, Lyt, ResType, Struct},
    module::{
        instances::{LISTS, List, Pose, SPAWN_POINTS, blueprint_of, is_transition, yaw_of},
        objects::outline_height,
        properties::new_music,
    },
    side_file::Item,
};

/// How far a curved outline may be from the polygon that is stored, in metres.
const FLATNESS: f32 = 0.05;

/// An entity that is to have an entry.
struct Wanted<'a> {
    node: Node,
    world: Affine3A,
    /// A door that closes an unjoined doorway is not in the document.
    placed: Option<&'a Placed>,
}

pub fn update(
    job: &Job,
    packer: &mut Packer,
    fittings: &Fittings,
    git: &mut Struct,
    layout: &mut Lyt,
) {
    for list in &LISTS {
        let mut wanted = Vec::from_iter(
            job.survey
                .entities()
                .filter(|placed| placed.node.is_a(list.class))
                .map(Wanted::of),
        );
        if list.pose == Pose::Doorway {
            let doors = Vec::from_iter(wanted.iter().map(|door| door.world.translation.into()));
            let seal = |id| Wanted {
                node: Node::new("Door", Kind::Entity(list.class.to_owned())),
                world: job.survey.hook(id).frame(),
                placed: None,
            };
            wanted.extend(fittings.to_seal(job, &doors).into_iter().map(seal));
        }
        let old = git.list(list.label);
        let mut entries = Vec::new();
        let mut numbers = Vec::new();
        for (mut entity, mut entry, is_new) in pair(job, list, old, wanted) {
            if is_new && list.pose == Pose::Camera {
                // Dialogues call cameras by number, so a new one must not take another's.
                let asked = entity
                    .node
                    .number("number")
                    .filter(|number| *number > 0.0 && !numbers.contains(number));
                entity.node.set(
                    "number",
                    maquette_scene::Value::Number(
                        asked.unwrap_or(
                            numbers
                                .iter()
                                .fold(0.0, |most, number| f64::max(most, *number))
                                + 1.0,
                        ),
                    ),
                );
            }
            numbers.extend(entity.node.number("number"));
            let hooks = if is_new && list.pose == Pose::Doorway {
                Fittings::hooks_at(job, entity.world.translation.into())
            } else {
                Vec::new()
            };
            if let Some(kind) = list
                .blueprint
                .filter(|_| is_new && entity.node.text(BLUEPRINT).is_none())
            {
                entity.give_blueprint(packer, kind, fittings.blueprint(job, &hooks));
            }
            entity.inherit(job, list, is_new, &mut entry);
            if list.pose == Pose::Doorway && !is_new {
                entity.unseal(job, packer);
            }
            if let Some(placed) = entity.placed {
                let blueprint = entity.node.text(BLUEPRINT).unwrap_or_default();
                packer.record(&placed.address, Item::Object(blueprint.to_owned()));
            }
            if let Some(&(place, _)) = hooks.first() {
                layout.door_hooks.push(DoorHook {
                    room: layout.rooms[job.survey.places[place].index as usize]
                        .model
                        .clone(),
                    name: format!("door_{:02}", layout.door_hooks.len()),
                    position: entity.world.translation.into(),
                    rotation: Quat::from_rotation_z(yaw_of(entity.world) - FRAC_PI_2),
                });
            }
            let stood = list.node(&entry).transform.translation;
            list.update(&mut entry, &entity.node, entity.world);
            if let Some(placed) = entity.placed.filter(|_| list.outline().is_some()) {
                update_outline(job, list, placed, &mut entry);
                update_spawn_points(job, packer, placed, stood, &mut entry);
            }
            entries.push(entry);
        }
        if !entries.is_empty() || !old.is_empty() {
            git.set(list.label, Datum::List(entries));
        }
    }
    if let Some((row, Datum::Struct(sounds))) =
        new_music(&job.area, job.document.root()).zip(git.get_mut("AreaProperties"))
    {
        sounds.set("MusicDay", Datum::I32(row));
    }
}

/// Each entity with the entry to start from, and whether that is an addition. Installers find
/// entries by their places, so those that were there keep their order and additions come last. A
/// copy starts from its original's entry, with all the fields that only that has.
fn pair<'a>(
    job: &Job,
    list: &List,
    old: &[Struct],
    wanted: Vec<Wanted<'a>>,
) -> Vec<(Wanted<'a>, Struct, bool)> {
    let source = |entity: &Wanted| {
        entity
            .placed?
            .address
            .own()
            .and(entity.node.entry_in(&job.area.name))
            .filter(|&index| index < old.len())
    };
    let mut owners = vec![None::<(bool, usize)>; old.len()];
    for (index, entity) in wanted.iter().enumerate() {
        if let Some(entry) = source(entity) {
            let claim = (
                list.node(&old[entry]).transform.translation != entity.world.translation.into(),
                index,
            );
            owners[entry] = Some(owners[entry].map_or(claim, |best| best.min(claim)));
        }
    }
    let mut paired = Vec::from_iter(wanted.into_iter().enumerate().map(|(index, entity)| {
        let entry = source(&entity);
        (
            entry.filter(|&entry| owners[entry].is_some_and(|(_, owner)| owner == index)),
            entry.map_or_else(|| list.blank(job.game), |entry| old[entry].clone()),
            entity,
        )
    }));
    paired.sort_by_key(|(place, ..)| place.unwrap_or(usize::MAX));
    paired
        .into_iter()
        .map(|(place, entry, entity)| (entity, entry, place.is_none()))
        .collect()
}

impl<'a> Wanted<'a> {
    fn of(placed: &'a Placed) -> Self {
        Self {
            node: Node::clone(&placed.node),
            world: placed.world_from_node,
            placed: Some(placed),
        }
    }

    /// Takes from a blueprint that it has just been given what the game reads from the entry alone.
    fn inherit(&mut self, job: &Job, list: &List, is_new: bool, entry: &mut Struct) {
        let before = list.node(entry);
        let Some(name) = blueprint_of(&self.node).filter(|name| {
            is_new
                || blueprint_of(&before).as_ref() != Some(name)
                || list.has_own_tag(&self.node) != list.has_own_tag(&before)
        }) else {
            return;
        };
        let blueprint = job
            .library
            .gff(&name)
            .map(|gff| gff.root)
            .unwrap_or_default();
        if list.has_own_tag(&self.node) && self.node.text("tag").is_none() {
            let tag = Some(blueprint.text("Tag")).filter(|tag| !tag.is_empty());
            self.node.set("tag", text(tag.unwrap_or(name.stem())));
        }
        if name.kind() == ResType::UTW && blueprint_of(&before).is_none() {
            let labels = "LocalizedName Description Appearance HasMapNote MapNote MapNoteEnabled";
            for label in labels.split(' ') {
                if let Some(datum) = blueprint.get(label) {
                    entry.set(label, datum.clone());
                }
            }
            for (key, value) in list.node(entry).fields {
                self.node.fields.entry(key).or_insert(value);
            }
        }
    }

    /// Lets the door that closed an unjoined doorway open, now that a room is joined on there.
    fn unseal(&self, job: &Job, packer: &mut Packer) {
        let Some(name) = blueprint_of(&self.node).filter(|name| {
            job.library.held(name).is_some()
                && Fittings::is_at_new_join(job, self.world.translation.into())
                && crate::instances_of(job.document, name).len() == 1
        }) else {
            return;
        };
        if let Some(mut door) = job
            .library
            .gff(&name)
            .filter(|door| door.root.float("Static") != 0.0)
        {
            door.root.set("Static", Datum::U8(0));
            packer.replace(name, door.write());
        }
    }

    /// Packs a blueprint of its own for it: a copy of its kit's door, or one made from its fields.
    fn give_blueprint(&mut self, packer: &mut Packer, kind: ResType, from_kit: Option<Gff>) {
        let role = templates::role_of(kind);
        let name = packer.fresh_name(role, &[kind]);
        if from_kit.is_none()
            && [ResType::UTC, ResType::UTD, ResType::UTP, ResType::UTI].contains(&kind)
        {
            let title = self
                .node
                .class()
                .map_or("", |class| class.title())
                .to_lowercase();
            packer.warn(format!("each {title} that names no blueprint gets a plain one, and will not look as it does in the editor"));
        }
        let mut blueprint = from_kit.unwrap_or_else(|| templates::blueprint(kind, &self.node));
        let tag = self.node.text("tag").unwrap_or(&name).to_owned();
        blueprint.root.set(
            if kind == ResType::UTM {
                "ResRef"
            } else {
                "TemplateResRef"
            },
            Datum::ResRef(name.clone()),
        );
        blueprint.root.set("Tag", Datum::Text(tag.clone()));
        if kind == ResType::UTD {
            blueprint
                .root
                .set("Static", Datum::U8(self.placed.is_none().into()));
            blueprint.root.set(
                "Locked",
                Datum::U8(
                    (self.node.fields.get("is_locked") == Some(&maquette_scene::Value::Bool(true)))
                        .into(),
                ),
            );
        }
        packer.add(kind.named(&name), blueprint.write());
        self.node.set(BLUEPRINT, text(name));
        if [ResType::UTD, ResType::UTW].contains(&kind) || is_transition(&self.node) {
            self.node.set("tag", text(tag));
        }
    }
}

/// Any turn and scale go into the corners. A corner has the height of the nearest that there was.
fn update_outline(job: &Job, list: &List, entity: &Placed, entry: &mut Struct) {
    let (graph, old) = (&job.survey.graph, list.corners(entry));
    let mut children = graph
        .find(&entity.address)
        .into_iter()
        .flat_map(|slot| graph.children(slot))
        .map(|child| &graph[child]);
    let shape = children.find_map(|child| {
        if let Kind::Shape(shape) = &child.node.kind {
            Some((child, shape))
        } else {
            None
        }
    });
    let mut corners = Vec::new();
    if let Some((child, shape)) = shape {
        let path = shape.outline.path();
        let is_polygon = matches!(shape.outline, Outline::Path(_))
            && path.contours.len() == 1
            && path.knots().all(|knot| knot.is_corner());
        let mut points = if is_polygon {
            path.knots().map(|knot| knot.at).collect()
        } else {
            path.contours
                .first()
                .map(|contour| contour.flatten(FLATNESS))
                .unwrap_or_default()
        };
        if !is_polygon {
            points.dedup();
            points.truncate(
                points.len() - usize::from(points.len() > 1 && points.first() == points.last()),
            );
        }
        let from_outline = Affine3A::from_mat3(entity.world_from_node.matrix3.into())
            * child.node.transform.to_affine();
        let height = outline_height(&old);
        corners.extend(points.into_iter().map(|point| {
            let nearest = old.iter().min_by(|a, b| {
                a.truncate()
                    .distance(point)
                    .total_cmp(&b.truncate().distance(point))
            });
            let at = from_outline.transform_point3(point.extend(0.0));
            at.with_z(nearest.map_or(0.0, |corner| corner.z) + (at.z - height))
        }));
        if from_outline.matrix3.determinant() < 0.0 {
            corners.reverse();
        }
    }
    let is_same = corners.len() == old.len()
        && corners
            .iter()
            .zip(&old)
            .all(|(now, then)| now.abs_diff_eq(*then, 1e-5));
    if let Some((id, labels)) = list.outline().filter(|_| !is_same) {
        let points = corners.iter().enumerate().map(|(index, corner)| {
            let mut point = entry
                .list("Geometry")
                .get(index)
                .cloned()
                .unwrap_or(Struct::new(id, []));
            let moved = (0..3).filter(|&axis| {
                old.get(index)
                    .is_none_or(|old| (old[axis] - corner[axis]).abs() > 1e-5)
            });
            moved.for_each(|axis| point.set(labels[axis], Datum::F32(corner[axis])));
            point
        });
        entry.set("Geometry", Datum::List(points.collect()));
    }
}

/// `stood` is where the encounter was, which its points were measured from when it was opened.
fn update_spawn_points(
    job: &Job,
    packer: &mut Packer,
    encounter: &Placed,
    stood: Vec3,
    entry: &mut Struct,
) {
    let graph = &job.survey.graph;
    let inside = graph
        .find(&encounter.address)
        .into_iter()
        .flat_map(|slot| graph.subtree(slot))
        .map(|slot| &graph[slot]);
    let wanted = inside
        .filter(|placed| placed.node.is_a(SPAWN_POINTS.class) && encounter.node.is_a("encounter"))
        .map(Wanted::of);
    let old = entry.list(SPAWN_POINTS.label);
    let points = pair(job, &SPAWN_POINTS, old, wanted.collect())
        .into_iter()
        .map(|(mut point, mut entry, _)| {
            // Measuring from the encounter and back again may have changed the last digit.
            let before = SPAWN_POINTS.node(&entry).transform.translation;
            let now = Vec3::from(point.world.translation);
            point.world.translation =
                Vec3::select(now.cmpeq((before - stood) + stood), before, now).into();
            SPAWN_POINTS.update(&mut entry, &point.node, point.world);
            if let Some(placed) = point.placed {
                packer.record(&placed.address, Item::Object(String::new()));
            }
            entry
        });
    let points = Vec::from_iter(points);
    if !points.is_empty() || !old.is_empty() {
        entry.set(SPAWN_POINTS.label, Datum::List(points));
    }
}
