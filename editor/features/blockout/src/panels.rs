//! The inspector's sections for block tools, cutters and the parts of a mesh.

use maquette_geom::Boolean;
use maquette_model::Elements;
use maquette_scene::{Address, Unit};
use maquette_ui::{Edit, Label, PushButton, Style, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    commands::{select::Select, steps::edit_nodes},
    modes::arrange::ArrangeMode,
    panels::{Region, passes_filter},
    registry::Registry,
    tab::Tab,
    widgets::controls::{
        Measure, action_button, action_row, buttons, command_for, labelled, number_row,
    },
};

use crate::{
    blocks::{BlockSettings, tool::Block},
    cutters::{
        Role,
        commands::{SetBoolean, host_at},
        parts,
    },
    reshape::{
        commands::SetDistance,
        mode::describe_parts,
        operation::Operation,
        state::{Reshaping, Subject, selected, subject},
    },
    texture_scale::KeepTextureScale,
};

pub fn register(registry: &mut Registry) {
    registry.section(Region::Inspector, 30, |ui, bench, tab, out| {
        if let Some(block) = Block::of_tool(tab).filter(|_| tab.tooling.mode.is::<ArrangeMode>())
            && passes_filter(bench, tab, "new block height thickness step cut through")
        {
            tool_ui(ui, tab, block, out);
        }
    });
    registry.section(Region::Inspector, 41, |ui, bench, tab, out| {
        let Ok(subject) = subject(tab) else { return };
        if passes_filter(bench, tab, "mesh distance extrude inset bevel cut") {
            mesh_ui(ui, bench, tab, subject, out);
        }
        if passes_filter(bench, tab, "face texture offset size scale rotation") {
            texture_ui(ui, tab, subject, out);
        }
    });
    registry.section(Region::Inspector, 42, |ui, bench, tab, out| {
        if passes_filter(bench, tab, "cutters union subtract intersect apply release") {
            cutters_ui(ui, bench, tab, out);
        }
    });
}

fn tool_ui(ui: &mut Ui, tab: &Tab, block: Block, out: &mut Vec<AnyCommand>) {
    let (old, measure) = (
        *tab.state::<BlockSettings>(),
        Measure::new(Unit::Length, tab.units()),
    );
    let mut new = old;
    ui.section(&format!("New {}", block.title().to_lowercase()), |ui| {
        let lengths = match block {
            Block::Box => vec![("Height", &mut new.height)],
            Block::Stairs => vec![("Height", &mut new.height), ("Step", &mut new.step)],
            Block::Wall | Block::Arch => vec![
                ("Height", &mut new.wall_height),
                ("Thickness", &mut new.thickness),
            ],
        };
        for (label, metres) in lengths {
            *metres = setting_ui(ui, label, &measure, *metres)
                .map_or(*metres, |typed| typed.clamp(0.01, 1e4));
        }
        if block.can_cut() {
            labelled(ui, "Cut through", |ui| {
                new.cuts = ui
                    .bare_check_box("Cut through", Some(old.cuts))
                    .unwrap_or(old.cuts)
            });
        }
    });
    out.extend((new != old).then(|| new.into()));
}

/// Shows a number that is not in the document, and gives any new value.
fn setting_ui(ui: &mut Ui, label: &str, measure: &Measure, value: f32) -> Option<f32> {
    let mut typed = None;
    labelled(ui, label, |ui| {
        if let Some(Edit::Set(shown) | Edit::Update(shown)) =
            measure.field(label, value.into()).show(ui)
        {
            typed = Some(measure.stored(shown) as f32);
        }
    });
    typed
}

