//! Coarse stand-ins for meshes that are small on screen, while the camera moves.

use glam::{UVec3, Vec3};
use maquette_geom::Aabb;
use rustc_hash::{FxHashMap, FxHashSet};

/// Level N has a grid of 2 to the N + 1 cells along each side.
pub const LEVELS: usize = 5;
/// About how wide a cell is on screen.
const CELL_PIXELS: f32 = 4.0;

/// The level for something that is so many pixels across, unless it deserves its own triangles.
pub fn level_for(pixels: f32) -> Option<u8> {
    let level = ((pixels / CELL_PIXELS).log2().round() - 1.0).max(0.0);
    (level < LEVELS as f32 && pixels > 0.0).then_some(level as u8)
}

/// Merges the vertices in each cell into the outermost, which keeps the silhouette. The triangles
/// that are left use the same vertices as before. `None` if they are not far fewer, or are none.
pub fn clustered(positions: &[Vec3], triangles: &[[u32; 3]], level: u8) -> Option<Vec<[u32; 3]>> {
    let bounds = Aabb::from_points(positions.iter().copied());
    let cells = 2_u32 << level;
    let cell_of = |index: u32| {
        let share = (positions[index as usize] - bounds.min) / bounds.size().max(Vec3::splat(1e-9));
        (share * cells as f32)
            .as_uvec3()
            .min(UVec3::splat(cells - 1))
    };
    let reach = |index: u32| positions[index as usize].distance_squared(bounds.centre());
    let mut outermost = FxHashMap::default();
    for &index in triangles.as_flattened() {
        let kept = outermost.entry(cell_of(index)).or_insert(index);
        if reach(index) > reach(*kept) {
            *kept = index;
        }
    }
    let mut seen = FxHashSet::default();
    let merged = triangles
        .iter()
        .map(|corners| corners.map(|index| outermost[&cell_of(index)]));
    let kept = Vec::from_iter(merged.filter(|&[a, b, c]| {
        a != b
            && b != c
            && c != a
            && seen.insert([[a, b, c], [b, c, a], [c, a, b]].into_iter().min())
    }));
    (1..=triangles.len() * 2 / 3)
        .contains(&kept.len())
        .then_some(kept)
}
