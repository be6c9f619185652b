//! A sortable table with a row for every object of a level.

use std::cmp::Ordering;

use maquette_draw::Icon;
use maquette_ui::{Align, Label, List, ListEvent, ListRow, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    commands::{camera::FrameSelection, select::SelectNone},
    tab::Tab,
    tab_file::TabId,
    units::grouped,
    widgets::{controls::advice, picking::Picking},
};

use crate::{
    rooms::index::room_plan,
    scene_stats::{ObjectStats, stats_of},
};

/// The titles of the columns, and their widths in ems. The first takes what is left.
const COLUMNS: [(&str, f32); 9] = [
    ("Name", 8.0),
    ("Type", 7.0),
    ("Room", 7.0),
    ("X", 4.5),
    ("Y", 4.5),
    ("Z", 4.5),
    ("Triangles", 6.5),
    ("Layer", 6.0),
    ("Tag", 6.0),
];

#[derive(Default)]
pub struct ObjectListView {
    search: String,
    sorted_by: usize,
    is_descending: bool,
    /// The rows that are shown, as indices into the objects of the scene statistics.
    order: Vec<usize>,
    source: Option<(TabId, u64)>,
    picking: Picking,
}

enum Cell<'a> {
    Text(&'a str),
    Length(f32),
    Count(usize),
}

pub fn object_list_ui(
    ui: &mut Ui,
    tab: &Tab,
    view: &mut ObjectListView,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, objects) = (ui.theme(), &stats_of(tab).objects);
    let mut width_left = ui.measured_parent().size().x / ui.scale() - 40.0;
    let fits = |&&(_, ems): &&(&str, f32)| {
        width_left -= ems * theme.fonts.body + theme.sizes.gap;
        width_left >= 0.0
    };
    let shown = COLUMNS.iter().take_while(fits).count().max(1);
    view.header_ui(ui, shown);
    view.refresh(tab);
    if view.order.is_empty() {
        advice(ui, "No objects. Add some, or clear the search.");
    }
    let node_in = |row: usize| Some(&objects[view.order[row]].address);
    let cursor = (0..view.order.len()).find(|&row| node_in(row) == tab.selection().active());
    let event = List::new("Object table", view.order.len())
        .cursor(cursor)
        .show(ui, |ui, slot| {
            let object = &objects[view.order[slot.index()]];
            let row = ListRow::new((tab.id, &object.address), &object.name).shows_label(false);
            row.selected(tab.selection().contains(&object.address))
                .show(ui, slot, |ui| {
                    for column in 0..shown {
                        let (text, align) = match cell(tab, object, column) {
                            Cell::Text(text) => (text.to_owned(), Align::Start),
                            Cell::Length(metres) => (
                                format!("{:.2}", metres * tab.units().per_metre + 0.0),
                                Align::End,
                            ),
                            Cell::Count(count) => (grouped(count), Align::End),
                        };
                        ui.group(
                            column,
                            cell_style(ui, column)
                                .align(align, Align::Centre)
                                .padding(6.0, 0.0),
                            |ui| {
                                if column == 0 {
                                    Label::new(&text)
                                } else {
                                    Label::new(&text).muted()
                                }
                                .show(ui);
                            },
                        );
                    }
                });
        });
    out.extend(event.and_then(|event| {
        match event {
            ListEvent::Clicked { row, modifiers } | ListEvent::Moved { row, modifiers } => Some(
                view.picking
                    .pick(tab.selection(), row, modifiers, view.order.len(), node_in)
                    .into(),
            ),
            ListEvent::Activated(_) => Some(FrameSelection.into()),
            ListEvent::ClickedBlank => Some(SelectNone.into()),
            _ => None,
        }
    }));
}

