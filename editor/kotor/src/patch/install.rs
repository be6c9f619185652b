//! Installing a patch into a game.
//!
//! Every change is first made in memory, so a patch that fails anywhere changes nothing.

mod fields;
mod game_files;
mod memory;
mod tables;

use std::path::{Path, PathBuf};

use maquette_nwscript::{Compiler, Engine, Source};
use maquette_scene::{FileError, Progress, decode_text, read_bytes, read_text};

pub(super) use self::tables::ROW_KEYS;
use self::{game_files::GameFiles, memory::Memory};
use super::{
    CHANGES, FOLDER, backup,
    contents::{APPENDED_TEXT, OVERRIDE},
    ini::{Entry, Ini, Section},
    values::STRREF,
};
use crate::{
    Installation, ROUTINES, folder,
    formats::{Blob, Fault, Gff, ResName, ResType, Tlk, TwoDa},
};

/// The sounds of a sound set, in the order of its file.
const SOUNDS: &str = "Battlecry 1,Battlecry 2,Battlecry 3,Battlecry 4,Battlecry 5,Battlecry 6,Selected 1,Selected 2,\
    Selected 3,Attack 1,Attack 2,Attack 3,Pain 1,Pain 2,Low health,Death,Critical hit,Target immune,Place mine,\
    Disarm mine,Stealth on,Search,Pick lock start,Pick lock fail,Pick lock done,Leave party,Rejoin party,Poisoned";

/// A patch that has been installed.
#[derive(Clone, Debug, PartialEq)]
pub struct Installed {
    /// What the patch calls itself.
    pub title: String,
    /// The files that were written, from the game's folder.
    pub files: Vec<PathBuf>,
}

/// Gives the bytes of a file as its section changes them.
type FileChange = fn(&Ini, &Section, &[u8], &mut Memory) -> Result<Vec<u8>, Fault>;

struct Installer<'a> {
    /// The patch's folder.
    data: &'a Path,
    ini: &'a Ini,
    game: GameFiles,
    memory: Memory,
}

/// One file that a patch lists, with the options of its section.
struct Listed<'a> {
    entry: &'a Entry,
    section: Option<&'a Section>,
    /// Its path in the patch's folder.
    source: String,
    /// The folder or the archive that it goes in, and its name there.
    destination: &'a str,
    name: &'a str,
    replaces: bool,
}

/// Installs a patch into the game in a folder, and keeps what it replaces for [`uninstall`](super::uninstall).
///
/// `patch` is its `changes.ini`, or a folder that has that or `tslpatchdata` in it. An earlier installation
/// from the same place is taken out first.
pub fn install(patch: &Path, game: &Path, progress: &Progress) -> Result<Installed, FileError> {
    let inside = [format!("{FOLDER}/{CHANGES}"), CHANGES.to_owned()];
    let changes = inside
        .iter()
        .find_map(|relative| folder::find(patch, relative))
        .unwrap_or(patch.to_owned());
    let ini = Ini::parse(&read_text(&changes)?);
    let was_installed = backup::take_out_earlier(game, &changes)?;
    apply(&ini, &changes, game, progress).map_err(|error| match was_installed {
        true => FileError::new(
            game,
            format!("the patch's earlier version was taken out, and this one failed: {error}"),
        ),
        false => error,
    })
}

fn apply(
    ini: &Ini,
    changes: &Path,
    game: &Path,
    progress: &Progress,
) -> Result<Installed, FileError> {
    let data = folder::around(changes);
    let mut installer = Installer {
        data: &data,
        ini,
        game: GameFiles::new(game),
        memory: Memory::default(),
    };
    let steps = [
        Installer::check_settings,
        Installer::add_text,
        Installer::copy_files,
        Installer::change_tables,
        Installer::change_fields,
        Installer::compile_scripts,
        Installer::change_sound_sets,
    ];
    for (done, step) in steps.iter().enumerate() {
        progress
            .report(done as f32 / steps.len() as f32)
            .map_err(|stop| FileError::new(changes, stop))?;
        step(&mut installer).map_err(|fault| fault.in_file(changes))?;
    }
    let files = installer
        .game
        .finish()
        .map_err(|fault| fault.in_file(changes))?;
    if files.is_empty() {
        return Err(FileError::new(changes, "it changes nothing in this game"));
    }
    let caption = ini
        .section("Settings")
        .and_then(|settings| settings.get("WindowCaption"));
    let title = caption
        .filter(|caption| !caption.is_empty())
        .unwrap_or("A patch")
        .to_owned();
    backup::write_with_backup(game, &title, changes, &files)?;
    Ok(Installed {
        title,
        files: files.into_keys().collect(),
    })
}

