//! The lists of problems and of undo steps.

use maquette_draw::Icon;
use maquette_scene::Address;
use maquette_ui::{List, ListEvent, ListRow, PushButton, Style, Ui};
use maquette_workbench::{
    check::{Fix, Severity},
    command::AnyCommand,
    commands::{
        camera::{FrameAll, FrameSelection, Reveal},
        history::GoToStep,
        select::Select,
        steps::{Sequence, edit_nodes},
        window::ShowNotes,
    },
    files::placing::RelinkFile,
    tab::Tab,
    widgets::controls::advice,
};

/// Lists what opening the file could not keep, and then what is wrong with the document.
pub fn problems_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let colors = &ui.theme().colors;
    let count = tab.file.notes.len() + tab.analysis().problem_count();
    if count == 0 {
        return ui.group("none", Style::column().fill().scrolling(), |ui| {
            advice(ui, "No problems found.")
        });
    }
    let problem = |row: usize| {
        tab.analysis()
            .problems()
            .nth(row.checked_sub(tab.file.notes.len())?)
    };
    let event = List::new("Problem list", count)
        .row_height(ui.theme().button_height() + 2.0)
        .show(ui, |ui, slot| {
            let Some(problem) = problem(slot.index()) else {
                let note = &tab.file.notes[slot.index()];
                return ListRow::new(slot.index(), note)
                    .icon(Icon::Info, colors.warning)
                    .show(ui, slot, |_| {});
            };
            let (icon, color) = match problem.severity {
                Severity::Error => (Icon::CircleX, colors.danger),
                Severity::Warning => (Icon::TriangleAlert, colors.warning),
            };
            let row = ListRow::new(
                (&problem.node, problem.code, slot.index()),
                &problem.message,
            )
            .icon(icon, color);
            row.selected(tab.selection().contains(&problem.node))
                .show(ui, slot, |ui| {
                    ui.spacer();
                    if problem.code == "missing_file"
                        && problem.fix.is_some()
                        && PushButton::new("Locate…").small().show(ui).clicked()
                    {
                        out.extend([
                            Select::Only(problem.node.clone().into()).into(),
                            RelinkFile(None).into(),
                        ]);
                    }
                    if let Some((title, fix)) = &problem.fix
                        && PushButton::new(title).small().show(ui).clicked()
                    {
                        out.push(match fix {
                            Fix::Edit(edit) => edit_nodes(problem.node.clone(), edit.clone()),
                            Fix::Command(command) => command.clone(),
                        });
                    }
                });
        });
    match event {
        Some(ListEvent::Clicked { row, .. }) => out.push(match problem(row) {
            Some(problem) if problem.node == Address::root() => FrameAll.into(),
            Some(problem) => {
                let whole = || Select::Only(problem.node.clone().into()).into();
                Sequence(vec![
                    problem.select.clone().unwrap_or_else(whole),
                    Reveal.into(),
                ])
                .into()
            }
            None => ShowNotes.into(),
        }),
        Some(ListEvent::Activated(row)) if problem(row).is_some() => {
            out.push(FrameSelection.into())
        }
        _ => {}
    }
}

/// Lists the undo steps. Row N is the state after N steps.
pub fn history_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<AnyCommand>) {
    let (history, colors) = (tab.history(), &ui.theme().colors);
    let now = Some(history.position());
    let event = List::new("Steps", history.titles().len() + 1)
        .cursor(now)
        .reveal(now)
        .show(ui, |ui, slot| {
            let row = slot.index();
            let title = row
                .checked_sub(1)
                .and_then(|step| history.titles().nth(step))
                .unwrap_or("Start");
            let is_undone = row > history.position();
            let icon = if is_undone {
                Icon::CircleDashed
            } else {
                Icon::CircleDot
            };
            let list_row = ListRow::new((tab.id, row), title).icon(icon, colors.text_disabled);
            list_row
                .selected(Some(row) == now)
                .muted(is_undone)
                .show(ui, slot, |_| {});
        });
    if let Some(ListEvent::Clicked { row, .. } | ListEvent::Moved { row, .. }) = event {
        out.push(GoToStep(row).into());
    }
}
