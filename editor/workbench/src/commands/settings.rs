//! Opening and changing the settings.

use std::path::PathBuf;

use maquette_draw::Icon;
use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    comparable::Comparable,
    error::{CommandError, CommandResult, Reason, require},
    files::{dialog::FileDialog, work::on_disk},
    kiosk::operator::as_operator,
    menus::{Action, NamedCommand},
    settings::{Section, Settings},
    workbench::{Request, Workbench},
};

/// Opens the settings at the page with this title. A kiosk first asks for its operator's key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowSettings(pub String);

impl NamedCommand for ShowSettings {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("edit.settings", "Settings…", Self("General".to_owned()))
                .icon(Icon::Settings)
                .keys("Ctrl+,"),
        ]
    }
}

impl Command for ShowSettings {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        as_operator(bench, OpenSettings(self.0.clone()));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
struct OpenSettings(String);

impl Command for OpenSettings {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.requests.push(Request::Settings(self.0.clone()));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChangeSettings(pub Box<Settings>);

impl Command for ChangeSettings {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change_settings(bench, Settings::clone(&self.0));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Replaces one feature's settings.
#[derive(Debug, PartialEq)]
pub struct ChangeSection<T>(pub T);

impl<T: Section + Comparable + PartialEq> Command for ChangeSection<T> {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let settings = bench.settings.with_section(&self.0);
        change_settings(bench, settings.map_err(CommandError::refused)?);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Goes back to the theme and the density of the settings, from those that the command line chose.
#[derive(Clone, Debug, PartialEq)]
pub struct Restyle;

impl Command for Restyle {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.settings.temporary_appearance = None;
        bench.requests.push(Request::Restyle);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Takes the theme from a file.
#[derive(Clone, Debug, PartialEq)]
pub struct ChooseTheme(pub Option<PathBuf>);

impl Command for ChooseTheme {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let dialog = FileDialog::reading("Choose a Theme", "Choose", &["ron"]);
        if let Some(path) = dialog.path(bench, &self.0, Self)? {
            let theme = path.to_string_lossy().into();
            change_settings(
                bench,
                bench.settings.changed(|settings| settings.theme = theme),
            );
        }
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleFrameTimes;

impl NamedCommand for ToggleFrameTimes {
    fn actions() -> Vec<Action> {
        vec![Action::new("overlay.frame_times", "Show Frame Times", Self)]
    }
}

impl Command for ToggleFrameTimes {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(bench.kiosk.is_none(), "This is for the kiosk's operator")
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.settings.shows_frame_times)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change_settings(
            bench,
            bench
                .settings
                .changed(|settings| settings.shows_frame_times ^= true),
        );
        Ok(())
    }
}

/// Puts settings into effect, and writes them to their file.
fn change_settings(bench: &mut Workbench, mut settings: Settings) {
    if (&settings.theme, settings.touch) != (&bench.settings.theme, bench.settings.touch) {
        settings.temporary_appearance = None;
        bench.requests.push(Request::Restyle);
    }
    if settings.scale != bench.settings.scale {
        bench.requests.push(Request::Rescale);
    }
    let old = std::mem::replace(&mut bench.settings, settings.clone());
    bench
        .app_hooks()
        .for_each(|hook| hook.settings_changed(bench, &old));
    on_disk(bench, move || settings.save());
}
