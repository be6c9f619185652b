//! Changing the mode and the tool. Neither dirties a document.

use serde::{Deserialize, Serialize};

use crate::{
    command::{Command, Recording},
    error::{CommandResult, Reason},
    menus::{Action, NamedCommand},
    mode::Mode,
    modes::arrange::ArrangeMode,
    tab::Tab,
    tool::{Tool, ToolInfo},
    tools::translate::MoveTool,
    workbench::Workbench,
};

const NO_SUCH_MODE: Reason = "There is no such mode";

/// Enters the mode that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnterMode(pub String);

impl Command for EnterMode {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        mode_named(tab, &self.0)?.available(tab)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.mode.info().name == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Ok(enter_mode(
            bench,
            mode_named(bench.require_tab()?, &self.0)?,
        )?)
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextMode;

impl NamedCommand for NextMode {
    fn actions() -> Vec<Action> {
        vec![Action::new("mode.next", "Next Mode", Self).keys("Space")]
    }
}

impl Command for NextMode {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let current = tab.tooling.mode.info().name;
        let modes = tab.registry.all::<&dyn Mode>().iter();
        let mut later = modes.skip_while(|mode| mode.info().name != current);
        let next = later
            .find(|mode| mode.info().name != current && mode.is_offered_in(tab.tooling.workspace));
        let name = next.map_or(ArrangeMode.info(), |mode| mode.info()).name;
        Ok(enter_mode(bench, mode_named(tab, name)?)?)
    }
}

/// Switches between Arrange mode and the mode that edits the parts of the selected node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleElements;

impl NamedCommand for ToggleElements {
    fn actions() -> Vec<Action> {
        vec![Action::new("mode.elements", "Edit Inside or Go Back", Self).keys("Tab")]
    }
}

impl Command for ToggleElements {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.require_tab()?;
        let active = tab.selection().active();
        let node = active.and_then(|address| tab.document().resolve(address));
        let inner = (tab.registry.all::<&dyn Mode>().iter().copied())
            .rfind(|mode| mode.edits_inside(tab, node.as_deref()))
            .filter(|_| tab.tooling.mode.is::<ArrangeMode>());
        let name = inner.unwrap_or(&ArrangeMode).info().name;
        enter_mode(bench, mode_named(tab, name)?)?;
        Ok(())
    }
}

/// Switches to the registered tool that has this name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UseTool(pub String);

impl Command for UseTool {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        self.tool(bench)?.available(bench.require_tab()?)
    }

    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        let tooling = &bench.tab()?.tooling;
        Some(tooling.has_gizmos() && self.tool(bench) == Ok(tooling.tool))
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        Ok(choose_tool(bench, self.tool(bench)?)?)
    }

    fn recording(&self) -> Recording {
        Recording::State
    }
}

impl UseTool {
    fn tool(&self, bench: &Workbench) -> Result<&'static dyn Tool, Reason> {
        let info = (bench.registry.all::<ToolInfo>().iter()).find(|info| info.name == self.0);
        Ok(info.ok_or("There is no such tool")?.tool)
    }
}

/// Changes the active tab's tool. It goes back to Arrange mode if the present mode lacks that tool.
pub fn choose_tool(bench: &mut Workbench, tool: &'static dyn Tool) -> Result<(), Reason> {
    let tab = bench.require_tab()?;
    let mode = tab.tooling.mode;
    let stays = mode.tools(tab).contains(&tool);
    enter_mode(bench, if stays { mode } else { &ArrangeMode })?;
    let tab = bench.active_tab()?;
    (tab.tooling.tool, tab.tooling.pen_encloses) = (tool, None);
    tab.tell_hooks(|hook, tab| hook.tool_chosen(tab));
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
    // A mode that offers no tools keeps Arrange mode's tool, ready for the return to that mode.
    let own = Some(mode.tools(tab)).filter(|tools| !tools.is_empty());
    let tools = own.unwrap_or_else(|| ArrangeMode.tools(tab));
    if !tools.contains(&tab.tooling.tool) {
        tab.tooling.tool = &MoveTool;
    }
    tab.forget_target();
    tab.tell_hooks(|hook, tab| hook.mode_changed(tab));
    tab.pose_again();
    mode.entered(bench);
    Ok(())
}

/// Finds a mode by name. If several share the name, it takes the last that suits the tab, or else
/// the first.
pub fn mode_named(tab: &Tab, name: &str) -> Result<&'static dyn Mode, Reason> {
    let modes = tab.registry.all::<&dyn Mode>().iter().copied();
    let mut named = modes.filter(|mode| mode.info().name == name);
    (named.clone().rfind(|mode| mode.suits(tab)))
        .or(named.next())
        .ok_or(NO_SUCH_MODE)
}
