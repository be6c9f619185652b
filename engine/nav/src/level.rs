//! All the walkmeshes of a document, as one surface in world space.
//!
//! Within a mesh, two walkable faces are connected if they share two vertex indices. Between meshes,
//! they are connected where open edges of both run along each other to within 1 cm, for all or part
//! of their length. Transitions play no part in that: they record it, for games that need them.
//! A face that points down is never stood on.

mod check;
mod density;
mod find_links;
mod fix;
mod ground;
mod links;
mod locate;
mod path;
mod search;
mod solids;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::OnceLock,
};

use glam::{Affine3A, Vec3};
use maquette_scene::{Address, Face, Graph, Kind, NodeId, Slot, Surfaces, Walkmesh};

pub(crate) use self::fix::collapse;
use self::ground::Ground;
pub use self::{
    check::{Fault, Stray},
    density::DenseRegion,
    fix::Fix,
    links::{Link, LinkKind},
    locate::Place,
    path::Path,
    solids::Obstacle,
};
use crate::{Side, edit::paint::with_transitions, seam::JOIN};

/// The classes of entity that must stand on the mesh.
const STANDERS: [&str; 3] = [ENTRY_POINT, "creature", "waypoint"];
const ENTRY_POINT: &str = "player_start";

/// A snapshot: build another when a walkmesh, a room, an entity or the surface table changes.
#[derive(Debug)]
pub struct Level {
    parts: Vec<Part>,
    surfaces: Surfaces,
    rooms: BTreeMap<NodeId, String>,
    standers: Vec<Stander>,
    ground: Ground,
    links: Vec<Link>,
    link_crossings: Vec<links::Crossing>,
    obstacles: Vec<Obstacle>,
    /// The same level with holes for the obstacles, made when it is first walked on.
    passable: OnceLock<Box<Self>>,
}

/// One walkmesh, where it is in the level.
#[derive(Clone, Debug)]
pub struct Part {
    /// The node that holds it.
    pub address: Address,
    /// The room that it is in, if any.
    pub room: Option<NodeId>,
    /// In its own space.
    pub mesh: Walkmesh,
    /// Where it stands.
    pub world_from_mesh: Affine3A,
    /// Numbered as `mesh` is, but turned back over if it is mirrored.
    world: Walkmesh,
}

/// A face of one of a level's [parts](Level::parts).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaceId {
    /// An index into the parts.
    pub part: usize,
    /// A face of that part's mesh.
    pub face: u32,
}

/// Walkable faces that can all be reached from each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Island {
    /// In order.
    pub faces: Vec<FaceId>,
    /// In square metres.
    pub area: f32,
}

/// A triangle of a level's [ground](Level::ground).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GroundTriangle {
    /// Anticlockwise, seen from above.
    pub corners: [u32; 3],
    /// The triangle across each edge. Edge N runs from corner N to the next.
    pub neighbours: [Option<u32>; 3],
    /// The face that it is, or is a piece of.
    pub source: FaceId,
}

#[derive(Debug)]
struct Stander {
    address: Address,
    name: String,
    is_entry_point: bool,
    at: Vec3,
}

/// A side of a part's own mesh.
type PartSide = (usize, Side);

impl Level {
    /// Takes hidden walkmeshes too, since hiding one does not change where a game lets one walk.
    pub fn new(graph: &Graph, surfaces: &Surfaces) -> Self {
        let (mut parts, mut rooms, mut standers) = (Vec::new(), BTreeMap::new(), Vec::new());
        let (mut links, mut obstacles) = (Vec::new(), Vec::new());
        for (slot, placed) in graph.iter() {
            if let Kind::Entity(_) = placed.node.kind {
                links.extend(Link::of(graph, slot));
                obstacles.extend(Obstacle::of(graph, slot));
            }
            let (address, name) = (|| placed.address.clone(), || placed.node.name.clone());
            rooms.extend(own_room(graph, slot).map(|room| (room, name())));
            match &placed.node.kind {
                Kind::Walkmesh(mesh) => parts.extend(Part::new(
                    address(),
                    room_of(graph, slot),
                    mesh,
                    placed.world_from_node,
                )),
                Kind::Entity(class) if Self::must_stand(class) => standers.push(Stander {
                    address: address(),
                    name: name(),
                    is_entry_point: class == ENTRY_POINT,
                    at: placed.world_from_node.translation.into(),
                }),
                _ => {}
            }
        }
        Self {
            rooms,
            standers,
            obstacles,
            ..Self::on(Ground::new(&parts, surfaces), parts, surfaces, links)
        }
    }

    fn on(ground: Ground, parts: Vec<Part>, surfaces: &Surfaces, links: Vec<Link>) -> Self {
        let bare = Self {
            ground,
            parts,
            surfaces: surfaces.clone(),
            rooms: BTreeMap::new(),
            standers: Vec::new(),
            links: Vec::new(),
            link_crossings: Vec::new(),
            obstacles: Vec::new(),
            passable: OnceLock::new(),
        };
        Self {
            link_crossings: bare.crossings_of(&links),
            links,
            ..bare
        }
    }

    /// Its jumps, drops and ladders.
    pub fn links(&self) -> &[Link] {
        &self.links
    }

