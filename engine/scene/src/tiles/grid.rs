//! Where the cells of a tile layer lie: squares, diamonds or hexagons, placed as Tiled places them.

use glam::{IVec2, UVec2, Vec2, ivec2};
use serde::{Deserialize, Serialize};

use super::Tiles;

/// The size and the arrangement of cells. All lengths are pixels, with Y down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TileGrid {
    /// The size of the box around a cell.
    pub cell: UVec2,
    /// How the cells are arranged.
    pub orientation: Orientation,
}

/// How the cells of a layer are arranged.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Orientation {
    /// Rectangles in rows. Cell (0, 0) has its top left corner at the origin.
    #[default]
    Orthogonal,
    /// Diamonds. X runs down to the right and Y down to the left, and cell (0, 0) has its top
    /// corner at the origin.
    Isometric,
    /// Diamonds in rows or columns, of which every other one is shifted by half a cell.
    Staggered(Stagger),
    /// Hexagons, arranged like staggered diamonds.
    Hexagonal {
        /// The rows or columns that are shifted.
        stagger: Stagger,
        /// The length of the two sides that are upright if rows are shifted, or else level.
        side: u32,
    },
    /// Rectangles in rows, on a grid that leans.
    Oblique {
        /// How far each row is to the right of the one above, and each column below the one before.
        skew: IVec2,
    },
}

/// Which rows are shifted to the right by half a cell, or which columns downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stagger {
    /// Rows 1, 3, 5 and so on.
    #[default]
    OddRows,
    /// Rows 0, 2, 4 and so on.
    EvenRows,
    /// Columns 1, 3, 5 and so on.
    OddColumns,
    /// Columns 0, 2, 4 and so on.
    EvenColumns,
}

impl Orientation {
    /// The rows or columns that are shifted, if any are.
    pub fn stagger(self) -> Option<Stagger> {
        match self {
            Self::Staggered(stagger) | Self::Hexagonal { stagger, .. } => Some(stagger),
            _ => None,
        }
    }
}

impl Stagger {
    /// Whether it shifts columns, and not rows.
    pub fn shifts_columns(self) -> bool {
        matches!(self, Self::OddColumns | Self::EvenColumns)
    }

    /// Whether it shifts the rows or columns with even numbers.
    pub fn shifts_even(self) -> bool {
        matches!(self, Self::EvenRows | Self::EvenColumns)
    }

    /// Swaps the axes if columns are shifted, so that one formula serves rows and columns.
    fn as_rows(self, pair: IVec2) -> IVec2 {
        match self.shifts_columns() {
            true => ivec2(pair.y, pair.x),
            false => pair,
        }
    }

    /// It is 1 for a row or column that is shifted, and otherwise 0.
    fn shift_of(self, line: i32) -> i32 {
        (line + i32::from(self.shifts_even())) & 1
    }
}

impl TileGrid {
    /// The top left corner of the box around a cell.
    pub fn corner(self, cell: IVec2) -> IVec2 {
        let size = self.size();
        match self.orientation {
            Orientation::Orthogonal => cell * size,
            Orientation::Isometric => {
                let doubled = ivec2(cell.x - cell.y, cell.x + cell.y) * size;
                (doubled >> 1_i32) - ivec2(size.x / 2, 0)
            }
            Orientation::Oblique { skew } => cell * size + ivec2(cell.y + 1, cell.x) * skew,
            Orientation::Staggered(stagger) | Orientation::Hexagonal { stagger, .. } => {
                let (cell, size) = (stagger.as_rows(cell), stagger.as_rows(size));
                stagger.as_rows(ivec2(
                    cell.x * size.x + stagger.shift_of(cell.y) * size.x / 2,
                    cell.y * self.row_step(size.y),
                ))
            }
        }
    }

    /// The point that a cell's tile stands on by its bottom left corner.
    pub fn foot(self, cell: IVec2) -> IVec2 {
        self.corner(cell) + IVec2::Y * self.size().y
    }

