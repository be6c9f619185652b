//! From one tile's scenery to the outline of its floors, through `rerecast`, whose space is Y up.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use glam::{IVec2, Vec2, Vec3, Vec3A, vec3};
use maquette_geom::Aabb;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, HeightfieldBuilder, PolygonNavmesh,
};

use super::{
    GenerateError, Settings,
    grid::{Grid, TILE},
    holes,
    scenery::Piece,
    unusable,
};

/// Recast's usual minimum would drop a platform of 2 × 2 m, so `obstacles` judges small islands.
const SMALLEST_ISLAND: u16 = 0;
/// Recast's usual values, in cells.
const SMALLEST_REGION: u16 = 20 * 20;
const OUTLINE_ERROR: f32 = 1.3;

const UNTRACEABLE: &str = "this scenery could not be traced; try another cell size";

/// Its grid space is Z up like the world's, and counts cells across and layers up from the tile's north-west corner.
pub(super) struct Voxels {
    field: CompactHeightfield,
    outline: PolygonNavmesh,
    grid: Grid,
    /// Where that corner is in the whole grid.
    origin: Vec3,
}

impl Voxels {
    /// `pieces` are all that are within the tile's reach. There must be some.
    pub fn new(
        pieces: &[Piece],
        tile: IVec2,
        grid: Grid,
        settings: &Settings,
    ) -> Result<Self, GenerateError> {
        // The library indexes and asserts freely, and odd scenery must not bring the editor down.
        catch_unwind(AssertUnwindSafe(|| {
            Self::build(pieces, tile, grid, settings)
        }))
        .unwrap_or_else(|_| Err(unusable(UNTRACEABLE)))
    }

    fn build(
        pieces: &[Piece],
        tile: IVec2,
        grid: Grid,
        settings: &Settings,
    ) -> Result<Self, GenerateError> {
        let bounds = Aabb::from_points(pieces.iter().flat_map(|piece| piece.triangle));
        let origin = ((tile + IVec2::Y) * TILE)
            .as_vec2()
            .extend(grid.in_voxels(bounds.min).z.floor());
        let (border, layer) = (f32::from(grid.border()), grid.layer());
        // The library works in voxels of side 1, from the corner of the border.
        let y_up = |at: Vec3| {
            let at = grid.in_voxels(at) - origin;
            vec3(at.x + border, at.z, border - at.y)
        };
        let side = TILE as f32 + 2.0 * border;
        let aabb = Aabb3d {
            min: Vec3::ZERO,
            max: vec3(side, y_up(bounds.max).y + 1.0, side),
        };
        let height = ((settings.height / layer - 1e-3).ceil() as u16).max(3);
        let climb = (settings.climb / layer + 1e-3).floor().min(10_000.0) as u16;

        let mut solid = HeightfieldBuilder {
            aabb,
            cell_size: 1.0,
            cell_height: 1.0,
        }
        .build()
        .map_err(unusable)?;
        // Regions never span two areas, so giving each kind of floor its own puts edges along their borders.
        let mut areas = BTreeMap::new();
        for piece in pieces {
            let fresh = AreaType(1 + (areas.len() % 255) as u8);
            let area = if piece.is_floor {
                *areas.entry(piece.floor).or_insert(fresh)
            } else {
                AreaType::NOT_WALKABLE
            };
            solid
                .rasterize_triangle(
                    piece.triangle.map(|at| off_the_lines(y_up(at))),
                    area,
                    climb,
                )
                .map_err(unusable)?;
        }
        solid.filter_low_hanging_walkable_obstacles(climb);
        solid.filter_ledge_spans(height, climb);
        solid.filter_walkable_low_height_spans(height);
        let mut field = solid.into_compact(height, climb).map_err(unusable)?;
        field.erode_walkable_area(grid.radius);
        field.build_distance_field();
        field
            .build_regions(grid.border(), SMALLEST_ISLAND, SMALLEST_REGION)
            .map_err(unusable)?;

        let trace = |field: &CompactHeightfield, error: f32| {
            let mut contours = field.build_contours(error, 0, BuildContoursFlags::DEFAULT);
            holes::open(&mut contours);
            contours.into_polygon_mesh(3)
        };
        // An outline that crosses itself once it is simplified cannot be cut
        // into triangles. Smaller regions that are traced more closely seldom do.
        let mut outline = trace(&field, OUTLINE_ERROR);
        for (smallest, error) in [(SMALLEST_REGION / 8, 0.9), (0, 0.4)] {
            if outline.is_err() {
                (field.build_regions(grid.border(), SMALLEST_ISLAND, smallest))
                    .map_err(unusable)?;
                outline = trace(&field, error);
            }
        }
        let outline = outline.map_err(|_| unusable(UNTRACEABLE))?;
        Ok(Self {
            field,
            outline,
            grid,
            origin,
        })
    }

    /// In grid space.
    pub fn vertices(&self) -> impl Iterator<Item = Vec3> {
        self.outline
            .vertices
            .iter()
            .map(|at| vec3(at.x.into(), -f32::from(at.z), at.y.into()))
    }

    /// Corners, anticlockwise from above, and a region.
    pub fn triangles(&self) -> impl Iterator<Item = ([u32; 3], u32)> {
        let corners = self
            .outline
            .polygons
            .chunks_exact(3)
            .map(|at| [at[0], at[1], at[2]]);
        (corners.zip(&self.outline.regions))
            .filter(|(corners, _)| !corners.contains(&PolygonNavmesh::NO_INDEX))
            .map(|(corners, region)| (corners.map(u32::from), region.bits().into()))
    }

    /// The layer of a region's floor at a point of the grid, or beside it.
    pub fn floor(&self, region: u32, at: Vec2) -> Option<f32> {
        let (field, at) = (
            &self.field,
            at + Vec2::new(1.0, -1.0) * f32::from(self.grid.border()),
        );
        [(0, 0), (-1, 0), (0, -1), (-1, -1), (1, 0), (0, 1)]
            .into_iter()
            .find_map(|(dx, dz)| {
                let x = u16::try_from(at.x as i32 + dx)
                    .ok()
                    .filter(|&x| x < field.width)?;
                let z = u16::try_from(-at.y as i32 + dz)
                    .ok()
                    .filter(|&z| z < field.height)?;
                let mut spans = field.spans[field.cell_at(x, z).index_range()].iter();
                spans
                    .find(|span| u32::from(span.region.bits()) == region)
                    .map(|span| span.y.into())
            })
    }

    /// A point on the edge between two tiles comes out the same from both.
    pub fn to_world(&self, at: Vec3) -> Vec3 {
        let settled = |cells: f32| {
            if (cells - cells.round()).abs() < 1e-3 {
                cells.round()
            } else {
                cells
            }
        };
        self.grid
            .to_world(self.origin + vec3(settled(at.x), settled(at.y), at.z))
    }

    /// The height of a layer, in metres.
    pub fn layer(&self) -> f32 {
        self.grid.layer()
    }
}

/// Given a triangle that ends just where a row of cells does, the library fills the next row from stale
/// corners, which cuts a band through the whole tile. A hundredth of a cell keeps clear of that.
fn off_the_lines(at: Vec3) -> Vec3A {
    let is_on_a_line = (at.z - at.z.round()).abs() < 0.01;
    at.with_z(if is_on_a_line {
        at.z.round() - 0.01
    } else {
        at.z
    })
    .into()
}
