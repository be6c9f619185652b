//! Edits to a skeleton's pose, and to its named poses.

use std::sync::Arc;

use maquette_draw::Icon;
use maquette_scene::{
    Address, Clip, EditError, Graph, Resource, ResourceId, Selection, Slot, Transaction,
};
use maquette_workbench::{
    edit::{Applied, Edit, describe},
    error::{Reason, require},
    menus::{Action, NamedCommand},
    tab::Tab,
};
use serde::{Deserialize, Serialize};

use super::has_selected_joints;
use crate::edits::skeleton_top;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResetJoints;

impl NamedCommand for ResetJoints {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("character.reset_joint", "Reset Joint", Self)
                .icon(Icon::RotateCcw)
                .keys("Alt+R"),
        ]
    }
}

impl Edit for ResetJoints {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_selected_joints(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, targets: &Selection) -> Applied {
        targets.iter().try_for_each(|joint| tx.reset_pose(joint))?;
        Ok(None)
    }

    fn title(&self, graph: &Graph, targets: &Selection) -> String {
        format!("Reset {}", describe(graph, targets))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResetPose;

impl NamedCommand for ResetPose {
    fn actions() -> Vec<Action> {
        vec![
            Action::new("character.reset_pose", "Reset Pose", Self)
                .icon(Icon::PersonStanding)
                .keys("Alt+Shift+R"),
        ]
    }
}

impl Edit for ResetPose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for joint in skeleton(graph, targets) {
            tx.reset_pose(&joint)?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Reset Pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SetRestPose;

impl NamedCommand for SetRestPose {
    fn actions() -> Vec<Action> {
        vec![Action::new("character.set_rest_pose", "Set Rest Pose", Self).icon(Icon::Pin)]
    }
}

impl Edit for SetRestPose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        for joint in skeleton(graph, targets) {
            tx.set_rest_pose(&joint)?;
        }
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Set Rest Pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavePose;

impl NamedCommand for SavePose {
    fn actions() -> Vec<Action> {
        vec![Action::new("character.save_pose", "Save Pose", Self).icon(Icon::Plus)]
    }
}

impl Edit for SavePose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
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
        tx.add_resource(Clip::of_pose(&name, tx, &skeleton(graph, targets)).into());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Save a pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Applies a named pose that belongs to an instance, or to the root.
#[derive(Clone, Debug, PartialEq)]
pub struct TakePose(pub Address, pub Arc<Clip>);

impl Edit for TakePose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.play(&self.0, &self.1, 0.0)?;
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        format!("Take the pose {}", self.1.name)
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

/// Replaces a named pose with the present one.
#[derive(Clone, Debug, PartialEq)]
pub struct UpdatePose(pub ResourceId);

impl Edit for UpdatePose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, graph: &Graph, targets: &Selection) -> Applied {
        let clip = Clip::of_pose(&pose(tx, self.0)?.name, tx, &skeleton(graph, targets));
        tx.set_resource(self.0, clip.into());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Update a pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct RenamePose(pub ResourceId, pub String);

impl Edit for RenamePose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        let clip = Clip {
            name: self.1.clone(),
            ..pose(tx, self.0)?
        };
        tx.set_resource(self.0, clip.into());
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Rename a pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct DeletePose(pub ResourceId);

impl Edit for DeletePose {
    fn can_apply(&self, tab: &Tab) -> Result<(), Reason> {
        has_rig(tab)
    }

    fn apply(&self, tx: &mut Transaction, _: &Graph, _: &Selection) -> Applied {
        tx.remove_resource(self.0);
        Ok(None)
    }

    fn title(&self, _: &Graph, _: &Selection) -> String {
        "Delete a pose".to_owned()
    }

    fn acts_on_selection(&self) -> bool {
        false
    }
}

fn has_rig(tab: &Tab) -> Result<(), Reason> {
    require(tab.node_index().has_joints(), "There are no joints here")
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

fn pose(tx: &Transaction, id: ResourceId) -> Result<Clip, EditError> {
    match tx.resource(id) {
        Some(Resource::Clip(clip)) => Ok(Clip::clone(clip)),
        _ => Err(EditError::Gone),
    }
}
