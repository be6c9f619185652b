//! Making lightmaps agree where their charts meet in the world.
//!
//! What lies beyond a chart's edge is found with a ray, so it may be of another mesh and share no
//! vertex, as with the floors of two rooms at a doorway.

use glam::{IVec2, Vec2, Vec3, ivec2};
use maquette_scene::Unwrap;
use rustc_hash::FxHashMap;

use crate::{
    texels::{Face, Sheet},
    tracer::{Tracer, blend, clearance},
};

/// The cosine of the sharpest bend that light should be smooth across.
const SMOOTH: f32 = 0.98;
const SWEEPS: usize = 8;

/// A place that two charts share: the points that each blends there, with their weights. The second
/// chart's weights are negative, so the weighted sum is the difference between the two.
pub struct Stitch([(u32, f32); 8]);

/// A part's lightmap, among all the points of a bake.
pub struct Piece<'a> {
    pub sheet: &'a Sheet,
    pub faces: &'a [Option<Face>],
    /// The index of its first point.
    pub first: u32,
}

/// The stitches along the edges of one part's charts. `pieces` has an entry for every part.
pub fn find(
    tracer: &Tracer,
    own: &Piece,
    unwrap: &Unwrap,
    pieces: &[Option<Piece>],
) -> Vec<Stitch> {
    let edge_of = |triangle: usize, side: usize| {
        let [from, to] = [side, (side + 1) % 3].map(|corner| {
            unwrap.uvs[unwrap.triangles[triangle][corner] as usize]
                .to_array()
                .map(f32::to_bits)
        });
        [from.min(to), from.max(to)]
    };
    let faces = || {
        own.faces
            .iter()
            .enumerate()
            .filter_map(|(triangle, face)| Some((triangle, face.as_ref()?)))
    };
    let mut uses = FxHashMap::<_, u32>::default();
    for (triangle, _) in faces() {
        (0..3).for_each(|side| *uses.entry(edge_of(triangle, side)).or_default() += 1);
    }

    let mut stitches = Vec::new();
    for (triangle, face) in faces() {
        for from in (0..3).filter(|&side| uses[&edge_of(triangle, side)] == 1) {
            let (to, ends) = ((from + 1) % 3, [Vec2::ZERO, Vec2::X, Vec2::Y]);
            let edge = (face.corners[to] - face.corners[from]).normalize();
            let outward = (face.corners[from] - face.corners[(from + 2) % 3])
                .reject_from_normalized(edge)
                .normalize_or_zero();
            let count = (face.places[from].distance(face.places[to]) * 2.0)
                .ceil()
                .max(1.0);
            stitches.extend((0..count as u32).filter_map(|step| {
                let shares = ends[from].lerp(ends[to], (step as f32 + 0.5) / count);
                stitch_at(tracer, own, face, shares, outward, pieces)
            }));
        }
    }
    stitches
}

/// Moves the light of the points at each stitch as little as makes both sides equal there.
pub fn sew(stitches: &[Stitch], light: &mut [Vec3]) {
    for Stitch(taps) in (0..SWEEPS).flat_map(|_| stitches) {
        let difference: Vec3 = taps
            .iter()
            .map(|&(point, weight)| light[point as usize] * weight)
            .sum();
        let norm: f32 = taps.iter().map(|&(_, weight)| weight * weight).sum();
        for &(point, weight) in taps {
            let light = &mut light[point as usize];
            *light = (*light - difference * (0.5 * weight / norm)).max(Vec3::ZERO);
        }
    }
}

fn stitch_at(
    tracer: &Tracer,
    own: &Piece,
    face: &Face,
    shares: Vec2,
    outward: Vec3,
    pieces: &[Option<Piece>],
) -> Option<Stitch> {
    let on_edge = blend(face.corners, shares);
    let step = (0.02 * face.texel_width()).max(4.0 * clearance(on_edge.into()));
    let above = on_edge + face.normal * (2.0 * step);
    let (hit, triangle) = tracer.cast(
        (above + outward * step).into(),
        (-face.normal).into(),
        4.0 * step,
    )?;
    let other = pieces[triangle.object as usize].as_ref()?;
    let its_face = other.faces[triangle.index as usize].as_ref()?;
    let is_smooth = face.normal_at(shares).dot(its_face.normal_at(hit.shares)) > SMOOTH;
    if !is_smooth || !tracer.sees(above - outward * step, above + outward * step) {
        return None;
    }
    let [here, there] = [
        own.taps(blend(face.places, shares))?,
        other.taps(blend(its_face.places, hit.shares))?,
    ];
    Some(Stitch(std::array::from_fn(|tap| match here.get(tap) {
        Some(&tap) => tap,
        None => (there[tap - 4].0, -there[tap - 4].1),
    })))
}

impl Piece<'_> {
    /// The points that a bilinear filter reads at a place, unless a wall stands on one that matters.
    fn taps(&self, place: Vec2) -> Option<[(u32, f32); 4]> {
        let (corner, along) = ((place - 0.5).floor(), (place - 0.5) - (place - 0.5).floor());
        let (mut taps, mut total) = ([(self.first, 0.0); 4], 0.0);
        for (tap, step) in taps
            .iter_mut()
            .zip([IVec2::ZERO, IVec2::X, IVec2::Y, ivec2(1, 1)])
        {
            if let Some(point) = self.sheet.unmoved_point(corner.as_ivec2() + step) {
                *tap = (
                    self.first + point,
                    (1.0 - (along - step.as_vec2()).abs()).element_product(),
                );
                total += tap.1;
            }
        }
        (total > 0.97).then(|| taps.map(|(point, weight)| (point, weight / total)))
    }
}
