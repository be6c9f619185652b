//! Opening a resource in another program, as a temporary file, and reading back what that saves.

use std::{fs, path::PathBuf, thread};

use maquette_kotor::formats::{ResName, ResType};
use maquette_scene::{FileError, read_bytes};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    files::{watching::look_at_files, work::or_alert},
    tab_file::TabId,
};
use tempfile::TempDir;

use super::edits::KotorChange;
use crate::{
    commands::change_module,
    formats::library_for,
    settings::KotorSettings,
    state::{Kotor, ModuleState},
};

pub struct ExternalFile {
    tab: TabId,
    /// The resources in the folder. The program is given the first, and a script has both its
    /// source and its compiled form.
    names: Vec<ResName>,
    folder: TempDir,
}

impl ExternalFile {
    fn files(&self) -> impl Iterator<Item = (&ResName, PathBuf)> {
        self.names
            .iter()
            .map(|name| (name, self.folder.path().join(name.to_string())))
    }
}

impl Kotor {
    pub fn external_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.external_files
            .iter()
            .flat_map(ExternalFile::files)
            .map(|(_, path)| path)
    }
}

pub fn edit_externally(bench: &mut Workbench, name: ResName) {
    let formats = bench.formats.clone();
    // An archive can give an entry any name, such as one that climbs out of a folder.
    if let Some(objection) = ResName::objection(name.stem()) {
        return bench.alert("It cannot be opened", format!("“{name}” {objection}."));
    }
    let Some(tab) = bench.tab() else { return };
    let (id, document, library) = (
        tab.id,
        tab.document().clone(),
        tab.state::<ModuleState>().library.clone(),
    );
    let known = bench
        .state::<Kotor>()
        .external_files
        .iter()
        .position(|external| external.tab == id && external.names.contains(&name));
    // Reuse the folder, since the program may still have the file open.
    let folder = known.map(|index| {
        bench
            .state_mut::<Kotor>()
            .external_files
            .remove(index)
            .folder
    });
    bench.jobs
        .write(format!("Opening {name}"), bench.now, move || {
            let library = library_for(&formats, &document, library);
            let is_script = [ResType::NSS, ResType::NCS].contains(&name.kind());
            let mut names = if is_script {
                vec![
                    ResType::NSS.named(name.stem()),
                    ResType::NCS.named(name.stem()),
                ]
            } else {
                vec![name.clone()]
            };
            names.sort_by_cached_key(|name| library.get(name).is_none());
            let is_new = is_script && library.get(&names[0]).is_none();
let write = || {
                let failed =
                    |error| FileError::io(&std::env::temp_dir(), "write in it", &error);
                let external = ExternalFile {
                    tab: id,
                    names,
                    folder: folder
                        .map_or_else(|| TempDir::with_prefix("maquette-"), Ok)
                        .map_err(failed)?,
                };
                // A script that does not exist yet starts as an empty source.
                for (index, (name, path)) in external.files().enumerate() {
                    match library.get(name) {
                        Some(bytes) => fs::write(path, &*bytes).map_err(failed)?,
                        None if index > 0 => {}
                        None if is_script => fs::write(path, "").map_err(failed)?,
                        None => {
                            return Err(FileError::new(
                                name.to_string().as_ref(),
                                "it is in neither the module nor the game",
                            ));
                        }
                    }
                }
                Ok(external)
            };
            or_alert(write(), format!("Cannot open {name}"), move |bench, external| {
if is_new { bench.toast(Severity::Warning, format!("The script {} cannot be found, so this starts a new one of that name.", name.stem())); }
start_external_editor(bench, external);
})
        });
}

/// Starts the other program. The files are looked at first, so that its first save is seen as a
/// change.
fn start_external_editor(bench: &mut Workbench, external: ExternalFile) {
    let (file, command) = (
        external
            .files()
            .next()
            .map(|(_, path)| path)
            .unwrap_or_default(),
        bench.settings.section::<KotorSettings>().editor_command,
    );
    bench.state_mut::<Kotor>().external_files.push(external);
    look_at_files(bench);
    bench.jobs.write(String::new(), bench.now, move || {
        let started = maquette_kotor::open_with(&command, &file)
            .map(|mut running| thread::spawn(move || running.wait()));
        let started =
            started.map_err(|cause| format!("{cause}. Choose a program in Settings, under KotOR."));
        or_alert(started, "Cannot start your editor".to_owned(), |_, _| {})
    });
}

pub fn read_back(bench: &mut Workbench, changed: &[PathBuf]) {
    let open = Vec::from_iter(bench.tabs.iter().map(|tab| tab.id));
    bench
        .state_mut::<Kotor>()
        .external_files
        .retain(|external| open.contains(&external.tab));
    let files = bench
        .state::<Kotor>()
        .external_files
        .iter()
        .flat_map(|external| {
            external
                .files()
                .map(|(name, path)| (external.tab, name.clone(), path))
        });
    for (id, name, path) in Vec::from_iter(files.filter(|(.., path)| changed.contains(path))) {
        let Some(tab) = bench.find(id) else { continue };
        let formats = bench.formats.clone();
        let (document, library) = (
            tab.document().clone(),
            tab.state::<ModuleState>().library.clone(),
        );
        bench
            .jobs
            .read(format!("Reading {name}"), bench.now, move |_| {
                let read = read_bytes(&path);
                // Opening a resource again writes its file again, and some programs save what they
                // have not changed.
                let known = library_for(&formats, &document, library).get(&name);
                if read
                    .as_ref()
                    .is_ok_and(|bytes| **bytes == *known.as_deref().unwrap_or_default())
                {
                    return Box::new(|_| {});
                }
                or_alert(read, format!("Cannot read {name}"), move |bench, bytes| {
                    match change_module(bench, id, KotorChange::Replace(name.clone(), bytes.into()))
                    {
                        Ok(()) => bench.toast(Severity::Info, format!("Read {name} back")),
                        Err(cause) => bench.alert(&format!("{name} was not read back"), cause),
                    }
                })
            });
    }
}
