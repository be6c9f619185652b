//! Adding anchors, joining things by them, and centring a prop around its own.

use glam::Vec3;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Anchor, Document, EditError, Graph, Kind, Node, NodeId, PIXELS_PER_METRE, Position,
    Role, Selection, Slot, Transaction, Workspace,
};
use maquette_workbench::{
    edits::prefabs::align_to,
    node_index::{drawn_area, is_anchor},
};

pub fn add(tx: &mut Transaction, parent: &Address, at: Vec3) -> Result<NodeId, EditError> {
    let position = tx.world_from_node(parent).inverse().transform_point3(at);
    let (name, role) = match tx.workspace() {
        Workspace::Prop => ("grip", Role::Grip),
        _ => ("socket", Role::Socket),
    };
    let node = Node::new(
        name,
        Kind::Anchor(Anchor {
            role,
            ..Anchor::default()
        }),
    )
    .with_transform(Transform::at(position));
    tx.insert_under(parent, node)
}

/// The node that moves when an anchor is joined to another. The document's own anchors have none.
pub fn owner(document: &Document, anchor: &Address) -> Option<NodeId> {
    let owner = if anchor.own().is_some() {
        document.parent_of(anchor)?.outermost()
    } else {
        anchor.outermost()
    };
    // A joint holds its node in place, so what it carries cannot be taken elsewhere by an anchor.
    if document.node(owner)?.joint().is_some() {
        return None;
    }
    (owner != NodeId::ROOT).then_some(owner)
}

/// Moves an anchor's owner until the anchor lies on `target`, and hangs it from there.
pub fn join(tx: &mut Transaction, anchor: &Address, target: &Address) -> Result<(), EditError> {
    let owner = owner(tx, anchor).ok_or(EditError::Root)?;
    tx.hang(owner, target)?;
    align_to(tx, owner, anchor, target)
}

/// Frees whatever the selection is, or is part of, from the anchor that it hangs from.
pub fn detach(tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Result<(), EditError> {
    for slot in targets.iter().filter_map(|address| graph.find(address)) {
        let hangs = |&slot: &Slot| {
            graph[slot]
                .parent
                .is_some_and(|parent| is_anchor(&graph[parent]))
        };
        if let Some(joined) = [slot].into_iter().chain(graph.ancestors(slot)).find(hangs) {
            tx.relocate(
                tx.own_id(&graph[joined].address)?,
                Position::LastIn(NodeId::ROOT),
            )?;
        }
    }
    Ok(())
}

/// Anchors and locked nodes move too, so that nothing changes about how the prop is held.
pub fn centre_prop(tx: &mut Transaction, graph: &Graph) -> Result<(), EditError> {
    const NEAR_ENOUGH: f32 = 0.01 / PIXELS_PER_METRE;
    let Some(centre) = drawn_area(graph)
        .map(|area| area.centre())
        .filter(|centre| centre.length() > NEAR_ENOUGH)
    else {
        return Ok(());
    };
    Vec::from_iter(tx.children(NodeId::ROOT))
        .into_iter()
        .try_for_each(|id| {
            tx.edit(&id.into(), |node| {
                node.transform.translation -= centre.extend(0.0);
                if let Kind::Joint(joint) = &mut node.kind {
                    joint.rest_position -= centre.extend(0.0);
                }
            })
        })
}
