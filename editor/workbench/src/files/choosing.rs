//! Asking for a file, and what is then done with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_geom::Bitmap;
use maquette_scene::{FileError, Linked, load_image, sample_name};

use super::{Purpose, file_name, or_alert, saving::Replace, selected_socket};
use crate::{
    Workbench,
    commands::Command,
    consent::Embeds,
    edits::{Edit, PrefabEdit, Site},
    files::{
        browser::Browser,
        exporting::{consent_check, export_tab},
        on_disk, open_tab,
        prefabs::save_prefab,
        purpose::placer_for,
        saving::{list_losses, name_after, save_tab},
        screenshot::save_screenshot,
    },
    settings::{Settings, change_settings},
    tab::{Tab, TabId},
};

pub fn browse(bench: &mut Workbench, purpose: Purpose) {
    let tab = if let Purpose::Save(id, _) = purpose {
        bench.find(id)
    } else {
        bench.tab()
    };
    let own = match purpose {
        Purpose::Feature(purpose) => purpose.folder(bench),
        _ => None,
    };
    let beside = own
        .as_deref()
        .or(tab.and_then(|tab| tab.file.origin.path()?.parent()));
    let folder = beside
        .unwrap_or(&bench.files.folders[usize::from(purpose.writes())])
        .to_owned();
    let browser = Browser::new(bench, purpose, folder, tab);
    bench.modals.push(browser.into());
}

pub(super) fn use_file(bench: &mut Workbench, purpose: Purpose, mut path: PathBuf) {
    if sample_name(&path).is_none() && !bench.files.formats.is_part(&path) {
        path = std::path::absolute(&path).unwrap_or(path);
        if let Some(folder) = path.parent() {
            note_folder(bench, purpose, folder);
        }
    }
    bench
        .kiosk
        .iter_mut()
        .for_each(|kiosk| kiosk.note_use(purpose, &path));
    let at = bench.landing(None);
    let holder = bench
        .tab()
        .and_then(|tab| tab.file.origin.path())
        .map(Path::to_owned);
    let formats = bench.files.formats.clone();
    let read_prefab = move |path: &Path| formats.reader().prefab(path, holder.as_deref());
    match purpose {
        Purpose::Open => open_tab(bench, path),
        Purpose::Import | Purpose::Link if let Some(placer) = placer_for(bench, &path) => {
            (placer.place)(bench, path, at)
        }
        Purpose::Feature(purpose) => purpose.use_file(bench, path),
        Purpose::Save(id, then) => {
            name_after(bench, id, &path);
            for hook in &bench.registry.app_hooks {
                hook.saving_as(bench, id, &path);
            }
            save_tab(bench, id, path, Replace::Anything, then);
        }
        Purpose::Export => export_tab(bench, path),
        Purpose::Screenshot => save_screenshot(bench, path),
        Purpose::Import => import(bench, path),
        Purpose::Prefab => save_prefab(bench, path),
        Purpose::Link | Purpose::Hold => {
            let socket = bench
                .tab()
                .and_then(selected_socket)
                .filter(|_| purpose == Purpose::Hold);
            let site = socket.map_or(Site::At(at), Site::Socket);
            bring_in(bench, path, read_prefab, |_, file| {
                Edit::Prefab(PrefabEdit::Place {
                    file,
                    site,
                    is_ghost: false,
                })
            });
        }
        Purpose::Relink => bring_in(bench, path, read_prefab, |_, file| {
            Edit::Prefab(PrefabEdit::Relink(file))
        }),
        Purpose::Theme => change_settings(
            bench,
            Settings {
                theme: path.to_string_lossy().into(),
                ..bench.settings.clone()
            },
        ),
        Purpose::Reference => {
            let side = bench.view().map_or(1.0, |view| {
                view.viewpoint.pixel_size(at) * view.viewpoint.rect().size().min_element() * 0.7
            });
            bring_in(bench, path, read_picture, move |_, picture| {
                Edit::Reference(picture, at, side)
            });
        }
    }
}

/// Remembers the folder in which a file was chosen.
fn note_folder(bench: &mut Workbench, purpose: Purpose, folder: &Path) {
    bench.files.folders[..=usize::from(purpose.writes())].fill(folder.to_owned());
    if !purpose.writes() {
        note_picked(bench, folder);
    }
}

/// Remembers that the user has taken a file from a folder, which is consent to export its files.
pub fn note_picked(bench: &mut Workbench, folder: &Path) {
    if !bench.files.picked.contains(folder) {
        let write = bench.files.picked.add(folder);
        on_disk(bench, write);
    }
}

/// Reads a file on a worker, and makes one edit of it to the tab that is active now.
pub fn bring_in<T: Send + 'static>(
    bench: &mut Workbench,
    path: PathBuf,
    read: impl FnOnce(&Path) -> Result<T, FileError> + Send + 'static,
    edit: impl FnOnce(&Tab, T) -> Edit + Send + 'static,
) {
    let (target, name) = (bench.active, file_name(&path));
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |_| {
            or_alert(
                read(&path),
                format!("Cannot read {name}"),
                move |bench, content| edit_tab(bench, target, |tab| edit(tab, content)),
            )
        });
}

fn import(bench: &mut Workbench, path: PathBuf) {
    let (target, mut ids, name) = (bench.active, bench.ids.fork(), file_name(&path));
    let check = consent_check(bench, Purpose::Import, path.clone());
    let formats = bench.files.formats.clone();
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |progress| {
            let result = formats.open(&path, &mut ids, progress);
            // Once its content is in the document, nothing says where that came from.
            if let Ok(loaded) = &result
                && let Some(question) = check.question(&loaded.document, Embeds::Document)
            {
                return question;
            }
            or_alert(
                result,
                format!("Cannot read {name}"),
                move |bench, loaded| {
                    edit_tab(bench, target, |_| Edit::Import(Arc::new(loaded.document)));
                    list_losses(
                        bench,
                        format!("Not all of {name} could be kept"),
                        loaded.notes,
                    );
                },
            )
        });
}

/// Shows a tab, unless it has been closed, and makes an edit to its selection.
fn edit_tab(bench: &mut Workbench, id: Option<TabId>, edit: impl FnOnce(&Tab) -> Edit) {
    if let Some(tab) = id.and_then(|id| bench.find(id)) {
        let command = Command::EditNodes(tab.selection().clone(), edit(tab));
        bench.activate(id);
        bench.run(command);
    }
}

/// A picture that the user has just chosen must be readable, unlike one that a document names.
pub fn read_picture(path: &Path) -> Result<Linked<Bitmap>, FileError> {
    let image = load_image(path);
    let named = format!("{}: ", image.path.display());
    image
        .content
        .as_ref()
        .map_err(|message| FileError::new(path, message.trim_start_matches(&named)))?;
    Ok(image)
}
