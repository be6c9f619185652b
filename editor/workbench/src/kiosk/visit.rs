//! Beginning and ending a visit to a kiosk that has a profile.

use maquette_scene::sample_name;
use maquette_ui::Severity;

use super::reset::reset_kiosk;
use crate::{
    Workbench,
    command::Command,
    docking::show_panel,
    error::{CommandResult, Reason, require},
    files::{opening::Open, saving::remove_tab},
    hooks::AppHook,
};

/// Leaves the attract screen for the document that the profile starts with.
#[derive(Clone, Debug, PartialEq)]
pub struct BeginVisit;

impl Command for BeginVisit {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.profile().is_some(),
            "This is not a kiosk with a profile",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Some(kiosk) = &mut bench.kiosk else {
            return Ok(());
        };
        kiosk.has_visitor = true;
        let (profile, folder) = (
            kiosk.profile.clone().unwrap_or_default(),
            kiosk.folder.clone(),
        );
        profile
            .first_panel(bench.registry)
            .into_iter()
            .for_each(|panel| show_panel(bench, panel));
        match bench.registry.find_named(&profile.start) {
            _ if profile.start.is_empty() => Ok(()),
            Some(action) => bench.try_run(action.command.clone()),
            None if sample_name(profile.start.as_ref()).is_some() => {
                bench.try_run(Open(Some(profile.start.into())))
            }
            None => bench.try_run(Open(Some(folder.join(profile.start)))),
        }
    }
}

/// Saves what the visitor has made, and goes back to the attract screen.
#[derive(Clone, Debug, PartialEq)]
pub struct EndVisit;

impl Command for EndVisit {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        BeginVisit.available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reset_kiosk(bench);
        Ok(())
    }
}

/// Closes any document of a workspace that the profile leaves out.
pub(crate) struct ProfileHook;

impl AppHook for ProfileHook {
    fn tab_added(&self, bench: &mut Workbench) {
        if let (Some(profile), Some(tab)) = (bench.profile(), bench.tab())
            && !profile.has_workspace(tab.document().workspace())
        {
            remove_tab(bench, tab.id);
            bench.toast(
                Severity::Warning,
                "This kiosk does not open that kind of document.",
            );
        }
    }
}
