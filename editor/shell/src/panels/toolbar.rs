//! Modes and their tools on the left, snapping on the right. It wraps where it has too little room.

use maquette_draw::Icon;
use maquette_scene::{Unit, Workspace};
use maquette_ui as widgets;
use maquette_ui::{Align, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::snapping::{SetGrid, ToggleLocalAxes, ToggleSnap},
    mode::{Mode, ModeInfo},
    panels::{Region, sections_ui},
    tab::Tab,
    tooling::{SNAP_TARGETS, Space},
    tools::rotate::RotateTool,
    widgets::{
        controls::{Measure, action_button, named_icon_well, well},
        menus::entries_ui,
    },
};

pub fn toolbar_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let theme = ui.theme();
    let bar = Style::wrap()
        .fill_width()
        .align(Align::Start, Align::Centre)
        .padding_each(8.0, 5.0, 12.0, 5.0)
        .gap(8.0);
    ui.region("Toolbar", bar.background(theme.colors.background), |ui| {
        well(ui, "modes", |ui| {
            for mode in offered_modes(bench, tab) {
                let action = bench.registry.named(mode.name);
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::new(mode.title).icon(action.icon).flat(),
                    out,
                );
            }
        });
        named_icon_well(ui, bench, "history", &["edit.undo", "edit.redo"], out);
        if tab.game().is_none() {
            tab.tooling.mode.toolbar_ui(ui, bench, tab, out);
            sections_ui(ui, Region::Tools, bench, tab, out);
        }
        ui.group(
            "snapping",
            Style::row().gap(8.0).place(Align::End, Align::Centre),
            |ui| {
                if tab.tooling.mode.has_snapping() && !tab.is_camera_steered() {
                    snapping_ui(ui, bench, tab, out);
                }
                sections_ui(ui, Region::ToolbarEnd, bench, tab, out);
            },
        );
    });
}

/// The modes that the user can choose among for a tab, with the one that it is in.
pub fn offered_modes(bench: &Workbench, tab: &Tab) -> Vec<ModeInfo> {
    let modes = bench.registry.all::<&dyn Mode>().iter();
    let offered = modes
        .filter(|&&mode| mode.is_offered_in(tab.tooling.workspace) || mode == tab.tooling.mode);
    let mut offered = Vec::from_iter(
        offered
            .map(|mode| mode.info())
            .filter(|mode| bench.permits(bench.registry.named(mode.name))),
    );
    offered.dedup_by_key(|mode| mode.name);
    offered
}

pub(super) fn snapping_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let tooling = &tab.tooling;
    Label::new("Grid").muted().show(ui);
    let measure = Measure::new(Unit::Length, tab.units());
    let field = measure
        .field("Grid", tooling.grid.metres().into())
        .width(ui.theme().fonts.body * 4.2 + 18.0);
    if let Some(widgets::Edit::Set(shown) | widgets::Edit::Update(shown)) = field.show(ui) {
        out.push(SetGrid(measure.stored(shown) as f32).into());
    }
    if !tooling.mode.always_snaps() && ui.check_box("Snap", Some(tooling.snap)).is_some() {
        out.push(ToggleSnap.into());
    }
    if tooling.has_gizmos() && (tooling.snap || tooling.workspace == Workspace::Level) {
        ui.menu_button(
            "Snap To",
            &format!("to {}", SNAP_TARGETS[tooling.snap_index()].1),
            |ui| entries_ui(ui, bench, bench.registry.submenu("Snap To"), out),
        );
    }
    if tooling.has_gizmos() && tooling.snap && tooling.tool.is::<RotateTool>() {
        ui.menu_button(
            "Rotation Step",
            &format!("by {}°", tooling.rotation_step),
            |ui| entries_ui(ui, bench, bench.registry.submenu("Rotation Step"), out),
        );
    }
    if tooling.has_gizmos() {
        let action = bench.registry.action_for(ToggleLocalAxes);
        let icon = if tooling.space() == Space::World {
            Icon::Globe
        } else {
            Icon::Box
        };
        let response = PushButton::new(tooling.space().title())
            .icon(icon)
            .flat()
            .show(ui);
        ui.tooltip(
            response.id,
            "Switch gizmos between the world's axes and the object's",
            &action.shortcut(&bench.settings),
        );
        out.extend(response.clicked().then(|| action.command.clone()));
    }
    sections_ui(ui, Region::AfterSnapping, bench, tab, out);
}
