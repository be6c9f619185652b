//! Making a patch from the difference between two versions of a mod.

mod fields;
mod tables;
mod tokens;

use std::{collections::BTreeMap, fs, path::Path};

use maquette_scene::{FileError, Outputs, read_text};

use self::{
    fields::{field_changes, moved_list},
    tables::{depends_on, row_changes},
    tokens::Tokens,
};
use super::{
    CHANGES, FOLDER,
    contents::{APPENDED_TEXT, Contents, FIRST_APPENDED_STRREF, OVERRIDE},
    ini::{Ini, Section},
    values::STRREF,
};
use crate::{
    Installation,
    blueprint::blank::implied,
    formats::{Archive, ArchiveKind, Blob, Datum, Fault, Gff, ResName, Tlk, TwoDa, encode},
};

/// The first line of our `changes.ini`, by which an earlier export is told from somebody's own work.
const SIGNATURE: &str = "; Made by Maquette. Exporting the patch again replaces this file.";
const LISTS: [&str; 6] = [
    "TLKList",
    "InstallList",
    "2DAList",
    "GFFList",
    "CompileList",
    "SSFList",
];

/// A patch that has yet to be written.
#[derive(Debug, Default)]
pub struct Patch {
    /// What could not be put in it as it should be, as sentences.
    pub notes: Vec<String>,
    /// A line for each file that it changes or adds.
    pub summary: Vec<String>,
    ini: Ini,
    /// The files that go beside `changes.ini`, by name.
    files: BTreeMap<String, Blob>,
    tokens: Tokens,
}

/// A file that differs between the two versions.
struct Difference<'a> {
    /// The folder or the archive that it belongs in, from the game's folder.
    destination: String,
    name: String,
    old: Option<Blob>,
    /// The game's own version, if `old` may have other people's mods in it.
    original: Option<Blob>,
    new: &'a Blob,
}

impl Difference<'_> {
    /// The file to ship for an installer to change, if the player has none in `override`.
    fn fallback(&self) -> Option<&Blob> {
        self.original.as_ref().or(self.old.as_ref())
    }
}

impl Patch {
    /// The patch that turns one version into another. A file that `base` lacks is compared with the game's own.
    pub fn between(
        base: &Contents,
        mut edited: Contents,
        game: Option<&Installation>,
        title: &str,
    ) -> Result<Self, Fault> {
        let mut patch = Self::default();
        let (renamed, note) = base.pair_with(&mut edited, game);
        let base = renamed.as_ref().unwrap_or(base);
        patch.notes.extend(note);
        let settings = patch.ini.section_mut("Settings");
        let caption = title.replace(char::is_control, " ");
        for (key, value) in [
            ("FileExists", "1"),
            ("WindowCaption", &caption),
            ("ConfirmMessage", "N/A"),
            ("LogLevel", "3"),
            ("InstallerMode", "1"),
            ("BackupFiles", "1"),
            ("PlaintextLog", "1"),
        ] {
            settings.push(key, value);
        }
        LISTS
            .iter()
            .for_each(|list| _ = patch.ini.section_mut(list));
        patch.add_text(base, &edited, game)?;

        let (mut tables, mut others): (Vec<_>, Vec<_>) =
            loose_differences(base, &edited, game).partition(|it| it.name.ends_with(".2da"));
        patch.note_removed(
            base.loose
                .keys()
                .filter(|key| !edited.loose.contains_key(key))
                .map(|(_, name)| name.clone()),
        );
        tables.sort_by_key(|table| depends_on(&table.name).count());
        tables.iter().for_each(|table| patch.add_table(table));
        for (name, resources) in &edited.modules {
            others.extend(patch.add_module(name, base.modules.get(name), resources)?);
        }
        others.iter().for_each(|file| patch.add_file(file));
        let text = edited.talk_table.as_ref().or(edited.appended_text.as_ref());
        patch.add_talk_table(
            text.or(game.and_then(Installation::talk_table))
                .map_or(0, Tlk::language),
        )?;
        Ok(patch)
    }

    /// Whether the two versions were the same.
    pub fn is_empty(&self) -> bool {
        self.summary.is_empty()
    }

