//! The asset browser.

use std::path::PathBuf;

use glam::vec2;
use maquette_draw::Icon;
use maquette_ui::{Align, CardEvent, Label, MenuItem, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    assets::{
        Assets, ListAssets, RefreshAssets, ToggleFavourite, asset_folder,
        drag_drop::{CarryAsset, DropAsset, PutAssetBack},
        git::GitMark,
        listing::{Asset, AssetKind},
    },
    command::AnyCommand,
    commands::add::Add,
    edits::add::Primitive,
    files::{
        opening::Open,
        placing::{Import, Link, placer_for},
        state::Files,
    },
    objects::class_at,
    panels::Catalogue,
    widgets::controls::advice,
};

const MENU: &str = "asset";

#[derive(Default)]
pub struct AssetView {
    search: String,
    source: AssetSource,
    selected: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum AssetSource {
    #[default]
    All,
    Kind(AssetKind),
    Favourites,
    Recent,
    /// A registered catalogue and one of its categories, each by its index.
    Catalogue(usize, usize),
}

const SOURCES: [(AssetSource, &str); 8] = [
    (AssetSource::All, "All"),
    (AssetSource::Kind(AssetKind::Prop), "Props"),
    (AssetSource::Kind(AssetKind::Character), "Characters"),
    (AssetSource::Kind(AssetKind::Level), "Levels"),
    (AssetSource::Kind(AssetKind::Model), "Models"),
    (AssetSource::Kind(AssetKind::Object), "Objects"),
    (AssetSource::Favourites, "Favourites"),
    (AssetSource::Recent, "Recent"),
];

/// The height that shows the controls and one row of cards.
pub fn usual_height(ui: &Ui) -> f32 {
    card_size(ui).y + ui.theme().button_height() + ui.theme().row_height() + 34.0
}

pub fn assets_ui(ui: &mut Ui, bench: &Workbench, view: &mut AssetView, out: &mut Vec<AnyCommand>) {
    if !bench.state::<Assets>().has_listed(asset_folder(bench)) {
        out.push(ListAssets.into());
    }
    controls_ui(ui, bench, view, out);
    let assets = view.shown(bench);
    if let AssetSource::Catalogue(index, _) = view.source
        && bench.registry.all::<&dyn Catalogue>()[index].empty_state_ui(ui, bench, out)
    {
        return;
    }
    if assets.is_empty() {
        advice(
            ui,
            match view.source {
                AssetSource::Catalogue(..) if !view.search.trim().is_empty() => {
                    "Nothing of this kind has that in its name. Try another kind."
                }
                _ if !view.search.trim().is_empty() => "No name or folder has that in it.",
                AssetSource::Catalogue(..) => "The game has none.",
                AssetSource::Favourites => "Click the star on a file to keep it here.",
                AssetSource::Recent => "Files that you open or save are listed here.",
                _ => "There are none in the document's folder.",
            },
        );
    }
    let mut request = None;
    ui.card_grid("Asset list", assets.len(), card_size(ui), |ui, index| {
        request = request.take().or_else(|| {
            bench
                .state::<Assets>()
                .thumbnail_request(&bench.jobs, assets[index])
        });
        card_ui(ui, bench, assets[index], &mut view.selected, out);
    });
    out.extend(request.map(Into::into));

    let Some(path) = view
        .selected
        .as_ref()
        .filter(|path| class_at(path).is_none())
    else {
        return;
    };
    ui.context_menu(MENU, |ui| {
        let star = if bench.state::<Assets>().favourites.contains(path) {
            "Remove from Favourites"
        } else {
            "Add to Favourites"
        };
        for (title, icon, command) in [
            ("Open", Icon::FolderOpen, Open(Some(path.clone())).into()),
            (
                "Place an Instance",
                Icon::Link,
                Link(Some(path.clone())).into(),
            ),
            (
                "Import a Copy",
                Icon::FileInput,
                Import(Some(path.clone())).into(),
            ),
            (star, Icon::Star, ToggleFavourite(path.clone()).into()),
        ] {
            out.extend(MenuItem::new(title).icon(icon).show(ui).then_some(command));
        }
        for catalogue in bench.registry.all::<&dyn Catalogue>() {
            catalogue.menu_ui(ui, path, out);
        }
    });
}

impl AssetView {
    fn shown<'a>(&self, bench: &'a Workbench) -> Vec<&'a Asset> {
        let (library, search) = (bench.state::<Assets>(), self.search.to_lowercase());
        let recent = |asset: &Asset| {
            bench
                .state::<Files>()
                .recent
                .paths()
                .iter()
                .position(|path| *path == asset.path)
        };
        let is_from_source = |asset: &&Asset| match self.source {
            _ if asset.kind == AssetKind::Picture => false,
            AssetSource::All => !asset.is_from_elsewhere,
            AssetSource::Kind(kind) => !asset.is_from_elsewhere && asset.kind == kind,
            AssetSource::Favourites => library.favourites.contains(&asset.path),
            AssetSource::Recent => recent(asset).is_some(),
            AssetSource::Catalogue(..) => true,
        };
        let is_found = |asset: &&Asset| search.is_empty() || asset.matches(&search);
        let listed = match self.source {
            AssetSource::Catalogue(index, category) => {
                bench.registry.all::<&dyn Catalogue>()[index].assets(bench, category)
            }
            _ => library.assets(),
        };
        let mut assets = Vec::from_iter(listed.iter().filter(is_from_source).filter(is_found));
        if self.source == AssetSource::Recent {
            assets.sort_by_key(|asset| recent(asset));
        }
        assets
    }
}

