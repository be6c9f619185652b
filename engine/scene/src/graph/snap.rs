//! Finding the corner, edge or face that something should land on.

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Aabb, Ray, Rect, TriMesh, Viewpoint};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Drawable, Graph, Slot};

/// Each costs a ray, to learn whether it is hidden.
const MOST_CANDIDATES: usize = 24;
/// The cosine of the largest angle between two triangles of one flat face.
const FLAT: f32 = 0.9999;

/// A part of what is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Feature {
    /// A corner of a mesh or an outline.
    Vertex,
    /// The nearest point of one. The diagonals of a flat face do not count.
    Edge,
    /// The middle of a flat one.
    Face,
    /// Any point of a mesh.
    Surface,
}

/// A place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Snap {
    /// On a corner.
    Vertex(Vec3),
    /// On an edge.
    Edge {
        /// The place.
        point: Vec3,
        /// The ends of the edge.
        ends: [Vec3; 2],
    },
    /// The normal is on the side that it was met from.
    Surface {
        /// The place.
        point: Vec3,
        /// The way that the surface faces there.
        normal: Vec3,
    },
}

/// Where a ray has met a mesh.
struct Contact<'a> {
    /// A terrain has none.
    mesh: Option<&'a TriMesh>,
    world_from_local: Affine3A,
    triangle: [Vec3; 3],
    distance: f32,
}

impl Snap {
    /// The place, whatever it is on.
    pub fn point(self) -> Vec3 {
        let (Self::Vertex(point) | Self::Edge { point, .. } | Self::Surface { point, .. }) = self;
        point
    }
}

impl Graph {
    /// The feature under a pixel or, for a vertex or an edge, the nearest in sight within `reach`
    /// pixels. Nodes that do not `count` are neither found nor in the way.
    pub fn snap(
        &self,
        view: &Viewpoint,
        pixel: Vec2,
        reach: f32,
        feature: Feature,
        counts: &dyn Fn(Slot) -> bool,
    ) -> Option<Snap> {
        let ray = view.ray(pixel);
        match feature {
            Feature::Surface => return self.cast(ray, counts),
            Feature::Face => {
                let contact = self.contact(ray, counts)?;
                return Some(Snap::Surface {
                    point: contact.middle_of_face(),
                    normal: contact.normal_against(ray),
                });
            }
            Feature::Vertex | Feature::Edge => {}
        }
        let gap = |snap: &Snap| {
            view.project(snap.point())
                .map_or(f32::INFINITY, |at| at.distance(pixel))
        };
        let edges = self.edges_in(
            view,
            Rect::centred(pixel, Vec2::splat(2.0 * reach)),
            feature,
            counts,
        );
        let on_edge = |ends: [Vec3; 2]| match feature {
            Feature::Vertex => ends.map(|end| Some(Snap::Vertex(end))),
            _ => [
                Some(Snap::Edge {
                    point: nearest_to(ray, ends),
                    ends,
                }),
                None,
            ],
        };
        let candidates = edges
            .into_iter()
            .flat_map(on_edge)
            .flatten()
            .map(|snap| (gap(&snap), snap));
        let mut near = Vec::from_iter(candidates.filter(|&(gap, _)| gap <= reach));
        // Seen along an axis, many lie on one pixel, and the front one is meant.
        let depth = |snap: &Snap| snap.point().dot(ray.direction);
        near.sort_by(|a, b| {
            (a.0 * 8.0)
                .round()
                .total_cmp(&(b.0 * 8.0).round())
                .then(depth(&a.1).total_cmp(&depth(&b.1)))
        });
        near.dedup_by_key(|(_, snap)| snap.point());
        let mut snaps = near.into_iter().take(MOST_CANDIDATES).map(|(_, snap)| snap);
        snaps.find(|snap| self.is_in_sight(view, snap.point(), counts))
    }

    /// The first point of a mesh along a ray.
    pub fn cast(&self, ray: Ray, counts: &dyn Fn(Slot) -> bool) -> Option<Snap> {
        let contact = self.contact(ray, counts)?;
        let normal = contact.normal_against(ray);
        // A distant eye costs the ray its precision, which the triangle's plane gives back.
        let (rough, corner) = (
            ray.at(contact.distance),
            contact
                .world_from_local
                .transform_point3(contact.triangle[0]),
        );
        Some(Snap::Surface {
            point: rough - normal * (rough - corner).dot(normal),
            normal,
        })
    }

