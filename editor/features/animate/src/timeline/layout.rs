//! Where the rows, the times and the keys of the timeline are.

use glam::{Vec2, vec2};
use maquette_animation::KeySet;
use maquette_geom::Rect;
use maquette_scene::{Address, Channel, Easing, Key, Slot, Track};
use maquette_workbench::{Workbench, tab::Tab, viewport::style::ViewportStyle};
use rustc_hash::FxHashMap;

use super::{Pointer, TimelineView};
use crate::state::{Current, frame_rate, state};

/// The least time that the whole clip's view shows, in seconds, so that a new clip has room to grow.
const LEAST_SHOWN: f32 = 2.0;
/// The most selected nodes that get rows although they have no keys.
const MOST_UNKEYED: usize = 16;
/// Keys that are closer than this many logical pixels are drawn as one bar.
const CROWDED: f32 = 5.0;

pub struct Layout<'a> {
    pub tab: &'a Tab,
    pub current: Option<&'a Current>,
    pub style: &'a ViewportStyle,
    pub view: &'a TimelineView,
    /// The column of names, under the ruler.
    pub names: Rect,
    pub ruler: Rect,
    /// Where the keys or the curves are.
    pub body: Rect,
    pub row_height: f32,
    /// The times at the body's two sides.
    pub span: [f32; 2],
    pub rows: Vec<Row<'a>>,
}

pub struct Row<'a> {
    pub subject: Subject<'a>,
    pub label: &'a str,
    pub tracks: Vec<&'a Track>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Subject<'a> {
    Everything,
    Events,
    Node(&'a Address),
    Channel(&'a Address, &'a Channel),
}

/// One key, or a run of keys that are too close to tell apart.
#[derive(Clone, Copy)]
pub struct Mark {
    pub times: [f32; 2],
    pub easing: Easing,
}

impl<'a> Layout<'a> {
    pub fn new(bench: &'a Workbench, tab: &'a Tab, current: Option<&'a Current>) -> Self {
        let (canvas, style, view) = (
            bench.state::<Pointer>().canvas,
            &bench.style,
            &state(tab).view,
        );
        let row_height = (style.hit_radius * 1.25 + style.px(10.0)).round();
        let corner = canvas.min
            + vec2(
                (row_height * 8.0).min(canvas.size().x * 0.3).round(),
                row_height,
            );
        let end = current
            .map_or(0.0, |current| current.clip.duration())
            .max(state(tab).time)
            .max(LEAST_SHOWN);
        let (fitted, id) = (&state(tab).fitted, current.map(|current| current.id));
        let kept = fitted
            .get()
            .filter(|&(clip, old)| Some(clip) == id && end < 1.1 * old);
        let end = kept.map_or(end, |(_, old)| old);
        fitted.set(id.map(|id| (id, end)));
        Self {
            tab,
            current,
            style,
            view,
            names: Rect {
                min: canvas.min.with_y(corner.y),
                max: canvas.max.with_x(corner.x),
            },
            ruler: Rect {
                min: corner.with_y(canvas.min.y),
                max: canvas.max.with_y(corner.y),
            },
            body: Rect {
                min: corner,
                max: canvas.max,
            },
            row_height,
            span: view.span.unwrap_or([-0.04 * end, 1.12 * end]),
            rows: rows(tab, current),
        }
    }

    pub fn x_of(&self, time: f32) -> f32 {
        self.body.min.x + (time - self.span[0]) / self.seconds_per_pixel()
    }

    pub fn time_at(&self, x: f32) -> f32 {
        self.span[0] + (x - self.body.min.x) * self.seconds_per_pixel()
    }

    pub fn seconds_per_pixel(&self) -> f32 {
        (self.span[1] - self.span[0]) / self.body.size().x.max(1.0)
    }

    /// The time of the frame that is nearest to a time, and not before the start.
    pub fn on_frame(&self, time: f32) -> f32 {
        let rate = frame_rate(self.tab);
        (time * rate).round().max(0.0) / rate
    }

    /// The most rows that can be scrolled out.
    pub fn most_scroll(&self) -> f32 {
        (self.rows.len() as f32 - (self.body.size().y / self.row_height).floor()).max(0.0)
    }

    /// The rows in view, each with the height of its middle. The first row is never scrolled out.
    pub fn shown_rows(&self) -> impl Iterator<Item = (&Row<'a>, f32)> {
        let scrolled = self
            .rows
            .iter()
            .skip(1 + self.view.scroll.min(self.most_scroll()).round() as usize);
        let heights = (0..).map(|place| self.body.min.y + (place as f32 + 0.5) * self.row_height);
        let rows = self.rows.first().into_iter().chain(scrolled).zip(heights);
        rows.take_while(|&(_, y)| y - self.row_height / 2.0 < self.body.max.y)
    }

    pub fn row_at(&self, y: f32) -> Option<&Row<'a>> {
        self.shown_rows()
            .find(|(_, middle)| (y - middle).abs() <= self.row_height / 2.0)
            .map(|(row, _)| row)
    }

    /// The marks of a row's keys that are in view.
    pub fn marks(&self, row: &Row) -> Vec<Mark> {
        self.marks_of(row, |track, time| track.keys.after(time).next())
    }

    /// The marks of those among them that are in a set.
    pub fn marks_among(&self, row: &Row, keys: &KeySet) -> Vec<Mark> {
        self.marks_of(row, |track, time| {
            let times = keys.times_in(track);
            times[times.partition_point(|&other| other <= time)..]
                .iter()
                .find_map(|&time| track.keys.at(time))
        })
    }

    /// The time of the key of a row that is nearest to a place, if one is within reach.
    pub fn key_near(&self, row: &Row, x: f32) -> Option<f32> {
        let time = self.time_at(x);
        let around = row.tracks.iter().flat_map(|track| {
            [
                track.keys.back_from(time).next(),
                track.keys.after(time).next(),
            ]
        });
        self.nearest(around.flatten().map(|key| key.time), x)
    }

    /// The one of some times that is nearest to a place, if one is within reach.
    pub fn nearest(&self, times: impl Iterator<Item = f32>, x: f32) -> Option<f32> {
        let distance = |time: f32| (self.x_of(time) - x).abs();
        times
            .filter(|&time| distance(time) <= self.style.hit_radius)
            .min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
    }

    /// Where the two grips that stretch the selected keys are, in the first row.
    pub fn grips(&self) -> Option<[Vec2; 2]> {
        let [first, last] = state(self.tab)
            .selected
            .span_in(&self.current?.clip)
            .filter(|[first, last]| first < last)?;
        let (gap, y) = (
            self.style.hit_radius + self.style.px(6.0),
            self.body.min.y + self.row_height / 2.0,
        );
        Some([
            vec2(self.x_of(first) - gap, y),
            vec2(self.x_of(last) + gap, y),
        ])
    }

    /// The place that a script means by `Frame 12` on the ruler, by `Head at 12` on a row, or by `Keys end`.
    pub fn locate(&self, label: &str) -> Option<Vec2> {
        let x_of = |frame: &str| Some(self.x_of(frame.parse::<f32>().ok()? / frame_rate(self.tab)));
        if let Some(frame) = label.strip_prefix("Frame ") {
            return Some(vec2(x_of(frame)?, self.ruler.centre().y));
        }
        if let Some(end) = ["Keys start", "Keys end"]
            .iter()
            .position(|&grip| grip == label)
        {
            return Some(self.grips()?[end]);
        }
        let (name, frame) = label.rsplit_once(" at ")?;
        let (_, y) = self.shown_rows().find(|(row, _)| row.label == name)?;
        Some(vec2(x_of(frame)?, y))
    }

    /// It looks for one key in each narrow column, so it costs what the view is wide and not what the clip is long.
    /// `next` finds a track's first key after a time.
    fn marks_of(
        &self,
        row: &Row,
        next: impl for<'t> Fn(&'t Track, f32) -> Option<&'t Key>,
    ) -> Vec<Mark> {
        let width = self.style.px(CROWDED) * self.seconds_per_pixel();
        let count = (self.body.size().x / self.style.px(CROWDED))
            .ceil()
            .max(0.0) as usize;
        let mut columns: Vec<Option<&Key>> = vec![None; count];
        for track in &row.tracks {
            let mut start = 0;
            while let Some(empty) = columns
                .iter()
                .skip(start)
                .position(Option::is_none)
                .map(|offset| start + offset)
                && let Some(key) = next(track, (self.span[0] + empty as f32 * width).next_down())
            {
                let column = (((key.time - self.span[0]) / width) as usize).max(empty);
                columns
                    .get_mut(column)
                    .into_iter()
                    .for_each(|slot| _ = slot.get_or_insert(key));
                start = column.saturating_add(1);
            }
        }
        let keys = Vec::from_iter(columns.into_iter().flatten());
        let runs = keys.chunk_by(|a, b| b.time - a.time < 1.7 * width);
        runs.map(|run| Mark {
            times: [run[0].time, run[run.len() - 1].time],
            easing: run[0].easing,
        })
        .collect()
    }
}

