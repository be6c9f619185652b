//! One channel's values as curves. A rotation is shown as the three angles that the inspector has.

use std::sync::Arc;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec4, vec2};
use maquette_scene::{Channel, Easing, Key, Track};
use maquette_workbench::{units::decimal, viewport::painter::Painter};

use super::{
    layout::{Layout, Row, Subject},
    painting::paint_key,
};
use crate::state::{frame_rate, state};

/// The distance between the points of a curve, in logical pixels.
const STEP: f32 = 3.0;
/// With more selected keys than this in view, their handles are left out.
const MOST_HANDLED: usize = 12;
/// How far a slope is followed to convert it between angles and quaternions, in degrees.
const NUDGE: f32 = 0.5;

/// The curves of the track that is shown.
pub struct Plot<'a> {
    pub track: &'a Track,
    /// The values at the bottom and the top.
    pub range: [f32; 2],
    /// The values across the view, each with its X.
    samples: Vec<(f32, Vec4)>,
    top: f32,
    height: f32,
}

/// Something on a curve that can be dragged.
#[derive(Clone, Copy)]
pub struct Point {
    /// The time of its key.
    pub time: f32,
    /// Which of the channel's curves it is on.
    pub curve: usize,
    /// 0 for the handle before the key and 1 for the one after, or `None` for the key itself.
    pub handle: Option<usize>,
    pub at: Vec2,
}

impl<'a> Plot<'a> {
    /// The plot, if the timeline shows curves and has a track for them. A drag holds the range still.
    pub fn new(layout: &Layout<'a>, held_range: Option<[f32; 2]>) -> Option<Self> {
        let tracks = || {
            layout
                .rows
                .iter()
                .filter(|row| matches!(row.subject, Subject::Channel(..)))
                .map(|row| row.tracks[0])
        };
        let asked = layout.view.curve.as_ref();
        let track = (tracks()
            .find(|track| asked.is_some_and(|(target, channel)| track.moves(target, channel))))
        .or_else(|| {
            tracks().find(|track| asked.is_some_and(|(_, channel)| track.channel == *channel))
        })
        .or_else(|| tracks().find(|track| track.channel == Channel::Rotation))
        .or_else(|| {
            layout
                .rows
                .iter()
                .skip(1)
                .find_map(|row| row.tracks.first().copied())
        })
        .filter(|_| layout.view.shows_curves)?;
        let (body, step) = (layout.body, layout.style.px(STEP));
        let mut near = shown(&track.channel, track.keys.first()?.value, Vec4::ZERO);
        let sample = |count: usize| {
            let x = body.min.x + count as f32 * step;
            near = shown(&track.channel, track.value_at(layout.time_at(x)), near);
            (x, near)
        };
        let samples =
            Vec::from_iter((0..=(body.size().x.max(0.0) / step).ceil() as usize).map(sample));
        let values = samples
            .iter()
            .flat_map(|(_, value)| value.to_array().into_iter().take(curve_count(track)));
        let (least, most) = values.fold((f32::MAX, f32::MIN), |(least, most), value| {
            (least.min(value), most.max(value))
        });
        let narrowest = if track.channel == Channel::Rotation {
            20.0
        } else {
            0.2
        };
        let reach = (most - least).max(narrowest) * 0.65;
        let range =
            held_range.unwrap_or([-reach, reach].map(|offset| least.midpoint(most) + offset));
        Some(Self {
            track,
            range,
            samples,
            top: body.min.y,
            height: body.size().y.max(1.0),
        })
    }

    /// How much a value rises for each pixel that it is dragged down.
    pub fn value_per_pixel(&self) -> f32 {
        (self.range[0] - self.range[1]) / self.height
    }

    /// The keys in view, and the handles of those that are selected.
    pub fn points(&self, layout: &Layout) -> Vec<Point> {
        let row = Row {
            subject: Subject::Everything,
            label: "",
            tracks: vec![self.track],
        };
        let selected = layout.marks_among(&row, &state(layout.tab).selected);
        let handled = selected.iter().filter(|_| selected.len() <= MOST_HANDLED);
        let handles = handled.flat_map(|mark| [0, 1].map(|side| (mark.times[0], Some(side))));
        let keys = layout
            .marks(&row)
            .into_iter()
            .chain(selected.iter().copied())
            .flat_map(|mark| self.keys_of(layout, mark.times));
        let on_each_curve = |(time, handle)| {
            (0..curve_count(self.track))
                .filter_map(move |curve| self.point(layout, time, curve, handle))
        };
        keys.map(|time| (time, None))
            .chain(handles)
            .flat_map(on_each_curve)
            .collect()
    }

