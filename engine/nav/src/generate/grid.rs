//! The lattice of voxels and tiles. It is fixed in the world, so an edit changes only the tiles near it.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::Aabb;

use super::{GenerateError, Settings, unusable};

/// The cells along each side of a tile.
pub const TILE: i32 = 40;

/// These bound the time, and keep within the library's 16-bit coordinates.
const MOST_COLUMNS: f32 = 8e6;
const MOST_IN_A_ROW: f32 = 30_000.0;

/// How far the lattice is from the origin, in voxels. Walls and floors are mostly at round numbers, and on a
/// line of the lattice it would be left to rounding which voxel has them.
const OFFSET: f32 = 0.37;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Grid {
    /// The width of a voxel, in metres.
    pub cell: f32,
    /// The walker's radius, in cells.
    pub radius: u16,
}

impl Grid {
    /// The grid for scenery in a box.
    pub fn new(bounds: Aabb, settings: &Settings) -> Result<Self, GenerateError> {
        if bounds.is_empty() {
            return Err(unusable("there are no visible meshes to make it from"));
        }
        let size = bounds.size() + Vec3::Z * settings.height;
        let finest = (size.x * size.y / MOST_COLUMNS)
            .sqrt()
            .max(1.5 * size.max_element() / MOST_IN_A_ROW);
        // Cells grow by steps, since any other size makes every tile again.
        let usual = (settings.radius * 0.5).clamp(0.05, 0.3);
        let cell = settings
            .cell
            .unwrap_or(usual * 1.25_f32.powf((finest / usual).log(1.25).ceil().max(0.0)));
        if cell < finest || cell > settings.height.max(settings.cell.unwrap_or(0.3)) {
            return Err(unusable(format!(
                "the level is {:.0} m across, which needs cells of {finest:.2} m or more",
                size.max_element()
            )));
        }
        if settings.radius / cell > 120.0 || settings.height / cell > 160.0 {
            return Err(unusable(
                "the walker is too large: it may be 120 cells in radius and 160 high",
            ));
        }
        // The slack keeps 0.6 / 0.3 from rounding up to three cells. With no margin at all, the outlines on the
        // two sides of a thin obstacle can touch.
        Ok(Self {
            cell,
            radius: ((settings.radius / cell - 1e-3).ceil() as u16).max(1),
        })
    }

    /// The height of a voxel, in metres.
    pub fn layer(self) -> f32 {
        self.cell * 2.0 / 3.0
    }

    /// How many cells beyond a tile's edge can change it.
    pub fn border(self) -> u16 {
        self.radius + 3
    }

    /// Turns cells across and layers up into metres.
    pub fn to_world(self, at: Vec3) -> Vec3 {
        (at + OFFSET) * Vec2::splat(self.cell).extend(self.layer())
    }

    /// The inverse of [`to_world`](Self::to_world).
    pub fn in_voxels(self, at: Vec3) -> Vec3 {
        at / Vec2::splat(self.cell).extend(self.layer()) - OFFSET
    }

    /// All that can change a tile.
    pub fn reach_of(self, tile: IVec2) -> Aabb {
        let border = i32::from(self.border());
        let [min, max] = [tile * TILE - border, (tile + 1) * TILE + border]
            .map(|corner| self.to_world(corner.as_vec2().extend(0.0)));
        Aabb {
            min: min.with_z(f32::MIN),
            max: max.with_z(f32::MAX),
        }
    }

    /// The tiles that something in a box can change.
    pub fn tiles_near(self, bounds: Aabb) -> impl Iterator<Item = IVec2> {
        let margin = f32::from(self.border()) + 1.0;
        let tile = |at: Vec3, margin: f32| {
            ((self.in_voxels(at).xy() + margin) / TILE as f32)
                .floor()
                .as_ivec2()
        };
        let (first, last) = (tile(bounds.min, -margin), tile(bounds.max, margin));
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)))
    }
}
