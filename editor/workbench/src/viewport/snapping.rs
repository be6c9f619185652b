//! Snapping to other objects, and the mark that shows the snap.

use glam::{Vec2, Vec3};
use maquette_scene::{Feature, Kind, Slot, Snap};

use crate::{tab::Tab, tool::View, transform_target::tops, viewport::painter::Painter};

/// How near the pointer must be to a vertex or an edge, in hit radii.
const REACH: f32 = 2.5;

impl View<'_> {
    pub fn snap_at(&self, pixel: Vec2, feature: Feature) -> Option<Snap> {
        self.snap_among(pixel, feature, &|_| true)
    }

    /// What a drag snaps to at a pixel. It ignores the selection, which is what is being moved.
    pub fn snap_past_selection(&self, pixel: Vec2, feature: Feature) -> Option<Snap> {
        let (graph, selection) = (self.tab.graph(), self.tab.selection());
        let is_apart = |slot| {
            graph
                .ancestors(slot)
                .chain([slot])
                .all(|slot| !selection.contains(&graph[slot].address))
        };
        (self
            .hooks()
            .find_map(|hook| hook.snap(self, pixel, feature)))
        .or_else(|| self.snap_among(pixel, feature, &is_apart))
    }

    /// The snap for something that is added at a pixel, or `None` if it snaps to the grid or not at
    /// all.
    pub fn landing_snap(&self, pixel: Vec2) -> Option<Snap> {
        let tooling = &self.tab.tooling;
        self.snap_at(pixel, tooling.snap_to.filter(|_| tooling.snap)?)
    }

    fn snap_among(
        &self,
        pixel: Vec2,
        feature: Feature,
        counts: &dyn Fn(Slot) -> bool,
    ) -> Option<Snap> {
        self.tab.graph().snap(
            &self.viewpoint,
            pixel,
            self.style.hit_radius * REACH,
            feature,
            counts,
        )
    }
}

/// Draws a square on a vertex, a dot on a highlighted edge, or a disc and its normal on a surface.
pub fn paint(view: &View, snap: Snap, painter: &mut Painter) {
    const DISC_SIDES: u16 = 20;
    let Some(at) = view.viewpoint.project(snap.point()) else {
        return;
    };
    let (style, color) = (view.style, view.style.hand_target);
    let (width, radius) = (style.px(2.0), style.handle_radius);
    match snap {
        Snap::Vertex(_) => return painter.marker(at, radius * 1.1, 0.0, color, style.background),
        Snap::Edge {
            ends: [from, to], ..
        } => painter.world_line(from, to, width, color),
        Snap::Surface { point, normal } => {
            let reach = view.viewpoint.pixel_size(point) * radius * 3.5;
            let (across, along) = normal.any_orthonormal_pair();
            let rim = |step: u16| -> Vec3 {
                let way = Vec2::from_angle(
                    f32::from(step) / f32::from(DISC_SIDES) * std::f32::consts::TAU,
                );
                point + (across * way.x + along * way.y) * reach
            };
            (0..DISC_SIDES)
                .for_each(|step| painter.world_line(rim(step), rim(step + 1), width, color));
            painter.world_line(point, point + normal * reach * 1.5, width, color);
        }
    }
    painter.marker(at, radius * 0.8, f32::MAX, color, style.background);
}

/// Points whose convex hull approximates the selection, or its selected elements.
pub fn selection_hull(tab: &Tab) -> Vec<Vec3> {
    let (graph, elements) = (tab.graph(), tab.tooling.mode.selected_points(tab));
    if !elements.is_empty() {
        return elements;
    }
    let hull = |slot: Slot| match &graph[slot].node.kind {
        Kind::Walkmesh(mesh) if mesh.vertex_count() > 0 => mesh
            .bounds()
            .transformed(graph[slot].world_from_node)
            .corners()
            .to_vec(),
        _ => graph.hull(slot).collect(),
    };
    tops(graph, tab.selection())
        .into_iter()
        .flat_map(hull)
        .collect()
}
