//! Changes of mode, tool and snapping. None of them dirties a document.

use maquette_scene::{Feature, Kind, Workspace};

use super::Reason;
use crate::{
    features::{level::rooms::mode_for, props::commands::put_pen_down},
    workbench::{
        Workbench,
        modes::{GridStep, Grouping, Mode, Overlay, SNAP_TARGETS, Space, ToolKind, Tooling},
        node_index::is_anchor,
    },
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolingCommand {
    Mode(Mode),
    NextMode,
    /// Between Arrange and the mode that edits the parts of what is selected.
    ToggleElements,
    Tool(ToolKind),
    ToggleLocal,
    ToggleSnap,
    /// It also turns snapping on. `None` is the grid.
    SnapTo(Option<Feature>),
    NextSnapTarget,
    ToggleOverlay(Overlay),
    ScaleFlySpeed(f32),
    GroupBy(Grouping),
    ShowQuaternions(bool),
    ToggleGrid,
    ToggleLightCanvas,
    GridStep(GridStep),
    ScaleGrid(f32),
    /// The axis that Reshape mirrors along.
    Mirror(Option<usize>),
    ToggleJoints,
    ToggleLimits,
    /// Whether moving a joint poses it or moves its rest pose.
    MovesRest(bool),
}

impl ToolingCommand {
    pub fn is_for_characters(self) -> bool {
        matches!(
            self,
            Self::ToggleJoints
                | Self::ToggleLimits
                | Self::MovesRest(_)
                | Self::Tool(ToolKind::Joint)
        )
    }

    pub fn is_on(self, tooling: &Tooling) -> Option<bool> {
        match self {
            Self::Mode(mode) => {
                Some(tooling.mode == mode || (mode, tooling.mode) == (Mode::Layout, Mode::Rooms))
            }
            Self::Tool(tool) => Some(tooling.has_gizmos() && tooling.tool == tool),
            Self::ToggleLocal => Some(tooling.space() == Space::Local),
            Self::ToggleSnap => Some(tooling.snap),
            Self::SnapTo(target) => Some(tooling.snap_to == target),
            Self::ToggleOverlay(overlay) => Some(tooling.shows(overlay)),
            Self::ToggleGrid => Some(tooling.show_grid),
            Self::GroupBy(grouping) => Some(tooling.grouping == grouping),
            Self::ShowQuaternions(shows) => Some(tooling.shows_quaternions == shows),
            Self::ToggleLightCanvas => Some(tooling.light_canvas),
            Self::Mirror(axis) => Some(tooling.mirror == axis),
            Self::ToggleJoints => Some(tooling.show_joints),
            Self::ToggleLimits => Some(tooling.show_limits),
            Self::MovesRest(moves) => Some(tooling.moves_rest == moves),
            Self::NextMode
            | Self::ToggleElements
            | Self::NextSnapTarget
            | Self::ScaleFlySpeed(_)
            | Self::GridStep(_)
            | Self::ScaleGrid(_) => None,
        }
    }
}

pub(super) fn run_tooling_command(
    bench: &mut Workbench,
    command: ToolingCommand,
) -> Result<(), Reason> {
    let tab = bench.active_tab()?;
    let active = tab
        .selection()
        .active()
        .and_then(|address| tab.document().resolve(address));
    let layout = mode_for(tab, Mode::Layout);
    let meant = |mode| if mode == Mode::Layout { layout } else { mode };
    let tooling = &mut tab.tooling;
    let (mode, workspace) = (tooling.mode, tooling.workspace);
    match command {
        ToolingCommand::Mode(mode) => enter_mode(bench, meant(mode))?,
        ToolingCommand::NextMode => {
            let mut later = Mode::offered_in(workspace)
                .iter()
                .copied()
                .filter(|&other| other as usize > mode as usize);
            enter_mode(bench, meant(later.next().unwrap_or(Mode::Arrange)))?
        }
        ToolingCommand::ToggleElements => enter_mode(
            bench,
            match active.as_ref().map(|node| &node.kind) {
                _ if mode != Mode::Arrange => Mode::Arrange,
                Some(Kind::Anchor(_)) => Mode::Attach,
                Some(Kind::Walkmesh(_)) if workspace == Workspace::Level => Mode::Walkmesh,
                Some(_)
                    if active
                        .as_ref()
                        .is_some_and(|node| node.tiles().is_some() || node.piece().is_some()) =>
                {
                    layout
                }
                Some(_) if active.as_ref().is_some_and(|node| node.room.is_some()) => Mode::Rooms,
                None if workspace == Workspace::Puzzle => Mode::Layout,
                _ => Mode::Reshape,
            },
        )?,
        ToolingCommand::Tool(tool) => {
            let stays = mode == Mode::Walkmesh && ToolKind::FOR_WALKMESHES.contains(&tool);
            enter_mode(bench, if stays { mode } else { Mode::Arrange })?;
            bench.active_tab()?.walkmesh_mode.draft.clear();
            let tooling = &mut bench.active_tab()?.tooling;
            (tooling.tool, tooling.pen_encloses) = (tool, None);
        }
        ToolingCommand::ToggleLocal => tooling.toggle_space(),
        ToolingCommand::ToggleSnap => tooling.snap ^= true,
        ToolingCommand::SnapTo(target) => (tooling.snap, tooling.snap_to) = (true, target),
        ToolingCommand::NextSnapTarget => {
            (tooling.snap, tooling.snap_to) = (
                true,
                SNAP_TARGETS[(tooling.snap_index() + 1) % SNAP_TARGETS.len()].0,
            )
        }
        ToolingCommand::ToggleOverlay(overlay) => tooling.toggle(overlay),
        ToolingCommand::ScaleFlySpeed(factor) => {
            tooling.fly_speed = (tooling.fly_speed * factor).clamp(0.01, 50.0)
        }
        ToolingCommand::GroupBy(grouping) => tooling.grouping = grouping,
        ToolingCommand::ShowQuaternions(shows) => tooling.shows_quaternions = shows,
        ToolingCommand::ToggleGrid => tooling.show_grid ^= true,
        ToolingCommand::ToggleLightCanvas => tooling.light_canvas ^= true,
        ToolingCommand::GridStep(step) => tooling.grid = step,
        ToolingCommand::ScaleGrid(factor) => {
            tooling.grid = GridStep::nearest(tooling.grid.metres() * factor)
        }
        ToolingCommand::Mirror(axis) => tooling.mirror = axis,
        ToolingCommand::ToggleJoints => tooling.show_joints ^= true,
        ToolingCommand::ToggleLimits => tooling.show_limits ^= true,
        ToolingCommand::MovesRest(moves) => tooling.moves_rest = moves,
    }
    Ok(())
}

/// Entering Attach shows the preview, and gives it a grip to hold if none is selected.
pub fn enter_mode(bench: &mut Workbench, mode: Mode) -> Result<(), Reason> {
    bench.interrupt();
    put_pen_down(bench);
    let tab = bench.active_tab()?;
    tab.stop_preview();
    if std::mem::replace(&mut tab.tooling.mode, mode) == mode {
        return Ok(());
    }
    tab.points.clear();
    tab.faces.clear();
    tab.select_elements(maquette_nav::Selection::none(
        tab.walkmesh_mode.elements.element(),
    ));
    tab.walkmesh_mode.draft.clear();
    let tool = tab.tooling.tool;
    if tool.is_only_for_walkmeshes()
        || mode == Mode::Walkmesh && !ToolKind::FOR_WALKMESHES.contains(&tool)
    {
        tab.tooling.tool = ToolKind::Move;
    }
    if mode == Mode::Walkmesh {
        // The selection's own mesh, or the only one that there is, is ready to be edited.
        let graph = tab.graph();
        let inside = tab
            .only_selected()
            .into_iter()
            .flat_map(|top| graph.subtree(top));
        let only = tab
            .node_index()
            .walkmeshes()
            .filter(|_| tab.node_index().walkmeshes().nth(1).is_none());
        let mesh = inside
            .chain(only)
            .find(|&slot| matches!(graph[slot].node.kind, Kind::Walkmesh(_)));
        tab.select(
            mesh.map(|slot| graph[slot].address.clone())
                .into_iter()
                .collect(),
        );
    }
    if mode == Mode::Attach {
        let graph = tab.graph();
        let has_anchor = tab
            .selection()
            .iter()
            .filter_map(|address| graph.find(address))
            .any(|slot| is_anchor(&graph[slot]));
        if let Some(grip) = tab
            .node_index()
            .first_grip(graph)
            .filter(|_| !has_anchor && tab.tooling.workspace == Workspace::Prop)
        {
            tab.select([graph[grip].address.clone()].into_iter().collect());
        }
        bench.holding.show();
    }
    Ok(())
}
