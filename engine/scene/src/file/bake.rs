//! The files of a bake: `NAME.bake`, and a Radiance picture `NAME.bake.N.hdr` for each page.
//!
//! A copy of a document that was made outside the editor names the same files. So a save neither
//! changes nor removes a bake that another document in its folder names.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use image::{Rgb, codecs::hdr::HdrEncoder};
use maquette_geom::Bitmap;

use super::{
    FileError, Outputs, embed_image, is_same_file, load_image, read_bytes, read_text,
    to_text_with_bake, write_atomically,
};
use crate::{Bake, Document};

const SIGNATURE: &[u8] = b"Maquette bake 1\n";

/// Where a document's bake usually is.
pub(super) fn path_beside(document: &Path) -> PathBuf {
    document.with_extension("bake")
}

pub(super) fn read(path: &Path) -> Result<Arc<Bake>, FileError> {
    let damaged = || {
        FileError::new(
            path,
            "it is damaged, or is no bake of this version of Maquette",
        )
    };
    let bytes = read_bytes(path)?;
    let index = bytes.strip_prefix(SIGNATURE).ok_or_else(damaged)?;
    let ((pages, mut bake), rest): ((usize, Bake), _) =
        postcard::take_from_bytes(index).map_err(|_| damaged())?;
    bake.overview = postcard::from_bytes(rest).unwrap_or_default();
    for page in 0..pages {
        bake.pages.push(read_page(&page_path(path, page))?);
    }
    bake.is_sound().then(|| Arc::new(bake)).ok_or_else(damaged)
}

impl Bake {
    /// All of its files as one run of bytes, for sending elsewhere.
    pub fn to_bytes(&self) -> Vec<u8> {
        let pages = Vec::from_iter(self.pages.iter().map(|page| radiance_file(page)));
        postcard::to_stdvec(&(self, &self.overview, pages)).expect("a bake is plain data")
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, unless that is damaged.
    pub fn from_bytes(bytes: &[u8]) -> Option<Arc<Self>> {
        let (bake, overview, pages): (Self, _, Vec<&[u8]>) = postcard::from_bytes(bytes).ok()?;
        let pages = pages
            .into_iter()
            .map(|page| embed_image("page.hdr", page.into()).content.ok());
        let bake = Self {
            overview,
            pages: pages.collect::<Option<_>>()?,
            ..bake
        };
        bake.is_sound().then(|| Arc::new(bake))
    }
}

/// The files that hold one bake.
pub struct BakeFiles {
    /// The pages, and then the index, which names them.
    contents: Vec<Vec<u8>>,
    path: PathBuf,
}

impl BakeFiles {
    /// Encodes a bake, for an index at a path.
    pub fn new(bake: &Bake, path: PathBuf) -> Self {
        let index = postcard::to_extend(
            &(bake.pages.len(), bake, &bake.overview),
            SIGNATURE.to_vec(),
        );
        let pages = bake.pages.iter().map(|page| radiance_file(page));
        Self {
            contents: pages
                .chain([index.expect("a bake is plain data")])
                .collect(),
            path,
        }
    }

    /// Writes them for the editor's own use. A save goes through [`Outputs`].
    pub fn write(&self) -> Result<(), FileError> {
        self.files()
            .try_for_each(|(path, bytes)| write_atomically(&path, bytes))?;
        remove_pages(&self.path, self.contents.len() - 1);
        Ok(())
    }

    /// Removes the bake whose index is at a path. A file that cannot be removed does no harm.
    pub fn remove(path: &Path) {
        remove_pages(path, 0);
        _ = fs::remove_file(path);
    }

    /// Takes `NAME.bake` beside a document. If that would change the light of another document, it
    /// takes `NAME.2.bake`, and so on.
    fn beside(bake: &Bake, document: &Path) -> Result<Self, FileError> {
        let mut files = Self::new(bake, path_beside(document));
        for number in 2.. {
            if !files.path.exists()
                || files.are_on_disk()
                || !is_named_by_another(&files.path, document)
            {
                break;
            }
            files.path = document.with_extension(format!("{number}.bake"));
        }
        if files.path.is_file() && !is_bake(&files.path) {
            let cause = "the baked light belongs in a file of this name, and this one is another program's: move it, or choose another name";
            return Err(FileError::new(&files.path, cause));
        }
        Ok(files)
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, &[u8])> {
        let pages = (0..self.contents.len() - 1).map(|page| page_path(&self.path, page));
        pages
            .chain([self.path.clone()])
            .zip(self.contents.iter().map(Vec::as_slice))
    }

