//! The pointer and the keys on the timeline.
//!
//! As in a viewport, a drag works from what it took hold of at the press, and revises one step.

use glam::{Vec2, vec2};
use maquette_animation::KeySet;
use maquette_geom::Rect;
use maquette_scene::{Clip, Track};
use maquette_ui::{Button, Event, Key, Modifiers, Routed, Scroll};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        select::Select,
        steps::{Commit, RollBack, revise},
    },
    hooks::{AppHook, Input},
    units::decimal,
    viewport::navigation::DRAG_THRESHOLD,
    workbench::Request,
};

use super::{
    CANVAS, FitTimeline, MENU, SetView, Timeline, TimelineView,
    curves::{self, Plot, Point},
    layout::{Layout, Subject},
};
use crate::{
    keys::{SelectKeys, Selected},
    state::{Current, animating, current, frame_rate, state},
    transport::{GoTo, Play, Step},
};

/// The narrowest and the widest view, in seconds.
const SPANS: [f32; 2] = [0.05, Clip::LONGEST];

/// The pointer over the timeline, and what it is doing there.
#[derive(Default)]
pub struct Pointer {
    /// Where the timeline was last shown.
    pub canvas: Rect,
    at: Vec2,
    drag: Option<Drag>,
}

struct Drag {
    held: Held,
    from: Vec2,
    /// Whether the pointer has gone far enough for this not to be a click.
    has_moved: bool,
    /// The view at the press. The times that it shows are held still until the release.
    view: TimelineView,
    span: [f32; 2],
    /// The range of the curves at the press, which is held too.
    range: Option<[f32; 2]>,
    readout: Option<String>,
}

/// What a drag has taken hold of.
enum Held {
    Playhead,
    View,
    /// The column of names, which a finger scrolls.
    Names,
    /// It selects what it encloses, besides these.
    Marquee(KeySet),
    /// The selected keys, by the one at this time and, on curves, by one curve.
    Keys(Selected, f32, Option<usize>),
    /// One end of the selected keys.
    Grip(Selected, usize),
    Handle(Selected, Point),
    Event(Current, usize),
}

impl Pointer {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn held_range(&self) -> Option<[f32; 2]> {
        self.drag.as_ref()?.range
    }

    pub(super) fn marquee(&self) -> Option<Rect> {
        let drag = self
            .drag
            .as_ref()
            .filter(|drag| drag.has_moved && matches!(drag.held, Held::Marquee(_)))?;
        Some(Rect::from_points([drag.from, self.at]))
    }

    pub(super) fn readout(&self) -> Option<(Vec2, String)> {
        Some((self.at, self.drag.as_ref()?.readout.clone()?))
    }
}

impl AppHook for Timeline {
    fn handle(&self, bench: &mut Workbench, input: &mut Input, out: &mut Vec<AnyCommand>) {
        let is_here = input.routed == Routed::Canvas(CANVAS);
        if !is_here && !bench.state::<Pointer>().is_dragging() {
            return;
        }
        if let Event::PointerMoved(to) = *input.event {
            bench.state_mut::<Pointer>().at = to;
        }
        let (at, mut drag) = (
            bench.state::<Pointer>().at,
            bench.state_mut::<Pointer>().drag.take(),
        );
        let Ok(tab) = animating(bench) else { return };
        let (current, modifiers) = (current(tab), input.modifiers);
        let layout = Layout::new(bench, tab, current.as_ref());
        match (input.event, &mut drag) {
            (&Event::ButtonPressed(button), None) => {
                drag = press(&layout, at, button, modifiers, out)
            }
            (Event::PointerMoved(_) | Event::ModifiersChanged(_), Some(drag)) => {
                drag.update(&layout, at, modifiers, out)
            }
            (Event::ButtonReleased(_), Some(_)) => drag
                .take()
                .into_iter()
                .for_each(|drag| drag.finish(&layout, modifiers, out)),
            (
                Event::KeyPressed {
                    key: Key::Escape, ..
                }
                | Event::FocusChanged(false),
                Some(_),
            ) => {
                out.push(RollBack.into());
                drag.take().into_iter().for_each(|drag| drag.cancel(out));
            }
            (&Event::KeyPressed { key, .. }, None) if modifiers == Modifiers::default() => {
                let command = command_for(key).filter(|command| command.available(bench).is_ok());
                input.is_claimed = command_for(key).is_some();
                out.extend(command);
            }
            (event, None) => out
                .extend(navigated(&layout, at, event, modifiers).map(|view| SetView(view).into())),
            _ => {}
        }
        bench.state_mut::<Pointer>().drag = drag;
        if *input.event == Event::ButtonReleased(Button::Right) {
            bench.screen.menu_at = at;
            bench.requests.push(Request::Menu(MENU));
            input.needs_build = true;
        }
    }

