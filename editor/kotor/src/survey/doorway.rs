//! Linking the walkmeshes of rooms whose hooks are joined.

use glam::{Affine3A, Vec3};
use maquette_scene::Slot;
use rustc_hash::FxHashMap;

use super::{HookId, Survey};
use crate::{
    floor::{LINK_REACH, height_at, weld_key},
    formats::{Bwm, BwmFace},
};

/// How far above or below its hook a doorway's floor may be, in metres.
const STEP: f32 = 0.5;
/// How far from its hook the middle of an edge of a doorway may be.
const DOORWAY_REACH: f32 = 2.0;
/// Corners this near along a doorway become one.
const WELD: f32 = 0.02;

#[derive(Clone, Copy, Debug)]
pub struct Hook {
    pub slot: Slot,
    pub at: Vec3,
    /// Level, and of length 1.
    pub outward: Vec3,
}

impl Hook {
    /// The hook of a node with this transform, whose X points the way out.
    pub fn at(slot: Slot, frame: Affine3A) -> Self {
        let (at, outward) = (Vec3::ZERO, Vec3::X);
        Self { slot, at, outward }.moved(frame)
    }

    pub fn moved(&self, change: Affine3A) -> Self {
        Self {
            slot: self.slot,
            at: change.transform_point3(self.at),
            outward: change
                .transform_vector3(self.outward)
                .with_z(0.0)
                .normalize_or(Vec3::X),
        }
    }

    /// Where a door stands in it.
    pub fn frame(&self) -> Affine3A {
        Affine3A::from_cols(
            self.outward.into(),
            self.along().into(),
            Vec3::Z.into(),
            self.at.into(),
        )
    }

    /// The run of open edges on the door's line that is nearest to the hook, from right to left.
    pub fn edges(&self, mesh: &Bwm) -> Vec<usize> {
        let twins = mesh.adjacency();
        let is_on_line = |end: Vec3| {
            (end - self.at).dot(self.outward).abs() < LINK_REACH && (end.z - self.at.z).abs() < STEP
        };
        let span = |edge: usize| mesh.ends(edge).map(|end| self.offset(end));
        let open = (0..twins.len())
            .filter(|&edge| mesh.faces[edge / 3].is_walkable && twins[edge].is_none());
        let mut edges = Vec::from_iter(open.filter(|&edge| {
            mesh.ends(edge).into_iter().all(is_on_line) && span(edge)[1] - span(edge)[0] > 1e-3
        }));
        edges.sort_by(|&a, &b| span(a)[0].total_cmp(&span(b)[0]));
        let gap = |run: &[usize]| span(run[0])[0].max(-span(run[run.len() - 1])[1]);
        let runs = edges.chunk_by(|&a, &b| span(b)[0] - span(a)[1] < LINK_REACH);
        runs.filter(|run| gap(run) < STEP)
            .min_by(|a, b| gap(a).total_cmp(&gap(b)))
            .unwrap_or_default()
            .to_vec()
    }

    /// To the left, for someone going out.
    pub fn along(&self) -> Vec3 {
        Vec3::Z.cross(self.outward)
    }

    fn offset(&self, point: Vec3) -> f32 {
        (point - self.at).dot(self.along())
    }
}

impl Survey {
    /// Links the floors at each join that is not as it was opened, and leaves each place with at
    /// most one floor. Returns the joins at which the floors do not meet.
    pub fn link(&mut self) -> Vec<[HookId; 2]> {
        let mut apart = Vec::new();
        for join in self.joins.clone() {
            let [a, b] = join.map(|(place, _)| place);
            if [a, b]
                .iter()
                .all(|&place| !self.places[place].is_new && !self.places[place].is_moved)
            {
                continue;
            }
            let hooks = join.map(|id| *self.hook(id));
            let floor_at = |place: usize, hook: &Hook| {
                self.places[place]
                    .floors
                    .iter()
                    .position(|mesh| !hook.edges(mesh).is_empty())
            };
            let Some((first, second)) = floor_at(a, &hooks[0])
                .zip(floor_at(b, &hooks[1]))
                .filter(|(first, second)| (a, first) != (b, second))
            else {
                apart.push(join);
                continue;
            };
            let mut meshes = [(a, first), (b, second)]
                .map(|(place, floor)| std::mem::take(&mut self.places[place].floors[floor]));
            if link(
                &mut meshes,
                hooks,
                [b, a].map(|place| self.places[place].index),
            )
            .is_none()
            {
                apart.push(join);
            }
            [self.places[a].floors[first], self.places[b].floors[second]] = meshes;
        }
        for place in self
            .places
            .iter_mut()
            .filter(|place| place.floors.len() > 1)
        {
            place.floors = vec![merge(&place.floors, place.index)];
        }
        self.link_shared_edges();
        apart.retain(|&join| !self.is_linked_near(join) && !self.is_spanned(join[0]));
        apart
    }

