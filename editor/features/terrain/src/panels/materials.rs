//! The list of a terrain's materials, and the one that is chosen.

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::{Drawable, Material, Resource, Unit};
use maquette_terrain::{Layer, MOST_LAYERS, Rule};
use maquette_ui::{ColorField, Label, List, ListEvent, ListRow, PushButton, Style, TextField, Ui};
use maquette_workbench::{
    command::AnyCommand,
    edits::naming::file_stem,
    tab::Tab,
    widgets::controls::{Measure, buttons, command_for, labelled, number_row},
};

use crate::{
    files::ChooseLayerPicture,
    ground::Ground,
    layers::{AddLayer, ChangeLayer, LayerChange, PRESETS, RemoveLayer},
    mode::UseTerrainTool,
    state::{Configure, TerrainState, ToolKind},
};

pub fn materials_ui(ui: &mut Ui, tab: &Tab, ground: Ground, out: &mut Vec<AnyCommand>) {
    let (state, layers) = (tab.state::<TerrainState>(), &ground.field().setup().layers);
    let chosen = state.layer.min(layers.len() - 1);
    let choose = |layer| {
        Configure(TerrainState {
            layer,
            ..state.clone()
        })
        .into()
    };
    ui.section("Materials", |ui| {
        match list_ui(ui, tab, ground, chosen) {
            Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) => {
                out.push(choose(row))
            }
            Some(ListEvent::Activated(_)) => out.push(UseTerrainTool(ToolKind::Paint).into()),
            _ => {}
        }
        buttons(ui, "layers", |ui| {
            let is_full =
                (layers.len() == MOST_LAYERS).then_some("A terrain can have 16 materials");
            if PushButton::new("Add")
                .icon(Some(Icon::Plus))
                .disabled(is_full)
                .show(ui)
                .clicked()
            {
                let is_new = |name| !names_of(tab, ground).any(|known| known == name);
                let name = PRESETS
                    .iter()
                    .map(|preset| preset.name)
                    .find(|&name| is_new(name))
                    .unwrap_or("Dirt");
                out.extend([AddLayer(name.to_owned()).into(), choose(layers.len())]);
            }
            let is_last = (layers.len() == 1).then_some("A terrain needs one material");
            let remove = PushButton::new("Remove Material")
                .icon(Some(Icon::Trash2))
                .disabled(is_last);
            out.extend(
                remove
                    .show(ui)
                    .clicked()
                    .then(|| RemoveLayer(chosen).into()),
            );
        });
        ui.group(
            chosen,
            Style::column()
                .fill_width()
                .gap(ui.theme().sizes.row_margin),
            |ui| {
                if let Some(material) = material_of(tab, ground, chosen) {
                    look_ui(ui, tab, chosen, material, out);
                }
                surface_ui(ui, tab, chosen, layers[chosen], out);
                if chosen > 0 {
                    rule_ui(ui, tab, ground, chosen, out);
                }
            },
        );
    });
}

/// The name of each of a terrain's materials.
pub fn names_of<'a>(tab: &'a Tab, ground: Ground<'a>) -> impl Iterator<Item = &'a str> {
    (0..ground.terrain.materials.len()).map(move |layer| {
        material_of(tab, ground, layer).map_or("Missing", |material| &material.name)
    })
}

fn material_of<'a>(tab: &'a Tab, ground: Ground, layer: usize) -> Option<&'a Material> {
    match tab
        .document()
        .resource_for(&ground.placed.address, ground.terrain.materials[layer])?
    {
        Resource::Material(material) => Some(material),
        _ => None,
    }
}

fn list_ui(ui: &mut Ui, tab: &Tab, ground: Ground, chosen: usize) -> Option<ListEvent> {
    let (theme, layers, names) = (
        ui.theme(),
        &ground.field().setup().layers,
        Vec::from_iter(names_of(tab, ground)),
    );
    let height = theme.row_height() * (layers.len() as f32).min(6.5);
    let list = List::new("Terrain materials", layers.len())
        .cursor(Some(chosen))
        .style(Style::column().fill_width().height(height));
    list.show(ui, |ui, slot| {
        let layer = slot.index();
        ListRow::new(layer, names[layer])
            .shows_label(false)
            .selected(layer == chosen)
            .show(ui, slot, |ui| {
                let swatch = Style::row().square(theme.sizes.icon).radius(3.0).rigid();
                let color = match &ground.placed.drawable {
                    Some(Drawable::Terrain { landscape, .. }) => {
                        Color::from_linear(landscape.paints[layer].mean().with_w(1.0))
                    }
                    _ => theme.colors.text_disabled,
                };
                ui.group("swatch", swatch.background(color), |_| {});
                Label::new(names[layer]).fill_width().show(ui);
                let how = match (layer, layers[layer].rule) {
                    (0, _) => "under all",
                    (_, Some(_)) => "by rule",
                    (_, None) => "by hand",
                };
                Label::new(how).muted().show(ui);
                ui.space(2.0);
            });
    })
}

