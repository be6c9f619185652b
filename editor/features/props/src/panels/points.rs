//! The inspector's section for the points of the shape being reshaped.

use maquette_scene::Unit;
use maquette_ui::{Label, PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    units::counted,
    widgets::controls::{Measure, action_button, buttons, command_for, labelled},
};

use crate::{
    commands::points::SetMirror,
    reshaping::shape_to_reshape,
    state::{PropState, SelectedPoints},
};

pub fn points_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let Some(shape) = shape_to_reshape(tab) else {
        return;
    };
    let SelectedPoints(selected) = tab.state();
    ui.section("Points", |ui| {
        let mut action = |ui: &mut Ui, name, title| {
            action_button(
                ui,
                bench,
                bench.registry.named(name),
                PushButton::new(title),
                out,
            )
        };
        if !shape.has_points() {
            Label::new(match shape.shape.outline.text() {
                Some(_) => "Text has no points until it is a path.",
                None => "An ellipse has a radius in place of points.",
            })
            .muted()
            .wrap()
            .show(ui);
            return buttons(ui, "convert", |ui| {
                action(ui, "reshape.convert_to_path", "Convert to Path")
            });
        }
        let summary = format!(
            "{} of {} selected",
            selected.len(),
            counted(shape.editing.points().count(), "point")
        );
        Label::new(&summary).muted().wrap().show(ui);
        buttons(ui, "points", |ui| {
            action(ui, "reshape.corner", "Corner");
            action(ui, "reshape.smooth", "Smooth");
            action(ui, "reshape.delete_points", "Remove");
        });
        buttons(ui, "outline", |ui| {
            action(ui, "reshape.toggle_closed", "Open or Close");
            action(ui, "reshape.make_symmetric", "Make Symmetric");
        });
        labelled(ui, "Mirror", |ui| {
            let chosen = tab.state::<PropState>().mirror.map_or(0, |axis| axis + 1);
            let picked = ui.drop_down(
                "Mirror",
                &["Off", "Left and right", "Top and bottom"],
                Some(chosen),
            );
            out.extend(picked.map(|index| SetMirror(index.checked_sub(1)).into()));
        });
        let only = selected.first().filter(|_| selected.len() == 1);
        let Some((&point, knot)) =
            only.and_then(|point| Some((point, shape.editing.knot(*point)?)))
        else {
            return;
        };
        let measure = Measure::new(Unit::Position, tab.units());
        for (axis, label) in ["Point X", "Point Y"].into_iter().enumerate() {
            labelled(ui, label, |ui| {
                let change = measure.field(label, knot.at[axis].into()).show(ui);
                let moved =
                    |shown| glam::Vec2::AXES[axis] * (measure.stored(shown) as f32 - knot.at[axis]);
                let edit = |shown| {
                    shape.edit(
                        "Move points of",
                        shape.editing.moved(selected, point, moved(shown)),
                    )
                };
                out.extend(change.map(|change| command_for(change, edit)));
            });
        }
    });
}