    /// The place that a script means by `X at 12` for a key, or by `X before 12` or `X after 12` for a handle.
    pub fn locate(&self, layout: &Layout, label: &str) -> Option<Vec2> {
        let [curve, part, frame] = Vec::from_iter(label.split(' ')).try_into().ok()?;
        let curve = ["X", "Y", "Z"]
            .iter()
            .take(curve_count(self.track))
            .position(|&name| name == curve)?;
        let handle = ["before", "after"].iter().position(|&side| side == part);
        let time = frame
            .parse::<f32>()
            .ok()
            .filter(|_| handle.is_some() || part == "at")?
            / frame_rate(layout.tab);
        Some(self.point(layout, time, curve, handle)?.at)
    }

    /// Where the key at a time is on one curve.
    pub fn key_at(&self, layout: &Layout, time: f32, curve: usize) -> Option<Vec2> {
        Some(self.point(layout, time, curve, None)?.at)
    }

    pub fn paint(&self, layout: &Layout, painter: &mut Painter) {
        let (style, count) = (layout.style, curve_count(self.track));
        self.paint_scale(layout, painter);
        let color = |curve: usize| {
            if count == 1 {
                style.anchor
            } else {
                style.axes[curve]
            }
        };
        for curve in 0..count {
            let line = Vec::from_iter(
                self.samples
                    .iter()
                    .map(|&(x, value)| vec2(x, self.y_of(value[curve]))),
            );
            painter.polyline(&without_straight_points(&line), style.px(1.5), color(curve));
        }
        for Point {
            time,
            curve,
            handle,
            at,
        } in self.points(layout)
        {
            let is_selected = state(layout.tab).selected.contains(self.track, time);
            if let Some(key) = handle.and_then(|_| self.key_at(layout, time, curve)) {
                painter.line(key, at, style.px(1.0), color(curve).faded(0.7));
                painter.marker(at, style.px(3.5), f32::MAX, style.handle_fill, color(curve));
            } else if let Some(key) = self.track.keys.at(time) {
                paint_key(
                    layout,
                    at,
                    key.easing,
                    if is_selected {
                        style.selection
                    } else {
                        color(curve)
                    },
                    painter,
                );
            }
        }
    }

    /// The times of the keys in a run that are far enough apart to be drawn.
    fn keys_of(&self, layout: &Layout, [first, last]: [f32; 2]) -> impl Iterator<Item = f32> {
        let gap = layout.row_height * 0.6 * layout.seconds_per_pixel();
        let next = move |time: &f32| {
            self.track
                .keys
                .after(time + gap)
                .next()
                .map(|key| key.time)
                .filter(|&next| next <= last)
        };
        std::iter::successors(Some(first), next)
    }

    fn point(
        &self,
        layout: &Layout,
        time: f32,
        curve: usize,
        handle: Option<usize>,
    ) -> Option<Point> {
        let (keys, x) = (&self.track.keys, layout.x_of(time));
        let key = keys.at(time)?;
        let near = self
            .samples
            .get(self.samples.partition_point(|&(other, _)| other < x))
            .or(self.samples.last())?
            .1;
        let mut value = shown(&self.track.channel, key.value, near);
        let mut reach = 0.0;
        if let Some(side) = handle {
            let (before, after) = (
                keys.back_from(time - Key::SAME_TIME).next(),
                keys.after(key.time).next(),
            );
            let neighbour = [
                before.filter(|before| before.easing.is_curved()),
                after.filter(|_| key.easing.is_curved()),
            ][side]?;
            // A handle is a third of the way to the next key, unless that would put it under its own.
            let third = (neighbour.time - time) / 3.0;
            reach = third
                .abs()
                .max(2.5 * layout.style.hit_radius * layout.seconds_per_pixel())
                .copysign(third);
            value += shown_slope(
                &self.track.channel,
                key.value,
                self.track.slopes_of(key)[side],
                value,
            ) * reach;
        }
        Some(Point {
            time,
            curve,
            handle,
            at: vec2(layout.x_of(time + reach), self.y_of(value[curve])),
        })
    }

