//! Skeletons: which joint carries what, and the two things that a write to a joint can mean.
//!
//! A write is a *pose* if it leaves the rest pose alone, and is then clamped. It is a *placement*
//! if the rest pose comes along. Writes to a root joint are placements, as far as the joint could
//! not take them as a pose; otherwise Reset Pose would send a skeleton back to where it was made.

use std::sync::Arc;

use glam::Affine3A;
use maquette_geom::Transform;

use crate::{
    Address, Document, EditError, Joint, JointKind, Kind, Node, NodeId, Resource, Transaction,
};

/// The bones that bend a mesh. As in glTF, they alone say where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    /// A mesh's [influences](maquette_geom::TriMesh::influences) count along this list.
    pub bones: Vec<Bone>,
}

/// A node that bends a skinned mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bone {
    /// In the same file as the mesh.
    pub node: NodeId,
    /// As it was when the mesh was bound.
    pub bone_from_mesh: Affine3A,
}

/// What writes to joints mean.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Intent {
    /// Placements for root joints, and poses for the others.
    Arrange,
    Pose,
    Rig,
}

impl Node {
    /// Its joint, if it is one.
    pub fn joint(&self) -> Option<&Joint> {
        if let Kind::Joint(joint) = &self.kind {
            Some(joint)
        } else {
            None
        }
    }
}

impl Document {
    /// The nearest joint above a node, within its own file.
    pub fn parent_joint(&self, address: &Address) -> Option<Address> {
        let mut in_file = self
            .ancestors(address)
            .take_while(|above| above.split().1 == address.split().1);
        in_file.find(|above| {
            self.resolve(above)
                .is_some_and(|node| node.joint().is_some())
        })
    }

    /// Whether a named pose leaves a node's position alone. Where a skeleton stands is no part of its pose.
    pub fn stays_when_posed(&self, address: &Address) -> bool {
        let slides = self
            .resolve(address)
            .is_some_and(|node| node.joint().is_some_and(Joint::slides));
        self.is_root_joint(address) && !slides
    }

    /// Whether a node is a joint with no joint above it.
    pub fn is_root_joint(&self, address: &Address) -> bool {
        self.resolve(address)
            .is_some_and(|node| node.joint().is_some())
            && self.parent_joint(address).is_none()
    }
}

