//! Every kind of file that an editor reads or writes: the engine's own, and those that features add.

use std::{
    any::Any,
    path::{Path, PathBuf},
    sync::Arc,
};

use maquette_interchange as interchange;
use maquette_scene::{
    Document, FileError, ForeignReader, Ids, Input, InputRole, Linked, Loaded, Progress, Reader,
    Workspace, is_same_file, sample_name,
};

use crate::{objects::without_outlines, registry::Registry, states::States, tab_file::Origin};

/// A kind of file, as the file dialog lists it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FileKind {
    pub title: &'static str,
    /// The extensions, with the usual one first.
    pub extensions: &'static [&'static str],
    pub can_open: bool,
}

/// Kinds of file that a feature adds. Each editor has its own value, which its workers share.
pub trait Format: Any + Send + Sync {
    fn kinds(&self) -> Vec<FileKind>;

    /// Reads a file of one of its kinds, or one of its [parts](Self::is_part).
    fn open(
        &self,
        path: &Path,
        reader: Reader,
        ids: &mut Ids,
        progress: &Progress,
    ) -> Result<Loaded, FileError>;

    /// Writes a file of one of its kinds through [`Outputs`], and returns what that could not keep.
    ///
    /// [`Outputs`]: maquette_scene::Outputs
    fn export(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError>;

    /// Which of a document's linked files are copied into a file of this format.
    fn embeds(&self) -> Embeds {
        Embeds::Scene(&[])
    }

    /// Whether it writes a document to this path although the extension is another format's.
    fn takes_over(&self, _document: &Document, _path: &Path) -> bool {
        false
    }

    /// Adjusts a copy of a document that is about to be exported to a path, in any format.
    fn before_export(&self, _document: &mut Document, _path: &Path) {}

    /// If Save may write a document back as the file that it came from, the path that it writes.
    fn save_path(&self, _document: &Document, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// The writer for Save to use, if saving needs some of the tab's states.
    fn writer(&self, _states: &States) -> Option<Writer> {
        None
    }

    /// The extension that Export offers first for a document, if that is one of its own.
    fn usual_export(&self, _document: &Document) -> Option<&'static str> {
        None
    }

    /// Whether a path names something inside one of its files, as if that were a folder.
    fn is_part(&self, _path: &Path) -> bool {
        false
    }

    /// Whether reading one of its files starts another program.
    fn starts_program(&self) -> bool {
        false
    }

    /// Whether one of its files is listed among the models, and not among the levels.
    fn is_model(&self, _path: &Path) -> bool {
        false
    }

    /// Reads a file that an instance links to, if that is one of its own.
    fn read_link(&self, _path: &Path) -> Option<Result<Document, FileError>> {
        None
    }

    /// Reads the rooms of a file that holds a whole kit, if the file is one.
    fn read_kit(&self, _path: &Path, _progress: &Progress) -> Option<Result<KitFiles, FileError>> {
        None
    }

    /// The folder in which the user keeps such kits.
    fn kits_folder(&self) -> Option<PathBuf> {
        None
    }

    /// Whether an export may embed a file without asking, as with a file of the user's installed
    /// game.
    fn trusts(&self, _file: &Path) -> bool {
        false
    }
}

/// Makes a registered format for one editor.
pub(crate) type NewFormat = fn() -> Box<dyn Format>;

/// Writes a document on a worker, and returns any warnings.
pub type Writer = Box<dyn FnOnce(&Document, &Path) -> Result<Vec<String>, FileError> + Send>;

/// The rooms of a kit, and why any could not be read.
pub type KitFiles = (Vec<Linked<Document>>, Vec<FileError>);

/// One editor's formats. A clone shares them, so a worker can be given one.
#[derive(Clone)]
pub struct Formats {
    pub registry: &'static Registry,
    added: Arc<[Box<dyn Format>]>,
}

impl FileKind {
    pub fn is_native(self) -> bool {
        self == interchange::Format::Native.into()
    }

    pub fn matches(self, path: &Path) -> bool {
        (self.extensions.iter()).any(|extension| has_extension(path, extension))
    }
}

impl From<interchange::Format> for FileKind {
    fn from(format: interchange::Format) -> Self {
        Self {
            title: format.title(),
            extensions: format.extensions(),
            can_open: format.can_open(),
        }
    }
}

impl Formats {
    pub fn new(registry: &'static Registry) -> Self {
        let added = registry
            .all::<NewFormat>()
            .iter()
            .map(|new| new())
            .collect();
        Self { registry, added }
    }

