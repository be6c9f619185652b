//! The list of a class's fields, and the form for the chosen one.

use maquette_draw::Icon;
use maquette_scene::{Class, ClassField, Classes, Enum, Unit, Value, ValueType, spell_link};
use maquette_ui::{Label, List, ListRow, NumberField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    tab::Tab,
    widgets::{
        controls::{command_for, labelled},
        values::{ValueControls, small_button},
    },
};

use super::{
    ClassesView, Columns, Naming, chosen_row, class_form::changed, free_name, list_head_ui,
};
use crate::definitions::{classes::SetClass, project_classes, renaming::RenameField};

/// The types that need no enum, with their titles and icons.
static TYPES: [(ValueType, &str, Icon); 9] = [
    (
        ValueType::Number {
            min: None,
            max: None,
        },
        "Number",
        Icon::Sigma,
    ),
    (
        ValueType::Whole {
            min: None,
            max: None,
        },
        "Whole number",
        Icon::Hash,
    ),
    (ValueType::Measure(Unit::Length), "Length", Icon::Ruler),
    (ValueType::Flag, "Flag", Icon::ToggleRight),
    (ValueType::Text, "Text", Icon::Type),
    (ValueType::Color, "Colour", Icon::Palette),
    (ValueType::File, "File", Icon::File),
    (ValueType::Point, "Point", Icon::MapPin),
    (ValueType::Reference, "Reference", Icon::ArrowRight),
];

pub fn fields_ui(
    ui: &mut Ui,
    columns: Columns,
    tab: &Tab,
    class: &Class,
    objection: Option<&str>,
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    // A new field is chosen a frame before its class has it.
    let index = view.field.min(class.fields.len().saturating_sub(1));
    columns.list(ui, "fields", 13.0, |ui| {
        list_head_ui(ui, "Fields", |ui| {
            ui.disabled(objection, |ui| list_buttons_ui(ui, class, index, view, out))
        });
        let list = List::new("Field list", class.fields.len())
            .cursor(Some(index))
            .reveal(Some(index));
        let event = list.show(ui, |ui, slot| {
            let field = &class.fields[slot.index()];
            let icon = type_index(&field.value_type).map_or(Icon::List, |index| TYPES[index].2);
            let row =
                ListRow::new(slot.index(), &field.key).icon(icon, ui.theme().colors.text_muted);
            row.selected(slot.index() == index).show(ui, slot, |ui| {
                if field.is_list {
                    Label::new("list").small().show(ui);
                }
            });
        });
        view.field = chosen_row(event).unwrap_or(view.field);
    });
    columns.form(ui, &format!("field {index}"), |ui| {
        match class.fields.get(index) {
            Some(_) => ui.disabled(objection, |ui| {
                FieldForm { tab, class, index }.show(ui, view, out)
            }),
            None => {
                _ = Label::new("A field is a setting that each one has, such as its health.")
                    .muted()
                    .wrap()
                    .show(ui)
            }
        }
    });
}

fn list_buttons_ui(
    ui: &mut Ui,
    class: &Class,
    index: usize,
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    if small_button(ui, Icon::Plus, "New Field", None) {
        // A former key would bring back the values that older documents have under it.
        let taken = class
            .fields
            .iter()
            .flat_map(|field| field.former_keys.iter().chain([&field.key]));
        let field = ClassField::new(free_name("field", taken), TYPES[0].0.clone());
        out.push(changed(class, |class| class.fields.push(field)).into());
        (view.field, view.to_name) = (class.fields.len(), Some(name_label(class.fields.len())));
    }
    if small_button(
        ui,
        Icon::ChevronUp,
        "Move the field up",
        (index == 0).then_some("It is the first"),
    ) {
        out.push(changed(class, |class| class.fields.swap(index - 1, index)).into());
        view.field = index - 1;
    }
    if small_button(
        ui,
        Icon::Trash2,
        "Remove the field",
        class.fields.is_empty().then_some("There is none"),
    ) {
        out.push(changed(class, |class| _ = class.fields.remove(index)).into());
    }
}

fn name_label(index: usize) -> String {
    format!("Name of field {}", index + 1)
}

/// The place of a type among [`TYPES`], whatever its range or unit. An enum has none.
fn type_index(value_type: &ValueType) -> Option<usize> {
    let kind = std::mem::discriminant(value_type);
    TYPES
        .iter()
        .position(|(other, ..)| std::mem::discriminant(other) == kind)
}

struct FieldForm<'a> {
    tab: &'a Tab,
    class: &'a Class,
    index: usize,
}

