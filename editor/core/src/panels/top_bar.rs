//! The menus, the document tabs and the way to the palette.

use maquette_draw::Icon;
use maquette_ui::{Label, Style, TabEvent, Ui};

use super::{controls::icon_button, menus::entries_ui};
use crate::{
    commands::{Command, registry},
    files::FileCommand,
    workbench::Workbench,
};

pub fn top_bar_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    let theme = ui.theme();
    let bar = Style::row()
        .fill_width()
        .height(theme.button_height() + 8.0)
        .padding_each(4.0, 0.0, 12.0, 0.0);
    ui.group(
        "top bar",
        bar.gap(theme.sizes.gap).background(theme.colors.chrome),
        |ui| {
            ui.menu_bar(|ui| {
                for menu in registry::menus() {
                    ui.menu(menu.title, |ui| entries_ui(ui, bench, menu, out));
                }
            });
            ui.space(8.0);
            if !bench.tabs.is_empty() {
                icon_button(ui, bench, registry::named("file.start_screen"), out);
            }
            ui.tab_strip("Documents", |ui| tabs_ui(ui, bench, out));
            palette_button_ui(ui, out);
        },
    );
}

fn tabs_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    for tab in &bench.tabs {
        let (response, event) = ui.document_tab(
            tab.id,
            &tab.title(),
            bench.active == Some(tab.id),
            tab.is_dirty(),
        );
        if let Some(path) = tab.origin.path() {
            ui.tooltip(response.id, &path.to_string_lossy(), "");
        }
        out.extend(event.map(|event| match event {
            TabEvent::Selected => FileCommand::ShowTab(Some(tab.id)).into(),
            TabEvent::Closed => FileCommand::Close(Some(tab.id)).into(),
        }));
    }
}

fn palette_button_ui(ui: &mut Ui, out: &mut Vec<Command>) {
    let (theme, action) = (ui.theme(), registry::named("help.palette"));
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
        Label::new(&action.shortcut).muted().show(ui);
    });
    if response.clicked() {
        out.push(action.command.clone());
    }
}
