//! Finding the ground that a site has: its walkmesh, the part of that which matters, and its islands.

use std::sync::Arc;

use glam::Vec3;
use maquette_geom::Aabb;
use maquette_nav::{GenerateError, Level, generate};
use maquette_scene::{Face, NodeId, Slot, Walkmesh};
use rustc_hash::FxHashSet;

use super::{Planner, Refusal, sites::Site};
use crate::placement::request::{Focus, Limit, Request};

impl Planner<'_> {
    /// The ground to stand on: the level's walkmeshes, or else those that its scenery would get, or else a plain.
    pub(super) fn level_for(
        &mut self,
        site: &Site,
        unplaced: &FxHashSet<Slot>,
    ) -> Result<Arc<Level>, Refusal> {
        let own = self.ground();
        let is_covered = |&room: &NodeId| {
            own.parts()
                .iter()
                .any(|part| part.room.is_none_or(|other| other == room))
        };
        if !own.islands().is_empty() && site.rooms.iter().all(is_covered) {
            return Ok(own.clone());
        }
        if let Some(generated) = &self.plan.generated {
            return Ok(generated.clone());
        }
        let mut scenery = self.history.document().clone();
        scenery.alter(|tx| {
            unplaced
                .iter()
                .filter_map(|&slot| self.graph[slot].address.own())
                .for_each(|id| _ = tx.remove(id))
        });
        let has_surface = self.graph.iter().any(|(slot, placed)| {
            placed.visible && placed.node.has_surface() && !self.is_under(slot, unplaced)
        });
        let mesh = match has_surface
            .then(|| generate(&scenery, &maquette_nav::Settings::default(), self.progress))
        {
            Some(Ok(mut generation)) => generation.meshes.swap_remove(0).mesh,
            None | Some(Err(GenerateError::NothingWalkable)) => {
                plain(self.here()).ok_or("There is no floor here.")?
            }
            Some(Err(error)) => {
                return Err(format!("The level has no walkmesh to go by: {error}."));
            }
        };
        Ok(self
            .plan
            .generated
            .insert(Level::of_mesh(&mesh, scenery.surfaces()).into())
            .clone())
    }

    /// A box around all of the floor that matters to a request.
    pub(super) fn window(&self, site: &Site, request: &Request, level: &Level) -> Aabb {
        let rooms = self.rooms.bounds_of(|room| site.rooms.contains(&room));
        let parts = level
            .parts()
            .iter()
            .map(|part| part.mesh.bounds().transformed(part.world_from_mesh));
        let mut window = if rooms.is_empty() {
            parts.collect()
        } else {
            rooms
        }
        .expanded(Vec3::new(0.01, 0.01, 1.0));
        let pitch = request.spacing.unwrap_or(2.0 * request.body.radius() + 1.0);
        let breadth = pitch
            * if request.formation.is_some() {
                request.count as f32
            } else {
                (request.count as f32).sqrt()
            };
        let mut keep = |points: &[Vec3], reach: f32| {
            window = window.intersection(
                Aabb::from_points(points.iter().copied()).expanded(Vec3::new(
                    reach,
                    reach,
                    f32::MAX,
                )),
            )
        };
        if let Focus::Points(points) = &request.focus
            && site.rooms.is_empty()
        {
            keep(points, 6.0 + 1.5 * breadth);
        }
        for limit in &request.limits {
            if let Limit::Within(point, metres) = limit {
                keep(&[*point], *metres);
            }
        }
        window
    }

    /// The islands to use, and whether the player can get to them.
    pub(super) fn islands(
        &self,
        level: &Level,
        site: &Site,
        window: Aabb,
        is_in_rooms: &dyn Fn(Vec3, Option<NodeId>) -> bool,
    ) -> (Vec<usize>, bool) {
        let mut present = Vec::new();
        for island in level.islands() {
            let mut faces = island
                .faces
                .iter()
                .map(|face| (&level.parts()[face.part], face.face));
            let inside = faces.find_map(|(part, face)| {
                let corners = part.triangle(face);
                let shared = Aabb::from_points(corners).intersection(window);
                (!shared.is_empty() && is_in_rooms(shared.centre(), part.room))
                    .then(|| corners.into_iter().sum::<Vec3>() / 3.0)
            });
            present.extend(inside.and_then(|at| level.locate(at)));
        }
        // A generated mesh has none of the level's links, so the entry point is looked for afresh.
        let entry = self
            .entry()
            .and_then(|entry| level.locate(self.position(entry)));
        let is_reachable = |place: &maquette_nav::Place| match entry {
            Some(entry) => {
                entry.island == place.island
                    || !level.links().is_empty() && level.path(entry, *place).is_some()
            }
            None => Some(place.island) == present.first().map(|largest| largest.island),
        };
        let pointed = match &site.focus {
            Focus::Points(points) if site.is_pointed_at => level.locate(points[0]),
            _ => None,
        };
        let reachable = Vec::from_iter(
            present
                .iter()
                .filter(|place| is_reachable(place))
                .map(|place| place.island),
        );
        match pointed.or(present.first().copied().filter(|_| reachable.is_empty())) {
            Some(place) => (vec![place.island], entry.is_none() || is_reachable(&place)),
            None => (reachable, true),
        }
    }
}

/// Level ground about a point, for a level that has nothing to stand on yet.
fn plain(middle: Vec3) -> Option<Walkmesh> {
    const HALF_SIDE: f32 = 10.0;
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|(x, y)| middle + Vec3::new(x, y, 0.0) * HALF_SIDE);
    let material = maquette_nav::Settings::default().material;
    Walkmesh::new(
        &corners,
        &[[0, 1, 2], [0, 2, 3]].map(|corners| Face {
            corners,
            material,
            transitions: [None; 3],
        }),
    )
    .ok()
}
