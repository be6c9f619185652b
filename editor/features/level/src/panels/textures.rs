//! A grid of pictures to choose a texture from.

use std::sync::Arc;

use glam::{Vec2, vec2};
use maquette_draw::Icon;
use maquette_geom::{Bitmap, MapKind};
use maquette_scene::{Linked, Resource};
use maquette_ui as widgets;
use maquette_ui::{Align, CardEvent, Label, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    assets::{
        Assets, ListAssets, asset_folder,
        listing::{Asset, AssetKind},
    },
    command::{AnyCommand, Command},
    error::CommandResult,
    files::paths::file_name,
    modal::{Ending, Modal},
    tab::Tab,
    widgets::modal::ask,
};

use crate::edits::material::{
    Change as MaterialChange, ChooseTextureFile, MaterialEdit, material_edit,
};

/// Opens the dialog in which a texture is chosen.
#[derive(Debug, PartialEq)]
pub struct ChooseTexture(pub MapKind);

impl Command for ChooseTexture {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.show_modal(TexturePicker {
            kind: self.0,
            search: String::new(),
        });
        Ok(())
    }
}

pub struct TexturePicker {
    kind: MapKind,
    search: String,
}

impl Modal for TexturePicker {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let Some(tab) = bench.tab() else {
            return Some(Ending::Dismissed);
        };
        if !bench.state::<Assets>().has_listed(asset_folder(bench)) {
            out.push(ListAssets.into());
        }
        let (em, search) = (ui.theme().fonts.body, self.search.to_lowercase());
        let size = vec2(em * 8.0, em * 6.0 + ui.theme().row_height() * 2.0).round();
        let mut choices = choices(bench, tab);
        choices.retain(|(asset, _)| asset.matches(&search));
        let (mut chosen, mut request) = (None, None);
        let dialog = widgets::ModalWindow::new("Textures").width(680.0);
        let answer = ask(ui, dialog, &["Other File…", "Cancel"], |ui| {
            let field = TextField::new("Search textures", &self.search)
                .placeholder("Name, folder or size, such as 256x256");
            if let Some(text) = field.icon(Icon::Search).autofocus().show(ui).changed {
                self.search = text;
            }
            let height = (size.y * 3.2).min(ui.window_height() * 0.5);
            ui.group(
                "pictures",
                Style::column().fill_width().height(height),
                |ui| {
                    if choices.is_empty() {
                        Label::new("No picture has that in its name, folder or size.")
                            .muted()
                            .wrap()
                            .show(ui);
                    }
                    ui.card_grid("Texture list", choices.len(), size, |ui, index| {
                        let (asset, link) = &choices[index];
                        let picture = match link {
                            Some(link) => Some(&link.content),
                            None => {
                                request = request.take().or_else(|| {
                                    bench
                                        .state::<Assets>()
                                        .thumbnail_request(&bench.jobs, asset)
                                });
                                bench.state::<Assets>().picture(asset)
                            }
                        };
                        if card_ui(ui, asset, picture, size) {
                            chosen = Some(index);
                        }
                    });
                },
            );
        });
        out.extend(request.map(Into::into));
        Some(Ending::With(match chosen.map(|index| &choices[index]) {
            Some(&(_, Some(link))) => material_edit(
                tab,
                MaterialEdit::Change(MaterialChange::Picture(self.kind, Some(link.clone()))),
            )
            .into(),
            Some((asset, None)) => ChooseTextureFile(self.kind, Some(asset.path.clone())).into(),
            None if answer? == "Cancel" => return Some(Ending::Dismissed),
            None => ChooseTextureFile(self.kind, None).into(),
        }))
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

/// A picture, with its link if the document has read it already.
type Choice<'a> = (Asset, Option<&'a Linked<Bitmap>>);

/// The document's own pictures, then those in its folder, then the samples.
fn choices<'a>(bench: &Workbench, tab: &'a Tab) -> Vec<Choice<'a>> {
    let pictures = || {
        bench
            .state::<Assets>()
            .assets()
            .iter()
            .filter(|asset| asset.kind == AssetKind::Picture)
    };
    let own = tab.document().resources().filter_map(|(_, resource)| {
        let Resource::Image(link) = resource else {
            return None;
        };
        let asset = Asset {
            path: link.path.clone(),
            name: file_name(&link.path),
            place: "In this document".to_owned(),
            kind: AssetKind::Picture,
            is_from_elsewhere: false,
            modified: None,
            size: Some(link.content.as_ref().ok()?.size()),
        };
        pictures()
            .all(|listed| listed.path != asset.path)
            .then_some((asset, Some(link)))
    });
    let mut choices = Vec::from_iter(own);
    choices.sort_by(|a, b| a.0.path.cmp(&b.0.path));
    choices.dedup_by(|a, b| a.0.path == b.0.path);
    choices.extend(pictures().map(|asset| (asset.clone(), None)));
    choices
}

/// Shows the card of one picture, and returns whether it was chosen.
fn card_ui(
    ui: &mut Ui,
    asset: &Asset,
    picture: Option<&Result<Arc<Bitmap>, String>>,
    size: Vec2,
) -> bool {
    let theme = ui.theme();
    let style = Style::column()
        .width(size.x)
        .height(size.y)
        .padding(4.0, 4.0)
        .gap(2.0)
        .radius(theme.sizes.radius);
    let (id, event) = ui.card(
        &asset.path,
        &asset.name,
        style.background(theme.colors.inspector_background),
        false,
        |ui| {
            ui.group(
                "picture",
                Style::stack().fill().centred(),
                |ui| match picture {
                    Some(Ok(bitmap)) => ui.image(
                        &format!("Picture of {}", asset.name),
                        bitmap,
                        Style::stack().fill(),
                    ),
                    Some(Err(_)) => ui.sized_icon(Icon::FileX, theme.colors.danger, 24.0),
                    None => ui.sized_icon(Icon::Image, theme.colors.text_disabled, 24.0),
                },
            );
            let size = asset
                .size
                .map_or(String::new(), |size| format!("{}×{}", size.x, size.y));
            for (text, color) in [
                (&asset.name, theme.colors.text),
                (&size, theme.colors.text_muted),
            ] {
                Label::new(text)
                    .small()
                    .color(color)
                    .fill_width()
                    .align(Align::Centre)
                    .show(ui);
            }
        },
    );
    ui.tooltip(
        id,
        &std::path::Path::new(&asset.place)
            .join(&asset.name)
            .to_string_lossy(),
        "",
    );
    matches!(event, Some(CardEvent::Clicked | CardEvent::Activated))
}
