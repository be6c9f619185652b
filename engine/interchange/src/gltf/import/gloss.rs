//! Makes metallic-roughness maps that look like those of a specular-glossiness material.

use std::sync::Arc;

use glam::{UVec2, Vec4};
use maquette_geom::{Alpha, Bitmap, Color};
use maquette_scene::{Map, Resource, Transaction};

use super::data::Data;
use crate::{gltf::schema::SpecularGlossiness, picture, tree::Failure};

/// The maps that stand in for a material's colour, and for its metal and roughness. `maps` are those
/// that its textures count.
pub fn stand_ins(
    tx: &mut Transaction,
    data: &Data,
    name: &str,
    gloss: &SpecularGlossiness,
    maps: &[Map],
) -> Result<[Option<Map>; 2], Failure> {
    let [diffuse, shine] = [&gloss.diffuse_texture, &gloss.specular_glossiness_texture]
        .map(|usage| maps.get(usage.as_ref()?.index).copied());
    let bitmap = |map: Option<Map>| match tx.resource(map?.image)? {
        Resource::Image(image) => image.content.clone().ok(),
        _ => None,
    };
    let (colors, Some((shine, shines))) = (bitmap(diffuse), shine.zip(bitmap(shine))) else {
        return Ok([diffuse, None]);
    };
    let size = colors
        .as_ref()
        .map_or(shines.size(), |it| it.size().max(shines.size()));
    Bitmap::check_size(size).map_err(|cause| Failure(format!("“{name}”: {cause}")))?;

    let mut pixels = [Vec::new(), Vec::new()];
    for y in 0..size.y {
        data.spend(size.x as usize / 16, || format!("“{name}”"))?;
        for at in (0..size.x).map(|x| UVec2::new(x, y)) {
            let color = colors.as_ref().map_or(Vec4::ONE, |it| texel(it, at, size));
            let (base, metallic, roughness) = gloss.as_metal(color, texel(&shines, at, size));
            pixels[0].extend(Color::from_linear(base.with_w(color.w)).0);
            pixels[1].extend(Color::from_unit(Vec4::new(1.0, roughness, metallic, 1.0)).0);
        }
    }
    let mut embed = |pixels, title: &str, like: Map| {
        let file = picture::to_png(&Bitmap::new(size, pixels)?, Alpha::Blend)?;
        let image = maquette_scene::embed_image(&format!("{name} {title}.png"), Arc::from(file));
        Some(Map {
            image: tx.add_resource(Resource::Image(image)),
            ..like
        })
    };
    let [base, metal] = pixels;
    Ok([
        embed(base, "colour", diffuse.unwrap_or(shine)),
        embed(metal, "metal and roughness", shine),
    ])
}

/// In linear light, what a picture has at a pixel of another size.
fn texel(bitmap: &Bitmap, at: UVec2, size: UVec2) -> Vec4 {
    let own = bitmap.size().as_u64vec2();
    let at = at.as_u64vec2() * own / size.as_u64vec2();
    Color(bitmap.rgba().as_chunks().0[(at.y * own.x + at.x) as usize]).to_linear()
}