    /// The registered format of a type, if there is one.
    pub fn get<T: Format>(&self) -> Option<&T> {
        self.added()
            .find_map(|format| (format as &dyn Any).downcast_ref())
    }

    /// The formats that features have added.
    pub fn added(&self) -> impl Iterator<Item = &dyn Format> {
        self.added.iter().map(|format| &**format)
    }

    pub fn kinds(&self) -> impl Iterator<Item = FileKind> {
        (interchange::Format::ALL.into_iter().map(FileKind::from))
            .chain(self.added().flat_map(Format::kinds))
    }

    /// The extensions of the kinds of file that pass a test.
    pub fn extensions(&self, test: impl Fn(&FileKind) -> bool) -> Vec<&'static str> {
        (self.kinds().filter(test))
            .flat_map(|kind| kind.extensions)
            .copied()
            .collect()
    }

    /// The extensions of every file that can be opened.
    pub fn openable(&self) -> Vec<&'static str> {
        self.extensions(|kind| kind.can_open)
    }

    /// What Save should do with a document that has been read from a path.
    pub(crate) fn origin_of(&self, path: &Path, document: &Document) -> Origin {
        let is_written =
            || !self.is_part(path) && self.save_path(document, path).as_deref() == Some(path);
        match sample_name(path) {
            Some(_) => Origin::Untitled,
            None if is_native(path) || is_written() => Origin::Native(path.to_owned()),
            None => Origin::Imported(path.to_owned()),
        }
    }

    /// The kind that a file's extension names.
    pub fn kind_of(&self, path: &Path) -> Option<FileKind> {
        self.kinds().find(|kind| kind.matches(path))
    }

    /// The feature's format that a file's extension names.
    pub fn format_of(&self, path: &Path) -> Option<&dyn Format> {
        self.added()
            .find(|format| format.kinds().iter().any(|kind| kind.matches(path)))
    }

    /// Whether a path names something inside a file.
    pub fn is_part(&self, path: &Path) -> bool {
        self.added().any(|format| format.is_part(path))
    }

    /// Reads native files, whose instances may be of files in any format.
    pub fn reader(&self) -> Reader<'_> {
        Reader { foreign: self }
    }

    /// Reads a file in any format, or `sample:NAME`.
    pub fn open(
        &self,
        path: &Path,
        ids: &mut Ids,
        progress: &Progress,
    ) -> Result<Loaded, FileError> {
        let added = self.added().find(|format| format.is_part(path));
        let Loaded {
            mut document,
            notes,
        } = match added.or(self.format_of(path)) {
            Some(format) => format.open(path, self.reader(), ids, progress)?,
            None if is_native(path) => Loaded {
                document: self.reader().load(path, progress)?,
                notes: Vec::new(),
            },
            None => interchange::open(path, ids, progress)
                .map_err(|error| self.with_added_extensions(path, error))?,
        };
        if !is_native(path) {
            self.reader().join_project(&mut document, path);
        }
        // The extension decides between a character and a level, never the file's contents.
        let workspace = match document.workspace() {
            Workspace::Character if has_extension(path, "level") => Workspace::Level,
            Workspace::Level if has_extension(path, "character") => Workspace::Character,
            other => other,
        };
        Ok(Loaded {
            document: document.with_workspace(workspace).with_file(Some(path)),
            notes,
        })
    }

    /// Writes a file in the format of its extension, and returns a note for each thing that was
    /// lost.
    pub fn save(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        let mut notes = self.write(document, path)?;
        if let Some(Err(error)) = document.project().map(|project| &project.classes)
            && !is_native(path)
        {
            notes.push(format!(
                "The defaults of the project's classes were left out: {error}."
            ));
        }
        let unfit = document.unfit_value_count();
        if unfit > 0 && !is_native(path) && !is_saved_back(path) {
            notes.push(format!("Values that their fields cannot hold were left out ({unfit} in all). Problems lists them."));
        }
        Ok(notes)
    }

    fn write(&self, document: &Document, path: &Path) -> Result<Vec<String>, FileError> {
        if is_saved_back(path) {
            return self.draft(document, path)?.write();
        }
        let document = self.prepared(document, path);
        let added = self
            .added()
            .find(|format| format.takes_over(&document, path));
        if let Some(format) = added.or(self.format_of(path)) {
            return format.export(&document, path);
        }
        let bare =
            (!interchange::keeps_outlines(&document, path)).then(|| without_outlines(&document));
        interchange::save(&bare.flatten().unwrap_or(document), path)
            .map_err(|error| self.with_added_extensions(path, error))
    }

    /// Makes the files of a format that [is saved back](is_saved_back), without writing them.
    pub fn draft(&self, document: &Document, path: &Path) -> Result<interchange::Draft, FileError> {
        interchange::draft(&self.prepared(document, path), path)
    }

    /// A copy of a document that the features have adjusted for an export to a path.
    fn prepared(&self, document: &Document, path: &Path) -> Document {
        let mut document = document.clone();
        self.added()
            .for_each(|format| format.before_export(&mut document, path));
        document
    }

    /// The path that Save writes for a document from another program's file, if it may write one.
    pub fn save_path(&self, document: &Document, path: &Path) -> Option<PathBuf> {
        if can_be_saved(path) {
            return Some(path.to_owned());
        }
        self.format_of(path)?.save_path(document, path)
    }

    /// Which of a document's linked files are copied into a file in the format of this extension.
    pub fn embedded_in(&self, path: &Path) -> Embeds {
        use interchange::Format::{Glb, Gltf, Godot, Json, Native, Png, Svg};
        match interchange::Format::from_path(path) {
            Some(Native) => Embeds::Document,
            // The JSON of a level has a GLB beside it.
            Some(Gltf | Glb | Json) => Embeds::MODEL,
            Some(Godot) => Embeds::Scene(&[InputRole::Texture, InputRole::TileSheet]),
            Some(Svg | Png) => Embeds::Scene(&[InputRole::TileSheet]),
            // The engine's other formats link to pictures.
            _ => self
                .format_of(path)
                .map_or(Embeds::Scene(&[]), Format::embeds),
        }
    }

    /// Adds the features' extensions to the list in the engine's error for an unknown extension.
    fn with_added_extensions(&self, path: &Path, mut error: FileError) -> FileError {
        if self.kind_of(path).is_none() {
            let extensions = self
                .added()
                .flat_map(Format::kinds)
                .flat_map(|kind| kind.extensions);
            error
                .cause
                .extend(extensions.map(|extension| format!(", .{extension}")));
        }
        error
    }
}