    /// Writes `tslpatchdata` in a folder. It replaces an earlier export, and nothing else.
    pub fn write(&self, folder: &Path) -> Result<(), FileError> {
        let (data, changes) = (folder.join(FOLDER), folder.join(FOLDER).join(CHANGES));
        let earlier = if changes.exists() {
            read_text(&changes)?
        } else {
            String::new()
        };
        let is_in_the_way = |name: &String| data.join(name).exists();
        if !earlier.starts_with(SIGNATURE)
            && (changes.exists() || self.files.keys().any(is_in_the_way))
        {
            return Err(FileError::new(
                &data,
                "it holds a patch that Maquette did not make: choose another folder",
            ));
        }
        fs::create_dir_all(&data)
            .map_err(|error| FileError::io(&data, "make this folder", &error))?;
        let mut outputs = Outputs::without_inputs(&changes);
        for (name, bytes) in &self.files {
            outputs.add(&data.join(name), bytes.to_vec())?;
        }
        // TSLPatcher shows this page, and does not start without it. The user may have rewritten it.
        if !data.join("info.rtf").exists() {
            outputs.add(
                &data.join("info.rtf"),
                br"{\rtf1\ansi This mod can be installed beside others.}".to_vec(),
            )?;
        }
        outputs.write(&encode(&format!("{SIGNATURE}\r\n\r\n{}", self.ini.write())))?;
        let earlier = Ini::parse(&earlier);
        let stale = earlier.values().filter(|name| {
            ResName::parse(name).is_some_and(|it| ResName::objection(it.stem()).is_none())
        });
        stale
            .filter(|&name| !self.files.contains_key(name))
            .for_each(|name| _ = fs::remove_file(data.join(name)));
        Ok(())
    }

    fn add_text(
        &mut self,
        base: &Contents,
        edited: &Contents,
        game: Option<&Installation>,
    ) -> Result<(), Fault> {
        let mut added = Vec::new();
        if let Some(new) = &edited.talk_table {
            let old = base
                .talk_table
                .as_ref()
                .or(game.and_then(Installation::talk_table));
            let old = old.ok_or_else(|| {
                Fault::new("there is no dialog.tlk to compare the edited one with")
            })?;
            let changed = old
                .entries()
                .zip(new.entries())
                .filter(|(old, new)| old != new)
                .count();
            if changed > 0 || new.entry_count() < old.entry_count() {
                self.notes.push("Entries of dialog.tlk that were changed or removed are left out, since a patch can only add to it.".to_owned());
            }
            added.extend((0..).zip(new.entries()).skip(old.entry_count()));
        }
        added.extend(
            edited
                .appended_text
                .iter()
                .flat_map(|table| (FIRST_APPENDED_STRREF..).zip(table.entries())),
        );
        for (strref, entry) in added {
            self.tokens.add_string(Some(strref), entry);
        }
        Ok(())
    }

    /// Ships the strings that the edits and the fields have added, in a language.
    fn add_talk_table(&mut self, language: u32) -> Result<(), Fault> {
        let count = self.tokens.texts.len();
        if count > 0 {
            (0..count).for_each(|index| {
                self.ini
                    .section_mut("TLKList")
                    .push(format!("{STRREF}{index}"), index)
            });
            self.summary.push(format!("adds to dialog.tlk: {count}"));
            let table = Tlk::empty(language).appended(&self.tokens.texts)?;
            self.files
                .insert(format!("{APPENDED_TEXT}.tlk"), table.bytes().clone());
        }
        Ok(())
    }

    fn add_table(&mut self, table: &Difference) {
        let (old, new) = (
            table.old.as_deref().map(TwoDa::read),
            TwoDa::read(table.new),
        );
        let changes = match (old, new) {
            (None, _) => return self.add_whole(table, None),
            (Some(Ok(old)), Ok(new)) if old == new => return,
            (Some(Ok(old)), Ok(new)) => row_changes(&table.name, &old, &new, &mut self.tokens),
            _ => Err("it cannot be read as a table".to_owned()),
        };
        match changes {
            Ok(sections) => {
                self.ini
                    .section_mut("2DAList")
                    .push_numbered("Table", &table.name);
                // Some tables have a wrong size in their headers, with which PyKotor reads them as blank.
                let rewritten = |bytes: &Blob| {
                    TwoDa::read(bytes)
                        .and_then(|table| table.write())
                        .map_or(bytes.clone(), Blob::from)
                };
                self.files.extend(
                    table
                        .fallback()
                        .map(|old| (table.name.clone(), rewritten(old))),
                );
                self.add_sections(table, sections);
            }
            Err(cause) => self.add_whole(table, Some(&cause)),
        }
    }

