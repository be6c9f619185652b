//! Moving panels, and saving and choosing layouts.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_ui::Ui;
use serde::{Deserialize, Serialize};

use super::{LARGEST_SIZE, keep_docking, show_panel};
use crate::{
    command::{AnyCommand, Command, Recording},
    docking::{
        Docking, Window,
        dock::{Route, Site},
        panel::Panel,
    },
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand, ScriptInfo},
    modal::{Ending, Modal},
    registry::Registry,
    widgets::modal::ask_for_name,
    workbench::Workbench,
};

/// The minimum size of a panel's window, in logical pixels.
const SMALLEST_WINDOW: Vec2 = Vec2::new(340.0, 320.0);

/// Brings a panel to the front of its group, or back if it was closed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShowPanel(pub Panel);

impl Command for ShowPanel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        require(
            bench.tab().is_some_and(|tab| self.0.suits(bench, tab)),
            "That panel has nothing to show here",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        show_panel(bench, self.0);
        keep_docking(bench);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Closes the panel that is open in the touch layout.
#[derive(Clone, Debug, PartialEq)]
pub struct CloseDrawer;

impl Command for CloseDrawer {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let docking = bench.state_mut::<Docking>();
        // Some panels draw in the viewport for as long as they are in front of their group.
        if docking
            .drawer
            .take()
            .is_some_and(|panel| !matches!(panel, Panel::HIERARCHY | Panel::INSPECTOR))
        {
            docking.current.dock.bring_forward(Panel::PROBLEMS);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct MovePanel(pub Panel, pub Site);

impl Command for MovePanel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, _| docking.current.put(self.0, self.1))
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Gives a panel a window of its own, of a size in logical pixels.
#[derive(Clone, Debug, PartialEq)]
pub struct PopOutPanel(pub Panel, pub Vec2);

impl Command for PopOutPanel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let size = self.1.clamp(SMALLEST_WINDOW, Vec2::splat(LARGEST_SIZE));
        change(bench, |Docking { current, .. }, _| {
            current.dock.remove(self.0);
            current.windows.insert(self.0, Window { size, place: None });
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Puts a panel that has a window of its own back in its usual place.
#[derive(Clone, Debug, PartialEq)]
pub struct DockBack(pub Panel);

impl Command for DockBack {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, registry| {
            docking.current.dock_back(registry, self.0)
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClosePanel(pub Panel);

impl Command for ClosePanel {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |Docking { current, .. }, _| {
            current.dock.remove(self.0);
            current.windows.remove(&self.0);
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Sizes the side of a split. The layout is written only once the drag has ended.
#[derive(Clone, Debug, PartialEq)]
pub struct ResizeSplit {
    pub route: Route,
    pub size: Option<f32>,
    pub has_ended: bool,
}

impl Command for ResizeSplit {
    fn available(&self, _: &Workbench) -> Result<(), Reason> {
        Ok(())
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .state_mut::<Docking>()
            .current
            .dock
            .resize(self.route, self.size);
        if self.has_ended {
            keep_docking(bench);
        }
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AskForLayoutName;

impl NamedCommand for AskForLayoutName {
    fn actions() -> Vec<Action> {
        vec![Action::new("panels.save", "Save Panel Layout…", Self).icon(Icon::Save)]
    }
}

impl Command for AskForLayoutName {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.show_modal(LayoutName(bench.state::<Docking>().chosen.clone()));
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
struct SaveLayout(String);

impl Command for SaveLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, _| {
            docking
                .named
                .insert(self.0.clone(), docking.current.clone());
            docking.chosen.clone_from(&self.0);
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct UseLayout(pub String);

impl NamedCommand for UseLayout {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "panels.use",
        example: r#""Painting""#,
        summary: "Takes up a named layout of the panels.",
    });
}

impl Command for UseLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_layout(bench, &self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, _| {
            docking.current = docking.named[&self.0].clone();
            docking.chosen.clone_from(&self.0);
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeleteLayout(pub String);

impl Command for DeleteLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_layout(bench, &self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, _| _ = docking.named.remove(&self.0))
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextLayout;

impl NamedCommand for NextLayout {
    fn actions() -> Vec<Action> {
        vec![Action::new("panels.next", "Next Panel Layout", Self).keys("Ctrl+L")]
    }
}

impl Command for NextLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)?;
        require(
            !bench.state::<Docking>().named.is_empty(),
            "No layout has been saved",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let Docking { named, chosen, .. } = bench.state();
        let next = named
            .keys()
            .find(|&name| name > chosen)
            .or(named.keys().next());
        bench.try_run(UseLayout(next.cloned().unwrap_or_default()))
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResetLayout;

impl NamedCommand for ResetLayout {
    fn actions() -> Vec<Action> {
        vec![Action::new("panels.reset", "Reset Panel Layout", Self).icon(Icon::RotateCcw)]
    }
}

impl Command for ResetLayout {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        can_rearrange(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        change(bench, |docking, registry| {
            (docking.chosen, docking.current) = (String::new(), Docking::usual(registry).current)
        })
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}

/// Returns an error with the reason if panels cannot be moved.
pub fn can_rearrange(bench: &Workbench) -> Result<(), Reason> {
    require(
        bench.kiosk.is_none(),
        "A kiosk's panels stay where they are",
    )
}

fn has_layout(bench: &Workbench, name: &str) -> Result<(), Reason> {
    can_rearrange(bench)?;
    require(
        bench.state::<Docking>().named.contains_key(name),
        "No layout has that name",
    )
}

/// Changes the layouts, and writes them to their file.
fn change(bench: &mut Workbench, change: impl FnOnce(&mut Docking, &Registry)) -> CommandResult {
    let registry = bench.registry;
    change(bench.state_mut(), registry);
    keep_docking(bench);
    Ok(())
}

/// The dialog that asks for the name of a layout. It holds what has been typed so far.
struct LayoutName(String);

impl Modal for LayoutName {
    fn show(&mut self, ui: &mut Ui, bench: &Workbench, _: &mut Vec<AnyCommand>) -> Option<Ending> {
        let (verb, hint) = match bench.state::<Docking>().named.contains_key(self.0.trim()) {
            true => ("Replace", "A layout has this name already."),
            false => ("Save", "It is listed under View > Panel Layouts."),
        };
        let words = ["Save Panel Layout", "Layout name", verb, hint];
        Some(match ask_for_name(ui, words, &mut self.0)? {
            true => Ending::with(SaveLayout(self.0.trim().to_owned())),
            false => Ending::Dismissed,
        })
    }
}
