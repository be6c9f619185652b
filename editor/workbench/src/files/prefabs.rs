//! Saving a selection as a file of its own.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_scene::{Document, FileError, Outputs, Resource, Workspace, is_same_file, real_path};
use maquette_ui::Severity;
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    commands::{clipboard::imported_content, steps::edit_nodes},
    edits::prefabs::{Substitute, extract_prefab},
    error::{CommandResult, NO_SELECTION, Reason, require},
    files::{
        dialog::{FileDialog, NewFile, as_file_name},
        paths::file_name,
        state::Files,
        watching::note_written,
        work::or_alert,
    },
    formats::Embeds,
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    workbench::Workbench,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SavePrefab(pub Option<PathBuf>);

impl NamedCommand for SavePrefab {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "prefab.save_to",
        example: r#""crate.prop""#,
        summary: "Saves the selection as a prefab, and puts an instance in its place.",
    });

    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "prefab.save_selection",
                "Save Selection as Prefab…",
                Self(None),
            )
            .icon(Icon::PackagePlus),
        ]
    }
}

impl Command for SavePrefab {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let selection = bench.tab().ok_or(NO_SELECTION)?.selection();
        require(!selection.is_empty(), NO_SELECTION)?;
        require(
            selection.iter().all(|address| address.own().is_some()),
            "A part of an instance is in a file already",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let workspace = if holds_joints(tab) {
            Workspace::Character
        } else {
            Workspace::Prop
        };
        let (extension, active) = (
            workspace.extension(),
            tab.selected().last().ok_or(NO_SELECTION)?,
        );
        let new_file = NewFile {
            name: format!("{}.{extension}", as_file_name(&active.node.name)),
            ..NewFile::after(None, extension)
        };
        let extensions = bench.formats.extensions(|kind| kind.is_native());
        let dialog = FileDialog::writing("Save Selection as Prefab", "Save", &extensions, new_file);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            save_prefab(bench, path);
        }
        Ok(())
    }

    fn copied(&self, tab: &Tab) -> Option<(Document, Embeds)> {
        self.0.as_ref().and(imported_content(tab))
    }
}

/// Writes the selection to a file, and puts an instance of that in its place.
fn save_prefab(bench: &mut Workbench, path: PathBuf) {
    let formats = bench.formats.clone();
    let mut ids = bench.ids.fork();
    let Some(tab) = bench.tab() else { return };
    let (id, version, selection, name) = (
        tab.id,
        tab.history().version(),
        tab.selection().clone(),
        file_name(&path),
    );
    let is_open = bench
        .tabs
        .iter()
        .filter_map(|tab| tab.file.origin.path())
        .any(|open| is_same_file(open, &path));
    let prefab = match is_open {
        true => Err(FileError::new(
            &path,
            "it is open in a tab; choose another name, or close that first",
        )),
        false => extract_prefab(tab.document(), tab.graph(), &selection, &path, &mut ids)
            .map_err(|error| FileError::new(&path, error)),
    };
    let whole = tab.document().clone();
    bench
        .jobs
        .write(format!("Saving {name}"), bench.now, move || {
            let saved = prefab.and_then(|(document, origin, parts)| {
                // The rest of the document may use the file too, so it must not be overwritten.
                Outputs::new(&whole, &path)?;
                maquette_scene::save(&document, &path)?;
                Ok((formats.reader().prefab(&path, None)?, origin, parts))
            });
            or_alert(
                saved,
                format!("{name} was not saved"),
                move |bench, (file, origin, parts)| {
                    bench
                        .tabs
                        .iter_mut()
                        .for_each(|tab| tab.relink(&Resource::Prefab(file.clone())));
                    note_written(bench, &path);
                    // The user made this file, so exporting it needs no consent.
                    bench
                        .state_mut::<Files>()
                        .consent
                        .files
                        .push(real_path(&path));
                    // The selection matches what was saved only if nothing has been done since.
                    if bench
                        .tab()
                        .is_some_and(|tab| tab.id == id && tab.history().version() == version)
                    {
                        bench.run(edit_nodes(
                            selection,
                            Substitute {
                                file,
                                origin,
                                parts,
                            },
                        ));
                    }
                    bench.toast(Severity::Info, format!("Saved {name}"));
                },
            )
        });
}

fn holds_joints(tab: &Tab) -> bool {
    let graph = tab.graph();
    let mut nodes = tab
        .selection()
        .iter()
        .filter_map(|address| graph.find(address))
        .flat_map(|slot| graph.subtree(slot));
    nodes.any(|slot| graph[slot].node.joint().is_some())
}
