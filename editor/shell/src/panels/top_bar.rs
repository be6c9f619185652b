//! The menus, the document tabs and the button that opens the palette.

use maquette_draw::Icon;
use maquette_ui::{Label, MenuItem, PushButton, Style, TabEvent, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    files::{saving::CloseTab, tabs::ShowTab},
    panels::{Region, sections_ui},
    widgets::{
        controls::icon_button,
        menus::{entries_ui, submenu_ui},
    },
};

pub fn top_bar_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let theme = ui.theme();
    let bar = Style::row()
        .fill_width()
        .height(theme.button_height() + 8.0)
        .padding_each(4.0, 0.0, 12.0, 0.0);
    ui.group(
        "top bar",
        bar.gap(theme.sizes.gap).background(theme.colors.chrome),
        |ui| {
            // Widths are in ems. Where there is little room the menus fold into one, to leave some for tabs.
            let ems = ui.window_width() / theme.fonts.body;
            let (is_folded, has_search_box) = (ems < 68.0, ems >= 84.0);
            ui.menu_bar(|ui| {
                if is_folded {
                    ui.menu("Menu", |ui| {
                        bench
                            .registry
                            .menus()
                            .for_each(|menu| submenu_ui(ui, bench, menu, out))
                    });
                } else {
                    bench
                        .registry
                        .menus()
                        .filter(|menu| menu.is_shown(bench))
                        .for_each(|menu| {
                            ui.menu(menu.title, |ui| entries_ui(ui, bench, menu, out))
                        });
                }
            });
            ui.space(8.0);
            if !bench.tabs.is_empty() {
                icon_button(ui, bench, bench.registry.named("file.start_screen"), out);
            }
            let taken =
                if is_folded { 14.0 } else { 46.0 } + if has_search_box { 16.0 } else { 0.0 };
            let room = (((ems - taken) / 10.0) as usize).max(1);
            ui.tab_strip("Documents", |ui| tabs_ui(ui, bench, room, out));
            if bench.tabs.len() > room {
                all_tabs_ui(ui, bench, out);
            }
            if let Some(tab) = bench.tab() {
                sections_ui(ui, Region::TopBar, bench, tab, out);
            }
            if has_search_box && bench.profile().is_none() {
                palette_button_ui(ui, bench, out)
            } else {
                icon_button(ui, bench, bench.registry.named("help.palette"), out)
            }
        },
    );
}

/// Declares the tabs. If there are too many, it shows the group that the active one is in.
pub(super) fn tabs_ui(ui: &mut Ui, bench: &Workbench, room: usize, out: &mut Vec<AnyCommand>) {
    let active = bench
        .tabs
        .iter()
        .position(|tab| Some(tab.id) == bench.active)
        .unwrap_or(0);
    let first = (active / room * room).min(bench.tabs.len().saturating_sub(room));
    for tab in bench.tabs.iter().skip(first).take(room) {
        let (response, event) = ui.document_tab(
            tab.id,
            &tab.title(),
            bench.active == Some(tab.id),
            tab.is_dirty(),
        );
        if let Some(path) = tab.file.origin.path() {
            ui.tooltip(response.id, &path.to_string_lossy(), "");
        }
        out.extend(event.map(|event| match event {
            TabEvent::Selected => ShowTab(Some(tab.id)).into(),
            TabEvent::Closed => CloseTab(Some(tab.id)).into(),
        }));
    }
}

pub(super) fn all_tabs_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let button = PushButton::icon_only(Icon::ChevronDown, "All open documents").show(ui);
    ui.attach_menu(button, |ui| {
        for tab in &bench.tabs {
            let title = tab.title() + if tab.is_dirty() { " *" } else { "" };
            if MenuItem::new(&title)
                .checked(bench.active == Some(tab.id))
                .show(ui)
            {
                out.push(ShowTab(Some(tab.id)).into());
            }
        }
    });
}

fn palette_button_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let (theme, action) = (ui.theme(), bench.registry.named("help.palette"));
    let style = Style::row()
        .width(theme.fonts.body * 17.5)
        .min_width(theme.row_height() + 8.0)
        .height(theme.row_height())
        .padding(8.0, 0.0)
        .gap(theme.sizes.gap)
        .radius(theme.sizes.radius)
        .background(theme.colors.background)
        .clipped();
    let response = ui.clickable("palette", "Find a command", style, false, |ui| {
        ui.icon(Icon::Search, theme.colors.text_muted);
        Label::new("Find a command").muted().fill_width().show(ui);
        Label::new(&action.shortcut(&bench.settings))
            .muted()
            .show(ui);
    });
    if response.clicked() {
        out.push(action.command.clone());
    }
}
