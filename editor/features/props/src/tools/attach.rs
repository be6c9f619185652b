//! Attach mode's tool. It picks anchors and nothing else.

use glam::{Vec2, Vec3};
use maquette_scene::{Address, Selection, Slot};
use maquette_workbench::{
    command::AnyCommand,
    commands::{
        hierarchy::BeginRename,
        select::{Select, SelectNone},
        steps::revise,
    },
    edits::transform::Move,
    node_index::is_anchor,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    tools::{
        gizmo::Gizmo,
        handle::{Handle, HandleId, Lock, Shape},
        rotate,
        translate::{MoveTool, Moving},
    },
    transform_target::{TransformTarget, rigid_frame},
    viewport::painter::{Label, Painter},
};

use crate::edits::anchors::{Join, owner as anchor_owner};

/// The distance from a marker to the dot that turns it, in logical pixels.
const ARM: f32 = 36.0;

pub struct Attach;

impl Tool for Attach {
    /// The rotation handle takes priority over the selected marker, and that over the other
    /// markers.
    fn handles(&self, view: &View, out: &mut Vec<Handle>) {
        let active = active_anchor(view);
        if active.is_some() && !view.viewpoint.camera().is_plan() {
            MoveTool.handles(view, out);
            out.retain(|handle| matches!(handle.id, HandleId::Along(Lock::Axis(_))));
        }
        if let Some((from, to)) = active.and_then(|slot| arm(view, slot)) {
            let knob = Handle::new(
                HandleId::Turn,
                Shape::Knob { from, to },
                view.style.selection,
            );
            out.push(Handle {
                priority: 3,
                is_selected: true,
                ..knob
            });
        }
        for (slot, at) in markers(view) {
            let is_selected = view
                .tab
                .selection()
                .contains(&view.tab.graph()[slot].address);
            let marker = Handle::new(HandleId::Marker(slot), Shape::Marker(at), view.style.anchor);
            out.push(Handle {
                is_selected,
                priority: 1 + i8::from(is_selected),
                ..marker
            });
        }
    }

    fn grab(
        &self,
        view: &View,
        press: &Press,
        handle_id: HandleId,
        out: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        let graph = view.tab.graph();
        let HandleId::Marker(slot) = handle_id else {
            let frame = rigid_frame(graph, active_anchor(view)?);
            let gizmo = Gizmo {
                pivot: frame.translation.into(),
                axes: glam::Quat::from_mat3a(&frame.matrix3),
            };
            let heading = graph[active_anchor(view)?].node.transform.rotation * Vec3::X;
            return match handle_id {
                HandleId::Turn => rotate::begin(
                    view,
                    gizmo,
                    press,
                    Some(Lock::Axis(2)),
                    heading.y.atan2(heading.x),
                ),
                _ => MoveTool.grab(view, press, handle_id, out),
            };
        };
        let anchor = graph.get(slot)?.address.clone();
        let selection = Selection::from(&anchor);
        out.push(Select::Only(selection.clone()).into());
        let moved = TransformTarget::of(graph, &selection)?;

        // An anchor cannot be joined to one that would move along with it.
        let owner =
            anchor_owner(view.tab.document(), &anchor).and_then(|owner| graph.find(&owner.into()));
        let is_apart = |&(other, _): &(Slot, Vec2)| {
            other != slot && graph.ancestors(other).all(|above| Some(above) != owner)
        };
        let targets = markers(view)
            .into_iter()
            .filter(|marker| owner.is_some() && is_apart(marker));
        Some(Box::new(AnchorDrag {
            moving: Moving::new(view, &moved, press.at, moved.pivot, None),
            start: moved.pivot,
            anchor,
            targets: targets
                .map(|(slot, at)| (graph[slot].address.clone(), at))
                .collect(),
        }))
    }

    fn begin(&self, _: &View, _: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        None
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        Some(match press.handle_id {
            Some(HandleId::Marker(_)) if press.is_double => vec![BeginRename.into()],
            Some(HandleId::Marker(slot)) => {
                vec![Select::Only(Selection::from(&view.tab.graph().get(slot)?.address)).into()]
            }
            Some(_) => Vec::new(),
            None => vec![SelectNone.into()],
        })
    }

    fn aim_menu(
        &self,
        view: &View,
        _: Vec2,
        handle_id: Option<HandleId>,
    ) -> Option<Vec<AnyCommand>> {
        let Some(HandleId::Marker(slot)) = handle_id else {
            return Some(Vec::new());
        };
        Some(vec![
            Select::Only(Selection::from(&view.tab.graph()[slot].address)).into(),
        ])
    }

