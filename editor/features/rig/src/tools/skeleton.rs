//! The skeleton over the viewport, and the tool that adds to it.

use glam::{Vec2, Vec3};
use maquette_scene::{JointKind, Slot, Workspace};
use maquette_ui::Cursor;
use maquette_workbench::{
    command::AnyCommand,
    error::{IN_CHARACTER, Reason, require},
    tab::Tab,
    tool::{Gesture, Hint, Press, Tool, View},
    tools::handle::{Handle, HandleId, Shape},
    transform_target::rigid_frame,
    viewport::painter::Painter,
};

use super::active_joint;
use crate::{edits::AddJoint, state::RigState};

/// With more joints than this on screen, only the selected skeleton's are shown.
const MOST_SHOWN: usize = 600;
/// The length of the tick along a joint's axis, in logical pixels.
const TICK: f32 = 26.0;

/// The Joint tool. Each click adds a joint under the selected one, so a run of clicks makes a limb.
pub struct PlaceJoints;

impl Tool for PlaceJoints {
    fn title(&self) -> &'static str {
        "Joint"
    }

    fn is_offered_in(&self, workspace: Workspace) -> bool {
        workspace == Workspace::Character
    }

    fn available(&self, tab: &Tab) -> Result<(), Reason> {
        require(tab.tooling.is_character(), IN_CHARACTER)
    }

    fn begin(&self, _: &View, _: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        None
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        Some(vec![AddJoint(Some(site(view, press.at))).into()])
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let Some(at) = pointer.and_then(|at| view.viewpoint.project(site(view, at))) else {
            return;
        };
        if let Some(from) = active_joint(view).and_then(|(slot, _)| on_screen(view, slot)) {
            painter.line(
                from,
                at,
                view.style.line_width,
                view.style.selection.faded(0.7),
            );
        }
        painter.ring(
            at,
            view.style.handle_radius,
            view.style.line_width,
            view.style.selection,
        );
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Click", "Add a joint to the selected one"),
            ("Click a joint", "Go on from there"),
            ("Esc", "Start a new skeleton"),
        ]
    }
}

pub fn markers(view: &View, out: &mut Vec<Handle>) {
    let graph = view.tab.graph();
    for (slot, at) in shown(view)
        .into_iter()
        .filter(|&(slot, _)| !graph[slot].locked)
    {
        let is_selected = view.tab.selection().contains(&graph[slot].address);
        let color = if is_selected {
            view.style.selection
        } else {
            view.style.origin
        };
        out.push(Handle {
            is_selected,
            priority: -1,
            ..Handle::new(HandleId::Joint(slot), Shape::Joint(at), color)
        });
    }
}

/// Draws a bone from each joint to each of its children, highlighted along with that joint.
pub fn paint(view: &View, hovered: Option<Slot>, painter: &mut Painter) {
    let (graph, style) = (view.tab.graph(), view.style);
    for (slot, end) in shown(view) {
        let parent = graph
            .ancestors(slot)
            .find(|&above| graph[above].node.joint().is_some());
        let Some((parent, start)) =
            parent.and_then(|parent| Some((parent, on_screen(view, parent)?)))
        else {
            continue;
        };
        let color = match parent {
            _ if view.tab.selection().contains(&graph[parent].address) => style.selection,
            _ if Some(parent) == hovered => style.hover,
            _ => style.origin.faded(0.8),
        };
        let across = (end - start).perp().normalize_or_zero()
            * (start.distance(end) * 0.1).min(style.handle_radius);
        let widest = start.lerp(end, 0.18);
        let kite = [start, widest + across, end, widest - across];
        painter.polygon(&kite, style.background.faded(0.45));
        painter.outline(&kite, style.px(1.0), color);
    }
    if let Some(at) = hovered.and_then(|slot| on_screen(view, slot)) {
        painter.ring(at, style.handle_radius * 1.8, style.line_width, style.hover);
    }

    let has_axis = |kind| !matches!(kind, JointKind::Fixed | JointKind::Free);
    if let Some((slot, joint)) = active_joint(view)
        .filter(|(_, joint)| view.tab.state::<RigState>().show_joints && has_axis(joint.kind))
    {
        let frame = rigid_frame(graph, slot);
        let origin = frame.translation.into();
        let tick =
            joint.axis.normalize_or_zero() * view.viewpoint.pixel_size(origin) * style.px(TICK);
        painter.world_line(
            origin,
            frame.transform_point3(tick),
            style.px(2.0),
            style.hand_target,
        );
    }
}

fn shown(view: &View) -> Vec<(Slot, Vec2)> {
    let graph = view.tab.graph();
    let joints = view
        .tab
        .node_index()
        .joints()
        .filter(|&slot| view.tab.state::<RigState>().show_joints && graph[slot].visible);
    let in_view = |slot| on_screen(view, slot).map(|at| (slot, at));
    let mut shown = Vec::from_iter(joints.filter_map(in_view));
    if shown.len() > MOST_SHOWN {
        let top = |slot| {
            graph
                .ancestors(slot)
                .filter(|&above| above != Slot::ROOT)
                .last()
                .unwrap_or(slot)
        };
        let selected = view
            .tab
            .selection()
            .active()
            .and_then(|active| graph.find(active))
            .map(top);
        shown.retain(|&(slot, _)| Some(top(slot)) == selected);
    }
    shown
}

fn on_screen(view: &View, slot: Slot) -> Option<Vec2> {
    view.viewpoint
        .project(view.tab.graph()[slot].world_from_node.translation.into())
}

/// Where a joint added at a pixel goes: inside the mesh there, or else as deep as its parent.
fn site(view: &View, pixel: Vec2) -> Vec3 {
    let parent = active_joint(view)
        .map(|(slot, _)| view.tab.graph()[slot].world_from_node.translation.into());
    let point = view.inside_at(pixel).unwrap_or_else(|| {
        let (ray, forward) = (view.viewpoint.ray(pixel), view.viewpoint.camera().forward());
        // Use an axis-aligned plane, so that a chain drawn from an oblique view stays upright.
        let normal = Vec3::AXES[forward.abs().max_position()];
        let through = parent.unwrap_or_default();
        ray.hit_plane(through, normal).map_or_else(
            || view.viewpoint.unproject(pixel, through),
            |distance| ray.at(distance),
        )
    });
    let tooling = &view.tab.tooling;
    point.map(|metres| {
        if tooling.snap {
            tooling.grid.snap(metres)
        } else {
            (metres * 1000.0).round() / 1000.0
        }
    })
}
