//! The inspector's sections for the clip, the selected keys, the selected node's channels and the brush.

use maquette_animation::weights::Stroke;
use maquette_draw::Icon;
use maquette_scene::{Channel, Clip, ClipEvent};
use maquette_ui::{Edit, Label, NumberField, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    panels::passes_filter,
    tab::Tab,
    widgets::controls::{action_button, action_row, buttons, fact, labelled, switches_ui, well},
};

use crate::{
    clips::{RenameClip, SetFrameRate},
    keying::KeySelection,
    keys::Selected,
    skin::{Brush, SetBrush},
    state::{Current, animating, current, editing, state},
};

/// The most events that are listed.
const MOST_EVENTS: usize = 50;

pub fn clip_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some((_, current)) = editing(bench)
        .ok()
        .filter(|_| passes_filter(bench, tab, "clip events frame rate"))
    else {
        return;
    };
    let clip = &current.clip;
    ui.section("Clip", |ui| {
        labelled(ui, "Name", |ui| {
            out.extend(
                TextField::new("Name of the clip", &clip.name)
                    .show(ui)
                    .committed
                    .map(|name| RenameClip(name).into()),
            );
        });
        labelled(ui, "Frame rate", |ui| {
            let field = whole_number("Frame rate", clip.frame_rate.into())
                .range(1.0..=Clip::HIGHEST_FRAME_RATE.into());
            out.extend(
                typed(field.suffix(" a second").show(ui))
                    .map(|rate| SetFrameRate(rate as u16).into()),
            );
        });
        fact(
            ui,
            "Length",
            &format!(
                "{:.0} frames, {:.2} s",
                clip.frame_at(clip.duration()),
                clip.duration()
            ),
        );
        switches_ui(ui, bench, &["clip.toggle_looping"], out);
        for (index, event) in clip.events.iter().enumerate().take(MOST_EVENTS) {
            ui.row(("event", index), |ui| {
                event_ui(ui, &current, index, event, out)
            });
        }
        action_row(ui, bench, &["clip.add_event"], out);
    });
}

fn event_ui(
    ui: &mut Ui,
    current: &Current,
    index: usize,
    event: &ClipEvent,
    out: &mut Vec<AnyCommand>,
) {
    let (clip, number) = (&current.clip, index + 1);
    ui.icon(Icon::Flag, ui.theme().colors.icon_entity);
    if let Some(name) = TextField::new(&format!("Name of event {number}"), &event.name)
        .show(ui)
        .committed
    {
        out.push(
            current
                .change_events("Rename an event", |events| events[index].name = name)
                .into(),
        );
    }
    let label = format!("Frame of event {number}");
    let field = frame_field(&label, clip, event.time).width(ui.theme().fonts.body * 4.0);
    if let Some(frame) = typed(field.show(ui)) {
        out.push(
            current
                .change_events("Move an event", |events| {
                    events[index].time = clip.time_of(frame)
                })
                .into(),
        );
    }
    if PushButton::icon_only(Icon::X, &format!("Delete event {number}"))
        .small()
        .show(ui)
        .clicked()
    {
        out.push(
            current
                .change_events("Delete an event", |events| _ = events.remove(index))
                .into(),
        );
    }
}

pub fn keys_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(selected) = Selected::in_active_tab(bench)
        .ok()
        .filter(|_| passes_filter(bench, tab, "selected keys easing"))
    else {
        return;
    };
    let (clip, [first, last]) = (&selected.current.clip, selected.span);
    ui.section("Selected keys", |ui| {
        labelled(ui, if first < last { "Frames" } else { "Frame" }, |ui| {
            let moved = typed(frame_field("Frame of the first key", clip, first).show(ui));
            out.extend(moved.map(|frame| selected.moved_to(clip.time_of(frame)).into()));
            if first < last {
                Label::new("to").muted().show(ui);
                let end = typed(frame_field("Frame of the last key", clip, last).show(ui))
                    .map(|frame| clip.time_of(frame));
                out.extend(
                    end.filter(|&end| end > first)
                        .map(|end| selected.stretched_to_frames([first, end]).into()),
                );
            }
        });
        labelled(ui, "Easing", |ui| {
            buttons(ui, "easings", |ui| {
                for action in ["clip.ease_step", "clip.ease_linear", "clip.ease_bezier"]
                    .map(|name| bench.registry.named(name))
                {
                    action_button(
                        ui,
                        bench,
                        action,
                        PushButton::new(action.title).flat().small(),
                        out,
                    );
                }
            });
        });
    });
}

/// A button for each channel of the selected node, which keys that alone. It is lit while there is a key at the playhead.
pub fn channels_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let is_shown = animating(bench).is_ok() && passes_filter(bench, tab, "key channels");
    let Some(slot) = tab.only_selected().filter(|_| is_shown) else {
        return;
    };
    let (address, current) = (&tab.graph()[slot].address, current(tab));
    ui.section("Key one channel", |ui| {
        buttons(ui, "channels", |ui| {
            for channel in Channel::all_of(tab.document(), address) {
                let track = current
                    .as_ref()
                    .and_then(|current| current.clip.track(address, &channel));
                let has_key = track.is_some_and(|track| track.keys.at(state(tab).time).is_some());
                let label = format!("Key {}", channel.title());
                if PushButton::new(&label)
                    .icon(Icon::Diamond)
                    .small()
                    .selected(has_key)
                    .show(ui)
                    .clicked()
                {
                    out.push(KeySelection(Some(channel)).into());
                }
            }
        });
    });
}

pub fn brush_ui(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let brush = state(tab).brush;
    if !brush.is_on {
        return;
    }
    let mut set = |brush| out.push(SetBrush(brush).into());
    ui.section("Weights", |ui| {
        ui.group("strokes", Style::row(), |ui| {
            well(ui, "strokes", |ui| {
                for (stroke, title) in [
                    (Stroke::Add, "Add"),
                    (Stroke::Subtract, "Subtract"),
                    (Stroke::Smooth, "Smooth"),
                ] {
                    if PushButton::new(title)
                        .flat()
                        .selected(brush.stroke == stroke)
                        .show(ui)
                        .clicked()
                    {
                        set(Brush { stroke, ..brush });
                    }
                }
            });
        });
        labelled(ui, "Size", |ui| {
            let [least, most] = Brush::RADII;
            let slid = ui.slider(
                "Size of the brush",
                (brush.radius / least).log(most / least),
                0.05,
            );
            slid.into_iter().for_each(|along| {
                set(Brush {
                    radius: least * (most / least).powf(along),
                    ..brush
                })
            });
        });
        labelled(ui, "Strength", |ui| {
            let slid = ui.slider("Strength of the brush", brush.strength, 0.05);
            slid.into_iter().for_each(|strength| {
                set(Brush {
                    strength: strength.max(0.01),
                    ..brush
                })
            });
        });
    });
}

fn frame_field<'a>(label: &'a str, clip: &Clip, time: f32) -> NumberField<'a> {
    whole_number(label, clip.frame_at(time).into())
        .decimals(2)
        .range(0.0..=clip.frame_at(Clip::LONGEST).into())
}

/// Keys that were scrubbed over others would replace them on the way, so these fields are only typed in.
fn whole_number(label: &str, number: f64) -> NumberField<'_> {
    NumberField::new(label, number)
        .step(1.0)
        .decimals(0)
        .unscrubbed()
}

fn typed(change: Option<Edit<f64>>) -> Option<f32> {
    if let Some(Edit::Set(number)) = change {
        Some(number as f32)
    } else {
        None
    }
}
