//! Meshes, in the layout that Godot keeps them in on the graphics card.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use maquette_geom::{Aabb, Influence, MapKind, Morph, TriMesh};

use super::morphs;
use crate::{
    gltf::Axes,
    godot::{
        context::MeshUse,
        resources::{Properties, Ref, Resources},
        syntax,
    },
};

/// The bits of Godot's `Mesh.ArrayFormat`.
const POSITIONS_NORMALS_AND_TANGENTS: u64 = 0b111;
const COLORS: u64 = 1 << 3;
const UVS: u64 = 1 << 4;
const SECOND_UVS: u64 = 1 << 5;
const BONES_AND_WEIGHTS: u64 = 0b11 << 10;
const INDICES: u64 = 1 << 12;
const LAYOUT_OF_4_2: u64 = 1 << 35;

/// Godot's `Mesh.PrimitiveType`.
#[derive(Clone, Copy, PartialEq)]
pub enum Primitive {
    Points = 0,
    Lines = 1,
    Triangles = 3,
}

/// A vertex to write.
#[derive(Clone, Copy)]
struct Vertex {
    /// The one of the mesh's that it is a copy of.
    source: usize,
    normal: Vec3,
    tangent: Vec4,
}

/// Only a mesh that is alone may have morph targets.
pub fn array_mesh(
    name: &str,
    meshes: &[&TriMesh],
    purpose: MeshUse,
    resources: &mut Resources,
) -> Ref {
    let mut properties = Properties::default();
    if let [mesh] = meshes
        && !mesh.morphs().is_empty()
    {
        let names = Vec::from_iter(morphs::names(mesh).iter().map(|name| syntax::string(name)));
        properties.set(
            "_blend_shape_names",
            format!("PackedStringArray({})", names.join(", ")),
        );
        // Each shape then has whole positions, and not offsets.
        properties.set("blend_shape_mode", "0");
    }
    let surfaces = meshes
        .iter()
        .flat_map(|mesh| primitives(mesh).map(|it| surface(mesh, it, purpose)));
    properties.set("_surfaces", syntax::array(surfaces));
    resources.text(&format!("{name} mesh"), "ArrayMesh", properties)
}

/// The kinds of element that a mesh has.
pub fn primitives(mesh: &TriMesh) -> impl Iterator<Item = Primitive> + use<> {
    let counts = [
        (Primitive::Triangles, mesh.triangles().len()),
        (Primitive::Lines, mesh.lines().len()),
        (Primitive::Points, mesh.points().len()),
    ];
    counts
        .into_iter()
        .filter(|&(_, count)| count > 0)
        .map(|(primitive, _)| primitive)
}

/// Whether a map lies on Godot's second set of coordinates and not on its first. `None` if it lies
/// on neither.
pub fn is_on_second_uvs(mesh: &TriMesh, kind: MapKind) -> Option<bool> {
    let Some(own) = column(kind).filter(|&it| !is_as_first(mesh, it)) else {
        return Some(false);
    };
    let second = second_column(mesh)?;
    let can_be_second = matches!(kind, MapKind::Occlusion | MapKind::Emission);
    (can_be_second
        && mesh
            .map_uvs()
            .iter()
            .all(|places| places[own] == places[second]))
    .then_some(true)
}

/// Where [`TriMesh::map_uvs`] has the places in a map.
fn column(kind: MapKind) -> Option<usize> {
    MapKind::LAID[1..].iter().position(|&laid| laid == kind)
}

fn is_as_first(mesh: &TriMesh, column: usize) -> bool {
    mesh.map_uvs()
        .iter()
        .zip(mesh.uvs())
        .all(|(places, &uv)| places[column] == uv)
}

/// Godot can lay only these two maps on its second set.
fn second_column(mesh: &TriMesh) -> Option<usize> {
    let mut columns = [MapKind::Occlusion, MapKind::Emission]
        .into_iter()
        .filter_map(column);
    columns.find(|&column| !is_as_first(mesh, column))
}