    fn is_busy(&self, bench: &Workbench) -> bool {
        bench.state::<Pointer>().is_dragging()
    }

    fn interrupt(&self, bench: &mut Workbench) {
        bench.state_mut::<Pointer>().drag = None;
    }
}

/// What a key means while the timeline has the focus.
fn command_for(key: Key) -> Option<AnyCommand> {
    Some(match key {
        Key::Space => Play.into(),
        Key::Left => Step::PreviousFrame.into(),
        Key::Right => Step::NextFrame.into(),
        Key::Down => Step::PreviousKey.into(),
        Key::Up => Step::NextKey.into(),
        Key::Home => Step::Start.into(),
        Key::End => Step::End.into(),
        Key::Char('a' | 'f') => FitTimeline.into(),
        _ => return None,
    })
}

/// The view after a turn of the wheel or a gesture. The wheel scrolls the names, and zooms anywhere else.
fn navigated(
    layout: &Layout,
    at: Vec2,
    event: &Event,
    modifiers: Modifiers,
) -> Option<TimelineView> {
    let (shift, zoom) = match *event {
        Event::Scrolled(Scroll::Notches(notches)) if layout.names.contains(at) => {
            (notches * 2.0 * layout.row_height, 1.0)
        }
        Event::Scrolled(Scroll::Notches(notches)) if modifiers.shift => (
            Vec2::X * notches.element_sum() * 4.0 * layout.row_height,
            1.0,
        ),
        Event::Scrolled(Scroll::Notches(notches)) => (
            Vec2::X * notches.x * 4.0 * layout.row_height,
            1.25_f32.powf(notches.y),
        ),
        Event::Scrolled(Scroll::Pixels(pixels)) | Event::Panned(pixels) => (pixels, 1.0),
        Event::Pinched(factor) => (Vec2::ZERO, factor),
        _ => return None,
    };
    let (pivot, length) = (layout.time_at(at.x), layout.span[1] - layout.span[0]);
    let scale = (length / zoom).clamp(SPANS[0].max(pivot.abs() * 1e-3), SPANS[1]) / length;
    Some(shifted(
        layout,
        layout.view,
        layout.span.map(|time| pivot + (time - pivot) * scale),
        shift,
    ))
}

/// A view of some times, with its contents moved by some pixels. The start of the clip stays within reach.
fn shifted(layout: &Layout, view: &TimelineView, span: [f32; 2], pixels: Vec2) -> TimelineView {
    let length = span[1] - span[0];
    let start = (span[0] - pixels.x * length / layout.body.size().x.max(1.0))
        .clamp(-0.5 * length, Clip::LONGEST);
    TimelineView {
        span: Some([start, start + length])
            .filter(|_| pixels.x != 0.0 || span != layout.span)
            .or(view.span),
        scroll: (view.scroll - pixels.y / layout.row_height).clamp(0.0, layout.most_scroll()),
        ..view.clone()
    }
}

fn press(
    layout: &Layout,
    at: Vec2,
    button: Button,
    modifiers: Modifiers,
    out: &mut Vec<AnyCommand>,
) -> Option<Drag> {
    let plot = Plot::new(layout, None);
    let held = match button {
        Button::Middle => Held::View,
        Button::Left if layout.ruler.contains(at) => Held::Playhead,
        Button::Left if !layout.body.contains(at) => Held::Names,
        _ if !layout.body.contains(at) => return None,
        _ => take_hold(layout, plot.as_ref(), at, modifiers.shift, out),
    };
    let range = plot.map(|plot| plot.range);
    let mut drag = Drag {
        held,
        from: at,
        has_moved: false,
        view: layout.view.clone(),
        span: layout.span,
        range,
        readout: None,
    };
    if button == Button::Right {
        return None;
    }
    out.push(
        SetView(TimelineView {
            span: Some(layout.span),
            ..layout.view.clone()
        })
        .into(),
    );
    drag.update(layout, at, modifiers, out);
    Some(drag)
}

