//! Reading text however it was saved, and writing without ever leaving half a file.

use std::{
    fs, io,
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use tempfile::TempPath;

use super::{FileError, links::identity};
use crate::sample_name;

/// The size in bytes of the largest file that is read.
const LARGEST_FILE: u64 = 2_000_000_000;

/// How many bytes the encoding is told from. The detector is far slower than any of our parsers.
const ENCODING_SAMPLE: usize = 16 << 10;

/// Reads a file, or `sample:NAME`.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>, FileError> {
    let Some(name) = sample_name(path) else {
        return read_within_limit(path).map_err(|error| FileError::io(path, "read it", &error));
    };
    maquette_assets::sample(name).map(Vec::from).ok_or_else(|| {
        let names = maquette_assets::SAMPLES.map(|(name, _)| name).join(", ");
        FileError::new(path, format!("there is no such sample; there are {names}"))
    })
}

/// A document can name any path, and a device or a pipe might never end.
fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(io::Error::other("it is not an ordinary file"));
    }
    check_readable_size(metadata.len())?;
    fs::read(path)
}

pub(super) fn check_readable_size(bytes: u64) -> io::Result<()> {
    if bytes > LARGEST_FILE {
        let gigabytes = LARGEST_FILE / 1_000_000_000;
        return Err(io::Error::other(format!(
            "it is over {gigabytes} gigabytes"
        )));
    }
    Ok(())
}

/// Reads a text file: see [`decode_text`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_bytes(path).map(decode_text)
}

/// Takes UTF-8, UTF-16 with its byte-order mark, or Windows-1252. Every kind of line ending
/// becomes `\n`.
pub fn decode_text(bytes: Vec<u8>) -> String {
    let (text, ..) = guess_encoding(&bytes).decode(&bytes);
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into_owned()
    }
}

/// The text of another program's file, with its line endings, and how to store it the same way again.
pub struct StoredText {
    /// What the file says, without its byte-order mark.
    pub text: String,
    encoding: &'static Encoding,
    has_mark: bool,
}

impl StoredText {
    /// Takes the encodings that [`decode_text`] does.
    pub fn decode(bytes: &[u8]) -> Self {
        let (text, encoding, _) = guess_encoding(bytes).decode(bytes);
        Self {
            text: text.into_owned(),
            encoding,
            has_mark: Encoding::for_bom(bytes).is_some(),
        }
    }

    /// Another text in the same encoding, if that has all of its letters.
    pub fn encode(&self, text: &str) -> Option<Vec<u8>> {
        let marked = String::from_iter([if self.has_mark { "\u{FEFF}" } else { "" }, text]);
        let units = marked.encode_utf16();
        if self.encoding == encoding_rs::UTF_16LE {
            return Some(units.flat_map(u16::to_le_bytes).collect());
        } else if self.encoding == encoding_rs::UTF_16BE {
            return Some(units.flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, lacks_letters) = self.encoding.encode(&marked);
        (!lacks_letters).then(|| bytes.into_owned())
    }
}

fn guess_encoding(bytes: &[u8]) -> &'static Encoding {
    let end = (Encoding::ascii_valid_up_to(bytes) + ENCODING_SAMPLE).min(bytes.len());
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end], end == bytes.len());
    // Naming a western European domain is how the detector is told to expect Windows-1252.
    detector.guess(Some(b"fr"), Utf8Detection::Allow)
}

/// Writes a temporary file, syncs it and renames it over `path`. A symbolic link is followed, the
/// file keeps its permissions, and a read-only file is refused.
///
/// This is for the editor's own files. Whatever is made of a document goes through
/// [`Outputs`](super::Outputs).
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    StagedFile::new(path, |file| file.write_all(bytes))?.commit()
}

/// A file that is whole on the disk under a temporary name. Dropping it removes it.
pub(super) struct StagedFile {
    path: PathBuf,
    temporary: TempPath,
}

impl StagedFile {
    pub fn new(
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Self, FileError> {
        let temporary = write_temporary(&identity(path), fill);
        Ok(Self {
            path: path.to_owned(),
            temporary: temporary.map_err(|error| FileError::io(path, "write it", &error))?,
        })
    }

    /// Gives the file its real name.
    pub fn commit(self) -> Result<(), FileError> {
        let target = identity(&self.path);
        // Unlike `TempPath::persist`, this can replace a file that is being read on Windows.
        fs::rename(&self.temporary, &target)
            .map_err(|error| FileError::io(&self.path, "write it", &error))?;
        // Syncing the folder makes the rename last. Windows cannot do it, and the data is safe anyway.
        if let Some(folder) = target.parent() {
            _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        }
        Ok(())
    }
}

fn write_temporary(
    target: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<TempPath> {
    let existing = fs::metadata(target).ok();
    match &existing {
        Some(found) if found.is_dir() => return Err(io::Error::other("it is a folder")),
        Some(found) if !found.is_file() => {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Some(found) if found.permissions().readonly() => {
            return Err(io::Error::other("it is read-only"));
        }
        _ => {}
    }
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    if matches!(folder.try_exists(), Ok(false)) {
        return Err(io::Error::other("its folder does not exist"));
    }
    // Opening it ourselves gives it a new file's usual permissions, not a temporary file's.
    let create = |path: &Path| fs::File::create_new(path);
    let temporary = tempfile::Builder::new()
        .prefix(".maquette-")
        .make_in(folder, create)?;
    let mut writer = BufWriter::new(temporary.as_file());
    fill(&mut writer)?;
    let file = writer.into_inner()?;
    if let Some(existing) = existing {
        file.set_permissions(existing.permissions())?;
    }
    file.sync_all()?;
    Ok(temporary.into_temp_path())
}
