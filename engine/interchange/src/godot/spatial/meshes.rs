//! Meshes, in the layout that Godot keeps them in on the graphics card.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles};
use maquette_geom::{Aabb, Alpha, Influence, Sprite, TriMesh};
use maquette_scene::{Drawable, Kind, Slot, Tiles};

use super::{Builder, materials};
use crate::{
    gltf::Axes,
    godot::{
        context::MeshUse,
        resources::{Properties, Ref, Resources},
        syntax,
        tree::Index,
    },
    picture,
    piece::{self, TOO_LARGE},
};

/// Between one flat shape and the next, in metres.
const LAYER: f32 = 1e-4;

/// The bits of Godot's `Mesh.ArrayFormat`.
const POSITIONS_NORMALS_AND_TANGENTS: u64 = 0b111;
const COLORS: u64 = 1 << 3;
const UVS: u64 = 1 << 4;
const BONES_AND_WEIGHTS: u64 = 0b11 << 10;
const INDICES: u64 = 1 << 12;
const LAYOUT_OF_4_2: u64 = 1 << 35;

/// Triangles in their node's space, and their material.
pub type Surface = (Arc<TriMesh>, Ref);

impl Builder<'_> {
    /// All that a node draws.
    pub(super) fn surfaces(&mut self, slot: Slot) -> Vec<Surface> {
        let placed = &self.graph[slot];
        if let Some(Drawable::Sprites { .. }) = placed.drawable {
            return self.sprite_surfaces(slot);
        }
        let mut surfaces = Vec::new();
        for mut piece in piece::pieces(self.document, placed, &mut self.context.notes) {
            // A 3D scene has no drawing order, so each flat piece lies a hair over the one before it.
            if matches!(placed.node.kind, Kind::Shape(_)) && placed.solid.is_none() {
                let laid = self.flat_pieces.entry(placed.address.holder()).or_default();
                piece.node_from_mesh.translation.z += f32::from(*laid) * LAYER;
                *laid = laid.saturating_add(1);
            }
            let is_as_it_is =
                piece.node_from_mesh == Affine3A::IDENTITY || self.skeletons.is_skinned(slot);
            let mesh = match is_as_it_is {
                true => Ok(piece.mesh.clone()),
                false => piece.mesh.transformed(piece.node_from_mesh).map(Arc::new),
            };
            match mesh {
                Ok(mesh) => surfaces.push((
                    mesh,
                    materials::of_piece(&piece, &placed.node, self.context),
                )),
                Err(_) => self.context.notes.add_for(TOO_LARGE, &placed.node),
            }
        }
        surfaces
    }

    /// Gives a `MeshInstance3D` its mesh. Materials are set on the node, so that colours share a mesh.
    pub(super) fn show(&mut self, index: Index, name: &str, surfaces: &[Surface]) {
        let mesh = match surfaces {
            [] => return,
            [(mesh, _)] => (self.context).of_mesh(mesh, MeshUse::Drawing, |resources| {
                array_mesh(name, &[mesh], 0, resources)
            }),
            _ => {
                let meshes = Vec::from_iter(surfaces.iter().map(|(mesh, _)| &**mesh));
                array_mesh(name, &meshes, 0, &mut self.context.resources)
            }
        };
        self.tree.set(index, "mesh", mesh);
        for (number, &(_, material)) in surfaces.iter().enumerate() {
            (self.tree).set(
                index,
                format!("surface_material_override/{number}"),
                material,
            );
        }
    }

    /// Tiles in a 3D scene become a square each, with a surface for each tile set.
    fn sprite_surfaces(&mut self, slot: Slot) -> Vec<Surface> {
        let placed = &self.graph[slot];
        let Some(Drawable::Sprites {
            tile_sprites,
            world_from_local,
            color,
        }) = &placed.drawable
        else {
            return Vec::new();
        };
        let node_from_pixels = match placed.node.kind {
            Kind::Entity(_) => placed.world_from_node.inverse() * *world_from_local,
            _ => {
                let what = "Tiles in a 3D scene became meshes, with no collision or animation";
                self.context.notes.add_for(what, &placed.node);
                Tiles::NODE_FROM_PIXELS
            }
        };
        let mut atlases = Vec::new();
        for batch in tile_sprites.batches() {
            if !atlases
                .iter()
                .any(|&known| Arc::ptr_eq(known, &batch.atlas))
            {
                atlases.push(&batch.atlas);
            }
        }
        let surfaces = atlases.into_iter().filter_map(|atlas| {
            let batches = (tile_sprites.batches()).filter(|batch| Arc::ptr_eq(&batch.atlas, atlas));
            let sprites = batches.flat_map(|batch| batch.sprites());
            let mesh = squares(sprites, atlas.size().as_vec2(), node_from_pixels)?;
            let encode = || Some(("png", picture::to_png(atlas, Alpha::Blend)?));
            let (texture, _) = self.context.texture(&placed.node.name, atlas, encode)?;
            let material = materials::of_sprites(texture, *color, self.context);
            Some((Arc::new(mesh), material))
        });
        surfaces.collect()
    }
}

