//! Modal dialogs. Only the newest is shown; the others wait behind it.

use std::any::Any;

use maquette_draw::Icon;
use maquette_ui::{Label, ModalWindow, Ui};

use crate::{
    command::AnyCommand,
    widgets::modal::{ask, lines_ui},
    workbench::Workbench,
};

/// A dialog that draws itself.
pub trait Modal: Any {
    /// Declares the dialog, and says how it ended if it has.
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>)
    -> Option<Ending>;

    /// Whether the dialog applies to the active tab, and so closes when another tab is shown.
    fn is_for_the_tab(&self) -> bool {
        false
    }

    /// Why a script must stop, if the dialog reports a failure or asks what a script must not answer.
    fn failure(&self) -> Option<String> {
        None
    }
}

/// How a dialog ended.
pub enum Ending {
    Dismissed,
    With(AnyCommand),
}

/// Tells the user something, and waits until they have read it.
pub struct Message {
    pub title: String,
    pub is_error: bool,
    pub lines: Vec<String>,
    /// A second button, and what it does.
    pub remedy: Option<(&'static str, AnyCommand)>,
}

/// Asks before something that the user might regret. The default answer is to cancel it.
pub struct Question {
    pub title: String,
    pub explanation: String,
    /// The items that the question concerns.
    pub lines: Vec<String>,
    /// The label of the button that confirms.
    pub verb: &'static str,
    pub command: AnyCommand,
}

impl dyn Modal {
    pub fn downcast<T: Modal>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }

    pub fn downcast_mut<T: Modal>(&mut self) -> Option<&mut T> {
        (self as &mut dyn Any).downcast_mut()
    }
}

impl Ending {
    /// Ends the dialog and runs a command.
    pub fn with(command: impl Into<AnyCommand>) -> Self {
        Self::With(command.into())
    }
}

impl Message {
    pub fn error(title: impl Into<String>, cause: impl ToString) -> Self {
        Self {
            is_error: true,
            ..Self::notes(title, vec![cause.to_string()])
        }
    }

    /// A list of things that are worth knowing, although nothing has failed.
    pub fn notes(title: impl Into<String>, lines: Vec<String>) -> Self {
        Self {
            title: title.into(),
            is_error: false,
            lines,
            remedy: None,
        }
    }
}

impl Modal for Message {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let colors = &ui.theme().colors;
        let (icon, color) = if self.is_error {
            (Icon::CircleX, colors.danger)
        } else {
            (Icon::Info, colors.warning)
        };
        let buttons = Vec::from_iter(self.remedy.iter().map(|&(title, _)| title).chain(["OK"]));
        let dialog = ModalWindow::new(&self.title).width(560.0);
        let answer = ask(ui, dialog, &buttons, |ui| {
            lines_ui(ui, icon, color, &self.lines)
        })?;
        Some(match &self.remedy {
            Some((title, command)) if answer == *title => Ending::With(command.clone()),
            _ => Ending::Dismissed,
        })
    }

    fn failure(&self) -> Option<String> {
        self.is_error.then(|| self.lines.join("\n"))
    }
}

impl Modal for Question {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let dialog = ModalWindow::new(&self.title).width(560.0);
        let answer = ask(ui, dialog, &[self.verb, "Cancel"], |ui| {
            Label::new(&self.explanation).muted().wrap().show(ui);
            let color = ui.theme().colors.warning;
            lines_ui(ui, Icon::TriangleAlert, color, &self.lines);
        });
        Some(match answer? {
            "Cancel" => Ending::Dismissed,
            _ => Ending::With(self.command.clone()),
        })
    }

    fn failure(&self) -> Option<String> {
        Some(format!(
            "it stopped to ask: {}\n{}",
            self.title,
            self.lines.join("\n")
        ))
    }
}