fn surface(mesh: &TriMesh, primitive: Primitive, purpose: MeshUse) -> String {
    let bones = if let MeshUse::Skinned(bones) = purpose {
        bones
    } else {
        0
    };
    let (vertices, corners) = shaded_vertices(mesh, primitive);
    let position = |vertex: &Vertex, morph: &Morph| {
        let offset = morph
            .positions
            .get(vertex.source)
            .copied()
            .unwrap_or_default();
        Axes::Gltf.vector(mesh.positions()[vertex.source] + offset)
    };
    let shape = |morph: &Morph| {
        let positions = vertices
            .iter()
            .flat_map(|it| position(it, morph).to_array());
        let directions = vertices.iter().flat_map(|it| directions(it, morph));
        Vec::from_iter(
            positions
                .flat_map(f32::to_le_bytes)
                .chain(directions.flat_map(fraction)),
        )
    };
    let at_rest = Morph::default();
    let second = match second_column(mesh) {
        _ if purpose == MeshUse::Lightmapped => mesh.lightmap_uvs().to_vec(),
        Some(column) => mesh.map_uvs().iter().map(|places| places[column]).collect(),
        None => Vec::new(),
    };
    let (mut attributes, mut skin, mut bone_boxes) =
        (Vec::new(), Vec::new(), vec![Aabb::EMPTY; bones]);
    for vertex in &vertices {
        attributes.extend(
            mesh.colors()
                .get(vertex.source)
                .into_iter()
                .flat_map(|color| color.0),
        );

        let uvs = mesh
            .uvs()
            .get(vertex.source)
            .into_iter()
            .chain(second.get(vertex.source));
        attributes.extend(uvs.flat_map(Vec2::to_array).flat_map(f32::to_le_bytes));
        if bones > 0 {
            let influence = tidy(&mesh.influences()[vertex.source], bones);
            skin.extend(influence.bones.into_iter().flat_map(u16::to_le_bytes));
            skin.extend(influence.weights.into_iter().flat_map(fraction));
            for (bone, weight) in influence.bones.into_iter().zip(influence.weights) {
                let bounds = &mut bone_boxes[usize::from(bone)];
                if weight > 0.0 {
                    *bounds = bounds.union(Aabb::from_points([position(vertex, &at_rest)]));
                }
            }
        }
    }
    let index_size = if vertices.len() <= 1 << 16 { 2 } else { 4 };
    let indices = corners
        .iter()
        .flat_map(|it| it.to_le_bytes().into_iter().take(index_size));

    let mut format = LAYOUT_OF_4_2 | POSITIONS_NORMALS_AND_TANGENTS | INDICES;
    format |= if mesh.colors().is_empty() { 0 } else { COLORS };
    format |= if mesh.uvs().is_empty() { 0 } else { UVS };
    format |= if second.is_empty() { 0 } else { SECOND_UVS };
    format |= if bones == 0 { 0 } else { BONES_AND_WEIGHTS };
    let shapes = [&at_rest].into_iter().chain(mesh.morphs());
    let bounds =
        Aabb::from_points(shapes.flat_map(|morph| vertices.iter().map(|it| position(it, morph))));
    let mut entries = vec![
        ("aabb", aabb(bounds)),
        ("format", format.to_string()),
        ("index_count", corners.len().to_string()),
        ("index_data", syntax::bytes(&Vec::from_iter(indices))),
        ("primitive", (primitive as u8).to_string()),
        ("vertex_count", vertices.len().to_string()),
        ("vertex_data", syntax::bytes(&shape(&at_rest))),
    ];
    if !attributes.is_empty() {
        entries.push(("attribute_data", syntax::bytes(&attributes)));
    }
    if !mesh.morphs().is_empty() {
        let shapes = Vec::from_iter(mesh.morphs().iter().flat_map(shape));
        entries.push(("blend_shapes", syntax::bytes(&shapes)));
    }
    if bones > 0 {
        entries.push((
            "bone_aabbs",
            syntax::array(bone_boxes.into_iter().map(aabb)),
        ));
        entries.push(("skin_data", syntax::bytes(&skin)));
    }
    let lines = entries
        .iter()
        .map(|(key, value)| format!("\"{key}\": {value}"));
    format!("{{\n{}\n}}", Vec::from_iter(lines).join(",\n"))
}

/// The vertices to write, and the corners of the elements. Godot's triangles are clockwise. A mesh
/// with no normals is shaded flat, so each triangle has its own vertices.
fn shaded_vertices(mesh: &TriMesh, primitive: Primitive) -> (Vec<Vertex>, Vec<u32>) {
    let vertex = |source: usize, normal| Vertex {
        source,
        normal,
        tangent: mesh.tangents().get(source).copied().unwrap_or_default(),
    };
    let mut corners = match primitive {
        Primitive::Points => mesh.points().to_vec(),
        Primitive::Lines => mesh.lines().as_flattened().to_vec(),
        Primitive::Triangles => mesh
            .triangles()
            .iter()
            .flat_map(|&[a, b, c]| [a, c, b])
            .collect(),
    };
    let mut vertices = if primitive == Primitive::Triangles && mesh.normals().is_empty() {
        let apart = Vec::from_iter(corners.as_chunks::<3>().0.iter().flat_map(|corners| {
            let [a, c, b] = corners.map(|corner| mesh.positions()[corner as usize]);
            corners.map(|corner| vertex(corner as usize, (b - a).cross(c - a)))
        }));
        corners = (0..apart.len() as u32).collect();
        apart
    } else {
        let normal = |source| mesh.normals().get(source).copied().unwrap_or(Vec3::Z);
        Vec::from_iter((0..mesh.positions().len()).map(|source| vertex(source, normal(source))))
    };
    if primitive == Primitive::Triangles && mesh.tangents().is_empty() && !mesh.uvs().is_empty() {
        add_tangents(mesh, corners.as_chunks().0, &mut vertices);
    }
    (vertices, corners)
}