    fn paint_scale(&self, layout: &Layout, painter: &mut Painter) {
        let (style, body) = (layout.style, layout.body);
        let least = self.value_per_pixel().abs() * layout.row_height * 1.4;
        let decade = 10_f32.powf(least.log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .into_iter()
            .map(|digit| digit * decade)
            .find(|&step| step >= least)
            .unwrap_or(least);
        let first = (self.range[0] / step).ceil();
        for value in (0..64)
            .map(|count| (first + count as f32) * step)
            .take_while(|&value| value < self.range[1])
        {
            let y = self.y_of(value).round();
            painter.line(
                vec2(body.min.x, y),
                vec2(body.max.x, y),
                1.0,
                style.background.mix(style.text, 0.1),
            );
            let left = vec2(body.max.x - style.px(44.0), y - style.px(7.0));
            painter.text(
                left,
                &describe(&self.track.channel, value),
                style.px(42.0),
                style.text.faded(0.5),
            );
        }
    }

    fn y_of(&self, value: f32) -> f32 {
        self.top + (value - self.range[1]) / self.value_per_pixel()
    }
}

/// A key with one of its curves raised.
pub fn raised(channel: &Channel, key: &Key, curve: usize, amount: f32) -> Key {
    let value = shown(channel, key.value, Vec4::ZERO) + Vec4::AXES[curve] * amount;
    Key {
        value: channel.allowed(stored(channel, value, key.value), None),
        ..key.clone()
    }
}

/// A key of a track with the slope of one curve set, on the sides that are given.
pub fn sloped(track: &Track, key: &Key, curve: usize, sides: &[usize], slope: f32) -> Key {
    let (channel, mut slopes) = (&track.channel, track.slopes_of(key));
    let value = shown(channel, key.value, Vec4::ZERO);
    for &side in sides {
        let mut wanted = shown_slope(channel, key.value, slopes[side], value);
        wanted[curve] = slope;
        let time = NUDGE / wanted.length().max(NUDGE);
        let [before, after] =
            [-time, time].map(|time| stored(channel, value + wanted * time, key.value));
        slopes[side] = (after - before) / (2.0 * time);
    }
    let easing = if key.easing.is_curved() {
        Easing::Bezier
    } else {
        key.easing
    };
    Key {
        slopes: Some(Arc::new(slopes)),
        easing,
        ..key.clone()
    }
}

/// A value of a curve, for people.
pub fn describe(channel: &Channel, value: f32) -> String {
    if *channel == Channel::Rotation {
        decimal(value, 1) + "°"
    } else {
        decimal(value, 3)
    }
}

fn curve_count(track: &Track) -> usize {
    track.channel.width().min(3)
}

/// A value as its curves have it. Of the angles that make one rotation, it takes those nearest to `near`.
fn shown(channel: &Channel, value: Vec4, near: Vec4) -> Vec4 {
    if *channel != Channel::Rotation {
        return value;
    }
    let (z, y, x) = Quat::from_vec4(value.normalize_or(Vec4::W)).to_euler(EulerRot::ZYX);
    let (angles, near) = (Vec3::new(x, y, z).map(f32::to_degrees), near.truncate());
    let [usual, other] = [angles, angles * Vec3::new(1.0, -1.0, 1.0) + 180.0]
        .map(|it| it + ((near - it) / 360.0).round() * 360.0);
    if usual.distance(near) <= other.distance(near) {
        usual
    } else {
        other
    }
    .extend(0.0)
}

/// The opposite of [`shown`]. A rotation gets the sign of `like`.
fn stored(channel: &Channel, shown: Vec4, like: Vec4) -> Vec4 {
    if *channel != Channel::Rotation {
        return shown;
    }
    let radians = shown.map(f32::to_radians);
    let value = Vec4::from(Quat::from_euler(
        EulerRot::ZYX,
        radians.z,
        radians.y,
        radians.x,
    ));
    value * channel.sign_towards(value, like)
}

/// The slopes of a value's curves, which are at `near`.
fn shown_slope(channel: &Channel, value: Vec4, slope: Vec4, near: Vec4) -> Vec4 {
    if *channel != Channel::Rotation {
        return slope;
    }
    let time = NUDGE.to_radians() / slope.length().max(1e-3);
    let [before, after] = [-time, time].map(|time| shown(channel, value + slope * time, near));
    (after - before) / (2.0 * time)
}

/// A line without the points that lie on the way between their neighbours, which most of a flat curve's do.
fn without_straight_points(points: &[Vec2]) -> Vec<Vec2> {
    let mut kept = Vec::from_iter(points.first().copied());
    for pair in points.windows(2).skip(1) {
        let last = kept[kept.len() - 1];
        if (pair[0] - last)
            .normalize_or_zero()
            .perp_dot(pair[1] - last)
            .abs()
            > 0.02
        {
            kept.push(pair[0]);
        }
    }
    kept.extend(points.last());
    kept
}
