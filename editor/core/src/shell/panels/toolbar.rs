//! Modes and their tools on the left, snapping on the right. It wraps where it has too little room.

use maquette_draw::Icon;
use maquette_scene::{Unit, Workspace};
use maquette_ui::{self as widgets, Align, Label, PushButton, Style, Ui};

use super::menus::entries_ui;
use crate::{
    features::{
        props::previews::holding::Holding,
        puzzle::{commands::LayoutCommand, preview::commands::current_play, state::LayoutTool},
        walkmesh::{
            commands::WalkmeshCommand, preview::commands::current_walk, state::walkmeshes_of,
        },
    },
    workbench::{
        Workbench,
        commands::{
            Command, ToolingCommand,
            registry::{self, Action},
        },
        modes::{GridStep, Mode, SNAP_TARGETS, Space, ToolKind},
        tab::Tab,
        widgets::controls::{Measure, action_button, icon_button, well},
    },
};

pub fn toolbar_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let theme = ui.theme();
    let bar = Style::wrap()
        .fill_width()
        .align(Align::Start, Align::Centre)
        .padding_each(8.0, 5.0, 12.0, 5.0)
        .gap(8.0);
    ui.region("Toolbar", bar.background(theme.colors.background), |ui| {
        well(ui, "modes", |ui| {
            for mode in Mode::ALL.into_iter().filter(|mode| {
                Mode::offered_in(tab.tooling.workspace).contains(mode) || *mode == tab.tooling.mode
            }) {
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
        let mut icons = |ui: &mut Ui, key, actions: &[&Action]| {
            well(ui, key, |ui| {
                actions
                    .iter()
                    .for_each(|action| icon_button(ui, bench, action, out))
            });
        };
        icons(
            ui,
            "history",
            &["edit.undo", "edit.redo"].map(registry::named),
        );
        match tab.tooling.mode {
            _ if current_play(tab).is_some() || current_walk(tab).is_some() => {}
            Mode::Walkmesh => {
                let action = |tool: ToolKind| {
                    if tool.is_only_for_walkmeshes() {
                        action_for(WalkmeshCommand::Tool(tool))
                    } else {
                        action_for(ToolingCommand::Tool(tool))
                    }
                };
                icons(ui, "tools", &ToolKind::FOR_WALKMESHES.map(action));
                icons(
                    ui,
                    "elements",
                    &["walkmesh.vertices", "walkmesh.edges", "walkmesh.faces"].map(registry::named),
                );
            }
            Mode::Arrange => {
                icons(
                    ui,
                    "tools",
                    &ToolKind::offered_in(tab.tooling.workspace)
                        .map(|tool| action_for(ToolingCommand::Tool(tool))),
                );
                if tab.tooling.is_character() {
                    icons(
                        ui,
                        "rig",
                        &[
                            "character.mirror",
                            "character.remove_joint",
                            "character.reset_pose",
                            "character.set_rest_pose",
                        ]
                        .map(registry::named),
                    );
                    character_ui(ui, bench, out);
                } else {
                    icons(
                        ui,
                        "combine",
                        &["arrange.union", "arrange.subtract", "arrange.intersect"]
                            .map(registry::named),
                    );
                }
            }
            Mode::Reshape => icons(
                ui,
                "points",
                &["reshape.corner", "reshape.smooth", "reshape.delete_points"].map(registry::named),
            ),
            Mode::Layout => {
                icons(
                    ui,
                    "tools",
                    &LayoutTool::ALL
                        .map(|tool| action_for(Command::Layout(LayoutCommand::Tool(tool)))),
                );
                icons(
                    ui,
                    "flips",
                    &[
                        "layout.flip_x",
                        "layout.flip_y",
                        "layout.turn",
                        "layout.lift",
                    ]
                    .map(registry::named),
                );
                if tab.layout.tool == LayoutTool::Select {
                    switches_ui(ui, bench, &["layout.toggle_all_layers"], out);
                }
            }
            Mode::Rooms => {
                icons(
                    ui,
                    "tools",
                    &["rooms.select", "rooms.entry_point"].map(registry::named),
                );
                icons(
                    ui,
                    "rooms",
                    &["rooms.turn", "rooms.flip", "edit.duplicate", "rooms.merge"]
                        .map(registry::named),
                );
            }
            Mode::Attach => {
                let names = ["preview.toggle_shown", "attach.toggle_markers"];
                switches_ui(ui, bench, &names[usize::from(!Holding::suits(tab))..], out);
            }
        }
        ui.group(
            "snapping",
            Style::row().gap(8.0).place(Align::End, Align::Centre),
            |ui| {
                if tab.tooling.mode != Mode::Layout && current_walk(tab).is_none() {
                    snapping_ui(ui, bench, tab, out);
                }
                puzzle_ui(ui, bench, tab, out);
                walk_ui(ui, bench, tab, out);
            },
        );
    });
}

fn character_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    well(ui, "what moves", |ui| {
        for (name, title) in [
            ("character.edit_pose", "Pose"),
            ("character.edit_rest", "Rest"),
        ] {
            action_button(
                ui,
                bench,
                registry::named(name),
                PushButton::new(title).flat(),
                out,
            );
        }
    });
    switches_ui(
        ui,
        bench,
        &["character.toggle_joints", "character.toggle_limits"],
        out,
    );
}

fn puzzle_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    if tab.tooling.workspace == Workspace::Puzzle || tab.node_index().entities().next().is_some() {
        let (solve, play) = (
            registry::named("puzzle.solve"),
            registry::named("puzzle.toggle_play"),
        );
        action_button(
            ui,
            bench,
            solve,
            PushButton::new("Solve").icon(solve.icon),
            out,
        );
        let button = if current_play(tab).is_some() {
            PushButton::new("Stop").icon(Icon::Square)
        } else {
            PushButton::new("Play").icon(Icon::Play)
        };
        action_button(ui, bench, play, button, out);
    }
}