impl<'a> Installer<'a> {
    fn check_settings(&mut self) -> Result<(), Fault> {
        if let Some(entry) = self.ini.list("HACKList").next() {
            return Err(entry.fault("this patch edits compiled scripts by their bytes, which Maquette does not do: use HoloPatcher"));
        }
        let settings = self.ini.section("Settings");
        match settings
            .and_then(|settings| settings.entry("Required"))
            .filter(|entry| !entry.value.is_empty())
        {
            Some(entry)
                if self
                    .game
                    .get(OVERRIDE, &entry.value)
                    .map_err(|cause| entry.fault(cause))?
                    .is_none() =>
            {
                let advice = settings
                    .and_then(|settings| settings.get("RequiredMsg"))
                    .unwrap_or_default();
                Err(entry
                    .fault(format!("the game needs {} first. {advice}", entry.value).trim_end()))
            }
            _ => Ok(()),
        }
    }

    fn add_text(&mut self) -> Result<(), Fault> {
        let Some(first) = self.ini.list("TLKList").next() else {
            return Ok(());
        };
        let read = |bytes| Tlk::read(bytes).map_err(|fault| first.fault(fault));
        let added = read(
            self.shipped(&format!("{APPENDED_TEXT}.tlk"))
                .map_err(|cause| first.fault(cause))?,
        )?;
        let table = self
            .game
            .get("", "dialog.tlk")
            .map_err(|cause| first.fault(cause))?;
        let table = read(table.ok_or_else(|| first.fault("the game has no dialog.tlk"))?)?;
        let mut entries = Vec::new();
        for entry in self.ini.list("TLKList") {
            let token = entry.number_after(STRREF).ok_or_else(|| {
                entry.fault("only adding to dialog.tlk is supported: use HoloPatcher")
            })?;
            let text = entry
                .value
                .parse()
                .ok()
                .and_then(|index| added.entry(index));
            self.memory
                .strings
                .insert(token, table.entry_count() + entries.len());
            entries.push(
                text.ok_or_else(|| {
                    entry.fault(format!("append.tlk has no entry {}", entry.value))
                })?,
            );
        }
        let grown = table
            .appended(&entries)
            .map_err(|fault| first.fault(fault))?;
        self.game
            .put("", "dialog.tlk", grown.bytes().clone())
            .map_err(|cause| first.fault(cause))
    }

    fn copy_files(&mut self) -> Result<(), Fault> {
        for folder in self.ini.list("InstallList") {
            for file in self.listed(&folder.key, &folder.value) {
                let mut copy = || -> Result<(), String> {
                    if file.replaces || self.game.get(file.destination, file.name)?.is_none() {
                        self.game
                            .put(file.destination, file.name, self.shipped(&file.source)?)?;
                    }
                    Ok(())
                };
                copy().map_err(|cause| file.entry.fault(cause))?;
            }
        }
        Ok(())
    }

    fn change_tables(&mut self) -> Result<(), Fault> {
        self.change_each("2DAList", |ini, section, bytes, memory| {
            let mut table = TwoDa::read(bytes)?;
            tables::change(ini, section, &mut table, memory)?;
            table.write()
        })
    }

    fn change_fields(&mut self) -> Result<(), Fault> {
        self.change_each("GFFList", |ini, section, bytes, memory| {
            let mut gff = Gff::read(bytes)?;
            fields::change(ini, section, &mut gff.root, memory)?;
            let bytes = gff.write();
            Gff::read(&bytes).map(|_| bytes)
        })
    }

    fn change_sound_sets(&mut self) -> Result<(), Fault> {
        self.change_each("SSFList", |_, section, bytes, memory| {
            let start = bytes
                .strip_prefix(b"SSF V1.1")
                .and_then(|rest| rest.first_chunk());
            let start =
                u32::from_le_bytes(*start.ok_or_else(|| Fault::new("it is not a sound set"))?)
                    as usize;
            let mut bytes = bytes.to_vec();
            for entry in section.items() {
                let place = SOUNDS
                    .split(',')
                    .position(|sound| sound.eq_ignore_ascii_case(&entry.key));
                let slot =
                    place.and_then(|place| bytes.get_mut(start + 4 * place..start + 4 * place + 4));
                let strref = memory
                    .expand(entry)?
                    .parse::<i32>()
                    .map_err(|cause| entry.fault(cause))?;
                slot.ok_or_else(|| entry.fault("a sound set has no such sound"))?
                    .copy_from_slice(&strref.to_le_bytes());
            }
            Ok(bytes)
        })
    }

