//! The commands for KotOR modules.
//!
//! A module is an ordinary level. What sets its tab apart is a library, through which it finds the
//! game's files.

pub mod making;
pub mod patches;
pub mod paths;
pub mod resources;
pub mod rooms;

use glam::Vec3;
use maquette_kotor::{Library, is_module};
use maquette_scene::{Document, FileError, Progress, Workspace};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::Command,
    edits::add::Primitive,
    error::{CommandResult, Reason, require},
    files::work::or_alert,
    tab::Tab,
    tab_file::TabId,
    viewport::picking::landing_of,
};

use crate::{
    edits::{KotorChange, KotorEdit},
    formats::library_for,
    state::ModuleState,
};

pub const IN_KIOSK: Reason = "A kiosk starts no other programs";

/// The active tab, if its document is a level and so can be a module.
pub fn level_tab(bench: &Workbench) -> Result<&Tab, Reason> {
    let tab = bench.require_tab()?;
    require(
        tab.document().workspace() == Workspace::Level,
        "Only a level can be a module",
    )
    .map(|()| tab)
}

fn has_library(bench: &Workbench) -> Result<(), Reason> {
    require(
        level_tab(bench)?.state::<ModuleState>().library.is_some(),
        "This level has nothing of KotOR's in it",
    )
}

impl Command for KotorChange {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_library(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change_module(bench, bench.require_tab()?.id, self.clone())
    }
}

/// The middle of the view, on the walkmesh. Each of the game's objects belongs there, as a creature does.
pub fn place_for_blueprint(bench: &Workbench) -> Vec3 {
    landing_of(bench, &Primitive::Object("creature".to_owned()), None)
}

/// Does something with the active tab's up-to-date library. If the tab has none, a worker first finds
/// the installation.
pub fn with_library(
    bench: &mut Workbench,
    then: impl FnOnce(&mut Workbench, Library) -> CommandResult + Send + 'static,
) -> CommandResult {
    let tab = level_tab(bench)?;
    if let Some(library) = &tab.state::<ModuleState>().library {
        let library = library.refreshed(tab.document());
        return then(bench, library);
    }
    let (id, document, formats) = (tab.id, tab.document().clone(), bench.formats.clone());
    bench
        .jobs
        .read("Finding the game".to_owned(), bench.now, move |_| {
            let library = library_for(&formats, &document, None);
            Box::new(move |bench| {
                let Some(tab) = bench.find_mut(id) else {
                    return;
                };
                tab.state_mut::<ModuleState>()
                    .library
                    .get_or_insert(library);
                if bench.active == Some(id)
                    && let Err(cause) = with_library(bench, then)
                {
                    bench.toast(Severity::Warning, cause);
                }
            })
        });
    Ok(())
}

/// Computes a change to the active tab on a worker, which first creates a library if the tab has
/// none.
fn work_on_module(
    bench: &mut Workbench,
    title: String,
    work: impl FnOnce(&Document, &Library, &Progress) -> Result<KotorChange, FileError> + Send + 'static,
) {
    let formats = bench.formats.clone();
    let Some(tab) = bench.tab() else { return };
    let (id, document, library) = (
        tab.id,
        tab.document().clone(),
        tab.state::<ModuleState>().library.clone(),
    );
    bench.jobs.read(title.clone(), bench.now, move |progress| {
        let library = library_for(&formats, &document, library);
        or_alert(
            work(&document, &library, progress),
            format!("{title} failed"),
            move |bench, change| {
                bench
                    .find_mut(id)
                    .into_iter()
                    .for_each(|tab| tab.state_mut::<ModuleState>().library = Some(library.clone()));
                if let Err(cause) = change_module(bench, id, change) {
                    bench.toast(Severity::Warning, cause);
                }
            },
        )
    });
}

/// Makes a change to a tab, with the library of that tab.
pub fn change_module(bench: &mut Workbench, id: TabId, change: KotorChange) -> CommandResult {
    let library = bench
        .find(id)
        .ok_or("Its document has been closed")?
        .state::<ModuleState>()
        .library
        .clone()
        .unwrap_or_default();
    if bench.active != Some(id) {
        bench.activate(Some(id));
    }
    // Loading rooms and showing nodes change nothing that saving a module writes.
    let tab = bench.active_tab()?;
    let stays_saved = matches!(change, KotorChange::Rooms(_) | KotorChange::Show(..))
        && is_module(tab.document())
        && !tab.is_dirty();
    bench.try_run(KotorEdit { library, change })?;
    bench
        .tab_mut()
        .into_iter()
        .filter(|_| stays_saved)
        .for_each(|tab| tab.file.saved = Some(tab.history().version()));
    Ok(())
}
