//! The inspector in Walkmesh mode.

pub mod materials;
pub mod walk;

use std::collections::BTreeSet;

use glam::Vec3;
use maquette_feature_level::rooms::index::{room_of, room_plan};
use maquette_nav::{Element, InMesh, MeshIndex, area, normal};
use maquette_scene::{NodeId, Placed, Unit};
use maquette_ui as widgets;
use maquette_ui::{Label, Ui};
use maquette_workbench::{
    Workbench,
    command::AnyCommand,
    ground::{Ground, walkmeshes_of},
    tab::Tab,
    units::{decimal, grouped},
    widgets::controls::{
        Measure, action_row, advice, command_for, fact, has_large_text, labelled, switches_ui,
    },
};

use self::materials::{listed, materials_ui, name_of};
use super::{edits::Movement, operations::Operation, state::Settings};
use crate::{
    commands::{editing::move_elements, tools::Configure},
    state::{SelectedElements, WalkmeshModeState, describe_selected, edited_index, edited_mesh},
};

/// The most selected elements that are summarised during a drag. Any more would slow every frame.
const MOST_SUMMED_IN_A_DRAG: usize = 2000;
const MOST_NEIGHBOURS: usize = 8;

pub fn walkmesh_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let has_meshes = walkmeshes_of(tab).next().is_some();
    if !has_meshes {
        advice(
            ui,
            "There is no walkmesh yet. Generate one from the scenery, or draw a face with the Draw tool.",
        );
        generate_ui(ui, bench, tab, out);
    }
    let SelectedElements(elements) = tab.state();
    let edited = edited_mesh(tab)
        .zip(edited_index(tab))
        .filter(|_| !elements.is_empty());
    match edited {
        Some(((placed, _), index)) => ui.section(&describe_selected(tab), |ui| {
            elements_ui(ui, tab, placed, index, out)
        }),
        None if has_meshes => advice(
            ui,
            "Click a face, an edge or a vertex. Right-click for what can be done to it.",
        ),
        None => {}
    }
    materials_ui(ui, tab, out);
    if has_meshes {
        totals_ui(ui, bench, tab, out);
        ui.section("Amounts", |ui| {
            number_ui(
                ui,
                tab,
                "Extrude by",
                Unit::Position,
                |settings| &mut settings.extrusion,
                out,
            );
            number_ui(
                ui,
                tab,
                "Bevel width",
                Unit::Length,
                |settings| &mut settings.bevel,
                out,
            );
            number_ui(
                ui,
                tab,
                "Tolerance",
                Unit::Length,
                |settings| &mut settings.tolerance,
                out,
            );
            Label::new("The tolerance is for Merge by Distance and Simplify.")
                .small()
                .wrap()
                .show(ui);
        });
        generate_ui(ui, bench, tab, out);
    }
}

fn elements_ui(
    ui: &mut Ui,
    tab: &Tab,
    placed: &Placed,
    index: &MeshIndex,
    out: &mut Vec<AnyCommand>,
) {
    let (mesh, topology, elements, surfaces) = (
        index.mesh(),
        index.topology(),
        &tab.state::<SelectedElements>().0,
        tab.document().surfaces(),
    );
    let is_summed = !tab.is_revising() || elements.len() <= MOST_SUMMED_IN_A_DRAG;
    let faces = if is_summed {
        elements.faces(mesh, topology)
    } else {
        BTreeSet::new()
    };
    let materials = BTreeSet::from_iter(faces.iter().map(|&face| mesh.face(face).material));
    let material = materials.first().copied().filter(|_| materials.len() == 1);
    if !faces.is_empty() {
        labelled(ui, "Material", |ui| {
            let rows = listed(surfaces, material);
            let names = Vec::from_iter(rows.iter().map(|&row| name_of(surfaces, row)));
            let chosen = ui.drop_down(
                "Face material",
                &names,
                rows.iter().position(|&row| Some(row) == material),
            );
            out.extend(chosen.map(|index| Operation::Paint(rows[index]).into()));
        });
    }
    if let Some(material) = material {
        let flags = surfaces.get(material).map(|surface| {
            [
                (surface.walk, "walk"),
                (surface.walk_check, "walk check"),
                (surface.line_of_sight, "blocks sight"),
            ]
        });
        let set = Vec::from_iter(
            flags
                .into_iter()
                .flatten()
                .filter(|&(is_set, _)| is_set)
                .map(|(_, name)| name),
        );
        fact(
            ui,
            "Flags",
            &if set.is_empty() {
                "none".to_owned()
            } else {
                set.join(", ")
            },
        );
    }
    centre_ui(ui, tab, out);
    if !faces.is_empty() {
        let in_world = |&face: &u32| {
            mesh.triangle(mesh.face(face))
                .map(|at| placed.world_from_node.transform_point3(at))
        };
        let (facing, total) =
            faces
                .iter()
                .map(in_world)
                .fold((Vec3::ZERO, 0.0), |(facing, total), corners| {
                    (
                        facing + normal(corners) * area(corners),
                        total + area(corners),
                    )
                });
        let facing =
            facing.normalize_or_zero() * placed.world_from_node.matrix3.determinant().signum();
        fact(
            ui,
            "Normal",
            &facing.to_array().map(|part| decimal(part, 2)).join(", "),
        );
        fact(ui, "Area", &format!("{} m²", decimal(total, 2)));
        if let Some(face) = faces.first().filter(|_| faces.len() == 1) {
            fact(ui, "Number", &face.to_string());
        }
        let around = BTreeSet::from_iter(
            faces
                .iter()
                .flat_map(|&face| topology.neighbours(face))
                .flatten()
                .filter(|face| !faces.contains(face)),
        );
        fact(
            ui,
            "Neighbours",
            &match around.len() {
                0 => "none".to_owned(),
                1..=MOST_NEIGHBOURS => Vec::from_iter(around.iter().map(u32::to_string)).join(", "),
                count => format!("{} faces", grouped(count)),
            },
        );
    }
    if elements.element() == Element::Edge && is_summed && !room_plan(tab).rooms.is_empty() {
        let sides = elements.edges(mesh, topology).into_iter().map(|edge| {
            topology
                .sides_along(edge)
                .find_map(|side| side.transition(mesh))
        });
        transition_ui(ui, tab, placed, &sides.collect(), out);
    }
}

