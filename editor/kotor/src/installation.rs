//! An installed game, and the order in which it looks for a resource.

mod discovery;
mod index;

use std::{
    collections::BTreeMap,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    sync::OnceLock,
};

use maquette_scene::{FileError, read_bytes};
use rustc_hash::FxHashMap;

pub use self::{
    discovery::discover,
    index::{Category, Index, Listing},
};
use crate::{
    folder,
    formats::{Blob, Game, Key, ResName, ResType, Tlk, read_contents, read_range},
};

const KEY: &str = "chitin.key";
/// Where each port keeps its data, from the folder that it is installed in.
const DATA_FOLDERS: [&str; 5] = [
    "steamassets",
    "Contents/Assets",
    "Contents/GameData",
    "Knights of the Old Republic.app/Contents/Assets",
    "KOTOR2.app/Contents/GameData",
];
const SIGNS_OF_THE_SEQUEL: [&str; 5] = [
    "swkotor2.exe",
    "swkotor2.ini",
    "streamvoice",
    "modules/001ebo.rim",
    "modules/001ebo_dlg.erf",
];
/// They are searched in this order, after the module and before the KEY.
const PACKS: [&str; 5] = [
    "patch.erf",
    "texturepacks/swpc_tex_tpa.erf",
    "texturepacks/swpc_tex_tpb.erf",
    "texturepacks/swpc_tex_tpc.erf",
    "texturepacks/swpc_tex_gui.erf",
];

/// It holds tables of contents only. Open it again to notice new files.
pub struct Installation {
    root: PathBuf,
    game: Game,
    key_file: PathBuf,
    overrides: BTreeMap<ResName, PathBuf>,
    packs: Vec<(PathBuf, FxHashMap<ResName, Range<usize>>)>,
    /// Each BIF's name, and its file if that is there.
    bifs: Vec<(String, Option<PathBuf>)>,
    keys: FxHashMap<ResName, (usize, usize)>,
    faults: Vec<String>,
    talk_table: OnceLock<Option<Tlk>>,
}

impl Installation {
    /// Takes the folder that has `chitin.key`, or the one that a port is installed in.
    pub fn open(folder: &Path) -> Result<Self, FileError> {
        let key_file = key_under(&folder::absolute(folder)).ok_or_else(|| {
            FileError::new(
                folder,
                "it is not an installation of KotOR: there is no chitin.key in it",
            )
        })?;
        let root = folder::around(&key_file);
        let key = Key::read(&read_bytes(&key_file)?).map_err(|fault| fault.in_file(&key_file))?;
        let is_sequel = SIGNS_OF_THE_SEQUEL
            .iter()
            .any(|sign| folder::find(&root, sign).is_some());
        let bifs = Vec::from_iter(
            key.bifs
                .into_iter()
                .map(|name| (name.clone(), folder::find(&root, &name))),
        );
        let (mut packs, mut faults) = (Vec::new(), Vec::new());
        let lost = Vec::from_iter(bifs.iter().filter(|(_, file)| file.is_none()));
        if let Some((first, _)) = lost.first() {
            faults.push(format!(
                "{} of its {} BIF files are not there, such as {first}",
                lost.len(),
                bifs.len()
            ));
        }
        for path in PACKS.iter().filter_map(|pack| folder::find(&root, pack)) {
            match read_contents(&path) {
                Ok(contents) => packs.push((path, contents.into_iter().rev().collect())),
                Err(error) => faults.push(error.to_string()),
            }
        }
        // Only the second game looks in the folders inside this one.
        let overrides = folder::find(&root, "override")
            .map(|folder| folder::resources(&folder, if is_sequel { 4 } else { 0 }));
        Ok(Self {
            game: if is_sequel { Game::K2 } else { Game::K1 },
            overrides: overrides.unwrap_or_default(),
            keys: key
                .entries
                .into_iter()
                .map(|(name, bif, entry)| (name, (bif, entry)))
                .collect(),
            talk_table: OnceLock::new(),
            root,
            key_file,
            packs,
            bifs,
            faults,
        })
    }

    /// The folder of the installation that a file is a part of.
    pub fn around(file: &Path) -> Option<PathBuf> {
        let file = fs::canonicalize(file).unwrap_or_else(|_| folder::absolute(file));
        file.ancestors()
            .skip(1)
            .take(3)
            .find(|above| folder::find(above, KEY).is_some())
            .map(Path::to_owned)
    }

