//! The question that comes before a save in another editor's format leaves something out.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_ui::{Label, ModalWindow, Ui};

use crate::{
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    files::{
        paths::file_name,
        saving::{SaveTabAs, Then, save_dialog},
    },
    modal::{Ending, Modal},
    tab_file::TabId,
    widgets::modal::{ask, lines_ui},
    workbench::Workbench,
};

/// Lists what a file would lack, and offers to save it all the same or as a Maquette document.
/// As a command it agrees to the losses, and saves.
#[derive(Clone, Debug, PartialEq)]
pub struct Losses {
    pub tab: TabId,
    pub path: PathBuf,
    pub lines: Vec<String>,
    pub then: Then,
}

/// Asks for the name of a Maquette document, and saves a tab as that.
#[derive(Clone, Debug, PartialEq)]
struct SaveNatively {
    tab: TabId,
    then: Then,
}

impl Command for SaveNatively {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Self { tab, then } = *self;
        if let Some(dialog) = bench
            .find(tab)
            .map(|tab| save_dialog(&bench.formats, tab, None))
        {
            dialog.path(bench, &None, move |path| SaveTabAs { tab, then, path })?;
        }
        Ok(())
    }
}

impl Modal for Losses {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let title = format!("“{}” cannot hold everything", file_name(&self.path));
        let buttons = ["Save Anyway", "Cancel", "Save As…"];
        let answer = ask(ui, ModalWindow::new(&title).width(560.0), &buttons, |ui| {
            Label::new("Nothing has been written yet. Save As makes a Maquette document, which keeps it all. In this file:")
                .muted()
                .wrap()
                .show(ui);
            let color = ui.theme().colors.warning;
            lines_ui(ui, Icon::TriangleAlert, color, &self.lines);
        });
        Some(match answer? {
            "Save Anyway" => Ending::with(self.clone()),
            "Save As…" => Ending::with(SaveNatively {
                tab: self.tab,
                then: self.then,
            }),
            _ => Ending::Dismissed,
        })
    }

    fn failure(&self) -> Option<String> {
        Some(format!(
            "it stopped to ask, since {} cannot hold everything:\n{}",
            file_name(&self.path),
            self.lines.join("\n")
        ))
    }
}

impl Command for Losses {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if let Some(tab) = bench.find_mut(self.tab) {
            tab.file.accepted_losses.clone_from(&self.lines);
        }
        bench.try_run(SaveTabAs {
            tab: self.tab,
            then: self.then,
            path: Some(self.path.clone()),
        })
    }
}
