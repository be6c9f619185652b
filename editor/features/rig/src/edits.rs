//! Edits to skeletons: making them, and posing them.

pub mod limbs;
pub mod mirror;
pub mod poses;

use std::sync::Arc;

use glam::Vec3;
use maquette_draw::Icon;
use maquette_geom::{Transform, TriMesh};
use maquette_scene::{
    Address, EditError, Graph, Joint, JointKind, Kind, MeshSource, Node, NodeId, Position,
    Resource, Selection, Slot, Track, Transaction,
};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    edits::{naming::Names, structure::own_tops},
    error::{Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

/// How far a new joint is from its parent, in metres, when there is no earlier bone to copy.
const FIRST_BONE: f32 = 0.2;

/// Adds a joint under the selected one, at a point or else one bone further on. With parts selected
/// and no point, it goes between them and their parent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AddJoint(pub Option<Vec3>);

impl NamedCommand for AddJoint {
    fn actions() -> Vec<Action> {
        vec![Action::new("add.joint", "Joint", Self(None)).icon(Icon::Bone)]
    }
}

impl Edit for AddJoint {
    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        Ok(Some(vec![add(tx, graph, targets, self.0)?]))
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Add a joint".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MirrorJoints;

impl NamedCommand for MirrorJoints {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("character.mirror", "Mirror Joint", Self)
                .icon(Icon::FlipVertical2)
                .keys("Shift+M"),
        ]
    }
}

impl Edit for MirrorJoints {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_change_skeleton(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let mirrored = own_tops(graph, targets)?
            .into_iter()
            .map(|top| mirror::mirror(tx, top));
        mirrored.collect::<Result<_, _>>().map(Some)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Mirror {}", describe(graph, targets))
    }
}

/// Takes joints out of the chain. What they carried stays where it is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RemoveJoints;

impl NamedCommand for RemoveJoints {
    fn actions() -> Vec<Action> {
        vec![Action::new("character.remove_joint", "Remove Joint", Self).icon(Icon::CircleMinus)]
    }
}

