//! The meshes and the terrain that a walkmesh is made from.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3, Vec3Swizzles};
use maquette_geom::{Aabb, Bvh, Rect, TriMesh};
use maquette_scene::{Address, Document, Drawable, Graph, Kind, NodeId, Terrain};
use maquette_terrain::HeightField;

use super::{Settings, materials};
use crate::{level::room_of, normal, triangle::plumb};

/// It shares its geometry with the document, so it is quick to make.
#[derive(Default)]
pub(super) struct Scenery {
    /// In order of address, so that the same ground always gives the same pieces in the same order.
    sources: Vec<Source>,
    /// Holds the sources by their indices.
    tree: Bvh,
    /// The least Z of the normal of a floor.
    flattest: f32,
}

/// What one node adds.
struct Source {
    address: Address,
    body: Body,
    world_from_local: Affine3A,
    floor: Floor,
}

enum Body {
    Mesh(Arc<TriMesh>),
    Terrain(Arc<HeightField>),
}

/// A triangle in the world.
pub(super) struct Piece {
    pub triangle: [Vec3; 3],
    pub faces_up: bool,
    /// Whether it is also level enough to walk on.
    pub is_floor: bool,
    pub floor: Floor,
}

/// What sets one stretch of ground apart from the next. The mesh has edges wherever this changes.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Floor {
    /// There is none unless the mesh is to be split by room.
    pub room: Option<NodeId>,
    /// The row of the surface table that the scenery is named after or, on terrain, painted with.
    pub material: Option<u32>,
    pub is_terrain: bool,
}

impl Scenery {
    pub fn new(document: &Document, graph: &Graph, settings: &Settings) -> Self {
        let (surfaces, mut sources) = (document.surfaces(), Vec::new());
        let is_entity = |slot| matches!(graph[slot].node.kind, Kind::Entity(_));
        for (slot, placed) in graph.iter() {
            let is_solid = placed.visible
                && matches!(
                    placed.node.kind,
                    Kind::Mesh(_) | Kind::Shape(_) | Kind::Terrain(_)
                );
            // A terrain's own drawable comes before that of its water.
            let body = placed.drawables().find_map(|drawable| match drawable {
                Drawable::Mesh {
                    mesh,
                    world_from_local,
                    ..
                } => Some((Body::Mesh(mesh.clone()), *world_from_local)),
                Drawable::Terrain {
                    landscape,
                    world_from_local,
                    ..
                } => Some((Body::Terrain(landscape.field.clone()), *world_from_local)),
                _ => None,
            });
            if let Some((body, world_from_local)) =
                body.filter(|_| is_solid && !graph.ancestors(slot).any(is_entity))
            {
                let floor = Floor {
                    room: room_of(graph, slot).filter(|_| settings.by_room),
                    material: materials::named_by(document, surfaces, placed),
                    is_terrain: matches!(body, Body::Terrain(_)),
                };
                sources.push(Source {
                    address: placed.address.clone(),
                    body,
                    world_from_local,
                    floor,
                });
            }
        }
        sources.sort_by(|a, b| a.address.cmp(&b.address));
        let mut tree = Bvh::default();
        tree.update(&Vec::from_iter(
            (0..).zip(sources.iter().map(Source::bounds)),
        ));
        Self {
            sources,
            tree,
            flattest: settings.slope.cos().min(1.0 - 1e-6),
        }
    }

    pub fn bounds(&self) -> Aabb {
        self.tree.bounds()
    }

    /// Boxes around all that differs from earlier scenery.
    pub fn changes_since(&self, earlier: &Self) -> Vec<Aabb> {
        let mut gone = BTreeMap::from_iter(
            earlier
                .sources
                .iter()
                .map(|source| (&source.address, source)),
        );
        let mut changes = Vec::new();
        for new in &self.sources {
            match gone.remove(&new.address) {
                Some(old) => changes.extend(new.changes_since(old)),
                None => changes.push(new.bounds()),
            }
        }
        changes.extend(gone.into_values().map(Source::bounds));
        changes.retain(|bounds| !bounds.is_empty() && bounds.size().is_finite());
        changes
    }

