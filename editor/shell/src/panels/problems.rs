//! The list of problems, in which those of one kind are folded into one row.

use std::collections::BTreeSet;

use maquette_draw::Icon;
use maquette_geom::Color;
use maquette_scene::Address;
use maquette_ui::{List, ListEvent, ListRow, PushButton, Slot, Style, Ui};
use maquette_workbench::{
    check::{Fix, Problem, Severity},
    command::AnyCommand,
    commands::{
        camera::{FrameAll, FrameSelection, Reveal},
        fixes::AskToFixAll,
        select::Select,
        steps::{Sequence, edit_nodes},
        window::ShowNotes,
    },
    files::placing::RelinkFile,
    tab::Tab,
    units::grouped,
    widgets::controls::advice,
};

/// The fewest problems of one kind that are folded.
const FEWEST_FOLDED: usize = 3;

/// The codes of the kinds that the user has unfolded.
#[derive(Default)]
pub struct UnfoldedProblems(BTreeSet<&'static str>);

enum Row<'a> {
    /// Something that opening the file could not keep.
    Note(&'a str),
    Kind(&'a [&'a Problem]),
    One {
        problem: &'a Problem,
        depth: usize,
    },
}

/// Lists what opening the file could not keep, and then what is wrong with the document.
pub fn problems_ui(
    ui: &mut Ui,
    tab: &Tab,
    UnfoldedProblems(unfolded): &mut UnfoldedProblems,
    out: &mut Vec<AnyCommand>,
) {
    let kinds = by_kind(tab);
    let mut rows = Vec::from_iter(tab.file.notes.iter().map(|note| Row::Note(note)));
    for kind in &kinds {
        let folds = kind.len() >= FEWEST_FOLDED;
        rows.extend(folds.then_some(Row::Kind(kind)));
        if !folds || unfolded.contains(kind[0].code) {
            rows.extend(kind.iter().map(|problem| Row::One {
                problem,
                depth: folds.into(),
            }));
        }
    }
    if rows.is_empty() {
        return ui.group("none", Style::column().fill().scrolling(), |ui| {
            advice(ui, "No problems found.")
        });
    }
    let list = List::new("Problem list", rows.len()).row_height(ui.theme().button_height() + 2.0);
    let event = list.show(ui, |ui, slot| match rows[slot.index()] {
        Row::Note(note) => ListRow::new(slot.index(), note)
            .icon(Icon::Info, ui.theme().colors.warning)
            .show(ui, slot, |_| {}),
        Row::Kind(kind) => kind_ui(ui, slot, kind, unfolded.contains(kind[0].code), out),
        Row::One { problem, depth } => problem_ui(ui, slot, tab, problem, depth, out),
    });
    match event {
        Some(ListEvent::Clicked { row, .. }) => match rows[row] {
            Row::Note(_) => out.push(ShowNotes.into()),
            Row::Kind(kind) => {
                if !unfolded.remove(kind[0].code) {
                    unfolded.insert(kind[0].code);
                }
            }
            Row::One { problem, .. } if problem.node == Address::root() => {
                out.push(FrameAll.into())
            }
            Row::One { problem, .. } => {
                let whole = || Select::Only(problem.node.clone().into()).into();
                out.push(
                    Sequence(vec![
                        problem.select.clone().unwrap_or_else(whole),
                        Reveal.into(),
                    ])
                    .into(),
                );
            }
        },
        Some(ListEvent::Activated(row)) if matches!(rows[row], Row::One { .. }) => {
            out.push(FrameSelection.into())
        }
        _ => {}
    }
}

/// The problems of each kind. Errors come before warnings.
fn by_kind(tab: &Tab) -> Vec<Vec<&Problem>> {
    let mut kinds = Vec::<Vec<&Problem>>::new();
    for problem in tab.analysis().problems() {
        match kinds.iter_mut().rfind(|kind| kind[0].code == problem.code) {
            Some(kind) => kind.push(problem),
            None => kinds.push(vec![problem]),
        }
    }
    kinds.sort_by_key(|kind| kind[0].severity != Severity::Error);
    kinds
}

fn kind_ui(
    ui: &mut Ui,
    slot: &mut Slot,
    kind: &[&Problem],
    is_unfolded: bool,
    out: &mut Vec<AnyCommand>,
) {
    let (first, (icon, color)) = (kind[0], icon_of(ui, kind[0]));
    let label = format!("{} like this: {}", grouped(kind.len()), first.message);
    ListRow::new(first.code, &label)
        .icon(icon, color)
        .show(ui, slot, |ui| {
            ui.spacer();
            if let Some((title, _)) = kind.iter().find_map(|problem| problem.fix.as_ref()) {
                let button = ui.group("fix", Style::row().rigid(), |ui| {
                    PushButton::new("Fix All…").small().show(ui)
                });
                ui.tooltip(button.id, &format!("“{title}” for each of them"), "");
                out.extend(button.clicked().then(|| AskToFixAll(first.code).into()));
            }
            ui.icon(
                if is_unfolded {
                    Icon::ChevronUp
                } else {
                    Icon::ChevronDown
                },
                ui.theme().colors.text_muted,
            );
        });
}

fn problem_ui(
    ui: &mut Ui,
    slot: &mut Slot,
    tab: &Tab,
    problem: &Problem,
    depth: usize,
    out: &mut Vec<AnyCommand>,
) {
    let (icon, color) = icon_of(ui, problem);
    let row = ListRow::new(
        (&problem.node, problem.code, slot.index()),
        &problem.message,
    )
    .icon(icon, color)
    .depth(depth);
    row.selected(tab.selection().contains(&problem.node))
        .show(ui, slot, |ui| {
            ui.spacer();
            let Some((title, fix)) = &problem.fix else {
                return;
            };
            ui.group(
                "fixes",
                Style::row().rigid().gap(ui.theme().sizes.gap),
                |ui| {
                    if problem.code == "missing_file"
                        && PushButton::new("Locate…").small().show(ui).clicked()
                    {
                        out.extend([
                            Select::Only(problem.node.clone().into()).into(),
                            RelinkFile(None).into(),
                        ]);
                    }
                    if PushButton::new(title).small().show(ui).clicked() {
                        out.push(match fix {
                            Fix::Edit(edit) => edit_nodes(problem.node.clone(), edit.clone()),
                            Fix::Command(command) => command.clone(),
                        });
                    }
                },
            );
        });
}

fn icon_of(ui: &Ui, problem: &Problem) -> (Icon, Color) {
    match problem.severity {
        Severity::Error => (Icon::CircleX, ui.theme().colors.danger),
        Severity::Warning => (Icon::TriangleAlert, ui.theme().colors.warning),
    }
}
