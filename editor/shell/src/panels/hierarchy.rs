//! The tree of nodes, from back to front.

use maquette_draw::Icon;
use maquette_scene::{Address, NodeId, Position, Selection, Workspace};
use maquette_ui::{DropPlace, List, ListEvent, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{
        camera::OpenSelection,
        hierarchy::{Expand, FilterHierarchy},
        select::{Select, SelectNone},
        steps::edit_nodes,
    },
    edit::AnyEdit,
    edits::structure::{Hang, Reparent},
    outline::TreeView,
    panels::{Region, sections_ui},
    tab::Tab,
    tooling::Grouping,
    widgets::{
        controls::{advice, filter_bar},
        menus::{entries_ui, selection_menu_ui},
        node_rows::{HIERARCHY_MENU, row_ui},
        picking::Picking,
    },
};

pub fn hierarchy_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (theme, is_level) = (ui.theme(), tab.tooling.workspace == Workspace::Level);
    ui.group(
        "Hierarchy",
        Style::column().fill().background(theme.colors.background),
        |ui| {
            sections_ui(ui, Region::AboveHierarchy, bench, tab, out);
            filter_bar(ui, |ui| {
                sections_ui(ui, Region::HierarchyFilter, bench, tab, out);
                let filter = TextField::new("Filter", tab.outline.filter())
                    .placeholder("Filter")
                    .icon(Icon::Search);
                ui.row("filter", |ui| {
                    out.extend(
                        filter
                            .show(ui)
                            .changed
                            .map(|text| FilterHierarchy(text).into()),
                    );
                    if is_level {
                        ui.menu_button("Group By", tab.tooling.grouping.title(), |ui| {
                            entries_ui(ui, bench, bench.registry.submenu("Group By"), out)
                        });
                    }
                });
            });
            if is_level && tab.tooling.grouping != Grouping::Folder {
                return sections_ui(ui, Region::HierarchyGroups, bench, tab, out);
            }
            let rows = tab.outline.rows();
            if rows.is_empty() {
                advice(
                    ui,
                    match tab.outline.view() {
                        _ if !tab.outline.filter().trim().is_empty() => "No name has that in it.",
                        TreeView::Joints => {
                            "No joints yet. Take the Joint tool (J) and click in the viewport."
                        }
                        _ => "Nothing here yet. Start with the Add menu.",
                    },
                );
            }
            let cursor = tab
                .selection()
                .active()
                .and_then(|active| tab.outline.row_of(tab.graph(), active));
            let list = List::tree("Nodes", rows.len())
                .cursor(cursor)
                .reveal(tab.outline.row_to_reveal())
                .draggable();
            match list.show(ui, |ui, slot| {
                row_ui(ui, slot, tab, rows[slot.index()], out)
            }) {
                Some(ListEvent::ContextMenu { row, at }) => {
                    let clicked = row.map(|row| address(tab, row));
                    if !clicked.is_some_and(|clicked| tab.selection().contains(clicked)) {
                        out.push(Select::Only(clicked.into_iter().cloned().collect()).into());
                    }
                    ui.open_context_menu(HIERARCHY_MENU, at);
                }
                Some(event) => out.extend(respond(tab, event, &mut bench.view_state())),
                None => {}
            }
        },
    );
    ui.context_menu(HIERARCHY_MENU, |ui| {
        if tab.selection().is_empty() {
            entries_ui(ui, bench, bench.registry.submenu("Add"), out);
        } else {
            selection_menu_ui(ui, bench, out);
        }
    });
}

fn respond(tab: &Tab, event: ListEvent, picking: &mut Picking) -> Option<AnyCommand> {
    let (graph, rows) = (tab.graph(), tab.outline.rows());
    Some(match event {
        ListEvent::Clicked { row, modifiers } | ListEvent::Moved { row, modifiers } => picking
            .pick(tab.selection(), row, modifiers, rows.len(), |row| {
                Some(address(tab, row))
            })
            .into(),
        ListEvent::Activated(_) => OpenSelection.into(),
        ListEvent::ClickedBlank => SelectNone.into(),
        ListEvent::Expand(row) => Expand(address(tab, row).clone(), true).into(),
        ListEvent::Collapse(row) if rows[row].expanded == Some(true) => {
            Expand(address(tab, row).clone(), false).into()
        }
        ListEvent::Collapse(row) => {
            let parent = graph[rows[row].slot]
                .parent
                .filter(|_| rows[row].depth > 0)?;
            Select::Only(Selection::from(&graph[parent].address)).into()
        }
        ListEvent::Dropped { row, target } => {
            let dragged = address(tab, row);
            let nodes = if tab.selection().contains(dragged) {
                tab.selection().clone()
            } else {
                Selection::from(dragged)
            };
            edit_nodes(nodes, drop_edit(tab, target))
        }
        ListEvent::ContextMenu { .. } | ListEvent::Deleted(_) => return None,
    })
}

fn drop_edit(tab: &Tab, target: Option<(usize, DropPlace)>) -> AnyEdit {
    let Some((row, place)) = target else {
        return Reparent(Position::LastIn(NodeId::ROOT)).into();
    };
    let address = address(tab, row);
    // Nothing can go between the parts of a linked file, but a node can become the child of one.
    let Some(id) = address.own() else {
        return Hang(address.clone()).into();
    };
    Reparent(match place {
        DropPlace::Before => Position::Before(id),
        DropPlace::Into => Position::LastIn(id),
        DropPlace::After if tab.outline.rows()[row].expanded == Some(true) => Position::FirstIn(id),
        DropPlace::After => Position::After(id),
    })
    .into()
}

fn address(tab: &Tab, row: usize) -> &Address {
    &tab.graph()[tab.outline.rows()[row].slot].address
}
