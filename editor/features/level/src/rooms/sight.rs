//! Which rooms can be seen from which, with every door open.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Affine3A, Vec3};
use maquette_geom::{Bvh, Ray};
use maquette_scene::{Cancelled, Document, Drawable, Graph, Kind, NodeId, Progress};

use crate::rooms::{
    footprint::{Footprint, Hook},
    plan::Plan,
};

const EYE_HEIGHT: f32 = 1.6;
/// How many places on a room's floor are looked from, besides its doorways.
const FLOOR_PLACES: usize = 8;
/// A line that passes this near to an eye in a doorway, in metres, goes through that doorway.
const DOORWAY_REACH: f32 = 0.9;

/// A ray, and how far it goes before it meets a mesh.
struct Sightline {
    ray: Ray,
    length: f32,
}

/// Works out which rooms see which. Joined rooms see each other. Further ones do if the rooms
/// between are seen, and a line from an eye in one to an eye in the other meets no mesh of a room.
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
    for drawable in parts
        .filter(|placed| !matches!(placed.node.kind, Kind::Entity(_)))
        .flat_map(|placed| placed.drawables())
    {
        if let Drawable::Mesh {
            mesh,
            world_from_local,
            color,
            ..
        } = drawable
            && color.is_opaque()
        {
            boxes.push((walls.len() as u32, drawable.bounds_in(Affine3A::IDENTITY)));
            walls.push((mesh, world_from_local.inverse()));
        }
    }
    bvh.update(&boxes);
    let sightline = |from: Vec3, to: Vec3| {
        let ray = Ray {
            origin: from,
            direction: (to - from).normalize_or(Vec3::X),
        };
        let nearest = bvh.nearest(ray, |index| {
            let (mesh, local_from_world) = walls[index as usize];
            mesh.hit(ray.transformed(local_from_world))
        });
        let length = nearest.map_or(f32::INFINITY, |(_, distance)| distance);
        (length >= from.distance(to)).then_some(Sightline { ray, length })
    };

    let eyes = BTreeMap::from_iter(
        plan.rooms
            .iter()
            .map(|room| (room.id, eyes(&room.footprint))),
    );
    let mut links = BTreeMap::from_iter(plan.rooms.iter().map(|room| (room.id, BTreeSet::new())));
    let neighbours = BTreeMap::from_iter(
        plan.rooms
            .iter()
            .map(|room| (room.id, Vec::from_iter(plan.neighbours(room.id)))),
    );
    for (index, room) in plan.rooms.iter().enumerate() {
        progress.report(index as f32 / plan.rooms.len() as f32)?;
        // A ray cast takes time for each room that it crosses, and a line that reaches one room
        // usually continues into the next. So try the latest line before casting another.
        let mut latest = None::<Sightline>;
        let mut is_seen = |other: NodeId| {
            let hooks = plan
                .room(other)
                .map_or(&[][..], |room| &room.footprint.hooks);
            let is_entered = |line: &Sightline| hooks.iter().any(|hook| line.passes(hook));
            if neighbours[&room.id].contains(&other) || latest.as_ref().is_some_and(is_entered) {
                return true;
            }
            let line = eyes[&room.id]
                .iter()
                .find_map(|&from| eyes[&other].iter().find_map(|&to| sightline(from, to)));
            line.map(|line| latest = Some(line)).is_some()
        };
        // A room with no hooks may be open on any side.
        let seen = if room.footprint.hooks.is_empty() {
            eyes.keys()
                .copied()
                .filter(|&other| is_seen(other))
                .collect()
        } else {
            spread(&neighbours, room.id, is_seen)
        };
        for other in seen.into_iter().filter(|&other| other != room.id) {
            links.entry(room.id).or_default().insert(other);
            links.entry(other).or_default().insert(room.id);
        }
    }
    Ok(links)
}

impl Sightline {
    /// Whether the line goes through a doorway, and a little way beyond.
    fn passes(&self, hook: &Hook) -> bool {
        let eye = hook.at + Vec3::Z * EYE_HEIGHT;
        self.ray
            .hit_plane(eye, hook.outward)
            .is_some_and(|distance| {
                (0.0..self.length - 0.1).contains(&distance)
                    && self.ray.at(distance).distance(eye) < DOORWAY_REACH
            })
    }
}

/// A room, and those that can be reached from it through rooms that `admits` accepts.
fn spread(
    neighbours: &BTreeMap<NodeId, Vec<NodeId>>,
    start: NodeId,
    mut admits: impl FnMut(NodeId) -> bool,
) -> Vec<NodeId> {
    let (mut reached, mut tried) = (Vec::new(), BTreeSet::from([start]));
    // Depth first, so that one direction is followed to its end before the next.
    let mut pending = vec![start];
    while let Some(room) = pending.pop() {
        reached.push(room);
        let onward = neighbours[&room].iter().copied();
        pending.extend(onward.filter(|&other| tried.insert(other) && admits(other)));
    }
    reached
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

#[cfg(test)]
mod tests {
    use maquette_geom::{Solid, Transform};
    use maquette_scene::{Instance, Mesh, MeshSource, Node, Position, Reader, Resource, Workspace};

    use super::*;

    #[test]
    fn corridors_in_a_row_see_each_other_as_far_as_a_wall() {
        let mut document = Document::new(Workspace::Level, "Row");
        let rooms = document.alter(|tx| {
            let file = Reader::NATIVE.prefab("sample:station/corridor".as_ref(), None);
            let kind = Kind::Instance(Instance::new(
                tx.add_resource(Resource::Prefab(file.unwrap())),
            ));
            let rooms = Vec::from_iter((0..30).map(|step| {
                let mut node = Node::new("Corridor", kind.clone())
                    .with_transform(Transform::at(Vec3::X * 8.0 * step as f32));
                node.room = Some(Default::default());
                tx.insert(Position::LastIn(NodeId::ROOT), node).unwrap()
            }));
            let mut wall = Node::new(
                "Wall",
                Kind::Mesh(Mesh::new(MeshSource::Solid(Solid::Cube))),
            );
            wall.transform.scale = Vec3::new(0.1, 8.0, 8.0);
            tx.insert(Position::LastIn(rooms[20]), wall).unwrap();
            rooms
        });
        let links = suggest(&document, &Progress::default()).unwrap();
        assert_eq!(links[&rooms[0]], rooms[1..=20].iter().copied().collect());
        assert_eq!(links[&rooms[29]], rooms[20..29].iter().copied().collect());
    }
}
