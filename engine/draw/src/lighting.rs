//! The light of a scene that has its own. Nothing casts a shadow.

use glam::Vec3;
use maquette_geom::Color;

#[derive(Clone, Debug, PartialEq)]
pub struct Lighting {
    pub ambient: Color,
    /// With none, the light that goes round with the camera stands in.
    pub lamps: Vec<Lamp>,
    pub fog: Option<Fog>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lamp {
    pub source: Source,
    pub color: Color,
    pub strength: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    /// It fades to nothing at its radius.
    Point {
        at: Vec3,
        radius: f32,
    },
    Sun {
        towards: Vec3,
    },
}

/// It thickens evenly between two distances from the eye. An orthographic view has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fog {
    pub color: Color,
    pub near: f32,
    pub far: f32,
}
