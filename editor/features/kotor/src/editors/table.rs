//! The editor for a 2DA, and for the talk table.

use std::cmp::Ordering;

use maquette_draw::Icon;
use maquette_kotor::{Library, Table, TableChange, formats::ResName};
use maquette_ui::{Grid, GridCursor, GridEvent, Label, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    units::{counted, sentence},
    widgets::controls::advice,
};

use super::{ResourceEditor, Target, bar_button, command_button, rows_of_room, search_ui, toolbar};
use crate::{
    edits::KotorChange,
    panels::field::{shown_text, stored_text},
};

/// How many rows are measured to choose the width of a column.
const MEASURED_ROWS: usize = 200;

/// In the grid the first column has the rows' numbers, so the table's columns count from 1.
#[derive(Default)]
pub struct TableEditor {
    table: Option<Result<Table, String>>,
    /// The title of each column of the grid, and its width in characters.
    columns: Vec<(String, usize)>,
    /// The rows that pass the filter, in the order in which they are shown.
    rows: Vec<usize>,
    filter: String,
    /// The column of the grid that the rows are sorted by, and whether in descending order.
    sorted: Option<(usize, bool)>,
    cursor: GridCursor,
}

impl ResourceEditor for TableEditor {
    fn read(&mut self, _: &Tab, library: &Library, name: &ResName) {
        let count_before = self.table().map(Table::row_count);
        self.table = Some(Table::read(library, name));
        let Some(Ok(table)) = &self.table else { return };
        let width = |column, title: &str| {
            let cells = (0..table.row_count().min(MEASURED_ROWS))
                .map(|row| table.cell(row, column).chars().count());
            match table {
                Table::Text { .. } => [64, 18][column],
                Table::Rules(_) => cells
                    .chain([title.len() + 2])
                    .max()
                    .unwrap_or(0)
                    .clamp(6, 28),
            }
        };
        let own = table
            .columns()
            .into_iter()
            .enumerate()
            .map(|(column, title)| (title.to_owned(), width(column, title)));
        self.columns = [("Row".to_owned(), 8)].into_iter().chain(own).collect();
        // An edit leaves the rows where they are, even one that no longer passes the filter.
        let count = table.row_count();
        match count_before {
            None => self.arrange(),
            Some(before) => {
                self.rows.retain(|&row| row < count);
                self.rows.extend(before..count);
                if before + 1 == count {
                    self.cursor.go_to([self.rows.len() - 1, 1]);
                    self.cursor.focus();
                }
            }
        }
    }

    fn go_to(&mut self, target: Option<&Target>) {
        if let (Some(&Target::Row(number)), Some(table)) = (target, self.table()) {
            let row = (0..table.row_count()).position(|row| table.row_number(row) == number);
            (self.filter, self.sorted) = (String::new(), None);
            self.arrange();
            self.cursor.go_to([row.unwrap_or(0), 1]);
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        _: &Workbench,
        _: &Tab,
        name: &ResName,
        out: &mut Vec<AnyCommand>,
    ) {
        if let Some(Err(cause)) = &self.table {
            return advice(ui, &sentence(cause));
        }
        let is_low = rows_of_room(ui) < 10.0;
        toolbar(ui, "controls", |ui| self.controls_ui(ui, name, is_low, out));
        let Some(table) = self
            .table
            .iter()
            .flatten()
            .next()
            .filter(|_| self.columns.len() > 1)
        else {
            return advice(ui, "This table has no columns.");
        };
        let letter = ui.theme().fonts.body * 0.6;
        let columns = Vec::from_iter(
            self.columns
                .iter()
                .map(|(title, width)| (title.clone(), *width as f32 * letter + 14.0)),
        );
        let cell = |place: usize, column| text_of(table, self.rows[place], column);
        let grid = Grid::new("Cells", &columns, self.rows.len(), &cell).sorted(self.sorted);
        match grid.show(ui, &mut self.cursor) {
            Some(GridEvent::Sort(column)) => {
                self.sorted = Some((column, self.sorted == Some((column, false))));
                self.arrange();
            }
            Some(GridEvent::Fill {
                at: [top, left],
                texts,
            }) => {
                // What is pasted past the last row that is shown goes into new rows.
                let rows = self
                    .rows
                    .iter()
                    .copied()
                    .skip(top)
                    .chain(table.row_count()..);
                let cells = rows.zip(texts).flat_map(|(row, texts)| {
                    (left - 1..)
                        .zip(texts)
                        .map(move |(column, text)| (row, column, stored_text(&text)))
                });
                out.push(
                    KotorChange::Table(name.clone(), TableChange::Fill(cells.collect())).into(),
                );
            }
            None => {}
        }
    }
}

impl TableEditor {
    fn table(&self) -> Option<&Table> {
        self.table.as_ref()?.as_ref().ok()
    }

