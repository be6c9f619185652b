//! Making one side of a skeleton match the other.
//!
//! The mirror is the plane across X through the root joint. Names say which side a node is on, and
//! a node that already has a twin updates it, so that the twin's clips and skin stay its own.

use glam::{Affine3A, Quat, Vec3};
use maquette_animation::{
    editing::set_track,
    mirrored,
    names::{SIDES, other_side, unnumbered},
};
use maquette_geom::{Solid, Transform};
use maquette_scene::{
    Address, Clip, Document, EditError, Hands, Joint, JointKind, Kind, MeshSource, Node, NodeId,
    Position, Resource, Transaction,
};

const ACROSS: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
/// The factors that mirror an axis of rotation. They are the opposite of [`ACROSS`], so that equal
/// angles give mirrored poses.
const ROTATION_AXIS_MIRROR: Vec3 = Vec3::new(1.0, -1.0, -1.0);
/// Mirrors a joint with all that it carries, and returns its twin.
pub fn mirror(tx: &mut Transaction, top: NodeId) -> Result<NodeId, EditError> {
    let address = Address::from(top);
    let node = tx.node(top).ok_or(EditError::Gone)?.clone();
    let refuse = |reason: &str| EditError::Invalid {
        name: node.name.clone(),
        reason: reason.to_owned(),
    };
    let parent = tx.parent_of(&address).ok_or(EditError::Root)?;
    let root =
        std::iter::successors(tx.parent_joint(&address), |joint| tx.parent_joint(joint)).last();
    let middle = root.map_or(0.0, |root| world_at_rest(tx, &root).translation.x);
    if node.joint().is_none() {
        return Err(refuse("only a joint can be mirrored"));
    }

    let offsets = tx
        .subtree(top)
        .map(|id| world_at_rest(tx, &id.into()).translation.x - middle);
    let offset = offsets.fold(0.0, |farthest: f32, offset| {
        if offset.abs() > farthest.abs() {
            offset
        } else {
            farthest
        }
    });
    if other_side(&node.name).is_none()
        && (world_at_rest(tx, &address).translation.x - middle).abs() < 1e-4
    {
        return Err(refuse(
            "it is on the skeleton's middle: select the first joint of one side",
        ));
    }
    // A character faces +Y, so its left is at -X.
    name_sides(tx, top, usize::from(offset > 0.0))?;

    let twin_parent = tx
        .resolve(&parent)
        .and_then(|node| other_side(&node.name))
        .and_then(|name| {
            tx.subtree(NodeId::ROOT).find(|&id| {
                tx.node(id)
                    .is_some_and(|node| unnumbered(&node.name) == unnumbered(&name))
            })
        });
    let twin_parent = twin_parent.map_or(parent.clone(), Address::from);
    let reflection =
        Affine3A::from_scale_rotation_translation(ACROSS, Quat::IDENTITY, Vec3::X * 2.0 * middle);
    let between_parents = world_at_rest(tx, &twin_parent).inverse()
        * reflection
        * world_at_rest(tx, &parent)
        * Affine3A::from_scale(ACROSS);
    copy_across(tx, top, &twin_parent, between_parents)
}

fn name_sides(tx: &mut Transaction, top: NodeId, side: usize) -> Result<(), EditError> {
    let is_held = |id: NodeId| {
        tx.ancestors(&id.into()).any(|above| {
            tx.resolve(&above)
                .is_some_and(|node| matches!(node.kind, Kind::Anchor(_)))
        })
    };
    Vec::from_iter(tx.subtree(top).filter(|&id| !is_held(id)))
        .into_iter()
        .try_for_each(|id| {
            tx.edit(&id.into(), |node| {
                if other_side(&node.name).is_none() {
                    node.name = format!("{}.{}", node.name, SIDES[0][side]);
                }
            })
        })
}

