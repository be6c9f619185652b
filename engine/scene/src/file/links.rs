//! The other files that a document refers to.

use std::{
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use rustc_hash::FxHashMap;

use super::{FileError, Reader, read::read, read_text};
use crate::{
    Class, Classes, Document, Linked, Look, Progress, Project, Resource, load_image, sample_name,
};

impl Reader<'_> {
    /// Reads a file that is to be placed in the document saved at `holder`.
    pub fn prefab(self, path: &Path, holder: Option<&Path>) -> Result<Linked<Document>, FileError> {
        let mut links = Links::new(self, holder);
        let path = normalise(path);
        let document = links.read_prefab(&path)?;
        match holder {
            Some(holder) if links.met_holder => Err(FileError::new(
                &path,
                format!("it already contains {}", holder.display()),
            )),
            _ => Ok(Linked {
                path,
                embedded: None,
                content: Ok(document),
            }),
        }
    }
}

/// Follows the links of one document, reading each file once.
pub struct Links<'a> {
    reader: Reader<'a>,
    /// The files being read, outermost first.
    reading: Vec<PathBuf>,
    met_holder: bool,
    prefabs: FxHashMap<PathBuf, Arc<Document>>,
    /// The projects that have been read, by their files.
    projects: FxHashMap<PathBuf, Arc<Project>>,
    /// The looks that have been read, by their files.
    looks: FxHashMap<PathBuf, Resource>,
    /// Whether looks are being read. The entities inside a look get none, since that might never end.
    is_in_look: bool,
    /// Whether the outermost file was written for an earlier version of its classes.
    pub(super) is_migrated: bool,
    /// Whether linked files are read at all. If not, each link stays as it is written.
    pub(super) are_followed: bool,
}

impl<'a> Links<'a> {
    const DEEPEST: usize = 16;

    pub fn new(reader: Reader<'a>, holder: Option<&Path>) -> Self {
        Self {
            reader,
            reading: holder.map(identity).into_iter().collect(),
            met_holder: false,
            prefabs: FxHashMap::default(),
            projects: FxHashMap::default(),
            looks: FxHashMap::default(),
            is_in_look: false,
            is_migrated: false,
            are_followed: true,
        }
    }

    /// Touches no other file.
    pub fn unfollowed() -> Self {
        Self {
            are_followed: false,
            ..Self::new(Reader::NATIVE, None)
        }
    }

    /// The path that a link in `file` stands for.
    pub fn resolve(&self, file: &Path, link: &str) -> PathBuf {
        if self.are_followed {
            resolve(file, link)
        } else {
            link.into()
        }
    }

    pub fn prefab(&mut self, path: PathBuf) -> Linked<Document> {
        let content = self.read_prefab(&path).map_err(|error| error.to_string());
        Linked {
            path,
            embedded: None,
            content,
        }
    }

    /// Puts a document in the project that its file is in, and links the looks of all its classes.
    pub fn join_project(&mut self, document: &mut Document, file: &Path) {
        let project = Project::file_for(file).map(|file| {
            let read = |file: &PathBuf| Arc::new(Project::read(file));
            self.projects.entry(file).or_insert_with_key(read).clone()
        });
        let of_project = project.iter().flat_map(|project| &project.classes);
        let classes = of_project
            .chain(document.carried_classes())
            .flat_map(Classes::iter);
        let looks = self.looks(classes);
        document.alter(|tx| {
            looks.into_iter().for_each(|look| tx.link_look(look));
            tx.set_project(project);
        });
    }

    /// Reads the pictures and the documents that classes look like.
    pub fn looks<'c>(&mut self, classes: impl Iterator<Item = &'c Class>) -> Vec<Resource> {
        if std::mem::replace(&mut self.is_in_look, true) {
            return Vec::new();
        }
        // A look is not placed in the document, so it may well be that document, or place it.
        let outer = (
            std::mem::take(&mut self.prefabs),
            self.met_holder,
            self.reading.clone(),
        );
        self.reading = vec![PathBuf::new()];
        let looks = Vec::from_iter(classes.filter_map(|class| {
            let file = class.look.file()?;
            if !self.looks.contains_key(file) {
                let look = match class.look {
                    Look::Tile { .. } => Resource::Image(load_image(file)),
                    _ => Resource::Prefab(self.prefab(file.clone())),
                };
                self.looks.insert(file.clone(), look);
            }
            self.looks.get(file).cloned()
        }));
        (self.prefabs, self.met_holder, self.reading) = outer;
        self.is_in_look = false;
        looks
    }

    pub fn note_migration(&mut self, is_migrated: bool) {
        self.is_migrated |= is_migrated && self.reading.len() == 1;
    }

    fn read_prefab(&mut self, path: &Path) -> Result<Arc<Document>, FileError> {
        let key = identity(path);
        if let Some(depth) = self.reading.iter().position(|open| *open == key) {
            self.met_holder |= depth == 0;
            return Err(FileError::new(
                path,
                "a file cannot be placed inside itself",
            ));
        }
        if let Some(known) = self.prefabs.get(&key) {
            return Ok(known.clone());
        }
        if self.reading.len() > Self::DEEPEST {
            return Err(FileError::new(
                path,
                format!("files are nested over {} deep", Self::DEEPEST),
            ));
        }
        self.reading.push(key.clone());
        let document = match self.reader.foreign.read_link(path) {
            Some(foreign) => foreign.map(|mut document| {
                self.join_project(&mut document, path);
                document
            }),
            None => read_text(path).and_then(|text| read(&text, path, &Progress::default(), self)),
        };
        self.reading.pop();
        let document = Arc::new(document?.with_file(Some(path)));
        self.prefabs.insert(key, document.clone());
        Ok(document)
    }
}

