//! Modes and tools on the left, snapping on the right.

use maquette_draw::Icon;
use maquette_scene::Unit;
use maquette_ui::{self as widgets, Label, PushButton, Style, Ui};

use super::controls::{Measure, action_button, icon_button};
use crate::{
    commands::{
        Command, ToolingCommand,
        registry::{self, Action},
    },
    modes::{GridStep, Mode, Space},
    tab::Tab,
    workbench::Workbench,
};

pub fn toolbar_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let theme = ui.theme();
    let bar = Style::row()
        .fill_width()
        .padding_each(8.0, 5.0, 12.0, 5.0)
        .gap(8.0);
    let well = Style::row()
        .padding(2.0, 2.0)
        .gap(2.0)
        .radius(theme.sizes.radius + 1.0)
        .background(theme.colors.chrome);
    ui.region("Toolbar", bar.background(theme.colors.background), |ui| {
        ui.group("modes", well, |ui| {
            for mode in Mode::ALL {
                let action = action_for(ToolingCommand::Mode(mode));
                action_button(
                    ui,
                    bench,
                    action,
                    PushButton::new(mode.title()).icon(action.icon).flat(),
                    out,
                );
            }
        });
        ui.group("tools", well, |ui| {
            for &tool in tab.tooling.mode.tools() {
                icon_button(ui, bench, action_for(ToolingCommand::Tool(tool)), out);
            }
        });
        ui.group("history", well, |ui| {
            icon_button(ui, bench, registry::named("edit.undo"), out);
            icon_button(ui, bench, registry::named("edit.redo"), out);
        });
        ui.spacer();
        snapping_ui(ui, tab, out);
    });
}

fn snapping_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let tooling = &tab.tooling;
    Label::new("Grid").muted().show(ui);
    let measure = Measure::new(Unit::Length, tab.units());
    let field = measure
        .field("Grid", tooling.grid.metres().into())
        .width(ui.theme().fonts.body * 5.6);
    if let Some(widgets::Edit::Set(shown) | widgets::Edit::Update(shown)) = field.show(ui) {
        out.push(ToolingCommand::GridStep(GridStep::nearest(measure.stored(shown) as f32)).into());
    }
    if ui.check_box("Snap", Some(tooling.snap)).is_some() {
        out.push(ToolingCommand::ToggleSnap.into());
    }
    let action = action_for(ToolingCommand::ToggleLocal);
    let icon = if tooling.space == Space::World {
        Icon::Globe
    } else {
        Icon::Box
    };
    let response = PushButton::new(tooling.space.title())
        .icon(icon)
        .flat()
        .show(ui);
    ui.tooltip(
        response.id,
        "Switch gizmos between the world's axes and the object's",
        &action.shortcut,
    );
    if response.clicked() {
        out.push(action.command.clone());
    }
}

fn action_for(command: ToolingCommand) -> &'static Action {
    registry::find(|action| action.command == command.into())
        .expect("every mode and tool is registered")
}
