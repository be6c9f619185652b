//! Modal dialogs. Only the newest is shown; the others wait behind it.

pub mod browser;
pub mod palette;
pub mod settings;
pub mod shortcuts;

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Address, Value};
use maquette_ui as widgets;
use maquette_ui::{Align, Key, Label, PushButton, Style, TextField, Ui};
use serde::{Deserialize, Serialize};

use self::palette::Palette;
pub use self::{browser::Browser, settings::SettingsDialog};
use crate::{
    features::{kotor::panels::picker::Picker, level::panels::textures::Textures},
    shell::docking::{DockCommand, Docking},
    workbench::{
        Workbench,
        commands::{
            Command, Reason,
            feature::{CommandInfo, FeatureCommand, NamedCommand},
        },
        edits::Edit,
        files::{Centring, FileCommand, Orphan, Purpose, Saving, Then, file_name},
        menus::Place,
        tab::{Tab, TabId},
    },
};

pub enum Modal {
    Palette(Palette),
    Shortcuts,
    Browser(Browser),
    Textures(Textures),
    Picker(Picker),
    Settings(SettingsDialog),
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
    Recover(Orphan),
    /// With the name so far.
    SaveLayout(String),
    OffOrigin(Saving),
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

pub fn modals_ui(ui: &mut Ui, bench: &Workbench, modals: &mut Vec<Modal>, out: &mut Vec<Command>) {
    let Some(dialog) = modals.last_mut() else {
        return;
    };
    let ending = match dialog {
        Modal::Palette(palette) => palette.show(ui, bench),
        Modal::Shortcuts => shortcuts::show(ui, bench),
        Modal::Settings(dialog) => dialog.show(ui, bench, out),
        Modal::Unlock {
            then,
            typed,
            wrong_tries,
        } => unlock_ui(ui, &bench.settings.operator_key, then, typed, wrong_tries),
        Modal::Browser(browser) => browser.show(ui),
        Modal::Picker(picker) => picker.show(ui, bench, out),
        Modal::Textures(textures) => textures.show(ui, bench, out),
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
        Modal::SaveLayout(name) => {
            let is_taken = bench.state::<Docking>().named.contains_key(name.trim());
            let (verb, hint) = if is_taken {
                ("Replace", "A layout has this name already.")
            } else {
                ("Save", "It is listed under View > Panel Layouts.")
            };
            name_ui(
                ui,
                ["Save Panel Layout", "Layout name", verb, hint],
                name,
                |name| DockCommand::Save(name.trim().to_owned()).into(),
            )
        }
        Modal::Recover(orphan) => recover_ui(ui, orphan),
        Modal::ChangedOnDisk { tab, path, then } => {
            changed_on_disk_ui(ui, Purpose::Save(*tab, *then), path)
        }
        Modal::Outdated { tab, path } => outdated_ui(ui, *tab, path),
        Modal::OffOrigin(saving) => off_origin_ui(ui, *saving),
        // A file that opens behind the dialog must not have its own anchor renamed.
        Modal::RenameAnchor { tab, .. } if bench.active != Some(*tab) => Some(Ending::Dismissed),
        Modal::RenameAnchor { anchor, name, .. } => {
            let words = [
                "Rename Anchor",
                "Anchor name",
                "Rename",
                "It is saved in lower case, with _ between words.",
            ];
            name_ui(ui, words, name, |name| {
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

fn recover_ui(ui: &mut Ui, orphan: &Orphan) -> Option<Ending> {
    let path = orphan.origin().path();
    let title = format!(
        "Recover “{}”?",
        path.map_or_else(|| orphan.document().root().name.clone(), file_name)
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
        "Recover" => Ending::With(FileCommand::Recover(orphan.clone()).into()),
        "Discard" => Ending::With(FileCommand::DiscardOrphan(orphan.clone()).into()),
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

fn off_origin_ui(ui: &mut Ui, saving: Saving) -> Option<Ending> {
    let dialog = widgets::ModalWindow::new("The prop is away from its origin");
    let answer = ask(
        ui,
        dialog,
        &["Save As Is", "Cancel", "Center and Save"],
        |ui| {
            Label::new("A game places a prop by its origin. Centering moves the shapes and the anchors together.").muted().wrap().show(ui);
        },
    );
    let centring = match answer? {
        "Center and Save" => Centring::Centre,
        "Save As Is" => Centring::AsIs,
        _ => return Some(Ending::Dismissed),
    };
    Some(Ending::With(
        FileCommand::GoOnSaving(saving, centring).into(),
    ))
}

/// Asks for a name that is not blank.
fn name_ui(
    ui: &mut Ui,
    [title, label, verb, hint]: [&'static str; 4],
    name: &mut String,
    command: impl FnOnce(&str) -> Command,
) -> Option<Ending> {
    let blank = name.trim().is_empty().then_some("Type a name");
    let mut entered = false;
    let answer = ask_unless(
        ui,
        widgets::ModalWindow::new(title),
        &["Cancel", verb],
        blank,
        |ui| {
            let typed = TextField::new(label, name).autofocus().navigates().show(ui);
            entered = typed.key == Some(Key::Enter) && blank.is_none();
            typed.changed.into_iter().for_each(|text| *name = text);
            Label::new(hint).small().wrap().show(ui);
        },
    );
    Some(match answer.or(entered.then_some(verb))? {
        "Cancel" => Ending::Dismissed,
        _ => Ending::With(command(name)),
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

/// Shows a dialog that ends in a row of buttons, of which the last is the default. Returns the
/// one that was pressed. Escape answers "Cancel".
pub fn ask(
    ui: &mut Ui,
    dialog: widgets::ModalWindow,
    buttons: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    ask_unless(ui, dialog, buttons, None, body)
}

/// [`ask`], with the default button disabled while there is an objection.
fn ask_unless(
    ui: &mut Ui,
    dialog: widgets::ModalWindow,
    buttons: &[&'static str],
    objection: Option<&str>,
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    let mut answer = None;
    let dismissed = dialog.show(ui, |ui| {
        body(ui);
        ui.group(
            "buttons",
            Style::wrap()
                .fill_width()
                .align(Align::End, Align::Centre)
                .gap(ui.theme().sizes.gap),
            |ui| {
                for &title in buttons {
                    let button = PushButton::new(title);
                    let button = if buttons.last() == Some(&title) {
                        button.primary().disabled(objection)
                    } else {
                        button
                    };
                    if button.show(ui).clicked() {
                        answer = Some(title);
                    }
                }
            },
        );
    });
    answer.or(dismissed.then_some("Cancel"))
}

/// Where a key that a search field passes on moves the cursor of the list under it.
pub fn step_cursor(cursor: usize, key: Option<Key>, count: usize) -> usize {
    let step = match key {
        Some(Key::Up) => -1,
        Some(Key::Down) => 1,
        Some(Key::PageUp) => -10,
        Some(Key::PageDown) => 10,
        _ => 0,
    };
    cursor
        .saturating_add_signed(step)
        .min(count.saturating_sub(1))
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
        bench.modals.push(Modal::Palette(Default::default()));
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
        bench.modals.push(Modal::Shortcuts);
        Ok(())
    }
}

/// Opens the settings at a page.
#[derive(Debug, PartialEq)]
pub struct ShowSettings(pub usize);

impl FeatureCommand for ShowSettings {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> Result<(), String> {
        bench
            .modals
            .push(Modal::Settings(SettingsDialog::at(self.0)));
        Ok(())
    }
}