/// Godot needs tangents for a normal map, and does not work them out.
fn add_tangents(mesh: &TriMesh, triangles: &[[u32; 3]], vertices: &mut [Vertex]) {
    let mut sums = vec![[Vec3::ZERO; 2]; vertices.len()];
    for triangle in triangles {
        let sources = triangle.map(|corner| vertices[corner as usize].source);
        let ([a, b, c], [p, q, r]) = (
            sources.map(|it| mesh.positions()[it]),
            sources.map(|it| mesh.uvs()[it]),
        );
        let (first, second, side) = (q - p, r - p, (q - p).perp_dot(r - p).signum());
        let across = ((b - a) * second.y - (c - a) * first.y) * side;
        let up = ((b - a) * second.x - (c - a) * first.x) * side;
        for &corner in triangle {
            let [across_sum, up_sum] = &mut sums[corner as usize];
            *across_sum += across.normalize_or_zero();
            *up_sum += up.normalize_or_zero();
        }
    }
    for (vertex, [across, up]) in vertices.iter_mut().zip(sums) {
        vertex.tangent = across.extend(vertex.normal.cross(across).dot(up).signum());
    }
}

/// A vertex's normal and tangent in a morph target, each as two numbers from 0 to 1.
fn directions(vertex: &Vertex, morph: &Morph) -> [f32; 4] {
    let moved = |direction: Vec3, offsets: &[Vec3]| {
        let offset = offsets.get(vertex.source).copied().unwrap_or_default();
        Axes::Gltf.vector(direction.normalize_or_zero() + offset)
    };
    let normal = moved(vertex.normal, &morph.normals).normalize_or(Vec3::Y);
    let tangent = moved(vertex.tangent.truncate(), &morph.tangents).reject_from_normalized(normal);
    let plan = octahedral(
        tangent
            .try_normalize()
            .unwrap_or_else(|| normal.any_orthonormal_vector()),
    );
    // The second number is over a half unless the bitangent is flipped. It stays clear of a half
    // itself, and of 1, with which Godot's shaders mark a compressed mesh.
    let lift = plan.y.clamp(1e-4, 1.0 - 1e-4) * 0.5 * vertex.tangent.w.signum();
    let [x, y] = octahedral(normal).to_array();
    [x, y, plan.x, 0.5 + lift]
}

/// An influence whose bones exist and whose weights add up to 1. A vertex that no bone moves follows
/// the first.
fn tidy(influence: &Influence, bones: usize) -> Influence {
    let mut tidied = *influence;
    for (bone, weight) in tidied.bones.iter_mut().zip(&mut tidied.weights) {
        if usize::from(*bone) >= bones || *weight <= 0.0 {
            (*bone, *weight) = (0, 0.0);
        }
    }
    tidied.weights = match tidied.weights.iter().sum::<f32>() {
        0.0 => [1.0, 0.0, 0.0, 0.0],
        total => tidied.weights.map(|weight| weight / total),
    };
    tidied
}

/// A direction as two numbers from 0 to 1.
fn octahedral(direction: Vec3) -> Vec2 {
    let on_octahedron = direction / direction.abs().element_sum();
    let plan = match on_octahedron.z >= 0.0 {
        true => on_octahedron.xy(),
        false => (1.0 - on_octahedron.yx().abs()) * on_octahedron.xy().signum(),
    };
    plan * 0.5 + 0.5
}

fn fraction(number: f32) -> [u8; 2] {
    ((number * 65535.0).round() as u16).to_le_bytes()
}

/// Godot marks a bone that moves nothing by a box of negative size.
fn aabb(bounds: Aabb) -> String {
    let corner_and_size = match bounds.is_empty() {
        true => [Vec3::ZERO, Vec3::NEG_ONE],
        false => [bounds.min, bounds.size()],
    };
    syntax::numbers("AABB", corner_and_size.iter().flat_map(Vec3::to_array))
}
