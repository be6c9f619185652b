// The depth of meshes as a light sees them. It follows `stage.wgsl`.

struct ShadowMap {
    // It takes offsets from the origin, which keeps precision near the light.
    clip_from_offset: mat4x4f,
    origin: vec3f,
}

@group(0) @binding(2) var<storage> maps: array<ShadowMap>;
@group(1) @binding(0) var albedo: texture_2d<f32>;
@group(1) @binding(1) var albedo_sampler: sampler;

struct Cast {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

// `caster` is a slot and a shadow map.
@vertex
fn caster_vertex(@location(0) local: vec3f, @location(2) uv: vec2f, @location(3) caster: vec2u) -> Cast {
    let instance = instances[caster.x];
    let map = maps[caster.y];
    let offset = instance.origin - map.origin + mat3x3f(instance.x_axis, instance.y_axis, instance.z_axis) * local;
    return Cast(map.clip_from_offset * vec4f(offset, 1.0), uv);
}

@fragment
fn holes_fragment(@location(0) uv: vec2f) {
    if textureSample(albedo, albedo_sampler, uv).a < 0.5 {
        discard;
    }
}

// Unlike a clear, it keeps to the scissor.
@vertex
fn erase_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return covering_corner(corner);
}
