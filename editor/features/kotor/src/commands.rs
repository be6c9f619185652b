//! KotOR in the editor: its installation, the resources of a module, and building one.
//!
//! A module is an ordinary level. What sets its tab apart is a library, through which it finds the
//! game's files.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_feature_level::rooms::room_plan;
use maquette_kotor::{
    Installation, Library, PathGraph,
    formats::{ResName, ResType},
    is_collision, is_deferred, is_link, is_module, load_room,
};
use maquette_scene::{Document, FileError, NodeId, Progress, Workspace, read_bytes};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    commands::{
        Command, Reason,
        feature::{FeatureCommand, Recording},
        require,
    },
    docking::show_panel,
    files::{Purpose, choosing::browse, file_name, or_alert, watching::reload_tab},
    ground::walkmeshes_of,
    objects::{PATH_POINT, is_a, objects_of},
    settings::Settings,
    tab::{Tab, TabId},
};

use super::{
    catalogue::GameIndex,
    edits::{KotorChange, KotorEdit},
    panels::picker::Picker,
};
use crate::{
    building::{BuildJob, build_module},
    catalogue::index_installation,
    external_edit::edit_externally,
    formats::{KotorFormat, library_for},
    panels::RESOURCES,
    purposes::{ExportResource, build_purpose},
    state::{Kotor, ModuleState},
};

const NO_LIBRARY: Reason = "This level has nothing of KotOR's in it";
const IN_KIOSK: Reason = "A kiosk starts no other programs";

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
    EditExternally(ResName),
    Export(ResName),
    /// The models of the selected rooms or, if those have theirs, of all.
    LoadRooms,
    GeneratePaths,
    /// Links the two selected path points, or with `false` unlinks them.
    LinkPaths(bool),
    TogglePaths,
    ToggleCollision,
}

impl From<KotorChange> for Command {
    fn from(change: KotorChange) -> Self {
        KotorCommand::Change(change).into()
    }
}

fn deferred_rooms(tab: &Tab) -> Vec<NodeId> {
    let is_deferred = |&id: &NodeId| {
        tab.document()
            .node(id)
            .is_some_and(|node| is_deferred(node))
    };
    let all = Vec::from_iter(
        room_plan(tab)
            .rooms
            .iter()
            .map(|room| room.id)
            .filter(is_deferred),
    );
    let selected = Vec::from_iter(
        all.iter()
            .copied()
            .filter(|&id| tab.selection().contains(&id.into())),
    );
    if selected.is_empty() { all } else { selected }
}

/// The hidden ones too.
fn path_points(tab: &Tab) -> impl Iterator<Item = &maquette_scene::Placed> {
    tab.node_index()
        .marked()
        .map(|slot| &tab.graph()[slot])
        .filter(|placed| is_a(&placed.node, PATH_POINT))
}

impl FeatureCommand for KotorCommand {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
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
                require(
                    !bench.jobs.is_running(bench.state::<BuildJob>().0),
                    "A build is under way",
                )
            }
            Self::LoadRooms => require(!deferred_rooms(tab).is_empty(), "Every room has its model"),
            Self::GeneratePaths => require(
                walkmeshes_of(tab).next().is_some(),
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
                require(path_points(tab).next().is_some(), "There is no path graph")
            }
            Self::EditExternally(_) if bench.kiosk.is_some() => Err(IN_KIOSK),
            _ => require(tab.state::<ModuleState>().library.is_some(), NO_LIBRARY),
        }
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        match self {
            Self::TogglePaths => Some(!objects_of(tab, PATH_POINT).is_empty()),
            Self::ToggleCollision => Some(
                tab.state::<ModuleState>().library.is_some()
                    && tab
                        .graph()
                        .iter()
                        .any(|(_, placed)| placed.visible && is_collision(&placed.node)),
            ),
            _ => None,
        }
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let command = self.clone();
        let is_on = self.is_on(bench) == Some(true);
        let tab = bench.active_tab()?;
        let id = tab.id;
        match command {
            KotorCommand::Build { launches } => match tab.state::<ModuleState>().built_as.clone() {
                Some(path) => build_module(bench, path, launches),
                None => browse(bench, build_purpose(launches)),
            },
            KotorCommand::Index => index_installation(bench),
            KotorCommand::Change(change) => change_module(bench, id, change)?,
            KotorCommand::Place(name) => change_module(
                bench,
                id,
                KotorChange::Place {
                    name,
                    bytes: None,
                    at: bench.landing(None),
                },
            )?,
            KotorCommand::Pick(picker) => bench.modals.push(picker.into()),
            KotorCommand::EditExternally(name) => edit_externally(bench, name),
            KotorCommand::Export(name) => {
                bench.state_mut::<Kotor>().exporting = Some(name);
                browse(bench, Purpose::Feature(&ExportResource));
            }
            KotorCommand::LoadRooms => {
                let (rooms, file) = (deferred_rooms(tab), PathBuf::from(tab.title()));
                work_on_module(
                    bench,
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
                work_on_module(bench, "Finding paths".to_owned(), |document, library, _| {
                    Ok(KotorChange::Paths(PathGraph::generate(document, library)))
                })
            }
            KotorCommand::LinkPaths(is_linked) => {
                let ends =
                    Vec::from_iter(tab.selection().iter().filter_map(|address| address.own()));
                let ends = ends
                    .try_into()
                    .map_err(|_| "A part of an instance is edited in its own file")?;
                change_module(bench, id, KotorChange::Link(ends, is_linked))?;
            }
            KotorCommand::TogglePaths => {
                // Whatever hides them is shown again, and they are hidden by their own switches.
                let (document, points) = (tab.document(), path_points(tab));
                let mut nodes = Vec::from_iter(points.map(|placed| placed.address.clone()));
                let above = Vec::from_iter(
                    nodes
                        .iter()
                        .filter(|_| !is_on)
                        .flat_map(|point| document.ancestors(point)),
                );
                nodes.extend(above);
                change_module(
                    bench,
                    id,
                    KotorChange::Show("the path graph", nodes, !is_on),
                )?;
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
                change_module(
                    bench,
                    id,
                    KotorChange::Show("collision meshes", meshes, !is_on),
                )?;
            }
        }
        Ok(())
    }

    fn explains_refusal(&self, tab: &Tab) -> bool {
        tab.tooling.workspace == Workspace::Level
    }

    fn recording(&self) -> Recording {
        match self {
            Self::Index => Recording::Skipped,
            _ => Recording::Step,
        }
    }
}

