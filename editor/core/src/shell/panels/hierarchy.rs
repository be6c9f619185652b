//! The tree of nodes, from back to front.

use maquette_draw::Icon;
use maquette_scene::{Address, NodeId, Placed, Position, Selection, Value, Workspace};
use maquette_ui::{
    Density, DropPlace, Label, List, ListEvent, ListRow, PushButton, Slot, Style, TextField, Ui,
};

use crate::{
    features::{
        level::panels::groups::{GroupsView, groups_ui},
        puzzle::{mode::TileMode, panels::puzzle::levels_ui, state::TileModeState},
    },
    workbench::{
        Workbench,
        commands::{Command, Select, ViewCommand},
        edits::Edit,
        outline::{Row, TreeView},
        tab::Tab,
        tooling::Grouping,
        units::grouped,
        widgets::{
            controls::{action_button, advice, filter_bar, node_icon, well},
            menus::{entries_ui, selection_menu_ui},
            picking::Picking,
        },
    },
};

pub const MENU: &str = "hierarchy";

#[derive(Default)]
pub struct HierarchyView {
    picking: Picking,
    groups: GroupsView,
}

pub fn hierarchy_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut HierarchyView,
    out: &mut Vec<Command>,
) {
    let (theme, is_level) = (ui.theme(), tab.tooling.workspace == Workspace::Level);
    ui.group(
        "Hierarchy",
        Style::column().fill().background(theme.colors.background),
        |ui| {
            levels_ui(ui, tab, out);
            filter_bar(ui, |ui| {
                if tab.tooling.is_character() {
                    well(ui, "views", |ui| {
                        for (name, title) in [
                            ("character.list_joints", "Joints"),
                            ("character.list_parts", "Mesh Parts"),
                        ] {
                            action_button(
                                ui,
                                bench,
                                bench.registry.named(name),
                                PushButton::new(title).flat().small(),
                                out,
                            );
                        }
                    });
                }
                let filter = TextField::new("Filter", tab.outline.filter())
                    .placeholder("Filter")
                    .icon(Icon::Search);
                ui.row("filter", |ui| {
                    out.extend(filter.show(ui).changed.map(Command::Filter));
                    if is_level {
                        ui.menu_button("Group By", tab.tooling.grouping.title(), |ui| {
                            entries_ui(ui, bench, bench.registry.submenu("Group By"), out)
                        });
                    }
                });
            });
            if is_level && tab.tooling.grouping != Grouping::Folder {
                return groups_ui(ui, bench, tab, &mut view.groups, out);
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
                    ui.open_context_menu(MENU, at);
                }
                Some(event) => out.extend(respond(tab, event, &mut view.picking)),
                None => {}
            }
        },
    );
    ui.context_menu(MENU, |ui| {
        if tab.selection().is_empty() {
            entries_ui(ui, bench, bench.registry.submenu("Add"), out);
        } else {
            selection_menu_ui(ui, bench, out);
        }
    });
}

