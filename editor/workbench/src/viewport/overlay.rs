//! Outlines on what is selected and what is under the pointer. They never touch the scene's picture.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Aabb, Color};
use maquette_scene::{Address, Drawable, Slot, Workspace};

use crate::{
    node_index::is_anchor,
    tool::View,
    transform_target::rigid_frame,
    viewport::{painter::Painter, picking::visible_sockets},
};

/// Past this many selected nodes, only the box around them all is drawn.
const MOST_OUTLINED: usize = 400;
/// Past this many points in all, shapes get a box in place of their outline.
const MOST_KNOTS: usize = 1500;
/// The most parts of a hovered instance that gets a box. Measuring more would make the pointer lag.
const MOST_HOVERED_PARTS: usize = 2000;

pub fn selection(view: &View, painter: &mut Painter) {
    let (graph, selection, style) = (view.tab.graph(), view.tab.selection(), view.style);
    let target = view.tab.transform_target();
    let mut knots_left = MOST_KNOTS;
    let outlined = selection
        .iter()
        .filter(|_| selection.len() <= MOST_OUTLINED);
    for slot in outlined.filter_map(|address| graph.find(address)) {
        let color = if graph[slot].locked {
            style.selection.faded(0.45)
        } else {
            style.selection
        };
        if let Some(at) = view
            .viewpoint
            .project(graph[slot].world_from_node.translation.into())
            .filter(|_| is_anchor(&graph[slot]))
        {
            painter.marker(at, style.handle_radius * 1.4, f32::MAX, style.anchor, color);
        }
        // A single node's box is the transform target's, which has been measured already.
        let is_boxed_below = selection.len() == 1 && target.is_some();
        if !trace(view, slot, color, &mut knots_left, painter) && !is_boxed_below {
            node_box(view, slot, color, painter);
        }
    }
    if let Some(target) = target {
        let traced = knots_left < MOST_KNOTS;
        let is_quiet = traced || (2..=MOST_OUTLINED).contains(&selection.len());
        let (width, color) = if is_quiet {
            (1.0, style.selection.faded(0.55))
        } else {
            (1.5, style.selection)
        };
        wire_box(
            target.world_from_box,
            target.bounds,
            style.px(width),
            color,
            painter,
        );
    }
}

/// Draws one shape's outline, however many points it has.
pub fn outline(view: &View, shape: &Address, painter: &mut Painter) {
    if let Some(slot) = view.tab.graph().find(shape) {
        trace(
            view,
            slot,
            view.style.selection,
            &mut { usize::MAX },
            painter,
        );
    }
}

/// Draws the mark at a prop's origin: a ring and a cross, on a halo that keeps them visible.
pub fn origin(view: &View, painter: &mut Painter) {
    let is_shown = view.shows_other_markers && view.tab.document().workspace() == Workspace::Prop;
    let Some(at) = view.viewpoint.project(Vec3::ZERO).filter(|_| is_shown) else {
        return;
    };
    let (style, radius) = (view.style, view.style.handle_radius);
    for (width, color) in [
        (style.px(3.0), style.background.faded(0.6)),
        (style.px(1.0), style.origin),
    ] {
        painter.ring(at, radius + width * 0.5, width, color);
        Vec2::AXES.iter().for_each(|axis| {
            painter.line(
                at - axis * radius * 2.0,
                at + axis * radius * 2.0,
                width,
                color,
            )
        });
    }
}

/// Draws a head as a box, with a visor on the side that it faces, which is its -Z.
pub fn head(world_from_head: Affine3A, width: f32, color: Color, painter: &mut Painter) {
    let skull = [Vec3::new(-0.08, -0.13, 0.0), Vec3::new(0.08, 0.11, 0.19)];
    let visor = [Vec3::new(-0.09, -0.04, -0.06), Vec3::new(0.09, 0.04, 0.0)];
    for corners in [skull, visor] {
        wire_box(
            world_from_head,
            Aabb::from_points(corners),
            width,
            color,
            painter,
        );
    }
}

