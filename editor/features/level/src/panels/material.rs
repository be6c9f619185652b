//! The inspector's section for the material of the selected meshes, or of some of their faces.

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::{Alpha, Placement};
use maquette_scene::{Material, Resource, ResourceId, Unit};
use maquette_ui::{ColorField, Label, PushButton, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    files::paths::file_name,
    tab::Tab,
    tools::faces::SelectedFaces,
    units::counted,
    widgets::controls::{Measure, command_for, labelled},
};

use crate::{
    edits::material::{Change, MaterialEdit, material_edit},
    panels::textures::ChooseTexture,
};

pub fn material_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (Some(current), Some(active)) = (&tab.common().material, tab.selection().active()) else {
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
    let index = materials
        .iter()
        .position(|&(id, _)| Some(id) == current.value);
    let plain = Material::plain("");
    let material = match current
        .value
        .and_then(|id| tab.document().resource_for(active, id))
    {
        Some(Resource::Material(material)) => material,
        _ => &plain,
    };
    let is_linked = current.value.is_some() && index.is_none();
    let title = match tab.state::<SelectedFaces>().0.len() {
        0 => "Surface".to_owned(),
        count => format!("Surface of {}", counted(count, "triangle")),
    };
    let note = |ui: &mut Ui, text: &str| _ = Label::new(text).small().wrap().show(ui);
    ui.section(&title, |ui| {
        labelled(ui, "Material", |ui| {
            let own = materials.iter().map(|(_, material)| &*material.name);
            let names = Vec::from_iter(
                ["None"]
                    .into_iter()
                    .chain(own)
                    .chain(is_linked.then_some(&*material.name)),
            );
            let chosen = index.map_or(if is_linked { names.len() - 1 } else { 0 }, |index| {
                index + 1
            });
            let choice = ui.drop_down(
                "Material",
                &names,
                Some(chosen).filter(|_| !current.is_mixed),
            );
            if let Some(choice) = choice.filter(|&choice| choice <= materials.len()) {
                let assigned = choice.checked_sub(1).map(|index| materials[index].0);
                out.push(material_edit(tab, MaterialEdit::Assign(assigned)).into());
            }
            if PushButton::icon_only(Icon::Plus, "New material")
                .small()
                .show(ui)
                .clicked()
            {
                out.push(material_edit(tab, MaterialEdit::New).into());
            }
        });
        if current.is_mixed {
            return;
        }
        if !tab.state::<SelectedFaces>().0.is_empty() {
            texture_ui(ui, tab, material, out);
            return note(
                ui,
                "A material or a texture makes these faces a part of their own, under the mesh.",
            );
        }
        if index.is_some() {
            labelled(ui, "Name", |ui| {
                let name = TextField::new("Material name", &material.name)
                    .show(ui)
                    .committed;
                out.extend(name.map(|name| change(Change::Name(name)).into()));
            });
        }
        // A mesh with no material has only a tint, which is enough for most meshes.
        if current.value.is_none() {
            return texture_ui(ui, tab, material, out);
        }
        colors_ui(ui, tab, material, out);
        texture_ui(ui, tab, material, out);
        if material.texture.is_some() {
            placement_ui(ui, tab, material, out);
        }
        if let Some(name) = picture_name(tab, material.lightmap) {
            labelled(ui, "Lightmap", |ui| {
                Label::new(&name).fill_width().show(ui);
                let remove = PushButton::icon_only(Icon::X, "Remove lightmap")
                    .small()
                    .show(ui);
                out.extend(remove.clicked().then(|| change(Change::NoLightmap).into()));
            });
        }
        note(
            ui,
            match is_linked {
                true => {
                    "This is the linked file's material. A change makes a copy for this document."
                }
                false => "Every mesh with this material changes.",
            },
        );
    });
}