fn look_ui(ui: &mut Ui, tab: &Tab, layer: usize, material: &Material, out: &mut Vec<AnyCommand>) {
    let change = |change| ChangeLayer(layer, change);
    labelled(ui, "Name", |ui| {
        let typed = TextField::new("Material name", &material.name)
            .show(ui)
            .committed;
        out.extend(typed.map(|name| change(LayerChange::Name(name)).into()));
    });
    labelled(ui, "Texture", |ui| {
        let own = match material.texture.and_then(|id| tab.document().resource(id)) {
            Some(Resource::Image(picture)) => file_stem(&picture.path),
            _ => "None".to_owned(),
        };
        let mut names = Vec::from_iter(PRESETS.iter().map(|preset| preset.name));
        let current = names
            .iter()
            .position(|name| name.eq_ignore_ascii_case(&own))
            .unwrap_or(names.len());
        names.extend((current == names.len()).then_some(own.as_str()));
        names.push("From a file…");
        let chosen = ui
            .drop_down("Ground texture", &names, Some(current))
            .filter(|&index| index != current);
        out.extend(chosen.map(|index| match PRESETS.get(index) {
            Some(preset) => change(LayerChange::Picture(preset.picture())).into(),
            None => AnyCommand::from(ChooseLayerPicture(layer, None)),
        }));
    });
    let resize = |size: f64| change(LayerChange::Size((size as f32).max(0.01)));
    number_row(
        ui,
        "Tile size",
        &Measure::new(Unit::Length, tab.units()),
        material.placement.scale.x,
        resize,
        out,
    );
    labelled(ui, "Tint", |ui| {
        let picked = ColorField::new("Ground tint", material.color).show(ui);
        out.extend(
            picked.map(|picked| command_for(picked, |color| change(LayerChange::Color(color)))),
        );
    });
}

fn surface_ui(ui: &mut Ui, tab: &Tab, index: usize, layer: Layer, out: &mut Vec<AnyCommand>) {
    labelled(ui, "Walkmesh", |ui| {
        let named = (0..)
            .zip(&tab.document().surfaces().rows)
            .filter(|(_, surface)| !surface.name.is_empty());
        let (rows, names): (Vec<u32>, Vec<&str>) = named
            .map(|(row, surface)| (row, surface.name.as_str()))
            .unzip();
        let chosen = ui.drop_down(
            "Walkmesh surface",
            &names,
            rows.iter().position(|&row| row == layer.surface),
        );
        out.extend(
            chosen.map(|chosen| ChangeLayer(index, LayerChange::Surface(rows[chosen])).into()),
        );
    });
}

fn rule_ui(ui: &mut Ui, tab: &Tab, ground: Ground, layer: usize, out: &mut Vec<AnyCommand>) {
    let (rule, set) = (ground.field().setup().layers[layer].rule, |rule| {
        ChangeLayer(layer, LayerChange::Rule(rule))
    });
    let upper_half = Rule {
        height: [
            ground.field().bounds().centre().z.round(),
            Rule::EVERYWHERE.height[1],
        ],
        ..Rule::EVERYWHERE
    };
    let switched = ui.check_box("Lies by slope and height", Some(rule.is_some()));
    out.extend(switched.map(|is_on| set(is_on.then_some(upper_half)).into()));
    let Some(rule) = rule else { return };
    type Range = fn(&mut Rule) -> &mut [f32; 2];
    let ranges: [(_, _, Range); 2] = [
        ("Slope", Unit::Arc(0, 90), |rule| &mut rule.slope),
        ("Height", Unit::Position, |rule| &mut rule.height),
    ];
    for (label, unit, range) in ranges {
        let measure = Measure::new(unit, tab.units());
        labelled(ui, label, |ui| {
            for (end, word) in ["from", "to"].into_iter().enumerate() {
                let mut changed = rule;
                let typed = measure
                    .field(&format!("{label} {word}"), range(&mut changed)[end].into())
                    .show(ui);
                out.extend(typed.map(|typed| {
                    command_for(typed, |shown| {
                        range(&mut changed)[end] = measure.stored(shown) as f32;
                        set(Some(changed))
                    })
                }));
            }
        });
    }
}
