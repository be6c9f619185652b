//! The rooms' models: the game's own, moved and edited, with the level's other meshes added.

use std::{borrow::Cow, collections::BTreeMap};

use glam::{Affine3A, Mat3, Quat, Vec3};
use maquette_light::Settings;
use maquette_scene::{Address, Document, Drawable, Kind, NodeId, Resource, Slot};

use super::{
    Job, Packer, Purpose,
    lightmaps::{Lit, pack},
    meshes,
    surface::Surface,
};
use crate::{
    fields::{Fields, IS_DEFERRED, KEPT_LAMP, LOST_LIGHTMAPS, LOST_TEXTURES, MODEL, PART, ROOM},
    formats::{Blob, Bwm, Fault, Game, Model, Placement, ResName, ResType},
    library::ResourceOrigin,
    look::ModelBuilder,
    module::Stopped,
    side_file::Item,
    survey::Place,
};

/// What a room's model is to be made of.
pub struct RoomModel<'a> {
    place: &'a Place,
    entry: &'a Placement,
    base: Option<Base<'a>>,
    edits: Edits,
    /// What the level adds to the base.
    pub surfaces: Vec<Surface>,
}

/// The model of the game's that a room starts from.
struct Base<'a> {
    /// A loaded one's document, and the instance of that.
    loaded: Option<(&'a Document, Address)>,
    name: &'a str,
    world: Affine3A,
}

/// How a room differs from its model.
#[derive(Default)]
struct Edits {
    /// The parts that are somewhere else.
    moved: Vec<(usize, Vec3, Quat)>,
    /// The parts that are changed in other ways. They are hidden, and drawn anew.
    replaced: Vec<usize>,
    /// The nodes that the model still stands for, with the indices and names of their parts.
    kept: BTreeMap<Slot, (usize, String)>,
}

/// The game of the first of its models that a document has.
pub fn usual_game(document: &Document) -> Game {
    let files = document
        .resources()
        .filter_map(|(_, resource)| match resource {
            Resource::Prefab(file) => file.content.as_deref().ok(),
            _ => None,
        });
    files
        .filter_map(|file| {
            Game::of_model(&model_file(
                file,
                &ResType::MDL.named(file.root().text(MODEL)?),
            )?)
        })
        .next()
        .unwrap_or_default()
}

impl<'a> RoomModel<'a> {
    pub fn of(job: &'a Job, place: &'a Place, entry: &'a Placement) -> Result<Self, Stopped> {
        let base = place.parts.iter().find_map(|&slot| Base::at(job, slot));
        let edits = base
            .as_ref()
            .map(|base| base.edits(job))
            .unwrap_or_default();
        let parts = place.parts.iter().copied();
        let added =
            parts.filter(|&slot| job.survey.is_scenery(slot) && !edits.kept.contains_key(&slot));
        let surfaces = Surface::all(job, &Vec::from_iter(added), entry.position)
            .map_err(|fault| unwritable(place, fault))?;
        Ok(Self {
            place,
            entry,
            base,
            edits,
            surfaces,
        })
    }

