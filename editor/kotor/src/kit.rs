//! Holocron kits, and the rooms of installed modules, as pieces to lay levels out with.

pub(crate) mod indoor;
mod piece;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_scene::{Document, FileError, Linked, Progress, read_text};
use serde::{Deserialize, de::DeserializeOwned};

pub(crate) use self::piece::EXTENSION as PIECE_EXTENSION;
use self::piece::Piece;
use crate::{
    Installation, Library, Sources,
    fields::{COMPONENT, KIT, KIT_FILE, MODULE},
    folder,
    formats::Lyt,
    library::beside,
    module::{self, Area},
};

/// `ID.json`, which has the folder `ID` beside it.
#[derive(Clone, Debug, Deserialize)]
pub struct Kit {
    #[serde(skip)]
    pub path: PathBuf,
    pub name: String,
    #[serde(default)]
    pub id: String,
    #[serde(default)]
    pub(crate) doors: Vec<Door>,
    components: Vec<Component>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Door {
    pub utd_k1: String,
    pub utd_k2: String,
    pub width: f32,
    pub height: f32,
}

#[derive(Clone, Debug, Deserialize)]
struct Component {
    name: String,
    id: String,
    #[serde(default)]
    doorhooks: Vec<Hook>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
struct Hook {
    x: f32,
    y: f32,
    z: f32,
    /// In degrees. At 0, the way out is +Y.
    rotation: f32,
    #[serde(default)]
    door: usize,
    /// The transition that marks its edges in the component's walkmesh.
    #[serde(default)]
    edge: i64,
}

/// The pieces that could be read, and why each of the others could not.
pub type Pieces = (Vec<Linked<Document>>, Vec<FileError>);

/// The pieces of a kit's JSON file, of every kit in a folder, or of a module or a layout. Each is
/// a document with a model, a walkmesh and hooks, which [`Sources`] can read again.
pub fn read_pieces(
    path: &Path,
    sources: &Sources,
    progress: &Progress,
) -> Result<Pieces, FileError> {
    let installation = sources.installation_for(Some(path));
    let sets = if path.is_dir() {
        let sets = Kit::all_in(path)
            .into_iter()
            .map(|kit| PieceSet::of_kit(kit, installation.clone()));
        Some(Vec::from_iter(sets))
            .filter(|sets| !sets.is_empty())
            .ok_or_else(|| FileError::new(path, "there is no Holocron kit in it"))?
    } else {
        vec![PieceSet::open(path, installation)?]
    };
    let wanted = Vec::from_iter(
        sets.iter()
            .flat_map(|set| set.ids().into_iter().map(move |id| (set, id))),
    );
    let (mut pieces, mut faults) = (Vec::new(), Vec::new());
    for (done, (set, id)) in wanted.iter().enumerate() {
        progress
            .report(done as f32 / wanted.len() as f32)
            .map_err(|stop| FileError::new(path, stop))?;
        let piece = set.piece(id);
        match &piece.content {
            Ok(_) => pieces.push(piece),
            Err(cause) => faults.push(FileError::new(&piece.path, cause)),
        }
    }
    Ok((pieces, faults))
}

impl Kit {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Ok(Self {
            path: folder::absolute(path),
            ..parse_json(&read_text(path)?, path)?
        })
    }

    /// The kits in a folder. A kit's own folder stands for that kit.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let is_json = |path: &PathBuf| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
        };
        let files = folder::entries(folder)
            .into_iter()
            .filter(is_json)
            .chain([folder::absolute(folder).with_added_extension("json")]);
        files.filter_map(|path| Self::read(&path).ok()).collect()
    }

    pub(crate) fn folder(&self) -> PathBuf {
        let found = [folder::stem(&self.path), self.id.clone()]
            .into_iter()
            .find_map(|name| folder::find(&folder::around(&self.path), &name));
        found.unwrap_or_else(|| self.path.with_extension(""))
    }

    pub(crate) fn library(&self, installation: Option<Arc<Installation>>) -> Library {
        let mut library = Library::new(
            &Document::new(maquette_scene::Workspace::Level, ""),
            installation,
        );
        (library.container, library.nearby) = (self.path.clone(), beside(&self.folder()));
        library
    }
}

/// Where some pieces come from.
pub(crate) struct PieceSet {
    library: Library,
    origin: Origin,
}

enum Origin {
    Kit(Kit),
    Module(Box<Area>),
    Embedded(Vec<Component>),
}

