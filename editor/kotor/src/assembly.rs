//! From a document to the resources that differ from those it was opened with.

mod fittings;
mod fronts;
mod instances;
mod light;
mod lightmaps;
mod meshes;
mod minimap;
mod models;
mod packer;
mod rooms;
mod scripts;
mod solids;
mod surface;
pub(crate) mod templates;
pub(crate) mod terrain;
mod walls;

use std::sync::Arc;

use maquette_scene::{Bake, Document, Progress};

pub use self::packer::Note;
pub(crate) use self::{
    models::usual_game,
    packer::{Origins, Packer},
    templates::named_by_field,
};
use crate::{
    Library, PathGraph,
    blueprint::blank::{LEVEL_SETTINGS, apply_level_settings},
    floor::height_at,
    formats::{Datum, Game, Gff, Model, ResName, ResType, Struct},
    module::{
        Area, Stopped, ifo_name,
        instances::{facing, yaw_of},
        objects::{ENTRY_CLASS, entry_point},
        properties,
    },
    side_file::Item,
    survey::{Ground, Survey},
};

/// Names that are made up start with the area's, and must have room for a number.
const LONGEST_AREA: usize = 9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// Only what was edited is written.
    Save,
    /// Whatever a playable module lacks is added too.
    Build,
}

struct Job<'a> {
    document: &'a Document,
    library: &'a Library,
    area: Area,
    survey: Survey,
    ground: Ground,
    fronts: fronts::Fronts,
    light: light::Light,
    bake: Option<Arc<Bake>>,
    game: Game,
    /// Whether the resources that the document takes from a game are not in the one that it is for.
    is_converted: bool,
    purpose: Purpose,
}

/// `id` names the area, if the document has none yet.
pub(crate) fn assemble(
    document: &Document,
    packer: &mut Packer,
    id: &str,
    target: Option<Game>,
    purpose: Purpose,
    progress: &Progress,
) -> Result<(), Stopped> {
    let id = &ResName::objection(id).map_or_else(|| id.to_owned(), |_| ResName::stem_like(id));
    let library = packer.library;
    let (as_edited, as_rooms) = (document, with_terrain_as_rooms(document, packer, progress)?);
    let document = as_rooms.as_ref().unwrap_or(document);
    let mut area = Area::of(document, library);
    let mut survey = Survey::of(document, library, &area);
    if area.name.is_empty() {
        area.name = short_name(id);
    }
    (packer.area, packer.prefix) = (area.name.clone(), short_name(&area.name));
    let source = library.game_of(document);
    let game = target
        .or(source)
        .unwrap_or_else(|| models::usual_game(document));
    rooms::prepare_floors(as_edited, &mut survey, packer, purpose, &area, progress)?;
    let job = Job {
        document,
        library,
        area,
        ground: Ground::of(&survey),
        fronts: fronts::Fronts::of(&survey),
        light: light::Light::of(&survey),
        bake: match &as_rooms {
            Some(meshed) => meshed.bake().cloned(),
            None => lightmaps::current_bake(document, packer, progress)?,
        },
        survey,
        game,
        is_converted: source.is_some_and(|source| source != game),
        purpose,
    };
    packer.game = game;
    let mut layout = rooms::write(&job, packer, progress)?;
    if job.area.lone.is_some() && purpose == Purpose::Save {
        if job.survey.places.len() > 1 || job.survey.entities().next().is_some() {
            packer.warn("other rooms and objects are left out, since this file holds just one room: save a module to keep them");
        }
        return packer.verify().map_err(Stopped);
    }
    let fittings = fittings::Fittings::new(&job, packer);
    fittings.add_rooms(&job, packer, &mut layout)?;
    job.update(
        packer,
        &ResType::GIT.named(&job.area.name),
        templates::git(),
        |git, packer| instances::update(&job, packer, &fittings, git, &mut layout.lyt),
    );
    progress.report(0.9)?;
    layout.finish(&job, packer);
    job.update(
        packer,
        &ResType::ARE.named(&job.area.name),
        templates::are(game, &job.area.name, &document.root().name),
        |are, packer| {
            properties::update_are(are, &job.area, document.root());
            layout.update_are(&job, are);
            job.light.update_are(are);
            terrain::add_grass(&job.survey, packer, are);
            if job.is_converted && job.area.are.is_some() {
                templates::complete_are(are, game);
                minimap::convert(&job, packer, are);
            }
            if purpose == Purpose::Build && job.area.are.is_none() {
                minimap::draw(&job, packer, id, are);
            } else if job.area.are.is_some() {
                minimap::refresh(&job, packer, id, are);
            }
        },
    );
    job.update(
        packer,
        &ifo_name(),
        templates::ifo(&job.area.name, id, &document.root().name),
        |ifo, packer| job.update_entry(packer, ifo),
    );
    job.update(
        packer,
        &ResType::PTH.named(&job.area.name),
        templates::pth(),
        |pth, packer| job.update_path(packer, pth),
    );
    scripts::compile(packer, purpose);
    if purpose == Purpose::Build {
        job.gather_loose_files(packer);
    }
    if job.is_converted {
        job.convert(packer);
    }
    packer.verify().map_err(Stopped)?;
    Ok(progress.report(0.95)?)
}

