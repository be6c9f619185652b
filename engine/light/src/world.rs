//! All that a ray can meet, as plain data that can be sent to a worker.

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, uvec2};
use maquette_geom::{Alpha, Bitmap, Lamp, MapKind, Sampling, TriMesh, Wrap};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{Part, Scene};

/// Bounced light is blurred, so the longer side of a surface's picture needs no more texels than this.
const PICTURE_SIDE: u32 = 32;
/// The same for the holes in a picture, and for the sky, whose shadows are sharper.
const MASK_SIDE: u32 = 1024;
const SKY_SIDE: u32 = 512;
/// A sky with no bright spots casts only soft shadows, and a small one stays in the processor's cache.
const SOFT_SKY_SIDE: u32 = 48;

#[derive(Default, Serialize, Deserialize)]
pub struct World {
    pub meshes: Vec<Mesh>,
    /// One for each part of the scene, in order.
    pub objects: Vec<Object>,
    pub pictures: Vec<Picture<Vec3>>,
    /// Each texel says whether the surface is there.
    pub masks: Vec<Picture<bool>>,
    /// Each lamp, with the objects that do not block it.
    pub lamps: Vec<(Lamp, Vec<u32>)>,
    /// The sky and the ambient light together.
    pub sky: Picture<Vec3>,
    pub sky_rotation: f32,
}

#[derive(Serialize, Deserialize)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Each of these three has one entry to a position, or none.
    pub colors: Vec<Vec3>,
    pub uvs: Vec<Vec2>,
    pub glow_uvs: Vec<Vec2>,
}

#[derive(Serialize, Deserialize)]
pub struct Object {
    pub mesh: usize,
    pub world_from_local: Affine3A,
    /// See [`Part::winding`].
    pub winding: f32,
    pub color: Paint,
    pub glow: Paint,
    pub mask: Option<usize>,
    /// Its glow is a lightmap, and so is multiplied by its colour. No light bounces from it.
    pub is_already_lit: bool,
    pub is_one_sided: bool,
    pub is_translucent: bool,
}

/// A colour in linear light, times any picture.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Paint {
    pub factor: Vec3,
    pub picture: Option<usize>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Picture<T> {
    pub size: UVec2,
    pub wrap: [Wrap; 2],
    pub texels: Vec<T>,
}

/// Makes a world, in which what the scene shares is still shared.
#[derive(Default)]
struct Builder {
    world: World,
    meshes: FxHashMap<(*const TriMesh, bool), usize>,
    pictures: FxHashMap<(*const Bitmap, [Wrap; 2]), usize>,
    masks: FxHashMap<(*const Bitmap, Sampling), Option<usize>>,
}

impl World {
    pub fn of(scene: &Scene) -> Self {
        let mut builder = Builder::default();
        let objects = scene
            .parts
            .iter()
            .map(|part| builder.object(part))
            .collect();
        let fixtures = |lamp: &Lamp| {
            let parts = (0..).zip(&scene.parts);
            parts
                .filter(|(_, part)| part.is_fixture_of(lamp))
                .map(|(index, _)| index)
                .collect()
        };
        let (mut sky, strength) = match &scene.sky {
            Some(sky) => {
                let sharp = Some(Picture::shrunk(&sky.picture, SKY_SIDE, u32::MAX))
                    .filter(has_bright_spots);
                (
                    sharp.unwrap_or_else(|| Picture::shrunk(&sky.picture, SOFT_SKY_SIDE, 16)),
                    sky.strength,
                )
            }
            None => (
                Picture {
                    size: UVec2::ONE,
                    texels: vec![Vec3::ZERO],
                    ..Picture::default()
                },
                0.0,
            ),
        };
        let ambient = scene.ambient_light();
        sky.texels
            .iter_mut()
            .for_each(|light| *light = *light * strength + ambient);
        Self {
            objects,
            lamps: scene
                .lamps
                .iter()
                .map(|lamp| (*lamp, fixtures(lamp)))
                .collect(),
            sky: Picture {
                wrap: [Wrap::Repeat, Wrap::Clamp],
                ..sky
            },
            sky_rotation: scene.sky.as_ref().map_or(0.0, |sky| sky.rotation),
            ..builder.world
        }
    }

    /// What a paint gives at some texture coordinates.
    pub fn paint_at(&self, paint: Paint, uv: impl FnOnce() -> Vec2) -> Vec3 {
        paint.picture.map_or(paint.factor, |picture| {
            paint.factor * self.pictures[picture].at(uv())
        })
    }

    /// What a paint gives on the whole.
    pub fn mean_of(&self, paint: Paint) -> Vec3 {
        paint.picture.map_or(paint.factor, |picture| {
            let texels = &self.pictures[picture].texels;
            paint.factor * texels.iter().sum::<Vec3>() / texels.len() as f32
        })
    }
}

impl Builder {
    fn object(&mut self, part: &Part) -> Object {
        let texture = &part.texture;
        let glow_map = texture
            .physical
            .as_ref()
            .and_then(|physical| physical.maps.get(&MapKind::Emission));
        let glow = match &texture.lightmap {
            Some(lightmap) => self.paint(Vec3::ONE, Some((lightmap, [Wrap::Clamp; 2]))),
            None => self.paint(
                texture.emission.to_linear().truncate() * texture.factors().emission_strength,
                glow_map
                    .filter(|_| texture.glows())
                    .map(|map| (&map.bitmap, map.sampling.wrap)),
            ),
        };
        // As in the viewport, a blended picture casts a shadow where it is at least half opaque.
        let alpha = match texture.sampling.alpha {
            Alpha::Blend if !part.is_translucent() => Alpha::Cut(128),
            alpha => alpha,
        };
        Object {
            mesh: self.mesh(&part.mesh, texture.lightmap.is_some()),
            world_from_local: part.world_from_local,
            winding: part.winding(),
            color: self.paint(
                part.color.to_linear().truncate(),
                Some((&texture.bitmap, texture.sampling.wrap)),
            ),
            glow,
            mask: self.mask(
                &texture.bitmap,
                Sampling {
                    alpha,
                    ..texture.sampling
                },
            ),
            is_already_lit: texture.lightmap.is_some(),
            is_one_sided: part.mesh.is_one_sided(),
            is_translucent: part.is_translucent(),
        }
    }

