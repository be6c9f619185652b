//! The wires between a puzzle's plates and doors, which are shown with every tool of Arrange and
//! Layout modes.
//!
//! A wire is not stored. There is one from each plate to each door of its group, so dragging one
//! changes a group.

use glam::{Vec2, Vec3};
use maquette_geom::Color;
use maquette_puzzle::{
    PieceKind,
    documents::{group_of, piece_of},
};
use maquette_scene::{Address, Slot};
use maquette_workbench::{
    command::AnyCommand,
    commands::steps::revise,
    modes::arrange::ArrangeMode,
    tool::{DragInput, Gesture, Hint, View},
    tools::handle::{Handle, HandleId, Shape},
    viewport::painter::Painter,
};

use crate::{
    edits::TileEdit,
    mode::TileMode,
    state::{active_level, entities_of},
};

/// In cells smaller than this many logical pixels, there is no room for a handle.
const SMALLEST_CELL: f32 = 24.0;
const MOST_WIRES: usize = 400;

/// A plate or a door.
#[derive(Clone)]
struct End {
    slot: Slot,
    address: Address,
    is_plate: bool,
    /// The signal group. A locked door has none.
    group: Option<i32>,
    middle: Vec2,
    /// The corner at which the wires of the plate or the door meet.
    port: Vec2,
}

/// Drags the loose end of a wire.
struct Wiring {
    ends: Vec<End>,
    fixed: End,
    /// The door that the loose end was pulled off, if any.
    freed: Option<End>,
}

pub fn handles(view: &View, out: &mut Vec<Handle>) {
    let ends = ends(view);
    if ends
        .first()
        .is_none_or(|end| end.middle.distance(end.port) * 2.0 < view.style.px(SMALLEST_CELL))
    {
        return;
    }
    for (plate, door) in wires(&ends) {
        out.push(Handle::new(
            HandleId::Wire(plate.slot, door.slot),
            Shape::Pip(wire_points(plate.port, door.port)[8]),
            color(view, plate.group),
        ));
    }
    for end in &ends {
        out.push(Handle {
            is_selected: end.group.is_some(),
            ..Handle::new(
                HandleId::Port(end.slot),
                Shape::Bead(end.port),
                color(view, end.group),
            )
        });
    }
}

/// Starts a drag. From a port it draws a new wire, and from a wire it pulls that off its door.
pub fn grab(view: &View, handle_id: HandleId) -> Option<Box<dyn Gesture>> {
    let ends = ends(view);
    let end = |slot| ends.iter().find(|end| end.slot == slot).cloned();
    let (fixed, freed) = match handle_id {
        HandleId::Port(slot) => (end(slot)?, None),
        HandleId::Wire(plate, door) => (end(plate)?, end(door)),
        _ => return None,
    };
    Some(Box::new(Wiring { ends, fixed, freed }))
}

pub fn paint(view: &View, painter: &mut Painter) {
    for (plate, door) in wires(&ends(view)) {
        paint_wire(
            view,
            plate.port,
            door.port,
            color(view, plate.group),
            painter,
        );
    }
}

impl Wiring {
    fn target(&self, pointer: Vec2) -> Option<&End> {
        let is_under = |end: &&End| {
            (pointer - end.middle).abs().max_element()
                <= (end.port - end.middle).abs().max_element() * 1.5
        };
        let near = self
            .ends
            .iter()
            .filter(|end| end.slot != self.fixed.slot)
            .filter(is_under);
        near.min_by(|a, b| {
            a.middle
                .distance(pointer)
                .total_cmp(&b.middle.distance(pointer))
        })
    }

    fn changes(&self, pointer: Vec2) -> Vec<(Address, i32)> {
        let unused = (1..)
            .find(|&group| self.ends.iter().all(|end| end.group != Some(group)))
            .unwrap_or(1);
        let target = self.target(pointer);
        let freed = self
            .freed
            .as_ref()
            .filter(|freed| target.is_none_or(|target| target.slot != freed.slot));
        // The door keeps any other plates that it has, so then it is this plate that leaves the group.
        let is_fellow = |end: &End| {
            end.is_plate && end.slot != self.fixed.slot && end.group == self.fixed.group
        };
        let (mut fixed, mut changes) = (self.fixed.clone(), Vec::new());
        match freed {
            Some(_) if self.ends.iter().any(is_fellow) => {
                fixed.group = target.and_then(|target| target.group).or(Some(unused));
                changes.push((fixed.address.clone(), unused));
            }
            Some(door) => changes.push((door.address.clone(), unused)),
            None => {}
        }
        if let Some(target) = target {
            // A door takes its plate's group, whichever end the drag began at.
            let (leader, follower) = if target.is_plate && !fixed.is_plate {
                (target, &fixed)
            } else {
                (&fixed, target)
            };
            let group = leader.group.or(follower.group).unwrap_or(unused);
            changes.extend([leader, follower].map(|end| (end.address.clone(), group)));
        }
        changes
    }
}

