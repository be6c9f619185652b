//! KotOR in the editor: its installation, the resources of a module, and building one.
//!
//! A module is an ordinary level. What sets its tab apart is a library, through which it finds the
//! game's files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_kotor::{
    Installation, Library, Note, PathGraph, Sources,
    formats::{ResName, ResType},
    is_collision, is_deferred, is_link, is_module, load_room,
};
use maquette_scene::{Document, FileError, NodeId, Progress, Workspace, read_bytes};
use maquette_ui::Severity;

use super::{
    building,
    catalogue::Shelves,
    edits::{KotorChange, KotorEdit},
    external_edit::Loan,
    panels::picker::Picker,
};
use crate::{
    features::level::objects::is_a,
    shell::{docking::Panel, modals::Modal},
    workbench::{
        Workbench,
        commands::{Command, Reason, require},
        files::{Purpose, file_name, or_alert},
        formats::{has_extension, open},
        settings::Settings,
        tab::{Tab, TabId},
    },
};

pub const PATH_POINT: &str = "path_point";
const NO_LIBRARY: Reason = "This level has nothing of KotOR's in it";
const IN_KIOSK: Reason = "A kiosk starts no other programs";

#[derive(Default)]
pub struct Kotor {
    pub shelves: Shelves,
    /// Of the latest build.
    pub log: Vec<Note>,
    /// The resource that a file is being chosen for.
    pub exporting: Option<ResName>,
    pub loans: Vec<Loan>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KotorCommand {
    /// Asks for a file the first time.
    Build {
        launches: bool,
    },
    /// Lists the installation that the active tab uses.
    Index,
    Change(KotorChange),
    /// A blueprint of the module, in the middle of the view.
    Place(ResName),
    Pick(Picker),
    /// Opens a resource in another program, and reads it back whenever that saves it.
    Lend(ResName),
    Export(ResName),
    /// The models of the selected rooms or, if those have theirs, of all.
    LoadRooms,
    GeneratePaths,
    /// Of the two selected points.
    LinkPaths(bool),
    TogglePaths,
    ToggleCollision,
}

impl KotorCommand {
    pub fn available(&self, bench: &Workbench, tab: &Tab) -> Result<(), Reason> {
        if *self == Self::Index {
            return Ok(());
        }
        require(
            tab.document().workspace() == Workspace::Level,
            "Only a level can be a module",
        )?;
        match self {
            Self::Build { launches } => {
                require(!launches || bench.kiosk.is_none(), IN_KIOSK)?;
                require(!bench.jobs.has(building::TITLE), "A build is under way")
            }
            Self::LoadRooms => {
                require(!tab.deferred_rooms().is_empty(), "Every room has its model")
            }
            Self::GeneratePaths => require(
                tab.walkmeshes().next().is_some(),
                "There is no walkmesh to go by",
            ),
            Self::LinkPaths(_) => {
                let is_point = |address| {
                    tab.document()
                        .resolve(address)
                        .is_some_and(|node| is_a(&node, PATH_POINT))
                };
                require(
                    tab.selection().len() == 2 && tab.selection().iter().all(is_point),
                    "Select two path points",
                )
            }
            Self::TogglePaths => {
                require(tab.path_points().next().is_some(), "There is no path graph")
            }
            Self::Lend(_) if bench.kiosk.is_some() => Err(IN_KIOSK),
            _ => require(tab.library.is_some(), NO_LIBRARY),
        }
    }

    pub fn is_on(&self, tab: &Tab) -> Option<bool> {
        match self {
            Self::TogglePaths => Some(!tab.objects(PATH_POINT).is_empty()),
            Self::ToggleCollision => Some(
                tab.library.is_some()
                    && tab
                        .graph()
                        .iter()
                        .any(|(_, placed)| placed.visible && is_collision(&placed.node)),
            ),
            _ => None,
        }
    }
}

impl From<KotorCommand> for Command {
    fn from(command: KotorCommand) -> Self {
        Self::Kotor(command)
    }
}

impl From<KotorChange> for Command {
    fn from(change: KotorChange) -> Self {
        KotorCommand::Change(change).into()
    }
}

impl Tab {
    fn deferred_rooms(&self) -> Vec<NodeId> {
        let is_deferred = |&id: &NodeId| {
            self.document()
                .node(id)
                .is_some_and(|node| is_deferred(node))
        };
        let all = Vec::from_iter(
            self.plan()
                .rooms
                .iter()
                .map(|room| room.id)
                .filter(is_deferred),
        );
        let selected = Vec::from_iter(
            all.iter()
                .copied()
                .filter(|&id| self.selection().contains(&id.into())),
        );
        if selected.is_empty() { all } else { selected }
    }

