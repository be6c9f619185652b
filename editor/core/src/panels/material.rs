//! The inspector's section for the material of the selected meshes.

use maquette_draw::Icon;
use maquette_scene::{Material, Resource, ResourceId};
use maquette_ui::{ColorField, Label, PushButton, TextField, Ui};

use super::controls::{command_for, labelled};
use crate::{
    commands::Command,
    edits::{Edit, MaterialEdit},
    files::{FileCommand, Purpose, file_name},
    tab::Tab,
};

pub fn material_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let Some(worn) = &tab.common().material else {
        return;
    };
    let materials =
        Vec::from_iter(
            tab.document()
                .resources()
                .filter_map(|(id, resource)| match resource {
                    Resource::Material(material) => Some((id, material)),
                    _ => None,
                }),
        );
    let index = materials.iter().position(|&(id, _)| Some(id) == worn.value);
    ui.section("Surface", |ui| {
        labelled(ui, "Material", |ui| {
            let names = Vec::from_iter(
                ["None"]
                    .into_iter()
                    .chain(materials.iter().map(|(_, material)| &*material.name)),
            );
            let chosen = index
                .map(|index| index + 1)
                .or(worn.value.is_none().then_some(0));
            if let Some(choice) =
                ui.drop_down("Material", &names, chosen.filter(|_| !worn.is_mixed))
            {
                out.push(change(MaterialEdit::Assign(
                    choice.checked_sub(1).map(|index| materials[index].0),
                )));
            }
            if PushButton::icon_only(Icon::Plus, "New material")
                .small()
                .show(ui)
                .clicked()
            {
                out.push(change(MaterialEdit::New));
            }
        });
        match index.map(|index| materials[index]) {
            _ if worn.is_mixed || worn.value.is_none() => {}
            Some((id, material)) => fields_ui(ui, tab, id, material, out),
            None => {
                _ = Label::new("This material belongs to the linked file.")
                    .muted()
                    .wrap()
                    .show(ui)
            }
        }
    });
}

fn fields_ui(ui: &mut Ui, tab: &Tab, id: ResourceId, material: &Material, out: &mut Vec<Command>) {
    labelled(ui, "Name", |ui| {
        let name = TextField::new("Material name", &material.name)
            .show(ui)
            .committed;
        out.extend(name.map(|name| change(MaterialEdit::Rename(id, name))));
    });
    labelled(ui, "Colour", |ui| {
        let picked = ColorField::new("Material colour", material.color).show(ui);
        out.extend(picked.map(|picked| {
            command_for(picked, |color| {
                Edit::Material(MaterialEdit::Color(id, color))
            })
        }));
    });
    labelled(ui, "Texture", |ui| {
        let title = match material
            .texture
            .and_then(|image| tab.document().resource(image))
        {
            Some(Resource::Image(image)) => file_name(&image.path),
            _ => "Choose a picture…".to_owned(),
        };
        if PushButton::new(&title)
            .icon(Icon::Image)
            .fill_width()
            .show(ui)
            .clicked()
        {
            out.push(FileCommand::Browse(Purpose::Texture(id)).into());
        }
        if material.texture.is_some()
            && PushButton::icon_only(Icon::X, "Remove texture")
                .small()
                .show(ui)
                .clicked()
        {
            out.push(change(MaterialEdit::Texture(id, None)));
        }
    });
    Label::new("Every mesh with this material changes.")
        .small()
        .wrap()
        .show(ui);
}

fn change(edit: MaterialEdit) -> Command {
    Edit::Material(edit).into()
}
