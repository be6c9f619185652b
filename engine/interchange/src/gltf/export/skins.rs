//! Writes skins: one for each instance of a skinned mesh, and one for each skeleton that has none.

use glam::{Affine3A, Mat4};
use maquette_geom::{Influence, Transform};
use maquette_scene::{Kind, Resource, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    layout::NodePlan,
    output::{Output, Usage},
};
use crate::gltf::{
    schema::{Skin, append},
    space::Axes,
};

#[derive(Default)]
pub struct Skins {
    by_content: FxHashMap<(Vec<usize>, usize), usize>,
}

/// How a mesh is tied to a skin of the file.
pub struct Binding {
    pub skin: usize,

    /// For each of the mesh's bones, its place among the skin's joints.
    pub joint_of_bone: Vec<u16>,
}

impl Skins {
    /// `None` for a node that no bone bends.
    pub fn bind(&mut self, layout: &NodePlan, slot: Slot, output: &mut Output) -> Option<Binding> {
        let placed = &layout.graph[slot];
        let Kind::Mesh(mesh) = placed.node.kind else {
            return None;
        };
        let Resource::Skin(skin) = layout.document.resource_for(&placed.address, mesh.skin?)?
        else {
            return None;
        };
        if (layout.document.triangles(&placed.address, mesh.source)?)
            .influences()
            .is_empty()
        {
            return None;
        }
        let (mut joints, mut matrices, mut joint_of_bone) = (Vec::new(), Vec::new(), Vec::new());
        let mut places = FxHashMap::default();
        for (address, bone) in layout.graph.bones(slot).iter().zip(&skin.bones) {
            let place = match layout.find(address) {
                Some(node) => *places.entry(node).or_insert_with(|| {
                    matrices.push(bone.bone_from_mesh);
                    append(&mut joints, node) as u16
                }),
                // As on screen, what a lost bone moved goes with the bone before it.
                None => joint_of_bone.last().copied().unwrap_or(0),
            };
            joint_of_bone.push(place);
        }
        if joints.is_empty() {
            return None;
        }
        let matrices = write_matrices(&matrices, output);
        let entry = self.by_content.entry((joints.clone(), matrices));
        let skin = *entry.or_insert_with(|| add_skin(layout, slot, joints, Some(matrices), output));
        Some(Binding {
            skin,

            joint_of_bone,
        })
    }

    /// Other programs take a node for a bone only if some skin lists it, but no mesh need use that
    /// skin. So rigid parts stay as they are, children of their joints.
    pub fn add_rigid_skeletons(self, layout: &NodePlan, output: &mut Output) {
        let listed =
            FxHashSet::from_iter(self.by_content.into_keys().flat_map(|(joints, _)| joints));
        for skeleton in &layout.skeletons {
            let joints = Vec::from_iter(skeleton.iter().filter_map(|&slot| layout.index(slot)));
            let in_skins = joints.iter().filter(|joint| listed.contains(joint)).count();
            if in_skins == joints.len() {
                continue;
            }
            // Bind matrices give Blender its rest pose, which a mesh's own skin must decide.
            let matrices = Some(at_rest(layout, skeleton))
                .filter(|matrices| in_skins == 0 && matrices.iter().all(Affine3A::is_finite))
                .map(|matrices| write_matrices(&matrices, output));
            add_skin(layout, skeleton[0], joints, matrices, output);
        }
    }
}

impl Binding {
    /// An influence as glTF wants it: no joint twice, none without weight, and a sum of 1.
    /// `None` if no bone moves the vertex.
    pub fn tidy(&self, influence: &Influence) -> Option<Influence> {
        let (mut bones, mut weights, mut count) = ([0; 4], [0.0_f64; 4], 0);
        for (bone, weight) in influence.bones.into_iter().zip(influence.weights) {
            if let Some(&joint) = self
                .joint_of_bone
                .get(usize::from(bone))
                .filter(|_| weight > 0.0)
            {
                let place = bones[..count]
                    .iter()
                    .position(|&known| known == joint)
                    .unwrap_or(count);
                count = count.max(place + 1);
                bones[place] = joint;
                weights[place] += f64::from(weight);
            }
        }
        let total: f64 = weights.iter().sum();
        (count > 0).then(|| Influence {
            bones,
            weights: weights.map(|weight| (weight / total) as f32),
        })
    }
}

/// For each joint, the transform to its space from that of the skeleton's parent, in the rest pose.
fn at_rest(layout: &NodePlan, skeleton: &[Slot]) -> Vec<Affine3A> {
    let graph = layout.graph;
    let mut base_from_node: FxHashMap<Slot, Affine3A> = FxHashMap::default();
    for slot in graph.subtree(skeleton[0]) {
        let node = &graph[slot].node;
        let scale = node.transform.scale;
        let rest = node.joint().map_or(node.transform, |joint| Transform {
            scale,
            ..joint.rest()
        });
        let above = graph[slot]
            .parent
            .and_then(|parent| base_from_node.get(&parent));
        base_from_node.insert(
            slot,
            *above.unwrap_or(&Affine3A::IDENTITY) * rest.to_affine(),
        );
    }
    skeleton
        .iter()
        .map(|slot| base_from_node[slot].inverse())
        .collect()
}

fn write_matrices(matrices: &[Affine3A], output: &mut Output) -> usize {
    let columns = |&matrix| Mat4::from(Axes::Gltf.matrix(matrix)).to_cols_array();
    output.accessor(Usage::Other, matrices.iter().map(columns))
}

/// A skin is named after the instance, or the document, that `member` is in.
fn add_skin(
    layout: &NodePlan,
    member: Slot,
    joints: Vec<usize>,
    inverse_bind_matrices: Option<usize>,
    output: &mut Output,
) -> usize {
    let holder = layout
        .document
        .resolve(&layout.graph[member].address.holder());
    let skin = Skin {
        name: holder.map(|holder| holder.name.clone()),
        joints,
        inverse_bind_matrices,
    };
    append(&mut output.root.skins, skin)
}
