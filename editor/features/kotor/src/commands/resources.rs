//! Adding, placing, editing and exporting the resources of a module.

use std::path::{Path, PathBuf};

use glam::Vec3;
use maquette_draw::Icon;
use maquette_kotor::{
    copy_as,
    formats::{ResName, ResType},
    is_link,
};
use maquette_scene::{FileError, NodeId, read_bytes};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    docking::show_panel,
    error::{CommandResult, Reason, require},
    files::{
        dialog::{FileDialog, NewFile},
        paths::file_name,
        work::or_alert,
    },
    menus::{Action, NamedCommand},
};
use serde::{Deserialize, Serialize};

use super::{has_library, place_for_blueprint, with_library, work_on_module};
use crate::{
    commands::{IN_KIOSK, level_tab},
    edits::KotorChange,
    external_edit::edit_externally,
    formats::KotorFormat,
    panels::RESOURCES,
    state::ModuleState,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddResource(pub Option<PathBuf>);

impl NamedCommand for AddResource {
    fn actions() -> Vec<Action> {
        vec![Action::new("kotor.add_resource", "Add a Resource…", Self(None)).icon(Icon::FileInput)]
    }
}

impl Command for AddResource {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        level_tab(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Add a File to the Module", "Add", &[]);
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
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
        Ok(())
    }
}

/// Copies a resource to a file, which it asks for if it has none.
#[derive(Clone, Debug, PartialEq)]
pub struct ExportResource(pub ResName, pub Option<PathBuf>);

impl Command for ExportResource {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_library(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let name = self.0.clone();
        let new_file = NewFile {
            name: name.to_string(),
            ..NewFile::after(None, "")
        };
        let dialog = FileDialog::writing("Export a Resource", "Export", &[], new_file);
        let again = move |path| Self(name.clone(), path);
        let Some(path) = dialog.path(bench, &self.1, again)? else {
            return Ok(());
        };
        let (name, tab) = (self.0.clone(), bench.require_tab()?);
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
        Ok(())
    }
}

/// Places one of the module's blueprints in the middle of the view.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceBlueprint(pub ResName);

impl Command for PlaceBlueprint {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_library(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(KotorChange::Place {
            name: self.0.clone(),
            bytes: None,
            at: place_for_blueprint(bench),
        })
    }
}

/// Gives some entities a copy of their blueprint, under a name that is made up for it.
#[derive(Clone, Debug, PartialEq)]
pub struct MakeUnique(pub ResName, pub Vec<NodeId>);

impl Command for MakeUnique {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self(original, entities) = self.clone();
        with_library(bench, move |bench, library| {
            let (name, bytes) = (
                library.free_name(&original),
                library
                    .get(&original)
                    .ok_or("Its blueprint cannot be found")?,
            );
            let changes = vec![
                KotorChange::Replace(name.clone(), copy_as(&name, &bytes).into()),
                KotorChange::Blueprint(entities, name.stem().to_owned()),
            ];
            bench.try_run(KotorChange::All(format!("Make {name}"), changes))
        })
    }
}

/// Opens a resource in another program, and reads it back whenever that saves it.
#[derive(Clone, Debug, PartialEq)]
pub struct EditExternally(pub ResName);

impl Command for EditExternally {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.kiosk.is_none(), IN_KIOSK)?;
        has_library(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        edit_externally(bench, self.0.clone());
        Ok(())
    }
}

/// Places a blueprint that a link names. One from another module is copied into this one.
pub fn place_link(bench: &mut Workbench, link: PathBuf, at: Vec3) {
    let formats = bench.formats.clone();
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