/// `None` if the document has no terrain. Any bake is brought up to date first, since it is of the terrain.
fn with_terrain_as_rooms(
    document: &Document,
    packer: &mut Packer,
    progress: &Progress,
) -> Result<Option<Document>, Stopped> {
    if !terrain::has_terrain(document) {
        return Ok(None);
    }
    let (mut lit, bake) = (
        document.clone(),
        lightmaps::current_bake(document, packer, progress)?,
    );
    lit.alter(|tx| tx.set_bake(bake));
    Ok(Some(terrain::as_rooms(&lit)))
}

fn short_name(text: &str) -> String {
    let mut name = ResName::stem_like(text);
    name.truncate(LONGEST_AREA);
    name
}

impl Job<'_> {
    /// Edits a GFF in place, starting from `blank` if there is none, and packs it if that changes it.
    fn update(
        &self,
        packer: &mut Packer,
        name: &ResName,
        blank: Gff,
        edit: impl FnOnce(&mut Struct, &mut Packer),
    ) {
        let held = self.library.held(name).map(|bytes| Gff::read(bytes));
        let is_needed = held.is_none()
            && (self.purpose == Purpose::Build || packer.outdated.contains(&name.kind()));
        let mut gff = held.and_then(Result::ok).unwrap_or(blank);
        let before = gff.write();
        edit(&mut gff.root, packer);
        let settings = name.kind().named(LEVEL_SETTINGS);
        if let Some(Ok(fields)) = packer
            .files
            .remove(&settings)
            .map(|bytes| Gff::read(&bytes))
        {
            apply_level_settings(&settings, fields.root, &mut gff.root);
        }
        let after = gff.write();
        if is_needed || after != before {
            packer.replace(name.clone(), after);
        }
    }

    fn update_entry(&self, packer: &mut Packer, ifo: &mut Struct) {
        let placed = self
            .survey
            .entities()
            .find(|placed| placed.node.is_a(ENTRY_CLASS))
            .inspect(|placed| packer.record(&placed.address, Item::Object(String::new())))
            .map(|placed| placed.world_from_node);
        let fallback = || {
            self.survey
                .standing_place()
                .filter(|_| self.purpose == Purpose::Build && self.area.ifo.is_none())
        };
        let Some(world) = placed.or_else(|| fallback().map(glam::Affine3A::from_translation))
        else {
            return;
        };
        if placed.is_none() {
            packer.warn("the level has no entry point, so the player starts in the first room");
        } else if self.purpose == Purpose::Build
            && self.survey.floors().next().is_some()
            && height_at(self.survey.floors(), world.translation.truncate()).is_none()
        {
            packer.warn("the entry point is not over a walkable face");
        }
        let before = self
            .area
            .ifo
            .as_ref()
            .map(|ifo| entry_point(&ifo.root).to_affine());
        for (axis, label) in ["Mod_Entry_X", "Mod_Entry_Y", "Mod_Entry_Z"]
            .into_iter()
            .enumerate()
        {
            if before.is_none_or(|before| before.translation[axis] != world.translation[axis]) {
                ifo.set(label, Datum::F32(world.translation[axis]));
            }
        }
        let ahead = facing(yaw_of(world));
        if before.is_none_or(|before| !facing(yaw_of(before)).abs_diff_eq(ahead, 1e-5)) {
            ifo.set("Mod_Entry_Dir_X", Datum::F32(ahead.x));
            ifo.set("Mod_Entry_Dir_Y", Datum::F32(ahead.y));
        }
    }

    fn update_path(&self, packer: &mut Packer, pth: &mut Struct) {
        let (mut graph, points) = PathGraph::of(self.document);
        for id in points {
            packer.record(&id.into(), Item::Object(String::new()));
        }
        let before = self
            .area
            .pth
            .as_ref()
            .map(PathGraph::read)
            .unwrap_or_default();
        if graph.0.is_empty() && self.purpose == Purpose::Build && self.area.pth.is_none() {
            graph = self.survey.path_graph();
            packer.log(format!("path points made: {}", graph.0.len()));
        }
        if graph.matches(&before)
            && !graph.0.is_empty()
            && self.survey.places.iter().any(|place| place.is_moved)
        {
            packer.warn("rooms have moved and the path points have not: move them too, or generate them again");
        }
        if !graph.matches(&before) {
            graph.update(pth);
        }
    }

    /// Packs the blueprints, scripts, dialogues and pictures that are used, and are files beside the
    /// area's.
    fn gather_loose_files(&self, packer: &mut Packer) {
        let entities = self.survey.entities();
        let blueprints = entities.filter_map(|placed| crate::blueprint_of(&placed.node));
        packer.add_loose_files(blueprints);
    }

    /// Converts the module's other models, and packs the area's files that were the other game's.
    fn convert(&self, packer: &mut Packer) {
        for (name, bytes) in &self.library.borrowed {
            if !self.library.is_overridden(name) {
                packer.add(name.clone(), bytes.clone());
            } else if !packer.files.contains_key(name) {
                let game = self.library.installation();
                match game.and_then(|game| game.find_packed(std::slice::from_ref(name))) {
                    Some((_, original)) => packer.add(name.clone(), original),
                    None => packer.warn(format!("{name} is only in override/, and is not packed")),
                }
                packer.left_in_override.insert(name.clone());
            }
        }
        let library = self.library.without_overrides();
        let models = Vec::from_iter(
            self.library
                .own
                .keys()
                .filter(|name| name.kind() == ResType::MDL && !packer.files.contains_key(name)),
        );
        for name in models {
            if let Some(model) = library
                .model(name.stem())
                .ok()
                .map(|(model, _)| model)
                .filter(|model: &Model| model.game != self.game)
            {
                packer.put_model(name.stem(), model);
            }
        }
        let title = self.game.title();
        let blueprints = self
            .survey
            .entities()
            .filter_map(|placed| crate::blueprint_of(&placed.node));
        let (own, borrowed): (Vec<_>, Vec<_>) = std::collections::BTreeSet::from_iter(blueprints)
            .into_iter()
            .partition(|name| self.library.held(name).is_some());
        if let Some(first) = borrowed.first() {
            packer.warn(format!("{} blueprints, such as {first}, are the other game's own, and {title} may lack them", borrowed.len()));
        }
        if !own.is_empty() {
            packer.warn(format!("blueprints name appearances, items and text by number, and those numbers mean other things in {title}"));
        }
        if self
            .library
            .own
            .keys()
            .any(|name| [ResType::NCS, ResType::DLG].contains(&name.kind()))
        {
            packer.warn(format!("scripts and dialogues are copied as they are: compile the scripts again for {title}"));
        }
        if self.area.git.is_some() {
            packer.warn(format!("music, ambient sound and the loading screen are rows of tables that differ in {title}"));
        }
    }
}
