//! What a host keeps on disk, so that a session survives its being killed.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use maquette_scene::{FileError, read_bytes, write_atomically};
use ring::{rand::SystemRandom, signature::Ed25519KeyPair};
use serde::{Deserialize, Serialize};

use crate::{
    Role,
    invitation::{Secret, new_secret},
    protocol::VERSION,
    store::{Hash, make_folder},
};

/// The log is not rewritten until it has at least this many bytes.
const LEAST_TO_COMPACT: u64 = 32 << 20;
/// A session whose changes amount to more than this takes no more.
const LARGEST_LOG: u64 = 240 << 20;

/// A folder with the session's keys, its log of updates, its files, and the document as it was last saved.
pub struct Journal {
    folder: PathBuf,
    log: File,
    length: u64,
    compacted_length: u64,
    _lock: File,
}

/// All that makes a restarted session the same one to its guests.
#[derive(Clone, Serialize, Deserialize)]
pub struct Identity {
    version: u32,
    /// The private key, in PKCS #8.
    pub key: Vec<u8>,
    /// Proves to a relay that the room is this host's.
    pub room_key: Secret,
    /// Those of the invitations for editing and for viewing.
    secrets: [Secret; 2],
    pub port: u16,
    pub base: Hash,
}

impl Journal {
    /// Opens or makes a journal, which only one program can have open.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        make_folder(folder)?;
        let failed = |error: io::Error| FileError::io(folder, "use it", &error);
        #[cfg(unix)]
        fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))
            .map_err(failed)?;
        let lock = File::create(folder.join("lock")).map_err(failed)?;
        lock.try_lock()
            .map_err(|_| FileError::new(folder, "another Maquette is hosting this document"))?;
        let log = open_log(folder)?;
        let length = log.metadata().map_err(failed)?.len();
        Ok(Self {
            folder: folder.to_owned(),
            log,
            length,
            compacted_length: 0,
            _lock: lock,
        })
    }

    /// Whether a folder has the journal of a session that is not running, with updates since its last save.
    pub fn has_unsaved_updates(folder: &Path) -> bool {
        let written = |name| {
            fs::metadata(folder.join(name))
                .ok()
                .filter(|it| it.len() > 16)?
                .modified()
                .ok()
        };
        written("identity").is_some()
            && written("log") > written("saved")
            && File::open(folder.join("lock")).is_ok_and(|lock| lock.try_lock().is_ok())
    }

    /// The file that has the document as it was last saved.
    pub fn saved_copy(&self) -> PathBuf {
        self.folder.join("saved")
    }

    /// Forgets every update.
    pub fn clear(&mut self) -> Result<(), FileError> {
        self.length = 0;
        self.log.set_len(0).map_err(|error| self.failure(&error))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The identity of the session that the journal is of, unless it is new.
    pub fn identity(&self) -> Result<Option<Identity>, FileError> {
        let path = self.folder.join("identity");
        if !path.exists() {
            return Ok(None);
        }
        let identity = postcard::from_bytes::<Identity>(&read_bytes(&path)?)
            .ok()
            .filter(|it| it.version == VERSION);
        let cause = "it is damaged, or of another version of Maquette: remove its folder to start a new session";
        identity
            .map(Some)
            .ok_or_else(|| FileError::new(&path, cause))
    }

    pub fn set_identity(&self, identity: &Identity) -> Result<(), FileError> {
        write_atomically(
            &self.folder.join("identity"),
            &postcard::to_stdvec(identity).expect("it is plain data"),
        )
    }

    /// The updates, oldest first. One that was cut short was never acknowledged, and is left out.
    pub fn updates(&self) -> Result<Vec<Vec<u8>>, FileError> {
        let bytes = read_bytes(&self.folder.join("log"))?;
        let mut rest = &bytes[..];
        let records = std::iter::from_fn(|| {
            let (checksum, update);
            ((checksum, update), rest) = postcard::take_from_bytes::<(u32, &[u8])>(rest).ok()?;
            (!update.is_empty() && crc32fast::hash(update) == checksum).then(|| update.to_vec())
        });
        Ok(records.collect())
    }

    /// Adds an update. It outlives the program from now on, and a power cut after the next flush.
    pub fn append(&mut self, update: &[u8]) -> Result<(), FileError> {
        if self.compacted_length + update.len() as u64 > LARGEST_LOG {
            return Err(FileError::new(
                &self.folder,
                "the session has had 240 MB of changes: save the document, and share it anew",
            ));
        }
        let record = record(update);
        if let Err(error) = self.log.write_all(&record) {
            _ = self.log.set_len(self.length);
            return Err(self.failure(&error));
        }
        self.length += record.len() as u64;
        Ok(())
    }

    /// A function that waits until all updates so far are on the disk itself.
    pub fn flusher(&self) -> impl FnOnce() -> Result<(), FileError> + use<> {
        let (log, folder) = (self.log.try_clone(), self.folder.clone());
        move || {
            log.and_then(|log| log.sync_data())
                .map_err(|error| FileError::io(&folder, "write to it", &error))
        }
    }

    pub fn wants_compacting(&self) -> bool {
        self.length > self.compacted_length + LEAST_TO_COMPACT
    }

    /// Replaces all updates with one that has the same effect.
    pub fn compact(&mut self, all: &[u8]) -> Result<(), FileError> {
        let record = record(all);
        write_atomically(&self.folder.join("log"), &record)?;
        (self.log, self.length, self.compacted_length) = (
            open_log(&self.folder)?,
            record.len() as u64,
            record.len() as u64,
        );
        Ok(())
    }

    fn failure(&self, error: &io::Error) -> FileError {
        FileError::io(&self.folder, "write to it", error)
    }
}

impl Identity {
    pub fn new(base: Hash) -> Self {
        let key = Ed25519KeyPair::generate_pkcs8(&SystemRandom::new())
            .expect("the system has a source of randomness");
        Self {
            version: VERSION,
            key: key.as_ref().to_vec(),
            room_key: new_secret(),
            secrets: [new_secret(), new_secret()],
            port: 0,
            base,
        }
    }

    pub fn secret(&self, role: Role) -> Secret {
        self.secrets[usize::from(role == Role::Viewer)]
    }

    pub fn renew_secret(&mut self, role: Role) {
        self.secrets[usize::from(role == Role::Viewer)] = new_secret();
    }

    /// What a secret lets its holder do. Hashes are compared, so the time taken gives nothing away.
    pub fn role_for(&self, secret: Secret) -> Option<Role> {
        [Role::Editor, Role::Viewer]
            .into_iter()
            .find(|&role| Hash::of(&self.secret(role)) == Hash::of(&secret))
    }
}

fn open_log(folder: &Path) -> Result<File, FileError> {
    let path = folder.join("log");
    File::options()
        .create(true)
        .append(true)
        .open(&path)
        .map_err(|error| FileError::io(&path, "open it", &error))
}

fn record(update: &[u8]) -> Vec<u8> {
    postcard::to_stdvec(&(crc32fast::hash(update), update)).expect("it is plain data")
}
