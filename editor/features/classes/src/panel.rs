//! The Classes panel: the list of a project's classes and enums, and the form of the chosen one.

mod class_form;
mod enum_form;
mod field_form;
mod looks;

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Class, Classes, Enum, Workspace};
use maquette_ui::{Label, List, ListEvent, ListRow, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    docking::panel::Panel,
    objects::icon_of,
    panels::PanelInfo,
    tab::Tab,
    widgets::controls::{action_button, action_row, advice},
};

use self::{class_form::class_ui, enum_form::enum_ui, field_form::fields_ui};
use crate::definitions::project_classes;

pub const CLASSES: Panel = Panel("Classes");

pub const INFO: PanelInfo = PanelInfo {
    panel: CLASSES,
    title: "Classes",
    suits: |bench, tab| {
        bench.kiosk.is_none()
            && matches!(tab.tooling.workspace, Workspace::Level | Workspace::TileMap)
    },
    declare: |ui, bench, tab, out| classes_ui(ui, bench, tab, &mut bench.view_state(), out),
    command: "view.classes",
    menu_title: "Classes",
    icon: Icon::Component,
    keys: "",
};

/// The least width at which the panel's columns stand side by side, in ems.
const WIDE: f32 = 54.0;

/// What the panel remembers.
#[derive(Default)]
pub struct ClassesView {
    chosen: Option<Chosen>,
    /// The row of the list that was shown last. It stays chosen when what it holds is renamed.
    row: usize,
    /// The place of the chosen field in its class.
    field: usize,
    /// The label of the text field that is to take the focus, so that a new thing can be named at once.
    to_name: Option<String>,
    /// The label of the text field in which such a thing is being named.
    being_named: Option<String>,
}

/// A class by its id, or an enum by its name.
#[derive(Clone, PartialEq, Hash)]
pub enum Chosen {
    Class(String),
    Enum(String),
}

/// A name that has been typed.
enum Naming {
    /// It is for something that has only just been made, so no document knows its old name.
    First(String),
    Again(String),
}

#[derive(Clone, Copy)]
enum Row<'a> {
    Class(&'a Class),
    Enum(&'a Enum),
}

impl ClassesView {
    /// Chooses something that has just been made, with its name ready for typing.
    pub fn name_anew(&mut self, chosen: Chosen) {
        let label = if matches!(chosen, Chosen::Class(_)) {
            "Class name"
        } else {
            "Enum name"
        };
        (self.chosen, self.field, self.to_name) = (Some(chosen), 0, Some(label.to_owned()));
    }

    /// Shows a name for editing, and returns a new one once it has been typed.
    fn name_ui(&mut self, ui: &mut Ui, label: &str, name: &str) -> Option<Naming> {
        let response = TextField::new(label, name).show(ui);
        let has_ended = response.finished || response.cancelled || response.committed.is_some();
        let is_first = self
            .being_named
            .take_if(|named| has_ended && named == label)
            .is_some();
        if let Some(label) = self.to_name.take_if(|wanted| wanted == label) {
            ui.focus(response.id);
            self.being_named = Some(label);
        }
        let typed = response
            .committed
            .map(|typed| typed.trim().to_owned())
            .filter(|typed| typed != name)?;
        Some(if is_first {
            Naming::First(typed)
        } else {
            Naming::Again(typed)
        })
    }
}

/// The first of `stem`, `stem2`, `stem3` and so on that is not taken. A game's code can use any of them.
pub fn free_name<'a>(stem: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut names = [stem.to_owned()]
        .into_iter()
        .chain((2..).map(|number| format!("{stem}{number}")));
    names
        .find(|name| taken.clone().all(|taken| taken != name))
        .unwrap_or_default()
}

impl Row<'_> {
    fn chosen(self) -> Chosen {
        match self {
            Self::Class(class) => Chosen::Class(class.id.clone()),
            Self::Enum(it) => Chosen::Enum(it.name.clone()),
        }
    }
}

