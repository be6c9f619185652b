//! The table of walkmesh materials.

use std::collections::BTreeSet;

use maquette_scene::{Surface, Surfaces, Unit};
use maquette_ui::{ColorField, Label, List, ListEvent, ListRow, Style, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    hooks::objection_to_edit,
    tab::Tab,
    widgets::controls::{command_for, labelled},
};

use super::number_ui;
use crate::{
    commands::tools::Configure,
    edits::WalkmeshEdit,
    operations::Operation,
    state::{SelectedElements, Settings, WalkmeshModeState},
    tools::painting::PaintFaces,
};

pub fn materials_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (surfaces, settings, theme) = (
        tab.document().surfaces(),
        tab.state::<WalkmeshModeState>().settings,
        ui.theme(),
    );
    let rows = listed(surfaces, Some(settings.material));
    ui.section("Materials", |ui| {
        let cursor = rows.iter().position(|&row| row == settings.material);
        let list = List::new("Material table", rows.len())
            .cursor(cursor)
            .style(
                Style::column()
                    .fill_width()
                    .height(theme.row_height() * 7.5),
            );
        let event = list.show(ui, |ui, slot| {
            let (row, surface) = (rows[slot.index()], surfaces.get(rows[slot.index()]));
            let name = name_of(surfaces, row);
            ListRow::new(row, &name)
                .shows_label(false)
                .selected(row == settings.material)
                .show(ui, slot, |ui| {
                    let swatch = Style::row().square(theme.sizes.icon).radius(3.0).rigid();
                    ui.group(
                        "swatch",
                        swatch.background(
                            surface.map_or(theme.colors.text_disabled, |surface| surface.color),
                        ),
                        |_| {},
                    );
                    Label::new(&name).fill_width().show(ui);
                    Label::new(if surfaces.is_walkable(row) {
                        "walk"
                    } else {
                        "blocks"
                    })
                    .muted()
                    .show(ui);
                    ui.space(2.0);
                });
        });
        match event {
            Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) => out.push(
                Configure(Settings {
                    material: rows[row],
                    ..settings
                })
                .into(),
            ),
            Some(ListEvent::Activated(row)) if !tab.state::<SelectedElements>().0.is_empty() => {
                out.push(Operation::Paint(rows[row]).into())
            }
            _ => {}
        }
        if tab.tooling.tool.is::<PaintFaces>() {
            number_ui(
                ui,
                tab,
                "Brush radius",
                Unit::Length,
                |settings| &mut settings.brush_radius,
                out,
            );
        }
        if let Some(surface) = surfaces.get(settings.material) {
            ui.group(
                settings.material,
                Style::column().fill_width().gap(theme.sizes.row_margin),
                |ui| {
                    let edit =
                        AnyEdit::from(WalkmeshEdit::Surface(settings.material, surface.clone()));
                    ui.disabled(objection_to_edit(tab, &*edit, tab.selection()), |ui| {
                        surface_ui(ui, settings.material, surface, out)
                    })
                },
            );
        }
    });
}

fn surface_ui(ui: &mut Ui, row: u32, surface: &Surface, out: &mut Vec<AnyCommand>) {
    let set = |surface| AnyEdit::from(WalkmeshEdit::Surface(row, surface));
    labelled(ui, "Name", |ui| {
        let typed = TextField::new("Surface name", &surface.name)
            .show(ui)
            .committed
            .filter(|name| !name.trim().is_empty());
        out.extend(typed.map(|name| {
            set(Surface {
                name,
                ..surface.clone()
            })
            .into()
        }));
    });
    labelled(ui, "Colour", |ui| {
        let picked = ColorField::new("Surface colour", surface.color).show(ui);
        out.extend(picked.map(|picked| {
            command_for(picked, |color| {
                set(Surface {
                    color,
                    ..surface.clone()
                })
            })
        }));
    });
    ui.group("flags", Style::wrap().fill_width().gap(10.0), |ui| {
        let mut changed = surface.clone();
        for (label, flag) in [
            ("Walkable", &mut changed.walk),
            ("Walk check", &mut changed.walk_check),
            ("Blocks sight", &mut changed.line_of_sight),
        ] {
            *flag = ui.check_box(label, Some(*flag)).unwrap_or(*flag);
        }
        out.extend((changed != *surface).then(|| set(changed).into()));
    });
}

/// The rows of the table that have names, together with the row `also`.
pub fn listed(surfaces: &Surfaces, also: Option<u32>) -> Vec<u32> {
    let named = (0..)
        .zip(&surfaces.rows)
        .filter(|(_, surface)| !surface.name.is_empty())
        .map(|(row, _)| row);
    BTreeSet::from_iter(named.chain(also)).into_iter().collect()
}

pub fn name_of(surfaces: &Surfaces, row: u32) -> String {
    surfaces
        .get(row)
        .map(|surface| surface.name.clone())
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| format!("Row {row}"))
}
