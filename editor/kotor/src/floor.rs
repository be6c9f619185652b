//! Between the game's walkmeshes and a document's, and the doorways that their transitions make.

use std::collections::BTreeSet;

use glam::{Affine3A, I64Vec3, Quat, Vec2, Vec3};
use maquette_geom::Transform;
use maquette_scene::{Anchor, Face, Kind, Node, NodeId, Role, Walkmesh};
use rustc_hash::FxHashMap;

use crate::formats::{Bwm, BwmFace};

/// The ends of two edges that are linked may be this far apart, in metres.
pub const LINK_REACH: f32 = 0.05;
/// New ids have twelve digits, so none is among those from here on.
const FIRST_ABSENT_ROOM: u64 = 0xAB5E_0000_0000_0000;

/// A run of edges that lead to one room. The floor is on its left.
#[derive(Clone, Copy, Debug)]
pub struct Doorway {
    pub room: u32,
    pub ends: [Vec3; 2],
}

/// An id that no node has, by which a transition remembers a layout's entry that has no room.
pub fn absent_room(index: u32) -> NodeId {
    format!("{:x}", FIRST_ABSENT_ROOM + u64::from(index))
        .parse()
        .expect("it is not zero")
}

/// The index in the game's layout that the id of an absent room stands for.
pub fn index_of_absent(room: NodeId) -> Option<u32> {
    u64::from_str_radix(&room.to_string(), 16)
        .ok()?
        .checked_sub(FIRST_ABSENT_ROOM)?
        .try_into()
        .ok()
}

/// The vertices keep their numbers exactly, and the node's transform takes up the room's position.
pub fn node(mesh: &Bwm, position: Vec3, room_at: impl Fn(u32) -> Option<NodeId>) -> Node {
    let faces = mesh.faces.iter().map(|face| Face {
        corners: face.corners,
        material: face.material,
        transitions: face.transitions.map(|index| index.and_then(&room_at)),
    });
    let walkmesh = Walkmesh::new(&mesh.vertices, &Vec::from_iter(faces))
        .expect("reading has checked the vertices and corners");
    Node::new("Walkmesh", Kind::Walkmesh(walkmesh))
        .with_transform(Transform::at(Vec3::ZERO - position))
}

/// A mirrored one is wound again, so that it still faces up.
pub fn flatten(
    mesh: &Walkmesh,
    world_from_mesh: Affine3A,
    is_walkable: impl Fn(u32) -> bool,
    index_of: impl Fn(NodeId) -> Option<u32>,
) -> Bwm {
    let is_mirrored = world_from_mesh.matrix3.determinant() < 0.0;
    let faces = mesh.faces().map(|face| {
        let face = BwmFace {
            corners: face.corners,
            material: face.material,
            is_walkable: is_walkable(face.material),
            transitions: face.transitions.map(|room| room.and_then(&index_of)),
        };
        if is_mirrored { face.reversed() } else { face }
    });
    Bwm {
        is_room: true,
        vertices: mesh
            .vertices()
            .map(|at| world_from_mesh.transform_point3(at))
            .collect(),
        faces: faces.collect(),
        ..Bwm::default()
    }
}

/// Whether a room's walkmesh has the edge that leads back across one of another's.
pub fn leads_back(mesh: &Bwm, to: u32, [from, until]: [Vec3; 2]) -> bool {
    mesh.links().any(|(edge, room)| {
        let [start, end] = mesh.ends(edge);
        room == to && start.distance(until) < LINK_REACH && end.distance(from) < LINK_REACH
    })
}

pub fn doorways(mesh: &Bwm) -> Vec<Doorway> {
    let mut runs = Vec::<Doorway>::new();
    for (edge, room) in mesh.links() {
        let mut ends = mesh.ends(edge);
        for side in [0, 1] {
            let meets =
                |run: &Doorway| run.room == room && run.ends[1 - side].distance(ends[side]) < 0.005;
            if let Some(index) = runs.iter().position(meets) {
                ends[side] = runs.remove(index).ends[side];
            }
        }
        runs.push(Doorway { room, ends });
    }
    runs
}

