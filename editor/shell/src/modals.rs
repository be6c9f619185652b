//! The shell's own dialogs, and the drawing of whichever dialog is in front.

pub mod manual;
pub mod palette;
pub mod settings;
pub mod shortcuts;

use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    modal::{Ending, Modal},
};

pub fn modals_ui(
    ui: &mut Ui,
    bench: &Workbench,
    modals: &mut Vec<Box<dyn Modal>>,
    out: &mut Vec<AnyCommand>,
) {
    let ending = modals
        .last_mut()
        .and_then(|dialog| dialog.show(ui, bench, out));
    modals.pop_if(|_| ending.is_some());
    if let Some(Ending::With(command)) = ending {
        out.push(command);
    }
}