    /// Packs the model if it has changed, and then returns the position of its walkmesh's part.
    pub fn write(
        &self,
        job: &Job,
        packer: &mut Packer,
        floor: Option<&Bwm>,
        is_reshaped: bool,
    ) -> Result<Option<Vec3>, Stopped> {
        let Self {
            place,
            entry,
            edits,
            ..
        } = self;
        let name = entry.model.to_ascii_lowercase();
        let record = |packer: &mut Packer, slot: Slot, index: usize, part: &str| {
            let item = Item::Part {
                model: name.clone(),
                index,
                name: part.to_owned(),
            };
            packer.record(&job.survey.graph[slot].address, item);
        };
        for (&slot, (index, part)) in &edits.kept {
            record(packer, slot, *index, part);
        }

        let room_from_world = Affine3A::from_translation(-entry.position);
        let is_in_place = self.base.as_ref().is_some_and(|base| {
            (room_from_world * base.world).abs_diff_eq(Affine3A::IDENTITY, 1e-5)
        });
        let relit = self.relit_parts(job);
        let is_edited = place.is_new
            || is_reshaped
            || !relit.is_empty()
            || !(is_in_place
                && edits.moved.is_empty()
                && edits.replaced.is_empty()
                && self.surfaces.is_empty());
        let is_changed = is_edited || job.is_converted;
        let is_absent = job.area.lone.is_some() && !job.library.has(&ResType::MDL.named(&name));
        if (is_absent || !is_changed) && job.purpose == Purpose::Save {
            return Ok(None);
        }
        let mut model = Model::new(job.game, &entry.model);
        if let Some(base) = &self.base {
            let read = base
                .file(job, is_edited)
                .and_then(|file| read(job, packer, &file, place.is_new));
            model = match read {
                Ok(model) if is_changed || model.game != job.game => model,
                Ok(_) => return Ok(None),
                Err(cause) if place.is_new => return Err(unwritable(place, cause)),
                Err(cause) => {
                    packer.warn(format!(
                        "the model of “{}” is not written, since {cause}",
                        place.title
                    ));
                    return Ok(None);
                }
            };
            edits.apply(&mut model);
            relight(job, packer, &relit, &mut model).map_err(|fault| unwritable(place, fault))?;
            if !put(&mut model, room_from_world * base.world) {
                return Err(unwritable(
                    place,
                    "its model is stretched unevenly, and is not loaded",
                ));
            }
        }
        if place.is_new {
            model.rename(&entry.model);
        }
        let added = meshes::add_meshes(job, packer, &self.surfaces, room_from_world, &mut model)
            .map_err(|fault| unwritable(place, fault))?;
        for (index, slot) in added {
            record(packer, slot, index, model.name_of(&model.parts()[index]));
        }
        if self.base.is_none() || !relit.is_empty() {
            let prefix = if job.purpose == Purpose::Save {
                KEPT_LAMP
            } else {
                "lamp_"
            };
            model.remove_lights(KEPT_LAMP);
            job.light
                .add_to(&mut model, place.index, room_from_world, prefix);
        }
        let floor = floor.filter(|_| is_reshaped || place.is_new || !is_in_place);
        let position = floor
            .map(|floor| model.set_walkmesh(floor, room_from_world))
            .transpose()
            .map_err(|fault| unwritable(place, fault))?;
        packer.put_model(&entry.model, model);
        Ok(position)
    }

    /// The parts of the game's model that the bake has new light for, by their indices.
    fn relit_parts(&self, job: &Job) -> Vec<(usize, Lit)> {
        let Some(bake) = job
            .bake
            .as_ref()
            .filter(|_| Settings::of(job.document.root()).relights)
        else {
            return Vec::new();
        };
        let lit = |(&slot, &(index, _)): (&Slot, &(usize, String))| {
            let placed = &job.survey.graph[slot];
            let Some(Drawable::Mesh { mesh, .. }) = &placed.drawable else {
                return None;
            };
            Some((index, Lit::of(bake, &placed.address, mesh)?))
        };
        self.edits.kept.iter().filter_map(lit).collect()
    }
}

/// Gives some of a model's parts new lightmaps.
fn relight(
    job: &Job,
    packer: &mut Packer,
    parts: &[(usize, Lit)],
    model: &mut Model,
) -> Result<(), Fault> {
    let packed = pack(
        packer,
        parts.iter().map(|(_, lit)| lit.patch(job)).collect(),
    );
    for ((index, lit), (lightmap, page_from_uv)) in parts.iter().zip(packed) {
        let upwards = |corner: u32| {
            let uv = page_from_uv.transform_point2(lit.mesh.lightmap_uvs()[corner as usize]);
            uv.with_y(1.0 - uv.y)
        };
        let places = Vec::from_iter(
            lit.mesh
                .triangles()
                .iter()
                .map(|corners| corners.map(upwards)),
        );
        if let Some(part) = model.parts_mut().get_mut(*index) {
            part.relight(&lightmap, &places)?;
        }
    }

    Ok(())
}

impl Edits {
    fn apply(&self, model: &mut Model) {
        let parts = model.parts_mut();
        for &(part, position, orientation) in &self.moved {
            if let Some(part) = parts.get_mut(part) {
                part.set_place(position, orientation);
            }
        }
        for &part in &self.replaced {
            if let Some(mesh) = parts.get_mut(part).and_then(|part| part.mesh.as_mut()) {
                mesh.set_drawn(false);
            }
        }
    }
}

