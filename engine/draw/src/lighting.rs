//! The light of a scene that has its own. Nothing casts a shadow.

use glam::Vec3;
use maquette_geom::Color;

/// All the light in a scene.
#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    /// The light that reaches every surface.
    pub ambient: Color,
    /// With none, the light that goes round with the camera stands in.
    pub lamps: Vec<Lamp>,
    /// What hides distant things.
    pub fog: Option<Fog>,
}

/// One source of light.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    /// Where it shines from.
    pub source: Source,
    /// The colour of its light.
    pub color: Color,
    /// Multiplies the colour.
    pub strength: f32,
}

/// Where light comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// It fades to nothing at its radius.
    Point {
        /// Its place in the world.
        at: Vec3,
        /// How far it reaches, in metres.
        radius: f32,
    },
    /// Parallel light that never fades.
    Sun {
        /// The direction in which the sun lies.
        towards: Vec3,
    },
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
