//! The triangles that a walkmesh is made from.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Aabb, Bvh, Rect};
use maquette_scene::{Document, Drawable, Graph, Kind, NodeId, Terrain};

use super::{Settings, materials};
use crate::{level::room_of, normal, triangle::plumb};

pub(super) struct Scenery {
    pub pieces: Vec<Piece>,
    pub bounds: Aabb,
    /// Holds the pieces that are not upright, by their indices.
    tree: Bvh,
}

pub(super) struct Piece {
    pub triangle: [Vec3; 3],
    pub faces_up: bool,
    /// Whether it is also level enough to walk on.
    pub is_floor: bool,
    pub floor: Floor,
}

/// What sets one stretch of ground apart from the next. The mesh has edges wherever this changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Floor {
    /// There is none unless the mesh is to be split by room.
    pub room: Option<NodeId>,
    /// The row of the surface table that the scenery is named after, if any.
    pub material: Option<u32>,
}

impl Scenery {
    pub fn new(document: &Document, graph: &Graph, settings: &Settings) -> Self {
        let surfaces = document.surfaces();
        let (mut pieces, flattest) = (Vec::new(), settings.slope.cos().min(1.0 - 1e-6));
        let is_entity = |slot| matches!(graph[slot].node.kind, Kind::Entity(_));
        for (slot, placed) in graph.iter() {
            let is_solid = placed.visible
                && matches!(
                    placed.node.kind,
                    Kind::Mesh(_) | Kind::Shape(_) | Kind::Terrain(_)
                );
            if !is_solid || graph.ancestors(slot).any(is_entity) {
                continue;
            }
            let floor = Floor {
                room: room_of(graph, slot).filter(|_| settings.by_room),
                material: materials::named_by(document, surfaces, placed),
            };
            let mut add = |world_from_local: Affine3A, corners: [Vec3; 3], floor| {
                let mut triangle = corners.map(|at| world_from_local.transform_point3(at));
                if world_from_local.matrix3.determinant() < 0.0 {
                    triangle.reverse();
                }
                if triangle.iter().all(|at| at.is_finite()) {
                    pieces.push(Piece {
                        triangle,
                        faces_up: normal(triangle).z > 0.0,
                        is_floor: normal(triangle).z > flattest,
                        floor,
                    });
                }
            };
            if let Some(Terrain { field, .. }) = placed.node.terrain() {
                for facet in field.facets(Rect::centred(Vec2::ZERO, field.extent())) {
                    add(
                        placed.world_from_node,
                        facet.corners,
                        Floor {
                            material: Some(Terrain::surface_of(&facet)),
                            ..floor
                        },
                    );
                }
                continue;
            }
            for drawable in placed.drawables() {
                if let Drawable::Mesh {
                    mesh,
                    world_from_local,
                    ..
                } = drawable
                {
                    (0..mesh.triangles().len() as u32)
                        .for_each(|index| add(*world_from_local, mesh.corners(index), floor));
                }
            }
        }
        let boxes = (0..)
            .zip(&pieces)
            .filter(|(_, piece)| normal(piece.triangle).z.abs() > 1e-3);
        let mut tree = Bvh::default();
        tree.update(&Vec::from_iter(
            boxes.map(|(key, piece)| (key, Aabb::from_points(piece.triangle))),
        ));
        let bounds = Aabb::from_points(pieces.iter().flat_map(|piece| piece.triangle));
        Self {
            pieces,
            bounds,
            tree,
        }
    }

    /// The height and the kind of the floor that is nearest a point, straight up or down.
    pub fn floor_near(&self, point: Vec3, reach: f32) -> Option<(f32, Floor)> {
        let floors = self
            .in_column(point, point.z - reach, point.z + reach)
            .filter(|(_, piece)| piece.is_floor);
        let gap = |height: f32| (height - point.z).abs();
        let (height, piece) = floors.min_by(|a, b| gap(a.0).total_cmp(&gap(b.0)))?;
        Some((height, piece.floor))
    }

    /// The height of the first floor straight under a point.
    pub fn floor_under(&self, point: Vec3) -> Option<f32> {
        let floors = self
            .in_column(point, f32::MIN, point.z)
            .filter(|(_, piece)| piece.is_floor);
        floors.map(|(height, _)| height).reduce(f32::max)
    }

    /// The first piece straight over a point.
    pub fn over(&self, point: Vec3) -> Option<&Piece> {
        let above = self.in_column(point, point.z, f32::MAX);
        Some(above.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// The pieces straight over or under a point, between two heights, each with its height there.
    fn in_column(&self, point: Vec3, low: f32, high: f32) -> impl Iterator<Item = (f32, &Piece)> {
        let mut found = Vec::new();
        self.tree.query(
            |bounds| {
                bounds.min.cmple(point.with_z(high)).all()
                    && bounds.max.cmpge(point.with_z(low)).all()
            },
            |key| {
                let piece = &self.pieces[key as usize];
                let [a, b, c] = piece.triangle;
                let at = plumb(if piece.faces_up { [a, b, c] } else { [c, b, a] }, point);
                found.extend(
                    at.filter(|at| (low..=high).contains(&at.z))
                        .map(|at| (at.z, piece)),
                );
            },
        );
        found.into_iter()
    }
}
