//! Layout mode, in which tiles and pieces are painted on a grid.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_scene::{Address, Node, Workspace};
use maquette_ui::Ui;
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        clipboard::{CopyNodes, CutNodes, Paste},
        select::{SelectAll, SelectNone},
        transform::Nudge,
    },
    edits::structure::Delete,
    mode::{InspectorStyle, Mode, ModeInfo},
    tab::Tab,
    tool::{Tool, View},
    tooling::Tooling,
    widgets::controls::{icon_well, named_icon_well, switches_ui},
};

use crate::{
    animation::has_animations,
    commands::{
        cells::{ClearCells, LiftCells, NudgeCells, PasteCells, SelectAllCells, SelectCells},
        paint::UseLayoutTool,
    },
    lifting::LiftedCells,
    state::{LayoutTool, SelectedCells, TileModeState, active_layer},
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
        matches!(workspace, Workspace::TileMap | Workspace::Level)
    }

    fn is_first_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::TileMap
    }

    fn edits_inside(&self, tab: &Tab, node: Option<&Node>) -> bool {
        node.map_or(tab.tooling.workspace == Workspace::TileMap, |node| {
            node.tiles().is_some() || node.piece().is_some()
        })
    }

    fn is_flat(&self) -> bool {
        true
    }

    fn meaning(&self, command: &AnyCommand, tab: &Tab) -> Option<AnyCommand> {
        let has_cells = tab.state::<SelectedCells>().0.is_some();
        Some(match command.downcast() {
            _ if command.is::<SelectAll>() => SelectAllCells.into(),
            _ if command.is::<Paste>() && tab.state::<LiftedCells>().copied.is_some() => {
                PasteCells.into()
            }
            _ if !has_cells => return None,
            _ if command.is::<SelectNone>() => SelectCells(None).into(),
            _ if command.is::<Delete>() => ClearCells.into(),
            _ if command.is::<CopyNodes>() => LiftCells { clears: false }.into(),
            _ if command.is::<CutNodes>() => LiftCells { clears: true }.into(),
            Some(Nudge(direction, _)) => {
                NudgeCells((direction * Vec2::new(1.0, -1.0)).as_ivec2()).into()
            }
            None => return None,
        })
    }

    fn inspector_style(&self) -> InspectorStyle {
        InspectorStyle::Unfiltered
    }

    fn works_in(&self, tab: &Tab, node: &Address) -> bool {
        tab.state::<TileModeState>().layer.as_ref() == Some(node)
    }

    fn toolbar_ui(&self, ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
        let tools = LayoutTool::ALL.map(|tool| bench.registry.action_for(UseLayoutTool(tool)));
        icon_well(ui, bench, "tools", tools, out);
        let flips = [
            "layout.flip_x",
            "layout.flip_y",
            "layout.turn",
            "layout.lift",
        ];
        named_icon_well(ui, bench, "flips", &flips, out);
        if has_animations(tab) {
            named_icon_well(ui, bench, "animations", &["layout.play_animations"], out);
        }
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
