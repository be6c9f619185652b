//! The inspector's sections for a prop as a whole.

use maquette_draw::Icon;
use maquette_scene::PhysicsMaterial;
use maquette_ui::{Label, PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    edits::structure::Delete,
    tab::Tab,
    units::decimal,
    widgets::controls::{action_button, buttons, labelled},
};

use crate::edits::shapes::{EraseShapes, SetPhysicsMaterial, is_drawing};

pub fn physics_material_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let physics_material = tab.document().physics_material();
    ui.section("Material", |ui| {
        labelled(ui, "Preset", |ui| {
            let chosen = PhysicsMaterial::ALL
                .iter()
                .position(|known| *known == physics_material);
            let picked = ui.drop_down(
                "Preset",
                &PhysicsMaterial::ALL.map(|known| known.title),
                chosen,
            );
            out.extend(picked.map(|index| SetPhysicsMaterial(PhysicsMaterial::ALL[index]).into()));
        });
        let [mass, friction, bounce] = [
            physics_material.mass,
            physics_material.friction,
            physics_material.bounce,
        ]
        .map(|value| decimal(value, 2));
        Label::new(&format!(
            "Mass {mass} kg · friction {friction} · bounce {bounce}"
        ))
        .small()
        .wrap()
        .show(ui);
    });
}

pub fn add_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    ui.section("Add a Shape", |ui| {
        buttons(ui, "shapes", |ui| {
            for name in [
                "add.rectangle",
                "add.circle",
                "add.triangle",
                "add.hexagon",
                "add.star",
                "add.line",
                "add.text",
                "add.picture",
                "add.reference",
            ] {
                let action = bench.registry.named(name);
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
        buttons(ui, "changes", |ui| erase_ui(ui, bench, out));
    });
}

/// Shows the button that deletes the selected shapes and groups, and spares anything else that is
/// selected.
fn erase_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let Some(tab) = bench.tab() else { return };
    let is_drawing = |address| is_drawing(tab.graph(), address);
    let objection = match tab.selection().iter().any(is_drawing) {
        true => Delete.available(bench).err(),
        false => Some("Select a shape"),
    };
    let button = PushButton::new("Erase Shape").icon(Icon::Eraser);
    if button.disabled(objection).show(ui).clicked() {
        // When nothing is spared, use Delete, which does the same and has a name in scripts.
        let spares_some = !tab.selection().iter().all(is_drawing);
        out.push(if spares_some {
            EraseShapes.into()
        } else {
            Delete.into()
        });
    }
}
