//! An index: a static JSON file that lists packs, with a picture of each.

use std::{fs::File, io, path::Path, sync::Arc};

use base64::{Engine, prelude::BASE64_STANDARD};
use maquette_geom::Bitmap;
use maquette_scene::{FileError, Progress};
use serde::{Deserialize, Serialize};

use crate::{
    archive::LARGEST_ARCHIVE,
    fetch::{self, is_url},
    manifest::{Manifest, check_path, parse_json},
};

const LARGEST_INDEX: u64 = 32 << 20;
const MOST_PACKS: usize = 1000;
/// The longest side of a pack's picture, in pixels.
pub const PICTURE_SIDE: u32 = 256;

#[derive(Serialize, Deserialize)]
pub struct Index {
    pub packs: Vec<Listing>,
}

/// The names of the fields are in users' files: add to them, and never change one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    #[serde(flatten)]
    pub manifest: Manifest,
    /// A URL, or a path from the folder of the index. Reading the index makes it a whole address.
    pub url: String,
    pub size: u64,
    pub sha256: String,
    /// A PNG file, in Base64. It is in the index so that browsing fetches nothing more.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub picture: String,
}

impl Index {
    pub fn fetch(address: &str, progress: &Progress) -> Result<Self, FileError> {
        let (place, mut bytes) = (Path::new(address), Vec::new());
        fetch::copy(fetch::open(address)?, &mut bytes, LARGEST_INDEX, |_| {
            progress.report(0.5).map_err(io::Error::other)
        })
        .map_err(|error| FileError::new(place, error))?;
        let mut index: Self = parse_json(place, bytes)?;
        if index.packs.len() > MOST_PACKS {
            return Err(FileError::new(
                place,
                format!("it lists more than {MOST_PACKS} packs"),
            ));
        }
        let folder = address
            .rfind(['/', '\\'])
            .map_or("", |slash| &address[..=slash]);
        for listing in &mut index.packs {
            listing
                .manifest
                .check()
                .map_err(|cause| FileError::new(place, cause))?;
            if !is_url(&listing.url) {
                check_path(&listing.url).map_err(|cause| FileError::new(place, cause))?;
                let name = if is_url(address) {
                    listing.url.replace(' ', "%20")
                } else {
                    listing.url.clone()
                };
                listing.url = format!("{folder}{name}");
            }
        }
        Ok(index)
    }
}

impl Listing {
    /// Fetches the archive into a file with no name, and checks it against the index.
    pub fn download(&self, progress: &Progress) -> Result<File, FileError> {
        let fault = |cause: String| FileError::new(Path::new(&self.url), cause);
        if self.size > LARGEST_ARCHIVE {
            return Err(fault(format!(
                "it is over the limit of {} MiB",
                LARGEST_ARCHIVE >> 20
            )));
        }
        let file = tempfile::tempfile().map_err(|error| fault(error.to_string()))?;
        let report = |done| {
            progress
                .report(0.8 * done as f32 / self.size as f32)
                .map_err(io::Error::other)
        };
        let copied = fetch::copy(fetch::open(&self.url)?, &file, self.size, report)
            .map_err(|error| fault(format!("the download failed: {error}")))?;
        if copied.size < self.size {
            return Err(fault(format!(
                "the download failed: it ended after {} of {} bytes",
                copied.size, self.size
            )));
        }
        if !copied.sha256.eq_ignore_ascii_case(&self.sha256) {
            return Err(fault("its checksum is not the one in the index".to_owned()));
        }
        Ok(file)
    }

    /// The picture, unless there is none that is small and can be read.
    pub fn bitmap(&self) -> Option<Arc<Bitmap>> {
        let bytes = BASE64_STANDARD.decode(&self.picture).ok()?;
        let mut reader =
            image::ImageReader::with_format(io::Cursor::new(bytes), image::ImageFormat::Png);
        let mut limits = image::Limits::default();
        (limits.max_image_width, limits.max_image_height) =
            (Some(PICTURE_SIDE), Some(PICTURE_SIDE));
        reader.limits(limits);
        let pixels = reader.decode().ok()?.into_rgba8();
        Bitmap::new(pixels.dimensions().into(), pixels.into_raw()).map(Arc::new)
    }
}