/// Makes or updates the twin of a node under `parent`. `adjustment` makes up for parents that are
/// not each other's mirror images.
fn copy_across(
    tx: &mut Transaction,
    id: NodeId,
    parent: &Address,
    adjustment: Affine3A,
) -> Result<NodeId, EditError> {
    let source = tx.node(id).ok_or(EditError::Gone)?.clone();
    let image = reflected(&source, adjustment);
    let named = |likeness: fn(&str) -> &str| {
        let mut children = tx
            .children_of(parent)
            .into_iter()
            .filter_map(|child| child.own());
        children.find(|&child| {
            child != id
                && tx
                    .node(child)
                    .is_some_and(|node| likeness(&node.name) == likeness(&image.name))
        })
    };
    let twin = match named(|name| name).or_else(|| named(unnumbered)) {
        Some(twin) if is_bone(tx, twin) => {
            match_bone(tx, id, twin)?;
            twin
        }
        Some(twin) => {
            let pose = image.transform;
            tx.edit(&twin.into(), |node| {
                (node.kind, node.transform) = (image.kind, pose)
            })?;
            tx.pose(&twin.into(), pose)?;
            twin
        }
        None => {
            let twin = tx.insert_under(parent, image)?;
            if source.joint().is_some() {
                mirror_tracks(tx, id, twin);
            }
            twin
        }
    };
    for child in Vec::from_iter(tx.children(id)) {
        match source.kind {
            // Nodes that are attached to an anchor are separate objects, so they are not mirrored.
            Kind::Anchor(_) => {}
            Kind::Joint(_) | Kind::Group => {
                _ = copy_across(tx, child, &twin.into(), Affine3A::IDENTITY)?
            }
            _ if tx.children(twin).count() >= tx.children(id).count() => {}
            _ => {
                let copy = tx.duplicate(&[child])?[0];
                let local = tx.node(child).ok_or(EditError::Gone)?.transform;
                tx.relocate(copy, Position::LastIn(twin))?;
                tx.rigging(|tx| tx.edit(&copy.into(), |node| node.transform = local))?;
            }
        }
    }
    Ok(twin)
}

/// Has every clip move a new twin as the mirror image of its source.
fn mirror_tracks(tx: &mut Transaction, source: NodeId, twin: NodeId) {
    for (id, old) in Vec::from_iter(tx.clips().map(|(id, clip)| (id, clip.clone()))) {
        let mut clip = Clip::clone(&old);
        for track in old
            .tracks
            .iter()
            .filter(|track| track.target.own() == Some(source))
        {
            set_track(&mut clip, mirrored(tx, track, &twin.into()));
        }
        if clip != *old {
            tx.set_resource(id, clip.into());
        }
    }
}

fn is_bone(document: &Document, id: NodeId) -> bool {
    document.resources().any(|(_, resource)| matches!(resource, Resource::Skin(skin) if skin.bones.iter().any(|bone| bone.node == id)))
}

/// Gives a twin bone the limits and the pose of its source, as they look in the world. It keeps its
/// rest pose, since a skin is bound to its bone's own axes, which need not mirror the other side's.
fn match_bone(tx: &mut Transaction, source: NodeId, twin: NodeId) -> Result<(), EditError> {
    let [from, to] = [source, twin].map(|id| tx.node(id).cloned().ok_or(EditError::Gone));
    let (from, to) = (from?, to?);
    let (Some(joint), Some(old)) = (from.joint(), to.joint()) else {
        return Ok(());
    };
    let [rest, twin_rest] = [source, twin].map(|id| {
        Transform::decompose(world_at_rest(tx, &id.into()), Transform::IDENTITY)
            .0
            .rotation
    });
    let across = |direction: Vec3, mirror: Vec3| twin_rest.inverse() * (rest * direction * mirror);
    let turn = joint.rest_rotation.inverse() * from.transform.rotation;
    let rotation = (old.rest_rotation
        * Quat::from_vec4(across(turn.xyz(), ROTATION_AXIS_MIRROR).extend(turn.w)))
    .normalize();
    let joint = Joint {
        rest_position: old.rest_position,
        rest_rotation: old.rest_rotation,
        axis: across(joint.axis, axis_mirror(joint)),
        twist: mirrored_twist(joint),
        secondary_axis: across(joint.secondary_axis, ROTATION_AXIS_MIRROR),
        ..joint.clone()
    };
    tx.edit(&twin.into(), |node| {
        node.kind = Kind::Joint(Box::new(joint))
    })?;
    tx.pose(
        &twin.into(),
        Transform {
            rotation,
            ..to.transform
        },
    )
}

