// The camera and the items of a render scene, which every shader of a view starts with. Depth runs
// from 1 at the near plane towards 0.
//
// "Centred" space is the world moved so that the camera's target is its origin, which keeps
// precision where the user is looking.

struct Globals {
    clip_from_centred: mat4x4f,
    centre: vec3f,
    // The metres that a pixel covers where clip W is 1.
    pixel_size: f32,
    background: vec4f,
    towards_key_light: vec3f,
    // Multiplies the depth of paths, to lift them clear of a face that they lie on.
    lift: f32,
}

// One slot of the render scene: the columns of `world_from_local`, with its paint in the gaps.
struct Instance {
    x_axis: vec3f,
    color: u32,
    y_axis: vec3f,
    // A mesh has its emission here.
    stroke: u32,
    origin: vec3f,
    // A path has the bits of half its stroke's width, and a mesh the size of its baked light in texels.
    extent: u32,
    z_axis: vec3f,
    // A path has the start of its record in `patterns`, or zero. A mesh has the corner of its baked light.
    pattern: u32,
}

@group(0) @binding(0) var<uniform> globals: Globals;
@group(0) @binding(1) var<storage> instances: array<Instance>;

struct Placed {
    centred: vec3f,
    normal: vec3f,
}

fn place_mesh(local: vec3f, local_normal: vec3f, slot: u32) -> Placed {
    let instance = instances[slot];
    let x = instance.x_axis;
    let y = instance.y_axis;
    let z = instance.z_axis;
    let centred = instance.origin - globals.centre + mat3x3f(x, y, z) * local;

    // The cofactor matrix is right under uneven scale, and under a mirror it turns the normal
    // over just as the winding turns over.
    let stretched = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * local_normal;
    return Placed(centred, stretched * inverseSqrt(max(dot(stretched, stretched), 1e-36)));
}

// A corner of one triangle that covers the whole viewport, at the farthest depth.
fn covering_corner(corner: u32) -> vec4f {
    return vec4f(vec2f(vec2u(corner & 1u, corner >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

