//! The parts that modal dialogs are made of.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_ui::{Align, Key, Label, ModalWindow, PushButton, Style, TextField, Ui};

/// Shows a dialog that ends in a row of buttons, of which the last is the default. Returns the
/// one that was pressed. Escape answers "Cancel".
pub fn ask(
    ui: &mut Ui,
    dialog: ModalWindow,
    buttons: &[&'static str],
    body: impl FnOnce(&mut Ui),
) -> Option<&'static str> {
    ask_unless(ui, dialog, buttons, None, body)
}

/// Like [`ask`], but the default button is disabled while there is an objection.
pub fn ask_unless(
    ui: &mut Ui,
    dialog: ModalWindow,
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

/// Asks for a name that is not blank. Once the dialog has ended, returns whether the name was accepted.
pub fn ask_for_name(
    ui: &mut Ui,
    [title, label, verb, hint]: [&'static str; 4],
    name: &mut String,
) -> Option<bool> {
    let blank = name.trim().is_empty().then_some("Type a name");
    let mut entered = false;
    let answer = ask_unless(
        ui,
        ModalWindow::new(title),
        &["Cancel", verb],
        blank,
        |ui| {
            let typed = TextField::new(label, name).autofocus().navigates().show(ui);
            entered = typed.key == Some(Key::Enter) && blank.is_none();
            typed.changed.into_iter().for_each(|text| *name = text);
            Label::new(hint).small().wrap().show(ui);
        },
    );
    Some(answer.or(entered.then_some(verb))? != "Cancel")
}

/// The new position of a list's cursor after a key that was passed on by the search field above it.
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

/// A scrolling list of sentences, each after an icon.
pub fn lines_ui(ui: &mut Ui, icon: Icon, color: Color, lines: &[String]) {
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
