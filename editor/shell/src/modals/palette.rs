//! The command palette, which finds any command by a few letters of its title.

use std::borrow::Cow;

use maquette_draw::Icon;
use maquette_ui::{Key, Label, List, ListEvent, ListRow, ModalWindow, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::{CommandResult, Reason},
    interpreter::{Interpreter, Reading},
    menus::{Action, NamedCommand},
    modal::{Ending, Modal},
    widgets::modal::step_cursor,
};
use serde::{Deserialize, Serialize};

use self::matching::Match;

mod matching;

const MOST_ROWS: usize = 12;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowPalette;

impl NamedCommand for ShowPalette {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("help.palette", "Find a Command…", Self)
                .icon(Icon::Search)
                .keys("Ctrl+K"),
        ]
    }
}

impl Command for ShowPalette {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.show_modal(Palette::default());
        Ok(())
    }
}

#[derive(Default)]
struct Palette {
    query: String,
    cursor: usize,
}

/// A command that the palette can list.
struct Candidate {
    menu: &'static str,
    title: Cow<'static, str>,
    icon: Option<Icon>,
    command: AnyCommand,
    /// Its action, unless it is offered only for this document.
    action: Option<&'static Action>,
}

impl Candidate {
    /// The row for a sentence, unless that is unclear.
    fn of_sentence(query: &str, reading: &Reading) -> Option<Self> {
        let title = reading
            .meaning
            .clone()
            .unwrap_or(Ok(query.to_owned()))
            .ok()?;
        Some(Self {
            menu: "Sentence",
            title: title.into(),
            icon: Some(Icon::Sparkles),
            command: reading.command.clone(),
            action: None,
        })
    }
}

impl Palette {
    /// The rows to list, and what is unclear about the query if it seems meant as a sentence.
    fn rows(
        &self,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> (Vec<Candidate>, Option<String>) {
        let (closeness, mut rows): (Vec<_>, Vec<_>) = self.matches(bench).into_iter().unzip();
        let (query, mut interpreters) = (
            self.query.trim(),
            bench.registry.all::<Interpreter>().iter(),
        );
        let Some(reading) =
            interpreters.find_map(|interpreter| (interpreter.read)(bench, query, out))
        else {
            return (rows, None);
        };
        // The order must not depend on the meaning, which may arrive just before Enter is pressed.
        let leads = closeness
            .first()
            .is_none_or(|&best| reading.is_worded && best >= Match::Anywhere);
        let sentence = Candidate::of_sentence(query, &reading);
        if leads {
            // Enter on a sentence that is unclear must not run a command that it only resembles.
            rows =
                sentence.map_or_else(Vec::new, |first| [first].into_iter().chain(rows).collect());
        } else {
            rows.extend(sentence.filter(|_| reading.meaning.is_some()));
        }
        (
            rows,
            reading.meaning.and_then(Result::err).filter(|_| leads),
        )
    }

    /// The commands that match, best first. Of equally good ones, those that can run now come first.
    fn matches(&self, bench: &Workbench) -> Vec<(Match, Candidate)> {
        let query = self.query.trim().to_lowercase();
        let actions = bench
            .registry
            .actions()
            .filter(|(_, action)| bench.permits(action))
            .map(|(menu, action)| Candidate {
                menu,
                title: action.title.into(),
                icon: action.icon,
                command: action.command.clone(),
                action: Some(action),
            });
        let offers = bench.registry.menus().flat_map(|menu| {
            menu.offers(bench).into_iter().map(|offer| Candidate {
                menu: menu.title,
                title: offer.title.into(),
                icon: Some(offer.icon),
                command: offer.command,
                action: None,
            })
        });
        let scored = actions.chain(offers).filter_map(|candidate| {
            let is_unavailable = || candidate.command.available(bench).is_err();
            let name = candidate.action.map_or("", |action| action.name);
            let closeness = Match::of(
                &query,
                &candidate.title,
                &format!("{} {name}", candidate.menu),
            )?;
            Some(((closeness, is_unavailable()), candidate))
        });
        let mut scored = Vec::from_iter(scored);
        scored.sort_by_key(|&(score, _)| score);
        // Scattered letters are found in so many titles that they would bury any better match.
        if scored
            .first()
            .is_some_and(|&((best, _), _)| best < Match::Letters)
        {
            scored.retain(|&((closeness, _), _)| closeness < Match::Letters);
        }
        scored
            .into_iter()
            .map(|((closeness, _), found)| (closeness, found))
            .collect()
    }
}

impl Modal for Palette {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let mut interpreters = bench.registry.all::<Interpreter>().iter();
        let prompt = interpreters.find_map(|interpreter| (interpreter.prompt)(bench));
        let theme = ui.theme();
        let mut chosen = None;
        let dismissed = ModalWindow::palette("Command palette").show(ui, |ui| {
            let field = TextField::new("Command", &self.query)
                .placeholder(prompt.unwrap_or("Type a command"))
                .icon(Icon::Search);
            let typed = field.autofocus().navigates().show(ui);
            if let Some(query) = typed.changed {
                (self.query, self.cursor) = (query, 0);
            }
            let (found, unclear) = self.rows(bench, out);
            self.cursor = step_cursor(self.cursor, typed.key, found.len());
            if found.is_empty() {
                Label::new(unclear.as_deref().unwrap_or("No command matches."))
                    .muted()
                    .wrap()
                    .show(ui);
            }
            let row_height = theme.button_height() + 2.0;
            let style = Style::column()
                .fill_width()
                .height(row_height * found.len().min(MOST_ROWS) as f32)
                .min_height(0.0);
            let list = List::new("Commands", found.len())
                .style(style)
                .row_height(row_height);
            let event = list
                .reveal(Some(self.cursor))
                .unfocusable()
                .show(ui, |ui, slot| {
                    let Candidate {
                        menu,
                        title,
                        icon,
                        command,
                        action,
                    } = &found[slot.index()];
                    let key = (action.map(|action| action.name), title);
                    let reason = command.available(bench).err();
                    let row = ListRow::new(key, title)
                        .selected(slot.index() == self.cursor)
                        .muted(reason.is_some());
                    row.icon(icon.unwrap_or(Icon::Dot), theme.colors.text_muted)
                        .show(ui, slot, |ui| {
                            Label::new(reason.unwrap_or(menu)).small().show(ui);
                            ui.spacer();
                            if let Some(action) = action
                                && !action.bound_keys(&bench.settings).is_empty()
                            {
                                ui.key_cap(&action.shortcut(&bench.settings));
                            }
                        });
                });
            let row = match event {
                Some(ListEvent::Clicked { row, .. }) => Some(row),
                _ => (typed.key == Some(Key::Enter)).then_some(self.cursor),
            };
            chosen = row
                .and_then(|row| found.get(row))
                .map(|candidate| candidate.command.clone());
        });
        chosen
            .map(Ending::With)
            .or(dismissed.then_some(Ending::Dismissed))
    }
}
