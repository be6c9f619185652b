//! The settings of Terrain mode's tools.

use glam::Vec3;
use maquette_terrain::{Brush, HeightField, Landform, Recipe, Spline, SplineKind};
use maquette_workbench::{
    Workbench,
    command::{Command, Recording},
    error::CommandResult,
};
use serde::{Deserialize, Serialize};

/// What a drag or a click does to the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ToolKind {
    Raise,
    Lower,
    Smooth,
    Flatten,
    Ramp,
    Noise,
    Erode,
    Hole,
    Paint,
    Road,
    River,
    Scatter,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TerrainState {
    pub tool: ToolKind,
    pub brush: Brush,
    /// Whether the brush takes away what it would add, as if Shift were held. A finger has no Shift.
    pub is_reversed: bool,
    /// The layer that is painted, and that the inspector shows.
    pub layer: usize,
    /// The selected spline, and the selected point of that.
    pub point: Option<(usize, usize)>,
    /// The first point of a spline that has no second yet.
    pub first_point: Option<Vec3>,
    /// The path of the file that is scattered.
    pub prop: std::path::PathBuf,
    /// The least gap between scattered props, in metres.
    pub prop_spacing: f32,
    /// The recipe that the user has set, if any.
    pub recipe: Option<Recipe>,
}

impl Default for TerrainState {
    fn default() -> Self {
        Self {
            tool: ToolKind::Raise,
            brush: Brush {
                radius: 12.0,
                strength: 0.5,
                falloff: 0.8,
            },
            is_reversed: false,
            layer: 1,
            point: None,
            first_point: None,
            prop: "sample:terrain/pine".into(),
            prop_spacing: 5.0,
            recipe: None,
        }
    }
}

impl TerrainState {
    /// Until the user sets a recipe, it is for hills that are as steep on a terrain of any size.
    pub fn recipe_for(&self, field: &HeightField) -> Recipe {
        const HEIGHT_BY_WIDTH: f32 = 0.117;
        self.recipe.unwrap_or(Recipe {
            landform: Landform::Hills,
            seed: 1,
            height: (field.extent().max_element() * HEIGHT_BY_WIDTH).ceil(),
        })
    }
}

impl ToolKind {
    /// A spline of the usual size through some points, if the tool draws splines.
    pub fn spline(self, points: Vec<Vec3>, layer: Option<usize>) -> Option<Spline> {
        let (kind, width, verge) = match self {
            Self::Road => (SplineKind::Road, 4.0, 5.0),
            Self::River => (SplineKind::River { depth: 1.2 }, 8.0, 6.0),
            _ => return None,
        };
        Some(Spline {
            kind,
            points,
            width,
            verge,
            layer,
        })
    }
}

/// Replaces the settings of the mode's tools.
#[derive(Clone, Debug, PartialEq)]
pub struct Configure(pub TerrainState);

impl Command for Configure {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        bench
            .active_tab()?
            .state_mut::<TerrainState>()
            .clone_from(&self.0);
        Ok(())
    }

    fn recording(&self) -> Recording {
        Recording::Skipped
    }
}