    fn contact(&self, ray: Ray, counts: &dyn Fn(Slot) -> bool) -> Option<Contact<'_>> {
        let of_node = |slot: Slot| {
            // A terrain's water comes after its ground, and nothing stands on it.
            let solid = if self[slot].node.terrain().is_some() {
                1
            } else {
                usize::MAX
            };
            let contacts = self[slot].drawables().take(solid).filter_map(|drawable| {
                let (mesh, world_from_local, (triangle, distance)) = match *drawable {
                    Drawable::Mesh {
                        ref mesh,
                        world_from_local,
                        ..
                    } => (
                        Some(&**mesh),
                        world_from_local,
                        mesh.hit_triangle(ray.transformed(world_from_local.inverse()))?,
                    ),
                    Drawable::Terrain {
                        ref landscape,
                        world_from_local,
                        ..
                    } => (
                        None,
                        world_from_local,
                        landscape
                            .field
                            .hit(ray.transformed(world_from_local.inverse()))?,
                    ),
                    _ => return None,
                };
                Some(Contact {
                    mesh,
                    world_from_local,
                    triangle,
                    distance,
                })
            });
            contacts.min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        let (slot, _) = self.bvh.nearest(ray, |slot| {
            Some(Slot(slot))
                .filter(|&slot| counts(slot))
                .and_then(of_node)
                .map(|contact| contact.distance)
        })?;
        of_node(Slot(slot))
    }

    fn is_in_sight(&self, view: &Viewpoint, point: Vec3, counts: &dyn Fn(Slot) -> bool) -> bool {
        view.project(point).is_some_and(|pixel| {
            let ray = view.ray(pixel);
            let slack = 2.0 * view.pixel_size(point);
            self.contact(ray, counts).is_none_or(|contact| {
                (point - ray.at(contact.distance)).dot(ray.direction) <= slack
            })
        })
    }

    /// The edges that may pass through a rectangle of the window, in the world.
    fn edges_in(
        &self,
        view: &Viewpoint,
        area: Rect,
        feature: Feature,
        counts: &dyn Fn(Slot) -> bool,
    ) -> Vec<[Vec3; 2]> {
        let frustum = view.frustum(area);
        let (mut slots, mut edges) = (Vec::new(), Vec::new());
        self.bvh.query(
            |bounds| frustum.may_touch(bounds),
            |slot| slots.push(Slot(slot)),
        );
        for drawable in slots
            .into_iter()
            .filter(|&slot| counts(slot))
            .flat_map(|slot| self[slot].drawables())
        {
            match drawable {
                Drawable::Mesh {
                    mesh,
                    world_from_local,
                    ..
                } => {
                    let local = frustum.in_local(*world_from_local);
                    let triangles = mesh.triangles_where(|bounds| local.may_touch(bounds));
                    let found = if feature == Feature::Edge {
                        creases(&triangles)
                    } else {
                        triangles.iter().flat_map(sides).collect()
                    };
                    edges.extend(
                        found
                            .into_iter()
                            .map(|ends| ends.map(|end| world_from_local.transform_point3(end))),
                    );
                }
                Drawable::Path {
                    geometry,
                    world_from_local,
                    ..
                } => {
                    let in_world = |at: Vec2| world_from_local.transform_point3(at.extend(0.0));
                    let tolerance = 0.1 * view.pixel_size(world_from_local.translation.into());
                    for contour in &geometry.path.contours {
                        if feature == Feature::Edge {
                            edges.extend(
                                contour
                                    .flatten(tolerance)
                                    .windows(2)
                                    .map(|ends| [ends[0], ends[1]].map(in_world)),
                            );
                        } else {
                            edges.extend(contour.knots.iter().map(|knot| [in_world(knot.at); 2]));
                        }
                    }
                }
                Drawable::Terrain {
                    landscape,
                    world_from_local,
                    ..
                } => {
                    let under = landscape.field.hit(
                        view.ray(area.centre())
                            .transformed(world_from_local.inverse()),
                    );
                    edges.extend(under.into_iter().flat_map(|(triangle, _)| {
                        sides(&triangle.map(|corner| world_from_local.transform_point3(corner)))
                    }));
                }
                Drawable::Sprites { .. } => {}
            }
        }
        edges
    }
}

