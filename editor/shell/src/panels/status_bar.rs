//! What the pointer and the keys do now, and the state of the editor.

use std::time::Duration;

use maquette_draw::Icon;
use maquette_scene::{PIXELS_PER_METRE, Workspace};
use maquette_ui::{Density, Key, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::window::{CancelJob, LatchModifiers, PressKey},
    panels::main_view,
    tool::{Hint, View},
    units::{counted, decimal},
    viewport::Viewport,
    widgets::controls::action_button,
};

use crate::macros::Macros;

/// How long a job runs before it is shown. A shorter one would only make the bar flicker.
const JOB_DELAY: Duration = Duration::from_millis(90);

const START_HINTS: &[Hint] = &[
    ("Ctrl+O", "Open"),
    ("Ctrl+K", "Find a command"),
    ("F1", "Shortcuts"),
];

pub fn status_bar_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let theme = ui.theme();
    let bar = Style::row()
        .fill_width()
        .height(theme.row_height() + 2.0)
        .padding(12.0, 0.0)
        .gap(16.0);
    ui.group("status bar", bar.background(theme.colors.chrome), |ui| {
        let view = bench.view().filter(|view| main_view(view.tab).is_none());
        let hints = view.map_or_else(
            || START_HINTS.to_vec(),
            |view| bench.state::<Viewport>().hints(&view),
        );
        let state = view.map(|view| state(&view)).unwrap_or_default();
        // Hints that would be squeezed are left out whole. An average letter is about half an em.
        let letter = theme.fonts.small * 0.56;
        let mut room = ui.window_width() - 40.0 - state.chars().count() as f32 * letter;
        let macros = bench.state::<Macros>();
        if macros.recorder.is_some() || macros.replay.is_some() {
            room -= theme.fonts.button * 18.0;
        }
        // The touch keys need about this much room, and take priority over the state's text.
        let has_touch_keys = theme.density == Density::Touch && bench.tab().is_some();
        let state = if has_touch_keys && room < theme.fonts.button * 22.0 {
            String::new()
        } else {
            state
        };
        ui.group(
            "hints",
            Style::row().fill_width().gap(14.0).clipped(),
            |ui| {
                if has_touch_keys {
                    return touch_keys_ui(ui, bench, out);
                }
                if bench.kiosk.is_some() {
                    return;
                }
                for (keys, effect) in hints {
                    room -= (keys.len() + effect.len()) as f32 * letter + 32.0;
                    if room > 0.0 {
                        ui.group(keys, Style::row().gap(6.0), |ui| {
                            ui.key_cap(keys);
                            Label::new(effect).small().show(ui);
                        });
                    }
                }
            },
        );
        if !work_ui(ui, bench, out) {
            Label::new(&state).small().show(ui);
        }
    });
}

/// Shows any script that is being recorded or played, and any long job. Returns whether there was a job.
pub(super) fn work_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) -> bool {
    script_ui(ui, bench, out);
    let Some(job) = bench
        .jobs
        .foremost()
        .filter(|job| bench.now >= job.started + JOB_DELAY)
    else {
        return false;
    };
    ui.group("work", Style::row().gap(8.0), |ui| {
        Label::new(&job.title).small().show(ui);
        ui.group("bar", Style::row().width(120.0), |ui| {
            ui.progress_bar("Progress", job.progress.fraction())
        });
        if job.can_cancel()
            && PushButton::icon_only(Icon::X, "Cancel")
                .small()
                .show(ui)
                .clicked()
        {
            out.push(CancelJob.into());
        }
    });
    true
}

fn script_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    if let Some(recorder) = &bench.state::<Macros>().recorder {
        ui.group("recording", Style::row().gap(6.0).rigid(), |ui| {
            ui.icon(Icon::CircleDot, ui.theme().colors.danger);
            Label::new(&format!(
                "Recording: {}",
                counted(recorder.step_count(), "step")
            ))
            .small()
            .show(ui);
            action_button(
                ui,
                bench,
                bench.registry.named("script.record"),
                PushButton::new("Stop").small(),
                out,
            );
        });
    }
    if let Some(replay) = &bench.state::<Macros>().replay {
        ui.group("replay", Style::row().gap(8.0).rigid(), |ui| {
            Label::new("Playing a script. Esc stops it.")
                .small()
                .show(ui);
            let done = 1.0 - replay.script.steps_left() as f32 / replay.length.max(1) as f32;
            ui.group("bar", Style::row().width(80.0), |ui| {
                ui.progress_bar("Steps played", done)
            });
        });
    }
}

/// Shows buttons for the keys that a touch screen lacks. A modifier stays down until it is tapped
/// again.
pub(super) fn touch_keys_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    let mut latched = bench.screen.latched;
    ui.group("keys", Style::row().gap(4.0).rigid(), |ui| {
        for (name, is_down) in [
            ("Shift", &mut latched.shift),
            ("Ctrl", &mut latched.ctrl),
            ("Alt", &mut latched.alt),
        ] {
            *is_down ^= PushButton::new(name).selected(*is_down).show(ui).clicked();
        }
        ui.space(8.0);
        for (name, key) in [
            ("Esc", Key::Escape),
            ("Enter", Key::Enter),
            ("Del", Key::Delete),
        ] {
            out.extend(
                PushButton::new(name)
                    .show(ui)
                    .clicked()
                    .then(|| PressKey(key).into()),
            );
        }
    });
    out.extend((latched != bench.screen.latched).then(|| LatchModifiers(latched).into()));
}

pub(super) fn state(view: &View) -> String {
    let (tab, tooling) = (view.tab, &view.tab.tooling);
    let mut state = match tab.game() {
        Some(game) => game.status.to_owned(),
        None => tooling.mode.status(view).join(" · "),
    };
    if matches!(tooling.workspace, Workspace::Prop | Workspace::TileMap) {
        let zoom = 100.0
            / (view.viewpoint.pixel_size(view.viewpoint.camera().target)
                * PIXELS_PER_METRE
                * view.style.scale);
        state += &format!(" · {}%", decimal(zoom, usize::from(zoom < 10.0)));
    }
    state
}
