// Bends a mesh by its bones, into buffers that every other shader reads as a plain mesh's. It does what
// `TriMesh::deformed` does.
//
// The structs have only four-byte members, so that they are packed as the vertex buffers are.

struct Vertex {
    position: array<f32, 3>,
    normal: array<u32, 2>,
    paint: array<u32, 3>,
}

struct Detail {
    tangent: array<u32, 2>,
    uvs: array<u32, 8>,
}

struct Influence {
    // Four indices of 16 bits.
    bones: array<u32, 2>,
    weights: array<f32, 4>,
}

@group(0) @binding(0) var<storage> bones: array<mat4x4f>;
@group(0) @binding(1) var<storage> influences: array<Influence>;
@group(0) @binding(2) var<storage> rest: array<Vertex>;
@group(0) @binding(3) var<storage, read_write> bent: array<Vertex>;
@group(0) @binding(2) var<storage> rest_details: array<Detail>;
@group(0) @binding(3) var<storage, read_write> bent_details: array<Detail>;

@compute @workgroup_size(64)
fn smooth_vertices(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&rest) {
        let matrix = blended(id.x);
        let x = matrix[0].xyz;
        let y = matrix[1].xyz;
        let z = matrix[2].xyz;
        let normal = mat3x3f(cross(y, z), cross(z, x), cross(x, y)) * unpacked(rest[id.x].normal).xyz;
        store(id.x, moved(id.x, matrix), normal);
    }
}

// For a mesh that has no normals, and so three vertices of its own for each triangle.
@compute @workgroup_size(64)
fn flat_triangles(@builtin(global_invocation_id) id: vec3u) {
    let first = 3u * id.x;
    if first < arrayLength(&rest) {
        let a = moved(first, blended(first));
        let b = moved(first + 1u, blended(first + 1u));
        let c = moved(first + 2u, blended(first + 2u));
        let normal = cross(b - a, c - a);
        store(first, a, normal);
        store(first + 1u, b, normal);
        store(first + 2u, c, normal);
    }
}

@compute @workgroup_size(64)
fn tangents(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&rest_details) {
        let tangent = unpacked(rest_details[id.x].tangent);
        let turned = (blended(id.x) * vec4f(tangent.xyz, 0.0)).xyz;
        bent_details[id.x] = Detail(in_16_bits(vec4f(unit(turned), tangent.w)), rest_details[id.x].uvs);
    }
}

// Shares are relative, and a vertex that has none stays where it is.
fn blended(vertex: u32) -> mat4x4f {
    var sum = mat4x4f();
    var total = 0.0;
    for (var place = 0u; place < 4u; place++) {
        let bone = (influences[vertex].bones[place / 2u] >> (16u * (place % 2u))) & 0xFFFFu;
        let weight = influences[vertex].weights[place];
        if weight > 0.0 && bone < arrayLength(&bones) {
            sum += bones[bone] * weight;
            total += weight;
        }
    }
    if total == 0.0 {
        return mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
    }
    return sum * (1.0 / total);
}

fn moved(vertex: u32, matrix: mat4x4f) -> vec3f {
    let at = rest[vertex].position;
    return (matrix * vec4f(at[0], at[1], at[2], 1.0)).xyz;
}

fn store(vertex: u32, at: vec3f, normal: vec3f) {
    bent[vertex] = Vertex(array(at.x, at.y, at.z), in_16_bits(vec4f(unit(normal), 0.0)), rest[vertex].paint);
}

fn unit(direction: vec3f) -> vec3f {
    return direction * inverseSqrt(max(dot(direction, direction), 1e-36));
}

fn unpacked(halves: array<u32, 2>) -> vec4f {
    return vec4f(unpack2x16snorm(halves[0]), unpack2x16snorm(halves[1]));
}

fn in_16_bits(numbers: vec4f) -> array<u32, 2> {
    return array(pack2x16snorm(numbers.xy), pack2x16snorm(numbers.zw));
}
