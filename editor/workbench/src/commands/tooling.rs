//! Changes of mode, tool and snapping. None of them dirties a document.

use maquette_scene::Feature;

use super::Reason;
use crate::{
    Workbench,
    commands::{availability::IN_CHARACTER, require},
    modes::{Mode, arrange::ArrangeMode},
    tab::Tab,
    tooling::{GridStep, Grouping, Overlay, SNAP_TARGETS, Space, Tooling},
    tools::{Move, Tool},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ToolingCommand {
    /// The mode with this name.
    Mode(&'static str),
    NextMode,
    /// Between Arrange and the mode that edits the parts of what is selected.
    ToggleElements,
    Tool(&'static dyn Tool),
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
    pub fn available(self, tab: &Tab) -> Result<(), Reason> {
        match self {
            Self::Mode(name) => (tab.registry.mode_named(name, tab))
                .ok_or("There is no such mode")?
                .available(tab),
            Self::Tool(tool) => tool.available(tab),
            Self::ToggleJoints | Self::ToggleLimits | Self::MovesRest(_) => {
                require(tab.tooling.is_character(), IN_CHARACTER)
            }
            _ => Ok(()),
        }
    }

    pub fn is_on(self, tooling: &Tooling) -> Option<bool> {
        match self {
            Self::Mode(name) => Some(tooling.mode.info().name == name),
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
    let tooling = &mut tab.tooling;
    match command {
        ToolingCommand::Mode(name) => enter_mode_named(bench, name)?,
        ToolingCommand::NextMode => {
            let current = tab.tooling.mode.info().name;
            let modes = tab.registry.modes.iter();
            let mut later = modes.skip_while(|mode| mode.info().name != current);
            let next = later.find(|mode| {
                mode.info().name != current && mode.is_offered_in(tab.tooling.workspace)
            });
            enter_mode_named(
                bench,
                next.map_or(ArrangeMode.info(), |mode| mode.info()).name,
            )?
        }
        ToolingCommand::ToggleElements => {
            let active = tab.selection().active();
            let node = active.and_then(|address| tab.document().resolve(address));
            let inner = (tab.registry.modes.iter().copied())
                .rfind(|mode| mode.edits_inside(tab, node.as_deref()))
                .filter(|_| tab.tooling.mode.is::<ArrangeMode>());
            enter_mode(bench, inner.unwrap_or(&ArrangeMode))?
        }
        ToolingCommand::Tool(tool) => {
            let mode = tab.tooling.mode;
            let stays = mode.tools(tab).contains(&tool);
            enter_mode(bench, if stays { mode } else { &ArrangeMode })?;
            let tab = bench.active_tab()?;
            (tab.tooling.tool, tab.tooling.pen_encloses) = (tool, None);
            tab.tell_hooks(|hook, tab| hook.tool_chosen(tab));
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

/// Changes the active tab's mode. It ends any drag and any preview, even if that mode was on.
pub fn enter_mode(bench: &mut Workbench, mode: &'static dyn Mode) -> Result<(), Reason> {
    bench.interrupt();
    bench.finish_input();
    let tab = bench.active_tab()?;
    tab.stop_preview();
    if std::mem::replace(&mut tab.tooling.mode, mode) == mode {
        return Ok(());
    }
    // A mode with no choice of tools keeps the one that Arrange will have again.
    let tools = Some(mode.tools(tab)).filter(|tools| !tools.is_empty());
    if !tools
        .as_ref()
        .unwrap_or(&tab.registry.tools)
        .contains(&tab.tooling.tool)
    {
        tab.tooling.tool = &Move;
    }
    tab.note_elements_changed();
    tab.tell_hooks(|hook, tab| hook.mode_changed(tab));
    mode.entered(bench);
    Ok(())
}

fn enter_mode_named(bench: &mut Workbench, name: &str) -> Result<(), Reason> {
    let mode = bench.registry.mode_named(name, bench.require_tab()?);
    enter_mode(bench, mode.ok_or("There is no such mode")?)
}
