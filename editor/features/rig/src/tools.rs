//! What the Character workspace adds to each of Arrange's tools: the skeleton, and its limits.
//!
//! A press goes to the tool's own handles and the limits, then to a joint's marker, then to a mesh.

pub mod limits;
pub mod skeleton;
pub mod swing;

use glam::Vec2;
use maquette_scene::{Joint, JointKind, Selection, Slot};
use maquette_ui::{Cursor, Key};
use maquette_workbench::{
    command::AnyCommand,
    commands::select::Select,
    tool::{Gesture, Hint, Press, Tool, View},
    tools::{
        gizmo::Gizmo,
        handle::{Handle, HandleId, Lock},
        rotate::RotateTool,
        translate::{MoveTool, Moving},
    },
    transform_target::{TransformTarget, rigid_frame},
    viewport::{overlay, painter::Painter},
};

pub use self::skeleton::PlaceJoints;
use self::swing::Swinging;
use crate::state::RigState;

/// Adds the skeleton to whichever tool has been chosen.
pub struct Posing;

impl Tool for Posing {
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        skeleton::markers(view, out);
        let mut own = Vec::new();
        inner(view).handles(view, &mut own);
        if let Some((slot, joint)) = active_joint(view) {
            own.retain(|handle| {
                view.tab.state::<RigState>().moves_rest || has_effect(view, slot, joint, handle.id)
            });
            if !view.tab.tooling.mode.poses() {
                limits::handles(view, slot, joint, &mut own);
            }
        }
        out.append(&mut own);
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let graph = view.tab.graph();
        match handle_id {
            HandleId::Limit(key) => limits::grab(view, key),
            HandleId::Joint(slot) => {
                let at = graph.get(slot)?.world_from_node.translation.into();
                // Dragging a joint that cannot translate swings the bone that ends at it.
                let swung = graph[slot]
                    .parent
                    .filter(|_| !is_moved_by_dragging(view, slot));
                drag(
                    view,
                    press,
                    slot,
                    swung.and_then(|parent| turning(view, parent)),
                    at,
                    out,
                )
            }
            _ => inner(view).grab(view, press, handle_id, out),
        }
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let graph = view.tab.graph();
        let front = press.under.first().and_then(|front| graph.find(front));
        let is_dragged = |&slot: &Slot| {
            graph[slot].node.joint().is_some() && view.tab.tooling.tool.drags_objects()
        };
        match front.filter(is_dragged) {
            Some(slot) => {
                let swung = turning(view, slot).filter(|_| !is_moved_by_dragging(view, slot));
                drag(view, press, slot, swung, press.surface?, out)
            }
            None => inner(view).begin(view, press, out),
        }
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let Some(HandleId::Joint(slot)) = press.handle_id else {
            return inner(view).click(view, press);
        };
        let joint = Selection::from(&view.tab.graph().get(slot)?.address);
        let adds = press.modifiers.shift || press.modifiers.ctrl;
        Some(vec![
            if adds {
                Select::Toggle(joint)
            } else {
                Select::Only(joint)
            }
            .into(),
        ])
    }

    fn aim_menu(
        &self,
        view: &View,
        _: Vec2,
        handle_id: Option<HandleId>,
    ) -> Option<Vec<AnyCommand>> {
        let Some(HandleId::Joint(slot)) = handle_id else {
            return None;
        };
        let address = &view.tab.graph()[slot].address;
        Some(Vec::from_iter(
            (!view.tab.selection().contains(address)).then(|| Select::Only(address.into()).into()),
        ))
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        inner(view).key(view, key)
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let hovered =
            pointer.and_then(|at| view.tab.graph().find(view.selectable_at(at).0.first()?));
        let hovered = hovered.filter(|&slot| view.tab.graph()[slot].node.joint().is_some());
        if view.tab.tooling.tool.drags_objects() {
            // A box around a whole limb would only hide it.
            if active_joint(view).is_none() {
                overlay::selection(view, painter);
            }
            if let Some(at) = pointer.filter(|_| hovered.is_none()) {
                overlay::hover(view, at, painter);
            }
        } else {
            inner(view).paint(view, pointer, painter);
        }
        skeleton::paint(view, hovered, painter);
        if let Some((slot, joint)) = active_joint(view) {
            limits::paint(view, slot, joint, painter);
        }
    }

    fn cursor(&self, view: &View) -> Option<Cursor> {
        inner(view).cursor(view)
    }

    fn hints(&self, view: &View) -> &'static [Hint] {
        let tooling = &view.tab.tooling;
        match tooling.tool {
            tool if !tool.drags_objects() => inner(view).hints(view),
            _ if view.tab.state::<RigState>().moves_rest => {
                &[("Click", "Select joint"), ("Drag", "Move its rest pose")]
            }
            _ if tooling.mode.poses() => &[
                ("Click", "Select"),
                ("Drag", "Pose"),
                ("K", "Key"),
                ("F5", "Play"),
            ],
            _ => &[
                ("Click", "Select joint"),
                ("Drag a limb", "Pose"),
                ("Drag a square", "Set limit"),
            ],
        }
    }
}

