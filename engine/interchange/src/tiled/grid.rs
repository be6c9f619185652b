//! A map's orientation, and the plane that its objects are measured in.

use glam::{IVec2, Mat2, UVec2, Vec2};
use maquette_scene::{FileError, Orientation, Stagger, TileGrid, Tiles};

use super::element::{Element, excerpt};

/// The attributes of a map that its orientation may take up.
pub const ATTRIBUTES: [&str; 6] = [
    "orientation",
    "staggeraxis",
    "staggerindex",
    "hexsidelength",
    "skewx",
    "skewy",
];

pub fn read(map: &Element) -> Result<TileGrid, FileError> {
    let name = map
        .given("orientation")
        .ok_or_else(|| map.lacks("orientation"))?;
    let stagger = match (map.get("staggeraxis"), map.get("staggerindex")) {
        (Some("x"), Some("even")) => Stagger::EvenColumns,
        (Some("x"), _) => Stagger::OddColumns,
        (_, Some("even")) => Stagger::EvenRows,
        _ => Stagger::OddRows,
    };
    let orientation = match name.to_ascii_lowercase().as_str() {
        "orthogonal" => Orientation::Orthogonal,
        "isometric" => Orientation::Isometric,
        "staggered" => Orientation::Staggered(stagger),
        "hexagonal" => Orientation::Hexagonal {
            stagger,
            side: map.whole("hexsidelength")?.unwrap_or(0),
        },
        "oblique" => Orientation::Oblique {
            skew: IVec2::new(
                map.whole("skewx")?.unwrap_or(0),
                map.whole("skewy")?.unwrap_or(0),
            ),
        },
        _ => {
            return Err(map.error(format!(
                "`orientation` is `{}`, and must be orthogonal, isometric, staggered, hexagonal or oblique",
                excerpt(name)
            )));
        }
    };
    let cell = UVec2::new(map.required("tilewidth")?, map.required("tileheight")?);
    if cell.min_element() == 0 || cell.max_element() > Tiles::LARGEST_CELL {
        return Err(map.error("its tiles must be from 1 to 4,096 pixels each way"));
    }
    let grid = TileGrid { cell, orientation };
    grid.check().map_err(|cause| map.error(cause))?;
    Ok(grid)
}

/// Gives a map the attributes of an orientation.
pub fn write(orientation: Orientation, map: &mut Element) {
    let name = match orientation {
        Orientation::Orthogonal => "orthogonal",
        Orientation::Isometric => "isometric",
        Orientation::Staggered(_) => "staggered",
        Orientation::Hexagonal { side, .. } => {
            map.set("hexsidelength", side);
            "hexagonal"
        }
        Orientation::Oblique { skew } => {
            map.set("skewx", skew.x);
            map.set("skewy", skew.y);
            "oblique"
        }
    };
    map.set("orientation", name);
    if let Some(stagger) = orientation.stagger() {
        map.set(
            "staggeraxis",
            if stagger.shifts_columns() { "x" } else { "y" },
        );
        map.set(
            "staggerindex",
            if stagger.shifts_even() { "even" } else { "odd" },
        );
    }
}

/// The matrix that takes an object's coordinates to the page. On an isometric map they run along
/// the cells' sides, and a cell's height is one cell either way.
pub fn page_from_objects(grid: TileGrid) -> Mat2 {
    let cell = grid.cell.as_vec2();
    match grid.orientation {
        Orientation::Isometric => {
            let half = cell / (2.0 * cell.y);
            Mat2::from_cols(half, half * Vec2::new(-1.0, 1.0))
        }
        Orientation::Oblique { skew } => Mat2::from_cols(
            Vec2::new(1.0, skew.y as f32 / cell.x),
            Vec2::new(skew.x as f32 / cell.y, 1.0),
        ),
        _ => Mat2::IDENTITY,
    }
}

/// The point that Tiled measures image layers and worlds from, in a map that has so many rows. That
/// is the origin, except on an isometric map, whose first cell is at the middle of its top.
pub fn picture_origin(grid: TileGrid, rows: u32) -> Vec2 {
    match grid.orientation {
        Orientation::Isometric => {
            Vec2::NEG_X * (u64::from(rows) * u64::from(grid.cell.x) / 2) as f32
        }
        _ => Vec2::ZERO,
    }
}
