// The light that reaches a point: from suns and lamps through their shadows, and from the sky. It
// follows `stage.wgsl`. Light is linear, and 1 shows a white surface that faces it as white.

// No branch or loop here or in `lit.wgsl` may depend on uniforms alone. Mesa's lavapipe takes that as a
// cue to compile the shader again for their values, at every draw call.

// Whether the picture is drawn in a hurry. Shadows then have hard edges, which take one lookup and not four.
override IS_ROUGH: bool = false;
override SPOTS: bool;

// `uniform.rs` fills this.
struct Lights {
    // For each of red, green and blue: the light from all around is n · (matrix × n), with n = (normal, 1).
    irradiance: array<mat4x4f, 3>,
    // The direction that a point of clip space looks in, as the sky's picture has it.
    sky_from_clip: mat4x4f,
    // The eye as a homogeneous point in centred space. An orthographic one is infinitely far away.
    eye: vec4f,
    // Its product with a centred point is the number of that point's slice.
    slicing: vec4f,
    // Fog is encoded, as the picture is.
    fog: vec3f,
    fog_near: f32,
    // Multiplies the sky.
    sky_tint: vec3f,
    // The fog that is gained in a metre.
    fog_density: f32,
    // What a mirror shows besides the sky.
    even_light: vec3f,
    exposure: f32,
    // The cosine and the sine of the turn from the world to the sky's picture.
    sky_turn: vec2f,
    // The level of `reflections` that is for a roughness of 0.2.
    glossy_level: f32,
    tone_curve: u32,
    // For each atlas: the shadow maps in a row, and the texels along the side of one.
    lamp_atlas: vec2f,
    sun_atlas: vec2f,
    suns: array<Sun, 4>,
}

struct Sun {
    towards: vec3f,
    // A surface that faces it less than this looks for no shadow. It is 2 for a sun that casts none.
    least_facing: f32,
    light: vec3f,
    first_map: u32,
    // X and Y are metres across its beam, and Z is the depth in its shadow maps.
    beam_from_centred: mat4x4f,
    // From the finest to the coarsest: the middle of each in the beam, and half its side, which is zero
    // for one that is not in use.
    cascades: array<vec4f, 4>,
}

@group(1) @binding(0) var<uniform> lights: Lights;
// These two are textures because a software adapter reads those faster than it reads buffers.
// `lamps.rs` and `clusters.rs` give their layouts.
@group(1) @binding(1) var lamps: texture_2d<u32>;
@group(1) @binding(2) var clusters: texture_2d<u32>;
@group(1) @binding(3) var lamp_shadows: texture_depth_2d;
@group(1) @binding(4) var sun_shadows: texture_depth_2d;
@group(1) @binding(5) var shadow_sampler: sampler_comparison;
@group(1) @binding(6) var reflections: texture_cube<f32>;
@group(1) @binding(7) var sky_picture: texture_2d<f32>;
@group(1) @binding(8) var sky_sampler: sampler;

const PI = 3.14159265;

// What arrives at a point from one sun or lamp.
struct Ray {
    towards: vec3f,
    light: vec3f,
    distance: f32,
}

// ---- Shadows ----

// These two match `lamps.rs`.
const SHADOW_NEAR = 0.02;
const GUARD_TEXELS = 6.0;

// The share of a shadow map's texels around a point that leave it lit.
fn unshadowed(depths: texture_depth_2d, atlas: vec2f, map: u32, clip: vec3f) -> f32 {
    let columns = u32(atlas.x);
    let texel = (vec2f(vec2u(map % columns, map / columns)) + 0.5 + clip.xy * vec2f(0.5, -0.5)) * atlas.y;
    let scale = 1.0 / vec2f(textureDimensions(depths));
    if IS_ROUGH {
        return textureSampleCompareLevel(depths, shadow_sampler, texel * scale, clip.z);
    }
    // A tent over four texels each way. A lookup between two texels weighs both, so four lookups do.
    let corner = round(texel);
    let past = texel - corner + 0.5;
    let low_weight = 3.0 - 2.0 * past;
    let high_weight = 1.0 + 2.0 * past;
    let low = (corner - 1.5 + (2.0 - past) / low_weight) * scale;
    let high = (corner + 0.5 + past / high_weight) * scale;
    let shares = vec4f(
        textureSampleCompareLevel(depths, shadow_sampler, low, clip.z),
        textureSampleCompareLevel(depths, shadow_sampler, vec2f(high.x, low.y), clip.z),
        textureSampleCompareLevel(depths, shadow_sampler, vec2f(low.x, high.y), clip.z),
        textureSampleCompareLevel(depths, shadow_sampler, high, clip.z),
    );
    let across = vec2f(low_weight.x, high_weight.x);
    return dot(shares, vec4f(across * low_weight.y, across * high_weight.y)) / 16.0;
}

