//! The rooms' walkmeshes, the layout, and visibility.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_scene::{Document, Kind, Progress};

use super::{Job, Packer, Purpose, models::RoomModel, templates, terrain, walls};
use crate::{
    floor::{self, Doorway},
    formats::{Bwm, BwmFace, Datum, Lyt, Placement, ResType, Struct, Vis},
    module::{Area, Stopped},
    side_file::Item,
    survey::{Place, Survey},
};

pub struct BuiltRooms {
    pub lyt: Lyt,
    /// The rooms that have no walkmesh, each with the places that it is seen along with. With
    /// none, it is always seen.
    pub extras: Vec<(String, Vec<usize>)>,
}

/// Gets the floors ready: made if there are none, linked, and with one for each point of the plan.
pub fn prepare_floors(
    document: &Document,
    survey: &mut Survey,
    packer: &mut Packer,
    purpose: Purpose,
    area: &Area,
    progress: &Progress,
) -> Result<(), Stopped> {
    if purpose == Purpose::Build
        && survey.floors().next().is_none()
        && area.layout.rooms.is_empty()
        && area.git.is_none()
    {
        survey.generate_floors(document, progress)?;
        if survey.floors().next().is_none() {
            return Err(Stopped(
                "the level has no walkmesh, and no floor to make one from".to_owned(),
            ));
        }
        packer.warn("the level has no walkmesh, so one was generated with the usual settings");
    }
    terrain::deal_floors(survey);
    for join in survey.link() {
        let [a, b] = join.map(|(place, _)| &survey.places[place].title);
        packer.warn(format!("the walkmeshes of “{a}” and “{b}” do not meet at their doorway, so nobody can walk through it"));
    }
    if area.lone.is_none() || purpose == Purpose::Build {
        let settled = BTreeSet::from_iter(
            survey
                .places
                .iter()
                .filter(|place| !place.is_new && !place.is_moved)
                .map(|place| place.index),
        );
        let is_doubtful = |place: &Place, room: u32| {
            place.is_new
                || purpose == Purpose::Build && (place.is_moved || !settled.contains(&room))
        };
        let cleared = survey.clear_unmatched(is_doubtful);
        if cleared > 0 {
            packer.warn(format!("{cleared} walkmesh edges led to a room that is not across them, and now lead nowhere"));
        }
    }
    if purpose == Purpose::Build {
        for (place, area) in survey.drop_unreachable() {
            let title = &survey.places[place].title;
            packer.warn(format!("{area:.1} m² of the floor of “{title}” cannot be reached from the entry point, a waypoint or a creature, and is left out"));
        }
    }
    for stack in survey.stacks() {
        match purpose {
            // The checks have not seen a walkmesh that the build itself generated.
            Purpose::Build => {
                return Err(Stopped(survey.describe(&stack) + " [stacked_floors]"));
            }
            Purpose::Save => packer.warn(survey.describe(&stack)),
        }
    }
    Ok(())
}

/// Writes each room's model and walkmesh, if they have changed.
pub fn write(job: &Job, packer: &mut Packer, progress: &Progress) -> Result<BuiltRooms, Stopped> {
    let (mut lyt, places) = (job.area.layout.clone(), &job.survey.places);
    // A gap keeps the later rooms' numbers, and so the bytes of their neighbours' walkmeshes.
    for (_, entry) in lyt
        .rooms
        .iter_mut()
        .enumerate()
        .filter(|&(index, _)| job.survey.place_at(index as u32).is_none())
    {
        let gone = std::mem::replace(&mut entry.model, Lyt::GAP.to_owned());
        lyt.door_hooks
            .retain(|hook| !hook.room.eq_ignore_ascii_case(&gone));
    }
    // A walkmesh or a model that is saved by itself has no layout for further rooms to go in.
    let is_lone = job.area.lone.is_some() && job.purpose == Purpose::Save;
    for (done, place) in places
        .iter()
        .filter(|place| !(is_lone && place.is_new))
        .enumerate()
    {
        progress.report(0.1 + 0.8 * done as f32 / places.len() as f32)?;
        if place.is_new {
            let model = packer.fresh_name("room", &[ResType::MDL, ResType::MDX, ResType::WOK]);
            packer.log(format!("“{}” is {model}", place.title));
            lyt.rooms.push(Placement {
                model,
                position: place.world.translation.into(),
            });
        }
        let entry = &mut lyt.rooms[place.index as usize];
        let before = entry.position;
        if place.is_moved && !is_lone {
            entry.position = place.world.translation.into();
            let change = place.world * Affine3A::from_translation(-before);
            for hook in lyt
                .door_hooks
                .iter_mut()
                .filter(|hook| hook.room.eq_ignore_ascii_case(&entry.model))
            {
                hook.position = change.transform_point3(hook.position);
                hook.rotation = glam::Quat::from_rotation_z(
                    change
                        .transform_vector3(hook.rotation * Vec3::X)
                        .truncate()
                        .to_angle(),
                );
            }
        }
        record(job, packer, place, &entry.model.to_ascii_lowercase());
        write_room(job, packer, place, entry, before)?;
    }
    Ok(BuiltRooms {
        lyt,
        extras: Vec::new(),
    })
}

