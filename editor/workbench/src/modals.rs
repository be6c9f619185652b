//! The modal dialogs that can be open. Only the newest is shown; the others wait behind it.

use std::{any::Any, path::PathBuf};

use maquette_scene::Address;
use maquette_ui::Ui;

use crate::{
    Workbench,
    commands::Command,
    files::{RecoveryFile, Then},
    tab::TabId,
};

/// A dialog that is open. The shell draws all but those that draw themselves.
pub enum Modal {
    Custom(Box<dyn CustomModal>),
    /// Asks for the key of a kiosk's operator.
    Unlock {
        then: Command,
        typed: String,
        wrong_tries: u32,
    },
    Message {
        title: String,
        is_error: bool,
        lines: Vec<String>,
        /// A second button, and what it does.
        remedy: Option<(&'static str, Command)>,
    },
    Question(Question),
    Unsaved {
        tab: TabId,
        then: Then,
    },
    Recover(RecoveryFile),
    ChangedOnDisk {
        tab: TabId,
        path: PathBuf,
        then: Then,
    },
    /// Its file has changed under unsaved edits.
    Outdated {
        tab: TabId,
        path: PathBuf,
    },
    RenameAnchor {
        tab: TabId,
        anchor: Address,
        name: String,
    },
}

/// A dialog that draws itself.
pub trait CustomModal: Any {
    /// Declares the dialog, and says how it ended if it has.
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) -> Option<Ending>;

    /// Whether it chooses something for the active tab, and so closes when another is shown.
    fn is_for_the_tab(&self) -> bool {
        false
    }
}

impl<T: CustomModal> From<T> for Modal {
    fn from(dialog: T) -> Self {
        Self::Custom(Box::new(dialog))
    }
}

impl Modal {
    pub fn downcast_mut<T: CustomModal>(&mut self) -> Option<&mut T> {
        match self {
            Self::Custom(dialog) => (&mut **dialog as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }
}

/// Asks before something that the user might regret. The default answer is to cancel it.
pub struct Question {
    pub title: String,
    pub explanation: String,
    /// The things that it concerns.
    pub lines: Vec<String>,
    /// The button that goes ahead, and what that does.
    pub verb: &'static str,
    pub command: Command,
}

/// How a dialog ended.
pub enum Ending {
    Dismissed,
    With(Command),
}
