//! Finding what is under a pixel or inside a box.

use std::cmp::Reverse;

use glam::{Affine3A, Vec2, Vec3};
use maquette_geom::{Ray, Rect, Viewpoint};
use maquette_text::Flow;

use super::{Drawable, Graph, Placed, Slot};

/// A visible node under a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The node's place in the graph.
    pub slot: Slot,
    /// Where the ray met it, in the world.
    pub point: Vec3,
    distance: f32,
}

impl Graph {
    /// Everything visible under a pixel, from front to back. A bare stroke, which is hard to hit,
    /// counts within `slack` pixels.
    pub fn pick(&self, view: &Viewpoint, pixel: Vec2, slack: f32) -> Vec<Hit> {
        let near = view.frustum(Rect::centred(pixel, Vec2::splat(2.0 * slack + 2.0)));
        let mut hits = Vec::new();
        self.bvh.query(
            |bounds| near.may_touch(bounds),
            |slot| hits.extend(self.hit(Slot(slot), view, pixel, slack)),
        );
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        // At one depth, drawing order decides, and paths lie over the meshes that they are on.
        for level in hits.chunk_by_mut(|a, b| b.distance - a.distance <= 1e-4 + a.distance * 1e-6) {
            level.sort_by_key(|hit| {
                let placed = &self[hit.slot];
                (
                    matches!(
                        placed.drawable,
                        Some(Drawable::Mesh { .. } | Drawable::Terrain { .. })
                    ),
                    Reverse(placed.rank),
                )
            });
        }
        hits
    }

    /// Everything visible that reaches into a rectangle of the window, from back to front.
    pub fn touching(&self, view: &Viewpoint, area: Rect) -> Vec<Slot> {
        let frustum = view.frustum(area);
        let mut found = Vec::new();
        self.bvh.query(
            |bounds| frustum.may_touch(bounds),
            |slot| found.push(Slot(slot)),
        );
        found.retain(|&slot| {
            self[slot].drawables().any(|drawable| match drawable {
                Drawable::Mesh {
                    mesh,
                    world_from_local,
                    ..
                } => mesh.touches(&frustum.in_local(*world_from_local)),
                // The ground is under every box, so only one around all of it means it.
                Drawable::Terrain { .. } => drawable
                    .bounds_in(Affine3A::IDENTITY)
                    .corners()
                    .into_iter()
                    .all(|corner| {
                        view.project(corner)
                            .is_some_and(|pixel| area.contains(pixel))
                    }),
                Drawable::Sprites {
                    tile_sprites,
                    world_from_local,
                    ..
                } => {
                    let frustum = frustum.in_local(*world_from_local);
                    let touches = |rect: Rect| {
                        frustum.touches(&rect.corners().map(|corner| corner.extend(0.0)))
                    };
                    tile_sprites.batches().any(|batch| {
                        touches(batch.bounds())
                            && batch.sprites().iter().any(|sprite| touches(sprite.rect()))
                    })
                }
                Drawable::Path {
                    geometry,
                    world_from_local,
                    ..
                } => {
                    let tolerance = view.pixel_size(world_from_local.translation.into());
                    geometry.outline_touches(&frustum.in_local(*world_from_local), tolerance)
                        || self.hit(slot, view, area.centre(), 0.0).is_some()
                }
            })
        });
        found.sort_by_key(|&slot| self[slot].rank);
        found
    }

    /// Tests one node exactly, without the BVH.
    pub fn hit(&self, slot: Slot, view: &Viewpoint, pixel: Vec2, slack: f32) -> Option<Hit> {
        let ray = view.ray(pixel);
        let drawables = self[slot].drawables().filter(|_| self[slot].visible);
        let distance = drawables
            .filter_map(|drawable| distance_to(drawable, view, pixel, slack))
            .chain(distance_to_text(&self[slot], ray))
            .reduce(f32::min)?;
        Some(Hit {
            slot,
            point: ray.at(distance),
            distance,
        })
    }
}

/// A text can be picked between its letters too, unless it winds along a path.
fn distance_to_text(placed: &Placed, ray: Ray) -> Option<f32> {
    placed.node.as_text().filter(|it| {
        placed.visible && !placed.node.is_clip() && !matches!(it.flow, Flow::Path { .. })
    })?;
    let Some(Drawable::Path {
        geometry,
        world_from_local,
        ..
    }) = &placed.drawable
    else {
        return None;
    };
    let local = ray.transformed(world_from_local.inverse());
    let distance = local.hit_plane(Vec3::ZERO, Vec3::Z)?;
    geometry
        .bounds()
        .contains(local.at(distance).truncate())
        .then_some(distance)
}

/// How far along a ray of unit direction it comes nearest to a segment.
fn nearest_approach(ray: Ray, [from, to]: [Vec3; 2]) -> f32 {
    let [offset, run] =
        [ray.origin - from, to - from].map(|way| way.reject_from_normalized(ray.direction));
    let along = (offset.dot(run) / run.length_squared().max(1e-20)).clamp(0.0, 1.0);
    (from.lerp(to, along) - ray.origin)
        .dot(ray.direction)
        .max(0.0)
}

fn distance_to(drawable: &Drawable, view: &Viewpoint, pixel: Vec2, slack: f32) -> Option<f32> {
    let ray = view.ray(pixel);
    match drawable {
        Drawable::Mesh {
            mesh,
            world_from_local,
            ..
        } => {
            let face = mesh.hit(ray.transformed(world_from_local.inverse()));
            if !mesh.has_strokes() {
                return face;
            }
            let near = view.frustum(Rect::centred(pixel, Vec2::splat(2.0 * slack + 2.0)));
            let strokes = mesh
                .strokes_in(&near.in_local(*world_from_local))
                .into_iter();
            let in_world =
                strokes.map(|ends| ends.map(|end| world_from_local.transform_point3(end)));
            in_world
                .map(|ends| nearest_approach(ray, ends))
                .chain(face)
                .reduce(f32::min)
        }
        Drawable::Terrain {
            landscape,
            world_from_local,
            ..
        } => Some(
            landscape
                .field
                .hit(ray.transformed(world_from_local.inverse()))?
                .1,
        ),
        Drawable::Sprites {
            tile_sprites,
            world_from_local,
            ..
        } => {
            let local = ray.transformed(world_from_local.inverse());
            local
                .hit_plane(Vec3::ZERO, Vec3::Z)
                .filter(|&distance| tile_sprites.covers(local.at(distance).truncate()))
        }
        Drawable::Path {
            geometry,
            world_from_local,
            ..
        } => {
            let local = ray.transformed(world_from_local.inverse());
            let distance = local.hit_plane(Vec3::ZERO, Vec3::Z)?;
            let pixel_size = view.pixel_size(ray.at(distance));
            let reach = if geometry.fill.is_some() {
                slack.min(0.5)
            } else {
                slack
            };
            let gap = geometry.distance(local.at(distance).truncate(), pixel_size * 0.25);
            (gap <= reach * pixel_size).then_some(distance)
        }
    }
}
