//! What a viewport draws over the entities of the user's classes: icons, references and points.

use glam::Vec3;
use maquette_geom::Color;
use maquette_scene::{Class, Look, Placed, Value, Workspace};
use maquette_workbench::{
    hooks::ViewportHook, objects::icon_of, overlays::Overlay, tool::View,
    viewport::painter::Painter,
};

pub const REFERENCES: Overlay = Overlay::on("overlay.references", "Show References and Points");

/// The most entities on screen that are all marked. Past this many, only the selected ones are.
const MOST_MARKED: usize = 300;
/// How high over an entity's origin its icon floats in a 3D level, in metres.
const ICON_HEIGHT: f32 = 0.85;

pub struct Marks;

impl ViewportHook for Marks {
    fn paint_under(&self, view: &View, painter: &mut Painter) {
        let (tab, graph) = (view.tab, view.tab.graph());
        let is_selected = |placed: &Placed| tab.selection().contains(&placed.address);
        let is_on_screen = |placed: &Placed| {
            let pixel = view
                .viewpoint
                .project(placed.world_from_node.translation.into());
            pixel.is_some_and(|pixel| view.viewpoint.rect().contains(pixel))
        };
        let placed = tab.node_index().marked().map(|slot| &graph[slot]);
        let mut entities = Vec::from_iter(
            placed.filter(|placed| placed.visible && placed.node.own_class().is_some()),
        );
        if entities.len() > MOST_MARKED {
            entities.retain(|placed| is_on_screen(placed) || is_selected(placed));
        }
        if entities.len() > MOST_MARKED {
            entities.retain(|placed| is_selected(placed));
            entities.truncate(MOST_MARKED);
        }
        let classes = entities
            .iter()
            .filter_map(|placed| Some((*placed, placed.node.own_class()?)));
        for (placed, class) in classes.clone().filter(|_| REFERENCES.is_shown(tab)) {
            let strength = if is_selected(placed) { 1.0 } else { 0.6 };
            paint_fields(view, placed, tint_of(class).faded(strength), painter);
        }
        for (placed, class) in classes.filter(|(_, class)| matches!(class.look, Look::Icon(_))) {
            paint_icon(view, placed, class, painter);
        }
    }
}

fn tint_of(class: &Class) -> Color {
    class.tint.unwrap_or(Color::WHITE)
}

fn paint_icon(view: &View, placed: &Placed, class: &Class, painter: &mut Painter) {
    let is_flat = view.tab.document().workspace() == Workspace::TileMap;
    let place = Vec3::from(placed.world_from_node.translation)
        + Vec3::Z * if is_flat { 0.0 } else { ICON_HEIGHT };
    let Some(centre) = view.viewpoint.project(place) else {
        return;
    };
    let radius = view.style.px(11.0);
    // Seen from far, the icon would hide the cells around it.
    if is_flat
        && view.tab.document().piece_grid().metres()
            < radius * 1.5 * view.viewpoint.pixel_size(place)
    {
        return;
    }
    painter.marker(
        centre,
        radius,
        radius,
        view.style.handle_fill,
        tint_of(class),
    );
    painter.icon(centre, icon_of(class), tint_of(class));
}

/// Draws an arrow to each node that an entity refers to, and a line through the points of each field.
fn paint_fields(view: &View, placed: &Placed, color: Color, painter: &mut Painter) {
    let (document, graph, width) = (view.tab.document(), view.tab.graph(), view.style.px(1.5));
    let origin = Vec3::from(placed.world_from_node.translation);
    for value in placed.node.fields.values() {
        let mut last_point = origin;
        for item in value.items() {
            match item {
                Value::Node(target) => {
                    let target = document.referent(&placed.address, target);
                    if let Some(slot) = target.and_then(|target| graph.find(&target)) {
                        paint_arrow(
                            view,
                            origin,
                            graph[slot].world_from_node.translation.into(),
                            color,
                            painter,
                        );
                    }
                }
                &Value::Point(offset) => {
                    let point = document.point_in_world(&placed.address, offset);
                    painter.world_line(
                        std::mem::replace(&mut last_point, point),
                        point,
                        width,
                        color,
                    );
                    if let Some(pixel) = view.viewpoint.project(point) {
                        painter.marker(
                            pixel,
                            view.style.px(4.0),
                            0.0,
                            view.style.handle_fill,
                            color,
                        );
                    }
                }
                _ => {}
            }
        }
    }
}

/// Draws a line with an arrowhead past its middle, so that two opposite references both show theirs.
fn paint_arrow(view: &View, from: Vec3, to: Vec3, color: Color, painter: &mut Painter) {
    let Some([from, to]) = view.viewpoint.project_segment(from, to) else {
        return;
    };
    let (tip, along) = (
        from.lerp(to, 0.66),
        (to - from).normalize_or_zero() * view.style.px(10.0),
    );
    painter.line(from, to, view.style.px(1.5), color);
    painter.polygon(
        &[
            tip,
            tip - along + along.perp() * 0.45,
            tip - along - along.perp() * 0.45,
        ],
        color,
    );
}
