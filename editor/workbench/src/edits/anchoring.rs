//! Putting one thing on an anchor of another.

use glam::Affine3A;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Anchor, Document, EditError, Hands, Kind, NodeId, Role, Transaction,
};

/// Moves `owner` until its `anchor` coincides with `target`.
pub fn align_to(
    tx: &mut Transaction,
    owner: NodeId,
    anchor: &Address,
    target: &Address,
) -> Result<(), EditError> {
    let frame = |address| {
        let (world, _) = Transform::decompose(tx.world_from_node(address), Transform::IDENTITY);
        Affine3A::from_rotation_translation(world.rotation, world.translation)
    };
    let world_from_owner =
        Anchor::align(frame(target), frame(anchor)) * tx.world_from_node(&owner.into());
    tx.place(&owner.into(), world_from_owner)
}

/// The first grip in a file that suits a hand, or else the file's first grip.
pub(crate) fn grip_for(file: &Document, hand: Hands) -> Option<NodeId> {
    let grips = file
        .subtree(NodeId::ROOT)
        .filter_map(|id| match file.node(id)?.kind {
            Kind::Anchor(anchor) if anchor.role == Role::Grip => Some((id, anchor.hands)),
            _ => None,
        });
    grips
        .min_by_key(|&(_, hands)| hands != hand && hands != Hands::Both)
        .map(|(id, _)| id)
}

/// The hand that a socket belongs to, going by its name.
pub fn hand_of(socket: &str) -> Hands {
    let has = |words: [&str; 2]| socket.split('_').any(|word| words.contains(&word));
    match (has(["l", "left"]), has(["r", "right"])) {
        (true, false) => Hands::Left,
        (false, true) => Hands::Right,
        _ => Hands::Both,
    }
}
