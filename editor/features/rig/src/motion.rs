//! Keeps clips right through edits to the nodes that they move.

use std::cell::RefCell;

use maquette_animation::{Cause, adjust_clips, carry_keys};
use maquette_geom::Transform;
use maquette_scene::{Address, JointKind, Transaction};
use maquette_ui::Severity;
use maquette_workbench::{
    Workbench,
    edits::transform::MoveCopy,
    hooks::{Edited, Editing},
};

use crate::{
    edits::{
        MirrorJoints,
        poses::{SetRestPose, TakePose},
    },
    state::RigState,
};

/// The joints whose limits gave way in the latest edit, until the user has been told.
#[derive(Default)]
pub struct Loosened(RefCell<Vec<Address>>);

/// Makes an edit through `apply`, and adjusts the clips to it. `moves_rest` is whether it moves rest poses.
pub fn keeping_motion(
    tx: &mut Transaction,
    editing: Editing,
    moves_rest: bool,
    apply: impl FnOnce(&mut Transaction) -> Edited,
) -> Edited {
    let edit = editing.edit;
    if tx.clips().next().is_none() || edit.is::<TakePose>() {
        return apply(tx);
    }
    let cause = match () {
        () if edit.is::<MirrorJoints>() => Cause::Mirroring,
        () if moves_rest || edit.is::<SetRestPose>() => Cause::Rigging,
        () => Cause::Arranging,
    };
    let (selection, replaced) = tx.recording(apply);
    let selection = selection?;
    let loosened = adjust_clips(
        tx,
        &replaced,
        cause,
        editing.states.get::<RigState>().keeps_motion,
    )?;
    editing.states.get::<Loosened>().replace(loosened);
    // A copy is made and moved in one edit, so there is no earlier place to compare with.
    if let Some(&MoveCopy(offset)) = edit.downcast() {
        for copy in selection.iter().flat_map(|copies| copies.iter()) {
            let offset = tx
                .world_from_parent(copy)
                .inverse()
                .transform_vector3(offset);
            carry_keys(tx, copy, Transform::IDENTITY, Transform::at(offset));
        }
    }
    Ok(selection)
}

/// Tells the user of any joints that a finished step has loosened.
pub fn report_loosened(bench: &mut Workbench) {
    let Some(tab) = bench.tab().filter(|tab| !tab.is_revising()) else {
        return;
    };
    let joints = tab.state::<Loosened>().replace(Vec::new());
    let Some(first) = joints
        .first()
        .and_then(|joint| tab.document().resolve(joint))
    else {
        return;
    };
    let is_free = first
        .joint()
        .is_some_and(|joint| joint.kind == JointKind::Free);
    let change = match (joints.len(), is_free) {
        (1, true) => format!("“{}” is now a Free joint", first.name),
        (1, false) => format!("“{}” now has wider limits", first.name),
        (count, _) => format!("{count} joints now have wider limits or are Free"),
    };
    let message = format!(
        "{change}, so that the clips play as before. Character > Keep Motion turns this off"
    );
    bench.toast(Severity::Info, message);
}

impl Loosened {
    pub fn replace(&self, joints: Vec<Address>) -> Vec<Address> {
        self.0.replace(joints)
    }
}
