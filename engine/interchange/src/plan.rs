//! A document as it is seen from above, which is what the flat formats hold.

use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles};
use maquette_geom::Rect;
use maquette_scene::{Drawable, Graph, Kind, PIXELS_PER_METRE, Placed};

use crate::{notes::Notes, raster::Drawing, tiled};

/// Multiplies a point of a document into one of a page, where Y runs down.
pub const PIXELS_FROM_METRES: Vec2 = Vec2::new(PIXELS_PER_METRE, -PIXELS_PER_METRE);

/// What a transform does to the XY plane.
pub fn flatten(matrix: Affine3A) -> Affine2 {
    let axes = Mat2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy());
    Affine2::from_mat2_translation(axes, matrix.translation.xy())
}

pub fn is_tilted(placed: &Placed) -> bool {
    let axes = [placed.world_from_node.x_axis, placed.world_from_node.y_axis];
    axes.iter().any(|axis| axis.z.abs() > axis.length() * 1e-5)
}

/// Notes what a node loses by being seen from above.
pub fn note_losses(placed: &Placed, notes: &mut Notes) {
    let is_off_plane = is_tilted(placed) || placed.world_from_node.translation.z.abs() > 1e-6;
    let what = match (&placed.node.kind, &placed.drawable) {
        (_, Some(Drawable::Mesh { .. })) => "Meshes were left out",
        (Kind::Shape(_), _) if is_off_plane => "Shapes outside the XY plane were flattened onto it",
        (Kind::Anchor(_), _) if is_off_plane => {
            "Anchors outside the XY plane were flattened onto it"
        }
        _ => return,
    };
    notes.add_for(what, &placed.node);
}

/// The part of the page that the visible shapes cover, mitres and all, in pixels.
pub fn ink(graph: &Graph) -> Rect {
    let corners = graph.iter().flat_map(|(_, placed)| match &placed.drawable {
        Some(Drawable::Path {
            geometry,
            world_from_local,
            ..
        }) if placed.visible && matches!(placed.node.kind, Kind::Shape(_)) => {
            let tolerance =
                (geometry.bounds().size().max_element() * 1e-3).min(0.05 / PIXELS_PER_METRE);
            let mut corners = geometry.tessellate_stroke(tolerance).vertices;
            let contours = geometry.path.contours.iter();
            corners.extend(contours.flat_map(|contour| contour.flatten(tolerance)));
            for corner in &mut corners {
                let in_world = world_from_local.transform_point3(corner.extend(0.0));
                *corner = in_world.xy() * PIXELS_FROM_METRES;
            }
            corners
        }
        _ => Vec::new(),
    });
    Rect::from_points(corners)
}

/// The same, with the visible tiles, sprites and entities.
pub fn all_ink(graph: &Graph) -> Rect {
    let shown = graph.iter().filter(|(_, placed)| placed.visible);
    let drawings = shown.filter_map(|(_, placed)| Drawing::of(placed));
    drawings
        .map(|drawing| drawing.bounds())
        .fold(ink(graph), Rect::union)
}

/// What a PNG export shows: the whole of a map that came from Tiled, or else all that is drawn.
pub fn picture_page(graph: &Graph) -> Rect {
    tiled::map_page(graph).unwrap_or_else(|| crop(all_ink(graph)))
}

/// The whole pixels around some ink. It is empty if the ink is.
pub fn crop(ink: Rect) -> Rect {
    // Shrinking it by a hair stops rounding noise from adding a whole pixel to the page.
    let hair = (ink.min.abs().max(ink.max.abs()).max_element() * 4e-7).clamp(1e-3, 0.25);
    ink.expanded(-hair).rounded_out()
}
