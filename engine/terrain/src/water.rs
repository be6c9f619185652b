//! The surface of a terrain's water.

use std::f32::consts::FRAC_PI_8;

use glam::{IVec2, Quat, Vec2, Vec3, Vec3Swizzles};
use maquette_geom::{Aabb, Bvh, Rect, TriMesh};

use crate::raster::{Area, CHUNK, Raster};

/// The cells along each side of a block. Still water covers whole blocks, and the ground hides what is too much.
const BLOCK: i32 = 8;

/// Water of less area than this, in square metres, is left out.
const SPECK: f32 = 1e-5;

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

/// Sheets at a level over some floods, and a ribbon down each river, which is given as its width and its middle
/// line. Water is partly clear, so none lies over other water: a river is cut out of the floods and of earlier rivers.
/// Texture coordinates are in metres.
pub fn surface(
    level: Option<f32>,
    floods: impl Iterator<Item = Rect>,
    rivers: impl Iterator<Item = (f32, Vec<Vec3>)>,
    extent: Vec2,
) -> Option<TriMesh> {
    let whole = Rect::centred(Vec2::ZERO, extent);
    let sheets = floods
        .map(|flood| flood.intersection(whole))
        .filter(|flood| !flood.is_empty());
    let sheets = sheets
        .zip(level.into_iter().cycle())
        .map(|(Rect { min, max }, level)| {
            (
                0,
                [min, min.with_x(max.x), max, min.with_y(max.y)]
                    .map(|corner| corner.extend(level))
                    .to_vec(),
            )
        });
    let ribbons = (1..).zip(rivers).flat_map(|(rank, (width, line))| {
        let triangles = ribbon(width, &line).into_iter();
        let own = triangles.filter(|corners| corners.iter().any(|at| Some(at.z) != level));
        own.map(move |corners| {
            (
                rank,
                corners
                    .map(|at| at.xy().clamp(whole.min, whole.max).extend(at.z))
                    .to_vec(),
            )
        })
    });
    let ribbons = Vec::from_iter(ribbons.filter(|(_, corners)| area_of(corners) > SPECK));
    let outline = |polygon: &[Vec3]| Aabb::from_points(polygon.iter().map(|at| at.with_z(0.0)));
    let mut tree = Bvh::default();
    tree.update(&Vec::from_iter(
        (0..).zip(ribbons.iter().map(|(_, corners)| outline(corners))),
    ));

    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for (rank, polygon) in sheets.chain(ribbons.iter().cloned()) {
        let (around, mut pieces) = (outline(&polygon), vec![polygon]);
        tree.query(
            |bounds| !bounds.intersection(around).is_empty(),
            |index| {
                let (its_rank, cover) = &ribbons[index as usize];
                if *its_rank > rank {
                    pieces = pieces
                        .drain(..)
                        .flat_map(|piece| without(piece, cover))
                        .collect();
                }
            },
        );
        for piece in pieces {
            let first = positions.len() as u32;
            triangles.extend(
                (first + 2..first + piece.len() as u32).map(|last| [first, last - 1, last]),
            );
            positions.extend(piece);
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

/// The triangles of a river's surface, which has round ends as its bed does.
fn ribbon(width: f32, line: &[Vec3]) -> Vec<[Vec3; 3]> {
    let banks = Vec::from_iter((0..line.len()).map(|index| {
        let along = (line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)]).xy();
        let left = (along.perp().normalize_or_zero() * width / 2.0).extend(0.0);
        [line[index] + left, line[index] - left]
    }));
    let reaches = banks.windows(2).flat_map(|pair| {
        [
            [pair[0][0], pair[0][1], pair[1][1]],
            [pair[0][0], pair[1][1], pair[1][0]],
        ]
    });
    let ends = [
        banks.first().copied(),
        banks.last().map(|&[left, right]| [right, left]),
    ];
    let caps = ends.into_iter().flatten().flat_map(|[from, to]| {
        let middle = from.midpoint(to);
        let rim = move |step: u8| {
            (middle + Quat::from_rotation_z(f32::from(step) * FRAC_PI_8) * (from - middle))
                .with_z(middle.z)
        };
        (0..8).map(move |step| [middle, rim(step), rim(step + 1)])
    });
    reaches.chain(caps).collect()
}

/// The pieces of one convex polygon that lie outside another, as seen from above. All run anticlockwise.
fn without(polygon: Vec<Vec3>, cover: &[Vec3]) -> Vec<Vec<Vec3>> {
    let (mut inside, mut outside) = (polygon.clone(), Vec::new());
    for (from, to) in sides(cover) {
        outside.push(left_of(&inside, to, from));
        inside = left_of(&inside, from, to);
    }
    if area_of(&inside) <= SPECK {
        return vec![polygon];
    }
    outside.retain(|piece| area_of(piece) > SPECK);
    outside
}

/// The part of a convex polygon that is to the left of a line.
fn left_of(polygon: &[Vec3], from: Vec3, to: Vec3) -> Vec<Vec3> {
    let offset = |at: Vec3| (to - from).xy().perp_dot((at - from).xy());
    let corners = sides(polygon).flat_map(|(start, end)| {
        let (here, there) = (offset(start), offset(end));
        [
            (here >= 0.0).then_some(start),
            (here * there < 0.0).then(|| start + (end - start) * (here / (here - there))),
        ]
    });
    corners.flatten().collect()
}

fn area_of(polygon: &[Vec3]) -> f32 {
    sides(polygon)
        .map(|(from, to)| (from - polygon[0]).xy().perp_dot((to - polygon[0]).xy()) / 2.0)
        .sum()
}

fn sides(polygon: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    polygon
        .iter()
        .copied()
        .zip(polygon.iter().copied().cycle().skip(1))
}
