//! The pictures that a drawing links to.
//!
//! They are copied into the document, which may then be shared. So only those in the drawing's
//! own folder, or under it, are read, and nothing is ever fetched from a network.

use std::path::{Path, PathBuf};

use base64::{Engine, engine::general_purpose::STANDARD};
use image::ImageFormat;
use rustc_hash::FxHashMap;

const REMOTE: &str = "Pictures on a network are not fetched, so only their links are kept";
const OUTSIDE: &str =
    "Pictures outside the drawing's folder are not read, so only their links are kept";
const UNREADABLE: &str = "Pictures that could not be read have only their links kept";

/// The largest file that is read.
const MOST_BYTES: u64 = 64 << 20;

pub struct Links {
    /// `None` if the drawing is in no folder.
    folder: Option<PathBuf>,
    known: FxHashMap<String, Result<String, &'static str>>,
    /// The files that have been read.
    pub files: Vec<PathBuf>,
}

impl Links {
    pub fn new(drawing: Option<&Path>) -> Self {
        let folder = drawing.and_then(|file| Some(file.canonicalize().ok()?.parent()?.to_owned()));
        Self {
            folder,
            known: FxHashMap::default(),
            files: Vec::new(),
        }
    }

    /// The content of a linked picture as a URI, or a note on why there is none.
    pub fn data_uri(&mut self, link: &str) -> Result<&str, &'static str> {
        if !self.known.contains_key(link) {
            let uri = self.read(link.trim());
            self.known.insert(link.to_owned(), uri);
        }
        self.known[link].as_deref().map_err(|cause| *cause)
    }

    fn read(&mut self, link: &str) -> Result<String, &'static str> {
        let local = link.strip_prefix("file://").unwrap_or(link);
        // On Windows, two slashes of either kind name another machine.
        if local.contains("://") || local.replace('\\', "/").starts_with("//") {
            return Err(REMOTE);
        }
        let folder = self.folder.as_ref().ok_or(UNREADABLE)?;
        let spellings = [local.to_owned(), unescaped(local).replace('\\', "/")];
        let spellings = spellings.iter().filter(|it| !it.starts_with("//"));
        let file = spellings
            .into_iter()
            .find_map(|it| folder.join(it).canonicalize().ok())
            .ok_or(UNREADABLE)?;
        if !file.starts_with(folder) {
            return Err(OUTSIDE);
        }
        let is_small = file
            .metadata()
            .is_ok_and(|it| it.is_file() && it.len() <= MOST_BYTES);
        let bytes = is_small
            .then(|| maquette_scene::read_bytes(&file).ok())
            .flatten()
            .ok_or(UNREADABLE)?;
        let is_drawing = crate::Format::from_path(&file) == Some(crate::Format::Svg);
        let media_type = match image::guess_format(&bytes) {
            Ok(
                format @ (ImageFormat::Png
                | ImageFormat::Jpeg
                | ImageFormat::Gif
                | ImageFormat::WebP),
            ) => format.to_mime_type(),
            _ if is_drawing => "image/svg+xml",
            _ => return Err(UNREADABLE),
        };

        self.files.push(dunce::simplified(&file).to_owned());
        Ok(data_uri(media_type, &bytes))
    }
}

pub fn data_uri(media_type: &str, bytes: &[u8]) -> String {
    format!("data:{media_type};base64,{}", STANDARD.encode(bytes))
}

/// A link with each `%20` and the like replaced by its character.
fn unescaped(link: &str) -> String {
    let mut pieces = link.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .get(..2)
            .and_then(|digits| u8::from_str_radix(digits, 16).ok())
        {
            Some(byte) => bytes.extend([byte].into_iter().chain(piece[2..].bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
