//! The inspector's rows for the colours of a gradient.

use maquette_draw::Icon;
use maquette_geom::{Ramp, Stop};
use maquette_scene::{Gradient, GradientKind, Kind, Paint, Spread, Unit};
use maquette_ui::{ColorField, Label, PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    tab::Tab,
    widgets::controls::{Measure, buttons, command_for, has_large_text, labelled, number_row},
};

use crate::{
    edits::shapes::{ChangeGradient, GradientChange},
    modes::ReshapeMode,
};

/// Shows the ramp of the shape picked last. A change goes to every selected shape that has one.
pub fn gradient_ui(ui: &mut Ui, tab: &Tab, paint: Paint, out: &mut Vec<AnyCommand>) {
    let Some(node) = tab
        .selection()
        .active()
        .and_then(|address| tab.document().resolve(address))
    else {
        return;
    };
    let Kind::Shape(shape) = &node.kind else {
        return;
    };
    let Some(gradient) = shape.gradient_of(paint) else {
        return;
    };
    let ramp = &gradient.ramp;
    ui.column(("gradient", paint == Paint::Fill), |ui| {
        for index in 0..ramp.stops().len() {
            let style = if has_large_text(ui) {
                Style::wrap()
            } else {
                Style::row()
            };
            ui.group(
                index,
                style.fill_width().gap(ui.theme().sizes.row_margin),
                |ui| stop_ui(ui, tab, paint, ramp, index, out),
            );
        }
        buttons(ui, "actions", |ui| {
            if PushButton::new("Add Colour")
                .icon(Icon::Plus)
                .show(ui)
                .clicked()
            {
                let gap = |pair: &&[Stop]| pair[1].offset - pair[0].offset;
                let widest = ramp
                    .stops()
                    .windows(2)
                    .max_by(|a, b| gap(a).total_cmp(&gap(b)));
                let offset = widest.map_or(0.5, |pair| pair[0].offset.midpoint(pair[1].offset));
                out.push(
                    changed(paint, ramp, |stops| {
                        stops.push(Stop {
                            offset,
                            color: ramp.color_at(offset),
                        })
                    })
                    .into(),
                );
            }
            if ui.button("Reverse").clicked() {
                let reverse = |stops: &mut Vec<Stop>| {
                    stops.reverse();
                    stops
                        .iter_mut()
                        .for_each(|stop| stop.offset = 1.0 - stop.offset);
                };
                out.push(changed(paint, ramp, reverse).into());
            }
        });
        spread_ui(ui, tab, paint, gradient, out);
        if !tab.tooling.mode.is::<ReshapeMode>() {
            Label::new("Drag its ends in Reshape mode.")
                .small()
                .wrap()
                .show(ui);
        }
    });
}

/// What a gradient does beyond its ends, and where a radial one starts.
fn spread_ui(ui: &mut Ui, tab: &Tab, paint: Paint, gradient: &Gradient, out: &mut Vec<AnyCommand>) {
    const SPREADS: [Spread; 3] = [Spread::Pad, Spread::Repeat, Spread::Reflect];
    labelled(ui, "Beyond", |ui| {
        let picked = ui.drop_down(
            "Beyond",
            &["End colours", "Repeat", "Reflect"],
            Some(gradient.spread as usize),
        );
        out.extend(
            picked
                .map(|index| ChangeGradient(paint, GradientChange::Spread(SPREADS[index])).into()),
        );
    });
    if gradient.kind == GradientKind::Radial {
        let measure = Measure::new(Unit::Factor, tab.units());
        for (axis, label) in ["Focus X", "Focus Y"].into_iter().enumerate() {
            let edit = |value| ChangeGradient(paint, GradientChange::Focus(axis, value as f32));
            number_row(ui, label, &measure, gradient.focus[axis], edit, out);
        }
    }
}

fn stop_ui(
    ui: &mut Ui,
    tab: &Tab,
    paint: Paint,
    ramp: &Ramp,
    index: usize,
    out: &mut Vec<AnyCommand>,
) {
    let stops = ramp.stops();
    let stop = format!(
        "{} {}",
        if paint == Paint::Fill {
            "Stop"
        } else {
            "Stroke stop"
        },
        index + 1
    );
    let (measure, label) = (
        Measure::new(Unit::Fraction, tab.units()),
        format!("{stop} position"),
    );
    let moved = measure
        .field(&label, stops[index].offset.into())
        .width(ui.theme().fonts.body * 4.0 + 16.0)
        .show(ui);
    // A stop stays between its neighbours, or the field would come to mean another one mid-drag.
    let low = index
        .checked_sub(1)
        .map_or(0.0, |before| stops[before].offset);
    let high = stops.get(index + 1).map_or(1.0, |after| after.offset);
    let place = |shown| {
        changed(paint, ramp, |stops| {
            stops[index].offset = (measure.stored(shown) as f32).clamp(low, high)
        })
    };
    out.extend(moved.map(|change| command_for(change, place)));

    let picked = ColorField::new(&format!("{stop} colour"), stops[index].color).show(ui);
    out.extend(picked.map(|change| {
        command_for(change, |color| {
            changed(paint, ramp, |stops| stops[index].color = color)
        })
    }));

    let too_few = (stops.len() <= 2).then_some("A gradient needs two colours");
    if PushButton::icon_only(Icon::X, &format!("Remove {}", stop.to_lowercase()))
        .small()
        .disabled(too_few)
        .show(ui)
        .clicked()
    {
        out.push(changed(paint, ramp, |stops| _ = stops.remove(index)).into());
    }
}

fn changed(paint: Paint, ramp: &Ramp, change: impl FnOnce(&mut Vec<Stop>)) -> AnyEdit {
    let mut stops = ramp.stops().to_vec();
    change(&mut stops);
    ChangeGradient(
        paint,
        GradientChange::Ramp(Ramp::new(stops).unwrap_or_else(|| ramp.clone())),
    )
    .into()
}
