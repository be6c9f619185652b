//! KotOR's part of the start screen: the installation that was found, and its modules.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_ui::{Label, PushButton, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    error::{CommandResult, Reason},
    files::{opening::Open, paths::file_name},
    units::counted,
    widgets::controls::{action_row, buttons},
};

use crate::{formats::KotorFormat, state::Kotor};

/// How many modules are offered at once. A game has over a hundred, and a search finds the rest.
const MOST_SHOWN: usize = 12;

/// The installation that the start screen shows.
#[derive(Default)]
pub struct StartListing {
    /// The folder that the settings named when it was looked for.
    asked: Option<Option<PathBuf>>,
    /// A description of it, and its modules.
    found: Option<(String, Vec<PathBuf>)>,
}

#[derive(Default)]
pub struct ModuleSearch(String);

/// Looks for the installation on a worker.
#[derive(Clone, Debug, PartialEq)]
struct ListModules(Option<PathBuf>);

impl Command for ListModules {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let sources = KotorFormat::of(&bench.formats).sources();
        bench.state_mut::<Kotor>().start_listing.asked = Some(self.0.clone());
        bench.jobs.background(move |_| {
            let found = sources.installation_for(None).map(|game| {
                (
                    format!("{}, in {}", game.game().title(), game.root().display()),
                    game.modules(),
                )
            });
            Box::new(move |bench| bench.state_mut::<Kotor>().start_listing.found = found)
        });
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub fn has_installation(bench: &Workbench) -> bool {
    bench.state::<Kotor>().start_listing.found.is_some()
}

pub fn start_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let listing = &bench.state::<Kotor>().start_listing;
    let chosen = KotorFormat::of(&bench.formats)
        .sources()
        .game
        .map(|game| game.root().to_owned());
    if bench.kiosk.is_none() && listing.asked.as_ref() != Some(&chosen) {
        out.push(ListModules(chosen).into());
    }
    let description = listing
        .found
        .as_ref()
        .map_or("No installation was found.", |(description, _)| description);
    Label::new(description).muted().wrap().show(ui);
    ui.space(2.0);
    action_row(ui, bench, &["kotor.new_module", "kotor.settings"], out);
    let Some((_, modules)) = &listing.found else {
        return;
    };
    ui.space(2.0);
    let search = &mut bench.view_state::<ModuleSearch>().0;
    buttons(ui, "modules", |ui| {
        let hint = format!("Search {}", counted(modules.len(), "module"));
        let field = TextField::new("Search modules", search)
            .placeholder(&hint)
            .icon(Icon::Search);
        field
            .width(ui.theme().fonts.body * 15.0)
            .show(ui)
            .changed
            .into_iter()
            .for_each(|typed| *search = typed);
        let wanted = search.trim().to_lowercase();
        let found = modules
            .iter()
            .filter(|path| file_name(path).to_lowercase().contains(&wanted));
        for path in found.take(MOST_SHOWN) {
            if PushButton::new(&file_name(path)).flat().show(ui).clicked() {
                out.push(Open(Some(path.clone())).into());
            }
        }
    });
}
