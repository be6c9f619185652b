//! The surface of a terrain's water.

use glam::{Vec2, Vec3, Vec3Swizzles};
use maquette_geom::{Rect, TriMesh};

use crate::{setup::Setup, spline::SplineKind};

/// A sheet at the water level, and a ribbon down each river. `lines` are the splines' middle lines. Texture
/// coordinates are in metres.
pub fn surface(setup: &Setup, lines: &[Vec<Vec3>], extent: Vec2) -> Option<TriMesh> {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    let whole = Rect::centred(Vec2::ZERO, extent);
    let mut add_quad = |corners: [Vec3; 4]| {
        let first = positions.len() as u32;
        positions.extend(corners.map(|at| at.xy().clamp(whole.min, whole.max).extend(at.z)));
        triangles
            .extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    };
    if let Some(level) = setup.water {
        let (min, max) = (whole.min, whole.max);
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
