//! The asset browser.

use std::path::PathBuf;

use glam::vec2;
use maquette_draw::Icon;
use maquette_ui::{Align, CardEvent, Label, MenuItem, PushButton, Style, TextField, Ui};

use super::controls::advice;
use crate::{
    assets::{Asset, AssetCommand, AssetKind},
    commands::Command,
    edits::Primitive,
    files::{FileCommand, Purpose},
    objects::class_at,
    workbench::Workbench,
};

const MENU: &str = "asset";

#[derive(Default)]
pub struct AssetView {
    search: String,
    shelf: Shelf,
    selected: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Shelf {
    #[default]
    All,
    Kind(AssetKind),
    Favourites,
    Recent,
}

const SHELVES: [(Shelf, &str); 8] = [
    (Shelf::All, "All"),
    (Shelf::Kind(AssetKind::Prop), "Props"),
    (Shelf::Kind(AssetKind::Character), "Characters"),
    (Shelf::Kind(AssetKind::Level), "Levels"),
    (Shelf::Kind(AssetKind::Model), "Models"),
    (Shelf::Kind(AssetKind::Object), "Objects"),
    (Shelf::Favourites, "Favourites"),
    (Shelf::Recent, "Recent"),
];

/// The height that shows the controls and one row of cards.
pub fn usual_height(ui: &Ui) -> f32 {
    card_size(ui).y + ui.theme().button_height() + ui.theme().row_height() + 34.0
}

pub fn assets_ui(ui: &mut Ui, bench: &Workbench, view: &mut AssetView, out: &mut Vec<Command>) {
    if !bench.library.has_listed(bench.asset_folder()) {
        out.push(Command::Asset(AssetCommand::List));
    }
    controls_ui(ui, bench, view, out);
    let assets = view.shown(bench);
    if assets.is_empty() {
        advice(
            ui,
            match view.shelf {
                _ if !view.search.trim().is_empty() => "No name or folder has that in it.",
                Shelf::Favourites => "Click the star on a file to keep it here.",
                Shelf::Recent => "Files that you open or save are listed here.",
                _ => "There are none in the document's folder.",
            },
        );
    }
    let mut wish = None;
    ui.card_grid("Asset list", assets.len(), card_size(ui), |ui, index| {
        wish = wish
            .take()
            .or_else(|| bench.library.wish_for(assets[index]));
        card_ui(ui, bench, assets[index], &mut view.selected, out);
    });
    out.extend(wish.map(Command::Asset));

    let Some(path) = view
        .selected
        .as_ref()
        .filter(|path| class_at(path).is_none())
    else {
        return;
    };
    ui.context_menu(MENU, |ui| {
        let star = if bench.library.favourites.contains(path) {
            "Remove from Favourites"
        } else {
            "Add to Favourites"
        };
        for (title, icon, command) in [
            (
                "Open",
                Icon::FolderOpen,
                FileCommand::Chosen(Purpose::Open, path.clone()).into(),
            ),
            (
                "Place an Instance",
                Icon::Link,
                FileCommand::Chosen(Purpose::Link, path.clone()).into(),
            ),
            (
                "Import a Copy",
                Icon::FileInput,
                FileCommand::Chosen(Purpose::Import, path.clone()).into(),
            ),
            (
                star,
                Icon::Star,
                Command::Asset(AssetCommand::ToggleFavourite(path.clone())),
            ),
        ] {
            out.extend(MenuItem::new(title).icon(icon).show(ui).then_some(command));
        }
    });
}

impl AssetView {
    fn shown<'a>(&self, bench: &'a Workbench) -> Vec<&'a Asset> {
        let (library, search) = (&bench.library, self.search.to_lowercase());
        let recent = |asset: &Asset| {
            bench
                .files
                .recent
                .paths()
                .iter()
                .position(|path| *path == asset.path)
        };
        let is_on_shelf = |asset: &&Asset| match self.shelf {
            _ if asset.kind == AssetKind::Picture => false,
            Shelf::All => !asset.is_from_elsewhere,
            Shelf::Kind(kind) => !asset.is_from_elsewhere && asset.kind == kind,
            Shelf::Favourites => library.favourites.contains(&asset.path),
            Shelf::Recent => recent(asset).is_some(),
        };
        let is_found = |asset: &&Asset| asset.matches(&search);
        let mut assets =
            Vec::from_iter(library.assets().iter().filter(is_on_shelf).filter(is_found));
        if self.shelf == Shelf::Recent {
            assets.sort_by_key(|asset| recent(asset));
        }
        assets
    }
}

