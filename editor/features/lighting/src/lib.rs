//! The editor's Lighting mode. It owns the handles, the table and the presets of lights, and the
//! running of bakes. The path tracer is in `maquette-light`.
//!
//! Invariant: it knows the workbench and the level feature, but neither the shell nor any game.

mod baking;
mod check;
mod handles;
mod inspector;
mod mode;
mod presets;
mod table;
mod views;

use maquette_draw::Icon;
use maquette_scene::Workspace;
use maquette_workbench::{
    docking::panel::Panel,
    menus::{Entry, Place},
    panels::{PanelInfo, Region},
    registry::Registry,
};

use self::{
    baking::{BakeLight, BakeSettings, BakeState, Baker, RemoveBake, StopBake, ToggleRebaking},
    check::BakeCheck,
    handles::LightHandles,
    mode::LightingMode,
    presets::{LampPreset, ScenePreset},
    views::ToggleView,
};

/// Registers everything that lighting adds to the editor.
pub fn register(registry: &mut Registry) {
    registry.tab_state::<BakeState>();
    registry.app_state::<Baker>();
    registry.view_state::<table::TableView>();
    registry.mode(&LightingMode);
    registry.viewport_hook(&LightHandles);
    registry.app_hook(&baking::BakeHook);
    registry.slow_check::<BakeCheck>();
    registry.settings::<BakeSettings>("Baking", inspector::settings_ui);
    registry.section(Region::InspectorHead, 50, inspector::lighting_ui);
    registry.section(Region::BeforeDisplay, 60, inspector::lightmap_scale_ui);
    registry.panel(PanelInfo {
        panel: Panel("Lights"),
        title: "Lights",
        suits: |_, tab| {
            tab.tooling.workspace == Workspace::Level && tab.tooling.mode.is::<LightingMode>()
        },
        declare: table::lights_ui,
        command: "view.lights",
        menu_title: "Table of Lights",
        icon: Icon::Lightbulb,
        keys: "",
    });
    registry.insert(Place::After("view.uvs"), [Entry::of::<ToggleView>()]);
    let lighting = [
        Entry::of::<BakeLight>(),
        Entry::of::<StopBake>(),
        Entry::of::<ToggleRebaking>(),
        Entry::of::<RemoveBake>(),
        Entry::Separator,
        Entry::submenu("Sun and Sky", [Entry::of::<ScenePreset>()]),
        Entry::submenu("Kind of Lamp", [Entry::of::<LampPreset>()]),
    ];
    registry.insert(
        Place::EndOf("Level"),
        [Entry::Separator, Entry::submenu("Lighting", lighting)],
    );
    registry.tour(include_str!("../tours/lighting.ron"));
}
