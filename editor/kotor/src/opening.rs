//! The kinds of file that open, and links to what is inside them.
//!
//! A link is a path that goes through a file as if that were a folder: `chitin.key/plc_box.mdl`,
//! `end_m01aa.mod/guard.utc`, or `endarspire.json/room_1.room` for a piece of a kit.

use std::path::Path;

use glam::Vec3;
use maquette_scene::{
    Document, FileError, ForeignReader, Ids, Progress, Reader, Resource, Workspace,
};

use crate::{
    Library, Sources,
    fields::{FILE, Fields, MODEL, text},
    folder,
    formats::{ResName, ResType},
    kit::{PIECE_EXTENSION, PieceSet, indoor},
    library::ResourceOrigin,
    look::ModelBuilder,
    module, place_blueprint,
};

/// A kind of file that can be opened and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    /// What people call it.
    pub title: &'static str,
    /// With the usual one first.
    pub extensions: &'static [&'static str],
}

/// Whether opening reads the rooms' models, or leaves each for [`load_room`](crate::load_room).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rooms {
    /// They are read at once.
    Loaded,
    /// They are read when asked for.
    Deferred,
}

impl Format {
    /// Every kind.
    pub const ALL: [Self; 6] = [
        Self {
            title: "KotOR module",
            extensions: &["mod", "rim", "erf"],
        },
        Self {
            title: "KotOR layout",
            extensions: &["lyt"],
        },
        Self {
            title: "KotOR instances",
            extensions: &["git"],
        },
        Self {
            title: "KotOR walkmesh",
            extensions: &["wok", "pwk", "dwk"],
        },
        Self {
            title: "KotOR model",
            extensions: &["mdl"],
        },
        Self {
            title: "Holocron indoor map",
            extensions: &[indoor::EXTENSION],
        },
    ];

    /// The kind that a file's extension names, in either case.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| {
            format
                .extensions
                .iter()
                .any(|known| extension.eq_ignore_ascii_case(known))
        })
    }
}

/// Reads a file of any [`Format`], or a link. Whatever is missing or damaged inside it is left
/// for [`check`](crate::check) to report.
pub fn open(
    path: &Path,
    sources: &Sources,
    rooms: Rooms,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Document, FileError> {
    let reader = Reader { foreign: sources };
    open_with_reader(reader, path, sources, rooms, ids, progress)
}

/// [`open`], with the reader that is to follow the links in a module's side file.
pub fn open_with_reader(
    reader: Reader,
    path: &Path,
    sources: &Sources,
    rooms: Rooms,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Document, FileError> {
    if is_link(path) {
        follow(path, sources)
    } else if indoor::is_one(path) {
        indoor::open(path, sources, ids, progress)
    } else {
        module::open(reader, path, sources, rooms, ids, progress)
    }
}

/// Whether a document came from the game's files, or has models or other resources for the game in it.
pub fn is_kotor(document: &Document) -> bool {
    let is_model = |resource: &Resource| matches!(resource, Resource::Prefab(file) if is_link(&file.path) || file.content.as_ref().is_ok_and(|file| file.root().has(MODEL)));
    let has_edits = ResourceOrigin::Edited.contents(document).next().is_some();
    document.root().has(FILE)
        || has_edits
        || document.resources().any(|(_, resource)| is_model(resource))
}

/// Whether a document was opened from the game's files, so that saving as those loses nothing.
pub fn is_module(document: &Document) -> bool {
    document.root().has(crate::fields::AREA)
}

/// Whether a path names a model, a blueprint or a piece inside another file.
pub fn is_link(path: &Path) -> bool {
    let is_inner = |kind| kind == ResType::MDL || ResType::BLUEPRINTS.contains(&kind);
    let is_container = |file: &Path| {
        let is_known = Format::from_path(file).is_some()
            || ["key", "json"].iter().any(|known| {
                file.extension()
                    .is_some_and(|found| found.eq_ignore_ascii_case(known))
            });
        is_known && !file.is_dir()
    };
    (ResType::of_path(path).is_some_and(is_inner) || is_piece(path))
        && path.parent().is_some_and(is_container)
}

/// Reads a [link](is_link), or a model's own file.
impl ForeignReader for Sources {
    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>> {
        let inner = (ResType::of_path(path) == Some(ResType::MDL))
            .then(|| Some(path.join(path.file_name()?)))
            .flatten();
        let link = if is_link(path) {
            path.to_owned()
        } else {
            inner?
        };
        Some(follow(&link, self))
    }
}

fn is_piece(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| extension == PIECE_EXTENSION)
}

fn follow(link: &Path, sources: &Sources) -> Result<Document, FileError> {
    let (container, stem) = (link.parent().unwrap_or(link), folder::stem(link));
    container
        .metadata()
        .map_err(|error| FileError::io(container, "read it", &error))?;
    let installation = sources.installation_of_link(container);
    let failed = |cause: String| FileError::new(link, cause);
    if is_piece(link) {
        return PieceSet::open(container, installation)?
            .piece(&stem)
            .content
            .map(std::sync::Arc::unwrap_or_clone)
            .map_err(failed);
    }
    let library = Library::of_file(container, installation)?;
    let Some(name) = ResName::of_path(link).filter(|name| name.kind() != ResType::MDL) else {
        return ModelBuilder::parse(&stem)
            .document(&library)
            .map_err(failed);
    };
    let bytes = library.get(&name).ok_or_else(|| {
        failed("it is not there, or the archive that holds it is missing".to_owned())
    })?;
    let document = Document::build(Workspace::Level, &stem, &mut Ids::by_name(), |tx| {
        // The library that placing uses holds only what the document does.
        ResourceOrigin::File.put(tx, &name, bytes.to_shared());
        library
            .archives
            .iter()
            .for_each(|(name, bytes, _)| ResourceOrigin::Archive.put(tx, name, bytes.to_shared()));
        tx.edit(&maquette_scene::Address::root(), |root| {
            root.set(FILE, text(library.container.display()))
        })?;
        place_blueprint(tx, &library, &name, Vec3::ZERO).map(drop)
    });
    document.map_err(|error| failed(error.to_string()))
}
