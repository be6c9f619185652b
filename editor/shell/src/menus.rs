//! What the shell adds to the menus and to scripts.

use maquette_draw::Icon;
use maquette_ui::{MenuItem, Ui};
use maquette_workbench::{
    Workbench,
    commands::{
        Command,
        scripted::{Scripted, parse},
    },
    docking::{DockCommand, Docking},
    files::{FileCommand, Purpose},
    menus::{Entry, Place, item, submenu},
    registry::Registry,
};

use crate::{
    macros::{
        MacroCommand,
        purposes::{PlayMacro, SaveRecording},
    },
    modals::{ShowPalette, ShowShortcuts},
};

#[rustfmt::skip]
pub fn register(registry: &mut Registry) {
    registry.insert(Place::EndOf("Edit"), [
        submenu("Script", [
            item("script.record", "Record Script",     Some(Icon::CircleDot), "F9",       MacroCommand::ToggleRecording),
            item("script.save",   "Save Recording…",   Some(Icon::Save),      "",         FileCommand::Browse(Purpose::Feature(&SaveRecording))),
            item("script.play",   "Play Script…",      Some(Icon::Play),      "",         FileCommand::Browse(Purpose::Feature(&PlayMacro))),
            item("script.again",  "Play Script Again", Some(Icon::Repeat),    "Shift+F9", MacroCommand::PlayAgain),
        ]),
        item("edit.settings", "Settings…", Some(Icon::Settings), "Ctrl+,", Command::AsOperator(Box::new(Command::ShowSettings("General")))),
    ]);
    registry.insert(Place::Before("view.next_panel"), [
        submenu("Panel Layouts", [
            Entry::Dynamic(layouts_ui),
            item("panels.save",  "Save Panel Layout…", Some(Icon::Save),      "",       DockCommand::AskForName),
            item("panels.next",  "Next Panel Layout",  None,                  "Ctrl+L", DockCommand::Next),
            item("panels.reset", "Reset Panel Layout", Some(Icon::RotateCcw), "",       DockCommand::Reset),
        ]),
    ]);
    registry.insert(Place::After("View"), [submenu("Help", [])]);
    registry.command::<ShowPalette>();
    registry.command::<ShowShortcuts>();
    registry.scripted(SCRIPTED);
}

const SCRIPTED: &[Scripted] = &[Scripted {
    name: "panels.use",
    example: r#""Painting""#,
    summary: "Takes up a named layout of the panels.",
    make: |_, name| Ok(DockCommand::Use(parse(name)?).into()),
}];

fn layouts_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    let docking = bench.state::<Docking>();
    if docking.named.is_empty() {
        return;
    }
    for name in docking.named.keys() {
        let chosen = MenuItem::new(name)
            .checked(*name == docking.chosen)
            .show(ui);
        out.extend(chosen.then(|| DockCommand::Use(name.clone()).into()));
    }
    ui.separator();
    MenuItem::new("Delete Panel Layout").submenu(ui, |ui| {
        for name in docking.named.keys() {
            out.extend(
                MenuItem::new(name)
                    .show(ui)
                    .then(|| DockCommand::Delete(name.clone()).into()),
            );
        }
    });
}
