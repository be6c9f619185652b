//! A level's own meshes as parts of a model, with its light baked into lightmaps.
//!
//! Each triangle has a square of the lightmap to itself, with its corners at the middles of three
//! corner texels. The whole square is filled from the triangle's plane, so no filter can bleed.
//! The light is the editor's: ambient, suns and lamps, with no shadows. Colours that the game has no
//! place for, such as tints and those of vertices, go into the lightmap too.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, UVec2, Vec2, Vec3, uvec2};
use maquette_geom::{Aabb, Alpha, Bitmap, Color, Texture, TriMesh, Wrap};
use maquette_scene::{Form, Slot, Value};

use super::{Job, Packer};
use crate::{
    fields::{AMBIENT, Fields},
    formats::{Channel, Fault, Model, ModelMesh, ResType, Vertices, write_tga},
};

const LARGEST_PAGE: u32 = 512;
const LARGEST_TEXTURE: u32 = 2048;
/// Near a lamp, a triangle has this many texels to the metre, up to a square of this side.
const TEXELS_PER_METRE: f32 = 3.0;
const LARGEST_SQUARE: u32 = 16;
const GAMMA: f32 = 2.2;
/// The editor's own key light goes round with the camera, and a baked one cannot.
const KEY_LIGHT: Vec3 = Vec3::new(0.36, -0.48, 0.8);
const LIGHTMAP_TXI: &str = "islightmap 1\r\ncompresstexture 0\r\nmipmap 0\r\ndownsamplemax 0\r\n";

struct Surface {
    name: String,
    /// In the room's space.
    mesh: TriMesh,
    color: Color,
    texture: Texture,
}

/// Every colour is linear.
struct Light {
    ambient: Vec3,
    /// The way to each, and its colour.
    suns: Vec<(Vec3, Vec3)>,
    /// Where each is, its radius and its colour.
    lamps: Vec<(Vec3, f32, Vec3)>,
}

/// A triangle, and the coordinates of its corners in a lightmap.
type Mapped = (usize, [Vec2; 3]);

pub fn add_meshes(
    job: &Job,
    packer: &mut Packer,
    parts: &[Slot],
    room_from_world: Affine3A,
    model: &mut Model,
) -> Result<(), Fault> {
    let mut surfaces = Vec::new();
    for placed in parts.iter().map(|&slot| &job.survey.graph[slot]) {
        for form in placed.forms() {
            if let Form::Mesh {
                mesh,
                world_from_local,
                color,
                texture,
            } = form
            {
                let mesh = mesh
                    .transformed(room_from_world * *world_from_local)
                    .map_err(Fault::new)?;
                surfaces.push(Surface {
                    name: placed.node.name.clone(),
                    mesh,
                    color: *color,
                    texture: texture.clone().unwrap_or_else(Texture::blank),
                });
            }
        }
    }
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
                let color =
                    surfaces[surface].shade(&light, triangle, texel.as_vec2() / (side - 1) as f32);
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

    let mut textures = Vec::<(&Texture, String)>::new();
    for ((surface, lightmap), triangles) in groups {
        let surface = &surfaces[surface];
        let is_same = |known: &Texture| {
            Arc::ptr_eq(&known.bitmap, &surface.texture.bitmap)
                && known.sampling == surface.texture.sampling
        };
        let known = textures
            .iter()
            .find(|(known, _)| is_same(known))
            .map(|(_, name)| name.clone());
        let texture = known.unwrap_or_else(|| {
            textures
                .push_mut((&surface.texture, put_texture(packer, &surface.texture)))
                .1
                .clone()
        });
        for triangles in triangles.chunks(ModelMesh::MOST_VERTICES / 3) {
            let mut mesh = surface.model_mesh(triangles)?;
            mesh.set_texture(&texture);
            mesh.set_lightmap(&lightmap);
            mesh.set_transparent(
                surface.texture.sampling.alpha == Alpha::Blend || !surface.color.is_opaque(),
            );
            let stem = String::from_iter(
                surface
                    .name
                    .chars()
                    .filter(char::is_ascii_alphanumeric)
                    .take(20),
            );
            let name = format!("{stem}_{}", model.parts().len());
            model
                .add_part(&name, Some(mesh))
                .set_constant(Channel::Alpha, &[surface.color.to_unit().w]);
        }
    }
    Ok(())
}

impl Surface {
    fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.mesh.corners(triangle as u32)
    }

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
    fn shade(&self, light: &Light, triangle: usize, along: Vec2) -> Color {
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
        let lit = (falling + self.texture.emission.to_unit().truncate())
            * mix(colors)
            * self.color.to_unit().truncate();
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
    fn of(job: &Job, room_from_world: Affine3A) -> Self {
        let linear = |color: Color| color.to_unit().truncate().powf(GAMMA);
        let (mut suns, mut lamps) = (Vec::new(), Vec::new());
        for placed in job.survey.entities().filter(|placed| {
            placed.visible && (placed.node.is_a("sun") || placed.node.is_a("point_light"))
        }) {
            let value = |key| placed.node.class()?.value(&placed.node, key);
            let (Some(Value::Color(color)), Some(Value::Number(strength))) =
                (value("colour"), value("strength"))
            else {
                continue;
            };
            let (frame, color) = (
                room_from_world * placed.world_from_node,
                linear(color) * strength as f32,
            );
            match value("radius") {
                Some(Value::Number(radius)) => {
                    lamps.push((frame.translation.into(), radius as f32, color))
                }
                _ => suns.push((
                    frame.transform_vector3(Vec3::NEG_Y).normalize_or(Vec3::Z),
                    color,
                )),
            }
        }
        let has_lights = !suns.is_empty() || !lamps.is_empty();
        let ambient = match job.document.root().fields.get(AMBIENT) {
            Some(&Value::Color(color)) => linear(color),
            _ if has_lights => linear(Color::rgb(0x6A7080)),
            _ => Vec3::splat(0.4),
        };
        suns.extend((!has_lights).then_some((KEY_LIGHT, ambient * 1.5)));
        Self {
            ambient,
            suns,
            lamps,
        }
    }

    fn at(&self, point: Vec3, normal: Vec3) -> Vec3 {
        let suns = self
            .suns
            .iter()
            .map(|&(towards, color)| color * normal.dot(towards).max(0.0));
        let lamps = self.lamps.iter().map(|&(at, radius, color)| {
            let fade = (1.0 - at.distance(point) / radius.max(1e-4)).max(0.0);
            color * fade * fade * normal.dot((at - point).normalize_or(normal)).max(0.0)
        });
        self.ambient * (0.75 + 0.35 * normal.dot(KEY_LIGHT)) + suns.chain(lamps).sum::<Vec3>()
    }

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
) -> String {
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
