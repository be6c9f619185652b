//! Restricting some commands to a kiosk's operator.

use maquette_ui::{Key, Label, ModalWindow, TextField, Ui};

use crate::{
    command::AnyCommand,
    modal::{Ending, Modal},
    widgets::modal::ask,
    workbench::Workbench,
};

/// Runs a command, after asking for the operator's key if this is a kiosk.
pub fn as_operator(bench: &mut Workbench, command: impl Into<AnyCommand>) {
    if bench.kiosk.is_none() {
        return bench.run(command);
    }
    bench
        .modals
        .retain(|dialog| dialog.downcast::<Unlock>().is_none());
    bench.show_modal(Unlock {
        then: command.into(),
        typed: String::new(),
        wrong_tries: 0,
    });
}

/// Asks for the operator's key.
struct Unlock {
    then: AnyCommand,
    typed: String,
    wrong_tries: u32,
}

impl Modal for Unlock {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (
            Self {
                then,
                typed,
                wrong_tries,
            },
            key,
        ) = (self, &bench.settings.operator_key);
        let mut entered = false;
        let answer = ask(
            ui,
            ModalWindow::new("This is for the operator"),
            &["Cancel", "Unlock"],
            |ui| {
                // Changing the widget's key makes it a new field, which starts empty.
                let field = TextField::new("Operator's key", typed)
                    .placeholder("Operator's key")
                    .secret()
                    .autofocus()
                    .navigates();
                let response = ui.row(*wrong_tries, |ui| field.show(ui));
                entered = response.key == Some(Key::Enter);
                if let Some(text) = response.changed {
                    *typed = text;
                }
                if *wrong_tries > 0 && typed.is_empty() {
                    Label::new("That is not the key.")
                        .color(ui.theme().colors.danger)
                        .show(ui);
                }
            },
        );
        match answer.or(entered.then_some("Unlock"))? {
            "Unlock" if !key.is_empty() && typed == key => Some(Ending::With(then.clone())),
            "Unlock" => {
                (*typed, *wrong_tries) = (String::new(), *wrong_tries + 1);
                None
            }
            _ => Some(Ending::Dismissed),
        }
    }
}
