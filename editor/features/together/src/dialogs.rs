//! The dialogs that start a session.

use maquette_feature_versions::AuthorSettings;
use maquette_sync::{Invitation, Reach};
use maquette_ui::{Key, Label, ModalWindow, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::settings::ChangeSection,
    modal::{Ending, Modal},
    widgets::{controls::labelled, modal::ask_unless},
};

use crate::{joining::Join, sharing::Share};

/// Each choice of who can reach a host, with what it means.
const REACHES: [(&str, &str); 3] = [
    (
        "This network",
        "Anyone on this network or VPN who has the invitation.",
    ),
    ("This computer", "Only programs on this computer."),
    (
        "Anywhere, through a relay",
        "A relay is a server that runs `maquette relay`. It cannot read what it passes on.",
    ),
];

pub struct ShareDialog {
    name: String,
    reach: usize,
    relay: String,
}

pub struct JoinDialog {
    name: String,
    invitation: String,
}

impl ShareDialog {
    pub fn new(bench: &Workbench) -> Self {
        Self {
            name: bench.settings.section::<AuthorSettings>().name(),
            reach: 0,
            relay: String::new(),
        }
    }
}

impl JoinDialog {
    pub fn new(bench: &Workbench) -> Self {
        Self {
            name: bench.settings.section::<AuthorSettings>().name(),
            invitation: String::new(),
        }
    }
}

impl Modal for ShareDialog {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let reach = [Reach::NETWORK, Reach::THIS_COMPUTER]
            .get(self.reach)
            .cloned();
        let objection = (reach.is_none() && !self.relay.contains(':'))
            .then_some("Type the relay's name and port");
        let mut is_entered = false;
        let answer = ask_unless(
            ui,
            ModalWindow::new("Share This Document").width(520.0),
            &["Cancel", "Start Sharing"],
            objection,
            |ui| {
                Label::new(
                    "Guests get this document and the files that it links to, and nothing else.",
                )
                .muted()
                .wrap()
                .show(ui);
                is_entered |= text_row(ui, "Your name", "", &mut self.name);
                labelled(ui, "Open to", |ui| {
                    self.reach = ui
                        .drop_down(
                            "Open to",
                            &REACHES.map(|(title, _)| title),
                            Some(self.reach),
                        )
                        .unwrap_or(self.reach);
                });
                if reach.is_none() {
                    is_entered |= text_row(ui, "Relay", "example.org:7447", &mut self.relay);
                }
                Label::new(REACHES[self.reach].1).small().wrap().show(ui);
            },
        );
        let command =
            Share(Some(reach.unwrap_or_else(|| {
                Reach::Relay(self.relay.trim().to_owned())
            })));
        end(
            answer.or((is_entered && objection.is_none()).then_some("")),
            &self.name,
            command.into(),
            bench,
            out,
        )
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

impl Modal for JoinDialog {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let parsed = self.invitation.parse::<Invitation>();
        let (objection, mut is_entered) =
            (parsed.is_err().then_some("Paste a whole invitation"), false);
        let answer = ask_unless(
            ui,
            ModalWindow::new("Join a Live Session").width(520.0),
            &["Cancel", "Join"],
            objection,
            |ui| {
                labelled(ui, "Invitation", |ui| {
                    let typed = TextField::new("Invitation", &self.invitation)
                        .placeholder("maquette://…")
                        .autofocus()
                        .navigates()
                        .show(ui);
                    is_entered |= typed.key == Some(Key::Enter);
                    typed
                        .changed
                        .into_iter()
                        .for_each(|text| self.invitation = text);
                });
                is_entered |= text_row(ui, "Your name", "", &mut self.name);
                let hint = match &parsed {
                    Ok(invitation) => format!("This connects to {}.", invitation.address()),
                    Err(_) if self.invitation.is_empty() => {
                        "Paste the invitation that the host has sent you. You need no files.".into()
                    }
                    Err(error) => maquette_workbench::units::sentence(&error.to_string()),
                };
                Label::new(&hint).small().wrap().show(ui);
            },
        );
        end(
            answer.or((is_entered && objection.is_none()).then_some("")),
            &self.name,
            Join(Some(self.invitation.clone())).into(),
            bench,
            out,
        )
    }
}

/// Returns whether Enter was pressed in the field.
fn text_row(ui: &mut Ui, label: &str, placeholder: &str, text: &mut String) -> bool {
    let mut is_entered = false;
    labelled(ui, label, |ui| {
        let typed = TextField::new(label, text)
            .placeholder(placeholder)
            .navigates()
            .show(ui);
        is_entered = typed.key == Some(Key::Enter);
        typed.changed.into_iter().for_each(|typed| *text = typed);
    });
    is_entered
}

/// Remembers the name that the user has typed, and runs the command, unless they have cancelled.
fn end(
    answer: Option<&str>,
    name: &str,
    command: AnyCommand,
    bench: &Workbench,
    out: &mut Vec<AnyCommand>,
) -> Option<Ending> {
    if answer? == "Cancel" {
        return Some(Ending::Dismissed);
    }
    if name != bench.settings.section::<AuthorSettings>().name() {
        out.push(
            ChangeSection(AuthorSettings {
                author: name.to_owned(),
            })
            .into(),
        );
    }
    Some(Ending::With(command))
}
