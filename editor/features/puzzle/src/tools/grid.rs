//! The lines that Layout mode draws between and around cells.

use glam::{IVec2, Vec2};
use maquette_geom::{Color, Rect};
use maquette_scene::Orientation;
use maquette_workbench::{tool::View, viewport::painter::Painter};

use crate::{stamp::Area, state::Layer};

/// Cells smaller than this many logical pixels get no grid lines.
const SMALLEST_GRID_CELL: f32 = 14.0;
/// With more cells than this in view, nothing is drawn for each of them.
pub const MOST_MARKED_CELLS: i64 = 20_000;

/// Draws the edge of some cells.
pub fn outline(view: &View, layer: Layer, area: Area, color: Color, painter: &mut Painter) {
    let grid = layer.tiles.grid();
    let mut draw = |[from, to]: [Vec2; 2]| {
        painter.world_line(
            layer.in_world(from),
            layer.in_world(to),
            view.style.line_width,
            color,
        )
    };
    if grid.orientation.stagger().is_none() || area.size().max_element() > 1024 {
        return sides(&grid.outline_of_block(area.min, area.max)).for_each(draw);
    }
    // On a staggered grid, the second row and column have sides on the edge too.
    let inner = Area {
        min: area.min + 1,
        max: area.max - 1,
    };
    let mut rim = Vec::from_iter(
        area.rim()
            .chain(inner.rim().filter(|&cell| area.contains(cell))),
    );
    rim.sort_by_key(|cell| cell.to_array());
    rim.dedup();
    for cell in rim {
        for [from, to] in sides(&grid.outline(cell)) {
            if !area.contains(grid.cell_at(from + to - grid.middle(cell))) {
                draw([from, to]);
            }
        }
    }
}

/// The cells of a layer that are in view.
pub fn visible(view: &View, layer: Layer) -> Option<Area> {
    let corners = view.viewpoint.rect().corners().map(|pixel| {
        layer
            .cell_under(view, pixel)
            .map(|cell| Area::between(cell, cell))
    });
    let area = corners.into_iter().reduce(|a, b| Some(a?.union(b?)))??;
    let margin = i32::from(layer.tiles.orientation.stagger().is_some());
    Some(Area {
        min: area.min - margin,
        max: area.max + margin,
    })
}

/// Draws faint lines between the cells, since the tiles hide the viewport's own grid.
pub fn paint_grid(view: &View, layer: Layer, painter: &mut Painter) {
    let (grid, rect) = (layer.tiles.grid(), view.viewpoint.rect());
    let at = |pixel: Vec2| {
        view.viewpoint
            .project(layer.in_world(pixel))
            .unwrap_or_default()
    };
    let cell_size = (at(grid.cell.as_vec2()) - at(Vec2::ZERO)).abs();
    let is_square_on =
        view.viewpoint.camera().is_plan() && layer.placed.world_from_node.x_axis.y == 0.0;
    let is_shown = view.tab.tooling.show_grid
        && is_square_on
        && cell_size.min_element() >= view.style.px(SMALLEST_GRID_CELL);
    let Some(area) = visible(view, layer).filter(|_| is_shown) else {
        return;
    };
    let (width, color) = (
        view.style.scale.round().max(1.0),
        view.style.background.faded(0.35),
    );
    let (columns, rows) = (area.min.x..=area.max.x, area.min.y..=area.max.y);
    match grid.orientation {
        Orientation::Orthogonal => {
            let corner = |x, y| at(grid.corner(IVec2::new(x, y)).as_vec2()).floor();
            for x in columns.map(|x| corner(x, 0).x) {
                painter.fill(
                    Rect::new(rect.min.with_x(x), rect.size().with_x(width)),
                    color,
                );
            }
            for y in rows.map(|y| corner(0, y).y) {
                painter.fill(
                    Rect::new(rect.min.with_y(y), rect.size().with_y(width)),
                    color,
                );
            }
        }
        Orientation::Isometric | Orientation::Oblique { .. }
            if area.size().max_element() < 4096 =>
        {
            let columns = columns.map(|x| (grid.outline_of_block(area.min.with_x(x), area.max), 3));
            let rows = rows.map(|y| (grid.outline_of_block(area.min.with_y(y), area.max), 1));
            for (corners, far) in columns.chain(rows) {
                painter.line(at(corners[0]), at(corners[far]), width, color);
            }
        }
        // Each cell draws half of its sides, and its neighbours draw the rest.
        _ => {
            for corners in area
                .cells()
                .take_while(|_| area.count() <= MOST_MARKED_CELLS)
                .map(|cell| grid.outline(cell))
            {
                for [from, to] in sides(&corners).take(corners.len() / 2) {
                    painter.line(at(from), at(to), width, color);
                }
            }
        }
    }
}

/// Marks the tiles of a layer that is faded out, as an IntGrid is under the tiles that its rules make.
pub fn paint_unseen_tiles(view: &View, layer: Layer, painter: &mut Painter) {
    let is_unseen = layer.placed.visible && layer.placed.opacity == 0.0;
    let Some(area) =
        visible(view, layer).filter(|area| is_unseen && area.count() <= MOST_MARKED_CELLS)
    else {
        return;
    };
    for (cell, tile) in area
        .cells()
        .filter_map(|cell| Some((cell, layer.tiles.get(cell)?)))
    {
        let atlas = view.tab.document().atlas(&layer.placed.address, tile.set);
        if let Some((atlas, middle)) = atlas.zip(view.viewpoint.project(layer.middle(cell))) {
            let [x, y] = atlas.frame(tile.index).corner.map(usize::from);
            let texel = atlas.bitmap.rgba().as_chunks().0[y * atlas.bitmap.size().x as usize + x];
            painter.fill(
                Rect::centred(middle.round(), Vec2::splat(view.style.px(4.0).round())),
                Color(texel).faded(0.8),
            );
        }
    }
}

fn sides(corners: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    (0..corners.len()).map(|place| [corners[place], corners[(place + 1) % corners.len()]])
}
