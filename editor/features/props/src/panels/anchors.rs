//! The inspector in Attach mode: the anchors, and the fields of the selected one.

use maquette_draw::Icon;
use maquette_scene::{Workspace, sample_name};
use maquette_ui::{List, ListEvent, ListRow, MenuItem, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    assets::{Assets, ListAssets, asset_folder, listing::AssetKind},
    command::{AnyCommand, Command},
    commands::{hierarchy::BeginRename, select::Select, steps::edit_nodes},
    edit::describe,
    edits::structure::Delete,
    node_index::is_anchor,
    properties::Property,
    tab::Tab,
    widgets::{
        controls::{advice, buttons, labelled},
        fields::rows_ui,
        menus::item_ui,
    },
};

use crate::commands::anchors::{AddAnchor, AnchorHost, HoldProp};

const MOST_ROWS: usize = 8;
/// The most of the folder's props that the menu lists.
const MOST_PROPS: usize = 16;

pub fn anchors_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let graph = tab.graph();
    let mut selected = tab
        .selection()
        .iter()
        .filter_map(|address| graph.find(address));
    let has_anchor = !tab.selection().is_empty() && selected.all(|slot| is_anchor(&graph[slot]));
    ui.section("Anchors", |ui| {
        list_ui(ui, tab, out);
        buttons(ui, "actions", |ui| {
            let none = (!has_anchor).then_some("Select an anchor");
            let adds_to_object = !has_anchor
                && !tab.selection().is_empty()
                && tab.document().workspace() != Workspace::Prop;
            let host = if adds_to_object {
                AnchorHost::Selected
            } else {
                AnchorHost::Document
            };
            for (button, command) in [
                (
                    PushButton::new("Add Anchor").icon(Icon::Plus),
                    AddAnchor(host, None).into(),
                ),
                (
                    PushButton::new("Rename").shortcut("F2").disabled(none),
                    BeginRename.into(),
                ),
                (
                    PushButton::new("Delete").shortcut("Delete").disabled(none),
                    Delete.into(),
                ),
            ] {
                out.extend(button.show(ui).clicked().then_some(command));
            }
        });
    });
    if !has_anchor {
        return advice(
            ui,
            "An anchor marks where a thing is held or joined. Select one to edit it.",
        );
    }
    if HoldProp(None).available(bench).is_ok() {
        ui.section("Holding", |ui| holding_ui(ui, bench, tab, out));
    }
    let is_flat = tab.camera().is_plan();
    let belongs = |property: &&Property| match property.key.as_str() {
        "position.z" | "rotation.x" | "rotation.y" => !is_flat,
        key => key.starts_with("position") || key == "rotation.z" || property.section == "Anchor",
    };
    ui.section(&describe(graph, tab.selection()), |ui| {
        rows_ui(
            ui,
            tab,
            &Vec::from_iter(tab.common().properties.iter().filter(belongs)),
            out,
        );
    });
}

/// Shows what the selected socket holds, with a menu of the props that it could hold.
fn holding_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let graph = tab.graph();
    let held = tab
        .only_selected()
        .and_then(|socket| graph.children(socket).next())
        .map(|slot| &graph[slot]);
    if !bench.state::<Assets>().has_listed(asset_folder(bench)) {
        out.push(ListAssets.into());
    }
    labelled(ui, "Prop", |ui| {
        ui.menu_button(
            "Held prop",
            held.map_or("Nothing", |held| &held.node.name),
            |ui| {
                let props = bench
                    .state::<Assets>()
                    .assets()
                    .iter()
                    .filter(|asset| asset.kind == AssetKind::Prop);
                let (samples, files): (Vec<_>, Vec<_>) =
                    props.partition(|asset| sample_name(&asset.path).is_some());
                for asset in files.into_iter().take(MOST_PROPS).chain(samples) {
                    out.extend(
                        MenuItem::new(&asset.name)
                            .show(ui)
                            .then(|| HoldProp(Some(asset.path.clone())).into()),
                    );
                }
                ui.separator();
                item_ui(ui, bench, bench.registry.named("attach.hold"), out);
            },
        );
        if let Some(held) = held
            && PushButton::icon_only(Icon::X, "Remove the held prop")
                .small()
                .show(ui)
                .clicked()
        {
            out.push(edit_nodes(held.address.clone(), Delete));
        }
    });
}

fn list_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (graph, theme) = (tab.graph(), ui.theme());
    let anchors = Vec::from_iter(
        tab.node_index()
            .anchors(graph)
            .into_iter()
            .map(|slot| &graph[slot]),
    );
    let cursor = anchors
        .iter()
        .position(|anchor| Some(&anchor.address) == tab.selection().active());
    let style = Style::column()
        .fill_width()
        .height(theme.row_height() * anchors.len().min(MOST_ROWS) as f32);
    let event = List::new("Anchor list", anchors.len())
        .style(style)
        .cursor(cursor)
        .reveal(cursor)
        .show(ui, |ui, slot| {
            let anchor = anchors[slot.index()];
            let row = ListRow::new(&anchor.address, &anchor.node.name)
                .icon(Icon::Anchor, theme.colors.icon_entity);
            row.selected(tab.selection().contains(&anchor.address))
                .show(ui, slot, |ui| {
                    if let Some(parent) = anchor
                        .parent
                        .filter(|&parent| graph[parent].parent.is_some())
                    {
                        maquette_ui::Label::new(&graph[parent].node.name)
                            .small()
                            .show(ui);
                    }
                });
        });
    match event {
        Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) => {
            out.push(Select::Only(anchors[row].address.clone().into()).into());
        }
        Some(ListEvent::Activated(_)) => out.push(BeginRename.into()),
        _ => {}
    }
}
