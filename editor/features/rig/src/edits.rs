//! Edits to skeletons: making them, and posing them.

pub mod limbs;
pub mod mirror;

use std::sync::Arc;

use glam::Vec3;
use maquette_geom::{Transform, TriMesh};
use maquette_scene::{
    Address, Clip, EditError, Graph, Joint, JointKind, Kind, MeshSource, Node, NodeId, Position,
    Resource, ResourceId, Selection, Slot, Transaction,
};
use maquette_workbench::{
    commands::{Command, Reason, availability::selected, require},
    edits::{Edit, add::Names, describe, feature::FeatureEdit, structure::own_tops},
    tab::Tab,
};

use self::mirror::mirror;

/// How far a new joint is from its parent, when no bone before it says.
const FIRST_BONE: f32 = 0.2;

#[derive(Clone, Debug, PartialEq)]
pub enum RigEdit {
    /// Under the selected joint, at a point or else one bone further on. With parts selected and no
    /// point, it goes between them and their parent.
    Add(Option<Vec3>),
    /// Takes joints out of the chain. What they carried stays where it is.
    Remove,
    Mirror,
    ResetPose,
    ResetSelected,
    SetRestPose,
    SavePose,
    /// The instance that has the pose, or the root, and the pose.
    TakePose(Address, Arc<Clip>),
    UpdatePose(ResourceId),
    RenamePose(ResourceId, String),
    DeletePose(ResourceId),
}

impl FeatureEdit for RigEdit {
    fn apply(
        &self,
        tx: &mut Transaction,
        graph: &Graph,
        targets: &Selection,
    ) -> Result<Option<Vec<NodeId>>, EditError> {
        let joints = || skeleton(graph, targets);
        match self {
            Self::Add(at) => return add(tx, graph, targets, *at).map(|id| Some(vec![id])),
            Self::Mirror => {
                let mirrored = own_tops(graph, targets)?
                    .into_iter()
                    .map(|top| mirror(tx, top));
                return mirrored.collect::<Result<_, _>>().map(Some);
            }
            Self::Remove => targets
                .iter()
                .try_for_each(|address| remove(tx, tx.own_id(address)?))?,
            Self::ResetPose => joints().iter().try_for_each(|joint| tx.reset_pose(joint))?,
            Self::ResetSelected => targets.iter().try_for_each(|joint| tx.reset_pose(joint))?,
            Self::SetRestPose => joints()
                .iter()
                .try_for_each(|joint| tx.set_rest_pose(joint))?,
            Self::SavePose => {
                let holders = Vec::from_iter(
                    targets
                        .iter()
                        .map(|address| address.outermost().into())
                        .chain([Address::root()]),
                );
                let is_free = |name: &String| {
                    holders
                        .iter()
                        .flat_map(|holder| tx.clips_of(holder))
                        .all(|clip| clip.name != *name)
                };
                let name = (1..)
                    .map(|number| format!("Pose {number}"))
                    .find(is_free)
                    .unwrap_or_default();
                tx.add_resource(Clip::of_pose(&name, tx, &joints()).into());
            }
            Self::TakePose(holder, pose) => tx.play(holder, pose, 0.0)?,
            Self::UpdatePose(id) => {
                let old = pose(tx, *id)?;
                tx.set_resource(*id, Clip::of_pose(&old.name, tx, &joints()).into());
            }
            Self::RenamePose(id, name) => tx.set_resource(
                *id,
                Clip {
                    name: name.clone(),
                    ..pose(tx, *id)?
                }
                .into(),
            ),
            Self::DeletePose(id) => tx.remove_resource(*id),
        }
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        match self {
            Self::Add(_) => "Add a joint".to_owned(),
            Self::Remove => format!("Remove {}", describe(graph, targets)),
            Self::Mirror => format!("Mirror {}", describe(graph, targets)),
            Self::ResetPose => "Reset Pose".to_owned(),
            Self::ResetSelected => format!("Reset {}", describe(graph, targets)),
            Self::SetRestPose => "Set Rest Pose".to_owned(),
            Self::SavePose => "Save a pose".to_owned(),
            Self::TakePose(_, pose) => format!("Take the pose {}", pose.name),
            Self::UpdatePose(_) => "Update a pose".to_owned(),
            Self::RenamePose(..) => "Rename a pose".to_owned(),
            Self::DeletePose(_) => "Delete a pose".to_owned(),
        }
    }

    fn acts_on_selection(&self) -> bool {
        matches!(self, Self::Remove | Self::Mirror | Self::ResetSelected)
    }

    fn available(&self, tab: &Tab, _: &Edit) -> Result<(), Reason> {
        let are_joints = || {
            !tab.selection().is_empty() && selected(tab).all(|placed| placed.node.joint().is_some())
        };
        match self {
            Self::Add(_) => Ok(()),
            Self::ResetSelected => require(are_joints(), "Select a joint"),
            Self::Remove | Self::Mirror => {
                require(are_joints(), "Select a joint")?;
                require(
                    tab.selection()
                        .iter()
                        .all(|address| address.own().is_some()),
                    "Open the linked file, or unpack it, to change its skeleton",
                )
            }
            _ => require(tab.node_index().has_joints(), NO_RIG),
        }
    }
}

/// The joints of the skeletons that a selection holds or is part of, or else all that there are.
fn skeleton(graph: &Graph, targets: &Selection) -> Vec<Address> {
    let is_joint = |&slot: &Slot| graph[slot].node.joint().is_some();
    let tops = targets
        .iter()
        .filter_map(|address| graph.find(address))
        .map(|slot| skeleton_top(graph, slot));
    let mut joints = Vec::from_iter(tops.flat_map(|top| graph.subtree(top)).filter(is_joint));
    if joints.is_empty() {
        joints.extend(graph.subtree(Slot::ROOT).filter(is_joint));
    }
    joints.sort_by_key(|&slot| graph[slot].rank);
    joints.dedup();
    joints
        .into_iter()
        .filter(|&slot| !graph[slot].locked)
        .map(|slot| graph[slot].address.clone())
        .collect()
}

/// The outermost joint above a node, or the node itself if there is none.
pub fn skeleton_top(graph: &Graph, slot: Slot) -> Slot {
    graph
        .ancestors(slot)
        .filter(|&above| graph[above].node.joint().is_some())
        .last()
        .unwrap_or(slot)
}

fn pose(tx: &Transaction, id: ResourceId) -> Result<Clip, EditError> {
    match tx.resource(id) {
        Some(Resource::Clip(clip)) => Ok(Clip::clone(clip)),
        _ => Err(EditError::Gone),
    }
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

/// The joint takes the part's place in the tree, in space and in its clips, so nothing moves.
fn give_joint(tx: &mut Transaction, part: NodeId, node: &Node) -> Result<NodeId, EditError> {
    let address = Address::from(part);
    let is_animated = tx
        .clips_of(&Address::root())
        .flat_map(|clip| &clip.tracks)
        .any(|track| track.target == address);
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
    tx.retarget_clips(|target| (*target == address).then(|| id.into()));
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
    if let Some(heir) = tx.parent_joint(&id.into()).and_then(|parent| parent.own()) {
        hand_over_weights(tx, id, heir)?;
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

const NO_RIG: Reason = "There are no joints here";

impl From<RigEdit> for Command {
    fn from(edit: RigEdit) -> Self {
        Self::Edit(edit.into())
    }
}
