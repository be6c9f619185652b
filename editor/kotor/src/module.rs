//! A module, or any of the loose files of one, as a level.

mod area;
pub(crate) mod instances;
pub(crate) mod objects;
pub(crate) mod path;
pub(crate) mod properties;
mod rooms;

use std::path::Path;

use maquette_scene::{
    Address, Document, EditError, FileError, Ids, Progress, Reader, Surface, Surfaces, Transaction,
    Workspace, read_bytes,
};

pub use self::rooms::{LoadedRoom, is_deferred, load_room};
pub(crate) use self::{
    area::{Area, ifo_name},
    rooms::add_stand_in,
};
use crate::{
    Library, Rooms, Sources,
    fields::{AREA, FILE, Fields, GAME, text},
    folder,
    formats::{Bwm, Fault, Game, Gff, Lyt, ResName, ResType, Vis},
    library::ResourceOrigin,
    side_file,
};

/// Why filling a document stopped.
pub(crate) struct Stopped(pub String);

impl From<EditError> for Stopped {
    fn from(error: EditError) -> Self {
        Self(error.to_string())
    }
}

impl From<maquette_scene::Cancelled> for Stopped {
    fn from(cancelled: maquette_scene::Cancelled) -> Self {
        Self(cancelled.to_string())
    }
}

