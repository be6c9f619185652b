//! An installation's modules, rooms and blueprints, for the asset browser.

use std::{path::PathBuf, sync::Arc};

use maquette_kotor::{Category, Index, Installation, Sources, formats::ResType};

use crate::{
    features::kotor::state::{Kotor, ModuleState},
    shell::assets::{Asset, AssetKind},
    workbench::{Workbench, tab::Tab},
};

pub const SHELVES: [(Category, &str); 11] = [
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
pub struct Shelves {
    /// The folder of the installation that was asked for. The inner `None` is whichever there is.
    asked: Option<Option<PathBuf>>,
    pub is_reading: bool,
    /// `None` if there is no installation.
    pub index: Option<Index>,
    /// For each of [`SHELVES`].
    assets: Vec<Vec<Asset>>,
}

impl Shelves {
    pub fn are_for(&self, tab: &Tab) -> bool {
        self.asked
            .as_ref()
            .is_some_and(|asked| asked.as_deref() == installation_of(tab).map(|game| game.root()))
    }

    pub fn assets(&self, shelf: usize) -> &[Asset] {
        self.assets.get(shelf).map_or(&[], Vec::as_slice)
    }

    fn stock(index: &Index) -> Vec<Vec<Asset>> {
        let shelf = |&(category, _): &(Category, &str)| {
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
        SHELVES.iter().map(shelf).collect()
    }
}

pub fn index_installation(bench: &mut Workbench) {
    let Some(tab) = bench
        .tab()
        .filter(|tab| !bench.state::<Kotor>().shelves.are_for(tab))
    else {
        return;
    };
    let (known, may_look) = (installation_of(tab).cloned(), bench.kiosk.is_none());
    let asked = Some(known.as_ref().map(|game| game.root().to_owned()));
    bench.state_mut::<Kotor>().shelves = Shelves {
        asked: asked.clone(),
        is_reading: true,
        ..Shelves::default()
    };
    bench.jobs.background(move |progress| {
        let game = known.or_else(|| {
            Sources::current()
                .installation_for(None)
                .filter(|_| may_look)
        });
        let index = game.and_then(|game| Index::of(&game, progress).ok());
        let assets = index.as_ref().map(Shelves::stock).unwrap_or_default();
        Box::new(move |bench| {
            if bench.state::<Kotor>().shelves.asked == asked {
                bench.state_mut::<Kotor>().shelves = Shelves {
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
