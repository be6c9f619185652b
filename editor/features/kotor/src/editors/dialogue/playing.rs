//! Going through a conversation as the game would. No script is run, so the user says what each
//! condition gives.

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_kotor::dialogue::{Dialogue, Line, conditions};
use maquette_ui::{Label, PushButton, Style, Ui};

use super::{effects_of, text_of};
use crate::panels::form::ReadGff;

#[derive(Default)]
pub struct Playthrough {
    /// The lines that have been said, but for the entry that is being answered. That one follows from
    /// these and from the conditions.
    said: Vec<Line>,
    /// The conditions that are true. All start false, as most are in a new game.
    true_conditions: BTreeSet<String>,
}

impl Playthrough {
    pub fn restarted(&self) -> Self {
        Self {
            said: Vec::new(),
            true_conditions: self.true_conditions.clone(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, file: &ReadGff) {
        let (dialogue, last) = (Dialogue(&file.root), self.said.last().copied());
        let holds = |call: &str| self.true_conditions.contains(call);
        let entry = dialogue.open_lines(last, &holds).first().copied();
        let replies = entry
            .map(|entry| dialogue.open_lines(Some(entry), &holds))
            .unwrap_or_default();
        let links = dialogue.links(last).chain(
            entry
                .into_iter()
                .flat_map(|entry| dialogue.links(Some(entry))),
        );
        let asked = BTreeSet::from_iter(
            links
                .flat_map(|(_, fields, _)| conditions(fields))
                .map(|(call, _)| call),
        );

        let (theme, mut chosen) = (ui.theme(), None);
        let page = Style::column()
            .fill_width()
            .padding(theme.sizes.padding + 2.0, theme.sizes.padding)
            .gap(8.0);
        ui.group("playthrough", page, |ui| {
            for (place, &line) in self.said.iter().chain(&entry).enumerate() {
                ui.column(place, |ui| line_ui(ui, file, line));
            }
            for (&reply, number) in replies.iter().zip(1..) {
                let text = format!("{number}. {}", text_of(file, reply));
                let style = Style::column()
                    .fill_width()
                    .min_height(theme.button_height())
                    .padding(8.0, 5.0);
                let style = style
                    .radius(theme.sizes.radius)
                    .background(theme.colors.button);
                if ui
                    .clickable(("reply", number), &text, style, false, |ui| {
                        _ = Label::new(&text).wrap().show(ui)
                    })
                    .clicked()
                {
                    chosen = Some(reply);
                }
            }
            if replies.is_empty() {
                Label::new("The conversation ends.").muted().show(ui);
            }
            for call in asked {
                match ui.check_box(
                    &format!("{call} is true"),
                    Some(self.true_conditions.contains(&call)),
                ) {
                    Some(true) => _ = self.true_conditions.insert(call),
                    Some(false) => _ = self.true_conditions.remove(&call),
                    None => {}
                }
            }
            let at_start = self
                .said
                .is_empty()
                .then_some("Nothing has been chosen yet");
            ui.row("steps", |ui| {
                if PushButton::new("Back")
                    .icon(Icon::Undo2)
                    .disabled(at_start)
                    .show(ui)
                    .clicked()
                {
                    self.said.truncate(self.said.len() - 2);
                }
                if PushButton::new("Start Again")
                    .icon(Icon::RotateCcw)
                    .disabled(at_start)
                    .show(ui)
                    .clicked()
                {
                    self.said.clear();
                }
            });
        });
        self.said.extend(
            entry
                .zip(chosen)
                .into_iter()
                .flat_map(|(entry, reply)| [entry, reply]),
        );
    }
}

fn line_ui(ui: &mut Ui, file: &ReadGff, line: Line) {
    let colors = &ui.theme().colors;
    let color = if line.is_reply {
        colors.icon_shape
    } else {
        colors.text
    };
    Label::new(&text_of(file, line))
        .color(color)
        .wrap()
        .show(ui);
    for (place, (icon, effect)) in effects_of(file, line).into_iter().enumerate() {
        ui.row(place, |ui| {
            ui.icon(icon, colors.text_muted);
            Label::new(&effect).small().show(ui);
        });
    }
}