fn classes_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    let document = tab.document();
    let enums = project_classes(document).map_or(&[][..], Classes::enums);
    let rows = Vec::from_iter(
        document
            .own_classes()
            .map(Row::Class)
            .chain(enums.iter().map(Row::Enum)),
    );
    let Some(last) = rows.len().checked_sub(1) else {
        return ui.group("empty", Style::column().fill().scrolling(), |ui| {
            empty_ui(ui, bench, tab, out)
        });
    };
    let position = rows
        .iter()
        .position(|row| Some(row.chosen()) == view.chosen);
    view.row = position.unwrap_or(view.row.min(last));
    // The panel has no width until it has been laid out once.
    let width = ui.measured_parent().size().x / ui.scale();
    let is_wide = width <= 0.0 || width >= WIDE * ui.theme().fonts.body;
    let columns = Columns { is_wide };
    let whole = if is_wide {
        Style::row().fill()
    } else {
        Style::column().fill().scrolling()
    };
    ui.group("classes", whole, |ui| {
        columns.list(ui, "classes", 13.0, |ui| {
            list_ui(ui, bench, &rows, view, out)
        });
        // Keying by what is chosen keeps a half-typed value from landing on something else.
        let style = if is_wide {
            Style::row().fill()
        } else {
            Style::column().fill_width()
        };
        ui.group((tab.id, view.row), style, |ui| match rows[view.row] {
            Row::Class(class) => {
                let is_carried = document.carries(class);
                let objection = is_carried.then_some(
                    "This class came with the document. Move it to the project to edit it",
                );
                columns.form(ui, "class", |ui| {
                    class_ui(ui, tab, class, objection, view, out)
                });
                fields_ui(ui, columns, tab, class, objection, view, out);
            }
            Row::Enum(it) => enum_ui(ui, columns, it, view, out),
        });
    });
}

/// Lays the panel's parts side by side, each with its own scrolling, or else one under another.
#[derive(Clone, Copy)]
struct Columns {
    is_wide: bool,
}

impl Columns {
    fn list(self, ui: &mut Ui, key: &str, ems: f32, content: impl FnOnce(&mut Ui)) {
        let theme = ui.theme();
        let style = match self.is_wide {
            true => Style::column()
                .width((ems * theme.fonts.body).round())
                .fill_height()
                .rigid(),
            false => Style::column()
                .fill_width()
                .height(theme.row_height() * 6.0)
                .rigid(),
        };
        ui.group(key, style.padding(4.0, 0.0), content);
    }

    fn form(self, ui: &mut Ui, key: &str, content: impl FnOnce(&mut Ui)) {
        let style = if self.is_wide {
            Style::column().fill().scrolling()
        } else {
            Style::column().fill_width()
        };
        ui.group(
            key,
            style.padding(ui.theme().sizes.padding, 2.0).gap(2.0),
            content,
        );
    }
}

/// Shows a list's title, with buttons at its end.
fn list_head_ui(ui: &mut Ui, title: &str, buttons: impl FnOnce(&mut Ui)) {
    ui.group(
        "head",
        Style::row()
            .fill_width()
            .padding_each(6.0, 2.0, 0.0, 2.0)
            .rigid(),
        |ui| {
            Label::new(title).strong().fill_width().show(ui);
            buttons(ui);
        },
    );
}

/// The row that a click or an arrow key has chosen.
fn chosen_row(event: Option<ListEvent>) -> Option<usize> {
    match event? {
        ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. } => Some(row),
        _ => None,
    }
}

fn list_ui(
    ui: &mut Ui,
    bench: &Workbench,
    rows: &[Row],
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    list_head_ui(ui, "Project", |ui| {
        for name in ["classes.new", "classes.new_enum", "classes.import"] {
            let action = bench.registry.named(name);
            let button = PushButton::icon_only(action.icon.unwrap_or(Icon::Dot), action.title);
            action_button(ui, bench, action, button.small(), out);
        }
    });
    let list = List::new("Class list", rows.len())
        .cursor(Some(view.row))
        .reveal(Some(view.row));
    let event = list.show(ui, |ui, slot| {
        let (name, icon, color) = match rows[slot.index()] {
            Row::Class(class) => (
                class.title(),
                icon_of(class),
                class.tint.unwrap_or(Color::WHITE),
            ),
            Row::Enum(it) => (it.name.as_str(), Icon::List, ui.theme().colors.text_muted),
        };
        ListRow::new(slot.index(), name)
            .icon(icon, color)
            .selected(slot.index() == view.row)
            .show(ui, slot, |_| {});
    });
    if let Some(row) = chosen_row(event) {
        (view.chosen, view.row, view.field) = (Some(rows[row].chosen()), row, 0);
    }
}

fn empty_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let document = tab.document();
    if let Some(Err(error)) = document.project().map(|project| &project.classes) {
        return advice(
            ui,
            &format!("{error}. The file is read again as soon as it is mended."),
        );
    }
    advice(
        ui,
        "A class is a kind of thing in your game, such as a Teleporter, with fields of its own. \
        Classes are kept in maquette.ron, and shared by every document in that folder and under it.",
    );
    let mut actions = vec!["classes.new", "classes.import"];
    if document.project().is_none() && document.file().is_none() {
        advice(ui, "Save this document first, so that they have a folder.");
        actions.insert(0, "file.save");
    }
    let style = Style::column()
        .fill_width()
        .padding(ui.theme().sizes.padding, 2.0);
    ui.group("actions", style, |ui| action_row(ui, bench, &actions, out));
}
