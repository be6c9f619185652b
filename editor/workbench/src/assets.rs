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

use glam::{UVec2, Vec3};
use maquette_geom::Bitmap;
use maquette_scene::{Document, Ids, Progress, Selection, Workspace, load_image, sample_name};
use rustc_hash::FxHashMap;

use self::drag_drop::Carried;
pub use self::{
    git::GitMark,
    listing::{Asset, AssetKind},
};
use crate::{
    command::{Command, Recording},
    edits::objects::place as place_object,
    error::CommandResult,
    files::{path_list::PathList, state::Files, work::on_disk},
    formats::Formats,
    hooks::AppHook,
    jobs::{JobId, Jobs},
    objects::class_at,
    panels::Catalogue,
    tab::Tab,
    thumbnail::{shrunk, thumbnail},
    workbench::Workbench,
};

/// The size of a thumbnail: twice what a card shows, for dense screens.
const THUMBNAIL: UVec2 = UVec2::new(208, 144);
/// The size limit of the thumbnail cache. Beyond it the cache is cleared, and the thumbnails on
/// screen are drawn again.
const MOST_THUMBNAILS: usize = 600;

#[derive(Default)]
pub struct Assets {
    pub favourites: PathList,
    /// The folder that was listed. It is `None` at first, and again once the listing may be out of date.
    listed: Option<PathBuf>,
    assets: Vec<Asset>,
    pub marks: HashMap<PathBuf, GitMark>,
    /// Whether the folder has more files than are listed.
    pub is_cut_short: bool,
    thumbnails: FxHashMap<PathBuf, Thumbnail>,
    /// The job that is drawing a thumbnail. There is one at a time, so that a large folder cannot
    /// take every core.
    drawing: Option<JobId>,
    carried: Option<Carried>,
}

struct Thumbnail {
    modified: Option<SystemTime>,
    /// The thumbnail, or the reason that the file cannot be read.
    picture: Result<Arc<Bitmap>, String>,
}

impl Assets {
    /// The folder's files, the samples, and then favourite and recent files from elsewhere.
    pub fn assets(&self) -> &[Asset] {
        &self.assets
    }

    pub fn has_listed(&self, folder: &Path) -> bool {
        self.listed.as_deref() == Some(folder)
    }

    /// Marks the listing as out of date, because files may have changed.
    pub fn outdate(&mut self) {
        self.listed = None;
    }

    /// Marks the listing as out of date and forgets the objects' thumbnails, because classes have changed.
    pub fn outdate_classes(&mut self) {
        self.thumbnails.retain(|path, _| class_at(path).is_none());
        self.outdate();
    }

    /// An asset's thumbnail, or `None` until that has been drawn.
    pub fn picture(&self, asset: &Asset) -> Option<&Result<Arc<Bitmap>, String>> {
        self.thumbnails
            .get(&asset.path)
            .map(|thumbnail| &thumbnail.picture)
    }

    /// The command that draws a missing or outdated thumbnail, unless another is being drawn.
    pub fn thumbnail_request(
        &self,
        jobs: &Jobs<Workbench>,
        asset: &Asset,
    ) -> Option<DrawThumbnail> {
        let is_current = self
            .thumbnails
            .get(&asset.path)
            .is_some_and(|known| known.modified == asset.modified);
        (!is_current && !jobs.is_running(self.drawing)).then(|| DrawThumbnail(asset.clone()))
    }
}

/// The folder whose assets are listed: the document's or, if it has no file, the folder in which a
/// file was last chosen.
pub fn asset_folder(bench: &Workbench) -> &Path {
    let file = bench
        .tab()
        .and_then(|tab| tab.file.origin.path())
        .filter(|path| sample_name(path).is_none());
    file.and_then(Path::parent)
        .unwrap_or(bench.state::<Files>().last_folder())
}

/// Lists the asset folder on a worker, unless its listing is current.
#[derive(Clone, Debug, PartialEq)]
pub struct ListAssets;

