//! Finding the elements of walkmeshes under the pointer. Picking ignores other meshes, so that a
//! roof is no obstacle.

use glam::{Vec2, Vec3};
use maquette_geom::{Rect, distance_to_segment};
use maquette_nav::{Edge, Element, InMesh, MeshIndex, Selection};
use maquette_scene::{Feature, Placed, Slot, Snap};
use maquette_workbench::tool::View;

use crate::{
    cache::WalkmeshCache,
    state::{SelectedElements, edited_mesh, edited_meshes},
};

/// How near the pointer must be to a vertex or an edge, in hit radii.
const REACH: f32 = 1.5;

/// A point on a face.
#[derive(Clone, Copy)]
pub struct FaceHit {
    pub slot: Slot,
    pub face: u32,
    /// The hit point, in world space.
    pub point: Vec3,
}

/// The walkmeshes that can be picked.
pub fn pickable_meshes<'a>(
    view: &View<'a>,
) -> impl Iterator<Item = (Slot, &'a Placed, &'a MeshIndex)> + use<'a> {
    let tab = view.tab;
    let slots = tab
        .node_index()
        .walkmeshes()
        .filter(|&slot| !tab.graph()[slot].locked);
    slots.filter_map(|slot| {
        Some((
            slot,
            &tab.graph()[slot],
            tab.state::<WalkmeshCache>().index(slot)?,
        ))
    })
}

pub fn face_hit_at(view: &View, pixel: Vec2) -> Option<FaceHit> {
    let ray = view.viewpoint.ray(pixel);
    let hits = pickable_meshes(view).filter_map(|(slot, placed, index)| {
        let (face, distance) = index.pick(ray.transformed(placed.world_from_node.inverse()))?;
        Some((
            distance,
            FaceHit {
                slot,
                face,
                point: ray.at(distance),
            },
        ))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, hit)| hit)
}

/// What a click would select: an element that is near, or else the nearest of the face there.
pub fn element_at(view: &View, pixel: Vec2) -> Option<(Slot, Selection)> {
    let element = view.tab.state::<SelectedElements>().0.element();
    element_near(view, pixel, element, &|_, _| true).or_else(|| {
        let FaceHit { slot, face, .. } = face_hit_at(view, pixel)?;
        let all = Selection::of_faces(
            view.tab.state::<WalkmeshCache>().index(slot)?.mesh(),
            element,
            [face],
        );
        let nearest = singles(&all)
            .min_by(|a, b| gap_to(view, slot, a, pixel).total_cmp(&gap_to(view, slot, b, pixel)));
        Some((slot, nearest?))
    })
}

/// The vertex or edge within reach that is nearest on screen, of those that pass a test.
pub fn element_near(
    view: &View,
    pixel: Vec2,
    element: Element,
    counts: &dyn Fn(Slot, &Selection) -> bool,
) -> Option<(Slot, Selection)> {
    if element == Element::Face {
        return None;
    }
    let (reach, forward) = (
        view.style.hit_radius * REACH,
        view.viewpoint.camera().forward(),
    );
    let frustum = view
        .viewpoint
        .frustum(Rect::centred(pixel, Vec2::splat(2.0 * reach)));
    // What lies well behind the face under the pointer is on another floor.
    let deepest = face_hit_at(view, pixel).map_or(f32::MAX, |hit| {
        hit.point.dot(forward) + 1.0 + 8.0 * reach * view.viewpoint.pixel_size(hit.point)
    });
    let near = pickable_meshes(view).flat_map(|(slot, placed, index)| {
        let touching = index.touching(&frustum.in_local(placed.world_from_node), element);
        Vec::from_iter(singles(&touching).map(|single| (slot, single)))
    });
    let in_sight = near.filter(|(slot, single)| {
        counts(*slot, single)
            && points_of(view, *slot, single)
                .iter()
                .any(|at| at.dot(forward) <= deepest)
    });
    // Where two meshes meet, the one that is being edited wins.
    let edited = view.tab.only_selected();
    let gap = |(slot, single): &(Slot, Selection)| {
        gap_to(view, *slot, single, pixel) + if Some(*slot) == edited { 0.0 } else { 0.5 }
    };
    in_sight.min_by(|a, b| gap(a).total_cmp(&gap(b)))
}

/// A vertex or an edge of a walkmesh that is not being moved.
pub fn snap_to_walkmesh(view: &View, pixel: Vec2, feature: Feature) -> Option<Snap> {
    let element = match feature {
        Feature::Vertex => Element::Vertex,
        Feature::Edge => Element::Edge,
        Feature::Face | Feature::Surface => return None,
    };
    edited_mesh(view.tab)?;
    let moved = Vec::from_iter(
        edited_meshes(view.tab)
            .into_iter()
            .map(|it| (it, it.elements.vertices(it.mesh))),
    );
    let is_still = |slot, single: &Selection| {
        moved
            .iter()
            .all(|(it, moved)| it.slot != slot || single.vertices(it.mesh).is_disjoint(moved))
    };
    let (slot, single) = element_near(view, pixel, element, &is_still)?;
    Some(match points_of(view, slot, &single)[..] {
        [from, to] => {
            let ray = view.viewpoint.ray(pixel);
            let [start, along] =
                [from - ray.origin, to - from].map(|way| way.reject_from_normalized(ray.direction));
            let share = -start.dot(along) / along.length_squared().max(1e-12);
            Snap::Edge {
                point: from.lerp(to, share.clamp(0.0, 1.0)),
                ends: [from, to],
            }
        }
        ref points => Snap::Vertex(*points.first()?),
    })
}

/// The vertices of some elements, in the world.
pub fn points_of(view: &View, slot: Slot, elements: &Selection) -> Vec<Vec3> {
    let Some(mesh) = view
        .tab
        .state::<WalkmeshCache>()
        .index(slot)
        .map(MeshIndex::mesh)
    else {
        return Vec::new();
    };
    let world_from_mesh = view.tab.graph()[slot].world_from_node;
    elements
        .vertices(mesh)
        .into_iter()
        .map(|vertex| world_from_mesh.transform_point3(mesh.vertex(vertex)))
        .collect()
}

/// The distance from a pixel to an element, in pixels.
fn gap_to(view: &View, slot: Slot, single: &Selection, pixel: Vec2) -> f32 {
    let points = points_of(view, slot, single);
    let ends = points
        .first()
        .zip(points.last())
        .and_then(|(&from, &to)| view.viewpoint.project_segment(from, to));
    ends.map_or(f32::MAX, |[from, to]| {
        if from == to {
            pixel.distance(from)
        } else {
            distance_to_segment(pixel, from, to)
        }
    })
}

/// Splits a selection into one selection for each element.
fn singles(selection: &Selection) -> Box<dyn Iterator<Item = Selection> + '_> {
    match selection {
        Selection::Vertices(set) => Box::new(
            set.iter()
                .map(|&vertex| Selection::Vertices([vertex].into())),
        ),
        Selection::Edges(set) => Box::new(
            set.iter()
                .map(|&edge: &Edge| Selection::Edges([edge].into())),
        ),
        Selection::Faces(set) => Box::new(set.iter().map(|&face| Selection::Faces([face].into()))),
    }
}
