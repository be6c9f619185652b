//! The overlays that the user switches on to inspect a scene.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::Projection;
use maquette_scene::Drawable;

use super::overlay::wire_box;
use crate::{
    overlays::Overlay,
    tool::View,
    transform_target::tops,
    units::decimal,
    viewport::painter::{Label, Painter},
};

/// The most normals that are drawn, since each line is blended on its own. Past this, an even
/// sample is drawn.
const MOST_NORMALS: usize = 1500;
const MOST_BOXES: usize = 300;

pub fn paint(view: &View, painter: &mut Painter) {
    if Overlay::BOUNDS.is_shown(view.tab) {
        bounds(view, painter);
    }
    if Overlay::NORMALS.is_shown(view.tab) {
        normals(view, painter);
    }
    if Overlay::CAMERA.is_shown(view.tab) {
        let rect = view.viewpoint.rect();
        let left = Vec2::new(
            rect.min.x + view.style.px(12.0),
            rect.max.y - view.style.px(18.0),
        );
        painter.label(Label::Name {
            left,
            text: camera_in_words(view),
            color: view.style.origin,
        });
    }
}

/// Draws the axis-aligned boxes of the selection's parts or, with nothing selected, of what is in
/// view.
fn bounds(view: &View, painter: &mut Painter) {
    let graph = view.tab.graph();
    let slots = if view.tab.selection().is_empty() {
        graph.touching(&view.viewpoint, view.viewpoint.rect())
    } else {
        tops(graph, view.tab.selection())
            .into_iter()
            .flat_map(|top| graph.subtree(top))
            .collect()
    };
    let shown = slots
        .iter()
        .step_by(slots.len().div_ceil(MOST_BOXES).max(1))
        .filter(|&&slot| graph[slot].visible);
    for bounds in shown
        .flat_map(|&slot| graph[slot].drawables())
        .map(|drawable| drawable.bounds_in(Affine3A::IDENTITY))
        .filter(|bounds| !bounds.is_empty())
    {
        wire_box(
            Affine3A::IDENTITY,
            bounds,
            view.style.px(1.0),
            view.style.twist.faded(0.7),
            painter,
        );
    }
}

/// Draws a normal from the middle of each face of the selection. Those that point away are fainter.
fn normals(view: &View, painter: &mut Painter) {
    let graph = view.tab.graph();
    let parts = tops(graph, view.tab.selection())
        .into_iter()
        .flat_map(|top| graph.subtree(top))
        .filter(|&slot| graph[slot].visible);
    let meshes = Vec::from_iter(parts.flat_map(|slot| graph[slot].drawables()).filter_map(
        |drawable| match drawable {
            Drawable::Mesh {
                mesh,
                world_from_local,
                ..
            } => Some((mesh, world_from_local)),
            _ => None,
        },
    ));
    let count: usize = meshes.iter().map(|(mesh, _)| mesh.triangles().len()).sum();
    let faces = meshes.iter().flat_map(|&(mesh, world_from_local)| {
        mesh.triangles()
            .iter()
            .map(move |triangle| (mesh, world_from_local, triangle))
    });
    for (mesh, world_from_local, triangle) in faces.step_by(count.div_ceil(MOST_NORMALS).max(1)) {
        let [a, b, c] = triangle
            .map(|index| world_from_local.transform_point3(mesh.positions()[index as usize]));
        // A mirroring transform reverses the winding, but not the way that the face points.
        let normal = (b - a).cross(c - a).normalize_or_zero()
            * world_from_local.matrix3.determinant().signum();
        let middle: Vec3 = (a + b + c) / 3.0;
        let is_towards = view
            .viewpoint
            .project(middle)
            .is_some_and(|pixel| view.viewpoint.ray(pixel).direction.dot(normal) < 0.0);
        let tip = middle + normal * view.viewpoint.pixel_size(middle) * view.style.px(18.0);
        painter.world_line(
            middle,
            tip,
            view.style.px(1.5),
            view.style
                .hand_target
                .faded(if is_towards { 1.0 } else { 0.25 }),
        );
    }
}

fn camera_in_words(view: &View) -> String {
    let (camera, units) = (view.viewpoint.camera(), view.tab.units());
    let length = |metres: f32| decimal(metres * units.per_metre, 1);
    let is_flat = camera.projection == Projection::Orthographic;
    let [x, y, z] = if is_flat { camera.target } else { camera.eye() }
        .to_array()
        .map(length);
    let [yaw, pitch] = [
        camera.yaw.to_degrees().rem_euclid(360.0),
        camera.pitch.to_degrees(),
    ]
    .map(|degrees| decimal(degrees, 0));
    let (place, symbol) = (format!("X {x}  Y {y}  Z {z}"), units.symbol);
    if is_flat {
        format!(
            "{place}  ·  {} {symbol} across",
            length(view.viewpoint.pixel_size(camera.target) * view.viewpoint.rect().size().x)
        )
    } else {
        format!(
            "{place}  ·  yaw {yaw}°  pitch {pitch}°  ·  flies at {} {symbol}/s",
            length(view.tab.tooling.fly_speed * camera.distance)
        )
    }
}
