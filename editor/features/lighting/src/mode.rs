//! Lighting mode, in which only lights are picked.

use maquette_draw::Icon;
use maquette_scene::{Slot, Workspace};
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::{Select, SelectAll},
    error::{Reason, require},
    mode::{Mode, ModeInfo, selection_status},
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    tools::{marquee::BoxSelect, rotate::RotateTool, select::SelectTool, translate::MoveTool},
    widgets::{
        controls::{action_button, named_icon_well, tools_well},
        menus::entries_ui,
    },
};

use crate::baking::{Baker, status_of};

const TOOLS: [&dyn Tool; 4] = [&SelectTool, &MoveTool, &RotateTool, &BoxSelect];

pub struct LightingMode;

impl Mode for LightingMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.lighting",
            title: "Lighting",
            menu_title: "Lighting Mode",
            icon: Icon::Lightbulb,
            introduction_key: "lighting",
            introduction: "Only lights are picked here. Add some or choose a sun and sky, and Bake. After that, each edit is baked by itself.",
        }
    }

    fn tool(&self, tooling: &Tooling) -> &'static dyn Tool {
        tooling.tool
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        TOOLS.into()
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        in_level(tab)
    }

    fn pickable(&self, tab: &Tab) -> Option<Vec<Slot>> {
        Some(shown_lights(tab).collect())
    }

    fn shows_atmosphere(&self) -> bool {
        true
    }

    fn has_gizmos(&self) -> bool {
        true
    }

    fn entered(&self, bench: &mut Workbench) {
        if let Some(tab) = bench.tab_mut() {
            let lights = tab.selected().filter(|placed| placed.node.is_light());
            tab.select(lights.map(|placed| placed.address.clone()).collect());
        }
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        command.is::<SelectAll>().then(|| {
            let unlocked = shown_lights(tab)
                .map(|slot| &tab.graph()[slot])
                .filter(|placed| !placed.locked);
            Select::Only(unlocked.map(|placed| placed.address.clone()).collect()).into()
        })
    }

    fn shows_true_light(&self) -> bool {
        true
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        let registry = bench.registry;
        tools_well(ui, bench, &TOOLS, out);
        named_icon_well(
            ui,
            bench,
            "lights",
            &["add.point_light", "add.spot_light", "add.sun"],
            out,
        );
        named_icon_well(ui, bench, "views", &["view.light", "view.texels"], out);
        let (name, title) = match bench.state::<Baker>().is_running() {
            true => ("light.stop", "Stop"),
            false => ("light.bake_draft", "Bake"),
        };
        let action = registry.named(name);
        action_button(
            ui,
            bench,
            action,
            PushButton::new(title).icon(action.icon),
            out,
        );
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Lighting"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        vec![
            self.info().title.to_owned(),
            selection_status(view.tab),
            status_of(view.tab).to_owned(),
        ]
    }
}

pub fn in_level(tab: &Tab) -> Result<(), Reason> {
    require(
        tab.tooling.workspace == Workspace::Level,
        "Light is baked in a level",
    )
}

/// Every light, in no useful order.
pub fn lights(tab: &Tab) -> impl Iterator<Item = Slot> {
    tab.node_index()
        .marked()
        .filter(|&slot| tab.graph()[slot].node.is_light())
}

pub fn shown_lights(tab: &Tab) -> impl Iterator<Item = Slot> {
    lights(tab).filter(|&slot| tab.graph()[slot].visible)
}
