//! Writes meshes. Geometry is written once, however many nodes show it and in whatever colours.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Vec3};
use maquette_geom::{Influence, TriMesh};
use maquette_scene::{Address, Document, Kind, Node, Placed};
use rustc_hash::FxHashMap;

use super::{
    materials::Materials,
    output::{Output, Usage},
    skins::Binding,
};
use crate::{
    gltf::{
        schema::{Mesh, Primitive, append},
        space::Axes,
    },
    piece::{self, TOO_LARGE},
    walkmesh,
};

#[derive(Default)]
pub struct Meshes {
    /// How many have been written of each instance, and of the document itself.
    flat_pieces: FxHashMap<Address, u16>,
    materials: Materials,
    /// By the mesh's address, and its binding's joints.
    geometry: FxHashMap<(*const TriMesh, Vec<u16>), Geometry>,
    by_content: FxHashMap<Vec<Ingredients>, usize>,
}

/// Between one flat shape and the next, in metres.
const LAYER: f32 = 1e-4;

/// A primitive's attributes, indices and material.
type Ingredients = (BTreeMap<String, usize>, usize, usize);

struct Geometry {
    /// Holding it keeps another mesh from being given its address.
    mesh: Arc<TriMesh>,
    attributes: BTreeMap<String, usize>,
    indices: usize,
    has_alpha: bool,
}

impl Meshes {
    /// `None` for a node that has no triangles.
    pub fn write(
        &mut self,
        document: &Document,
        placed: &Placed,
        binding: Option<&Binding>,
        output: &mut Output,
    ) -> Option<usize> {
        let node = &*placed.node;
        let mut primitives = Vec::new();
        let mut pieces = piece::pieces(document, placed, &mut output.notes);
        pieces.extend(walkmesh::pieces(document, placed));
        for mut piece in pieces {
            // A model has no drawing order, so each flat piece lies a hair over the one before it.
            if matches!(placed.node.kind, Kind::Shape(_)) && placed.solid.is_none() {
                let laid = self.flat_pieces.entry(placed.address.holder()).or_default();
                piece.node_from_mesh.translation.z += f32::from(*laid) * LAYER;
                *laid = laid.saturating_add(1);
            }
            let mesh = match binding {
                Some(binding) => Ok(binding.unbent.clone()),
                None if piece.node_from_mesh == Affine3A::IDENTITY => Ok(piece.mesh),
                None => piece.mesh.transformed(piece.node_from_mesh).map(Arc::new),
            };
            let Ok(mesh) = mesh else {
                output.notes.add_for(TOO_LARGE, node);
                continue;
            };
            let joints = binding.map(|binding| binding.joint_of_bone.clone());
            let geometry = (self
                .geometry
                .entry((Arc::as_ptr(&mesh), joints.unwrap_or_default())))
            .or_insert_with(|| Geometry::write(mesh, binding, node, output));
            if geometry.mesh.uvs().is_empty() && piece.surface.texture.take().is_some() {
                let what = "Textures were left off meshes that have no texture coordinates";
                output.notes.add_for(what, node);
            }
            let material = self
                .materials
                .write(&piece.surface, geometry.has_alpha, node, output);
            primitives.push((geometry.attributes.clone(), geometry.indices, material));
        }
        if primitives.is_empty() {
            return None;
        }
        let entry = self.by_content.entry(primitives);
        Some(*entry.or_insert_with_key(|primitives| add_mesh(&node.name, primitives, output)))
    }
}

impl Geometry {
    fn write(
        mesh: Arc<TriMesh>,
        binding: Option<&Binding>,
        node: &Node,
        output: &mut Output,
    ) -> Self {
        let turned = |vector: Vec3| Axes::Gltf.vector(vector).to_array();
        let positions = mesh.positions().iter().copied().map(turned);
        let mut attributes = vec![("POSITION", output.accessor(Usage::Positions, positions))];
        if !mesh.normals().is_empty() {
            let normals = mesh
                .normals()
                .iter()
                .map(|&normal| match normal.is_normalized() {
                    true => turned(normal),
                    false => turned(normal.normalize_or(Vec3::Z)),
                });
            attributes.push(("NORMAL", output.accessor(Usage::Attribute, normals)));
        }
        if !mesh.uvs().is_empty() {
            let uvs = mesh.uvs().iter().map(|uv| uv.to_array());
            attributes.push(("TEXCOORD_0", output.accessor(Usage::Attribute, uvs)));
        }
        if !mesh.colors().is_empty() {
            // Eight linear bits could not tell the dark colours apart.
            let colors = mesh.colors().iter().map(|&color| {
                (color.to_linear() * 65535.0)
                    .round()
                    .as_u16vec4()
                    .to_array()
            });
            attributes.push(("COLOR_0", output.accessor(Usage::Colors, colors)));
        }
        if let Some(binding) = binding {
            let influences = influences(binding, node, output);
            let joints = influences.iter().map(|influence| influence.bones);
            attributes.push(("JOINTS_0", output.accessor(Usage::Attribute, joints)));
            let weights = influences.iter().map(|influence| influence.weights);
            attributes.push(("WEIGHTS_0", output.accessor(Usage::Attribute, weights)));
        }

        let corners = mesh.triangles().as_flattened().iter();
        // The largest number of each size is reserved, for restarting a strip.
        let indices = if mesh.positions().len() <= usize::from(u16::MAX) {
            output.accessor(Usage::Indices, corners.map(|&corner| [corner as u16]))
        } else {
            output.accessor(Usage::Indices, corners.map(|&corner| [corner]))
        };
        let named = |(name, accessor): (&str, usize)| (name.to_owned(), accessor);
        Self {
            attributes: attributes.into_iter().map(named).collect(),
            indices,
            has_alpha: mesh.colors().iter().any(|color| !color.is_opaque()),
            mesh,
        }
    }
}

fn influences(binding: &Binding, node: &Node, output: &mut Output) -> Vec<Influence> {
    let tidied = Vec::from_iter(
        binding
            .unbent
            .influences()
            .iter()
            .map(|of| binding.tidy(of)),
    );
    if tidied.contains(&None) {
        output.notes.add_for(
            "Vertices that no bone moves were tied to the first bone",
            node,
        );
    }
    let first_bone = Influence {
        bones: [0; 4],
        weights: [1.0, 0.0, 0.0, 0.0],
    };
    tidied
        .into_iter()
        .map(|of| of.unwrap_or(first_bone))
        .collect()
}

fn add_mesh(name: &str, primitives: &[Ingredients], output: &mut Output) -> usize {
    let primitive = |(attributes, indices, material)| Primitive {
        attributes,
        indices: Some(indices),
        material: Some(material),
        ..Primitive::default()
    };
    let mesh = Mesh {
        name: Some(name.to_owned()),
        primitives: primitives.iter().cloned().map(primitive).collect(),
        ..Mesh::default()
    };
    append(&mut output.root.meshes, mesh)
}
