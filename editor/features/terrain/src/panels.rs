//! The inspector in Terrain mode.

mod materials;
mod tool;

use maquette_draw::Icon;
use maquette_scene::Unit;
use maquette_terrain::{Landform, Recipe};
use maquette_ui::{Edit, PushButton, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    tab::Tab,
    widgets::controls::{
        Measure, action_button, action_row, advice, buttons, fact, labelled, number_row,
    },
};

use crate::{
    edits::{Resize, SetWater},
    ground::Ground,
    making::{Generate, Resample},
    mode::TerrainMode,
    state::{Configure, TerrainState},
};

pub fn terrain_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    if !tab.tooling.mode.is::<TerrainMode>() {
        return;
    }
    let Some(ground) = Ground::of(tab) else {
        return ui.section("Terrain", |ui| {
            advice(ui, "This level has no terrain yet. Start with level ground, or with a 16-bit PNG or RAW height map.");
            buttons(ui, "start", |ui| {
                action_button(ui, bench, bench.registry.named("add.terrain"), PushButton::new("Add Terrain").icon(Some(Icon::Plus)), out);
            });
            action_row(ui, bench, &["terrain.import"], out);
        });
    };
    ui.disabled(Ground::editable(tab).err(), |ui| {
        tool::tool_ui(ui, tab, ground, out);
        materials::materials_ui(ui, tab, ground, out);
        ui.section("Generate", |ui| generate_ui(ui, bench, tab, ground, out));
        ui.section("Size and water", |ui| land_ui(ui, bench, tab, ground, out));
    });
}

fn generate_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    ground: Ground,
    out: &mut Vec<AnyCommand>,
) {
    let state = tab.state::<TerrainState>();
    let shown = state.recipe_for(ground.field());
    let mut recipe = shown;
    labelled(ui, "Landform", |ui| {
        let chosen = ui.drop_down(
            "Landform",
            &Landform::ALL.map(|(_, name)| name),
            Some(recipe.landform as usize),
        );
        recipe.landform = chosen.map_or(recipe.landform, |index| Landform::ALL[index].0);
    });
    setting_row(ui, tab, "Highest", Unit::Length, &mut recipe.height);
    let mut seed = recipe.seed as f32;
    setting_row(ui, tab, "Seed", Unit::Whole, &mut seed);
    recipe.seed = seed as u32;
    let mut is_asked = false;
    buttons(ui, "generate", |ui| {
        let action = bench.registry.named("terrain.generate");
        action_button(
            ui,
            bench,
            action,
            PushButton::new("Generate").icon(action.icon),
            out,
        );
        is_asked = PushButton::new("Another")
            .icon(Some(Icon::Dices))
            .show(ui)
            .clicked();
    });
    recipe = Recipe {
        seed: recipe.seed + u32::from(is_asked),
        ..recipe
    };
    out.extend((recipe != shown).then(|| {
        Configure(TerrainState {
            recipe: Some(recipe),
            ..state.clone()
        })
        .into()
    }));
    out.extend(is_asked.then(|| Generate(Some(recipe)).into()));
}

fn land_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, ground: Ground, out: &mut Vec<AnyCommand>) {
    const CELLS: [i32; 7] = [64, 128, 256, 512, 1024, 2048, 4096];
    let (field, measure) = (ground.field(), |unit| Measure::new(unit, tab.units()));
    let (size, height, bounds) = (
        field.extent().max_element(),
        field.setup().span,
        field.bounds(),
    );
    labelled(ui, "Water", |ui| {
        let switched = ui.bare_check_box("Still water", Some(field.setup().water.is_some()));
        // That fills the hollows, and leaves level ground dry.
        let shallow = || ((field.height_over(0.12) - 0.2) * 10.0).round() / 10.0;
        out.extend(switched.map(|is_on| SetWater(is_on.then(shallow)).into()));
    });
    if let Some(level) = field.setup().water {
        number_row(
            ui,
            "Water level",
            &measure(Unit::Position),
            level,
            |level| SetWater(Some(level as f32)),
            out,
        );
        if level <= bounds.min.z {
            advice(
                ui,
                "All the ground is above the water. Dig a hollow, or raise the level.",
            );
        }
    }
    number_row(
        ui,
        "Across",
        &measure(Unit::Length),
        size,
        |size| Resize {
            size: size as f32,
            height,
        },
        out,
    );
    number_row(
        ui,
        "Height scale",
        &measure(Unit::Length),
        height,
        |height| Resize {
            size,
            height: height as f32,
        },
        out,
    );
    labelled(ui, "Cells", |ui| {
        let own = field.area().end.max_element() - 1;
        let mut choices =
            Vec::from_iter(CELLS.into_iter().filter(|&cells| cells != own).chain([own]));
        choices.sort_unstable();
        let names = Vec::from_iter(
            choices
                .iter()
                .map(|&cells| format!("{cells}, of {:.2} m", size / cells as f32)),
        );
        let chosen = ui.drop_down(
            "Cells across",
            &Vec::from_iter(names.iter().map(String::as_str)),
            choices.iter().position(|&cells| cells == own),
        );
        out.extend(
            chosen
                .filter(|&index| choices[index] != own)
                .map(|index| Resample(choices[index]).into()),
        );
    });
    fact(
        ui,
        "Ground",
        &format!("From {:.1} to {:.1} m", bounds.min.z, bounds.max.z),
    );
    action_row(ui, bench, &["terrain.import", "terrain.export"], out);
}

/// Shows a number that is no part of the document, and changes it in place.
fn setting_row(ui: &mut Ui, tab: &Tab, label: &str, unit: Unit, number: &mut f32) {
    labelled(ui, label, |ui| setting_field(ui, tab, label, unit, number));
}

fn setting_field(ui: &mut Ui, tab: &Tab, label: &str, unit: Unit, number: &mut f32) {
    let measure = Measure::new(unit, tab.units());
    if let Some(Edit::Set(shown) | Edit::Update(shown)) =
        measure.field(label, (*number).into()).show(ui)
    {
        *number = measure.stored(shown) as f32;
    }
}
