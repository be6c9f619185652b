//! Draws the timeline.

use glam::{Vec2, vec2};
use maquette_draw::Icon;
use maquette_geom::{Color, Rect};
use maquette_scene::Easing;
use maquette_workbench::viewport::painter::{Label, Painter};

use super::{
    Pointer,
    curves::Plot,
    layout::{Layout, Mark, Row, Subject},
};
use crate::state::{frame_rate, state};

/// The least distance between the ruler's numbers, in logical pixels.
const NUMBER_SPACING: f32 = 44.0;

pub fn paint(layout: &Layout, pointer: &Pointer, painter: &mut Painter) {
    let (style, body) = (layout.style, layout.body);
    painter.fill(body, style.background);
    paint_grid(layout, painter);
    let plot = Plot::new(layout, pointer.held_range());
    match &plot {
        Some(plot) => plot.paint(layout, painter),
        None => layout
            .shown_rows()
            .for_each(|(row, y)| paint_keys(layout, row, y, painter)),
    }
    if layout.rows[0].tracks.is_empty() {
        let advice = [
            "Click a frame, then move something.",
            "Or press K to key the selection.",
        ];
        let top =
            (body.centre().y - 0.5 * layout.row_height).max(body.min.y + 1.5 * layout.row_height);
        for (row, line) in [0.0, 1.0].into_iter().zip(advice) {
            let at = vec2(body.min.x + style.px(48.0), top + row * layout.row_height);
            painter.text(at, line, body.max.x - at.x, style.text.faded(0.6));
        }
    }
    if let Some(area) = pointer.marquee() {
        painter.fill(area, style.selection.faded(0.12));
        painter.outline(&area.corners(), style.px(1.0), style.selection);
    }
    paint_ruler(layout, painter);
    paint_playhead(layout, painter);
    paint_names(layout, plot.as_ref(), painter);
    if let Some((near, text)) = pointer.readout() {
        painter.label(Label::Readout { near, text });
    }
}

/// A key's shape says how it goes on: a square steps, a diamond is linear, and a disc is a curve.
pub fn paint_key(layout: &Layout, at: Vec2, easing: Easing, color: Color, painter: &mut Painter) {
    let radius = layout.row_height * 0.22;
    match easing {
        Easing::Step => painter.marker(at, radius * 0.9, 0.0, color, color),
        Easing::Linear => painter.polygon(
            &[Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y].map(|way| at + way * radius * 1.25),
            color,
        ),
        Easing::Bezier | Easing::Cubic => painter.marker(at, radius, radius, color, color),
    }
}

/// The frames that have a line and a number.
fn numbered_frames(layout: &Layout) -> impl Iterator<Item = (u64, f32)> {
    let rate = frame_rate(layout.tab);
    let least = layout.style.px(NUMBER_SPACING) * layout.seconds_per_pixel() * rate;
    let steps = (0..12).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u64.pow(power)));
    let step = steps
        .into_iter()
        .find(|&step| step as f32 >= least)
        .unwrap_or(u64::MAX);
    let [first, last] = layout.span.map(|time| (time * rate / step as f32).max(0.0));
    (first.ceil() as u64..=last as u64).map(move |count| {
        (
            count * step,
            layout.x_of((count * step) as f32 / rate).round(),
        )
    })
}

fn paint_grid(layout: &Layout, painter: &mut Painter) {
    let (style, body) = (layout.style, layout.body);
    let columns = |from: f32, to: f32| {
        Rect {
            min: body.min.with_x(from),
            max: body.max.with_x(to),
        }
        .intersection(body)
    };
    let duration = layout
        .current
        .map_or(0.0, |current| current.clip.duration());
    let played = columns(layout.x_of(0.0).round(), layout.x_of(duration).round());
    if !played.is_empty() {
        painter.fill(played, style.background.mix(style.text, 0.04));
    }
    for (_, x) in numbered_frames(layout) {
        painter.fill(
            columns(x, x + style.px(1.0).round()),
            style.background.mix(style.text, 0.1),
        );
    }
}