fn record(job: &Job, packer: &mut Packer, place: &Place, model: &str) {
    if let Some(id) = place.id {
        packer.record(&id.into(), Item::Room(model.to_owned()));
    }
    for placed in place.parts.iter().map(|&slot| &job.survey.graph[slot]) {
        if matches!(placed.node.kind, Kind::Walkmesh(_)) {
            packer.record(&placed.address, Item::Walkmesh(model.to_owned()));
        }
    }
    let doorways = place.floors.iter().flat_map(floor::doorways);
    packer.origins.doorways.extend(doorways.map(
        |Doorway {
             ends: [from, to], ..
         }| from.midpoint(to),
    ));
}

fn write_room(
    job: &Job,
    packer: &mut Packer,
    place: &Place,
    entry: &Placement,
    before: Vec3,
) -> Result<(), Stopped> {
    let model = RoomModel::of(job, place, entry)?;
    let mut floor = place
        .floors
        .first()
        .cloned()
        .unwrap_or_else(Bwm::empty_room);
    if job.area.lone.is_none() || job.purpose == Purpose::Build {
        walls::add(
            job,
            packer,
            place,
            &model.surfaces,
            entry.position,
            &mut floor,
        );
    }
    let floor = Some(&floor).filter(|floor| !floor.faces.is_empty() || place.original.is_some());
    let same_faces = |a: &Bwm, b: &Bwm, same: fn(&BwmFace, &BwmFace) -> bool| {
        a.faces.len() == b.faces.len() && a.faces.iter().zip(&b.faces).all(|(a, b)| same(a, b))
    };
    let both = floor.zip(place.original.as_ref());
    let keeps_shape = both.is_some_and(|(now, then)| {
        now.vertices.len() == then.vertices.len()
            && now
                .vertices
                .iter()
                .zip(&then.vertices)
                .all(|(now, then)| (now - entry.position).abs_diff_eq(then - before, 1e-4))
            && same_faces(now, then, |a, b| {
                (a.corners, a.material) == (b.corners, b.material)
            })
    });
    let is_untouched = keeps_shape
        && both.is_some_and(|(now, then)| {
            now.vertices == then.vertices
                && same_faces(now, then, |a, b| a.transitions == b.transitions)
        });
    let walk_position = model.write(job, packer, floor, floor.is_some() && !keeps_shape)?;
    if let Some(floor) = floor.filter(|_| !is_untouched) {
        let header = place.original.clone().unwrap_or_else(Bwm::empty_room);
        let mesh = Bwm {
            position: walk_position.unwrap_or(header.position),
            vertices: floor.vertices.clone(),
            faces: floor.faces.clone(),
            ..header
        };
        packer.replace(job.area.walkmesh_name(&entry.model), mesh.write());
    }
    Ok(())
}

impl BuiltRooms {
    /// Packs the LYT and the VIS, if they have changed.
    pub fn finish(&self, job: &Job, packer: &mut Packer) {
        let name = ResType::LYT.named(&job.area.name);
        let is_first = job.library.original(&name).is_none()
            && job.purpose == Purpose::Build
            && !self.lyt.rooms.is_empty();
        if self.lyt != job.area.layout || is_first {
            let dependency = Some(self.lyt.dependency.clone())
                .filter(|name| !name.is_empty())
                .unwrap_or_else(|| format!("{}.max", job.area.name));
            packer.replace(
                name,
                Lyt {
                    dependency,
                    ..self.lyt.clone()
                }
                .write(),
            );
        }
        let wanted = self.visibility(job, packer);
        let lower = |name: &str| name.to_ascii_lowercase();
        let rooms = self.lyt.rooms.iter().chain(&job.area.layout.rooms);
        let ours = BTreeSet::from_iter(rooms.map(|room| lower(&room.model)));
        let is_ours = |name: &str| ours.contains(&lower(name));
        let vis = match &job.area.visibility {
            None if job.purpose == Purpose::Save
                && !packer.outdated.contains(&ResType::VIS)
                && wanted.values().all(|seen| seen.len() + 1 == wanted.len())
                || wanted.is_empty() =>
            {
                return;
            }
            None => Vis::default(),
            Some(vis) => vis.clone(),
        };
        // What the file says of rooms that the layout never had is left as it is.
        let mut edited = vis.clone();
        edited
            .0
            .retain(|(room, _)| wanted.contains_key(&lower(room)) || !is_ours(room));
        for (room, seen) in &mut edited.0 {
            if let Some(wanted) = wanted.get(&lower(room)) {
                seen.retain(|other| {
                    wanted.contains(&lower(other))
                        || !is_ours(other)
                        || other.eq_ignore_ascii_case(room)
                });
            }
        }
        for room in self
            .lyt
            .rooms
            .iter()
            .map(|room| lower(&room.model))
            .filter(|room| room != Lyt::GAP)
        {
            let listed = BTreeSet::from_iter(edited.seen_from(&room).map(lower));
            let added = Vec::from_iter(wanted[&room].difference(&listed).cloned());
            match edited
                .0
                .iter_mut()
                .find(|(known, _)| known.eq_ignore_ascii_case(&room))
            {
                Some((_, seen)) => seen.extend(added),
                None if !added.is_empty() || job.area.visibility.is_none() => {
                    edited.0.push((room, added))
                }
                None => {}
            }
        }
        // A VIS that names no room is taken for a damaged one.
        if edited != vis && !edited.0.is_empty() {
            packer.replace(ResType::VIS.named(&job.area.name), edited.write());
        }
    }

