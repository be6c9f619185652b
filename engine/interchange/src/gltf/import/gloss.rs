//! Makes metallic-roughness maps that look like those of a specular-glossiness material.

use glam::{UVec2, Vec4};
use maquette_geom::{Bitmap, Color};
use maquette_scene::{Map, Resource, Transaction};

use super::data::Data;
use crate::{gltf::schema::SpecularGlossiness, picture, picture::texel, tree::Failure};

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
            let color = colors
                .as_ref()
                .map_or(Vec4::ONE, |it| texel(it, at, size).to_linear());
            let (base, metallic, roughness) =
                gloss.as_metal(color, texel(&shines, at, size).to_linear());
            pixels[0].extend(Color::from_linear(base.with_w(color.w)).0);
            pixels[1].extend(Color::from_unit(Vec4::new(1.0, roughness, metallic, 1.0)).0);
        }
    }
    let mut embed = |pixels, title: &str, like: Map| {
        let image = picture::embed(&format!("{name} {title}"), &Bitmap::new(size, pixels)?)?;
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
