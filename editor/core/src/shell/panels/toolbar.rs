//! Modes and their tools on the left, snapping on the right. It wraps where it has too little room.

use maquette_draw::Icon;
use maquette_scene::{Unit, Workspace};
use maquette_ui as widgets;
use maquette_ui::{Align, Label, PushButton, Style, Ui};

use crate::{
    features::{
        puzzle::preview::commands::current_play,
        walkmesh::{mode::WalkmeshMode, preview::commands::current_walk},
    },
    workbench::{
        Workbench,
        commands::{Command, ToolingCommand},
        ground::walkmeshes_of,
        modes::arrange::ArrangeMode,
        tab::Tab,
        tooling::{GridStep, SNAP_TARGETS, Space},
        widgets::{
            controls::{Measure, action_button, named_icon_well, switches_ui, well},
            menus::entries_ui,
        },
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
            let modes = bench.registry.modes.iter();
            let offered = modes.filter(|&&mode| {
                mode.is_offered_in(tab.tooling.workspace) || mode == tab.tooling.mode
            });
            let mut offered = Vec::from_iter(offered.map(|mode| mode.info()));
            offered.dedup_by_key(|mode| mode.name);
            for mode in offered {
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
            if tab.tooling.mode.is::<ArrangeMode>() && tab.tooling.is_character() {
                character_ui(ui, bench, out);
            } else if tab.tooling.mode.is::<ArrangeMode>() {
                named_icon_well(
                    ui,
                    bench,
                    "combine",
                    &["arrange.union", "arrange.subtract", "arrange.intersect"],
                    out,
                );
            }
        }
        ui.group(
            "snapping",
            Style::row().gap(8.0).place(Align::End, Align::Centre),
            |ui| {
                if !tab.tooling.mode.is_flat() && !tab.is_camera_steered() {
                    snapping_ui(ui, bench, tab, out);
                }
                puzzle_ui(ui, bench, tab, out);
                walk_ui(ui, bench, tab, out);
            },
        );
    });
}

fn character_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<Command>) {
    let names = [
        "character.mirror",
        "character.remove_joint",
        "character.reset_pose",
        "character.set_rest_pose",
    ];
    named_icon_well(ui, bench, "rig", &names, out);
    well(ui, "what moves", |ui| {
        for (name, title) in [
            ("character.edit_pose", "Pose"),
            ("character.edit_rest", "Rest"),
        ] {
            action_button(
                ui,
                bench,
                bench.registry.named(name),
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
            bench.registry.named("puzzle.solve"),
            bench.registry.named("puzzle.toggle_play"),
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
    if tab.tooling.mode.is::<WalkmeshMode>()
        || tab.tooling.workspace == Workspace::Level && walkmeshes_of(tab).next().is_some()
    {
        let button = if current_walk(tab).is_some() {
            PushButton::new("Stop").icon(Icon::Square)
        } else {
            PushButton::new("Walk").icon(Icon::Play)
        };
        action_button(ui, bench, bench.registry.named("walk.toggle"), button, out);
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
    if !tooling.mode.always_snaps() && ui.check_box("Snap", Some(tooling.snap)).is_some() {
        out.push(ToolingCommand::ToggleSnap.into());
    }
    if tooling.has_gizmos() && (tooling.snap || tooling.workspace == Workspace::Level) {
        ui.menu_button(
            "Snap To",
            &format!("to {}", SNAP_TARGETS[tooling.snap_index()].1),
            |ui| entries_ui(ui, bench, bench.registry.submenu("Snap To"), out),
        );
    }
    if tooling.has_gizmos() {
        let action = bench.registry.action_for(ToolingCommand::ToggleLocal);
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
        let action = bench.registry.named("view.character_editor");
        action_button(
            ui,
            bench,
            action,
            PushButton::new(action.title).icon(action.icon).flat(),
            out,
        );
    }
    if tab.document().workspace() == Workspace::Prop {
        let action = bench.registry.named("arrange.center_prop");
        action_button(
            ui,
            bench,
            action,
            PushButton::new(action.title).icon(action.icon),
            out,
        );
    }
}