fn unwritable(place: &Place, cause: impl std::fmt::Display) -> Stopped {
    Stopped(format!("“{}” cannot be written: {cause}", place.title))
}

/// The model that a document is of. Its textures are packed, if players would not have them, and
/// those of a new room get names of the module's own. One from `override/` never is.
pub fn read(
    job: &Job,
    packer: &mut Packer,
    file: &Document,
    is_new: bool,
) -> Result<Model, String> {
    let name = file.root().text(MODEL).unwrap_or_default();
    let [mdl, mdx] = [ResType::MDL, ResType::MDX]
        .map(|kind| model_file(file, &kind.named(name)).unwrap_or_default());
    let mut model =
        Model::read(&mdl, &mdx).map_err(|fault| format!("{name}.mdl is damaged: {fault}"))?;
    let overrides = ResourceOrigin::Override
        .contents(file)
        .filter_map(|(name, _)| ResName::parse(name));
    for name in overrides {
        match name.kind() {
            ResType::MDL => packer.warn(format!("{name} is from override/, so a room that you change or add with it passes that file's work on")),
            ResType::MDX => {}
            _ => _ = packer.left_in_override.insert(name),
        }
    }
    if !is_new && job.purpose == Purpose::Save {
        return Ok(model);
    }
    let is_foreign = job.is_converted || model.game != job.game;
    let to_pack = |stem: &str| {
        let files = [ResType::TPC, ResType::TGA, ResType::TXI]
            .into_iter()
            .filter_map(|kind| Some((kind, kept(file, &kind.named(stem))?)));
        let files = Vec::from_iter(files);
        let is_held = |(kind, (_, bytes)): &(ResType, (ResourceOrigin, Blob))| {
            job.library.own.get(&kind.named(stem)) == Some(bytes)
        };
        let is_wanted = files.first().is_some_and(|first @ (_, (origin, _))| {
            (is_foreign || *origin == ResourceOrigin::File) && !is_held(first)
        });
        is_wanted.then(|| Vec::from_iter(files.into_iter().map(|(kind, (_, bytes))| (kind, bytes))))
    };
    let mut renamed = BTreeMap::new();
    for mesh in model
        .parts_mut()
        .iter_mut()
        .filter_map(|part| part.mesh.as_mut())
        .filter(|_| is_new)
    {
        let mut rename = |role, old: Option<String>| {
            renamed
                .entry(old?)
                .or_insert_with_key(|old| Some(packer.put_picture(role, to_pack(old)?)))
                .clone()
        };
        rename("tex", mesh.texture())
            .into_iter()
            .for_each(|name| mesh.set_texture(&name));
        rename("lm", mesh.lightmap())
            .into_iter()
            .for_each(|name| mesh.set_lightmap(&name));
    }
    // The rest keep their names, by which TXI files and unchanged models call them.
    let pictures = [ResourceOrigin::File, ResourceOrigin::Game]
        .into_iter()
        .flat_map(|origin| origin.contents(file))
        .filter_map(|(name, _)| ResName::parse(name));
    for name in pictures.filter(|name| !renamed.contains_key(name.stem())) {
        to_pack(name.stem())
            .into_iter()
            .flatten()
            .for_each(|(kind, bytes)| packer.add(kind.named(name.stem()), bytes));
    }
    let lost = [LOST_TEXTURES, LOST_LIGHTMAPS]
        .into_iter()
        .filter_map(|key| file.root().text(key))
        .flat_map(str::split_whitespace);
    lost.for_each(|name| {
        packer.warn(format!(
            "the texture {name} was not found, so the game must have it"
        ))
    });
    Ok(model)
}

/// Bakes a mirror, a scale, a turn and a move into a model. An uneven stretch cannot be.
pub fn put(model: &mut Model, room_from_model: Affine3A) -> bool {
    let Some((is_mirrored, scale, turn)) = similarity(room_from_model) else {
        return false;
    };
    if is_mirrored || scale != 1.0 {
        model.stretch(is_mirrored, scale);
    }
    if !turn.abs_diff_eq(Quat::IDENTITY, 1e-6) || room_from_model.translation.length() > 1e-5 {
        model.shift(room_from_model.translation.into(), turn);
    }
    true
}

