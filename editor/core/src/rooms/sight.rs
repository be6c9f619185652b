//! Which rooms can be seen from which, with every door open.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_geom::{Bvh, Ray};
use maquette_scene::{Cancelled, Document, Form, Graph, Kind, NodeId, Progress};

use super::{Footprint, Plan};

const EYE_HEIGHT: f32 = 1.6;
/// How many places on a room's floor are looked from, besides its doorways.
const FLOOR_PLACES: usize = 8;

/// Joined rooms see each other. Further ones do if the rooms between are seen, and a line from an
/// eye in one to an eye in the other meets no mesh of a room.
pub fn suggest(
    document: &Document,
    progress: &Progress,
) -> Result<BTreeMap<NodeId, BTreeSet<NodeId>>, Cancelled> {
    let (plan, graph) = (Plan::of_joins(document), Graph::new(document));
    let tops = plan
        .rooms
        .iter()
        .filter_map(|room| graph.find(&room.id.into()));
    let parts = tops
        .flat_map(|top| graph.subtree(top))
        .map(|slot| &graph[slot]);
    let (mut walls, mut boxes, mut bvh) = (Vec::new(), Vec::new(), Bvh::default());
    for form in parts
        .filter(|placed| !matches!(placed.node.kind, Kind::Entity(_)))
        .flat_map(|placed| placed.forms())
    {
        if let Form::Mesh {
            mesh,
            world_from_local,
            color,
            ..
        } = form
            && color.is_opaque()
        {
            boxes.push((walls.len() as u32, form.bounds_in(Affine3A::IDENTITY)));
            walls.push((mesh, world_from_local.inverse()));
        }
    }
    bvh.update(&boxes);
    let is_clear = |from: Vec3, to: Vec3| {
        let ray = Ray {
            origin: from,
            direction: (to - from).normalize_or(Vec3::X),
        };
        let nearest = bvh.nearest(ray, |index| {
            let (mesh, local_from_world) = walls[index as usize];
            mesh.hit(ray.transformed(local_from_world))
        });
        nearest.is_none_or(|(_, distance)| distance >= from.distance(to))
    };

    let eyes = BTreeMap::from_iter(
        plan.rooms
            .iter()
            .map(|room| (room.id, eyes(&room.footprint))),
    );
    let mut links = BTreeMap::from_iter(plan.rooms.iter().map(|room| (room.id, BTreeSet::new())));
    for (index, room) in plan.rooms.iter().enumerate() {
        progress.report(index as f32 / plan.rooms.len() as f32)?;
        let joined = Vec::from_iter(plan.neighbours(room.id));
        let is_seen = |other: NodeId| {
            joined.contains(&other)
                || eyes[&room.id]
                    .iter()
                    .any(|&from| eyes[&other].iter().any(|&to| is_clear(from, to)))
        };
        // A room with no hooks may be open on any side.
        let seen = if room.footprint.hooks.is_empty() {
            eyes.keys()
                .copied()
                .filter(|&other| is_seen(other))
                .collect()
        } else {
            plan.spread(room.id, is_seen)
        };
        for other in seen.into_iter().filter(|&other| other != room.id) {
            links.entry(room.id).or_default().insert(other);
            links.entry(other).or_default().insert(room.id);
        }
    }
    Ok(links)
}

fn eyes(footprint: &Footprint) -> Vec<Vec3> {
    let doorways = footprint.hooks.iter().flat_map(|hook| {
        [-0.8, 0.0, 0.8]
            .map(|aside| hook.at - hook.outward * 0.1 + hook.outward.cross(Vec3::Z) * aside)
    });
    let floor = footprint.standing_places().into_iter().take(FLOOR_PLACES);
    doorways
        .chain(floor)
        .map(|place| place + Vec3::Z * EYE_HEIGHT)
        .collect()
}
