//! Menus, made from the registry.

use maquette_ui::{MenuItem, Ui};

use crate::{
    command::AnyCommand,
    menus::{Action, Entry, Menu, Offer},
    panels::{Region, sections_ui},
    workbench::Workbench,
};

pub fn entries_ui(ui: &mut Ui, bench: &Workbench, menu: &Menu, out: &mut Vec<AnyCommand>) {
    for entry in &menu.entries {
        match entry {
            Entry::Command(actions, _) => {
                for action in *actions {
                    if action.is_after_separator && bench.profile().is_none() {
                        ui.separator();
                    }
                    item_ui(ui, bench, action, out);
                }
            }
            Entry::Submenu(menu) => submenu_ui(ui, bench, menu, out),
            // A kiosk's profile leaves few items, and lists none that come and go.
            Entry::Separator | Entry::Offers(_) | Entry::Dynamic(_)
                if bench.profile().is_some() => {}
            Entry::Separator => ui.separator(),
            Entry::Offers(list) => {
                for Offer {
                    title,
                    icon,
                    command,
                } in list(bench)
                {
                    let item = MenuItem::new(&title)
                        .icon(icon)
                        .disabled(command.available(bench).err());
                    out.extend(item.show(ui).then_some(command));
                }
            }
            Entry::Dynamic(declare) => declare(ui, bench, out),
        }
    }
}

/// What a right click on the selection offers, in the viewport and in the hierarchy.
pub fn selection_menu_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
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
    if let Some(tab) = bench.tab() {
        sections_ui(ui, Region::SelectionMenu, bench, tab, out);
    }
    let titles = [
        "Prefab",
        "Combine",
        "Path",
        "Text",
        "Order",
        "Flip",
        "Align",
        "Distribute",
    ];
    let submenus = bench.registry.submenu("Arrange").submenus();
    for menu in submenus.filter(|menu| titles.contains(&menu.title)) {
        submenu_ui(ui, bench, menu, out);
    }
}

pub fn item_ui(ui: &mut Ui, bench: &Workbench, action: &Action, out: &mut Vec<AnyCommand>) {
    if !bench.permits(action) {
        return;
    }
    let shortcut = action.shortcut(&bench.settings);
    let item = MenuItem::new(action.command.title_now(bench).unwrap_or(action.title))
        .icon(action.icon)
        .shortcut(&shortcut)
        .checked(action.command.is_on(bench))
        .disabled(action.command.available(bench).err());
    if item.show(ui) {
        out.push(action.command.clone());
    }
}

pub fn submenu_ui(ui: &mut Ui, bench: &Workbench, menu: &Menu, out: &mut Vec<AnyCommand>) {
    if menu.is_shown(bench) {
        MenuItem::new(menu.title).submenu(ui, |ui| entries_ui(ui, bench, menu, out));
    }
}
