//! Joining a session, and leaving one.

use std::path::Path;

use maquette_draw::Icon;
use maquette_scene::Ids;
use maquette_sync::{Invitation, Role, Session};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    docking::commands::ShowPanel,
    error::{CommandError, CommandResult, Reason},
    files::work::or_alert,
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    tab_file::Origin,
};
use serde::{Deserialize, Serialize};

use crate::{
    dialogs::JoinDialog,
    exchange::{detach, tell_of_edits},
    panel::PANEL,
    state::{Live, Together, cache_folder, require_live, this_editor},
};

/// Opens a session's document in a new tab. With `None` it asks for the invitation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Join(pub Option<String>);

impl NamedCommand for Join {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "session.join_with",
        example: r#""maquette://…""#,
        summary: "Joins the live session of an invitation, in a new tab.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("session.join", "Join…", Self(None)).icon(Icon::Users)]
    }
}

impl Command for Join {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        cache_folder(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let Some(text) = &self.0 else {
            bench.show_modal(JoinDialog::new(bench));
            return Ok(());
        };
        let invitation: Invitation = text.parse().map_err(CommandError::refused)?;
        let participant = this_editor(bench, cache_folder(bench)?.join("shared"));
        let (formats, id) = (bench.formats.clone(), bench.new_tab_id());
        // A script's ids are seeded, and two guests' must differ.
        bench.ids = Ids::seeded(fastrand::u64(..));
        bench.jobs.aside(
            format!("Joining {}", invitation.address()),
            bench.now,
            move |progress| {
                let joined = Session::join(&invitation, participant, progress).map(|session| {
                    let mut tab =
                        Tab::new(&formats, id, session.document().clone(), Origin::Untitled);
                    tab.tell_hooks(|hook, tab| hook.read(tab, Path::new("")));
                    tab.take_change_sets();
                    tab.state_mut::<Together>().live = Some(Live::new(session));
                    tab
                });
                or_alert(joined, "Cannot join".into(), |bench, tab| {
                    bench.add_tab(tab);
                    bench.run(ShowPanel(PANEL));
                })
            },
        );
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Leaves the active tab's session once the host has every edit or, for the host, ends it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leave;

impl NamedCommand for Leave {
    fn actions() -> Vec<Action> {
        vec![Action::new("session.leave", "Leave Session", Self).icon(Icon::LogOut)]
    }
}

impl Command for Leave {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require_live(bench).map(drop)
    }

    fn title_now(&self, bench: &Workbench) -> Option<&'static str> {
        require_live(bench)
            .ok()?
            .session
            .as_host()
            .map(|_| "Stop Sharing")
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let tab = bench.active_tab()?;
        tell_of_edits(tab);
        let Some(mut session) = detach(tab) else {
            return Ok(());
        };
        let (id, document) = (tab.id, tab.document().clone());
        if session.me().role == Role::Host {
            let changes = session.close(&document);
            if !changes.is_empty() {
                tab.apply_remote(&changes)?;
            }
            bench.toast(
                Severity::Info,
                "The session is over, and its invitations no longer work.",
            );
            return Ok(());
        }
        let job = bench.jobs.aside(
            "Sending your last edits".into(),
            bench.now,
            move |progress| {
                or_alert(
                    session.finish(document, progress),
                    "The host may not have all your edits".into(),
                    |bench, ()| {
                        bench.toast(
                            Severity::Info,
                            "You have left. This tab is now a copy of your own.",
                        );
                    },
                )
            },
        );
        bench
            .find_mut(id)
            .into_iter()
            .for_each(|tab| tab.state_mut::<Together>().job = Some(job));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
