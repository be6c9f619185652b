//! Asking for a file, and what is then done with it.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use maquette_geom::Bitmap;
use maquette_kotor::{Sources, is_link};
use maquette_scene::{
    Class, FileError, Ids, Linked, Progress, Value, load_image, sample_name, spell_link,
};

use super::{Purpose, file_name, or_alert, saving::Replace, selected_socket};
use crate::{
    features::{
        kotor::{
            building::build_module,
            commands::{add_resource, export_resource, is_blueprint_link, place_link},
            state::Kotor,
        },
        level::{
            edits::material::{Change as MaterialChange, MaterialEdit},
            rooms::kit::read_kit,
            tools::faces::material_edit,
        },
        puzzle::{edits::TileEdit, state::active_layer},
        walkmesh::preview::WalkCommand,
    },
    shell::{
        macros::{play_script, save_recording},
        modals::{Browser, Modal},
    },
    workbench::{
        Workbench,
        commands::Command,
        consent::Embeds,
        edits::{Edit, PrefabEdit, Site},
        files::{
            exporting::{consent_check, export_tab},
            on_disk, open_tab,
            prefabs::save_prefab,
            saving::{list_losses, name_after, rebase_tab_stairs, save_tab},
            screenshot::save_screenshot,
        },
        formats::{READER, open},
        settings::{Settings, change_settings},
    },
};

pub fn browse(bench: &mut Workbench, purpose: Purpose) {
    let tab = if let Purpose::Save(id, _) = purpose {
        bench.find(id)
    } else {
        bench.tab()
    };
    let kits = Sources::current()
        .kits
        .filter(|_| purpose == Purpose::Kit && bench.kiosk.is_none());
    let beside = kits
        .as_deref()
        .or(tab.and_then(|tab| tab.file.origin.path()?.parent()));
    let folder = beside
        .unwrap_or(&bench.files.folders[usize::from(purpose.writes())])
        .to_owned();
    let mut browser = Browser::new(purpose, folder, tab, bench.kiosk.clone());
    if let Some(name) = bench
        .state::<Kotor>()
        .exporting
        .as_ref()
        .filter(|_| purpose == Purpose::ExportResource)
    {
        browser = browser.suggesting(name.to_string());
    }
    bench.modals.push(Modal::Browser(browser));
}

