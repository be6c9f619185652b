//! The other files that a document refers to.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use maquette_geom::Bitmap;
use rustc_hash::FxHashMap;

use super::{FileError, read::read, read_text};
use crate::{Document, Linked, Progress};

/// Reads a PNG, JPEG, TGA or BMP file. A failure is kept in the link, to be shown as a problem.
pub fn load_image(path: &Path) -> Linked<Bitmap> {
    let path = normalise(path);
    let content = decode_image(&path)
        .map(Arc::new)
        .map_err(|error| error.to_string());
    Linked { path, content }
}

/// Reads a native file that is to be placed in the document saved at `holder`.
pub fn load_prefab(path: &Path, holder: Option<&Path>) -> Result<Linked<Document>, FileError> {
    let mut links = holder.map(Links::from_file).unwrap_or_default();
    let path = normalise(path);
    let document = links.read_prefab(&path)?;
    match holder {
        Some(holder) if links.met_holder => Err(FileError::new(
            &path,
            format!("it already contains {}", holder.display()),
        )),
        _ => Ok(Linked {
            path,
            content: Ok(document),
        }),
    }
}

/// Follows the links of one document, reading each file once.
#[derive(Default)]
pub(super) struct Links {
    /// The files being read, outermost first.
    reading: Vec<PathBuf>,
    met_holder: bool,
    prefabs: FxHashMap<PathBuf, Arc<Document>>,
}

impl Links {
    const DEEPEST: usize = 16;

    pub fn from_file(path: &Path) -> Self {
        Self {
            reading: vec![identity(path)],
            ..Self::default()
        }
    }

    pub fn prefab(&mut self, path: PathBuf) -> Linked<Document> {
        let content = self.read_prefab(&path).map_err(|error| error.to_string());
        Linked { path, content }
    }

    fn read_prefab(&mut self, path: &Path) -> Result<Arc<Document>, FileError> {
        let key = identity(path);
        if let Some(depth) = self.reading.iter().position(|open| *open == key) {
            self.met_holder |= depth == 0;
            return Err(FileError::new(
                path,
                "a file cannot be placed inside itself",
            ));
        }
        if let Some(known) = self.prefabs.get(&key) {
            return Ok(known.clone());
        }
        if self.reading.len() > Self::DEEPEST {
            return Err(FileError::new(
                path,
                format!("files are nested over {} deep", Self::DEEPEST),
            ));
        }
        let text = read_text(path)?;
        self.reading.push(key.clone());
        let document = read(&text, path, &Progress::default(), self);
        self.reading.pop();
        let document = Arc::new(document?);
        self.prefabs.insert(key, document.clone());
        Ok(document)
    }
}

/// The path that a link in `file` stands for.
pub(super) fn resolve(file: &Path, link: &str) -> PathBuf {
    normalise(&file.with_file_name(link.replace('\\', "/")))
}

/// How `file` writes a link: from its own folder, with forward slashes.
pub(super) fn spell(file: Option<&Path>, target: &Path) -> String {
    let relative = file.and_then(|file| pathdiff::diff_paths(target, normalise(file).parent()?));
    relative
        .as_deref()
        .unwrap_or(target)
        .to_string_lossy()
        .replace('\\', "/")
}

/// Absolute, and with no `..`. It works on the text alone, since the file may be missing.
fn normalise(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut plain, component| {
            match component {
                Component::ParentDir => _ = plain.pop(),
                other => plain.push(other),
            }
            plain
        })
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| normalise(path))
}

fn decode_image(path: &Path) -> Result<Bitmap, FileError> {
    let reader = image::ImageReader::open(path).and_then(image::ImageReader::with_guessed_format);
    let reader = reader.map_err(|error| FileError::io(path, "read it", &error))?;
    let pixels = reader
        .decode()
        .map_err(|error| FileError::new(path, error))?
        .into_rgba8();
    Bitmap::new(UVec2::from(pixels.dimensions()), pixels.into_raw())
        .ok_or_else(|| FileError::new(path, "the picture has no pixels"))
}