/// The factors that mirror a joint's axis. That of a slider or a ball is a direction, along its
/// travel or its limb.
fn axis_mirror(joint: &Joint) -> Vec3 {
    if joint.slides() || joint.kind == JointKind::Ball {
        ACROSS
    } else {
        ROTATION_AXIS_MIRROR
    }
}

/// The twist range of a joint's twin. About a mirrored direction, a mirrored turn has the opposite
/// sign.
fn mirrored_twist(joint: &Joint) -> [f32; 2] {
    let [least, most] = joint.twist;
    if joint.kind == JointKind::Ball {
        [0.0 - most, 0.0 - least]
    } else {
        joint.twist
    }
}

fn reflected(node: &Node, adjustment: Affine3A) -> Node {
    let across = |transform: Transform| {
        let (axis, w) = (
            transform.rotation.xyz() * ROTATION_AXIS_MIRROR + 0.0,
            transform.rotation.w,
        );
        let image = Transform {
            translation: transform.translation * ACROSS + 0.0,
            rotation: Quat::from_vec4(axis.extend(w)),
            ..transform
        };
        Transform::decompose(adjustment * image.to_affine(), image).0
    };
    let mut image = node.clone();
    image.name = other_side(&node.name).unwrap_or(image.name);
    image.transform = across(node.transform);
    match &mut image.kind {
        Kind::Group => {}
        Kind::Joint(joint) => {
            let rest = across(joint.rest());
            **joint = Joint {
                rest_position: rest.translation,
                rest_rotation: rest.rotation,
                axis: joint.axis * axis_mirror(joint) + 0.0,
                twist: mirrored_twist(joint),
                secondary_axis: joint.secondary_axis * ROTATION_AXIS_MIRROR + 0.0,
                ..Joint::clone(joint)
            };
        }
        // A frame cannot be mirrored, so its X and Y are, and its Z goes the other way.
        Kind::Anchor(anchor) => {
            image.transform.rotation *= Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);
            anchor.hands = match anchor.hands {
                Hands::Left => Hands::Right,
                Hands::Right => Hands::Left,
                Hands::Both => Hands::Both,
            };
        }
        Kind::Mesh(mesh) if matches!(mesh.source, MeshSource::Solid(solid) if solid != Solid::Ramp) =>
            {}
        _ => image.transform.scale *= ACROSS,
    }
    image
}

fn world_at_rest(document: &Document, address: &Address) -> Affine3A {
    let lineage = [address.clone()]
        .into_iter()
        .chain(document.ancestors(address));
    lineage
        .filter_map(|address| document.resolve(&address))
        .fold(Affine3A::IDENTITY, |below, node| {
            let rest = node.joint().map(|joint| Transform {
                scale: node.transform.scale,
                ..joint.rest()
            });
            rest.unwrap_or(node.transform).to_affine() * below
        })
}

#[cfg(test)]
mod tests {
    use super::other_side;

    #[test]
    fn a_side_is_a_word_of_the_name() {
        for (name, twin) in [
            ("Hand.L", Some("Hand.R")),
            ("hand_r", Some("hand_l")),
            ("Leg.R Mesh", Some("Leg.L Mesh")),
            ("b_LeftLeg01_015", Some("b_RightLeg01_015")),
            ("arm-right", Some("arm-left")),
            ("Leg", None),
            ("Bright", None),
            ("Leftovers", None),
        ] {
            assert_eq!(other_side(name).as_deref(), twin, "{name}");
        }
    }
}
