//! The settings of the tool in hand.

use maquette_draw::Icon;
use maquette_scene::Unit;
use maquette_terrain::{Spline, SplineKind};
use maquette_ui::{PushButton, Style, Ui};
use maquette_workbench::{
    command::AnyCommand,
    tab::Tab,
    widgets::controls::{Measure, advice, buttons, labelled, number_row},
};

use super::{materials::names_of, setting_field, setting_row};
use crate::{
    edits::SetSpline,
    ground::Ground,
    mode::title_of,
    scatter,
    state::{Configure, TerrainState, ToolKind},
    tools::selected_spline,
};

/// The least and the greatest radius that the slider offers, in metres.
const RADII: [f32; 2] = [0.5, 256.0];

pub fn tool_ui(ui: &mut Ui, tab: &Tab, ground: Ground, out: &mut Vec<AnyCommand>) {
    let mut state = tab.state::<TerrainState>().clone();
    ui.section(title_of(state.tool), |ui| match (state.tool, selected_spline(tab)) {
        (ToolKind::Road | ToolKind::River, Some((index, spline, point))) => {
            spline_ui(ui, tab, ground, (index, spline, point), out);
            buttons(ui, "spline", |ui| {
                let is_done = PushButton::new("Done").icon(Some(Icon::Check)).show(ui).clicked();
                let is_removed = PushButton::new("Remove").icon(Some(Icon::Trash2)).show(ui).clicked();
                out.extend(is_removed.then(|| SetSpline { index, spline: None }.into()));
                state.point.take_if(|_| is_done || is_removed);
            });
        }
        (ToolKind::Road | ToolKind::River, None) => advice(ui, "Click the ground at each bend. Click a point of any road or river to change that one."),
        _ => brush_ui(ui, tab, &mut state),
    });
    out.extend((state != *tab.state::<TerrainState>()).then(|| Configure(state).into()));
}

fn brush_ui(ui: &mut Ui, tab: &Tab, state: &mut TerrainState) {
    let ([least, most], brush) = (RADII, &mut state.brush);
    let along = (brush.radius / least).ln() / (most / least).ln();
    if let Some(along) = slider_row(ui, tab, "Radius", Unit::Length, &mut brush.radius, along) {
        brush.radius = (least * (most / least).powf(along) * 10.0).round() / 10.0;
    }
    brush.radius = brush.radius.max(0.1);
    let has = [
        !matches!(state.tool, ToolKind::Hole | ToolKind::Ramp),
        state.tool != ToolKind::Hole,
    ];
    for ((label, share), _) in [
        ("Strength", &mut brush.strength),
        ("Falloff", &mut brush.falloff),
    ]
    .into_iter()
    .zip(has)
    .filter(|(_, has)| *has)
    {
        if let Some(along) = slider_row(ui, tab, label, Unit::Fraction, share, *share) {
            *share = (along * 100.0).round() / 100.0;
        }
    }
    if state.tool == ToolKind::Scatter {
        labelled(ui, "Prop", |ui| {
            let props = scatter::props(tab.document());
            let titles = Vec::from_iter(props.iter().map(|prop| scatter::title_of(prop)));
            let chosen = ui.drop_down(
                "Prop",
                &Vec::from_iter(titles.iter().map(String::as_str)),
                props.iter().position(|prop| *prop == state.prop),
            );
            chosen
                .into_iter()
                .for_each(|index| state.prop.clone_from(&props[index]));
        });
        setting_row(ui, tab, "Spacing", Unit::Length, &mut state.prop_spacing);
        state.prop_spacing = state.prop_spacing.max(0.1);
    }
    let opposite = match state.tool {
        ToolKind::Hole => "Mend holes",
        ToolKind::Paint => "Take paint off",
        ToolKind::Scatter => "Clear this prop away",
        _ => return,
    };
    state.is_reversed = ui
        .check_box(opposite, Some(state.is_reversed))
        .unwrap_or(state.is_reversed);
    if state.tool == ToolKind::Scatter {
        advice(
            ui,
            "Any file that the level has placed can be scattered too.",
        );
    }
}

/// Shows a slider beside a setting's field, and returns where the slider has been moved to.
fn slider_row(
    ui: &mut Ui,
    tab: &Tab,
    label: &str,
    unit: Unit,
    number: &mut f32,
    along: f32,
) -> Option<f32> {
    let mut slid = None;
    labelled(ui, label, |ui| {
        slid = ui.slider(&format!("{label} slider"), along.clamp(0.0, 1.0), 0.05);
        let width = ui.theme().fonts.body * 4.6;
        ui.group("number", Style::row().width(width).rigid(), |ui| {
            setting_field(ui, tab, label, unit, number)
        });
    });
    slid
}

fn spline_ui(
    ui: &mut Ui,
    tab: &Tab,
    ground: Ground,
    (index, spline, point): (usize, &Spline, usize),
    out: &mut Vec<AnyCommand>,
) {
    let length = Measure::new(Unit::Length, tab.units());
    let with = |change: &dyn Fn(&mut Spline)| {
        let mut spline = spline.clone();
        change(&mut spline);
        SetSpline {
            index,
            spline: Some(spline),
        }
    };
    number_row(
        ui,
        "Width",
        &length,
        spline.width,
        |width| with(&|it| it.width = (width as f32).max(0.1)),
        out,
    );
    number_row(
        ui,
        "Verge",
        &length,
        spline.verge,
        |verge| with(&|it| it.verge = verge as f32),
        out,
    );
    if let SplineKind::River { depth } = spline.kind {
        number_row(
            ui,
            "Depth",
            &length,
            depth,
            |depth| {
                with(&|it| {
                    it.kind = SplineKind::River {
                        depth: depth as f32,
                    }
                })
            },
            out,
        );
    }
    let height = |height| with(&|it| it.points[point].z = height as f32);
    number_row(
        ui,
        "Elevation",
        &Measure::new(Unit::Position, tab.units()),
        spline.points[point].z,
        height,
        out,
    );
    labelled(ui, "Paints", |ui| {
        let names = Vec::from_iter(["Nothing"].into_iter().chain(names_of(tab, ground)));
        let chosen = ui.drop_down(
            "Paints",
            &names,
            Some(spline.layer.map_or(0, |layer| layer + 1)),
        );
        out.extend(chosen.map(|chosen| with(&|it| it.layer = chosen.checked_sub(1)).into()));
    });
}