    /// The Holocron kit or the module that its first such room is a piece of.
    pub fn kit_in_use(&self) -> Option<&Path> {
        let mut files = self
            .document()
            .prefabs()
            .map(|(_, file)| file.path.as_path())
            .filter(|_| self.library.is_some());
        files.find(|path| has_extension(path, "room"))?.parent()
    }

    /// The hidden ones too.
    fn path_points(&self) -> impl Iterator<Item = &maquette_scene::Placed> {
        self.node_index()
            .marked()
            .map(|slot| &self.graph()[slot])
            .filter(|placed| is_a(&placed.node, PATH_POINT))
    }
}

impl Workbench {
    pub fn run_kotor_command(&mut self, command: KotorCommand) -> Result<(), String> {
        let tab = self.active_tab()?;
        let (id, is_on) = (tab.id, command.is_on(tab) == Some(true));
        match command {
            KotorCommand::Build { launches } => match tab.built_as.clone() {
                Some(path) => self.build_module(path, launches),
                None => self.browse(Purpose::Build { launches }),
            },
            KotorCommand::Index => self.index_installation(),
            KotorCommand::Change(change) => self.change_module(id, change)?,
            KotorCommand::Place(name) => self.change_module(
                id,
                KotorChange::Place {
                    name,
                    bytes: None,
                    at: self.landing(None),
                },
            )?,
            KotorCommand::Pick(picker) => self.modals.push(Modal::Picker(picker)),
            KotorCommand::Lend(name) => self.lend(name),
            KotorCommand::Export(name) => {
                self.kotor.exporting = Some(name);
                self.browse(Purpose::ExportResource);
            }
            KotorCommand::LoadRooms => {
                let (rooms, file) = (tab.deferred_rooms(), PathBuf::from(tab.title()));
                self.work_on_module(
                    "Loading rooms".to_owned(),
                    move |document, library, progress| {
                        let (mut loaded, mut fault) = (Vec::new(), None);
                        for (index, &room) in rooms.iter().enumerate() {
                            progress
                                .report(index as f32 / rooms.len() as f32)
                                .map_err(|stop| FileError::new(&file, stop))?;
                            loaded.extend(
                                load_room(document, library, room)
                                    .map_err(|cause| fault = Some(cause)),
                            );
                        }
                        // The checks name each room that is left without its model.
                        fault
                            .filter(|_| loaded.is_empty())
                            .map_or(Ok(KotorChange::Rooms(loaded)), |cause| {
                                Err(FileError::new(&file, cause))
                            })
                    },
                );
            }
            KotorCommand::GeneratePaths => {
                self.work_on_module("Finding paths".to_owned(), |document, library, _| {
                    Ok(KotorChange::Paths(PathGraph::generate(document, library)))
                })
            }
            KotorCommand::LinkPaths(is_linked) => {
                let ends =
                    Vec::from_iter(tab.selection().iter().filter_map(|address| address.own()));
                let ends = ends
                    .try_into()
                    .map_err(|_| "A part of an instance is edited in its own file")?;
                self.change_module(id, KotorChange::Link(ends, is_linked))?;
            }
            KotorCommand::TogglePaths => {
                // Whatever hides them is shown again, and they are hidden by their own switches.
                let (document, points) = (tab.document(), tab.path_points());
                let mut nodes = Vec::from_iter(points.map(|placed| placed.address.clone()));
                let above = Vec::from_iter(
                    nodes
                        .iter()
                        .filter(|_| !is_on)
                        .flat_map(|point| document.ancestors(point)),
                );
                nodes.extend(above);
                self.change_module(id, KotorChange::Show("the path graph", nodes, !is_on))?;
            }
            KotorCommand::ToggleCollision => {
                let meshes = tab
                    .graph()
                    .iter()
                    .filter(|(_, placed)| is_collision(&placed.node));
                let meshes = Vec::from_iter(meshes.map(|(_, placed)| placed.address.clone()));
                require(
                    !meshes.is_empty(),
                    "No door or placeable here has a collision mesh",
                )?;
                self.change_module(id, KotorChange::Show("collision meshes", meshes, !is_on))?;
            }
        }
        Ok(())
    }

    /// Places a blueprint that a link names. One from another module is copied into this one.
    pub fn place_link(&mut self, link: PathBuf, at: Vec3) {
        let mut ids = self.ids.fork();
        self.work_on_module(
            format!("Reading {}", file_name(&link)),
            move |_, library, progress| {
                let name = resource_name(&link)?;
                let bytes = match library.has(&name) {
                    true => None,
                    false => Sources::current()
                        .library(&open(&link, &mut ids, progress)?.document)
                        .get(&name),
                };
                Ok(KotorChange::Place {
                    name,
                    bytes: bytes.map(|bytes| bytes.to_shared()),
                    at,
                })
            },
        );
    }