impl ObjectListView {
    fn header_ui(&mut self, ui: &mut Ui, shown: usize) {
        let sizes = &ui.theme().sizes;
        let bar = Style::row().fill_width().gap(sizes.gap).padding_each(
            sizes.padding - 2.0,
            0.0,
            sizes.gap,
            2.0,
        );
        ui.group("header", bar, |ui| {
            for (column, (title, _)) in COLUMNS.into_iter().enumerate().take(shown) {
                let arrow = if self.is_descending {
                    Icon::ChevronDown
                } else {
                    Icon::ChevronUp
                };
                let align = if (3..=6).contains(&column) {
                    Align::End
                } else {
                    Align::Start
                };
                ui.group(
                    column,
                    cell_style(ui, column)
                        .align(align, Align::Centre)
                        .gap(sizes.gap),
                    |ui| {
                        if PushButton::new(title)
                            .icon((self.sorted_by == column).then_some(arrow))
                            .flat()
                            .small()
                            .show(ui)
                            .clicked()
                        {
                            self.is_descending = self.sorted_by == column && !self.is_descending;
                            (self.sorted_by, self.source) = (column, None);
                        }
                        if column == 0
                            && let Some(text) = TextField::new("Search objects", &self.search)
                                .placeholder("Search")
                                .show(ui)
                                .changed
                        {
                            (self.search, self.source) = (text, None);
                        }
                    },
                );
            }
        });
    }

    fn refresh(&mut self, tab: &Tab) {
        let (scene_stats, search) = (stats_of(tab), self.search.to_lowercase());
        if self.source.replace((tab.id, scene_stats.revision))
            == Some((tab.id, scene_stats.revision))
        {
            return;
        }
        let has = |object, word| {
            (0..COLUMNS.len()).any(|column| matches!(cell(tab, object, column), Cell::Text(text) if text.to_lowercase().contains(word)))
        };
        let is_found = |&index: &usize| {
            search
                .split_whitespace()
                .all(|word| has(&scene_stats.objects[index], word))
        };
        self.order = (0..scene_stats.objects.len()).filter(is_found).collect();
        self.order.sort_by(|&a, &b| {
            let [a, b] = [a, b].map(|index| cell(tab, &scene_stats.objects[index], self.sorted_by));
            if self.is_descending {
                b.compare(&a)
            } else {
                a.compare(&b)
            }
        });
    }
}

impl Cell<'_> {
    fn compare(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Length(a), Self::Length(b)) => a.total_cmp(b),
            (Self::Count(a), Self::Count(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) => {
                let [(a, first), (b, second)] = [a, b].map(|text| stem_and_number(text));
                a.chars()
                    .flat_map(char::to_lowercase)
                    .cmp(b.chars().flat_map(char::to_lowercase))
                    .then(first.cmp(&second))
            }
            _ => Ordering::Equal,
        }
    }
}

/// Splits the number off the end of a name, so that "Crate 10" sorts after "Crate 2".
fn stem_and_number(text: &str) -> (&str, u64) {
    let stem = text.trim_end_matches(|letter: char| letter.is_ascii_digit());
    (stem.trim_end(), text[stem.len()..].parse().unwrap_or(0))
}

fn cell<'a>(tab: &'a Tab, object: &'a ObjectStats, column: usize) -> Cell<'a> {
    match column {
        0 => Cell::Text(&object.name),
        1 => Cell::Text(&object.type_name),
        2 => Cell::Text(
            object
                .room
                .and_then(|id| room_plan(tab).room(id))
                .map_or("", |room| &room.name),
        ),
        3..=5 => Cell::Length(object.position[column - 3]),
        6 => Cell::Count(object.triangles),
        7 => Cell::Text(object.layer.as_deref().unwrap_or_default()),
        _ => Cell::Text(&object.tag),
    }
}

fn cell_style(ui: &Ui, column: usize) -> Style {
    match column {
        0 => Style::row().fill_width(),
        _ => Style::row()
            .width((COLUMNS[column].1 * ui.theme().fonts.body).round())
            .rigid(),
    }
}
