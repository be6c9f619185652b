//! Commands that work out a move, a turn or a scaling from the view or the selection.

use glam::{EulerRot, Quat, Vec2, Vec3};
use maquette_geom::Projection;
use serde::{Deserialize, Serialize};

use crate::{
    command::{AnyCommand, Command},
    edits::transform::{Move, Rotate, Scale},
    error::{CommandResult, NO_SELECTION, Reason},
    menus::{Action, NamedCommand, ScriptInfo},
    tab::Tab,
    workbench::Workbench,
};

/// Moves the selection a step along the screen's right and up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Nudge(pub Vec2, pub Stride);

impl NamedCommand for Nudge {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("arrange.nudge_left", "Nudge Left", Self(Vec2::NEG_X, Stride::Fine)).keys("Left"),
            Action::new("arrange.nudge_right", "Nudge Right", Self(Vec2::X, Stride::Fine)).keys("Right"),
            Action::new("arrange.nudge_up", "Nudge Up", Self(Vec2::Y, Stride::Fine)).keys("Up"),
            Action::new("arrange.nudge_down", "Nudge Down", Self(Vec2::NEG_Y, Stride::Fine)).keys("Down"),
            Action::new("arrange.step_left", "Grid Step Left", Self(Vec2::NEG_X, Stride::Grid)).keys("Shift+Left").after_separator(),
            Action::new("arrange.step_right", "Grid Step Right", Self(Vec2::X, Stride::Grid)).keys("Shift+Right"),
            Action::new("arrange.step_up", "Grid Step Up", Self(Vec2::Y, Stride::Grid)).keys("Shift+Up"),
            Action::new("arrange.step_down", "Grid Step Down", Self(Vec2::NEG_Y, Stride::Grid)).keys("Shift+Down"),
        ]
    }
}

impl Command for Nudge {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        let tab = bench.require_tab()?;
        self.movement(tab).available(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let tab = bench.active_tab()?;
        let (before, movement) = (tab.history().version(), self.movement(tab));
        bench.try_run(movement)?;
        bench.active_tab()?.add_to_run(before, true);
        Ok(())
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

/// How far a [`Nudge`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Stride {
    Fine,
    Grid,
}

impl Nudge {
    /// The command that makes the move, along the world axis that is closest to its direction on
    /// screen. In perspective, up the screen means away along the floor.
    pub fn movement(&self, tab: &Tab) -> AnyCommand {
        let &Self(direction, stride) = self;
        let mut along = tab.camera().basis() * direction.extend(0.0);
        if tab.camera().projection == Projection::Perspective && along.truncate().length() > 0.1 {
            along.z = 0.0;
        }
        let axis = along.abs().max_position();
        let length = match stride {
            Stride::Fine => tab.units().nudge,
            Stride::Grid => tab.tooling.grid.metres(),
        };

        let offset = Vec3::AXES[axis] * length.copysign(along[axis]);
        (tab.tooling.mode.nudge(tab, offset)).unwrap_or_else(|| Move(offset).into())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RotateBy(pub Vec3);

impl NamedCommand for RotateBy {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "arrange.rotate",
        example: "(0, 0, 90)",
        summary: "Turns the selection on its pivot, about the world's X, then Y, then Z.",
    });
}

impl Command for RotateBy {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let angles = self.0.map(f32::to_radians);
        let rotation = Quat::from_euler(EulerRot::ZYX, angles.z, angles.y, angles.x);
        bench.try_run(Rotate {
            rotation,
            pivot: pivot(bench)?,
            typed: (angles.cmpne(Vec3::ZERO).bitmask().count_ones() == 1).then_some(angles),
        })
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ScaleBy(pub Vec3);

impl NamedCommand for ScaleBy {
    const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
        name: "arrange.scale",
        example: "(2, 2, 1)",
        summary: "Scales the selection from its pivot, along the world's axes.",
    });
}

impl Command for ScaleBy {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.try_run(Scale {
            factors: self.0,
            axes: Quat::IDENTITY,
            pivot: pivot(bench)?,
        })
    }

    fn is_repeatable(&self) -> bool {
        true
    }
}

fn pivot(bench: &Workbench) -> Result<Vec3, Reason> {
    Ok(bench
        .require_tab()?
        .transform_target()
        .ok_or(NO_SELECTION)?
        .pivot)
}
