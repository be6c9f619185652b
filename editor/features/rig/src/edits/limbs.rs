//! Keeping the cone of a ball joint around the limb that the joint carries.
//!
//! A cone limits the joint's axis, so it limits the limb only if the axis runs along that. Joints
//! are usually made before their limbs, so the axis follows the limb until the user sets another.

use std::collections::BTreeSet;

use glam::{Affine3A, Vec3};
use maquette_geom::Aabb;
use maquette_scene::{
    Address, Document, EditError, Graph, Joint, JointKind, Kind, Position, Selection, Transaction,
};
use maquette_workbench::{
    edit::Edit,
    edits::{
        fields::field_set_by,
        structure::{Hang, Reparent},
    },
};

use crate::edits::{
    AddJoint,
    poses::{ResetPose, SetRestPose, TakePose},
};

/// The joints whose axes should follow their limbs through an edit.
#[derive(Default)]
pub struct Limbs(Vec<Address>);

impl Limbs {
    /// Finds the joints that an edit can give another limb. It looks only at the joints nearest to
    /// the targets.
    pub fn before(
        edit: &dyn Edit,
        document: &Document,
        graph: &Graph,
        targets: &Selection,
    ) -> Self {
        let moves_joints = edit.is::<AddJoint>()
            || edit.is::<ResetPose>()
            || edit.is::<SetRestPose>()
            || edit.is::<TakePose>();
        if !edit.acts_on_selection() && !moves_joints {
            return Self::default();
        }
        let new_parent = match edit.downcast() {
            Some(&Reparent(
                Position::FirstIn(id)
                | Position::LastIn(id)
                | Position::Before(id)
                | Position::After(id),
            )) => Some(id.into()),
            None => edit.downcast().map(|Hang(parent)| parent.clone()),
        };
        let mut joints = BTreeSet::new();
        for slot in (targets.iter().chain(&new_parent)).filter_map(|address| graph.find(address)) {
            let lineage = [slot].into_iter().chain(graph.ancestors(slot));
            let nearest = lineage
                .filter(|&slot| graph[slot].node.joint().is_some())
                .take(2);
            joints.extend(nearest.map(|slot| &graph[slot].address));
        }
        let follows = |address: &&Address| {
            joint_at(document, address).is_some_and(|joint| {
                let axis = joint.axis.normalize_or_zero();
                let limb = limb(document, address).unwrap_or(incoming_bone(&joint));
                // The axis of any other kind of joint means something else, so it is reset if the
                // joint becomes a ball.
                joint.kind != JointKind::Ball || axis.abs_diff_eq(limb, 1e-4)
            })
        };
        Self(joints.into_iter().filter(follows).cloned().collect())
    }

    pub fn aim(self, edit: &dyn Edit, tx: &mut Transaction) -> Result<(), EditError> {
        match field_set_by(edit) {
            Some(key) if key.starts_with("axis") => Ok(()),
            _ => self.0.iter().try_for_each(|joint| aim(tx, joint)),
        }
    }
}

/// Points the axis of a ball joint along its limb or, until it has one, on along the bone that
/// leads to it. Any other node is left alone.
pub fn aim(tx: &mut Transaction, address: &Address) -> Result<(), EditError> {
    let Some(joint) = joint_at(tx, address).filter(|joint| joint.kind == JointKind::Ball) else {
        return Ok(());
    };
    let axis = limb(tx, address).unwrap_or(incoming_bone(&joint));
    if axis.abs_diff_eq(joint.axis.normalize_or_zero(), 1e-4) {
        return Ok(());
    }
    tx.edit(address, |node| {
        if let Kind::Joint(joint) = &mut node.kind {
            joint.axis = axis;
        }
    })
}

fn joint_at(document: &Document, address: &Address) -> Option<Joint> {
    document.resolve(address)?.joint().cloned()
}

fn incoming_bone(joint: &Joint) -> Vec3 {
    (joint.rest_rotation.inverse() * joint.rest_position).normalize_or(Vec3::Z)
}

/// The direction of a joint's limb, in the joint's own frame: towards the joints that it carries or,
/// with none, towards the middle of its parts.
fn limb(document: &Document, address: &Address) -> Option<Vec3> {
    let scale = Affine3A::from_scale(document.resolve(address)?.transform.scale);
    let (mut next_joints, mut parts) = (Vec3::ZERO, Aabb::EMPTY);
    let children = |parent: &Address, frame| {
        (document.children_of(parent).into_iter()).map(move |child| (child, frame))
    };
    let mut pending = Vec::from_iter(children(address, scale));
    while let Some((address, joint_from_parent)) = pending.pop() {
        let node = document.resolve(&address)?;
        let joint_from_node = joint_from_parent * node.transform.to_affine();
        let bounds = match &node.kind {
            Kind::Joint(joint) => {
                next_joints += joint_from_parent.transform_point3(joint.rest_position);
                continue;
            }
            // What a hand holds is no part of the hand.
            Kind::Anchor(_) => continue,
            Kind::Mesh(mesh) => document
                .triangles(&address, mesh.source)
                .map(|mesh| mesh.bounds()),
            Kind::Shape(shape) => Some(Aabb::flat(shape.outline.path().bounds())),
            _ => None,
        };
        if let Some(bounds) = bounds {
            parts = parts.union(bounds.transformed(joint_from_node));
        }
        pending.extend(children(&address, joint_from_node));
    }
    if next_joints.length() > 1e-4 {
        return next_joints.try_normalize();
    }
    let (middle, size) = (!parts.is_empty()).then(|| (parts.centre(), parts.size()))?;
    if middle.length() > 0.05 * size.max_element() {
        return middle.try_normalize();
    }
    // A part that is centred on its joint lies along its longest side, if it has one.
    let longest = size.max_position();
    (size[longest] > 1.2 * size.min_element()).then_some(Vec3::AXES[longest])
}
