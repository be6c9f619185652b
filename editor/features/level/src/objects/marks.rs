//! Viewport marks for the reach of an object: a radius, a volume, a frustum or a route.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::{Vec2, Vec3};
use maquette_geom::{Color, Cone, Lamp, Projection, Source};
use maquette_scene::{Drawable, Placed, Slot, Value};
use maquette_workbench::{
    objects::number, overlays::Overlay, tool::View, viewport::painter::Painter,
};

/// The most objects of one class that are all marked. Past this many, only the selected ones are marked.
const MOST_MARKED: usize = 48;
const CIRCLE_SIDES: u16 = 32;
/// How far a camera's frustum is drawn, in metres.
const FRUSTUM_DEPTH: f32 = 2.0;

const SOUNDS: Overlay = Overlay::off("overlay.sounds", "Show Sound Radii");
const VOLUMES: Overlay = Overlay::on("overlay.volumes", "Show Trigger Volumes");
const FRUSTA: Overlay = Overlay::on("overlay.frusta", "Show Camera Frusta");
const ROUTES: Overlay = Overlay::on("overlay.routes", "Show Waypoint Routes");
pub const OVERLAYS: [Overlay; 4] = [SOUNDS, VOLUMES, FRUSTA, ROUTES];

pub fn paint(view: &View, painter: &mut Painter) {
    let (tab, graph, style) = (view.tab, view.tab.graph(), view.style);
    let is_selected = |slot: &Slot| tab.selection().contains(&graph[*slot].address);
    let marked = |class: &str, overlay: Overlay| {
        let mut slots = if overlay.is_shown(tab) {
            tab.objects_of(class)
        } else {
            Vec::new()
        };
        if slots.len() > MOST_MARKED {
            slots.retain(is_selected);
            slots.truncate(MOST_MARKED);
        }
        slots
    };
    let mut pen = Pen {
        painter,
        width: style.px(1.5),
    };
    let strong = |slot, color: Color| color.faded(if is_selected(&slot) { 1.0 } else { 0.5 });
    let sounds = match SOUNDS.is_shown(tab) {
        true => marked("sound", SOUNDS),
        false => Vec::from_iter(
            tab.objects_of("sound")
                .into_iter()
                .filter(is_selected)
                .take(MOST_MARKED),
        ),
    };
    for slot in sounds {
        let radius = number(&graph[slot].node, "radius").unwrap_or_default();
        pen.sphere(
            place(&graph[slot]),
            radius,
            is_selected(&slot),
            strong(slot, style.twist),
        );
    }
    // The light itself shows how far it goes, so only the selected one needs a mark.
    if let Some(lamp) = tab.only_selected().and_then(|slot| graph[slot].lamp()) {
        pen.lamp(lamp, style.selection.faded(0.6));
    }
    for slot in ["trigger", "encounter"]
        .into_iter()
        .flat_map(|class| marked(class, VOLUMES))
    {
        pen.volume(view, slot, |color| strong(slot, color));
    }
    let own = tab
        .document()
        .own_classes()
        .filter(|class| class.has_outline());
    for slot in own.flat_map(|class| marked(&class.id, VOLUMES)) {
        pen.volume(view, slot, |color| strong(slot, color));
    }
    for slot in marked("camera", FRUSTA) {
        let Some(camera) = graph[slot].camera() else {
            continue;
        };
        let is_flat = camera.projection == Projection::Orthographic;
        let half_height = camera.lens.half_height
            * if is_flat {
                camera.distance
            } else {
                FRUSTUM_DEPTH
            };
        let corner = |(x, y): (f32, f32)| {
            let across = Vec2::new(x * 16.0 / 9.0, y) * half_height;
            camera.eye() + camera.basis() * across.extend(-FRUSTUM_DEPTH)
        };
        let (corners, color) = (
            [
                (-1.0, -1.0),
                (1.0, -1.0),
                (1.0, 1.0),
                (-1.0, 1.0),
                (-1.0, -1.0),
            ]
            .map(corner),
            strong(slot, style.origin),
        );
        pen.path(corners, color);
        corners[1..].iter().for_each(|&corner| {
            let start = if is_flat {
                corner - camera.forward() * FRUSTUM_DEPTH
            } else {
                camera.eye()
            };
            pen.path([start, corner], color)
        });
    }
    let mut routes = BTreeMap::<_, Vec<_>>::new();
    for placed in tab
        .objects_of("waypoint")
        .into_iter()
        .filter(|_| ROUTES.is_shown(view.tab))
        .map(|slot| &graph[slot])
    {
        if let Some(Value::Text(route)) = placed.node.fields.get("route") {
            routes.entry(route).or_default().push(place(placed));
        }
    }
    for leg in routes
        .values()
        .flat_map(|stops| stops.windows(2))
        .take(MOST_MARKED * 16)
    {
        let (middle, way) = (
            leg[0].midpoint(leg[1]),
            (leg[1] - leg[0]).normalize_or_zero() * 0.25,
        );
        pen.path([leg[0], leg[1]], style.axes[1]);
        pen.path(
            [
                middle - way + way.cross(Vec3::Z),
                middle + way,
                middle - way - way.cross(Vec3::Z),
            ],
            style.axes[1],
        );
    }
}

