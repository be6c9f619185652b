//! Bringing the documents of a project that are not open up to date with its classes.
//!
//! A document that is missed, as one on another branch is, is migrated when it is next opened.

use std::{
    fs,
    path::{Path, PathBuf},
};

use maquette_scene::{Cancelled, Classes, Progress, Project, is_same_file, read_text};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    files::{paths::file_name, watching::note_written},
    formats::is_native,
    modal::Message,
    units::counted,
};

/// Whether a document that was written for one set of classes might be written differently for another.
pub fn could_change_documents(before: &Classes, after: &Classes) -> bool {
    before.iter().any(|old| {
        let Some(new) = after.find(&old.id).filter(|new| new.id == old.id) else {
            return true;
        };
        old.fields.iter().any(|old| {
            new.field(&old.key).is_none_or(|new| {
                (&new.value_type, new.is_list, new.choices())
                    != (&old.value_type, old.is_list, old.choices())
            })
        })
    })
}

/// Saves again each closed document of a project whose entities have to change.
pub fn migrate_documents(bench: &mut Workbench, project_file: &Path) {
    let open = open_files(bench);
    let (formats, folder) = (bench.formats.clone(), project_file.with_file_name(""));
    let title = "Updating the project's documents".to_owned();
    bench.jobs.aside(title, bench.now, move |progress| {
        let mut documents = documents_under(folder, is_native, progress).unwrap_or_default();
        documents.retain(|path| !open.iter().any(|open| is_same_file(open, path)));
        let (count, mut migrated, mut failures) = (documents.len(), Vec::new(), Vec::new());
        for (done, path) in documents.into_iter().enumerate() {
            if progress.report(done as f32 / count as f32).is_err() {
                break;
            }
            // Reading a document's text is far quicker than opening it with all that it links to.
            if read_text(&path)
                .is_ok_and(|text| text.contains("Entity(") || text.contains("overrides"))
            {
                match formats.reader().migrate(&path) {
                    Ok(is_changed) => migrated.extend(is_changed.then_some(path)),
                    Err(error) => failures.push(error.to_string()),
                }
            }
        }
        Box::new(move |bench| report(bench, &migrated, failures))
    });
}

/// The files of all the tabs.
pub fn open_files(bench: &Workbench) -> Vec<PathBuf> {
    let paths = bench.tabs.iter().filter_map(|tab| tab.file.origin.path());
    paths.map(PathBuf::from).collect()
}

fn report(bench: &mut Workbench, migrated: &[PathBuf], failures: Vec<String>) {
    migrated.iter().for_each(|path| note_written(bench, path));
    match migrated {
        [] => {}
        [only] => bench.toast(Severity::Info, format!("Updated {}", file_name(only))),
        several => bench.toast(
            Severity::Info,
            format!("Updated {}", counted(several.len(), "document")),
        ),
    }
    if !failures.is_empty() {
        let title = "These documents will be updated when they are next opened";
        bench.show_modal(Message::notes(title, failures));
    }
}

/// The documents in and under a folder. Hidden folders, symbolic links and other projects are left out.
pub fn documents_under(
    folder: PathBuf,
    is_document: fn(&Path) -> bool,
    progress: &Progress,
) -> Result<Vec<PathBuf>, Cancelled> {
    let (mut documents, mut pending) = (Vec::new(), vec![folder]);
    while let Some(folder) = pending.pop() {
        progress.report(0.0)?;
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else {
                continue;
            };
            if kind.is_file() && is_document(&path) {
                documents.push(path);
            } else if kind.is_dir()
                && !file_name(&path).starts_with('.')
                && !path.join(Project::FILE_NAME).exists()
            {
                pending.push(path);
            }
        }
    }
    documents.sort();
    Ok(documents)
}
