//! The parts of a level's JSON that this game reads. `docs/level.schema.json` describes all of it.

use std::{error::Error, fs, path::Path};

use bevy::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::walkmesh::Walkmesh;

#[derive(Resource, Deserialize)]
pub struct Level {
    version: u32,
    pub name: String,
    /// The GLB file beside the JSON, which has the scenery and the lights.
    pub model: String,
    pub entities: Vec<Object>,
    pub walkmesh: Walkmesh,
}

/// One of the level's entities.
#[derive(Component, Clone, Deserialize)]
pub struct Object {
    pub class: String,
    pub name: String,
    position: [f32; 3],
    rotation: [f32; 4],
    /// Every field of its class, with the defaults filled in.
    pub fields: Map<String, Value>,
    pub area: Option<Area>,
}

/// The volume of a trigger: polygons on the ground, and a height over those.
#[derive(Clone, Deserialize)]
pub struct Area {
    polygons: Vec<Vec<[f32; 3]>>,
    height: f32,
}

impl Level {
    pub fn read(path: &Path) -> Result<Self, Box<dyn Error>> {
        let level: Self = serde_json::from_slice(&fs::read(path)?)?;
        match level.version {
            1 => Ok(level),
            other => Err(format!("it is in version {other}, and this game reads version 1").into()),
        }
    }
}

impl Object {
    /// The file has Bevy's own axes, so nothing needs turning.
    pub fn transform(&self) -> Transform {
        Transform::from_translation(self.position.into())
            .with_rotation(Quat::from_array(self.rotation).normalize())
    }
}

impl Area {
    pub fn contains(&self, point: Vec3) -> bool {
        self.polygons.iter().any(|polygon| {
            let corners = polygon.iter().copied().map(Vec3::from);
            let sides = corners.clone().zip(corners.cycle().skip(1));
            // A line from a point inside a polygon crosses an odd number of its sides.
            let crossed = sides.filter(|(a, b)| {
                (a.z > point.z) != (b.z > point.z)
                    && point.x < a.x.lerp(b.x, (point.z - a.z) / (b.z - a.z))
            });
            crossed.count() % 2 == 1 && (0.0..self.height).contains(&(point.y - polygon[0][1]))
        })
    }
}