    /// What its solid objects block.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.obstacles
    }

    /// The level that paths and walkers use, which has no ground under solid objects.
    fn passable(&self) -> &Self {
        if self.obstacles.is_empty() {
            return self;
        }
        self.passable.get_or_init(|| {
            Box::new(Self::on(
                self.ground.without(&self.obstacles),
                self.parts.clone(),
                &self.surfaces,
                self.links.clone(),
            ))
        })
    }

    /// Whether the entities of a class must stand on walkable ground, as creatures must.
    pub fn must_stand(class: &str) -> bool {
        STANDERS.contains(&class)
    }

    /// A level of one mesh that is in no document. Its address is the root's.
    pub fn of_mesh(mesh: &Walkmesh, surfaces: &Surfaces) -> Self {
        let parts = Vec::from_iter(Part::new(Address::root(), None, mesh, Affine3A::IDENTITY));
        Self::on(Ground::new(&parts, surfaces), parts, surfaces, Vec::new())
    }

    /// In the order of the hierarchy.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// All that can be stood on, as the vertices and triangles of one mesh in world space. The parts are
    /// sewn together, so triangles that connect share two vertices.
    pub fn ground(&self) -> (Vec<Vec3>, Vec<GroundTriangle>) {
        let vertices = self.ground.pivots.iter().map(|pivot| pivot.at);
        let triangles = self.ground.cells.iter().map(|cell| GroundTriangle {
            corners: cell.pivots,
            neighbours: cell.across.map(|side| side.map(Side::face)),
            source: cell.source,
        });
        (vertices.collect(), triangles.collect())
    }

    /// The largest first.
    pub fn islands(&self) -> &[Island] {
        &self.ground.islands
    }

    /// All that can be reached from a place.
    pub fn reachable(&self, from: Place) -> Option<&Island> {
        self.islands().get(from.island)
    }

    /// The place nearest to the first entry point.
    pub fn entry_point(&self) -> Option<Place> {
        self.locate(
            self.standers
                .iter()
                .find(|stander| stander.is_entry_point)?
                .at,
        )
    }

    /// Gives every edge that two rooms share a transition each way. Other transitions are left as
    /// they are. It returns the meshes that this changes.
    pub fn finalize(&self) -> Vec<(Address, Walkmesh)> {
        let mut changes = BTreeMap::<usize, Vec<(Side, Option<NodeId>)>>::new();
        for ((part, side), rooms) in self.doorways() {
            let present = side.transition(&self.parts[part].mesh);
            if !present.is_some_and(|room| rooms.contains(&room)) {
                changes
                    .entry(part)
                    .or_default()
                    .push((side, rooms.first().copied()));
            }
        }
        let changed = changes.into_iter().filter_map(|(part, sides)| {
            let Part { address, mesh, .. } = &self.parts[part];
            Some((address.clone(), with_transitions(mesh, sides).ok()?))
        });
        changed.collect()
    }

    /// The sides that meet other rooms, and those rooms.
    fn doorways(&self) -> BTreeMap<PartSide, BTreeSet<NodeId>> {
        let mut doorways = BTreeMap::<_, BTreeSet<_>>::new();
        for (here, there) in self.crossings() {
            let rooms = [here, there].map(|(part, _)| self.parts[part].room);
            if let Some(room) = rooms[1].filter(|_| rooms[0] != rooms[1]) {
                doorways.entry(here).or_default().insert(room);
            }
        }
        doorways
    }

    /// Each pair of sides that connects two parts, both ways round.
    fn crossings(&self) -> impl Iterator<Item = (PartSide, PartSide)> {
        self.ground
            .joins
            .iter()
            .flat_map(|&[a, b]| [(a, b), (b, a)])
    }
}

impl Part {
    /// There is none for a mesh that its transform throws out of the world.
    fn new(
        address: Address,
        room: Option<NodeId>,
        mesh: &Walkmesh,
        world_from_mesh: Affine3A,
    ) -> Option<Self> {
        let moved = mesh
            .vertices()
            .map(|at| world_from_mesh.transform_point3(at));
        let mut world = mesh.with_vertices((0..).zip(moved)).ok()?;
        if world_from_mesh.matrix3.determinant() < 0.0 {
            let turned = mesh.faces().map(
                |&face @ Face {
                     corners: [a, b, c], ..
                 }| Face {
                    corners: [c, b, a],
                    ..face
                },
            );
            world = world.with_faces((0..).zip(turned)).ok()?;
        }
        Some(Self {
            address,
            room,
            mesh: mesh.clone(),
            world_from_mesh,
            world,
        })
    }

    /// A face in world space, anticlockwise from above even if the mesh is mirrored.
    pub fn triangle(&self, face: u32) -> [Vec3; 3] {
        self.world.triangle(self.world.face(face))
    }

    /// The side of `mesh` that a side of `world` is.
    fn own_side(&self, side: Side) -> Side {
        let is_mirrored = self.world_from_mesh.matrix3.determinant() < 0.0;
        Side::of_face(side.face())[if is_mirrored {
            [1, 0, 2][side.index()]
        } else {
            side.index()
        }]
    }
}

/// The innermost of the document's own rooms that a node is, or is in.
pub(crate) fn room_of(graph: &Graph, slot: Slot) -> Option<NodeId> {
    std::iter::once(slot)
        .chain(graph.ancestors(slot))
        .find_map(|slot| own_room(graph, slot))
}

fn own_room(graph: &Graph, slot: Slot) -> Option<NodeId> {
    let placed = &graph[slot];
    placed
        .address
        .own()
        .filter(|&id| id != NodeId::ROOT && placed.node.room.is_some())
}
