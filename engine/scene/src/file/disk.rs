//! Reading text however it was saved, and writing without ever leaving half a file.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::{FileError, links::identity};

/// What a path starts with when it names a file that is built into the program.
pub const SAMPLE_PREFIX: &str = "sample:";

/// In bytes.
const LARGEST_FILE: u64 = 2_000_000_000;

/// The `NAME` of `sample:NAME`.
pub fn sample_name(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix(SAMPLE_PREFIX)
}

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
    if metadata.len() > LARGEST_FILE {
        return Err(io::Error::other(format!(
            "it is over {} gigabytes",
            LARGEST_FILE / 1_000_000_000
        )));
    }
    fs::read(path)
}

/// Reads a text file: see [`decode_text`].
pub fn read_text(path: &Path) -> Result<String, FileError> {
    read_bytes(path).map(decode_text)
}

/// Takes UTF-8, or UTF-16, with or without a byte-order mark, and anything else as Windows-1252.
/// Every kind of line ending becomes `\n`.
pub fn decode_text(bytes: Vec<u8>) -> String {
    let marked = Encoding::for_bom(&bytes)
        .map(|(encoding, _)| encoding)
        .or(match bytes[..] {
            [1..=255, 0, 1..=255, 0, ..] => Some(UTF_16LE),
            [0, 1..=255, 0, 1..=255, ..] => Some(UTF_16BE),
            _ => None,
        });
    let text = match marked {
        Some(encoding) => encoding.decode(&bytes).0.into_owned(),
        None => String::from_utf8(bytes)
            .unwrap_or_else(|error| WINDOWS_1252.decode(error.as_bytes()).0.into_owned()),
    };
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text
    }
}

/// Writes a temporary file, syncs it and renames it over `path`. A symbolic link is followed, the
/// file keeps its permissions, and a read-only file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), FileError> {
    replace(path, bytes).map_err(|error| FileError::io(path, "write it", &error))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = identity(path);
    let permissions = fs::metadata(&target)
        .ok()
        .map(|existing| existing.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = target.parent().ok_or(io::ErrorKind::IsADirectory)?;
    if matches!(folder.try_exists(), Ok(false)) {
        return Err(io::Error::other("its folder does not exist"));
    }
    // Opening it ourselves gives it a new file's usual permissions, not a temporary file's.
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new()
        .prefix(".maquette-")
        .make_in(folder, create)?;
    temporary.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.as_file().sync_all()?;
    temporary.persist(&target)?;
    // Syncing the folder makes the rename last. Windows cannot do it, and the data is safe anyway.
    _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
