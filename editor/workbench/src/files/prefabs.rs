//! Saving a selection as a file of its own.

use std::path::{Path, PathBuf};

use maquette_scene::{FileError, Outputs, Resource, is_same_file, real_path};
use maquette_ui::Severity;

use super::{file_name, or_alert};
use crate::{
    Workbench,
    assets::Assets,
    commands::Command,
    edits::{Edit, PrefabEdit, extract_prefab},
    files::watching::reload_links,
};

/// Writes the selection to a file, and puts an instance of that in its place.
pub(super) fn save_prefab(bench: &mut Workbench, path: PathBuf) {
    let formats = bench.files.formats.clone();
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
            let saved = prefab.and_then(|(document, origin)| {
                // What stays behind may use the file too.
                Outputs::new(&whole, &path)?;
                maquette_scene::save(&document, &path)?;
                Ok((formats.reader().prefab(&path, None)?, origin))
            });
            or_alert(
                saved,
                format!("{name} was not saved"),
                move |bench, (file, origin)| {
                    bench
                        .tabs
                        .iter_mut()
                        .for_each(|tab| tab.relink(&Resource::Prefab(file.clone())));
                    note_written(bench, &path);
                    // The user has made it, so it is theirs to pass on.
                    bench.files.consent.files.push(real_path(&path));
                    // What was selected is still what was saved only if nothing has been done since.
                    if bench
                        .tab()
                        .is_some_and(|tab| tab.id == id && tab.history().version() == version)
                    {
                        bench.run(Command::EditNodes(
                            selection,
                            Edit::Prefab(PrefabEdit::Substitute(file, origin)),
                        ));
                    }
                    bench.toast(Severity::Info, format!("Saved {name}"));
                },
            )
        });
}

/// Has every open document that links to a file that the editor has written read it again.
pub(super) fn note_written(bench: &mut Workbench, path: &Path) {
    bench.state_mut::<Assets>().outdate();
    bench.files.watch.forget(path);
    reload_links(bench, &[path.to_owned()], false);
}
