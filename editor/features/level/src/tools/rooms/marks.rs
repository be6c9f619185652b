//! What is drawn over rooms: open hooks, overlaps and visibility links.

use glam::Vec3;
use maquette_geom::Color;
use maquette_workbench::{
    tool::View,
    viewport::painter::{Label, Painter},
};

use crate::rooms::{
    index::{room_of, room_plan},
    plan::PlannedRoom,
    state::RoomModeState,
};

/// Past this many rooms, only the selected one has its links and its name drawn.
const MOST_LINKED: usize = 40;

/// Draws an arrow out of each open hook, and a red patch where rooms overlap.
pub fn paint_hooks_and_overlaps(view: &View, painter: &mut Painter) {
    let (plan, style) = (room_plan(view.tab), view.style);
    for (_, hook) in &plan.open {
        let aside = hook.outward.cross(Vec3::Z) * 0.7;
        let base = hook.at + hook.outward * 0.2;
        patch(
            view,
            &[base + aside, base + hook.outward, base - aside],
            style.anchor,
            painter,
        );
    }
    for &[a, b] in &plan.overlaps {
        if let Some(area) = plan
            .room(a)
            .zip(plan.room(b))
            .and_then(|(a, b)| a.footprint.shared_area(&b.footprint))
        {
            let (low, high) = (area.min, area.max.with_z(area.min.z));
            patch(
                view,
                &[low, low.with_x(high.x), high, low.with_y(high.y)],
                style.axes[0],
                painter,
            );
        }
    }
}

/// Draws a line for each visibility link, with those of the selected room highlighted. A one-way
/// link is red.
pub fn paint_links(view: &View, painter: &mut Painter) {
    let (tab, style) = (view.tab, view.style);
    if !tab.state::<RoomModeState>().shown.has_links {
        return;
    }
    let (plan, chosen) = (
        room_plan(tab),
        tab.selection()
            .active()
            .and_then(|address| room_of(tab, address)),
    );
    let middle = |room: &PlannedRoom| room.footprint.bounds.centre() + Vec3::Z;
    let shows_all = plan.rooms.len() <= MOST_LINKED
        && !(tab.state::<RoomModeState>().previews && chosen.is_some());
    let shown = || {
        plan.rooms
            .iter()
            .filter(|room| shows_all || Some(room.id) == chosen)
    };
    for room in shown() {
        for other in room.sees.iter().filter_map(|&id| plan.room(id)) {
            let is_chosen = chosen == Some(room.id) || chosen == Some(other.id);
            let color = match other.sees.contains(&room.id) {
                false => style.axes[0],
                true if is_chosen => style.selection,
                true if room.id < other.id => style.axes[1],
                true => continue,
            };
            painter.world_line(
                middle(room),
                middle(other),
                style.px(if is_chosen { 2.5 } else { 1.5 }),
                color,
            );
        }
    }
    for room in shown() {
        if let Some(at) = view
            .viewpoint
            .project(middle(room))
            .filter(|&at| view.viewpoint.rect().contains(at))
        {
            painter.marker(
                at,
                style.handle_radius,
                f32::MAX,
                style.handle_fill,
                style.axes[1],
            );
            let left = at.with_x(at.x + style.handle_radius * 2.0);
            painter.label(Label::Name {
                left,
                text: room.name.clone(),
                color: style.text,
            });
        }
    }
}

fn patch(view: &View, corners: &[Vec3], color: Color, painter: &mut Painter) {
    let projected = corners.iter().map(|&corner| view.viewpoint.project(corner));
    if let Some(corners) = projected.collect::<Option<Vec<_>>>() {
        painter.polygon(&corners, color.faded(0.4));
        painter.outline(&corners, view.style.line_width, color);
    }
}
