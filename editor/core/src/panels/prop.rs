//! The inspector's sections for a prop as a whole.

use maquette_draw::Icon;
use maquette_scene::{Address, Substance, Value};
use maquette_ui::{PushButton, TextField, Ui};

use super::controls::{action_button, buttons, fact, labelled};
use crate::{
    commands::{Command, registry},
    edits::Edit,
    tab::Tab,
    units::decimal,
    workbench::Workbench,
};

pub fn name_ui(ui: &mut Ui, tab: &Tab, label: &str, out: &mut Vec<Command>) {
    labelled(ui, label, |ui| {
        let name = TextField::new(label, &tab.document().root().name)
            .show(ui)
            .committed;
        let name = name.filter(|name| !name.trim().is_empty());
        out.extend(name.map(|name| {
            Command::EditNodes(Address::root().into(), Edit::set("name", Value::Text(name)))
        }));
    });
}

pub fn substance_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let substance = tab.document().substance();
    ui.section("Material", |ui| {
        labelled(ui, "Preset", |ui| {
            let chosen = Substance::ALL.iter().position(|known| *known == substance);
            let picked = ui.drop_down("Preset", &Substance::ALL.map(|known| known.title), chosen);
            out.extend(picked.map(|index| Edit::Substance(Substance::ALL[index]).into()));
        });
        fact(ui, "Mass", &format!("{} kg", decimal(substance.mass, 2)));
        fact(ui, "Friction", &decimal(substance.friction, 2));
        fact(ui, "Bounce", &decimal(substance.bounce, 2));
    });
}

pub fn add_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    ui.section("Add a Shape", |ui| {
        buttons(ui, "shapes", |ui| {
            for name in [
                "add.rectangle",
                "add.circle",
                "add.triangle",
                "add.hexagon",
                "add.star",
                "add.line",
                "add.reference",
            ] {
                let action = registry::named(name);
                let title = format!("Add {}", action.title);
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::icon_only(action.icon.unwrap_or(Icon::Dot), &title),
                    out,
                );
            }
        });
        buttons(ui, "changes", |ui| {
            action_button(
                ui,
                bench,
                registry::named("edit.delete"),
                PushButton::new("Erase Shape").icon(Icon::Eraser),
                out,
            );
        });
    });
}