    /// The middle of a cell.
    pub fn middle(self, cell: IVec2) -> Vec2 {
        match self.orientation {
            Orientation::Oblique { .. } => self.lattice_point(cell.as_vec2() + 0.5),
            _ => self.corner(cell).as_vec2() + self.size().as_vec2() * 0.5,
        }
    }

    /// The corners of a cell, clockwise.
    pub fn outline(self, cell: IVec2) -> Vec<Vec2> {
        let Some(stagger) = self.orientation.stagger() else {
            return self.outline_of_block(cell, cell).into();
        };
        let size = stagger.as_rows(self.size());
        let (middle, low) = (size.x / 2, self.row_step(size.y));
        let high = size.y - low;
        let mut corners = vec![
            ivec2(middle, 0),
            ivec2(size.x, high),
            ivec2(size.x, low),
            ivec2(middle, size.y),
            ivec2(0, low),
            ivec2(0, high),
        ];
        corners.dedup();
        if stagger.shifts_columns() {
            corners.reverse();
        }
        let placed = |corner| (self.corner(cell) + stagger.as_rows(corner)).as_vec2();
        corners.into_iter().map(placed).collect()
    }

    /// Four corners, clockwise, around the cells from the least to the greatest. Where rows or
    /// columns are shifted they are those of an upright box.
    pub fn outline_of_block(self, low: IVec2, high: IVec2) -> [Vec2; 4] {
        let corners = |low: IVec2, high: IVec2| {
            [low, low.with_x(high.x), high, low.with_y(high.y)].map(|corner| corner.as_vec2())
        };
        if self.orientation.stagger().is_none() {
            return corners(low, high + 1).map(|corner| self.lattice_point(corner));
        }
        // The next row or column may be shifted farther than the outermost.
        let [least, most] = [(low, 1), (high, -1)].map(|(cell, inwards)| {
            [IVec2::ZERO, IVec2::X, IVec2::Y]
                .map(|step| self.corner((cell + step * inwards).max(low).min(high)))
        });
        let least = least.into_iter().fold(IVec2::MAX, IVec2::min);
        let most = most.into_iter().fold(IVec2::MIN, IVec2::max);
        corners(least, most + self.size())
    }

    /// The cell at a point. It is never beyond [the farthest](Tiles::FARTHEST).
    pub fn cell_at(self, pixel: Vec2) -> IVec2 {
        let farthest = IVec2::splat(Tiles::FARTHEST);
        let within = |cell: Vec2| cell.floor().as_ivec2().clamp(-farthest, farthest);
        let size = self.size().as_vec2();
        let Some(stagger) = self.orientation.stagger() else {
            let axes = [Vec2::X, Vec2::Y].map(|axis| self.lattice_point(axis));
            return within(match self.orientation {
                Orientation::Orthogonal => pixel / size,
                _ => glam::Mat2::from_cols(axes[0], axes[1]).inverse() * pixel,
            });
        };
        let rows = stagger.as_rows(self.size());
        let step = stagger.as_rows(rows.with_y(self.row_step(rows.y)));
        let near = within(pixel / step.as_vec2());
        // The measure is 1 all along a cell's edge, and less inside it.
        let measure = |cell: IVec2| {
            let offset = (pixel - self.middle(cell)).abs() / (size * 0.5);
            let (across, along) = match stagger.shifts_columns() {
                true => (offset.y, offset.x),
                false => (offset.x, offset.y),
            };
            let slope = 2.0 * (rows.y - self.row_step(rows.y)) as f32 / rows.y as f32;
            across.max(along + across * slope)
        };
        let candidates = [IVec2::ZERO, IVec2::NEG_X, IVec2::NEG_Y, IVec2::NEG_ONE];
        (candidates.into_iter().map(|offset| near + offset))
            .min_by(|&a, &b| measure(a).total_cmp(&measure(b)))
            .unwrap_or(near)
            .clamp(-farthest, farthest)
    }

    /// The cells that share a side with a cell.
    pub fn neighbours(self, cell: IVec2) -> impl Iterator<Item = IVec2> {
        let fifth = match self.orientation {
            Orientation::Hexagonal { stagger, .. } if stagger.shifts_columns() => Some(IVec2::ONE),
            Orientation::Hexagonal { .. } => Some(ivec2(1, -1)),
            _ => None,
        };
        let steps = [IVec2::X, IVec2::Y].into_iter().chain(fifth);
        (steps.flat_map(|step| [step, -step])).map(move |step| self.beside(cell, step))
    }

