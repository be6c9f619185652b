//! Writes the vertices of a mesh, and its triangles, lines and points.

use std::sync::Arc;

use glam::Vec3;
use maquette_geom::{Influence, Morph, TriMesh};
use maquette_scene::Node;
use rustc_hash::FxHashMap;

use super::{
    output::{Output, Usage},
    skins::Binding,
    uv_sets::UvSets,
};
use crate::gltf::{
    schema::{self, Attributes},
    space::Axes,
};

pub struct Geometry {
    /// Holding it keeps another mesh from being given its address.
    pub mesh: Arc<TriMesh>,
    pub attributes: Attributes,
    /// The `mode` and the indices of each kind of element that it has.
    pub elements: Vec<(Option<u32>, usize)>,
    pub has_alpha: bool,
    /// Those of its morph targets, in order.
    targets: Vec<Attributes>,
}

impl Geometry {
    pub fn write(
        mesh: Arc<TriMesh>,
        uv_sets: &UvSets,
        binding: Option<&Binding>,
        node: &Node,
        output: &mut Output,
    ) -> Self {
        let mut attributes = Attributes::new();
        let mut add = |name: &str, accessor| attributes.insert(name.to_owned(), accessor);
        add(
            "POSITION",
            output.accessor(
                Usage::Positions,
                mesh.positions().iter().copied().map(turned),
            ),
        );
        let unit = |vector: Vec3, usual| {
            turned(if vector.is_normalized() {
                vector
            } else {
                vector.normalize_or(usual)
            })
        };
        let has_normals = !mesh.normals().is_empty();
        let has_tangents = has_normals && !mesh.tangents().is_empty();
        if has_normals {
            let normals = mesh.normals().iter().map(|&normal| unit(normal, Vec3::Z));
            add("NORMAL", output.accessor(Usage::Attribute, normals));
        }
        if has_tangents {
            let tangents = mesh.tangents().iter().map(|tangent| {
                let [x, y, z] = unit(tangent.truncate(), Vec3::X);
                [x, y, z, tangent.w.signum()]
            });
            add("TANGENT", output.accessor(Usage::Attribute, tangents));
        }
        for (set, uvs) in uv_sets.coordinates(&mesh).enumerate() {
            let uvs = uvs.iter().map(|uv| uv.to_array());
            add(
                &format!("TEXCOORD_{set}"),
                output.accessor(Usage::Attribute, uvs),
            );
        }
        if !mesh.colors().is_empty() {
            // Eight linear bits could not tell the dark colours apart.
            let colors = mesh.colors().iter().map(|&color| {
                (color.to_linear() * 65535.0)
                    .round()
                    .as_u16vec4()
                    .to_array()
            });
            add("COLOR_0", output.accessor(Usage::Colors, colors));
        }
        if let Some(binding) = binding {
            let influences = influences(&mesh, binding, node, output);
            let joints = influences.iter().map(|influence| influence.bones);
            add("JOINTS_0", output.accessor(Usage::Attribute, joints));
            let weights = influences.iter().map(|influence| influence.weights);
            add("WEIGHTS_0", output.accessor(Usage::Attribute, weights));
        }

        let mut target = |morph: &Morph| {
            let lists = [
                ("POSITION", Usage::Positions, &morph.positions),
                ("NORMAL", Usage::Attribute, &morph.normals),
                ("TANGENT", Usage::Attribute, &morph.tangents),
            ];
            let lists = lists
                .into_iter()
                .filter(|(name, _, offsets)| !offsets.is_empty() && attributes.contains_key(*name));
            lists
                .map(|(name, usage, offsets)| {
                    (
                        name.to_owned(),
                        output.accessor(usage, offsets.iter().copied().map(turned)),
                    )
                })
                .collect()
        };
        let targets = mesh.morphs().iter().map(&mut target).collect();
        let kinds = [
            (None, mesh.triangles().as_flattened()),
            (Some(schema::LINES), mesh.lines().as_flattened()),
            (Some(schema::POINTS), mesh.points()),
        ];
        let elements = (kinds.into_iter().filter(|(_, corners)| !corners.is_empty()))
            .map(|(mode, corners)| (mode, indices(corners, mesh.positions().len(), output)))
            .collect();
        Self {
            attributes,
            elements,
            targets,
            has_alpha: mesh.colors().iter().any(|color| !color.is_opaque()),
            mesh,
        }
    }

    /// Its morph targets of these names. All primitives of a mesh need as many, and none may be
    /// empty, so one that it lacks moves nothing.
    pub fn targets(&self, names: &[&str], output: &mut Output) -> Vec<Attributes> {
        let own = FxHashMap::from_iter(
            self.mesh
                .morphs()
                .iter()
                .map(|it| it.name.as_str())
                .zip(&self.targets),
        );
        let mut target = |name: &&str| match own.get(name) {
            Some(&target) if !target.is_empty() => target.clone(),
            _ => {
                let zeros = self.mesh.positions().iter().map(|_| [0.0_f32; 3]);
                [(
                    "POSITION".to_owned(),
                    output.accessor(Usage::Positions, zeros),
                )]
                .into()
            }
        };
        names.iter().map(&mut target).collect()
    }
}

fn turned(vector: Vec3) -> [f32; 3] {
    Axes::Gltf.vector(vector).to_array()
}

fn indices(corners: &[u32], vertices: usize, output: &mut Output) -> usize {
    // The largest number of each size is reserved, for restarting a strip.
    if vertices <= usize::from(u16::MAX) {
        output.accessor(
            Usage::Indices,
            corners.iter().map(|&corner| [corner as u16]),
        )
    } else {
        output.accessor(Usage::Indices, corners.iter().map(|&corner| [corner]))
    }
}

fn influences(
    mesh: &TriMesh,
    binding: &Binding,
    node: &Node,
    output: &mut Output,
) -> Vec<Influence> {
    let tidied = Vec::from_iter(mesh.influences().iter().map(|of| binding.tidy(of)));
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
