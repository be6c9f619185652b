//! Commands for the points of the selected shape.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_geom::Path;
use maquette_workbench::{
    Workbench,
    command::Command,
    error::{CommandResult, Reason, require},
    menus::{Action, NamedCommand},
    tools::handle::Point,
};
use serde::{Deserialize, Serialize};

use crate::{
    points::{Editing, Points},
    reshaping::{Reshaping, shape_to_reshape},
    state::{PropState, SelectedPoints},
};

const NO_POINTS: Reason = "Select points in Reshape mode";

#[derive(Clone, Debug, PartialEq)]
pub struct SelectAllPoints;

impl Command for SelectAllPoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_points(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let shape = selected_shape(bench)?;
        let all = shape.editing.points().map(|(point, _)| point).collect();
        bench.active_tab()?.select_elements(SelectedPoints(all));
        Ok(())
    }
}

/// Adds a point in the middle of the segment that starts at this one, and selects it.
#[derive(Clone, Debug, PartialEq)]
pub struct InsertPoint(pub Point);

impl Command for InsertPoint {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_points(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let (split, point) = selected_shape(bench)?.editing.split(self.0);
        reshape(bench, "Add a point to", |_, _| Ok(split.path))?;
        bench
            .active_tab()?
            .select_elements(SelectedPoints([point].into()));
        Ok(())
    }
}

/// Moves the selected points by an offset in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct MovePoints(pub Vec3);

impl Command for MovePoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_selection(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let shape_from_world = selected_shape(bench)?.world_from_shape.inverse();
        let offset = shape_from_world.transform_vector3(self.0).truncate();
        reshape(bench, "Move points of", |editing, points| {
            Ok(editing.moved(points, *points.first().ok_or(NO_POINTS)?, offset))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharpenPoints;

impl NamedCommand for SharpenPoints {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("reshape.corner", "Corner Points", Self)
                .icon(Icon::CornerRightDown)
                .keys("C"),
        ]
    }
}

impl Command for SharpenPoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_selection(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reshape(bench, "Sharpen points of", |editing, points| {
            Ok(editing.with_corners(points))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SmoothPoints;

impl NamedCommand for SmoothPoints {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("reshape.smooth", "Smooth Points", Self)
                .icon(Icon::Spline)
                .keys("S"),
        ]
    }
}

impl Command for SmoothPoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_selection(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reshape(bench, "Smooth points of", |editing, points| {
            Ok(editing.with_smooth(points))
        })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DeletePoints;

impl NamedCommand for DeletePoints {
    fn actions() -> Vec<Action> {
        vec![Action::new("reshape.delete_points", "Delete Points", Self).icon(Icon::CircleMinus)]
    }
}

impl Command for DeletePoints {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_selection(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reshape(bench, "Delete points of", |editing, points| {
            editing.without(points)
        })?;
        bench
            .active_tab()?
            .select_elements(SelectedPoints::default());
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ToggleClosed;

impl NamedCommand for ToggleClosed {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "reshape.toggle_closed",
            "Open or Close the Outline",
            Self,
        )]
    }
}

impl Command for ToggleClosed {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        has_points(bench)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        reshape(bench, "Open or close", |editing, points| {
            Ok(editing.toggled(points))
        })
    }
}

/// Chooses the axis, 0 or 1, along which each edit is repeated on a shape's other side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetMirror(pub Option<usize>);

impl NamedCommand for SetMirror {
    #[rustfmt::skip]
    fn actions() -> Vec<Action> {
        vec![
            Action::new("reshape.mirror_off", "No Mirror", Self(None)),
            Action::new("reshape.mirror_x", "Mirror Left and Right", Self(Some(0))),
            Action::new("reshape.mirror_y", "Mirror Top and Bottom", Self(Some(1))),
        ]
    }
}

impl Command for SetMirror {
    fn is_on(&self, bench: &Workbench) -> Option<bool> {
        Some(bench.tab()?.state::<PropState>().mirror == self.0)
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench.active_tab()?.state_mut::<PropState>().mirror = self.0;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MakeSymmetric;

impl NamedCommand for MakeSymmetric {
    fn actions() -> Vec<Action> {
        vec![Action::new(
            "reshape.make_symmetric",
            "Make Symmetric",
            Self,
        )]
    }
}

impl Command for MakeSymmetric {
    fn available(&self, bench: &Workbench) -> Result<(), Reason> {
        selected_shape(bench)?;
        require(
            bench.require_tab()?.state::<PropState>().mirror.is_some(),
            "Choose a mirror first",
        )
    }

    fn run(&self, bench: &mut Workbench) -> CommandResult {
        let fill_rule = selected_shape(bench)?.shape.fill_rule;
        reshape(bench, "Mirror", |editing, _| editing.symmetric(fill_rule))?;
        bench
            .active_tab()?
            .select_elements(SelectedPoints::default());
        Ok(())
    }
}

fn selected_shape(bench: &Workbench) -> Result<Reshaping<'_>, Reason> {
    shape_to_reshape(bench.require_tab()?).ok_or("Select a shape")
}

fn has_points(bench: &Workbench) -> Result<(), Reason> {
    require(
        selected_shape(bench)?.has_points(),
        "Convert it to a path first",
    )
}

fn has_selection(bench: &Workbench) -> Result<(), Reason> {
    selected_shape(bench)?;
    require(
        !bench.require_tab()?.state::<SelectedPoints>().0.is_empty(),
        NO_POINTS,
    )
}

/// Gives the selected shape a new outline, which is worked out from its selected points.
fn reshape(
    bench: &mut Workbench,
    verb: &'static str,
    outline: impl FnOnce(&Editing, &Points) -> Result<Path, Reason>,
) -> CommandResult {
    let (shape, SelectedPoints(points)) = (selected_shape(bench)?, bench.require_tab()?.state());
    let edit = shape.edit(verb, outline(&shape.editing, points)?);
    bench.edit(&*edit, None)
}
