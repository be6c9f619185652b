//! A list to choose one of the game's resources from, or a row of one of its tables.

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_kotor::{
    Meaning,
    formats::{Datum, ResName, ResType},
};
use maquette_scene::NodeId;
use maquette_ui as widgets;
use maquette_ui::{Key, Label, List, ListEvent, ListRow, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    error::CommandResult,
    modal::{Ending, Modal},
    tab::Tab,
    widgets::modal::{ask, step_cursor},
};

use crate::{
    catalogue::IndexInstallation,
    edits::KotorChange,
    state::{Kotor, ModuleState},
};

#[derive(Clone, Debug, PartialEq)]
pub struct Picker {
    target: Target,
    meaning: Meaning,
    search: String,
    cursor: usize,
    /// The values that can be picked, each with its title, or `None` until the installation has
    /// been listed.
    choices: Option<Vec<(String, Datum)>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Target {
    Field(ResName, String),
    BlueprintOf(Vec<NodeId>),
}

impl Picker {
    pub fn for_field(name: &ResName, path: &str, meaning: Meaning) -> Self {
        Self::new(Target::Field(name.clone(), path.to_owned()), meaning)
    }

    pub fn for_blueprint(entities: Vec<NodeId>, kind: ResType) -> Self {
        Self::new(Target::BlueprintOf(entities), Meaning::Names(kind))
    }

    fn new(target: Target, meaning: Meaning) -> Self {
        Self {
            target,
            meaning,
            search: String::new(),
            cursor: 0,
            choices: None,
        }
    }

    /// Lists what can be picked. The module's own resources come before the game's.
    fn list(&self, bench: &Workbench, tab: &Tab) -> Vec<(String, Datum)> {
        let library = tab
            .state::<ModuleState>()
            .library
            .clone()
            .unwrap_or_default()
            .refreshed(tab.document());
        match self.meaning {
            Meaning::Row(table) => {
                let Some(table) = library.table(table) else {
                    return Vec::new();
                };
                let row = |row| {
                    (
                        format!("{row}  {}", table.label(row).unwrap_or_default()),
                        Datum::U64(row as u64),
                    )
                };
                (0..table.row_count()).map(row).collect()
            }
            Meaning::Names(kind) => {
                let listings = bench
                    .state::<Kotor>()
                    .game_index
                    .index
                    .iter()
                    .flat_map(|index| index.all());
                let shared = listings
                    .filter(|listing| listing.module.is_empty())
                    .map(|listing| &listing.name);
                let (own, mut seen) = (library.names(), BTreeSet::new());
                let names = own
                    .iter()
                    .chain(shared)
                    .filter(|&name| name.kind() == kind && seen.insert(name));
                names
                    .map(|name| {
                        (
                            name.stem().to_owned(),
                            Datum::ResRef(name.stem().to_owned()),
                        )
                    })
                    .collect()
            }
            Meaning::Plain | Meaning::Flag => Vec::new(),
        }
    }
}

impl Modal for Picker {
    fn show(
        &mut self,
        ui: &mut Ui,
        bench: &Workbench,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Ending> {
        let Some(tab) = bench.tab() else {
            return Some(Ending::Dismissed);
        };
        let game_index = &bench.state::<Kotor>().game_index;
        if !game_index.is_for(tab) {
            out.push(IndexInstallation.into());
        } else if self.choices.is_none() && !game_index.is_reading {
            self.choices = Some(self.list(bench, tab));
        }
        let title = match (self.meaning, &self.target) {
            (Meaning::Row(table), _) => format!("A Row of {table}.2da"),
            (_, Target::Field(_, path)) => format!("Choose {path}"),
            (_, Target::BlueprintOf(_)) => "Choose a Blueprint".to_owned(),
        };
        let mut chosen = None;
        let answer = ask(
            ui,
            widgets::ModalWindow::new(&title).width(480.0).height(520.0),
            &["Cancel"],
            |ui| {
                let typed = TextField::new("Search", &self.search)
                    .placeholder("Search")
                    .icon(Icon::Search)
                    .autofocus()
                    .navigates()
                    .show(ui);
                if let Some(search) = typed.changed {
                    (self.search, self.cursor) = (search, 0);
                }
                let search = self.search.to_lowercase();
                let is_found = |(title, _): &&(String, Datum)| {
                    search
                        .split_whitespace()
                        .all(|word| title.to_lowercase().contains(word))
                };
                let found = Vec::from_iter(self.choices.iter().flatten().filter(is_found));
                self.cursor = step_cursor(self.cursor, typed.key, found.len());
                if found.is_empty() {
                    Label::new(if self.choices.is_none() {
                        "Reading the installation…"
                    } else {
                        "Neither the module nor the game has one."
                    })
                    .muted()
                    .wrap()
                    .show(ui);
                }
                let list = List::new("Choices", found.len())
                    .style(Style::column().fill())
                    .reveal(Some(self.cursor))
                    .unfocusable();
                let event = list.show(ui, |ui, slot| {
                    ListRow::new(slot.index(), &found[slot.index()].0)
                        .selected(slot.index() == self.cursor)
                        .show(ui, slot, |_| {})
                });
                let row = match event {
                    Some(ListEvent::Clicked { row, .. }) => Some(row),
                    _ => (typed.key == Some(Key::Enter)).then_some(self.cursor),
                };
                chosen = row.and_then(|row| Some(found.get(row)?.1.clone()));
            },
        );
        let change = chosen.map(|value| match self.target.clone() {
            Target::Field(name, path) => KotorChange::Field(name, path, value),
            Target::BlueprintOf(entities) => {
                KotorChange::Blueprint(entities, value.text().unwrap_or_default().to_owned())
            }
        });
        change
            .map(Ending::with)
            .or(answer.map(|_| Ending::Dismissed))
    }

    fn is_for_the_tab(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct OpenPicker(pub Picker);

impl Command for OpenPicker {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.show_modal(self.0.clone());
        Ok(())
    }
}