impl Contact<'_> {
    fn normal_against(&self, ray: Ray) -> Vec3 {
        let normal = normal_of(
            &self
                .triangle
                .map(|corner| self.world_from_local.transform_point3(corner)),
        );
        if normal.dot(ray.direction) > 0.0 {
            -normal
        } else {
            normal
        }
    }

    /// The centroid of the triangles in this one's plane that it reaches across their edges.
    fn middle_of_face(&self) -> Vec3 {
        let (normal, corner) = (normal_of(&self.triangle), self.triangle[0]);
        let Some(mesh) = self.mesh else {
            return self
                .world_from_local
                .transform_point3(self.triangle.iter().sum::<Vec3>() / 3.0);
        };
        let slack = mesh.bounds().size().max_element() * 1e-4;
        let meets_plane = |bounds: Aabb| {
            (bounds.centre() - corner).dot(normal).abs()
                <= bounds.size().dot(normal.abs()) * 0.5 + slack
        };
        let mut level = mesh.triangles_where(meets_plane);
        level.retain(|triangle| normal_of(triangle).dot(normal) > FLAT);
        let mut by_edge = FxHashMap::<_, Vec<usize>>::default();
        for (index, triangle) in level.iter().enumerate() {
            sides(triangle)
                .into_iter()
                .for_each(|ends| by_edge.entry(key(ends)).or_default().push(index));
        }
        let (mut pending, mut reached) = (vec![self.triangle], FxHashSet::default());
        let (mut moment, mut area) = (Vec3::ZERO, 0.0);
        while let Some(triangle) = pending.pop() {
            for index in sides(&triangle)
                .into_iter()
                .filter_map(|ends| by_edge.remove(&key(ends)))
                .flatten()
            {
                if reached.insert(index) {
                    let [a, b, c] = level[index];
                    let weight = (b - a).cross(c - a).length();
                    (moment, area) = (moment + (a + b + c) / 3.0 * weight, area + weight);
                    pending.push(level[index]);
                }
            }
        }
        self.world_from_local
            .transform_point3(if area > 0.0 { moment / area } else { corner })
    }
}

/// The edges of some triangles, but for those that lie between two of one plane.
fn creases(triangles: &[[Vec3; 3]]) -> Vec<[Vec3; 2]> {
    let mut edges = FxHashMap::default();
    for triangle in triangles {
        let normal = normal_of(triangle);
        for ends in sides(triangle) {
            edges
                .entry(key(ends))
                .and_modify(|(_, first, is_flat): &mut (_, Vec3, bool)| {
                    *is_flat |= first.dot(normal) > FLAT
                })
                .or_insert((ends, normal, false));
        }
    }
    edges
        .into_values()
        .filter_map(|(ends, _, is_flat)| (!is_flat).then_some(ends))
        .collect()
}

fn sides(&[a, b, c]: &[Vec3; 3]) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

fn normal_of(&[a, b, c]: &[Vec3; 3]) -> Vec3 {
    (b - a).cross(c - a).normalize_or_zero()
}

/// Edges go by place and not by index, since faces with their own normals share no vertices.
fn key(ends: [Vec3; 2]) -> [[u32; 3]; 2] {
    let [a, b] = ends.map(|end| (end + 0.0).to_array().map(f32::to_bits));
    [a.min(b), a.max(b)]
}

/// The point of a segment that comes closest to a ray's line.
fn nearest_to(ray: Ray, [from, to]: [Vec3; 2]) -> Vec3 {
    let across = (to - from).reject_from(ray.direction);
    let along = (ray.origin - from).dot(across) / across.length_squared();
    if along.is_finite() {
        from.lerp(to, along.clamp(0.0, 1.0))
    } else {
        from
    }
}