    /// The cell that is some steps from another. On a staggered grid the steps run as on an
    /// isometric one, so that the same steps go the same way from every cell.
    pub fn beside(self, cell: IVec2, steps: IVec2) -> IVec2 {
        self.cell_at_steps(self.steps_to(cell) + steps)
    }

    /// Where a cell goes when it is moved as far as it is between two others.
    pub fn carried(self, cell: IVec2, from: IVec2, to: IVec2) -> IVec2 {
        self.beside(cell, self.steps_to(to) - self.steps_to(from))
    }

    /// The cells along a straight line, each touching the last.
    pub fn line(self, from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
        let (start, span) = (self.steps_to(from), self.steps_to(to) - self.steps_to(from));
        // Hexagons touch along only one of the two diagonals, so a third count of steps is kept whole.
        let diagonal = match self.orientation {
            Orientation::Hexagonal { stagger, .. } if stagger.shifts_columns() => -1,
            Orientation::Hexagonal { .. } => 1,
            _ => 0,
        };
        let count = (span.abs().max_element()).max((span.x + diagonal * span.y).abs());
        (0..=count).map(move |step| {
            let exact = span.as_dvec2() * f64::from(step) / f64::from(count.max(1));
            let mut steps = exact.round();
            let third = exact.x + f64::from(diagonal) * exact.y;
            let miss = third.round() - (steps.x + f64::from(diagonal) * steps.y);
            let errors = (steps - exact).abs();
            if errors.max_element() >= (third.round() - third).abs() {
                match errors.x > errors.y {
                    true => steps.x += miss,
                    false => steps.y += miss * f64::from(diagonal),
                }
            }
            self.cell_at_steps(start + steps.as_ivec2())
        })
    }

    /// The row in which a cell's tile is drawn, and its place there. The greater is in front.
    pub fn drawing_order(self, cell: IVec2) -> [i32; 2] {
        match (self.orientation, self.orientation.stagger()) {
            (Orientation::Isometric, _) => [cell.x + cell.y, cell.x],
            (_, Some(stagger)) if stagger.shifts_columns() => {
                [2 * cell.y + stagger.shift_of(cell.x), cell.x]
            }
            _ => [cell.y, cell.x],
        }
    }

