//! Recovery files: unsaved work, kept apart from the user's own files.
//!
//! Each is named `OWNER-TAB.recovery`, and holds a comment that names the document's own file, then
//! the document. Its baked light is in `OWNER-TAB.bake`.
//!
//! A running editor holds a lock on `OWNER.lock`, which the system releases however
//! the editor ends. So a recovery file is abandoned exactly when its owner's lock can be taken.

use std::{
    fs,
    fs::File,
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
};

use maquette_scene::{
    Bake, BakeFiles, Document, FileError, Progress, read_text, to_text, to_text_with_bake,
    write_atomically,
};
use rustc_hash::FxHashMap;

use crate::{
    formats::Formats,
    tab_file::{Origin, Stamp, TabId},
};

const HEADER: &str = "// Unsaved changes to: ";

pub struct Recovery {
    formats: Formats,
    folder: PathBuf,
    owner: String,
    /// The lock on this editor's files, which is taken at the first write.
    claim: Mutex<Option<Claim>>,
    /// The bake that was last written for each tab, which is too large to write again after each edit.
    bakes: Mutex<FxHashMap<TabId, Weak<Bake>>>,
}

/// A recovery file whose editor is no longer running. While this value exists, no other editor
/// offers the file.
#[derive(Clone, Debug)]
pub struct RecoveryFile {
    file: PathBuf,
    document: Arc<Document>,
    origin: Origin,
    _claim: Arc<Claim>,
}

/// The lock on one editor's recovery files.
#[derive(Debug)]
struct Claim {
    path: PathBuf,
    _lock: File,
}

impl Recovery {
    pub fn new(folder: PathBuf, formats: Formats) -> Self {
        Self {
            formats,
            folder,
            owner: format!("{:016x}", fastrand::u64(..)),
            claim: Mutex::default(),
            bakes: Mutex::default(),
        }
    }

    pub fn write(&self, tab: TabId, document: &Document, origin: &Origin) -> Result<(), FileError> {
        let path = origin.path().map(Path::to_string_lossy);
        let header = ron::to_string(&path).expect("a string is plain data");
        let file = self.claim_file(tab)?;
        // The edits matter more than their light, which can be baked again.
        let bake = document
            .bake()
            .and_then(|bake| self.write_bake(tab, bake).ok());
        let text = to_text_with_bake(document, None, bake.as_deref());
        write_atomically(&file, format!("{HEADER}{header}\n{text}").as_bytes())
    }

    /// Writes a document only if it can be read back. After a panic in the middle of an edit, the
    /// last autosave is the better copy.
    pub fn write_if_sound(
        &self,
        tab: TabId,
        document: &Document,
        origin: &Origin,
    ) -> Result<(), FileError> {
        self.formats.reader().parse(
            &to_text(document, None),
            &self.file(tab),
            &Progress::default(),
        )?;
        self.write(tab, document, origin)
    }

    pub fn remove(&self, tab: TabId) -> Result<(), FileError> {
        self.bakes().remove(&tab);
        remove(&self.file(tab))
    }

    /// Makes an abandoned file the recovery file of a tab, so that the work is on disk at every moment.
    pub fn adopt(&self, recovery_file: &RecoveryFile, tab: TabId) -> Result<(), FileError> {
        self.write(tab, &recovery_file.document, &recovery_file.origin)?;
        remove(&recovery_file.file)
    }

    /// The abandoned recovery files, and a message for each that was unreadable and has been moved
    /// aside.
    pub fn abandoned_files(&self) -> (Vec<RecoveryFile>, Vec<String>) {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files = Vec::from_iter(entries.map(|entry| entry.path()));
        files.sort();
        let mut claims = FxHashMap::default();
        let (mut abandoned_files, mut complaints) = (Vec::new(), Vec::new());
        for file in files {
            // Taking and releasing a lock that has no recovery files deletes the lock file.
            let extension = file.extension().and_then(|extension| extension.to_str());
            let stem = file.file_stem().unwrap_or_default().to_string_lossy();
            let owner = stem.split('-').next().unwrap_or_default().to_owned();
            if !matches!(extension, Some("recovery" | "lock")) {
                continue;
            }
            let claim = claims
                .entry(owner)
                .or_insert_with_key(|owner| Claim::take(&self.folder, owner).ok().map(Arc::new));
            let (Some(claim), Some("recovery")) = (claim, extension) else {
                continue;
            };
            match RecoveryFile::read(&self.formats, &file, claim.clone()) {
                Ok(recovery_file) => abandoned_files.push(recovery_file),
                Err(error) => complaints.push(set_aside(&file, &error)),
            }
        }
        (abandoned_files, complaints)
    }

