//! The tree of boxes over a walkmesh's faces. A BWM and a model store it in different records.

use glam::Vec3;
use maquette_geom::Aabb;

/// How far a leaf's box reaches beyond its face, as in the game's own files.
const MARGIN: f32 = 0.01;
/// Below this, lists are halved, so that no spread of faces can make the tree as deep as it is wide.
const DEEPEST_FREE_SPLIT: usize = 48;

pub(super) struct Branch {
    pub bounds: Aabb,
    /// A leaf's face, or `u32::MAX`.
    pub face: u32,
    /// 0 in a leaf; otherwise 1, 2 or 4 for a split across X, Y or Z.
    pub plane: u32,
    pub children: Option<[usize; 2]>,
}

/// One leaf for each triangle, with every branch before its children.
pub(super) fn build(triangles: &[[Vec3; 3]]) -> Vec<Branch> {
    let centred = triangles
        .iter()
        .zip(0..)
        .map(|(&[a, b, c], face)| ((a + b + c) / 3.0, face));
    let mut branches = Vec::with_capacity(2 * triangles.len());
    if !triangles.is_empty() {
        grow(triangles, &mut Vec::from_iter(centred), 0, &mut branches);
    }
    branches
}

fn grow(
    triangles: &[[Vec3; 3]],
    faces: &mut [(Vec3, u32)],
    depth: usize,
    branches: &mut Vec<Branch>,
) -> usize {
    let (index, face) = (branches.len(), faces[0].1);
    let bounds = Aabb::from_points(triangles[face as usize]).expanded(Vec3::splat(MARGIN));
    branches.push(Branch {
        bounds,
        face,
        plane: 0,
        children: None,
    });
    if faces.len() > 1 {
        let axis = Aabb::from_points(faces.iter().map(|&(centre, _)| centre))
            .size()
            .max_position();
        let mean = faces.iter().map(|(centre, _)| centre[axis]).sum::<f32>() / faces.len() as f32;
        let below = faces
            .iter()
            .filter(|(centre, _)| centre[axis] < mean)
            .count();
        let is_split = (1..faces.len()).contains(&below) && depth < DEEPEST_FREE_SPLIT;
        let middle = if is_split { below } else { faces.len() / 2 };
        faces.select_nth_unstable_by(middle, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
        });
        let (low, high) = faces.split_at_mut(middle);
        let children = [low, high].map(|side| grow(triangles, side, depth + 1, branches));
        branches[index] = Branch {
            bounds: branches[children[0]]
                .bounds
                .union(branches[children[1]].bounds),
            face: u32::MAX,
            plane: 1 << axis,
            children: Some(children),
        };
    }
    index
}
