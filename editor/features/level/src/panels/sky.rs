//! The inspector's section for a document's sky, exposure and tone curve.

use maquette_geom::{BuiltInSky, ToneCurve};
use maquette_scene::{Address, Resource, ResourceId, SkyFields, Unit, Value};
use maquette_ui::Ui;
use maquette_workbench::{
    command::AnyCommand,
    files::paths::file_name,
    tab::Tab,
    widgets::controls::{Measure, labelled, number_row},
};

use crate::{
    edits::sky::{ChooseSkyFile, SetSky},
    objects::ChangeArea,
};

pub fn sky_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let fields = SkyFields::of(tab.document().root());
    let measure = |unit| Measure::new(unit, tab.units());
    // A field that has its usual value is left out.
    let set = |key, value, usual| {
        ChangeArea(
            Address::root(),
            vec![(key, Some(value).filter(|it| *it != usual))],
        )
    };
    let number = |key, usual| move |number| set(key, Value::Number(number), Value::Number(usual));
    ui.section("Sky and exposure", |ui| {
        labelled(ui, "Sky", |ui| choice_ui(ui, tab, fields.built_in, out));
        if tab.graph().sky().is_some() {
            number_row(
                ui,
                "Sky strength",
                &measure(Unit::Amount),
                fields.strength,
                number(SkyFields::STRENGTH, 1.0),
                out,
            );
            number_row(
                ui,
                "Sky rotation",
                &measure(Unit::Degrees),
                fields.rotation,
                number(SkyFields::ROTATION, 0.0),
                out,
            );
            labelled(ui, "Backdrop", |ui| {
                let switched = ui.bare_check_box("Show the sky", Some(fields.is_shown));
                out.extend(
                    switched
                        .map(|on| set(SkyFields::SHOWN, Value::Bool(on), Value::Bool(true)).into()),
                );
            });
        }
        let most = f64::from(SkyFields::MOST_STOPS);
        let expose = |stops: f64| number(SkyFields::EXPOSURE, 0.0)(stops.clamp(-most, most));
        number_row(
            ui,
            "Exposure",
            &measure(Unit::Factor),
            fields.tone.exposure,
            expose,
            out,
        );
        labelled(ui, "Tone curve", |ui| {
            let names = ToneCurve::ALL.map(ToneCurve::name);
            let chosen = ui.drop_down("Tone curve", &names, Some(fields.tone.curve as usize));
            let name = |index: usize| Value::Text(names[index].to_owned());
            out.extend(chosen.map(|index| set(SkyFields::TONE_CURVE, name(index), name(0)).into()));
        });
    });
}

/// Offers no sky, the built-in ones, the document's own picture if it has one, and another file.
fn choice_ui(ui: &mut Ui, tab: &Tab, built_in: Option<BuiltInSky>, out: &mut Vec<AnyCommand>) {
    let file = match tab.document().resource(ResourceId::SKY) {
        Some(Resource::Image(image)) => Some(file_name(&image.path)),
        _ => None,
    };
    let mut names = vec!["None"];
    names.extend(BuiltInSky::ALL.map(BuiltInSky::name));
    names.extend(file.as_deref());
    let current = match file {
        Some(_) => names.len() - 1,
        None => built_in.map_or(0, |sky| sky as usize + 1),
    };
    names.push("From a file…");
    out.extend(
        ui.drop_down("Sky", &names, Some(current))
            .filter(|&index| index != current)
            .map(|index| match index {
                0 => SetSky::None.into(),
                _ if let Some(&sky) = BuiltInSky::ALL.get(index - 1) => SetSky::BuiltIn(sky).into(),
                _ => AnyCommand::from(ChooseSkyFile(None)),
            }),
    );
}
