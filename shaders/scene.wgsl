// A stage seen through a camera. Depth runs from 1 at the near plane towards 0.
//
// "Centred" space is the world moved so that the camera's target is its origin, which keeps
// precision where the user is looking.

struct Globals {
    clip_from_centred: mat4x4f,
    centre: vec3f,
    // The metres that a pixel covers where clip W is 1.
    pixel_size: f32,
    background: vec4f,
    // Multiplies the depth of figures, to lift them clear of a face that they lie on.
    lift: f32,
}

// One slot of the stage: the columns of `world_from_local`, with its paint in the gaps.
struct Instance {
    x_axis: vec3f,
    color: u32,
    y_axis: vec3f,
    stroke: u32,
    origin: vec3f,
    half_stroke_width: f32,
    z_axis: vec3f,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var<storage> instances: array<Instance>;

struct Painted {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
}

@fragment
fn painted_fragment(@location(0) @interpolate(flat) color: vec4f) -> @location(0) vec4f {
    return color;
}

// One triangle over the whole view. Unlike a clear, it keeps to the scissor.
@vertex
fn background_vertex(@builtin(vertex_index) corner: u32) -> Painted {
    let position = vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0;
    return Painted(vec4f(position, 0.0, 1.0), globals.background);
}

// ---- Figures ----

// These two match `figures.rs`.
const ON_STROKE = 0x80000000u;
const LONGEST_SPREAD = 2.0;
const FAINTEST_HAIRLINE = 0.1;

@vertex
fn figure_vertex(
    @location(0) local: vec2f,
    @location(1) spread: vec2f,
    @location(2) owner: u32,
) -> Painted {
    let instance = instances[owner & ~ON_STROKE];
    let centred = instance.origin - globals.centre
        + instance.x_axis * local.x + instance.y_axis * local.y;
    var position = globals.clip_from_centred * vec4f(centred, 1.0);
    var color = unpack4x8unorm(select(instance.color, instance.stroke, owner >= ON_STROKE));

    // A stroke thinner than a pixel would fall between the samples. It is spread to one pixel
    // and made fainter to match.
    let half_width = max(instance.half_stroke_width, 0.5 * globals.pixel_size * position.w);
    let outwards = spread * (LONGEST_SPREAD * (half_width - instance.half_stroke_width));
    let shift = instance.x_axis * outwards.x + instance.y_axis * outwards.y;
    position += globals.clip_from_centred * vec4f(shift, 0.0);
    if owner >= ON_STROKE {
        color.a *= max(instance.half_stroke_width / half_width, FAINTEST_HAIRLINE);
    }

    position.z *= globals.lift;
    return Painted(position, vec4f(color.rgb * color.a, color.a));
}

// ---- Meshes ----

// No two of its parts are alike, so no two faces of an upright box are.
const TOWARDS_KEY_LIGHT = vec3f(0.18, -0.5, 0.847);

// The factor by which light scales an encoded colour. Encoding is close to a power law, so it can
// be applied to the light alone, once a vertex, instead of to the product at every pixel.
fn brightness(normal: vec3f) -> f32 {
    let ambient = mix(0.12, 0.32, 0.5 + 0.5 * normal.z);
    let wrapped = 0.5 + 0.5 * dot(normal, TOWARDS_KEY_LIGHT);
    return pow(ambient + 0.74 * wrapped * wrapped, 1.0 / 2.2);
}

struct Lit {
    @builtin(position) position: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    // The brightness of the front and of the back, then the texture coordinates.
    @location(1) surface: vec4f,
}

@vertex
fn mesh_vertex(
    @location(0) local: vec3f,
    @location(1) local_normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) slot: u32,
) -> Lit {
    let instance = instances[slot];
    let x = instance.x_axis;
    let y = instance.y_axis;
    let z = instance.z_axis;
    let centred = instance.origin - globals.centre + mat3x3f(x, y, z) * local;

    // The cofactor matrix is right under uneven scale, and under a mirror it turns the normal
    // over just as the winding turns over.
    let stretched = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * local_normal.xyz;
    let normal = stretched * inverseSqrt(max(dot(stretched, stretched), 1e-36));

    return Lit(
        globals.clip_from_centred * vec4f(centred, 1.0),
        unpack4x8unorm(instance.color),
        vec4f(brightness(normal), brightness(-normal), uv),
    );
}

@fragment
fn mesh_fragment(
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) surface: vec4f,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    return vec4f(color.rgb * (select(surface.y, surface.x, front) * color.a), color.a);
}

@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var albedo_sampler: sampler;

@fragment
fn textured_mesh_fragment(
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) surface: vec4f,
    @builtin(front_facing) front: bool,
) -> @location(0) vec4f {
    let texel = textureSample(albedo, albedo_sampler, surface.zw);
    if texel.a < 0.5 {
        discard;
    }
    let light = select(surface.y, surface.x, front);
    return vec4f(color.rgb * texel.rgb * (light * color.a / texel.a), color.a);
}

// ---- Grid ----

struct GridLine {
    @builtin(position) position: vec4f,
    @location(0) color: vec4f,
}

@vertex
fn grid_vertex(@location(0) clip_position: vec3f, @location(1) color: vec4f) -> GridLine {
    // The grid sinks as far as figures are lifted, so a floor at its level hides it.
    let position = vec4f(clip_position.xy, clip_position.z / globals.lift, 1.0);
    return GridLine(position, vec4f(color.rgb * color.a, color.a));
}

@fragment
fn grid_fragment(@location(0) color: vec4f) -> @location(0) vec4f {
    return color;
}
