//! The versions of one document on disk.
//!
//! Each is a file of its own: one line of RON that says when and by whom, and then the document's
//! text, compressed with zlib. So a damaged file costs one version, and two editors can both add some.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};

use flate2::{Compression, read::ZlibDecoder, write::ZlibEncoder};
use maquette_scene::{
    Document, FileError, Progress, Reader, real_path, to_text_with_bake, write_atomically,
};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

const MOST_VERSIONS: usize = 200;
const MOST_BYTES: u64 = 256 << 20;

/// Where the versions of one file are kept.
#[derive(Clone, Debug, PartialEq)]
pub struct VersionStore {
    folder: PathBuf,
    document: PathBuf,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredVersion {
    pub time: SystemTime,
    pub author: String,
    /// The name that the user gave it. A plain save has none.
    pub name: Option<String>,
    /// A hash of the document's text.
    content: String,
    #[serde(skip)]
    path: PathBuf,
}

impl VersionStore {
    /// The store of a file, in the user's data folder.
    pub fn of(data_folder: &Path, document: &Path) -> Self {
        let key = hash(real_path(document).as_os_str().as_encoded_bytes());
        Self {
            folder: data_folder.join("versions").join(key),
            document: document.to_owned(),
        }
    }

    /// Adds a version, unless it has no name and is the same as the newest. Old ones may go to make room.
    pub fn add(
        &self,
        document: &Document,
        author: &str,
        name: Option<&str>,
        time: SystemTime,
    ) -> Result<(), FileError> {
        let text = to_text_with_bake(
            &document.rebased(Some(&self.document)),
            Some(&self.document),
            None,
        );
        let (content, mut versions) = (hash(text.as_bytes()), self.list());
        if name.is_none()
            && versions
                .first()
                .is_some_and(|newest| newest.content == content)
        {
            return Ok(());
        }
        let nanoseconds = time
            .duration_since(SystemTime::UNIX_EPOCH)
            .unwrap_or_default()
            .as_nanos();
        let path = self.folder.join(format!("{nanoseconds}.version"));
        let version = StoredVersion {
            time,
            author: author.to_owned(),
            name: name.map(String::from),
            content,
            path,
        };
        let heading =
            ron::to_string(&version).map_err(|error| FileError::new(&version.path, error))? + "\n";
        let mut packer = ZlibEncoder::new(heading.into_bytes(), Compression::fast());
        let bytes = packer
            .write_all(text.as_bytes())
            .and_then(|()| packer.finish())
            .expect("memory can be written to");
        fs::create_dir_all(&self.folder)
            .map_err(|error| FileError::io(&self.folder, "make it", &error))?;
        write_atomically(&version.path, &bytes)?;

        // Named versions are the last to go, and the new one never does.
        versions.sort_by_key(|version| version.name.is_none());
        let mut total = bytes.len() as u64;
        for (count, old) in (2..).zip(versions) {
            total += old.path.metadata().map_or(0, |metadata| metadata.len());
            if count > MOST_VERSIONS || total > MOST_BYTES {
                _ = fs::remove_file(old.path);
            }
        }
        Ok(())
    }

    /// The versions, newest first.
    pub(crate) fn list(&self) -> Vec<StoredVersion> {
        let paths = self
            .folder
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let paths = paths.filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "version")
        });
        let mut versions = Vec::from_iter(paths.filter_map(|path| {
            let heading = BufReader::new(File::open(&path).ok()?)
                .lines()
                .next()?
                .ok()?;
            Some(StoredVersion {
                path,
                ..ron::from_str(&heading).ok()?
            })
        }));
        versions.sort_by_key(|version| std::cmp::Reverse(version.time));
        versions
    }

    /// Reads a version, with the files that it links to as they are now.
    pub(crate) fn read(
        &self,
        version: &StoredVersion,
        reader: Reader,
        progress: &Progress,
    ) -> Result<Document, FileError> {
        let unpack = || {
            let (mut file, mut text) = (BufReader::new(File::open(&version.path)?), String::new());
            file.skip_until(b'\n')?;
            ZlibDecoder::new(file)
                .read_to_string(&mut text)
                .map(|_| text)
        };
        let text = unpack().map_err(|error| FileError::io(&version.path, "read it", &error))?;
        reader.parse(&text, &self.document, progress)
    }
}

impl StoredVersion {
    pub fn title(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.when())
    }

    /// Its time where the user is, such as `3 Mar 2026, 14:05:09`.
    pub fn when(&self) -> String {
        chrono::DateTime::<chrono::Local>::from(self.time)
            .format("%-d %b %Y, %H:%M:%S")
            .to_string()
    }
}

fn hash(bytes: &[u8]) -> String {
    format!("{:.32x}", Sha256::digest(bytes))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use maquette_scene::Workspace;

    use super::*;

    #[test]
    fn old_saves_make_room_and_named_versions_stay() {
        let folder = tempfile::tempdir().unwrap();
        let store = VersionStore::of(folder.path(), &folder.path().join("a.level"));
        for count in 0..210 {
            let (document, time) = (
                Document::new(
                    Workspace::Level,
                    &(count / 2 * 2).max(count.min(207)).to_string(),
                ),
                SystemTime::UNIX_EPOCH + Duration::from_secs(count),
            );
            store
                .add(
                    &document,
                    "Me\n",
                    (count == 1).then_some("First “draft”"),
                    time,
                )
                .unwrap();
        }
        let versions = store.list();
        let name_in = |version| {
            store
                .read(version, Reader::NATIVE, &Progress::default())
                .unwrap()
                .root()
                .name
                .clone()
        };
        assert_eq!(versions.len(), MOST_VERSIONS);
        assert_eq!(
            [&versions[0], &versions[1], &versions[199]].map(name_in),
            ["208", "207", "1"]
        );
        assert_eq!(
            (versions[199].title(), &*versions[199].author),
            ("First “draft”".into(), "Me\n")
        );
    }
}
