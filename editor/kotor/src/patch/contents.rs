//! One version of a mod: its files, each with the place in the game that it belongs in.

use std::{collections::BTreeMap, path::Path};

use maquette_scene::{Document, FileError, Progress, Reader, read_bytes};

use crate::{
    Installation, Library, Note,
    assembly::{Packer, Purpose, assemble},
    build::vet,
    folder,
    formats::{Blob, ResName, ResType, Tlk},
    is_module,
    library::ResourceOrigin,
    module::Stopped,
    save::archive_kind,
    side_file,
};

/// The resref of the talk table in which a module keeps the text that it adds to the game's.
pub const APPENDED_TEXT: &str = "append";
/// The number by which a module knows the first entry of that table. It is far past the game's own, so
/// it stays the same however many mods the game has. A patch replaces it with the real one.
pub const FIRST_APPENDED_STRREF: i32 = 1_000_000;

pub(super) const OVERRIDE: &str = "Override";
/// The folders of a game that mods put loose files in, besides [`OVERRIDE`].
const FOLDERS: [&str; 6] = [
    "lips",
    "movies",
    "streammusic",
    "streamsounds",
    "streamvoice",
    "streamwaves",
];

/// The files of a module, or of a folder that is laid out as the game's or as its `override`.
#[derive(Clone, Debug, Default)]
pub struct Contents {
    /// The loose files, by their folder from the game's and their name in lower case.
    pub(super) loose: BTreeMap<(String, String), Blob>,
    /// The resources of each module, by its name.
    pub(super) modules: BTreeMap<String, BTreeMap<ResName, Blob>>,
    /// A whole `dialog.tlk`.
    pub(super) talk_table: Option<Tlk>,
    /// The table of [appended text](APPENDED_TEXT).
    pub(super) appended_text: Option<Tlk>,
    /// What some of the loose files were before they were edited, by their names, where that is known.
    pub(super) baselines: BTreeMap<String, Blob>,
    is_folder: bool,
}

