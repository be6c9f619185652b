//! Snapping, the grid, and the axes that gizmos follow.

use maquette_scene::Feature;
use serde::{Deserialize, Serialize};

use crate::{
    command::Command,
    error::CommandResult,
    menus::{Action, NamedCommand, ScriptInfo},
    tooling::{GridStep, SNAP_TARGETS, Space},
    workbench::Workbench,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleLocalAxes;

impl NamedCommand for ToggleLocalAxes {
    fn actions() -> Vec<Action> {
        vec![Action::new("tool.toggle_local", "Local Axes", Self).keys("T")]
    }
}

impl Command for ToggleLocalAxes {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.space() == Space::Local)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.toggle_space();
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleSnap;

impl NamedCommand for ToggleSnap {
    fn actions() -> Vec<Action> {
        vec![Action::new("snap.toggle", "Snap", Self).keys("G")]
    }
}

impl Command for ToggleSnap {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.snap)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.snap ^= true;
        Ok(())
    }
}

/// Turns snapping on. It snaps to a feature of other objects, such as a vertex, or with `None` to
/// the grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SnapTo(pub Option<Feature>);

impl NamedCommand for SnapTo {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("snap.to_grid", "Snap to Grid", Self(None)),
            Action::new("snap.to_vertex", "Snap to Vertex", Self(Some(Feature::Vertex))),
            Action::new("snap.to_edge", "Snap to Edge", Self(Some(Feature::Edge))),
            Action::new("snap.to_face", "Snap to Middle of Face", Self(Some(Feature::Face))),
            Action::new("snap.to_surface", "Snap to Surface", Self(Some(Feature::Surface))),
        ]
    }
}

impl Command for SnapTo {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.snap_to == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tooling = &mut bench.active_tab()?.tooling;
        (tooling.snap, tooling.snap_to) = (true, self.0);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NextSnapTarget;

impl NamedCommand for NextSnapTarget {
    fn actions() -> Vec<Action> {
        vec![Action::new("snap.next_target", "Next Snap Target", Self).keys("Shift+Tab")]
    }
}

impl Command for NextSnapTarget {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let next = (bench.require_tab()?.tooling.snap_index() + 1) % SNAP_TARGETS.len();
        SnapTo(SNAP_TARGETS[next].0).run(bench)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetGrid(pub f32);

impl NamedCommand for SetGrid {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "snap.set_grid",
        example: "0.25",
        summary: "Sets the spacing of the grid.",
    });
}

impl Command for SetGrid {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.grid = GridStep::nearest(self.0);
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ScaleGrid(pub f32);

impl NamedCommand for ScaleGrid {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("snap.finer", "Finer Grid", Self(0.5)).keys("["),
            Action::new("snap.coarser", "Coarser Grid", Self(2.0)).keys("]"),
        ]
    }
}

impl Command for ScaleGrid {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        SetGrid(bench.require_tab()?.tooling.grid.metres() * self.0).run(bench)
    }
}

/// Sets the angle that rotations snap to, in degrees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetRotationStep(pub u8);

impl NamedCommand for SetRotationStep {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("snap.turn_1", "Turn by 1°", Self(1)),
            Action::new("snap.turn_5", "Turn by 5°", Self(5)),
            Action::new("snap.turn_15", "Turn by 15°", Self(15)),
            Action::new("snap.turn_45", "Turn by 45°", Self(45)),
            Action::new("snap.turn_90", "Turn by 90°", Self(90)),
        ]
    }
}

impl Command for SetRotationStep {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.tooling.rotation_step == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.tooling.rotation_step = self.0;
        Ok(())
    }
}
