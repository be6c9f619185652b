//! A kit: the room prefabs of one folder, or the built-in ones.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_scene::{
    Address, Document, FileError, Graph, Linked, Progress, Reader, SAMPLE_PREFIX, sample_name,
};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    assets::listing::{Asset, AssetKind},
    files::paths::file_name,
    formats::{KitFiles, has_extension, is_inside_a_file, is_native},
    tab::Tab,
};

use crate::rooms::{
    footprint::Footprint,
    piece::Piece,
    state::{Held, RoomModeState},
};

pub struct Kit {
    /// Where the kit was read from, or `None` for the built-in one.
    pub folder: Option<PathBuf>,
    pub name: String,
    pub pieces: Vec<Arc<Piece>>,
    /// Whether the kit has been read, or is being read.
    pub is_asked_for: bool,
    /// The seed that Generate Layout uses.
    pub seed: u32,
    /// How many rooms Generate Layout makes.
    pub count: usize,
}

impl Kit {
    pub const MOST_ROOMS: usize = 200;
}

impl Default for Kit {
    fn default() -> Self {
        Self {
            folder: None,
            name: name_of(None),
            pieces: Vec::new(),
            is_asked_for: false,
            seed: 1,
            count: 12,
        }
    }
}

/// Reads the kit that is a folder, or that a file is in.
pub fn read_kit(bench: &mut Workbench, path: Option<PathBuf>) {
    let formats = bench.formats.clone();
    bench.state_mut::<Kit>().is_asked_for = true;
    bench
        .jobs
        .read("Reading the kit".to_owned(), bench.now, move |progress| {
            let path = path.filter(|path| sample_name(path).is_none());
            let whole = (path.as_ref()).and_then(|path| {
                formats
                    .added()
                    .find_map(|format| format.read_kit(path, progress))
            });
            let folder = path.map(|path| match path.parent() {
                Some(parent) if path.is_file() && whole.is_none() => Path::new(".").join(parent),
                _ => path,
            });
            let read = match whole {
                Some(files) => files.and_then(pieces_of),
                None => read(formats.reader(), folder.as_deref(), progress),
            };
            let name = name_of(folder.as_deref());
            Box::new(move |bench| match read {
                Ok((pieces, faults)) => {
                    let kit = bench.state_mut::<Kit>();
                    (kit.folder, kit.name, kit.pieces) = (folder, name, pieces);
                    for tab in &mut bench.tabs {
                        (tab.state_mut::<RoomModeState>().held)
                            .take_if(|held| matches!(held, Held::Piece(_)));
                    }
                    faults.iter().take(3).for_each(|fault| {
                        bench.toast(Severity::Warning, format!("left out of the kit: {fault}"))
                    });
                }
                Err(error) => bench.alert("Cannot use this kit", error),
            })
        });
}

/// Reads the kit in a folder, or the built-in one. Returns the pieces, and why any file could not
/// be read.
pub fn read(
    reader: Reader,
    folder: Option<&Path>,
    progress: &Progress,
) -> Result<(Vec<Arc<Piece>>, Vec<FileError>), FileError> {
    let paths = match folder {
        None => {
            Vec::from(maquette_assets::KIT.map(|(name, _)| format!("{SAMPLE_PREFIX}{name}").into()))
        }
        Some(folder) => {
            let entries =
                fs::read_dir(folder).map_err(|error| FileError::io(folder, "read it", &error))?;
            let mut paths = Vec::from_iter(entries.flatten().map(|entry| entry.path()));
            paths.retain(|path| {
                is_native(path) || has_extension(path, "glb") || has_extension(path, "gltf")
            });
            paths.sort();
            paths
        }
    };
    let (mut pieces, mut faults) = (Vec::new(), Vec::new());
    for (index, path) in paths.iter().enumerate() {
        progress
            .report(index as f32 / paths.len() as f32)
            .map_err(|stop| FileError::new(path, stop))?;
        match reader.prefab(path, None) {
            Ok(file) => pieces.extend(piece(file).map(Arc::new)),
            Err(fault) => faults.push(fault),
        }
    }
    match folder.filter(|_| pieces.is_empty()) {
        Some(folder) => Err(faults.into_iter().next().unwrap_or_else(|| {
            FileError::new(
                folder,
                "no file in it is a room: give each an anchor whose role is Hook",
            )
        })),
        None => Ok((pieces, faults)),
    }
}

/// A kit is called after the pack that it came in, or else after its folder.
fn name_of(folder: Option<&Path>) -> String {
    #[derive(serde::Deserialize)]
    struct Manifest {
        name: String,
        kit: PathBuf,
    }

    let Some(folder) = folder else {
        return "Station".to_owned();
    };
    let of_pack = |pack: &Path| {
        let text = maquette_scene::read_text(&pack.join("pack.json")).ok()?;
        let Manifest { name, kit } = serde_json::from_str(&text).ok()?;
        (pack.join(kit) == folder).then_some(name)
    };
    folder
        .ancestors()
        .find_map(of_pack)
        .unwrap_or_else(|| file_name(&folder.with_extension("")))
}

fn piece(file: Linked<Document>) -> Option<Piece> {
    let document = file
        .content
        .clone()
        .ok()
        .filter(|document| document.is_room_prefab())?;
    let graph = Graph::new(&document);
    let shown = graph.iter().filter(|(_, placed)| placed.visible);
    let name = match sample_name(&file.path) {
        None if !is_inside_a_file(&file.path) => file_name(&file.path.with_extension("")),
        _ => document.root().name.clone(),
    };
    Some(Piece {
        asset: Asset {
            size: None,
            path: file.path.clone(),
            name,
            place: String::new(),
            kind: AssetKind::Level,
            is_from_elsewhere: false,
            modified: file.path.metadata().and_then(|found| found.modified()).ok(),
        },
        footprint: Footprint::of(&document, &Address::root()),
        drawables: shown
            .flat_map(|(_, placed)| placed.drawables().cloned())
            .collect(),
        file,
    })
}

fn pieces_of((files, faults): KitFiles) -> Result<(Vec<Arc<Piece>>, Vec<FileError>), FileError> {
    let pieces = Vec::from_iter(files.into_iter().filter_map(piece).map(Arc::new));
    match faults.first().filter(|_| pieces.is_empty()) {
        Some(fault) => Err(fault.clone()),
        None => Ok((pieces, faults)),
    }
}

/// The kit file that the document's first `.room` prefab is a piece of, if it has one.
pub fn kit_in_use(tab: &Tab) -> Option<&Path> {
    let mut files = (tab.document().prefabs()).map(|(_, file)| file.path.as_path());
    files.find(|path| has_extension(path, "room"))?.parent()
}
