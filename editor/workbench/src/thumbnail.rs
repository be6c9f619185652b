//! Small pictures of documents.
//!
//! They are drawn on the CPU, so that a worker can make one and nothing but the picture has to be
//! kept. The light is the viewport's.

use glam::{Affine3A, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use maquette_geom::{
    Alpha, Bitmap, Camera, Color, Ink, Pattern, Rect, Sprites, Tessellation, Texture, TriMesh,
    Viewpoint,
};
use maquette_scene::{Document, Drawable, Graph, Slot};

use crate::{
    composites::Composites, node_index::is_drawn, panes::home_camera, scene_sync::is_dark,
};

/// The number of samples along each side of a pixel.
const SUPERSAMPLING: u32 = 2;
/// The depth bias that brings a flat shape in front of a face that it lies on, and of earlier
/// shapes.
const DEPTH_BIAS: f32 = 1.0 + 1e-4;
const LIGHT_BACKGROUND: Color = Color::rgb(0xE9ECF2);

struct Canvas {
    size: UVec2,
    clip_from_world: Mat4,
    /// The colour of each sample, premultiplied by alpha.
    colors: Vec<Vec4>,
    /// The depth of each sample. Greater is nearer.
    depths: Vec<f32>,
}

/// Draws a document from its workspace's own direction. The background is clear, unless the drawing
/// is too dark to be seen without one.
pub fn thumbnail(document: &Document, size: UVec2) -> Bitmap {
    let graph = Graph::new(document);
    let composites = Composites::of(&graph);
    let drawn = graph.iter().filter(|(_, placed)| is_drawn(placed));
    let mut camera = home_camera(document);
    camera.frame(graph.hull(Slot::ROOT), size.as_vec2(), 0.9);
    let background = if is_dark(&graph) {
        LIGHT_BACKGROUND
    } else {
        Color::TRANSPARENT
    };
    picture(
        drawn
            .flat_map(|(slot, _)| composites.drawables(&graph, slot))
            .collect(),
        camera,
        background,
        size,
    )
}

/// Scales a picture down to at most `side` pixels in width and height.
pub fn shrunk(bitmap: &Bitmap, side: u32) -> Bitmap {
    let size = (bitmap.size().as_u64vec2() * u64::from(side)
        / u64::from(bitmap.size().max_element().max(side)))
    .as_uvec2()
    .max(UVec2::ONE);
    let samples = size * SUPERSAMPLING;
    let sample = |index: u32| {
        let at =
            (UVec2::new(index % samples.x, index / samples.x).as_vec2() + 0.5) / samples.as_vec2();
        let color = texel(bitmap, at, Alpha::Blend);
        color.with_w(1.0) * color.w
    };
    let colors = (0..samples.element_product()).map(sample).collect();
    Canvas {
        size: samples,
        clip_from_world: Mat4::IDENTITY,
        colors,
        depths: Vec::new(),
    }
    .shrunk(size)
}

pub fn picture(
    mut drawables: Vec<&Drawable>,
    camera: Camera,
    background: Color,
    size: UVec2,
) -> Bitmap {
    let samples = size * SUPERSAMPLING;
    let viewpoint = Viewpoint::new(camera, Rect::new(Vec2::ZERO, samples.as_vec2()));
    let count = samples.element_product() as usize;
    let mut canvas = Canvas {
        size: samples,
        clip_from_world: viewpoint.clip_from_world(),
        colors: vec![background.to_unit(); count],
        depths: vec![0.0; count],
    };

    let height = |drawable: &Drawable| {
        if let Drawable::Sprites {
            world_from_local, ..
        } = drawable
        {
            world_from_local.translation.z
        } else {
            0.0
        }
    };
    drawables.sort_by(|a, b| height(a).total_cmp(&height(b)));
    drawables.sort_by_key(
        |drawable| !matches!(drawable, Drawable::Mesh { color, .. } | Drawable::Terrain { color, .. } if color.is_opaque()),
    );
    for drawable in drawables {
        match drawable {
            Drawable::Mesh {
                mesh,
                world_from_local,
                color,
                texture,
            } => canvas.mesh(mesh, *world_from_local, *color, texture.as_ref(), &camera),
            Drawable::Terrain {
                landscape,
                world_from_local,
                color,
            } => canvas.mesh(
                landscape.likeness(),
                *world_from_local,
                *color,
                None,
                &camera,
            ),
            Drawable::Sprites {
                tile_sprites,
                world_from_local,
                color,
            } => tile_sprites
                .batches()
                .for_each(|batch| canvas.sprites(batch, *world_from_local, *color)),
            Drawable::Path {
                geometry,
                world_from_local,
                fill,
                pattern,
                stroke,
                ..
            } => {
                let tolerance = viewpoint.pixel_size(world_from_local.translation.into()) * 0.5;
                canvas.flat(
                    &geometry.tessellate_fill(tolerance),
                    *world_from_local,
                    *fill,
                    pattern.as_deref(),
                );
                canvas.flat(
                    &geometry.tessellate_stroke(tolerance),
                    *world_from_local,
                    *stroke,
                    None,
                );
            }
        }
    }
    canvas.shrunk(size)
}

impl Canvas {
    fn mesh(
        &mut self,
        mesh: &TriMesh,
        world_from_local: Affine3A,
        color: Color,
        texture: Option<&Texture>,
        camera: &Camera,
    ) {
        for corners in mesh
            .triangles()
            .iter()
            .map(|corners| corners.map(|index| index as usize))
        {
            let [a, b, c] =
                corners.map(|index| world_from_local.transform_point3(mesh.positions()[index]));
            let normal = (b - a).cross(c - a).normalize_or_zero();
            if mesh.is_one_sided()
                && normal.dot(camera.forward()) * world_from_local.matrix3.determinant() > 0.0
            {
                continue;
            }
            let light = Vec3::splat(brightness(
                camera,
                normal * -normal.dot(camera.forward()).signum(),
            ))
            .extend(1.0);
            let uvs = corners.map(|index| mesh.uvs().get(index).copied().unwrap_or_default());
            let tints =
                corners.map(|index| mesh.colors().get(index).unwrap_or(&Color::WHITE).to_unit());
            self.triangle([a, b, c], 1.0, |shares| {
                let uv = uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z;
                let tint = tints[0] * shares.x + tints[1] * shares.y + tints[2] * shares.z;
                let texel = texture.map_or(Vec4::ONE, |texture| {
                    texel(&texture.bitmap, uv.fract_gl(), texture.sampling.alpha)
                });
                color.to_unit() * light * tint * texel
            });
        }
    }

    fn sprites(&mut self, batch: &Sprites, world_from_local: Affine3A, color: Color) {
        let size = batch.atlas.size().as_vec2();
        for sprite in batch.sprites() {
            let (rect, [a, b, c, d]) = (sprite.rect(), sprite.rect().corners());
            for [a, b, c] in [[a, b, c], [a, c, d]] {
                self.triangle(
                    [a, b, c].map(|at| world_from_local.transform_point3(at.extend(0.0))),
                    DEPTH_BIAS,
                    |shares| {
                        let pixel = (a * shares.x + b * shares.y + c * shares.z)
                            .clamp(rect.min, rect.max - 1.0)
                            .floor()
                            .as_ivec2();
                        color.to_unit()
                            * texel(
                                &batch.atlas,
                                (sprite.texel(pixel).as_vec2() + 0.5) / size,
                                Alpha::Blend,
                            )
                    },
                );
            }
        }
    }

    fn flat(
        &mut self,
        triangles: &Tessellation,
        world_from_local: Affine3A,
        color: Color,
        pattern: Option<&Pattern>,
    ) {
        for corners in triangles.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| triangles.vertices[index as usize]);
            self.triangle(
                [a, b, c].map(|at| world_from_local.transform_point3(at.extend(0.0))),
                DEPTH_BIAS,
                |shares| {
                    let ink = pattern.map_or(
                        Vec4::ONE,
                        |Pattern {
                             ink,
                             pattern_from_local,
                         }| {
                            let at = pattern_from_local
                                .transform_point2(a * shares.x + b * shares.y + c * shares.z);
                            match ink {
                                Ink::Linear(ramp) => ramp.color_at(at.x).to_unit(),
                                Ink::Radial(ramp) => ramp.color_at(at.length()).to_unit(),
                                Ink::Picture(bitmap) => texel(bitmap, at, Alpha::Blend),
                            }
                        },
                    );
                    color.to_unit() * ink
                },
            );
        }
    }

    /// Fills a triangle. `shade` gives the colour, with straight alpha, for a sample's barycentric
    /// coordinates.
    fn triangle(&mut self, corners: [Vec3; 3], depth_bias: f32, shade: impl Fn(Vec3) -> Vec4) {
        let clip = corners.map(|corner| self.clip_from_world * corner.extend(1.0));
        let size = self.size.as_vec2();
        let [a, b, c] = clip.map(|at| (at.xy() / at.w * Vec2::new(0.5, -0.5) + 0.5) * size);
        let (area, box_around) = ((b - a).perp_dot(c - a), Rect::from_points([a, b, c]));
        if area == 0.0 || !area.is_finite() || clip.iter().any(|at| at.w <= 0.0) {
            return;
        }
        let (first, end) = (
            box_around.min.round().as_uvec2(),
            box_around.max.round().min(size).as_uvec2(),
        );
        let (nearness, depths) = (
            Vec3::from_array(clip.map(|at| at.w.recip())),
            Vec3::from_array(clip.map(|at| at.z / at.w)),
        );
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let at = UVec2::new(x, y).as_vec2() + 0.5;
            let shares = Vec3::new(
                (b - at).perp_dot(c - at),
                (c - at).perp_dot(a - at),
                (a - at).perp_dot(b - at),
            ) / area;
            let (index, depth) = ((y * self.size.x + x) as usize, shares.dot(depths));
            if shares.min_element() >= 0.0 && depth * depth_bias >= self.depths[index] {
                let color = shade(shares * nearness / shares.dot(nearness));
                self.colors[index] =
                    color.with_w(1.0) * color.w + self.colors[index] * (1.0 - color.w);
                if color.w > 0.99 {
                    self.depths[index] = depth;
                }
            }
        }
    }

    fn shrunk(&self, size: UVec2) -> Bitmap {
        let pixel = |index: u32| {
            let corner = UVec2::new(index % size.x, index / size.x) * SUPERSAMPLING;
            let sample = |within: u32| {
                self.colors[((corner.y + within / SUPERSAMPLING) * self.size.x
                    + corner.x
                    + within % SUPERSAMPLING) as usize]
            };
            let mean = (0..SUPERSAMPLING * SUPERSAMPLING).map(sample).sum::<Vec4>()
                / (SUPERSAMPLING * SUPERSAMPLING) as f32;
            Color::from_unit((mean / mean.w.max(1e-6)).with_w(mean.w)).0
        };
        Bitmap::new(size, (0..size.element_product()).flat_map(pixel).collect())
            .expect("a thumbnail has a size")
    }
}

fn texel(bitmap: &Bitmap, at: Vec2, alpha: Alpha) -> Vec4 {
    let at = (at * bitmap.size().as_vec2())
        .as_uvec2()
        .min(bitmap.size() - 1);
    let [red, green, blue, stored] =
        bitmap.rgba().as_chunks().0[at.y as usize * bitmap.size().x as usize + at.x as usize];
    Color([red, green, blue, alpha.apply(stored)]).to_unit()
}

/// How brightly a face is lit. It matches `brightness` in the scene's shader.
fn brightness(camera: &Camera, normal: Vec3) -> f32 {
    let wrapped = 0.5 + 0.5 * normal.dot(camera.towards_key_light());
    (0.22 + 0.1 * normal.z + 0.74 * wrapped * wrapped).powf(1.0 / 2.2)
}