fn controls_ui(ui: &mut Ui, bench: &Workbench, view: &mut AssetView, out: &mut Vec<AnyCommand>) {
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
        for (source, title) in SOURCES {
            if PushButton::new(title)
                .flat()
                .small()
                .selected(view.source == source)
                .show(ui)
                .clicked()
            {
                view.source = source;
            }
        }
        let catalogues = bench.registry.all::<&dyn Catalogue>().iter().enumerate();
        for (index, catalogue) in catalogues.filter(|_| bench.kiosk.is_none()) {
            let category = match view.source {
                AssetSource::Catalogue(shown, category) if shown == index => Some(category),
                _ => None,
            };
            let button = PushButton::new(catalogue.title()).flat().small();
            if button.selected(category.is_some()).show(ui).clicked() {
                view.source = AssetSource::Catalogue(index, category.unwrap_or_default());
            }
            if category.is_some() {
                let chosen = ui.group(
                    "category",
                    Style::row().width(theme.fonts.body * 9.0),
                    |ui| ui.drop_down("Kind of resource", &catalogue.categories(), category),
                );
                view.source =
                    chosen.map_or(view.source, |chosen| AssetSource::Catalogue(index, chosen));
            }
        }
        let refresh = PushButton::icon_only(Icon::RefreshCw, "Look again")
            .small()
            .show(ui);
        ui.tooltip(
            refresh.id,
            &format!("Look again in {}", asset_folder(bench).display()),
            "",
        );
        out.extend(refresh.clicked().then_some(RefreshAssets.into()));
        if bench.state::<Assets>().is_cut_short {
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

fn mark_ui(ui: &mut Ui, name: &str, mark: GitMark) {
    let (theme, (letter, meaning)) = (ui.theme(), mark.words());
    let color = match mark {
        GitMark::Modified => theme.colors.warning,
        GitMark::Added | GitMark::Untracked => theme.colors.success,
        GitMark::Conflicted => theme.colors.danger,
    };
    let badge = Style::row()
        .centred()
        .square(theme.fonts.small * 1.5)
        .place(Align::Start, Align::Start)
        .radius(theme.sizes.radius)
        .background(theme.colors.chrome);
    ui.badge(&format!("{name}: {meaning}"), badge, letter, color);
}

fn card_ui(
    ui: &mut Ui,
    bench: &Workbench,
    asset: &Asset,
    selected: &mut Option<PathBuf>,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, size, picture) = (
        ui.theme(),
        card_size(ui),
        bench.state::<Assets>().picture(asset),
    );
    let mark = bench.state::<Assets>().marks.get(&asset.path).copied();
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
                mark.into_iter()
                    .for_each(|mark| mark_ui(ui, &asset.name, mark));
                ui.group("star", Style::row().place(Align::End, Align::Start), |ui| {
                    let is_favourite = bench.state::<Assets>().favourites.contains(&asset.path);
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
                        out.push(ToggleFavourite(asset.path.clone()).into());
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
    let place = format!(
        "{}{}",
        place.display(),
        mark.map_or(String::new(), |mark| format!("\n{}", mark.words().1))
    );
    ui.tooltip(
        id,
        picture
            .and_then(|picture| picture.as_deref().err().map(String::as_str))
            .unwrap_or(&place),
        "",
    );

    let Some(event) = event else { return };
    *selected = Some(asset.path.clone());
    match event {
        CardEvent::Clicked => {}
        CardEvent::Activated if let Some(class) = class_at(&asset.path) => {
            out.push(Add(Primitive::Object(class.to_owned()), None).into())
        }
        CardEvent::Activated if placer_for(bench, &asset.path).is_some() => {
            out.push(Link(Some(asset.path.clone())).into())
        }
        CardEvent::ContextMenu(_) if asset.kind == AssetKind::Object => {}
        CardEvent::Activated => out.push(Open(Some(asset.path.clone())).into()),
        CardEvent::ContextMenu(at) => ui.open_context_menu(MENU, at),
        CardEvent::Carried(at) => out.push(CarryAsset(asset.path.clone(), at).into()),
        CardEvent::Dropped => out.push(DropAsset.into()),
        CardEvent::Cancelled => out.push(PutAssetBack.into()),
    }
}
