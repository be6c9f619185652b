//! Which nodes call for a composite, and which drawings are in one.

use glam::Affine3A;
use maquette_geom::Rect;
use maquette_scene::{Blend, Graph, Kind, Placed, Slot, Workspace};

/// How far apart two drawings of one plane may be, in the units of their composite.
const FLATNESS: f32 = 1e-4;

/// A node's call for a composite.
#[derive(Clone, Copy)]
pub struct Need {
    /// The node that must be drawn as a whole.
    pub top: Slot,
    /// Whether opacity is the only reason.
    pub is_fade: bool,
}

impl Need {
    /// A quick test, which is false only if neither a node nor one above it can have a new need.
    pub fn is_possible(placed: &Placed) -> bool {
        placed.opacity < 1.0 || !placed.node.compositing.is_plain() || has_special_paint(placed)
    }

    pub fn of(graph: &Graph, slot: Slot) -> Option<Self> {
        let placed = graph.get(slot).filter(|placed| placed.visible)?;
        let node = &placed.node;
        let blends = node.compositing.blend != Blend::Normal
            || matches!(&node.kind, Kind::Artwork(artwork) if artwork.source.contains("mix-blend-mode"));
        let (top, is_fade) = if node.is_clip() {
            (placed.parent?, false)
        } else if blends && let Some(top) = backdrop_of(graph, slot) {
            (top, false)
        } else if node.compositing.has_filter() || has_special_paint(placed) {
            (slot, false)
        } else {
            // Tiled fades each object of a layer on its own.
            let fades = node.opacity < 1.0 && !graph.is_of(Workspace::TileMap);
            (fades && overlaps(graph, slot)).then_some((slot, true))?
        };
        Some(Self { top, is_fade })
    }
}

/// The height of a composite's plane over its top, and those of its drawings that pass a test.
pub fn members_of(
    graph: &Graph,
    top: Slot,
    is_free: &dyn Fn(&Slot) -> bool,
) -> Option<(f32, Vec<Slot>)> {
    let mut level = level_drawings(graph, top)
        .filter(|(slot, _)| is_free(slot))
        .peekable();
    let &(_, height) = level.peek()?;
    let members = level
        .filter(|(_, own)| (own - height).abs() <= FLATNESS)
        .map(|(slot, _)| slot);
    Some((height, members.collect()))
}

/// Whether a node has any drawing for its effects to apply to. The inspector asks this at every
/// frame, so it looks at only the first few nodes of a large group.
pub fn has_members(graph: &Graph, top: Slot) -> bool {
    const MOST_SEARCHED: usize = 256;
    let mut found = vec![top];
    for next in 0..MOST_SEARCHED {
        let Some(&slot) = found.get(next) else { break };
        if graph[slot].node.is_drawing() && graph[slot].solid.is_none() {
            return true;
        }
        found.extend(graph.children(slot).take(MOST_SEARCHED / 8));
    }
    false
}

/// The visible drawings at or under a node that are flat and parallel to its plane, with their heights.
fn level_drawings(graph: &Graph, top: Slot) -> impl Iterator<Item = (Slot, f32)> {
    let top_from_world = graph[top].world_from_node.inverse();
    graph.subtree(top).filter_map(move |slot| {
        let placed = Some(&graph[slot])
            .filter(|it| it.visible && it.node.is_drawing() && it.solid.is_none())?;
        let place = top_from_world * placed.world_from_node;
        let is_level = [place.x_axis, place.y_axis]
            .iter()
            .all(|it| it.z.abs() <= it.length() * FLATNESS);
        is_level.then_some((slot, place.translation.z))
    })
}

fn has_special_paint(placed: &Placed) -> bool {
    match &placed.node.kind {
        Kind::Shape(shape) => !shape.has_plain_paint(),
        Kind::Picture(picture) => picture.crisp,
        Kind::Artwork(_) => true,
        _ => false,
    }
}

/// The node whose drawings another one blends with. A level is not one drawing, so there it is the
/// outermost group.
fn backdrop_of(graph: &Graph, slot: Slot) -> Option<Slot> {
    let above = || {
        graph
            .ancestors(slot)
            .filter(|&it| it != Slot::ROOT || graph.is_of(Workspace::Prop))
    };
    let isolates =
        |it: &Slot| graph[*it].node.opacity < 1.0 || !graph[*it].node.compositing.is_plain();
    above().find(isolates).or_else(|| above().last())
}

/// Whether fading each part of a node on its own could let one show through another.
fn overlaps(graph: &Graph, top: Slot) -> bool {
    /// Beyond this many parts, comparing each with each takes longer than assuming that some overlap.
    const MOST_COMPARED: usize = 64;
    let top_from_world: Affine3A = graph[top].world_from_node.inverse();
    let mut behind: Vec<Rect> = Vec::new();
    level_drawings(graph, top).any(|(slot, _)| {
        let placed = &graph[slot];
        let has_both = placed
            .node
            .as_shape()
            .is_some_and(|it| it.fill.and(it.stroke).is_some() && it.pen.width > 0.0);
        let bounds = placed
            .drawable
            .as_ref()
            .map(|it| it.bounds_in(top_from_world));
        let area = bounds.map_or(Rect::EMPTY, |it| Rect {
            min: it.min.truncate(),
            max: it.max.truncate(),
        });
        let overlaps = has_both
            || behind.len() == MOST_COMPARED
            || behind.iter().any(|it| it.intersects(area));
        behind.push(area);
        overlaps
    })
}
