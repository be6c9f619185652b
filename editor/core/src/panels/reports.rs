//! The panel under the viewport: problems, assets, history, and a level's own pages.

use maquette_draw::Icon;
use maquette_scene::{Address, Workspace};
use maquette_ui::{List, ListEvent, ListRow, PushButton, Style, Ui};

use super::{
    assets::{AssetView, assets_ui},
    controls::advice,
    module::{ResourceView, log_ui, resources_ui},
    statistics::{StatisticsView, statistics_ui},
    table::{TableView, table_ui},
    visibility::visibility_ui,
};
use crate::{
    checks::{Problem, Severity},
    commands::{Command, Select, ViewCommand},
    files::{FileCommand, Purpose},
    tab::Tab,
    walkmesh::WalkmeshCommand,
    workbench::{Page, Workbench},
};

#[derive(Default)]
pub struct ReportsView {
    assets: AssetView,
    matrix_page: usize,
    /// Whether a page that needs room has been shown. The panel then stays tall, so its tabs stay put.
    pub is_tall: bool,
    table: TableView,
    resources: ResourceView,
    statistics: StatisticsView,
}

pub fn reports_ui(
    ui: &mut Ui,
    bench: &Workbench,
    tab: &Tab,
    view: &mut ReportsView,
    out: &mut Vec<Command>,
) {
    ui.region(
        "Reports",
        Style::column()
            .fill()
            .background(ui.theme().colors.background),
        |ui| {
            let problems = match tab.notes.len() + tab.problems().count() {
                0 => "Problems".to_owned(),
                count => format!("Problems {count}"),
            };
            let is_level = tab.tooling.workspace == Workspace::Level;
            let mut pages = vec![
                (Page::Problems, problems.as_str(), true),
                (Page::Assets, "Assets", true),
                (Page::History, "History", true),
                (Page::Objects, "Table", is_level),
                (Page::Statistics, "Statistics", is_level),
                (Page::Visibility, "Visibility", !tab.plan().rooms.is_empty()),
                (Page::Resources, "Resources", tab.library.is_some()),
                (Page::Log, "Build Log", !bench.kotor.log.is_empty()),
            ];
            pages.retain(|&(page, _, is_offered)| is_offered || page == bench.page);
            let titles = Vec::from_iter(pages.iter().map(|&(_, title, _)| title));
            let shown = pages
                .iter()
                .position(|&(page, ..)| page == bench.page)
                .unwrap_or(0);
            out.extend(
                ui.panel_tabs(&titles, shown)
                    .map(|index| Command::ShowPage(pages[index].0)),
            );
            match bench.page {
                Page::Problems => problems_ui(ui, tab, out),
                Page::Assets => assets_ui(ui, bench, &mut view.assets, out),
                Page::History => history_ui(ui, tab, out),
                Page::Resources => resources_ui(ui, bench, tab, &mut view.resources, out),
                Page::Log => log_ui(ui, bench),
                Page::Objects => {
                    let panes = tab
                        .shown_panes()
                        .take(2)
                        .map(|pane| bench.pane_rects[pane].size().x);
                    table_ui(
                        ui,
                        tab,
                        panes.sum::<f32>() / bench.look.scale,
                        &mut view.table,
                        out,
                    )
                }
                Page::Statistics => statistics_ui(ui, tab, &mut view.statistics, out),
                Page::Visibility => visibility_ui(ui, bench, tab, &mut view.matrix_page, out),
            }
        },
    );
}

/// First what opening the file could not keep, then what is wrong with the document.
fn problems_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
    let colors = &ui.theme().colors;
    let count = tab.notes.len() + tab.problems().count();
    if count == 0 {
        return ui.group("none", Style::column().fill().scrolling(), |ui| {
            advice(ui, "No problems found.")
        });
    }
    let problem = |row: usize| tab.problems().iter().nth(row.checked_sub(tab.notes.len())?);
    let event = List::new("Problem list", count)
        .row_height(ui.theme().button_height() + 2.0)
        .show(ui, |ui, slot| {
            let Some(problem) = problem(slot.index()) else {
                let note = &tab.notes[slot.index()];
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
                            FileCommand::Browse(Purpose::Relink).into(),
                        ]);
                    }
                    if let Some((title, edit)) = &problem.fix
                        && PushButton::new(title).small().show(ui).clicked()
                    {
                        out.push(Command::EditNodes(
                            problem.node.clone().into(),
                            edit.clone(),
                        ));
                    }
                });
        });
    match event {
        Some(ListEvent::Clicked { row, .. }) => out.push(match problem(row) {
            Some(problem) if problem.node == Address::root() => ViewCommand::FrameAll.into(),
            Some(Problem {
                node,
                elements: Some(elements),
                ..
            }) => Command::All(vec![
                WalkmeshCommand::Select(node.clone(), elements.clone()).into(),
                ViewCommand::Reveal.into(),
            ]),
            Some(problem) => Command::All(vec![
                Select::Only(problem.node.clone().into()).into(),
                ViewCommand::Reveal.into(),
            ]),
            None => Command::ShowNotes,
        }),
        Some(ListEvent::Activated(row)) if problem(row).is_some() => {
            out.push(ViewCommand::FrameSelection.into())
        }
        _ => {}
    }
}

/// Row N is the state after N steps.
fn history_ui(ui: &mut Ui, tab: &Tab, out: &mut Vec<Command>) {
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
        out.push(Command::GoToStep(row));
    }
}
