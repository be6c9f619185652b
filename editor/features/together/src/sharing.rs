//! Sharing a tab, and the host's invitations.

use std::path::PathBuf;

use maquette_draw::Icon;
use maquette_sync::{Host, Reach, Role, Session};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    docking::commands::ShowPanel,
    error::{CommandResult, Reason, require},
    files::asking_consent::consent_check,
    formats::{Embeds, is_native},
    hooks::AppHook,
    menus::{Action, NamedCommand, ScriptInfo},
    modal::Question,
    tab::Tab,
    tab_file::{Origin, TabId},
    workbench::Request,
};
use serde::{Deserialize, Serialize};

use crate::{
    dialogs::ShareDialog,
    panel::PANEL,
    state::{Live, Together, cache_folder, live, require_live, shared_folder, this_editor},
};

/// Starts a session for the active tab. With `None` it asks who should be able to reach it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Share(pub Option<Reach>);

impl NamedCommand for Share {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "session.share_on",
        example: r#"Listen("127.0.0.1:0")"#,
        summary: "Shares the document on an address, or through a `Relay`, and copies the invitation for editing.",
    });

    fn actions() -> Vec<Action> {
        vec![Action::new("session.share", "Share…", Self(None)).icon(Icon::Share2)]
    }
}

impl Command for Share {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        cache_folder(bench)?;
        let together = bench.require_tab()?.state::<Together>();
        require(
            together.live.is_none() && !bench.jobs.is_running(together.job),
            "This document is in a live session already",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.end_input();
        let (tab, cache) = (bench.require_tab()?, cache_folder(bench)?);
        let Some(reach) = self.0.clone() else {
            bench.show_modal(ShareDialog::new(bench));
            return Ok(());
        };
        let (id, document, check) = (
            tab.id,
            tab.document().clone(),
            consent_check(bench, self.clone()),
        );
        let journal = lasting_journal(bench, tab)
            .unwrap_or_else(|| cache.join(format!("sessions/{:x}", fastrand::u64(..))));
        let folder = match &tab.file.origin {
            Origin::Native(file) => shared_folder(file),
            _ => cache.join("shared"),
        };
        let participant = this_editor(bench, folder);
        let job = bench
            .jobs
            .aside("Sharing".into(), bench.now, move |progress| {
                if let Some(question) = check.question(&document, Embeds::RENDER) {
                    return question;
                }
                let hosted = Session::host(&document, &journal, &reach, participant, progress);
                Box::new(move |bench| match hosted {
                    Ok((session, changes)) => begin(bench, id, session, &changes),
                    Err(error) => bench.alert("The document was not shared", error),
                })
            });
        // Edits that are made meanwhile are published, and go out with the first exchange.
        let tab = bench.active_tab()?;
        tab.take_change_sets();
        tab.state_mut::<Together>().job = Some(job);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

fn begin(bench: &mut Workbench, id: TabId, session: Session, changes: &maquette_scene::ChangeSet) {
    let Some(tab) = bench.find_mut(id) else {
        return session.end();
    };
    if !changes.is_empty()
        && let Err(error) = tab.apply_remote(changes)
    {
        return bench.alert("The session cannot be resumed", error);
    }
    let together = tab.state_mut::<Together>();
    (together.live, together.is_edited) = (Some(Live::new(session)), true);
    bench.activate(Some(id));
    bench.run(ShowPanel(PANEL));
    bench.run(CopyInvitation(Role::Editor));
}

/// The journal that is found again when a tab's file is next opened. Another program's file has none, since
/// its nodes get new ids each time.
fn lasting_journal(bench: &Workbench, tab: &Tab) -> Option<PathBuf> {
    match &tab.file.origin {
        Origin::Native(file) if is_native(file) => {
            Some(Session::journal_for(cache_folder(bench).ok()?, file))
        }
        _ => None,
    }
}

/// Offers to resume a session whose host was stopped.
pub struct SharingHook;

impl AppHook for SharingHook {
    fn tab_added(&self, bench: &mut Workbench) {
        let has_window = bench
            .state::<maquette_workbench::files::state::Files>()
            .data_folder
            .is_some();
        let Some(tab) = bench.tab().filter(|tab| has_window && live(tab).is_none()) else {
            return;
        };
        if lasting_journal(bench, tab).is_some_and(|journal| Host::can_resume(&journal)) {
            bench.show_modal(Question {
                title: format!("Resume the live session of “{}”?", tab.title()),
                explanation: "It stopped with edits that the file does not have. Sharing it again brings those back, and its guests reconnect.".into(),
                lines: Vec::new(),
                verb: "Share Again…",
                command: Share(None).into(),
            });
        }
    }
}

fn require_host(bench: &Workbench) -> Result<&Host, Reason> {
    require_live(bench)?
        .session
        .as_host()
        .ok_or("Only the host can invite")
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CopyInvitation(pub Role);

impl NamedCommand for CopyInvitation {
    fn actions() -> Vec<Action> {
        vec![
            Action::new(
                "session.invite_editors",
                "Copy Invitation to Edit",
                Self(Role::Editor),
            )
            .icon(Icon::Pencil),
            Action::new(
                "session.invite_viewers",
                "Copy Invitation to View",
                Self(Role::Viewer),
            )
            .icon(Icon::Eye),
        ]
    }
}

impl Command for CopyInvitation {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require_host(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let invitation = require_host(bench)?.invitation(self.0).to_string();
        bench.requests.push(Request::Copy(invitation));
        bench.toast(
            Severity::Info,
            format!(
                "The invitation is copied. Whoever has it can {}.",
                verb_of(self.0)
            ),
        );
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Replaces the invitation for a role, after asking.
#[derive(Clone, Debug, PartialEq)]
pub struct Revoke {
    pub role: Role,
    pub is_confirmed: bool,
}

impl Command for Revoke {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require_host(bench).map(drop)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        if self.is_confirmed {
            require_host(bench)?.revoke(self.role)?;
            return bench.try_run(CopyInvitation(self.role));
        }
        let invited = require_live(bench)?
            .session
            .peers()
            .filter(|peer| peer.person.role == self.role);
        let lines = invited
            .map(|peer| format!("{} is turned away.", peer.person.name))
            .collect();
        bench.show_modal(Question {
            title: format!("Revoke the invitation to {}?", verb_of(self.role)),
            explanation: "It stops working at once. You get a new one, for those who should stay."
                .into(),
            lines,
            verb: "Revoke It",
            command: Self {
                is_confirmed: true,
                ..*self
            }
            .into(),
        });
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

pub fn verb_of(role: Role) -> &'static str {
    if role == Role::Viewer { "view" } else { "edit" }
}
