//! The panels and the inspector's sections for levels.

use maquette_draw::Icon;
use maquette_scene::{Slot, Workspace};
use maquette_ui::MenuItem;
use maquette_workbench::{
    docking::panel::Panel,
    hooks::objection_to_field,
    modes::arrange::ArrangeMode,
    objects::lighting,
    panels::{PanelInfo, Region, passes_filter},
    registry::Registry,
    widgets::{controls::advice, menus::item_ui},
};

use crate::{
    edits::layers::AssignLayer,
    mode::RoomMode,
    overview::is_overview,
    panels::{
        groups::{GroupsView, groups_ui},
        kit::kit_ui,
        material::material_ui,
        object_list::{ObjectListView, object_list_ui},
        objects::{area_ui, layer_ui, objects_ui, thumbnail_ui},
        statistics::{StatisticsView, statistics_ui},
        visibility::visibility_ui,
    },
    rooms::{display::VISIBILITY, index::room_plan},
};

pub mod groups;
pub mod kit;
pub mod maps;
pub mod material;
pub mod morphs;
pub mod object_list;
pub mod objects;
pub mod room;
pub mod sky;
pub mod statistics;
pub mod textures;
pub mod visibility;

/// Which page of columns the visibility matrix shows.
#[derive(Default)]
struct MatrixPage(usize);

/// Registers the panels, inspector sections and menu items for levels.
pub fn register(registry: &mut Registry) {
    registry.view_state::<ObjectListView>();
    registry.view_state::<StatisticsView>();
    registry.view_state::<MatrixPage>();
    registry.view_state::<GroupsView>();
    registry.panel(PanelInfo {
        panel: Panel("Table"),
        title: "Table",
        suits: |_, tab| tab.tooling.workspace == Workspace::Level,
        declare: |ui, bench, tab, out| object_list_ui(ui, tab, &mut bench.view_state(), out),
        command: "view.objects",
        menu_title: "Table of Objects",
        icon: Icon::Table,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: Panel("Statistics"),
        title: "Statistics",
        suits: |_, tab| tab.tooling.workspace == Workspace::Level,
        declare: |ui, bench, tab, out| statistics_ui(ui, tab, &mut bench.view_state(), out),
        command: "view.statistics",
        menu_title: "Statistics",
        icon: Icon::ChartBar,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: VISIBILITY,
        title: "Visibility",
        suits: |_, tab| !room_plan(tab).rooms.is_empty(),
        declare: |ui, bench, tab, out| {
            visibility_ui(ui, bench, tab, &mut bench.view_state::<MatrixPage>().0, out)
        },
        command: "view.visibility",
        menu_title: "Visibility",
        icon: Icon::Eye,
        keys: "",
    });
    registry.section(Region::Inspector, 40, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<RoomMode>() {
            kit_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 64, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>()
            && passes_filter(bench, tab, "camera series scatter copies")
        {
            objects_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 68, |ui, bench, tab, out| {
        if tab.selection().is_empty()
            && tab.tooling.mode.shows_atmosphere()
            && tab.tooling.workspace == Workspace::Level
            && passes_filter(bench, tab, "area lighting ambient fog music")
        {
            area_ui(ui, tab, &tab.graph()[Slot::ROOT], out);
            if is_overview(tab) {
                advice(ui, "From outside the level, fog and gloom are not shown. Go closer, or choose Lighting mode.");
            }
        }
    });
    registry.section(Region::Inspector, 69, |ui, bench, tab, out| {
        if tab.selection().is_empty()
            && tab.tooling.mode.shows_atmosphere()
            && matches!(
                tab.tooling.workspace,
                Workspace::Level | Workspace::Character
            )
            && passes_filter(bench, tab, "sky exposure tone curve")
        {
            sky::sky_ui(ui, tab, out);
        }
    });
    registry.section(Region::BeforeDisplay, 45, |ui, bench, tab, out| {
        if passes_filter(bench, tab, "morph targets shape keys") {
            morphs::morphs_ui(ui, tab, out);
        }
    });
    registry.section(Region::Inspector, 72, |ui, bench, tab, out| {
        if let Some(room) = tab.only_selected().map(|slot| &tab.graph()[slot])
            && room.node.room.is_some()
            && passes_filter(bench, tab, "room lighting ambient fog music")
        {
            ui.disabled(
                objection_to_field(tab, &room.address, lighting::FOG),
                |ui| area_ui(ui, tab, room, out),
            );
        }
    });
    registry.section(Region::NodeHead, 50, |ui, bench, tab, out| {
        if tab.tooling.workspace == Workspace::Level {
            thumbnail_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::NodeFoot, 45, |ui, _, tab, out| {
        room::room_ui(ui, tab, out)
    });
    registry.section(Region::NodeFoot, 40, |ui, _, tab, out| {
        if tab.tooling.workspace == Workspace::Level {
            layer_ui(ui, tab, out);
        }
    });
    registry.section(Region::BeforeDisplay, 50, |ui, bench, tab, out| {
        if passes_filter(
            bench,
            tab,
            "surface material colour texture metalness roughness normal map emission",
        ) {
            material_ui(ui, tab, out);
        }
    });
    registry.section(Region::HierarchyGroups, 50, |ui, bench, tab, out| {
        groups_ui(ui, bench, tab, &mut bench.view_state(), out)
    });
    registry.section(Region::SelectionMenu, 50, |ui, bench, tab, out| {
        if tab.tooling.workspace == Workspace::Level {
            MenuItem::new("Put on Layer").submenu(ui, |ui| {
                let names = tab
                    .document()
                    .layers()
                    .iter()
                    .map(|layer| Some(&layer.name));
                for name in names.chain([None]) {
                    let chosen = MenuItem::new(name.map_or("No Layer", String::as_str)).show(ui);
                    out.extend(chosen.then(|| AssignLayer(name.cloned()).into()));
                }
                item_ui(ui, bench, bench.registry.named("layer.add"), out);
            });
        }
    });
}
