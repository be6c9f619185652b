//! The inspector's sections for skeletons: a joint's place in its chain, and poses.

pub mod clips;

use maquette_draw::Icon;
use maquette_scene::{Address, Placed, Slot};
use maquette_ui::{Label, PushButton, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::select::Select,
    edit::AnyEdit,
    edits::structure::Hang,
    tab::Tab,
    units::counted,
    widgets::controls::{action_row, buttons, fact, labelled},
};

use super::preview::Pose;
use crate::{
    edits::poses::{DeletePose, RenamePose, TakePose, UpdatePose},
    preview::{playlist_of, poses_of},
};

/// Shows the parent joint of the one selected node and, if that is a joint, its child joints.
pub fn family_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (graph, Some(slot)) = (tab.graph(), tab.only_selected()) else {
        return;
    };
    let is_joint = |&slot: &Slot| graph[slot].node.joint().is_some();
    let parent = graph.ancestors(slot).find(is_joint);
    if graph[slot].address.own().is_some() {
        let is_apart =
            |&other: &Slot| other != slot && graph.ancestors(other).all(|above| above != slot);
        let mut choices = Vec::from_iter(tab.node_index().joints().filter(is_apart));
        choices.sort_by_key(|&other| graph[other].rank);
        let names = Vec::from_iter(
            ["None"]
                .into_iter()
                .chain(choices.iter().map(|&other| &*graph[other].node.name)),
        );
        let chosen = choices
            .iter()
            .position(|&other| Some(other) == parent)
            .map_or(0, |index| index + 1);
        labelled(ui, "Parent", |ui| {
            let address = |index: usize| {
                index.checked_sub(1).map_or(Address::root(), |index| {
                    graph[choices[index]].address.clone()
                })
            };
            out.extend(
                ui.drop_down("Parent", &names, Some(chosen))
                    .map(|index| Hang(address(index)).into()),
            );
        });
    } else {
        labelled(ui, "Parent", |ui| {
            links_ui(ui, parent.iter().map(|&parent| &graph[parent]), out)
        });
    }
    if is_joint(&slot) {
        labelled(ui, "Child", |ui| {
            links_ui(
                ui,
                graph
                    .children(slot)
                    .filter(is_joint)
                    .map(|child| &graph[child]),
                out,
            )
        });
    }
}

pub fn poses_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.section("Poses", |ui| {
        action_row(
            ui,
            bench,
            &["character.reset_pose", "character.save_pose"],
            out,
        );
        for Pose {
            id: own,
            holder,
            clip: pose,
        } in poses_of(tab)
        {
            let mut send = |edit: AnyEdit| out.push(edit.into());
            ui.row((&holder, own, &pose.name), |ui| {
                let press = |ui: &mut Ui, icon, verb| {
                    PushButton::icon_only(icon, &format!("{verb} {}", pose.name))
                        .small()
                        .show(ui)
                        .clicked()
                };
                let label = format!("Take {}", pose.name);
                let take = if own.is_some() {
                    PushButton::icon_only(Icon::PersonStanding, &label)
                } else {
                    PushButton::new(&pose.name)
                        .icon(Icon::PersonStanding)
                        .flat()
                };
                if take.small().show(ui).clicked() {
                    send(TakePose(holder.clone(), pose.clone()).into());
                }
                let Some(id) = own else { return };
                let name = TextField::new(&format!("Name of {}", pose.name), &pose.name)
                    .show(ui)
                    .committed;
                name.filter(|name| !name.trim().is_empty())
                    .into_iter()
                    .for_each(|name| send(RenamePose(id, name).into()));
                if press(ui, Icon::Save, "Store the present pose as") {
                    send(UpdatePose(id).into());
                }
                if press(ui, Icon::Trash2, "Delete") {
                    send(DeletePose(id).into());
                }
            });
        }
        let clips = playlist_of(tab).len();
        if clips > 0 && tab.tooling.is_character() {
            fact(
                ui,
                "Animation",
                &format!(
                    "{}, played and edited in Animate mode",
                    counted(clips, "clip")
                ),
            );
        }
    });
}

/// Shows a button for each node, which selects it.
fn links_ui<'a>(ui: &mut Ui, nodes: impl Iterator<Item = &'a Placed>, out: &mut Vec<AnyCommand>) {
    let mut nodes = nodes.peekable();
    if nodes.peek().is_none() {
        Label::new("None").muted().show(ui);
        return;
    }
    buttons(ui, "links", |ui| {
        for Placed { address, node, .. } in nodes {
            if PushButton::new(&node.name)
                .icon(Icon::Bone)
                .small()
                .show(ui)
                .clicked()
            {
                out.push(Select::Only(address.into()).into());
            }
        }
    });
}