    /// Changes each file of a list. One that the game lacks, or that is to be replaced, starts as the patch's.
    fn change_each(&mut self, list: &str, change: FileChange) -> Result<(), Fault> {
        for file in self.listed(list, OVERRIDE) {
            let blame = |cause: String| file.entry.fault(cause);
            let known = self
                .game
                .get(file.destination, file.name)
                .map_err(blame)?
                .filter(|_| !file.replaces);
            let bytes = known
                .map_or_else(|| self.shipped(&file.source), Ok)
                .map_err(blame)?;
            let section = file
                .section
                .map_or_else(|| self.ini.named_by(file.entry), Ok)?;
            let changed = change(self.ini, section, &bytes, &mut self.memory);
            let changed = changed.map_err(|fault| {
                if fault.line.is_some() {
                    fault
                } else {
                    blame(format!("{}: {fault}", file.name))
                }
            })?;
            self.game
                .put(file.destination, file.name, changed.into())
                .map_err(blame)?;
        }
        Ok(())
    }

    fn compile_scripts(&mut self) -> Result<(), Fault> {
        let scripts = self.listed("CompileList", OVERRIDE);
        let Some(first) = scripts.first() else {
            return Ok(());
        };
        let (game, data, memory) = (
            Installation::open(self.game.root()).ok(),
            self.data,
            &self.memory,
        );
        let read = |path: &str| {
            let of_game = || Some(game.as_ref()?.find(&ResName::parse(path)?)?.to_vec());
            let bytes = folder::find(data, path)
                .and_then(|file| read_bytes(&file).ok())
                .or_else(of_game)?;
            Some(Source::new(path, memory.fill_in(decode_text(bytes))))
        };
        let find = |stem: &str| read(&format!("{stem}.nss"));
        let routines = find(ROUTINES).ok_or_else(|| {
            first
                .entry
                .fault("neither the patch nor the game has nwscript.nss")
        })?;
        let mut compiler = Compiler::new(
            Engine::new(routines)
                .map_err(|error| first.entry.fault(error))?
                .into(),
        );
        for script in &scripts {
            let blame = |cause: String| script.entry.fault(cause);
            let source = read(&script.source)
                .ok_or_else(|| blame(format!("the patch has no {}", script.source)))?;
            let compiled = compiler.compile(source, &find);
            compiled
                .error()
                .map_or(Ok(()), |error| Err(blame(error.to_string())))?;
            let name = ResType::NCS
                .named(&folder::stem(Path::new(script.name)))
                .to_string();
            let is_wanted = script.replaces
                || self
                    .game
                    .get(script.destination, &name)
                    .map_err(blame)?
                    .is_none();
            if let Some(bytecode) = compiled.bytecode.filter(|_| is_wanted) {
                self.game
                    .put(script.destination, &name, bytecode.into())
                    .map_err(blame)?;
            }
        }
        Ok(())
    }

    /// The files that a section lists. They go to `usual` unless an option says otherwise.
    fn listed(&self, list: &str, usual: &'a str) -> Vec<Listed<'a>> {
        let (ini, list) = (self.ini, self.ini.section(list));
        let of_list = |keys: [&str; 2]| keys.iter().find_map(|key| list?.get(key));
        let listed = list.into_iter().flat_map(Section::items).map(|entry| {
            let section = ini.section(&entry.value);
            let option = |key| section?.get(key).filter(|value| !value.is_empty());
            let folder = option("!SourceFolder")
                .or(of_list(["!DefaultSourceFolder", "!SourceFolder"]))
                .unwrap_or(".");
            let source = format!("{folder}/{}", option("!SourceFile").unwrap_or(&entry.value))
                .replace('\\', "/");
            Listed {
                entry,
                section,
                source: source.trim_start_matches("./").to_owned(),
                destination: option("!Destination")
                    .or(of_list(["!DefaultDestination", "!Destination"]))
                    .unwrap_or(usual),
                name: option("!SaveAs")
                    .or(option("!Filename"))
                    .unwrap_or(&entry.value),
                replaces: option("!ReplaceFile")
                    .map_or(entry.starts_with("Replace"), |flag| flag == "1"),
            }
        });
        listed.collect()
    }

    /// A file of the patch, by its path in the patch's folder.
    fn shipped(&self, path: &str) -> Result<Blob, String> {
        let file =
            folder::find(self.data, path).ok_or_else(|| format!("the patch has no {path}"))?;
        read_bytes(&file)
            .map(Blob::from)
            .map_err(|error| error.to_string())
    }
}
