//! Commands that act on the window: its focus, its on-screen keys and its notes.

use maquette_ui::{Key, Modifiers};
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
    modal::Message,
    workbench::{Request, Workbench},
};

/// Moves the keyboard's focus to the next panel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextPanel;

impl NamedCommand for NextPanel {
    fn actions() -> Vec<Action> {
        vec![Action::new("view.next_panel", "Next Panel", Self).keys("F6 Shift+F6")]
    }
}

impl Command for NextPanel {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.requests.push(Request::FocusNextPanel);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Presses a key in the viewport, for a touch screen that has no keyboard.
#[derive(Clone, Debug, PartialEq)]
pub struct PressKey(pub Key);

impl Command for PressKey {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .requests
            .extend([Request::FocusViewport, Request::Press(self.0)]);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Holds these modifiers down until others are latched.
#[derive(Clone, Debug, PartialEq)]
pub struct LatchModifiers(pub Modifiers);

impl Command for LatchModifiers {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.screen.latched = self.0;
        bench.requests.push(Request::Latch);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Lists what was lost when the active tab's file was opened.
#[derive(Clone, Debug, PartialEq)]
pub struct ShowNotes;

impl Command for ShowNotes {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let title = format!("Notes on opening {}", tab.title());
        bench.show_modal(Message::notes(title, tab.file.notes.clone()));
        Ok(())
    }
}

/// Cancels the job that the status bar shows.
#[derive(Clone, Debug, PartialEq)]
pub struct CancelJob;

impl Command for CancelJob {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.jobs.cancel_foremost();
        Ok(())
    }
}