fn walk_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    if tab.tooling.mode == Mode::Walkmesh
        || tab.tooling.workspace == Workspace::Level && walkmeshes_of(tab).next().is_some()
    {
        let button = if current_walk(tab).is_some() {
            PushButton::new("Stop").icon(Icon::Square)
        } else {
            PushButton::new("Walk").icon(Icon::Play)
        };
        action_button(ui, bench, registry::named("walk.toggle"), button, out);
    }
}

fn switches_ui(ui: &mut Ui, bench: &Workbench, names: &[&str], out: &mut Vec<Command>) {
    for action in names.iter().map(|name| registry::named(name)) {
        out.extend(
            ui.check_box(action.title, action.command.is_on(bench))
                .map(|_| action.command.clone()),
        );
    }
}

fn snapping_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<Command>) {
    let tooling = &tab.tooling;
    Label::new("Grid").muted().show(ui);
    let measure = Measure::new(Unit::Length, tab.units());
    let field = measure
        .field("Grid", tooling.grid.metres().into())
        .width(ui.theme().fonts.body * 4.2 + 18.0);
    if let Some(widgets::Edit::Set(shown) | widgets::Edit::Update(shown)) = field.show(ui) {
        out.push(ToolingCommand::GridStep(GridStep::nearest(measure.stored(shown) as f32)).into());
    }
    // Rooms always move by the grid.
    if tooling.mode != Mode::Rooms && ui.check_box("Snap", Some(tooling.snap)).is_some() {
        out.push(ToolingCommand::ToggleSnap.into());
    }
    if tooling.has_gizmos() && (tooling.snap || tooling.workspace == Workspace::Level) {
        ui.menu_button(
            "Snap To",
            &format!("to {}", SNAP_TARGETS[tooling.snap_index()].1),
            |ui| entries_ui(ui, bench, registry::submenu("Snap To"), out),
        );
    }
    if tooling.has_gizmos() {
        let action = action_for(ToolingCommand::ToggleLocal);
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
            &bench.settings.shortcut_of(action),
        );
        out.extend(response.clicked().then(|| action.command.clone()));
    }
    if tab.node_index().has_joints() || tab.document().workspace() == Workspace::Character {
        let action = registry::named("view.character_editor");
        action_button(
            ui,
            bench,
            action,
            PushButton::new(action.title).icon(action.icon).flat(),
            out,
        );
    }
    if tab.document().workspace() == Workspace::Prop {
        let action = registry::named("arrange.center_prop");
        action_button(
            ui,
            bench,
            action,
            PushButton::new(action.title).icon(action.icon),
            out,
        );
    }
}

fn action_for(command: impl Into<Command>) -> &'static Action {
    let command = command.into();
    registry::find(|action| action.command == command).expect("every mode and tool is registered")
}