    /// The triangles that reach into a box.
    pub fn pieces_in(&self, bounds: Aabb) -> Vec<Piece> {
        let touches = |other: Aabb| !bounds.intersection(other).is_empty();
        let (mut near, mut pieces) = (Vec::new(), Vec::new());
        self.tree.query(touches, |index| near.push(index));
        near.sort_unstable();
        for source @ &Source {
            world_from_local,
            floor,
            ..
        } in near.into_iter().map(|index| &self.sources[index as usize])
        {
            let is_mirrored = world_from_local.matrix3.determinant() < 0.0;
            let mut add = |[a, b, c]: [Vec3; 3], floor| {
                let triangle = if is_mirrored { [c, b, a] } else { [a, b, c] }
                    .map(|at| world_from_local.transform_point3(at));
                if touches(Aabb::from_points(triangle)) {
                    let rise = normal(triangle).z;
                    pieces.push(Piece {
                        triangle,
                        faces_up: rise > 0.0,
                        is_floor: rise > self.flattest,
                        floor,
                    });
                }
            };
            match &source.body {
                Body::Mesh(mesh) => {
                    let triangles =
                        mesh.triangles_where(|local| touches(local.transformed(world_from_local)));
                    triangles
                        .into_iter()
                        .for_each(|corners| add(corners, floor));
                }
                Body::Terrain(field) => {
                    let local = bounds
                        .intersection(source.bounds())
                        .transformed(world_from_local.inverse());
                    for facet in field.facets(Rect {
                        min: local.min.xy(),
                        max: local.max.xy(),
                    }) {
                        add(
                            facet.corners,
                            Floor {
                                material: Some(Terrain::surface_of(&facet)),
                                ..floor
                            },
                        );
                    }
                }
            }
        }
        pieces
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
    pub fn over(&self, point: Vec3) -> Option<Piece> {
        let above = self.in_column(point, point.z, f32::MAX);
        Some(above.min_by(|a, b| a.0.total_cmp(&b.0))?.1)
    }

    /// The pieces straight over or under a point, between two heights, each with its height there.
    fn in_column(&self, point: Vec3, low: f32, high: f32) -> impl Iterator<Item = (f32, Piece)> {
        let pieces = self.pieces_in(Aabb {
            min: point.with_z(low),
            max: point.with_z(high),
        });
        pieces
            .into_iter()
            .filter(|piece| normal(piece.triangle).z.abs() > 1e-3)
            .filter_map(move |piece| {
                let [a, b, c] = piece.triangle;
                let at = plumb(if piece.faces_up { [a, b, c] } else { [c, b, a] }, point)?;
                (low..=high).contains(&at.z).then_some((at.z, piece))
            })
    }
}

impl Source {
    fn bounds(&self) -> Aabb {
        let local = match &self.body {
            Body::Mesh(mesh) => mesh.bounds(),
            Body::Terrain(field) => field.bounds(),
        };
        if local.is_empty() {
            local
        } else {
            local.transformed(self.world_from_local)
        }
    }

    fn changes_since(&self, old: &Self) -> Vec<Aabb> {
        let stays = (self.world_from_local, self.floor) == (old.world_from_local, old.floor);
        match (&self.body, &old.body) {
            (Body::Mesh(new), Body::Mesh(old)) if stays && new == old => Vec::new(),
            (Body::Terrain(new), Body::Terrain(old)) if stays => {
                // A sample also changes the slopes around it, and so the rules that hold there.
                let area = new.difference(old).expanded(2);
                let boxes = [new, old].map(|field| field.bounds_of(area)).into_iter();
                boxes
                    .filter(|bounds| !bounds.is_empty())
                    .map(|bounds| bounds.transformed(self.world_from_local))
                    .collect()
            }
            _ => vec![self.bounds(), old.bounds()],
        }
    }
}