    /// Checks that every cell has an area, and a place that can be counted in pixels.
    pub fn check(self) -> Result<(), &'static str> {
        let size = self.cell;
        if size.min_element() == 0 || size.max_element() > Tiles::LARGEST_CELL {
            return Err("its cells must be from 1 to 4,096 pixels each way");
        }
        match self.orientation {
            Orientation::Oblique { skew }
                if skew.as_i64vec2().abs().max_element() > Tiles::LARGEST_CELL.into()
                    || skew.element_product() >= size.element_product() as i32 =>
            {
                Err("its skew must leave its cells an area, and be at most 4,096 pixels")
            }
            Orientation::Hexagonal { side, .. } if side > Tiles::LARGEST_CELL => {
                Err("the side of its hexagons cannot be over 4,096 pixels")
            }
            _ => Ok(()),
        }
    }

    /// The steps from cell (0, 0), or from the one beside it if that is shifted.
    pub(super) fn steps_to(self, cell: IVec2) -> IVec2 {
        let Some(stagger) = self.orientation.stagger() else {
            return cell;
        };
        let cell = stagger.as_rows(cell);
        let across = 2 * cell.x + stagger.shift_of(cell.y) - i32::from(stagger.shifts_even());
        let halves = stagger.as_rows(ivec2(across, cell.y));
        ivec2(halves.y + halves.x, halves.y - halves.x) / 2
    }

    fn cell_at_steps(self, steps: IVec2) -> IVec2 {
        let Some(stagger) = self.orientation.stagger() else {
            return steps;
        };
        let halves = stagger.as_rows(ivec2(steps.x - steps.y, steps.x + steps.y));
        let across = halves.x + i32::from(stagger.shifts_even()) - stagger.shift_of(halves.y);
        stagger.as_rows(ivec2(across / 2, halves.y))
    }

    /// Staggered cells have an even size, so that half of one is a whole number of pixels.
    fn size(self) -> IVec2 {
        match self.orientation.stagger() {
            Some(_) => (self.cell.as_ivec2() & !1_i32).max(IVec2::splat(2)),
            None => self.cell.as_ivec2(),
        }
    }

    /// The distance between staggered rows whose cells have a height.
    fn row_step(self, height: i32) -> i32 {
        let side = match self.orientation {
            Orientation::Hexagonal { side, .. } => (side as i32).min(height),
            _ => 0,
        };
        (height - side) / 2 + side
    }

    /// Where a point that is counted in cells lies, on a grid that has no shifted rows or columns.
    fn lattice_point(self, point: Vec2) -> Vec2 {
        let size = self.cell.as_vec2();
        match self.orientation {
            Orientation::Isometric => Vec2::new(point.x - point.y, point.x + point.y) * size * 0.5,
            Orientation::Oblique { skew } => {
                point * size + Vec2::new(point.y, point.x) * skew.as_vec2()
            }
            _ => point * size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grids() -> impl Iterator<Item = TileGrid> {
        use Stagger::*;
        let staggered = [OddRows, EvenRows, OddColumns, EvenColumns].map(|stagger| {
            [
                Orientation::Staggered(stagger),
                Orientation::Hexagonal { stagger, side: 6 },
            ]
        });
        let skew = ivec2(4, -2);
        [
            Orientation::Orthogonal,
            Orientation::Isometric,
            Orientation::Oblique { skew },
        ]
        .into_iter()
        .chain(staggered.into_iter().flatten())
        .map(|orientation| TileGrid {
            cell: UVec2::new(20, 12),
            orientation,
        })
    }

    fn cells() -> impl Iterator<Item = IVec2> {
        (0..49).map(|place| ivec2(place % 7, place / 7) - 3)
    }

    #[test]
    fn a_point_just_inside_any_corner_of_a_cell_is_in_that_cell() {
        for (grid, cell) in grids().flat_map(|grid| cells().map(move |cell| (grid, cell))) {
            for corner in grid.outline(cell) {
                assert_eq!(
                    grid.cell_at(corner.lerp(grid.middle(cell), 0.02)),
                    cell,
                    "{grid:?}"
                );
            }
        }
    }

    #[test]
    fn neighbours_share_a_side() {
        for (grid, cell) in grids().flat_map(|grid| cells().map(move |cell| (grid, cell))) {
            let outline = grid.outline(cell);
            assert_eq!(grid.neighbours(cell).count(), outline.len(), "{grid:?}");
            for other in grid.neighbours(cell) {
                let shared = grid
                    .outline(other)
                    .into_iter()
                    .filter(|it| outline.contains(it));
                assert_eq!(shared.count(), 2, "{grid:?} {cell} {other}");
            }
        }
    }

    #[test]
    fn cells_that_are_carried_together_keep_their_distance() {
        for (grid, cell) in grids().flat_map(|grid| cells().map(move |cell| (grid, cell))) {
            let (from, to) = (ivec2(1, 2), ivec2(-4, 5));
            let moved = grid.middle(grid.carried(cell, from, to)) - grid.middle(cell);
            assert_eq!(moved, grid.middle(to) - grid.middle(from), "{grid:?}");
        }
    }

    #[test]
    fn a_line_has_no_gaps() {
        for (grid, to) in grids().flat_map(|grid| cells().map(move |cell| (grid, cell * 2))) {
            let line = Vec::from_iter(grid.line(IVec2::ONE, to));
            assert_eq!([line[0], line[line.len() - 1]], [IVec2::ONE, to]);
            for pair in line.windows(2) {
                let [a, b] = [pair[0], pair[1]].map(|cell| grid.outline(cell));
                assert!(
                    a != b && a.iter().any(|it| b.contains(it)),
                    "{grid:?} {line:?}"
                );
            }
        }
    }
}
