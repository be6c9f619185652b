//! The F1 sheet: every key and gesture.

use maquette_ui::{Label, ModalWindow, Style, Ui};
use maquette_workbench::{
    Workbench,
    commands::Command,
    modals::{CustomModal, Ending},
    widgets::modal::ask,
};

use crate::reference::GESTURES;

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

pub struct Shortcuts;

impl CustomModal for Shortcuts {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<Command>) -> Option<Ending> {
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
                    .map(|action| (bench.settings.shortcut_of(action), action.title)),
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