    fn are_on_disk(&self) -> bool {
        self.files()
            .all(|(path, bytes)| read_bytes(&path).is_ok_and(|old| old == bytes))
    }
}

/// Writes a document with its bake, and removes the bake that it had if nothing names that any more.
pub(super) fn save_with_bake(document: &Document, mut outputs: Outputs) -> Result<(), FileError> {
    let path = outputs.path().to_owned();
    let files = document
        .bake()
        .map(|bake| BakeFiles::beside(bake, &path))
        .transpose()?;
    for (file, bytes) in files.iter().flat_map(BakeFiles::files) {
        outputs.add(&file, bytes.to_vec())?;
    }
    let text = to_text_with_bake(
        document,
        Some(&path),
        files.as_ref().map(|files| &*files.path),
    );
    let mut left = files_beside(&path);
    left.retain(|file| file.extension().is_some_and(|it| it == "bake") && !names(&text, file));
    left.retain(|file| {
        is_named_by(file, &path) && is_bake(file) && !is_named_by_another(file, &path)
    });

    outputs.write(text.as_bytes())?;
    left.iter().for_each(|file| BakeFiles::remove(file));
    if let Some(files) = files {
        remove_pages(&files.path, files.contents.len() - 1);
    }
    Ok(())
}

/// The bytes of a `.hdr` file that holds a picture's light.
pub fn radiance_file(picture: &Bitmap) -> Vec<u8> {
    let (size, mut bytes) = (picture.size(), Vec::new());
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let light = Vec::from_iter(pixels.map(|pixel| Rgb(picture.radiance(pixel).to_array())));
    HdrEncoder::new(&mut bytes)
        .encode(&light, size.x as usize, size.y as usize)
        .expect("memory can be written to");
    bytes
}

fn is_bake(path: &Path) -> bool {
    read_bytes(path).is_ok_and(|bytes| bytes.starts_with(b"Maquette bake "))
}

/// Whether a document's text links to a bake in its own folder.
fn names(text: &str, bake: &Path) -> bool {
    let name = bake.file_name().unwrap_or_default().to_string_lossy();
    text.contains(&ron::to_string(&name).expect("a string is plain data"))
}

fn is_named_by(bake: &Path, document: &Path) -> bool {
    read_text(document).is_ok_and(|text| names(&text, bake))
}

/// Backups count too, such as `NAME.level.old` and `NAME.level~`.
fn is_named_by_another(bake: &Path, document: &Path) -> bool {
    let is_document = |file: &&PathBuf| {
        let name = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        [".level", ".character", ".prop"]
            .iter()
            .any(|extension| name.contains(extension))
    };
    let files = files_beside(document);
    let mut others = files
        .iter()
        .filter(is_document)
        .filter(|file| !is_same_file(file, document));
    others.any(|other| is_named_by(bake, other))
}

fn files_beside(document: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(document.with_file_name("."))
        .into_iter()
        .flatten()
        .flatten();
    entries.map(|entry| entry.path()).collect()
}

/// Removes a bake's pages from one on.
fn remove_pages(bake: &Path, mut page: usize) {
    while fs::remove_file(page_path(bake, page)).is_ok() {
        page += 1;
    }
}

fn page_path(bake: &Path, page: usize) -> PathBuf {
    bake.with_added_extension(format!("{page}.hdr"))
}

fn read_page(path: &Path) -> Result<Arc<Bitmap>, FileError> {
    load_image(path).content.map_err(|cause| {
        FileError::new(
            path,
            cause
                .strip_prefix(&format!("{}: ", path.display()))
                .unwrap_or(&cause),
        )
    })
}
