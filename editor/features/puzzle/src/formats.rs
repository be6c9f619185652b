//! Sokoban collections, and a puzzle's JSON.

use std::path::Path;

use maquette_puzzle::documents::{export_json, export_sokoban, import_sokoban};
use maquette_scene::{Document, FileError, Graph, Ids, Loaded, Progress, Reader, Workspace};
use maquette_workbench::formats::{FileKind, Format, has_extension};

use crate::checks::stairs::rebase_stairs;

#[derive(Default)]
pub struct PuzzleFormat;

impl Format for PuzzleFormat {
    fn kinds(&self) -> Vec<FileKind> {
        vec![FileKind {
            title: "Sokoban collection",
            extensions: &["xsb", "sok"],
            can_open: true,
        }]
    }

    fn open(
        &self,
        path: &Path,
        _: Reader,
        ids: &mut Ids,
        progress: &Progress,
    ) -> Result<Loaded, FileError> {
        import_sokoban(path, ids, progress)
    }

    fn export(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        if has_extension(path, "json") {
            export_json(document, path)
        } else {
            export_sokoban(document, path)
        }
    }

    /// A puzzle is exported to JSON as its levels. Any other document is left to the engine's JSON
    /// format.
    fn takes_over(&self, document: &Document, path: &Path) -> bool {
        let has_pieces =
            || (Graph::new(document).iter()).any(|(_, placed)| placed.node.piece().is_some());
        has_extension(path, "json") && (document.workspace() == Workspace::TileMap || has_pieces())
    }

    /// A puzzle is offered in the format that it came in, or else as JSON.
    fn usual_export(&self, document: &Document) -> Option<&'static str> {
        let came_as = |extension: &&str| {
            document
                .file()
                .is_some_and(|file| has_extension(file, extension))
        };
        let own = ["tmx", "tmj", "ldtk", "world", "xsb", "sok"]
            .into_iter()
            .find(came_as);
        (document.workspace() == Workspace::TileMap).then_some(own.unwrap_or("json"))
    }

    fn before_export(&self, document: &mut Document, path: &Path) {
        rebase_stairs(document, path);
    }
}
