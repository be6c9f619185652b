//! The panels of a KotOR module: its resources, and the log of a build.

use maquette_draw::Icon;
use maquette_kotor::formats::{ResName, ResType};
use maquette_scene::Version;
use maquette_ui::{List, ListEvent, ListRow, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    tab_file::TabId,
    units::sentence,
    widgets::{
        controls::{action_row, advice},
        menus::entries_ui,
    },
};

use super::field::side_button;
use crate::{
    commands::resources::{EditExternally, ExportResource, PlaceBlueprint},
    editors::{OpenResource, has_editor},
    state::{Kotor, ModuleState},
};

#[derive(Default)]
pub struct ResourceView {
    search: String,
    listed: Option<(TabId, Version)>,
    names: Vec<ResName>,
}

pub fn resources_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut ResourceView,
    out: &mut Vec<AnyCommand>,
) {
    let (theme, state) = (
        ui.theme(),
        tab.state::<ModuleState>()
            .library
            .as_ref()
            .map(|_| (tab.id, tab.history().version())),
    );
    if !tab.is_revising() && std::mem::replace(&mut view.listed, state) != state {
        view.names = tab
            .state::<ModuleState>()
            .library
            .iter()
            .flat_map(|library| library.refreshed(tab.document()).names())
            .collect();
    }
    let bar = Style::row()
        .fill_width()
        .padding_each(theme.sizes.padding, 0.0, theme.sizes.padding, 6.0)
        .gap(theme.sizes.gap);
    ui.group("controls", bar, |ui| {
        let field = TextField::new("Search resources", &view.search)
            .placeholder("A name, or a type such as .utc")
            .icon(Icon::Search);
        if let Some(search) = field.width(theme.fonts.body * 15.0).show(ui).changed {
            view.search = search;
        }
        ui.menu_button("New resource", "New", |ui| {
            entries_ui(ui, bench, bench.registry.submenu("New Resource"), out)
        });
        action_row(ui, bench, &["kotor.add_resource"], out);
    });
    let search = view.search.trim().to_lowercase();
    let found = Vec::from_iter(
        view.names
            .iter()
            .map(|name| (name, name.to_string()))
            .filter(|(_, title)| title.contains(&search)),
    );
    if found.is_empty() {
        return advice(
            ui,
            if search.is_empty() {
                "It holds none of its own."
            } else {
                "No name has that in it."
            },
        );
    }
    let event = List::new("Resource list", found.len())
        .row_height(theme.button_height() + 2.0)
        .show(ui, |ui, slot| {
            let (name, title) = &found[slot.index()];
            ListRow::new(title, title)
                .icon(Icon::File, theme.colors.icon_shape)
                .show(ui, slot, |ui| {
                    ui.spacer();
                    if has_editor(name.kind()) {
                        side_button(
                            ui,
                            Icon::Pencil,
                            &format!("Edit {title}"),
                            OpenResource((*name).clone(), None),
                            out,
                        );
                    }
                    if ResType::BLUEPRINTS.contains(&name.kind()) {
                        side_button(
                            ui,
                            Icon::Plus,
                            &format!("Place {title}"),
                            PlaceBlueprint((*name).clone()),
                            out,
                        );
                    }
                    side_button(
                        ui,
                        Icon::ExternalLink,
                        &format!("Open {title} in your editor"),
                        EditExternally((*name).clone()),
                        out,
                    );
                    side_button(
                        ui,
                        Icon::FileOutput,
                        &format!("Export {title}"),
                        ExportResource((*name).clone(), None),
                        out,
                    );
                });
        });
    if let Some(ListEvent::Activated(row)) = event {
        let name = found[row].0.clone();
        out.push(match has_editor(name.kind()) {
            true => OpenResource(name, None).into(),
            false => EditExternally(name).into(),
        });
    }
}

pub fn log_ui(ui: &mut Ui, bench: &Workbench) {
    let (log, colors) = (&bench.state::<Kotor>().log, &ui.theme().colors);
    List::new("Build log", log.len())
        .reveal(log.len().checked_sub(1))
        .show(ui, |ui, slot| {
            let note = &log[slot.index()];
            let (icon, color) = if note.is_warning {
                (Icon::TriangleAlert, colors.warning)
            } else {
                (Icon::Dot, colors.text_muted)
            };
            ListRow::new(slot.index(), &sentence(&note.text))
                .icon(icon, color)
                .show(ui, slot, |_| {});
        });
}
