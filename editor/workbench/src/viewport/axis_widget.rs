//! The little axes in the corner. A click on one looks along it, and a drag orbits.

use glam::{Vec2, Vec3, vec2};
use maquette_geom::Color;

use crate::{
    tool::View,
    viewport::painter::{Label, Painter},
};

/// The length of an axis, in logical pixels.
const ARM: f32 = 30.0;
const TIP_RADIUS: f32 = 8.5;
const MARGIN: f32 = 58.0;
/// In a view narrower than this, the camera's controls need the whole of the top edge.
const NARROW: f32 = 400.0;

struct Tip {
    axis: usize,
    direction: Vec3,
    at: Vec2,
    nearness: f32,
}

/// Whether the widget is shown. Over a flat map it would only be in the brush's way.
pub fn is_shown(view: &View) -> bool {
    let is_flat = view.tab.tooling.mode.is_flat() || view.tab.game().is_some();
    !(view.tab.is_camera_steered() || is_flat && view.viewpoint.camera().is_plan())
}

pub fn contains(view: &View, pixel: Vec2) -> bool {
    is_shown(view) && pixel.distance(centre(view)) <= view.style.px(ARM + TIP_RADIUS + 2.0)
}

/// The direction to look from after a click at a pixel. A click on the axis that faces the viewer
/// gives the opposite direction.
pub fn direction_at(view: &View, pixel: Vec2) -> Option<Vec3> {
    tip_at(view, pixel).filter(|_| is_shown(view)).map(|tip| {
        if tip.nearness > 0.999 {
            -tip.direction
        } else {
            tip.direction
        }
    })
}

pub fn paint(view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
    let (style, centre) = (view.style, centre(view));
    let pointer = pointer.filter(|&pointer| contains(view, pointer));
    if pointer.is_some() {
        let (radius, wash) = (style.px(ARM + TIP_RADIUS + 4.0), style.hover.faded(0.08));
        painter.marker(centre, radius, radius, wash, Color::TRANSPARENT);
    }
    let hovered = pointer
        .and_then(|pointer| tip_at(view, pointer))
        .map(|tip| tip.direction);
    for Tip {
        axis,
        direction,
        at,
        ..
    } in tips(view)
    {
        let (color, radius) = (style.axes[axis], style.px(TIP_RADIUS));
        let rim = if hovered == Some(direction) {
            style.hover
        } else {
            color
        };
        if direction[axis] > 0.0 {
            painter.line(centre, at, style.px(2.0), color);
            painter.marker(at, radius, radius, color, rim);
            painter.label(Label::Letter {
                centre: at,
                text: ["X", "Y", "Z"][axis],
                color: style.background,
            });
        } else if pointer.is_some() {
            painter.marker(at, radius * 0.8, radius, style.background, rim);
        }
    }
}

fn centre(view: &View) -> Vec2 {
    let rect = view.viewpoint.rect();
    let inner = rect.expanded(-view.style.px(MARGIN));
    let is_narrow = rect.size().x < view.style.px(NARROW);
    vec2(
        inner.max.x,
        if is_narrow { inner.max.y } else { inner.min.y },
    )
    .round()
}

fn tip_at(view: &View, pixel: Vec2) -> Option<Tip> {
    tips(view)
        .into_iter()
        .rfind(|tip| tip.at.distance(pixel) <= view.style.px(TIP_RADIUS + 2.0))
}

/// The ends of the axes, from back to front.
fn tips(view: &View) -> [Tip; 6] {
    let view_from_world = view.viewpoint.camera().basis().transpose();
    let mut tips = std::array::from_fn(|index| {
        let axis = index % 3;
        let direction = Vec3::AXES[axis] * if index < 3 { -1.0 } else { 1.0 };
        let seen = view_from_world * direction;
        let at = centre(view) + vec2(seen.x, -seen.y) * view.style.px(ARM);
        Tip {
            axis,
            direction,
            at,
            nearness: seen.z,
        }
    });
    tips.sort_by(|a, b| a.nearness.total_cmp(&b.nearness));
    tips
}