impl<'a> Base<'a> {
    fn at(job: &'a Job, slot: Slot) -> Option<Self> {
        let placed = &job.survey.graph[slot];
        let (node, world) = (&placed.node, placed.world_from_node);
        let is_lost = matches!(node.kind, Kind::Instance(_))
            && job.document.file_of(&placed.address).is_none();
        if node.has(IS_DEFERRED) || is_lost {
            return Some(Self {
                loaded: None,
                name: node.text(ROOM)?,
                world,
            });
        }
        let holder = placed.address.holder();
        let file = job
            .document
            .file_of(&holder)
            .filter(|_| node.number(PART) == Some(0.0) && similarity(world).is_some())?;
        Some(Self {
            name: file.root().text(MODEL)?,
            loaded: Some((file, holder)),
            world,
        })
    }

    /// The document to start from. A room that was not edited is the module's or the game's own,
    /// whatever `override/` shows in its place.
    fn file(&self, job: &Job, is_edited: bool) -> Result<Cow<'a, Document>, String> {
        let files = [ResType::MDL, ResType::MDX].map(|kind| kind.named(self.name));
        let is_overridden = files.iter().any(|name| job.library.is_overridden(name));
        let look = ModelBuilder::plain(self.name);
        match self.loaded {
            _ if is_overridden && !is_edited => look
                .document(&job.library.without_overrides())
                .map(Cow::Owned)
                .map_err(|_| format!("{}.mdl is only in override/", self.name)),
            Some((file, _)) => Ok(Cow::Borrowed(file)),
            None => look.document(job.library).map(Cow::Owned),
        }
    }

    /// Hiding a part is a way of seeing past it, and no edit.
    fn edits(&self, job: &Job) -> Edits {
        let mut edits = Edits::default();
        let Some((file, holder)) = &self.loaded else {
            return edits;
        };
        let mut pending = Vec::from_iter(file.children(NodeId::ROOT).map(|id| (id, false)));
        while let Some((id, is_stretched)) = pending.pop() {
            let Some((before, slot)) = file
                .node(id)
                .zip(job.survey.graph.find(&holder.join(&id.into())))
            else {
                continue;
            };
            let (now, Some(part)) = (
                &job.survey.graph[slot].node,
                before.number(PART).map(|part| part as usize),
            ) else {
                continue;
            };
            let is_stretched = is_stretched
                || part > 0
                    && (now.transform.scale != before.transform.scale
                        || now.opacity != before.opacity);
            if is_stretched || now.kind != before.kind {
                edits.replaced.push(part);
            } else {
                edits.kept.insert(slot, (part, before.name.clone()));
            }
            if part > 0 && now.transform != before.transform {
                edits
                    .moved
                    .push((part, now.transform.translation, now.transform.rotation));
            }
            pending.extend(file.children(id).map(|child| (child, is_stretched)));
        }
        edits
    }
}

/// Whether a matrix mirrors across X, how much it scales, and how it then turns.
fn similarity(matrix: Affine3A) -> Option<(bool, f32, Quat)> {
    let linear = Mat3::from(matrix.matrix3);
    let (is_mirrored, scale) = (
        linear.determinant() < 0.0,
        linear.determinant().abs().cbrt(),
    );
    let turn = linear
        * Mat3::from_diagonal(Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) / scale);
    let scale = if (scale - 1.0).abs() < 1e-5 {
        1.0
    } else {
        scale
    };
    (turn.transpose() * turn)
        .abs_diff_eq(Mat3::IDENTITY, 1e-3)
        .then(|| (is_mirrored, scale, Quat::from_mat3(&turn).normalize()))
}

/// The MDL or the MDX that a model's document shows.
fn model_file(file: &Document, name: &ResName) -> Option<Blob> {
    let text = name.to_string();
    let overriding = ResourceOrigin::Override
        .contents(file)
        .find(|(known, _)| *known == text);
    overriding
        .map(|(_, bytes)| bytes)
        .or_else(|| Some(kept(file, name)?.1))
}

/// A file that a model's document keeps, and that is not from `override/`.
fn kept(file: &Document, name: &ResName) -> Option<(ResourceOrigin, Blob)> {
    let name = name.to_string();
    [ResourceOrigin::File, ResourceOrigin::Game]
        .into_iter()
        .find_map(|origin| {
            Some((
                origin,
                origin.contents(file).find(|(known, _)| *known == name)?.1,
            ))
        })
}