impl Contents {
    /// Reads a module or a folder.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let mut contents = Self::default();
        if path.is_dir() {
            contents.is_folder = true;
            contents.read_folder(path, OVERRIDE, 0)?;
        } else if archive_kind(path).is_some() {
            contents.read_module(path)?;
        } else {
            read_bytes(path)?;
            return Err(FileError::new(path, "it is neither a module nor a folder"));
        }
        Ok(contents)
    }

    /// The module that a document is, or would be built as under a name.
    pub fn of_document(
        document: &Document,
        library: &Library,
        name: &str,
        progress: &Progress,
        log: &mut dyn FnMut(Note),
    ) -> Result<Self, FileError> {
        let (library, path) = (
            library.refreshed(document),
            Path::new(name).with_extension("mod"),
        );
        let mut packer = Packer::new(&library, log);
        vet(document, &mut packer, &path, None)?;
        let purpose = if is_module(document) {
            Purpose::Save
        } else {
            Purpose::Build
        };
        assemble(document, &mut packer, name, None, purpose, progress)
            .map_err(|Stopped(cause)| FileError::new(&path, cause))?;
        packer.add_loose_files(std::iter::empty());
        let mut contents = Self::default();
        contents.note_baselines(document);
        contents.add_module(
            name,
            library
                .own
                .clone()
                .into_iter()
                .chain(packer.files)
                .collect(),
            &path,
        )?;
        Ok(contents)
    }

    /// Gives two versions of one module the same name, if they have different ones. That is this version's,
    /// unless the game has only the edited one's. Returns this version if it was renamed, and a note.
    pub(super) fn pair_with(
        &self,
        edited: &mut Self,
        game: Option<&Installation>,
    ) -> (Option<Self>, Option<String>) {
        let name_of = |it: &Self| it.modules.keys().next().filter(|_| !it.is_folder).cloned();
        let Some((own, other)) = name_of(self)
            .zip(name_of(edited))
            .filter(|(own, other)| own != other)
        else {
            return (None, None);
        };
        let is_installed = |name: &str| game.is_some_and(|game| game.module(name).is_some());
        let name = if is_installed(&other) && !is_installed(&own) {
            other
        } else {
            own
        };
        let mut base = self.clone();
        for modules in [&mut base.modules, &mut edited.modules] {
            *modules = std::mem::take(modules)
                .into_values()
                .map(|resources| (name.clone(), resources))
                .collect();
        }
        let note =
            format!("The two files have different names, and the patch changes the module {name}.");
        (Some(base), Some(note))
    }

    fn note_baselines(&mut self, document: &Document) {
        let baselines = ResourceOrigin::Baseline.resources(document);
        self.baselines
            .extend(baselines.map(|(name, bytes)| (name.to_string(), bytes)));
    }

    /// `destination` is where the folder's own files belong.
    fn read_folder(
        &mut self,
        path: &Path,
        destination: &str,
        depth: usize,
    ) -> Result<(), FileError> {
        for entry in folder::entries(path) {
            let name = entry
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase();
            let is_in_modules = destination == "modules" || depth == 0;
            match (entry.is_dir(), ResType::of_path(&entry)) {
                _ if name.starts_with('.') => {}
                (true, _) if depth == 0 && (name == "modules" || FOLDERS.contains(&&*name)) => {
                    self.read_folder(&entry, &name, 1)?
                }
                (true, _)
                    if depth == 0 && name == "override"
                        || depth > 0 && depth < 5 && destination == OVERRIDE =>
                {
                    self.read_folder(&entry, OVERRIDE, depth + 1)?;
                }
                (true, _) if depth > 0 && depth < 5 && destination != "modules" => {
                    self.read_folder(&entry, &format!("{destination}\\{name}"), depth + 1)?;
                }
                (true, _) => {}
                (_, Some(ResType::TLK)) if name == "dialog.tlk" => {
                    self.talk_table = Some(
                        Tlk::read(read_bytes(&entry)?.into())
                            .map_err(|fault| fault.in_file(&entry))?,
                    );
                }
                // The game loads a `.mod` in place of the RIMs of its name.
                (_, Some(ResType::MOD)) if is_in_modules => self.read_module(&entry)?,
                (_, Some(ResType::RIM))
                    if is_in_modules
                        && !name.ends_with("_s.rim")
                        && !self.modules.contains_key(&folder::stem(&entry)) =>
                {
                    self.read_module(&entry)?;
                }
                (
                    _,
                    Some(
                        ResType::RIM
                        | ResType::ERF
                        | ResType::KEY
                        | ResType::BIF
                        | ResType::TXT
                        | ResType::TLK,
                    ),
                ) => {}
                (_, None) if destination == OVERRIDE || destination == "modules" => {}
                _ => {
                    _ = self
                        .loose
                        .insert((destination.to_owned(), name), read_bytes(&entry)?.into())
                }
            }
        }
        Ok(())
    }

    fn read_module(&mut self, path: &Path) -> Result<(), FileError> {
        let (stem, side) = (folder::stem(path), side_file::path_for(path));
        if side.exists() {
            self.note_baselines(&Reader::NATIVE.load(&side, &Progress::default())?);
        }
        self.add_module(
            stem.strip_suffix("_s").unwrap_or(&stem),
            Library::of_file(path, None)?.own,
            path,
        )
    }

    /// The game reads its tables, its text and its journal from no module, so those go where it does read them.
    fn add_module(
        &mut self,
        name: &str,
        mut resources: BTreeMap<ResName, Blob>,
        path: &Path,
    ) -> Result<(), FileError> {
        if let Some(bytes) = resources.remove(&ResType::TLK.named(APPENDED_TEXT)) {
            self.appended_text = Some(Tlk::read(bytes).map_err(|fault| fault.in_file(path))?);
        }
        let shared = resources.extract_if(.., |name, _| name.kind().is_shared());
        self.loose
            .extend(shared.map(|(name, bytes)| ((OVERRIDE.to_owned(), name.to_string()), bytes)));
        self.modules.insert(name.to_lowercase(), resources);
        Ok(())
    }
}
