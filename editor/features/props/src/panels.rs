//! The inspector's sections for props, and the holding preview's pane.

use maquette_scene::{Paint, Workspace};
use maquette_ui::{Density, PushButton, Style};
use maquette_workbench::{
    modes::arrange::ArrangeMode,
    panels::{Region, passes_filter},
    registry::Registry,
    tab::Tab,
    widgets::{
        controls::{action_button, action_row, named_icon_well},
        fields::name_ui,
    },
};

use crate::{
    modes::{AttachMode, ReshapeMode},
    panels::{
        anchors::anchors_ui,
        gradient::gradient_ui,
        points::points_ui,
        prop::{add_ui, physics_material_ui},
    },
    previews::canvas::HoldingCanvas,
};

pub mod anchors;
pub mod colours;
pub mod gradient;
pub mod holding;
pub mod path;
pub mod points;
pub mod prop;

/// Registers the inspector sections, toolbar buttons and preview pane for props.
pub fn register(registry: &mut Registry) {
    registry.section(Region::InspectorHead, 10, |ui, _, tab, out| {
        if is_prop(tab) {
            let style = Style::column()
                .fill_width()
                .padding_each(12.0, 0.0, 12.0, 8.0);
            ui.group("name", style, |ui| name_ui(ui, tab, "Prop Name", out));
        }
    });
    registry.section(Region::InspectorHead, 20, |ui, bench, tab, out| {
        if is_prop(tab)
            && tab.tooling.mode.is::<ArrangeMode>()
            && passes_filter(bench, tab, "add a shape erase")
        {
            add_ui(ui, bench, out);
        }
    });
    registry.section(Region::InspectorHead, 30, |ui, _, tab, out| {
        if is_prop(tab)
            && tab.tooling.mode.is::<ArrangeMode>()
            && ui.theme().density == Density::Touch
        {
            colours::colours_ui(ui, tab, out);
        }
    });
    registry.section(Region::InspectorHead, 50, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<AttachMode>() {
            anchors_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 40, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ReshapeMode>() && passes_filter(bench, tab, "points mirror") {
            points_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::Inspector, 45, |ui, bench, tab, out| {
        if is_prop(tab) && passes_filter(bench, tab, "material preset mass friction bounce") {
            physics_material_ui(ui, tab, out);
        }
    });
    registry.section(Region::AfterField("fill_style"), 50, |ui, _, tab, out| {
        gradient_ui(ui, tab, Paint::Fill, out)
    });
    registry.section(Region::AfterField("stroke_style"), 50, |ui, _, tab, out| {
        gradient_ui(ui, tab, Paint::Stroke, out)
    });
    registry.section(Region::BeforeDisplay, 60, |ui, bench, tab, out| {
        if passes_filter(bench, tab, "path offset outline simplify clip artwork") {
            path::path_ui(ui, bench, tab, out);
        }
    });
    registry.section(Region::AfterField("crisp"), 50, |ui, bench, _, out| {
        action_row(ui, bench, &["picture.replace"], out)
    });
    registry.section(Region::Tools, 50, |ui, bench, tab, out| {
        if tab.tooling.mode.is::<ArrangeMode>() && !tab.tooling.is_character() {
            let names = ["arrange.union", "arrange.subtract", "arrange.intersect"];
            named_icon_well(ui, bench, "combine", &names, out);
        }
    });
    registry.section(Region::AfterSnapping, 60, |ui, bench, tab, out| {
        if is_prop(tab) {
            let action = bench.registry.named("arrange.center_prop");
            action_button(
                ui,
                bench,
                action,
                PushButton::new(action.title).icon(action.icon),
                out,
            );
        }
    });
    registry.canvas(&HoldingCanvas);
}

fn is_prop(tab: &Tab) -> bool {
    tab.document().workspace() == Workspace::Prop
}