    /// Has the module installed as it was, unless the player has it. Returns what differs inside it.
    fn add_module<'a>(
        &mut self,
        name: &str,
        base: Option<&BTreeMap<ResName, Blob>>,
        edited: &'a BTreeMap<ResName, Blob>,
    ) -> Result<Vec<Difference<'a>>, Fault> {
        let (file, old) = (format!("{name}.mod"), base.unwrap_or(edited));
        if base == Some(edited) {
            return Ok(Vec::new());
        }
        let mut archive = Archive::new(ArchiveKind::Mod);
        old.iter()
            .for_each(|(name, bytes)| archive.set(name.clone(), bytes.clone()));
        let shipped = self.ship(&file, archive.write()?.into());
        self.install(
            "Modules",
            if base.is_some() { "File" } else { "Replace" },
            &shipped,
            &file,
        );
        self.summary
            .extend(base.is_none().then(|| format!("adds {file}")));
        self.note_removed(
            old.keys()
                .filter(|name| !edited.contains_key(name))
                .map(ResName::to_string),
        );
        // Even in a new module, a field that names a new row or string must be given its real number.
        let differing = edited.iter().filter(|&(name, new)| {
            base.is_none() && name.kind().is_gff() || old.get(name) != Some(new)
        });
        let difference = |(name, new): (&ResName, &'a Blob)| Difference {
            destination: format!("Modules\\{file}"),
            name: name.to_string(),
            old: old.get(name).cloned(),
            original: None,
            new,
        };
        Ok(differing.map(difference).collect())
    }

    fn add_file(&mut self, file: &Difference) {
        let kind = ResName::parse(&file.name)
            .map(|name| name.kind())
            .filter(|kind| kind.is_gff());
        let (old, new) = (
            Gff::read(file.old.as_ref().unwrap_or(file.new)),
            Gff::read(file.new),
        );
        let (Some(kind), Ok(old), Ok(new)) = (kind, old, new) else {
            if file.old.as_ref() != Some(file.new) {
                self.add_whole(file, None);
            }
            return;
        };
        let is_in_module = file.destination.ends_with(".mod");
        let shipped = self.free_name(&file.name);
        let (sections, is_whole) = match field_changes(
            &shipped,
            kind,
            &old.root,
            &new.root,
            &mut self.tokens,
        ) {
            Ok(sections) => {
                self.notes.extend(moved_list(&old.root, &new.root).map(|list| format!(
                        "{} has entries of {list} in a new order. A patch can only add at the end of a list, so it overwrites those places, and clashes with any other mod that does.",
                        file.name
                    )));
                (sections, file.old.is_none())
            }
            Err(cause) => {
                self.note_whole(file, &cause);
                (
                    field_changes(&shipped, kind, &new.root, &new.root, &mut self.tokens)
                        .unwrap_or_default(),
                    true,
                )
            }
        };
        if sections.first().is_none_or(|main| main.entries.is_empty()) {
            if is_whole {
                self.add_whole(file, None);
            }
            return;
        }
        // A file that the player lacks is taken from the patch, and then changed.
        if is_whole || !is_in_module {
            self.files.insert(
                shipped.clone(),
                file.fallback()
                    .filter(|_| !is_whole)
                    .unwrap_or(file.new)
                    .clone(),
            );
        }
        self.ini
            .section_mut("GFFList")
            .push_numbered(if is_whole { "Replace" } else { "File" }, &shipped);
        let sets_minus_one = |section: &Section| {
            section.items().any(|it| {
                it.value == "-1"
                    && matches!(new.root.at(&it.key.replace('\\', "/")), Some(Datum::I32(_)))
            })
        };
        if sets_minus_one(&sections[0]) {
            self.notes.push(format!(
                "{} has a field set to -1, which HoloPatcher can write and TSLPatcher cannot.",
                file.name
            ));
        }
        self.add_sections(file, sections);
        let main = self.ini.section_mut(&shipped);
        let options = [
            ("!Destination", &file.destination),
            ("!SourceFile", &shipped),
            ("!SaveAs", &file.name),
        ];
        let mut head = Section::new("");
        options
            .iter()
            .take(if shipped == file.name { 1 } else { 3 })
            .for_each(|(key, value)| head.push(key, value));
        head.push("!ReplaceFile", u8::from(is_whole));
        main.entries.splice(0..0, head.entries);
    }

    /// Adds the sections that change a file. The first is the file's own.
    fn add_sections(&mut self, file: &Difference, sections: Vec<Section>) {
        self.summary.push(format!(
            "edits {}\\{}: {}",
            file.destination,
            file.name,
            sections[0].entries.len()
        ));
        sections
            .into_iter()
            .for_each(|section| self.ini.add(section));
    }

    fn add_whole(&mut self, file: &Difference, cause: Option<&str>) {
        cause
            .into_iter()
            .for_each(|cause| self.note_whole(file, cause));
        let shipped = self.ship(&file.name, file.new.clone());
        self.install(&file.destination, "Replace", &shipped, &file.name);
        let what = if file.old.is_some() {
            "replaces"
        } else {
            "adds"
        };
        self.summary
            .push(format!("{what} {}\\{}", file.destination, file.name));
    }

    /// Lists a file of the patch for copying. `key` says whether it replaces one that is there.
    fn install(&mut self, destination: &str, key: &str, shipped: &str, name: &str) {
        let list = self.ini.section_mut("InstallList");
        if list.entries.iter().all(|entry| entry.value != destination) {
            list.push_numbered("install_folder", destination);
        }
        let folder = list
            .entries
            .iter()
            .find(|entry| entry.value == destination)
            .map(|entry| entry.key.clone());
        self.ini
            .section_mut(&folder.unwrap_or_default())
            .push_numbered(key, shipped);
        if shipped != name {
            let options = self.ini.section_mut(shipped);
            options.push("!SourceFile", shipped);
            options.push("!SaveAs", name);
        }
    }

    /// Puts a file in the patch, and returns the name that it has there.
    fn ship(&mut self, name: &str, bytes: Blob) -> String {
        let shipped = self.free_name(name);
        self.files.insert(shipped.clone(), bytes);
        shipped
    }

    /// A patch has one folder, while two modules may each have a file of one name.
    fn free_name(&self, name: &str) -> String {
        // An archive can give an entry any name, such as one that climbs out of a folder.
        let name = name.replace(
            |letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter),
            "_",
        );
        let mut names = [name.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{number}_{name}")));
        names
            .find(|name| !self.files.contains_key(name) && self.ini.section(name).is_none())
            .unwrap_or_default()
    }

    fn note_whole(&mut self, file: &Difference, cause: &str) {
        self.notes.push(format!(
            "{} goes in whole, and so replaces other mods' changes to it, because {cause}.",
            file.name
        ));
    }

    fn note_removed(&mut self, names: impl Iterator<Item = String>) {
        let names = Vec::from_iter(names);
        if let Some(first) = names.first() {
            self.notes.push(format!(
                "A patch cannot remove files, so these stay ({} in all, first: {first}).",
                names.len()
            ));
        }
    }
}

fn loose_differences<'a>(
    base: &'a Contents,
    edited: &'a Contents,
    game: Option<&'a Installation>,
) -> impl Iterator<Item = Difference<'a>> {
    edited
        .loose
        .iter()
        .filter_map(move |(key @ (destination, name), new)| {
            let of_game = || {
                Some(
                    game?
                        .find_packed(&[ResName::parse(name).filter(|_| destination == OVERRIDE)?])?
                        .1,
                )
            };
            let baseline = edited
                .baselines
                .get(name)
                .filter(|_| !base.loose.contains_key(key));
            // With nothing else to go by, a file is taken to have been edited from the installed one.
            let installed = || {
                let name = ResName::parse(name).filter(|name| name.kind().is_shared())?;
                game.and_then(|game| game.find(&name))
                    .filter(|bytes| bytes != new)
                    .or_else(|| Some(implied(&name)?.write().into()))
            };
            let old = base
                .loose
                .get(key)
                .or(baseline)
                .cloned()
                .or_else(of_game)
                .or_else(installed);
            (old.as_ref() != Some(new)).then(|| Difference {
                destination: destination.clone(),
                name: name.clone(),
                original: baseline.and_then(|_| of_game()),
                old,
                new,
            })
        })
}