    /// The folder that has `chitin.key`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Which game it is.
    pub fn game(&self) -> Game {
        self.game
    }

    /// What it lacks, or has in a damaged state.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// Where its modules are, or would go.
    pub fn modules_folder(&self) -> PathBuf {
        folder::find(&self.root, "modules").unwrap_or_else(|| self.root.join("modules"))
    }

    /// The file that the game loads for each module: its `.mod`, or without that its `.rim`.
    pub fn modules(&self) -> Vec<PathBuf> {
        let files = folder::resources(&self.modules_folder(), 0);
        let is_loaded = |name: &ResName| match name.kind() {
            ResType::MOD => true,
            ResType::RIM => {
                !name.stem().ends_with("_s")
                    && !files.contains_key(&ResType::MOD.named(name.stem()))
            }
            _ => false,
        };
        files
            .iter()
            .filter(|(name, _)| is_loaded(name))
            .map(|(_, path)| path.clone())
            .collect()
    }

    /// The file of the module with this warp code.
    pub fn module(&self, name: &str) -> Option<PathBuf> {
        self.modules()
            .into_iter()
            .find(|path| folder::stem(path).eq_ignore_ascii_case(name))
    }

    /// The file in `override/` that the game takes in place of any other resource of this name.
    pub fn override_of(&self, name: &ResName) -> Option<&Path> {
        self.overrides.get(name).map(PathBuf::as_path)
    }

    /// A resource as the game finds it outside any module.
    pub fn find(&self, name: &ResName) -> Option<Blob> {
        let loose = self
            .override_of(name)
            .and_then(|path| read_bytes(path).ok());
        loose
            .map(Blob::from)
            .or_else(|| Some(self.find_packed(std::slice::from_ref(name))?.1))
    }

    /// Its `dialog.tlk`, which is read when it is first asked for.
    pub fn talk_table(&self) -> Option<&Tlk> {
        let read = || {
            Tlk::read(
                read_bytes(&folder::find(&self.root, "dialog.tlk")?)
                    .ok()?
                    .into(),
            )
            .ok()
        };
        self.talk_table.get_or_init(read).as_ref()
    }

    /// Some text of `dialog.tlk`.
    pub fn text(&self, strref: i32) -> Option<String> {
        self.talk_table()?.text(strref)
    }

    pub(crate) fn key_file(&self) -> &Path {
        &self.key_file
    }

    pub(crate) fn has(&self, name: &ResName) -> bool {
        self.overrides.contains_key(name)
            || self.keys.contains_key(name)
            || self.packs.iter().any(|(_, pack)| pack.contains_key(name))
    }

    /// The first of some resources that the texture packs and the BIFs have.
    pub(crate) fn find_packed(&self, names: &[ResName]) -> Option<(ResName, Blob)> {
        let in_pack = self.packs.iter().find_map(|(path, pack)| {
            names
                .iter()
                .find_map(|name| Some((name, read_range(path, pack.get(name)?.clone()).ok()?)))
        });
        let (name, bytes) = in_pack.or_else(|| {
            names.iter().find_map(|name| {
                let &(bif, entry) = self.keys.get(name)?;
                Some((
                    name,
                    Key::read_entry(self.bifs.get(bif)?.1.as_ref()?, entry).ok()?,
                ))
            })
        })?;
        Some((name.clone(), bytes.into()))
    }
}

impl std::fmt::Debug for Installation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Installation({})", self.root.display())
    }
}

/// The archives that the game loads together with a RIM, starting with the one that has the area.
pub(crate) fn module_files(path: &Path) -> Vec<PathBuf> {
    let stem = folder::stem(path);
    let stem = stem.strip_suffix("_s").unwrap_or(&stem);
    let companions = [".rim", "_s.rim", "_dlg.erf"]
        .map(|ending| folder::find(&folder::around(path), &format!("{stem}{ending}")));
    if ResType::of_path(path) == Some(ResType::RIM) && path.is_file() {
        companions.into_iter().flatten().collect()
    } else {
        vec![path.to_owned()]
    }
}

fn key_under(folder: &Path) -> Option<PathBuf> {
    folder::find(folder, KEY).or_else(|| {
        DATA_FOLDERS
            .iter()
            .find_map(|data| folder::find(folder, &format!("{data}/{KEY}")))
    })
}
