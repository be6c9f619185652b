//! Changes to the cameras and their panes. None of them dirties a document.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, IVec2, Vec2, Vec3};
use maquette_draw::Shading;
use maquette_geom::{Camera, Projection, Viewpoint};
use maquette_scene::{Class, PIXELS_PER_METRE, Slot, Workspace};

use super::{NO_SELECTION, Reason, require};
use crate::{
    Workbench,
    ground::walkmeshes_of,
    panes::Arrangement,
    tab::{Tab, home_camera},
    transform_target::selection_hull,
};

/// How much of the view a framed thing takes up.
const FILL: f32 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ViewCommand {
    /// One moment of a pan, an orbit or a flight.
    Camera(Camera),
    Zoom(f32),
    /// These two act on every pane.
    FrameSelection,
    FrameAll,
    /// Brings the selection into sight, if it is not.
    Reveal,
    /// The workspace's own direction, with everything in view.
    Reset,
    /// Squarely, from the end of an axis.
    LookFrom(Vec3),
    Projection(Projection),
    /// Goes back to where the camera was, or with `false` forwards again.
    Retrace(bool),
    Bookmark(u8),
    Shading(Shading),
    NextShading,
    ToggleUvs,
    Arrange(Arrangement),
    ActivatePane(usize),
    ToggleMaximised,
}

impl ViewCommand {
    pub(super) fn available(self, tab: &Tab) -> Result<(), Reason> {
        match self {
            Self::FrameSelection => require(!tab.selection().is_empty(), NO_SELECTION),
            Self::Retrace(backwards) => require(
                tab.panes.current().can_retrace(backwards),
                "The view has been nowhere else",
            ),
            Self::Bookmark(number) => require(
                tab.document().bookmark(number).is_some(),
                "No view is saved under this number",
            ),
            Self::ToggleMaximised => require(
                tab.panes.arrangement != Arrangement::One,
                "There is only one pane",
            ),
            _ => Ok(()),
        }
    }

    pub(super) fn is_on(self, tab: &Tab) -> Option<bool> {
        match self {
            Self::Projection(projection) => Some(tab.camera().projection == projection),
            Self::ToggleUvs => Some(tab.panes.current().shading == Shading::Coordinates),
            Self::Shading(shading) => Some(tab.panes.current().shading == shading),
            Self::Arrange(arrangement) => Some(tab.panes.arrangement == arrangement),
            Self::ToggleMaximised => Some(tab.panes.is_maximised),
            _ => None,
        }
    }
}

pub fn run_view_command(bench: &mut Workbench, command: ViewCommand) {
    if matches!(command, ViewCommand::Camera(_) | ViewCommand::Zoom(_)) {
        bench.keep_moving();
    }
    let (now, rects) = (bench.now, bench.screen.pane_rects);
    let Some(tab) = bench.tab_mut() else { return };
    let (mut camera, size) = (tab.camera(), rects[tab.panes.active()].size());
    match command {
        ViewCommand::Camera(mut to) => {
            let pane = tab.panes.current_mut();
            if to.forward() != camera.forward()
                && std::mem::take(&mut pane.orbit_restores_perspective)
            {
                to.projection = Projection::Perspective;
            }
            pane.steer(to, now);
        }
        ViewCommand::Zoom(factor) => {
            camera.zoom(camera.target, factor);
            tab.panes.current_mut().steer(camera, now);
        }
        ViewCommand::FrameSelection | ViewCommand::FrameAll => {
            for pane in tab.shown_panes() {
                let (camera, size) = (tab.panes.get(pane).camera, rects[pane].size());
                let framed = if command == ViewCommand::FrameAll {
                    framing_all(tab, camera, size)
                } else {
                    framing_selection(tab, camera, size)
                };
                tab.panes.get_mut(pane).jump(framed);
            }
        }
        ViewCommand::Reveal => {
            tab.stop_preview();
            let (camera, rect) = (tab.camera(), rects[tab.panes.active()]);
            let target = tab
                .only_selected()
                .map(|slot| tab.graph().extent(slot, Affine3A::IDENTITY).centre());
            let target = tab
                .tooling
                .mode
                .selected_points(tab)
                .first()
                .copied()
                .or(target);
            if let Some(target) = target.filter(|&target| {
                !Viewpoint::new(camera, rect)
                    .project(target)
                    .is_some_and(|at| rect.contains(at))
            }) {
                let is_in_collection = focus(tab) != Slot::ROOT;
                go_to(
                    tab,
                    if is_in_collection {
                        framing_all(tab, camera, size)
                    } else {
                        Camera { target, ..camera }
                    },
                );
            }
        }
        ViewCommand::Reset => {
            let home = framing_all(tab, home_camera(tab.document()), size);
            go_to(tab, home);
        }
        ViewCommand::LookFrom(side) => {
            let pane = tab.panes.current_mut();
            pane.orbit_restores_perspective |= camera.projection == Projection::Perspective;
            let yaw = if side.z == 0.0 {
                side.x.atan2(-side.y)
            } else {
                0.0
            };
            pane.jump(Camera {
                yaw,
                pitch: side.z * FRAC_PI_2,
                projection: Projection::Orthographic,
                ..camera
            });
        }
        ViewCommand::Projection(projection) => go_to(
            tab,
            Camera {
                projection,
                ..camera
            },
        ),
        ViewCommand::Retrace(backwards) => tab.panes.current_mut().retrace(backwards),
        ViewCommand::Bookmark(number) => go_to(
            tab,
            tab.document()
                .bookmark(number)
                .map_or(camera, |(_, saved)| saved),
        ),
        ViewCommand::Shading(shading) => tab.panes.current_mut().shading = shading,
        ViewCommand::ToggleUvs => {
            let shading = &mut tab.panes.current_mut().shading;
            *shading = if *shading == Shading::Coordinates {
                Shading::Textured
            } else {
                Shading::Coordinates
            };
        }
        ViewCommand::NextShading => {
            let shading = &mut tab.panes.current_mut().shading;
            *shading = match shading {
                Shading::Textured => Shading::Wireframe,
                Shading::Wireframe => Shading::Solid,
                Shading::Solid | Shading::Coordinates => Shading::Textured,
            };
        }
        ViewCommand::Arrange(arrangement) => tab.panes.arrange(arrangement),
        ViewCommand::ActivatePane(pane) => tab.panes.activate(pane),
        ViewCommand::ToggleMaximised => tab.panes.is_maximised ^= true,
    }
}

