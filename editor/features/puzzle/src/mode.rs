//! Layout mode, in which tiles and pieces are painted on a grid.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_scene::{Address, Node, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    commands::{Command, Select},
    edits::Edit,
    modes::{Mode, ModeInfo},
    panels::InspectorStyle,
    tab::Tab,
    tooling::Tooling,
    tools::Tool,
    viewport::View,
    widgets::controls::{icon_well, named_icon_well, switches_ui},
};

use crate::{
    commands::LayoutCommand,
    state::{LayoutTool, TileModeState, active_layer},
    tools::LayTiles,
};

pub struct TileMode;

impl Mode for TileMode {
    fn info(&self) -> ModeInfo {
        ModeInfo {
            name: "mode.layout",
            title: "Layout",
            menu_title: "Layout Mode",
            icon: Icon::LayoutGrid,
            introduction_key: "tiles",
            introduction: "Choose a tile or an entity in the inspector, and paint. Play tries the level.",
        }
    }

    fn tool(&self, _: &Tooling) -> &'static dyn Tool {
        &LayTiles
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        matches!(workspace, Workspace::Puzzle | Workspace::Level)
    }

    fn is_first_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Puzzle
    }

    fn edits_inside(&self, tab: &Tab, node: Option<&Node>) -> bool {
        node.map_or(tab.tooling.workspace == Workspace::Puzzle, |node| {
            node.tiles().is_some() || node.piece().is_some()
        })
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn meaning(&self, command: &Command, tab: &Tab) -> Option<Command> {
        let state = tab.state::<TileModeState>();
        let has_cells = state.area.is_some();
        Some(Command::from(match *command {
            Command::Select(Select::All) => LayoutCommand::SelectAll,
            Command::Select(Select::None) if has_cells => LayoutCommand::Select(None),
            Command::Edit(Edit::Delete) if has_cells => LayoutCommand::Clear,
            Command::Copy | Command::Cut if has_cells => {
                LayoutCommand::Lift(*command == Command::Cut)
            }
            Command::Paste if state.copied.is_some() => LayoutCommand::Paste,
            Command::Nudge(direction, _) if has_cells => {
                LayoutCommand::Nudge((direction * Vec2::new(1.0, -1.0)).as_ivec2())
            }
            _ => return None,
        }))
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Unfiltered
    }

    fn works_in(&self, tab: &Tab, node: &Address) -> bool {
        tab.state::<TileModeState>().layer.as_ref() == Some(node)
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
        let tools =
            LayoutTool::ALL.map(|tool| bench.registry.action_for(LayoutCommand::Tool(tool)));
        icon_well(ui, bench, "tools", tools, out);
        let flips = [
            "layout.flip_x",
            "layout.flip_y",
            "layout.turn",
            "layout.lift",
        ];
        named_icon_well(ui, bench, "flips", &flips, out);
        if tab.state::<TileModeState>().tool == LayoutTool::Select {
            switches_ui(ui, bench, &["layout.toggle_all_layers"], out);
        }
    }

    fn status(&self, view: &View) -> Vec<String> {
        let layer = active_layer(view.tab).map_or("No layer", |layer| &layer.placed.node.name);
        let tool = view.tab.state::<TileModeState>().tool;
        [self.info().title, tool.title(), layer]
            .map(str::to_owned)
            .into()
    }
}
