//! Fields that the user has named: a row for each, and a row that adds one.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::Value;
use maquette_ui::{ColorField, Label, NumberField, PushButton, Style, TextField, Ui};

use super::controls::{command_for, labelled};
use crate::{command::AnyCommand, edit::AnyEdit, widgets::values::summary};

const TYPES: [&str; 4] = ["Text", "Number", "Switch", "Colour"];

/// The field that is about to be added.
#[derive(Default)]
pub struct NewField {
    key: String,
    of_type: usize,
}

/// Shows the rows. `put` makes the edit that sets a field or, with no value, takes it away.
pub fn custom_fields_ui<'a>(
    ui: &mut Ui,
    fields: impl Iterator<Item = (&'a String, &'a Value)>,
    new: &mut NewField,
    put: &dyn Fn(&str, Option<Value>) -> AnyEdit,
    out: &mut Vec<AnyCommand>,
) {
    let mut is_taken = false;
    for (key, value) in fields {
        is_taken |= key == new.key.trim();
        labelled(ui, key, |ui| {
            let set = |value| put(key, Some(value));
            out.extend(match value {
                Value::None => None,
                Value::Point(_) | Value::Node(_) | Value::List(_) => {
                    Label::new(&summary(value)).muted().fill_width().show(ui);
                    None
                }
                Value::Text(text) => TextField::new(key, text)
                    .show(ui)
                    .committed
                    .map(|text| set(Value::Text(text)).into()),
                &Value::Number(number) => NumberField::new(key, number)
                    .show(ui)
                    .map(|change| command_for(change, |number| set(Value::Number(number)))),
                &Value::Color(color) => ColorField::new(key, color)
                    .show(ui)
                    .map(|change| command_for(change, |color| set(Value::Color(color)))),
                &Value::Bool(on) => ui
                    .row("switch", |ui| ui.bare_check_box(key, Some(on)))
                    .map(|on| set(Value::Bool(on)).into()),
            });
            out.extend(
                PushButton::icon_only(Icon::X, &format!("Remove {key}"))
                    .small()
                    .show(ui)
                    .clicked()
                    .then(|| put(key, None).into()),
            );
        });
    }
    ui.row("new field", |ui| {
        let typed = TextField::new("New field", &new.key)
            .placeholder("New field")
            .show(ui);
        new.key = typed.changed.unwrap_or(std::mem::take(&mut new.key));
        ui.group(
            "type",
            Style::row().width(ui.theme().fonts.body * 7.0),
            |ui| {
                new.of_type = ui
                    .drop_down("Type of the new field", &TYPES, Some(new.of_type))
                    .unwrap_or(new.of_type);
            },
        );
        let objection = if new.key.trim().is_empty() {
            Some("Type a name")
        } else {
            is_taken.then_some("There is a field of that name")
        };
        let adds = PushButton::icon_only(Icon::Plus, "Add the field")
            .small()
            .disabled(objection)
            .show(ui)
            .clicked();
        if objection.is_none() && (adds || typed.key == Some(maquette_ui::Key::Enter)) {
            let values = [
                Value::Text(String::new()),
                Value::Number(0.0),
                Value::Bool(false),
                Value::Color(Color::WHITE),
            ];
            out.push(
                put(
                    std::mem::take(&mut new.key).trim(),
                    values.into_iter().nth(new.of_type),
                )
                .into(),
            );
        }
    });
}
