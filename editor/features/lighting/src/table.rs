//! A table with a row for every light, in which each can be changed.

use maquette_scene::{Address, Graph, Light, Placed, Selection, Slot, Transaction, Unit, Value};
use maquette_ui::{Align, ColorField, Label, List, ListEvent, ListRow, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{camera::FrameSelection, select::SelectNone},
    edit::{Applied, Edit},
    edits::fields::SetField,
    tab::Tab,
    widgets::{
        controls::{Measure, advice, command_for, node_icon},
        picking::Picking,
    },
};

use crate::mode::lights;

/// The titles of the columns after the name, and their widths in ems.
const COLUMNS: [(&str, f32); 5] = [
    ("On", 2.5),
    ("Colour", 9.0),
    ("Strength", 6.5),
    ("Reach", 6.5),
    ("Shadows", 5.0),
];

#[derive(Default)]
pub struct TableView(Picking);

pub fn lights_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let graph = tab.graph();
    let mut rows = Vec::from_iter(lights(tab).map(|slot| (&graph[slot], name_of(graph, slot))));
    rows.sort_by_key(|(placed, _)| placed.rank);
    if rows.is_empty() {
        return advice(
            ui,
            "No lights. Add one from the toolbar, or choose a sun and sky.",
        );
    }
    let sizes = &ui.theme().sizes;
    ui.group(
        "header",
        Style::row()
            .fill_width()
            .gap(sizes.gap)
            .padding_each(sizes.padding, 2.0, sizes.gap, 2.0),
        |ui| {
            Label::new("Light").muted().show(ui);
            ui.spacer();
            (0..COLUMNS.len()).for_each(|column| {
                cell(ui, column, |ui| {
                    _ = Label::new(COLUMNS[column].0).muted().show(ui)
                })
            });
        },
    );

    let node_in = |row: usize| Some(&rows[row].0.address);
    let cursor = (0..rows.len()).find(|&row| node_in(row) == tab.selection().active());
    let event = List::new("Table of lights", rows.len())
        .cursor(cursor)
        .show(ui, |ui, slot| {
            let (placed, name) = rows[slot.index()];
            let (icon, color) = node_icon(ui, &placed.node);
            let row = ListRow::new((tab.id, &placed.address), name).icon(icon, color);
            row.selected(tab.selection().contains(&placed.address))
                .show(ui, slot, |ui| {
                    ui.spacer();
                    placed
                        .node
                        .light()
                        .into_iter()
                        .for_each(|light| cells_ui(ui, tab, placed, name, light, out));
                });
        });
    out.extend(event.and_then(|event| {
        match event {
            ListEvent::Clicked { row, modifiers } | ListEvent::Moved { row, modifiers } => Some(
                bench
                    .view_state::<TableView>()
                    .0
                    .pick(tab.selection(), row, modifiers, rows.len(), node_in)
                    .into(),
            ),
            ListEvent::Activated(_) => Some(FrameSelection.into()),
            ListEvent::ClickedBlank => Some(SelectNone.into()),
            _ => None,
        }
    }));
}

/// A lamp that is called only "Light", as those of a game's models are, goes by the group that it is alone in.
fn name_of(graph: &Graph, slot: Slot) -> &str {
    let holder = graph.ancestors(slot).next().filter(|&parent| {
        graph[slot].node.name == "Light"
            && parent != Slot::ROOT
            && graph.children(parent).len() == 1
    });
    &graph[holder.unwrap_or(slot)].node.name
}

fn cells_ui(
    ui: &mut Ui,
    tab: &Tab,
    placed: &Placed,
    name: &str,
    light: Light,
    out: &mut Vec<AnyCommand>,
) {
    let set = |key, value| SetFieldOf(placed.address.clone(), SetField::new(key, value));
    let label = |column: usize| format!("{} of {name}", COLUMNS[column].0);
    let switch = |ui: &mut Ui, column, key, is_on, out: &mut Vec<AnyCommand>| {
        cell(ui, column, |ui| {
            out.extend(
                ui.bare_check_box(&label(column), Some(is_on))
                    .map(|is_on| set(key, Value::Bool(is_on)).into()),
            )
        });
    };
    switch(ui, 0, "visible", placed.node.visible, out);
    cell(ui, 1, |ui| {
        let change = ColorField::new(&label(1), light.color).show(ui);
        out.extend(
            change.map(|change| command_for(change, |color| set("colour", Value::Color(color)))),
        );
    });
    for (column, key, unit, number) in [
        (2, "strength", Unit::Amount, Some(light.strength)),
        (3, "radius", Unit::Length, light.radius),
    ] {
        cell(ui, column, |ui| {
            let measure = Measure::new(unit, tab.units());
            let change =
                number.and_then(|number| measure.field(&label(column), number.into()).show(ui));
            out.extend(change.map(|change| {
                command_for(change, |shown| {
                    set(key, Value::Number(measure.stored(shown)))
                })
            }));
        });
    }
    switch(ui, 4, "shadows", light.casts_shadows, out);
}

fn cell(ui: &mut Ui, column: usize, content: impl FnOnce(&mut Ui)) {
    let width = (COLUMNS[column].1 * ui.theme().fonts.body).round();
    ui.group(
        column,
        Style::row()
            .width(width)
            .rigid()
            .align(Align::Start, Align::Centre),
        content,
    );
}

/// Sets a field of one node, whatever is selected.
#[derive(Debug, PartialEq)]
struct SetFieldOf(Address, SetField);

impl Edit for SetFieldOf {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        self.1.apply(tx, graph, &self.0.clone().into())
    }

    fn title(&self, graph: &Graph, _: &Selection) -> String {
        self.1.title(graph, &self.0.clone().into())
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}