/// Fits a pane's camera without the user's asking, so that it is no step of the view's history.
pub fn fit_pane(tab: &mut Tab, pane: usize, view_size: Vec2) {
    let camera = framing_all(tab, tab.panes.get(pane).camera, view_size);
    let pane = tab.panes.get_mut(pane);
    (pane.camera, pane.needs_framing) = (camera, false);
}

fn go_to(tab: &mut Tab, camera: Camera) {
    let pane = tab.panes.current_mut();
    pane.orbit_restores_perspective = false;
    pane.jump(camera);
}

fn framing_selection(tab: &Tab, mut camera: Camera, view_size: Vec2) -> Camera {
    let mut hull = selection_hull(tab);
    // One vertex or a sliver of a face would be framed too closely to tell where it is.
    if let Some(transform_target) = tab
        .transform_target()
        .filter(|_| !tab.tooling.mode.selected_points(tab).is_empty())
    {
        hull.extend([transform_target.pivot - 1.0, transform_target.pivot + 1.0]);
    }
    camera.frame(hull, view_size, FILL * 0.75);
    camera
}

/// The part of the document that is being worked on, which is usually all of it.
fn focus(tab: &Tab) -> Slot {
    let mut hooks = tab.registry.viewport_hooks.iter();
    hooks.find_map(|hook| hook.focus(tab)).unwrap_or(Slot::ROOT)
}

fn framing_all(tab: &Tab, mut camera: Camera, view_size: Vec2) -> Camera {
    if tab.tooling.workspace == Workspace::Puzzle && camera.is_plan() {
        let (graph, cell) = (tab.graph(), Class::middle_of(IVec2::ZERO) * 2.0);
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
        // Walkmeshes have no forms, and may be all that there is.
        let is_bare = tab.graph().bounds().is_empty();
        let meshes = walkmeshes_of(tab).filter(|(_, mesh)| {
            mesh.vertex_count() > 0 && (is_bare || tab.tooling.mode.frames_walkmeshes())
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
        camera.frame(hull, view_size, FILL);
    }
    camera
}

/// Zooms out to a whole number of pixels to a texel, so that pixel art is even. The zoom stays at
/// least `least`, and a view that is magnified less than once is otherwise left as it is.
pub fn snap_zoom(camera: &mut Camera, view_size: Vec2, least: f32) {
    const MOST: f32 = 6.0;
    let zoom = (camera.pixel_size(view_size.y) * PIXELS_PER_METRE)
        .recip()
        .max(least);
    if zoom >= 1.0 {
        let pixel = (zoom.floor().min(MOST) * PIXELS_PER_METRE).recip();
        camera.set_pixel_size(pixel, view_size.y);
        // The middle of a view an odd number of pixels across is the middle of a pixel.
        let odd = (view_size * 0.5).fract().extend(0.0);
        camera.target = ((camera.target / pixel - odd).round() + odd) * pixel;
    }
}
