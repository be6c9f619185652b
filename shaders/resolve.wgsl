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

@group(0) @binding(0) var half_size: texture_2d<f32>;

@fragment
fn enlarge_fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    return textureLoad(half_size, vec2i(position.xy * 0.5), 0);
}
