//! Swatches that fill the selected shapes with one tap.

use maquette_geom::Color;
use maquette_scene::{Kind, Placed, Value};
use maquette_ui::{Label, Style, Ui};
use maquette_workbench::{
    command::AnyCommand, edits::fields::SetField, tab::Tab, widgets::controls::buttons,
};

const SWATCHES: [(&str, u32); 12] = [
    ("Red", 0xE5484D),
    ("Orange", 0xF5923E),
    ("Yellow", 0xFFD24A),
    ("Green", 0x4CB963),
    ("Turquoise", 0x2CC5C0),
    ("Blue", 0x3E7BFA),
    ("Purple", 0x9B5DE5),
    ("Pink", 0xF58BC0),
    ("Brown", 0x8B5A2B),
    ("White", 0xFFFFFF),
    ("Grey", 0x8D96A8),
    ("Black", 0x15171C),
];

pub fn colours_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (theme, has_shape) = (
        ui.theme(),
        tab.selected()
            .any(|placed| matches!(placed.node.kind, Kind::Shape(_))),
    );
    let swatch = Style::row()
        .square(theme.button_height() + 8.0)
        .radius(theme.sizes.radius)
        .border(theme.colors.border);
    let is_line =
        |placed: &Placed| matches!(&placed.node.kind, Kind::Shape(shape) if shape.fill.is_none());
    let field = if tab.selected().all(is_line) {
        "stroke"
    } else {
        "fill"
    };
    ui.section("Colours", |ui| {
        if !has_shape {
            Label::new("Draw or add a shape, and then tap a colour for it.")
                .muted()
                .wrap()
                .show(ui);
        }
        ui.disabled((!has_shape).then_some("Select a shape"), |ui| {
            buttons(ui, "swatches", |ui| {
                for (name, color) in SWATCHES.map(|(name, rgb)| (name, Color::rgb(rgb))) {
                    if ui
                        .clickable(name, name, swatch.background(color), false, |_| {})
                        .clicked()
                    {
                        out.push(SetField::new(field, Value::Color(color)).into());
                    }
                }
            })
        });
    });
}
