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
        kotor::commands::is_blueprint_link,
        level::edits::material::{Change as MaterialChange, MaterialEdit},
        puzzle::edits::TileEdit,
        walkmesh::preview::WalkCommand,
    },
    shell::modals::{Browser, Modal},
    workbench::{
        Workbench,
        commands::Command,
        consent::Embeds,
        edits::{Edit, PrefabEdit, Site},
        formats::{READER, open},
        settings::Settings,
        tab::Tab,
    },
};

impl Workbench {
    pub fn browse(&mut self, purpose: Purpose) {
        let tab = if let Purpose::Save(id, _) = purpose {
            self.find(id)
        } else {
            self.tab()
        };
        let kits = Sources::current()
            .kits
            .filter(|_| purpose == Purpose::Kit && self.kiosk.is_none());
        let beside = kits
            .as_deref()
            .or(tab.and_then(|tab| tab.origin.path()?.parent()));
        let folder = beside
            .unwrap_or(&self.files.folders[usize::from(purpose.writes())])
            .to_owned();
        let mut browser = Browser::new(purpose, folder, tab, self.kiosk.clone());
        if let Some(name) = self
            .kotor
            .exporting
            .as_ref()
            .filter(|_| purpose == Purpose::ExportResource)
        {
            browser = browser.suggesting(name.to_string());
        }
        self.modals.push(Modal::Browser(browser));
    }

    pub(super) fn use_file(&mut self, purpose: Purpose, mut path: PathBuf) {
        if sample_name(&path).is_none() && !is_link(&path) {
            path = std::path::absolute(&path).unwrap_or(path);
            if let Some(folder) = path.parent() {
                self.note_folder(purpose, folder);
            }
        }
        self.kiosk
            .iter_mut()
            .for_each(|kiosk| kiosk.note_use(purpose, &path));
        let at = self.landing(None);
        let holder = self
            .tab()
            .and_then(|tab| tab.origin.path())
            .map(Path::to_owned);
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::Import | Purpose::Link if is_blueprint_link(&path) => {
                self.place_link(path, at)
            }
            Purpose::Game => self.change_settings(Settings {
                game: path.parent().map(Path::to_owned),
                ..self.settings.clone()
            }),
            Purpose::Build { launches } => self.build_module(path, launches),
            Purpose::AddResource => self.add_resource(path),
            Purpose::ExportResource => self.export_resource(path),
            Purpose::Save(id, then) => {
                self.name_after(id, &path);
                self.rebase_stairs(id, &path);
                self.save(id, path, Replace::Anything, then);
            }
            Purpose::Export => self.export(path),
            Purpose::Macro => self.play_script(path),
            Purpose::Recording => self.save_recording(path),
            Purpose::Destination => self
                .run(Edit::set("level", Value::Text(spell_link(holder.as_deref(), &path))).into()),
            Purpose::Screenshot => self.save_screenshot(path),
            Purpose::Import => self.bring_in(path, |path, ids, progress| {
                let loaded = open(path, ids, progress)?;
                Ok((Edit::Import(Arc::new(loaded.document)), loaded.notes))
            }),
            Purpose::Prefab => self.save_prefab(path),
            Purpose::Link | Purpose::Hold => {
                let socket = self
                    .tab()
                    .and_then(selected_socket)
                    .filter(|_| purpose == Purpose::Hold);
                let site = socket.map_or(Site::At(at), Site::Socket);
                self.bring_in(path, move |path, _, _| {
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
            Purpose::Texture => self.bring_in(path, move |path, _, _| {
                let change =
                    MaterialEdit::Change(MaterialChange::Texture(Some(read_picture(path)?)));
                Ok((Edit::Material(change), Vec::new()))
            }),
            Purpose::Carry => {
                let name = file_name(&path);
                self.jobs
                    .read(format!("Reading {name}"), self.now, move |_| {
                        or_alert(
                            READER.prefab(&path, None),
                            format!("Cannot read {name}"),
                            |bench, file| bench.run(Command::Walk(WalkCommand::Hold(file))),
                        )
                    });
            }
            Purpose::Relink => self.bring_in(path, move |path, _, _| {
                Ok((
                    Edit::Prefab(PrefabEdit::Relink(READER.prefab(path, holder.as_deref())?)),
                    Vec::new(),
                ))
            }),
            Purpose::Theme => self.change_settings(Settings {
                theme: path.to_string_lossy().into(),
                ..self.settings.clone()
            }),
            Purpose::Kit => self.read_kit(Some(path)),
            Purpose::TileSet => {
                let size = self
                    .tab()
                    .and_then(Tab::layer)
                    .map_or(UVec2::splat(Class::CELL), |layer| layer.tiles.cell);
                self.bring_in(path, move |path, _, _| {
                    Ok((
                        Edit::Tiles(TileEdit::AddSet(read_picture(path)?, size)),
                        Vec::new(),
                    ))
                });
            }
            Purpose::Reference => {
                let side = self.view().map_or(1.0, |view| {
                    view.viewpoint.pixel_size(at) * view.viewpoint.rect().size().min_element() * 0.7
                });
                self.bring_in(path, move |path, _, _| {
                    Ok((Edit::Reference(read_picture(path)?, at, side), Vec::new()))
                });
            }
        }
    }

    /// Remembers the folder in which a file was chosen.
    fn note_folder(&mut self, purpose: Purpose, folder: &Path) {
        self.files.folders[..=usize::from(purpose.writes())].fill(folder.to_owned());
        if !purpose.writes() {
            self.note_picked(folder);
        }
    }

    /// Remembers that the user has taken a file from a folder, which is consent to export its files.
    pub fn note_picked(&mut self, folder: &Path) {
        if !self.files.picked.contains(folder) {
            let write = self.files.picked.add(folder);
            self.on_disk(write);
        }
    }

    /// Reads a file and makes one edit of it, to the tab that is active now.
    fn bring_in(
        &mut self,
        path: PathBuf,
        read: impl FnOnce(&Path, &mut Ids, &Progress) -> Result<(Edit, Vec<String>), FileError>
        + Send
        + 'static,
    ) {
        let (target, mut ids, name) = (self.active, self.ids.fork(), file_name(&path));
        let check = self.consent_check(Purpose::Import, path.clone());
        self.jobs
            .read(format!("Reading {name}"), self.now, move |progress| {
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
                                Edit::Material(edit) => tab.material_edit(edit),
                                other => other,
                            };
                            let command = Command::EditNodes(tab.selection().clone(), edit);
                            bench.activate(target);
                            bench.run(command);
                            bench.list_losses(format!("Not all of {name} could be kept"), notes);
                        }
                    },
                )
            });
    }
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
