//! What the shell adds to the menus and to scripts.

use maquette_ui::{MenuItem, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::settings::ShowSettings,
    docking::{
        Docking,
        commands::{AskForLayoutName, DeleteLayout, NextLayout, ResetLayout, UseLayout},
    },
    menus::{Entry, Place},
    registry::Registry,
};

use crate::{
    macros::commands::{PlayAgain, PlayScript, SaveRecording, ToggleRecording},
    modals::{manual::ShowManual, palette::ShowPalette, shortcuts::ShowShortcuts},
    tours,
};

pub fn register(registry: &mut Registry) {
    registry.insert(
        Place::EndOf("Edit"),
        [
            Entry::submenu(
                "Script",
                [
                    Entry::of::<ToggleRecording>(),
                    Entry::of::<SaveRecording>(),
                    Entry::of::<PlayScript>(),
                    Entry::of::<PlayAgain>(),
                ],
            ),
            Entry::of::<ShowSettings>(),
        ],
    );
    registry.insert(
        Place::Before("view.next_panel"),
        [Entry::submenu(
            "Panel Layouts",
            [
                Entry::Dynamic(layouts_ui),
                Entry::of::<AskForLayoutName>(),
                Entry::of::<NextLayout>(),
                Entry::of::<ResetLayout>(),
            ],
        )],
    );
    registry.insert(
        Place::After("View"),
        [Entry::submenu(
            "Help",
            [
                Entry::of::<ShowPalette>(),
                Entry::of::<ShowShortcuts>(),
                Entry::of::<ShowManual>(),
                Entry::submenu("Tours", [Entry::Offers(tours::offers)]),
            ],
        )],
    );
    registry.script_command::<UseLayout>();
}

fn layouts_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let docking = bench.state::<Docking>();
    if docking.named.is_empty() {
        return;
    }
    for name in docking.named.keys() {
        let chosen = MenuItem::new(name)
            .checked(*name == docking.chosen)
            .show(ui);
        out.extend(chosen.then(|| UseLayout(name.clone()).into()));
    }
    ui.separator();
    MenuItem::new("Delete Panel Layout").submenu(ui, |ui| {
        for name in docking.named.keys() {
            out.extend(
                MenuItem::new(name)
                    .show(ui)
                    .then(|| DeleteLayout(name.clone()).into()),
            );
        }
    });
}
