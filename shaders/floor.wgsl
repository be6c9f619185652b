// The least that drawing triangles can cost: one matrix, and one colour.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

@vertex
fn floor_vertex(@location(0) position: vec3f) -> @builtin(position) vec4f {
    return clip_from_world * vec4f(position, 1.0);
}

@fragment
fn floor_fragment() -> @location(0) vec4f {
    return vec4f(0.7, 0.7, 0.7, 1.0);
}
