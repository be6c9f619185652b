//! A document as it is seen from above, which is what the flat formats hold.

use glam::{Affine2, Affine3A, Mat2, Vec2, Vec3Swizzles};
use maquette_geom::Rect;
use maquette_scene::{Drawable, Graph, Kind, PIXELS_PER_METRE, Placed, Slot};
use rustc_hash::FxHashMap;

use crate::{notes::Notes, raster::Drawing, tiled};

/// Multiplies a point of a document into one of a page, where Y runs down.
pub const PIXELS_FROM_METRES: Vec2 = Vec2::new(PIXELS_PER_METRE, -PIXELS_PER_METRE);

/// What a transform does to the XY plane.
pub fn flatten(matrix: Affine3A) -> Affine2 {
    let axes = Mat2::from_cols(matrix.x_axis.xy(), matrix.y_axis.xy());
    Affine2::from_mat2_translation(axes, matrix.translation.xy())
}

pub fn is_tilted(placed: &Placed) -> bool {
    tilts(placed.world_from_node)
}

/// Whether a transform turns the XY plane out of itself.
pub fn tilts(matrix: Affine3A) -> bool {
    [matrix.x_axis, matrix.y_axis]
        .iter()
        .any(|axis| axis.z.abs() > axis.length() * 1e-5)
}

/// Notes what a node loses by being seen from above.
pub fn note_losses(placed: &Placed, notes: &mut Notes) {
    let is_off_plane = is_tilted(placed) || placed.world_from_node.translation.z.abs() > 1e-6;
    let what = match (&placed.node.kind, &placed.drawable) {
        (_, Some(Drawable::Mesh { .. })) => "Meshes were left out",
        (Kind::Shape(_) | Kind::Picture(_) | Kind::Artwork(_), _) if is_off_plane => {
            "Shapes outside the XY plane were flattened onto it"
        }
        (Kind::Anchor(_), _) if is_off_plane => {
            "Anchors outside the XY plane were flattened onto it"
        }
        _ => return,
    };
    notes.add_for(what, &placed.node);
}

/// The part of the page that the visible drawings cover, mitres, blurs and all, in pixels.
pub fn ink(graph: &Graph) -> Rect {
    let shown = || {
        graph
            .subtree(Slot::ROOT)
            .filter(|&slot| graph[slot].visible)
    };
    if shown().all(|slot| graph[slot].node.compositing.is_plain()) {
        return shown()
            .map(|slot| own_ink(&graph[slot]))
            .fold(Rect::EMPTY, Rect::union);
    }
    let own = |slot: Slot| (own_ink(&graph[slot]), page_from_node(&graph[slot]).matrix2);
    painted(graph, &Vec::from_iter(shown()), own)
        .remove(&Slot::ROOT)
        .unwrap_or(Rect::EMPTY)
}

/// The part of a page that each of some nodes paints, with all that is under it and with its
/// effects. They are in order of rank. `own` gives a node's own ink, and its scale and turn.
pub fn painted(
    graph: &Graph,
    slots: &[Slot],
    own: impl Fn(Slot) -> (Rect, Mat2),
) -> FxHashMap<Slot, Rect> {
    /// A blur reaches this many standard deviations.
    const SPREAD: f32 = 3.0;
    let mut painted: FxHashMap<Slot, Rect> = FxHashMap::default();
    let is_clip = |slot: &Slot| graph[*slot].node.is_clip() && graph[*slot].node.visible;
    for &slot in slots.iter().rev() {
        let (placed, (ink, page_from_node)) = (&graph[slot], own(slot));
        let mut ink = if is_clip(&slot) { Rect::EMPTY } else { ink };
        ink = ink.union(painted.get(&slot).copied().unwrap_or(Rect::EMPTY));
        if let Some(window) = graph
            .children(slot)
            .filter(is_clip)
            .map(|it| own(it).0)
            .reduce(Rect::union)
        {
            ink = Some(ink.intersection(window))
                .filter(|it| !it.is_empty())
                .unwrap_or(Rect::EMPTY);
        }
        let scale = page_from_node
            .x_axis
            .length()
            .max(page_from_node.y_axis.length())
            * SPREAD;
        ink = ink.expanded(placed.node.compositing.blur * scale);
        if let Some(shadow) = placed.node.compositing.shadow {
            ink = ink.union(
                ink.translated(page_from_node * shadow.offset)
                    .expanded(shadow.blur * scale),
            );
        }
        painted.insert(slot, ink);
        if let Some(parent) = placed.parent {
            painted
                .entry(parent)
                .and_modify(|all| *all = all.union(ink))
                .or_insert(ink);
        }
    }
    painted
}

fn page_from_node(placed: &Placed) -> Affine2 {
    Affine2::from_scale(PIXELS_FROM_METRES) * flatten(placed.world_from_node)
}

fn own_ink(placed: &Placed) -> Rect {
    match (&placed.node.kind, &placed.drawable) {
        (Kind::Artwork(artwork), _) if !artwork.reach.is_empty() => {
            artwork.reach.transformed(page_from_node(placed))
        }
        (
            Kind::Shape(_) | Kind::Picture(_),
            Some(Drawable::Path {
                geometry,
                world_from_local,
                ..
            }),
        ) => {
            let tolerance =
                (geometry.bounds().size().max_element() * 1e-3).min(0.05 / PIXELS_PER_METRE);
            let mut corners = geometry.tessellate_stroke(tolerance).vertices;
            corners.extend(
                geometry
                    .path
                    .contours
                    .iter()
                    .flat_map(|contour| contour.flatten(tolerance)),
            );
            let on_page = |corner: Vec2| {
                world_from_local.transform_point3(corner.extend(0.0)).xy() * PIXELS_FROM_METRES
            };
            Rect::from_points(corners.into_iter().map(on_page))
        }
        _ => Rect::EMPTY,
    }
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
