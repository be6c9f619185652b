//! Making a pack of a folder, and an index of packs.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use base64::{Engine, prelude::BASE64_STANDARD};
use glam::UVec2;
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};
use maquette_scene::{FileError, Ids, Progress, load_image, read_bytes, write_atomically};
use maquette_workbench::{
    files::paths::file_name,
    formats::{Formats, has_extension, is_native},
    thumbnail::{shrunk, thumbnail},
};
use zip::{ZipWriter, write::SimpleFileOptions};

use crate::{
    archive::{LARGEST_ARCHIVE, LARGEST_CONTENTS, MOST_FILES, Sums, check_contents, unpack},
    fetch::measure,
    index::{Index, Listing, PICTURE_SIDE},
    manifest::{MANIFEST, Manifest, check_file},
};

/// Zips a folder that has a manifest and a licence, leaving out hidden files. Returns how many files went in.
pub fn make_pack(folder: &Path, output: &Path) -> Result<usize, FileError> {
    let fault = |cause: String| FileError::new(folder, cause);
    if !has_extension(output, "zip") {
        return Err(FileError::new(output, "a pack's name ends in .zip"));
    }
    let mut files = BTreeMap::new();
    list(folder, "", &mut files).map_err(|error| fault(error.to_string()))?;
    check_contents(files.keys()).map_err(fault)?;
    Manifest::parse(&files[MANIFEST], read_bytes(&files[MANIFEST])?)?;
    let size: u64 = files
        .values()
        .filter_map(|file| Some(file.metadata().ok()?.len()))
        .sum();
    if size > LARGEST_CONTENTS {
        return Err(fault(format!(
            "its files add up to more than {} GiB",
            LARGEST_CONTENTS >> 30
        )));
    }
    let bytes = zipped(&files).map_err(|error| fault(error.to_string()))?;
    if bytes.len() as u64 > LARGEST_ARCHIVE {
        return Err(fault(format!(
            "its pack would be over the limit of {} MiB",
            LARGEST_ARCHIVE >> 20
        )));
    }
    write_atomically(output, &bytes).map(|()| files.len())
}

/// Writes an index of packs. It expects to be served from the same folder as they are.
pub fn make_index(formats: &Formats, packs: &[PathBuf], output: &Path) -> Result<(), FileError> {
    if !has_extension(output, "json") {
        return Err(FileError::new(output, "an index's name ends in .json"));
    }
    let mut index = Index { packs: Vec::new() };
    for pack in packs {
        let listing = listing_of(formats, pack)?;
        if index
            .packs
            .iter()
            .any(|other| other.manifest.id == listing.manifest.id || other.url == listing.url)
        {
            return Err(FileError::new(
                pack,
                "an earlier pack has the same id or file name",
            ));
        }
        index.packs.push(listing);
    }
    write_atomically(
        output,
        &serde_json::to_vec_pretty(&index).expect("it is all text and numbers"),
    )
}

fn list(folder: &Path, prefix: &str, files: &mut BTreeMap<String, PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let (name, kind) = (file_name(&entry.path()), entry.file_type()?);
        let path = format!("{prefix}{name}");
        if name.starts_with('.') || has_extension(&entry.path(), "zip") {
            continue;
        } else if kind.is_dir() {
            list(&entry.path(), &format!("{path}/"), files)?;
        } else if !kind.is_file() {
            return Err(io::Error::other(format!(
                "“{path}” is a link, or not a plain file"
            )));
        } else if files.len() == MOST_FILES {
            return Err(io::Error::other(format!(
                "it has more than {MOST_FILES} files"
            )));
        } else {
            check_file(&path).map_err(io::Error::other)?;
            files.insert(path, entry.path());
        }
    }
    Ok(())
}

/// The entries have no dates, so the same files always give the same sum.
fn zipped(files: &BTreeMap<String, PathBuf>) -> io::Result<Vec<u8>> {
    let mut archive = ZipWriter::new(io::Cursor::new(Vec::new()));
    for (path, file) in files {
        archive.start_file(path, SimpleFileOptions::default())?;
        io::copy(&mut File::open(file)?, &mut archive)?;
    }
    Ok(archive.finish()?.into_inner())
}

fn listing_of(formats: &Formats, pack: &Path) -> Result<Listing, FileError> {
    let cannot_read = |error| FileError::io(pack, "read it", &error);
    let (folder, whole) = (
        tempfile::tempdir().map_err(cannot_read)?,
        measure(pack).map_err(cannot_read)?,
    );
    let (manifest, files) = unpack(
        File::open(pack).map_err(cannot_read)?,
        pack,
        folder.path(),
        &Progress::default(),
    )?;
    let picture = picture_of(formats, folder.path(), &files).unwrap_or_default();
    Ok(Listing {
        manifest,
        url: file_name(pack),
        size: whole.size,
        sha256: whole.sha256,
        picture: BASE64_STANDARD.encode(picture),
    })
}

/// A PNG of the pack's `preview.png`, or else of its first document or picture.
fn picture_of(formats: &Formats, folder: &Path, files: &Sums) -> Option<Vec<u8>> {
    let paths = || files.keys().map(|path| folder.join(path));
    let of_picture = |path: PathBuf| Some(shrunk(&*load_image(&path).content.ok()?, PICTURE_SIDE));
    let of_document = |path: PathBuf| {
        let loaded = formats
            .open(&path, &mut Ids::seeded(0), &Progress::default())
            .ok()?;
        Some(thumbnail(
            &loaded.document,
            UVec2::new(PICTURE_SIDE, PICTURE_SIDE * 3 / 4),
        ))
    };
    let bitmap = of_picture(folder.join("preview.png"))
        .or_else(|| paths().filter(|path| is_native(path)).find_map(of_document))
        .or_else(|| {
            paths()
                .filter(|path| has_extension(path, "png"))
                .find_map(of_picture)
        })?;
    let (mut png, size) = (Vec::new(), bitmap.size());
    PngEncoder::new(&mut png)
        .write_image(bitmap.rgba(), size.x, size.y, ExtendedColorType::Rgba8)
        .ok()?;
    Some(png)
}
