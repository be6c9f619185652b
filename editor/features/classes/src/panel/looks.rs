//! The dialog that chooses what a class looks like: an icon, a tile, or a file.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::Bitmap;
use maquette_scene::{Address, Class, Document, Look, Resource, ResourceId, image_size};
use maquette_ui::{Label, ModalWindow, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::CommandResult,
    files::{
        dialog::FileDialog,
        paths::{PICTURES, is_picture},
    },
    modal::{Ending, Modal},
    widgets::modal::ask,
};

use crate::definitions::classes::DefineClass;

/// The icons that are offered. A project's file may name any other of Lucide's.
const ICONS: &str = "package zap door-open key-round lock coins gem heart star flag map-pin target \
    crosshair skull ghost bug bird fish rabbit user users bot swords shield bomb flame droplet snowflake \
    wind tree-pine flower mountain lightbulb bell music message-circle scroll-text book flask-conical \
    apple gift trophy timer toggle-right cog magnet rocket car eye triangle-alert circle-question-mark \
    arrow-big-up log-in save";
const FILE_BUTTON: &str = "A Prop, Model or Picture…";

#[derive(Clone, Debug, PartialEq)]
pub struct ChooseLook(pub Class);

impl Command for ChooseLook {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tiles = tiles_of(bench.require_tab()?.document());
        bench.show_modal(LookChooser {
            class: self.0.clone(),
            tiles,
            pictures: BTreeMap::new(),
        });
        Ok(())
    }
}

/// Has a class look like a prop, a model, or the whole of a picture.
#[derive(Clone, Debug, PartialEq)]
struct ChooseLookFile(Class, Option<PathBuf>);

impl Command for ChooseLookFile {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let extensions = [&bench.formats.openable(), PICTURES].concat();
        let dialog = FileDialog {
            takes_samples: true,
            ..FileDialog::reading("Choose a Look", "Choose", &extensions)
        };
        let class = self.0.clone();
        let Some(path) = dialog.path(bench, &self.1, move |path| Self(class.clone(), path))? else {
            return Ok(());
        };
        let look = match is_picture(&path).then(|| image_size(&path)) {
            Some(size) => {
                let size = size.ok_or("That picture cannot be read")?;
                Look::Tile {
                    picture: path,
                    area: [0, 0, size.x, size.y],
                }
            }
            None => Look::File(path),
        };
        bench.try_run(looking_like(&self.0, look))
    }
}

struct LookChooser {
    class: Class,
    /// Each tile of the document's sets, by its set and index, and the look that it would give.
    tiles: Vec<(ResourceId, u32, Look)>,
    /// The pictures of the tiles that have been on screen, by their places in `tiles`.
    pictures: BTreeMap<usize, Arc<Bitmap>>,
}

impl Modal for LookChooser {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let Some(tab) = bench.tab() else {
            return Some(Ending::Dismissed);
        };
        let (title, mut chosen) = (format!("The Look of {}", self.class.title()), None);
        let answer = ask(
            ui,
            ModalWindow::new(&title).width(520.0),
            &[FILE_BUTTON, "Cancel"],
            |ui| {
                chosen = self.icons_ui(ui);
                if !self.tiles.is_empty() {
                    chosen = self.tiles_ui(ui, tab.document()).or(chosen.take());
                }
            },
        );
        Some(match chosen {
            Some(look) => Ending::with(looking_like(&self.class, look)),
            None if answer? == FILE_BUTTON => {
                Ending::with(ChooseLookFile(self.class.clone(), None))
            }
            None => Ending::Dismissed,
        })
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

impl LookChooser {
    fn icons_ui(&self, ui: &mut Ui) -> Option<Look> {
        let mut chosen = None;
        Label::new("An icon").muted().show(ui);
        ui.group("icons", Style::wrap().fill_width().gap(2.0), |ui| {
            for name in ICONS.split_whitespace() {
                let look = Look::Icon(name.to_owned());
                let button = PushButton::icon_only(
                    Icon::try_from(name).expect("Lucide has these icons"),
                    name,
                );
                if button.selected(self.class.look == look).show(ui).clicked() {
                    chosen = Some(look);
                }
            }
        });
        chosen
    }

    fn tiles_ui(&mut self, ui: &mut Ui, document: &Document) -> Option<Look> {
        let (mut chosen, side) = (None, ui.theme().button_height() + 8.0);
        Label::new("A tile").muted().show(ui);
        ui.group(
            "tiles",
            Style::column().fill_width().height(side * 5.0),
            |ui| {
                ui.card_grid("Tiles", self.tiles.len(), Vec2::splat(side), |ui, place| {
                    let (set, index, look) = &self.tiles[place];
                    let Some(atlas) = document.atlas(&Address::root(), *set) else {
                        return;
                    };
                    let magnification = 64
                        / atlas
                            .frame(*index)
                            .size()
                            .max_element()
                            .unsigned_abs()
                            .max(1);
                    let picture = self
                        .pictures
                        .entry(place)
                        .or_insert_with(|| atlas.picture(*index, magnification).into());
                    let (label, style) = (
                        format!("Tile {}", place + 1),
                        Style::row().square(side).padding(2.0, 2.0),
                    );
                    let response =
                        ui.clickable(place, &label, style, self.class.look == *look, |ui| {
                            ui.image(&format!("Picture of {label}"), picture, Style::row().fill());
                        });
                    chosen = response.clicked().then(|| look.clone()).or(chosen.take());
                });
            },
        );
        chosen
    }
}

fn looking_like(class: &Class, look: Look) -> DefineClass {
    let mut class = class.clone();
    class.look = look;
    DefineClass(class)
}

/// The tiles of a document's sets whose pictures are files, which a project can link to.
fn tiles_of(document: &Document) -> Vec<(ResourceId, u32, Look)> {
    let mut tiles = Vec::new();
    for (id, set) in document.tile_sets() {
        let Some(atlas) = document.atlas(&Address::root(), id) else {
            continue;
        };
        tiles.extend(atlas.indices().filter_map(|index| {
            let (image, area) = set.source.cutout(atlas, index)?;
            match document.resource(image)? {
                Resource::Image(image) if image.embedded.is_none() => Some((
                    id,
                    index,
                    Look::Tile {
                        picture: image.path.clone(),
                        area,
                    },
                )),
                _ => None,
            }
        }));
    }
    tiles
}
