//! The controls for the values of a class's fields, on an entity or as a default.

use maquette_draw::Icon;
use maquette_scene::{ClassField, Unit, Value, ValueType};
use maquette_ui::{ColorField, Edit, Label, PushButton, Style, TextField, Ui};

use crate::{
    command::AnyCommand,
    tab::Tab,
    units::{Units, counted},
    widgets::controls::{Measure, labelled},
};

/// Shows the rows of one field: a single row, or for a list one more for each item.
pub struct ValueControls<'a> {
    pub field: &'a ClassField,
    pub label: &'a str,
    pub units: Units,
    /// Whether the selected entities have different values. The one shown is that of the last.
    pub is_mixed: bool,
}

/// A control that a feature adds to the end of every row of an entity's class, such as a picker.
pub struct ItemControl(pub fn(&mut Ui, &Tab, Item, &mut Vec<AnyCommand>));

/// What one row of a field shows.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub field: &'a ClassField,
    /// The row's place in the list, if the field is one.
    pub index: Option<usize>,
    /// The value of the whole field.
    pub value: &'a Value,
    /// Whether the selected entities have different values.
    pub is_mixed: bool,
}

impl ValueControls<'_> {
    /// Returns a change to the whole value. `trailing` declares more controls for the row of an item.
    pub fn show(
        &self,
        ui: &mut Ui,
        value: &Value,
        trailing: &mut dyn FnMut(&mut Ui, Option<usize>),
    ) -> Option<Edit<Value>> {
        let mut change = None;
        labelled(ui, self.label, |ui| match value {
            Value::List(items) => change = self.list_head_ui(ui, items),
            single => {
                change = self.item_ui(ui, self.label, single);
                trailing(ui, None);
            }
        });
        let Value::List(items) = value else {
            return change;
        };
        for (index, item) in items.iter().enumerate() {
            let label = format!("{} {}", self.label, index + 1);
            let with = |alter: &dyn Fn(&mut Vec<Value>)| {
                let mut items = items.clone();
                alter(&mut items);
                Value::List(items)
            };
            let sizes = &ui.theme().sizes;
            let row = Style::row()
                .fill_width()
                .min_height(ui.theme().row_height());
            ui.group(&label, row.gap(sizes.row_margin), |ui| {
                Label::new(&(index + 1).to_string())
                    .small()
                    .width(sizes.label_width / 4.0)
                    .show(ui);
                if let Some(edit) = self.item_ui(ui, &label, item) {
                    change = Some(edit.map(|new| with(&|items| items[index] = new.clone())));
                }
                trailing(ui, Some(index));
                let first = (index == 0).then_some("It is the first");
                if small_button(ui, Icon::ChevronUp, &format!("Move {label} up"), first) {
                    change = Some(Edit::Set(with(&|items| items.swap(index - 1, index))));
                }
                if small_button(ui, Icon::X, &format!("Remove {label}"), None) {
                    change = Some(Edit::Set(with(&|items| _ = items.remove(index))));
                }
            });
        }
        change
    }

    fn list_head_ui(&self, ui: &mut Ui, items: &[Value]) -> Option<Edit<Value>> {
        let count = if self.is_mixed {
            "Mixed".to_owned()
        } else {
            counted(items.len(), "item")
        };
        Label::new(&count).muted().fill_width().show(ui);
        small_button(ui, Icon::Plus, &format!("Add to {}", self.label), None)
            .then(|| Edit::Set(Value::List([items, &[self.field.blank_item()]].concat())))
    }

    fn item_ui(&self, ui: &mut Ui, label: &str, item: &Value) -> Option<Edit<Value>> {
        let (value_type, is_mixed) = (&self.field.value_type, self.is_mixed && !self.field.is_list);
        match item {
            &Value::Number(number) => {
                let unit = match *value_type {
                    ValueType::Measure(unit) => unit,
                    ValueType::Whole { .. } => Unit::Whole,
                    _ => Unit::Factor,
                };
                let measure = Measure::new(unit, self.units);
                let mut field = measure.field(label, number).mixed(is_mixed);
                if !matches!(value_type, ValueType::Measure(_)) {
                    field = field.range(value_type.range()?);
                }
                Some(
                    field
                        .show(ui)?
                        .map(|shown| Value::Number(measure.stored(shown))),
                )
            }
            &Value::Bool(is_on) => {
                let switched = ui.bare_check_box(label, (!is_mixed).then_some(is_on));
                switched.map(|is_on| Edit::Set(Value::Bool(is_on)))
            }
            &Value::Color(color) => {
                let field = ColorField::new(&format!("{label} colour"), color)
                    .mixed(is_mixed)
                    .show(ui);
                Some(field?.map(Value::Color))
            }
            Value::Text(text) if matches!(value_type, ValueType::Enum(_)) => {
                let choices = self.field.choices();
                let chosen = choices
                    .iter()
                    .position(|choice| choice == text)
                    .filter(|_| !is_mixed);
                let picked = ui
                    .drop_down(label, choices, chosen)
                    .filter(|&index| Some(index) != chosen);
                picked.map(|index| Edit::Set(Value::Text(choices[index].clone())))
            }
            Value::Text(text) => {
                let field = TextField::new(label, if is_mixed { "" } else { text });
                let typed = field
                    .placeholder(if is_mixed { "Mixed" } else { "" })
                    .show(ui)
                    .committed;
                typed.map(|text| Edit::Set(Value::Text(text)))
            }
            &Value::Point(offset) => {
                let mut measure = Measure::new(Unit::Position, self.units);
                measure.suffix.clear();
                let colors = &ui.theme().canvas.colors;
                let axes = [("X", colors.x), ("Y", colors.y), ("Z", colors.z)]
                    .into_iter()
                    .enumerate();
                // Pixels are the unit of flat documents, whose points have no height.
                let shown = axes.take(if self.units.per_metre == 1.0 { 3 } else { 2 });
                let changes = shown.filter_map(|(axis, (name, color))| {
                    let label = format!("{label} {name}");
                    let field = measure
                        .field(&label, offset[axis].into())
                        .prefix(name, color);
                    Some(field.mixed(is_mixed).show(ui)?.map(|shown| {
                        let mut offset = offset;
                        offset[axis] = measure.stored(shown) as f32;
                        Value::Point(offset)
                    }))
                });
                Vec::from_iter(changes).pop()
            }
            // Only a feature that knows the document can name a reference's target, or choose another.
            Value::None | Value::Node(_) | Value::List(_) => None,
        }
    }
}

impl Item<'_> {
    /// The value in this row.
    pub fn shown(&self) -> &Value {
        &self.value.items()[self.index.unwrap_or(0)]
    }
}

/// Shows a small button with only an icon, and returns whether it was clicked.
pub fn small_button(ui: &mut Ui, icon: Icon, label: &str, objection: Option<&str>) -> bool {
    PushButton::icon_only(icon, label)
        .small()
        .disabled(objection)
        .show(ui)
        .clicked()
}

/// A value in a few words, for where it cannot be edited.
pub fn summary(value: &Value) -> String {
    match value {
        Value::None => "nothing".to_owned(),
        Value::Bool(is_on) => is_on.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) => format!("“{text}”"),
        Value::Color(color) => color.to_string(),
        Value::Point(offset) => format!("the point {offset}"),
        Value::Node(_) => "a reference".to_owned(),
        Value::List(items) => format!("a list of {}", counted(items.len(), "item")),
    }
}
