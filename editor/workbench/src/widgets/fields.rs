//! The control for each type of field.

use glam::{Quat, Vec4};
use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Address, ClassField, FieldType, Unit, Value, Workspace};
use maquette_ui::{ColorField, Label, PushButton, Style, TextField, Ui};

use super::controls::{Measure, command_for, has_large_text, labelled};
use crate::{
    command::AnyCommand,
    commands::{
        hierarchy::ShowQuaternions,
        steps::{Refuse, edit_nodes, revise},
    },
    edits::{
        fields::{SetField, SlideField},
        objects::Orient,
    },
    hooks::objection_to_field,
    properties::{Property, PropertyType},
    tab::Tab,
    units::decimal,
    widgets::values::{Item, ItemControl, ValueControls},
};

const AXES: [&str; 3] = ["X", "Y", "Z"];

/// Shows a row for each property. The axes of a vector share one, unless the text is too large for
/// that.
pub fn rows_ui(ui: &mut Ui, tab: &Tab, properties: &[&Property], out: &mut Vec<AnyCommand>) {
    for row in
        properties.chunk_by(|a, b| a.label == b.label && a.axis.is_some() == b.axis.is_some())
    {
        if let PropertyType::OfClass(field) = &row[0].of_type {
            let objection = tab
                .selection()
                .active()
                .and_then(|active| objection_to_field(tab, active, &row[0].key));
            ui.disabled(objection, |ui| class_field_ui(ui, tab, field, row[0], out));
            continue;
        }
        let is_spatial = matches!(
            tab.tooling.workspace,
            Workspace::Level | Workspace::Character
        );
        let is_rotation = is_spatial && row[0].key == "rotation.x";
        let controls = |ui: &mut Ui, out: &mut Vec<AnyCommand>| {
            if is_rotation && tab.tooling.shows_quaternions {
                return quaternion_ui(ui, tab, row.iter().any(|property| property.is_mixed), out);
            }
            let mut fields = |ui: &mut Ui| {
                row.iter().for_each(|property| {
                    let objection = tab
                        .selection()
                        .active()
                        .and_then(|active| objection_to_field(tab, active, &property.key));
                    ui.disabled(objection, |ui| property_ui(ui, tab, property, out))
                })
            };
            if row.len() > 1 && has_large_text(ui) {
                ui.column("axes", fields)
            } else {
                fields(ui)
            }
        };
        if is_rotation && !has_large_text(ui) {
            let sizes = &ui.theme().sizes;
            ui.group(
                "Rotation",
                Style::row().fill_width().gap(sizes.row_margin),
                |ui| {
                    ui.group(
                        "name",
                        Style::row().width(sizes.label_width).rigid(),
                        |ui| {
                            Label::new("Rotation").muted().show(ui);
                            let shows = tab.tooling.shows_quaternions;
                            let switch = PushButton::icon_only(
                                Icon::ArrowLeftRight,
                                if shows {
                                    "Show as angles"
                                } else {
                                    "Show as a quaternion"
                                },
                            );
                            let clicked = switch
                                .small()
                                .color(ui.theme().colors.text_disabled)
                                .show(ui)
                                .clicked();
                            out.extend(clicked.then(|| ShowQuaternions(!shows).into()));
                        },
                    );
                    controls(ui, out);
                },
            );
        } else {
            labelled(ui, &row[0].label, |ui| controls(ui, out));
        }
    }
}

/// Shows one field for all four numbers of a quaternion, since they make sense only together.
fn quaternion_ui(ui: &mut Ui, tab: &Tab, is_mixed: bool, out: &mut Vec<AnyCommand>) {
    let active = tab
        .selection()
        .active()
        .and_then(|active| tab.document().resolve(active));
    let parts = active.filter(|_| !is_mixed).map(|node| {
        node.transform
            .rotation
            .to_array()
            .map(|part| decimal(part, 4))
    });
    let text = parts.map(|parts| parts.join(", ")).unwrap_or_default();
    let Some(typed) = TextField::new("Quaternion", &text)
        .placeholder("x, y, z, w")
        .show(ui)
        .committed
    else {
        return;
    };
    let words = typed
        .split(|letter: char| letter.is_whitespace() || ",;()[]".contains(letter))
        .filter(|word| !word.is_empty());
    let numbers = words
        .map(|word| word.replace('−', "-").parse().ok())
        .collect::<Option<Vec<f32>>>();
    let unit =
        numbers.and_then(|numbers| Vec4::from_array(numbers.try_into().ok()?).try_normalize());
    out.push(match unit {
        Some(unit) => Orient(Quat::from_vec4(unit)).into(),
        None => {
            Refuse("A quaternion is four numbers, x, y, z and w, which are not all zero").into()
        }
    });
}

fn property_ui(ui: &mut Ui, tab: &Tab, property: &Property, out: &mut Vec<AnyCommand>) {
    let Property {
        key,
        label,
        value,
        is_mixed,
        ..
    } = property;
    let edit = |value| SetField::new(key, value);
    let set = |value| AnyCommand::from(edit(value));
    let color_ui = |ui: &mut Ui, color: Color| {
        let change = ColorField::new(&format!("{label} colour"), color)
            .mixed(*is_mixed)
            .show(ui);
        change.map(|change| command_for(change, |color| edit(Value::Color(color))))
    };
    let PropertyType::Plain(of_type) = property.of_type else {
        return;
    };
    let command = match (of_type, value) {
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
            // A gradient hides the flat colour, and has rows of its own.
            let is_gradient = |style: &Property| {
                style.key.strip_suffix("_style") == Some(key)
                    && !style.is_mixed
                    && style.value != Value::Text("Flat".into())
            };
            let is_covered = tab.common().properties.iter().any(is_gradient);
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
) -> Option<AnyCommand> {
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
        return Some(revise(SlideField(
            property.key.clone(),
            measure.stored(shown),
        )));
    }
    Some(command_for(change, |shown| {
        SetField::new(&property.key, Value::Number(measure.stored(shown)))
    }))
}

/// Shows a field of the selected entities' class.
fn class_field_ui(
    ui: &mut Ui,
    tab: &Tab,
    field: &ClassField,
    property: &Property,
    out: &mut Vec<AnyCommand>,
) {
    let controls = ValueControls {
        field,
        label: &property.label,
        units: tab.units(),
        is_mixed: property.is_mixed,
    };
    let change = controls.show(ui, &property.value, &mut |ui, index| {
        for ItemControl(declare) in tab.registry.all() {
            declare(
                ui,
                tab,
                Item {
                    field,
                    index,
                    value: &property.value,
                    is_mixed: property.is_mixed && index.is_none(),
                },
                out,
            );
        }
    });
    out.extend(change.map(|change| match change {
        maquette_ui::Edit::Update(Value::Number(number)) => {
            revise(SlideField(property.key.clone(), number))
        }
        change => command_for(change, |value| SetField::new(&property.key, value)),
    }));
}

/// The field for the name of the document.
pub fn name_ui(ui: &mut Ui, tab: &Tab, label: &str, out: &mut Vec<AnyCommand>) {
    labelled(ui, label, |ui| {
        let name = TextField::new(label, &tab.document().root().name)
            .show(ui)
            .committed;
        let name = name.filter(|name| !name.trim().is_empty());
        out.extend(
            name.map(|name| edit_nodes(Address::root(), SetField::new("name", Value::Text(name)))),
        );
    });
}
