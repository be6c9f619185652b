//! The inspector's sections for a level's objects, and for the area as a whole.

use maquette_draw::Fog;
use maquette_geom::Color;
use maquette_scene::{Placed, Unit, Value};
use maquette_ui as widgets;
use maquette_ui::{ColorField, NumberField, Style, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    objects::lighting::{
        AMBIENT, FOG, FOG_FAR, FOG_NEAR, MUSIC, PRESETS, USUAL_FOG, atmosphere, usual_ambient,
    },
    tab::Tab,
    widgets::controls::{Measure, action_row, command_for, labelled},
};

use crate::{
    edits::layers::AssignLayer,
    objects::{
        ChangeArea, ObjectState,
        cameras::{ScrubCameras, selected_camera},
        scatter::{SetScatterCount, room_to_scatter_over},
    },
    thumbnail::{DrawInspectorThumbnail, InspectorThumbnail},
};

const MOST_SCATTERED: f64 = 500.0;

pub fn objects_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if selected_camera(tab).is_some() {
        ui.section("Looking through", |ui| {
            action_row(
                ui,
                bench,
                &["camera.look_through", "camera.move_to_view"],
                out,
            );
            if tab.objects_of("camera").len() > 1 {
                labelled(ui, "Series", |ui| {
                    out.extend(
                        ui.slider(
                            "Camera series",
                            tab.state::<ObjectState>().camera_place,
                            0.02,
                        )
                        .map(|share| ScrubCameras(share).into()),
                    )
                });
            }
        });
    }
    if room_to_scatter_over(tab).is_some() {
        ui.section("Scatter", |ui| {
            labelled(ui, "Copies", |ui| {
                let field =
                    NumberField::new("Copies", tab.state::<ObjectState>().scatter_count.into())
                        .decimals(0)
                        .step(1.0)
                        .range(1.0..=MOST_SCATTERED);
                if let Some(widgets::Edit::Set(count) | widgets::Edit::Update(count)) =
                    field.show(ui)
                {
                    out.push(SetScatterCount(count as u32).into());
                }
            });
            action_row(ui, bench, &["arrange.scatter"], out);
        });
    }
}

/// Shows a thumbnail of the one selected object, unless it draws nothing.
pub fn thumbnail_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let graph = tab.graph();
    let Some(slot) = tab.only_selected().filter(|&top| {
        graph
            .subtree(top)
            .any(|slot| graph[slot].drawable.is_some())
    }) else {
        return;
    };
    out.extend(
        bench
            .state::<InspectorThumbnail>()
            .is_due(&bench.jobs, tab)
            .then_some(DrawInspectorThumbnail.into()),
    );
    let theme = ui.theme();
    let frame = Style::stack()
        .fill_width()
        .height(72.0)
        .radius(theme.sizes.radius);
    ui.group(
        "portrait",
        frame.background(theme.colors.background),
        |ui| {
            if let Some(picture) = bench.state::<InspectorThumbnail>().of(tab) {
                ui.image(
                    &format!("Thumbnail of {}", graph[slot].node.name),
                    picture,
                    Style::stack().fill(),
                );
            }
        },
    );
}

/// Shows which layer the selection is on, once the level has any.
pub fn layer_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let layers = tab.document().layers();
    let Some(on) = tab.common().layer.as_ref().filter(|_| !layers.is_empty()) else {
        return;
    };
    labelled(ui, "Layer", |ui| {
        let names = Vec::from_iter(
            ["None"]
                .into_iter()
                .chain(layers.iter().map(|layer| &*layer.name)),
        );
        let index = layers
            .iter()
            .position(|layer| Some(&layer.name) == on.value.as_ref());
        let chosen = ui.drop_down(
            "Layer",
            &names,
            (!on.is_mixed).then_some(index.map_or(0, |index| index + 1)),
        );
        out.extend(
            chosen.map(|index| AssignLayer((index > 0).then(|| names[index].to_owned())).into()),
        );
    });
}

/// Shows the lighting, fog and music of the root or of a room. What a room leaves unset comes from
/// the root.
pub fn area_ui(ui: &mut Ui, tab: &Tab, placed: &Placed, out: &mut Vec<AnyCommand>) {
    let (root, holder) = (&placed.node, &placed.address);
    let is_room = placed.parent.is_some();
    let usual_ambient = atmosphere(tab.document().root())
        .0
        .unwrap_or(usual_ambient(tab.graph()));
    let (ambient, fog) = atmosphere(root);
    let set = |ambient: Option<Color>, fog: Option<Fog>| {
        let distance = |of: fn(Fog) -> f32| fog.map(|fog| Value::Number(of(fog).into()));
        let fields = [
            (AMBIENT, ambient.map(Value::Color)),
            (FOG, fog.map(|fog| Value::Color(fog.color))),
            (FOG_NEAR, distance(|fog| fog.near)),
            (FOG_FAR, distance(|fog| fog.far)),
        ];
        ChangeArea(holder.clone(), fields.into())
    };
    ui.section(if is_room { "Room" } else { "Area" }, |ui| {
        labelled(ui, "Lighting", |ui| {
            let preset = PRESETS
                .iter()
                .position(|&(_, its_ambient, its_fog)| (its_ambient, its_fog) == (ambient, fog));
            let names = Vec::from_iter(
                PRESETS
                    .iter()
                    .map(|&(name, ambient, _)| {
                        if is_room && ambient.is_none() {
                            "As the area"
                        } else {
                            name
                        }
                    })
                    .chain(preset.is_none().then_some("Custom")),
            );
            let chosen = ui
                .drop_down("Lighting", &names, preset.or(Some(PRESETS.len())))
                .and_then(|index| PRESETS.get(index));
            out.extend(chosen.map(|&(_, ambient, fog)| set(ambient, fog).into()));
        });
        labelled(ui, "Ambient", |ui| {
            let change =
                ColorField::new("Ambient colour", ambient.unwrap_or(usual_ambient)).show(ui);
            out.extend(change.map(|change| command_for(change, |color| set(Some(color), fog))));
        });
        labelled(ui, "Fog", |ui| {
            out.extend(
                ui.bare_check_box("Fog", Some(fog.is_some()))
                    .map(|on| set(ambient, on.then_some(USUAL_FOG)).into()),
            );
            if let Some(fog) = fog
                && let Some(change) = ColorField::new("Fog colour", fog.color).show(ui)
            {
                out.push(command_for(change, |color| {
                    set(ambient, Some(Fog { color, ..fog }))
                }));
            }
        });
        if let Some(fog) = fog {
            let measure = Measure::new(Unit::Length, tab.units());
            let mut distance = |label: &str, metres: f32, with: &dyn Fn(f32) -> Fog| {
                labelled(ui, label, |ui| {
                    let change = measure.field(label, metres.into()).show(ui);
                    out.extend(change.map(|change| {
                        command_for(change, |shown| {
                            set(ambient, Some(with(measure.stored(shown) as f32)))
                        })
                    }));
                });
            };
            distance("Fog from", fog.near, &|near| Fog { near, ..fog });
            distance("Fog full at", fog.far, &|far| Fog { far, ..fog });
        }
        labelled(ui, "Music", |ui| {
            let music = if let Some(Value::Text(music)) = root.fields.get(MUSIC) {
                music
            } else {
                ""
            };
            let typed = TextField::new("Music", music)
                .placeholder("For the game to play")
                .show(ui)
                .committed;
            out.extend(typed.map(|text| {
                ChangeArea(
                    holder.clone(),
                    vec![(MUSIC, (!text.is_empty()).then_some(Value::Text(text)))],
                )
                .into()
            }));
        });
    });
}