impl PieceSet {
    /// Takes a kit's JSON, an `.indoor` file or anything that has a layout.
    pub fn open(path: &Path, installation: Option<Arc<Installation>>) -> Result<Self, FileError> {
        match path
            .extension()
            .unwrap_or_default()
            .to_ascii_lowercase()
            .to_str()
        {
            Some("json") => Ok(Self::of_kit(Kit::read(path)?, installation)),
            Some(indoor::EXTENSION) => {
                indoor::embedded(path, &parse_json(&read_text(path)?, path)?, installation)
            }
            _ => {
                let (library, area) = module::gather(path, Library::of_file(path, installation)?)?;
                Ok(Self {
                    library,
                    origin: Origin::Module(Box::new(area)),
                })
            }
        }
    }

    fn of_kit(kit: Kit, installation: Option<Arc<Installation>>) -> Self {
        Self {
            library: kit.library(installation),
            origin: Origin::Kit(kit),
        }
    }

    fn components(&self) -> &[Component] {
        match &self.origin {
            Origin::Kit(kit) => &kit.components,
            Origin::Embedded(components) => components,
            Origin::Module(_) => &[],
        }
    }

    fn ids(&self) -> Vec<String> {
        let Origin::Module(area) = &self.origin else {
            return self
                .components()
                .iter()
                .map(|component| component.id.to_ascii_lowercase())
                .collect();
        };
        let rooms = area
            .layout
            .rooms
            .iter()
            .filter(|room| room.model != Lyt::GAP);
        let floored = rooms.filter(|room| {
            area.walkmesh(&self.library, &room.model)
                .is_some_and(|mesh| !mesh.faces.is_empty())
        });
        floored
            .map(|room| room.model.to_ascii_lowercase())
            .collect()
    }

    /// The id of the piece that an `.indoor` file means, by its display name or its id. A module's
    /// room is called by its model and its place in the layout.
    fn identify(&self, name: &str) -> Option<String> {
        let by_name = self
            .components()
            .iter()
            .find(|component| component.name.eq_ignore_ascii_case(name));
        let model = name
            .rsplit_once('_')
            .filter(|_| matches!(self.origin, Origin::Module(_)))
            .map(|(model, _)| model);
        let ids = self.ids();
        let candidates = [
            Some(name),
            by_name.map(|component| component.id.as_str()),
            model,
        ];
        candidates
            .into_iter()
            .flatten()
            .map(str::to_ascii_lowercase)
            .find(|id| ids.contains(id))
    }

    pub fn piece(&self, id: &str) -> Linked<Document> {
        let path = self.library.container.join(format!(
            "{}.{PIECE_EXTENSION}",
            id.replace(['/', '\\'], "_")
        ));
        Linked::new(
            path,
            self.describe(id)
                .ok_or_else(|| format!("there is no room called {id}"))
                .and_then(|piece| piece.document(&self.library)),
        )
    }

    fn describe(&self, id: &str) -> Option<Piece> {
        if let Origin::Module(area) = &self.origin {
            let index = area
                .layout
                .rooms
                .iter()
                .position(|room| room.model.eq_ignore_ascii_case(id))?;
            let module = folder::stem(&self.library.container);
            let fields = vec![
                (KIT, module.to_ascii_uppercase()),
                (COMPONENT, format!("{}_{index}", id.to_ascii_uppercase())),
                (MODULE, module),
            ];
            return Some(Piece::of_room(
                id,
                area.walkmesh(&self.library, id)?,
                area.layout.rooms[index].position,
                fields,
            ));
        }
        let component = self
            .components()
            .iter()
            .find(|component| component.id.eq_ignore_ascii_case(id))?;
        let (kit, name, hook_fields) = match &self.origin {
            Origin::Kit(kit) => (
                kit.name.as_str(),
                &component.name,
                vec![(KIT_FILE, kit.path.display().to_string())],
            ),
            _ => (indoor::EMBEDDED_KIT, &component.id, Vec::new()),
        };
        Some(Piece::of_component(
            &self.library,
            component,
            vec![(KIT, kit.to_owned()), (COMPONENT, name.clone())],
            &hook_fields,
        ))
    }
}

impl Hook {
    fn position(&self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

fn parse_json<T: DeserializeOwned>(text: &str, path: &Path) -> Result<T, FileError> {
    serde_json::from_str(text).map_err(|error| {
        let message = error.to_string();
        FileError::new(path, message.split(" at line ").next().unwrap_or_default())
            .at(error.line(), Some(error.column().max(1)))
    })
}