// How many texels a point is moved off its surface, so that the surface shades none of the filter.
// Moving it towards the light instead would let that through thin walls. `facing` is the part of the
// normal that lies along the shadow map's axis.
fn clearance(facing: f32) -> f32 {
    return 0.35 + 2.2 * sqrt(saturate(1.0 - facing * facing));
}

// A cascade is its middle, half its side, and its number.
fn finer_if_inside(cascade: vec4f, finer: vec4f, point: vec2f) -> vec4f {
    let reach = finer.z * (1.0 - 2.0 * GUARD_TEXELS / lights.sun_atlas.y);
    return select(cascade, finer, all(abs(point - finer.xy) < vec2f(reach)));
}

fn sun_ray(index: u32, centred: vec3f, normal: vec3f) -> Ray {
    let towards = lights.suns[index].towards;
    var share = 1.0;
    if dot(normal, towards) > lights.suns[index].least_facing {
        let beam_from_centred = lights.suns[index].beam_from_centred;
        let point = (beam_from_centred * vec4f(centred, 1.0)).xyz;
        
        var cascade = vec4f(lights.suns[index].cascades[3].xyz, 3.0);
        cascade = finer_if_inside(cascade, vec4f(lights.suns[index].cascades[2].xyz, 2.0), point.xy);
        cascade = finer_if_inside(cascade, vec4f(lights.suns[index].cascades[1].xyz, 1.0), point.xy);
        cascade = finer_if_inside(cascade, vec4f(lights.suns[index].cascades[0].xyz, 0.0), point.xy);
        let texel = 2.0 * cascade.z / lights.sun_atlas.y;
        let lifted = point + (beam_from_centred * vec4f(normal * texel * clearance(dot(normal, towards)), 0.0)).xyz;
        let clip = vec3f((lifted.xy - cascade.xy) / cascade.z, lifted.z + 1e-6);
        share = unshadowed(sun_shadows, lights.sun_atlas, lights.suns[index].first_map + u32(cascade.w), clip);
    }
    return Ray(towards, lights.suns[index].light * share, 1e30);
}

// `offset` and `normal` are in the space of the shadow map, whose Z leads away from the lamp.
fn lamp_shadow(map: u32, zoom: f32, offset: vec3f, normal: vec3f) -> f32 {
    let guarded = zoom * (1.0 - 2.0 * GUARD_TEXELS / lights.lamp_atlas.y);
    let texel = 2.0 * offset.z / (guarded * lights.lamp_atlas.y);
    let lifted = offset + normal * (texel * clearance(normal.z));
    let clip = vec3f(lifted.xy * guarded, SHADOW_NEAR * 1.0001) / max(lifted.z, 1e-4);
    return unshadowed(lamp_shadows, lights.lamp_atlas, map, clip);
}

// ---- Lamps ----

// These match `lamps.rs` and `clusters.rs`.
const LAMPS_IN_A_ROW = 256u;
const IS_INVERSE_SQUARE = 1u;
const CASTS_SHADOWS = 2u;
const TILES = vec2u(48u, 27u);
const SLICES = 64u;

// The columns of `clusters` that hold the lamps of a point's tile, and those of its slice.
fn cluster_of(centred: vec3f) -> vec2u {
    let point = vec4f(centred, 1.0);
    let clip = globals.clip_from_centred * point;
    let tile = vec2u(clamp((0.5 + 0.5 * clip.xy / clip.w) * vec2f(TILES), vec2f(), vec2f(TILES - 1u)));
    let slice = u32(clamp(dot(lights.slicing, point), 0.0, f32(SLICES - 1u)));
    return vec2u(SLICES + tile.y * TILES.x + tile.x, slice);
}

// A bit for each of 128 lamps, which is set if that may reach into a cluster.
fn lamps_in(cluster: vec2u, row: u32) -> vec4u {
    return textureLoad(clusters, vec2u(cluster.x, row), 0) & textureLoad(clusters, vec2u(cluster.y, row), 0);
}

fn lamp_texel(index: u32, texel: u32) -> vec4u {
    return textureLoad(lamps, vec2u(index % LAMPS_IN_A_ROW * 4u + texel, index / LAMPS_IN_A_ROW), 0);
}

