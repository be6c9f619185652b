//! A level's own meshes as parts of a model.
//!
//! Colours that the game has no place for, such as tints and those of vertices, go into the lightmap.
//! So does a glow, but a lightmap can only darken a texture, so the texture of a surface that glows is
//! brightened first.

use std::sync::Arc;

use glam::{Affine2, Affine3A, DVec4, Vec2, Vec3};
use maquette_geom::{Alpha, Bitmap, Color, Texture, Wrap};
use maquette_scene::Slot;
use rustc_hash::FxHashMap;

use super::{
    Job, Packer,
    lightmaps::{Lit, Patch, light_surfaces, pack, put_lightmap},
    surface::Surface,
};
use crate::formats::{Channel, Fault, Model, ModelMesh, ResType, Vertices, write_tga};

const LARGEST_TEXTURE: u32 = 2048;

/// How a surface's colour and glow are shared between its texture and its lightmap.
#[derive(Clone, Copy, PartialEq)]
struct Glow {
    color: Vec3,
    emission: Vec3,
    /// The mean of the texture, at which the product is exact.
    mean: Vec3,
}

/// A triangle, and the coordinates of its corners in a lightmap.
type Mapped = (usize, [Vec2; 3]);

/// Returns the index of each part that it adds, with the node that the part was made from.
pub fn add_meshes(
    job: &Job,
    packer: &mut Packer,
    surfaces: &[Surface],
    room_from_world: Affine3A,
    model: &mut Model,
) -> Result<Vec<(usize, Slot)>, Fault> {
    let glows = Vec::from_iter(surfaces.iter().map(Glow::of));
    let lit = light_surfaces(job, surfaces, room_from_world.inverse())?;
    let patches = lit
        .iter()
        .zip(surfaces)
        .zip(&glows)
        .filter_map(|((lit, surface), &glow)| Some(surface.shaded(job, lit.as_ref()?, glow)));
    let mut packed = pack(packer, patches.collect()).into_iter();
    // Each surface's lightmap, and its triangles in that.
    let mut groups = Vec::<(usize, String, Vec<Mapped>)>::new();
    for (index, (surface, lit)) in surfaces.iter().zip(&lit).enumerate() {
        let (mesh, lightmap, page_from_uv) = match (&surface.texture.lightmap, lit) {
            (Some(own), _) => {
                let lit = recoloured(own, |texel| {
                    Color::from_unit(
                        (texel.to_unit() + surface.texture.emission.to_unit()).min(glam::Vec4::ONE),
                    )
                    .tinted(surface.color)
                });
                (&surface.mesh, put_lightmap(packer, &lit), Affine2::IDENTITY)
            }
            (None, Some(lit)) => {
                let (lightmap, page_from_uv) = packed.next().expect("each lit surface has a patch");
                (&lit.mesh, lightmap, page_from_uv)
            }
            // It has no area.
            (None, None) => continue,
        };
        let places = |corners: &[u32; 3]| {
            corners
                .map(|corner| page_from_uv.transform_point2(mesh.lightmap_uvs()[corner as usize]))
        };
        groups.push((
            index,
            lightmap,
            mesh.triangles().iter().map(places).enumerate().collect(),
        ));
    }

    let (mut textures, mut added) = (Vec::<(&Texture, Option<Glow>, String)>::new(), Vec::new());
    for (surface, lightmap, triangles) in groups {
        let (surface, glow) = (&surfaces[surface], glows[surface]);
        let known = textures.iter().find(|(known, known_glow, _)| {
            Arc::ptr_eq(&known.bitmap, &surface.texture.bitmap)
                && (known.sampling, *known_glow) == (surface.texture.sampling, glow)
        });
        let texture = known.map(|(.., name)| name.clone()).unwrap_or_else(|| {
            let name = put_texture(packer, &surface.texture, glow);
            textures.push((&surface.texture, glow, name.clone()));
            name
        });
        for triangles in triangles.chunks(ModelMesh::MOST_VERTICES / 3) {
            let mut mesh = surface.model_mesh(triangles)?;
            mesh.set_texture(&texture);
            mesh.set_lightmap(&lightmap);
            mesh.set_transparent(surface.is_transparent());
            let stem = String::from_iter(
                job.survey.graph[surface.slot]
                    .node
                    .name
                    .chars()
                    .filter(char::is_ascii_alphanumeric)
                    .take(20),
            );
            let name = format!("{stem}_{}", model.parts().len());
            added.push((model.parts().len(), surface.slot));
            model
                .add_part(&name, Some(mesh))
                .set_constant(Channel::Alpha, &[surface.color.to_unit().w]);
        }
    }
    Ok(added)
}

impl Glow {
    /// `None` if it does not glow, or has a lightmap of its own, which the editor adds the glow to.
    fn of(Surface { color, texture, .. }: &Surface) -> Option<Self> {
        (texture.glows() && texture.lightmap.is_none()).then(|| {
            let texels = texture.bitmap.rgba().as_chunks().0;
            let sum = texels
                .iter()
                .map(|&texel| Color(texel).to_unit().as_dvec4())
                .sum::<DVec4>();
            Self {
                color: color.to_unit().truncate(),
                emission: texture.emission.to_unit().truncate(),
                mean: (sum / texels.len() as f64).as_vec4().truncate(),
            }
        })
    }