pub(super) fn use_file(bench: &mut Workbench, purpose: Purpose, mut path: PathBuf) {
    if sample_name(&path).is_none() && !is_link(&path) {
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
    match purpose {
        Purpose::Open => open_tab(bench, path),
        Purpose::Import | Purpose::Link if is_blueprint_link(&path) => place_link(bench, path, at),
        Purpose::Game => change_settings(
            bench,
            Settings {
                game: path.parent().map(Path::to_owned),
                ..bench.settings.clone()
            },
        ),
        Purpose::Build { launches } => build_module(bench, path, launches),
        Purpose::AddResource => add_resource(bench, path),
        Purpose::ExportResource => export_resource(bench, path),
        Purpose::Save(id, then) => {
            name_after(bench, id, &path);
            rebase_tab_stairs(bench, id, &path);
            save_tab(bench, id, path, Replace::Anything, then);
        }
        Purpose::Export => export_tab(bench, path),
        Purpose::Macro => play_script(bench, path),
        Purpose::Recording => save_recording(bench, path),
        Purpose::Destination => {
            bench.run(Edit::set("level", Value::Text(spell_link(holder.as_deref(), &path))).into())
        }
        Purpose::Screenshot => save_screenshot(bench, path),
        Purpose::Import => bring_in(bench, path, |path, ids, progress| {
            let loaded = open(path, ids, progress)?;
            Ok((Edit::Import(Arc::new(loaded.document)), loaded.notes))
        }),
        Purpose::Prefab => save_prefab(bench, path),
        Purpose::Link | Purpose::Hold => {
            let socket = bench
                .tab()
                .and_then(selected_socket)
                .filter(|_| purpose == Purpose::Hold);
            let site = socket.map_or(Site::At(at), Site::Socket);
            bring_in(bench, path, move |path, _, _| {
                let file = READER.prefab(path, holder.as_deref())?;
                Ok((
                    Edit::Prefab(PrefabEdit::Place {
                        file,
                        site,
                        is_ghost: false,
                    }),
                    Vec::new(),
                ))
            });
        }
        Purpose::Texture => bring_in(bench, path, move |path, _, _| {
            let change = MaterialEdit::Change(MaterialChange::Texture(Some(read_picture(path)?)));
            Ok((Edit::from(change), Vec::new()))
        }),
        Purpose::Carry => {
            let name = file_name(&path);
            bench
                .jobs
                .read(format!("Reading {name}"), bench.now, move |_| {
                    or_alert(
                        READER.prefab(&path, None),
                        format!("Cannot read {name}"),
                        |bench, file| bench.run(Command::from(WalkCommand::Hold(file))),
                    )
                });
        }
        Purpose::Relink => bring_in(bench, path, move |path, _, _| {
            Ok((
                Edit::Prefab(PrefabEdit::Relink(READER.prefab(path, holder.as_deref())?)),
                Vec::new(),
            ))
        }),
        Purpose::Theme => change_settings(
            bench,
            Settings {
                theme: path.to_string_lossy().into(),
                ..bench.settings.clone()
            },
        ),
        Purpose::Kit => read_kit(bench, Some(path)),
        Purpose::TileSet => {
            let size = bench
                .tab()
                .and_then(active_layer)
                .map_or(UVec2::splat(Class::CELL), |layer| layer.tiles.cell);
            bring_in(bench, path, move |path, _, _| {
                Ok((
                    Edit::from(TileEdit::AddSet(read_picture(path)?, size)),
                    Vec::new(),
                ))
            });
        }
        Purpose::Reference => {
            let side = bench.view().map_or(1.0, |view| {
                view.viewpoint.pixel_size(at) * view.viewpoint.rect().size().min_element() * 0.7
            });
            bring_in(bench, path, move |path, _, _| {
                Ok((Edit::Reference(read_picture(path)?, at, side), Vec::new()))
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

/// Reads a file and makes one edit of it, to the tab that is active now.
fn bring_in(
    bench: &mut Workbench,
    path: PathBuf,
    read: impl FnOnce(&Path, &mut Ids, &Progress) -> Result<(Edit, Vec<String>), FileError>
    + Send
    + 'static,
) {
    let (target, mut ids, name) = (bench.active, bench.ids.fork(), file_name(&path));
    let check = consent_check(bench, Purpose::Import, path.clone());
    bench
        .jobs
        .read(format!("Reading {name}"), bench.now, move |progress| {
            let result = read(&path, &mut ids, progress);
            // Once its content is in the document, nothing says where that came from.
            if let Ok((Edit::Import(document), _)) = &result
                && let Some(question) = check.question(document, Embeds::Document)
            {
                return question;
            }
            or_alert(
                result,
                format!("Cannot read {name}"),
                move |bench, (edit, notes)| {
                    if let Some(tab) = target.and_then(|id| bench.find(id)) {
                        let edit = match edit {
                            _ if let Some(edit) = edit.downcast::<MaterialEdit>() => {
                                material_edit(tab, edit.clone())
                            }
                            other => other,
                        };
                        let command = Command::EditNodes(tab.selection().clone(), edit);
                        bench.activate(target);
                        bench.run(command);
                        list_losses(bench, format!("Not all of {name} could be kept"), notes);
                    }
                },
            )
        });
}

/// A picture that the user has just chosen must be readable, unlike one that a document names.
fn read_picture(path: &Path) -> Result<Linked<Bitmap>, FileError> {
    let image = load_image(path);
    let named = format!("{}: ", image.path.display());
    image
        .content
        .as_ref()
        .map_err(|message| FileError::new(path, message.trim_start_matches(&named)))?;
    Ok(image)
}