// It fades as `Lamp::seen_from` says.
fn lamp_ray(index: u32, centred: vec3f, normal: vec3f) -> Ray {
    let sphere = bitcast<vec4f>(lamp_texel(index, 0u));
    let offset = centred - (sphere.xyz - globals.centre);
    let distance = max(length(offset), 1e-4);
    var ray = Ray(offset / -distance, vec3f(), distance);
    if distance >= sphere.w || (dot(normal, ray.towards) < -0.3 && distance > 0.2) {
        return ray;
    }
    let paint = lamp_texel(index, 1u);
    let along = distance / sphere.w;
    let real = (1.0 - along * along * along * along) / max(distance * distance, 1e-4);
    var share = select((1.0 - along) * (1.0 - along), real, (paint.w & IS_INVERSE_SQUARE) != 0u);

    // A cube's maps face +X, -X, +Y, -Y, +Z and -Z.
    let size = abs(offset);
    let axis = select(select(2u, 1u, size.y >= size.z), 0u, size.x >= max(size.y, size.z));
    var in_map = select(select(offset, offset.zxy, axis == 1u), offset.yzx, axis == 0u);
    var normal_in_map = select(select(normal, normal.zxy, axis == 1u), normal.yzx, axis == 0u);
    var face = 2u * axis + u32(in_map.z < 0.0);
    normal_in_map.z *= sign(in_map.z);
    in_map.z = abs(in_map.z);
    var zoom = 1.0;

    if SPOTS {
        let cone = bitcast<vec4f>(lamp_texel(index, 2u));
        let beam = bitcast<vec4f>(lamp_texel(index, 3u));
        let inside = saturate((dot(cone.xyz, -ray.towards) - cone.w) * beam.w);
        share *= inside * inside;
        // A narrow spot has one map, and the length of the way across it says how narrow.
        if any(beam.xyz != vec3f()) {
            zoom = length(beam.xyz);
            let axes = mat3x3f(beam.xyz / zoom, cross(cone.xyz, beam.xyz) / zoom, cone.xyz);
            in_map = offset * axes;
            normal_in_map = normal * axes;
            face = 0u;
        }
    }
    if share > 0.0 && (paint.w & CASTS_SHADOWS) != 0u {
        share *= lamp_shadow((paint.w >> 2u) + face, zoom, in_map, normal_in_map);
    }
    ray.light = bitcast<vec3f>(paint.xyz) * share;
    return ray;
}

// ---- The sky ----

fn light_from_around(normal: vec3f) -> vec3f {
    let n = vec4f(normal, 1.0);
    let light = vec3f(dot(n, lights.irradiance[0] * n), dot(n, lights.irradiance[1] * n), dot(n, lights.irradiance[2] * n));
    return max(light, vec3f());
}

// What a surface of some roughness mirrors from a direction. `SkyLight` gives the levels.
fn reflection(direction: vec3f, roughness: f32) -> vec3f {
    let turn = lights.sky_turn;
    let turned = vec3f(turn * direction.x + vec2f(-turn.y, turn.x) * direction.y, direction.z);
    let steps = roughness * 5.0;
    let level = min(steps, 1.0) * lights.glossy_level + max(steps - 1.0, 0.0);
    return textureSampleLevel(reflections, sky_sampler, turned, level).rgb * lights.sky_tint + lights.even_light;
}

// As `Sky::place_of`.
fn equirectangular(direction: vec3f) -> vec2f {
    return vec2f(0.5 - atan2(direction.y, direction.x) / (2.0 * PI), atan2(length(direction.xy), direction.z) / PI);
}

// ---- From light to colour ----

fn to_linear(color: vec3f) -> vec3f {
    if IS_ROUGH {
        return color * color * (0.74 + 0.26 * color);
    }
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

fn to_encoded(light: vec3f) -> vec3f {
    let shown = saturate(light);
    if IS_ROUGH {
        let root = sqrt(shown);
        return root * (1.15 - 0.15 * root);
    }
    return select(1.055 * pow(shown, vec3f(1.0 / 2.4)) - 0.055, shown * 12.92, shown <= vec3f(0.0031308));
}

// Khronos's PBR Neutral.
fn neutral_curve(light: vec3f) -> vec3f {
    let least = min(min(light.r, min(light.g, light.b)), 0.08);
    let lowered = light - (least - 6.25 * least * least);
    let peak = max(max(lowered.r, max(lowered.g, lowered.b)), 0.76);
    let squeezed = 1.0 - 0.24 * 0.24 / (peak - 0.52);
    return mix(vec3f(squeezed), lowered * (squeezed / peak), 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

// Narkowicz's fit to the ACES curve.
fn filmic_curve(light: vec3f) -> vec3f {
    let x = light * 0.6;
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

fn developed(light: vec3f) -> vec3f {
    let exposed = min(light * lights.exposure, vec3f(1e6));
    let curved = select(filmic_curve(exposed), neutral_curve(exposed), lights.tone_curve == 1u);
    return to_encoded(select(curved, exposed, lights.tone_curve == 0u));
}

struct Skyward {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn sky_vertex(@builtin(vertex_index) corner: u32) -> Skyward {
    let position = covering_corner(corner);
    return Skyward(position, (lights.sky_from_clip * position).xyz);
}

@fragment
fn sky_fragment(@location(0) direction: vec3f) -> @location(0) vec4f {
    let light = textureSampleLevel(sky_picture, sky_sampler, equirectangular(direction), 0.0).rgb;
    return vec4f(developed(light * lights.sky_tint), 1.0);
}