    fn controls_ui(
        &mut self,
        ui: &mut Ui,
        name: &ResName,
        is_low: bool,
        out: &mut Vec<AnyCommand>,
    ) {
        if search_ui(ui, "Filter rows", &mut self.filter) {
            self.arrange();
        }
        let change = |change| KotorChange::Table(name.clone(), change);
        let current = self.rows.get(self.cursor.at()[0]).ok_or("There is no row");
        let button = |title, icon| bar_button(is_low, icon, title);
        command_button(
            ui,
            button("Add Row", Icon::Plus),
            Ok(change(TableChange::AddRow(None))),
            out,
        );
        command_button(
            ui,
            button("Copy Row", Icon::Copy),
            current.map(|&row| change(TableChange::AddRow(Some(row)))),
            out,
        );
        let removal = current.map(|_| change(TableChange::RemoveLastRow));
        command_button(ui, button("Remove Last Row", Icon::Trash2), removal, out);
        if let Some(Table::Rules(_)) = self.table() {
            // The field is a new one after each column, so that it is empty again.
            ui.group(self.columns.len(), Style::row(), |ui| {
                let field = TextField::new("New column", "").placeholder("New column");
                let typed = field.width(ui.theme().fonts.body * 9.0).show(ui).committed;
                out.extend(
                    typed.map(|title| {
                        change(TableChange::AddColumn(title.trim().to_owned())).into()
                    }),
                );
            });
        }
        let row = Style::row().min_height(ui.theme().button_height());
        ui.group("count", row, |ui| {
            Label::new(&counted(self.rows.len(), "row"))
                .muted()
                .show(ui)
        });
    }

    /// Filters and sorts the rows. Each word of the filter must be in some cell.
    fn arrange(&mut self) {
        let Some(table) = self.table() else { return };
        let filter = self.filter.to_lowercase();
        let passes = |&row: &usize| {
            let cells = Vec::from_iter(
                (0..self.columns.len()).map(|column| text_of(table, row, column).to_lowercase()),
            );
            filter
                .split_whitespace()
                .all(|word| cells.iter().any(|cell| cell.contains(word)))
        };
        let mut rows =
            Vec::from_iter((0..table.row_count()).filter(|row| filter.is_empty() || passes(row)));
        if let Some((column, descends)) = self.sorted {
            let mut keyed = Vec::from_iter(
                rows.iter()
                    .map(|&row| (text_of(table, row, column).to_lowercase(), row)),
            );
            keyed.sort_by(|(a, _), (b, _)| {
                if descends {
                    compare(b, a)
                } else {
                    compare(a, b)
                }
            });
            rows = keyed.into_iter().map(|(_, row)| row).collect();
        }
        let [place, column] = self.cursor.at();
        let kept = self
            .rows
            .get(place)
            .and_then(|current| rows.iter().position(|row| row == current));
        self.cursor.go_to([kept.unwrap_or(0), column]);
        self.rows = rows;
    }
}

fn text_of(table: &Table, row: usize, column: usize) -> String {
    match column.checked_sub(1) {
        None => table.row_number(row).to_string(),
        Some(column) => shown_text(&table.cell(row, column)),
    }
}

/// Numbers come first, by value, and then words, and then empty cells.
fn compare(a: &str, b: &str) -> Ordering {
    let number = |text: &str| text.parse::<f64>().unwrap_or(f64::INFINITY);
    number(a)
        .total_cmp(&number(b))
        .then_with(|| (a.is_empty(), a).cmp(&(b.is_empty(), b)))
}