pub fn row_ui(ui: &mut Ui, slot: &mut Slot, tab: &Tab, row: Row, out: &mut Vec<Command>) {
    let placed = &tab.graph()[row.slot];
    let Placed { address, node, .. } = placed;
    let (icon, color) = node_icon(ui, node);
    let (is_renaming, is_hovered) = (
        tab.outline.renaming.as_ref() == Some(address),
        slot.is_hovered(),
    );
    let set = |key, value| Command::EditNodes(Selection::from(address), Edit::set(key, value));
    let above = tab
        .graph()
        .ancestors(row.slot)
        .map(|above| &tab.graph()[above].node);
    let carrier = above
        .take_while(|_| tab.outline.view() == TreeView::Parts)
        .find(|node| node.joint().is_some());
    let suffix = node
        .joint()
        .map(|joint| joint.kind.name())
        .or(carrier.map(|joint| joint.name.as_str()));
    let label = suffix.map_or_else(
        || node.name.clone(),
        |suffix| format!("{} ({suffix})", node.name),
    );
    let list_row = ListRow::new((tab.id, address), &label)
        .depth(row.depth)
        .expanded(row.expanded)
        .icon(
            icon,
            if placed.visible {
                color
            } else {
                color.faded(0.45)
            },
        )
        .selected(
            tab.selection().contains(address)
                || tab.tooling.mode.is::<TileMode>()
                    && tab.state::<TileModeState>().layer.as_ref() == Some(address),
        )
        .muted(!placed.visible)
        .shows_label(!is_renaming)
        .accepts_children(true);
    list_row.show(ui, slot, |ui| {
        if is_renaming {
            let response = TextField::new("New name", &node.name).autofocus().show(ui);
            let name = response.committed.filter(|name| !name.trim().is_empty());
            out.extend(name.map(|name| set("name", Value::Text(name.trim().to_owned()))));
            return out.extend(response.finished.then_some(Command::EndRename));
        }
        if row.expanded == Some(false) {
            Label::new(&grouped(tab.graph().children(row.slot).len()))
                .muted()
                .show(ui);
        }
        ui.spacer();
        // A finger cannot hover.
        if node.locked
            || is_hovered
            || ui.theme().density == Density::Touch && tab.selection().contains(address)
        {
            let (icon, verb) = if node.locked {
                (Icon::Lock, "Unlock")
            } else {
                (Icon::LockOpen, "Lock")
            };
            out.extend(
                switch_ui(ui, icon, verb, &node.name, node.locked)
                    .then(|| set("locked", Value::Bool(!node.locked))),
            );
        }
        let (icon, verb) = if node.visible {
            (Icon::Eye, "Hide")
        } else {
            (Icon::EyeOff, "Show")
        };
        out.extend(
            switch_ui(ui, icon, verb, &node.name, !node.visible)
                .then(|| set("visible", Value::Bool(!node.visible))),
        );
    });
}

/// A quiet button at the end of a row, which stands out only in its unusual state.
pub fn switch_ui(ui: &mut Ui, icon: Icon, verb: &str, name: &str, is_unusual: bool) -> bool {
    let colors = &ui.theme().colors;
    let color = if is_unusual {
        colors.text
    } else {
        colors.text_disabled
    };
    PushButton::icon_only(icon, &format!("{verb} {name}"))
        .small()
        .color(color)
        .show(ui)
        .clicked()
}

fn respond(tab: &Tab, event: ListEvent, picking: &mut Picking) -> Option<Command> {
    let (graph, rows) = (tab.graph(), tab.outline.rows());
    Some(match event {
        ListEvent::Clicked { row, modifiers } | ListEvent::Moved { row, modifiers } => picking
            .pick(tab.selection(), row, modifiers, rows.len(), |row| {
                Some(address(tab, row))
            })
            .into(),
        ListEvent::Activated(_) => ViewCommand::FrameSelection.into(),
        ListEvent::ClickedBlank => Select::None.into(),
        ListEvent::Expand(row) => Command::Expand(address(tab, row).clone(), true),
        ListEvent::Collapse(row) if rows[row].expanded == Some(true) => {
            Command::Expand(address(tab, row).clone(), false)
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
            Command::EditNodes(nodes, drop_edit(tab, target))
        }
        ListEvent::ContextMenu { .. } => return None,
    })
}

fn drop_edit(tab: &Tab, target: Option<(usize, DropPlace)>) -> Edit {
    let Some((row, place)) = target else {
        return Edit::Reparent(Position::LastIn(NodeId::ROOT));
    };
    let address = address(tab, row);
    // Nothing can go between the parts of a linked file, but it can hang from one.
    let Some(id) = address.own() else {
        return Edit::Hang(address.clone());
    };
    Edit::Reparent(match place {
        DropPlace::Before => Position::Before(id),
        DropPlace::Into => Position::LastIn(id),
        DropPlace::After if tab.outline.rows()[row].expanded == Some(true) => Position::FirstIn(id),
        DropPlace::After => Position::After(id),
    })
}

fn address(tab: &Tab, row: usize) -> &Address {
    &tab.graph()[tab.outline.rows()[row].slot].address
}
