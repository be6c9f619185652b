//! What comes from the kits besides their rooms: doors, padding round them, skyboxes and shared files.

use std::{collections::BTreeMap, f32::consts::FRAC_PI_2, path::Path};

use glam::{Affine3A, Vec3};
use maquette_scene::read_bytes;

use super::{Job, Packer, Purpose, models, rooms::BuiltRooms};
use crate::{
    Library,
    fields::{DOOR, Fields, KIT_FILE, SKYBOX},
    folder,
    formats::{Game, Gff, Placement, ResType},
    kit::{Door, Kit},
    look::ModelBuilder,
    module::Stopped,
    survey::HookId,
};

/// A door this near to a hook, in metres, stands in it.
const DOOR_REACH: f32 = 0.3;

/// The kits that the new rooms are from, by their files.
pub struct Fittings(BTreeMap<String, (Kit, Library)>);

impl Fittings {
    pub fn new(job: &Job, packer: &mut Packer) -> Self {
        let mut kits = BTreeMap::new();
        let hooks = job.survey.places.iter().flat_map(|place| &place.hooks);
        for file in std::collections::BTreeSet::from_iter(
            hooks.filter_map(|hook| job.survey.graph[hook.slot].node.text(KIT_FILE)),
        ) {
            match Kit::read(Path::new(file)) {
                Ok(kit) => {
                    _ = kits.insert(
                        file.to_owned(),
                        (
                            kit.clone(),
                            kit.library(job.library.installation().cloned()),
                        ),
                    )
                }
                Err(error) => packer.warn(format!("a kit's doors are left out: {error}")),
            }
        }
        for (kit, _) in kits.values() {
            let always =
                folder::find(&kit.folder(), "always").map(|always| folder::resources(&always, 0));
            always
                .into_iter()
                .flatten()
                .filter_map(|(name, path)| Some((name, read_bytes(&path).ok()?)))
                .for_each(|(name, bytes)| packer.add(name, bytes));
        }
        Self(kits)
    }

    /// Adds the rooms that have no walkmesh. They come last, so that transitions stay as they are.
    pub fn add_rooms(
        &self,
        job: &Job,
        packer: &mut Packer,
        layout: &mut BuiltRooms,
    ) -> Result<(), Stopped> {
        let mut add = |packer: &mut Packer,
                       library: &Library,
                       model: &str,
                       name: String,
                       frame: Affine3A,
                       beside: Vec<usize>|
         -> Result<(), Stopped> {
            let mut model = ModelBuilder::plain(model)
                .document(library)
                .and_then(|file| models::read(job, packer, &file, true))
                .map_err(Stopped)?;
            models::put(&mut model, Affine3A::from_mat3(frame.matrix3.into()));
            model.rename(&name);
            packer.put_model(&name, model);
            layout.lyt.rooms.push(Placement {
                model: name.clone(),
                position: frame.translation.into(),
            });
            layout.extras.push((name, beside));
            Ok(())
        };
        for (own, other) in job.survey.joins.iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
            let Some(((number, door, library), (_, larger, _))) =
                self.door_of(job, own).zip(self.door_of(job, other))
            else {
                continue;
            };
            for (part, size, needed) in [
                ("top", door.height, larger.height),
                ("side", door.width, larger.width),
            ] {
                if size >= needed {
                    continue;
                }
                let prefix = format!("{part}_door{number}_size");
                let sizes = library
                    .nearby
                    .keys()
                    .filter(|name| name.kind() == ResType::MDL)
                    .filter_map(|name| name.stem().strip_prefix(&prefix)?.parse::<u32>().ok());
                let Some(centimetres) = sizes
                    .filter(|&centimetres| centimetres as f32 >= (needed * 100.0).round())
                    .min()
                else {
                    packer.warn(format!("the kit of “{}” has no {part} padding for a door of {needed} m, so there is a gap", job.survey.places[own.0].title));
                    continue;
                };
                let (name, frame) = (
                    packer.fresh_name("tpad", &[ResType::MDL, ResType::MDX]),
                    job.survey.hook(own).frame() * Affine3A::from_rotation_z(-FRAC_PI_2),
                );
                add(
                    packer,
                    library,
                    &format!("{prefix}{centimetres}"),
                    name,
                    frame,
                    vec![own.0, other.0],
                )?;
            }
        }
        if let Some(sky) = job.document.root().text(SKYBOX) {
            let others = self
                .0
                .values()
                .flat_map(|(kit, _)| Kit::all_in(&folder::around(&kit.path)))
                .map(|kit| kit.library(job.library.installation().cloned()));
            let mut libraries = self
                .0
                .values()
                .map(|(_, library)| library.clone())
                .chain(others)
                .chain([job.library.clone()]);
            match libraries.find(|library| library.has(&ResType::MDL.named(sky))) {
                Some(library) => add(
                    packer,
                    &library,
                    sky,
                    format!("{}_sky", packer.prefix),
                    Affine3A::IDENTITY,
                    Vec::new(),
                )?,
                None => packer.warn(format!("no kit has the skybox {sky}, so it is left out")),
            }
        }
        Ok(())
    }

    /// The hooks of new rooms that a door would stand in.
    pub fn hooks_at(job: &Job, at: Vec3) -> Vec<HookId> {
        let all = job
            .survey
            .joins
            .iter()
            .flatten()
            .chain(&job.survey.open)
            .copied();
        all.filter(|&id| {
            job.survey.places[id.0].is_new && job.survey.hook(id).at.distance(at) < DOOR_REACH
        })
        .collect()
    }

    /// Whether a door stands where a new room has been joined on.
    pub fn is_at_new_join(job: &Job, door: Vec3) -> bool {
        job.survey.joins.iter().flatten().any(|&id| {
            job.survey.places[id.0].is_new && job.survey.hook(id).at.distance(door) < DOOR_REACH
        })
    }

    /// The unjoined hooks that are to be closed by a door that does not open.
    pub fn to_seal(&self, job: &Job, doors: &[Vec3]) -> Vec<HookId> {
        let is_empty = |id: HookId| {
            doors
                .iter()
                .all(|door| door.distance(job.survey.hook(id).at) >= DOOR_REACH)
        };
        let is_wanted = |id: HookId| {
            job.survey.places[id.0].is_new
                && (job.purpose == Purpose::Build || self.door_of(job, id).is_some())
        };
        job.survey
            .open
            .iter()
            .copied()
            .filter(|&id| is_wanted(id) && is_empty(id))
            .collect()
    }

    /// The blueprint of the widest of the doors that some hooks take.
    pub fn blueprint(&self, job: &Job, hooks: &[HookId]) -> Option<Gff> {
        let (_, door, library) = hooks
            .iter()
            .filter_map(|&id| self.door_of(job, id))
            .max_by(|a, b| a.1.width.total_cmp(&b.1.width))?;
        library.gff(&ResType::UTD.named(if job.game == Game::K1 {
            &door.utd_k1
        } else {
            &door.utd_k2
        }))
    }

    fn door_of(&self, job: &Job, hook: HookId) -> Option<(usize, &Door, &Library)> {
        let node = &job.survey.graph[job.survey.hook(hook).slot].node;
        let ((kit, library), number) = (
            self.0.get(node.text(KIT_FILE)?)?,
            node.number(DOOR)? as usize,
        );
        Some((number, kit.doors.get(number)?, library))
    }
}