fn colors_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    labelled(ui, "Colour", |ui| {
        let picked = ColorField::new("Material colour", material.color).show(ui);
        out.extend(picked.map(|picked| command_for(picked, |color| change(Change::Color(color)))));
    });
    labelled(ui, "Alpha", |ui| {
        let (measure, color) = (
            Measure::new(Unit::Fraction, tab.units()),
            material.color.to_unit(),
        );
        let with =
            |shown| maquette_geom::Color::from_unit(color.with_w(measure.stored(shown) as f32));
        let typed = measure
            .field(
                "Material alpha",
                (f64::from(color.w) * 100.0).round() / 100.0,
            )
            .show(ui);
        out.extend(
            typed.map(|typed| command_for(typed, |shown| change(Change::Color(with(shown))))),
        );
    });
    labelled(ui, "Emission", |ui| {
        let picked = ColorField::new("Emission colour", material.emission).show(ui);
        out.extend(
            picked.map(|picked| command_for(picked, |color| change(Change::Emission(color)))),
        );
    });
}

fn texture_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    labelled(ui, "Texture", |ui| {
        let title = picture_name(tab, material.texture).unwrap_or("Add a picture…".to_owned());
        if PushButton::new(&title)
            .icon(Icon::Image)
            .fill_width()
            .show(ui)
            .clicked()
        {
            out.push(ChooseTexture.into());
        }
        if material.texture.is_some()
            && PushButton::icon_only(Icon::X, "Remove texture")
                .small()
                .show(ui)
                .clicked()
        {
            out.push(material_edit(tab, MaterialEdit::Change(Change::Texture(None))).into());
        }
    });
}

fn placement_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    let (placement, colors) = (material.placement, &ui.theme().canvas.colors);
    let place = |placement| change(Change::Placement(placement));
    let mut pair = |label: &str, value: Vec2, with: &dyn Fn(Vec2) -> Placement| {
        labelled(ui, label, |ui| {
            let measure = Measure::new(Unit::Factor, tab.units());
            for (axis, letter, color) in [(0, "U", colors.x), (1, "V", colors.y)] {
                let name = format!("Texture {} {letter}", label.to_lowercase());
                let typed = measure
                    .field(&name, value[axis].into())
                    .prefix(letter, color)
                    .show(ui);
                out.extend(typed.map(|typed| {
                    command_for(typed, |number| {
                        let mut value = value;
                        value[axis] = number as f32;
                        place(with(value))
                    })
                }));
            }
        });
    };
    pair("Offset", placement.offset, &|offset| Placement {
        offset,
        ..placement
    });
    pair("Scale", placement.scale, &|scale| Placement {
        scale,
        ..placement
    });
    labelled(ui, "Rotation", |ui| {
        let measure = Measure::new(Unit::Degrees, tab.units());
        let typed = measure
            .field("Texture rotation", placement.rotation.to_degrees().into())
            .show(ui);
        let turned = |degrees: f64| Placement {
            rotation: degrees.to_radians() as f32,
            ..placement
        };
        out.extend(typed.map(|typed| command_for(typed, |degrees| place(turned(degrees)))));
    });
    labelled(ui, "Its alpha", |ui| {
        let choices = [Alpha::Ignore, Alpha::default(), Alpha::Blend];
        let same = |choice| {
            std::mem::discriminant(choice) == std::mem::discriminant(&material.sampling.alpha)
        };
        let chosen = ui.drop_down(
            "Texture alpha",
            &["Is ignored", "Cuts holes", "Blends"],
            choices.iter().position(same),
        );
        out.extend(chosen.map(|index| change(Change::Alpha(choices[index])).into()));
    });
}

fn picture_name(tab: &Tab, image: Option<ResourceId>) -> Option<String> {
    match tab
        .document()
        .resource_for(tab.selection().active()?, image?)?
    {
        Resource::Image(image) => Some(file_name(&image.path)),
        _ => None,
    }
}

fn change(change: Change) -> AnyEdit {
    MaterialEdit::Change(change).into()
}
