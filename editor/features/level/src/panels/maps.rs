//! The inspector's rows for the maps of a material.

use std::sync::Arc;

use glam::Vec2;
use maquette_draw::Icon;
use maquette_geom::{Factors, MapKind, Placement, Sampling, TriMesh, Wrap};
use maquette_scene::{Kind, Map, Material, Resource, ResourceId, Unit};
use maquette_ui::{PushButton, Ui};
use maquette_workbench::{
    command::AnyCommand,
    files::paths::file_name,
    tab::Tab,
    widgets::controls::{Measure, command_for, labelled, number_row, slider_row},
};

use super::{material::change, textures::ChooseTexture};
use crate::edits::material::{Change, MaterialEdit, material_edit};

/// Offers the maps that a material lacks.
pub fn add_map_ui(ui: &mut Ui, material: &Material, out: &mut Vec<AnyCommand>) {
    let lacking = Vec::from_iter(
        MapKind::LAID[1..]
            .iter()
            .copied()
            .filter(|&kind| material.map(kind).is_none()),
    );
    if lacking.is_empty() || material.factors.is_unlit {
        return;
    }
    labelled(ui, "More maps", |ui| {
        let titles = Vec::from_iter(lacking.iter().map(|&kind| format!("{}…", heading(kind))));
        let names = Vec::from_iter(
            ["Add a map"]
                .into_iter()
                .chain(titles.iter().map(String::as_str)),
        );
        let chosen = ui
            .drop_down("Add a map", &names, Some(0))
            .and_then(|index| index.checked_sub(1));
        out.extend(chosen.map(|index| ChooseTexture(lacking[index]).into()));
    });
}

/// Shows a section for each map after the colour map.
pub fn further_maps_ui(ui: &mut Ui, tab: &Tab, material: &Material, out: &mut Vec<AnyCommand>) {
    let factors = material.factors;
    let set = |factors| change(Change::Factors(factors));
    for (&kind, &map) in &material.further_maps {
        ui.section(&heading(kind), |ui| {
            labelled(ui, "Picture", |ui| {
                picture_ui(ui, tab, kind, Some(map.image), out)
            });
            if kind == MapKind::Normal {
                let deepen = |it| {
                    set(Factors {
                        normal_strength: it as f32,
                        ..factors
                    })
                };
                number_row(
                    ui,
                    "Depth",
                    &Measure::new(Unit::Factor, tab.units()),
                    factors.normal_strength,
                    deepen,
                    out,
                );
            } else if kind == MapKind::Occlusion {
                let darken = |it| {
                    set(Factors {
                        occlusion_strength: it as f32,
                        ..factors
                    })
                };
                slider_row(
                    ui,
                    "Darkness",
                    &Measure::new(Unit::Fraction, tab.units()),
                    factors.occlusion_strength,
                    darken,
                    out,
                );
            }
            if kind != MapKind::Environment {
                layout_ui(ui, tab, kind, map, out);
            }
        });
    }
}

/// Shows the buttons that choose and remove the picture of a map.
pub fn picture_ui(
    ui: &mut Ui,
    tab: &Tab,
    kind: MapKind,
    image: Option<ResourceId>,
    out: &mut Vec<AnyCommand>,
) {
    let title = picture_name(tab, image).unwrap_or("Add a picture…".to_owned());
    if PushButton::new(&title)
        .icon(Icon::Image)
        .fill_width()
        .show(ui)
        .clicked()
    {
        out.push(ChooseTexture(kind).into());
    }
    let remove = format!("Remove {}", kind.title());
    if image.is_some()
        && PushButton::icon_only(Icon::X, &remove)
            .small()
            .show(ui)
            .clicked()
    {
        out.push(material_edit(tab, MaterialEdit::Change(Change::Picture(kind, None))).into());
    }
}

/// Shows how a map lies on its surface.
pub fn layout_ui(ui: &mut Ui, tab: &Tab, kind: MapKind, map: Map, out: &mut Vec<AnyCommand>) {
    let (placement, colors, name) = (map.placement, &ui.theme().canvas.colors, heading(kind));
    let lay = |map| change(Change::Map(kind, map));
    let place = |placement| lay(Map { placement, ..map });
    let sets = active_mesh(tab)
        .map_or(0, |mesh| mesh.further_uvs().len())
        .max(map.uv_set.into())
        + 1;
    if sets > 1 {
        labelled(ui, "UV set", |ui| {
            let numbers = Vec::from_iter((0..sets).map(|set| set.to_string()));
            let names = Vec::from_iter(numbers.iter().map(String::as_str));
            let chosen = ui.drop_down(&format!("{name} UV set"), &names, Some(map.uv_set.into()));
            out.extend(chosen.map(|set| {
                lay(Map {
                    uv_set: set as u8,
                    ..map
                })
                .into()
            }));
        });
    }
    let mut pair = |label: &str, value: Vec2, with: &dyn Fn(Vec2) -> Placement| {
        labelled(ui, label, |ui| {
            let measure = Measure::new(Unit::Factor, tab.units());
            for (axis, letter, color) in [(0, "U", colors.x), (1, "V", colors.y)] {
                let name = format!("{name} {} {letter}", label.to_lowercase());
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
        let (measure, name) = (
            Measure::new(Unit::Degrees, tab.units()),
            format!("{name} rotation"),
        );
        let typed = measure
            .field(&name, placement.rotation.to_degrees().into())
            .show(ui);
        let turned = |degrees: f64| Placement {
            rotation: degrees.to_radians() as f32,
            ..placement
        };
        out.extend(typed.map(|typed| command_for(typed, |degrees| place(turned(degrees)))));
    });
    labelled(ui, "Edges", |ui| {
        let wraps = [Wrap::Repeat, Wrap::Mirror, Wrap::Clamp];
        let current = wraps
            .iter()
            .position(|&wrap| map.sampling.wrap == [wrap; 2]);
        let chosen = ui.drop_down(
            &format!("{name} edges"),
            &["Repeat", "Mirror", "Stretch"],
            current,
        );
        let wrapped = |wrap| Map {
            sampling: Sampling {
                wrap: [wrap; 2],
                ..map.sampling
            },
            ..map
        };
        out.extend(chosen.map(|index| lay(wrapped(wraps[index])).into()));
    });
}

pub fn picture_name(tab: &Tab, image: Option<ResourceId>) -> Option<String> {
    match tab
        .document()
        .resource_for(tab.selection().active()?, image?)?
    {
        Resource::Image(image) => Some(file_name(&image.path)),
        _ => None,
    }
}

/// The geometry of the mesh that was picked last.
pub fn active_mesh(tab: &Tab) -> Option<&Arc<TriMesh>> {
    let address = tab.selection().active()?;
    match tab.document().resolve(address)?.kind {
        Kind::Mesh(mesh) => tab.document().triangles(address, mesh.source),
        _ => None,
    }
}

fn heading(kind: MapKind) -> String {
    let (first, rest) = kind.title().split_at(1);
    first.to_uppercase() + rest
}
