//! Draws the newest modal dialog.

pub mod palette;
pub mod settings;
pub mod shortcuts;

use std::path::Path;

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::Value;
use maquette_ui as widgets;
use maquette_ui::{Align, Key, Label, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    commands::{
        Command, Reason,
        feature::{CommandInfo, FeatureCommand, NamedCommand},
    },
    edits::Edit,
    files::{FileCommand, Purpose, RecoveryFile, Then, file_name},
    menus::Place,
    modals::{Ending, Modal, Question},
    tab::{Tab, TabId},
    widgets::modal::{ask, ask_for_name},
};
use serde::{Deserialize, Serialize};

use self::palette::Palette;
pub use self::settings::SettingsDialog;

pub fn modals_ui(ui: &mut Ui, bench: &Workbench, modals: &mut Vec<Modal>, out: &mut Vec<Command>) {
    let Some(dialog) = modals.last_mut() else {
        return;
    };
    let ending = match dialog {
        Modal::Custom(dialog) => dialog.show(ui, bench, out),
        Modal::Unlock {
            then,
            typed,
            wrong_tries,
        } => unlock_ui(ui, &bench.settings.operator_key, then, typed, wrong_tries),
        Modal::Message {
            title,
            is_error,
            lines,
            remedy,
        } => message_ui(ui, title, *is_error, lines, remedy.as_ref()),
        Modal::Question(question) => question_ui(ui, question),
        Modal::Unsaved { tab, then } => bench
            .find(*tab)
            .map_or(Some(Ending::Dismissed), |tab| unsaved_ui(ui, tab, *then)),
        Modal::Recover(recovery_file) => recover_ui(ui, recovery_file),
        Modal::ChangedOnDisk { tab, path, then } => {
            changed_on_disk_ui(ui, Purpose::Save(*tab, *then), path)
        }
        Modal::Outdated { tab, path } => outdated_ui(ui, *tab, path),
        // A file that opens behind the dialog must not have its own anchor renamed.
        Modal::RenameAnchor { tab, .. } if bench.active != Some(*tab) => Some(Ending::Dismissed),
        Modal::RenameAnchor { anchor, name, .. } => {
            let words = [
                "Rename Anchor",
                "Anchor name",
                "Rename",
                "It is saved in lower case, with _ between words.",
            ];
            ask_for_name(ui, words, name, |name| {
                Command::EditNodes(
                    anchor.clone().into(),
                    Edit::set("name", Value::Text(name.to_owned())),
                )
            })
        }
    };
    if let Some(ending) = ending {
        modals.pop();
        if let Ending::With(command) = ending {
            out.push(command);
        }
    }
}

