//! Icons and names for the objects that are too far away to make out, or have nothing to show.

use glam::{Affine3A, Vec2, Vec3, vec2};
use maquette_geom::Rect;
use maquette_scene::{Slot, Workspace};
use maquette_workbench::{
    objects::{PATH_POINT, icon_of},
    overlays::Overlay,
    tool::View,
    viewport::painter::{Label, Painter},
};

pub const ICONS: Overlay = Overlay::on("overlay.icons", "Show Icons of Far Objects");

/// The most objects in view that are considered, so that a crowded level stays quick.
const MOST_CONSIDERED: usize = 400;
/// The most names that are drawn. More could not be read at a glance.
const MOST_NAMED: usize = 40;
/// The size on screen under which an object cannot be made out, in logical pixels.
const SMALLEST: f32 = 14.0;

/// Draws the icons, and the names of those that have room beside them.
pub fn paint(view: &View, painter: &mut Painter) {
    let (graph, style) = (view.tab.graph(), view.style);
    let (icons, radius) = (icons(view), radius(view));
    let mut taken = Vec::from_iter(
        icons
            .iter()
            .map(|&(_, at)| Rect::centred(at, Vec2::splat(2.0 * radius))),
    );
    for &(slot, at) in &icons {
        let (placed, node) = (&graph[slot], &graph[slot].node);
        let color = if view.tab.selection().contains(&placed.address) {
            style.selection
        } else {
            style.anchor
        };
        painter.marker(at, radius, f32::MAX, style.handle_fill, color.faded(0.6));
        node.class()
            .into_iter()
            .for_each(|class| painter.icon(at, icon_of(class), color));
        // A letter is about two thirds as wide as the disc's radius.
        let (left, width) = (
            at + Vec2::X * 1.5 * radius,
            node.name.chars().count() as f32 * 0.7 * radius,
        );
        let plate = Rect::new(left - Vec2::Y * radius, vec2(width, 2.0 * radius));
        if taken.len() < icons.len() + MOST_NAMED
            && taken.iter().all(|other| !other.intersects(plate))
        {
            taken.push(plate);
            painter.label(Label::Name {
                left,
                text: node.name.clone(),
                color: style.text,
            });
        }
    }
}

/// The objects whose icons are under a pixel.
pub fn pick(view: &View, pixel: Vec2) -> Vec<(Slot, Vec3)> {
    let graph = view.tab.graph();
    let is_under =
        |&(slot, at): &(Slot, Vec2)| !graph[slot].locked && at.distance(pixel) <= radius(view);
    let under = icons(view).into_iter().filter(is_under);
    under
        .map(|(slot, _)| (slot, graph[slot].world_from_node.translation.into()))
        .collect()
}

/// The objects that get an icon, and where. Of several in one spot, only the first does, and the parts of linked files never do.
fn icons(view: &View) -> Vec<(Slot, Vec2)> {
    let (tab, graph, side) = (view.tab, view.tab.graph(), 2.0 * radius(view));
    if tab.tooling.workspace != Workspace::Level || tab.preview.is_some() || !ICONS.is_shown(tab) {
        return Vec::new();
    }
    let shown = tab.node_index().objects().filter(|&slot| {
        graph[slot].visible
            && graph[slot].address.own().is_some()
            && !graph[slot].node.is_a(PATH_POINT)
    });
    let in_view = shown.filter_map(|slot| {
        let origin = Vec3::from(graph[slot].world_from_node.translation);
        let at = view
            .viewpoint
            .project(origin)
            .filter(|&at| view.viewpoint.rect().contains(at))?;
        Some((slot, origin, at))
    });
    let mut icons = Vec::<(Slot, Vec2)>::new();
    for (slot, origin, at) in in_view.take(MOST_CONSIDERED) {
        let bounds = graph.extent(slot, Affine3A::IDENTITY);
        let is_too_small = bounds.is_empty()
            || bounds.size().max_element()
                < view.style.px(SMALLEST) * view.viewpoint.pixel_size(origin);
        if is_too_small && icons.iter().all(|(_, other)| other.distance(at) > side) {
            icons.push((slot, at));
        }
    }
    icons
}

/// The radius of an icon's disc.
fn radius(view: &View) -> f32 {
    view.style.handle_radius + view.style.px(5.0)
}
