//! Reading and writing on workers, and reporting how that went.

use std::path::{Path, PathBuf};

use maquette_geom::Bitmap;
use maquette_scene::{FileError, Linked, load_image};
use maquette_ui::Severity;

use crate::{
    commands::steps::edit_nodes,
    edit::AnyEdit,
    files::paths::file_name,
    modal::Message,
    tab::Tab,
    tab_file::TabId,
    workbench::{Outcome, Workbench},
};

/// Runs a small write that the user need not hear of unless it fails.
pub fn on_disk(
    bench: &mut Workbench,
    write: impl FnOnce() -> Result<(), FileError> + Send + 'static,
) {
    bench.jobs.write(String::new(), bench.now, || {
        let failure = write().err();
        Box::new(|bench| {
            failure
                .into_iter()
                .for_each(|error| bench.toast(Severity::Error, error))
        })
    });
}

/// Makes a job's outcome, which calls `on_success` with the value or shows the error under a title.
pub fn or_alert<T: Send + 'static>(
    result: Result<T, impl ToString + Send + 'static>,
    title: String,
    on_success: impl FnOnce(&mut Workbench, T) + Send + 'static,
) -> Outcome {
    Box::new(move |bench| match result {
        Ok(value) => on_success(bench, value),
        Err(error) => bench.alert(&title, error),
    })
}

/// Reads a file on a worker, and makes one edit of it to the tab that is active now.
pub fn bring_in<T: Send + 'static, E: Into<AnyEdit>>(
    bench: &mut Workbench,
    path: PathBuf,
    read: impl FnOnce(&Path) -> Result<T, FileError> + Send + 'static,
    edit: impl FnOnce(&Tab, T) -> E + Send + 'static,
) {
    let (target, name) = (bench.active, file_name(&path));
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |_| {
            or_alert(
                read(&path),
                format!("Cannot read {name}"),
                move |bench, content| edit_tab(bench, target, |tab| edit(tab, content).into()),
            )
        });
}

/// Shows a tab, unless it has been closed, and makes an edit to its selection.
pub(crate) fn edit_tab(
    bench: &mut Workbench,
    id: Option<TabId>,
    edit: impl FnOnce(&Tab) -> AnyEdit,
) {
    if let Some(tab) = id.and_then(|id| bench.find(id)) {
        let command = edit_nodes(tab.selection().clone(), edit(tab));
        bench.activate(id);
        bench.run(command);
    }
}

/// Reads a picture that the user has just chosen. Unlike one that a document names, it must be
/// readable.
pub fn read_picture(path: &Path) -> Result<Linked<Bitmap>, FileError> {
    let image = load_image(path);
    let named = format!("{}: ", image.path.display());
    image
        .content
        .as_ref()
        .map_err(|message| FileError::new(path, message.trim_start_matches(&named)))?;
    Ok(image)
}

/// Shows what was lost in reading or writing a file, if anything was.
pub(crate) fn list_losses(bench: &mut Workbench, title: String, lines: Vec<String>) {
    if !lines.is_empty() {
        bench.show_modal(Message::notes(title, lines));
    }
}
