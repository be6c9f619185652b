//! The form for a class as a whole.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Class, Form, Look};
use maquette_ui::{ColorField, PushButton, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    commands::add::Add,
    edits::add::Primitive,
    files::paths::file_name,
    objects::icon_of,
    tab::Tab,
    widgets::{
        controls::{buttons, command_for, labelled},
        values::small_button,
    },
};

use super::{ClassesView, Naming, looks::ChooseLook};
use crate::definitions::{
    classes::{NameNewClass, RemoveClass, SetClass},
    importing::AdoptCarriedClasses,
    project_file,
    renaming::RenameClass,
};

const FORMS: [(Form, &str); 3] = [
    (Form::Point, "A point"),
    (Form::Box, "A box"),
    (Form::Outline, "An outline"),
];

pub fn class_ui(
    ui: &mut Ui,
    tab: &Tab,
    class: &Class,
    objection: Option<&str>,
    view: &mut ClassesView,
    out: &mut Vec<AnyCommand>,
) {
    ui.disabled(objection, |ui| settings_ui(ui, class, view, out));
    buttons(ui, "uses", |ui| {
        if PushButton::new("Place One")
            .icon(Icon::MapPinPlus)
            .small()
            .show(ui)
            .clicked()
        {
            out.push(Add(Primitive::Object(class.id.clone()), None).into());
        }
        if objection.is_some() {
            let button = PushButton::new("Move to the Project")
                .small()
                .disabled(project_file(tab.document()).err());
            out.extend(
                button
                    .show(ui)
                    .clicked()
                    .then_some(AdoptCarriedClasses.into()),
            );
        }
    });
}

/// The edit that makes one change to a class.
pub fn changed(class: &Class, change: impl FnOnce(&mut Class)) -> SetClass {
    let mut class = class.clone();
    change(&mut class);
    SetClass::new(class)
}

fn settings_ui(ui: &mut Ui, class: &Class, view: &mut ClassesView, out: &mut Vec<AnyCommand>) {
    labelled(ui, "Name", |ui| {
        let renamed = view.name_ui(ui, "Class name", &class.id);
        out.extend(renamed.map(|naming| match naming {
            Naming::First(name) => NameNewClass(class.id.clone(), name).into(),
            Naming::Again(name) => RenameClass(class.id.clone(), name).into(),
        }));
        if small_button(ui, Icon::Trash2, "Remove the class", None) {
            out.push(RemoveClass(class.id.clone()).into());
        }
    });
    labelled(ui, "Look", |ui| {
        let name = match &class.look {
            Look::Tile { .. } => "Tile…".to_owned(),
            Look::File(file) => format!("{}…", file_name(file)),
            _ => "Icon…".to_owned(),
        };
        let button = PushButton::new(&name)
            .icon(icon_of(class))
            .small()
            .fill_width();
        out.extend(
            button
                .show(ui)
                .clicked()
                .then(|| ChooseLook(class.clone()).into()),
        );
    });
    labelled(ui, "Colour", |ui| {
        let change = ColorField::new("Class colour", class.tint.unwrap_or(Color::WHITE)).show(ui);
        out.extend(change.map(|change| {
            command_for(change, |tint| {
                changed(class, |class| class.tint = Some(tint))
            })
        }));
    });
    labelled(ui, "It is", |ui| {
        let chosen = FORMS.iter().position(|&(form, _)| form == class.form);
        let picked = ui.drop_down("Form", &FORMS.map(|(_, title)| title), chosen);
        out.extend(picked.map(|index| changed(class, |class| class.form = FORMS[index].0).into()));
    });
    labelled(ui, "Scene", |ui| {
        let field = TextField::new("Scene in the game", &class.scene)
            .placeholder("res://thing.tscn")
            .show(ui);
        ui.tooltip(
            field.id,
            "A Godot export places this scene for each entity",
            "",
        );
        out.extend(
            field
                .committed
                .map(|scene| changed(class, |class| class.scene = scene.trim().to_owned()).into()),
        );
    });
}
