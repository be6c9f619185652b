//! The form for an enum.

use maquette_draw::Icon;
use maquette_scene::Enum;
use maquette_ui::{Label, PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    widgets::{controls::labelled, values::small_button},
};

use super::{ClassesView, Columns, Naming, free_name};
use crate::definitions::{
    enums::{DefineEnum, RemoveEnum, RenameEnum},
    renaming::RenameEnumValue,
};

pub fn enum_ui(
    ui: &mut Ui,
    columns: Columns,
    shown: &Enum,
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    columns.form(ui, "enum", |ui| {
        labelled(ui, "Name", |ui| {
            let renamed = view.name_ui(ui, "Enum name", &shown.name);
            out.extend(renamed.map(|(Naming::First(name) | Naming::Again(name))| {
                RenameEnum(shown.name.clone(), name).into()
            }));
            if small_button(ui, Icon::Trash2, "Remove the enum", None) {
                out.push(RemoveEnum(shown.name.clone()).into());
            }
        });
        Label::new("A field of this type holds one of its values.")
            .muted()
            .wrap()
            .show(ui);
    });
    columns.form(ui, "values", |ui| values_ui(ui, shown, view, out));
}

fn values_ui(ui: &mut Ui, shown: &Enum, view: &mut ClassesView, out: &mut Vec<AnyCommand>) {
    let changed = |change: &dyn Fn(&mut Vec<String>)| {
        let mut changed = shown.clone();
        change(&mut changed.values);
        AnyCommand::from(DefineEnum(changed))
    };
    let label_of = |index: usize| format!("Value {}", index + 1);
    for (index, value) in shown.values.iter().enumerate() {
        let label = label_of(index);
        ui.group(
            index,
            Style::row().fill_width().gap(ui.theme().sizes.row_margin),
            |ui| {
                let renamed = view.name_ui(ui, &label, value);
                out.extend(renamed.map(|naming| match naming {
                    Naming::First(new) => changed(&|values| values[index].clone_from(&new)),
                    Naming::Again(new) => {
                        RenameEnumValue(shown.name.clone(), value.clone(), new).into()
                    }
                }));
                if small_button(
                    ui,
                    Icon::ChevronUp,
                    &format!("Move {label} up"),
                    (index == 0).then_some("It is the first"),
                ) {
                    out.push(changed(&|values| values.swap(index - 1, index)));
                }
                let is_last = (shown.values.len() == 1).then_some("An enum needs a value");
                if small_button(ui, Icon::X, &format!("Remove {label}"), is_last) {
                    out.push(changed(&|values| _ = values.remove(index)));
                }
            },
        );
    }
    if PushButton::new("New Value")
        .icon(Icon::Plus)
        .small()
        .show(ui)
        .clicked()
    {
        let name = free_name(
            "Value",
            shown.values.iter().chain(shown.former_values.keys()),
        );
        out.push(changed(&|values| values.push(name.clone())));
        view.to_name = Some(label_of(shown.values.len()));
    }
}
