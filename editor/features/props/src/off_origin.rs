//! The question that comes before saving a prop that is away from its origin.

use maquette_ui::{Label, ModalWindow, Ui};
use maquette_workbench::{
    Workbench,
    commands::{Command, NO_DOCUMENT, Reason, feature::FeatureCommand},
    files::{FileCommand, Saving},
    modals::{CustomModal, Ending},
    widgets::modal::ask,
};

use crate::{edits::PropEdit, state::PropState};

pub struct OffOrigin(pub Saving);

impl CustomModal for OffOrigin {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<Command>) -> Option<Ending> {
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
            Ending::With(
                GoOnSaving {
                    saving: self.0,
                    centres,
                }
                .into(),
            )
        };
        Some(match answer? {
            "Center and Save" => go_on(true),
            "Save As Is" => go_on(false),
            _ => Ending::Dismissed,
        })
    }
}

/// The answer. After Save As Is, it is not asked again while the document is open.
#[derive(Debug, PartialEq)]
struct GoOnSaving {
    saving: Saving,
    centres: bool,
}

impl FeatureCommand for GoOnSaving {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        bench.find(self.saving.tab).map(drop).ok_or(NO_DOCUMENT)
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        let tab = bench.find_mut(self.saving.tab).ok_or(NO_DOCUMENT)?;
        tab.state_mut::<PropState>().may_be_off_origin = !self.centres;
        if self.centres {
            bench.activate(Some(self.saving.tab));
            bench.run(PropEdit::CentreProp.into());
        }
        bench.try_run(FileCommand::GoOnSaving(self.saving).into())
    }
}
