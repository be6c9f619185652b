//! Writes meshes. Geometry is written once, however many nodes show it and in whatever colours.

use std::{rc::Rc, sync::Arc};

use glam::{Affine2, Affine3A};
use maquette_geom::{Mapping, TriMesh};
use maquette_scene::{Address, Document, Kind, Placed, Slot};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::{
    geometry::Geometry,
    layout::NodePlan,
    lightmaps::Lightmaps,
    materials::{Materials, Wearer},
    output::Output,
    skins::{Binding, Skins},
    uv_sets::UvSets,
};
use crate::{
    gltf::{
        kept::Kept,
        schema::{self, Mesh, Primitive, append},
    },
    lightmap::Lightmapped,
    piece::{self, Piece, TOO_LARGE},
    walkmesh,
};

/// Between one flat shape and the next, in metres.
const LAYER: f32 = 1e-4;

#[derive(Default)]
pub struct Meshes {
    /// How many have been written of each instance, and of the document itself.
    flat_pieces: FxHashMap<Address, u16>,
    materials: Materials,
    lightmaps: Lightmaps,
    geometry: FxHashMap<GeometryKey, Rc<Geometry>>,
    /// By the text of all but their names and weights.
    by_content: FxHashMap<String, usize>,
}

/// A mesh's address, its binding's joints, and its sets of texture coordinates.
type GeometryKey = (*const TriMesh, Vec<u16>, Vec<u32>);

impl Meshes {
    /// Gives a node's record its mesh, its skin and its weights. Returns the name and the weight of
    /// each morph target.
    pub fn write(
        &mut self,
        layout: &NodePlan,
        slot: Slot,
        kept: &Kept,
        skins: &mut Skins,
        record: &mut schema::Node,
        output: &mut Output,
    ) -> Vec<(String, f32)> {
        let (document, owner) = (layout.document, &layout.graph[slot]);
        let mut drawn = Vec::new();
        for &part in layout.parts(&slot) {
            let (placed, binding) = (&layout.graph[part], skins.bind(layout, part, output));
            let mut pieces = piece::pieces(document, placed, &mut output.notes);
            pieces.extend(walkmesh::pieces(document, placed));
            for piece in pieces {
                drawn.extend(self.primitive(document, placed, piece, binding.as_ref(), output));
                record.skin = record.skin.or(binding.as_ref().map(|binding| binding.skin));
            }
        }
        let mut seen = FxHashSet::default();
        let morphs = drawn
            .iter()
            .flat_map(|(geometry, _)| geometry.mesh.morphs());
        let names = Vec::from_iter(
            morphs
                .map(|it| it.name.as_str())
                .filter(|&name| seen.insert(name)),
        );

        let mut mesh = Mesh {
            extensions: kept.mesh.extensions.clone(),
            extras: kept.mesh.extras.clone(),
            ..Mesh::default()
        };
        for (geometry, primitive) in &drawn {
            let targets = geometry.targets(&names, output);
            mesh.primitives
                .extend(geometry.elements.iter().map(|&(mode, indices)| Primitive {
                    attributes: geometry.attributes.clone(),
                    indices: Some(indices),
                    mode,
                    targets: targets.clone(),
                    ..primitive.clone()
                }));
        }
        if mesh.primitives.is_empty() {
            return Vec::new();
        }
        output.adopt(&mut mesh.extensions);
        if let (Value::Null | Value::Object(_), [_, ..]) = (&mesh.extras, &*names) {
            mesh.extras[schema::TARGET_NAMES] = names.clone().into();
        }

        // Parts take their weights from the node itself, and never from its parent.
        let holder = &layout.graph[layout.parts(&slot)[0]].address;
        let weights = Vec::from_iter(names.iter().map(|name| {
            document
                .morph_weight(holder, name)
                .clamp(f32::MIN, f32::MAX)
        }));
        let index = *self
            .by_content
            .entry(schema::to_text(&mesh))
            .or_insert_with(|| {
                let usual = kept
                    .mesh_weights
                    .clone()
                    .filter(|it| it.is_empty() || it.len() == weights.len());
                mesh.weights = usual.unwrap_or_else(|| weights.clone());
                mesh.name = Some(kept.mesh_name.as_ref().unwrap_or(&owner.node.name).clone());
                append(&mut output.root.meshes, mesh)
            });
        record.mesh = Some(index);
        if output.root.meshes[index].weights != weights {
            record.weights.clone_from(&weights);
        }
        names.into_iter().map(str::to_owned).zip(weights).collect()
    }

    /// A piece's geometry, and all of its primitive besides.
    fn primitive(
        &mut self,
        document: &Document,
        placed: &Placed,
        mut piece: Piece,
        binding: Option<&Binding>,
        output: &mut Output,
    ) -> Option<(Rc<Geometry>, Primitive)> {
        let node = &*placed.node;
        // A model has no drawing order, so each flat piece lies a hair over the one before it.
        if matches!(node.kind, Kind::Shape(_)) && placed.solid.is_none() {
            let laid = self.flat_pieces.entry(placed.address.holder()).or_default();
            piece.node_from_mesh.translation.z += f32::from(*laid) * LAYER;
            *laid = laid.saturating_add(1);
        }
        let at_rest = piece::at_rest(document, placed);
        let lit = Lightmapped::of(document, placed, at_rest.unwrap_or(&piece.mesh));
        let mesh = lit
            .as_ref()
            .map_or(at_rest.unwrap_or(&piece.mesh), |lit| &lit.mesh);
        let mesh = match at_rest.is_some() || piece.node_from_mesh == Affine3A::IDENTITY {
            true => Ok(mesh.clone()),
            false => mesh.transformed(piece.node_from_mesh).map(Arc::new),
        };
        let Ok(mut mesh) = mesh else {
            output.notes.add_for(TOO_LARGE, node);
            return None;
        };
        let maps = Materials::maps(document, placed, &piece.surface);
        if !maps.is_empty() && mesh.uvs().is_empty() {
            let maps = [Some((0, Affine2::IDENTITY)), None, None, None, None];
            mesh = mesh.mapped(Mapping {
                maps,
                is_one_sided: false,
            });
        }
        let uv_sets = UvSets::new(&mesh, &maps, lit.is_some());
        let joints = binding.map(|binding| binding.joint_of_bone.clone());
        let key = (
            Arc::as_ptr(&mesh),
            joints.unwrap_or_default(),
            uv_sets.key(),
        );
        let geometry = (self.geometry.entry(key))
            .or_insert_with(|| Rc::new(Geometry::write(mesh, &uv_sets, binding, node, output)));

        let leftovers = Kept::of(node).primitive;
        let mut primitive = Primitive {
            extensions: leftovers.extensions,
            extras: leftovers.extras,
            ..Primitive::default()
        };
        let wearer = Wearer {
            document,
            placed,
            geometry,
            uv_sets: &uv_sets,
        };
        self.materials
            .write(&wearer, &piece.surface, &mut primitive, output);
        if let Some(lit) = &lit {
            self.lightmaps
                .write(lit, uv_sets.of_lightmap(), &mut primitive, output);
        }
        output.adopt(&mut primitive.extensions);
        Some((geometry.clone(), primitive))
    }
}