fn inner(view: &View) -> &'static dyn Tool {
    view.tab.tooling.tool
}

/// The selection, if it is one joint.
fn active_joint<'a>(view: &View<'a>) -> Option<(Slot, &'a Joint)> {
    let (graph, slot) = (view.tab.graph(), view.tab.only_selected()?);
    Some((slot, graph[slot].node.joint()?))
}

fn is_root(view: &View, slot: Slot) -> bool {
    view.tab
        .document()
        .is_root_joint(&view.tab.graph()[slot].address)
}

/// Whether a joint lets a gizmo's handle do anything.
fn has_effect(view: &View, slot: Slot, joint: &Joint, handle_id: HandleId) -> bool {
    let is_about_axis = || {
        let axis = rigid_frame(view.tab.graph(), slot).transform_vector3(joint.axis);
        Gizmo::of_selection(view)
            .is_some_and(|gizmo| handle_id == HandleId::Along(Lock::Axis(gizmo.nearest_axis(axis))))
    };
    let tool = view.tab.tooling.tool;
    match joint.kind {
        JointKind::Free => true,
        kind if tool.is::<MoveTool>() => {
            is_root(view, slot) || kind == JointKind::Prismatic && is_about_axis()
        }
        JointKind::Fixed if tool.is::<RotateTool>() => is_root(view, slot),
        JointKind::Hinge if tool.is::<RotateTool>() => is_about_axis(),
        JointKind::Prismatic if tool.is::<RotateTool>() => false,
        _ => true,
    }
}

fn is_moved_by_dragging(view: &View, slot: Slot) -> bool {
    let tooling = &view.tab.tooling;
    let kind = view.tab.graph()[slot].node.joint().map(|joint| joint.kind);
    let is_loose = kind == Some(JointKind::Free) || is_root(view, slot);
    view.tab.state::<RigState>().moves_rest
        || kind == Some(JointKind::Prismatic)
        || is_loose && !tooling.tool.is::<RotateTool>()
}

/// The nearest joint, from a node upwards, that can turn.
fn turning(view: &View, slot: Slot) -> Option<Slot> {
    let graph = view.tab.graph();
    let turns = |&slot: &Slot| {
        graph[slot]
            .node
            .joint()
            .is_some_and(|joint| !matches!(joint.kind, JointKind::Fixed | JointKind::Prismatic))
    };
    [slot].into_iter().chain(graph.ancestors(slot)).find(turns)
}

/// Starts a drag that makes `held` follow the pointer. It swings the joint `swung` if there is one,
/// and otherwise moves the joint that was pressed.
fn drag(
    view: &View,
    press: &Press,
    pressed: Slot,
    swung: Option<Slot>,
    held: glam::Vec3,
    out: &mut Vec<AnyCommand>,
) -> Option<Box<dyn Gesture>> {
    let (graph, slot) = (view.tab.graph(), swung.unwrap_or(pressed));
    let selection = Selection::from(&graph[slot].address);
    let target = TransformTarget::of(graph, &selection)?;
    out.push(Select::Only(selection).into());
    Some(match swung {
        Some(_) => Box::new(Swinging::new(view, slot, held, press.at)?),
        None => Box::new(Moving::new(view, &target, press.at, held, None)),
    })
}