impl Transaction<'_> {
    /// Sets a transform as far as the node's joint allows, even if that is a root.
    pub fn pose(&mut self, address: &Address, transform: Transform) -> Result<(), EditError> {
        self.posing(|tx| tx.edit(address, |node| node.transform = transform))
    }

    /// Runs edits in which no joint that is moved takes its rest pose along, not even a root.
    pub fn posing<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> T {
        self.intending(Intent::Pose, edits)
    }

    /// Runs edits in which every joint that is moved takes its rest pose along.
    pub fn rigging<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> T {
        self.intending(Intent::Rig, edits)
    }

    /// Runs edits that move bones, and binds each skin again so that it stays as it is.
    pub fn rebinding<T>(&mut self, edits: impl FnOnce(&mut Self) -> T) -> T {
        let skins = Vec::from_iter(self.resources().filter_map(|(id, resource)| {
            if let Resource::Skin(skin) = resource {
                Some((id, skin.clone()))
            } else {
                None
            }
        }));
        let frames = |document: &Document, skin: &Skin| {
            Vec::from_iter(skin.bones.iter().map(|bone| {
                document
                    .node(bone.node)
                    .map(|_| document.world_from_node(&bone.node.into()))
            }))
        };
        let before = Vec::from_iter(skins.iter().map(|(_, skin)| frames(self, skin)));
        let result = edits(self);
        for ((id, old), before) in skins.into_iter().zip(before) {
            let mut skin = Skin::clone(&old);
            for ((bone, before), after) in skin.bones.iter_mut().zip(before).zip(frames(self, &old))
            {
                if let Some((before, after)) =
                    before.zip(after).filter(|(before, after)| before != after)
                {
                    bone.bone_from_mesh = after.inverse() * before * bone.bone_from_mesh;
                }
            }
            if skin != *old
                && skin
                    .bones
                    .iter()
                    .all(|bone| bone.bone_from_mesh.is_finite())
            {
                self.set_resource(id, Resource::Skin(Arc::new(skin)));
            }
        }
        result
    }

    /// Holds an entity to its cell, and a joint's node to its limits,
    /// after moving the rest pose if that is what is meant.
    pub(crate) fn constrain(&self, address: Option<&Address>, node: &mut Node) {
        if address.is_none_or(|address| address.own().is_some()) {
            self.bind(node);
        }
        if node.piece().is_some() {
            let holder = address.map_or(Address::root(), Address::holder);
            node.snap_to_cell(self.file_of(&holder).unwrap_or(self).piece_grid());
        }
        let Kind::Joint(joint) = &mut node.kind else {
            return;
        };
        let before = address.and_then(|address| self.resolve(address));
        let before = before
            .as_ref()
            .and_then(|node| Some((node.joint()?.rest(), node.transform)));
        if let Some((rest, from)) = before {
            let to = node.transform;
            if rest != joint.rest() && from == to {
                node.transform = follow_rest(rest, joint.rest(), from);
            } else if rest == joint.rest() {
                match self.intent {
                    Intent::Rig => carry_rest(joint, from, to),
                    Intent::Arrange
                        if address.is_some_and(|address| self.is_root_joint(address)) =>
                    {
                        place_root(joint, from, to)
                    }
                    Intent::Arrange | Intent::Pose => {}
                }
            }
        }
        node.transform = joint.clamp(node.transform);
    }

    /// Makes the present pose the one that a joint's limits are measured from.
    pub fn set_rest_pose(&mut self, address: &Address) -> Result<(), EditError> {
        let pose = self.resolve(address).ok_or(EditError::Gone)?.transform;
        self.edit(address, |node| {
            if let Kind::Joint(joint) = &mut node.kind {
                joint.set_rest(pose);
            }
        })?;
        self.pose(address, pose)
    }

    /// Returns a joint to its rest pose, keeping its scale. Any other node is left alone.
    pub fn reset_pose(&mut self, address: &Address) -> Result<(), EditError> {
        let node = self.resolve(address).ok_or(EditError::Gone)?;
        let rest = node.joint().map(|joint| Transform {
            scale: node.transform.scale,
            ..joint.rest()
        });
        rest.map_or(Ok(()), |rest| self.pose(address, rest))
    }

    fn intending<T>(&mut self, intent: Intent, edits: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.intent, intent);
        let result = edits(self);
        self.intent = usual;
        result
    }
}

/// A pose that keeps its relation to a rest pose as that moves.
fn follow_rest(from: Transform, to: Transform, pose: Transform) -> Transform {
    let turn = to.rotation * from.rotation.inverse();
    Transform {
        translation: to.translation + turn * (pose.translation - from.translation),
        rotation: if pose.rotation == from.rotation {
            to.rotation
        } else {
            (turn * pose.rotation).normalize()
        },
        ..pose
    }
}

fn carry_rest(joint: &mut Joint, from: Transform, to: Transform) {
    let rest = joint.rest();
    let rotation = if from.rotation == to.rotation {
        rest.rotation
    } else {
        follow_rest(from, to, rest).rotation
    };
    joint.set_rest(Transform {
        rotation,
        ..follow_rest(from, to, rest)
    });
}

fn place_root(joint: &mut Joint, from: Transform, to: Transform) {
    match joint.kind {
        JointKind::Fixed => carry_rest(joint, from, to),
        JointKind::Prismatic => {
            let rail = joint.rest_rotation * joint.axis;
            joint.rest_position += (to.translation - from.translation).reject_from(rail);
        }
        _ => joint.rest_position = to.translation + (joint.rest_position - from.translation),
    }
}