struct Pen<'a, 'b> {
    painter: &'a mut Painter<'b>,
    width: f32,
}

impl Pen<'_, '_> {
    fn path(&mut self, points: impl IntoIterator<Item = Vec3>, color: Color) {
        points.into_iter().reduce(|from, to| {
            self.painter.world_line(from, to, self.width, color);
            to
        });
    }

    fn circle(&mut self, centre: Vec3, [across, along]: [Vec3; 2], color: Color) {
        let ways = (0..=CIRCLE_SIDES)
            .map(|step| Vec2::from_angle(f32::from(step) / f32::from(CIRCLE_SIDES) * TAU));
        self.path(
            ways.map(|way| centre + across * way.x + along * way.y),
            color,
        );
    }

    /// Draws one horizontal circle or, for a whole sphere, three.
    fn sphere(&mut self, centre: Vec3, radius: f32, is_whole: bool, color: Color) {
        let planes = [[Vec3::X, Vec3::Y], [Vec3::X, Vec3::Z], [Vec3::Y, Vec3::Z]];
        for axes in planes.into_iter().take(if is_whole { 3 } else { 1 }) {
            self.circle(centre, axes.map(|axis| axis * radius), color);
        }
    }

    /// Draws how far a point light or a spot reaches.
    fn lamp(&mut self, lamp: Lamp, color: Color) {
        let Source::Point {
            at, radius, cone, ..
        } = lamp.source
        else {
            return;
        };
        let Some(Cone { axis, inner, outer }) = cone else {
            return self.sphere(at, radius, true, color);
        };
        let (across, along) = axis.any_orthonormal_pair();
        for (angle, color) in [(inner, color.faded(0.5)), (outer, color)] {
            let axes = [across, along].map(|way| way * (radius * angle.sin()));
            self.circle(at + axis * (radius * angle.cos()), axes, color);
        }
        for way in [across, along, -across, -along] {
            self.path(
                [at, at + (axis * outer.cos() + way * outer.sin()) * radius],
                color,
            );
        }
    }

    fn volume(&mut self, view: &View, slot: Slot, shade: impl Fn(Color) -> Color) {
        let graph = view.tab.graph();
        let Some(Drawable::Path {
            geometry,
            world_from_local,
            stroke,
            ..
        }) = graph
            .outline_of(slot)
            .and_then(|outline| graph[outline].drawable.as_ref())
        else {
            return;
        };
        let (up, color) = (
            Vec3::Z * number(&graph[slot].node, "height").unwrap_or_default(),
            shade(*stroke),
        );
        let in_world = |at: Vec2| world_from_local.transform_point3(at.extend(0.0));
        for contour in &geometry.path.contours {
            self.path(
                contour
                    .flatten(0.05)
                    .into_iter()
                    .map(|at| in_world(at) + up),
                color,
            );
            contour
                .knots
                .iter()
                .map(|knot| in_world(knot.at))
                .for_each(|foot| self.path([foot, foot + up], color));
        }
    }
}

fn place(placed: &Placed) -> Vec3 {
    placed.world_from_node.translation.into()
}
