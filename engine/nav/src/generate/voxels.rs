//! From scenery to the outline of its floors, through `rerecast`, whose space is Y up.

use std::{
    collections::BTreeMap,
    panic::{AssertUnwindSafe, catch_unwind},
};

use glam::{Vec2, Vec3, Vec3A, vec3};
use maquette_scene::Progress;
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, HeightfieldBuilder, PolygonNavmesh,
};

use super::{GenerateError, Settings, holes, scenery::Scenery, unusable};

/// These bound the memory, and keep within the library's 16-bit coordinates.
const MOST_COLUMNS: f32 = 8e6;
const MOST_IN_A_ROW: f32 = 30_000.0;
/// Recast's usual minimum would drop a platform of 2 × 2 m, so `obstacles` judges small islands.
const SMALLEST_ISLAND: u16 = 0;
/// Recast's usual values. The area is in cells, the error is in cells, and the edge is in metres.
const SMALLEST_REGION: u16 = 20 * 20;
const OUTLINE_ERROR: f32 = 1.3;
const LONGEST_EDGE: f32 = 12.0;

const UNTRACEABLE: &str = "this scenery could not be traced; try another cell size";

/// Its grid space is Z up like the world's, and counts cells across and layers up.
pub(super) struct Voxels {
    field: CompactHeightfield,
    outline: PolygonNavmesh,
}

impl Voxels {
    pub fn new(
        scenery: &Scenery,
        settings: &Settings,
        progress: &Progress,
    ) -> Result<Self, GenerateError> {
        if scenery.pieces.is_empty() {
            return Err(unusable("there are no visible meshes to make it from"));
        }
        let size = scenery.bounds.size() + Vec3::Z * settings.height;
        let finest =
            ((size.x * size.y / MOST_COLUMNS).sqrt()).max(1.5 * size.max_element() / MOST_IN_A_ROW);
        let cell = settings
            .cell
            .unwrap_or((settings.radius * 0.5).clamp(0.05, 0.3).max(finest));
        if cell < finest || cell > settings.height.max(settings.cell.unwrap_or(0.3)) {
            let cause = format!(
                "the level is {:.0} m across, which needs cells of {finest:.2} m or more",
                size.max_element()
            );
            return Err(unusable(cause));
        }
        if settings.radius / cell > 120.0 || settings.height / cell > 160.0 {
            return Err(unusable(
                "the walker is too large: it may be 120 cells in radius and 160 high",
            ));
        }
        // The library indexes and asserts freely, and odd scenery must not bring the editor down.
        catch_unwind(AssertUnwindSafe(|| {
            Self::build(scenery, settings, cell, progress)
        }))
        .unwrap_or_else(|_| Err(unusable(UNTRACEABLE)))
    }

    fn build(
        scenery: &Scenery,
        settings: &Settings,
        cell: f32,
        progress: &Progress,
    ) -> Result<Self, GenerateError> {
        let layer = cell * 2.0 / 3.0;
        let y_up = |at: Vec3| vec3(at.x, at.z, -at.y);
        let [a, b] = [scenery.bounds.min, scenery.bounds.max + Vec3::Z * layer].map(y_up);
        let aabb = Aabb3d {
            min: a.min(b),
            max: a.max(b).max(a.min(b) + cell),
        };
        // The slack keeps 0.6 / 0.3 from rounding up to three cells.
        let height = ((settings.height / layer - 1e-3).ceil() as u16).max(3);
        let climb = (settings.climb / layer + 1e-3).floor().min(10_000.0) as u16;
        // With no margin at all, the outlines on the two sides of a thin obstacle can touch.
        let radius = ((settings.radius / cell - 1e-3).ceil() as u16).max(1);

        let mut solid = HeightfieldBuilder {
            aabb,
            cell_size: cell,
            cell_height: layer,
        }
        .build()
        .map_err(unusable)?;
        // Regions never span two areas, so giving each kind of floor its own puts edges along their borders.
        let mut areas = BTreeMap::new();
        for (index, piece) in scenery.pieces.iter().enumerate() {
            progress.report(0.4 * index as f32 / scenery.pieces.len() as f32)?;
            let fresh = AreaType(1 + (areas.len() % 255) as u8);
            let area = if piece.is_floor {
                *areas.entry(piece.floor).or_insert(fresh)
            } else {
                AreaType::NOT_WALKABLE
            };
            solid
                .rasterize_triangle(
                    piece
                        .triangle
                        .map(|at| off_the_lines(y_up(at), aabb.min, cell)),
                    area,
                    climb,
                )
                .map_err(unusable)?;
        }
        solid.filter_low_hanging_walkable_obstacles(climb);
        solid.filter_ledge_spans(height, climb);
        solid.filter_walkable_low_height_spans(height);
        progress.report(0.5)?;
        let mut field = solid.into_compact(height, climb).map_err(unusable)?;
        field.erode_walkable_area(radius);
        progress.report(0.6)?;
        field.build_distance_field();
        progress.report(0.65)?;
        field
            .build_regions(0, SMALLEST_ISLAND, SMALLEST_REGION)
            .map_err(unusable)?;
        progress.report(0.8)?;
        let longest = (LONGEST_EDGE / cell + 1e-3) as u16;
        let trace = |field: &CompactHeightfield, error: f32| {
            let mut contours = field.build_contours(error, longest, BuildContoursFlags::DEFAULT);
            holes::open(&mut contours);
            contours.into_polygon_mesh(3)
        };
        // An outline that crosses itself once it is simplified cannot be cut
        // into triangles. Smaller regions that are traced more closely seldom do.
        let mut outline = trace(&field, OUTLINE_ERROR);
        for (smallest, error) in [(SMALLEST_REGION / 8, 0.9), (0, 0.4)] {
            if outline.is_err() {
                (field.build_regions(0, SMALLEST_ISLAND, smallest)).map_err(unusable)?;
                outline = trace(&field, error);
            }
        }
        let outline = outline.map_err(|_| unusable(UNTRACEABLE))?;
        Ok(Self { field, outline })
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
        let field = &self.field;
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

    pub fn to_world(&self, at: Vec3) -> Vec3 {
        let CompactHeightfield {
            aabb: Aabb3d { min, .. },
            cell_size,
            cell_height,
            ..
        } = self.field;
        vec3(min.x, -min.z, min.y) + at * vec3(cell_size, cell_size, cell_height)
    }

    /// The height of a layer, in metres.
    pub fn layer(&self) -> f32 {
        self.field.cell_height
    }
}

/// Given a triangle that ends just where a row of cells does, the library fills the next row from stale
/// corners, which cuts a band through the whole level. A hundredth of a cell keeps clear of that.
fn off_the_lines(at: Vec3, origin: Vec3, cell: f32) -> Vec3A {
    let row = (at.z - origin.z) / cell;
    let is_on_a_line = (row - row.round()).abs() < 0.01;
    at.with_z(if is_on_a_line {
        origin.z + (row.round() - 0.01) * cell
    } else {
        at.z
    })
    .into()
}