/// What is under a place in the body. Keys there become selected, unless they are already.
fn take_hold(
    layout: &Layout,
    plot: Option<&Plot>,
    at: Vec2,
    adds: bool,
    out: &mut Vec<AnyCommand>,
) -> Held {
    let before = &state(layout.tab).selected;
    let marquee = Held::Marquee(if adds {
        before.clone()
    } else {
        KeySet::default()
    });
    let Some(current) = layout.current else {
        return marquee;
    };
    let (clip, reach) = (&current.clip, layout.style.hit_radius);
    let selected = |keys: &KeySet| Selected::of(current.clone(), keys.clone());
    let (tracks, time, curve) = match (plot, layout.row_at(at.y)) {
        (Some(plot), _) => {
            let points = plot
                .points(layout)
                .into_iter()
                .filter(|point| point.at.distance(at) <= reach);
            let Some(point) = points.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)))
            else {
                return marquee;
            };
            if point.handle.is_some() {
                let key = KeySet::within([plot.track], point.time, point.time);
                return selected(&key).map_or(marquee, |key| Held::Handle(key, point));
            }
            (vec![plot.track], point.time, Some(point.curve))
        }
        (None, Some(row)) if row.subject == Subject::Events => {
            let time = layout.nearest(
                clip.events.iter().map(|event| event.time),
                at.x - reach / 2.0,
            );
            let index = clip
                .events
                .iter()
                .position(|event| Some(event.time) == time);
            return index.map_or(marquee, |index| Held::Event(current.clone(), index));
        }
        (None, Some(row)) => {
            let grip = layout
                .grips()
                .and_then(|grips| grips.iter().position(|grip| grip.distance(at) <= reach));
            if let Some((end, keys)) = grip.zip(selected(before)) {
                return Held::Grip(keys, end);
            }
            let Some(time) = layout.key_near(row, at.x) else {
                return marquee;
            };
            (row.tracks.clone(), time, None)
        }
        (None, None) => return marquee,
    };
    let under = KeySet::within(tracks, time, time);
    let was_selected = under
        .keys_in(clip)
        .all(|(track, key)| before.contains(track, key.time));
    let keys = match (adds, was_selected) {
        (true, true) => before.without_in(&under, clip),
        (true, false) => before.union_in(&under, clip),
        (false, true) => before.clone(),
        (false, false) => under,
    };
    out.push(SelectKeys(keys.clone()).into());
    selected(&keys)
        .filter(|_| !(adds && was_selected))
        .map_or(Held::Marquee(keys), |keys| Held::Keys(keys, time, curve))
}

impl Drag {
    fn update(
        &mut self,
        layout: &Layout,
        at: Vec2,
        modifiers: Modifiers,
        out: &mut Vec<AnyCommand>,
    ) {
        self.has_moved |= at.distance(self.from) > layout.style.px(DRAG_THRESHOLD);
        let (travel, rate) = (at - self.from, frame_rate(layout.tab));
        // Ctrl lets a time lie between two frames.
        let snapped = |time: f32| {
            if modifiers.ctrl {
                time.max(0.0)
            } else {
                layout.on_frame(time)
            }
            .min(Clip::LONGEST)
        };
        let dragged = |time: f32| snapped(time + travel.x * layout.seconds_per_pixel());
        let frame = |time: f32| format!("Frame {}", decimal(time * rate, 2));
        let plot = Plot::new(layout, self.range);
        let (command, readout) = match &self.held {
            Held::Playhead => (GoTo(snapped(layout.time_at(at.x))).into(), None),
            _ if !self.has_moved => return,
            Held::View => (
                SetView(shifted(layout, &self.view, self.span, travel)).into(),
                None,
            ),
            Held::Names => (
                SetView(shifted(layout, &self.view, self.span, travel * Vec2::Y)).into(),
                None,
            ),
            Held::Marquee(kept) => {
                let Some(current) = layout.current else {
                    return;
                };
                let enclosed = enclosed(layout, plot.as_ref(), Rect::from_points([self.from, at]));
                (
                    SelectKeys(enclosed.union_in(kept, &current.clip)).into(),
                    None,
                )
            }
            Held::Keys(keys, time, curve) => {
                // On curves, a drag that is mostly upright changes only the value, and the other way round.
                let is_upright = curve.is_some() && travel.y.abs() > 3.0 * travel.x.abs();
                let start = (keys.span[0]
                    + if is_upright {
                        0.0
                    } else {
                        dragged(*time) - time
                    })
                .max(0.0);
                let mut readout = frame(time + start - keys.span[0]);
                let raising = curve.zip(plot.as_ref()).filter(|_| {
                    travel.x.abs() < 3.0 * travel.y.abs() || travel.y.abs() > layout.row_height
                });
                let raising = raising
                    .map(|(curve, plot)| (plot.track, curve, travel.y * plot.value_per_pixel()));
                if let Some((track, _, amount)) = raising {
                    readout += &format!("   by {}", curves::describe(&track.channel, amount));
                }
                let change = |track: &Track| match raising
                    .filter(|(shown, ..)| track.moves(&shown.target, &shown.channel))
                {
                    Some((_, curve, amount)) => keys
                        .shifted(track, start)
                        .mapped(|key| curves::raised(&track.channel, key, curve, amount)),
                    None => keys.shifted(track, start),
                };
                (revise(keys.replace("Move keys", change)), Some(readout))
            }
            Held::Grip(keys, end) => {
                let (mut span, gap) = (keys.span, rate.recip().min(keys.span[1] - keys.span[0]));
                span[*end] = if *end == 0 {
                    dragged(span[0]).min(span[1] - gap)
                } else {
                    dragged(span[1]).max(span[0] + gap)
                };
                (
                    revise(keys.stretched_to_frames(span)),
                    Some(frame(span[*end])),
                )
            }
            Held::Handle(key, point) => {
                let (Some(plot), Some(side)) = (&plot, point.handle) else {
                    return;
                };
                let Some((track, _)) = key.keys.keys_in(&key.current.clip).next() else {
                    return;
                };
                let Some(from_key) = plot
                    .key_at(layout, point.time, point.curve)
                    .map(|key| at - key)
                else {
                    return;
                };
                let run = if side == 0 {
                    from_key.x.min(-1.0)
                } else {
                    from_key.x.max(1.0)
                };
                let slope =
                    from_key.y * plot.value_per_pixel() / (run * layout.seconds_per_pixel());
                // Shift moves one handle alone, which makes a corner.
                let sides: &[usize] = if modifiers.shift { &[side] } else { &[0, 1] };
                let mut edit = key.replace("Set a slope", |one| {
                    one.mapped(|key| curves::sloped(track, key, point.curve, sides, slope))
                });
                edit.selects = None;
                (
                    revise(edit),
                    Some(format!(
                        "{} a second",
                        curves::describe(&track.channel, slope)
                    )),
                )
            }
            &Held::Event(ref current, index) => {
                let time = dragged(current.clip.events[index].time);
                (
                    revise(
                        current.change_events("Move an event", |events| events[index].time = time),
                    ),
                    Some(frame(time)),
                )
            }
        };
        self.readout = readout;
        out.push(command);
    }