/// The path that a link in `file` stands for. It may have been written on another system, with
/// backslashes or in another letter case.
///
/// It starts from where `file` really is or, if there is nothing there, from a symbolic link's own folder.
pub fn resolve(file: &Path, link: &str) -> PathBuf {
    if sample_name(Path::new(link)).is_some() {
        return link.into();
    }
    let link = link.replace('\\', "/");
    let from = |file: &Path| in_any_case(normalise(&file.with_file_name(&link)));
    let real_file = identity(file);
    let target = from(&real_file);
    if target.exists() || real_file == normalise(file) {
        return target;
    }
    Some(from(file))
        .filter(|apparent| apparent.exists())
        .unwrap_or(target)
}

/// The file that a path would name if letter case did not matter, or else the path as it is.
fn in_any_case(path: PathBuf) -> PathBuf {
    fn find(path: &Path) -> Option<PathBuf> {
        if path.exists() {
            return Some(path.to_owned());
        }
        let (folder, name) = (
            find(path.parent()?)?,
            path.file_name()?.to_string_lossy().to_lowercase(),
        );
        let entries = folder.read_dir().ok()?.flatten();
        entries
            .filter(|entry| entry.file_name().to_string_lossy().to_lowercase() == name)
            .map(|entry| entry.path())
            .min()
    }
    // No real path has more steps, and each is a call within a call.
    (path.iter().count() <= 128)
        .then(|| find(&path))
        .flatten()
        .unwrap_or(path)
}

/// How `file` writes a link: from the folder that it is really in, with forward slashes.
pub fn spell(file: Option<&Path>, target: &Path) -> String {
    let file = file.filter(|_| target.is_absolute());
    let relative = file.and_then(|file| way_to(target, identity(file).parent()?));
    relative
        .as_deref()
        .unwrap_or(target)
        .to_string_lossy()
        .replace('\\', "/")
}

/// The relative path that climbs least. Symbolic links are followed only as far as that needs, since one
/// below the folder is part of the project.
fn way_to(target: &Path, folder: &Path) -> Option<PathBuf> {
    let steps = Vec::from_iter(target.ancestors().skip(1));
    let followed = steps.into_iter().rev().filter_map(|step| {
        let real = dunce::canonicalize(step).ok()?;
        Some(real.join(target.strip_prefix(step).ok()?))
    });
    [target.to_owned()]
        .into_iter()
        .chain(followed)
        .filter_map(|target| pathdiff::diff_paths(target, folder))
        .min_by_key(|way| way.iter().take_while(|&step| step == "..").count())
}

/// Whether two paths name one file.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    a == b || identity(a) == identity(b)
}

/// Whether two files are really in one folder.
pub fn is_same_folder(a: &Path, b: &Path) -> bool {
    identity(a).parent() == identity(b).parent()
}

/// Absolute, and with no `..`. It works on the text alone, since the file may be missing.
pub(super) fn normalise(path: &Path) -> PathBuf {
    if sample_name(path).is_some() {
        return path.to_owned();
    }
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    absolute
        .components()
        .fold(PathBuf::new(), |mut plain, component| {
            match component {
                Component::ParentDir => _ = plain.pop(),
                other => plain.push(other),
            }
            plain
        })
}

/// Where a file is, or would be written, once symbolic links are followed.
pub fn identity(path: &Path) -> PathBuf {
    if sample_name(path).is_some() {
        return path.to_owned();
    }
    // A link whose target has gone cannot be resolved, but is still followed.
    dunce::canonicalize(path).unwrap_or_else(|_| match path.read_link() {
        Ok(link) => in_real_folder(&in_real_folder(path).with_file_name(link)),
        Err(_) => in_real_folder(path),
    })
}

/// Follows the symbolic links in all of a path but its last step.
fn in_real_folder(path: &Path) -> PathBuf {
    let real = || {
        let absolute = std::path::absolute(path).ok()?;
        let folder = dunce::canonicalize(absolute.parent()?).ok()?;
        Some(folder.join(path.file_name()?))
    };
    real().unwrap_or_else(|| normalise(path))
}
