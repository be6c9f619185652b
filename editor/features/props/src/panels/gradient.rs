//! The inspector's rows for the colours of a gradient.

use maquette_draw::Icon;
use maquette_geom::{Ramp, Stop};
use maquette_scene::{Kind, Unit};
use maquette_ui::{ColorField, Label, PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    tab::Tab,
    widgets::controls::{Measure, buttons, command_for, has_large_text},
};

use crate::{edits::shapes::SetRamp, modes::ReshapeMode};

/// Shows the ramp of the shape picked last. A change goes to every selected shape that has one.
pub fn gradient_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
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
    let Some(ramp) = shape
        .gradient
        .as_ref()
        .filter(|_| shape.fill.is_some())
        .map(|gradient| &gradient.ramp)
    else {
        return;
    };
    ui.column("gradient", |ui| {
        for index in 0..ramp.stops().len() {
            let style = if has_large_text(ui) {
                Style::wrap()
            } else {
                Style::row()
            };
            ui.group(
                index,
                style.fill_width().gap(ui.theme().sizes.row_margin),
                |ui| stop_ui(ui, tab, ramp, index, out),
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
                    changed(ramp, |stops| {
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
                out.push(changed(ramp, reverse).into());
            }
        });
        if !tab.tooling.mode.is::<ReshapeMode>() {
            Label::new("Drag its ends in Reshape mode.")
                .small()
                .wrap()
                .show(ui);
        }
    });
}

fn stop_ui(ui: &mut Ui, tab: &Tab, ramp: &Ramp, index: usize, out: &mut Vec<AnyCommand>) {
    let (stops, number) = (ramp.stops(), index + 1);
    let (measure, label) = (
        Measure::new(Unit::Fraction, tab.units()),
        format!("Stop {number} position"),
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
        changed(ramp, |stops| {
            stops[index].offset = (measure.stored(shown) as f32).clamp(low, high)
        })
    };
    out.extend(moved.map(|change| command_for(change, place)));

    let picked = ColorField::new(&format!("Stop {number} colour"), stops[index].color).show(ui);
    out.extend(picked.map(|change| {
        command_for(change, |color| {
            changed(ramp, |stops| stops[index].color = color)
        })
    }));

    let too_few = (stops.len() <= 2).then_some("A gradient needs two colours");
    if PushButton::icon_only(Icon::X, &format!("Remove stop {number}"))
        .small()
        .disabled(too_few)
        .show(ui)
        .clicked()
    {
        out.push(changed(ramp, |stops| _ = stops.remove(index)).into());
    }
}

fn changed(ramp: &Ramp, change: impl FnOnce(&mut Vec<Stop>)) -> AnyEdit {
    let mut stops = ramp.stops().to_vec();
    change(&mut stops);
    SetRamp(Ramp::new(stops).unwrap_or_else(|| ramp.clone())).into()
}
