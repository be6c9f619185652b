//! The triangles that a walkmesh is made from.

use glam::Vec3;
use maquette_geom::{Aabb, Bvh};
use maquette_scene::{Form, Graph, Kind, NodeId};

use super::Settings;
use crate::{level::room_of, normal, triangle::plumb};

pub(super) struct Scenery {
    pub pieces: Vec<Piece>,
    pub bounds: Aabb,
    /// Holds the pieces that are floors.
    floors: Bvh,
}

pub(super) struct Piece {
    pub triangle: [Vec3; 3],
    pub is_floor: bool,
    /// None unless the mesh is to be split by room.
    pub room: Option<NodeId>,
}

impl Scenery {
    pub fn new(graph: &Graph, settings: &Settings) -> Self {
        let (mut pieces, flattest) = (Vec::new(), settings.slope.cos().min(1.0 - 1e-6));
        let is_entity = |slot| matches!(graph[slot].node.kind, Kind::Entity(_));
        for (slot, placed) in graph.iter() {
            let is_solid =
                placed.visible && matches!(placed.node.kind, Kind::Mesh(_) | Kind::Shape(_));
            if !is_solid || graph.ancestors(slot).any(is_entity) {
                continue;
            }
            let room = room_of(graph, slot).filter(|_| settings.by_room);
            for form in placed.forms() {
                let Form::Mesh {
                    mesh,
                    world_from_local,
                    ..
                } = form
                else {
                    continue;
                };
                let is_mirrored = world_from_local.matrix3.determinant() < 0.0;
                for corners in mesh.triangles() {
                    let mut triangle = corners
                        .map(|at| world_from_local.transform_point3(mesh.positions()[at as usize]));
                    if is_mirrored {
                        triangle.reverse();
                    }
                    if triangle.iter().all(|at| at.is_finite()) {
                        pieces.push(Piece {
                            triangle,
                            is_floor: normal(triangle).z > flattest,
                            room,
                        });
                    }
                }
            }
        }
        let boxes = (0..).zip(&pieces).filter(|(_, piece)| piece.is_floor);
        let mut floors = Bvh::default();
        floors.update(&Vec::from_iter(
            boxes.map(|(key, piece)| (key, Aabb::from_points(piece.triangle))),
        ));
        let bounds = Aabb::from_points(pieces.iter().flat_map(|piece| piece.triangle));
        Self {
            pieces,
            bounds,
            floors,
        }
    }

    /// The height and the room of the floor that is nearest a point, straight up or down.
    pub fn floor_near(&self, point: Vec3, reach: f32) -> Option<(f32, Option<NodeId>)> {
        let (low, high) = (point - Vec3::Z * reach, point + Vec3::Z * reach);
        let (mut least, mut found) = (reach, None);
        self.floors.query(
            |bounds| bounds.min.cmple(high).all() && bounds.max.cmpge(low).all(),
            |key| {
                let piece = &self.pieces[key as usize];
                if let Some(at) =
                    plumb(piece.triangle, point).filter(|at| (at.z - point.z).abs() <= least)
                {
                    (least, found) = ((at.z - point.z).abs(), Some((at.z, piece.room)));
                }
            },
        );
        found
    }
}