fn message_ui(
    ui: &mut Ui,
    title: &str,
    is_error: bool,
    lines: &[String],
    remedy: Option<&(&'static str, Command)>,
) -> Option<Ending> {
    let colors = &ui.theme().colors;
    let (icon, color) = if is_error {
        (Icon::CircleX, colors.danger)
    } else {
        (Icon::Info, colors.warning)
    };
    let buttons = Vec::from_iter(remedy.map(|&(title, _)| title).into_iter().chain(["OK"]));
    let answer = ask(
        ui,
        widgets::ModalWindow::new(title).width(560.0),
        &buttons,
        |ui| lines_ui(ui, icon, color, lines),
    );
    Some(match (answer?, remedy) {
        (pressed, Some((title, command))) if pressed == *title => Ending::With(command.clone()),
        _ => Ending::Dismissed,
    })
}

fn question_ui(ui: &mut Ui, question: &Question) -> Option<Ending> {
    let dialog = widgets::ModalWindow::new(&question.title).width(560.0);
    let answer = ask(ui, dialog, &[question.verb, "Cancel"], |ui| {
        Label::new(&question.explanation).muted().wrap().show(ui);
        let color = ui.theme().colors.warning;
        lines_ui(ui, Icon::TriangleAlert, color, &question.lines);
    });
    Some(match answer? {
        "Cancel" => Ending::Dismissed,
        _ => Ending::With(question.command.clone()),
    })
}

/// A scrolling list of sentences, each after an icon.
fn lines_ui(ui: &mut Ui, icon: Icon, color: Color, lines: &[String]) {
    let list = Style::column().fill_width().max_height(360.0).scrolling();
    ui.group("lines", list.gap(8.0), |ui| {
        for (index, line) in lines.iter().enumerate() {
            let row = Style::row().fill_width().align(Align::Start, Align::Start);
            ui.group(index, row.gap(8.0), |ui| {
                ui.icon(icon, color);
                Label::new(line).wrap().fill_width().show(ui);
            });
        }
    });
}

fn unsaved_ui(ui: &mut Ui, tab: &Tab, then: Then) -> Option<Ending> {
    let title = format!("Save changes to “{}”?", tab.title());
    let answer = ask(
        ui,
        widgets::ModalWindow::new(&title),
        &["Discard", "Cancel", "Save"],
        |ui| {
            Label::new("If you discard them, they cannot be recovered.")
                .muted()
                .wrap()
                .show(ui);
        },
    );
    Some(match answer? {
        "Save" => Ending::With(FileCommand::Save(Some(tab.id), then).into()),
        "Discard" => Ending::With(FileCommand::Discard(tab.id, then).into()),
        _ => Ending::Dismissed,
    })
}

fn recover_ui(ui: &mut Ui, recovery_file: &RecoveryFile) -> Option<Ending> {
    let path = recovery_file.origin().path();
    let title = format!(
        "Recover “{}”?",
        path.map_or_else(|| recovery_file.document().root().name.clone(), file_name)
    );
    let answer = ask(
        ui,
        widgets::ModalWindow::new(&title),
        &["Discard", "Later", "Recover"],
        |ui| {
            Label::new("Maquette stopped before changes to this document were saved.")
                .wrap()
                .show(ui);
            if let Some(path) = path {
                Label::new(&path.to_string_lossy()).muted().wrap().show(ui);
            }
        },
    );
    Some(match answer? {
        "Recover" => Ending::With(FileCommand::Recover(recovery_file.clone()).into()),
        "Discard" => Ending::With(FileCommand::DiscardRecoveryFile(recovery_file.clone()).into()),
        _ => Ending::Dismissed,
    })
}

fn changed_on_disk_ui(ui: &mut Ui, purpose: Purpose, path: &Path) -> Option<Ending> {
    let title = format!("“{}” has changed on disk", file_name(path));
    let answer = ask(
        ui,
        widgets::ModalWindow::new(&title),
        &["Replace It", "Cancel", "Save As…"],
        |ui| {
            Label::new(
                "Something else has written it since it was opened. Replacing it loses that work.",
            )
            .muted()
            .wrap()
            .show(ui);
        },
    );
    Some(match answer? {
        "Replace It" => Ending::With(FileCommand::Chosen(purpose, path.to_owned()).into()),
        "Save As…" => Ending::With(FileCommand::Browse(purpose).into()),
        _ => Ending::Dismissed,
    })
}

fn outdated_ui(ui: &mut Ui, tab: TabId, path: &Path) -> Option<Ending> {
    let title = format!("“{}” has changed on disk", file_name(path));
    let answer = ask(
        ui,
        widgets::ModalWindow::new(&title),
        &["Reload It", "Save As…", "Keep Mine"],
        |ui| {
            Label::new("It also has unsaved changes here, which reloading replaces until you undo it. If you keep them, Save asks before it replaces the file.").muted().wrap().show(ui);
        },
    );
    Some(match answer? {
        "Reload It" => Ending::With(FileCommand::Reload(tab).into()),
        "Save As…" => Ending::With(FileCommand::Browse(Purpose::Save(tab, Then::Stay)).into()),
        _ => Ending::Dismissed,
    })
}

fn unlock_ui(
    ui: &mut Ui,
    key: &str,
    then: &Command,
    typed: &mut String,
    wrong_tries: &mut u32,
) -> Option<Ending> {
    let mut entered = false;
    let answer = ask(
        ui,
        widgets::ModalWindow::new("This is for the operator"),
        &["Cancel", "Unlock"],
        |ui| {
            // Another key makes it another field, which starts empty.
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

/// Opens the palette, in which a command is found by typing.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShowPalette;

impl NamedCommand for ShowPalette {
    const INFO: CommandInfo = CommandInfo {
        name: "help.palette",
        title: "Find a Command…",
        icon: Some(Icon::Search),
        keys: "Ctrl+K",
        place: Place::EndOf("Help"),
        argument: None,
    };
}

impl FeatureCommand for ShowPalette {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        bench.modals.push(Palette::default().into());
        Ok(())
    }
}

/// Opens the sheet of keys.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ShowShortcuts;

impl NamedCommand for ShowShortcuts {
    const INFO: CommandInfo = CommandInfo {
        name: "help.shortcuts",
        title: "Shortcuts",
        icon: Some(Icon::Keyboard),
        keys: "F1",
        place: Place::EndOf("Help"),
        argument: None,
    };
}

impl FeatureCommand for ShowShortcuts {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        bench.modals.push(shortcuts::Shortcuts.into());
        Ok(())
    }
}
