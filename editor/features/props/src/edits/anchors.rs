//! Adding anchors, joining things by them, and centring a prop around its own.

use glam::Vec3;
use maquette_draw::Icon;
use maquette_geom::Transform;
use maquette_scene::{
    Address, Anchor, Document, EditError, Graph, Kind, Node, NodeId, PIXELS_PER_METRE, Placed,
    Position, Role, Selection, Slot, Transaction, Workspace,
};
use maquette_workbench::{
    edit::{Applied, Edit, can_edit_selection, describe},
    edits::anchoring::align_to,
    error::{Reason, require},
    menus::{Action, NamedCommand},
    node_index::{drawn_area, is_anchor},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// Adds an anchor under a node, at a point of the world.
#[derive(Clone, Debug, PartialEq)]
pub struct InsertAnchor(pub Address, pub Vec3);

impl Edit for InsertAnchor {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let (parent, at) = (&self.0, self.1);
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
        Ok(Some(vec![tx.insert_under(parent, node)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add an anchor".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Moves an anchor's owner until the anchor lies on `target`, and makes it a child of `target`.
#[derive(Clone, Debug, PartialEq)]
pub struct Join {
    pub anchor: Address,
    pub target: Address,
}

impl Edit for Join {
    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let Self { anchor, target } = self;
        let owner = owner(tx, anchor).ok_or(EditError::Root)?;
        tx.hang(owner, target)?;
        align_to(tx, owner, anchor, target)?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Join by {}", describe(graph, targets))
    }

    fn repeats(&self) -> bool {
        false
    }

    fn reparents(&self) -> bool {
        true
    }
}

/// Detaches the selection, or the object that it is part of, from the anchor that it is joined to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Detach;

impl NamedCommand for Detach {
    fn actions() -> Vec<Action> {
        vec![Action::new("attach.detach", "Detach", Self).icon(Icon::Unlink)]
    }
}

impl Edit for Detach {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_edit_selection(tab, self)?;
        let graph = tab.graph();
        let hangs = |placed: &Placed| {
            std::iter::successors(placed.parent, |&slot| graph[slot].parent)
                .any(|slot| is_anchor(&graph[slot]))
        };
        require(
            tab.selected().any(hangs),
            "Select something that is joined to an anchor",
        )
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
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
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Detach {}", describe(graph, targets))
    }
}

/// Moves a prop onto its origin. Anchors and locked nodes move too, so that it is held as before.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CentreProp;

impl NamedCommand for CentreProp {
    fn actions() -> Vec<Action> {
        vec![Action::new("arrange.center_prop", "Center Prop", Self).icon(Icon::Crosshair)]
    }
}

impl Edit for CentreProp {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, _: &Selection) -> Applied {
        const NEAR_ENOUGH: f32 = 0.01 / PIXELS_PER_METRE;
        let Some(centre) = drawn_area(graph)
            .map(|area| area.centre())
            .filter(|centre| centre.length() > NEAR_ENOUGH)
        else {
            return Ok(None);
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
            })?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Center Prop".to_owned()
    }

    fn can_be_a_pose(&self) -> bool {
        false
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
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