fn centre_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (Some(target), colors) = (tab.transform_target(), &ui.theme().canvas.colors) else {
        return;
    };
    let mut measure = Measure::new(Unit::Position, tab.units());
    measure.suffix.clear();
    labelled(ui, "Centre", |ui| {
        let mut fields = |ui: &mut Ui| {
            for (axis, (letter, color)) in [("X", colors.x), ("Y", colors.y), ("Z", colors.z)]
                .into_iter()
                .enumerate()
            {
                let label = format!("Centre {letter}");
                let typed = measure
                    .field(&label, target.pivot[axis].into())
                    .prefix(letter, color)
                    .show(ui);
                let edit = |shown| {
                    move_elements(
                        tab,
                        "Move",
                        Movement::To(axis, measure.stored(shown) as f32),
                    )
                    .expect("there are elements")
                };
                out.extend(typed.map(|typed| command_for(typed, edit)));
            }
        };
        if has_large_text(ui) {
            ui.column("axes", fields)
        } else {
            fields(ui)
        }
    });
}

fn transition_ui(
    ui: &mut Ui,
    tab: &Tab,
    placed: &Placed,
    leads: &BTreeSet<Option<NodeId>>,
    out: &mut Vec<AnyCommand>,
) {
    let own = room_of(tab, &placed.address);
    let others = room_plan(tab)
        .rooms
        .iter()
        .filter(|room| Some(room.id) != own)
        .map(|room| (Some(room.id), &*room.name));
    let (rooms, names): (Vec<_>, Vec<_>) = [(None, "Nowhere")].into_iter().chain(others).unzip();
    labelled(ui, "Leads to", |ui| {
        let shown = rooms
            .iter()
            .position(|room| leads.len() == 1 && leads.contains(room));
        out.extend(
            ui.drop_down("Leads to", &names, shown)
                .map(|index| Operation::Lead(rooms[index]).into()),
        );
    });
}

fn totals_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.section("All walkmeshes", |ui| {
        fact(
            ui,
            "Faces",
            &grouped(
                walkmeshes_of(tab)
                    .map(|(_, mesh)| mesh.face_count() as usize)
                    .sum(),
            ),
        );
        if let Some(islands) = tab.state::<Ground>().known().map(|ground| ground.islands()) {
            fact(
                ui,
                "Walkable",
                &format!(
                    "{} m²",
                    decimal(islands.iter().map(|island| island.area).sum(), 1)
                ),
            );
            fact(ui, "Islands", &grouped(islands.len()));
        }
        action_row(
            ui,
            bench,
            &["walkmesh.finalize", "walkmesh.find_links"],
            out,
        );
    });
}

fn generate_ui(ui: &mut Ui, bench: &Workbench, tab: &Tab, out: &mut Vec<AnyCommand>) {
    ui.section("Generate", |ui| {
        number_ui(
            ui,
            tab,
            "Radius",
            Unit::Length,
            |settings| &mut settings.agent.radius,
            out,
        );
        number_ui(
            ui,
            tab,
            "Height",
            Unit::Length,
            |settings| &mut settings.agent.height,
            out,
        );
        number_ui(
            ui,
            tab,
            "Climb",
            Unit::Length,
            |settings| &mut settings.agent.climb,
            out,
        );
        number_ui(
            ui,
            tab,
            "Slope",
            Unit::Arc(0, 89),
            |settings| &mut settings.agent.slope,
            out,
        );
        action_row(ui, bench, &["walkmesh.generate"], out);
        switches_ui(ui, bench, &["walkmesh.follow"], out);
        if walkmeshes_of(tab).next().is_some() {
            Label::new("It replaces the walkmeshes that there are.")
                .small()
                .wrap()
                .show(ui);
        }
    });
}

/// Shows a row for one of the settings. An angle is stored in radians.
fn number_ui(
    ui: &mut Ui,
    tab: &Tab,
    label: &str,
    unit: Unit,
    field: fn(&mut Settings) -> &mut f32,
    out: &mut Vec<AnyCommand>,
) {
    let (measure, mut settings) = (
        Measure::new(unit, tab.units()),
        tab.state::<WalkmeshModeState>().settings,
    );
    let scale = if matches!(unit, Unit::Arc(..)) {
        1_f64.to_degrees()
    } else {
        1.0
    };
    labelled(ui, label, |ui| {
        if let Some(widgets::Edit::Set(shown) | widgets::Edit::Update(shown)) = measure
            .field(label, f64::from(*field(&mut settings)) * scale)
            .show(ui)
        {
            *field(&mut settings) = (measure.stored(shown) / scale) as f32;
            out.push(Configure(settings).into());
        }
    });
}
