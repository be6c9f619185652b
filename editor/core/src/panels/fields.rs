//! The control for each type of field.

use maquette_geom::Color;
use maquette_scene::{FieldType, Unit, Value};
use maquette_ui::{ColorField, TextField, Ui};

use super::controls::{Measure, command_for, has_large_text, labelled};
use crate::{commands::Command, edits::Edit, properties::Property, tab::Tab};

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// The axes of a vector share a row, unless the text is too large for that.
pub fn rows_ui(ui: &mut Ui, tab: &Tab, properties: &[&Property], out: &mut Vec<Command>) {
    for row in properties.chunk_by(|a, b| a.label == b.label) {
        labelled(ui, &row[0].label, |ui| {
            let mut fields = |ui: &mut Ui| {
                row.iter()
                    .for_each(|property| property_ui(ui, tab, property, out))
            };
            if row.len() > 1 && has_large_text(ui) {
                ui.column("axes", fields)
            } else {
                fields(ui)
            }
        });
    }
}

fn property_ui(ui: &mut Ui, tab: &Tab, property: &Property, out: &mut Vec<Command>) {
    let Property {
        key,
        label,
        value,
        is_mixed,
        ..
    } = property;
    let edit = |value| Edit::set(key, value);
    let set = |value| Command::Edit(edit(value));
    let color_ui = |ui: &mut Ui, color: Color| {
        let change = ColorField::new(&format!("{label} colour"), color)
            .mixed(*is_mixed)
            .show(ui);
        change.map(|change| command_for(change, |color| edit(Value::Color(color))))
    };
    let command = match (property.of_type, value) {
        (FieldType::Number(unit), &Value::Number(number)) => {
            number_ui(ui, tab, property, unit, number)
        }
        (FieldType::Bool, &Value::Bool(on)) => ui
            .bare_check_box(label, (!is_mixed).then_some(on))
            .map(|on| set(Value::Bool(on))),
        (FieldType::Text, Value::Text(text)) => {
            let field = TextField::new(label, if *is_mixed { "" } else { text });
            let typed = field
                .placeholder(if *is_mixed { "Mixed" } else { "" })
                .show(ui)
                .committed;
            typed
                .filter(|text| key != "name" || !text.trim().is_empty())
                .map(|text| set(Value::Text(text)))
        }
        (FieldType::Choice(options), Value::Text(text)) => {
            // A value that is none of the choices is shown as one more.
            let options =
                Vec::from_iter(options.iter().copied().chain(
                    (!options.contains(&text.as_str()) && !is_mixed).then_some(text.as_str()),
                ));
            let chosen = options
                .iter()
                .position(|option| option == text)
                .filter(|_| !is_mixed);
            ui.drop_down(label, &options, chosen)
                .filter(|&index| Some(index) != chosen)
                .map(|index| set(Value::Text(options[index].to_owned())))
        }
        (FieldType::Color, &Value::Color(color)) => color_ui(ui, color),
        (FieldType::Paint(usual), value) => {
            let color = if let Value::Color(color) = *value {
                Some(color)
            } else {
                None
            };
            let switched =
                ui.bare_check_box(label, (!property.is_partly_none).then_some(color.is_some()));
            // Under a gradient the flat colour shows nowhere, and the gradient has rows of its own.
            let is_gradient = |style: &Property| {
                style.key == "fill_style"
                    && !style.is_mixed
                    && style.value != Value::Text("Flat".into())
            };
            let is_covered = key == "fill" && tab.common().properties.iter().any(is_gradient);
            let picked = (!is_covered && (color.is_some() || *is_mixed))
                .then(|| color_ui(ui, color.unwrap_or(usual)))
                .flatten();
            picked.or(switched.map(|on| {
                set(if on {
                    Value::Color(color.unwrap_or(usual))
                } else {
                    Value::None
                })
            }))
        }
        _ => None,
    };
    out.extend(command);
}

fn number_ui(
    ui: &mut Ui,
    tab: &Tab,
    property: &Property,
    unit: Unit,
    number: f64,
) -> Option<Command> {
    let mut measure = Measure::new(unit, tab.units());
    let label = property.axis.map_or_else(
        || property.label.clone(),
        |axis| format!("{} {}", property.label, AXES[axis]),
    );
    // Three fields to a row leave no room for the unit of a length.
    if unit == Unit::Position {
        measure.suffix.clear();
    }
    let mut field = measure.field(&label, number).mixed(property.is_mixed);
    if let Some(axis) = property.axis {
        let colors = &ui.theme().canvas.colors;
        field = field.prefix(AXES[axis], [colors.x, colors.y, colors.z][axis]);
    }
    let change = field.show(ui)?;
    if let maquette_ui::Edit::Update(shown) = change {
        return Some(Command::Revise(Edit::SlideField(
            property.key.clone(),
            measure.stored(shown),
        )));
    }
    Some(command_for(change, |shown| {
        Edit::set(&property.key, Value::Number(measure.stored(shown)))
    }))
}
