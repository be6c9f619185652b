//! Where each document was last exported, and which of those exports the user has agreed to.

use std::path::{Path, PathBuf};

use maquette_scene::{ExportTarget, Graph, Selection, Transaction};

use crate::{
    edit::{Applied, Edit},
    files::{paths::file_name, state::Files, work::on_disk},
    formats::is_native,
    tab::Tab,
    tab_file::TabId,
    workbench::Workbench,
};

/// The words between the two paths of a line of the list that holds the export of another program's file.
const ON_SAVE: &str = "on save";
const ON_REQUEST: &str = "on request";

#[derive(Default)]
pub struct LastExport {
    /// The export of a document that has no native file to keep it in. Holding it here keeps an
    /// export from giving a sample or another program's file unsaved changes.
    pub held: Option<ExportTarget>,
    /// What the last export could not keep.
    pub notes: Vec<String>,
}

pub fn target_of(tab: &Tab) -> Option<&ExportTarget> {
    (tab.state::<LastExport>().held.as_ref()).or(tab.document().export_target())
}

/// Remembers an export that the user has just made.
pub fn remember(bench: &mut Workbench, id: TabId, path: &Path) {
    let Some(tab) = bench.find(id) else { return };
    let target = ExportTarget {
        path: path.to_owned(),
        follows_saves: target_of(tab).is_some_and(|target| target.follows_saves),
    };
    if target_of(tab) != Some(&target) {
        set_target(bench, id, target);
    }
    agree_to(bench, id, path);
}

pub fn set_target(bench: &mut Workbench, id: TabId, target: ExportTarget) {
    let Some(tab) = bench.find_mut(id) else {
        return;
    };
    tab.state_mut::<LastExport>().held = Some(target.clone());
    match tab.file.origin.path().map(PathBuf::from) {
        Some(file) if is_native(&file) => put_in_document(bench, id, target),
        Some(file) => {
            let switch = if target.follows_saves {
                ON_SAVE
            } else {
                ON_REQUEST
            };
            let line = format!("{}\t{switch}\t{}", file.display(), target.path.display());
            let write = bench.state_mut::<Files>().exports.add(line.as_ref());
            on_disk(bench, write);
        }
        None => {}
    }
}

/// Gives the tab of another program's file the export that it last had on this computer.
pub fn recall(bench: &Workbench, tab: &mut Tab) {
    let Some(file) = tab
        .file
        .origin
        .path()
        .map(|file| format!("{}\t", file.display()))
    else {
        return;
    };
    tab.state_mut::<LastExport>().held =
        bench
            .state::<Files>()
            .exports
            .paths()
            .iter()
            .find_map(|line| {
                let (switch, path) = line.to_str()?.strip_prefix(&file)?.split_once('\t')?;
                Some(ExportTarget {
                    path: path.into(),
                    follows_saves: switch == ON_SAVE,
                })
            });
}

/// Makes a step of an export that the tab holds, unless the user has gone to another tab.
pub fn put_in_document(bench: &mut Workbench, id: TabId, target: ExportTarget) {
    if bench.active == Some(id)
        && bench.edit(&SetTarget(target), None).is_ok()
        && let Some(tab) = bench.find_mut(id)
    {
        tab.state_mut::<LastExport>().held = None;
    }
}

/// Whether the user has exported a tab's document to a path before, or has agreed to that.
pub fn is_agreed(bench: &Workbench, id: TabId, export: &Path) -> bool {
    let entry = bench
        .find(id)
        .map(|tab| entry(tab.file.origin.path(), id, export));
    entry.is_some_and(|entry| bench.state::<Files>().exports.contains(&entry))
}

pub fn agree_to(bench: &mut Workbench, id: TabId, export: &Path) {
    if let Some(tab) = bench.find(id) {
        add(bench, entry(tab.file.origin.path(), id, export));
    }
}

/// Agrees to an export for a file that a document is about to be saved as.
pub fn agree_for(bench: &mut Workbench, document: &Path, export: &Path) {
    add(bench, entry(Some(document), TabId(0), export));
}

fn add(bench: &mut Workbench, entry: PathBuf) {
    if !bench.state::<Files>().exports.contains(&entry) {
        let write = bench.state_mut::<Files>().exports.add(&entry);
        on_disk(bench, write);
    }
}

/// The two paths as one line of a list. That of an untitled document is no path, so it is not read back.
fn entry(document: Option<&Path>, tab: TabId, export: &Path) -> PathBuf {
    let untitled = || format!("untitled {}", tab.0);
    let document = document.map_or_else(untitled, |path| path.display().to_string());
    format!("{document}\t{}", export.display()).into()
}

#[derive(Clone, Debug, PartialEq)]
struct SetTarget(ExportTarget);

impl Edit for SetTarget {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.set_export_target(self.0.clone());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        let when = if self.0.follows_saves {
            " on every save"
        } else {
            ""
        };
        format!("Export to {}{when}", file_name(&self.0.path))
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
