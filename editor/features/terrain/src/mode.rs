//! Terrain mode, and the choice of its tools.

use maquette_draw::Icon;
use maquette_scene::{Node, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command, Recording},
    commands::{modes::choose_tool, select::SelectNone},
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    mode::{InspectorStyle, Mode, ModeInfo},
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    widgets::{controls::named_icon_well, menus::entries_ui},
};
use serde::{Deserialize, Serialize};

use crate::{
    ground::Ground,
    state::{Configure, TerrainState, ToolKind},
    tools::{BrushTool, SplineTool, delete_point},
};

pub struct TerrainMode;

impl Mode for TerrainMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.terrain",
            title: "Terrain",
            menu_title: "Terrain Mode",
            icon: Icon::Mountain,
            introduction_key: "terrain",
            introduction: "Drag to sculpt or paint the land, or generate some from a seed. Roads and rivers stay editable.",
        }
    }

    fn tool(&self, tooling: &Tooling) -> &'static dyn Tool {
        tooling.tool
    }

    fn tools(&self, _: &Tab) -> Vec<&'static dyn Tool> {
        vec![&BrushTool, &SplineTool]
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Level
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        require(
            tab.tooling.workspace == Workspace::Level,
            "Terrain belongs in a level",
        )
    }

    fn edits_inside(&self, _: &Tab, node: Option<&Node>) -> bool {
        node.is_some_and(|node| node.terrain().is_some())
    }

    fn entered(&self, bench: &mut Workbench) {
        if let Some(tab) = bench.tab_mut() {
            tab.tooling.tool = tool_for(tab.state::<TerrainState>().tool);
            tab.select(
                Ground::of(tab)
                    .map(|ground| ground.placed.address.clone())
                    .into_iter()
                    .collect(),
            );
        }
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let state = tab.state::<TerrainState>();
        let let_go = || {
            Configure(TerrainState {
                point: None,
                first_point: None,
                ..state.clone()
            })
            .into()
        };
        if command.is::<SelectNone>() {
            return Some(let_go());
        }
        // The terrain is selected all the while, but Delete is not meant for that.
        let is_delete = tab.registry.named("edit.delete").command == *command;
        (is_delete && matches!(state.tool, ToolKind::Road | ToolKind::River))
            .then(|| delete_point(tab).unwrap_or_else(let_go))
    }

    fn has_snapping(&self) -> bool {
        false
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Own
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        let names = TOOLS.map(|(_, name, ..)| name);
        named_icon_well(ui, bench, "sculpt", &names[..8], out);
        named_icon_well(ui, bench, "dress", &names[8..], out);
    }

    fn menu_ui(&self, ui: &mut Ui, bench: &Workbench, _: &Tab, out: &mut Vec<AnyCommand>) {
        entries_ui(ui, bench, bench.registry.submenu("Terrain Tools"), out);
    }

    fn status(&self, view: &View) -> Vec<String> {
        let name = Ground::of(view.tab).map_or("No terrain", |ground| &ground.placed.node.name);
        [
            "Terrain",
            title_of(view.tab.state::<TerrainState>().tool),
            name,
        ]
        .map(str::to_owned)
        .into()
    }
}

/// Each tool with its command's name, its title, its icon and its key, in the order of [`ToolKind`].
#[rustfmt::skip]
const TOOLS: [(ToolKind, &str, &str, Icon, &str); 12] = [
    (ToolKind::Raise, "terrain.raise", "Raise", Icon::ArrowUpFromLine, "R"),
    (ToolKind::Lower, "terrain.lower", "Lower", Icon::ArrowDownToLine, "L"),
    (ToolKind::Smooth, "terrain.smooth", "Smooth", Icon::Blend, "S"),
    (ToolKind::Flatten, "terrain.flatten", "Flatten", Icon::Equal, "T"),
    (ToolKind::Ramp, "terrain.ramp", "Lay a Ramp", Icon::TriangleRight, "M"),
    (ToolKind::Noise, "terrain.noise", "Add Noise", Icon::Activity, "N"),
    (ToolKind::Erode, "terrain.erode", "Erode", Icon::CloudRain, "E"),
    (ToolKind::Hole, "terrain.hole", "Cut Holes", Icon::CircleDashed, "H"),
    (ToolKind::Paint, "terrain.paint", "Paint the Ground", Icon::Paintbrush, "P"),
    (ToolKind::Road, "terrain.road", "Draw a Road", Icon::Route, "D"),
    (ToolKind::River, "terrain.river", "Draw a River", Icon::Droplets, "I"),
    (ToolKind::Scatter, "terrain.scatter", "Scatter Props", Icon::Trees, "C"),
];

pub fn title_of(tool: ToolKind) -> &'static str {
    TOOLS[tool as usize].2
}

fn tool_for(kind: ToolKind) -> &'static dyn Tool {
    match kind {
        ToolKind::Road | ToolKind::River => &SplineTool,
        _ => &BrushTool,
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UseTerrainTool(pub ToolKind);

impl NamedCommand for UseTerrainTool {
    fn actions() -> Vec<Action> {
        TOOLS
            .map(|(kind, name, title, icon, keys)| {
                Action::new(name, title, Self(kind)).icon(icon).keys(keys)
            })
            .into()
    }
}

impl Command for UseTerrainTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        require(
            tab.tooling.mode.is::<TerrainMode>(),
            "It works in Terrain mode",
        )?;
        Ground::editable(tab).map(drop)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tab = bench.tab()?;
        Some(tab.tooling.mode.is::<TerrainMode>() && tab.state::<TerrainState>().tool == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let state = bench.active_tab()?.state_mut::<TerrainState>();
        (
            state.tool,
            state.is_reversed,
            state.point,
            state.first_point,
        ) = (self.0, false, None, None);
        Ok(choose_tool(bench, tool_for(self.0))?)
    }

    /// It is above those of the other modes, whose keys are the same letters.
    fn key_rank(&self) -> i8 {
        5
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}