fn mesh_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    subject: &Subject,
    out: &mut Vec<AnyCommand>,
) {
    ui.section("Parts", |ui| {
        let whose = if tab.selection().contains(&subject.address) {
            ""
        } else {
            ", of the uncut shape"
        };
        Label::new(&format!(
            "{} selected{whose}",
            describe_parts(selected(tab))
        ))
        .muted()
        .wrap()
        .show(ui);
        let distance = setting_ui(
            ui,
            "Distance",
            &Measure::new(Unit::Position, tab.units()),
            tab.state::<Reshaping>().distance,
        );
        out.extend(distance.map(|distance| SetDistance(distance).into()));
        buttons(ui, "operations", |ui| {
            for (name, title) in [
                ("mesh.extrude", "Extrude"),
                ("mesh.inset", "Inset"),
                ("mesh.bevel", "Bevel"),
                ("mesh.halve", "Halve"),
            ] {
                action_button(
                    ui,
                    bench,
                    bench.registry.named(name),
                    PushButton::new(title),
                    out,
                );
            }
        });
        let keeps = ui.check_box(
            "Textures keep their scale",
            Some(subject.model().keeps_texture_scale),
        );
        out.extend(keeps.map(|keeps| edit_nodes(&subject.address, KeepTextureScale(keeps))));
    });
}

fn texture_ui(ui: &mut Ui, tab: &Tab, subject: &Subject, out: &mut Vec<AnyCommand>) {
    let Elements::Faces(faces) = selected(tab) else {
        return;
    };
    let Some(alignment) = faces.first().map(|&face| subject.model().alignment(face)) else {
        return;
    };
    ui.section("Face texture", |ui| {
        let measure = Measure::new(Unit::Factor, tab.units());
        let rows = [
            (
                "Offset",
                alignment.offset,
                Operation::TextureOffset as fn(usize, f32) -> _,
            ),
            ("Size", alignment.size, Operation::TextureSize),
        ];
        for (label, values, operation) in rows {
            labelled(ui, label, |ui| {
                for (axis, letter) in ["U", "V"].into_iter().enumerate() {
                    let (name, color) = (
                        format!("Face {} {letter}", label.to_lowercase()),
                        [ui.theme().canvas.colors.x, ui.theme().canvas.colors.y][axis],
                    );
                    let change = measure
                        .field(&name, values[axis].into())
                        .prefix(letter, color)
                        .show(ui);
                    out.extend(
                        change.map(|change| {
                            command_for(change, |shown| operation(axis, shown as f32))
                        }),
                    );
                }
            });
        }
        let turn = |degrees: f64| Operation::TextureRotation(degrees as f32);
        number_row(
            ui,
            "Angle",
            &Measure::new(Unit::Degrees, tab.units()),
            alignment.rotation.to_degrees(),
            turn,
            out,
        );
        buttons(ui, "reset", |ui| {
            out.extend(
                PushButton::new("Reset Texture")
                    .show(ui)
                    .clicked()
                    .then(|| Operation::ResetTexture.into()),
            );
        });
    });
}

fn cutters_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    const BOOLEANS: [Boolean; 3] = [Boolean::Union, Boolean::Subtract, Boolean::Intersect];
    /// The most cutters that get a button.
    const MOST_LISTED: usize = 24;
    let document = tab.document();
    let Some((active, host)) = tab
        .selection()
        .active()
        .and_then(|active| Some((active.own()?, host_at(document, active)?)))
    else {
        return;
    };
    ui.section("Cutters", |ui| {
        if let Some(Role::Cutter(boolean)) = document.node(active).and_then(|node| Role::of(node)) {
            labelled(ui, "Operation", |ui| {
                let chosen = ui.drop_down(
                    "Operation",
                    &["Union", "Subtract", "Intersect"],
                    BOOLEANS.iter().position(|&it| it == boolean),
                );
                out.extend(chosen.map(|index| SetBoolean(BOOLEANS[index]).into()));
            });
        }
        let cutters = parts(document, host)
            .filter(|part| part.1 != Role::Uncut)
            .map(|part| part.0);
        labelled(ui, "Select", |ui| {
            buttons(ui, "select", |ui| {
                for id in [host]
                    .into_iter()
                    .chain(cutters)
                    .filter(|&id| id != active)
                    .take(MOST_LISTED)
                {
                    let name = document.node(id).map_or("", |node| &node.name);
                    ui.group(id.to_string(), Style::row(), |ui| {
                        let clicked = PushButton::new(name).show(ui).clicked();
                        out.extend(clicked.then(|| Select::Only(Address::from(id).into()).into()));
                    });
                }
            });
        });
        action_row(ui, bench, &["block.apply", "block.release"], out);
    });
}