    /// What is packed in place of a texel. White stays white.
    fn texel(self, texel: Vec3) -> Vec3 {
        let brightest = (self.color + self.emission).clamp(Vec3::splat(1e-4), Vec3::ONE);
        ((texel * self.color + self.emission) / brightest).min(Vec3::ONE)
    }

    /// What the lightmap has where some light falls.
    fn lightmap(self, falling: Vec3) -> Vec3 {
        let seen = (self.mean * self.color * falling + self.emission).min(Vec3::ONE);
        seen / self.texel(self.mean).max(Vec3::splat(1e-4))
    }
}

impl Surface {
    fn normals(&self, triangle: usize) -> [Vec3; 3] {
        let [a, b, c] = self.corners(triangle);
        let flat = (b - a).cross(c - a).normalize_or(Vec3::Z);
        self.mesh.triangles()[triangle].map(|corner| {
            self.mesh
                .normals()
                .get(corner as usize)
                .map_or(flat, |normal| normal.normalize_or(flat))
        })
    }

    /// Its lightmap as the game needs it, with its colours and its glow multiplied in.
    fn shaded(&self, job: &Job, lit: &Lit, glow: Option<Glow>) -> Patch {
        let mut patch = lit.patch(job);
        let colors = lit.vertex_colors();
        for (index, texel) in patch.texels.iter_mut().enumerate() {
            let falling = *texel * colors.get(index).copied().unwrap_or(Vec3::ONE);
            *texel = glow.map_or(falling * self.color.to_unit().truncate(), |glow| {
                glow.lightmap(falling)
            });
        }
        patch
    }

    fn model_mesh(&self, triangles: &[Mapped]) -> Result<ModelMesh, Fault> {
        let (mut vertices, upwards) = (Vertices::default(), |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y));
        // Corners that are alike in every way are one vertex.
        let mut numbers = FxHashMap::default();
        let faces = Vec::from_iter(triangles.iter().map(|&(triangle, lightmap_uvs)| {
            let (sources, normals) = (self.mesh.triangles()[triangle], self.normals(triangle));
            let corners = [0, 1, 2].map(|corner| {
                let (source, normal, lightmap_uv) = (
                    sources[corner] as usize,
                    normals[corner],
                    lightmap_uvs[corner],
                );
                let key = (
                    source,
                    normal.to_array().map(f32::to_bits),
                    lightmap_uv.to_array().map(f32::to_bits),
                );
                *numbers.entry(key).or_insert_with(|| {
                    vertices.positions.push(self.mesh.positions()[source]);
                    vertices.normals.push(normal);
                    vertices.uvs.push(upwards(
                        self.mesh.uvs().get(source).copied().unwrap_or_default(),
                    ));
                    vertices.lightmap_uvs.push(upwards(lightmap_uv));
                    vertices.positions.len() as u32 - 1
                })
            });
            (corners, 1)
        }));
        ModelMesh::new(&vertices, &faces)
    }
}

/// The game needs sides that are powers of two.
fn put_texture(
    packer: &mut Packer,
    Texture {
        bitmap, sampling, ..
    }: &Texture,
    glow: Option<Glow>,
) -> String {
    let brightened = glow.map(|glow| {
        recoloured(bitmap, |texel| {
            let texel = texel.to_unit();
            Color::from_unit(glow.texel(texel.truncate()).extend(texel.w))
        })
    });
    let bitmap = brightened.as_ref().unwrap_or(bitmap);
    let (old, texels) = (bitmap.size().as_u64vec2(), bitmap.rgba().as_chunks::<4>().0);
    let size = bitmap
        .size()
        .map(|side| side.clamp(4, LARGEST_TEXTURE).next_power_of_two());
    let mut rgba = Vec::with_capacity(4 * size.element_product() as usize);
    for y in 0..u64::from(size.y) {
        let row = &texels[(y * old.y / u64::from(size.y) * old.x) as usize..];
        for x in 0..u64::from(size.x) {
            let [red, green, blue, alpha] = row[(x * old.x / u64::from(size.x)) as usize];
            rgba.extend_from_slice(&[red, green, blue, sampling.alpha.apply(alpha)]);
        }
    }
    let has_holes = matches!(sampling.alpha, Alpha::Cut(_))
        && rgba.iter().skip(3).step_by(4).any(|&alpha| alpha == 0);
    let lines = [
        (has_holes, "blending punchthrough\r\n"),
        (sampling.wrap == [Wrap::Clamp; 2], "clamp 3\r\n"),
        (sampling.crisp, "filter 0\r\n"),
    ];
    let txi = String::from_iter(
        lines
            .into_iter()
            .filter(|&(is_wanted, _)| is_wanted)
            .map(|(_, line)| line),
    );
    let tga = (
        ResType::TGA,
        write_tga(&Bitmap::new(size, rgba).expect("it has all its texels")).into(),
    );
    packer.put_picture(
        "tex",
        [tga]
            .into_iter()
            .chain((!txi.is_empty()).then(|| (ResType::TXI, txi.into_bytes().into())))
            .collect(),
    )
}

fn recoloured(bitmap: &Bitmap, change: impl Fn(Color) -> Color) -> Bitmap {
    let texels = bitmap
        .rgba()
        .as_chunks()
        .0
        .iter()
        .flat_map(|&texel| change(Color(texel)).0);
    Bitmap::new(bitmap.size(), texels.collect()).expect("it has all its texels")
}