    fn mesh(&mut self, mesh: &Arc<TriMesh>, is_already_lit: bool) -> usize {
        *self
            .meshes
            .entry((Arc::as_ptr(mesh), is_already_lit))
            .or_insert_with(|| {
                self.world.meshes.push(Mesh {
                    positions: mesh.positions().to_vec(),
                    triangles: mesh.triangles().to_vec(),
                    colors: mesh
                        .colors()
                        .iter()
                        .map(|color| color.to_linear().truncate())
                        .collect(),
                    uvs: mesh.uvs().to_vec(),
                    glow_uvs: match mesh.map_uvs() {
                        _ if is_already_lit => mesh.lightmap_uvs().to_vec(),
                        [] => mesh.uvs().to_vec(),
                        places => places.iter().map(|&[.., emission]| emission).collect(),
                    },
                });
                self.world.meshes.len() - 1
            })
    }

    fn paint(&mut self, factor: Vec3, picture: Option<(&Arc<Bitmap>, [Wrap; 2])>) -> Paint {
        match picture {
            None => Paint {
                factor,
                picture: None,
            },
            Some((bitmap, _)) if bitmap.size() == UVec2::ONE => {
                self.paint(factor * bitmap.radiance(UVec2::ZERO), None)
            }
            Some((bitmap, wrap)) => {
                let index = self
                    .pictures
                    .entry((Arc::as_ptr(bitmap), wrap))
                    .or_insert_with(|| {
                        self.world.pictures.push(Picture {
                            wrap,
                            ..Picture::shrunk(bitmap, PICTURE_SIDE, 16)
                        });
                        self.world.pictures.len() - 1
                    });
                Paint {
                    factor,
                    picture: Some(*index),
                }
            }
        }
    }

    /// `None` if the picture has no holes.
    fn mask(&mut self, bitmap: &Arc<Bitmap>, sampling: Sampling) -> Option<usize> {
        *self
            .masks
            .entry((Arc::as_ptr(bitmap), sampling))
            .or_insert_with(|| {
                let Alpha::Cut(least) = sampling.alpha else {
                    return None;
                };
                let (whole, size) = (bitmap.size(), bitmap.size().min(UVec2::splat(MASK_SIDE)));
                let texels = Vec::from_iter(texels_of(size).map(|texel| {
                    let source = (texel.as_u64vec2() * whole.as_u64vec2() / size.as_u64vec2())
                        .as_usizevec2();
                    bitmap.rgba()[4 * (source.y * whole.x as usize + source.x) + 3] >= least
                }));
                texels.contains(&false).then(|| {
                    self.world.masks.push(Picture {
                        size,
                        wrap: sampling.wrap,
                        texels,
                    });
                    self.world.masks.len() - 1
                })
            })
    }
}

impl<T: Copy> Picture<T> {
    /// The texel that holds a place.
    pub fn at(&self, uv: Vec2) -> T {
        self.texels[self.index_of(uv)]
    }

    pub fn index_of(&self, uv: Vec2) -> usize {
        let along = |axis: usize| {
            let place = match self.wrap[axis] {
                Wrap::Repeat => uv[axis] - uv[axis].floor(),
                Wrap::Mirror => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
                Wrap::Clamp => uv[axis],
            };
            ((place * self.size[axis] as f32) as u32).min(self.size[axis] - 1)
        };
        (along(1) * self.size.x + along(0)) as usize
    }
}

impl Picture<Vec3> {
    /// Each texel is the mean of the pixels that it covers, or of `most` of them each way.
    fn shrunk(bitmap: &Bitmap, side: u32, most: u32) -> Self {
        let (whole, size) = (bitmap.size(), bitmap.size().min(UVec2::splat(side)));
        let start =
            |texel: UVec2| (texel.as_u64vec2() * whole.as_u64vec2() / size.as_u64vec2()).as_uvec2();
        let mean = |texel: UVec2| {
            let (first, span) = (start(texel), start(texel + 1) - start(texel));
            let count = span.min(UVec2::splat(most));
            let sum: Vec3 = texels_of(count)
                .map(|step| bitmap.radiance(first + step * span / count))
                .sum();
            sum / count.element_product() as f32
        };
        Self {
            size,
            wrap: Default::default(),
            texels: texels_of(size).map(mean).collect(),
        }
    }
}

/// Whether a sky has anything so bright that bounced rays would not find it well enough by chance.
pub fn has_bright_spots(sky: &Picture<Vec3>) -> bool {
    const CONTRAST: f32 = 6.0;
    let brightness = || sky.texels.iter().map(|light| light.element_sum());
    brightness().fold(0.0, f32::max)
        > CONTRAST * brightness().sum::<f32>() / sky.texels.len() as f32
}

/// Every texel of a picture, in rows from the top.
pub fn texels_of(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| uvec2(x, y)))
}