fn controls_ui(ui: &mut Ui, bench: &Workbench, view: &mut AssetView, out: &mut Vec<Command>) {
    let theme = ui.theme();
    let bar = Style::wrap()
        .fill_width()
        .align(Align::Start, Align::Centre)
        .padding_each(theme.sizes.padding, 0.0, theme.sizes.padding, 6.0)
        .gap(2.0);
    ui.group("controls", bar, |ui| {
        let search = TextField::new("Search assets", &view.search)
            .placeholder("Search")
            .icon(Icon::Search);
        view.search = search
            .width(theme.fonts.body * 13.0)
            .show(ui)
            .changed
            .unwrap_or(view.search.clone());
        ui.space(theme.sizes.gap);
        for (shelf, title) in SHELVES {
            if PushButton::new(title)
                .flat()
                .small()
                .selected(view.shelf == shelf)
                .show(ui)
                .clicked()
            {
                view.shelf = shelf;
            }
        }
        let refresh = PushButton::icon_only(Icon::RefreshCw, "Look again")
            .small()
            .show(ui);
        ui.tooltip(
            refresh.id,
            &format!("Look again in {}", bench.asset_folder().display()),
            "",
        );
        out.extend(
            refresh
                .clicked()
                .then_some(Command::Asset(AssetCommand::Refresh)),
        );
        if bench.library.is_cut_short {
            Label::new("The folder is too large to list whole.")
                .small()
                .show(ui);
        }
    });
}

fn card_size(ui: &Ui) -> glam::Vec2 {
    let em = ui.theme().fonts.body;
    vec2(em * 8.6, em * 5.6 + ui.theme().row_height()).round()
}

fn card_ui(
    ui: &mut Ui,
    bench: &Workbench,
    asset: &Asset,
    selected: &mut Option<PathBuf>,
    out: &mut Vec<Command>,
) {
    let (theme, size, picture) = (ui.theme(), card_size(ui), bench.library.picture(asset));
    let style = Style::column()
        .width(size.x)
        .height(size.y)
        .padding(4.0, 3.0)
        .radius(theme.sizes.radius)
        .background(theme.colors.inspector_background);
    let (id, event) = ui.card(
        &asset.path,
        &asset.name,
        style,
        selected.as_ref() == Some(&asset.path),
        |ui| {
            ui.group("picture", Style::stack().fill().centred(), |ui| {
                match picture {
                    Some(Ok(bitmap)) => ui.image(
                        &format!("Picture of {}", asset.name),
                        bitmap,
                        Style::stack().fill(),
                    ),
                    Some(Err(_)) => ui.sized_icon(Icon::FileX, theme.colors.danger, 24.0),
                    None => ui.sized_icon(Icon::File, theme.colors.text_disabled, 24.0),
                };
                ui.group("star", Style::row().place(Align::End, Align::Start), |ui| {
                    let is_favourite = bench.library.favourites.contains(&asset.path);
                    let color = if is_favourite {
                        theme.colors.warning
                    } else {
                        theme.colors.text_disabled.faded(0.6)
                    };
                    let label = format!(
                        "{} {}",
                        if is_favourite { "Unstar" } else { "Star" },
                        asset.name
                    );
                    if PushButton::icon_only(Icon::Star, &label)
                        .small()
                        .color(color)
                        .show(ui)
                        .clicked()
                    {
                        out.push(Command::Asset(AssetCommand::ToggleFavourite(
                            asset.path.clone(),
                        )));
                    }
                });
            });
            Label::new(&asset.name)
                .small()
                .color(theme.colors.text)
                .fill_width()
                .align(Align::Centre)
                .show(ui);
        },
    );
    let place = PathBuf::from(&asset.place).join(&asset.name);
    ui.tooltip(
        id,
        picture
            .and_then(|picture| picture.as_deref().err().map(String::as_str))
            .unwrap_or(&place.to_string_lossy()),
        "",
    );

    let Some(event) = event else { return };
    *selected = Some(asset.path.clone());
    match event {
        CardEvent::Clicked => {}
        CardEvent::Activated if let Some(class) = class_at(&asset.path) => {
            out.push(Command::Add(Primitive::Object(class.id), None))
        }
        CardEvent::ContextMenu(_) if asset.kind == AssetKind::Object => {}
        CardEvent::Activated => {
            out.push(FileCommand::Chosen(Purpose::Open, asset.path.clone()).into())
        }
        CardEvent::ContextMenu(at) => ui.open_context_menu(MENU, at),
        CardEvent::Carried(at) => {
            out.push(Command::Asset(AssetCommand::Carry(asset.path.clone(), at)))
        }
        CardEvent::Dropped => out.push(Command::Asset(AssetCommand::Drop)),
        CardEvent::Cancelled => out.push(Command::Asset(AssetCommand::PutBack)),
    }
}