impl Edit for RemoveJoints {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        can_change_skeleton(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        for address in targets.iter() {
            remove(tx, tx.own_id(address)?)?;
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Remove {}", describe(graph, targets))
    }
}

fn has_selected_joints(tab: &Tab) -> Result<(), Reason> {
    let are_joints = tab.selected().all(|placed| placed.node.joint().is_some());
    require(!tab.selection().is_empty() && are_joints, "Select a joint")
}

fn can_change_skeleton(tab: &Tab) -> Result<(), Reason> {
    has_selected_joints(tab)?;
    require(
        tab.selection()
            .iter()
            .all(|address| address.own().is_some()),
        "Open the linked file, or unpack it, to change its skeleton",
    )
}

/// The outermost joint above a node, or the node itself if there is none.
pub fn skeleton_top(graph: &Graph, slot: Slot) -> Slot {
    graph
        .ancestors(slot)
        .filter(|&above| graph[above].node.joint().is_some())
        .last()
        .unwrap_or(slot)
}

fn add(
    tx: &mut Transaction,
    graph: &Graph,
    targets: &Selection,
    at: Option<Vec3>,
) -> Result<NodeId, EditError> {
    let active = targets
        .active()
        .and_then(|address| Some((address, tx.resolve(address)?)));
    if let (Some((address, node)), None, 1) = (&active, at, targets.len())
        && node.joint().is_none()
    {
        return give_joint(tx, tx.own_id(address)?, node);
    }
    let (parent, at, parts) = match (active, at) {
        (Some((address, node)), _) if node.joint().is_some() => {
            let (here, before) = (
                origin(tx, address),
                tx.parent_joint(address).map(|parent| origin(tx, &parent)),
            );
            let bone = before
                .map(|before| here - before)
                .filter(|bone| bone.length() > 1e-4);
            (
                address.clone(),
                at.unwrap_or(here + bone.unwrap_or(Vec3::Z * FIRST_BONE)),
                Vec::new(),
            )
        }
        (Some((address, _)), None) => (
            tx.parent_of(address).ok_or(EditError::Root)?,
            origin(tx, address),
            own_tops(graph, targets)?,
        ),
        _ => (Address::root(), at.unwrap_or_default(), Vec::new()),
    };

    let place = Transform::at(tx.world_from_node(&parent).inverse().transform_point3(at));
    let is_root = tx
        .resolve(&parent)
        .is_none_or(|node| node.joint().is_none())
        && tx.parent_joint(&parent).is_none();
    let kind = if is_root {
        JointKind::Fixed
    } else {
        JointKind::Ball
    };
    let joint = Joint::resting_at(kind, place);
    let name = Names::among(graph.iter().map(|(_, placed)| placed.node.name.clone()))
        .claim(if is_root { "Root" } else { "Joint" });
    let id = tx.insert_under(
        &parent,
        Node::new(name, Kind::Joint(Box::new(joint))).with_transform(place),
    )?;
    parts
        .into_iter()
        .try_for_each(|part| tx.relocate(part, Position::LastIn(id)))?;
    limbs::aim(tx, &id.into())?;
    Ok(id)
}

/// Puts a new joint above a part. It takes the part's place in the tree, in space and in its clips,
/// so nothing moves.
fn give_joint(tx: &mut Transaction, part: NodeId, node: &Node) -> Result<NodeId, EditError> {
    let address = Address::from(part);
    let moves_part = |track: &Track| track.target == address && track.channel.is_transform();
    let is_animated = tx
        .clips_of(&Address::root())
        .flat_map(|clip| &clip.tracks)
        .any(moves_part);
    let kind = match tx.parent_joint(&address) {
        _ if is_animated => JointKind::Free,
        Some(_) => JointKind::Ball,
        None => JointKind::Fixed,
    };
    let place = Transform {
        scale: if is_animated {
            node.transform.scale
        } else {
            Vec3::ONE
        },
        ..node.transform
    };
    let joint = Node::new(
        format!("{} Joint", node.name),
        Kind::Joint(Box::new(Joint::resting_at(kind, place))),
    );
    let id = tx.insert(Position::Before(part), joint.with_transform(place))?;
    tx.relocate(part, Position::LastIn(id))?;
    tx.retarget_clips(|track| moves_part(track).then(|| id.into()));
    limbs::aim(tx, &id.into())?;
    Ok(id)
}

fn origin(tx: &Transaction, address: &Address) -> Vec3 {
    tx.world_from_node(address).translation.into()
}

fn remove(tx: &mut Transaction, id: NodeId) -> Result<(), EditError> {
    if tx.node(id).is_none_or(|node| node.joint().is_none()) {
        return Ok(());
    }
    if let Some(parent_bone) = tx.parent_joint(&id.into()).and_then(|parent| parent.own()) {
        hand_over_weights(tx, id, parent_bone)?;
    }
    for child in Vec::from_iter(tx.children(id)) {
        tx.relocate(child, Position::Before(id))?;
    }
    tx.remove(id)
}

/// Gives the vertices that one bone moves to another, in every skin that has both.
fn hand_over_weights(tx: &mut Transaction, from: NodeId, to: NodeId) -> Result<(), EditError> {
    for id in Vec::from_iter(tx.subtree(NodeId::ROOT)) {
        let Some(Kind::Mesh(mut mesh)) = tx.node(id).map(|node| node.kind.clone()) else {
            continue;
        };
        let Some(Resource::Skin(skin)) = mesh.skin.and_then(|skin| tx.resource(skin)) else {
            continue;
        };
        let place =
            |bone| u16::try_from(skin.bones.iter().position(|known| known.node == bone)?).ok();
        let (Some(from), Some(to), Some(geometry)) = (
            place(from),
            place(to),
            tx.triangles(&id.into(), mesh.source),
        ) else {
            continue;
        };
        mesh.source = MeshSource::Geometry(tx.add_resource(Resource::Geometry(Arc::new(
            TriMesh::rebound(geometry, from, to),
        ))));
        tx.edit(&id.into(), |node| node.kind = Kind::Mesh(mesh))?;
    }
    Ok(())
}
