//! The shadow maps of a sun: one of the whole scene, and finer ones of what is near the camera.
//!
//! They depend only on the camera and the scene's bounds, never on what was drawn before, or a damaged
//! redraw would differ from a full one. All are rounded, so that most edits leave them where they are.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3};
use maquette_draw::SceneView;
use maquette_geom::{Aabb, Projection, Viewpoint};

use super::{
    atlas::{Layout, ShadowMap},
    lamps::Sun,
};
use crate::gpu::Gpu;

/// This matches `lights.wgsl`.
pub const MOST_CASCADES: usize = 4;

#[derive(Clone, PartialEq)]
pub struct Cascades {
    /// X and Y are across the sun's beam, and Z is towards the sun.
    pub beam_from_world: Mat3,
    /// A box around the whole scene.
    pub bounds: Aabb,
    /// From the finest to the coarsest, which holds the whole scene.
    pub squares: Vec<Square>,
    /// The texels along the side of each.
    pub side: u32,
}

/// The part of a beam that one shadow map covers.
#[derive(Clone, Copy, PartialEq)]
pub struct Square {
    pub middle: Vec2,
    pub half_side: f32,
}

impl Cascades {
    /// The atlas for so many suns.
    pub fn layout(gpu: &Gpu, suns: usize) -> Layout {
        Layout::new(
            gpu,
            (suns * MOST_CASCADES) as u32,
            if gpu.is_software { 1536 } else { 2048 },
        )
    }

    /// `None` if the sun casts no shadows, or the scene is empty.
    pub fn fit(sun: &Sun, scene: &SceneView, layout: Layout) -> Option<Self> {
        let bounds =
            Some(scene.render_scene.bounds()).filter(|it| sun.casts_shadows && !it.is_empty())?;
        let step = (bounds.size().max_element().max(1e-3) / 16.0)
            .log2()
            .ceil()
            .exp2();
        let bounds = Aabb {
            min: (bounds.min / step).floor() * step,
            max: (bounds.max / step).ceil() * step,
        };
        let (across, along) = sun.towards.any_orthonormal_pair();
        let beam_from_world = Mat3::from_cols(across, along, sun.towards).transpose();
        let in_beam = |bounds: Aabb| bounds.transformed(Affine3A::from_mat3(beam_from_world));

        let mut squares = vec![Square::around(in_beam(bounds), layout.side)];
        for corners in slices(&scene.viewpoint, bounds).into_iter().rev() {
            let in_scene = in_beam(Aabb::from_points(corners).intersection(bounds));
            let seen = Aabb::from_points(corners.map(|corner| beam_from_world * corner))
                .intersection(in_scene);
            let square = (!seen.is_empty()).then(|| Square::around(seen, layout.side));
            if let Some(square) =
                square.filter(|square| square.half_side < 0.7 * squares[0].half_side)
            {
                squares.insert(0, square);
            }
        }
        Some(Self {
            beam_from_world,
            bounds,
            squares,
            side: layout.side,
        })
    }

    /// Whether it gives the same shadows as another, if more or less finely.
    pub fn serves_for(&self, other: &Self) -> bool {
        (self.beam_from_world, self.bounds, self.side)
            == (other.beam_from_world, other.bounds, other.side)
    }

    /// Turns an offset from `origin` into metres across the beam from there, and a depth from 0 to 1.
    pub fn beam_from_offset(&self, origin: Vec3) -> Mat4 {
        let span = self.bounds.size().length().max(1e-3) * 1.1;
        let start = self.beam_from_world * (origin - self.bounds.centre());
        Mat4::from_translation(Vec3::Z * (0.5 + start.z / span))
            * Mat4::from_mat3(
                Mat3::from_diagonal(Vec3::ONE.with_z(span.recip())) * self.beam_from_world,
            )
    }

    /// The coarsest is always last, so it keeps its place in the atlas while the others come and go.
    pub fn shadow_maps(&self) -> impl Iterator<Item = Option<ShadowMap>> {
        let depth = (self.beam_from_world * self.bounds.centre()).z;
        let maps = self.squares.iter().map(move |square| {
            let origin = self.beam_from_world.transpose() * square.middle.extend(depth);
            let zoom = Mat4::from_scale(Vec2::splat(square.half_side.recip()).extend(1.0));
            Some(ShadowMap {
                origin,
                clip_from_offset: zoom * self.beam_from_offset(origin),
                reach: None,
            })
        });
        std::iter::repeat_n(None, MOST_CASCADES - self.squares.len()).chain(maps)
    }
}

impl Square {
    /// It grows in steps and moves by whole texels, so that shadows do not shimmer as the camera moves.
    fn around(in_beam: Aabb, side: u32) -> Self {
        let least = (in_beam.size().truncate().max_element() * 0.53).max(1e-3);
        let half_side = ((least.log2() * 4.0).ceil() / 4.0).exp2();
        let step = 2.0 * half_side / side as f32 * (side / 64) as f32;
        Self {
            middle: (in_beam.centre().truncate() / step).round() * step,
            half_side,
        }
    }
}

/// The corners of the parts of a view that deserve cascades of their own, from the nearest on.
fn slices(viewpoint: &Viewpoint, scene: Aabb) -> Vec<[Vec3; 8]> {
    let (camera, slopes) = (viewpoint.camera(), viewpoint.slopes());
    let (eye, basis) = (camera.eye(), camera.basis());
    let in_view = scene.transformed(Affine3A::from_mat3_translation(basis, eye).inverse());
    let (nearest, farthest) = (-in_view.max.z, -in_view.min.z);

    let slice = |depths: [f32; 2]| {
        let corners = Aabb {
            min: slopes.min.extend(depths[0]),
            max: slopes.max.extend(depths[1]),
        }
        .corners();
        corners.map(|corner| {
            let width = if camera.projection == Projection::Perspective {
                corner.z
            } else {
                camera.distance
            };
            eye + basis * (corner.truncate() * width).extend(-corner.z)
        })
    };
    if camera.projection == Projection::Orthographic {
        return vec![slice([nearest, farthest])];
    }
    // Each ends the same number of times further away than the last, which keeps texels about as large as pixels.
    let start = nearest.max(camera.distance * 0.5);
    let end = |index: usize| match index {
        0 => nearest.max(0.0),
        _ => {
            start
                * (farthest / start)
                    .max(1.0)
                    .powf(index as f32 / MOST_CASCADES as f32)
        }
    };
    (1..MOST_CASCADES)
        .map(|index| slice([end(index - 1), end(index)]))
        .collect()
}