    fn finish(self, layout: &Layout, modifiers: Modifiers, out: &mut Vec<AnyCommand>) {
        let mut view = TimelineView {
            span: self.view.span,
            ..layout.view.clone()
        };
        match (
            &self.held,
            self.has_moved,
            layout.row_at(self.from.y).map(|row| (row, row.subject)),
        ) {
            (Held::View, true, _) => return,
            (Held::Names, false, Some((_, Subject::Node(address)))) => {
                out.push(
                    if modifiers.shift {
                        Select::Toggle(address.into())
                    } else {
                        Select::Only(address.into())
                    }
                    .into(),
                );
                view.scroll = 0.0;
            }
            (Held::Names, false, Some((row, subject))) => {
                if let Subject::Channel(address, channel) = subject {
                    view.curve = Some((address.clone(), channel.clone()));
                }
                out.extend(
                    (!view.shows_curves)
                        .then(|| SelectKeys(KeySet::all(row.tracks.iter().copied())).into()),
                );
            }
            (Held::Marquee(_), false, _) if !modifiers.shift => {
                out.extend([
                    SelectKeys(KeySet::default()).into(),
                    GoTo(layout.on_frame(layout.time_at(self.from.x))).into(),
                ]);
            }
            (&Held::Keys(_, time, _), false, _) if !modifiers.shift => out.push(GoTo(time).into()),
            _ => {}
        }
        out.extend([Commit.into(), SetView(view).into()]);
    }

    fn cancel(self, out: &mut Vec<AnyCommand>) {
        if let Held::Keys(keys, ..) | Held::Grip(keys, _) = self.held {
            out.push(SelectKeys(keys.keys).into());
        }
        out.push(SetView(self.view).into());
    }
}

/// The keys in an area of the body.
fn enclosed(layout: &Layout, plot: Option<&Plot>, area: Rect) -> KeySet {
    let [from, to] = [area.min.x, area.max.x].map(|x| layout.time_at(x));
    if let Some(plot) = plot {
        return KeySet::within([plot.track], from, to);
    }
    let strip =
        |y: f32| Rect::centred(vec2(area.centre().x, y), vec2(1.0, layout.row_height * 0.6));
    let rows = layout
        .shown_rows()
        .filter(|&(_, y)| strip(y).intersects(area.expanded(0.5)));
    KeySet::within(
        rows.flat_map(|(row, _)| row.tracks.iter().copied()),
        from,
        to,
    )
}
