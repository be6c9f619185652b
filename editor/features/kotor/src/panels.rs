//! The panels, pickers and settings for the game's resources.

use maquette_draw::Icon;
use maquette_kotor::{Meaning, Subject, formats::ResType};
use maquette_scene::Value;
use maquette_ui::Ui;
use maquette_workbench::{
    command::AnyCommand,
    docking::panel::Panel,
    games::is_made_for,
    modes::arrange::ArrangeMode,
    panels::{PanelInfo, Region, StartSection, inspector_filter},
    registry::Registry,
    tab::Tab,
    widgets::values::{Item, ItemControl},
};

use crate::{
    GAME_ID,
    catalogue::GameCatalogue,
    dialogs::{
        picker::{OpenPicker, Picker},
        uses::FindUses,
    },
    editors::OpenResource,
    panels::{
        blueprint::BlueprintView,
        field::side_button,
        module::{ResourceView, log_ui, resources_ui},
    },
    state::{Kotor, ModuleState},
};

pub mod blueprint;
pub mod field;
pub mod form;
pub mod module;
pub mod settings;
pub mod start;

pub const RESOURCES: Panel = Panel("Resources");
pub const BUILD_LOG: Panel = Panel("BuildLog");

/// Registers the panels, inspector sections and asset catalogue for KotOR.
pub fn register(registry: &mut Registry) {
    registry.view_state::<ResourceView>();
    registry.view_state::<BlueprintView>();
    registry.panel(PanelInfo {
        panel: RESOURCES,
        title: "Resources",
        suits: |_, tab| tab.state::<ModuleState>().library.is_some(),
        declare: |ui, bench, tab, out| resources_ui(ui, bench, tab, &mut bench.view_state(), out),
        command: "view.resources",
        menu_title: "Resources",
        icon: Icon::Archive,
        keys: "",
    });
    registry.panel(PanelInfo {
        panel: BUILD_LOG,
        title: "Build Log",
        suits: |bench, _| !bench.state::<Kotor>().log.is_empty(),
        declare: |ui, bench, _, _| log_ui(ui, bench),
        command: "view.build_log",
        menu_title: "Build Log",
        icon: Icon::ScrollText,
        keys: "",
    });
    registry.section(Region::Inspector, 60, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && !tab.selection().is_empty() {
            let filter = inspector_filter(bench, tab);
            blueprint::selection_ui(ui, bench, tab, &filter, out);
        }
    });
    registry.section(Region::Inspector, 70, |ui, _, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && tab.selection().is_empty() {
            blueprint::module_files_ui(ui, tab, out);
        }
    });
    registry.add(ItemControl(chooser_ui));
    registry.view_state::<start::ModuleSearch>();
    registry.add(StartSection {
        title: "KotOR",
        is_wanted: start::has_installation,
        declare: start::start_ui,
    });
    registry.catalogue(&GameCatalogue);
}

/// Adds a button to each of an entity's fields that names a module, a tag or a script.
fn chooser_ui(ui: &mut Ui, tab: &Tab, item: Item, out: &mut Vec<AnyCommand>) {
    let (key, meaning) = match item.field.key.as_str() {
        _ if !is_made_for(tab.registry, tab.document(), GAME_ID) => return,
        "to_module" => ("to_module", Meaning::Names(ResType::MOD)),
        "to_tag" => ("to_tag", Meaning::Tag),
        "on_enter" => ("on_enter", Meaning::Names(ResType::NCS)),
        "on_exit" => ("on_exit", Meaning::Names(ResType::NCS)),
        "tag" => {
            if let Value::Text(tag) = item.value
                && !tag.is_empty()
            {
                side_button(
                    ui,
                    Icon::Search,
                    "Find Uses of the Tag",
                    FindUses(Subject::Tag(tag.clone())),
                    out,
                );
            }
            return;
        }
        _ => return,
    };
    let title = item.field.label();
    side_button(
        ui,
        Icon::List,
        &format!("Choose {title}"),
        OpenPicker(Picker::for_node(title, key, meaning)),
        out,
    );
    if let (Meaning::Names(ResType::NCS), Value::Text(stem)) = (meaning, item.value)
        && !stem.is_empty()
    {
        side_button(
            ui,
            Icon::Pencil,
            &format!("Edit {title}"),
            OpenResource(ResType::NCS.named(stem), None),
            out,
        );
    }
}
