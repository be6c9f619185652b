//! The light of a scene that has its own.

use maquette_geom::{Color, Lamp, Sky, Tone};

/// All the light in a scene.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lighting {
    /// The light that reaches every surface, besides that of the sky.
    pub ambient: Color,
    /// With none and no sky, the light that goes round with the camera stands in.
    pub lamps: Vec<Lamp>,
    /// What hides distant things.
    pub fog: Option<Fog>,
    /// What lights the scene from all around, and shows in its reflections.
    pub sky: Option<Sky>,
    /// How its light becomes colours.
    pub tone: Tone,
}

/// It thickens evenly between two distances from the eye. An orthographic view has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    /// What things fade to.
    pub color: Color,
    /// Where it begins, in metres.
    pub near: f32,
    /// Where it hides everything.
    pub far: f32,
}
