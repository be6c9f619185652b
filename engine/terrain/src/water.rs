//! The surface of a terrain's water.

use std::f32::consts::FRAC_PI_8;

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::{Rect, TriMesh};

use crate::{
    raster::{Area, CHUNK, Raster},
    setup::Setup,
    spline::SplineKind,
};

/// The cells along each side of a block. Still water covers whole blocks, and the ground hides what is too much.
const BLOCK: i32 = 8;

/// A bit for each block of a chunk, in rows.
pub type Blocks = u64;

/// The blocks of a chunk that have any ground under a level.
pub fn blocks_under(levels: &Raster<i32>, chunk: IVec2, level: i32) -> Blocks {
    let is_under = |cells: Area| {
        Area {
            end: cells.end + 1,
            ..cells
        }
        .places()
        .any(|at| levels.get(at) < level)
    };
    (0..)
        .zip(blocks_of(chunk))
        .filter(|&(_, cells)| is_under(cells))
        .fold(0, |all, (bit, _)| all | 1 << bit)
}

/// The cells of some chunks' blocks, with those that follow each other eastwards joined.
pub fn strips(chunks: impl Iterator<Item = (IVec2, Blocks)>) -> Vec<Area> {
    let mut strips = Vec::<Area>::new();
    for (chunk, blocks) in chunks.filter(|&(_, blocks)| blocks != 0) {
        for (_, cells) in (0..)
            .zip(blocks_of(chunk))
            .filter(|(bit, _)| blocks >> bit & 1 == 1)
        {
            match strips
                .last_mut()
                .filter(|last| last.end == cells.end.with_x(cells.min.x))
            {
                Some(last) => last.end = cells.end,
                None => strips.push(cells),
            }
        }
    }
    strips
}

fn blocks_of(chunk: IVec2) -> impl Iterator<Item = Area> {
    Area::new(IVec2::ZERO, IVec2::splat(CHUNK / BLOCK))
        .places()
        .map(move |block| Area::new(chunk * CHUNK + block * BLOCK, IVec2::splat(BLOCK)))
}

/// Sheets at the water level over some floods, and a ribbon down each river. `lines` are the splines' middle lines. Texture
/// coordinates are in metres.
pub fn surface(
    setup: &Setup,
    floods: impl Iterator<Item = Rect>,
    lines: &[Vec<Vec3>],
    extent: Vec2,
) -> Option<TriMesh> {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    let whole = Rect::centred(Vec2::ZERO, extent);
    let mut add_quad = |corners: [Vec3; 4]| {
        let first = positions.len() as u32;
        positions.extend(corners.map(|at| at.xy().clamp(whole.min, whole.max).extend(at.z)));
        triangles
            .extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    };
    for (Rect { min, max }, level) in floods
        .map(|flood| flood.intersection(whole))
        .filter(|flood| !flood.is_empty())
        .filter_map(|flood| Some((flood, setup.water?)))
    {
        add_quad(
            [min, min.with_x(max.x), max, min.with_y(max.y)].map(|corner| corner.extend(level)),
        );
    }
    for (spline, line) in setup
        .splines
        .iter()
        .zip(lines)
        .filter(|(spline, _)| spline.kind != SplineKind::Road)
    {
        let banks = Vec::from_iter((0..line.len()).map(|index| {
            let along =
                (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).xy();
            let left = (along.perp().normalize_or_zero() * spline.width / 2.0).extend(0.0);
            [line[index] + left, line[index] - left]
        }));
        // Where a river has run into still water, that is its surface.
        let is_own = |pair: &&[[Vec3; 2]]| {
            setup
                .water
                .is_none_or(|level| pair[0][0].z.max(pair[1][0].z) > level)
        };
        for pair in banks.windows(2).filter(is_own) {
            add_quad([pair[0][0], pair[0][1], pair[1][1], pair[1][0]]);
        }
        // Its bed has round ends.
        let ends = [
            banks.first().copied(),
            banks.last().map(|&[left, right]| [right, left]),
        ];
        for [from, to] in ends
            .into_iter()
            .flatten()
            .filter(|&end| is_own(&&[end; 2][..]))
        {
            let middle = from.midpoint(to);
            let rim = |step: u8| {
                middle + Quat::from_rotation_z(f32::from(step) * FRAC_PI_8) * (from - middle)
            };
            for step in [0, 2, 4, 6] {
                add_quad([middle, rim(step), rim(step + 1), rim(step + 2)]);
            }
        }
    }
    let (normals, uvs) = (
        vec![Vec3::Z; positions.len()],
        positions.iter().map(|at| at.xy()).collect(),
    );
    TriMesh::new(positions, normals, uvs, triangles)
        .ok()
        .filter(|mesh| !mesh.triangles().is_empty())
        .map(TriMesh::one_sided)
}
