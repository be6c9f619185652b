//! The question that comes before saving a prop that is away from its origin.

use maquette_ui::{Label, ModalWindow, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandResult, NO_DOCUMENT, Reason},
    modal::{Ending, Modal},
    tab_file::TabId,
    widgets::modal::ask,
};

use crate::{edits::anchors::CentreProp, state::PropState};

#[derive(Clone, Debug, PartialEq)]
pub struct OffOrigin {
    pub tab: TabId,
    /// The command that goes on with saving.
    pub save: AnyCommand,
}

impl Modal for OffOrigin {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let dialog = ModalWindow::new("The prop is away from its origin");
        let why = "A game places a prop by its origin. Centering moves the shapes and the anchors together.";
        let answer = ask(
            ui,
            dialog,
            &["Save As Is", "Cancel", "Center and Save"],
            |ui| {
                Label::new(why).muted().wrap().show(ui);
            },
        );
        let go_on = |centres| {
            Ending::with(GoOnSaving {
                question: self.clone(),
                centres,
            })
        };
        Some(match answer? {
            "Center and Save" => go_on(true),
            "Save As Is" => go_on(false),
            _ => Ending::Dismissed,
        })
    }
}

/// Goes on with saving, after centring the prop or not. After Save As Is, the question is not asked
/// again while the document is open.
#[derive(Debug, PartialEq)]
struct GoOnSaving {
    question: OffOrigin,
    centres: bool,
}

impl Command for GoOnSaving {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.find(self.question.tab).map(drop).ok_or(NO_DOCUMENT)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.find_mut(self.question.tab).ok_or(NO_DOCUMENT)?;
        tab.state_mut::<PropState>().may_be_off_origin = !self.centres;
        if self.centres {
            bench.activate(Some(self.question.tab));
            bench.run(CentreProp);
        }
        bench.try_run(self.question.save.clone())
    }
}
