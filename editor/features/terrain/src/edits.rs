//! Edits to the land of the terrain that is being worked on. Places are in the terrain's own space.

use glam::{Vec2, Vec3};
use maquette_scene::{Graph, Selection, Transaction};
use maquette_terrain::{Brush, Effect, HeightField, Spline, SplineKind};
use maquette_workbench::{
    edit::{Applied, Edit},
    error::Reason,
    menus::{NamedCommand, ScriptInfo},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use crate::ground::{Ground, reshape, target};

const BAD_BRUSH: &str = "a brush needs a radius above zero, a strength and a falloff from 0 to 1, and places that are numbers";

/// Makes a type that has the methods `change` and `name` into an edit of the land.
macro_rules! land_edit {
    ($edit:ty, $name:literal, $example:literal, $summary:literal) => {
        impl NamedCommand for $edit {
            const SCRIPT: Option<ScriptInfo> = Some(ScriptInfo {
                name: $name,
                example: $example,
                summary: $summary,
            });
        }

        impl Edit for $edit {
            fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
                reshape(tx, &target(graph, targets)?, |field| self.change(field)).map(|()| None)
            }

            fn title(&self, _: &Graph, _: &Selection) -> String {
                self.name().to_owned()
            }

            fn acts_on_selection(&self) -> bool {
                false
            }

            fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
                Ground::editable(tab).map(drop)
            }
        }
    };
}

/// Applies a brush once at each of some places.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stroke {
    pub effect: Effect,
    pub brush: Brush,
    pub at: Vec<Vec2>,
}

land_edit!(
    Stroke,
    "terrain.stroke",
    "(effect: Raise, brush: (radius: 12, strength: 0.5, falloff: 0.8), at: [(0, 0), (2, 0)])",
    "Sculpts or paints the terrain, with one dab at each place."
);

impl Stroke {
    fn change(&self, field: &mut HeightField) -> Result<(), &'static str> {
        match self.effect {
            _ if !self.brush.is_valid() || !self.at.iter().all(|at| at.is_finite()) => {
                return Err(BAD_BRUSH);
            }
            Effect::Flatten(height) if !height.is_finite() => {
                return Err("a height must be a number");
            }
            Effect::Paint(layer) if layer >= field.setup().layers.len() => {
                return Err("it has no such material");
            }
            _ => {}
        }
        self.at
            .iter()
            .for_each(|&at| field.dab(self.effect, self.brush, at));
        Ok(())
    }

    fn name(&self) -> &'static str {
        match self.effect {
            Effect::Raise => "Raise the ground",
            Effect::Lower => "Lower the ground",
            Effect::Smooth => "Smooth the ground",
            Effect::Flatten(_) => "Flatten the ground",
            Effect::Noise => "Roughen the ground",
            Effect::Erode => "Erode the ground",
            Effect::Hole => "Cut a hole",
            Effect::Mend => "Mend a hole",
            Effect::Paint(_) => "Paint the ground",
            Effect::Unpaint => "Take paint off the ground",
        }
    }
}

/// Lays an even slope between two points.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ramp {
    pub brush: Brush,
    pub ends: [Vec3; 2],
}

land_edit!(
    Ramp,
    "terrain.ramp_between",
    "(brush: (radius: 4, strength: 1, falloff: 0.5), ends: ((0, 0, 0), (20, 0, 5)))",
    "Lays an even slope between two points of the terrain."
);

impl Ramp {
    fn change(&self, field: &mut HeightField) -> Result<(), &'static str> {
        let is_valid = self.brush.is_valid() && self.ends.iter().all(|end| end.is_finite());
        is_valid
            .then(|| field.ramp(self.brush, self.ends))
            .ok_or(BAD_BRUSH)
    }

    fn name(&self) -> &'static str {
        "Lay a ramp"
    }
}

/// Replaces or removes the spline that has an index. An index after the last adds one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetSpline {
    pub index: usize,
    pub spline: Option<Spline>,
}

land_edit!(
    SetSpline,
    "terrain.spline",
    "(index: 0, spline: (kind: Road, points: [(0, 0, 0), (20, 5, 1)], width: 4, verge: 5, layer: 1))",
    "Adds or replaces a road or a river, or with `None` removes one."
);

impl SetSpline {
    fn change(&self, field: &mut HeightField) -> Result<(), &'static str> {
        field.set_up(|setup| {
            let end = setup.splines.len();
            setup.splines.splice(
                self.index.min(end)..self.index.saturating_add(1).min(end),
                self.spline.clone(),
            );
        })
    }

    fn name(&self) -> &'static str {
        match self.spline.as_ref().map(|spline| spline.kind) {
            Some(SplineKind::Road) => "Shape a road",
            Some(SplineKind::River { .. }) => "Shape a river",
            None => "Remove a road or a river",
        }
    }
}

/// Sets the height of the still water, or takes that away.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct SetWater(pub Option<f32>);

land_edit!(
    SetWater,
    "terrain.water",
    "2.5",
    "Floods the terrain up to a height, or with `None` drains it."
);

impl SetWater {
    fn change(&self, field: &mut HeightField) -> Result<(), &'static str> {
        field.set_up(|setup| setup.water = self.0)
    }

    fn name(&self) -> &'static str {
        "Set the water level"
    }
}

/// Stretches the land, with its roads, its rivers and its water.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resize {
    /// The metres along its longer side.
    pub size: f32,
    /// The metres that white stands for in its height map.
    pub height: f32,
}

land_edit!(
    Resize,
    "terrain.resize",
    "(size: 512, height: 100)",
    "Stretches the terrain. `height` is the rise from black to white in its height map."
);

impl Resize {
    fn change(&self, field: &mut HeightField) -> Result<(), &'static str> {
        let stretch = Vec2::splat(self.size / field.extent().max_element())
            .extend(self.height / field.setup().span);
        field.set_up(|setup| {
            (setup.spacing, setup.span) = (setup.spacing * stretch.x, self.height);
            setup.water = setup.water.map(|level| level * stretch.z);
            setup
                .splines
                .iter_mut()
                .flat_map(|spline| &mut spline.points)
                .for_each(|point| *point *= stretch);
        })
    }

    fn name(&self) -> &'static str {
        "Resize the terrain"
    }
}