    /// Links a new or moved room to another wherever both have one walkable edge, each the other
    /// way round. That covers floors with no hooks, and seams that are off their doorway's line.
    fn link_shared_edges(&mut self) {
        let key = |ends: [Vec3; 2]| ends.map(weld_key);
        let walkable = |mesh: &Bwm| {
            Vec::from_iter(
                (0..3 * mesh.faces.len()).filter(|edge| mesh.faces[edge / 3].is_walkable),
            )
        };
        let mut owners = FxHashMap::default();
        for place in &self.places {
            let owner = (place.index, place.is_new || place.is_moved);
            for mesh in &place.floors {
                owners.extend(
                    walkable(mesh)
                        .into_iter()
                        .map(|edge| (key(mesh.ends(edge)), owner)),
                );
            }
        }
        for place in &mut self.places {
            let is_changed = place.is_new || place.is_moved;
            for mesh in &mut place.floors {
                for edge in walkable(mesh) {
                    let [from, to] = mesh.ends(edge);
                    if let Some(&(room, is_other_changed)) = owners.get(&key([to, from]))
                        && room != place.index
                        && (is_changed || is_other_changed)
                    {
                        mesh.faces[edge / 3].transitions[edge % 3] = Some(room);
                    }
                }
            }
        }
    }

    /// Whether two rooms lead to each other at a join, though not along its line, as generated
    /// floors may.
    fn is_linked_near(&self, [own, other]: [HookId; 2]) -> bool {
        let (place, across) = (&self.places[own.0], self.places[other.0].index);
        place.floors.iter().any(|mesh| {
            mesh.links().any(|(edge, room)| {
                let ends @ [from, to] = mesh.ends(edge);
                room == across
                    && from.midpoint(to).distance(self.hook(own).at) < DOORWAY_REACH
                    && self.is_matched(place, ends, room)
            })
        })
    }

    /// Whether one floor runs right through a doorway, as one made for the whole level does.
    fn is_spanned(&self, hook: HookId) -> bool {
        let Hook { at, outward, .. } = *self.hook(hook);
        self.floors().any(|mesh| {
            [at - outward * STEP, at + outward * STEP]
                .into_iter()
                .all(|point| {
                    height_at([mesh], point.truncate())
                        .is_some_and(|height| (height - at.z).abs() < STEP)
                })
        })
    }

    /// Clears each transition that has no edge leading back, in the places that `is_wanted` accepts.
    /// Returns how many there were.
    pub fn clear_unmatched(&mut self, is_wanted: impl Fn(&super::Place, u32) -> bool) -> usize {
        let mut unmatched = Vec::new();
        for (index, place) in self.places.iter().enumerate() {
            for (floor, mesh) in place.floors.iter().enumerate() {
                let links = mesh.links().filter(|&(edge, room)| {
                    is_wanted(place, room) && !self.is_matched(place, mesh.ends(edge), room)
                });
                unmatched.extend(links.map(|(edge, _)| (index, floor, edge)));
            }
        }
        for &(place, floor, edge) in &unmatched {
            self.places[place].floors[floor].faces[edge / 3].transitions[edge % 3] = None;
        }
        unmatched.len()
    }
}