fn paint_keys(layout: &Layout, row: &Row, y: f32, painter: &mut Painter) {
    let style = layout.style;
    let plain = if matches!(row.subject, Subject::Channel(..)) {
        style.text.mix(style.background, 0.35)
    } else {
        style.text
    };
    if let Some([first, last]) = layout
        .grips()
        .filter(|_| row.subject == Subject::Everything)
    {
        painter.line(first, last, style.px(2.0), style.selection.faded(0.4));
        for grip in [first, last] {
            let size = vec2(style.px(4.0), layout.row_height * 0.7);
            painter.fill(Rect::centred(grip, size).rounded_out(), style.selection);
        }
    }
    let selected = layout.marks_among(row, &state(layout.tab).selected);
    for (marks, color) in [(layout.marks(row), plain), (selected, style.selection)] {
        for Mark { times, easing } in marks {
            match times.map(|time| vec2(layout.x_of(time), y)) {
                [first, last] if first == last => paint_key(layout, first, easing, color, painter),
                [first, last] => painter.line(first, last, layout.row_height * 0.36, color),
            }
        }
    }
    let events = layout
        .current
        .iter()
        .flat_map(|current| &current.clip.events)
        .filter(|_| row.subject == Subject::Events);
    let mut events = events
        .filter(|event| (layout.span[0]..layout.span[1]).contains(&event.time))
        .peekable();
    while let Some(event) = events.next() {
        let at = vec2(layout.x_of(event.time), y);
        painter.icon(at + Vec2::X * style.px(5.0), Icon::Flag, style.anchor);
        // One flag stands for all the events under it.
        while events
            .next_if(|next| layout.x_of(next.time) < at.x + style.px(4.0))
            .is_some()
        {}
        let (left, end) = (
            at.x + style.px(16.0),
            events
                .peek()
                .map_or(layout.body.max.x, |next| layout.x_of(next.time)),
        );
        painter.text(
            at.with_x(left),
            &event.name,
            end - left - style.px(4.0),
            style.anchor,
        );
    }
}

fn paint_ruler(layout: &Layout, painter: &mut Painter) {
    let (style, ruler) = (layout.style, layout.ruler);
    painter.fill(ruler, style.background.mix(style.text, 0.08));
    for (frame, x) in numbered_frames(layout) {
        painter.text(
            vec2(x + style.px(3.0), ruler.centre().y),
            &frame.to_string(),
            f32::MAX,
            style.text.faded(0.65),
        );
    }
}

fn paint_playhead(layout: &Layout, painter: &mut Painter) {
    let (style, x) = (layout.style, layout.x_of(state(layout.tab).time).round());
    let (top, reach) = (layout.ruler.min.y, layout.row_height * 0.3);
    if (layout.body.min.x..=layout.body.max.x).contains(&x) {
        let width = style.px(1.0).round();
        painter.fill(
            Rect {
                min: vec2(x - width, top),
                max: vec2(x + width, layout.body.max.y),
            },
            style.axes[2],
        );
        painter.polygon(
            &[
                vec2(x - reach, top),
                vec2(x + reach, top),
                vec2(x, top + reach * 1.4),
            ],
            style.axes[2],
        );
    }
}

fn paint_names(layout: &Layout, plot: Option<&Plot>, painter: &mut Painter) {
    let (style, names) = (layout.style, layout.names);
    let panel = style.background.mix(style.text, 0.05);
    painter.fill(
        Rect {
            min: names.min.with_y(layout.ruler.min.y),
            max: names.max,
        },
        panel,
    );
    let time = format!("{:.2} s", state(layout.tab).time);
    painter.text(
        vec2(names.min.x + style.px(10.0), layout.ruler.centre().y),
        &time,
        names.size().x,
        style.text.faded(0.65),
    );
    for (row, y) in layout.shown_rows() {
        let (indent, is_lit) = match row.subject {
            Subject::Node(address) => (
                10.0,
                plot.is_none() && layout.tab.selection().contains(address),
            ),
            Subject::Channel(address, channel) => (
                24.0,
                plot.is_some_and(|plot| plot.track.moves(address, channel)),
            ),
            Subject::Everything | Subject::Events => (10.0, false),
        };
        if is_lit {
            let rect = Rect::centred(
                names.centre().with_y(y),
                vec2(names.size().x, layout.row_height),
            );
            painter.fill(rect, panel.mix(style.axes[2], 0.3));
        }
        let color = if matches!(row.subject, Subject::Node(_)) || is_lit {
            style.text
        } else {
            style.text.faded(0.7)
        };
        painter.text(
            vec2(names.min.x + style.px(indent), y),
            row.label,
            names.size().x - style.px(indent + 8.0),
            color,
        );
    }
    if layout.most_scroll() > 0.0 {
        let per_row = names.size().y / layout.rows.len() as f32;
        let length = (names.size().y - layout.most_scroll() * per_row).max(style.px(12.0));
        let top = names.min.y
            + (names.size().y - length) * (layout.view.scroll / layout.most_scroll()).min(1.0);
        let thumb = Rect::new(
            vec2(names.max.x - style.px(4.0), top),
            vec2(style.px(3.0), length),
        );
        painter.fill(thumb.rounded_out(), style.text.faded(0.3));
    }
}