impl Doorway {
    /// `None` for one that goes all the way round.
    pub fn hook(&self, room_position: Vec3) -> Option<Node> {
        let [from, to] = self.ends;
        let outward = -(to - from).truncate().try_normalize()?.perp();
        Some(hook(
            &format!("to_{}", self.room),
            from.midpoint(to) - room_position,
            outward.to_angle(),
        ))
    }
}

/// `yaw` is that of the way out.
pub fn hook(name: &str, at: Vec3, yaw: f32) -> Node {
    Node::new(
        name,
        Kind::Anchor(Anchor {
            role: Role::Hook,
            ..Anchor::default()
        }),
    )
    .with_transform(turned(at, yaw))
}

pub fn turned(at: Vec3, yaw: f32) -> Transform {
    Transform {
        rotation: Quat::from_rotation_z(yaw),
        ..Transform::at(at)
    }
}

/// The height of the highest walkable face over or under a point of the plan.
pub fn height_at<'a>(meshes: impl IntoIterator<Item = &'a Bwm>, at: Vec2) -> Option<f32> {
    let triangles = meshes.into_iter().flat_map(|mesh| {
        mesh.faces
            .iter()
            .filter(|face| face.is_walkable)
            .map(|face| mesh.triangle(face))
    });
    triangles
        .filter_map(|triangle| height_in(triangle, at))
        .max_by(f32::total_cmp)
}

/// The height of a triangle that faces up, if it is over or under a point of the plan.
pub fn height_in([a, b, c]: [Vec3; 3], at: Vec2) -> Option<f32> {
    let share = |from: Vec3, to: Vec3| (to - from).truncate().perp_dot(at - from.truncate());
    let shares = Vec3::new(share(b, c), share(c, a), share(a, b));
    (shares.min_element() >= 0.0 && shares.element_sum() > 0.0)
        .then(|| shares.dot(Vec3::new(a.z, b.z, c.z)) / shares.element_sum())
        .filter(|height| height.is_finite())
}

/// What points have in common if they are the same to the millimetre.
pub fn weld_key(at: Vec3) -> I64Vec3 {
    (at * 1e3).round().as_i64vec3()
}

impl Bwm {
    /// A room's walkmesh with no faces.
    pub(crate) fn empty_room() -> Self {
        Self {
            is_room: true,
            ..Self::default()
        }
    }

    /// Adds faces that are as given but for their corners. Those that coincide share a vertex.
    pub(crate) fn add_faces(&mut self, faces: impl IntoIterator<Item = ([Vec3; 3], BwmFace)>) {
        let mut known = FxHashMap::default();
        for (triangle, face) in faces {
            let [a, b, c] = triangle.map(weld_key);
            if a == b || b == c || c == a {
                continue;
            }
            let corners = triangle.map(|at| {
                *known.entry(weld_key(at)).or_insert_with(|| {
                    self.vertices.push(at);
                    self.vertices.len() as u32 - 1
                })
            });
            self.faces.push(BwmFace { corners, ..face });
        }
    }

    /// Removes some faces, and the vertices that no other face uses.
    pub(crate) fn remove_faces(&mut self, indices: &BTreeSet<usize>) {
        let (vertices, faces) = (
            std::mem::take(&mut self.vertices),
            std::mem::take(&mut self.faces),
        );
        let mut numbers = vec![None; vertices.len()];
        for (index, face) in faces.into_iter().enumerate() {
            if indices.contains(&index) {
                continue;
            }
            let corners = face.corners.map(|corner| {
                *numbers[corner as usize].get_or_insert_with(|| {
                    self.vertices.push(vertices[corner as usize]);
                    self.vertices.len() as u32 - 1
                })
            });
            self.faces.push(BwmFace { corners, ..face });
        }
    }
}
