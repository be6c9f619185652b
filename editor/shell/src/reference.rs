//! The manual's list of commands, made from the registry.

use std::fmt::Write;

use maquette_workbench::{menus::Scripted, registry::Registry};

/// What the pointer does, which no registry entry covers.
pub const GESTURES: [(&str, &str); 15] = [
    ("Click", "Select"),
    ("Click again", "Select what is behind"),
    ("Shift click", "Add to or remove from the selection"),
    ("Drag an object", "Move it"),
    ("Drag empty space", "Box select"),
    ("Right click", "Context menu"),
    ("Wheel", "Zoom at the pointer"),
    ("Middle drag", "Pan (or Alt+Shift drag)"),
    ("Alt drag", "Orbit (or Ctrl and a middle drag)"),
    ("Right drag", "Look, and fly with W A S D Q E"),
    ("X Y Z", "In a drag: lock an axis; with Shift, a plane"),
    ("0–9", "In a drag: exact value; Space for the next axis"),
    ("Ctrl", "In a drag: invert snapping"),
    ("Enter", "In a drag: finish"),
    ("Esc", "In a drag: cancel"),
];

/// The text of `docs/commands.md`.
pub fn command_reference(registry: &Registry) -> String {
    let mut page = String::from(
        "# Commands and keys\n\nThis page is made from the command registry: see \
         [Testing](testing.md) for how to refresh it. Scripts use the names. On macOS, Ctrl is \
         Command.\n\n## In a viewport\n\n| Input | Effect |\n| --- | --- |\n",
    );
    for (input, effect) in GESTURES {
        _ = writeln!(page, "| {input} | {effect} |");
    }
    for menu in registry.menus() {
        _ = writeln!(
            page,
            "\n## {}\n\n| Command | Keys | Name |\n| --- | --- | --- |",
            menu.title
        );
        for action in menu.actions() {
            let keys = Vec::from_iter(action.keys.iter().map(|key| format!("`{key}`"))).join(", ");
            _ = writeln!(page, "| {} | {keys} | `{}` |", action.title, action.name);
        }
    }
    page += "\n## With an argument\n\nFor [scripts](scripting.md). Lengths are in metres and angles in \
             degrees.\n\n| Name | Example argument | Effect |\n| --- | --- | --- |\n";
    let mut scripted = Vec::from_iter(
        registry
            .all::<Scripted>()
            .iter()
            .map(|scripted| scripted.info),
    );
    scripted.sort_by_key(|command| command.name);
    for command in scripted {
        _ = writeln!(
            page,
            "| `{}` | `{}` | {} |",
            command.name, command.example, command.summary
        );
    }
    page
}