    pub fn add_resource(&mut self, path: PathBuf) {
        self.docking.current.show(Panel::Resources);
        self.work_on_module(format!("Reading {}", file_name(&path)), move |_, _, _| {
            Ok(KotorChange::Replace(
                resource_name(&path)?,
                read_bytes(&path)?.into(),
            ))
        });
    }

    pub fn export_resource(&mut self, path: PathBuf) {
        let Some((name, tab)) = self.kotor.exporting.take().zip(self.tab()) else {
            return;
        };
        let (document, library) = (
            tab.document().clone(),
            tab.library.clone().unwrap_or_default(),
        );
        self.jobs
            .write(format!("Exporting {name}"), self.now, move || {
                let written = maquette_kotor::export_resource(&document, &library, &name, &path);
                or_alert(
                    written,
                    format!("{name} was not exported"),
                    move |bench, ()| {
                        bench.toast(Severity::Info, format!("Exported {}", file_name(&path)))
                    },
                )
            });
    }

    /// Has every file that is opened from now on use the folders of the settings.
    pub fn use_kotor_folders(&mut self, old: &Settings) {
        let (game, kits) = (self.settings.game.clone(), self.settings.kits.clone());
        if kits != old.kits {
            Sources {
                kits: kits.clone(),
                ..Sources::current()
            }
            .make_current();
        }
        if game == old.game {
            return;
        }

        self.jobs
            .read("Reading the installation".to_owned(), self.now, move |_| {
                let opened = game.as_deref().map(Installation::open).transpose();
                let opened = opened.map(|game| {
                    Sources {
                        game: game.map(Arc::new),
                        ..Sources::current()
                    }
                    .make_current()
                });
                or_alert(
                    opened,
                    "Cannot use this installation".to_owned(),
                    |bench, ()| {
                        bench.kotor.shelves = Shelves::default();
                        let (dirty, clean): (Vec<_>, Vec<_>) = bench
                            .tabs
                            .iter()
                            .filter(|tab| tab.library.is_some())
                            .partition(|tab| tab.is_dirty());
                        let (has_dirty, clean) = (
                            !dirty.is_empty(),
                            Vec::from_iter(clean.iter().map(|tab| tab.id)),
                        );
                        clean.into_iter().for_each(|id| bench.reload(id));
                        if has_dirty {
                            bench.toast(
                                Severity::Info,
                                "A module with unsaved changes will use it when it is next opened.",
                            );
                        }
                    },
                )
            });
    }

    /// Works out a change to the active tab on a worker, which finds it a library if it has none.
    fn work_on_module(
        &mut self,
        title: String,
        work: impl FnOnce(&Document, &Library, &Progress) -> Result<KotorChange, FileError>
        + Send
        + 'static,
    ) {
        let Some(tab) = self.tab() else { return };
        let (id, document, library) = (tab.id, tab.document().clone(), tab.library.clone());
        self.jobs.read(title.clone(), self.now, move |progress| {
            let library = library_for(&document, library);
            or_alert(
                work(&document, &library, progress),
                format!("{title} failed"),
                move |bench, change| {
                    bench
                        .find_mut(id)
                        .into_iter()
                        .for_each(|tab| tab.library = Some(library.clone()));
                    if let Err(cause) = bench.change_module(id, change) {
                        bench.toast(Severity::Warning, cause);
                    }
                },
            )
        });
    }

    pub fn change_module(&mut self, id: TabId, change: KotorChange) -> Result<(), String> {
        let library = self
            .find(id)
            .ok_or("Its document has been closed")?
            .library
            .clone()
            .unwrap_or_default();
        if self.active != Some(id) {
            self.activate(Some(id));
        }
        // These change nothing that saving a module writes.
        let tab = self.active_tab()?;
        let stays_saved = matches!(change, KotorChange::Rooms(_) | KotorChange::Show(..))
            && is_module(tab.document())
            && !tab.is_dirty();
        self.try_run(KotorEdit { library, change }.into())?;
        self.tab_mut()
            .into_iter()
            .filter(|_| stays_saved)
            .for_each(|tab| tab.saved = Some(tab.history().version()));
        Ok(())
    }
}

/// A document's library as it now is. With none to start from it reads the disk, so call it on a worker.
pub fn library_for(document: &Document, known: Option<Library>) -> Library {
    known.map_or_else(
        || Sources::current().library(document),
        |library| library.refreshed(document),
    )
}

pub fn is_blueprint_link(path: &Path) -> bool {
    ResType::of_path(path).is_some_and(|kind| ResType::BLUEPRINTS.contains(&kind)) && is_link(path)
}

fn resource_name(path: &Path) -> Result<ResName, FileError> {
    ResName::of_path(path).ok_or_else(|| {
        FileError::new(
            path,
            "its extension is not that of one of the game's resources",
        )
    })
}
