//! Finding the part of a mesh that is under the pointer, or the parts in a box.

use glam::{Vec2, Vec3};
use maquette_geom::{Ray, Rect, distance_to_segment};
use maquette_model::{Element, Elements};
use maquette_workbench::{
    command::AnyCommand, commands::steps::Commit, tool::View, tools::marquee::Combine,
};

use super::{
    commands::SelectParts,
    state::{Subject, selected, subject},
};

/// The triangle of the subject under a pixel, and the point of the world there.
pub fn surface_at(view: &View, subject: &Subject, pixel: Vec2) -> Option<(u32, Vec3)> {
    let ray = view.viewpoint.ray(pixel);
    let node_from_world = view
        .tab
        .document()
        .world_from_node(&subject.address)
        .inverse();
    let (triangle, distance) = subject
        .triangles
        .hit_index(ray.transformed(node_from_world))?;
    Some((triangle, ray.at(distance)))
}

/// The part of the chosen kind at a pixel, and a point of the world on it. The mesh hides its own
/// far side, but nothing else hides it.
pub fn part_at(view: &View, pixel: Vec2) -> Option<(Elements, Vec3)> {
    let subject = subject(view.tab).ok()?;
    let element = selected(view.tab).element();
    if element == Element::Face {
        let (triangle, point) = surface_at(view, subject, pixel)?;
        return Some((subject.faces_of([triangle]), point));
    }
    let places = places(view, subject);
    let mut near = Vec::new();
    let reach = view.style.hit_radius * 1.5;
    if element == Element::Vertex {
        for (vertex, &(point, at)) in (0..).zip(&places) {
            let gap = at.map(|at| at.distance(pixel)).filter(|&gap| gap <= reach);
            near.extend(gap.map(|gap| (gap, Elements::Vertices([vertex].into()), point)));
        }
    } else {
        for &edge in subject.edges.keys() {
            let [(from, Some(start)), (to, Some(end))] = edge.map(|end| places[end as usize])
            else {
                continue;
            };
            let gap = distance_to_segment(pixel, start, end);
            if gap <= reach {
                let along =
                    (pixel - start).dot(end - start) / start.distance_squared(end).max(1e-6);
                near.push((
                    gap,
                    Elements::Edges([edge].into()),
                    from.lerp(to, along.clamp(0.05, 0.95)),
                ));
            }
        }
    }
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut parts = near.into_iter().map(|(_, part, point)| (part, point));
    parts.find(|&(_, point)| is_in_sight(view, subject, point))
}

/// The command for a box selection, which takes in the far side too.
pub fn boxed(view: &View, area: Rect, combine: Combine) -> AnyCommand {
    let Ok(subject) = subject(view.tab) else {
        return Commit.into();
    };
    let (places, old) = (places(view, subject), selected(view.tab));
    let is_inside = |vertex: u32| {
        places[vertex as usize]
            .1
            .is_some_and(|at| area.contains(at))
    };
    let inside = subject.model().elements_where(old.element(), is_inside);
    SelectParts(match combine {
        Combine::Replace => inside,
        Combine::Add => old.combined(&inside, |_, _| true),
        Combine::Remove => old.combined(&inside, |_, is_inside| !is_inside),
    })
    .into()
}

/// Where each vertex is in the world and on screen.
fn places(view: &View, subject: &Subject) -> Vec<(Vec3, Option<Vec2>)> {
    let world_from_model = subject.world_from_model(view.tab);
    let points = subject
        .model()
        .positions()
        .iter()
        .map(|&at| world_from_model.transform_point3(at));
    points
        .map(|point| (point, view.viewpoint.project(point)))
        .collect()
}

pub fn is_in_sight(view: &View, subject: &Subject, point: Vec3) -> bool {
    let Some(pixel) = view.viewpoint.project(point) else {
        return false;
    };
    let Ray { direction, .. } = view.viewpoint.ray(pixel);
    surface_at(view, subject, pixel).is_none_or(|(_, front)| {
        (point - front).dot(direction) <= 4.0 * view.viewpoint.pixel_size(point)
    })
}