/// Draws a controller as a small pyramid that points along its -Z.
pub fn hand(world_from_hand: Affine3A, width: f32, color: Color, painter: &mut Painter) {
    let base = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| world_from_hand.transform_point3(Vec3::new(x * 0.02, y * 0.02, 0.11)));
    for (index, &corner) in base.iter().enumerate() {
        painter.world_line(corner, base[(index + 1) % 4], width, color);
        painter.world_line(corner, world_from_hand.translation.into(), width, color);
    }
}

/// Draws a ring around each socket that a dragged prop can be dropped on.
pub fn sockets(view: &View, painter: &mut Painter) {
    let style = view.style;
    visible_sockets(view).for_each(|(_, at)| {
        painter.ring(at, style.handle_radius * 2.0, style.px(2.0), style.anchor)
    });
}

pub fn hover(view: &View, pointer: Vec2, painter: &mut Painter) {
    let graph = view.tab.graph();
    let (under, _) = view.selectable_at(pointer);
    let unselected = under
        .first()
        .filter(|address| !view.tab.selection().contains(address));
    let Some(slot) = unselected.and_then(|address| graph.find(address)) else {
        return;
    };
    let color = view.style.hover.faded(0.6);
    if !trace(view, slot, color, &mut { MOST_KNOTS }, painter)
        && graph.subtree(slot).nth(MOST_HOVERED_PARTS).is_none()
    {
        node_box(view, slot, color.faded(0.5), painter);
    }
}

/// Draws a shape's outline. Returns false for anything else, for text, or if it has too many points.
fn trace(
    view: &View,
    slot: Slot,
    color: Color,
    knots_left: &mut usize,
    painter: &mut Painter,
) -> bool {
    let Some(Drawable::Path {
        geometry,
        world_from_local,
        ..
    }) = &view.tab.graph()[slot].drawable
    else {
        return false;
    };
    // Lines around its letters would hide what a text looks like.
    let left = knots_left.checked_sub(geometry.path.knots().count());
    let Some(left) = left.filter(|_| view.tab.graph()[slot].node.as_text().is_none()) else {
        return false;
    };
    *knots_left = left;
    let tolerance = view
        .viewpoint
        .pixel_size(world_from_local.translation.into())
        * 0.3;
    let contours = Vec::from_iter(
        geometry
            .path
            .contours
            .iter()
            .map(|contour| contour.flatten(tolerance)),
    );
    // The halo keeps the line visible on a fill of about its own colour.
    let halo = view.style.background.faded(0.6 * color.to_unit().w);
    for (width, color) in [
        (view.style.line_width * 2.2, halo),
        (view.style.line_width, color),
    ] {
        for edge in contours.iter().flat_map(|corners| corners.windows(2)) {
            let [from, to] =
                [0, 1].map(|end| world_from_local.transform_point3(edge[end].extend(0.0)));
            painter.world_line(from, to, width, color);
        }
    }
    true
}

/// Draws the box around a node and all under it.
pub fn node_box(view: &View, slot: Slot, color: Color, painter: &mut Painter) {
    let graph = view.tab.graph();
    let world_from_box = rigid_frame(graph, slot);
    wire_box(
        world_from_box,
        graph.extent(slot, world_from_box.inverse()),
        view.style.line_width,
        color,
        painter,
    );
}

/// Draws the edges of a box. Those that coincide, as in a flat box, are drawn once.
pub fn wire_box(
    world_from_box: Affine3A,
    bounds: Aabb,
    width: f32,
    color: Color,
    painter: &mut Painter,
) {
    let corners = bounds
        .corners()
        .map(|corner| world_from_box.transform_point3(corner));
    let flat_axes = bounds
        .size()
        .cmple(Vec3::splat(bounds.size().max_element() * 1e-5))
        .bitmask() as usize;
    for (from, along) in (0..8).flat_map(|corner| [1, 2, 4].map(|bit| (corner, bit))) {
        if from & along == 0 && (from | along) & flat_axes == 0 {
            painter.world_line(corners[from], corners[from | along], width, color);
        }
    }
}

/// Outlines the selection, and whatever a click at the pointer would select.
pub fn selection_and_hover(view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
    selection(view, painter);
    if let Some(pointer) = pointer {
        hover(view, pointer, painter);
    }
}
