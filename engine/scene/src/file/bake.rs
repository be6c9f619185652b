//! The files of a bake: `NAME.bake`, and a Radiance picture `NAME.bake.N.hdr` for each page.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::Arc,
};

use glam::UVec2;
use image::{Rgb, codecs::hdr::HdrEncoder};
use maquette_geom::Bitmap;

use super::{FileError, Outputs, load_image, read_bytes};
use crate::Bake;

const SIGNATURE: &[u8] = b"Maquette bake 1\n";

/// The bake that is saved with a document.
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
    let (pages, mut bake): (usize, Bake) = postcard::from_bytes(index).map_err(|_| damaged())?;
    for page in 0..pages {
        bake.pages.push(read_page(&page_path(path, page))?);
    }
    bake.is_sound().then(|| Arc::new(bake)).ok_or_else(damaged)
}

/// Adds a bake's files to those of a save.
pub(super) fn add_files(bake: &Bake, outputs: &mut Outputs) -> Result<(), FileError> {
    let path = path_beside(outputs.path());
    if read_bytes(&path).is_ok_and(|old| !old.starts_with(b"Maquette bake ")) {
        let cause = "the baked light belongs in a file of this name, and this one is another program's: move it, or choose another name";
        return Err(FileError::new(&path, cause));
    }
    for (number, page) in bake.pages.iter().enumerate() {
        outputs.add(&page_path(&path, number), radiance_file(page))?;
    }
    let index = postcard::to_extend(&(bake.pages.len(), bake), SIGNATURE.to_vec());
    outputs.add(&path, index.expect("a bake is plain data"))
}

/// Removes the pages that an earlier and larger bake has left beside a document.
pub(super) fn remove_spare_pages(bake: &Bake, document: &Path) {
    let path = path_beside(document);
    let mut page = bake.pages.len();
    while fs::remove_file(page_path(&path, page)).is_ok() {
        page += 1;
    }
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
