//! Every kind of file that the editor reads or writes: the engine's, and those of puzzles.

use std::path::Path;

use maquette_interchange::Format;
use maquette_puzzle::documents::{export_json, export_sokoban, import_sokoban};
use maquette_scene::{Document, FileError, Graph, Ids, Loaded, Progress, Workspace};

use crate::objects::without_outlines;

const SOKOBAN: &[&str] = &["xsb", "sok"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    General(Format),
    Sokoban,
}

impl FileKind {
    pub fn all() -> impl Iterator<Item = Self> {
        Format::ALL
            .into_iter()
            .map(Self::General)
            .chain([Self::Sokoban])
    }

    pub fn from_path(path: &Path) -> Option<Self> {
        let is_sokoban = SOKOBAN.iter().any(|known| has_extension(path, known));
        Format::from_path(path)
            .map(Self::General)
            .or(is_sokoban.then_some(Self::Sokoban))
    }

    /// With the usual one first.
    pub fn extensions(self) -> &'static [&'static str] {
        if let Self::General(format) = self {
            format.extensions()
        } else {
            SOKOBAN
        }
    }

    pub fn title(self) -> &'static str {
        if let Self::General(format) = self {
            format.title()
        } else {
            "Sokoban collection"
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
    let Loaded { document, notes } = match FileKind::from_path(path) {
        Some(FileKind::Sokoban) => Loaded {
            document: import_sokoban(path, ids, progress)?,
            notes: Vec::new(),
        },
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
        document: document.with_workspace(workspace),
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
        Some(FileKind::General(Format::Json)) if is_puzzle() => {
            export_json(document, path).map(|()| Vec::new())
        }
        kind => {
            let bare = kind
                .filter(|kind| !kind.is_native())
                .and_then(|_| without_outlines(document));
            maquette_interchange::save(bare.as_ref().unwrap_or(document), path)
                .map_err(|error| naming_ours(kind, error))
        }
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// The engine refuses an unknown extension with a list of those that it knows.
fn naming_ours(kind: Option<FileKind>, mut error: FileError) -> FileError {
    if kind.is_none() {
        error
            .cause
            .extend(SOKOBAN.iter().map(|extension| format!(", .{extension}")));
    }
    error
}