/// Cuts both sides of a doorway at the same points, and gives each edge the room across it.
fn link(meshes: &mut [Bwm; 2], hooks: [Hook; 2], across: [u32; 2]) -> Option<()> {
    let offset = |point: Vec3| hooks[0].offset(point);
    let corners = [0, 1].map(|side| {
        Vec::from_iter(
            hooks[side]
                .edges(&meshes[side])
                .into_iter()
                .flat_map(|edge| meshes[side].ends(edge)),
        )
    });
    let extreme = |side: usize, pick: fn(f32, f32) -> f32| {
        corners[side]
            .iter()
            .map(|&corner| offset(corner))
            .reduce(pick)
    };
    let shared = extreme(0, f32::min)?.max(extreme(1, f32::min)?) - WELD
        ..=extreme(0, f32::max)?.min(extreme(1, f32::max)?) + WELD;
    let mut cuts = Vec::from_iter(
        corners
            .concat()
            .into_iter()
            .filter(|&corner| shared.contains(&offset(corner))),
    );
    cuts.sort_by(|&a, &b| offset(a).total_cmp(&offset(b)));
    cuts.dedup_by(|a, b| offset(*a) - offset(*b) < WELD);
    if cuts.len() < 2 {
        return None;
    }
    for (side, mesh) in meshes.iter_mut().enumerate() {
        for &corner in &corners[side] {
            if let Some(&cut) = cuts
                .iter()
                .rfind(|&&cut| (0.0..WELD).contains(&(offset(corner) - offset(cut))))
            {
                mesh.vertices
                    .iter_mut()
                    .filter(|vertex| **vertex == corner)
                    .for_each(|vertex| *vertex = cut);
            }
        }
        for &cut in &cuts {
            let holds = |&edge: &usize| {
                mesh.ends(edge)
                    .map(|end| offset(end) - offset(cut))
                    .into_iter()
                    .product::<f32>()
                    < 0.0
            };
            if let Some(edge) = hooks[side].edges(mesh).into_iter().find(holds) {
                split(mesh, edge, cut);
            }
        }
        for edge in hooks[side].edges(mesh) {
            mesh.faces[edge / 3].transitions[edge % 3] = mesh
                .ends(edge)
                .iter()
                .all(|end| cuts.contains(end))
                .then_some(across[side]);
        }
    }
    Some(())
}

fn split(mesh: &mut Bwm, edge: usize, at: Vec3) {
    let (vertex, (from, to, opposite)) = (
        mesh.vertices.len() as u32,
        (edge % 3, (edge + 1) % 3, (edge + 2) % 3),
    );
    mesh.vertices.push(at);
    let first = &mut mesh.faces[edge / 3];
    let mut second = *first;
    (first.corners[to], first.transitions[to]) = (vertex, None);
    (second.corners[from], second.transitions[opposite]) = (vertex, None);
    mesh.faces.push(second);
}

/// One walkmesh of several. Vertices of different ones that coincide become one.
fn merge(floors: &[Bwm], own: u32) -> Bwm {
    let (mut whole, mut earlier) = (Bwm::empty_room(), FxHashMap::default());
    for mesh in floors {
        let indices = Vec::from_iter(mesh.vertices.iter().map(|&at| {
            earlier.get(&weld_key(at)).copied().unwrap_or_else(|| {
                whole.vertices.push(at);
                whole.vertices.len() as u32 - 1
            })
        }));
        // Those of walkable faces come last, so that they are the ones that others join.
        let corners = mesh
            .faces
            .iter()
            .filter(|face| face.is_walkable)
            .flat_map(|face| face.corners);
        let all = (0..mesh.vertices.len()).chain(corners.map(|corner| corner as usize));
        earlier.extend(all.map(|vertex| (weld_key(mesh.vertices[vertex]), indices[vertex])));
        whole.faces.extend(mesh.faces.iter().map(|face| {
            BwmFace {
                corners: face.corners.map(|corner| indices[corner as usize]),
                transitions: face
                    .transitions
                    .map(|room| room.filter(|&room| room != own)),
                ..*face
            }
        }));
    }
    whole
}
