//! The ground that a room covers, and the hooks by which it joins others.

use glam::{Affine3A, Mat3, Vec2, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{Address, Document, Face, Kind, Node, NodeId, Surfaces, Walkmesh};

/// Two hooks within this distance, in metres, are joined.
pub const JOIN_REACH: f32 = 0.01;
/// How far rooms may reach into each other without overlapping, in metres.
const OVERLAP_SLACK: f32 = 0.02;
/// The least height between two floors that do not overlap, in metres.
const HEADROOM: f32 = 2.0;

#[derive(Clone, Debug)]
pub struct Footprint {
    pub hooks: Vec<Hook>,
    pub bounds: Aabb,
    /// The walkmeshes or, for a room that has none, the bottom of the box around its meshes.
    floors: Vec<(Walkmesh, Affine3A)>,
}

#[derive(Clone, Debug)]
pub struct Hook {
    pub address: Address,
    pub at: Vec3,
    /// The horizontal unit vector that points out of the room.
    pub outward: Vec3,
}

impl Footprint {
    /// Measures a node and all under it, apart from other rooms. The root stands for a whole prefab.
    pub fn of(document: &Document, top: &Address) -> Self {
        let (mut hooks, mut floors, mut meshes) = (Vec::new(), Vec::new(), Aabb::EMPTY);
        let mut pending = vec![(top.clone(), document.world_from_parent(top))];
        while let Some((address, world_from_parent)) = pending.pop() {
            let is_other_room = |node: &Node| {
                node.room.is_some()
                    && address != *top
                    && *top != Address::root()
                    && address.own().is_some()
            };
            let Some(node) = document
                .resolve(&address)
                .filter(|node| !is_other_room(node))
            else {
                continue;
            };
            let world = world_from_parent * node.transform.to_affine();
            if !world.is_finite() {
                continue;
            }
            let children = document.children_of(&address).into_iter().rev();
            pending.extend(children.map(|child| (child, world)));
            match &node.kind {
                Kind::Walkmesh(mesh) if mesh.faces().next().is_some() => {
                    floors.push((mesh.clone(), world))
                }
                Kind::Mesh(mesh) => {
                    if let Some(triangles) = document.triangles(&address, mesh.source) {
                        meshes = meshes.union(triangles.bounds().transformed(world));
                    }
                }
                _ if node.is_hook() => hooks.push(
                    Hook {
                        address,
                        at: Vec3::ZERO,
                        outward: Vec3::X,
                    }
                    .moved(world),
                ),
                _ => {}
            }
        }
        if floors.is_empty() {
            floors.extend(bottom(meshes).map(|mesh| (mesh, Affine3A::IDENTITY)));
        }
        Self::new(hooks, floors)
    }

    pub fn moved(&self, change: Affine3A) -> Self {
        Self::new(
            self.hooks.iter().map(|hook| hook.moved(change)).collect(),
            self.floors
                .iter()
                .map(|(mesh, world)| (mesh.clone(), change * *world))
                .collect(),
        )
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let Some(shared) = self.shared_area(other) else {
            return false;
        };
        let near = |footprint: &Self| {
            let triangles = footprint
                .triangles()
                .map(|(corners, _)| (corners, Aabb::from_points(corners)));
            Vec::from_iter(triangles.filter(|&(_, bounds)| intersection(bounds, shared).is_some()))
        };
        let theirs = near(other);
        near(self).iter().any(|(a, bounds)| {
            theirs.iter().any(|(b, other)| {
                intersection(*bounds, *other).is_some()
                    && !has_separating_edge(a, b)
                    && !has_separating_edge(b, a)
            })
        })
    }

    /// Where the boxes around two footprints meet.
    pub fn shared_area(&self, other: &Self) -> Option<Aabb> {
        intersection(self.bounds, other.bounds)
    }

    /// The rooms that its walkmeshes lead to.
    pub fn transitions(&self) -> impl Iterator<Item = NodeId> {
        self.floors
            .iter()
            .flat_map(|(mesh, _)| mesh.faces())
            .flat_map(|face| face.transitions)
            .flatten()
    }

    /// The middles of the walkable faces, from the largest face to the smallest.
    pub fn standing_places(&self) -> Vec<Vec3> {
        let walkable = self
            .triangles()
            .filter(|(_, face)| Surfaces::standard().is_walkable(face.material));
        let mut places = Vec::from_iter(
            walkable.map(|([a, b, c], _)| ((b - a).cross(c - a).length(), (a + b + c) / 3.0)),
        );
        places.sort_by(|a, b| b.0.total_cmp(&a.0));
        places.into_iter().map(|(_, place)| place).collect()
    }

    /// A place to stand: of the middles of the larger half of the walkable faces, the one nearest
    /// to the room's centre.
    pub fn open_place(&self) -> Option<Vec3> {
        let (places, middle) = (self.standing_places(), self.bounds.centre());
        let roomy = places.iter().take(places.len().div_ceil(2));
        roomy
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
            .copied()
    }

    fn new(hooks: Vec<Hook>, floors: Vec<(Walkmesh, Affine3A)>) -> Self {
        let boxes = floors
            .iter()
            .map(|(mesh, world)| mesh.bounds().transformed(*world));
        let bounds = boxes
            .collect::<Aabb>()
            .union(Aabb::from_points(hooks.iter().map(|hook| hook.at)));
        Self {
            hooks,
            bounds,
            floors,
        }
    }

    fn triangles(&self) -> impl Iterator<Item = ([Vec3; 3], &Face)> {
        self.floors.iter().flat_map(|(mesh, world)| {
            mesh.faces().map(move |face| {
                (
                    mesh.triangle(face)
                        .map(|corner| world.transform_point3(corner)),
                    face,
                )
            })
        })
    }
}

impl Hook {
    pub fn moved(&self, change: Affine3A) -> Self {
        Self {
            address: self.address.clone(),
            at: change.transform_point3(self.at),
            outward: change
                .transform_vector3(self.outward)
                .with_z(0.0)
                .normalize_or(Vec3::X),
        }
    }

    pub fn joins(&self, other: &Self) -> bool {
        self.at.distance(other.at) <= JOIN_REACH && self.outward.dot(other.outward) < -0.999
    }

    /// The turn about the vertical and the move that join this hook to another.
    pub fn onto(&self, target: &Self) -> Affine3A {
        let turn = self.outward.truncate().angle_to(-target.outward.truncate());
        // Quarter turns are exact, so that errors do not add up along a row of rooms.
        let exact = |value: f32| {
            if (value - value.round()).abs() < 1e-5 {
                value.round()
            } else {
                value
            }
        };
        let x = Vec2::from_angle(turn).map(exact).normalize();
        let rotation = Mat3::from_cols(x.extend(0.0), x.perp().extend(0.0), Vec3::Z);
        let offset = (target.at - rotation * self.at).map(|metres| (metres * 1e4).round() / 1e4);
        Affine3A::from_mat3_translation(rotation, offset)
    }
}

fn bottom(bounds: Aabb) -> Option<Walkmesh> {
    let (low, high) = (bounds.min, bounds.max.with_z(bounds.min.z));
    let faces = [[0, 1, 2], [0, 2, 3]].map(|corners| Face {
        corners,
        material: 1,
        transitions: [None; 3],
    });
    Walkmesh::new(&[low, low.with_x(high.x), high, low.with_y(high.y)], &faces).ok()
}

fn intersection(a: Aabb, b: Aabb) -> Option<Aabb> {
    let (min, max) = (a.min.max(b.min), a.max.min(b.max));
    let meets = (max - min)
        .cmpgt(Vec3::new(OVERLAP_SLACK, OVERLAP_SLACK, -HEADROOM))
        .all();
    meets.then(|| Aabb {
        min: min.min(max),
        max: min.max(max),
    })
}

/// Whether one of `a`'s edges separates the two triangles, as seen from above.
fn has_separating_edge(a: &[Vec3; 3], b: &[Vec3; 3]) -> bool {
    (0..3).any(|edge| {
        let across = (a[(edge + 1) % 3] - a[edge])
            .truncate()
            .perp()
            .normalize_or_zero();
        let span =
            |corners: &[Vec3; 3]| Vec3::from(corners.map(|corner| corner.truncate().dot(across)));
        let (ours, theirs) = (span(a), span(b));
        ours.max_element().min(theirs.max_element()) - ours.min_element().max(theirs.min_element())
            <= OVERLAP_SLACK
    })
}
