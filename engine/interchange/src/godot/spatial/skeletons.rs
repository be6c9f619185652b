//! Joints as the bones of skeletons, and the meshes that those bend.
//!
//! Godot's bones are not nodes. A joint gets a node, a `BoneAttachment3D`, only if something hangs from
//! it, refers to it, or is in its fields.

use glam::Affine3A;
use maquette_geom::Transform;
use maquette_scene::{Graph, Kind, Resource, Slot};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Builder, Place, surfaces};
use crate::godot::{context::MeshUse, resources::Properties, syntax, tree::Index};

#[derive(Default)]
pub struct Skeletons {
    /// The nodes that must be bones.
    wanted: FxHashSet<Slot>,
    /// The meshes that bones bend, in the hierarchy's order.
    skinned: Vec<Slot>,
    is_skinned: FxHashSet<Slot>,
    /// The skeleton under each node, for each file whose bones hang from that node.
    under: FxHashMap<(Slot, bool), Index>,
    /// The names that each skeleton has given out.
    names: FxHashMap<Index, FxHashSet<String>>,
    pub bones: FxHashMap<Slot, Bone>,
}

pub struct Bone {
    pub skeleton: Index,
    pub name: String,
    number: usize,
    skeleton_from_bone: Affine3A,
}

impl Skeletons {
    /// Besides the joints, whatever lies between two joints or between the bones of a skin is a bone.
    pub fn new(graph: &Graph) -> Self {
        let mut skeletons = Self::default();
        for (slot, placed) in graph.iter() {
            if placed.node.joint().is_some() {
                let between = Vec::from_iter(lineage(graph, slot));
                let joint = between[1..]
                    .iter()
                    .position(|&it| graph[it].node.joint().is_some());
                skeletons.wanted.extend(&between[..=joint.unwrap_or(0)]);
            }
            let bones = graph.bones(slot).iter().filter_map(|bone| graph.find(bone));
            let mut lineages =
                Vec::from_iter(bones.map(|bone| Vec::from_iter(lineage(graph, bone))));
            // A damaged file may name its root as a bone.
            lineages.retain(|lineage| !lineage.is_empty());
            let has_weights = matches!(&placed.drawable,
                Some(maquette_scene::Drawable::Mesh { mesh, .. }) if !mesh.influences().is_empty());
            let Some(first) = lineages.first().filter(|_| has_weights) else {
                continue;
            };
            // The nodes that are above every bone of the skin can stay outside its skeleton.
            let shared_with_first = |other: &Vec<Slot>| {
                let pairs = first[1..].iter().rev().zip(other[1..].iter().rev());
                pairs.take_while(|(a, b)| a == b).count()
            };
            let shared = lineages.iter().map(shared_with_first).min().unwrap_or(0);
            for lineage in &lineages {
                skeletons.wanted.extend(&lineage[..lineage.len() - shared]);
            }
            skeletons.skinned.push(slot);
        }
        skeletons.is_skinned.extend(&skeletons.skinned);
        skeletons
    }

    pub fn is_bone(&self, slot: Slot) -> bool {
        self.wanted.contains(&slot)
    }

    pub fn is_skinned(&self, slot: Slot) -> bool {
        self.is_skinned.contains(&slot)
    }
}

/// A node and those above it in its own file, upwards.
fn lineage(graph: &Graph, slot: Slot) -> impl Iterator<Item = Slot> {
    let holder = graph[slot].address.holder();
    let is_in_file = move |&it: &Slot| it != Slot::ROOT && graph[it].address.holder() == holder;
    ([slot].into_iter().chain(graph.ancestors(slot))).take_while(is_in_file)
}

