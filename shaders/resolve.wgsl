// A resolve attachment always covers the whole texture. This covers only the scissor.

@group(0) @binding(0) var samples: texture_multisampled_2d<f32>;

@vertex
fn resolve_vertex(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn resolve_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let pixel = vec2i(position.xy);
    return 0.25 * (textureLoad(samples, pixel, 0) + textureLoad(samples, pixel, 1)
        + textureLoad(samples, pixel, 2) + textureLoad(samples, pixel, 3));
}

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var source_sampler: sampler;

@fragment
fn enlarge_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(source, vec2i(position.xy * 0.5), 0);
}

struct Stretched {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn stretch_vertex(@builtin(vertex_index) corner: u32) -> Stretched {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0;
    return Stretched(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}

@fragment
fn stretch_fragment(in: Stretched) -> @location(0) vec4f {
    return textureSample(source, source_sampler, in.uv);
}
