//! What the inspector says of a room: its model, and the rooms that it is linked to.

use std::collections::BTreeSet;

use maquette_scene::{Kind, Resource, Slot};
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    command::AnyCommand,
    commands::select::Select,
    files::paths::file_name,
    tab::Tab,
    widgets::controls::{buttons, fact, labelled},
};

use crate::rooms::index::room_plan;

/// The most rooms that are listed. The Visibility panel has them all.
const MOST_LISTED: usize = 12;

pub fn room_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let plan = room_plan(tab);
    let Some((slot, room)) = tab
        .only_selected()
        .and_then(|slot| Some((slot, plan.room(tab.graph()[slot].address.own()?)?)))
    else {
        return;
    };
    fact(
        ui,
        "Model",
        &model_of(tab, slot).unwrap_or_else(|| "Its own meshes".to_owned()),
    );
    for (label, ids) in [
        ("Joined to", &BTreeSet::from_iter(plan.neighbours(room.id))),
        ("Sees", &room.sees),
    ] {
        let others = Vec::from_iter(ids.iter().filter_map(|&id| plan.room(id)));
        if others.is_empty() {
            fact(ui, label, "No room");
            continue;
        }
        labelled(ui, label, |ui| {
            buttons(ui, label, |ui| {
                for other in others.iter().take(MOST_LISTED) {
                    let button = PushButton::new(&other.name).small().show(ui);
                    out.extend(
                        button
                            .clicked()
                            .then(|| Select::Only([other.id.into()].into_iter().collect()).into()),
                    );
                }
                if others.len() > MOST_LISTED {
                    ui.label(&format!("and {} more", others.len() - MOST_LISTED));
                }
            })
        });
    }
}

/// The name of the linked file that is a room, or else of the first one in it.
fn model_of(tab: &Tab, room: Slot) -> Option<String> {
    let graph = tab.graph();
    [room]
        .into_iter()
        .chain(graph.children(room))
        .find_map(|slot| {
            let Kind::Instance(instance) = &graph[slot].node.kind else {
                return None;
            };
            match tab
                .document()
                .resource_for(&graph[slot].address, instance.prefab())?
            {
                Resource::Prefab(file) => Some(file_name(&file.path.with_extension(""))),
                _ => None,
            }
        })
}