pub(crate) fn open(
    reader: Reader,
    path: &Path,
    sources: &Sources,
    rooms: Rooms,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Document, FileError> {
    let (library, area) = gather(
        path,
        Library::of_file(path, sources.installation_for(Some(path)))?,
    )?;
    let fill = |tx: &mut Transaction| {
        keep(tx, &library);
        tx.edit(&Address::root(), |root| {
            root.set(FILE, text(library.container.display()));
            root.set(AREA, text(&area.name));
            if let Some(game) = game_of(&library, &area) {
                root.set(GAME, text(game.id()));
            }
            root.fields.extend(properties::read(&area));
        })?;
        if let Some(surfaces) = surfaces(&library) {
            tx.set_surfaces(surfaces);
        }
        let floors = rooms::add(tx, &library, &area, rooms, progress)?;
        objects::add(tx, &library, &area, progress)?;
        Ok(path::add(tx, &area, &floors)?)
    };
    let document = Document::build(Workspace::Level, &folder::stem(path), ids, fill)
        .map_err(|Stopped(cause)| FileError::new(path, cause))?;
    let others = library
        .files()
        .into_iter()
        .filter(|file| *file != library.container);
    Ok(side_file::restore(document, &library, reader).with_sources(others))
}

/// Takes into a library the files that describe the area, from beside a loose one or from the game.
pub(crate) fn gather(path: &Path, mut library: Library) -> Result<(Library, Area), FileError> {
    let opened = ResName::of_path(path).filter(|_| library.archives.is_empty());
    if let Some(name) = &opened {
        library.own.insert(name.clone(), read_bytes(path)?.into());
        verify(&library, name).map_err(|fault| fault.in_file(path))?;
    }
    let name = area_name(&library).unwrap_or_else(|| folder::stem(path));
    let wanted = match opened.map(|name| name.kind()) {
        Some(ResType::MDL) => vec![ResType::MDX],
        Some(ResType::WOK) if library.nearby.contains_key(&ResType::MDL.named(&name)) => {
            vec![ResType::MDL, ResType::MDX]
        }
        Some(ResType::WOK | ResType::PWK | ResType::DWK) => Vec::new(),
        _ => vec![
            ResType::LYT,
            ResType::VIS,
            ResType::GIT,
            ResType::ARE,
            ResType::PTH,
        ],
    };
    let names_area = || {
        library.gff(&ifo_name()).is_some_and(|ifo| {
            ResName::stem_like(ifo.root.text("Mod_Entry_Area")) == ResName::stem_like(&name)
        })
    };
    let ifo = (wanted.contains(&ResType::LYT) && names_area()).then(ifo_name);
    take(
        &mut library,
        wanted.iter().map(|kind| kind.named(&name)).chain(ifo),
    );
    let area = Area::read(&library, &name);
    if area.lone.is_none() {
        let kinds = [ResType::WOK, ResType::MDL, ResType::MDX];
        let files = area
            .layout
            .rooms
            .iter()
            .flat_map(|room| kinds.map(|kind| kind.named(&room.model)));
        // Saving may write over a loose model, and so the document needs the one that it started from.
        let files = Vec::from_iter(
            files.filter(|name| name.kind() == ResType::WOK || library.nearby.contains_key(name)),
        );
        take(&mut library, files);
    }
    Ok((library, area))
}

fn take(library: &mut Library, names: impl IntoIterator<Item = ResName>) {
    for name in names {
        if library.own.contains_key(&name) {
            continue;
        }
        if let Some(bytes) = library
            .nearby
            .get(&name)
            .and_then(|path| read_bytes(path).ok())
        {
            library.own.insert(name, bytes.into());
        } else if let Some(bytes) = library.get(&name) {
            library.borrowed.insert(name, bytes);
        }
    }
}

/// Whether a resource that a library holds can be read. Those of other types are taken on trust.
pub(crate) fn verify(library: &Library, name: &ResName) -> Result<(), Fault> {
    let bytes = library.held(name).map_or(&[][..], |bytes| bytes);
    match name.kind() {
        ResType::LYT => Lyt::read(bytes).map(drop),
        ResType::VIS => Vis::read(bytes).map(drop),
        ResType::WOK | ResType::PWK | ResType::DWK => Bwm::read(bytes).map(drop),
        ResType::MDL => crate::formats::Model::read(
            bytes,
            &library
                .get(&ResType::MDX.named(name.stem()))
                .unwrap_or_default(),
        )
        .map(drop),
        kind if kind.is_gff() => Gff::read(bytes).map(drop),
        _ => Ok(()),
    }
}

fn keep(tx: &mut Transaction, library: &Library) {
    for (name, bytes, _) in &library.archives {
        ResourceOrigin::Archive.put(tx, name, bytes.to_shared());
    }
    for (name, bytes) in library.own.iter().filter(|_| library.archives.is_empty()) {
        ResourceOrigin::File.put(tx, name, bytes.to_shared());
    }
    for (name, bytes) in &library.borrowed {
        ResourceOrigin::Game.put(tx, name, bytes.to_shared());
    }
}

fn area_name(library: &Library) -> Option<String> {
    let ifo = library
        .own
        .get(&ifo_name())
        .and_then(|bytes| Gff::read(bytes).ok());
    let stated = ifo
        .map(|ifo| ifo.root.text("Mod_Entry_Area").to_ascii_lowercase())
        .filter(|name| !name.is_empty());
    let of_kind = |kind| {
        library
            .own
            .keys()
            .find(|name| name.kind() == kind)
            .map(|name| name.stem().to_owned())
    };
    let is_held = |stem: &String| {
        [ResType::GIT, ResType::ARE]
            .iter()
            .any(|kind| library.own.contains_key(&kind.named(stem)))
    };
    stated
        .clone()
        .filter(is_held)
        .or_else(|| {
            [ResType::GIT, ResType::ARE, ResType::LYT]
                .into_iter()
                .find_map(of_kind)
        })
        .or(stated)
}

/// What a module holds says more than the installation that it is opened with.
fn game_of(library: &Library, area: &Area) -> Option<Game> {
    let of_model = library
        .own
        .iter()
        .filter(|(name, _)| name.kind() == ResType::MDL)
        .find_map(|(_, bytes)| Game::of_model(bytes));
    let of_area = area.are.as_ref().map(|are| {
        if are.root.get("Grass_Emissive").is_some() {
            Game::K2
        } else {
            Game::K1
        }
    });
    let installed = library
        .installation()
        .map(|game| (game.game(), library.container.starts_with(game.root())));
    of_model
        .or(installed
            .filter(|&(_, is_inside)| is_inside)
            .map(|(game, _)| game))
        .or(of_area)
        .or(installed.map(|(game, _)| game))
}

fn surfaces(library: &Library) -> Option<Surfaces> {
    let table = library.table("surfacemat")?;
    let rows = (0..table.row_count()).map(|row| {
        let is_set = |column| table.cell(row, column).is_some_and(|cell| cell != "0");
        let usual = Surfaces::standard()
            .get(row as u32)
            .filter(|usual| !usual.name.is_empty());
        let label = table.cell(row, "label").unwrap_or_default();
        Surface {
            name: usual.map_or(label, |usual| &usual.name).to_owned(),
            color: usual.map_or(maquette_scene::Material::PLAIN, |usual| usual.color),
            walk: is_set("walk"),
            walk_check: is_set("walkcheck"),
            line_of_sight: is_set("lineofsight"),
        }
    });
    Some(Surfaces {
        rows: rows.collect(),
    })
}
