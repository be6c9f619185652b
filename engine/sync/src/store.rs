//! The files of a session, kept on disk under the hashes of their content.

use std::{
    collections::BTreeSet,
    fmt, fs, mem,
    path::{Path, PathBuf},
    str::FromStr,
    sync::{Mutex, MutexGuard, PoisonError},
};

use maquette_scene::{FileError, read_bytes, write_atomically};
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

/// The most bytes that all the files of a session may have together.
const MOST_BYTES: u64 = 2_000_000_000;
const MOST_FILES: usize = 50_000;

/// A SHA-256 sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hash(pub [u8; 32]);

pub struct Store {
    folder: PathBuf,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    /// The files that were put here or received in this session. Only these are ever sent, since the
    /// folder may be a cache that other sessions have filled too.
    shared: BTreeSet<Hash>,
    /// Those that were put here since they were last [taken](Store::take_new).
    new: Vec<Hash>,
    bytes: u64,
}

impl Store {
    /// Uses a folder that other sessions use too, so that a file is fetched only once.
    pub fn cache(folder: &Path) -> Result<Self, FileError> {
        make_folder(folder)?;
        Ok(Self {
            folder: folder.to_owned(),
            contents: Mutex::default(),
        })
    }

    /// Uses a folder in which every file belongs to this session.
    pub fn own(folder: &Path) -> Result<Self, FileError> {
        let store = Self::cache(folder)?;
        for entry in folder
            .read_dir()
            .map_err(|error| FileError::io(folder, "read it", &error))?
            .flatten()
        {
            let mut contents = store.contents();
            contents
                .shared
                .extend(entry.file_name().to_string_lossy().parse::<Hash>());
            contents.bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        }
        Ok(store)
    }

    /// Adds a file, which the others can then fetch.
    pub fn put(&self, bytes: &[u8]) -> Result<Hash, FileError> {
        let (hash, is_new) = self.write(bytes)?;
        self.contents().new.extend(is_new.then_some(hash));
        Ok(hash)
    }

    /// Adds a file that another has sent.
    pub fn receive(&self, bytes: &[u8]) -> Result<Hash, FileError> {
        Ok(self.write(bytes)?.0)
    }

    pub fn get(&self, hash: Hash) -> Result<Vec<u8>, FileError> {
        read_bytes(&self.path(hash))
    }

    /// Whether it has a file whole.
    pub fn has(&self, hash: Hash) -> bool {
        self.is_shared(hash) || self.get(hash).is_ok_and(|bytes| Hash::of(&bytes) == hash)
    }

    pub fn is_shared(&self, hash: Hash) -> bool {
        self.contents().shared.contains(&hash)
    }

    pub fn shared(&self) -> Vec<Hash> {
        self.contents().shared.iter().copied().collect()
    }

    pub fn take_new(&self) -> Vec<Hash> {
        mem::take(&mut self.contents().new)
    }

    fn write(&self, bytes: &[u8]) -> Result<(Hash, bool), FileError> {
        let hash = Hash::of(bytes);
        let contents = self.contents();
        if contents.shared.contains(&hash) {
            return Ok((hash, false));
        }
        if contents.bytes + bytes.len() as u64 > MOST_BYTES || contents.shared.len() >= MOST_FILES {
            return Err(FileError::new(
                &self.folder,
                "a session can have 50,000 linked files, of 2 GB in all",
            ));
        }
        drop(contents);
        write_atomically(&self.path(hash), bytes)?;
        let mut contents = self.contents();
        contents.bytes += bytes.len() as u64;
        Ok((hash, contents.shared.insert(hash)))
    }

    fn path(&self, hash: Hash) -> PathBuf {
        self.folder.join(hash.to_string())
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Hash {
    pub fn of(bytes: &[u8]) -> Self {
        Self(
            digest(&SHA256, bytes)
                .as_ref()
                .try_into()
                .expect("SHA-256 has 32 bytes"),
        )
    }

    /// Its first few bytes.
    pub fn prefix<const N: usize>(self) -> [u8; N] {
        std::array::from_fn(|index| self.0[index])
    }
}

impl fmt::Display for Hash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl FromStr for Hash {
    type Err = hex::FromHexError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        hex::FromHex::from_hex(text).map(Self)
    }
}

pub fn make_folder(folder: &Path) -> Result<(), FileError> {
    fs::create_dir_all(folder).map_err(|error| FileError::io(folder, "make it", &error))
}