impl Builder<'_> {
    /// `place.node` is Godot's node for the parent, and becomes the one for this bone if it needs any.
    pub(super) fn add_bone(&mut self, slot: Slot, carried: Affine3A, place: &mut Place) {
        let (placed, node) = (&self.graph[slot], &self.graph[slot].node);
        let parent = lineage(self.graph, slot).nth(1);
        let parent = parent.and_then(|parent| self.skeletons.bones.get(&parent));
        let (skeleton, parent_number, skeleton_from_parent) = match parent {
            Some(bone) => (bone.skeleton, bone.number as i64, bone.skeleton_from_bone),
            None => (
                self.skeleton_for(slot, place.node, carried),
                -1,
                Affine3A::IDENTITY,
            ),
        };
        let names = self.skeletons.names.entry(skeleton).or_default();
        let number = names.len();
        let plain = Some(syntax::name(&node.name, &[])).filter(|name| !name.is_empty());
        let numbered = (number..).map(|it| format!("{}{it}", plain.as_deref().unwrap_or("Bone")));
        let name = (plain.clone().into_iter().chain(numbered))
            .find(|name| names.insert(name.clone()))
            .expect("a skeleton does not have every name");

        let pose = node.transform;
        let rest = node.joint().map_or(pose, |joint| Transform {
            scale: pose.scale,
            ..joint.rest()
        });
        for (key, value) in [
            ("name", syntax::string(&name)),
            ("parent", parent_number.to_string()),
            ("rest", syntax::transform3(rest.to_affine())),
            ("enabled", "true".to_owned()),
            ("position", syntax::vector3(pose.translation)),
            ("rotation", syntax::quaternion(pose.rotation.normalize())),
            ("scale", syntax::size3(pose.scale)),
        ] {
            self.tree
                .set(skeleton, format!("bones/{number}/{key}"), value);
        }
        if node
            .joint()
            .is_some_and(|it| it.kind != maquette_scene::JointKind::Free)
        {
            self.context
                .notes
                .add_for("Joints' limits were left out", node);
        }

        let skeleton_from_bone = skeleton_from_parent * pose.to_affine();
        let is_more = !matches!(node.kind, Kind::Joint(_) | Kind::Group) && self.has_content(slot);
        let carries_other_file = self
            .graph
            .children(slot)
            .any(|child| lineage(self.graph, child).nth(1).is_none());
        if is_more || carries_other_file || self.is_needed(slot) {
            let attachment = self.tree.add(skeleton, placed, "BoneAttachment3D");
            self.set_transform(attachment, skeleton_from_bone);
            self.tree
                .set(attachment, "bone_name", syntax::string(&name));
            self.tree.set(attachment, "bone_idx", number.to_string());
            self.set_visibility(slot, attachment);
            self.indices.insert(slot, attachment);
            (place.node, place.parts) = (attachment, attachment);
        }
        if is_more {
            self.add_node(slot, Affine3A::IDENTITY, Transform::IDENTITY, place);
        }
        let bone = Bone {
            skeleton,
            name,
            number,
            skeleton_from_bone,
        };
        self.skeletons.bones.insert(slot, bone);
    }

    /// The skeleton for a bone that has no bone above it. Those that share a parent share a skeleton.
    fn skeleton_for(&mut self, top: Slot, parent: Index, carried: Affine3A) -> Index {
        let above = self.graph[top].parent.unwrap_or(Slot::ROOT);
        let is_part = self.graph[top].address.holder() == self.graph[above].address;
        if let Some(&known) = self.skeletons.under.get(&(above, is_part)) {
            return known;
        }
        let skeleton = self.tree.add_helper(parent, "Skeleton3D", "Skeleton3D");
        self.set_transform(skeleton, carried);
        self.skeletons.under.insert((above, is_part), skeleton);
        skeleton
    }

    /// Godot bends a mesh in the space of its skeleton, so each becomes a child of that.
    pub(super) fn add_skinned_meshes(&mut self) {
        for slot in std::mem::take(&mut self.skeletons.skinned) {
            if self.places.contains_key(&slot) {
                self.add_skinned_mesh(slot);
            }
        }
    }

    fn add_skinned_mesh(&mut self, slot: Slot) -> Option<()> {
        let placed = &self.graph[slot];
        let Kind::Mesh(mesh) = placed.node.kind else {
            return None;
        };
        let Resource::Skin(skin) = self.document.resource_for(&placed.address, mesh.skin?)? else {
            return None;
        };
        let unbent = self.document.mapped_triangles(&placed.address, &mesh)?;
        let (_, material) = self.surfaces(slot).pop()?;
        let binds = self
            .graph
            .bones(slot)
            .iter()
            .zip(&skin.bones)
            .map(|(address, bind)| {
                let bone = self.skeletons.bones.get(&self.graph.find(address)?)?;
                Some((bone, bind.bone_from_mesh))
            });
        let binds = Vec::from_iter(binds);
        let mut last = binds.iter().flatten().next().copied()?;
        let mut properties = Properties::default().with("bind_count", binds.len().to_string());
        for (number, bind) in binds.iter().enumerate() {
            // As on screen, what a lost bone moved goes with the bone before it.
            last = bind.unwrap_or(last);
            let (bone, bone_from_mesh) = last;
            properties.set(
                format!("bind/{number}/name"),
                format!("&{}", syntax::string(&bone.name)),
            );
            properties.set(format!("bind/{number}/bone"), bone.number.to_string());
            properties.set(
                format!("bind/{number}/pose"),
                syntax::transform3(bone_from_mesh),
            );
        }
        let (name, skeleton, count) = (&placed.node.name, last.0.skeleton, binds.len());
        let skin = (self.context.resources).text(&format!("{name} skin"), "Skin", properties);
        let mesh = (self.context).of_mesh(&unbent, MeshUse::Skinned(count), |resources| {
            surfaces::array_mesh(name, &[&unbent], MeshUse::Skinned(count), resources)
        });
        let index = self.tree.add(skeleton, placed, "MeshInstance3D");
        self.indices.entry(slot).or_insert(index);
        self.set_visibility(slot, index);
        self.tree.set(index, "mesh", mesh);
        self.tree.set(index, "skin", skin);
        self.tree.set(index, "skeleton", syntax::node_path(".."));
        self.set_materials(index, &[(unbent.clone(), material)]);
        self.set_weights(slot, index, &unbent);
        self.fading
            .entry(slot)
            .and_modify(|fading| fading.node = Some(index));
        Some(())
    }
}
