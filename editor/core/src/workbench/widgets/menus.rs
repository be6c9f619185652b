//! Menus, made from the registry.

use maquette_scene::Workspace;
use maquette_ui::{MenuItem, Ui};

use crate::{
    features::level::edits::layers::LayerEdit,
    workbench::{
        Workbench,
        commands::Command,
        files::{FileCommand, Purpose},
        menus::{Action, Entry, Menu},
    },
};

pub fn entries_ui(ui: &mut Ui, bench: &Workbench, menu: &Menu, out: &mut Vec<Command>) {
    for entry in &menu.entries {
        match entry {
            Entry::Action(action) => item_ui(ui, bench, action, out),
            Entry::Submenu(menu) => submenu_ui(ui, bench, menu, out),
            Entry::Separator => ui.separator(),
            Entry::Dynamic(declare) => declare(ui, bench, out),
        }
    }
}

/// What a right click on the selection offers, in the viewport and in the hierarchy.
pub fn selection_menu_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    for names in [
        &[
            "edit.cut",
            "edit.copy",
            "edit.paste",
            "edit.duplicate",
            "edit.delete",
        ][..],
        &[
            "edit.rename",
            "arrange.group",
            "arrange.ungroup",
            "arrange.drop_to_floor",
            "view.frame_selection",
        ],
    ] {
        names
            .iter()
            .for_each(|name| item_ui(ui, bench, bench.registry.named(name), out));
        ui.separator();
    }
    if bench.tab().is_some_and(|tab| tab.node_index().has_joints()) {
        submenu_ui(ui, bench, bench.registry.submenu("Joint"), out);
    }
    if let Some(tab) = bench
        .tab()
        .filter(|tab| tab.tooling.workspace == Workspace::Level)
    {
        MenuItem::new("Put on Layer").submenu(ui, |ui| {
            let names = tab
                .document()
                .layers()
                .iter()
                .map(|layer| Some(&layer.name));
            for name in names.chain([None]) {
                let chosen = MenuItem::new(name.map_or("No Layer", String::as_str)).show(ui);
                out.extend(chosen.then(|| LayerEdit::Assign(name.cloned()).into()));
            }
            item_ui(ui, bench, bench.registry.named("layer.add"), out);
        });
    }
    for title in ["Prefab", "Combine", "Order", "Flip", "Align", "Distribute"] {
        submenu_ui(ui, bench, bench.registry.submenu(title), out);
    }
}

pub fn item_ui(ui: &mut Ui, bench: &Workbench, action: &Action, out: &mut Vec<Command>) {
    let shortcut = bench.settings.shortcut_of(action);
    let item = MenuItem::new(action.command.title_now(bench).unwrap_or(action.title))
        .icon(action.icon)
        .shortcut(&shortcut)
        .checked(action.command.is_on(bench))
        .disabled(action.command.available(bench).err());
    if item.show(ui) {
        out.push(action.command.clone());
    }
}

pub fn submenu_ui(ui: &mut Ui, bench: &Workbench, menu: &Menu, out: &mut Vec<Command>) {
    MenuItem::new(menu.title).submenu(ui, |ui| entries_ui(ui, bench, menu, out));
}

pub fn recent_files_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    let paths = bench.files.recent.paths();
    let none_yet = paths.is_empty().then_some("No files have been opened yet");
    MenuItem::new("Open Recent")
        .disabled(none_yet)
        .submenu(ui, |ui| {
            for path in paths {
                if MenuItem::new(&path.to_string_lossy()).show(ui) {
                    out.push(FileCommand::Chosen(Purpose::Open, path.clone()).into());
                }
            }
        });
}