impl ForeignReader for Formats {
    fn read_link(&self, path: &Path) -> Option<Result<Document, FileError>> {
        (self.added().find_map(|format| format.read_link(path)))
            .or_else(|| interchange::READER.foreign.read_link(path))
    }
}

/// Whether a file's extension is one of Maquette's own.
pub fn is_native(path: &Path) -> bool {
    interchange::Format::from_path(path) == Some(interchange::Format::Native)
}

/// Whether a file's extension is that of another editor whose files Save changes in place.
pub fn is_saved_back(path: &Path) -> bool {
    interchange::Format::from_path(path).is_some_and(interchange::Format::is_saved_back)
}

/// Whether Save can write a document back to the other editor's file that it came from. A drawing
/// is written afresh, with all that was kept of it.
pub fn can_be_saved(path: &Path) -> bool {
    is_saved_back(path) || has_extension(path, "svg")
}

/// Whether a document was read from a file whose extension is written in another format, as with a
/// Tiled map named `.json`. Its importer lists such a file as a source, so that nothing replaces it.
pub fn is_misnamed(document: &Document) -> bool {
    let is_own = |source: &PathBuf| document.file().is_some_and(|own| is_same_file(own, source));
    document.sources().iter().any(is_own)
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

/// Whether a path goes through a file as if that were a folder, as to a model in an archive.
pub fn is_inside_a_file(path: &Path) -> bool {
    path.parent().is_some_and(Path::is_file)
}

/// Which of a document's linked files are copied into an output.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Embeds {
    /// Only what was imported into the document itself is embedded, as in a native file.
    Document,
    /// What was imported, the parts of instances, and the pictures that have one of these roles.
    Scene(&'static [InputRole]),
}

impl Embeds {
    /// A model has its textures in it, and no other pictures.
    pub const MODEL: Self = Self::Scene(&[InputRole::Texture]);

    /// A rendered picture shows everything.
    pub const RENDER: Self = Self::Scene(&[
        InputRole::Texture,
        InputRole::TileSheet,
        InputRole::Reference,
    ]);

    pub(crate) fn includes(self, document: &Document, input: &Input) -> bool {
        match (self, input.role) {
            (Self::Document, InputRole::Source) => input.named_by.as_deref() == document.file(),
            (Self::Document, _) => false,
            (Self::Scene(_), InputRole::Source | InputRole::Prefab) => true,
            (Self::Scene(pictures), role) => pictures.contains(&role),
        }
    }
}