impl Gesture for Wiring {
    fn update(&mut self, _: &View, input: &DragInput) -> Option<AnyCommand> {
        Some(revise(TileEdit::Wire(self.changes(input.pointer))))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        if self.target(input.pointer).is_some() {
            return Some(format!("Group {}", self.changes(input.pointer).last()?.1));
        }
        paint_wire(
            view,
            self.fixed.port,
            input.pointer,
            color(view, self.fixed.group),
            painter,
        );
        self.freed.as_ref().map(|_| "Cut".to_owned())
    }

    fn shows_handles(&self) -> bool {
        true
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drop on a door or a plate", "Join its group")]
    }
}

/// The plates and doors of the level being worked on, or nothing unless it has both.
fn ends(view: &View) -> Vec<End> {
    let tab = view.tab;
    if !(tab.tooling.mode.is::<ArrangeMode>() || tab.tooling.mode.is::<TileMode>())
        || tab.preview.is_some()
        || tab.node_index().entities().next().is_none()
    {
        return Vec::new();
    }
    let corner = Vec3::new(0.375, 0.375, 0.0) * tab.document().piece_grid().metres();
    let ends = Vec::from_iter(
        entities_of(tab, active_level(tab))
            .into_iter()
            .filter(|placed| placed.visible)
            .filter_map(|placed| {
                let kind = piece_of(&placed.node).filter(|kind| {
                    matches!(
                        kind,
                        PieceKind::Plate { .. }
                            | PieceKind::Door { .. }
                            | PieceKind::SecretDoor { .. }
                    )
                })?;
                let [middle, port] = [Vec3::ZERO, corner].map(|at| {
                    view.viewpoint
                        .project(placed.world_from_node.transform_point3(at))
                });
                let is_plate = matches!(kind, PieceKind::Plate { .. });
                Some(End {
                    slot: tab.graph().find(&placed.address)?,
                    address: placed.address.clone(),
                    is_plate,
                    group: group_of(&kind),
                    middle: middle?,
                    port: port?,
                })
            }),
    );
    if ends.iter().all(|end| end.is_plate) || ends.iter().all(|end| !end.is_plate) {
        Vec::new()
    } else {
        ends
    }
}

fn wires(ends: &[End]) -> impl Iterator<Item = (&End, &End)> {
    let doors_of = |plate: &End| {
        let group = plate.group;
        ends.iter()
            .filter(move |door| !door.is_plate && door.group == group)
    };
    ends.iter()
        .filter(|end| end.is_plate)
        .flat_map(move |plate| doors_of(plate).map(move |door| (plate, door)))
        .take(MOST_WIRES)
}

fn color(view: &View, group: Option<i32>) -> Color {
    let style = view.style;
    let colors = [
        style.twist,
        style.hand_target,
        style.anchor,
        style.axes[1],
        style.axes[0],
        style.axes[2],
        style.selection,
    ];
    group.map_or(style.origin.faded(0.7), |group| {
        colors[group.rem_euclid(colors.len() as i32) as usize]
    })
}

/// The points of a wire. It is an arch, so that a wire along a row does not run through every port
/// in it.
fn wire_points(from: Vec2, to: Vec2) -> [Vec2; 17] {
    let rise = (to - from).perp() * 0.12;
    let rise = if rise.y > 0.0 { -rise } else { rise };
    std::array::from_fn(|step| {
        let along = step as f32 / 16.0;
        from.lerp(to, along) + rise * 4.0 * along * (1.0 - along)
    })
}

fn paint_wire(view: &View, from: Vec2, to: Vec2, color: Color, painter: &mut Painter) {
    painter.polyline(
        &wire_points(from, to),
        view.style.px(4.0),
        view.style.handle_fill,
    );
    painter.polyline(&wire_points(from, to), view.style.px(2.0), color);
}
