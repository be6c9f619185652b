//! The tools that query the ground: the path between two points, and all that one point can reach.

use glam::{Vec2, Vec3};
use maquette_nav::Path;
use maquette_workbench::{
    command::AnyCommand,
    ground::Ground,
    tool::{DragInput, Gesture, Hint, Press, View},
    units::decimal,
    viewport::painter::{Label, Painter},
};

use super::Purpose;
use crate::{
    commands::tools::{DropProbe, SetPathEnds},
    picking::face_hit_at,
    state::{WalkmeshModeState, path_between, probe_landing},
};

/// The radius of the test sphere, in metres.
const SPHERE_RADIUS: f32 = 0.3;

pub struct FindPath;
pub struct Probe;

impl Purpose for FindPath {
    const TITLE: &str = "Path";
    const HINTS: &[Hint] = &[
        ("Click twice", "Start and end"),
        ("Drag an end", "Move it"),
        ("Esc", "Clear"),
    ];

    /// A drag moves the end that it starts on, or else lays a new path from there.
    fn drag(view: &View, press: &Press) -> Option<Box<dyn Gesture>> {
        let ends = &view.tab.state::<WalkmeshModeState>().ends;
        let is_held = |&end: &Vec3| {
            view.viewpoint
                .project(end)
                .is_some_and(|at| at.distance(press.at) <= view.style.hit_radius * 1.5)
        };
        Some(Box::new(
            match ends.iter().position(is_held).filter(|_| ends.len() == 2) {
                Some(held) => Dragging::End([ends[0], ends[1]], held),
                None => Dragging::End([face_hit_at(view, press.at)?.point; 2], 1),
            },
        ))
    }

    fn click(view: &View, press: &Press) -> Option<AnyCommand> {
        let placed = &view.tab.state::<WalkmeshModeState>().ends;
        let start = placed.first().filter(|_| placed.len() == 1);
        let ends = face_hit_at(view, press.at)
            .map(|hit| start.copied().into_iter().chain([hit.point]).collect());
        Some(SetPathEnds(ends.unwrap_or_default()).into())
    }

    fn preview(view: &View, pointer: Vec2, painter: &mut Painter) {
        if let [from] = view.tab.state::<WalkmeshModeState>().ends[..]
            && let Some(hit) = face_hit_at(view, pointer)
        {
            paint_path(
                view,
                [from, hit.point],
                path_between(view.tab, from, hit.point).as_ref(),
                painter,
            );
        }
    }
}

impl Purpose for Probe {
    const TITLE: &str = "Test Sphere";
    const HINTS: &[Hint] = &[("Click", "Drop the sphere"), ("Esc", "Take it away")];

    fn drag(_: &View, _: &Press) -> Option<Box<dyn Gesture>> {
        Some(Box::new(Dragging::Sphere))
    }

    fn click(view: &View, press: &Press) -> Option<AnyCommand> {
        Some(drop_sphere(view, press.at))
    }
}

enum Dragging {
    /// An end of the path is being dragged. It holds both ends, and the index of the one that
    /// follows the pointer.
    End([Vec3; 2], usize),
    Sphere,
}

impl Gesture for Dragging {
    fn update(&mut self, view: &View, input: &DragInput) -> Option<AnyCommand> {
        let Self::End(ends, held) = self else {
            return Some(drop_sphere(view, input.pointer));
        };
        ends[*held] = face_hit_at(view, input.pointer)?.point;
        Some(SetPathEnds(ends.to_vec()).into())
    }

    fn paint(&self, _: &View, _: &DragInput, _: &mut Painter) -> Option<String> {
        None
    }

    fn hints(&self) -> &'static [Hint] {
        &[("Drag", "Move it")]
    }
}

fn drop_sphere(view: &View, pixel: Vec2) -> AnyCommand {
    let point = face_hit_at(view, pixel).map_or_else(|| view.landing_at(pixel), |hit| hit.point);
    DropProbe(Some(point + Vec3::Z * SPHERE_RADIUS)).into()
}

/// Draws the path and the sphere. They stay while other tools edit the mesh under them.
pub fn paint(view: &View, painter: &mut Painter) {
    let (state, style) = (view.tab.state::<WalkmeshModeState>(), view.style);
    if let [from, to] = state.ends[..] {
        paint_path(view, [from, to], state.path(), painter);
    }
    for at in state
        .ends
        .iter()
        .filter_map(|&end| view.viewpoint.project(end))
    {
        painter.marker(
            at,
            style.handle_radius * 1.2,
            f32::MAX,
            style.origin,
            style.background,
        );
    }
    let Some(from) = state.probe else {
        return;
    };
    let landing = probe_landing(view.tab);
    let centre = landing.map_or(from, |place| place.point + Vec3::Z * SPHERE_RADIUS);
    let Some(near) = view.viewpoint.project(centre) else {
        return;
    };
    let radius = (SPHERE_RADIUS / view.viewpoint.pixel_size(centre))
        .clamp(style.handle_radius, style.px(60.0));
    painter.marker(near, radius, f32::MAX, style.hand_target, style.background);
    let reached = view
        .tab
        .state::<Ground>()
        .known()
        .zip(landing)
        .and_then(|(ground, place)| {
            let all: f32 = ground.islands().iter().map(|island| island.area).sum();
            Some(format!(
                "Reaches {} of {} m²",
                decimal(ground.reachable(place)?.area, 1),
                decimal(all, 1)
            ))
        });
    painter.label(Label::Readout {
        near,
        text: reached.unwrap_or("Nothing walkable is under it".to_owned()),
    });
}

fn paint_path(view: &View, [from, to]: [Vec3; 2], path: Option<&Path>, painter: &mut Painter) {
    let style = view.style;
    match path {
        Some(path) => {
            for (width, color) in [
                (style.px(5.0), style.background.faded(0.6)),
                (style.px(2.5), style.origin),
            ] {
                path.points
                    .windows(2)
                    .for_each(|leg| painter.world_line(leg[0], leg[1], width, color));
            }
        }
        None => painter.world_line(from, to, style.px(1.0), style.axes[0]),
    }
    let text = path.map_or("No path".to_owned(), |path| {
        format!("{} m", decimal(path.length, 2))
    });
    view.viewpoint.project(to).into_iter().for_each(|near| {
        painter.label(Label::Readout {
            near,
            text: text.clone(),
        })
    });
}
