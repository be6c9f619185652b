//! The F1 sheet: every key and gesture.

use maquette_draw::Icon;
use maquette_ui::{Label, ModalWindow, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
    modal::{Ending, Modal},
    widgets::modal::ask,
};
use serde::{Deserialize, Serialize};

use crate::reference::GESTURES;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowShortcuts;

impl NamedCommand for ShowShortcuts {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("help.shortcuts", "Shortcuts", Self)
                .icon(Icon::Keyboard)
                .keys("F1"),
        ]
    }
}

impl Command for ShowShortcuts {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.show_modal(Shortcuts);
        Ok(())
    }
}

struct Shortcuts;

impl Modal for Shortcuts {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let mut sections = vec![(
            "In a viewport",
            Vec::from_iter(
                GESTURES
                    .iter()
                    .map(|&(keys, effect)| (keys.to_owned(), effect)),
            ),
        )];
        for menu in bench.registry.menus() {
            let mut rows = Vec::from_iter(
                menu.actions()
                    .into_iter()
                    .map(|action| (action.shortcut(&bench.settings), action.title)),
            );
            rows.retain(|(keys, _)| !keys.is_empty());
            sections.extend((!rows.is_empty()).then_some((menu.title, rows)));
        }

        // Each section goes in whichever column is shortest so far.
        let column_width = ui.theme().fonts.body * 29.0;
        let count = (((ui.window_width() - 80.0) / column_width) as usize).clamp(1, 3);
        let mut columns = vec![(0, Vec::new()); count];
        for section in &sections {
            let (height, column) = columns.iter_mut().min_by_key(|(height, _)| *height)?;
            *height += section.1.len() + 2;
            column.push(section);
        }

        let dialog = ModalWindow::new("Shortcuts")
            .width(count as f32 * column_width + 40.0)
            .height(860.0);
        let answer = ask(ui, dialog, &["Close"], |ui| {
            ui.group(
                "sheet",
                Style::column()
                    .fill()
                    .scrolling()
                    .padding_each(0.0, 0.0, 14.0, 0.0),
                |ui| {
                    let side_by_side = Style::row()
                        .fill_width()
                        .align(maquette_ui::Align::Start, maquette_ui::Align::Start);
                    ui.group("columns", side_by_side.gap(28.0), |ui| {
                        for (index, (_, column)) in columns.iter().enumerate() {
                            ui.group(index, Style::column().fill_width().gap(2.0), |ui| {
                                column
                                    .iter()
                                    .for_each(|(title, rows)| section_ui(ui, title, rows));
                            });
                        }
                    });
                },
            );
        });
        answer.map(|_| Ending::Dismissed)
    }
}

fn section_ui(ui: &mut Ui, title: &str, rows: &[(String, &str)]) {
    Label::new(title).strong().show(ui);
    for (keys, effect) in rows {
        ui.row(effect, |ui| {
            Label::new(effect).muted().wrap().fill_width().show(ui);
            ui.key_cap(keys);
        });
    }
    ui.space(12.0);
}