impl FieldForm<'_> {
    fn show(&self, ui: &mut Ui, view: &mut ClassesView, out: &mut Vec<AnyCommand>) {
        let field = self.field();
        labelled(ui, "Name", |ui| {
            let renamed = view.name_ui(ui, &name_label(self.index), &field.key);
            out.extend(renamed.map(|naming| match naming {
                Naming::First(key) => self.changed(|field| field.key = key).into(),
                Naming::Again(key) => {
                    RenameField(self.class.id.clone(), field.key.clone(), key).into()
                }
            }));
        });
        labelled(ui, "Type", |ui| self.type_ui(ui, out));
        labelled(ui, "List", |ui| {
            let switched = ui.bare_check_box("Is a list", Some(field.is_list));
            out.extend(switched.map(|is_list| {
                self.changed(|field| {
                    // A default that nobody chose would become the list's first item.
                    if is_list && field.default == field.blank_item() {
                        field.default = Value::None;
                    }
                    field.is_list = is_list;
                })
                .into()
            }));
        });
        if let ValueType::Number { min, max } | ValueType::Whole { min, max } = field.value_type {
            self.limit_ui(ui, "Least", min, &|limit| (limit, max), out);
            self.limit_ui(ui, "Most", max, &|limit| (min, limit), out);
        }
        if field.value_type != ValueType::Reference {
            self.default_ui(ui, out);
        }
    }

    fn field(&self) -> &ClassField {
        &self.class.fields[self.index]
    }

    fn changed(&self, change: impl FnOnce(&mut ClassField)) -> SetClass {
        changed(self.class, |class| change(&mut class.fields[self.index]))
    }

    fn type_ui(&self, ui: &mut Ui, out: &mut Vec<AnyCommand>) {
        let document = self.tab.document();
        let carried = document
            .carried_classes()
            .filter(|_| document.carries(self.class));
        let enums = carried
            .or(project_classes(document))
            .map_or(&[][..], Classes::enums);
        let of_enum =
            |Enum { name, .. }: &Enum| (ValueType::Enum(name.clone()), format!("Enum: {name}"));
        let plain = TYPES
            .iter()
            .map(|(value_type, title, _)| (value_type.clone(), (*title).to_owned()));
        let (types, titles): (Vec<_>, Vec<_>) = plain.chain(enums.iter().map(of_enum)).unzip();
        let now = &self.field().value_type;
        let chosen = type_index(now).or_else(|| types.iter().position(|other| other == now));
        let picked = ui
            .drop_down("Type of the field", &titles, chosen)
            .filter(|&index| Some(index) != chosen);
        out.extend(picked.map(|index| {
            self.changed(|field| {
                // A default that nobody chose would otherwise be converted, as 0 is to the text "0".
                if field.default == field.blank_item() {
                    field.default = Value::None;
                }
                field.value_type = match (types[index].clone(), now) {
                    (ValueType::Number { .. }, &ValueType::Whole { min, max }) => {
                        ValueType::Number { min, max }
                    }
                    (ValueType::Whole { .. }, &ValueType::Number { min, max }) => {
                        ValueType::Whole { min, max }
                    }
                    (other, _) => other,
                };
            })
            .into()
        }));
    }

    /// Shows one end of a number's range. `range_with` gives the whole range for a new value of that end.
    fn limit_ui(
        &self,
        ui: &mut Ui,
        label: &str,
        limit: Option<f64>,
        range_with: &dyn Fn(Option<f64>) -> (Option<f64>, Option<f64>),
        out: &mut Vec<AnyCommand>,
    ) {
        let set = |limit| {
            self.changed(|field| {
                if let ValueType::Number { min, max } | ValueType::Whole { min, max } =
                    &mut field.value_type
                {
                    (*min, *max) = range_with(limit);
                }
            })
        };
        labelled(ui, label, |ui| {
            if let Some(is_on) = ui.bare_check_box(
                &format!("Has a {}", label.to_lowercase()),
                Some(limit.is_some()),
            ) {
                let start = match range_with(None) {
                    (Some(min), _) => min + 100.0,
                    (_, Some(max)) => max.min(0.0),
                    _ if label == "Least" => 0.0,
                    _ => 100.0,
                };
                out.push(set(is_on.then_some(start)).into());
            }
            let change = limit.and_then(|limit| NumberField::new(label, limit).show(ui));
            out.extend(change.map(|change| command_for(change, |limit| set(Some(limit)))));
        });
    }

    fn default_ui(&self, ui: &mut Ui, out: &mut Vec<AnyCommand>) {
        let (field, project) = (self.field(), self.tab.document().project());
        let mut default = field.default.clone();
        for item in default
            .items_mut()
            .iter_mut()
            .filter(|_| field.value_type == ValueType::File)
        {
            if let Value::Text(path) = item {
                *path = spell_link(project.map(|project| project.file.as_path()), path.as_ref());
            }
        }
        let controls = ValueControls {
            field,
            label: "Default",
            units: self.tab.units(),
            is_mixed: false,
        };
        let change = controls.show(ui, &default, &mut |_, _| {});
        out.extend(change.map(|change| {
            command_for(change, |value| self.changed(|field| field.default = value))
        }));
    }
}
