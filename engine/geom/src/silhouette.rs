//! The outline of everything that some paths cover.

use glam::Vec2;

use crate::{
    FillRule, PathGeometry, Rect, distance_to_segment,
    lattice::{self, Lattice, Ring},
};

/// In lattice units. A narrower ring is a gap that rounding left between a stroke's triangles.
const CRACK: f32 = 4.0;

impl PathGeometry {
    /// The union of the paths' fills and strokes, within `tolerance` of its true edge. Each
    /// island is an anticlockwise outer ring followed by the clockwise rings of its holes. A ring
    /// does not repeat its first corner. Paths that are not finite are left out.
    pub fn silhouette(paths: &[PathGeometry], tolerance: f32) -> Vec<Vec<Vec<Vec2>>> {
        let paths = paths.iter().filter(|geometry| geometry.path.is_finite());
        let bounds = paths.clone().map(PathGeometry::bounds);
        let Some(lattice) = Lattice::over(bounds.fold(Rect::EMPTY, Rect::union)) else {
            return Vec::new();
        };
        // Flattening and simplifying have half of the tolerance each.
        let tolerance = tolerance * 0.5;
        let rings = Vec::from_iter(paths.flat_map(|geometry| geometry.rings(lattice, tolerance)));
        let simplified = lattice::untangle(&rings, FillRule::NonZero)
            .into_iter()
            .flatten()
            .filter(|ring| !lattice::is_sliver(ring, CRACK))
            .map(|ring| simplify(ring, lattice.units(tolerance).max(CRACK)));
        // Simplified edges can cross where two rings were close.
        let mut islands = lattice::untangle(&Vec::from_iter(simplified), FillRule::NonZero);
        for corner in islands.iter_mut().flatten().flatten() {
            *corner = lattice.restore(*corner);
        }
        islands
    }

    /// Rings that wind positively around the path, and not at all around anything else.
    fn rings(&self, lattice: Lattice, tolerance: f32) -> Vec<Ring> {
        let mut rings = Vec::new();
        if let Some(rule) = self.fill {
            let contours = self.path.contours.iter().map(|contour| {
                let corners = contour.flatten(tolerance).into_iter();
                corners.map(|corner| lattice.place(corner)).collect()
            });
            rings = lattice::untangle(&Vec::from_iter(contours), rule).concat();
        }
        // The stroke is taken from its triangles, so that caps and joins are just as drawn.
        let stroke = self.tessellate_stroke(tolerance);
        rings.extend(stroke.indices.chunks(3).map(|corners| {
            let place = |&corner| lattice.place(stroke.vertices[corner as usize]).round();
            let mut triangle = Ring::from_iter(corners.iter().map(place));
            if lattice::signed_area(&triangle) < 0.0 {
                triangle.reverse();
            }
            triangle
        }));
        rings
    }
}

/// Douglas and Peucker's method. A ring that would collapse is simplified less, so that a thin
/// line is not lost.
fn simplify(mut ring: Ring, tolerance: f32) -> Ring {
    // The method keeps the corner that it starts from, and the leftmost is a true one.
    let order = |&a: &usize, &b: &usize| {
        (ring[a].x.total_cmp(&ring[b].x)).then(ring[a].y.total_cmp(&ring[b].y))
    };
    let leftmost = (0..ring.len()).min_by(order).unwrap_or(0);
    ring.rotate_left(leftmost);

    let mut kept = Ring::new();
    let mut spans = vec![(0, ring.len())];
    while let Some((start, end)) = spans.pop() {
        let (from, to) = (ring[start], ring[end % ring.len()]);
        let farthest = (start + 1..end)
            .map(|corner| (corner, distance_to_segment(ring[corner], from, to)))
            .max_by(|a, b| a.1.total_cmp(&b.1));
        match farthest {
            Some((corner, distance)) if distance > tolerance => {
                spans.extend([(corner, end), (start, corner)]);
            }
            _ => kept.push(from),
        }
    }
    let share_kept = lattice::signed_area(&kept) / lattice::signed_area(&ring);
    if share_kept < 0.6 && tolerance > CRACK {
        return simplify(ring, tolerance * 0.25);
    }
    kept
}

#[cfg(test)]
mod tests {
    use glam::{Affine2, vec2};

    use super::*;
    use crate::{Path, Pen};

    fn geometry(path: Path, fill: bool, width: f32) -> PathGeometry {
        PathGeometry {
            path,
            fill: fill.then_some(FillRule::NonZero),
            stroke: (width > 0.0).then_some(Pen::round(width)),
        }
    }

    #[test]
    fn a_stroked_circle_is_an_island_with_a_hole() {
        let hoop = geometry(Path::ellipse(Vec2::splat(2.0)), false, 0.2);
        let islands = PathGeometry::silhouette(&[hoop], 0.005);
        assert_eq!(Vec::from_iter(islands.iter().map(Vec::len)), [2]);
        for (ring, radius) in islands[0].iter().zip([1.1, -0.9_f32]) {
            assert!(ring.len() < 100);
            assert_eq!(lattice::signed_area(ring) > 0.0, radius > 0.0);
            for (from, to) in lattice::edges(ring) {
                assert!((from.midpoint(to).length() - radius.abs()).abs() < 0.005);
            }
        }
    }

    #[test]
    fn figures_that_overlap_are_one_island() {
        let squares = [0.0, 0.5, 3.0].map(|x| {
            let square = Path::rounded_rectangle(Vec2::ONE, Vec2::ZERO);
            geometry(
                square.transformed(Affine2::from_translation(vec2(x, 0.0))),
                true,
                0.0,
            )
        });
        let islands = PathGeometry::silhouette(&squares, 0.01);
        let rings = islands.iter().flatten();
        let found = Vec::from_iter(rings.map(|ring| (ring.len(), lattice::signed_area(ring))));
        assert_eq!(found, [(4, 1.5), (4, 1.0)]);
    }

    #[test]
    fn a_line_thinner_than_the_tolerance_is_kept() {
        let hair = geometry(Path::polyline([Vec2::ZERO, Vec2::ONE]), false, 0.001);
        assert_eq!(PathGeometry::silhouette(&[hair], 0.01).len(), 1);
    }
}