    fn paint(&self, view: &View, _: Option<Vec2>, painter: &mut Painter) {
        let (style, active) = (view.style, active_anchor(view));
        let markers = markers(view);
        for &(slot, at) in &markers {
            // Joined anchors share a place, so their names go one under another.
            let comes_first = |&&(other, there): &&(Slot, Vec2)| {
                there.distance(at) < 1.0
                    && (Some(other) != active, other) < (Some(slot) != active, slot)
            };
            let at = at
                + Vec2::Y
                    * style.handle_radius
                    * 4.0
                    * markers.iter().filter(comes_first).count() as f32;
            let arm_end = arm(view, slot)
                .filter(|_| Some(slot) == active)
                .map_or(at, |(_, end)| end);
            // The name goes after the arm when that would run through it.
            let left = if (arm_end.y - at.y).abs() < style.px(12.0) {
                at.x.max(arm_end.x)
            } else {
                at.x
            };
            let color = if Some(slot) == active {
                style.origin
            } else {
                style.origin.faded(0.7)
            };
            let text = view.tab.graph()[slot].node.name.clone();
            painter.label(Label::Name {
                left: at.with_x(left + style.handle_radius * 2.4),
                text,
                color,
            });
        }
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Drag", "Move anchor"),
            ("Drag the dot", "Rotate"),
            ("F2", "Rename"),
        ]
    }
}

/// Moves an anchor or, while it is held on the anchor of something else, joins the two things.
struct AnchorDrag {
    moving: Moving,
    start: Vec3,
    anchor: Address,
    targets: Vec<(Address, Vec2)>,
}

impl AnchorDrag {
    fn target(&self, view: &View, input: &DragInput) -> Option<&Address> {
        let distance = |(_, at): &&(Address, Vec2)| at.distance(input.pointer);
        let nearest = self
            .targets
            .iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest
            .filter(|near| distance(near) <= view.style.hit_radius * 1.5 && input.typed.is_empty())
            .map(|(address, _)| address)
    }

    /// The surface point that the anchor goes to. In 3D, it says more about what is meant than any
    /// plane does.
    fn surface(&self, view: &View, input: &DragInput) -> Option<Vec3> {
        let is_free = input.lock.is_none() && input.typed.is_empty() && !input.snaps(view);
        view.surface_at(input.pointer)
            .filter(|_| is_free && !view.viewpoint.camera().is_plan())
    }
}

impl Gesture for AnchorDrag {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        match (self.target(view, input), self.surface(view, input)) {
            (Some(target), _) => Some(revise(Join {
                anchor: self.anchor.clone(),
                target: target.clone(),
            })),
            (None, Some(surface)) => Some(revise(Move(surface - self.start))),
            (None, None) => self.moving.update(view, input),
        }
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        match self.target(view, input) {
            Some(target) => Some(format!(
                "Join to {}",
                view.tab.document().resolve(target)?.name
            )),
            None if self.surface(view, input).is_some() => Some("On the surface".to_owned()),
            None => self.moving.paint(view, input, painter),
        }
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        if self.targets.is_empty() {
            self.moving.hints()
        } else {
            &[
                ("Drop on an anchor", "Join"),
                ("X Y Z", "Lock axis"),
                ("Ctrl", "Invert snap"),
            ]
        }
    }
}

/// The anchors that are shown, and where.
fn markers(view: &View) -> Vec<(Slot, Vec2)> {
    let graph = view.tab.graph();
    let is_shown = |&slot: &Slot| {
        graph[slot].visible
            && (view.shows_other_markers || view.tab.selection().contains(&graph[slot].address))
    };
    let place = |slot: Slot| {
        Some((
            slot,
            view.viewpoint
                .project(graph[slot].world_from_node.translation.into())?,
        ))
    };
    view.tab
        .node_index()
        .anchors(graph)
        .into_iter()
        .filter(is_shown)
        .filter_map(place)
        .collect()
}

fn active_anchor(view: &View) -> Option<Slot> {
    let (graph, slot) = (view.tab.graph(), view.tab.only_selected()?);
    (is_anchor(&graph[slot]) && graph[slot].visible && !graph[slot].locked).then_some(slot)
}

/// The ends of the line that runs from an anchor along its +X, on screen.
fn arm(view: &View, slot: Slot) -> Option<(Vec2, Vec2)> {
    let frame = rigid_frame(view.tab.graph(), slot);
    let origin = frame.translation.into();
    let from = view.viewpoint.project(origin)?;
    let ahead = view
        .viewpoint
        .project(frame.transform_point3(Vec3::X * view.viewpoint.pixel_size(origin) * ARM))?;
    Some((
        from,
        from + (ahead - from).try_normalize()?
            * view.style.px(ARM).max(view.style.hit_radius * 2.5),
    ))
}
