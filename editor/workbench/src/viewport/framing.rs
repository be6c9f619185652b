//! Fitting a camera to a document or to its selection.

use glam::{IVec2, Vec2, Vec3};
use maquette_geom::Camera;
use maquette_scene::{PIXELS_PER_METRE, Slot, Workspace};

use crate::{
    ground::walkmeshes_of, hooks::ViewportHook, tab::Tab, viewport::snapping::selection_hull,
};

/// How much of the view a framed thing takes up.
const FILL: f32 = 0.8;

/// Fits a pane's camera automatically, without adding to the view history.
pub fn fit_pane(tab: &mut Tab, pane: usize, view_size: Vec2) {
    let camera = framing_all(tab, tab.panes.get(pane).camera, view_size);
    let pane = tab.panes.get_mut(pane);
    (pane.camera, pane.needs_framing) = (camera, false);
}

pub(crate) fn framing_selection(tab: &Tab, mut camera: Camera, view_size: Vec2) -> Camera {
    let mut hull = selection_hull(tab);
    // One vertex or a sliver of a face would be framed too closely to tell where it is.
    if let Some(target) = tab
        .transform_target()
        .filter(|_| !tab.tooling.mode.selected_points(tab).is_empty())
    {
        hull.extend([target.pivot - 1.0, target.pivot + 1.0]);
    }
    camera.frame(hull, view_size, FILL * 0.75);
    camera
}

pub(crate) fn framing_all(tab: &Tab, mut camera: Camera, view_size: Vec2) -> Camera {
    if tab.tooling.workspace == Workspace::TileMap && camera.is_plan() {
        let (graph, cell) = (
            tab.graph(),
            tab.document().piece_grid().middle_of(IVec2::ZERO) * 2.0,
        );
        // An empty level gets room for a small one.
        let room = graph
            .bounds()
            .is_empty()
            .then_some([Vec3::ZERO, cell * Vec3::new(16.0, 11.0, 0.0)]);
        camera.frame(
            graph.hull(focus(tab)).chain(room.into_iter().flatten()),
            view_size,
            0.92,
        );
        snap_zoom(&mut camera, view_size, 0.0);
    } else {
        // Walkmeshes have no drawables, and may be all that there is.
        let is_bare = tab.graph().bounds().is_empty();
        let meshes = walkmeshes_of(tab).filter(|(_, mesh)| {
            mesh.vertex_count() > 0 && (is_bare || tab.tooling.mode.edits_walkmeshes())
        });
        let corners = meshes.flat_map(|(placed, mesh)| {
            mesh.vertices()
                .map(|at| placed.world_from_node.transform_point3(at))
        });
        let mut hull = Vec::from_iter(corners);
        hull.extend(
            tab.graph()
                .hull(Slot::ROOT)
                .take(if is_bare && !hull.is_empty() {
                    0
                } else {
                    usize::MAX
                }),
        );
        // A character that has yet to be made gets room for a person.
        if is_bare && tab.tooling.is_character() && !tab.node_index().has_joints() {
            hull.extend([Vec3::new(-1.0, 0.0, 0.0), Vec3::new(1.0, 0.0, 2.0)]);
        }
        camera.frame(hull, view_size, FILL);
    }
    camera
}

/// The part of the document that is being worked on, which is usually all of it.
pub(crate) fn focus(tab: &Tab) -> Slot {
    let mut hooks = tab.registry.all::<&dyn ViewportHook>().iter();
    hooks.find_map(|hook| hook.focus(tab)).unwrap_or(Slot::ROOT)
}

/// Zooms out to a whole number of pixels for each texel, so that pixel art is even. The zoom is at
/// least `least`, and is left unchanged if it is still below 1.
pub fn snap_zoom(camera: &mut Camera, view_size: Vec2, least: f32) {
    const MOST: f32 = 6.0;
    let zoom = (camera.pixel_size(view_size.y) * PIXELS_PER_METRE)
        .recip()
        .max(least);
    if zoom >= 1.0 {
        let pixel = (zoom.floor().min(MOST) * PIXELS_PER_METRE).recip();
        camera.set_pixel_size(pixel, view_size.y);
        // In a view that is an odd number of pixels across, the centre falls in the middle of a
        // pixel.
        let odd = (view_size * 0.5).fract().extend(0.0);
        camera.target = ((camera.target / pixel - odd).round() + odd) * pixel;
    }
}
