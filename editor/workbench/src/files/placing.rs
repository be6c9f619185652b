//! Bringing other files into a document: as copies, as linked instances, or as pictures to trace.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::Vec3;
use maquette_draw::Icon;
use maquette_scene::{Document, FileError, Linked};
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command},
    edits::{
        add::{AddReference, ImportDocument},
        prefabs::{PlaceInstance, Relink, Site},
    },
    error::{CommandResult, NO_DOCUMENT, Reason},
    files::{
        asking_consent::consent_check,
        dialog::FileDialog,
        opening::{Open, open_tab},
        paths::{PICTURES, file_name, is_picture},
        work::{bring_in, edit_tab, list_losses, or_alert, read_picture},
    },
    formats::Embeds,
    menus::{Action, NamedCommand, ScriptInfo},
    viewport::picking::landing,
    workbench::Workbench,
};

/// A feature's own way to place some kinds of file in a level, instead of as linked instances.
#[derive(Clone, Copy)]
pub struct Placer {
    pub takes: fn(&Path) -> bool,
    /// Places a file at a point of the world.
    pub place: fn(&mut Workbench, PathBuf, Vec3),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Import(pub Option<PathBuf>);

impl NamedCommand for Import {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "file.import_path",
        example: r#""crate.obj""#,
        summary: "Copies a file's contents into the document.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new("file.import", "Import…", Self(None))
                .icon(Icon::FileInput)
                .keys("Ctrl+I"),
        ]
    }
}

impl Command for Import {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading(
            "Import into This Document",
            "Import",
            &bench.formats.openable(),
        );
        match dialog.path(bench, &self.0, Self)? {
            Some(path) if let Some(placer) = placer_for(bench, &path) => {
                (placer.place)(bench, path, landing(bench, None))
            }
            Some(path) => import(bench, path),
            None => {}
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Link(pub Option<PathBuf>);

impl NamedCommand for Link {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "add.instance_of",
        example: r#""sample:mannequin""#,
        summary: "Places a linked instance of a file in the middle of the view.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("add.instance", "Linked File…", Self(None)).icon(Icon::Link)]
    }
}

impl Command for Link {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Place a Linked File", "Link", &bench.formats.openable());
        let path = dialog.path(bench, &self.0, Self)?;
        let at = landing(bench, None);
        match path {
            Some(path) if let Some(placer) = placer_for(bench, &path) => {
                (placer.place)(bench, path, at)
            }
            Some(path) => place_file(bench, path, Site::At(at)),
            None => {}
        }
        Ok(())
    }
}

/// Adds a picture to trace over, which fills most of the view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracePicture(pub Option<PathBuf>);

impl NamedCommand for TracePicture {
    fn actions() -> Vec<Action> {
        vec![Action::new("add.reference", "Reference Image…", Self(None)).icon(Icon::Image)]
    }
}

impl Command for TracePicture {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Picture to Trace", "Choose", PICTURES);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let (at, viewpoint) = (
            landing(bench, None),
            bench.view().ok_or(NO_DOCUMENT)?.viewpoint,
        );
        let longer_side = viewpoint.pixel_size(at) * viewpoint.rect().size().min_element() * 0.7;
        bring_in(bench, path, read_picture, move |_, image| AddReference {
            image,
            at,
            longer_side,
        });
        Ok(())
    }
}

/// Opens the file of the selected instance in a tab.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OpenLinked;

impl NamedCommand for OpenLinked {
    fn actions() -> Vec<Action> {
        vec![Action::new("prefab.open", "Open Linked File", Self).icon(Icon::ExternalLink)]
    }
}

impl Command for OpenLinked {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        linked_file(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        open_tab(bench, linked_file(bench)?);
        Ok(())
    }
}

/// Puts another file in place of the selected instance's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RelinkFile(pub Option<PathBuf>);

impl NamedCommand for RelinkFile {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("prefab.relink", "Link to Another File…", Self(None))
                .icon(Icon::FileSearch),
        ]
    }
}

impl Command for RelinkFile {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        linked_file(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog =
            FileDialog::reading("Locate the Linked File", "Link", &bench.formats.openable());
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            bring_in(bench, path, prefab_reader(bench), |_, file| Relink(file));
        }
        Ok(())
    }
}

/// The command for a file that is dropped on the window. A picture is something to trace over.
pub fn command_for_drop(path: PathBuf) -> AnyCommand {
    if is_picture(&path) {
        TracePicture(Some(path)).into()
    } else {
        Open(Some(path)).into()
    }
}

/// Reads a file on a worker, and adds an instance of it to the active tab.
pub fn place_file(bench: &mut Workbench, path: PathBuf, site: Site) {
    bring_in(bench, path, prefab_reader(bench), |_, file| PlaceInstance {
        file,
        site,
        is_ghost: false,
    });
}

/// The placer that takes a file, if one does.
pub fn placer_for(bench: &Workbench, path: &Path) -> Option<Placer> {
    let mut placers = bench.registry.all::<Placer>().iter().copied();
    placers.find(|placer| (placer.takes)(path))
}

/// Returns a closure that reads a file for the active tab to link to. The closure may run on a
/// worker.
pub(crate) fn prefab_reader(
    bench: &Workbench,
) -> impl FnOnce(&Path) -> Result<Linked<Document>, FileError> + Send + use<> {
    let holder = bench
        .tab()
        .and_then(|tab| Some(tab.file.origin.path()?.to_owned()));
    let formats = bench.formats.clone();
    move |path| formats.reader().prefab(path, holder.as_deref())
}

fn import(bench: &mut Workbench, path: PathBuf) {
    let (target, mut ids, name) = (bench.active, bench.ids.fork(), file_name(&path));
    let check = consent_check(bench, Import(Some(path.clone())));
    let formats = bench.formats.clone();
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |progress| {
            let result = formats.open(&path, &mut ids, progress);
            // Once the content is in the document, nothing records where it came from.
            if let Ok(loaded) = &result
                && let Some(question) = check.question(&loaded.document, Embeds::Document)
            {
                return question;
            }
            or_alert(
                result,
                format!("Cannot read {name}"),
                move |bench, loaded| {
                    edit_tab(bench, target, |_| {
                        ImportDocument(Arc::new(loaded.document)).into()
                    });
                    list_losses(
                        bench,
                        format!("Not all of {name} could be kept"),
                        loaded.notes,
                    );
                },
            )
        });
}

fn linked_file(bench: &Workbench) -> Result<PathBuf, Reason> {
    let file = bench.tab().and_then(|tab| {
        let (document, active) = (tab.document(), tab.selection().active()?);
        let prefab = document.instance_around(active)?.prefab();
        document.prefabs().find(|&(id, _)| id == prefab)
    });
    Ok(file.ok_or("Select an instance")?.1.path.clone())
}
