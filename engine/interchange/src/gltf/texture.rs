//! How a texture lies on a surface and how it is read, as glTF says it and as a document does.

use glam::Vec2;
use maquette_geom::{Minify, Placement, Sampling, Wrap};
use serde_json::Value;

use super::schema::{self, Extensions, Sampler, TRANSFORM, TextureTransform, TextureUse};

const FILTERS: [(Minify, u32); 6] = [
    (Minify::Nearest, schema::NEAREST),
    (Minify::Linear, schema::LINEAR),
    (Minify::NearestMipmapNearest, schema::NEAREST_MIPMAP_NEAREST),
    (Minify::LinearMipmapNearest, schema::LINEAR_MIPMAP_NEAREST),
    (Minify::NearestMipmapLinear, schema::NEAREST_MIPMAP_LINEAR),
    (Minify::Trilinear, schema::LINEAR_MIPMAP_LINEAR),
];

const WRAPS: [(Wrap, u32); 3] = [
    (Wrap::Repeat, schema::REPEAT),
    (Wrap::Mirror, schema::MIRRORED_REPEAT),
    (Wrap::Clamp, schema::CLAMP_TO_EDGE),
];

/// Stands in for a scale of zero, which a placement cannot have.
const LEAST_SCALE: f32 = 1e-9;

/// The set of coordinates that a texture reads, and how it lies on them.
pub fn lie_of(usage: &TextureUse) -> (u8, Placement) {
    let transform: TextureTransform =
        schema::extension(&usage.extensions, TRANSFORM).unwrap_or_default();
    let scale = transform.scale.unwrap_or(Vec2::ONE);
    let placement = Placement {
        offset: Vec2::ZERO - transform.offset,
        scale: scale
            .abs()
            .max(Vec2::splat(LEAST_SCALE))
            .copysign(scale)
            .recip(),
        // The angle is anticlockwise as it is seen, and V runs down.
        rotation: 0.0 - transform.rotation,
        scales_first: transform.rotation != 0.0 && scale.x != scale.y,
    };
    let set = transform.tex_coord.unwrap_or(usage.tex_coord);
    (
        set.try_into().unwrap_or(0),
        Some(placement)
            .filter(|it| it.is_valid())
            .unwrap_or_default(),
    )
}

/// Whether `KHR_texture_transform`, which scales before it turns, can say a placement.
pub fn can_express(placement: Placement) -> bool {
    placement.scales_first || placement.rotation == 0.0 || placement.scale.x == placement.scale.y
}

/// Makes a texture lie in a way that glTF [can express](can_express).
pub fn lay(usage: &mut TextureUse, set: u8, placement: Placement) {
    let transform = TextureTransform {
        offset: Vec2::ZERO - placement.offset,
        rotation: 0.0 - placement.rotation,
        scale: Some(placement.scale.recip()).filter(|&scale| scale != Vec2::ONE),
        tex_coord: None,
    };
    usage.tex_coord = set.into();
    usage.extensions.remove(TRANSFORM);
    if !schema::is_default(&transform) {
        (usage.extensions).insert(TRANSFORM.to_owned(), schema::to_json(&transform));
    }
}

/// Its alpha is the default, since that is a matter for the material.
pub fn sampling_of(sampler: Option<&Sampler>) -> Sampling {
    fn meaning<T: Copy + Default>(table: &[(T, u32)], code: Option<u32>) -> T {
        let row = table.iter().find(|row| Some(row.1) == code);
        row.map(|row| row.0).unwrap_or_default()
    }
    sampler.map_or_else(Sampling::default, |sampler| Sampling {
        crisp: sampler.mag_filter == Some(schema::NEAREST),
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|code| meaning(&WRAPS, code)),
        minify: meaning(&FILTERS, sampler.min_filter),
        ..Sampling::default()
    })
}

pub fn sampler_for(sampling: Sampling) -> Sampler {
    fn code<T: PartialEq>(table: &[(T, u32)], meaning: T) -> Option<u32> {
        table.iter().find(|row| row.0 == meaning).map(|row| row.1)
    }
    let [wrap_s, wrap_t] = sampling.wrap.map(|wrap| code(&WRAPS, wrap));
    Sampler {
        mag_filter: Some(if sampling.crisp {
            schema::NEAREST
        } else {
            schema::LINEAR
        }),
        min_filter: code(&FILTERS, sampling.minify),
        wrap_s,
        wrap_t,
        ..Sampler::default()
    }
}

/// A sampler without the codes that mean nothing.
pub fn mended(sampler: &Sampler) -> Sampler {
    let meant = sampler_for(sampling_of(Some(sampler)));
    let valid = |code: Option<u32>, meant| code.filter(|_| code == meant);
    Sampler {
        mag_filter: valid(sampler.mag_filter, meant.mag_filter),
        min_filter: valid(sampler.min_filter, meant.min_filter),
        wrap_s: valid(sampler.wrap_s, meant.wrap_s),
        wrap_t: valid(sampler.wrap_t, meant.wrap_t),
        ..sampler.clone()
    }
}

/// Whether a member of an extension of a material is a use of a texture.
pub fn is_use(key: &str, member: &Value) -> bool {
    key.to_ascii_lowercase().contains("texture") && member["index"].is_u64()
}

/// Replaces each use of a texture in a material's extensions, or removes it.
pub fn replace_uses(
    members: &mut Extensions,
    replace: &mut dyn FnMut(TextureUse) -> Option<TextureUse>,
) {
    members.retain(|key, member| {
        if is_use(key, member) {
            let usage = serde_json::from_value(member.take())
                .ok()
                .and_then(&mut *replace);
            *member = schema::to_json(&usage);
            return usage.is_some();
        }
        let items = match member {
            Value::Array(items) => items.as_mut_slice(),
            single => std::slice::from_mut(single),
        };
        for inner in items.iter_mut().filter_map(Value::as_object_mut) {
            replace_uses(inner, replace);
        }
        true
    });
}
