//! Bringing classes into a project from other programs' files.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_interchange::{CLASS_FILE_EXTENSIONS, read_classes};
use maquette_scene::{Class, Classes, Graph, Resource, Selection, Transaction};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edit::{Applied, Edit},
    error::{CommandResult, Reason},
    files::{changed_files::reload_tab, dialog::FileDialog, paths::file_name, work::or_alert},
    formats::is_native,
    hooks::AppHook,
    menus::{Action, NamedCommand, ScriptInfo},
    modal::Message,
    tab::Tab,
    units::{counted, counted_as},
};
use serde::{Deserialize, Serialize};

use super::{Draft, as_read_from, can_edit_classes, change_project, project_file};
use crate::project_file::ProjectHooks;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ImportClasses(pub Option<PathBuf>);

impl NamedCommand for ImportClasses {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "classes.import_from",
        example: r#""game.tiled-project""#,
        summary: "Adds the classes and enums of a Tiled or LDtk project to the document's project.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("classes.import", "Import Classes…", Self(None)).icon(Icon::FileInput)]
    }
}

impl Command for ImportClasses {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_edit_classes(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading(
            "Import Classes from Tiled or LDtk",
            "Import",
            CLASS_FILE_EXTENSIONS,
        );
        let Some(path) = dialog.path(bench, &self.0, Self)? else {
            return Ok(());
        };
        let project = project_file(bench.require_tab()?.document())?;
        let (formats, tab, name) = (bench.formats.clone(), bench.active, file_name(&path));
        bench
            .jobs
            .read(format!("Reading {name}"), bench.now, move |_| {
                let read = read_classes(&path).map(|(classes, notes)| {
                    let classes = classes.with_paths(|path| as_read_from(&project, path));
                    (
                        MergeClasses {
                            looks: formats.reader().looks(classes.iter()),
                            classes,
                        },
                        notes,
                    )
                });
                or_alert(
                    read,
                    format!("Cannot read {name}"),
                    move |bench, (edit, notes)| {
                        if tab.and_then(|id| bench.find(id)).is_some() {
                            bench.activate(tab);
                            merge_and_report(bench, edit, notes);
                        }
                    },
                )
            });
        Ok(())
    }
}

/// Adds classes and enums to the project. One that it has already keeps the fields and values that only it has.
#[derive(Clone, Debug, PartialEq)]
pub struct MergeClasses {
    pub classes: Classes,
    pub looks: Vec<Resource>,
}

impl Edit for MergeClasses {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        self.looks
            .iter()
            .for_each(|look| tx.link_look(look.clone()));
        change_project(tx, |draft| {
            merge(draft, &self.classes);
            Ok(())
        })
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Import classes".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Moves the classes that the document carries into its project, where they can be edited.
#[derive(Clone, Debug, PartialEq)]
pub struct AdoptCarriedClasses;

impl Edit for AdoptCarriedClasses {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let carried = tx.carried_classes().cloned().unwrap_or_default();
        change_project(tx, |draft| {
            merge(draft, &carried);
            Ok(())
        })?;
        tx.set_carried_classes(Classes::default());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Move classes to the project".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn merge_and_report(bench: &mut Workbench, edit: MergeClasses, mut notes: Vec<String>) {
    let classes = counted_as(edit.classes.iter().count(), "class", "classes");
    let summary = format!(
        "Imported {classes} and {}",
        counted(edit.classes.enums().len(), "enum")
    );
    let hiding = edit
        .classes
        .iter()
        .filter(|class| Class::named(&class.id).is_some());
    notes.extend(hiding.map(|Class { id, .. }| {
        format!("In this project, `{id}` now stands in for the built-in class of that name.")
    }));
    // Another program's objects become entities as their file is read.
    let foreign = bench
        .tab()
        .filter(|tab| tab.file.origin.path().is_some_and(|path| !is_native(path)));
    let (to_reload, is_stale) = (
        foreign.filter(|tab| !tab.is_dirty()).map(|tab| tab.id),
        foreign.is_some_and(Tab::is_dirty),
    );
    notes.extend(is_stale.then(|| {
        "Save this file and open it again, for its objects to take the new classes.".to_owned()
    }));
    let merged = bench.try_run(edit);
    if let Some(id) = to_reload.filter(|_| merged.is_ok()) {
        ProjectHooks.handled(bench);
        // This waits behind the write of the project's file.
        bench.jobs.write(String::new(), bench.now, move || {
            Box::new(move |bench| reload_tab(bench, id))
        });
    }
    match merged {
        Err(cause) => bench.alert("The classes were not imported", cause),
        Ok(()) if notes.is_empty() => bench.toast(Severity::Info, summary),
        Ok(()) => bench.show_modal(Message::notes(summary, notes)),
    }
}

fn merge(draft: &mut Draft, imported: &Classes) {
    for new in imported.enums() {
        match draft.enum_mut(&new.name) {
            Ok(known) => {
                let added = new
                    .values
                    .iter()
                    .filter(|value| !known.values.contains(value));
                known.values.extend(Vec::from_iter(added.cloned()));
            }
            Err(_) => draft.enums.push(new.clone()),
        }
    }
    for new in imported.iter() {
        let Ok(known) = draft.class_mut(&new.id) else {
            draft.classes.push(new.clone());
            continue;
        };
        for field in &new.fields {
            match known
                .fields
                .iter_mut()
                .find(|it| it.key == field.key || it.former_keys.contains(&field.key))
            {
                Some(it) => {
                    (it.value_type, it.is_list) = (field.value_type.clone(), field.is_list);
                    it.default.clone_from(&field.default);
                }
                None => known.fields.push(field.clone()),
            }
        }
    }
}
