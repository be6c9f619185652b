//! A node's row in the hierarchy.

use maquette_draw::Icon;
use maquette_scene::{Placed, Selection, Value};
use maquette_ui::{Density, Label, ListRow, PushButton, Slot, TextField, Ui};

use crate::{
    command::AnyCommand,
    commands::{hierarchy::EndRename, steps::edit_nodes},
    edits::fields::SetField,
    outline::{Row, TreeView},
    tab::Tab,
    units::grouped,
    widgets::controls::node_icon,
};

/// The key of the hierarchy's context menu.
pub const HIERARCHY_MENU: &str = "hierarchy";

pub fn row_ui(ui: &mut Ui, slot: &mut Slot, tab: &Tab, row: Row, out: &mut Vec<AnyCommand>) {
    let placed = &tab.graph()[row.slot];
    let Placed { address, node, .. } = placed;
    let (icon, color) = node_icon(ui, node);
    let (is_renaming, is_hovered) = (
        tab.outline.renaming.as_ref() == Some(address),
        slot.is_hovered(),
    );
    let set = |key, value| edit_nodes(Selection::from(address), SetField::new(key, value));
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
        .selected(tab.selection().contains(address) || tab.tooling.mode.works_in(tab, address))
        .muted(!placed.visible)
        .shows_label(!is_renaming)
        .accepts_children(true);
    list_row.show(ui, slot, |ui| {
        if is_renaming {
            let response = TextField::new("New name", &node.name).autofocus().show(ui);
            let name = response.committed.filter(|name| !name.trim().is_empty());
            out.extend(name.map(|name| set("name", Value::Text(name.trim().to_owned()))));
            return out.extend(response.finished.then(|| EndRename.into()));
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

/// Shows a faint button at the end of a row, which stands out only in its unusual state. Returns
/// whether it was clicked.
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
