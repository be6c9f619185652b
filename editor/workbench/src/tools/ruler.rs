//! The ruler, which measures distances and angles. It stores nothing in the document.

use glam::{Vec2, Vec3};
use maquette_scene::{Feature, Snap};
use maquette_ui::{Cursor, Key};

use crate::{
    command::{AnyCommand, Command},
    error::CommandResult,
    mode::snap_status,
    tool::{DragInput, Gesture, Hint, Press, Tool, View},
    units::decimal,
    viewport::{
        painter::{Label, Painter},
        snapping,
    },
    workbench::Workbench,
};

pub struct Ruler;

impl Tool for Ruler {
    fn title(&self) -> &'static str {
        "Ruler"
    }

    fn begin(
        &self,
        view: &View,
        press: &Press,
        _: &mut Vec<AnyCommand>,
    ) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Stretching {
            from: aim(view, press.at).0,
        }))
    }

    fn click(&self, view: &View, press: &Press) -> Option<Vec<AnyCommand>> {
        let mut points = view.tab.state::<RulerPoints>().0.clone();
        points.push(aim(view, press.at).0);
        points.dedup();
        Some(vec![PlaceRuler(points).into()])
    }

    fn key(&self, view: &View, key: Key) -> Option<AnyCommand> {
        let (_, earlier) = view.tab.state::<RulerPoints>().0.split_last()?;
        match key {
            Key::Escape => Some(PlaceRuler(Vec::new()).into()),
            Key::Backspace => Some(PlaceRuler(earlier.to_vec()).into()),
            _ => None,
        }
    }

    fn paint(&self, view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
        let (points, style) = (&view.tab.state::<RulerPoints>().0, view.style);
        let aimed = pointer.map(|pointer| aim(view, pointer));
        if let Some((last, (next, _))) = points.last().zip(aimed) {
            painter.world_line(*last, next, style.px(1.0), style.hand_target.faded(0.5));
        }
        for ends in points.windows(2) {
            painter.world_line(ends[0], ends[1], style.px(4.0), style.background.faded(0.6));
            painter.world_line(ends[0], ends[1], style.px(2.0), style.hand_target);
        }
        for at in points
            .iter()
            .filter_map(|&point| view.viewpoint.project(point))
        {
            painter.marker(
                at,
                style.handle_radius * 0.7,
                f32::MAX,
                style.hand_target,
                style.background,
            );
        }
        let lengths = points.windows(2).map(|ends| {
            (
                ends[0].midpoint(ends[1]),
                length(view, ends[0].distance(ends[1])),
            )
        });
        let angles = points.windows(3).map(|corner| {
            (
                corner[1],
                degrees((corner[0] - corner[1]).angle_between(corner[2] - corner[1])),
            )
        });
        for (point, text) in lengths.chain(angles) {
            if let Some(at) = view.viewpoint.project(point) {
                painter.label(Label::Name {
                    left: at + style.px(10.0),
                    text,
                    color: style.hand_target,
                });
            }
        }
        if let Some((_, Some(snap))) = aimed {
            snapping::paint(view, snap, painter);
        }
    }

    fn cursor(&self, _: &View) -> Option<Cursor> {
        Some(Cursor::Crosshair)
    }

    fn hints(&self, _: &View) -> &'static [Hint] {
        &[
            ("Drag", "Measure"),
            ("Click", "Add a point"),
            ("Backspace", "Take back"),
            ("Esc", "Clear"),
        ]
    }
}

impl Ruler {
    /// Describes the total length and, for a single segment, its extent along each axis.
    pub fn summary(view: &View) -> Option<String> {
        let (points, units) = (&view.tab.state::<RulerPoints>().0, view.tab.units());
        let total = length(
            view,
            points
                .windows(2)
                .map(|ends| ends[0].distance(ends[1]))
                .reduce(|sum, next| sum + next)?,
        );
        Some(match points[..] {
            [from, to] => {
                let [x, y, z] = (to - from).to_array().map(|metres| units.number(metres));
                format!("{total} (X {x}, Y {y}, Z {z})")
            }
            _ => format!("{total} in all"),
        })
    }
}

/// The points that a tab's ruler has been put on.
#[derive(Default)]
pub struct RulerPoints(pub Vec<Vec3>);

/// What the status bar says while the ruler is the tool.
pub fn ruler_status(view: &View) -> Option<Vec<String>> {
    view.tab.tooling.tool.is::<Ruler>().then(|| {
        let measured = Ruler::summary(view).unwrap_or_else(|| "Nothing measured".to_owned());
        vec![Ruler.title().to_owned(), measured, snap_status(view.tab)]
    })
}

/// Puts the ruler on these points.
#[derive(Clone, Debug, PartialEq)]
pub struct PlaceRuler(pub Vec<Vec3>);

impl Command for PlaceRuler {
    fn run(&self, bench: &mut Workbench) -> CommandResult {
        *bench.active_tab()?.state_mut() = RulerPoints(self.0.clone());
        Ok(())
    }
}

struct Stretching {
    from: Vec3,
}

impl Gesture for Stretching {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let mut to = aim(view, input.pointer).0;
        if let Some(lock) = input.lock {
            let free = lock.axes();
            (0..3)
                .filter(|axis| !free.contains(axis))
                .for_each(|axis| to[axis] = self.from[axis]);
        }
        let mut points = vec![self.from, to];
        points.dedup();
        Some(PlaceRuler(points).into())
    }

    fn paint(&self, view: &View, input: &DragInput, painter: &mut Painter) -> Option<String> {
        snapping::paint(view, aim(view, input.pointer).1?, painter);
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("X Y Z", "Lock axis"), ("Shift X Y Z", "Lock plane")]
    }
}

/// The point to measure at a pixel, and what it snapped to. With snapping off it still takes a
/// nearby vertex, since those are what is measured.
fn aim(view: &View, pixel: Vec2) -> (Vec3, Option<Snap>) {
    let snap = if view.tab.tooling.snap {
        view.landing_snap(pixel)
    } else {
        view.snap_at(pixel, Feature::Vertex)
    };
    (
        snap.map_or_else(|| view.landing_at(pixel), Snap::point),
        snap,
    )
}

fn length(view: &View, metres: f32) -> String {
    let units = view.tab.units();
    format!("{} {}", units.number(metres), units.symbol)
}

fn degrees(radians: f32) -> String {
    format!("{}°", decimal(radians.to_degrees(), 1))
}
