//! The inspector's section for the material of the selected meshes, or of some of their faces.

use std::mem::discriminant;

use maquette_draw::Icon;
use maquette_geom::{Alpha, Color, Factors, MapKind};
use maquette_scene::{Material, Resource, Unit};
use maquette_ui::{ColorField, Label, PushButton, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edit::AnyEdit,
    tab::Tab,
    tools::faces::SelectedFaces,
    units::counted,
    widgets::controls::{Measure, command_for, labelled, number_row, slider_row},
};

use super::maps::{active_mesh, add_map_ui, further_maps_ui, layout_ui, picture_name, picture_ui};
use crate::edits::material::{Change, MaterialEdit, material_edit};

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
        finish_ui(ui, tab, material, out);
        texture_ui(ui, tab, material, out);
        if let Some(map) = material.map(MapKind::Color) {
            layout_ui(ui, tab, MapKind::Color, map, out);
        }
        if material.texture.is_some() || material.is_physical() && has_vertex_colors(tab) {
            alpha_ui(ui, tab, material, out);
        }
        add_map_ui(ui, material, out);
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
    if !current.is_mixed && tab.state::<SelectedFaces>().0.is_empty() {
        further_maps_ui(ui, tab, material, out);
    }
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
        let with = |shown| Color::from_unit(color.with_w(measure.stored(shown) as f32));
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

/// Shows how a surface reflects and gives off light.
fn finish_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    let (factors, share) = (material.factors, Measure::new(Unit::Fraction, tab.units()));
    let set = |factors| change(Change::Factors(factors));
    if material.emission != Color::BLACK {
        let glow = |it| {
            set(Factors {
                emission_strength: it as f32,
                ..factors
            })
        };
        number_row(
            ui,
            "Brightness",
            &Measure::new(Unit::Amount, tab.units()),
            factors.emission_strength,
            glow,
            out,
        );
    }
    if !factors.is_unlit {
        // Roughness means nothing to a surface that does not shine, so setting it makes one shine.
        let specular = if factors.shines() {
            factors.specular
        } else {
            1.0
        };
        slider_row(
            ui,
            "Metalness",
            &share,
            factors.metallic,
            |it| {
                set(Factors {
                    metallic: it as f32,
                    ..factors
                })
            },
            out,
        );
        slider_row(
            ui,
            "Roughness",
            &share,
            factors.roughness,
            |it| {
                set(Factors {
                    roughness: it as f32,
                    specular,
                    ..factors
                })
            },
            out,
        );
        slider_row(
            ui,
            "Shine",
            &share,
            factors.specular,
            |it| {
                set(Factors {
                    specular: it as f32,
                    ..factors
                })
            },
            out,
        );
    }
    labelled(ui, "Unlit", |ui| {
        let switched = ui.bare_check_box("Unlit", Some(factors.is_unlit));
        out.extend(switched.map(|is_unlit| {
            set(Factors {
                is_unlit,
                ..factors
            })
            .into()
        }));
    });
    labelled(ui, "Both sides", |ui| {
        let switched = ui.bare_check_box("Both sides", Some(!material.is_one_sided));
        out.extend(switched.map(|both| change(Change::OneSided(!both)).into()));
    });
}

fn texture_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    labelled(ui, "Texture", |ui| {
        picture_ui(ui, tab, MapKind::Color, material.texture, out)
    });
}

fn has_vertex_colors(tab: &Tab) -> bool {
    active_mesh(tab).is_some_and(|mesh| !mesh.colors().is_empty())
}

fn alpha_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    let alpha = material.sampling.alpha;
    labelled(ui, "Its alpha", |ui| {
        let choices = [
            Alpha::Ignore,
            Alpha::default(),
            Alpha::Blend,
            Alpha::Reflects,
        ];
        let names = ["Is ignored", "Cuts holes", "Blends", "Masks the reflection"];
        let offered = if material.map(MapKind::Environment).is_some() {
            4
        } else {
            3
        };
        let current = choices[..offered]
            .iter()
            .position(|choice| discriminant(choice) == discriminant(&alpha));
        let chosen = ui.drop_down("Texture alpha", &names[..offered], current.or(Some(0)));
        out.extend(
            chosen
                .filter(|&index| Some(index) != current)
                .map(|index| change(Change::Alpha(choices[index])).into()),
        );
    });
    if let Alpha::Cut(least) = alpha {
        let cut = |share: f64| change(Change::Alpha(Alpha::Cut((share * 255.0).round() as u8)));
        slider_row(
            ui,
            "Holes below",
            &Measure::new(Unit::Fraction, tab.units()),
            (f32::from(least) / 2.55).round() / 100.0,
            cut,
            out,
        );
    }
}

pub(super) fn change(change: Change) -> AnyEdit {
    MaterialEdit::Change(change).into()
}
