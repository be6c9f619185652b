//! A level's own meshes as parts of a model, with its light baked into lightmaps.
//!
//! Each triangle has a square of the lightmap to itself, with its corners at the middles of three
//! corner texels. The whole square is filled from the triangle's plane, so no filter can bleed.
//! The light is the editor's: ambient, suns and lamps, with no shadows. Colours that the game has no
//! place for, such as tints and those of vertices, go into the lightmap too. So does a glow, but a
//! lightmap can only darken a texture, so the texture of a surface that glows is brightened first.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, DVec4, UVec2, Vec2, Vec3, uvec2};
use maquette_geom::{Aabb, Alpha, Bitmap, Color, Texture, Wrap};
use maquette_scene::Slot;

use super::{
    Job, Packer,
    light::{GAMMA, Light},
    surface::Surface,
};
use crate::formats::{Channel, Fault, Model, ModelMesh, ResType, Vertices, write_tga};

const LARGEST_PAGE: u32 = 512;
const LARGEST_TEXTURE: u32 = 2048;
/// Near a lamp, a triangle has this many texels to the metre, up to a square of this side.
const TEXELS_PER_METRE: f32 = 3.0;
const LARGEST_SQUARE: u32 = 16;
const LIGHTMAP_TXI: &str = "islightmap 1\r\ncompresstexture 0\r\nmipmap 0\r\ndownsamplemax 0\r\n";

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
    // For each surface and lightmap, the triangles that use it.
    let mut groups = BTreeMap::<(usize, String), Vec<Mapped>>::new();
    let light = Light::of(job, room_from_world);
    let mut squares = Vec::new();
    for (index, surface) in surfaces.iter().enumerate() {
        let triangles = surface.mesh.triangles().iter().enumerate();
        match &surface.texture.lightmap {
            Some(own) => {
                let lit = recoloured(own, |texel| {
                    Color::from_unit(
                        (texel.to_unit() + surface.texture.emission.to_unit()).min(glam::Vec4::ONE),
                    )
                    .tinted(surface.color)
                });
                let mapped = triangles.map(|(triangle, corners)| {
                    (
                        triangle,
                        corners.map(|corner| surface.mesh.lightmap_uvs()[corner as usize]),
                    )
                });
                groups.insert((index, put_lightmap(packer, &lit)), mapped.collect());
            }
            None => {
                squares.extend(triangles.map(|(triangle, _)| {
                    (light.side_for(surface.corners(triangle)), index, triangle)
                }))
            }
        }
    }
    // From the largest down, squares whose sides are powers of two fill a Z-order curve with no gaps.
    squares.sort_by_key(|&(side, ..)| std::cmp::Reverse(side));
    let mut squares = squares.into_iter().peekable();
    while squares.peek().is_some() {
        let left: u64 = squares
            .clone()
            .map(|(side, ..)| u64::from(side * side))
            .sum();
        let size = (((left as f64).sqrt().ceil() as u32).next_power_of_two())
            .clamp(LARGEST_SQUARE, LARGEST_PAGE);
        let (mut rgba, mut used, mut mapped) =
            (vec![u8::MAX; (4 * size * size) as usize], 0, Vec::new());
        while let Some((side, surface, triangle)) = squares.next_if(|_| used < size * size) {
            let corner = uvec2(even_bits(used), even_bits(used >> 1));
            for texel in (0..side * side).map(|index| uvec2(index % side, index / side)) {
                let along = texel.as_vec2() / (side - 1) as f32;
                let color = surfaces[surface].shade(&light, glows[surface], triangle, along);
                let at = 4 * ((corner.y + texel.y) * size + corner.x + texel.x) as usize;
                rgba[at..at + 4].copy_from_slice(&color.0);
            }
            let uvs = [UVec2::ZERO, UVec2::X, UVec2::Y]
                .map(|end| ((corner + end * (side - 1)).as_vec2() + 0.5) / size as f32);
            mapped.push((surface, (triangle, uvs)));
            used += side * side;
        }
        let name = put_lightmap(
            packer,
            &Bitmap::new(UVec2::splat(size), rgba).expect("it has all its texels"),
        );
        mapped.into_iter().for_each(|(surface, mapped)| {
            groups
                .entry((surface, name.clone()))
                .or_default()
                .push(mapped)
        });
    }

    let (mut textures, mut added) = (Vec::<(&Texture, Option<Glow>, String)>::new(), Vec::new());
    for ((surface, lightmap), triangles) in groups {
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

    /// `along` is the share of the second corner and of the third, which may add up to over 1.
    fn shade(&self, light: &Light, glow: Option<Glow>, triangle: usize, along: Vec2) -> Color {
        let mix = |[a, b, c]: [Vec3; 3]| a + (b - a) * along.x + (c - a) * along.y;
        let colors = self.mesh.triangles()[triangle].map(|corner| {
            self.mesh
                .colors()
                .get(corner as usize)
                .map_or(Vec3::ONE, |color| color.to_unit().truncate())
        });
        let falling = light
            .at(
                mix(self.corners(triangle)),
                mix(self.normals(triangle)).normalize_or(Vec3::Z),
            )
            .powf(GAMMA.recip());
        let lit = match glow {
            Some(glow) => glow.lightmap(falling * mix(colors)),
            None => falling * mix(colors) * self.color.to_unit().truncate(),
        };
        Color::from_unit(lit.extend(1.0))
    }

    fn model_mesh(&self, triangles: &[Mapped]) -> Result<ModelMesh, Fault> {
        let (mut vertices, upwards) = (Vertices::default(), |uv: Vec2| Vec2::new(uv.x, 1.0 - uv.y));
        for &(triangle, lightmap_uvs) in triangles {
            vertices.positions.extend(self.corners(triangle));
            vertices.normals.extend(self.normals(triangle));
            vertices
                .uvs
                .extend(self.mesh.triangles()[triangle].map(|corner| {
                    upwards(
                        self.mesh
                            .uvs()
                            .get(corner as usize)
                            .copied()
                            .unwrap_or_default(),
                    )
                }));
            vertices.lightmap_uvs.extend(lightmap_uvs.map(upwards));
        }
        ModelMesh::new(
            &vertices,
            &Vec::from_iter(
                (0..triangles.len() as u32).map(|face| ([3 * face, 3 * face + 1, 3 * face + 2], 1)),
            ),
        )
    }
}

impl Light {
    /// Away from lamps the light changes evenly across a triangle, and four texels hold it.
    fn side_for(&self, corners: [Vec3; 3]) -> u32 {
        let bounds = Aabb::from_points(corners);
        let is_lamplit = self
            .lamps
            .iter()
            .any(|&(at, radius, _)| at.clamp(bounds.min, bounds.max).distance(at) < radius);
        let texels = if is_lamplit {
            (bounds.size().length() * TEXELS_PER_METRE) as u32
        } else {
            0
        };
        texels.clamp(2, LARGEST_SQUARE).next_power_of_two()
    }
}

fn put_lightmap(packer: &mut Packer, bitmap: &Bitmap) -> String {
    packer.put_picture(
        "lm",
        vec![
            (ResType::TGA, write_tga(bitmap).into()),
            (ResType::TXI, LIGHTMAP_TXI.as_bytes().to_vec().into()),
        ],
    )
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

fn even_bits(word: u32) -> u32 {
    (0..16).map(|bit| (word >> (2 * bit) & 1) << bit).sum()
}
