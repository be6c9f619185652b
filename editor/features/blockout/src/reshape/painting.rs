//! Drawing a mesh's edges, and its selected parts.

use glam::{Vec2, Vec3};
use maquette_geom::Color;
use maquette_model::{Element, Elements};
use maquette_workbench::{tool::View, viewport::painter::Painter};

use super::{
    picking::{is_in_sight, part_at},
    state::{Subject, selected, subject},
};

/// The most lines, dots or triangles of one sort that are drawn. A mesh with more edges than this
/// shows only what is selected, since the rest would be a blur.
const MOST_DRAWN: usize = 4000;
/// The most edges for which a ray is cast, to learn whether the mesh itself hides them.
const MOST_TESTED: usize = 600;

pub fn paint(view: &View, pointer: Option<Vec2>, painter: &mut Painter) {
    let Ok(subject) = subject(view.tab) else {
        return;
    };
    let elements = selected(view.tab);
    if subject.edges.len() <= MOST_DRAWN {
        paint_cage(view, subject, elements.element(), painter);
    }
    if let Some((hovered, _)) = pointer.and_then(|pointer| part_at(view, pointer)) {
        paint_parts(view, subject, &hovered, view.style.hover, 0.12, painter);
    }
    paint_parts(view, subject, elements, view.style.selection, 0.3, painter);
}

/// Draws every edge, and faintly those that the mesh hides.
fn paint_cage(view: &View, subject: &Subject, element: Element, painter: &mut Painter) {
    let (style, world_from_model) = (view.style, subject.world_from_model(view.tab));
    let in_world = |vertex: u32| {
        world_from_model.transform_point3(subject.model().positions()[vertex as usize])
    };
    let mut is_in_front = vec![false; subject.model().positions().len()];
    for (ends, faces) in &subject.edges {
        let [from, to] = ends.map(in_world);
        let sight = view
            .viewpoint
            .project(from)
            .map_or(Vec3::ZERO, |pixel| view.viewpoint.ray(pixel).direction);
        let faces_viewer = |&face: &u32| {
            world_from_model
                .transform_vector3(subject.normals[face as usize])
                .dot(sight)
                < 0.0
        };
        let is_front = faces.iter().any(faces_viewer)
            && (subject.edges.len() > MOST_TESTED || is_in_sight(view, subject, from.midpoint(to)));
        ends.iter()
            .for_each(|&end| is_in_front[end as usize] |= is_front);
        // A dark line on a light one shows on any surface.
        if is_front {
            painter.world_line(from, to, style.px(3.0), style.origin.faded(0.3));
        }
        painter.world_line(
            from,
            to,
            style.px(1.25),
            style.handle_fill.faded(if is_front { 1.0 } else { 0.15 }),
        );
    }
    let dots = (0..)
        .zip(is_in_front)
        .filter(|&(_, is_front)| is_front && element == Element::Vertex);
    for at in dots.filter_map(|(vertex, _)| view.viewpoint.project(in_world(vertex))) {
        painter.marker(
            at,
            style.handle_radius * 0.7,
            f32::MAX,
            style.handle_fill,
            style.origin,
        );
    }
}

fn paint_parts(
    view: &View,
    subject: &Subject,
    elements: &Elements,
    color: Color,
    shade: f32,
    painter: &mut Painter,
) {
    let (style, model, world_from_model) = (
        view.style,
        subject.model(),
        subject.world_from_model(view.tab),
    );
    let in_world =
        |vertex: u32| world_from_model.transform_point3(model.positions()[vertex as usize]);
    let world_from_node = view.tab.document().world_from_node(&subject.address);
    for triangle in subject.triangles_of(elements).take(MOST_DRAWN) {
        let corners = subject
            .triangles
            .corners(triangle)
            .map(|at| view.viewpoint.project(world_from_node.transform_point3(at)));
        if let [Some(a), Some(b), Some(c)] = corners {
            painter.polygon(&[a, b, c], color.faded(shade));
        }
    }
    let mut line = |[from, to]: [u32; 2]| {
        painter.world_line(in_world(from), in_world(to), style.px(2.0), color)
    };
    match elements {
        Elements::Faces(faces) => faces
            .iter()
            .flat_map(|&face| model.faces()[face as usize].sides())
            .take(MOST_DRAWN)
            .for_each(line),
        Elements::Edges(edges) => edges.iter().take(MOST_DRAWN).for_each(|&edge| line(edge)),
        Elements::Vertices(vertices) => {
            for at in vertices
                .iter()
                .take(MOST_DRAWN)
                .filter_map(|&vertex| view.viewpoint.project(in_world(vertex)))
            {
                painter.marker(
                    at,
                    style.handle_radius * 0.9,
                    f32::MAX,
                    color,
                    style.background,
                );
            }
        }
    }
}
