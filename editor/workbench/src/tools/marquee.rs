//! Selecting everything that a box touches.

use glam::Vec2;
use maquette_geom::Rect;

use super::{DragInput, Gesture, Hint, Press, Tool};
use crate::{
    commands::{Command, Select},
    objects::wearer_of,
    viewport::{Painter, View},
};

/// Boxes from anywhere, even from on top of an object.
pub struct BoxSelect;

impl Tool for BoxSelect {
    fn title(&self) -> &'static str {
        "Box Select"
    }

    fn begin(&self, _: &View, press: &Press, _: &mut Vec<Command>) -> Option<Box<dyn Gesture>> {
        Some(begin(press, boxed_nodes))
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[("Click", "Select"), ("Drag", "Box select")]
    }
}

/// What a box does to the selection that there was.
pub enum Combine {
    Replace,
    Add,
    Remove,
}

/// Makes the command that selects what is in a box.
type Pick = fn(&View, Rect, Combine) -> Command;

pub fn begin(press: &Press, pick: Pick) -> Box<dyn Gesture> {
    Box::new(Marquee {
        start: press.at,
        pick,
    })
}

pub fn boxed_nodes(view: &View, area: Rect, combine: Combine) -> Command {
    let graph = view.tab.graph();
    let touched = graph.touching(&view.viewpoint, area).into_iter();
    let boxed = touched
        .filter(|&slot| !graph[slot].locked && graph[slot].node.tiles().is_none())
        .filter_map(|slot| graph.find(&graph[slot].address.outermost().into()))
        .map(|slot| graph[wearer_of(graph, slot)].address.clone())
        .collect();
    Command::Select(match combine {
        Combine::Replace => Select::Only(boxed),
        Combine::Add => Select::Add(boxed),
        Combine::Remove => Select::Remove(boxed),
    })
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
    fn update(&mut self, _: &View, _: &DragInput) -> Option<Command> {
        None
    }

    fn finish(&self, view: &View, input: &DragInput) -> Command {
        let combine = match (input.modifiers.shift, input.modifiers.ctrl) {
            (_, true) => Combine::Remove,
            (true, _) => Combine::Add,
            _ => Combine::Replace,
        };
        (self.pick)(view, self.area(view, input), combine)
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
