//! What the materials of a walkmesh's faces mean.

use std::sync::{Arc, LazyLock};

use maquette_geom::Color;
use serde::{Deserialize, Serialize};

use crate::{Document, Resource, Transaction};

/// A face's material is the number of a row. A row that the table lacks blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Surfaces {
    /// In order of their numbers.
    pub rows: Vec<Surface>,
}

/// One material of walkmesh faces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Surface {
    /// Empty for a row that only keeps the numbers of those after it.
    pub name: String,
    /// The colour that its faces are shown in.
    pub color: Color,
    /// Whether it can be stood on.
    pub walk: bool,
    /// Whether a game tests against it when it looks for the ground.
    pub walk_check: bool,
    /// Whether it blocks sight.
    pub line_of_sight: bool,
}

impl Surfaces {
    /// The table of a document that has none of its own.
    pub fn standard() -> &'static Self {
        static STANDARD: LazyLock<Surfaces> = LazyLock::new(|| Surfaces {
            rows: ron::from_str(maquette_assets::SURFACES)
                .expect("the built-in surfaces are valid"),
        });
        &STANDARD
    }

    /// The row of a material.
    pub fn get(&self, material: u32) -> Option<&Surface> {
        self.rows.get(material as usize)
    }

    /// The material for walls: the usual one, or the next that this table does not let be walked on.
    pub fn wall(&self) -> u32 {
        const USUAL: u32 = 7;
        (USUAL..)
            .find(|&row| !self.is_walkable(row))
            .unwrap_or(USUAL)
    }

    /// Whether faces of a material can be stood on.
    pub fn is_walkable(&self, material: u32) -> bool {
        self.get(material).is_some_and(|surface| surface.walk)
    }
}

impl Document {
    /// The table for all of its walkmeshes, those of linked files too. It goes through every
    /// resource, so keep the result.
    pub fn surfaces(&self) -> &Surfaces {
        let own = self.resources().find_map(|(_, resource)| match resource {
            Resource::Surfaces(surfaces) => Some(&**surfaces),
            _ => None,
        });
        own.unwrap_or(Surfaces::standard())
    }
}

impl Transaction<'_> {
    /// Replaces the document's table.
    pub fn set_surfaces(&mut self, surfaces: Surfaces) {
        if *self.surfaces() != surfaces {
            self.set_sole_resource(Resource::Surfaces(Arc::new(surfaces)));
        }
    }
}