/// A row for the whole clip, one for its events, and one for each node that has keys or is selected. The selected
/// nodes come first, so that they are in sight, and have a row for each channel.
fn rows<'a>(tab: &'a Tab, current: Option<&'a Current>) -> Vec<Row<'a>> {
    let (graph, clip) = (tab.graph(), current.map(|current| &*current.clip));
    let mut by_node = FxHashMap::<Slot, Vec<&Track>>::default();
    for track in clip.into_iter().flat_map(|clip| &clip.tracks) {
        graph
            .find(&track.target)
            .into_iter()
            .for_each(|slot| by_node.entry(slot).or_default().push(track));
    }
    let mut rows = vec![Row {
        subject: Subject::Everything,
        label: "All keys",
        tracks: by_node.values().flatten().copied().collect(),
    }];
    if clip.is_some_and(|clip| !clip.events.is_empty()) {
        rows.push(Row {
            subject: Subject::Events,
            label: "Events",
            tracks: Vec::new(),
        });
    }
    for slot in tab
        .selection()
        .iter()
        .take(MOST_UNKEYED)
        .filter_map(|address| graph.find(address))
    {
        by_node.entry(slot).or_default();
    }
    let is_selected = |slot: Slot| tab.selection().contains(&graph[slot].address);
    let mut nodes = Vec::from_iter(by_node);
    nodes.sort_by_key(|&(slot, _)| (!is_selected(slot), graph[slot].rank));
    for (slot, mut tracks) in nodes {
        let (address, name) = (&graph[slot].address, &graph[slot].node.name);
        tracks.sort_by_key(|track| &track.channel);
        rows.push(Row {
            subject: Subject::Node(address),
            label: name,
            tracks: tracks.clone(),
        });
        rows.extend(
            tracks
                .into_iter()
                .filter(|_| is_selected(slot))
                .map(|track| Row {
                    subject: Subject::Channel(address, &track.channel),
                    label: track.channel.title(),
                    tracks: vec![track],
                }),
        );
    }
    rows
}
