//! The Versions panel: the list of versions, and beside it how the document differs from the chosen one.

use maquette_draw::Icon;
use maquette_scene::Address;
use maquette_ui::{Label, List, ListEvent, ListRow, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::{AnyCommand, Command},
    commands::select::Select,
    docking::panel::Panel,
    tab::Tab,
    widgets::controls::{action_row, advice, buttons, filter_bar},
};

use crate::{
    Change, Subject,
    commands::{Request, TabVersions},
    comparison::{Comparison, VersionPreview, color_of},
};

pub const PANEL: Panel = Panel("Versions");

pub fn versions_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let state = tab.state::<TabVersions>();
    ui.group("columns", Style::row().fill(), |ui| {
        ui.group("versions", Style::column().fill(), |ui| {
            filter_bar(ui, |ui| action_row(ui, bench, &["versions.name"], out));
            list_ui(ui, state, out);
        });
        ui.group("differences", Style::column().fill(), |ui| {
            match &state.comparison {
                Some(comparison) => comparison_ui(ui, bench, tab, comparison, out),
                None if state.versions.is_empty() => {
                    advice(ui, "Each save is kept here as a version.")
                }
                None => advice(ui, "Choose a version to see what has changed since."),
            }
        });
    });
}

fn list_ui(ui: &mut Ui, state: &TabVersions, out: &mut Vec<AnyCommand>) {
    let compared = state
        .comparison
        .as_ref()
        .map(|comparison| &comparison.version);
    let chosen = state
        .versions
        .iter()
        .position(|version| Some(version) == compared);
    let event = List::new("Version list", state.versions.len())
        .cursor(chosen)
        .show(ui, |ui, slot| {
            let (index, colors) = (slot.index(), &ui.theme().colors);
            let version = &state.versions[index];
            let (icon, color, details) = match version.name {
                Some(_) => (
                    Icon::Bookmark,
                    colors.accent,
                    format!("{} · {}", version.when(), version.author),
                ),
                None => (Icon::Save, colors.text_muted, version.author.clone()),
            };
            ListRow::new(version.time, &version.title())
                .icon(icon, color)
                .selected(chosen == Some(index))
                .show(ui, slot, |ui| {
                    ui.spacer();
                    Label::new(&details).small().show(ui);
                });
        });
    if let Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) = event {
        out.push(Request::Compare(state.versions[row].clone()).into());
    }
}

fn comparison_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    comparison: &Comparison,
    out: &mut Vec<AnyCommand>,
) {
    filter_bar(ui, |ui| {
        buttons(ui, "restoring", |ui| {
            for (button, request) in [
                (PushButton::new("Restore Ticked"), Request::RestoreTicked),
                (PushButton::new("Restore All"), Request::RestoreAll),
                (
                    PushButton::new("Look at It")
                        .selected(tab.preview_as::<VersionPreview>().is_some()),
                    Request::TogglePreview,
                ),
                (
                    PushButton::icon_only(Icon::X, "Stop comparing"),
                    Request::StopComparing,
                ),
            ] {
                if button
                    .disabled(request.available(bench).err())
                    .show(ui)
                    .clicked()
                {
                    out.push(request.into());
                }
            }
        });
    });
    if comparison.differences.is_empty() {
        return advice(ui, "The document is the same as this version.");
    }
    let event = List::new("Difference list", comparison.differences.len()).show(ui, |ui, slot| {
        let difference = &comparison.differences[slot.index()];
        let icon = match difference.change {
            Change::Added => Icon::Plus,
            Change::Removed => Icon::Minus,
            Change::Changed(_) => Icon::Pencil,
        };
        let label = match difference.change.properties() {
            [] => format!("{}: {}", difference.name, difference.change.verb()),
            properties => format!("{}: {}", difference.name, properties.join(", ")),
        };
        ListRow::new(slot.index(), &label)
            .icon(icon, color_of(&difference.change))
            .show(ui, slot, |ui| {
                ui.spacer();
                let ticked = ui.bare_check_box(
                    &format!("Restore {}", difference.name),
                    Some(comparison.ticked.contains(&difference.subject)),
                );
                out.extend(
                    ticked.map(|is_ticked| Request::Tick(difference.subject, is_ticked).into()),
                );
            });
    });
    match event {
        Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) => {
            if let Subject::Node(id) = comparison.differences[row].subject
                && tab
                    .document()
                    .node(id)
                    .is_some_and(|node| node.parent().is_some())
            {
                out.push(Select::Only(Address::from(id).into()).into());
            }
        }
        Some(ListEvent::Activated(row)) => {
            let subject = comparison.differences[row].subject;
            out.push(Request::Tick(subject, !comparison.ticked.contains(&subject)).into());
        }
        _ => {}
    }
}
