//! Every kind of file that the editor reads or writes: the engine's, those of puzzles, and KotOR's.

use std::path::{Path, PathBuf};

use maquette_interchange::Format;
use maquette_kotor::{Rooms, Sources};
use maquette_puzzle::documents::{export_json, export_sokoban, import_sokoban};
use maquette_scene::{
    Document, FileError, Graph, Ids, InputRole, Loaded, Progress, Reader, Workspace, is_same_file,
};

use crate::workbench::{consent::Embeds, objects::without_outlines};

const SOKOBAN: &[&str] = &["xsb", "sok"];

/// Reads native files whose instances may be of files in any format, or of KotOR's models and pieces.
pub const READER: Reader = Reader {
    foreign: |path| {
        maquette_kotor::read_link(path).or_else(|| (maquette_interchange::READER.foreign)(path))
    },
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    General(Format),
    Sokoban,
    Kotor(maquette_kotor::Format),
}

impl FileKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Format::ALL
            .into_iter()
            .map(Self::General)
            .chain([Self::Sokoban])
            .chain(maquette_kotor::Format::ALL.map(Self::Kotor))
    }

    pub fn from_path(path: &Path) -> Option<Self> {
        let is_sokoban = SOKOBAN.iter().any(|known| has_extension(path, known));
        Format::from_path(path)
            .map(Self::General)
            .or(is_sokoban.then_some(Self::Sokoban))
            .or_else(|| maquette_kotor::Format::from_path(path).map(Self::Kotor))
    }

    /// With the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::General(format) => format.extensions(),
            Self::Sokoban => SOKOBAN,
            Self::Kotor(format) => format.extensions,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::General(format) => format.title(),
            Self::Sokoban => "Sokoban collection",
            Self::Kotor(format) => format.title,
        }
    }

    pub fn is_native(self) -> bool {
        self == Self::General(Format::Native)
    }

    pub fn can_open(self) -> bool {
        if let Self::General(format) = self {
            format.can_open()
        } else {
            true
        }
    }
}

/// Reads a file in any format that we know, or `sample:NAME`.
pub fn open(path: &Path, ids: &mut Ids, progress: &Progress) -> Result<Loaded, FileError> {
    open_with(path, Rooms::Loaded, ids, progress)
}

pub fn open_with(
    path: &Path,
    rooms: Rooms,
    ids: &mut Ids,
    progress: &Progress,
) -> Result<Loaded, FileError> {
    let whole = |document| Loaded {
        document,
        notes: Vec::new(),
    };
    let Loaded { document, notes } = match FileKind::from_path(path) {
        kind if matches!(kind, Some(FileKind::Kotor(_))) || maquette_kotor::is_link(path) => {
            whole(maquette_kotor::open_with_reader(
                READER,
                path,
                &Sources::current(),
                rooms,
                ids,
                progress,
            )?)
        }
        Some(FileKind::Sokoban) => import_sokoban(path, ids, progress)?,
        Some(FileKind::General(Format::Native)) => whole(READER.load(path, progress)?),
        kind => maquette_interchange::open(path, ids, progress)
            .map_err(|error| naming_ours(kind, error))?,
    };
    // Between these two it is the file's name that decides, never what the file holds.
    let workspace = match document.workspace() {
        Workspace::Character if has_extension(path, "level") => Workspace::Level,
        Workspace::Level if has_extension(path, "character") => Workspace::Character,
        other => other,
    };
    Ok(Loaded {
        document: document.with_workspace(workspace).with_file(Some(path)),
        notes,
    })
}

/// Writes a file in the format of its extension, and returns what that format could not keep. The
/// JSON of a puzzle is its levels, and that of anything else a prop.
pub fn save(document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
    let is_puzzle = || {
        document.workspace() == Workspace::Puzzle
            || Graph::new(document)
                .iter()
                .any(|(_, placed)| placed.node.piece().is_some())
    };
    match FileKind::from_path(path) {
        Some(FileKind::Sokoban) => export_sokoban(document, path),
        Some(FileKind::Kotor(_)) => {
            maquette_kotor::save(document, &Sources::current().library(document), path)
        }
        Some(FileKind::General(Format::Json)) if is_puzzle() => export_json(document, path),
        kind => {
            let bare = kind
                .filter(|kind| !kind.is_native())
                .and_then(|_| without_outlines(document));
            maquette_interchange::save(bare.as_ref().unwrap_or(document), path)
                .map_err(|error| naming_ours(kind, error))
        }
    }
}

/// What a file in the format of its extension holds of the files that its document uses.
pub fn embedded_in(path: &Path) -> Embeds {
    match FileKind::from_path(path) {
        Some(FileKind::General(Format::Native)) => Embeds::Document,
        Some(FileKind::General(Format::Gltf | Format::Glb) | FileKind::Kotor(_)) => Embeds::MODEL,
        Some(FileKind::General(Format::Svg | Format::Png)) => {
            Embeds::Scene(&[InputRole::TileSheet])
        }
        // The rest link to pictures.
        _ => Embeds::Scene(&[]),
    }
}

/// Whether a document was read from a file whose extension is written in another format, as with a
/// Tiled map named `.json`. Its importer lists such a file as a source, so that nothing replaces it.
pub fn is_misnamed(document: &Document) -> bool {
    let is_own = |source: &PathBuf| document.file().is_some_and(|own| is_same_file(own, source));
    document.sources().iter().any(is_own)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The engine refuses an unknown extension with a list of those that it knows.
fn naming_ours(kind: Option<FileKind>, mut error: FileError) -> FileError {
    if kind.is_none() {
        let ours = FileKind::all().filter(|kind| !matches!(kind, FileKind::General(_)));
        error.cause.extend(
            ours.flat_map(FileKind::extensions)
                .map(|extension| format!(", .{extension}")),
        );
    }
    error
}