    /// Keeps the ARE's list of rooms in step with the layout.
    pub fn update_are(&self, job: &Job, are: &mut Struct) {
        let has = |lyt: &Lyt, name: &str| {
            lyt.rooms
                .iter()
                .any(|room| room.model.eq_ignore_ascii_case(name))
        };
        let is_fresh = job.area.are.is_none() && job.purpose == Purpose::Build;
        if job.area.are.is_none() && !is_fresh {
            return;
        }
        let mut rooms = are.list("Rooms").to_vec();
        rooms.retain(|room| {
            has(&self.lyt, room.text("RoomName")) || !has(&job.area.layout, room.text("RoomName"))
        });
        let new = self.lyt.rooms.iter().filter(|room| {
            room.model != Lyt::GAP && (is_fresh || !has(&job.area.layout, &room.model))
        });
        rooms.extend(new.map(|room| templates::are_room(job.game, &room.model)));
        if rooms != are.list("Rooms") {
            are.set("Rooms", Datum::List(rooms));
        }
    }

    /// The rooms that each room sees, by name.
    fn visibility(&self, job: &Job, packer: &mut Packer) -> BTreeMap<String, BTreeSet<String>> {
        let places = &job.survey.places;
        let stated = places.iter().map(|place| {
            let room = place.id.and_then(|id| job.document.node(id)?.room.as_ref());
            let is_seen = |other: &Place| {
                other
                    .id
                    .zip(room)
                    .is_none_or(|(id, room)| room.sees.contains(&id))
            };
            BTreeSet::from_iter(
                (0..places.len())
                    .filter(|&other| places[other].index != place.index && is_seen(&places[other])),
            )
        });
        let mut seen = Vec::from_iter(stated);
        if job.area.layout.rooms.is_empty() && places.len() > 1 {
            // Joining rooms links just those two, so links that go no further were not chosen.
            let neighbours = job.survey.neighbours();
            let is_chosen = |from: usize| {
                places[from].id.is_some()
                    && seen[from]
                        .difference(&neighbours[from])
                        .any(|&to| places[to].id.is_some())
            };
            let unchosen = Vec::from_iter((0..places.len()).filter(|&from| !is_chosen(from)));
            packer.log(format!(
                "rooms with visibility of their own: {}; worked out from the doorways: {}",
                places.len() - unchosen.len(),
                unchosen.len()
            ));
            let lines = job.survey.lines_of_sight();
            for (from, to) in unchosen
                .into_iter()
                .flat_map(|from| lines[from].iter().map(move |&to| (from, to)))
            {
                seen[from].insert(to);
                seen[to].insert(from);
            }
            seen.iter_mut()
                .zip(neighbours)
                .for_each(|(seen, joined)| seen.extend(joined));
        }
        // Out of doors nothing hides anything.
        let is_tile = |&index: &usize| {
            places[index]
                .id
                .and_then(|id| job.document.node(id))
                .is_some_and(|node| terrain::is_tile(node))
        };
        for tile in (0..places.len()).filter(is_tile) {
            seen[tile].extend(0..places.len());
            seen.iter_mut().for_each(|seen| _ = seen.insert(tile));
        }
        let name = |place: usize| {
            self.lyt.rooms[places[place].index as usize]
                .model
                .to_ascii_lowercase()
        };
        let mut wanted = BTreeMap::<String, BTreeSet<String>>::new();
        for (place, others) in seen.iter().enumerate() {
            wanted.entry(name(place)).or_default().extend(
                others
                    .iter()
                    .map(|&other| name(other))
                    .filter(|other| *other != name(place)),
            );
        }
        for (extra, beside) in &self.extras {
            wanted.entry(extra.clone()).or_default();
            for place in (0..places.len()).filter(|place| {
                beside.is_empty()
                    || beside
                        .iter()
                        .any(|near| near == place || seen[*place].contains(near))
            }) {
                wanted.entry(name(place)).or_default().insert(extra.clone());
                wanted.entry(extra.clone()).or_default().insert(name(place));
            }
        }
        wanted
    }
}
