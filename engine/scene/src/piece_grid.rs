//! The square cells that pieces stand in the middle of.

use glam::{IVec2, Vec3, vec2, vec3};
use maquette_geom::Transform;

use crate::{Document, Fields, Node, PIXELS_PER_METRE, PieceSet, Value};

/// A grid of square cells. As on a tile layer, cells count to the right and down the page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PieceGrid {
    /// The side of a cell, in pixels.
    pub side: u32,
}

impl PieceGrid {
    /// The grid of a document that does not say otherwise.
    pub const USUAL: Self = Self {
        side: PieceSet::SPRITE_SIDE,
    };
    /// The field of a document's root that has the side of its cells.
    pub const FIELD: &str = "cell_size";
    /// The longest side that a cell can have.
    pub const LONGEST_SIDE: u32 = 4096;

    /// The grid of the document whose root has these fields.
    pub fn of_root(fields: &Fields) -> Self {
        let sides = 1.0..=f64::from(Self::LONGEST_SIDE);
        match fields.get(Self::FIELD) {
            Some(&Value::Number(side)) if sides.contains(&side) => Self { side: side as u32 },
            _ => Self::USUAL,
        }
    }

    /// The grid that a piece stands on. Its scale tells, since its sprite is made to fill a cell.
    pub fn of_piece(piece: &Node) -> Self {
        let side = piece.transform.scale.x * PieceSet::SPRITE_SIDE as f32;
        Self {
            side: (side.round() as u32).max(1),
        }
    }

    /// The side of a cell, in metres.
    pub fn metres(self) -> f32 {
        self.side as f32 / PIXELS_PER_METRE
    }

    /// The cell that a point is in.
    pub fn cell_at(self, point: Vec3) -> IVec2 {
        let pixels = point.truncate() * vec2(1.0, -1.0) * PIXELS_PER_METRE;
        (pixels / self.side as f32).floor().as_ivec2()
    }

    /// The middle of a cell, in metres in its level's space.
    pub fn middle_of(self, cell: IVec2) -> Vec3 {
        ((cell.as_vec2() + 0.5) * vec2(1.0, -1.0) * self.side as f32 / PIXELS_PER_METRE).extend(0.0)
    }

    /// The transform of a piece that stands in a cell.
    pub fn stand_in(self, cell: IVec2) -> Transform {
        let scale = self.side as f32 / PieceSet::SPRITE_SIDE as f32;
        Transform {
            scale: vec3(scale, scale, 1.0),
            ..Transform::at(self.middle_of(cell))
        }
    }
}

impl Node {
    /// Puts a piece upright in the middle of its cell. Any other node stays as it is.
    pub(crate) fn snap_to_cell(&mut self, grid: PieceGrid) {
        if self.piece().is_some() {
            self.transform = grid.stand_in(grid.cell_at(self.transform.translation));
        }
    }
}

impl Document {
    /// The grid that its pieces stand on.
    pub fn piece_grid(&self) -> PieceGrid {
        PieceGrid::of_root(&self.root().fields)
    }
}
