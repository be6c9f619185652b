//! Finding the assets in a folder.

use std::{
    collections::VecDeque,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use glam::UVec2;
use maquette_scene::{Class, Ids, SAMPLE_PREFIX, Workspace, image_size};

use crate::{
    files::paths::{file_name, is_picture},
    formats::Formats,
    objects::path_of,
    samples,
    samples::open_sample,
};

/// The search stops after this many directory entries, so that a huge folder such as the home
/// folder is listed quickly.
const MOST_VISITED: usize = 20_000;
const DEEPEST: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub struct Asset {
    pub path: PathBuf,
    pub name: String,
    /// The asset's folder relative to the listed one, or else where the asset comes from.
    pub place: String,
    pub kind: AssetKind,
    /// Whether the asset is listed only because it is a favourite or a recent file.
    pub is_from_elsewhere: bool,
    pub modified: Option<SystemTime>,
    /// The size of a picture, in pixels.
    pub size: Option<UVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssetKind {
    Prop,
    Character,
    Level,
    /// Another program's 3D file.
    Model,
    /// A class of entity, which has no file.
    Object,
    Picture,
}

impl Asset {
    /// Whether every word of a lower-case search is in the asset's name, folder or size.
    pub fn matches(&self, search: &str) -> bool {
        let size = self
            .size
            .map(|size| format!("{0}x{1} {0}×{1}", size.x, size.y))
            .unwrap_or_default();
        let text = format!("{} {} {size}", self.name, self.place).to_lowercase();
        search.split_whitespace().all(|word| text.contains(word))
    }
}

impl AssetKind {
    pub fn of_file(formats: &Formats, path: &Path) -> Option<Self> {
        if is_picture(path) {
            return Some(Self::Picture);
        }
        formats.kind_of(path).filter(|kind| kind.can_open)?;
        if (formats.format_of(path)).is_some_and(|format| format.is_model(path)) {
            return Some(Self::Model);
        }
        Some(match path.extension()?.to_ascii_lowercase().to_str()? {
            "prop" | "svg" | "svgz" => Self::Prop,
            // Few JSON files are Tiled maps, and only reading them would tell which.
            "json" => return None,
            "character" => Self::Character,
            "obj" | "gltf" | "glb" => Self::Model,
            _ => Self::Level,
        })
    }

    fn of_workspace(workspace: Workspace) -> Self {
        match workspace {
            Workspace::Prop => Self::Prop,
            Workspace::Character => Self::Character,
            _ => Self::Level,
        }
    }
}

/// Lists the assets in and under a folder, the samples, and any of `others` that are not among
/// those. Also returns whether the folder was too large to list in full.
pub fn list(
    formats: &Formats,
    folder: &Path,
    others: &[PathBuf],
    own: &[Class],
) -> (Vec<Asset>, bool) {
    let (paths, is_cut_short) = files_under(folder);
    let mut assets = Vec::from_iter(paths.iter().filter_map(|path| file(formats, path, folder)));
    assets.extend(samples::paths().filter_map(sample));
    assets.extend(
        own.iter()
            .chain(
                Class::objects()
                    .iter()
                    .filter(|class| own.iter().all(|it| it.id != class.id)),
            )
            .map(|class| Asset {
                path: path_of(class),
                name: class.title().to_owned(),
                place: "Objects".to_owned(),
                kind: AssetKind::Object,
                is_from_elsewhere: false,
                modified: None,
                size: None,
            }),
    );
    assets.extend(maquette_assets::textures().map(|name| {
        let path = PathBuf::from(format!("{SAMPLE_PREFIX}{name}"));
        Asset {
            name: file_name(&path),
            place: "Samples".to_owned(),
            kind: AssetKind::Picture,
            is_from_elsewhere: false,
            modified: None,
            size: image_size(&path),
            path,
        }
    }));
    for path in others {
        if assets.iter().all(|asset| asset.path != *path) {
            assets.extend(file(formats, path, folder).map(|asset| Asset {
                is_from_elsewhere: true,
                ..asset
            }));
        }
    }
    (assets, is_cut_short)
}

/// The files in and under a folder, nearest first, and whether there were too many to list in full.
pub fn files_under(folder: &Path) -> (Vec<PathBuf>, bool) {
    let (mut files, mut visited) = (Vec::new(), 0);
    let mut pending = VecDeque::from([(folder.to_owned(), 0)]);
    while let Some((inner, depth)) = pending.pop_front().filter(|_| visited < MOST_VISITED) {
        let entries = fs::read_dir(&inner)
            .into_iter()
            .flatten()
            .flatten()
            .take(MOST_VISITED - visited);
        let mut paths = Vec::from_iter(entries.map(|entry| entry.path()));
        visited += paths.len();
        paths.sort_by_cached_key(|path| file_name(path).to_lowercase());
        for path in paths
            .into_iter()
            .filter(|path| !file_name(path).starts_with('.'))
        {
            if !path.is_dir() {
                files.push(path);
            } else if depth < DEEPEST {
                pending.push_back((path, depth + 1));
            }
        }
    }
    (files, visited >= MOST_VISITED)
}

fn file(formats: &Formats, path: &Path, folder: &Path) -> Option<Asset> {
    let (kind, parent) = (AssetKind::of_file(formats, path)?, path.parent()?);
    Some(Asset {
        path: path.to_owned(),
        name: file_name(path),
        size: (kind == AssetKind::Picture)
            .then(|| image_size(path))
            .flatten(),
        place: parent
            .strip_prefix(folder)
            .unwrap_or(parent)
            .to_string_lossy()
            .into(),
        kind,
        is_from_elsewhere: false,
        modified: path
            .metadata()
            .ok()
            .filter(fs::Metadata::is_file)?
            .modified()
            .ok(),
    })
}

fn sample(path: PathBuf) -> Option<Asset> {
    let document = open_sample(&path, &mut Ids::seeded(0)).ok()?;
    Some(Asset {
        path,
        name: document.root().name.clone(),
        place: "Samples".to_owned(),
        kind: AssetKind::of_workspace(document.workspace()),
        is_from_elsewhere: false,
        modified: None,
        size: None,
    })
}