impl Command for ListAssets {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        list_assets(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Forgets the listing and the thumbnails.
#[derive(Clone, Debug, PartialEq)]
pub struct RefreshAssets;

impl Command for RefreshAssets {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let assets = bench.state_mut::<Assets>();
        assets.thumbnails.clear();
        assets.outdate();
        for catalogue in bench.registry.all::<&dyn Catalogue>() {
            catalogue.refresh(bench);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DrawThumbnail(Asset);

impl Command for DrawThumbnail {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        draw_thumbnail(bench, self.0.clone());
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToggleFavourite(pub PathBuf);

impl Command for ToggleFavourite {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let write = bench.state_mut::<Assets>().favourites.toggle(&self.0);
        on_disk(bench, write);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Marks the listing of the asset folder as out of date whenever its files may have changed.
pub(crate) struct AssetHook;

impl AppHook for AssetHook {
    fn files_may_have_changed(&self, bench: &mut Workbench) {
        bench.state_mut::<Assets>().outdate();
    }
}

fn list_assets(bench: &mut Workbench) {
    let formats = bench.formats.clone();
    let folder = asset_folder(bench).to_owned();
    if bench
        .state_mut::<Assets>()
        .listed
        .replace(folder.clone())
        .as_ref()
        == Some(&folder)
    {
        return;
    }
    let others = [
        bench.state::<Assets>().favourites.paths(),
        bench.state::<Files>().recent.paths(),
    ]
    .concat();
    let classes = Vec::from_iter(
        bench
            .tab()
            .into_iter()
            .flat_map(|tab| tab.document().own_classes())
            .cloned(),
    );
    // A kiosk starts no other program.
    let asks_git = bench.kiosk.is_none();
    bench.jobs.background(move |_| {
        let (assets, is_cut_short) = listing::list(&formats, &folder, &others, &classes);
        let marks = if asks_git {
            git::marks(
                &folder,
                assets.iter().filter_map(|asset| asset.path.parent()),
            )
        } else {
            HashMap::new()
        };
        Box::new(move |bench| {
            if bench.state::<Assets>().has_listed(&folder) {
                let library = bench.state_mut::<Assets>();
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
    if bench.jobs.is_running(bench.state::<Assets>().drawing) {
        return;
    }
    let formats = bench.formats.clone();
    let bare = |tab: &Tab| tab.document().extract(&[], &mut Ids::seeded(0)).ok();
    let classes = bench
        .tab()
        .filter(|_| kind == AssetKind::Object)
        .and_then(bare);
    let job = bench.jobs.background(move |progress| {
        let picture = picture_of(&formats, &path, kind, classes, progress).map(Arc::new);
        Box::new(move |bench| {
            let library = bench.state_mut::<Assets>();
            if library.thumbnails.len() >= MOST_THUMBNAILS {
                library.thumbnails.clear();
            }
            library
                .thumbnails
                .insert(path, Thumbnail { modified, picture });
        })
    });
    bench.state_mut::<Assets>().drawing = Some(job);
}

/// `classes` is an empty document that has the classes of the one being edited.
fn picture_of(
    formats: &Formats,
    path: &Path,
    kind: AssetKind,
    classes: Option<Document>,
    progress: &Progress,
) -> Result<Bitmap, String> {
    let mut ids = Ids::seeded(0);
    let document = match class_at(path) {
        _ if kind == AssetKind::Picture => {
            return Ok(shrunk(&*load_image(path).content?, THUMBNAIL.y));
        }
        Some(class) => {
            let mut document = classes
                .ok_or("no document is open")?
                .with_workspace(Workspace::Level);
            let placed =
                document.alter(|tx| place_object(tx, class, Vec3::ZERO, &Selection::default()));
            placed
                .map(|_| document)
                .map_err(|error| error.to_string())?
        }
        None => {
            formats
                .open(path, &mut ids, progress)
                .map_err(|error| error.to_string())?
                .document
        }
    };
    Ok(thumbnail(&document, THUMBNAIL))
}
