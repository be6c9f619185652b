//! The sky and the tone of a level's environment.

use std::f32::consts::FRAC_PI_2;

use glam::{UVec2, Vec3};
use image::{Rgb, codecs::hdr::HdrEncoder};
use maquette_geom::{Alpha, Bitmap, Sky, Tone, ToneCurve};
use maquette_scene::Node;

use crate::{
    godot::{context::Context, resources::Properties, syntax},
    picture,
};

/// Values of Godot's `Environment`.
const SKY_BEHIND: &str = "2";
const LIT_BY_SKY: &str = "3";
const MIRRORS_SKY: &str = "2";
const ACES: &str = "3";

/// The start of an environment that a sky lights.
pub fn environment(sky: &Sky, context: &mut Context) -> Option<Properties> {
    let (texture, _) = context.texture("sky", &sky.picture, || encode(&sky.picture))?;
    let material = Properties::default()
        .with("panorama", texture)
        .with("energy_multiplier", syntax::float(sky.strength));
    let material = context
        .resources
        .text("sky", "PanoramaSkyMaterial", material);
    let resource = context.resources.text(
        "sky",
        "Sky",
        Properties::default().with("sky_material", material),
    );
    // The middle of Godot's picture lies a quarter turn from that of ours.
    let turns = Vec3::Y * (sky.rotation + FRAC_PI_2);
    let mut environment = Properties::default()
        .with("sky", resource)
        .with("sky_rotation", syntax::numbers("Vector3", turns.to_array()))
        .with("ambient_light_source", LIT_BY_SKY)
        .with("reflected_light_source", MIRRORS_SKY);
    if sky.is_shown {
        environment.set("background_mode", SKY_BEHIND);
    }
    Some(environment)
}

pub fn add_tone(tone: Tone, root: &Node, context: &mut Context, environment: &mut Properties) {
    if tone.exposure != 0.0 {
        environment.set("tonemap_exposure", syntax::float(tone.exposure.exp2()));
    }
    match tone.curve {
        ToneCurve::Off => {}
        ToneCurve::Filmic => {
            environment.set("tonemap_mode", ACES);
            environment.set("tonemap_white", "16.0");
        }
        ToneCurve::Neutral => {
            let what = "Godot has no neutral tone curve, so light is cut off at white";
            context.notes.add_for(what, root);
        }
    }
}

fn encode(bitmap: &Bitmap) -> Option<(&'static str, Vec<u8>)> {
    if !bitmap.has_high_range() {
        return Some(("png", picture::to_png(bitmap, Alpha::Ignore)?));
    }
    let (size, mut file) = (bitmap.size(), Vec::new());
    let pixels = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
    let light = Vec::from_iter(pixels.map(|at| Rgb(bitmap.radiance(at).to_array())));
    HdrEncoder::new(&mut file)
        .encode(&light, size.x as usize, size.y as usize)
        .ok()?;
    Some(("hdr", file))
}