    fn write_bake(&self, tab: TabId, bake: &Arc<Bake>) -> Result<PathBuf, FileError> {
        let path = self.file(tab).with_extension("bake");
        if self.bakes().get(&tab).map(Weak::as_ptr) != Some(Arc::as_ptr(bake)) {
            self.bakes().remove(&tab);
            BakeFiles::new(bake, path.clone()).write()?;
            self.bakes().insert(tab, Arc::downgrade(bake));
        }
        Ok(path)
    }

    fn bakes(&self) -> MutexGuard<'_, FxHashMap<TabId, Weak<Bake>>> {
        self.bakes.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn file(&self, tab: TabId) -> PathBuf {
        self.folder
            .join(format!("{}-{}.recovery", self.owner, tab.0))
    }

    fn claim_file(&self, tab: TabId) -> Result<PathBuf, FileError> {
        let mut claim = self.claim.lock().unwrap_or_else(PoisonError::into_inner);
        let claimed = fs::create_dir_all(&self.folder).and_then(|()| {
            if claim.is_none() {
                *claim = Some(Claim::take(&self.folder, &self.owner)?);
            }
            Ok(self.file(tab))
        });
        claimed.map_err(|error| FileError::io(&self.folder, "keep recovery files there", &error))
    }
}

impl RecoveryFile {
    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    /// A stamp that counts as outdated if the document's own file is newer than this recovery file.
    pub fn stamp(&self) -> Stamp {
        let ages = self
            .origin
            .path()
            .and_then(Stamp::age_of)
            .zip(Stamp::age_of(&self.file));
        Stamp::of(ages.map(|(own, ours)| if own.0 > ours.0 { ours } else { own }))
    }

    pub fn discard(self) -> Result<(), FileError> {
        remove(&self.file)
    }

    fn read(formats: &Formats, file: &Path, claim: Arc<Claim>) -> Result<Self, FileError> {
        let text = read_text(file)?;
        let header = text
            .lines()
            .next()
            .and_then(|line| line.strip_prefix(HEADER));
        let path = header.and_then(|header| ron::from_str::<Option<PathBuf>>(header).ok()?);
        let document = formats.reader().parse(&text, file, &Progress::default())?;
        Ok(Self {
            file: file.to_owned(),
            origin: path.map_or(Origin::Untitled, |path| formats.origin_of(&path, &document)),
            document: Arc::new(document),
            _claim: claim,
        })
    }
}

impl PartialEq for RecoveryFile {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
    }
}

impl Claim {
    fn take(folder: &Path, owner: &str) -> io::Result<Self> {
        let path = folder.join(format!("{owner}.lock"));
        let lock = File::create(&path)?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        // A lock file that cannot be removed does no harm, and the next start tries again.
        _ = fs::remove_file(&self.path);
    }
}

fn remove(file: &Path) -> Result<(), FileError> {
    BakeFiles::remove(&file.with_extension("bake"));
    match fs::remove_file(file) {
        Err(error) if file.exists() => Err(FileError::io(file, "remove it", &error)),
        _ => Ok(()),
    }
}

fn set_aside(file: &Path, error: &FileError) -> String {
    let aside = file.with_extension("unreadable");
    match fs::rename(file, &aside) {
        Ok(()) => format!("{error}\n\nIt has been set aside as {}.", aside.display()),
        Err(_) => error.to_string(),
    }
}