/// Places a blueprint that a link names. One from another module is copied into this one.
pub fn place_link(bench: &mut Workbench, link: PathBuf, at: Vec3) {
    let formats = bench.files.formats.clone();
    let mut ids = bench.ids.fork();
    work_on_module(
        bench,
        format!("Reading {}", file_name(&link)),
        move |_, library, progress| {
            let name = resource_name(&link)?;
            let bytes = match library.has(&name) {
                true => None,
                false => KotorFormat::of(&formats)
                    .sources()
                    .library(&formats.open(&link, &mut ids, progress)?.document)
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

pub fn add_resource(bench: &mut Workbench, path: PathBuf) {
    show_panel(bench, RESOURCES);
    work_on_module(
        bench,
        format!("Reading {}", file_name(&path)),
        move |_, _, _| {
            Ok(KotorChange::Replace(
                resource_name(&path)?,
                read_bytes(&path)?.into(),
            ))
        },
    );
}

pub fn export_resource(bench: &mut Workbench, path: PathBuf) {
    let Some((name, tab)) = bench.state_mut::<Kotor>().exporting.take().zip(bench.tab()) else {
        return;
    };
    let (document, library) = (
        tab.document().clone(),
        tab.state::<ModuleState>()
            .library
            .clone()
            .unwrap_or_default(),
    );
    bench
        .jobs
        .write(format!("Exporting {name}"), bench.now, move || {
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
pub fn use_kotor_folders(bench: &mut Workbench, old: &Settings) {
    let (game, formats) = (bench.settings.game.clone(), bench.files.formats.clone());
    KotorFormat::of(&formats).defer_rooms(bench.settings.defers_rooms);
    if bench.settings.kits != old.kits {
        KotorFormat::of(&formats)
            .change_sources(|sources| sources.kits.clone_from(&bench.settings.kits));
    }
    if game == old.game {
        return;
    }
    bench.jobs.read(
        "Reading the installation".to_owned(),
        bench.now,
        move |_| {
            let opened = game.as_deref().map(Installation::open).transpose();
            let opened = opened.map(|game| {
                KotorFormat::of(&formats)
                    .change_sources(|sources| sources.game = game.map(Arc::new))
            });
            or_alert(
                opened,
                "Cannot use this installation".to_owned(),
                |bench, ()| {
                    bench.state_mut::<Kotor>().game_index = GameIndex::default();
                    let (dirty, clean): (Vec<_>, Vec<_>) = bench
                        .tabs
                        .iter()
                        .filter(|tab| tab.state::<ModuleState>().library.is_some())
                        .partition(|tab| tab.is_dirty());
                    let (has_dirty, clean) = (
                        !dirty.is_empty(),
                        Vec::from_iter(clean.iter().map(|tab| tab.id)),
                    );
                    clean.into_iter().for_each(|id| reload_tab(bench, id));
                    if has_dirty {
                        bench.toast(
                            Severity::Info,
                            "A module with unsaved changes will use it when it is next opened.",
                        );
                    }
                },
            )
        },
    );
}

/// Works out a change to the active tab on a worker, which finds it a library if it has none.
fn work_on_module(
    bench: &mut Workbench,
    title: String,
    work: impl FnOnce(&Document, &Library, &Progress) -> Result<KotorChange, FileError> + Send + 'static,
) {
    let formats = bench.files.formats.clone();
    let Some(tab) = bench.tab() else { return };
    let (id, document, library) = (
        tab.id,
        tab.document().clone(),
        tab.state::<ModuleState>().library.clone(),
    );
    bench.jobs.read(title.clone(), bench.now, move |progress| {
        let library = library_for(&formats, &document, library);
        or_alert(
            work(&document, &library, progress),
            format!("{title} failed"),
            move |bench, change| {
                bench
                    .find_mut(id)
                    .into_iter()
                    .for_each(|tab| tab.state_mut::<ModuleState>().library = Some(library.clone()));
                if let Err(cause) = change_module(bench, id, change) {
                    bench.toast(Severity::Warning, cause);
                }
            },
        )
    });
}

pub fn change_module(bench: &mut Workbench, id: TabId, change: KotorChange) -> Result<(), String> {
    let library = bench
        .find(id)
        .ok_or("Its document has been closed")?
        .state::<ModuleState>()
        .library
        .clone()
        .unwrap_or_default();
    if bench.active != Some(id) {
        bench.activate(Some(id));
    }
    // These change nothing that saving a module writes.
    let tab = bench.active_tab()?;
    let stays_saved = matches!(change, KotorChange::Rooms(_) | KotorChange::Show(..))
        && is_module(tab.document())
        && !tab.is_dirty();
    bench.try_run(KotorEdit { library, change }.into())?;
    bench
        .tab_mut()
        .into_iter()
        .filter(|_| stays_saved)
        .for_each(|tab| tab.file.saved = Some(tab.history().version()));
    Ok(())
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
