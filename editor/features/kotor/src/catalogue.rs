//! An installation's modules, rooms and blueprints, for the asset browser.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_draw::Icon;
use maquette_feature_level::rooms::generating::ChooseKit;
use maquette_kotor::{Category, Index, Installation, formats::ResType, place_blueprint};
use maquette_ui::{MenuItem, Style, Ui};
use maquette_workbench::{
    Workbench,
    assets::listing::{Asset, AssetKind},
    blueprints::Blueprint,
    command::{AnyCommand, Command, Recording},
    commands::{modes::EnterMode, steps::Sequence},
    error::CommandResult,
    formats::has_extension,
    panels::Catalogue,
    tab::Tab,
    widgets::controls::{action_row, advice},
};

use crate::{
    formats::KotorFormat,
    state::{Kotor, ModuleState},
};

pub const CATEGORIES: [(Category, &str); 11] = [
    (Category::Module, "Modules"),
    (Category::Room, "Rooms"),
    (Category::Blueprint(ResType::UTC), "Creatures"),
    (Category::Blueprint(ResType::UTD), "Doors"),
    (Category::Blueprint(ResType::UTP), "Placeables"),
    (Category::Blueprint(ResType::UTI), "Items"),
    (Category::Blueprint(ResType::UTM), "Stores"),
    (Category::Blueprint(ResType::UTW), "Waypoints"),
    (Category::Blueprint(ResType::UTS), "Sounds"),
    (Category::Blueprint(ResType::UTT), "Triggers"),
    (Category::Blueprint(ResType::UTE), "Encounters"),
];

#[derive(Default)]
pub struct GameIndex {
    /// The folder of the installation that was asked for. `Some(None)` means whichever installation
    /// is found.
    asked: Option<Option<PathBuf>>,
    pub is_reading: bool,
    /// The list of the installation's resources, or `None` if there is no installation.
    pub index: Option<Index>,
    /// The assets of each of the [`CATEGORIES`].
    assets: Vec<Vec<Asset>>,
}

impl GameIndex {
    pub fn is_for(&self, tab: &Tab) -> bool {
        self.asked
            .as_ref()
            .is_some_and(|asked| asked.as_deref() == installation_of(tab).map(|game| game.root()))
    }

    pub fn assets(&self, category: usize) -> &[Asset] {
        self.assets.get(category).map_or(&[], Vec::as_slice)
    }

    fn assets_by_category(index: &Index) -> Vec<Vec<Asset>> {
        let category_assets = |&(category, _): &(Category, &str)| {
            let assets = index.in_category(category).iter().map(|listing| Asset {
                path: listing.path.clone(),
                name: listing.name.stem().to_owned(),
                place: listing.module.clone(),
                kind: if category == Category::Module {
                    AssetKind::Level
                } else {
                    AssetKind::Model
                },
                is_from_elsewhere: false,
                modified: None,
                size: None,
            });
            assets.collect()
        };
        CATEGORIES.iter().map(category_assets).collect()
    }
}

/// Lists the installation that the active tab uses, unless that has been done.
#[derive(Clone, Debug, PartialEq)]
pub struct IndexInstallation;

impl Command for IndexInstallation {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        index_installation(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn index_installation(bench: &mut Workbench) {
    let formats = bench.formats.clone();
    let Some(tab) = bench
        .tab()
        .filter(|tab| !bench.state::<Kotor>().game_index.is_for(tab))
    else {
        return;
    };
    let (known, may_look) = (installation_of(tab).cloned(), bench.kiosk.is_none());
    let asked = Some(known.as_ref().map(|game| game.root().to_owned()));
    bench.state_mut::<Kotor>().game_index = GameIndex {
        asked: asked.clone(),
        is_reading: true,
        ..GameIndex::default()
    };
    bench.jobs.background(move |progress| {
        let game = known.or_else(|| {
            KotorFormat::of(&formats)
                .sources()
                .installation_for(None)
                .filter(|_| may_look)
        });
        let index = game.and_then(|game| Index::of(&game, progress).ok());
        let assets = index
            .as_ref()
            .map(GameIndex::assets_by_category)
            .unwrap_or_default();
        Box::new(move |bench| {
            if bench.state::<Kotor>().game_index.asked == asked {
                bench.state_mut::<Kotor>().game_index = GameIndex {
                    asked,
                    is_reading: false,
                    index,
                    assets,
                };
            }
        })
    });
}

fn installation_of(tab: &Tab) -> Option<&Arc<Installation>> {
    tab.state::<ModuleState>().library.as_ref()?.installation()
}

pub struct GameCatalogue;

impl Catalogue for GameCatalogue {
    fn title(&self) -> &'static str {
        "KotOR"
    }

    fn categories(&self) -> Vec<&'static str> {
        CATEGORIES.map(|(_, title)| title).into()
    }

    fn assets<'a>(&self, bench: &'a Workbench, category: usize) -> &'a [Asset] {
        bench.state::<Kotor>().game_index.assets(category)
    }

    fn empty_state_ui(&self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) -> bool {
        let game_index = &bench.state::<Kotor>().game_index;
        if bench.tab().is_some_and(|tab| !game_index.is_for(tab)) {
            out.push(IndexInstallation.into());
            return false;
        }
        if game_index.is_reading {
            advice(ui, "Reading the installation…");
        } else if game_index.index.is_none() {
            advice(ui, "No installation of KotOR is in use.");
            let row = Style::row()
                .fill_width()
                .padding(ui.theme().sizes.padding, 0.0);
            ui.group("choose", row, |ui| {
                action_row(ui, bench, &["kotor.settings"], out)
            });
        }
        game_index.is_reading || game_index.index.is_none()
    }

    fn refresh(&self, bench: &mut Workbench) {
        bench.state_mut::<Kotor>().game_index = GameIndex::default();
    }

    fn menu_ui(&self, ui: &mut Ui, asset: &Path, out: &mut Vec<AnyCommand>) {
        let has_rooms =
            (["mod", "rim", "lyt"].iter()).any(|extension| has_extension(asset, extension));
        if has_rooms
            && MenuItem::new("Use Its Rooms as a Kit")
                .icon(Icon::Blocks)
                .show(ui)
        {
            out.push(
                Sequence(vec![
                    ChooseKit(Some(asset.to_owned())).into(),
                    EnterMode("mode.layout".to_owned()).into(),
                ])
                .into(),
            );
        }
    }
}

/// The blueprints that a tab's module holds.
pub fn blueprints_of(tab: &Tab) -> Vec<Blueprint> {
    let Some(library) = &tab.state::<ModuleState>().library else {
        return Vec::new();
    };
    let library = Arc::new(library.refreshed(tab.document()));
    let mut names = library.names();
    names.retain(|name| ResType::BLUEPRINTS.contains(&name.kind()));
    let blueprints = names.into_iter().map(|name| {
        let library = library.clone();
        Blueprint {
            name: name.stem().to_owned(),
            place: Arc::new(move |tx| place_blueprint(tx, &library, &name, glam::Vec3::ZERO)),
        }
    });
    blueprints.collect()
}
