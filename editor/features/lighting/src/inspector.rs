//! The inspector's sections for baking, and the page of settings.

use maquette_feature_level::ChangeArea;
use maquette_light::Settings;
use maquette_scene::{Address, Kind, Value};
use maquette_ui::{NumberField, TextField, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::settings::ChangeSection,
    edits::fields::SetCustomField,
    tab::Tab,
    widgets::controls::{action_row, advice, command_for, fact, labelled, switches_ui},
};

use crate::{
    baking::{BakeSettings, status_of},
    mode::LightingMode,
};

const SCENE_PRESETS: [&str; 4] = [
    "light.noon",
    "light.sunset",
    "light.overcast",
    "light.moonlight",
];
const LAMP_PRESETS: [&str; 5] = [
    "light.candle",
    "light.bulb",
    "light.fluorescent",
    "light.floodlight",
    "light.alarm",
];

/// Shows the presets for the selected lamps or, with nothing selected, all about the bake.
pub fn lighting_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if !tab.tooling.mode.is::<LightingMode>() {
        return;
    }
    if tab.selection().is_empty() {
        ui.section("Baked light", |ui| bake_ui(ui, bench, tab, out));
        ui.section("Sun and sky", |ui| {
            action_row(ui, bench, &SCENE_PRESETS, out)
        });
    } else if tab
        .selected()
        .all(|placed| placed.node.is_light() && !placed.node.is_a("sun"))
    {
        ui.section("Kind of lamp", |ui| {
            action_row(ui, bench, &LAMP_PRESETS, out)
        });
    }
}

/// Shows the scale of the selection's lightmaps, once the level has any.
pub fn lightmap_scale_ui(ui: &mut Ui, _: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let is_relevant = tab.document().bake().is_some() || tab.tooling.mode.is::<LightingMode>();
    let Some(slot) = tab
        .selection()
        .active()
        .and_then(|active| tab.graph().find(active))
        .filter(|_| is_relevant)
    else {
        return;
    };
    let node = &tab.graph()[slot].node;
    if node.is_light()
        || !matches!(
            node.kind,
            Kind::Mesh(_) | Kind::Instance(_) | Kind::Group | Kind::Entity(_)
        )
    {
        return;
    }
    ui.section("Lightmap", |ui| {
        let scale = Settings::scale_of(tab.graph(), slot);
        labelled(ui, "Texel scale", |ui| {
            let change = NumberField::new("Lightmap scale", scale.into())
                .decimals(2)
                .step(0.25)
                .range(0.0..=64.0)
                .show(ui);
            out.extend(change.map(|change| {
                command_for(change, |scale| {
                    SetCustomField(Settings::SCALE.to_owned(), Some(Value::Number(scale)))
                })
            }));
        });
        if scale == 0.0 {
            advice(
                ui,
                "It may move, so probes light it and it casts no baked shadow.",
            );
        }
    });
}

pub fn settings_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    cluster_ui(ui, bench, out);
    advice(
        ui,
        "The address of a Dask scheduler, such as the one that `maquette cluster` prints. Each bake sends it the level's meshes and pictures.",
    );
}

fn bake_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let settings = Settings::of(tab.document().root());
    let set = |key, value| ChangeArea(Address::root(), vec![(key, value)]);
    action_row(
        ui,
        bench,
        &["light.bake_draft", "light.bake_final", "light.remove_bake"],
        out,
    );
    fact(ui, "State", status_of(tab));
    if let Some(bake) = tab.document().bake() {
        let pages = Vec::from_iter(
            bake.pages
                .iter()
                .map(|page| format!("{}×{}", page.size().x, page.size().y)),
        );
        fact(ui, "Atlas", &pages.join(", "));
    }
    labelled(ui, "Texels per m", |ui| {
        let [least, most] = Settings::DENSITIES.map(f64::from);
        let change = NumberField::new("Texels to the metre", settings.density.into())
            .decimals(2)
            .step(1.0)
            .range(least..=most)
            .show(ui);
        out.extend(change.map(|change| {
            command_for(change, |density| {
                set(Settings::DENSITY, Some(Value::Number(density)))
            })
        }));
    });
    cluster_ui(ui, bench, out);
    switches_ui(ui, bench, &["light.rebake"], out);
    let relights = ui.check_box("Replace Models' Own Lightmaps", Some(settings.relights));
    out.extend(
        relights.map(|is_on| set(Settings::RELIGHT, is_on.then_some(Value::Bool(true))).into()),
    );
}

fn cluster_ui(ui: &mut Ui, bench: &Workbench, out: &mut Vec<AnyCommand>) {
    if bench.kiosk.is_some() {
        return;
    }
    labelled(ui, "Cluster", |ui| {
        let BakeSettings { bake_cluster } = bench.settings.section();
        let typed = TextField::new("Cluster address", &bake_cluster)
            .placeholder("This machine")
            .show(ui)
            .committed;
        out.extend(typed.map(|bake_cluster| ChangeSection(BakeSettings { bake_cluster }).into()));
    });
}
