//! All that an installation has, sorted for browsing.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

use maquette_scene::{Cancelled, Progress};

use super::{Installation, module_files};
use crate::{
    folder,
    formats::{Lyt, ResName, ResType, read_contents},
};

/// The listings of one installation.
#[derive(Clone, Debug, Default)]
pub struct Index {
    listings: Vec<Listing>,
}

/// One thing to browse.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Listing {
    /// The group that it is shown in.
    pub category: Category,
    /// The resource.
    pub name: ResName,
    /// The module that holds it. Empty for what every module can use.
    pub module: String,
    /// [`open`](crate::open) makes a document of a module's, a room's or a blueprint's.
    pub path: PathBuf,
}

/// The groups of an [`Index`], in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    /// Modules.
    Module,
    /// A model that some layout uses.
    Room,
    /// The blueprints of one type.
    Blueprint(ResType),
    /// Textures.
    Texture,
    /// Scripts.
    Script,
    /// Conversations.
    Dialogue,
    /// 2DA tables.
    Table,
}

impl Index {
    /// It reads every module's table of contents and every layout, so it is for a worker.
    pub fn of(installation: &Installation, progress: &Progress) -> Result<Self, Cancelled> {
        let packed = installation.packs.iter().flat_map(|(_, pack)| pack.keys());
        let shared = BTreeSet::from_iter(
            installation
                .overrides
                .keys()
                .chain(installation.keys.keys())
                .chain(packed),
        );
        let (modules, mut listings) = (installation.modules(), Vec::new());
        let layouts = Vec::from_iter(shared.iter().filter(|name| name.kind() == ResType::LYT));
        let steps = (layouts.len() + modules.len()) as f32;
        let mut add = |category, name: ResName, module: &str, container: &Path| {
            let path = if category == Category::Module {
                container.to_owned()
            } else {
                container.join(name.to_string())
            };
            listings.push(Listing {
                category,
                name,
                module: module.to_owned(),
                path,
            });
        };
        for &name in &shared {
            Category::of(name)
                .into_iter()
                .for_each(|category| add(category, name.clone(), "", &installation.key_file));
        }
        for (done, name) in layouts.iter().enumerate() {
            progress.report(done as f32 / steps)?;
            let layout = installation
                .find(name)
                .and_then(|bytes| Lyt::read(&bytes).ok());
            let models = layout
                .into_iter()
                .flat_map(|layout| layout.rooms)
                .map(|room| ResType::MDL.named(&room.model));
            models
                .filter(|model| shared.contains(model))
                .for_each(|model| add(Category::Room, model, "", &installation.key_file));
        }
        for (done, path) in modules.iter().enumerate() {
            progress.report((layouts.len() + done) as f32 / steps)?;
            ResName::of_path(path)
                .into_iter()
                .for_each(|name| add(Category::Module, name, "", path));
            let contents = module_files(path)
                .into_iter()
                .flat_map(|file| read_contents(&file))
                .flatten();
            for (name, _) in contents {
                match Category::of(&name) {
                    Some(category) => add(category, name, &folder::stem(path), path),
                    None if name.kind() == ResType::WOK => add(
                        Category::Room,
                        ResType::MDL.named(name.stem()),
                        &folder::stem(path),
                        path,
                    ),
                    None => {}
                }
            }
        }
        listings.sort();
        listings.dedup_by(|a, b| {
            (a.category, a.name.stem(), &a.module) == (b.category, b.name.stem(), &b.module)
        });
        Ok(Self { listings })
    }

    /// In order of category, and then of name.
    pub fn all(&self) -> &[Listing] {
        &self.listings
    }

    /// The listings of one group.
    pub fn in_category(&self, category: Category) -> &[Listing] {
        let from = self
            .listings
            .partition_point(|listing| listing.category < category);
        &self.listings[from..self
            .listings
            .partition_point(|listing| listing.category <= category)]
    }
}

impl Category {
    fn of(name: &ResName) -> Option<Self> {
        Some(match name.kind() {
            ResType::TGA | ResType::TPC => Self::Texture,
            ResType::NCS => Self::Script,
            ResType::DLG => Self::Dialogue,
            ResType::TWO_DA => Self::Table,
            kind => Self::Blueprint(Some(kind).filter(|kind| ResType::BLUEPRINTS.contains(kind))?),
        })
    }
}
