//! Which lamps reach each part of a view.
//!
//! The view is cut into tiles across the screen and into slices by depth, and a cluster is where a tile
//! meets a slice. Each tile and each slice has a bit for every lamp, and the shader takes the bits that both
//! have. A list for each cluster would be tighter, but could grow with the clusters times the lamps.

use glam::{UVec2, Vec2, Vec4, vec2};
use maquette_geom::{Aabb, Rect, Viewpoint};

use super::lamps::Point;

/// These two match `lights.wgsl`.
const TILES: UVec2 = UVec2::new(48, 27);
const SLICES: u32 = 64;
const COLUMNS: usize = (SLICES + TILES.x * TILES.y) as usize;
const LAMPS_IN_A_MASK: usize = 128;

pub struct Clusters {
    /// Its product with a centred point is the number of that point's slice.
    pub slicing: Vec4,
    /// A row for each 128 lamps. In a row come the slices, and then the tiles from the bottom left.
    pub masks: Vec<[u32; 4]>,
}

impl Clusters {
    pub fn of(viewpoint: &Viewpoint, lamps: &[Point]) -> Self {
        if lamps.is_empty() {
            return Self {
                slicing: Vec4::ZERO,
                masks: vec![[0; 4]],
            };
        }
        let (camera, whole) = (viewpoint.camera(), viewpoint.rect());
        let frustum = viewpoint.frustum(whole.expanded(2.0));
        let seen = Vec::from_iter(lamps.iter().enumerate().filter_map(|(index, point)| {
            let bounds = point
                .lamp
                .bounds()
                .filter(|&bounds| frustum.may_touch(bounds))?;
            Some((
                index,
                point,
                bounds,
                camera.forward().dot(point.at - camera.target),
            ))
        }));
        // The first and the last slice go on for ever, so the others need only span the lamps themselves.
        let depths = seen.iter().map(|&(.., depth)| depth.clamp(-1e4, 1e4));
        let nearest = depths.clone().fold(0.0, f32::min) - 2.0;
        let slices_in_a_metre = SLICES as f32 / (depths.fold(0.0, f32::max) + 2.0 - nearest);
        let slice = |depth: f32| {
            ((depth - nearest) * slices_in_a_metre).clamp(0.0, SLICES as f32 - 1.0) as usize
        };

        let mut masks = vec![[0; 4]; COLUMNS * lamps.len().div_ceil(LAMPS_IN_A_MASK)];
        for (index, point, bounds, depth) in seen {
            let row = &mut masks[index / LAMPS_IN_A_MASK * COLUMNS..][..COLUMNS];
            let mark = |masks: &mut [[u32; 4]]| {
                masks
                    .iter_mut()
                    .for_each(|mask| mask[index / 32 % 4] |= 1 << (index % 32))
            };
            let reach = point.radius * 1.001;
            mark(&mut row[slice(depth - reach)..=slice(depth + reach)]);
            let [first, last] = tiles_of(viewpoint, point, bounds);
            for y in first.y..=last.y {
                let start = SLICES + y * TILES.x;
                mark(&mut row[(start + first.x) as usize..=(start + last.x) as usize]);
            }
        }
        Self {
            slicing: camera.forward().extend(-nearest) * slices_in_a_metre,
            masks,
        }
    }

    pub fn row_length(&self) -> u32 {
        self.masks.len().min(COLUMNS) as u32
    }
}

/// The first and the last tile that a lamp may light. `bounds` is the box around its light.
fn tiles_of(viewpoint: &Viewpoint, point: &Point, bounds: Aabb) -> [UVec2; 2] {
    let whole = viewpoint.rect();
    // A box that is square to the view is tighter around a sphere, and the other one around a spot.
    let corners = Aabb::around(glam::Vec3::ZERO, point.radius).corners();
    let seen =
        corners.map(|corner| viewpoint.project(point.at + viewpoint.camera().basis() * corner));
    let of_sphere = if seen.contains(&None) {
        whole
    } else {
        Rect::from_points(seen.into_iter().flatten())
    };
    let area = of_sphere
        .intersection(viewpoint.project_aabb(bounds))
        .expanded(1.0);
    let tile = |pixel: Vec2| {
        let share = (pixel - whole.min) / whole.size();
        (vec2(share.x, 1.0 - share.y) * TILES.as_vec2())
            .as_uvec2()
            .min(TILES - 1)
    };
    let [a, b] = [area.min, area.max].map(tile);
    [a.min(b), a.max(b)]
}
