//! Writes baked light as `MOZ_lightmap`, since glTF itself has no lightmaps.
//!
//! A page becomes an sRGB picture and an `intensity` that it is multiplied by. Each copy of a mesh has
//! a material of its own, whose texture transform picks its part of the page.

use std::path::PathBuf;

use glam::{Vec3, uvec2};
use maquette_geom::{Bitmap, Color, Minify, Placement, Sampling, Wrap};
use maquette_scene::Linked;
use rustc_hash::FxHashMap;

use super::{output::Output, textures::Textures};
use crate::{
    gltf::{
        schema::{self, LIGHTMAP, Primitive, TextureUse},
        texture,
    },
    lightmap::Lightmapped,
};

/// The share of a page's texels that may be too bright for its picture. They are next to lamps.
const CLIPPED: f32 = 0.001;

#[derive(Default)]
pub struct Lightmaps {
    textures: Textures,
    /// The picture and the intensity of each page.
    pages: FxHashMap<usize, (Linked<Bitmap>, f32)>,
}

impl Lightmaps {
    /// Gives a primitive a copy of its material that has its light, on some set of coordinates.
    pub fn write(
        &mut self,
        lit: &Lightmapped,
        set: u8,
        primitive: &mut Primitive,
        output: &mut Output,
    ) {
        let (picture, intensity) = self.pages.entry(lit.page_number).or_insert_with(|| {
            let (picture, intensity) = dimmed(lit.page);
            let name = PathBuf::from(format!("lightmap_{}.png", lit.page_number));
            (Linked::new(name, Ok::<_, String>(picture)), intensity)
        });
        let sampling = Sampling {
            wrap: [Wrap::Clamp; 2],
            minify: Minify::Linear,
            ..Sampling::default()
        };
        let Some(index) = self.textures.write(picture, sampling, None, None, output) else {
            return;
        };

        let page = lit.page.size().as_vec2();
        let mut usage = TextureUse {
            index,
            ..TextureUse::default()
        };
        texture::lay(
            &mut usage,
            set,
            Placement {
                offset: -lit.area.min / page,
                scale: page / lit.area.size(),
                ..Placement::default()
            },
        );
        let mut extension = schema::to_json(&usage);
        extension["intensity"] = (*intensity).into();
        let mut material = primitive
            .material
            .map(|index| output.root.materials[index].clone())
            .unwrap_or_default();
        material.extensions.insert(LIGHTMAP.to_owned(), extension);
        output.adopt(&mut material.extensions);
        primitive.material = Some(output.share(|root| &mut root.materials, material));
    }
}

/// A page as a picture, and the power of two that its light was divided by to fit.
fn dimmed(page: &Bitmap) -> (Bitmap, f32) {
    let size = page.size();
    let light = Vec::from_iter(
        (0..size.y).flat_map(|y| (0..size.x).map(move |x| page.radiance(uvec2(x, y)))),
    );
    let mut peaks = Vec::from_iter(light.iter().copied().map(Vec3::max_element));
    let rank = ((peaks.len() - 1) as f32 * (1.0 - CLIPPED)) as usize;
    let intensity = peaks
        .select_nth_unstable_by(rank, f32::total_cmp)
        .1
        .max(1.0)
        .log2()
        .ceil()
        .exp2();
    let pixels = light
        .iter()
        .flat_map(|&light| Color::from_linear((light / intensity).extend(1.0)).0);
    (
        Bitmap::new(size, pixels.collect()).expect("it has all its pixels"),
        intensity,
    )
}