fn squares<'a>(
    sprites: impl Iterator<Item = &'a Sprite>,
    atlas_size: Vec2,
    node_from_pixels: Affine3A,
) -> Option<TriMesh> {
    let (mut positions, mut uvs, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    for sprite in sprites {
        let (first, rect) = (positions.len() as u32, sprite.rect());
        triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|it| first + it)));
        for corner in [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X] {
            let pixel = rect.min + corner * rect.size();
            positions.push(node_from_pixels.transform_point3(pixel.extend(0.0)));
            let flipped = Vec2::select([sprite.flip.x, sprite.flip.y].into(), 1.0 - corner, corner);
            let within = if sprite.flip.swap {
                flipped.yx()
            } else {
                flipped
            };
            let frame_corner = Vec2::from(sprite.frame.corner.map(f32::from));
            uvs.push((frame_corner + within * sprite.frame.size().as_vec2()) / atlas_size);
        }
    }
    TriMesh::new(positions, Vec::new(), uvs, triangles).ok()
}

/// `bones` is how many the mesh's skin has, or zero if it has none.
pub fn array_mesh(name: &str, meshes: &[&TriMesh], bones: usize, resources: &mut Resources) -> Ref {
    let surfaces = syntax::array(meshes.iter().map(|mesh| surface(mesh, bones)));
    let properties = Properties::default().with("_surfaces", surfaces);
    resources.text(&format!("{name} mesh"), "ArrayMesh", properties)
}

fn surface(mesh: &TriMesh, bones: usize) -> String {
    let (vertices, corners) = shaded_vertices(mesh);
    let position = |vertex: usize| Axes::Gltf.vector(mesh.positions()[vertex]);
    let (mut positions, mut directions, mut attributes) = (Vec::new(), Vec::new(), Vec::new());
    let (mut skin, mut bone_boxes) = (Vec::new(), vec![Aabb::EMPTY; bones]);
    for &(vertex, normal) in &vertices {
        positions.extend(
            position(vertex)
                .to_array()
                .into_iter()
                .flat_map(f32::to_le_bytes),
        );
        let normal = Axes::Gltf.vector(normal.normalize_or(Vec3::Z));
        let parts = [octahedral(normal), tangent_for(normal)].map(|pair| pair.to_array());
        directions.extend(parts.as_flattened().iter().flat_map(|&part| fraction(part)));
        attributes.extend(
            mesh.colors()
                .get(vertex)
                .into_iter()
                .flat_map(|color| color.0),
        );
        let uv = mesh.uvs().get(vertex).into_iter().flat_map(Vec2::to_array);
        attributes.extend(uv.flat_map(f32::to_le_bytes));
        if bones > 0 {
            let influence = tidy(&mesh.influences()[vertex], bones);
            skin.extend(influence.bones.into_iter().flat_map(u16::to_le_bytes));
            skin.extend(influence.weights.into_iter().flat_map(fraction));
            for (bone, weight) in influence.bones.into_iter().zip(influence.weights) {
                let bounds = &mut bone_boxes[usize::from(bone)];
                if weight > 0.0 {
                    *bounds = bounds.union(Aabb::from_points([position(vertex)]));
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
    format |= if bones == 0 { 0 } else { BONES_AND_WEIGHTS };
    let bounds = Aabb::from_points(vertices.iter().map(|&(vertex, _)| position(vertex)));
    let mut entries = vec![
        ("aabb", aabb(bounds)),
        ("format", format.to_string()),
        ("index_count", corners.len().to_string()),
        ("index_data", syntax::bytes(&Vec::from_iter(indices))),
        ("primitive", "3".to_owned()),
        ("vertex_count", vertices.len().to_string()),
        (
            "vertex_data",
            syntax::bytes(&[positions, directions].concat()),
        ),
    ];
    if !attributes.is_empty() {
        entries.push(("attribute_data", syntax::bytes(&attributes)));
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

/// Each vertex to write, as one of the mesh's and a normal, and the corners of the triangles. Godot's
/// triangles are clockwise. A mesh with no normals is shaded flat, so each triangle has its own vertices.
fn shaded_vertices(mesh: &TriMesh) -> (Vec<(usize, Vec3)>, Vec<u32>) {
    let clockwise = mesh.triangles().iter().map(|&[a, b, c]| [a, c, b]);
    if !mesh.normals().is_empty() {
        let vertices = mesh.normals().iter().copied().enumerate();
        return (vertices.collect(), clockwise.flatten().collect());
    }
    let vertices = Vec::from_iter(clockwise.flat_map(|corners| {
        let [a, c, b] = corners.map(|corner| mesh.positions()[corner as usize]);
        corners.map(|corner| (corner as usize, (b - a).cross(c - a)))
    }));
    let corners = (0..vertices.len() as u32).collect();
    (vertices, corners)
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

/// Some tangent, as two numbers from 0 to 1. The second is over a half if the bitangent is not flipped.
fn tangent_for(normal: Vec3) -> Vec2 {
    // Godot's shaders take (0, 1) as the mark of a compressed mesh, and only a tangent along -Z gives that.
    let tangent = normal.any_orthonormal_vector();
    let plan = octahedral(tangent * tangent.z.signum());
    plan.with_y(plan.y * 0.5 + 0.5)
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
