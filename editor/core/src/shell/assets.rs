//! The files that can be opened or placed: those in the document's folder, and the samples.

pub mod drag_drop;
pub mod git;
pub mod listing;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use glam::{UVec2, Vec2, Vec3};
use maquette_geom::Bitmap;
use maquette_scene::{Document, Ids, Progress, Selection, Workspace, load_image, sample_name};
use rustc_hash::FxHashMap;

use self::drag_drop::Carried;
pub use self::{
    git::GitMark,
    listing::{Asset, AssetKind},
};
use crate::{
    features::level::{edits::objects::place as place_object, objects::class_at},
    shell::assets::drag_drop::{carry_asset, drop_carried, put_back},
    workbench::{
        Workbench,
        files::{PathList, on_disk},
        formats::open,
        thumbnail::{shrunk, thumbnail},
    },
};

/// Twice the size that a card shows, for dense screens.
const THUMBNAIL: UVec2 = UVec2::new(208, 144);
/// Beyond this many thumbnails they are all forgotten, and those on screen are made again.
const MOST_THUMBNAILS: usize = 600;

pub struct Library {
    pub favourites: PathList,
    /// `None` until it has been listed, and again once the listing may be out of date.
    listed: Option<PathBuf>,
    assets: Vec<Asset>,
    pub marks: HashMap<PathBuf, GitMark>,
    /// Whether the folder has more files than are listed.
    pub is_cut_short: bool,
    thumbnails: FxHashMap<PathBuf, Thumbnail>,
    /// One thumbnail is made at a time, so that a large folder cannot take every core.
    is_drawing: bool,
    carried: Option<Carried>,
}

struct Thumbnail {
    modified: Option<SystemTime>,
    /// Or why the file cannot be read.
    picture: Result<Arc<Bitmap>, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum AssetCommand {
    List,
    /// Forgets the listing and the thumbnails.
    Refresh,
    Draw(Asset),
    ToggleFavourite(PathBuf),
    /// A file is being dragged, and is now at a pixel.
    Carry(PathBuf, Vec2),
    Drop,
    PutBack,
}

impl Library {
    pub fn new(data_folder: Option<&Path>) -> Self {
        Self {
            favourites: PathList::load(data_folder, "favourites.txt", usize::MAX),
            listed: None,
            assets: Vec::new(),
            marks: HashMap::new(),
            is_cut_short: false,
            thumbnails: FxHashMap::default(),
            is_drawing: false,
            carried: None,
        }
    }

    /// The folder's files, the samples, and then favourite and recent files from elsewhere.
    pub fn assets(&self) -> &[Asset] {
        &self.assets
    }

    pub fn has_listed(&self, folder: &Path) -> bool {
        self.listed.as_deref() == Some(folder)
    }

    /// Notes that files may have changed.
    pub fn outdate(&mut self) {
        self.listed = None;
    }

    /// `None` until it has been drawn.
    pub fn picture(&self, asset: &Asset) -> Option<&Result<Arc<Bitmap>, String>> {
        self.thumbnails
            .get(&asset.path)
            .map(|thumbnail| &thumbnail.picture)
    }

    /// The command that draws a missing or outdated thumbnail, if there is time for one.
    pub fn wish_for(&self, asset: &Asset) -> Option<AssetCommand> {
        let is_current = self
            .thumbnails
            .get(&asset.path)
            .is_some_and(|known| known.modified == asset.modified);
        (!is_current && !self.is_drawing).then(|| AssetCommand::Draw(asset.clone()))
    }
}

/// That of the document or, while it has no file, the one that a file was last chosen in.
pub fn asset_folder(bench: &Workbench) -> &Path {
    let file = bench
        .tab()
        .and_then(|tab| tab.origin.path())
        .filter(|path| sample_name(path).is_none());
    file.and_then(Path::parent)
        .unwrap_or(bench.files.last_folder())
}

pub fn run_asset_command(bench: &mut Workbench, command: AssetCommand) {
    match command {
        AssetCommand::List => list_assets(bench),
        AssetCommand::Refresh => {
            bench.library.thumbnails.clear();
            bench.library.outdate();
            bench.kotor.shelves = Default::default();
        }
        AssetCommand::Draw(asset) => draw_thumbnail(bench, asset),
        AssetCommand::ToggleFavourite(path) => {
            let write = bench.library.favourites.toggle(&path);
            on_disk(bench, write);
        }
        AssetCommand::Carry(path, at) => carry_asset(bench, path, at),
        AssetCommand::Drop => drop_carried(bench),
        AssetCommand::PutBack => put_back(bench),
    }
}

fn list_assets(bench: &mut Workbench) {
    let folder = asset_folder(bench).to_owned();
    if bench.library.listed.replace(folder.clone()).as_ref() == Some(&folder) {
        return;
    }
    let others = [bench.library.favourites.paths(), bench.files.recent.paths()].concat();
    // A kiosk starts no other program.
    let asks_git = bench.kiosk.is_none();
    bench.jobs.background(move |_| {
        let (assets, is_cut_short) = listing::list(&folder, &others);
        let marks = if asks_git {
            git::marks(
                &folder,
                assets.iter().filter_map(|asset| asset.path.parent()),
            )
        } else {
            HashMap::new()
        };
        Box::new(move |bench| {
            if bench.library.has_listed(&folder) {
                let library = &mut bench.library;
                (library.assets, library.is_cut_short, library.marks) =
                    (assets, is_cut_short, marks);
            }
        })
    });
}

fn draw_thumbnail(
    bench: &mut Workbench,
    Asset {
        path,
        modified,
        kind,
        ..
    }: Asset,
) {
    if std::mem::replace(&mut bench.library.is_drawing, true) {
        return;
    }
    bench.jobs.background(move |progress| {
        let picture = picture_of(&path, kind, progress).map(Arc::new);
        Box::new(move |bench| {
            let library = &mut bench.library;
            if library.thumbnails.len() >= MOST_THUMBNAILS {
                library.thumbnails.clear();
            }
            library
                .thumbnails
                .insert(path, Thumbnail { modified, picture });
            library.is_drawing = false;
        })
    });
}

fn picture_of(path: &Path, kind: AssetKind, progress: &Progress) -> Result<Bitmap, String> {
    let mut ids = Ids::seeded(0);
    let document = match class_at(path) {
        _ if kind == AssetKind::Picture => {
            return Ok(shrunk(&*load_image(path).content?, THUMBNAIL.y));
        }
        Some(class) => Document::build(Workspace::Level, class.title, &mut ids, |tx| {
            place_object(tx, class.id, Vec3::ZERO, &Selection::default()).map(drop)
        })
        .map_err(|error| error.to_string())?,
        None => {
            open(path, &mut ids, progress)
                .map_err(|error| error.to_string())?
                .document
        }
    };
    Ok(thumbnail(&document, THUMBNAIL))
}
