//! Selecting everything that a box touches.

use glam::{Affine3A, Vec2};
use maquette_geom::Rect;
use maquette_scene::{Graph, Slot};

use crate::{
    command::AnyCommand,
    commands::select::Select,
    objects::model_owner,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    viewport::{overlay::selection_and_hover, painter::Painter},
};

/// The tool that starts a box selection anywhere, even on top of an object.
pub struct BoxSelect;

impl Tool for BoxSelect {
    fn title(&self) -> &'static str {
        "Box Select"
    }

    fn begin(&self, _: &View, press: &Press, _: &mut Vec<AnyCommand>) -> Option<Box<dyn Gesture>> {
        Some(begin(press, boxed_nodes))
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        selection_and_hover(view, pointer, painter);
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Click", "Select"), ("Drag", "Box select")]
    }
}

/// How a box's contents combine with the existing selection.
pub enum Combine {
    Replace,
    Add,
    Remove,
}

/// Makes the command that selects what is in a box.
type Pick = fn(&View, Rect, Combine) -> AnyCommand;

pub fn begin(press: &Press, pick: Pick) -> Box<dyn Gesture> {
    Box::new(Marquee {
        start: press.at,
        pick,
    })
}

/// Selects whatever a box touches.
pub fn boxed_nodes(view: &View, area: Rect, combine: Combine) -> AnyCommand {
    boxed_among(view, area, combine, |_| true)
}

/// Selects what a box touches in rooms, and leaves out the rooms themselves.
pub fn boxed_contents(view: &View, area: Rect, combine: Combine) -> AnyCommand {
    boxed_among(view, area, combine, |slot| {
        !is_room_itself(view.tab.graph(), slot)
    })
}

/// Whether a node is a room, or a part of one that is too large to be a thing standing in it.
pub fn is_room_itself(graph: &Graph, slot: Slot) -> bool {
    let span = |slot| {
        graph
            .extent(slot, Affine3A::IDENTITY)
            .size()
            .truncate()
            .length()
    };
    let is_room = |&slot: &Slot| slot != Slot::ROOT && graph[slot].node.room.is_some();
    is_room(&slot)
        || graph[slot].node.class().is_none()
            && graph
                .ancestors(slot)
                .find(is_room)
                .is_some_and(|room| span(slot) > 0.5 * span(room))
}

fn boxed_among(
    view: &View,
    area: Rect,
    combine: Combine,
    is_wanted: impl Fn(Slot) -> bool,
) -> AnyCommand {
    let graph = view.tab.graph();
    let touched = graph.touching(&view.viewpoint, area).into_iter();
    let is_boxed = |slot: &Slot| {
        let origin = view
            .viewpoint
            .project(graph[*slot].world_from_node.translation.into());
        !graph[*slot].locked && origin.is_some_and(|origin| area.contains(origin))
    };
    let boxed = match view.tab.tooling.mode.pickable(view.tab) {
        Some(pickable) => pickable
            .into_iter()
            .filter(is_boxed)
            .map(|slot| graph[slot].address.clone())
            .collect(),
        None => touched
            .filter(|&slot| !graph[slot].locked && graph[slot].node.tiles().is_none())
            .filter_map(|slot| graph.find(&graph[slot].address.outermost().into()))
            .map(|slot| model_owner(graph, slot))
            .filter(|&slot| is_wanted(slot))
            .map(|slot| graph[slot].address.clone())
            .collect(),
    };
    match combine {
        Combine::Replace => Select::Only(boxed).into(),
        Combine::Add => Select::Add(boxed).into(),
        Combine::Remove => Select::Remove(boxed).into(),
    }
}

struct Marquee {
    start: Vec2,
    pick: Pick,
}

impl Marquee {
    fn area(&self, view: &View, input: &DragInput) -> Rect {
        Rect::from_points([self.start, input.pointer])
            .expanded(0.5)
            .intersection(view.viewpoint.rect())
    }
}

impl Gesture for Marquee {
    fn update(&mut self, _: &View, _: &DragInput) -> Option<AnyCommand> {
        None
    }

    fn finish(&self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let combine = match (input.modifiers.shift, input.modifiers.ctrl) {
            (_, true) => Combine::Remove,
            (true, _) => Combine::Add,
            _ => Combine::Replace,
        };
        Some((self.pick)(view, self.area(view, input), combine))
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        let area = self.area(view, input).rounded_out();
        painter.fill(area, view.style.selection.faded(0.08));
        painter.outline(
            &area.expanded(-0.5).corners(),
            view.style.px(1.0),
            view.style.selection,
        );
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Shift", "Add"), ("Ctrl", "Remove")]
    }
}
