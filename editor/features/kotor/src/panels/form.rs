//! A form: the fields of a GFF in named groups, with all of its fields underneath.

use maquette_draw::Icon;
use maquette_kotor::{
    Form, GffChange, Library, Row,
    formats::{Game, ResName, Struct},
    layouts::{self, Layout},
    read_gff,
};
use maquette_ui::{Label, PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand, tab::Tab, units::sentence, widgets::controls::advice,
};

use super::field::{field_ui, side_button};
use crate::edits::KotorChange;

/// How many rows of a group are shown before the user asks for more. A store can have hundreds.
const ROWS_AT_FIRST: usize = 120;

/// A GFF as it is in one version of a document.
pub struct ReadGff {
    pub library: Library,
    pub game: Game,
    pub name: ResName,
    /// It is empty if the file cannot be read.
    pub root: Struct,
    fault: Option<String>,
}

/// The path of a struct, and the layout to show it with.
pub struct Part(pub String, pub Layout);

#[derive(Default)]
pub struct FormView {
    name: Option<ResName>,
    fault: Option<String>,
    groups: Vec<(&'static str, Vec<Row>)>,
    all_fields: Vec<Row>,
    shows_all_fields: bool,
    shows_every_row: bool,
    takes_focus: bool,
}

impl ReadGff {
    /// `library` must be up to date with the tab's document.
    pub fn new(tab: &Tab, library: &Library, name: &ResName) -> Self {
        let read = read_gff(library, name);
        Self {
            library: library.clone(),
            game: library.game_for(tab.document()),
            name: name.clone(),
            fault: read.as_ref().err().cloned(),
            root: read.map(|gff| gff.root).unwrap_or_default(),
        }
    }

    /// Returns whether the file could be read, and shows why not if it could not.
    pub fn is_readable(&self, ui: &mut Ui) -> bool {
        self.fault
            .iter()
            .for_each(|fault| advice(ui, &sentence(fault)));
        self.fault.is_none()
    }
}

impl FormView {
    pub fn show_file(&mut self, file: &ReadGff) {
        self.show_parts(
            file,
            &[Part(String::new(), layouts::of(file.name.kind()))],
            &[],
        );
    }

    /// All Fields has those of the first part, but for the ones with a `hidden` label.
    pub fn show_parts(&mut self, file: &ReadGff, parts: &[Part], hidden: &[&str]) {
        let form = Form {
            library: &file.library,
            game: file.game,
            name: &file.name,
            root: &file.root,
        };
        (self.name, self.fault) = (Some(file.name.clone()), file.fault.clone());
        self.groups = parts
            .iter()
            .flat_map(|Part(path, layout)| form.groups(path, layout))
            .collect();
        self.all_fields = form.all_fields(&parts[0].0, hidden);
        self.takes_focus &= !self.groups.is_empty();
    }

    pub fn focus_first_field(&mut self) {
        self.takes_focus = true;
    }

    /// With a filter, which is in lower case, only the fields that match it are shown.
    pub fn show(&mut self, ui: &mut Ui, filter: &str, out: &mut Vec<AnyCommand>) {
        let Some(name) = self.name.clone() else {
            return;
        };
        if let Some(fault) = &self.fault {
            return advice(ui, &sentence(fault));
        }
        let matches = |row: &&Row| match row {
            _ if filter.is_empty() => true,
            Row::Field(title, field) => [title, &field.path]
                .iter()
                .any(|text| text.to_lowercase().contains(filter)),
            Row::Add(title, _) => title.to_lowercase().contains(filter),
            Row::Item { .. } => false,
        };
        let (mut shows_every_row, mut takes_focus, mut is_any_shown) =
            (self.shows_every_row, self.takes_focus, false);
        let mut rows_ui = |ui: &mut Ui, rows: Vec<&Row>| {
            let count = if shows_every_row {
                rows.len()
            } else {
                ROWS_AT_FIRST
            };
            for (place, row) in rows.iter().enumerate().take(count) {
                row_ui(ui, &name, (place, row), &mut takes_focus, out);
            }
            if rows.len() > count {
                shows_every_row =
                    PushButton::new(&format!("Show {} More Rows", rows.len() - count))
                        .small()
                        .show(ui)
                        .clicked();
            }
        };
        for (title, rows) in &self.groups {
            let is_named = title.to_lowercase().contains(filter);
            let rows = Vec::from_iter(rows.iter().filter(|row| is_named || matches(row)));
            if !rows.is_empty() {
                is_any_shown = true;
                ui.section(title, |ui| rows_ui(ui, rows));
            }
        }
        let is_open = self.shows_all_fields || !is_any_shown;
        let rows = Vec::from_iter(self.all_fields.iter().filter(|_| is_open).filter(matches));
        if is_any_shown || !rows.is_empty() {
            let sizes = &ui.theme().sizes;
            ui.separator();
            ui.group(
                "all fields",
                Style::column()
                    .fill_width()
                    .padding(sizes.padding + 2.0, 6.0)
                    .gap(sizes.row_margin),
                |ui| {
                    let button = PushButton::new("All Fields").icon(if is_open {
                        Icon::ChevronDown
                    } else {
                        Icon::ChevronRight
                    });
                    let only = (!is_any_shown).then_some("There are no others to show");
                    self.shows_all_fields ^= button.flat().disabled(only).show(ui).clicked();
                    rows_ui(ui, rows);
                },
            );
        }
        (self.shows_every_row, self.takes_focus) = (shows_every_row, takes_focus);
    }
}

fn row_ui(
    ui: &mut Ui,
    name: &ResName,
    (place, row): (usize, &Row),
    takes_focus: &mut bool,
    out: &mut Vec<AnyCommand>,
) {
    let change = |change| KotorChange::Gff(name.clone(), change);
    match row {
        // A field's path changes when an item before it is removed, and what is being typed must stay.
        Row::Field(title, field) => ui.column(place, |ui| {
            field_ui(ui, name, title, field, takes_focus, out)
        }),
        Row::Add(title, addition) => {
            let clicked = PushButton::new(title)
                .icon(Icon::Plus)
                .small()
                .show(ui)
                .clicked();
            out.extend(clicked.then(|| change(addition.clone()).into()));
        }
        &Row::Item {
            ref title,
            ref list,
            index,
            count,
        } => ui.row((list, index), |ui| {
            Label::new(title).strong().fill_width().show(ui);
            let swap = |other| change(GffChange::Swap(list.clone(), [index, other]));
            if index > 0 {
                side_button(
                    ui,
                    Icon::ArrowUp,
                    &format!("Move {title} Up"),
                    swap(index - 1),
                    out,
                );
            }
            if index + 1 < count {
                side_button(
                    ui,
                    Icon::ArrowDown,
                    &format!("Move {title} Down"),
                    swap(index + 1),
                    out,
                );
            }
            side_button(
                ui,
                Icon::X,
                &format!("Remove {title}"),
                change(GffChange::Remove(list.clone(), index)),
                out,
            );
        }),
    }
}
