//! The file dialog on screen.

use std::path::{Path, PathBuf};

use maquette_draw::Icon;
use maquette_ui::{
    Key, Label, List, ListEvent, ListRow, ModalWindow, PushButton, Style, TextField, Ui,
};

use super::Browser;
use crate::{
    command::AnyCommand,
    files::{dialog::NewFile, paths::file_name},
    modal::{Ending, Modal},
    widgets::modal::{ask, step_cursor},
    workbench::Workbench,
};

impl Browser {
    fn confirm_ui(&mut self, ui: &mut Ui, path: PathBuf) -> Option<Ending> {
        let title = format!("Replace “{}”?", file_name(&path));
        let answer = ask(ui, ModalWindow::new(&title), &["Cancel", "Replace"], |ui| {
            Label::new("What is in that folder under this name will be lost.")
                .muted()
                .wrap()
                .show(ui);
        })?;
        self.replacing = None;
        (answer == "Replace").then(|| self.choose(path))
    }

    fn location_ui(&mut self, ui: &mut Ui) {
        ui.row("location", |ui| {
            let places = [
                (
                    Icon::ArrowUp,
                    "Parent folder",
                    self.folder.parent().map(Path::to_owned),
                ),
                (Icon::House, "Home folder", std::env::home_dir()),
                (
                    Icon::SquareTerminal,
                    "Starting folder",
                    std::env::current_dir().ok(),
                ),
            ];
            for (icon, title, folder) in places {
                let folder = folder.filter(|folder| self.may_reach(folder));
                let button = PushButton::icon_only(icon, title)
                    .disabled(folder.is_none().then_some("There is none"));
                if let (true, Some(folder)) = (button.show(ui).clicked(), folder) {
                    self.enter(&folder);
                }
            }
            if let Some(typed) = TextField::new("Folder", &self.folder.to_string_lossy())
                .navigates()
                .show(ui)
                .committed
            {
                self.enter(&self.resolve(&typed));
            }
        });
    }

    /// Lists the folder, and returns whether an entry was double-clicked.
    fn entries_ui(&mut self, ui: &mut Ui) -> bool {
        let theme = ui.theme();
        let well = Style::column()
            .fill()
            .background(theme.colors.field)
            .padding(0.0, 4.0)
            .radius(theme.sizes.radius);
        let event = ui.group("entries", well, |ui| {
            if self.entries.is_empty() {
                let endings = Vec::from_iter(
                    self.dialog
                        .extensions
                        .iter()
                        .map(|extension| format!(".{extension}")),
                )
                .join(" ");
                ui.group("empty", Style::column().padding(12.0, 8.0), |ui| {
                    Label::new(&format!("No folders here, and no {endings} files."))
                        .muted()
                        .wrap()
                        .show(ui);
                });
            }
            List::new("Files", self.entries.len())
                .reveal(self.cursor)
                .unfocusable()
                .show(ui, |ui, slot| {
                    let entry = &self.entries[slot.index()];
                    let (icon, color) = if entry.is_folder {
                        (Icon::Folder, theme.colors.icon_group)
                    } else {
                        (Icon::File, theme.colors.icon_shape)
                    };
                    let row = ListRow::new(&entry.path, &entry.name).icon(icon, color);
                    row.selected(self.cursor == Some(slot.index()))
                        .show(ui, slot, |_| {});
                })
        });
        if let Some(ListEvent::Clicked { row, .. } | ListEvent::Activated(row)) = event {
            self.point_at(row);
        }
        matches!(event, Some(ListEvent::Activated(_)))
    }

    /// Shows the field for the name, and returns whether Enter was pressed.
    fn name_ui(&mut self, ui: &mut Ui) -> bool {
        ui.row("name", |ui| {
            Label::new("Name").muted().show(ui);
            let typed = ui.row(self.name_resets, |ui| {
                TextField::new("File name", &self.name)
                    .placeholder("A name, or a whole path")
                    .autofocus()
                    .navigates()
                    .show(ui)
            });
            if let Some(name) = typed.changed {
                (self.name, self.cursor, self.error) = (name, None, None);
            }
            if typed.key.is_some_and(|key| key != Key::Enter) && !self.entries.is_empty() {
                let typed_name = self.name.to_lowercase();
                let first = self
                    .entries
                    .iter()
                    .position(|entry| entry.name.to_lowercase().starts_with(&typed_name));
                self.point_at(self.cursor.map_or(first.unwrap_or(0), |cursor| {
                    step_cursor(cursor, typed.key, self.entries.len())
                }));
            }
            if (self.dialog.new_file.iter()).any(|file| !file.kinds.is_empty()) {
                ui.group(
                    "format",
                    Style::row().width(ui.theme().fonts.body * 9.0 + 70.0),
                    |ui| self.format_ui(ui),
                );
            }
            typed.key == Some(Key::Enter)
        })
    }

    fn format_ui(&mut self, ui: &mut Ui) {
        let Some(NewFile {
            kinds: formats,
            extension,
            ..
        }) = &mut self.dialog.new_file
        else {
            return;
        };
        let titles = Vec::from_iter(formats.iter().map(|format| format.title));
        let named = self
            .formats
            .kind_of(Path::new(&self.name))
            .and_then(|named| formats.iter().position(|&format| format == named));
        let chosen = named.or_else(|| {
            formats
                .iter()
                .position(|format| format.extensions.contains(extension))
        });
        if let Some(index) = ui.drop_down("Format", &titles, chosen) {
            *extension = formats[index].extensions[0];
            let name = Path::new(&self.name).with_extension(*extension);
            self.set_name(name.to_string_lossy().into());
        }
    }
}

impl Modal for Browser {
    fn show(&mut self, ui: &mut Ui, _: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        if let Some(path) = self.replacing.clone() {
            return self.confirm_ui(ui, path);
        }
        let (title, verb) = (self.dialog.title, self.dialog.verb);
        let mut submitted = false;
        let answer = ask(
            ui,
            ModalWindow::new(title).width(720.0).height(560.0),
            &["Cancel", verb],
            |ui| {
                self.location_ui(ui);
                submitted = self.entries_ui(ui) | self.name_ui(ui);
                if let Some(error) = &self.error {
                    Label::new(error)
                        .color(ui.theme().colors.danger)
                        .wrap()
                        .show(ui);
                }
            },
        );
        match answer {
            Some("Cancel") => Some(Ending::Dismissed),
            _ if answer.is_some() || submitted => self.submit().map(|path| self.choose(path)),
            _ => None,
        }
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}
